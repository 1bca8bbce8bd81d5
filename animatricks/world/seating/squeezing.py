"""The ends of a way that lie in the gap before a row of seats, as behind a coffee table. They are sidestepped."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from animatricks.core.maths import Vec2, curves, vec
from animatricks.core.model.body import BIPED, Body
from animatricks.library.objects import SIT
from animatricks.world.people import girth
from animatricks.world.slots import slots_of
from animatricks.world.state import World
from animatricks.world.things import flat
from animatricks.world.walking import sharing_a_seat

_AT_THE_SEAT = 0.75  # metres from a slot, within which a way begins or ends at it
_STRIDING_ROOM = 0.08  # metres beyond its girth that a body needs on each side, to stride
_STEP, _LONGEST = 0.05, 4.0  # metres between the places that are tried, and as far as they go
_WIDENING = 0.7  # metres of open way, after which the gap is over
_RUN_OUT, _SHORTEST = 0.1, 0.25  # metres that are sidestepped beyond the gap, and the least that is worth it


def seat_at(world: World, place: Vec2) -> str | None:
    """The shared seat that has a slot by this place."""
    seats = world.shared_seats
    near = (x for x in seats if math.dist(flat(world.places[x].position), place) < world.things[x].radius + 1)
    slots = (slot for name in near for slot in slots_of(world, name, SIT))
    return next((slot.thing for slot in slots if math.dist(flat(slot.at), place) < _AT_THE_SEAT), None)


def _tight_start(world: World, body: Body, way: Sequence[Vec2]) -> float:
    """Metres for which a way that begins at a seat has it, or a sitter's legs, on one side and no room on the other."""
    if (seat := seat_at(world, way[0])) is None:
        return 0.0
    points = np.array(way).T
    distances, room = vec.distances_along(points), girth(body) + _STRIDING_ROOM
    along = np.arange(0.0, min(distances[-1], _LONGEST) + _STEP / 2, _STEP)
    places = curves.interpolate(distances, points, along)
    floor = world.floor(sitters=sharing_a_seat(world, way[0]))
    across = world.floor(without=(seat,), people=False).clearance(places)
    end = 0.0
    for metres in along[(across < room) | (across + floor.clearance(places) < 2 * room)].tolist():
        end = metres if metres < end + _WIDENING else end
    return min(end + _RUN_OUT, float(distances[-1])) if end >= _SHORTEST else 0.0


def squeezed_parts(world: World, body: Body, way: Sequence[Vec2]) -> list[list[Vec2]] | None:
    """The way in three: out of a gap, in the open, and into a gap. A part that it lacks is one point.

    None if all of it is open.
    """
    if body.plan is not BIPED or len(way) < 2:
        return None
    out, into = _tight_start(world, body, way), _tight_start(world, body, way[::-1])
    if not (out or into):
        return None
    points = np.array(way).T
    distances = vec.distances_along(points)
    whole = float(distances[-1])
    cuts = [0.0, out, whole - into, whole] if whole - out - into > _SHORTEST else [0.0, whole, whole, whole]
    parts = (np.r_[distances[(distances > a + _STEP) & (distances < b - _STEP)], b] for a, b in pairwise(cuts))
    return [[(x, z) for x, z in curves.interpolate(distances, points, part).T.tolist()] for part in parts]
