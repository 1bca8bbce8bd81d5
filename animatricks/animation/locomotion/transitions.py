"""Drawing one performance of a start, a stop, a turn, a sit or a rise from its fitted distribution."""

from __future__ import annotations

import math
import zlib
from collections.abc import Iterable

import numpy as np

from animatricks.animation.clips import Performer, Style
from animatricks.animation.locomotion.profiles import TRANSITION
from animatricks.core.maths import Array, curves
from animatricks.core.model.transition import SIT, STOP, TURN, Transition, fit_name, transition_of

_DEVIATIONS = 6  # at least as many as a fit has components
MIDDLE = 0.608  # the share of an eased change's time that lies between phases 0 and 1


def fitted(performer: Performer, kind: str) -> Transition | None:
    fit = performer.fits.get(fit_name(kind))
    return transition_of(fit, kind) if fit else None


def deviations(style: Style, kind: str, occasion: Iterable[float]) -> Array:
    """Standard scores. Part of each is the character's habit, and the rest depends on the occasion's numbers."""
    stream = [style.seed, zlib.crc32(kind.encode())]
    habit, chance = (
        np.random.default_rng(each).standard_normal(_DEVIATIONS)
        for each in (stream, [*stream, 1, *(round(100 * x) % 2**32 for x in occasion)])
    )
    scores = TRANSITION.habit * habit + math.sqrt(1 - TRANSITION.habit**2) * chance
    return curves.soft_limit(scores, TRANSITION.most_deviation)


def frailty(style: Style) -> float:
    """From 0 to 1: how hard age, weariness, weight and a sore leg make it to get down and up."""
    weary, heavy, lame = TRANSITION.frailties
    burden = weary * max(-style.energy, 0.0) + heavy * max(style.girth, 0.0) + lame * abs(style.limp)
    return min(float(curves.ramp(style.age, *TRANSITION.frail_ages)) + burden, 1.0)


def transition_seconds(performer: Performer, style: Style, kind: str, turn: float, place: Iterable[float]) -> float:
    """For the whole change of heading or height. It depends on the place, so being held up does not alter it."""
    model = fitted(performer, kind)
    least, more, spread = model.seconds.tolist() if model else TRANSITION.unfitted_seconds
    seconds = float(np.clip(least + more * turn, *TRANSITION.seconds)) / MIDDLE
    seconds *= math.exp(TRANSITION.own_timing * min(spread, 0.4) * deviations(style, kind, place)[-1])
    if kind == TURN:  # the takes have none so small
        seconds *= min(turn / TRANSITION.full_turn, 1.0) ** TRANSITION.small_turn_power
    return seconds * (1 + TRANSITION.frail_time * frailty(style)) / style.tempo


def stagger(performer: Performer, to_sit: bool, place: Iterable[float]) -> float:
    """Legs by which the left foot comes to rest ahead of the right."""
    if (model := fitted(performer, SIT if to_sit else STOP)) is None:
        return 0.0
    side, size = deviations(performer.style, "stagger", place)[:2].tolist()
    mean, spread = model.stagger.tolist()
    return math.copysign(float(np.clip(mean + TRANSITION.own_stagger * spread * size, *TRANSITION.staggers)), side)
