"""Tuning for idle poses. Times are seconds at the usual tempo; lengths are metres on the 1.75 m figure.

A pair is the two ends of a ramp, or the range of a draw.
"""

from __future__ import annotations

from dataclasses import dataclass

from animatricks.core.maths import Vec2, Vec3


@dataclass(frozen=True)
class FigureProfile:
    """The figure on which poses are given."""

    leg: float = 0.835
    arm: float = 0.545
    trunk: float = 0.51  # from the hip joints up to the shoulder joints
    shoulder: float = 0.172  # from the midline
    brow: float = 0.118  # from the eyes up to the crown


@dataclass(frozen=True)
class ChoiceProfile:
    """Which pose comes next, and when."""

    taste: float = 0.45  # the spread between people of the log of a pose's share
    own_spread: float = 0.65  # share of a figure's spread that is the character's for good
    passing_spread: float = 0.4  # and that differs each time
    furthest: float = 1.3  # standard deviations
    repeat: float = 0.25  # factor on the share of the pose that is being left
    other_side: float = 0.75  # chance that the next pose is the other way round
    held_spread: float = 0.4  # of the log of how long a pose is held
    partly_over: tuple[float, float] = (0.15, 1.0)  # what is left of a hold when the shot opens
    unevenly: tuple[float, float] = (0.85, 1.2)  # factor on how long a change takes
    shortest_hold: float = 2.5
    together: float = 8.0  # a part that is due a change within this makes it along with the legs or the trunk
    patience: float = 6.0  # for which the arms wait for that
    slight: float = 0.55  # chance that a change of the legs only shifts the weight, or moves one of a sitter's feet
    tries: int = 5  # poses that are fitted before it gives up
    arm_tries: int = 7
    retry: float = 5.0  # and tries again after this
    shortest_rest: float = 0.6  # in a shorter pause nothing is posed
    worth_a_change: float = 1.2  # of a rest that must be left after a change is over
    both_arms: float = 0.4  # chance that an arm which comes back from an action takes the other into a new pose
    both_change: float = 0.6  # and that two which rest apart change together
    alike: float = 0.6  # chance that two arms which rest apart take the same pose
    settling: tuple[float, float] = (0.3, 2.5)  # for which the arms hang after a walk
    fidget_every: float = 45.0
    fidget_waits: tuple[float, float] = (0.1, 1.9)  # times that
    fidget_length: tuple[float, float] = (0.4, 0.9)  # of its seconds, since those include part of the way there
    fidget_room: float = 3.0  # for which both hands must have nothing to do
    company: float = 1.9  # metres within which someone who faces the character is company
    queue: float = 1.4  # and someone in line with it makes a queue
    elbow_room: float = 0.22  # metres from a neighbour's root to an elbow or a foot
    crowded: tuple[float, float] = (0.45, 0.68)  # metres to a neighbour, over which the hips regain their room


@dataclass(frozen=True)
class TimingProfile:
    """Going into a pose and out of it."""

    weight: float = 1.15  # from leg to leg
    unloading: float = 0.5  # before a foot can lift
    step: float = 0.48
    step_per_metre: float = 0.7  # more
    crossing: float = 1.15  # a leg over the other
    feet_home: float = 1.35  # before something needs the legs
    trunk: float = 1.5
    trunk_lead: float = 0.55  # by which a trunk straightens before it is needed
    arm: float = 1.05
    arm_way: tuple[float, float, float] = (0.6, 0.25, 0.7)  # the least, plus so much a radian round and a metre up
    arm_lag: tuple[float, float] = (0.1, 0.3)  # of the second arm
    arm_lead: float = 0.25  # by which an arm leaves its pose before an action begins
    arm_taken: float = 0.6  # and after which the action has it
    arm_snatched: float = 0.25  # and the soonest
    stir: float = 0.6  # for which the trunk goes on settling after an arm
    reach_over: float = 1.1  # in which the body goes back into its pose after a reach


@dataclass(frozen=True)
class RestProfile:
    """What counts as being at rest, in radians from the stance."""

    arm: float = 0.22
    finger: float = 0.75
    trunk: float = 0.21  # of all its joints together
    lean: float = 0.35  # up to which a sitter's idle poses go on over a stock pose
    own_clip: float = 0.4  # times those, after a clip from a user's library
    stoop: float = 0.3  # radians by which it may tip the trunk with the other arm still posed
    crouch: float = 0.05  # legs by which a reach may lower the hips with the feet still posed


@dataclass(frozen=True)
class LegProfile:
    """Feet and knees."""

    least_step: float = 0.035  # a foot that is nearer its new place stays
    turn_lever: float = 0.14  # metres that a radian of a foot's turn counts for
    lift: float = 0.028
    in_the_air: tuple[float, float] = (0.12, 0.88)  # the part of a step in which the foot travels
    over_foot: float = 0.6  # share of the way that the pelvis goes to the standing foot for a step
    most_drift: float = 0.07  # of a stance from the root
    least_apart: float = 0.13  # between the ankles
    least_stagger: float = 0.1  # of a sitter's ankles, one ahead of the other
    most_turn: float = 0.6  # radians of a foot from where it would be
    level: float = 0.004  # metres by which the ground may differ under a foot's new place
    most_tilt: float = 0.1  # radians of the pelvis, beyond the pose's own
    rise: float = 0.012  # of the pelvis, as far as the legs allow
    straightest: float = 0.997  # legs from hip to ankle, standing
    unlocked: float = 0.993  # near a step, which would make a straighter knee flick
    unlocking: tuple[float, float] = (0.0, 0.7)  # of how busy the legs are
    seated_reach: float = 0.96  # and seated
    shares: tuple[float, ...] = (1.0, 0.75, 0.5)  # of a sitter's pose, that are tried in a tight place
    press: float = 0.01  # by which a thigh may sink into a seat
    leeway: float = 0.004  # metres that any part of a leg may be further in
    full_thigh: float = 0.125  # legs of radius, beyond which legs do not cross
    knee_over: tuple[float, float, float] = (-0.6, 2.1, 0.0)  # a crossed left knee from the right one, in knee radii
    # The bows of a crossing foot's way that are tried.
    round_knee: tuple[Vec3, ...] = ((0.12, 0.2, 0.3), (0.12, 0.18, 0.18), (0.12, 0.1, 0.2), (0.12, 0.06, 0.12))
    round_ankle: tuple[Vec3, ...] = ((0.0, 0.1, 0.16), (0.0, 0.1, 0.08))
    in_passing: float = 0.006  # metres more leeway on that way
    slouching: float = 0.03  # metres by which a slide of the pelvis may raise the upper knee
    habits: tuple[Vec2, Vec2] = ((-0.04, 0.07), (0.74, 1.08))  # the range of each part of a `sitting_habit`
    least_spread: Vec3 = (0.03, 0.085, 6.0)  # of a sitter's fitted foot, since few sitters were captured


@dataclass(frozen=True)
class TrunkProfile:
    """A sitter's lean."""

    tilts: tuple[float, ...] = (0, 2, -2, 4, -4, 6, -6, 9, -9, 12, -12, 15, -15)  # degrees more that are tried
    press: float = 0.012  # into a backrest or a table's edge
    rolling_up: float = 0.02  # metres that a pelvis rises for a radian that it rolls back, on to thicker flesh
    tilting_up: float = 0.06  # likewise to one side, on to one sitting bone
    sliding_up: float = 0.1  # and for a metre that it slides forwards, so that the thighs clear the seat's edge
    touching: float = 0.015
    unsupported: float = -9.0  # degrees that it may lean back with no backrest
    upright: float = 4.0  # degrees forward, up to which it is no matter how low the shoulders are at a table
    reaching: float = 0.55  # share of a forward lean that is kept in a short reach
    holding: float = 0.35  # and at a table, while something is held before the chest or at the mouth
    bowed: float = 0.12  # radians of the chest beyond which even an upright trunk counts as leaning forward
    least_slide: float = 0.02  # metres forwards, beyond which a pelvis needs ...
    seat_ahead: float = 0.09  # ... so much of the seat still ahead of it ...
    on_seat: float = 0.03  # ... to within this, as between slats
    most_roll: float = 2.5  # degrees of the pelvis on a seat
    head_level: float = 0.6  # share of a lean that the neck and head take back
    reach_fade: tuple[float, float] = (0.2, 0.0)  # size of a reach's assist below which a forward lean is kept
    working_drop: float = 0.03  # by which a pose may lower the shoulder of a hand that is at work
    work_fade: tuple[float, float] = (0.5, 0.2)  # and a working pose
    # Degrees that go with a left limb's change of pose, and factors on each.
    stir: tuple[tuple[str, Vec3], ...] = (("spine", (1.5, 1.5, 1.5)), ("chest", (1.5, 3, 1)), ("head", (5, 5, -2)))
    stir_sizes: tuple[float, float] = (0.1, 1.3)


@dataclass(frozen=True)
class ArmProfile:
    """Resting a hand."""

    reach: float = 0.965  # arms
    pitches: tuple[float, ...] = (0, -0.1, 0.1, -0.2, 0.2, -0.32, -0.45)  # radians by which a hand may rock
    rocking_cost: float = 0.02  # metres a radian
    swivels: tuple[float, ...] = tuple(0.16 * k for k in range(-6, 7))  # radians of the elbow that are tried
    swivel_cost: float = 0.025  # metres a radian
    pushes: tuple[float, ...] = (0.0, 0.012, 0.028, 0.05)  # off the skin
    slides: tuple[tuple[float, float], ...] = tuple((x, z) for x in (0, 0.045, 0.1) for z in (0, -0.05, 0.06))
    depth_cost: float = 6.0  # times a metre of slide
    deepest: float = 0.012
    soft: float = 0.45  # share of an arm's radius that may press into the trunk
    hand_press: float = 0.003
    thigh_press: float = 0.014  # flesh and cloth give
    lying_along: float = 1.05  # arms, the least from a shoulder to a palm on a thigh ...
    from_knee: float = 0.11  # ... unless that is nearer the knee than this
    with_forearm: float = 2.0  # the say that the forearm has in which way those fingers point, against the pose's
    palm_to_wrist: float = 0.1  # arms, back and up
    least_on_table: float = 0.6  # arms to the wrist; nearer, a swing of the elbow could not keep it off the table
    hovering_cost: float = 1.0  # times a metre between a forearm and the table
    wrist: tuple[float, float] = (0.7, 1.35)  # radians of bend: at ease, and the most
    wrist_cost: float = 0.08  # metres a radian
    elbow_down: float = 0.02  # the most between an elbow and what it rests on
    tables: tuple[float, float] = (0.2, 0.8)  # trunks above a sitter's hip joints
    armrests: tuple[float, float] = (0.12, 0.55)
    on_edge: float = 0.075  # the least from a table's edge to a palm
    lift_off: float = 0.085  # the bow of a hand's way from what it rests on
    to_the_head: float = 0.2  # forwards, likewise
    waist: float = 0.135  # below this a hand goes with the pelvis, and above it with the spine ...
    low_on_trunk: float = 0.26  # ... or from here up with the chest
    above_table: float = 0.25  # the lowest on the trunk that a hand rests at a table
    hanging_wrist: tuple[float, float, float] = (1.5, 0.22, -0.42)  # as `round_trunk` has it
    working_wrist: tuple[float, float, float] = (1.0, 0.3, -0.35)
    behind: float = 2.1  # radians round from the front
    # for a way of so many radians round the trunk, the arms by which it bows outwards
    round_flank: tuple[tuple[float, float], tuple[float, float]] = ((0.8, 2.6), (0.2, 0.48))
    stacked: float = 0.5  # the `gap` beyond which the other hand is in it
    rub_rate: tuple[float, float] = (1.6, 2.4)  # strokes a second
    curls: tuple[str, ...] = ("hand_resting", "hand_relaxed", "hand_loose", "hand_closed")  # for a `curl` of 0 to 3
    finger_spread: float = 0.2  # of each finger's curl from the hand's
    fitted_spread: float = 0.15  # likewise of fitted fingers, as a share of their bend
    usual_hang: tuple[float, float, float, float] = (-4.0, 10.0, 16.0, 0.0)  # the stance's `hang`
    from_hip: float = 0.08  # arms, the least that a hanging wrist is out from the skin


@dataclass(frozen=True)
class TableTopProfile:
    """Staying off a table."""

    propped: float = 0.68  # upper arms, the least from an elbow on it up to the shoulder
    elbow_room: float = 0.04  # more, for one that must get over the edge as its hand works
    soft: float = 0.012  # metres either side of a touch over which a correction sets in
    least_lever: float = 0.1  # metres; a trunk that leans less gains no height by straightening
    most_propping: float = 0.4  # radians
    forearm_over: tuple[float, float] = (-0.2, 0.0)  # arms of the wrist beyond the edge, over which ...
    slopes: tuple[float, float] = (1.5, 0.15)  # ... an elbow may hang less steeply behind it
    most_swing: float = 1.0  # radians
    least_spoke: float = 0.07  # metres; it keeps the swing gradual where that hardly lifts the elbow
    swings: tuple[float, float] = (0.05, 0.14)  # metres that a swing could lift it, over which one is worth making
    tucked: tuple[float, float] = (-0.1, -0.02)  # metres outwards; an elbow further in would swing down first
    hand_over: tuple[float, float] = (
        -0.2,
        -0.03,
    )  # arms of the knuckles beyond the edge, over which the hand is above it
    most_lift: float = 0.04  # metres; a hand that is lower is under the table, and lifting it would be a jump
    hand_clear: float = 0.028  # arms, of the wrist and the knuckles


FIGURE = FigureProfile()
CHOICE = ChoiceProfile()
TIMING = TimingProfile()
REST = RestProfile()
LEG_POSE = LegProfile()
TRUNK_POSE = TrunkProfile()
TABLE_TOP = TableTopProfile()
ARM_POSE = ArmProfile()
