"""Starts, stops, turns, sitting down and standing up, each as a distribution over the takes that it was fitted to."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from animatricks.core.maths import Array
from animatricks.core.model.body import opposite
from animatricks.core.model.fit import Fit, typed

START, STOP, TURN, SIT, RISE = TRANSITIONS = "start", "stop", "turn", "sit", "rise"
TRUNK_ROLES = "hips", "spine", "chest", "upperChest", "neck", "head"
ARM_ROLES = tuple(side + part for side in ("left", "right") for part in ("Shoulder", "UpperArm", "LowerArm"))
ROLES = (*TRUNK_ROLES, *ARM_ROLES)  # each has a rotation vector in its parent's frame; one more row shifts the hips
KEYS = 20
# Phase 0 is when a tenth of the change of speed, heading or height is made, and phase 1 when nine tenths are.
PHASES = {START: (-0.35, 2.0), STOP: (-0.35, 2.2), TURN: (-0.35, 1.8), SIT: (-1.0, 2.2), RISE: (-1.1, 1.8)}
_OPPOSITES = [*(ROLES.index(opposite(role)) for role in ROLES), len(ROLES)]
_FLIP = np.array([[1, -1, -1]] * len(ROLES) + [[-1, 1, 1]], np.float32).T[..., None]
_ROWS = len(ROLES) + 1


@dataclass(frozen=True, eq=False)
class Transition:
    """Curves (3, roles + 1, KEYS) to add to a plain blend of the poses before and after, in radians and legs.

    They are for a turn to the left, or else with the left foot leading.
    """

    mean: Annotated[Array, 3, _ROWS, KEYS]  # with no turn
    per_radian: Annotated[Array, 3, _ROWS, KEYS]  # of turn
    components: Annotated[Array, "components", 3, _ROWS, KEYS]  # each one standard deviation long
    # From phase 0 to 1: with no turn, more for each radian, and the deviation of its logarithm.
    seconds: Annotated[Array, 3]
    stagger: Annotated[Array, 2]  # legs by which one foot is ahead of the other at the end: the mean and the deviation
    turns: Annotated[Array, 2]  # the least and the most radians of the takes

    def drawn(self, turn: float, deviations: Array) -> Array:
        own = np.tensordot(deviations[: len(self.components)], self.components, 1)
        return np.asarray(self.mean + self.per_radian * np.clip(turn, *self.turns) + own)


def fit_name(kind: str) -> str:
    return f"transition_{kind}"


def mirrored(curves: Array) -> Array:
    return np.asarray(curves[:, _OPPOSITES] * _FLIP)


def transition_of(fit: Fit, kind: str) -> Transition:
    return typed(Transition, fit, fit_name(kind))
