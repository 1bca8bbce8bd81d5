"""The tuning numbers of gestures and faces. Times are seconds, and lengths are in arms unless they say otherwise."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class DrawProfile:
    rate: int = 30  # samples a second of the drawn curves
    deviations: float = 1.2  # the furthest that a draw goes along a component
    largest: float = 1.15  # times the fitted size, for the trunk and the oscillation; the takes are bold already
    size_spread: float = 0.12  # between performances, as deviations of a logarithm
    time_spread: float = 0.1
    fastest_transit: tuple[float, float] = 2.0, 1.65  # arms a second, on average over a rise and over a fall
    most_transit: float = 0.7  # the share of a gesture that its rise and fall may take
    lag: tuple[float, float] = 0.05, 0.3  # by which the other arm follows the leading one
    engaged: tuple[float, float] = 0.3, 0.5  # how far the other wrist must go to be part of the gesture
    sitting_up: tuple[float, ...] = 0.0, 0.55, 0.9  # of a held stoop, what a gesture of 0, 1 or 2 arms undoes
    plumb: float = 0.3  # of the trunk's tilt, what a hanging arm undoes
    twist_clearance: float = 0.08  # outwards, of a hanging wrist, for each radian that the chest turns from the hips
    reach_power: float = 0.3  # an arm goes less far in a small gesture, by this power of its size
    seated_share: float = 0.6  # of the pelvis's turn, what a sitter's spine makes
    seated_shortcut: float = 0.8  # of the detours on the fitted way up and down, what a sitter's arm leaves out
    backrest: float = 0.03  # radians by which a sitter may lean further back
    twist_lean: float = 0.25  # radians forwards for each of twist
    fixation: tuple[float, float] = 0.6, 1.4  # for which the head keeps still during a hold
    refixing: float = 0.35  # in which it then moves on
    scanning: tuple[float, float, float] = 0.08, 0.13, 0.04  # radians by which it does: in pitch, yaw and roll
    swing_in: float = 0.25  # in which an oscillation builds up, and dies down
    fastest_swing: float = 1.0  # times the fitted frequency, and the fitted speed of a rise or a fall
    # How each axis of a Style scales a gesture; age counts for each year over `old`.
    sizes: tuple[tuple[str, float], ...] = (
        ("energy", 0.25),
        ("mood", 0.15),
        ("anger", 0.3),
        ("tension", -0.2),
        ("drunk", 0.25),
    )
    rates: tuple[tuple[str, float], ...] = (("anger", 0.15), ("tension", 0.15), ("drunk", -0.2))
    old: float = 55.0
    per_year: float = -0.008


@dataclass(frozen=True)
class TalkProfile:
    raising: float = 0.65  # to bring a hand into gesture space
    lowering: float = 0.8
    lingering: tuple[float, float] = -0.2, 0.4  # for which a speaker's hands carry on after its turn
    phrase: tuple[float, float] = 3.0, 6.0  # of strokes
    rest: tuple[float, float] = 0.2, 1.5  # between two phrases
    attending: float = 3.5  # for which a listener carries on after its beat, until the next
    settling: float = 0.7  # in which the head and the trunk join in, and leave off
    quickest_stroke: float = 0.3
    slowest_stroke: float = 0.75
    deviations: float = 1.8  # the furthest that a stroke or a pose goes along a component
    boldest: float = 1.2  # times the fitted spread of poses
    most_persistence: float = 0.8
    flow: float = 0.7  # of the speed from the pose before to the one after, what a hand keeps at a pose
    fastest: float = 1.3  # arms a second, on average over a stroke
    fastest_turn: float = 3.2  # radians a second, likewise
    most_hand_turn: float = 1.7  # radians
    habit: float = 0.3  # the share of the spread of poses that is between people, and not within one's talk
    from_the_middle: float = 0.1  # at the least, of the fingertips
    highest: float = -0.22  # of a wrist, from the shoulder; the hand is then below the face
    forearm: float = 0.47
    elbow_out: tuple[float, float] = -0.1, 0.2  # radians at the least, of the arm's plane: standing, and seated
    sitting_up: float = 0.4  # of a held stoop, what a speaker undoes
    elbow_back: float = 0.02  # at the most, behind the shoulder, where a backrest may be
    hand_lag: float = 0.07  # by which the wrist and the fingers trail the arm
    joining: float = 1.35  # times the fitted share of phrases, since in some takes a hand is holding something
    second_lag: float = 0.05
    second_delay: float = 0.5  # at the most, by which the second hand is late for a phrase, or leaves it early
    accent: float = 0.15  # radians of the head's dip for each arm's length that the hand comes down
    drift: float = 0.85  # of the fitted drift
    pose_change: float = 0.55  # the share of the time between two poses of the trunk that is spent moving
    most_nod: float = 0.09  # radians
    turning_away: float = 0.4
    least_glances: float = 0.08  # a second: people in takes play to a partner who is always interesting
    syllable: tuple[float, float] = 0.15, 0.3
    pauses: float = 0.1  # the share of syllables that are followed by one
    pause: tuple[float, float] = 0.25, 0.6
    smiles: float = 0.12  # a second, in a neutral mood
    brows: float = 0.22  # raisings a second, of a speaker; a listener has half as many


@dataclass(frozen=True)
class LayerProfile:
    handover: float = 0.7  # from one gesture to the next, and away from one that is cut short
    giving_way: tuple[float, float] = 0.35, 0.7  # to a reach, which must have the arm by the time that it arrives
    most_shift: float = 0.06  # legs, of the pelvis; the feet stay where they are
    fore_and_aft: float = 0.5  # of the pelvis's fitted shift that way, which bends knees that cannot step
    most_turn: float = 0.4  # radians
    standing_speeds: tuple[float, float] = 0.4, 0.05  # between which the pelvis joins in, as a walk ends
    upright: float = 0.1  # radians of stoop that it leaves
    eye_lead: float = 0.15
    eye_share: float = 0.9  # of the turn that the head is about to make
    most_eye_turn: float = 0.35  # radians


@dataclass(frozen=True)
class ArmProfile:
    straightest: float = 0.995
    locking: float = 0.015  # over which that is eased into
    flexion: tuple[float, float] = 0.15, 2.55  # radians, of an elbow
    soft_angle: float = 0.08  # radians over which those are eased into
    soft: float = 0.03  # over which a limit is eased into
    hanging_elbow: tuple[float, float, float] = -0.35, -0.93, 0.0  # the way that it points
    trailing: float = 2.0  # how strongly it is drawn that way, midway between rest and the hold
    behind: tuple[float, float] = -0.05, -0.2  # of the shoulder, between which a resting wrist is behind the back
    inside: float = 0.6  # share of its way in from the flank that counts as further back, since the trunk is in front
    across: tuple[float, float] = 0.04, 0.14  # in from the flank, between which it has far to come round
    coming_round: float = 0.9  # seconds that a hand takes from there
    rounded: float = 0.8  # the weight by which a hand from there is in front
    by_the_hip: tuple[float, float] = 0.2, -0.6  # above the shoulder, between which it comes to go round
    skin: float = 0.13  # between a wrist and the body
    from_the_head: float = 0.07  # of the line through a hand
    clearing: float = 0.6  # the weight by which the hand is wholly clear of things
    in_front: tuple[float, float] = -0.25, 0.05  # between which a wrist comes round from behind the back
    hanging: tuple[float, float] = -0.7, -0.95  # a wrist's height, between which its arm comes to hang
    most_sway: float = 0.15
    folded: float = 0.36  # from the shoulder, of the wrist of a folded arm
    touching_skin: float = 0.05  # between the chest and the wrist of a hand that touches the body
    most_bend: float = 0.6  # radians, of a hand towards what it touches
    table: float = 0.09  # between a hand and the table
    elbow: float = 0.075  # between an elbow and the table
    over_the_edge: tuple[float, float] = 1.0, 0.3  # the weights between which a hand from below goes over it
    past_the_edge: tuple[float, float] = -0.6, -0.35  # of an elbow, between which it comes up on to the table
    bent: float = 0.3  # the sine of the elbow's bend, from which its bones show its axis
    with_elbow: float = 0.35  # the share of that move which the wrist makes
    upright: float = 0.1  # radians of lean that gesture space goes along with
    levelling: float = 0.9  # the share of any more that it does not
    nearest: float = 0.35  # to the shoulder, that a wrist is drawn in from a neighbour
    hand: float = 0.3  # from the wrist to the fingertips
    half_shoulders: float = 0.32  # of the figure that gestures are written for
    forearm_twist: float = 0.5  # the share of the hand's twist that the forearm makes
    touch_rounds: int = 3


@dataclass(frozen=True)
class HandProfile:
    curls: tuple[float, float, float] = 0.9, 1.3, 0.8  # of a finger's mean curl, from the knuckle out
    curl_range: tuple[float, float] = -0.1, 1.2  # radians
    spread_range: tuple[float, float] = -0.05, 0.6
    splay: float = 0.25  # radians more, of straight fingers, since a mean of hands is never wide open
    straight: tuple[float, float] = 0.45, 0.15  # the curls between which that is added
    fan: tuple[float, ...] = 0.4, 0.08, -0.25, -0.6  # of the spread, from the index finger on


@dataclass(frozen=True)
class FaceProfile:
    # The resting weight of each expression, for each of the Style's axes that is above 0, or with a minus, below.
    resting: tuple[tuple[str, str, float], ...] = (
        ("happy", "mood", 0.95),
        ("happy", "drunk", 0.25),
        ("sad", "-mood", 0.75),
        ("sad", "tension", 0.35),
        ("sad", "-energy", 0.2),
        ("angry", "anger", 0.85),
        ("surprised", "tension", 0.2),
        ("surprised", "energy", 0.08),
        ("blink", "-energy", 0.3),
        ("blink", "drunk", 0.42),
    )


DRAW, TALK, LAYER, ARMS, FACE = DrawProfile(), TalkProfile(), LayerProfile(), ArmProfile(), FaceProfile()
HANDS = HandProfile()
