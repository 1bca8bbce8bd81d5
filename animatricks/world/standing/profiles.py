"""Tuning for the choice of where to stand.

Each candidate place has a cost, and the cheapest wins. A length in "arms" or "legs" is a multiple of that limb's
length. A pair is the two ends of a ramp, unless its comment says otherwise.
"""

from __future__ import annotations

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class StandCosts:
    """What counts against any place."""

    walk: float = 0.3  # for each metre to walk

    # Furniture.
    cramped: float = 12  # for each metre of room that is lacking
    room: float = 0.05  # metres round the body
    comfortable_room: float = 0.14  # metres that it would like ...
    discomfort: float = 0.12  # ... whose lack counts for this share
    toe_room: float = 0.07  # metres
    least_room: float = 0.6  # share of the body's radius without which a place is ruled out

    # People. Their room is in metres beyond `APART`.
    crowded: float = 3  # for each metre of room that is lacking
    personal_room: float = 0.2  # that it would like
    taken_room: float = 0.05  # with less, the place has to be waited for
    taken: float = 2.5  # what that wait is worth; about half a metre of overreaching
    location_room: float = 0.1  # with less, a location is someone else's
    beside_room: float = 0.22  # of a place beside that location
    near_room: float = 0.08  # of a place near a spot
    occupied: float = 100  # for lacking either of the last two
    out_of_the_way: float = 4.0  # metres beyond which people are ignored

    # Places that cannot be walked to.
    tries: int = 6  # count of the best places that are tried
    unreachable: float = 0.3  # metres round each failure that are ruled out with it


@dataclass(frozen=True)
class ReachStandCosts:
    """What counts against a place from which to reach for a thing."""

    heights: tuple[float, ...] = (0.1, 0.4, 0.85, 1.1)  # of targets, as shares of the body's
    distances: tuple[float, ...] = (0.72, 0.85, 0.85, 0.6)  # arms: the ideal for each of those
    off_ideal: float = 1.6  # for each arm of difference
    walk: float = 0.1  # for each metre further than the nearest place ...
    longest_walk: float = 2  # ... up to this many
    staying: float = 0.45  # taken off the place where it stands already

    # The arms' way to the target.
    elbows: float = 1.3  # times as wide as the shoulders
    above_target: float = 0.3  # metres, the most that the shoulders are taken to be
    arm_room: float = 0.035  # metres
    blocked: float = 40  # for each metre of that which is lacking
    comfortable_arm_room: float = 0.1  # metres
    tight: float = 2  # likewise
    upright: float = 0.8  # arms that are reached without leaning in
    shoulder_room: float = 0.15  # metres, after leaning
    blocked_shoulders: float = 30  # for each metre of that which is lacking

    # The knees, in a squat.
    squatting: tuple[float, float] = (0.38, 0.33)  # shares of the body's height over which a target comes to need one
    knees_ahead: float = 0.4  # legs from the feet
    knee_levels: tuple[float, float, float] = (0.38, 0.46, 0.54)  # legs above the floor
    knee_room: float = 0.05  # metres
    blocked_knees: float = 8  # for each metre of that which is lacking

    # Turning away with the thing.
    carrying: float = 0.6  # arms from the belly to the fingertips
    blocked_carry: float = 8  # for each metre by which they would sweep into furniture
    high: tuple[float, float] = (0.9, 1.0)  # shares of the body's height over which only the reach comes to count
    held: float = 0.3  # arms from the belly to the palm
    held_room: float = 0.03  # metres round the thing, or its holder steps back


@dataclass(frozen=True)
class SlotStandCosts:
    """What counts against a place from which to use a slot."""

    beside: float = 0.36  # metres from the thing, of the places that are not listed as ways in
    unlisted: float = 1.5  # for being one of those
    later_way_in: float = 0.05  # for each way in that is listed before it
    from_slot: float = 2  # for each metre from the slot
    turning_room: float = 0.06  # metres round the body, to turn and sit
    along_pull: float = 0.45  # share of a seat's way out beside which its puller stands
    clear_of_seat: float = 1.5  # taken off for each metre to the side of that way


@dataclass(frozen=True)
class AreaStandCosts:
    """What counts against a place in an area, beside a random cost from 0 to 1."""

    off_walk: float = 0.15  # for each metre by which the walk differs from the one asked for
    room: float = 0.6  # metres from furniture
    cramped: float = 2  # for having less
    personal_room: float = 1.1  # metres from people
    crowded: float = 4  # for having less


@dataclass(frozen=True)
class MeetingCosts:
    """What counts against a place from which to face someone."""

    off_ideal: float = 3  # for each metre from the ideal distance
    walk: float = 0.5  # for each metre further than the nearest place
    staying: float = 0.35  # taken off the place where it stands already
    sitter_view: float = math.radians(65)  # either side of where a sitter faces
    out_of_view: float = 4  # for each radian beyond that
    round_furniture: float = 1.5  # for a near place that lies beyond a counter or a table
    near: float = 2.5  # metres
    hidden: float = 10  # for a place with a wall between them


COSTS = StandCosts()
REACHING = ReachStandCosts()
AT_SLOT = SlotStandCosts()
IN_AREA = AreaStandCosts()
MEETING = MeetingCosts()
