"""Where an animal goes: for its handler, after its nose, and with its herd."""

from __future__ import annotations

import math

import numpy as np
import shapely

from animatricks.a2a.primitives.common import TABLE, heading_in, positive, world_of, world_point
from animatricks.a2a.primitives.walking import location_of, way_through
from animatricks.animation.anims import Anim, CharacterState, FollowPath
from animatricks.animation.locomotion import GATHERED
from animatricks.animation.timeline import Point, Rotation
from animatricks.core.errors import unknown_name
from animatricks.core.maths import Array, vec
from animatricks.world import APART, bulk_of, flat
from animatricks.world.formations import Herd
from animatricks.world.standing import stand_for, stand_near
from animatricks.world.walking import Paced

_DIRECTIONS = {"ahead": 0.0, "left": 90.0, "right": -90.0, "back": 180.0}


def _here(state: CharacterState) -> Array:
    return np.array(flat(state.root[0]))


def _way_of(heading: float) -> Array:
    return np.array([math.sin(heading), math.cos(heading)])


def _free_near(state: CharacterState, spot: Array) -> Point:
    x, z = stand_near(world_of(state), state, (float(spot[0]), float(spot[1]))).position
    return Point((x, 0.0, z))


@TABLE.add(names={"other": "character"})
def off_from(state: CharacterState, other: str, where: str, metres: float) -> Point:
    """Free floor `metres` beyond arm's length "ahead", "left", "right" or "back" of someone, or at a named place."""
    world = world_of(state)
    person = world.person(other)
    if where not in _DIRECTIONS:
        return _free_near(state, np.array(stand_for(world, state, where).position))
    gap = APART + 0.15 + bulk_of(state.body) + metres
    return _free_near(state, person.track.last + gap * _way_of(person.heading + math.radians(_DIRECTIONS[where])))


@TABLE.add()
def straight_on(state: CharacterState, left: float, up: float, ahead: float) -> Point:
    """A world position offset along the character's axes. It is not mirrored for the left hand."""
    return world_point(vec.column(state.root[0]) + vec.turn(vec.column((left, up, ahead)), state.root[1]))


@TABLE.add()
def onwards(state: CharacterState, degrees: float, metres: float) -> Point:
    """Free floor at this distance, `degrees` to the left of straight ahead."""
    return _free_near(state, _here(state) + metres * _way_of(state.root[1] + math.radians(degrees)))


@TABLE.add(names={"name": "place"})
def veering_from(state: CharacterState, name: str, metres: float) -> Point:
    """Free floor at this distance, veering away from a place; from "ground", veering downhill."""
    world, here = world_of(state), _here(state)
    if name == "ground" and world.terrain:
        away = np.array([np.diff(world.terrain.heights(*(here[:, None] + np.outer(x, (1, -1)))))[0] for x in np.eye(2)])
    else:
        away = here - flat(location_of(state, name).position)
    ahead, away = _way_of(state.root[1]), vec.unit(away)
    aside = np.array([ahead[1], -ahead[0]])
    return _free_near(state, here + metres * vec.unit(ahead + 0.7 * away + math.copysign(0.5, aside @ away) * aside))


@TABLE.add(names={"area": "place"})
def along(state: CharacterState, area: str, metres: float) -> list[Point]:
    """A path that follows an area such as a road, for this distance or to its end."""
    world = world_of(state)
    if area.lower() not in world.areas:
        raise unknown_name("area", area, world.areas)
    outline, place, heading = shapely.Polygon(world.areas[area.lower()]), _here(state), state.root[1]
    way = [place]
    for _ in range(round(positive(metres, "distance"))):
        turns = heading + np.radians(np.linspace(-75, 75, 21))
        aims, steps = (place[:, None] + far * np.array([np.sin(turns), np.cos(turns)]) for far in (2.0, 1.0))
        inside = shapely.contains_xy(outline, *aims) & world.floor().has_room(steps, 0.5 * state.body.leg)
        if not inside.any():
            break
        room = shapely.distance(outline.exterior, shapely.points(aims.T)).clip(0, 1)
        best = int(np.where(inside, 0.4 * np.abs(turns - heading) - room, np.inf).argmin())
        place, heading = steps[:, best], float(turns[best])
        way.append(place)
    return [Point((float(x), 0.0, float(z))) for x, z in way]


@TABLE.add()
def gathering_path(state: CharacterState, points: list[Point], speed: float, facing: Rotation) -> Anim:
    """Follows the points, accelerating steadily from a slow walk to `speed`, and then stops."""
    way = way_through(state, points)
    return Paced(FollowPath(way, GATHERED * positive(speed, "speed"), heading_in(state, facing), gathering=0.72))


def _spot(state: CharacterState, name: str) -> Array:
    world = world_of(state)
    if name.lower() in world.areas:
        return np.array(shapely.Polygon(world.areas[name.lower()]).centroid.coords[0])
    return np.array(flat(location_of(state, name).position))


@TABLE.add(names={"name": "place"})
def herd_shift(state: CharacterState, name: str, away: float = 0.0) -> Point:
    """The offset that takes this animal's herd to a place, or `away` metres from it."""
    spot, herd = _spot(state, name), Herd.of(world_of(state), state)
    x, z = herd.shift_from(spot, away) if away else herd.shift_to(spot)
    return Point((float(x), 0.0, float(z)))


@TABLE.add()
def place_in_herd(state: CharacterState, shift: Point) -> Point:
    """The free floor nearest to here plus the herd's offset."""
    return _free_near(state, _here(state) + flat(shift.position))


@TABLE.add()
def turn_in_herd(state: CharacterState, shift: Point) -> float:
    """Seconds to wait so that the animals in front set off first."""
    return Herd.of(world_of(state), state).delay(np.array(flat(shift.position)))
