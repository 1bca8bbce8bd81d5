"""When each paw lifts and lands, and where. One clock runs while any paw has somewhere to go.

A paw's home is the floor under its own shoulder or hip. Each print is where that will be in the middle of the stance.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy.ndimage import gaussian_filter1d

from animatricks.animation.locomotion import RATE
from animatricks.animation.quadruped.blending import Blend
from animatricks.animation.quadruped.profiles import GAIT, JUMP
from animatricks.core.maths import Array, curves, vec
from animatricks.core.model.gait import GRAVITY


@dataclass(frozen=True)
class PawStep:
    lift: float  # seconds
    land: float
    over: float = 0.0  # metres that it must clear, in a jump


@dataclass(frozen=True, eq=False)
class Footwork:
    times: Array
    phase: Array  # (N,) strides; the left hind lands on whole numbers
    running: Array  # (N,) whether the clock is
    steps: list[list[PawStep]]  # in the order of LEGS
    prints: list[Array]  # for each leg: (4, 1 + steps) the places that it stands on, and their yaws


def plan_footwork(
    times: Array,
    homes: Array,
    heading: Array,
    blend: Blend,
    leg: float,
    stride: float,
    lead: int,
    jumps: list[list[PawStep]],
    shown: tuple[Footwork, float] | None = None,
) -> Footwork:
    """`homes` are (4, 3, N). `stride` is a factor, `lead` the leg that sets off, and `jumps` each leg's own.

    Earlier footwork that has been `shown` up to some time keeps its clock, and the steps that it has begun.
    """
    unit = math.sqrt(leg / GRAVITY)
    velocities = (
        vec.turn(gaussian_filter1d(np.gradient(homes, axis=-1), 2, mode="nearest").swapaxes(0, 1), -heading) * RATE
    )
    aside, _, ahead = np.abs(velocities).max(1) * unit / leg
    duty, footfalls = blend.duty, blend.footfalls
    length = blend.stride * stride
    shuffling = GAIT.shuffle_cadence * ahead / np.maximum(length, GAIT.shuffle)
    rate = np.max([blend.speed / length, shuffling, aside * duty / GAIT.widest_stance], 0)
    rate = gaussian_filter1d(np.maximum(rate, GAIT.least_cadence), GAIT.cadence_blur * RATE, mode="nearest") / unit
    phase, running = np.zeros(len(times)), np.zeros(len(times), bool)
    steps: list[list[PawStep]] = [[] for _ in homes]
    settling = round(GAIT.settling * unit / GAIT.least_cadence * RATE)
    for first, after in _bouts(np.hypot(aside, ahead) > GAIT.stirring, settling):
        bout = slice(first, after)
        start = math.ceil(phase[first]) + footfalls[lead, first] + duty[first] - 0.02
        phase[bout], running[bout] = start + (rate[bout].cumsum() - rate[first]) / RATE, True
        if (
            shown
            and times[first] <= shown[1] < times[after - 1]
            and np.interp(shown[1], shown[0].times, shown[0].running)
        ):
            phase[bout] += np.interp(shown[1], shown[0].times, shown[0].phase) - np.interp(shown[1], times, phase)
        phase[after:] = phase[after - 1]
        for own, offset in zip(steps, footfalls):
            landing, lifting = (np.maximum.accumulate(phase[bout] - offset[bout] - x) for x in (0.0, duty[bout]))
            for count in range(math.ceil(lifting[0]), math.floor(landing[-1])):
                lift, land = np.interp(count, lifting, times[bout]), np.interp(count + 1, landing, times[bout])
                own.append(PawStep(float(lift), float(land)))
    kept = []
    for paw, (home, own, leaps) in enumerate(zip(homes, steps, jumps)):
        course, own = np.r_[home, heading[None]], _with_jumps(own, leaps)
        kept.append(_resumed(times, course, own, leg, paw, *shown) if shown else _needed(times, course, own, leg))
    return Footwork(times, phase, running, [own for own, _ in kept], [prints for _, prints in kept])


def _resumed(
    times: Array, course: Array, steps: list[PawStep], leg: float, paw: int, old: Footwork, now: float
) -> tuple[list[PawStep], Array]:
    """The old steps that have begun, and those of the new that can follow them."""
    first = sum(step.land < times[0] for step in old.steps[paw])
    begun = [step for step in old.steps[paw][first:] if step.lift <= now]
    prints = old.prints[paw][:, first : first + len(begun) + 1]
    down = max([now, *(step.land for step in begun)])
    # One that lifts before the paw is down is the step under way, a little retimed.
    later = (x for x in steps if x.land > down + GAIT.quickest_swing and (x.lift > down or down == now))
    steps = [replace(x, lift=max(x.lift, down + 1 / RATE)) for x in later]
    further, places = _needed(times, course, steps, leg, prints[:, -1])
    return begun + further, np.c_[prints, places[:, 1:]]


def _bouts(stirring: Array, settling: int) -> list[tuple[int, int]]:
    """Each lasts long enough after the last movement for every paw to get home."""
    bouts: list[tuple[int, int]] = []
    for first, after in curves.runs(stirring):
        start = bouts.pop()[0] if bouts and first <= bouts[-1][1] else first
        bouts.append((start, min(after + settling, len(stirring))))
    return bouts


def _with_jumps(steps: list[PawStep], jumps: list[PawStep]) -> list[PawStep]:
    """The steps either side of a jump are cut to leave one ordinary stance before it and after it."""
    for jump in jumps:
        before = [step for step in steps if step.lift < jump.lift]
        stance = min((b.lift - a.land for a, b in zip(before[-3:], before[-3:][1:])), default=JUMP.stance)
        down, up = jump.lift - stance, jump.land + stance
        before = [step for step in before if step.lift < down - GAIT.quickest_swing]
        after = [step for step in steps if step.land > up + GAIT.quickest_swing]
        before[-1:] = [PawStep(step.lift, down, step.over) for step in before[-1:]]
        after[:1] = [PawStep(up, step.land) for step in after[:1]]
        steps = [*before, jump, *after]
    return steps


def _needed(
    times: Array, course: Array, steps: list[PawStep], leg: float, start: Array | None = None
) -> tuple[list[PawStep], Array]:
    """Without those that would go nowhere, and the prints. `course` (4, N) is the paw's home and the heading."""
    ends = [*(step.lift for step in steps[1:]), math.inf]
    stances = [(step.land, min(end, step.land + GAIT.longest_stance)) for step, end in zip(steps, ends)]
    middles = np.array([0.0, *((down + up) / 2 for down, up in stances)])
    prints = np.r_[curves.interpolate(times, course[:3], middles), np.interp(middles, times, course[3])[None]]
    prints[:, 0] = prints[:, 0] if start is None else start
    places, kept = prints[:3].T.tolist(), [0]
    for index in range(1, len(places)):
        if math.dist(places[index], places[kept[-1]]) > GAIT.least_step * leg:
            kept.append(index)
    return [steps[index - 1] for index in kept[1:]], prints[:, kept]
