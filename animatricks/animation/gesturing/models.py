"""Fitted gestures as typed data. Rows are those of `features`, and times are seconds."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated

from animatricks.animation.gesturing.features import ROWS, TRUNK_ROWS
from animatricks.core.errors import InputError
from animatricks.core.maths import Array
from animatricks.core.model.fit import Fit, typed

PREFIX = "gesture-"  # of the name of a gesture's fit
KNOTS = 6, 9, 6  # steps in which a gesture's rise, hold and fall are kept
KNOT_COUNT = sum(KNOTS) + 1


@dataclass(frozen=True, eq=False)
class Movement:
    """A gesture with a beginning and an end: a probabilistic movement primitive, and an oscillation over its hold."""

    mean: Annotated[Array, ROWS, KNOT_COUNT]
    components: Annotated[Array, "components", ROWS, KNOT_COUNT]  # each of one standard deviation
    phases: Annotated[Array, 3]  # the length of the rise, the hold and the fall
    swing: Annotated[Array, 2, ROWS]  # the oscillation's cosine and sine terms
    swell: Annotated[Array, KNOTS[1] + 1]  # its strength through the hold
    frequency: Annotated[Array, 2]  # in hertz, and the deviation of its logarithm
    arms: Annotated[Array, 1]  # how many arms make it


@dataclass(frozen=True, eq=False)
class Bearing:
    """How the head and trunk move in talk. A bout is (how many a second, how long, radians)."""

    drift: Annotated[Array, "drift", TRUNK_ROWS]  # components of the poses that it moves between
    drift_seconds: Annotated[Array, 1]  # from one of them to the next
    nods: Annotated[Array, 3]  # a bout
    nod_frequency: Annotated[Array, 1]  # hertz
    glances: Annotated[Array, 3]  # a bout of looking away


@dataclass(frozen=True, eq=False)
class Beats:
    """A speaker's strokes, each from one pose of the whole upper body to the next."""

    home: Annotated[Array, ROWS]  # the mean pose; the trunk's rows are changes from its drift
    poses: Annotated[Array, "poses", ROWS]  # components of how the poses differ from it
    persistence: Annotated[Array, "poses", 2]  # the correlation of each with the pose before, and the one before that
    stroke_seconds: Annotated[Array, 2]  # the median, and the deviation of its logarithm
    holds: Annotated[Array, 2]  # the share of strokes that are held, and for how long
    both: Annotated[Array, 1]  # the share of the time for which the second hand joins in


@dataclass(frozen=True, eq=False)
class Talk:
    """It goes on for any length of time. A listener has no beats."""

    bearing: Bearing
    beats: Beats | None


def gesture_names(fits: Iterable[str]) -> list[str]:
    return [name.removeprefix(PREFIX) for name in fits if name.startswith(PREFIX)]


def gesture_model(fits: Mapping[str, Fit], name: str) -> Movement | Talk:
    if PREFIX + name not in fits:
        remedy = "Run `animatricks catalogue learn` on takes that have three or more performances of it."
        raise InputError(f"the gesture '{name}' has not been learnt", remedy)
    return _model(fits[PREFIX + name], PREFIX + name)


@lru_cache(maxsize=64)
def _model(fit: Fit, name: str) -> Movement | Talk:
    if "drift" not in fit.figures:
        return typed(Movement, fit, name)
    return Talk(typed(Bearing, fit, name), typed(Beats, fit, name) if "home" in fit.figures else None)
