"""Tuning for reading and editing clips. A length in "legs" is a multiple of the leg's length."""

from __future__ import annotations

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class StrideDetectionProfile:
    """What counts as a walk or a run in a clip."""

    least_step: float = 0.15  # legs by which each foot must get ahead of the other
    periods: tuple[float, float] = (0.3, 5.0)  # the least and the most seconds
    least_depth: float = 0.39  # legs from the hips down to the lower foot, on average; a crawl has less
    least_lift: float = 0.005  # legs, of a foot above the other while it overtakes it
    touching: float = 0.05  # legs above the floor; proportions are only nominal
    least_share: float = 0.4  # of a clip's legwork that its strides must account for
    least_share_of_loop: float = 0.85  # a loop on the spot has no start or stop to excuse
    slowest_run: float = 2.0  # legs a second
    on_the_spot: float = 0.4  # share of the feet's stride below which the root is not travelling
    period_spread: float = 0.2  # share by which a steady stride's period may differ from the usual
    least_reach: float = 0.75  # share of the usual reach that it must have
    opposition: float = 0.6  # minus the cosine of the least phase between the feet
    least_wave: float = 0.7  # share of a foot's variance that its first harmonic must hold
    most_aside: float = 0.6  # share of its swing that it may move sideways
    lift_balance: float = 0.15  # share of the higher foot's lift that the other must have
    speed_balance: float = 0.35  # likewise of its speed: a lunge goes out fast and comes back slowly


@dataclass(frozen=True)
class LoopProfile:
    """Making loops and cycles."""

    closing: float = 0.5  # seconds at each end that share a loop's mismatch
    veer: float = math.radians(25)  # a loop that turns less than this was meant to go straight
    walk_period: float = 1.1  # seconds, for a gait that does not give both speed and stride
    run_period: float = 0.72  # likewise


STRIDE = StrideDetectionProfile()
LOOP = LoopProfile()
