"""Tuning for a person's pose: idling, blending, and keeping the limbs out of furniture.

A length in "arms" or "legs" is a multiple of that limb's length. A pair is the two ends of a ramp, unless its comment
says otherwise.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, field


@dataclass(frozen=True)
class IdleProfile:
    """Noise on a body at rest. A character's `Style` scales it. The degrees of each joint are a table in `idle`."""

    octaves: tuple[float, ...] = (0.47, 0.79, 1.31, 2.23)  # periods of the noise's waves, over its own
    octave_weights: tuple[float, ...] = (0.25, 0.45, 0.55, 0.5)  # their amplitudes
    # the least and the most by which each character's periods are multiplied
    detuning: tuple[float, float] = (0.85, 1.15)
    breath_period: float = 3.9  # seconds, at the usual tempo
    breath_drift: float = 0.2  # breaths early or late
    breath_drift_period: float = 11.0  # seconds
    blink_period: float = 3.6  # seconds
    most_blinking: float = 4.0  # times as often
    blink_closing: tuple[float, float] = (0, 0.07)  # seconds into a blink
    blink_opening: tuple[float, float] = (0.24, 0.1)  # likewise, from its end back


@dataclass(frozen=True)
class StanceProfile:
    """The hips and legs of someone standing."""

    hip_shift: float = 0.03  # legs aside, at a full weight shift
    hip_roll: float = 2.4  # degrees, likewise
    directed_shift: float = 1.6  # times that, with all the weight put on one foot
    give: float = 0.018  # legs by which the hips sink over one foot, or its heel would leave the ground
    sway_speeds: tuple[float, float] = (0.35, 0.05)  # speeds, over √(g · leg), below which the hips sway over each step
    knee_with_foot: float = 0.65  # share of a knee's aim that goes with the foot, and not the pelvis
    knee_freed: float = 0.7  # share of that which is lost in mid-swing
    knee_wrung: float = 0.3  # and with the foot turned far from the pelvis ...
    wrung_cosines: tuple[float, float] = (0.7, -0.3)  # ... over these cosines of the angle between them
    at_home: float = 0.01  # legs from its nominal place, within which a foot's handle is putting it back
    long_arms: float = 0.8  # share of the shoulder's height beyond which a hanging arm may touch the floor
    neck_share: float = 0.4  # of a turn of the head's handle


@dataclass(frozen=True)
class SeatProfile:
    """Thighs on a seat."""

    give: float = 0.008  # metres by which one may press in
    ease: float = 0.001  # metres over which it comes to lift the hips
    leverage: float = 1.5  # how much further they rise than the thigh does, since the knee stays
    most_lift: float = 0.011  # metres; any more, and the buttocks would leave the seat
    shuffling: float = 0.4  # share of the lift that is left out while the feet step, or the hips would bob
    taper: tuple[float, float] = (0.15, 0.5)  # shares of its length over which it thins from buttock to hamstring
    deepest: float = 0.35  # legs below the hips, within which furniture is their seat
    slat_gap: float = 0.08  # metres
    level: float = 0.01  # metres within which two parts are one surface


@dataclass(frozen=True)
class BlendProfile:
    """From one source of motion to the next."""

    quickest: float = 0.25  # seconds
    per_radian: float = 0.45  # seconds more for each unit of a channel's jump
    slowest: float = 0.7  # seconds
    least_speed: float = 0.01  # over √(g · leg): a gait's cycle starts to fade in
    full_speed: float = 0.75  # and is whole by this, or by its own lowest speed
    least_full_speed: float = 0.28  # though a space, which has dawdles too, is not whole before this
    running_duties: tuple[float, float] = (0.55, 0.45)  # duty factors over which a cycle's own bob is used
    running_paces: tuple[float, float] = (0.65, 1.15)  # shares of a run's lowest speed, likewise
    crouched_levels: tuple[float, float] = (-0.025, -0.045)  # and legs of height of its hips
    recording: float = 0.3  # seconds in which a difference at either end of a recording is lost


@dataclass(frozen=True)
class ArmAvoidanceProfile:
    """Keeping the arms out of furniture."""

    arm_radius: float = 0.05  # arms; less than the skin's, which may press a little
    palm_radius: float = 0.02  # arms
    finger_radius: float = 0.0  # arms
    touch: float = 0.008  # metres past those radii
    early: float = 0.1  # seconds by which it is clear too soon and too long
    ease: float = 0.065  # seconds over which the change is smoothed
    leaving: float = 0.3  # seconds in which a hand goes from free to fixed on its target, or back
    depth_cost: float = 14.0  # metres of shift that a metre of depth is worth
    haste_cost: float = 2.0  # the same for (m/s)² / AVOIDANCE_RATE
    key_spacing: float = 0.03  # metres that the arm moves between two instants at which changes are tried
    longest_key: float = 0.4  # seconds between them
    straightest: float = 0.97  # arms from shoulder to wrist, beyond which a change costs as a touch does
    elbow_lever: float = 0.22  # arms that the elbow moves for a radian of swing
    # arms, of the wrist, that are tried; the last lifts a hanging hand over a counter
    shifts: tuple[float, ...] = (0.04, 0.1, 0.18, 0.28, 0.4, 0.58)
    swings: tuple[float, ...] = (0, 0.35, 0.75, -0.35)  # radians outwards, of the elbow, that are tried


@dataclass(frozen=True)
class TrunkAvoidanceProfile:
    """Keeping the hands out of the trunk."""

    palm: float = 0.015  # arms from its bones to the trunk; less than the skin's, which may press a little
    soft: float = 0.008  # metres over which a shift comes in
    off_the_floor: tuple[float, float] = (0.08, 0.2)  # metres; the floor has the last word on a hand that lies on it


@dataclass(frozen=True)
class ElbowProfile:
    """Steadying an elbow that whips round."""

    whip: tuple[float, float] = (0.022, 0.038)  # metres by which its step differs from the last
    smoothing: float = 0.085  # seconds, of its way
    around: float = 0.27  # seconds before and after a whip in which it is steadied
    off_the_floor: tuple[float, float] = (0.15, 0.3)  # metres; one that hits the floor is meant to stop dead


@dataclass(frozen=True)
class LegAvoidanceProfile:
    """Keeping stepping legs out of furniture."""

    shin_radius: float = 0.075  # legs
    foot_radius: float = 0.05  # legs
    feet_apart: float = 0.12  # legs
    touch: float = 0.008  # metres past those radii
    longest_stance: float = 1.5  # seconds; a longer one is a place to stand, which was chosen for its room
    depth_cost: float = 8.0  # metres of offset that a metre in furniture is worth
    tangle_cost: float = 4.0  # and a metre nearer the other leg
    straightest: float = 0.99  # legs from hip to ankle, unless it was already further
    slack: float = 0.001  # metres beyond that
    # legs, of a foot, that are tried
    offsets: tuple[float, ...] = (0.025, 0.05, 0.08, 0.12, 0.17)


IDLE = IdleProfile()
STANCE = StanceProfile()
SEAT = SeatProfile()
BLEND = BlendProfile()
ARMS = ArmAvoidanceProfile()
TRUNK_AVOIDANCE = TrunkAvoidanceProfile()
ELBOWS = ElbowProfile()
LEGS = LegAvoidanceProfile()


@dataclass(frozen=True)
class TransitionProfile:
    """Playing the draw of a start, a stop, a turn, a sit or a rise."""

    off_the_seat: tuple[float, float] = (-0.3, 0.3)  # phases from the seated end, over which the pelvis is free
    most_tilt: float = math.radians(8)  # by which it then pitches or rolls beyond the clip
    most_curl: float = math.radians(10)  # likewise, one joint of the spine, so that the chest clears a table
    rounding: tuple[float, float] = (0.3, 0.15)  # the mean and deviation of the pelvis's bend that the back takes over
    rising_aside: tuple[float, float] = (
        0.8,
        0.5,
    )  # radians, likewise: it rises like the takes that leave at that angle
    lopsided: float = 1.7  # times the twist and the side bend of a draw, which averaging has worn down
    hip_roll: float = 1.5  # radians for each leg of sway, by which the standing hip rises in a turn
    turn_dip: float = 0.008  # legs by which the knees give in a turn
    falling: tuple[float, float] = (0.06, 0.04)  # legs by which the hips lead the feet in a start, and trail in a stop
    # Radians forwards, of the shoulder and the elbow, by which one arm swings on as the last foot closes up.
    follow_through: tuple[float, float] = (math.radians(6), math.radians(21))
    own_follow_through: float = 0.35  # its deviation, as a share
    free_arms: float = 0.7  # share of the arms' draw that is added to a gait's own swing


TRANSITION = TransitionProfile()


@dataclass(frozen=True)
class BearingProfile:
    """Degrees, with an axis of the style at 1."""

    periods: tuple[float, ...] = (3.1, 5.3)  # seconds, of a drunk's reeling
    # Each joint's most pitch and roll, and the seconds by which it trails the spine.
    reel: dict[str, tuple[float, float, float]] = field(
        default_factory=lambda: {"spine": (5, 6, 0), "chest": (4, 4, 0.2), "neck": (8, 6, 0.5), "head": (4, 6, 0.7)}
    )
    # Pitch and roll over a sore leg as it bears the weight. The head rights itself.
    lurch: dict[str, tuple[float, float]] = field(
        default_factory=lambda: {"spine": (5, 6), "chest": (3, 4), "neck": (0, -3), "head": (-2, -3)}
    )
    lurching: tuple[float, float] = (0.7, 0.8)  # of the sound foot's swing: how long before it begins, and after
    reaching: tuple[float, float] = (0.5, 0.0)  # the size of a reach's assist, over which both come back
    fist: tuple[float, float, float] = (74, 88, 46)  # each finger's joints
    thumb: tuple[tuple[float, float, float], ...] = ((40, -16, 0), (8, -16, 10), (8, -24, 12))  # of the right hand
    raised: tuple[float, float] = (0.3, 0.55)  # legs above the hips, over which a hand counts as gesturing
    off_the_floor: tuple[float, float] = (0.3, 0.55)  # legs


BEARING = BearingProfile()


@dataclass(frozen=True)
class CarryingProfile:
    speeds: tuple[float, float] = (0.02, 0.22)  # of √(g · leg), over which a load begins to swing or be cushioned
    with_shoulder: float = 1.3  # times its shoulder's lead on the hips, by which a hand at the waist goes along
    usual_pitch: float = 0.07  # radians by which a free wrist hangs ahead of its shoulder
    widest: float = 0.6  # radians of a free arm's swing that a loaded one follows
    extension: float = 0.968  # of the arm's length, from the shoulder to a hanging wrist
    down_the_thigh: float = 0.25  # thighs from the hip to a hanging palm
    floor_ease: float = 0.02  # metres over which the floor and the knee take effect
    knee_ease: float = 0.008


CARRYING = CarryingProfile()
