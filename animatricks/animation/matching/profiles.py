"""The numbers of motion matching. Lengths are in legs unless they say otherwise."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class RepertoireProfile:
    """The takes that one character plays, and the graph that is searched."""

    step: int = 6  # frames of a take from one decision to the next, at its own rate
    advances: tuple[int, ...] = (4, 5, 6, 7, 8, 9)  # frames that it may play in that time
    most_idle: float = 300.0  # seconds of each kind of idle, and of each other kind
    most_moving: float = 40.0
    hubs: int = 224  # clusters of poses, through which any frame can cut to any other
    tempo_spread: float = 0.04  # characters play the same take at rates that differ by up to this
    resting: float = 0.05  # a second, of the root's velocity or of seatedness: under it, a frame is an idle's
    # What counts in the distance between two poses: the landmarks, the feet's velocities, seatedness and contacts.
    landmarks: tuple[float, ...] = (2.8, 2.8, 1.0, 1.0, 1.0, 1.0, 1.5)
    foot_velocity: float = 0.3
    seated: float = 1.5
    fussing: float = 0.7  # a second at which a hand is wholly busy
    swaying: tuple[float, float] = (0.035, 0.01)  # ranges of the hips over which a stander is stock-still
    looking: tuple[float, float] = (0.35, 0.12)  # the same for a sitter, in radians of the head
    seated_torpor: float = 0.7  # how much that counts, since sitters do keep stiller
    raised: tuple[float, float] = (0.35, 0.55)  # above the hips, over which a hand is at the face
    on_table: tuple[float, float, float] = (0.2, 0.45, 0.33)  # a hand between these heights over the hips, so far ahead
    at_edge: tuple[float, float] = (0.11, 0.16)  # or both so high and so far ahead, which is too high for the lap
    at_face: float = 0.3  # from the head
    hanging: tuple[float, float] = (0.1, 0.15)  # a hand under this height over the hips, and so far to the side
    few_held: float = 0.15  # share of the standing idles with a hand held elsewhere, under which they lack such poses
    usual_speed: float = 1.3  # metres a second of the stock `Walk`, on legs of the nominal length
    pace_slack: float = 1.12  # times faster or slower than a take that a walk may be before its pace is changed
    slowest_pace: float = 0.55  # share of the usual pace, and the same for the quickest
    quickest_pace: float = 1.2


@dataclass(frozen=True)
class CostProfile:
    """For each step of the search, unless it is for an event."""

    fitted: float = 0.75  # of leaving the step to the fitted models
    fitted_at_seat: float = 0.9  # more where a take could sit or rise, though its timing is never quite the path's
    hand_over: float = 1.3  # of changing between those and a take, besides the distance between their poses
    cut: float = 0.6  # of cutting from one frame to another, likewise
    cut_at_seat: float = 0.7  # more on the way to or from a seat, where it would show as a second attempt
    cut_short: float = 1.0  # of a hand-over so near an end of a moving take that the blend would run off it
    velocity: float = 4.0  # of the squared relative error
    longest_stride: float = 1.03  # times a take's own, beyond which the error costs so many times more
    overstride: float = 8.0
    least_speed: float = 0.35  # a second; added to the speed that the error is relative to
    turn: float = 2.5
    bending: float = 1.2  # radians a second by which a walk bends as easily, for each leg a second
    rate: float = 2.5  # of the squared logarithm
    quickest_steps: float = 1.17  # the rate beyond which a walk looks hurried, and the cost of each 1 more
    hurry: float = 2.0
    quickest_joint: float = 13.0  # radians a second, and the cost of going twice that
    haste: float = 5.0
    seated: float = 6.0
    luck: float = 0.55  # the most that an idle costs by chance, which varies who plays what and when
    luck_steps: int = 2  # for which that holds, of the time at which the take would have begun
    not_idle: float = 0.5  # of standing about in the still part of another kind of take
    fuss: float = 0.04  # of a fidget
    torpor: float = 0.07  # of keeping stock-still, which would otherwise win by joining so well
    fuss_when_busy: float = 0.6  # of one while a hand or the head has something else to do
    habit: float = 0.14  # the most that a character dislikes a walk, so that it keeps to its own
    other_image: float = 0.15  # of the mirror image that is not its own
    few_walks: int = 3
    out_of_place: float = 0.7  # of a run's take in a walk, or of sitting down or standing up far from doing so
    not_sitting: float = 0.2  # of another kind of take near that, so that the steps and the turn are the take's own
    seat_slack: float = 0.6  # share of the root's error that is let off on the way to or from a seat
    near_seat: float = 1.8  # seconds before sitting down and after standing up
    running: float = 2.3  # a second, at some time within that of a step
    borrowed: float = 0.08  # of another actor's take
    manner: float = 0.85  # of a manner that is unwanted, or wanted and lacking
    obstacle: float = 1.0  # of a frame that would pass through furniture, or lean on a table that is not there
    hands_under: float = 0.5  # share of that for hands in the lap at a table, from where they could not be raised
    rest_margin: float = 0.8  # seconds before and after a move in which the character is not idle
    window: int = 600  # steps that are searched at once, of which the last quarter is searched again with the next
    shortest_run: int = 7  # steps of takes, and of the fitted models between two such runs
    shortest_gap: int = 5


@dataclass(frozen=True)
class PlayProfile:
    """Turning the chosen frames into motion. Times are in seconds."""

    rate_blur: float = 0.12
    quickest_blend: float = 0.3  # of a cut, which takes longer the more a joint must turn
    blend_per_radian: float = 0.7
    slowest_blend: float = 0.9
    walking_blend: float = 0.4  # at most, on the move
    margin: float = 0.5  # for which a take plays on either side of a hand-over
    fade: float = 0.35  # either side of a hand-over
    part_fade: float = 0.5  # in which an arm, the head or the trunk changes hands
    seated_fade: float = 0.9  # the same on a seat, where the whole trunk may have far to go
    warp_blur: float = 0.45  # the root has the take's changes that are quicker than this, and the path's others
    most_astray: tuple[float, float] = (0.08, 0.5)  # from the reserved path, and radians from its heading
    floor_blur: float = 0.3  # over which the height of a take's floor is found
    longest_leg: float = 0.995  # of its length
    widest_reach: float = 0.7  # of that, level, for which the hips come down
    most_drop: float = 0.065  # of the pelvis for the legs to reach; another take is tried if more is needed
    most_bob: float = 0.076  # of the pelvis in a walk, unless its own cycle has more
    dip: float = 0.15  # for which the pelvis stays down for a leg to reach
    long_stand: float = 10.0  # in one place, in which arms that would only hang take the fitted idle poses
    shortest_pose: float = 2.0  # of those
    rejoin: float = 0.4  # in which a live session's new curves take over from those that were shown
    reacting: float = 0.25  # for which a live session keeps its frames, and does not begin a hand-over


@dataclass(frozen=True)
class FootingProfile:
    least_stance: float = 0.08  # seconds
    least_swing: float = 0.15
    hovering: tuple[float, float] = (0.008, 0.1)  # over its floor a foot is not yet down, for so many seconds at most
    step: float = 0.4  # seconds of a step that no take has, and its height
    step_height: float = 0.04
    unnoticed: tuple[float, float] = (0.006, 0.014)  # over which a foot is lifted to be moved
    astray: float = 0.13  # from where the take wants it, at which a standing foot steps there
    yaw_lever: float = 0.22  # a radian counts as this
    standing: float = 0.7  # seconds of stance that must be left for that to be worth it
    dragged: tuple[float, float] = (0.55, 0.35)  # a second, and share of the pace, over which a cut makes a foot step
    landing_dip: float = 0.004  # of the hips for a foot to land, before it lands nearer, by so much at most
    most_nearer: float = 0.1
    most_heel: float = 0.6  # radians by which a trailing heel rises before the hips come down
    rising: float = 0.15  # seconds that a foot takes to clear the floor, and to come down to it
    flat: tuple[float, float] = (0.24, 0.45)  # radians of tilt, and a second, under which a foot is meant to be flat
    least_bend: float = 0.27  # radians of a knee in the air or in a walk, and the most that a flick is filled to
    most_filled: float = 0.33
    walking: tuple[float, float] = (0.15, 0.5)  # metres a second
    flick: float = 0.16  # seconds within which a knee may not straighten and bend again
    planted: float = 0.3  # a second, under which a foot is at rest


@dataclass(frozen=True)
class ClearanceProfile:
    """In metres."""

    limb: float = 0.022  # that the middle of a leg's bones keeps from furniture, and the skin of the trunk
    skin: float = -0.012
    back: float = -0.006
    most_lean: float = 0.3  # radians by which a sitter tips forwards out of a backrest
    leant: tuple[float, float] = (0.75, 0.5)  # sines of the trunk's own tilt, over which it needs that
    lean_time: float = 0.5  # seconds
    arm: float = 0.01
    dip: float = 0.05  # of an arm into the top of something, from which it can still be lifted
    table_ahead: float = 0.5  # legs from the hips at which a sitter has a table, and its heights over them
    table_heights: tuple[float, float] = (0.08, 0.55)
    palm: float = 0.012  # that a resting palm keeps above a thigh or a table
    lap_pull: tuple[float, float] = (0.09, 0.04)  # gaps over which a hand is drawn on to a thigh, and on to a table
    table_pull: tuple[float, float] = (0.17, 0.08)
    table_reach: float = 0.38  # legs from the hips to a palm on a table, at least
    toe_room: float = 0.03  # that toes keep from the middle of a table, beyond which are those of whoever is opposite
    least_legroom: float = 0.6  # legs, as at the side of a long table
    cushion: float = 0.012  # by which a thigh may sink into a seat
    most_heel: float = 0.055  # legs by which a sitter raises a heel for that
    rounds: int = 3  # of searching again without what touched furniture; the last leaves those times to the fits


REPERTOIRE = RepertoireProfile()
COSTS = CostProfile()
PLAY = PlayProfile()
FOOTING = FootingProfile()
CLEARANCE = ClearanceProfile()
