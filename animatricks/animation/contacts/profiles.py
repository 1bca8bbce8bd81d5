"""Tuning for contact clips.

A length in "arms" or "legs" is a multiple of that limb's length. A pair is the two ends of a ramp, unless its comment
says otherwise.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

RATE = 60  # samples a second
PILLOW = 0.2  # metres above a surface up to which something is lain on, and is not in the way
STEEPEST_THIGH = 0.42  # sine of the slope of a sitter's thigh, with its foot still on the floor


@dataclass(frozen=True)
class PlaybackProfile:
    """A solved clip's timing."""

    fastest: float = math.radians(520)  # a second, that a joint may turn
    most_slowing: float = 4.0  # times as long as its keys say, to keep to that
    settling: float = 0.15  # seconds from the last footfall until the weight is on both feet
    after_a_reach: float = 0.01  # seconds that it waits, if a hand's handle may only just have arrived
    sweeps: int = 5  # poses a second that stand for the room that a clip needs
    slowing: float = 0.4  # seconds to a standstill, when it is called off
    gathering: float = 0.4  # seconds to get up to speed backwards, and again to come to rest


@dataclass(frozen=True)
class SurfaceProfile:
    """How the floor and the furniture are measured. All lengths are metres."""

    reach: float = 3.0  # from the root, in which furniture may be rested on
    cell: float = 0.08  # between samples of the terrain
    cells: int = 28  # of them to each side
    slope_span: float = 0.05  # to each side, over which a slope is measured
    headroom: float = 0.5  # above a surface, in which something is in the way
    even: float = 0.06  # by which a surface may be uneven
    armrest: float = 0.36  # the highest arm that a foot may go on or over


@dataclass(frozen=True)
class PlacingProfile:
    """Where the keys put the hips, hands and feet."""

    stance: float = 0.995  # legs from ankle to hip joint
    palm: float = 0.016  # legs from a surface to the handle of a hand that is planted on it
    same_spot: float = 0.045  # legs; a planted limb is not moved by less
    down: float = 0.035  # legs; a limb that is lower counts as planted
    step_height: float = 0.075  # legs by which a limb is lifted between two plants
    short_step: float = 0.3  # or this share of the step's length, if that is less
    hand_room: float = 0.12  # legs of a surface that a hand needs beyond its target
    foot_room: float = 0.3  # the same for a flat foot
    heel_room: float = 0.26  # and for one on its heel
    least_foot_reach: float = 0.62  # share of its way out that a foot must go, on a short top
    least_hand_reach: float = 0.4  # likewise
    by_the_hip: float = 0.14  # arms from the hip to a planted hand, at the least
    elbow_room: float = 0.34  # arms beyond the shoulder; with less, the hand goes on the thigh
    on_skin: float = 0.15  # legs to the side of a mark; a hand that is further off is only passing
    on_thigh: float = 0.22  # legs from the thigh's mark, within which a hand sets out with the thigh
    navel: float = 0.4  # share of the way from the hip joints to the shoulders
    stretch: float = 0.07  # legs further that a hanging foot goes, to stand on the floor
    dangling_thigh: float = 0.15  # sine of the slope of a sitter's thigh, with its foot hanging


@dataclass(frozen=True)
class RestingProfile:
    """How the trunk is brought to bear on its supports."""

    softening: float = 0.06  # seconds over which a correction is smoothed
    setting_out: float = 0.25  # seconds in which it comes in
    # radians of the thighs: where the seat's skin begins to slide, and where it was measured
    knees_up: tuple[float, float] = (math.radians(45), math.radians(105))
    thigh: tuple[float, float] = (0.04, 0.33)  # legs down it, between the buttock and the knee
    folded: float = 0.014  # metres further that the skin of a knee stands out when it is folded right up
    low: tuple[float, float] = (0.54, 0.46)  # legs; the heights of the hips between which it comes to do so
    folded_leg: float = 0.25  # legs from hip to ankle, at the least
    most_lift: float = 0.06  # metres by which thighs that lie on an edge may raise the hips
    sink: float = 0.006  # metres that a body presses into furniture
    forearm: float = 0.075  # arms; its radius with a sleeve
    shoulder: float = 0.11  # arms; its radius, when it is lain on
    neck_aside: float = math.radians(32)  # the most that a head is let down sideways
    # the most radians that a head is let back, and raised, to meet a pillow
    neck: tuple[float, float] = (math.radians(-22), math.radians(42))


@dataclass(frozen=True)
class LimbProfile:
    """How the legs and arms are solved."""

    taking_hold: float = 0.35  # seconds in which a limb goes from the pose that was found to the solved one
    most_toe_bend: float = math.radians(70)
    loose_ankle: float = math.radians(24)  # by which a loose foot points
    # legs above a surface: where toes begin to bend to it, and where they lie on it
    toes_down: tuple[float, float] = (0.2, 0.03)
    knee: float = 0.1  # its radius, in legs
    elbow: float = 0.075  # its radius, in arms
    most_swing: float = 1.3  # radians by which either may be swung clear
    swing_cost: float = 0.015  # metres of clearance that a radian must win
    swing_kept: float = 0.2  # seconds for which a swing is kept up round the time that needs it
    off_the_skin: tuple[float, float] = (0.012, 0.035)  # metres, of a hand at rest and of one that is passing
    passing: tuple[float, float] = (0.05, 0.4)  # metres a second, of each


@dataclass(frozen=True)
class CarryingProfile:
    """Where something that is held goes. Places are of the palms, in arms from between the shoulders."""

    below: float = 0.6  # the easiest place
    ahead: float = 0.5
    aside: float = 0.36  # of one hand alone
    with_a_stoop: float = 0.3  # share of a forward lean by which that place swings back
    reach: float = 0.95  # arms from a shoulder to its wrist, at the most
    folded: float = 0.45  # and at the least
    room: float = 0.02  # metres kept from the body and from the furniture
    hand: float = 0.05  # metres round a palm, for the hand itself
    knee: float = 0.08  # its radius, in legs
    cell: float = 0.06  # arms between the places that are tried
    interval: float = 0.1  # seconds between the times at which they are
    overlap_cost: float = 12.0  # of each arm that is lacking, beside the square of the arms from the easiest place
    speed_cost: float = 6.0  # of the square of the arms moved in an interval
    softening: float = 0.14  # seconds over which the way is smoothed
    setting_out: float = 0.7  # seconds in which it leaves the place where it was found


PLAYBACK = PlaybackProfile()
SURFACE = SurfaceProfile()
PLACING = PlacingProfile()
RESTING = RestingProfile()
LIMB = LimbProfile()
CARRYING = CarryingProfile()
