"""Tuning for root motion, footsteps and foot locking.

A length in "legs" is a multiple of the leg's length, and a "Froude speed" is a speed over √(g · leg). A "blur" is a
Gaussian's standard deviation. A pair is the two ends of a ramp, unless its comment says otherwise.
"""

from __future__ import annotations

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class RootMotionProfile:
    """Speed and heading along a path."""

    ramp: float = 0.9  # seconds to reach a walk, and to stop from it
    walking_speed: float = 1.4  # metres a second, above which that takes longer
    ramp_per_speed: float = 0.6  # seconds more for each further metre a second
    most_extra_speed: float = 3.0  # metres a second that count towards it
    # turning one radian takes as long as walking this many times the corner's rounding
    corner_cost: float = 0.22 / 0.15
    quadruped_rounding: float = 0.9  # legs
    braking_distance: float = 1.2  # metres, the least over which it slows for a slow stretch
    gathering_start: float = 0.12  # share of its top speed at which a travel that gathers pace sets off
    gathering_power: float = 1.5  # of the time gone, by which it gains the rest
    heading_blur: float = 0.1  # seconds
    turn_time: float = 0.5  # seconds to come round as it sets off or arrives
    turn_time_per_radian: float = 0.3  # seconds
    unpivoted: float = math.radians(45)  # a walk sets off at once in a direction within this of its heading ...
    pivot_time: float = 0.22  # ... and otherwise after so many seconds for each further radian
    sidling_turn_time: float = 0.6  # likewise, while it steps sideways
    sidling_turn_time_per_radian: float = 0.55  # seconds
    # seconds and angle; a turn below both would jerk, so the blend makes it
    twitch: tuple[float, float] = (0.18, math.radians(30))
    least_blend: float = 0.3  # seconds; a blend of the root takes one more for each metre or radian

    # Giving way.
    reaction: float = 1.1  # seconds over which a walker changes pace or course
    least_halt: float = 0.35  # seconds; through a shorter standstill the feet go on stepping
    halt_speed: float = 0.01  # metres a second
    veer_damping: float = 0.3  # metres a second added to its speed, so that a slow swerve turns it little
    veer_fade: float = 0.5  # seconds at either end of the path
    veer_blur: float = 0.15  # seconds


@dataclass(frozen=True)
class BrakingProfile:
    """Breaking off a walk or a turn, and joining one walk to the next."""

    stopping: tuple[float, float] = (0.45, 0.16)  # seconds, and more for each metre a second
    turn_settling: float = 0.45  # seconds in which a turn on the spot comes to rest
    # shares of the longest overlap of two walks, in the order that they are tried
    overlaps: tuple[float, ...] = (1.0, 0.8, 0.6, 0.4, 0.25)
    # corners, and the share of the overlap that they leave
    sharp_corners: tuple[tuple[float, float], tuple[float, float]] = (math.pi / 2, math.pi), (1.0, 0.45)
    # seconds to come round, more for each radian, and for each radian and metre of rounding
    turning: tuple[float, float, float] = (0.55, 0.3, 0.25)
    pivoting: float = 0.25  # more for each radian beyond a right angle, which is all that two steps can turn
    # metres by which a join may miss the place between its walks, and more for each metre of rounding
    most_miss: tuple[float, float] = (0.18, 0.5)
    catching_up: float = 0.3  # seconds that the feet have to come together after a walk has braked
    last_steps: float = 0.1  # seconds; a foot that lands this near the end of a bout is the last to move
    same_lift: float = 0.15  # share of its swing by which a replanned step may be moved, to keep the push-off begun
    hurried: float = 0.45  # seconds; with less left before a clip takes the legs, its own step brings the feet home
    # the least metres over which a moving foot loses an offset, and so many times the offset
    offset_loss: tuple[float, float] = (0.15, 6.0)


@dataclass(frozen=True)
class TransitionProfile:
    """Drawing a start, a stop, a turn, a sit or a rise from its fit."""

    habit: float = 0.6  # the correlation of each draw with the character's own
    most_deviation: float = 1.6  # standard deviations
    own_timing: float = 0.35  # share of the takes' spread of durations; a character's tempo is the rest
    unfitted_seconds: tuple[float, float, float] = (0.6, 0.1, 0.0)  # as a fit has them
    seconds: tuple[float, float] = (0.4, 1.4)  # the least and the most, from a tenth of the change to nine tenths
    full_turn: float = math.radians(75)  # a smaller one is quicker ...
    small_turn_power: float = 0.7  # ... by this power of its share of that
    own_stagger: float = 0.4  # share of the takes' spread in how far one foot stops ahead of the other
    staggers: tuple[float, float] = (0.06, 0.18)  # the least and the most legs, which leave the feet on their mark
    foot_taken: float = 1.5  # seconds after a stop, within which a foot that a handle takes is not staggered
    frail_ages: tuple[float, float] = (52, 85)  # years
    frailties: tuple[float, float, float] = (0.7, 0.2, 0.5)  # of being wholly weary, heavy and lame
    frail_time: float = 0.3  # share more that the frailest take


@dataclass(frozen=True)
class CadenceProfile:
    """How many steps a movement takes."""

    heeled_stride: float = 0.16  # the stride is divided by 1 + this, times `Body.heeled`
    foot_levers: tuple[float, float] = (0.0, 0.14)  # legs from ankle to ball: a short foot adds little to the reach
    lever_strides: tuple[float, float] = (0.82, 1.0)  # shares of the stride that those leave
    brisk: float = 2.3  # steps a second, with a leg of the nominal length
    slowest: float = 0.55  # share of that
    least_of_cruise: float = 0.9  # share of its cruising cadence that a walk keeps as it starts and stops
    least_of_run: float = 0.95  # likewise of a run ...
    run_speeds: tuple[float, float] = (0.03, 0.3)  # ... once it is past these Froude speeds
    unhurried: float = 0.6  # steps a second, times √(leg / g): about 125 a minute
    scurrying: float = 0.605  # in the same unit: a walker lengthens its stride rather than step any quicker ...
    hurrying_speeds: tuple[float, ...] = (0.43, 0.5, 0.6, 0.7)  # ... fading in and out over these Froude speeds ...
    hurrying_stride: float = 1.05  # ... up to this many times the usual
    blurs: tuple[float, float] = (0.28, 0.15)  # seconds, of a turn's cadence: on the spot, and under way
    lingering: float = 0.6  # seconds for which that is kept up ...
    gathering: tuple[float, float] = (0.08, 0.2)  # ... if it has gained this much Froude speed in them ...
    from_rest: tuple[float, float] = (0.22, 0.12)  # ... from less than this
    turn_step: float = math.radians(50)  # turned in one step
    hurried_turn_step: float = 1.5  # times that, in a turn too fast for a brisk cadence
    quickest: float = 2.2  # times a brisk cadence, in such a turn
    side_step: float = 0.13  # legs
    back_step: float = 0.4  # legs
    seated_step: float = 0.11  # legs
    seated: tuple[float, float] = (2.6, 3.8)  # the least and the most steps a second
    closing_reach: float = 0.35  # legs from the mark, within which the root is when a foot lands there
    two_step_turn: float = math.radians(
        90
    )  # after a greater turn on the spot, the feet may take longer than the root ...
    turn_catching_up: float = 0.4  # ... so that they have this many seconds for each further radian
    spare_step: float = 0.3  # share of a step that is absorbed by the others, and not taken
    most_extra_steps: int = 3  # that are tried, to avoid a lunge
    least_speed: float = 0.05  # metres a second at which a drifting root needs steps
    pause: float = 0.15  # seconds; movements closer together than this are stepped as one
    still_travel: float = 0.1  # metres; a root that moves less needs no step ...
    still_error: float = 0.075  # ... if each foot is within this many legs of its place
    least_step: float = 0.02  # metres


@dataclass(frozen=True)
class FootstepProfile:
    """Where and when a foot lands. Times are counted in steps."""

    landing: float = 0.86  # where in each step its foot comes down
    first_lift: float = 0.05  # the soonest that a foot lifts
    walk_duty: float = 0.595  # share of a stride for which a foot is down
    least_walk_duty: float = 0.53  # when a foot must lift early
    least_run_duty: float = 0.28  # likewise, and at any speed
    running_speeds: tuple[float, float] = (0.42, 0.74)  # Froude speeds over which a walk becomes a run

    # The lead: a print lies where the pelvis will be this long after the foot lands.
    walk_lead: float = 0.84  # times the duty
    run_lead: float = 0.82  # times the duty
    seated_lead: float = 1.5  # going forwards on a seat
    seated_back_lead: float = -0.1  # and backwards
    catch_up_speeds: tuple[float, float] = (0.1, 0.2)  # Froude speeds over which the lead allows for acceleration
    most_catch_up: float = 0.42  # legs ahead of the pelvis, beyond which it does not
    opening_lead: float = 0.8  # more, for the foot that opens a side step
    opening_speeds: tuple[float, float] = (0.15, 0.05)  # Froude speeds below which it has that

    # The stance.
    least_hip_width: float = 0.1  # legs from the midline
    standing_width: float = 1.18  # times the hips' width
    narrowing: float = 0.42  # of that, lost in a walk
    narrowing_speeds: tuple[float, float] = (0.0, 0.35)  # Froude speeds over which it is lost
    toe_out: float = math.radians(7)  # from the heading
    # how far one foot may point in towards, and out from, the other
    yaw_range: tuple[float, float] = (math.radians(-8), math.radians(85))
    least_gap: float = 0.06  # legs across, between the feet
    abreast_gap: float = 0.11  # legs more, when they are side by side
    abreast: tuple[float, float] = (0.55, 0.3)  # legs along the way over which they come to count so
    # legs of length over which a step may cross the way that the other foot points
    crossing: tuple[float, float] = (0.4, 0.65)
    most_curve: float = 0.3  # legs by which a step bows round a corner
    curving: tuple[float, float] = (0.4, 0.8)  # legs of length over which it comes to do so

    # Leaving the ground, and meeting it.
    heel_up: float = math.radians(60)  # as a foot leaves the ground
    heeled_roll: float = 0.6  # a foot in a heel is half way there: its roll is divided by 1 + this, times `Body.heeled`
    hip_dip: float = 0.01  # legs that the hips may come down by then
    least_trailing: float = 0.56  # legs behind the pelvis at which a foot must leave: the least such limit
    most_trailing: float = 0.64  # and the most
    heeled_trailing: float = 0.1  # legs off the least, in heels
    full_push: float = 0.5  # legs behind the pelvis at which it rolls fully off its toes
    whole_roll: float = 0.38  # seconds in the air that a full roll needs, with a leg of the nominal length
    unhurried: float = 0.35  # likewise, under which a walker's step rolls and lifts less, or its knee would flick
    least_pushes: tuple[float, float] = (0.15, 0.6)  # shares of a full roll, in a short step and a long one
    peeling_lengths: tuple[float, float] = (0.4, 0.9)  # legs, of those
    strike_from: float = 0.08  # legs ahead of the pelvis beyond which it lands on its heel
    strike_range: float = 0.3  # legs further at which it does so fully
    run_strike_range: float = 0.15  # legs less, in a run
    seated_roll: float = 0.15  # share of a full push and a full strike


@dataclass(frozen=True)
class OwnStepProfile:
    """Steps that follow a gait's own legs, and how one differs from the next."""

    speeds: tuple[float, float] = (0.05, 0.13)  # Froude speeds over which steps come to follow the gait
    lengths: tuple[float, float] = (0.5, 0.8)  # likewise, shares of a whole stride that the root goes forwards
    turns: tuple[float, float] = (math.radians(100), math.radians(45))  # likewise, of its turn in that stride
    evenness: tuple[float, float] = (0.35, 0.75)  # likewise, of the lesser speed at a swing's ends over the greater
    climbs: tuple[float, float] = (0.3, 0.15)  # likewise, of its rise over its run
    nominal_hip: float = 0.105  # legs from the midline; a body with wider hips has a wider track ...
    track: float = 0.75  # ... by this share of the difference
    clothed: float = 0.012  # legs more, since captures are of slim people in tight suits
    tiptoe_from: float = math.radians(24)  # of the heel's rise, beyond which the foot rolls on to its toes ...
    tiptoe: float = 1.15  # ... which then turn this many times as fast ...
    tiptoe_ease: float = math.radians(14)  # ... easing in over about this much
    toe_pad: float = 0.8  # share of the way from the ball to the tip at which they bear
    clearance: float = 0.018  # legs under the sole in a swing, at least
    joining: float = 0.3  # share of a swing, at each end, in which its speed changes from the roll's to the gait's
    end_offset: float = 0.45  # share of a swing over which this body's own roll gives way to the gait's
    starting_speeds: tuple[float, float] = (0.85, 0.55)  # Froude speeds below which a run's stride ...
    starting_stride: float = 0.93  # ... is this share of the usual
    cadence_blur: float = 0.09  # seconds over which the arms follow a change of cadence
    hurried: float = 1.2  # times the usual cadence at that speed, beyond which they swing less ...
    easy_rate: float = 0.32  # ... if it is also over this many strides a second, times √(leg / g)
    varying: float = 0.03  # the most by which a stride's length strays, as a share
    arm_varying: float = 0.16  # likewise an arm's swing
    wander: float = 0.015  # legs by which a print strays sideways
    # With `drunk` at 1, the most.
    drunk_varying: float = 0.14  # share of a stride
    drunk_wander: float = 0.09  # legs
    drunk_width: float = 0.035  # legs
    drunk_late: float = 0.045  # cycles
    weave: float = 0.13  # legs
    lurch: float = 1.1  # radians of the trunk for each leg of that
    weave_lead: float = 0.35  # seconds: a foot is put where the hips are going to be


@dataclass(frozen=True)
class StepCosts:
    """What makes one plan of steps worse than another, in metres of misplacement."""

    yaw: float = 0.2  # a radian counts as the length of a foot
    on_mark: int = 3  # times, for the last two prints
    lunge: int = 4  # times the distance by which a step overreaches
    lunge_ahead: float = 0.46  # legs ahead of the pelvis at which that begins
    lunge_behind: float = 0.02  # legs past the trailing limit
    deep_lunge: float = 0.12  # legs of overreach that cost double
    own_lunge: float = 0.75  # share of that which is forgiven in a gait's own step, whose reach is as captured
    extra_step: float = 0.2  # legs
    bearable: float = 0.8  # legs; only if every plan costs more is a second extra step tried
    hurry: float = 4  # legs, for each share by which that step makes the cadence too quick
    scurrying: float = 1.25  # times the cadence, beyond which that counts for a walk that is replanned under way
    hurry_speeds: tuple[float, float] = (0.3, 0.62)  # Froude speeds between which hurry counts


@dataclass(frozen=True)
class StairsProfile:
    """Stairs and slopes."""

    push_up: float = 0.45  # share of a full roll off the toes, going up
    push_down: float = 0.6  # and down
    deepest_tread: float = 0.6  # metres; between risers further apart, the walker takes steps of its own
    least_tread: float = 0.25  # metres that a tread counts as, for speed
    least_print_gap: float = 0.12  # metres; a riser nearer the last has no print of its own
    end_margin: float = 0.15  # metres at either end of a walk without such prints
    least_run_out: float = 1.2  # steps after the last tread
    rate: float = 1.6  # treads a second
    riser_speed: float = 0.85  # metres a second, past a single step
    slow_margin: float = 0.2  # metres either side of a riser
    least_slope: float = 0.05  # rise over run that slows a walker
    slope_toil: float = 2  # share of time added for each unit of slope
    cadence_blur: int = 12  # samples
    look_up: float = 0.15  # metres ahead at which the body starts to rise
    look_down: float = 0.07  # and to sink
    height_blur: float = 16  # centimetres along the way
    toe_room: float = 0.075  # metres between a foot and the riser before it
    heel_room: float = 0.07  # and behind it
    # shares of the way from ankle to toes: on the heel, or else on the ball
    bearing_points: tuple[tuple[float, float, float], tuple[float, float, float]] = ((0.0, 0.22, 0.45), (0.3, 0.5, 0.7))
    flatness: float = 0.015  # metres by which those may be out of line
    forward_up: tuple[float, float] = (0.2, 1)  # part of a swing in which the foot goes forward, on the way up
    forward_down: tuple[float, float] = (0, 0.85)  # and on the way down
    rising: tuple[float, float] = (0, 0.75)  # part of a swing in which it rises
    sinking: tuple[float, float] = (0.05, 1)  # or sinks
    peak: float = 0.01  # legs that it lifts beyond that
    lean: float = 0.7  # radians forwards for each metre a second of climb


@dataclass(frozen=True)
class StepShape:
    """A full step of one gait, chosen to give the knee a smooth curve like a captured one."""

    strike: float  # degrees that the toes are up at landing
    push: float  # degrees that the heel is up at lift-off
    rising: float  # steps that the heel takes to rise
    flattening: float  # steps that the toes take to come down
    coasting: float  # share of the swing for which the heel goes on rising
    peak: float  # legs that the ankle rises after lift-off
    peak_at: float  # share of the swing
    low: float  # share of that height left three quarters through
    arrival: float  # share of its average speed with which the foot lands


@dataclass(frozen=True)
class SwingProfile:
    """A foot's roll and its path through the air, in any gait."""

    exact_ends: float = 0.4  # share of a swing, at each end, in which the foot must still be reached exactly
    settling: float = 0.35  # seconds in which a foot that a clip left askew eases onto its print

    # The roll.
    steepest: float = math.radians(88)  # of the sole
    quickest: float = math.radians(650)  # a second
    whip: float = 3.0  # the heel's speed at lift-off over its average
    least_rising: float = 0.4  # share of the time that the heel takes to rise, with no push
    hurried_push: float = 1.6  # a heel with less than 1 / this of that time rises less
    hurried_rising: float = 0.6  # share of that time, the least that counts for its speed
    coasting_speed: float = 0.45  # share of its speed at lift-off that it keeps, on average
    strike_early: float = 0.03  # share of the swing before landing at which the toes are highest
    toes_straighten: tuple[float, float] = (0.7, 0.1)  # part of the swing, from its end to its start
    long_sole: float = 0.4  # legs; a longer one lands flatter, or its thick heel would skid as it rocks down
    long_foot: float = 0.2  # legs; a longer lever rolls less, or it would fold the knee too far
    heeled_strike: float = 1.3  # heels land flatter: the angle is divided by 1 + this
    heeled_lift: float = 0.65  # of what its lever lacks

    # The height. A step with no push or strike has these; a full one has its `StepShape`.
    full_step: float = 0.6  # legs; a shorter step is lower
    least_size: float = 0.4  # share of the height that the shortest keeps
    peak: float = 0.045  # legs
    peak_at: float = 0.45  # share of the swing
    low: float = 0.33  # share of the peak left three quarters through
    clearance: float = 0.02  # legs, under the sole
    set_down: float = 0.65  # share of the swing from which a flat foot loses that

    # Passing the other foot.
    passing: float = 0.15  # legs ahead or behind within which it is passing
    passing_gap: float = 0.135  # legs between the ankles
    most_bulge: float = 0.15  # legs


@dataclass(frozen=True)
class PelvisProfile:
    """What the steps do to the rest of the body."""

    sway: float = 0.05  # legs, towards the standing foot
    sway_lead: float = 0.08  # seconds before the other foot lifts
    sway_blur: float = 0.11  # seconds
    sway_fade_in: float = 0.2  # seconds at the start of a shot
    fade_in: float = 0.3  # likewise, for the lean and the glance
    lean_forwards: float = 0.3  # share of the lean that would balance a change of speed
    lean_inwards: float = 0.55  # and a turn
    most_lean: float = 0.14  # radians
    lean_blur: float = 0.12  # seconds
    glance_ahead: float = 0.35  # seconds: the head turns towards the heading to come
    glance: float = 0.75  # share of that turn
    most_glance: float = 0.7  # radians
    glance_blur: float = 0.1  # seconds
    busy_blur: float = 0.25  # seconds, between stepping and idling
    busy_lag: float = 0.08  # seconds by which that change comes later, so that a walk is not foreseen for long
    dip: float = 0.07  # seconds for which the pelvis stays down for a leg to reach
    dip_blur: float = 0.035  # seconds over which it moves
    widest_reach: float = 0.8  # share of a leg's reach, seen from above, that it comes down for


@dataclass(frozen=True)
class KneeProfile:
    """Keeping the knees from snapping straight: the last centimetre of reach is 18° of bend."""

    reserve: tuple[float, float] = (math.radians(11), math.radians(26))  # of bend, walking and running
    reserve_speeds: tuple[float, float] = (0.55, 0.85)  # the Froude speeds of those
    # of bend as the heel lands, at an easy pace and a brisk one
    landing: tuple[float, float] = (math.radians(15), math.radians(20))
    landing_speeds: tuple[float, float] = (0.4, 0.55)  # the Froude speeds of those
    landing_ahead: tuple[float, float] = (0.2, 0.35)  # legs ahead of the hip over which a foot counts as landing
    landing_fade_in: tuple[float, float] = (0.1, 0.25)  # Froude speeds
    own_steps: tuple[float, float] = (0.6, 0.95)  # shares of those that a gait's own steps need, walking and running
    own_least: float = math.radians(12)  # of bend in such a step's swing ...
    own_ease: float = 0.004  # ... which is eased into over this many legs of reach ...
    most_own_relief: float = 0.05  # ... by drawing the foot in by up to so many legs
    heeled_bend: float = math.radians(11)  # more, in a trailing knee
    trailing: tuple[float, float] = (0.1, -0.3)  # legs ahead of the hip over which a foot counts as trailing
    flick: float = 0.11  # seconds; a knee that straightens for less than this snaps
    most_relief: float = 0.012  # legs by which a foot in the air is drawn in to prevent that
    hinge_blur: float = 0.08  # seconds, between a clip's knee axis and the walk's


@dataclass(frozen=True)
class FootLockProfile:
    """Finding when a clip's foot is down, and holding it there."""

    pace_blur: float = 0.05  # seconds, of the root's speed
    height: float = 0.06  # legs below which a foot may be down
    speed: float = 0.45  # legs a second below which it is
    share_of_pace: float = 0.8  # or this share of the body's speed
    very_low: tuple[float, float] = (0.025, 0.0)  # legs of height over which twice that speed is allowed
    floor_drift: float = 0.06  # legs by which the floor of a capture may be too high
    contact_depth: float = 0.02  # legs above the sole's lowest point within which a point may be the one at rest
    slip_depth: float = 0.002  # likewise, in cancelling the slip
    skim: float = 0.011  # share of the body's height that a foot in the air keeps above the floor
    flat: float = math.radians(14)  # a planted foot that is tilted less than this was meant to be flat
    push_pace: tuple[float, float] = (0.3, 0.6)  # metres a second over which a rising heel is left to rise
    push_rate: tuple[float, float] = (0.1, 0.8)  # radians a second over which it counts as rising
    catch_up: float = 0.35  # seconds in the air that a foot needs to lose its offset
    ease: float = 0.12  # seconds over which it leaves and arrives at rest

    # Stepping into a clip's stance.
    step: float = 0.38  # seconds
    least_step: float = 0.03  # legs; a foot that is nearer stays until the clip lifts it
    step_height: float = 0.04  # legs
    support_wait: float = 0.7  # share of a step for which a foot that bears weight waits


ROOT_MOTION = RootMotionProfile()
BRAKING = BrakingProfile()
TRANSITION = TransitionProfile()
CADENCE = CadenceProfile()
STEP = FootstepProfile()
OWN_STEP = OwnStepProfile()
COSTS = StepCosts()
STAIRS = StairsProfile()
WALK_STEP = StepShape(
    strike=20, push=60, rising=0.52, flattening=0.19, coasting=0.14, peak=0.034, peak_at=0.26, low=0.3, arrival=0.14
)
RUN_STEP = StepShape(
    strike=14, push=60, rising=0.5, flattening=0.1, coasting=0.17, peak=0.14, peak_at=0.34, low=0.18, arrival=0.18
)
SWING = SwingProfile()
PELVIS = PelvisProfile()
KNEE = KneeProfile()
LOCK = FootLockProfile()
