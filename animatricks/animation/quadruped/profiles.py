"""Tuning for four-legged motion.

Numbers are scaled so that one set suits a cat and a horse. A length in "legs" is a multiple of the leg's length, a
"beat" is √(leg / g) seconds, and a "Froude speed" is a speed over √(g · leg). A "blur" is a Gaussian's standard
deviation. A pair is the two ends of a ramp, unless its comment says otherwise.
"""

from __future__ import annotations

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class GaitProfile:
    """Choosing gaits, and timing their steps."""

    change_blur: float = 0.75  # beats over which one gait gives way to the next
    early_start: float = 0.6  # share of its lowest speed at which a gait that is asked for takes over
    stride_power: float = 0.6  # Alexander's law: stride length grows as this power of speed
    least_cadence: float = 0.29  # strides a beat
    cadence_blur: float = 0.05  # seconds
    stirring: float = 0.015  # Froude speed of a paw's home at which stepping starts
    settling: float = 1.3  # strides for which stepping goes on after the body has stopped
    shuffle: float = 1.2  # legs in a stride, of paws that move under a body that does not
    shuffle_cadence: float = 0.8  # share of the cadence that such paws would need to keep up
    least_step: float = 0.05  # legs
    widest_stance: float = 0.5  # legs that a home may move aside in one stance
    quickest_swing: float = 0.11  # seconds
    longest_stance: float = 1.5  # seconds of a stance that count in placing its print
    pace_blur: float = 0.03  # seconds
    clip_blur: float = 0.09  # seconds, between steps and a clip
    fade_in: tuple[float, float] = (0.02, 0.3)  # Froude speeds over which a gait's bounce and sway come in
    busy_blur: float = 0.3  # seconds, between moving and idling


@dataclass(frozen=True)
class PawProfile:
    """A paw's path through a step, and foot locking in clips."""

    full_step: float = 0.6  # legs: a shorter step is lower
    least_lift: float = 0.3  # share of the gait's lift that the shortest step keeps
    curl: tuple[float, float] = (math.radians(30), math.radians(62))  # hind and front: of the paw, in the swing
    fold: tuple[float, float] = (math.radians(-22), math.radians(58))  # likewise, of the cannon
    usual_lift: float = 0.13  # legs: the lift at which `curl` and `fold` are as given
    most_tuck: float = 1.5  # times `curl` and `fold`, in a high step or a jump
    roll: float = math.radians(38)  # over the toe, of a paw that is left behind
    roll_behind: tuple[float, float] = (0.1, 0.45)  # legs behind its home over which it rolls
    roll_speeds: tuple[float, float] = (-0.1, 0.15)  # Froude speeds over which it does

    riser_room: float = 0.07  # legs between a paw and a riser, or the edge of its tread
    most_shift: float = 0.3  # legs by which a print may be moved for that

    # The swing. Ramps are in shares of it.
    arc_skew: float = 0.8  # a power: below 1 the paw is highest before mid-swing
    arc_in: tuple[float, float] = (-0.08, 0.16)  # the lift eases in
    arc_out: tuple[float, float] = (1.0, 0.75)  # and out
    arc_out_power: float = 0.35  # below 1 the paw stays up longer
    tuck_skew: float = 0.7  # as `arc_skew`, for the curl and the fold
    airborne_in: tuple[float, float] = (0, 0.22)  # the paw comes to count as clear of the ground
    airborne_out: tuple[float, float] = (1, 0.8)  # and stops counting
    curve_speeds: tuple[float, float] = (0.05, 0.25)  # Froude speeds over which a gait's joint curves take the leg
    curve_path_ease: float = 0.25  # share at either end in which the curves do not have the paw's path
    curve_pitch_ease: float = 0.3  # likewise for its pitch
    steepest: float = 0.7  # radians: ground that is steeper under a paw is the edge of a step

    # Paws in clips.
    contact_height: float = 0.07  # legs below which a paw may be down
    contact_speed: float = 0.25  # Froude speed below which it may be
    contact_pace: float = 0.6  # or this share of the body's speed, if that is more
    tiptoe: tuple[float, float] = (0.1, 0.5)  # radians of pitch over which a planted paw is no longer laid flat
    most_tiptoe: float = 1.2  # radians
    clearance: float = 0.03  # legs, the least under a paw that is not down
    blend_step: tuple[float, float] = (0.12, 0.88)  # of a blend between steps and a clip, in which the paw moves
    blend_hop: float = 0.08  # legs, the most that it lifts to do so


@dataclass(frozen=True)
class LegProfile:
    """Leg IK, and the shoulder blade."""

    longest: float = 0.975  # share of its bones' length that a leg may be asked to reach
    softness: float = 0.998  # share of that length at which two-bone IK starts to ease off
    most_slack: float = 2.6  # times its standing slant that a cannon may take as the leg folds
    straightest: float = 0.94  # share of their length that the two bones above the cannon may span
    draw_in: float = 0.93  # share of its reach beyond which a paw in the air is drawn in
    draw_in_room: float = 0.07  # share of its reach over which that happens
    cannon_floor: float = 0.04  # legs above the ground, the least that the cannon's top is kept
    cannon_ceiling: float = 0.07  # and the most
    blade_follow: float = 0.16  # share of a forepaw's reach that its shoulder slides with it
    most_blade_slide: float = 0.15  # legs, to keep the angles of a gait's curves


@dataclass(frozen=True)
class TrunkProfile:
    """The heights of the hips and shoulders."""

    lowest: tuple[float, float] = (0.24, 0.34)  # hips and shoulders: shares of their standing heights, while upright
    highest: float = 1.06  # share of the standing height, above the lower paw
    limit_ease: float = 0.04  # legs over which those limits are eased into
    steepest: float = 0.9  # sine of the back's slope
    # neck and head: the shares of the trunk's pitching that each takes back
    steadying: tuple[float, float] = (0.5, 0.35)
    other_level: float = 0.6  # metres: ground that is further above a place is another level
    stair_rise: float = 0.8  # metres that stairs may rise between its root and its forepaws

    # Keeping the skin out of the ground.
    clear_height: float = 0.75  # legs: girdles that stay higher need no check
    low_heights: tuple[float, float] = (0.85, 0.7)  # legs of a girdle's height over which the correction comes in
    tolerance: float = 0.002  # metres
    overcorrection: float = 1.15  # times the depth that each pass raises a girdle
    ground_blur: float = 0.06  # seconds
    tread: float = 0.3  # metres before and behind a girdle, over which stairs are evened out

    # Coming down, for the paws to reach their prints.
    widest_reach: float = 0.75  # share of a leg's reach, seen from above, that is allowed for
    most_crouch: float = 0.12  # legs of a dip that count towards a steady crouch
    crouch_share: float = 0.6  # of the deepest dip nearby
    crouch_window: float = 1.6  # beats
    crouch_blur: float = 0.5  # beats
    dip_window: float = 0.25  # beats
    dip_blur: float = 0.09  # beats
    deep_dip: float = 4.0  # times as long, for what goes beyond `most_crouch`


@dataclass(frozen=True)
class TurnProfile:
    """The body in a turn."""

    most_bend: float = math.radians(42)  # of the back
    bend_span: float = 0.75  # body lengths of the path, ahead and behind, whose curve the back takes
    most_bend_lag: float = 0.22  # seconds ahead and behind, for a back 0.5 m long
    most_lean: float = math.radians(16)  # inwards
    lean: float = 0.6  # share of the lean that would balance the turn
    look_ahead: float = 0.5  # seconds: the head turns towards the heading to come
    most_lead: float = 0.6  # radians
    full_lead: float = 0.9  # radians of the turn to come at which the lead levels off
    neck_lead: float = 0.6  # share of the lead
    head_lead: float = 0.4  # share of the lead
    fade_in: float = 0.3  # seconds at the start of a shot
    blur: float = 0.08  # seconds


@dataclass(frozen=True)
class HeadProfile:
    """Looking, and grazing."""

    shares: tuple[float, float, float] = (0.35, 0.3, 0.35)  # of a look: neck, upper neck and head
    most_yaw: float = math.radians(105)  # from the chest
    most_pitch: float = math.radians(50)  # up or down
    yaw_gain: float = 1.15  # makes up for the easing towards `most_yaw`
    behind: float = 2.4  # radians of bearing beyond which the head gives up on a target
    muzzle_down: float = math.radians(72)  # below level, when it grazes
    neck_down: float = math.radians(68)  # likewise, at most
    muzzle_room: float = 0.025  # legs above the ground, when it grazes
    most_stoop: float = 0.16  # legs that the shoulders come down for it
    clearance: float = 0.01  # legs, the least under the skull
    most_raise: float = 0.6  # radians of the neck in one pass, to gain that


@dataclass(frozen=True)
class TailProfile:
    """Follow-through in the tail, and keeping it off the ground."""

    clearance: float = 1.1  # times its radius
    # bone lengths to the ground over which a tail that curls under is hung straight
    uncurl: tuple[float, float] = (-2.5, -1.0)
    most_rise: float = 0.7  # sine of the angle above level to which the ground may push a bone
    blur: float = 0.03  # seconds
    most_pitch: float = 0.2  # radians a joint, from the hips' bounce
    pitch_gain: float = 3  # over the hips' rise in legs a beat
    most_yaw: float = 0.22  # radians a joint, from turning
    yaw_gain: float = 1.5  # over the turn in radians a beat
    lag: float = 0.22  # beats from one joint to the next
    root_pitch: float = 0.75  # share of the gait's tail pitch that the first joint takes
    joint_pitch: float = 0.06  # and that each of the others takes
    joint_sway: float = 0.5  # share of its sway that every joint takes


@dataclass(frozen=True)
class JumpProfile:
    """The arc of a jump."""

    gait_fade: float = 0.15  # legs of height at which the gait's bounce has gone
    take_off: float = 0.75  # legs from the obstacle at which paws leave the ground
    take_off_slope: float = 0.45  # and further, for each metre of its height
    tuck: float = 0.12  # legs by which the body rises less than the obstacle's height
    least_peak: float = 0.2  # legs
    blur: float = 0.025  # seconds
    paw_clearance: float = 0.14  # legs
    paw_arc_power: float = 2.6  # above 2 the paws' arc is squarer than a parabola
    stance: float = 0.15  # seconds before and after it, when no earlier step shows the gait's own


@dataclass(frozen=True)
class AnimalIdleProfile:
    """Breathing, glancing and tail sway. Angles are in radians."""

    breath: float = 0.007  # of the spine
    breath_period: float = 2.3  # seconds, at the usual tempo
    nod: float = 0.035  # the head's slow pitch
    nod_period: float = 5.3  # seconds
    twitch: float = 0.012  # its quick pitch
    twitch_period: float = 1.1  # seconds
    glance: float = 0.09  # its yaw
    glance_period: float = 7.9  # seconds
    glance_swell: float = 11.3  # seconds in which glances come and go
    sway: float = 0.06  # each tail joint's yaw
    sway_period: float = 3.1  # seconds
    sway_lag: float = 0.6  # of phase, from one joint to the next
    sway_roll: float = 0.7  # share of the yaw


GAIT = GaitProfile()
PAW = PawProfile()
LEG_IK = LegProfile()
TRUNK = TrunkProfile()
TURN = TurnProfile()
HEAD = HeadProfile()
TAIL_SWING = TailProfile()
JUMP = JumpProfile()
IDLE = AnimalIdleProfile()
