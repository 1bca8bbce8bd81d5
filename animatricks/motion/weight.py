"""Shifting the weight with no physics: the hips go wherever puts the centre of mass on the line between the feet."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from animatricks.errors import NoPlanError
from animatricks.maths import Array, curves, quat, vec
from animatricks.model.body import BIPED, SIDES
from animatricks.motion.anim import Anim
from animatricks.motion.balance import FOLLOWS, centre_of_mass, sole_middle
from animatricks.motion.channels import WEIGHT
from animatricks.motion.moment import Moment
from animatricks.motion.rig import Rig
from animatricks.motion.spans import Passage, Span, Weigh
from animatricks.motion.tracks import follow


@dataclass(frozen=True)
class ShiftWeight(Anim):
    share: float | None  # from -1, over the right foot, to 1, over the left; None lets it be as it falls
    seconds: float

    def lay_out(self, moment: Moment) -> Passage:
        if moment.body.plan is not BIPED or "hips" in moment.points:
            raise NoPlanError("only a person who is standing can shift their weight", "Have a sitter stand up first.")
        weigh = Weigh(moment.time, self.seconds / moment.tempo, moment.weight, self.share)
        end = moment.time + weigh.duration
        return Passage((Span((WEIGHT,), moment.time, end, weigh),), end)


def weighing(tracks: dict[str, list[Span]], times: Array) -> Array:
    """(2, T): how far the weight is directed, from 0 to 1, and its share times that."""

    def values_in(span: Span, times: Array) -> Array:
        weigh = span.drive
        assert isinstance(weigh, Weigh)
        start, target = (vec.column((x is not None, x or 0.0)) for x in (weigh.start, weigh.target))
        done = curves.minimum_jerk((np.minimum(times, span.end) - weigh.began + 1e-9) / max(weigh.duration, 1e-9))
        return np.asarray(start + (target - start) * done)

    return follow(tracks.get(WEIGHT, []), values_in, np.zeros((2, 1)), times, lambda *_: 0.0)


def imbalance(rig: Rig, weight: Array) -> Array:
    """About how far (3, T) the hips must still move, for `weight` as `weighing` gives it."""
    left, right = (quat.carry(*rig.frame(f"{side}Foot"), sole_middle(rig.body, side)) for side in SIDES)
    short = weight[0] * ((left + right) / 2 - centre_of_mass(rig.body, rig.positions, rig.rotations))
    return np.asarray((short + weight[1] * (left - right) / 2) * vec.column((1, 0, 1)) / FOLLOWS, np.float32)
