"""Which gait a quadruped is in at each instant. Its speed picks one, and a change is spread over about a stride."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d

from animatricks.animation.clips import Performer
from animatricks.animation.locomotion import RATE
from animatricks.animation.quadruped.profiles import GAIT
from animatricks.animation.timeline import Span, Stride
from animatricks.core.errors import InputError
from animatricks.core.maths import Array
from animatricks.core.model.gait import GRAVITY, Gait

_USUAL_FOOTFALLS = np.array([[0.45], [0.3], [0.7]])  # each is taken within half a stride of these


@dataclass(frozen=True, eq=False)
class Blend:
    """At RATE from time 0."""

    gaits: tuple[Gait, ...]
    weights: Array  # (gaits, N)
    speed: Array  # (N,) v / √(g · leg), whose square is the Froude number

    def _mixed(self, rows: list[Array]) -> Array:
        return np.asarray(
            sum(x * np.interp(self.speed, gait.speeds, row) for x, gait, row in zip(self.weights, self.gaits, rows))
        )

    @property
    def stride(self) -> Array:
        """In legs. Beyond a gait's own speeds it goes by Alexander's power law."""
        ratios = [(self.speed / self.speed.clip(*gait.speeds[[0, -1]] + 1e-9)).clip(0.05) for gait in self.gaits]
        beyond = [ratio**GAIT.stride_power for ratio in ratios]
        own = [np.interp(self.speed, gait.speeds, gait.strides) for gait in self.gaits]
        return np.asarray((self.weights * own * beyond).sum(0))

    @property
    def duty(self) -> Array:
        return self._mixed([gait.duties for gait in self.gaits])

    @property
    def lift(self) -> Array:
        return self._mixed([gait.lifts for gait in self.gaits if gait.lifts is not None])

    @property
    def footfalls(self) -> Array:
        """(4, N) in the order of LEGS."""
        own = [
            (x.footfalls - _USUAL_FOOTFALLS + 0.5) % 1 + _USUAL_FOOTFALLS - 0.5
            for x in self.gaits
            if x.footfalls is not None
        ]
        right_hind, left_fore, right_fore = (self._mixed([each[leg] for each in own]) for leg in range(3))
        return np.stack([0 * left_fore, left_fore, right_hind, right_fore])

    def share_with(self, channel: str) -> Array:
        return np.asarray(
            sum((x for x, gait in zip(self.weights, self.gaits) if channel in gait.series), 0 * self.speed)
        )

    def values(self, channel: str, phase: Array) -> Array:
        """(3, N). A gait that lacks the channel counts as zero."""
        total = np.zeros((3, len(phase)), np.float32)
        for weight, gait in zip(self.weights, self.gaits):
            if channel in gait.series and (some := weight > 1e-3).any():
                total[:, some] += weight[some] * gait.values(channel, phase[some], self.speed[some])
        return total


def blend_gaits(performer: Performer, spans: tuple[Span, ...], times: Array, metres_a_second: Array) -> Blend:
    leg = performer.body.leg
    speed = metres_a_second / math.sqrt(GRAVITY * leg)
    own = sorted((_gait(performer, name) for name in performer.gaits), key=lambda gait: float(gait.speeds[0])) or [
        _PLAIN
    ]
    gaits, chosen = list(own), np.searchsorted([gait.speeds[0] for gait in own[1:]], speed)
    for span in spans:
        asked = performer.clip(span.drive.clip).cycle if isinstance(span.drive, Stride) else None
        if asked is not None and asked.footfalls is not None:  # a person's walk stands for whichever suits the speed
            gaits += [] if asked in gaits else [asked]
            during = (times >= span.start) & (times <= span.end)
            chosen[during & (speed > GAIT.early_start * asked.speeds[0])] = gaits.index(asked)
    weights = (chosen == np.arange(len(gaits))[:, None]).astype(float)
    blur = GAIT.change_blur * math.sqrt(leg / GRAVITY) * RATE
    return Blend(tuple(gaits), gaussian_filter1d(weights, blur, mode="nearest"), speed)


def _gait(performer: Performer, name: str) -> Gait:
    gait = performer.clip(name).cycle
    if gait is None or gait.footfalls is None:
        raise InputError(f"'{name}' is not a gait for four legs", "Give its speeds `footfalls`.")
    return gait


# For a body that only plays clips, and needs a gait to step between them.
_PLAIN = Gait(np.array([0.4]), np.array([1.3]), np.array([0.65]), {}, np.array([[0.5], [0.2], [0.7]]), np.array([0.1]))
