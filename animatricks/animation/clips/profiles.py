"""Tuning for reading and editing clips. A length in "legs" is a multiple of the leg's length."""

from __future__ import annotations

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class StrideDetectionProfile:
    """What counts as a walk or a run in a clip."""

    usual: float = 2.35  # legs in a stride at a Froude speed of 1; fitted to walks and runs
    usual_power: float = 0.43  # of the Froude speed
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


@dataclass(frozen=True)
class FootworkProfile:
    """Measuring steps in a gait's leg curves."""

    # Shares of the floor's speed past the body, below which a foot is down: walking and running.
    landed: tuple[float, float] = (0.25, 0.33)
    leaving: tuple[float, float] = (0.7, 0.45)  # the toes stay down after the ball has begun to move
    paces: tuple[float, float] = (0.65, 0.85)  # the Froude speeds of those
    flat_at: float = 0.36  # share of a stance at which the foot lies flat
    # What footprints can follow: the least and the most of each figure of `Footwork`.
    landing: tuple[float, float] = (-0.12, 0.12)
    duty: tuple[float, float] = (0.26, 0.72)
    lead: tuple[float, float] = (0.28, 0.56)
    width: tuple[float, float] = (0.04, 0.22)
    toe_out: tuple[float, float] = (math.radians(-4), math.radians(35))
    knee_out: tuple[float, float] = (math.radians(-12), math.radians(30))
    strike: tuple[float, float] = (math.radians(2), math.radians(32))
    push: tuple[float, float] = (math.radians(12), math.radians(68))
    rising: tuple[float, float] = (0.35, 0.62)
    flattening: tuple[float, float] = (0.1, 0.3)


@dataclass(frozen=True)
class OwnGaitProfile:
    """A character's point in a space of gaits. A pair is the two ends of a ramp, unless its comment says otherwise."""

    spread: float = 0.9  # of the captured people's
    furthest: float = 1.6  # standard deviations along any one component
    child: tuple[float, float] = (15, 4)  # years
    old: tuple[float, float] = (52, 95)  # years
    slight: float = 0.4  # share of a heavy walk that a slight build takes away
    # Froude speeds, and the share of a limp that shows at those: nobody is both quick and very lame.
    limping: tuple[tuple[float, float], tuple[float, float]] = ((0.3, 0.5), (1.0, 0.65))
    running: float = 0.5  # share of an axis's posture that shows in a run
    least_swing: float = math.radians(9)  # of an arm, each way
    most_swing: tuple[float, float] = (math.radians(57), math.radians(78))  # back to front: walk and run
    stillest_swing: float = 0.45  # a style's `swing` below which the arms may swing less than the least
    hanging: float = math.radians(6)  # from upright to the line from shoulder to wrist, as the hand passes the hip
    hand_room: float = 0.1  # arms, between the trunk and the middle of a hand that swings across it
    most_turned_out: float = math.radians(40)  # of an arm, to leave that room
    least_elbow: float = math.radians(5)  # of bend
    strides: tuple[float, float] = (0.72, 1.08)  # the least and the most, times the usual at that speed
    cadences: tuple[float, float] = (0.43, 0.57)  # likewise of a walk's steps a second, times √(leg / g)
    knee_drive: tuple[float, float] = (0.05, 0.015)  # legs up, and shares of its way ahead, of a runner's ankle
    making_up: float = 0.03  # share by which a stride may stray from the usual to keep to those
    bob: tuple[float, float] = (0.013, 0.028)  # the least and the most legs that a walker's hips rise, and fall
    highest: float = -0.006  # legs, of those hips: any higher, and the standing leg would cut the bob short
    least_lift: float = 0.135  # legs that the ankle rises at an ordinary pace, or the knee would be stiff


@dataclass(frozen=True)
class RelaxedHandProfile:
    """A character's draw from the captured hands."""

    spread: float = 0.7  # of the captured hands'
    curl: float = 0.16  # a standard deviation of the logarithm of the whole hand's curl, since few actors have fingers
    lopsided: float = 0.45  # standard deviations by which each hand strays from its owner's draw
    furthest: float = 1.7  # standard deviations


RELAXED_HAND = RelaxedHandProfile()
FOOTWORK = FootworkProfile()
OWN_GAIT = OwnGaitProfile()
STRIDE = StrideDetectionProfile()
LOOP = LoopProfile()
