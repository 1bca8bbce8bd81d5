"""A character's idle poses through a shot: legs first, then a sitter's trunk, then the arms on both."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from animatricks.animation.clips import Performer
from animatricks.animation.idling.arm_planning import ArmChange, ArmPlanner
from animatricks.animation.idling.context import Context, Root
from animatricks.animation.idling.keys import Key
from animatricks.animation.idling.leg_planning import LegPlanner
from animatricks.animation.idling.profiles import ARM_POSE, CHOICE
from animatricks.animation.idling.repertoire import Repertoire
from animatricks.animation.idling.rests import Tracks, find_rests, reach_keys
from animatricks.animation.idling.scheduling import Change, TrunkPlanner
from animatricks.animation.idling.surroundings import Surroundings
from animatricks.animation.locomotion import LocomotionCurves
from animatricks.animation.timeline import Span
from animatricks.core.maths import Array, curves

_REMEMBERED = 8  # changes of each part that a live session keeps; the earlier ones are long over
_LONG_OVER = 10.0  # seconds; an arm's change that is older hides all before it


@dataclass(frozen=True, eq=False)
class IdlePlan:
    legs: Sequence[Change] = ()
    trunk: Sequence[Change] = ()
    arms: Sequence[ArmChange] = ()
    reaches: Sequence[Key] = ()
    room: tuple[Array, Array] = field(default=(np.zeros(1), np.ones(1)))  # times, and how far the hips may shift then
    rub_rate: float = 0.0
    now: float = -math.inf  # up to when it has been shown, if it is to be carried on from

    @cached_property
    def tracks(self) -> dict[str, list[Key]]:
        tracks: dict[str, list[Key]] = {}
        changes: tuple[Change | ArmChange, ...] = *self.legs, *self.trunk, *self.arms
        for key in (*(key for change in changes for key in change.keys), *self.reaches):
            tracks.setdefault(key.track, []).append(key)
        return tracks

    def shown(self, now: float) -> IdlePlan:
        """The changes that have begun by then, which a plan for new spans must keep."""
        legs, trunk = (
            [each for each in changes if each.start <= now][-_REMEMBERED:] for changes in (self.legs, self.trunk)
        )
        arms = [each for each in self.arms if each.start <= now]
        settled = {key.track: index for index, x in enumerate(arms) for key in x.keys if x.start < now - _LONG_OVER}
        return IdlePlan(legs, trunk, arms[min(settled.values(), default=0) :], now=now)


def plan_idling(
    performer: Performer,
    spans: Sequence[Span],
    tracks: Tracks,
    motion: LocomotionCurves,
    root: Root,
    surroundings: Surroundings,
    shown: IdlePlan,
) -> IdlePlan:
    """Each draw is seeded by its own time, and none looks more than a few seconds ahead."""
    repertoire = Repertoire(performer)
    context = Context(performer, tracks, motion, root, surroundings, repertoire, shown.now)
    rests = find_rests(performer, tracks, spans, motion.bouts)
    legs = LegPlanner(context).plan(shown.legs, rests.legs)
    trunk = TrunkPlanner(context, legs=legs).plan(shown.trunk, rests.trunk)
    arms = ArmPlanner(context, rests.arms, legs, trunk).plan(shown.arms)
    times = surroundings.others.times
    nearest = surroundings.nearest(*motion.at(motion.course[:3:2], times))
    room = times, curves.ramp(np.minimum(nearest, CHOICE.company), *CHOICE.crowded)
    return IdlePlan(
        legs, trunk, arms, list(reach_keys(tracks)), room, repertoire.random("rub").uniform(*ARM_POSE.rub_rate)
    )
