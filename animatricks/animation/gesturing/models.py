"""Fitted gestures as typed data. Rows are those of `features`, and times are seconds."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from functools import lru_cache
from typing import Any

from animatricks.animation.gesturing.features import ARM_ROWS, ROWS, TRUNK_ROWS
from animatricks.core.errors import InputError
from animatricks.core.maths import Array
from animatricks.core.model.fit import Fit

PREFIX = "gesture-"  # of the name of a gesture's fit
KNOTS = 6, 9, 6  # steps in which a gesture's rise, hold and fall are kept
KNOT_COUNT = sum(KNOTS) + 1


@dataclass(frozen=True, eq=False)
class Movement:
    """A gesture with a beginning and an end: a probabilistic movement primitive, and an oscillation over its hold."""

    mean: Array  # (ROWS, KNOT_COUNT)
    components: Array  # (K, ROWS, KNOT_COUNT) each of one standard deviation
    phases: Array  # (3,) the length of the rise, the hold and the fall
    swing: Array  # (2, ROWS) the oscillation's cosine and sine terms
    swell: Array  # (KNOTS[1] + 1,) its strength through the hold
    frequency: Array  # (2,) in hertz, and the deviation of its logarithm
    arms: Array  # (1,) how many arms make it


@dataclass(frozen=True, eq=False)
class Bearing:
    """How the head and trunk move in talk. A bout is (how many a second, how long, radians)."""

    drift: Array  # (K, TRUNK_ROWS) components of the poses that it moves between
    drift_seconds: Array  # (1,) from one of them to the next
    nods: Array  # (3,) a bout
    nod_frequency: Array  # (1,) hertz
    glances: Array  # (3,) a bout of looking away


@dataclass(frozen=True, eq=False)
class Beats:
    """A speaker's hands: strokes down and back up, about a place that wanders through gesture space."""

    home: Array  # (ARM_ROWS,) the middle of gesture space
    places: Array  # (K, ARM_ROWS) components of where in it a stroke is made
    persistence: Array  # (1,) the correlation of one stroke's place with the next one's
    stroke: Array  # (ARM_ROWS,) from the top of the mean stroke to its bottom
    strokes: Array  # (K, ARM_ROWS) components of how strokes differ from it
    accent: Array  # (TRUNK_ROWS,) what the trunk and head do meanwhile
    stroke_seconds: Array  # (2,) the median, and the deviation of its logarithm
    holds: Array  # (2,) the share of strokes that are held, and for how long
    both: Array  # (1,) the share of the time for which the second hand joins in


@dataclass(frozen=True, eq=False)
class Talk:
    """It goes on for any length of time. A listener has no beats."""

    bearing: Bearing
    beats: Beats | None


_LAST_AXES = {
    **dict.fromkeys(("mean", "components"), (ROWS, KNOT_COUNT)),
    **dict.fromkeys(("drift", "accent"), (TRUNK_ROWS,)),
    **dict.fromkeys(("home", "places", "stroke", "strokes"), (ARM_ROWS,)),
    **dict.fromkeys(("phases", "nods", "glances"), (3,)),
    **dict.fromkeys(("frequency", "stroke_seconds", "holds"), (2,)),
    "swing": (2, ROWS),
    "swell": (KNOTS[1] + 1,),
}


def gesture_names(fits: Iterable[str]) -> list[str]:
    return [name.removeprefix(PREFIX) for name in fits if name.startswith(PREFIX)]


def gesture_model(fits: Mapping[str, Fit], name: str) -> Movement | Talk:
    if PREFIX + name not in fits:
        remedy = "Run `animatricks catalogue learn` on takes that have three or more performances of it."
        raise InputError(f"the gesture '{name}' has not been learnt", remedy)
    return _model(fits[PREFIX + name], name)


@lru_cache(maxsize=64)
def _model(fit: Fit, name: str) -> Movement | Talk:
    def figures(kind: Any) -> dict[str, Array]:
        for field in fields(kind):
            axes = _LAST_AXES.get(field.name, (1,))
            if field.name not in fit.figures or fit.figures[field.name].shape[-len(axes) :] != axes:
                cause = f"the figure '{field.name}' of {PREFIX}{name}.fit.json is missing, or has the wrong shape"
                raise InputError(cause, "Write it again with `animatricks catalogue learn`, or delete the file.")
        return {field.name: fit.figures[field.name] for field in fields(kind)}

    if "drift" not in fit.figures:
        return Movement(**figures(Movement))
    return Talk(Bearing(**figures(Bearing)), Beats(**figures(Beats)) if "home" in fit.figures else None)
