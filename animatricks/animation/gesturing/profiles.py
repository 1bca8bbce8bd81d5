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
    most_transit: float = 0.7  # the share of a gesture that its rise and fall may take
    lag: tuple[float, float] = 0.05, 0.3  # by which the other arm follows the leading one
    engaged: tuple[float, float] = 0.3, 0.5  # how far the other wrist must go to be part of the gesture
    sitting_up: tuple[float, ...] = 0.0, 0.55, 0.9  # of a held stoop, what a gesture of 0, 1 or 2 arms undoes
    plumb: float = 0.5  # of the trunk's tilt, what a hanging arm undoes
    twist_clearance: float = 0.2  # outwards, of a hanging wrist, for each radian that the chest turns from the hips
    reach_power: float = 0.3  # an arm goes less far in a small gesture, by this power of its size
    seated_share: float = 0.6  # of the pelvis's turn, what a sitter's spine makes
    backrest: float = 0.03  # radians by which a sitter may lean further back
    twist_lean: float = 0.25  # radians forwards for each of twist
    swing_in: float = 0.25  # in which an oscillation builds up, and dies down
    fastest_swing: float = 1.15  # times the fitted frequency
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
    raising: float = 0.7  # to bring a hand into gesture space
    lowering: float = 1.0
    lingering: tuple[float, float] = 0.3, 3.0  # for which a speaker's hands stay up after its turn
    attending: float = 3.5  # for which a listener carries on after its beat, until the next
    settling: float = 0.7  # in which the head and the trunk join in, and leave off
    quickest_stroke: float = 0.3
    slowest_stroke: float = 0.75
    deviations: float = 1.8  # the furthest that a stroke or a pose goes along a component
    force_spread: float = 0.35  # between strokes, as the deviation of a logarithm
    downstroke: float = 0.85  # of the usual stroke's time; the way back up takes as much longer
    fastest: float = 1.1  # arms a second, on average over a stroke
    variation: float = 0.8  # of the fitted spread of strokes, since each is made down and then up
    habit: float = 0.4  # the share of the spread of places that is between people, and not within one's talk
    second_hand: tuple[float, float] = 0.45, 1.0  # how much of the leading hand's stroke it makes
    from_the_middle: float = 0.14  # at the least, of the fingertips
    highest: float = -0.15  # of a wrist, from the shoulder; the hand is then below the face
    second_lag: float = 0.06
    accent: float = 0.03  # radians of the head's dip at a usual stroke, on top of the fitted one
    drift: float = 0.7  # of the fitted drift; idle motion and changes of posture make up the rest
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
    most_turn: float = 0.4  # radians
    standing_speeds: tuple[float, float] = 0.4, 0.05  # between which the pelvis joins in, as a walk ends
    upright: float = 0.1  # radians of stoop that it leaves
    turning: tuple[float, float] = 0.05, 0.2  # radians of the trunk, between which resting hands are kept clear
    leaving: float = 0.05  # the weight from which a gesturing hand is
    eye_lead: float = 0.15
    eye_share: float = 0.9  # of the turn that the head is about to make
    most_eye_turn: float = 0.35  # radians


@dataclass(frozen=True)
class ArmProfile:
    straightest: float = 0.99
    soft: float = 0.03  # over which a limit is eased into
    bow: float = 0.6  # forwards, of a hand that cuts across from one pose to another, as a share of the way
    bow_heights: tuple[float, float] = -1.0, 0.3  # of where it is going, between which that is needed
    behind: tuple[float, float] = -0.05, -0.2  # of the shoulder, between which a resting wrist is behind the back
    inside: float = 0.6  # share of its way in from the flank that counts as further back, since the trunk is in front
    across: tuple[float, float] = 0.04, 0.14  # in from the flank, between which it has far to come round
    coming_round: float = 0.9  # seconds that a hand takes from there
    rounded: float = 0.8  # the weight by which a hand from there is in front
    skin: float = 0.13  # between a wrist and the body
    clearing: float = 0.6  # the weight by which the hand is wholly clear of things
    in_front: tuple[float, float] = -0.25, 0.05  # between which a wrist comes round from behind the back
    hanging: tuple[float, float] = -0.7, -0.95  # a wrist's height, between which its arm comes to hang
    most_sway: float = 0.15
    folded: float = 0.36  # ahead of the shoulder, at the least, of a wrist that passes it
    by_the_shoulder: tuple[float, float] = 0.65, 0.2  # from the shoulder, seen from the front, where that begins
    touching_skin: float = 0.05  # between the chest and the wrist of a hand that touches the body
    most_bend: float = 0.6  # radians, of a hand towards what it touches
    palm: float = 0.03  # half a hand's thickness
    passing: float = 0.1  # more, of a hand that is on its way
    table: float = 0.09  # between a hand and the table
    elbow: float = 0.075  # between an elbow and the table
    past_the_edge: tuple[float, float] = -0.6, -0.35  # of an elbow, between which it comes up on to the table
    bent: float = 0.3  # the sine of the elbow's bend, from which its bones show its axis
    with_elbow: float = 0.35  # the share of that move which the wrist makes
    upright: float = 0.1  # radians of lean that gesture space goes along with
    levelling: float = 0.9  # the share of any more that it does not
    nearest: float = 0.35  # to the shoulder, that a wrist is drawn in from a neighbour
    hand: float = 0.3  # from the wrist to the fingertips
    half_shoulders: float = 0.32  # of the figure that gestures are written for
    forearm_twist: float = 0.5  # the share of the hand's twist that the forearm makes
    curls: tuple[float, float, float] = 0.9, 1.3, 0.8  # of a finger's mean curl, from the knuckle out
    curl_range: tuple[float, float] = -0.1, 1.2  # radians
    touch_rounds: int = 3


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
