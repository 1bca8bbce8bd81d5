"""The fitted models as typed data. Angles are radians, and a head's turn is pitch, yaw and roll."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated

from animatricks.animation.secondary.offsets import GAZE_TAPS, HAND_TAPS, ROWS
from animatricks.core.maths import Array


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
