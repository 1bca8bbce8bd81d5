"""People hold, then move: fixations of the gaze, and a correlated sway. Pure functions of the seed and the time."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from animatricks.animation.clips import MannerCurves, Style, at_quantile
from animatricks.animation.secondary.models import IdleModel
from animatricks.animation.secondary.profiles import IDLING
from animatricks.core.maths import Array, curves, vec

_GAZE, _DARTING, _SWAY = range(40, 43)  # each has a random stream of its own
_EPOCH = -30.0  # seconds: the first fixation is long before any shot, so that nobody begins in step
_WAVES = 2  # in each octave of each component
_MOST_AIM = vec.column(np.radians(IDLING.most_aim))


@dataclass(frozen=True, eq=False)
class Fixations:
    starts: Array  # (N,) of the shift to each
    seconds: Array  # (N,) that the shift takes
    aims: Array  # (3, N)

    def head(self, times: Array) -> Array:
        """Pitch, yaw and roll, (3, T)."""
        index = (np.searchsorted(self.starts, times, "right") - 1).clip(1)
        done = curves.minimum_jerk((times - self.starts[index]) / self.seconds[index])
        return np.asarray(self.aims[:, index - 1] + (self.aims[:, index] - self.aims[:, index - 1]) * done, np.float32)

    def clock(self, times: Array, holding: float) -> Array:
        """Time that runs at `holding` times its rate, and catches up with every other shift of the gaze."""
        starts = self.starts[::2]
        index = (np.searchsorted(starts, times, "right") - 1).clip(0, len(starts) - 2)
        since, length = times - starts[index], np.diff(starts)[index]
        moving = np.minimum(np.maximum(IDLING.adjusting, IDLING.adjusting_share * length), length)
        return np.asarray(
            starts[index] + holding * since + (1 - holding) * length * curves.minimum_jerk(since / moving)
        )


def liveliness(style: Style | MannerCurves, part: int) -> Array:
    """Against the neutral adult's: the size of the sway (0) or of a look (1), or how often the gaze shifts (2)."""
    youth, old_age = curves.ramp(style.age, *IDLING.young), curves.ramp(style.age, *IDLING.old)
    added = IDLING.youth[part] * youth + IDLING.old_age[part] * old_age + IDLING.energy[part] * style.energy
    added = added + IDLING.tension[part] * style.tension + IDLING.drunk[part] * style.drunk
    return np.asarray(np.maximum(1 + added, 0.3) * np.minimum(style.restlessness, IDLING.most_restless) ** 0.6)


def _looking_about(model: IdleModel, yaw: Array, chances: Array, draws: Array) -> Array:
    """Wide looks come in bouts, to one side and then the other. The rest of the yaws (N,) stay as they are."""
    place = np.arange(len(yaw)) % IDLING.bout
    chance = chances[np.arange(len(yaw)) - place] / IDLING.looking_about
    side = np.where((chance < 0.5) == (place < IDLING.bout / 2), 1, -1)
    wide = IDLING.wide_gain * at_quantile(model.aims[1], 1 - IDLING.widest * draws)
    return np.where(chance < 1, side * wide, yaw)


def fixations(model: IdleModel, style: Style, until: float, darting: bool = False) -> Fixations:
    """Past `until`. A later `until` only adds to them."""
    rate = max(float(liveliness(style, 2)), 0.3) * (IDLING.darting if darting else 1.0)
    count = int((max(until, 0.0) - _EPOCH) * rate / (IDLING.least_dwell + model.dwells.mean())) + 16
    while True:
        draws = np.random.default_rng([style.seed, _DARTING if darting else _GAZE]).random((count, 5)).T
        dwells, pitch, yaw, roll = (at_quantile(*each) for each in zip((model.dwells, *model.aims), draws))
        yaw = yaw if darting else _looking_about(model, yaw, draws[4], draws[2])
        aims = vec.stack(np.maximum(pitch, IDLING.looking_up * pitch), yaw, roll + model.tilt * yaw)
        aims = curves.soft_limit(aims, _MOST_AIM)
        seconds = (model.shift_seconds[0] + model.shift_seconds[1] * vec.length(np.diff(aims, prepend=0))).clip(0.4)
        seconds = seconds / min(rate, 1.2) ** 0.5
        starts = _EPOCH + np.r_[0, np.cumsum(seconds + IDLING.least_dwell + dwells.clip(0) / rate)[:-1]]
        if starts[-4] > until:
            return Fixations(starts, seconds, aims)
        count *= 2


def sway(model: IdleModel, style: Style, clock: Array, times: Array) -> Array:
    """Offsets (ROWS, T). Each component is a sum of waves with its spectrum; the quickest keep the true time."""
    random, shape = np.random.default_rng([style.seed, _SWAY]), (*model.spectra.shape, _WAVES, 1)
    periods = model.periods[:, None, None] * 2 ** random.uniform(-0.5, 0.5, shape)
    own_time = np.where((model.periods > model.periods.min())[:, None, None], clock, times)
    cycles = own_time / periods + random.random(shape)
    waves = np.sin((2 * np.pi * (cycles - np.floor(cycles))).astype(np.float32)).sum(2)
    return np.asarray(model.components @ (waves * model.spectra[..., None]).sum(1) * (2 / _WAVES) ** 0.5)
