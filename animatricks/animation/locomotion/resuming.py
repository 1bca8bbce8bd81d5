"""Footwork that carries on from an earlier solve, part of which has been shown.

Steps are planned a whole bout at a time, so a change to the end of a walk would move every footprint in it. Here a
foot that has lifted lands where it was going to, and only the steps after that are planned afresh.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from animatricks.animation.locomotion.foot_paths import RATE, FootPath
from animatricks.animation.locomotion.footsteps import (
    SHORTEST_BOUT,
    Footprint,
    Footstep,
    StepSequence,
    plan_further_steps,
    plan_steps,
)
from animatricks.animation.locomotion.profiles import BRAKING
from animatricks.animation.locomotion.replanning import plan_revised_steps
from animatricks.animation.timeline import Travel
from animatricks.core.maths import Array, curves, quat, vec
from animatricks.core.model.body import Body
from animatricks.core.model.gait import Gait

if TYPE_CHECKING:
    from animatricks.animation.locomotion.locomotion_curves import LocomotionCurves

WARM_UP = 3.0  # seconds before the first new frame at which a solve begins, so that its filters have settled
_MARGIN = 3.0  # seconds past the last span, for the feet and the filters to settle
_SAME_COURSE = 1e-3  # metres, and radians


def solving_grid(since: float, until: float) -> Array:
    """Times at RATE that run a little past `until`. All grids are parts of the one that starts at 0."""
    return np.arange(round(since * RATE), round((max(until, since and since + WARM_UP) + _MARGIN) * RATE)) / RATE


def offset_left(path: Array, index: int, gap: Array) -> Array:
    """The share (N,) of a gap (3, 1) at one sample that a foot on this path (3, N) keeps. It loses none at rest."""
    moved = np.r_[np.zeros(index + 1), vec.length(np.diff(path[:, index:])).cumsum()]
    return curves.ramp(moved, max(BRAKING.offset_loss[0], BRAKING.offset_loss[1] * float(vec.length(gap)[0])), 0.0)


@dataclass(frozen=True, eq=False)
class ShownSteps:
    """An earlier solve's curves, which stand up to `now`."""

    old: LocomotionCurves
    now: float

    def index(self, times: Array) -> int:
        """Of the last sample that has been shown."""
        return int(np.searchsorted(times, self.now, "right")) - 1

    def foot(self, side: str, times: Array) -> FootPath:
        """As it was shown, and then at rest."""
        path, shown = self.old.feet[side], np.minimum(times, self.now)
        ankle, rotation, toe_bend = (self.old.at(x, shown).astype(np.float32) for x in vars(path).values())
        return FootPath(ankle, vec.unit(rotation), toe_bend)

    def clip_has(self, side: str, time: float) -> bool:
        return float(vec.length(self.old.at(self.old.hinges[side], np.array([time])))[0]) > 0.25

    def joined(self, side: str, path: FootPath, times: Array) -> FootPath:
        """A clip's foot, moved to where it was shown. Its lock depends on where the solve begins and ends."""
        if not times[0] <= self.now < times[-1]:
            return path
        index = self.index(times)
        old = self.foot(side, times[index : index + 1])
        gap = old.ankle - path.ankle[:, index, None]
        twist = quat.to_rotvec(quat.multiply(old.rotation, quat.inverse(path.rotation[:, index, None])))
        left = offset_left(path.ankle, index, gap).astype(np.float32)
        rotation = quat.multiply(quat.from_rotvec(twist * left), path.rotation)
        return FootPath(path.ankle + gap * left, rotation, path.toe_bend)

    def bouts(self, planned: list[slice], played: Array, times: Array, course: Array) -> list[slice]:
        """Those that were shown, the one under way, and the rest of the `planned`. `course` (4, N) is the root's."""
        now = self.index(times) + 1
        old = (slice(*np.searchsorted(times, [start, end + 0.5 / RATE])) for start, end in self.old.bouts)
        shown = [bout for bout in old if bout.start < now and bout.stop - bout.start > 2]
        ahead = [slice(max(bout.start, now), bout.stop) for bout in planned if bout.stop > now + 2]
        if not shown or shown[-1].stop <= now:
            return shown + ahead
        first, stop = shown[-1].start, shown.pop().stop
        runs_on = any(bout.start < stop < bout.stop for bout in ahead)
        if runs_on or played[now:stop].any() or not self._is_unchanged(times[now:stop], course[:, now:stop]):
            stop = min(int(np.searchsorted(times, self._landed + SHORTEST_BOUT)), len(times))
            stop = next((now + int(index) for index in np.flatnonzero(played[now:stop])), stop)
            stop = max([stop, *(bout.stop for bout in ahead if bout.start < stop)])
        return [*shown, slice(first, stop), *(bout for bout in ahead if bout.start >= stop)]

    def steps(
        self,
        body: Body,
        bout: StepSequence,
        prints: dict[str, Footprint],
        revised: Sequence[tuple[Travel, Gait | None]],
    ) -> tuple[list[Footstep], Array]:
        """As `plan_revised_steps` gives them."""
        start, end = float(bout.times[0]), float(bout.times[-1])
        if start > self.now:
            return plan_revised_steps(body, bout, prints, revised)
        bout = replace(bout, earlier_gait=revised[-1][1] if revised else None)
        steps = [step for step in self.old.steps if step.land > start and step.lift < end]
        phase, index = self.old.at(self.old.phase, bout.times), self.index(bout.times)
        rest = replace(bout, times=bout.times[index:], root=bout.root[:, index:], heading=bout.heading[index:])
        is_same_bout = any(abs(end - old_end) < 0.5 / RATE for _, old_end in self.old.bouts)
        if end <= self.now or (is_same_bout and self._is_unchanged(rest.times, np.r_[rest.root, rest.heading[None]])):
            return steps, phase
        begun = [step for step in steps if step.lift <= self.now]
        if end - self._landed < BRAKING.hurried:
            return begun, phase
        prints = prints | {step.side: step.start for step in steps[::-1]} | {step.side: step.end for step in begun}
        if begun:
            in_the_air = [step for step in begun if step.land > self.now]
            further, phase[index:] = plan_further_steps(body, rest, prints, phase[index:], in_the_air)
        else:
            further, phase[index:] = plan_steps(body, rest, prints)
        return begun + further, phase

    @property
    def _landed(self) -> float:
        """When the feet that are now in the air are down."""
        return max([self.now, *(step.land for step in self.old.steps if step.lift <= self.now)])

    def _is_unchanged(self, times: Array, course: Array) -> bool:
        apart = course - self.old.at(self.old.course, times)
        apart[3] = (apart[3] + math.pi) % math.tau - math.pi
        return bool(np.abs(apart[[0, 2, 3]]).max(initial=0.0) < _SAME_COURSE)
