"""The fitted models as typed data. Angles are radians, and a head's turn is pitch, yaw and roll.

Each figure is annotated with its shape. A size that is named must be the same wherever it is.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Any, TypeVar, get_type_hints

import numpy as np

from animatricks.animation.clips import Performer
from animatricks.animation.secondary.offsets import GAZE_TAPS, HAND_TAPS, ROWS
from animatricks.core.errors import InputError
from animatricks.core.maths import Array
from animatricks.core.model.fit import Fit

_Model = TypeVar("_Model")


@dataclass(frozen=True, eq=False)
class IdleModel:
    dwells: Annotated[Array, "quantiles"]  # seconds that a fixation lasts
    aims: Annotated[Array, 3, "quantiles"]  # of the head in one
    tilt: Annotated[Array, 1]  # roll that is added for each radian of yaw
    shift_seconds: Annotated[Array, 2]  # from one to the next: the least, and more for each radian
    follows_gaze: Annotated[Array, ROWS, 4 * len(GAZE_TAPS)]  # offsets for each of the tapped `gaze_terms`
    components: Annotated[Array, ROWS, "components"]  # of the offsets that are left
    periods: Annotated[Array, "octaves"]  # seconds
    spectra: Annotated[Array, "components", "octaves"]  # standard deviations
    holding: Annotated[Array, 1]  # their speed during a hold, as a share of the mean


@dataclass(frozen=True, eq=False)
class FollowingModel:
    follows_hand: Annotated[Array, ROWS, 4 * len(HAND_TAPS)]  # offsets for each of a left hand's tapped `hand_terms`
    rest: Annotated[Array, 3]  # where an idle left wrist is, as `hand_terms` takes it
    stir: Annotated[Array, 1]  # times as much as an idle body, that it moves besides while a hand works


def idle_model(performer: Performer, posture: str) -> IdleModel | None:
    name = f"idle-{posture}"
    return typed(IdleModel, name, performer.fits[name]) if name in performer.fits else None


def following_model(performer: Performer, posture: str) -> FollowingModel | None:
    name = f"following-{posture}"
    return typed(FollowingModel, name, performer.fits[name]) if name in performer.fits else None


def typed(kind: type[_Model], name: str, fit: Fit) -> _Model:
    model: _Model = _checked(kind, name, fit)  # type: ignore[arg-type]
    return model


@lru_cache(maxsize=32)
def _checked(kind: Any, name: str, fit: Fit) -> Any:
    sizes: dict[int | str, int] = {}
    hints = get_type_hints(kind, include_extras=True)
    for key, hint in hints.items():
        figure, shape = fit.figures.get(key, np.zeros(0)), hint.__metadata__
        wanted = tuple(sizes.setdefault(x, size) if isinstance(x, str) else x for x, size in zip(shape, figure.shape))
        if not figure.size or figure.ndim != len(shape) or figure.shape != wanted:
            cause = f"the fitted model {name}.fit.json has no figure '{key}' of shape {shape}"
            raise InputError(cause, "Run `animatricks catalogue learn` again, or delete the file.")
    return kind(*(fit.figures[key].astype(np.float32) for key in hints))
