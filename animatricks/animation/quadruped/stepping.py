"""When each paw lifts and lands, and where. One clock runs while any paw has somewhere to go.

A paw's home is the floor under its own shoulder or hip. Each print is where that will be in the middle of the stance.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d

from animatricks.animation.locomotion import RATE
from animatricks.animation.quadruped.blending import Blend
from animatricks.core.maths import Array, curves, vec
from animatricks.core.model.gait import GRAVITY

_SLOWEST = 0.29  # strides in √(leg / g) seconds
_STIRRING = 0.015  # of a home's speed, over √(g · leg)
_SHUFFLE = 1.2  # legs in a stride, of paws that move under a body that does not
_LEAST_STEP = 0.05  # legs
_WIDEST = 0.5  # legs that a home may move aside in one stance
_QUICKEST_SWING = 0.11  # seconds


@dataclass(frozen=True)
class PawStep:
    lift: float  # seconds
    land: float
    over: float = 0.0  # metres that it must clear, in a jump


@dataclass(frozen=True, eq=False)
class Footwork:
    phase: Array  # (N,) strides; the left hind lands on whole numbers
    running: Array  # (N,) whether the clock is
    steps: list[list[PawStep]]  # in the order of LEGS
    prints: list[Array]  # for each leg: (1 + steps,) the times whose homes it stands on


def plan_footwork(
    times: Array,
    homes: Array,
    heading: Array,
    blend: Blend,
    leg: float,
    stride: float,
    lead: int,
    jumps: list[list[PawStep]],
) -> Footwork:
    """`homes` are (4, 3, N). `stride` is a factor, `lead` the leg that sets off, and `jumps` each leg's own."""
    unit = math.sqrt(leg / GRAVITY)
    velocities = (
        vec.turn(gaussian_filter1d(np.gradient(homes, axis=-1), 2, mode="nearest").swapaxes(0, 1), -heading) * RATE
    )
    aside, _, ahead = np.abs(velocities).max(1) * unit / leg
    duty, footfalls = blend.duty, blend.footfalls
    length = blend.stride * stride
    rate = np.max([blend.speed / length, 0.8 * ahead / np.maximum(length, _SHUFFLE), aside * duty / _WIDEST], 0)
    rate = gaussian_filter1d(np.maximum(rate, _SLOWEST), 0.05 * RATE, mode="nearest") / unit
    phase, running = np.zeros(len(times)), np.zeros(len(times), bool)
    steps: list[list[PawStep]] = [[] for _ in homes]
    for first, after in _bouts(np.hypot(aside, ahead) > _STIRRING, round(1.3 * unit / _SLOWEST * RATE)):
        bout = slice(first, after)
        start = math.ceil(phase[first]) + footfalls[lead, first] + duty[first] - 0.02
        phase[bout], running[bout] = start + (rate[bout].cumsum() - rate[first]) / RATE, True
        phase[after:] = phase[after - 1]
        for own, offset in zip(steps, footfalls):
            landing, lifting = (np.maximum.accumulate(phase[bout] - offset[bout] - x) for x in (0.0, duty[bout]))
            for count in range(math.ceil(lifting[0]), math.floor(landing[-1])):
                lift, land = np.interp(count, lifting, times[bout]), np.interp(count + 1, landing, times[bout])
                own.append(PawStep(float(lift), float(land)))
    kept = [_needed(times, home, _with_jumps(own, leaps), leg) for home, own, leaps in zip(homes, steps, jumps)]
    return Footwork(phase, running, [own for own, _ in kept], [prints for _, prints in kept])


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
        stance = min((b.lift - a.land for a, b in zip(before[-3:], before[-3:][1:])), default=0.15)
        down, up = jump.lift - stance, jump.land + stance
        before = [step for step in before if step.lift < down - _QUICKEST_SWING]
        after = [step for step in steps if step.land > up + _QUICKEST_SWING]
        before[-1:] = [PawStep(step.lift, down, step.over) for step in before[-1:]]
        after[:1] = [PawStep(up, step.land) for step in after[:1]]
        steps = [*before, jump, *after]
    return steps


def _needed(times: Array, home: Array, steps: list[PawStep], leg: float) -> tuple[list[PawStep], Array]:
    """Without those that would go nowhere."""
    kept, prints = [], [0.0]
    ends = [*(step.lift for step in steps[1:]), math.inf]
    middles = np.array([0.0, *((step.land + min(end, step.land + 1.5)) / 2 for step, end in zip(steps, ends))])
    places, standing = curves.interpolate(times, home, middles).T.tolist(), 0
    for index, step in enumerate(steps, 1):
        if math.dist(places[index], places[standing]) > _LEAST_STEP * leg:
            kept.append(step)
            prints.append(middles[index])
            standing = index
    return kept, np.array(prints)
