"""Tuning for IK: limbs, gaze, balance and floor contact.

A length in "arms" or "legs" is a multiple of that limb's length. A pair is the two ends of a ramp, unless its comment
says otherwise.
"""

from __future__ import annotations

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class LimbProfile:
    """Two-bone IK for arms and legs."""

    arm_softness: float = 0.975  # share of its length beyond which an arm straightens gently, and falls short
    leg_softness: float = 0.998  # likewise for a leg
    nearly_straight: float = math.radians(10)  # a limb that is bent less folds the way that it is told to
    most_toe_lag: float = 0.6  # the sine of the most that is added to a bend of the toes
    forearm_twist: float = 0.55  # the forearm's share of a twist of the wrist
    reach_ahead: tuple[float, float, float] = (0.0, -0.5, 0.866)  # when a left hand is this way from its shoulder ...
    elbow_pole: tuple[float, float, float] = (0.36, -0.81, -0.47)  # ... the elbow points this way
    pole_behind_fingers: float = 0.75  # how far it is drawn behind the fingers, which keeps the wrist straight
    clavicle_forward: float = 0.22  # radians, the most
    forward_reach: tuple[float, float] = (0.4, 1.2)  # arms forwards and across over which it gets there
    clavicle_up: float = 0.35  # radians, the most
    upward_reach: tuple[float, float] = (-0.3, 1.1)  # arms upwards over which it gets there
    clavicle_away: float = 0.35  # radians back and down, the most
    crowding_reach: tuple[float, float] = (0.42, 0.15)  # arms from the shoulder to the palm over which it gets there
    crowding_up: tuple[float, float] = (-0.2, 0.05)  # and upwards: under a lower hand, the elbow may be on a table


@dataclass(frozen=True)
class AssistProfile:
    """How the body carries out a `ReachAssist`, and leans by what that still lacks."""

    lean_ease: float = 0.02  # arms over which the further lean sets in
    most_lean: float = 0.24  # arms that it may gain
    lean_gain: float = 1.2  # times the turn that would gain them on a rigid trunk
    # the upward part of a reach's direction, over which an arm counts as hanging
    hanging: tuple[float, float] = (-0.78, -0.92)
    upright: tuple[float, float] = (0.55, 0.75)  # likewise of the trunk's, over which it counts as upright
    idle_hang: float = 0.2  # share of the trunk's tilt that the other arm takes back
    crouch_hang: float = 0.7  # more, for each leg of crouch
    crouch_fold: float = 2.4  # radians of that arm's elbow, for each leg of crouch ...
    fold_from: float = 0.04  # ... beyond this many legs


@dataclass(frozen=True)
class StoopProfile:
    """Drawing on the fitted models of reaching and stooping."""

    most_swing: float = 0.35  # radians that are added to an elbow's
    lifted: tuple[float, float] = (-0.55, -0.25)  # arms above the shoulder, over which a hand no longer rests or hangs
    unfolded: tuple[float, float] = (0.35, 0.8)  # arms from it; a hand at the face has its elbow raised by its turn
    planned: tuple[float, float] = (0.6, 0.0)  # radians of a planned swing, below which the usual one is added
    # Many captures only lift a box, or touch their toes. Draws for a thing on the floor leave out these shares.
    least_sink: float = 0.35
    least_stagger: float = 0.45
    most_nod: float = 0.65  # and all above this share
    by_place: float = 0.4  # share of the range of sinks that one character uses
    squatting_ages: tuple[float, float] = (16, 7)  # years
    bracing_ages: tuple[float, float] = (50, 75)
    more_braced: float = 0.1  # added to the share of braced hands, since the captured are young
    steps: tuple[float, float] = (0.12, 0.3)  # legs: the shortest step back that is taken, and the longest


@dataclass(frozen=True)
class HandleProfile:
    """Seconds to blend between a limb's joints and its IK handle."""

    to_clip: float = 0.55  # for a clip to take a limb from its handle
    quickest: float = 0.15  # for a handle to take a limb from its joints
    slowest: float = 0.45  # likewise


@dataclass(frozen=True)
class GazeProfile:
    """Looking at a target. Pairs are yaw and pitch."""

    chest: tuple[float, float] = (0.15, 0.0)  # shares of a look
    neck: tuple[float, float] = (0.3, 0.3)  # likewise
    head: tuple[float, float] = (0.45, 0.4)  # likewise; the eyes take the rest
    limits: tuple[float, float] = (100, 65)  # degrees from straight ahead of the chest
    eye_limits: tuple[float, float] = (28, 20)  # degrees from straight ahead of the head
    free: float = 0.7  # share of a limit within which nothing is eased
    easing: float = 0.3  # share over which the rest is
    behind: float = 0.75  # half turns of yaw beyond which it gives up on a target
    eye_lead: float = 2.5  # times as quick as the head
    eye_glance: float = 1.3  # times as far as the head, into a coming turn


@dataclass(frozen=True)
class StabilityProfile:
    """Keeping the centre of mass over the feet in a reach."""

    safe: float = 0.55  # share of the way from the root to the edge of the feet
    foot_half_width: float = 0.05  # legs
    grounded: float = 0.015  # legs above the lowest point of either sole within which a point is support
    sole_middle: float = 0.42  # share of the way from heel to toes at which the weight is borne at ease


@dataclass(frozen=True)
class FloorProfile:
    """Resting a body on the floor. Lengths are in legs."""

    resting: float = 0.04  # a smaller gap under the body is closed
    clear: float = 0.13  # and a larger one is left
    overhead: float = 0.6  # ground that is further above the hips is another level
    neck_share: float = 0.4  # of the lift that keeps the head out of the floor
    least_lever: float = 0.25  # from the joint that lifts it
    wrist_clear: float = 0.4  # the height of a wrist whose fingers cannot touch
    finger_radius: float = 0.011  # half a finger's thickness
    elbow_gain: float = 1.3  # times its depth that an elbow is lifted, since a sloping bone rises by less


LIMB = LimbProfile()
ASSIST = AssistProfile()
STOOP = StoopProfile()
HANDLE_BLEND = HandleProfile()
GAZE = GazeProfile()
STABILITY = StabilityProfile()
FLOOR = FloorProfile()
