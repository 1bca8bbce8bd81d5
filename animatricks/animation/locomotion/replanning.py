"""Footsteps along walks that were broken off, or run on into others. A step that had begun by then stays as it was."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from animatricks.animation.locomotion.foot_paths import RATE, heel_rise
from animatricks.animation.locomotion.footsteps import Footprint, Footstep, StepSequence, plan_further_steps, plan_steps
from animatricks.animation.locomotion.profiles import BRAKING
from animatricks.animation.locomotion.root_motion import timetable
from animatricks.animation.timeline import Travel
from animatricks.core.maths import Array, curves
from animatricks.core.model.body import Body
from animatricks.core.model.gait import Gait


def plan_revised_steps(
    body: Body, bout: StepSequence, prints: dict[str, Footprint], revised: Sequence[tuple[Travel, Gait | None]]
) -> tuple[list[Footstep], Array]:
    """As `plan_steps`, for a bout that has these travels in it, each with its gait. The bout's own gait is the last."""
    steps: list[Footstep] = []
    rising: list[Footstep] = []
    phase, first, earlier = np.zeros(len(bout.times)), 0, None

    def onwards(rest: StepSequence) -> tuple[list[Footstep], Array]:
        rest, feet = replace(rest, earlier_gait=earlier), prints | {step.side: step.end for step in steps}
        if not steps:
            return plan_steps(body, rest, feet)
        in_the_air = [step for step in steps if step.land > rest.times[0]]
        if any(step.land > rest.times[-1] - BRAKING.last_steps for step in in_the_air or steps[-1:]):
            return [], np.interp(rest.times, bout.times, phase)
        further, cycles = plan_further_steps(body, rest, feet, np.interp(rest.times, bout.times, phase), in_the_air)
        return [_pushing_off(step, rising) for step in further], cycles

    for travel, gait in revised:
        assert travel.revision
        index = int(np.searchsorted(bout.times, travel.revision.time))
        if first < index < len(bout.times) - 2:
            foreseen = replace(_foreseen(bout, travel, first, index), gait=gait)
            planned, cycles = onwards(foreseen)
            steps += [step for step in planned if step.lift < travel.revision.time]
            rising[:] = [step for step in planned if 0 <= step.lift - travel.revision.time < heel_rise(step.leaving)]
            phase[first:] = np.interp(bout.times[first:], foreseen.times, cycles)
            first, earlier = index if steps else 0, gait
    rest = replace(bout, times=bout.times[first:], root=bout.root[:, first:], heading=bout.heading[first:])
    planned, phase[first:] = onwards(rest)
    return steps + planned, phase


def _pushing_off(step: Footstep, rising: list[Footstep]) -> Footstep:
    """A heel that was already rising goes on as it began, unless its step is now taken at quite another time."""
    for old in rising:
        if old.side == step.side and abs(old.lift - step.lift) < BRAKING.same_lift * (step.land - step.lift):
            return replace(step, lift=old.lift, foreseen=old.leaving)
    return step


def _foreseen(bout: StepSequence, travel: Travel, first: int, index: int) -> StepSequence:
    """The bout from sample `first` on, as it was going to be until sample `index`."""
    assert travel.revision
    whole, turn = replace(travel, braking=None), travel.revision.turn
    sample, stop = round(bout.times[index] * RATE), math.ceil((whole.began + whole.seconds) * RATE)
    if turn:  # which has at least one sample in a bout
        stop = max(math.ceil((turn.began + turn.duration) * RATE), stop + 1)
    times = np.arange(sample, max(stop + 1, sample + 2)) / RATE
    seconds, positions, headings = timetable(whole)
    root, heading = (curves.interpolate(seconds, x, times - whole.began) for x in (positions, headings))
    if turn:
        heading = heading + (turn.end - turn.start) * curves.ramp(times, turn.began, turn.began + turn.duration)
    root[1] = bout.root[1, index]
    heading = heading + round((bout.heading[index] - heading[0]) / math.tau) * math.tau
    return replace(
        bout,
        times=np.r_[bout.times[first:index], times],
        root=np.c_[bout.root[:, first:index], root],
        heading=np.r_[bout.heading[first:index], heading],
    )
