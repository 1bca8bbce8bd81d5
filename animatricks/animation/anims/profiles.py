"""Tuning for laying out anims: reaches, warps and breaking off.

A length in "arms" or "legs" is a multiple of that limb's length. A pair is the two ends of a ramp, unless its comment
says otherwise.
"""

from __future__ import annotations

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class ReachProfile:
    """How far the body leans, twists and crouches to assist a reach. Its effort runs from 0 to 1."""

    # share of the arm's length that a reach uses before the trunk assists; the clavicle adds more
    comfort: float = 0.97
    hanging_comfort: float = 0.995  # likewise, for an arm that hangs
    # the upward part of a reach's direction, over which it counts as hanging
    hanging: tuple[float, float] = (-0.85, -0.97)
    free_hand: float = 0.95  # share of the way from wrist to palm that a hand adds, if it may turn freely
    shoulder_line: float = 0.6  # share of the way out to the shoulder from which a target's bearing is taken
    least_ahead: float = 0.1  # arms added to its distance ahead, for that bearing

    # The lean and the twist.
    standing_lean: float = 1.6  # the most in radians
    sitting_lean: float = 1.15  # likewise
    kneeling_lean: float = 1.6  # likewise
    stoop_heights: tuple[float, float] = (1.6, 1.15)  # legs of a target's height over which a lean becomes a stoop
    twist: float = 0.6  # share of the bearing
    shoulder_lead: float = 0.3  # radians more, which bring the reaching shoulder forward
    twist_efforts: tuple[float, float] = (-0.1, 0.35)  # over which the twist comes in
    twist_fade: float = 1.2  # it shrinks as the cosine of the lean over this

    # The hips.
    crouch_height: float = 0.78  # legs; a lower target needs a crouch
    crouch: float = 0.88  # share of the height that it lacks
    most_crouch: float = 0.62  # legs
    stoop_crouch: float = 0.04  # legs more, in a stoop
    crouch_efforts: tuple[float, float] = (0, 0.65)  # over which the crouch comes in
    stoop_back: float = 0.11  # legs that the hips go back in a full stoop
    crouch_back: float = 0.15  # share of their drop by which they go back
    sitting_back: float = 0.36  # radians that a kneeler's thighs go back, for each radian of lean
    on_heels: float = 0.5  # share of the way from ankles to toes by which the weight may be kept further back
    at_the_feet: float = 0.3  # legs above the floor, below which the deepest squats are tried ...
    short: float = 0.1  # ... if the strain is more than this many arms
    near_floor: float = 0.5  # legs; below that a character stoops in its own way, if it can
    deepest_own: float = 0.56  # legs that its hips come down by choice
    shoulder_dip: float = 0.4  # radians by which its trunk then turns on its axis
    most_hinge: float = 1.1  # its greatest effort then
    far_short: float = 0.27  # arms of strain that the clavicle cannot make up, so that a higher reach needs a squat too

    # Choosing among assists, by their strain: the metres that the hand falls short, plus these.
    effort_cost: float = 0.06  # arms, for a full effort
    squat_cost: float = 1.5  # the effort that a leg of squat is worth
    brush_cost: float = 0.5  # for each metre too near the furniture
    hem_cost: float = 1.0  # for each metre of hem in the floor
    tolerance: float = 0.1  # arms of strain above the least, within which those two are weighed
    nudge: float = 0.025  # metres; the body stays as it is for a move this small
    least_skewed: float = 0.12  # metres; a shorter move has no distinct approach
    stoop_skews: tuple[float, float] = (-0.25, 0.15)  # of a move down to near the floor, and of one up from there
    guide_blur: float = 0.7  # plans along a guided path, which may go from a stoop to a squat between two


@dataclass(frozen=True)
class ClearanceProfile:
    """The room that a reach leaves round the head, the arm and the hand."""

    skull_radius: float = 0.06  # metres, of the spheres that fill a head
    skull_room: float = 0.095  # metres, with room for hair
    nod: float = math.radians(30)  # by which the head may be lowered to look
    joint_radius: float = 0.07  # legs, round a knee or a shoulder
    trunk_above_knee: float = 0.2  # legs; the oval round the trunk starts there
    tightest_fold: float = 0.4  # arms from its own shoulder that a hand keeps
    forearm: float = 0.095  # arms: its radius with a sleeve, and room for a lean that comes with the reach
    firm_forearm: float = 0.07  # arms; furniture that is nearer presses on the arm itself ...
    firm_cost: float = 2.0  # ... and counts this many times more, so that a forearm comes up off a desk's edge
    forearm_press: float = 0.03  # metres by which it may come nearer the trunk
    swing_cost: float = 0.02  # metres of clearance that a radian of the elbow's swing must win
    passing_swing: float = 0.6  # share of that, for a swing on the way
    hand: float = 0.035  # metres between the middle of a passing hand and anything solid
    hand_gain: float = 0.12  # metres of that which it must gain over a whole move, from an end that has less
    tolerance: float = 0.005  # metres
    bow_cost: float = 25  # metres of bow that a metre of clearance is worth
    knee_drop: float = 0.25  # legs that the hips move, beyond which the knees come into a hand's way ...
    knee_bow: float = 0.33  # ... and the share of that by which it bows forwards
    least_bowed: float = 0.05  # metres; a shorter move goes straight


@dataclass(frozen=True)
class WarpProfile:
    """Bending a clip so that a hand meets its target."""

    approach: float = 1.5  # seconds before its contact in which a hand is bent from the clip's way
    quickest: float = 0.6  # seconds; a clip with less time before its contact is slowed to this
    haste: float = 0.9  # metres a second that a warp may add
    by_the_clock: float = 0.1  # metres; a way much shorter than this says nothing of when to bend it
    arriving: float = 0.45  # seconds
    most_arriving: float = 0.6  # share of a move that this may take
    settling: float = 0.5  # seconds
    hand_room: float = 0.015  # metres from anything solid
    off_the_floor: float = 0.12  # metres
    climax: float = 0.6  # the share of a gesture at which it is aimed, by a character on the move


@dataclass(frozen=True)
class BreakOffProfile:
    """Getting back to rest from an action that is cut short."""

    let_end: float = 0.4  # seconds; a clip with no more than this to go is played out
    blending_back: float = 0.55  # seconds that are left for a limb to get back from a clip
    longest_return: float = 0.95  # seconds, of a hand or a foot
    # its metres and radians a second, the seconds added, and its arc
    returning: tuple[float, float, float, float] = (1.1, 6.0, 0.3, 0.15)
    release: float = 0.35  # seconds to let go of its handle then
    regrip: float = 0.45  # seconds


@dataclass(frozen=True)
class OverlapProfile:
    """Beginning an action while the body is coming to rest from the last. A share is of a span's time."""

    longest: float = 1.3  # seconds
    heeding: float = 1.0  # seconds, of an action that was broken off
    last_steps: float = 0.6  # seconds before a walk stops, from which the hands and the eyes may go on
    pivoting: float = 0.5  # and from which the body may turn
    reach_share: float = 0.55  # of a reach, that may be made before the feet stop
    leaving: float = 0.12  # share of a hand's way back, after which it may go elsewhere
    clear: float = 0.45  # and after which the feet may move, or a clip may take the arm
    nearly_back: float = 0.92  # and after which it counts as back
    gesturing_hand: tuple[float, float, float] = (0.0, -0.25, 0.6)  # arms from the shoulder, late in a gesture
    gesturing_roll: float = 1.0  # radians by which its palm is then turned in from facing down
    glancing: float = 0.5  # seconds before a gesture is done, at which the eyes may move on
    stoop: float = 0.3  # radians of lean that may be left as the feet move
    crouch_weight: float = 4.0  # radians that a leg of crouch counts as
    risen: float = 0.62  # share of the hips' way up from a seat, after which the feet may move
    gesture_seconds: float = 0.9  # at the end of a fitted gesture, which the next action may overlap
    clip_seconds: float = 0.5  # and of a clip
    clip_share: float = 0.35  # and the most that this is of either


OVERLAP = OverlapProfile()
REACH = ReachProfile()
CLEARANCE = ClearanceProfile()
WARP = WarpProfile()
BREAK_OFF = BreakOffProfile()
