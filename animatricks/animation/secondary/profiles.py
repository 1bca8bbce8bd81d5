"""Tuning for secondary motion: how much of the fitted models is used, and when they give way.

A pair is the two ends of a ramp, unless its comment says otherwise.
"""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class IdlingProfile:
    """Fixations of the gaze, and the sway about a held pose."""

    least_dwell: float = 0.35  # seconds added to each fixation; a capture's briefest are pauses within one movement
    most_aim: tuple[float, float, float] = (30, 75, 13)  # degrees of pitch, yaw and roll that a fixation eases up to
    looking_up: float = 0.55  # share of a fitted look upwards
    bout: int = 4  # fixations in a bout of looking about
    looking_about: float = 0.35  # share of the fixations that are in one
    widest: float = 0.16  # share of the fitted yaws that those are drawn from ...
    wide_gain: float = 1.4  # ... times this, since a fit counts a pause on the way to a look as a look
    eye_lead: int = 2  # samples by which the eyes are ahead of the head
    eye_excess: float = 0.2  # share of the head's turn by which they go further
    adjusting: float = 1.3  # seconds that a move from one hold to the next takes, at least ...
    adjusting_share: float = 0.45  # ... or this share of the time until the next
    shift: float = 0.55  # share of the hips' fitted sway; the rest was changes of stance, which are made elsewhere
    most_restless: float = 1.8  # the restlessness beyond which the motion grows no larger
    # What each axis of the style adds to the size of the sway, to the size of a look, and to how often the gaze shifts.
    energy: tuple[float, float, float] = (0.1, 0.25, 0.3)
    youth: tuple[float, float, float] = (0.45, 0.2, 0.35)
    old_age: tuple[float, float, float] = (-0.2, -0.3, -0.3)
    tension: tuple[float, float, float] = (0.15, -0.2, 0.0)
    drunk: tuple[float, float, float] = (1.3, -0.2, -0.3)
    young: tuple[float, float] = (18, 6)  # years
    old: tuple[float, float] = (55, 85)
    darting: float = 1.9  # times as often as the usual ones, that a nervous person's extra looks come
    darting_size: float = 0.6  # and times as large


@dataclass(frozen=True)
class FollowingProfile:
    """The body's part in what a hand does."""

    away: tuple[float, float] = (0.15, 0.5)  # arms from its rest, over which a hand counts as working
    stirring: tuple[float, float] = (0.08, 0.5)  # arms a second over which it counts as moving
    gains: tuple[float, float] = (0.9, 1.5)  # the least and the most by which a character follows, times the mean
    raised: tuple[float, float] = (-0.5, -0.15)  # arms above the base of the neck, over which it counts as raised
    head: float = 0.2  # share of the head's part; the rest is people looking at their hands, which the gaze decides
    own_clavicle: float = 0.5  # share of the clavicle's part under a handle, whose IK moves it too
    walking: float = 0.5  # share of it all that is kept on the move


@dataclass(frozen=True)
class YieldingProfile:
    """Giving way to everything else."""

    fade: float = 0.6  # seconds, to and from a clip or a posture
    keyed: float = 0.03  # radians or legs: a clip that moves a part less only poses it
    upright: tuple[float, float] = (0.3, 0.8)  # the upward part of the chest's direction
    tall: tuple[float, float] = (0.86, 0.95)  # share of their standing height, over which the hips are free
    assist: tuple[float, float] = (0.1, 0.6)  # size of a reach assist, which was planned clear of the furniture
    assisted: float = 0.25  # share that is kept beyond that
    supported: tuple[float, float] = (0.25, 0.6)  # shares of the trunk's and the head's, in a contact clip's last pose
    walking: tuple[float, float] = (0.25, 0.3)  # likewise on the move
    running: tuple[float, float] = (0.55, 0.8)  # speeds, over √(g · leg), at which even those are lost
    busy_gaze: float = 0.85  # share of the idle gaze that is lost while a hand moves
    raised_gaze: float = 0.4  # and while one is raised
    directed_gaze: tuple[float, float, float] = (0.1, 0.08, 0.7)  # shares of its pitch, yaw and roll that a look keeps
    directed_sway: float = 0.7  # share of the head's sway that a look keeps
    # Degrees of pitch, yaw and roll that the offsets ease up to.
    most_pelvis: tuple[float, float, float] = (5, 18, 5)
    most_trunk: tuple[float, float, float] = (12, 24, 11)
    most_eyes: tuple[float, float] = (18, 26)
    most_shift: float = 0.025  # legs
    backrest: float = 0.02  # radians: the softness of the limit to a sitter's lean backwards
    twist_lean: float = 0.25  # radians forwards for each of twist, which keep a shoulder blade out of the backrest
    hanging: float = 0.7  # share of the trunk's roll away from an arm that the arm takes back
    thigh: float = 0.012  # radians: the softness of the limit to a hanging arm's swing inwards
    propped: float = 0.3  # share of its motion that a head keeps when a hand is at it
    straight_leg: float = 0.002  # legs: the softness of the choice of the straighter one


@dataclass(frozen=True)
class GlancingProfile:
    """A bystander's look. It is tuned by eye, since the captures have nobody to look at."""

    field: float = 105  # degrees either side within which something is seen
    head_shares: tuple[float, float] = (0.7, 0.9)  # of its pitch and its yaw; the eyes take the rest
    most: tuple[float, float] = (35, 80)  # degrees of those that the head eases up to
    turning: tuple[float, float] = (0.4, 0.3)  # seconds, and more for each radian
    returning: float = 1.35  # times as long


@dataclass(frozen=True)
class StoopingProfile:
    """The limbs and the head of someone who reaches down."""

    trunk: float = 0.5  # legs that the shoulders come down for a right angle of lean
    depths: tuple[float, float] = (0.0, 1.3)  # legs that they are down, over which a stoop comes in
    most_lift: float = 0.75  # radians, of the head
    lift_ease: float = 0.1  # radians over which that sets in
    stepping: float = 0.6  # legs that they go down, beyond which a foot steps back ...
    least_drop: float = 0.12  # ... if the hips go down by this many
    stepping_back: float = 0.12  # share of the way down at which it lifts
    stepping_in: float = 0.45  # and of the way up
    step_seconds: float = 0.5
    weight_shift: float = 0.06  # legs that the hips go towards the other foot meanwhile ...
    loading: float = 0.2  # ... from so many seconds before until as long after
    next_step: float = 0.8  # seconds for which it may wait for a walk to bring it home
    in_the_air: tuple[float, float] = (0.15, 0.85)  # the part of a step in which the foot travels
    step_height: float = 0.045  # legs
    aside: float = 0.2  # outwards, for each leg back
    shin_tilts: tuple[float, float] = (0.4, 1.0)  # radians from upright: an ankle bends no further, so the heel lifts
    heel: tuple[float, float] = (0.28, 0.7)  # radians, the most, of a foot that stays and of one that has stepped back
    trailing_heel: float = 0.45  # share of that which the second has whatever its shin does
    knee_ahead: float = 0.75  # thighs that a bent knee is off the line from hip to ankle
    most_spread: float = 0.42  # radians, of each knee
    # A free palm's place, from one character's to another's: its share of the way down the thigh, radians round that
    # from the front outwards, legs off its skin, and legs below there.
    braced: tuple[tuple[float, ...], ...] = ((0.65, 0.8, 0.03, 0.0), (0.85, 0.6, 0.025, 0.0))
    hanging: tuple[tuple[float, ...], ...] = ((0.8, 1.5, 0.05, 0.04), (0.55, 1.5, 0.08, 0.13))
    elbow_out: float = 0.15  # radians, of that arm


GLANCING = GlancingProfile()
STOOPING = StoopingProfile()
IDLING = IdlingProfile()
FOLLOWING = FollowingProfile()
YIELDING = YieldingProfile()
