"""Shifting the weight with no physics: the hips go wherever puts the centre of mass on the line between the feet."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from animatricks.animation.anims.character_state import CharacterState
from animatricks.animation.anims.composition import Anim
from animatricks.animation.ik import FOLLOWS, Rig, centre_of_mass, sole_middle
from animatricks.animation.timeline import SITTING, WEIGHT, Span, Timeline, WeightShift, follow
from animatricks.core.errors import NoPlanError
from animatricks.core.maths import Array, curves, quat, vec
from animatricks.core.model.body import BIPED, SIDES


@dataclass(frozen=True)
class ShiftWeight(Anim):
    share: float | None  # from -1, over the right foot, to 1, over the left; None lets it be as it falls
    seconds: float

    def lay_out(self, state: CharacterState) -> Timeline:
        if state.body.plan is not BIPED or state.posture == SITTING:
            raise NoPlanError("only a person who is standing can shift their weight", "Have a sitter stand up first.")
        weigh = WeightShift(state.time, self.seconds / state.tempo, state.weight, self.share)
        end = state.time + weigh.duration
        return Timeline((Span((WEIGHT,), state.time, end, weigh),), end)


def weighing(tracks: dict[str, list[Span]], times: Array) -> Array:
    """(2, T): how far the weight is directed, from 0 to 1, and its share times that."""

    def values_in(span: Span, times: Array) -> Array:
        weigh = span.drive
        assert isinstance(weigh, WeightShift)
        start, target = (vec.column((x is not None, x or 0.0)) for x in (weigh.start, weigh.target))
        done = curves.minimum_jerk((np.minimum(times, span.end) - weigh.began + 1e-9) / max(weigh.duration, 1e-9))
        return np.asarray(start + (target - start) * done)

    return follow(tracks.get(WEIGHT, []), values_in, np.zeros((2, 1)), times, lambda *_: 0.0)


def imbalance(rig: Rig, weight: Array) -> Array:
    """About how far (3, T) the hips must still move, for `weight` as `weighing` gives it."""
    left, right = (quat.carry(*rig.frame(f"{side}Foot"), sole_middle(rig.body, side)) for side in SIDES)
    short = weight[0] * ((left + right) / 2 - centre_of_mass(rig.body, rig.positions, rig.rotations))
    return np.asarray((short + weight[1] * (left - right) / 2) * vec.column((1, 0, 1)) / FOLLOWS, np.float32)
