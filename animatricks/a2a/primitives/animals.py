"""Where an animal goes: along a road, away from something, and with its herd."""

from __future__ import annotations

import math

import numpy as np
import shapely

from animatricks.a2a.primitives.common import TABLE, on_floor, positive, world_of
from animatricks.a2a.primitives.walking import free_near, location_of
from animatricks.animation.anims import CharacterState
from animatricks.animation.timeline import Point
from animatricks.core.errors import unknown_name
from animatricks.core.maths import Array, vec
from animatricks.world import flat
from animatricks.world.formations import Herd

_STEERING = np.radians(np.linspace(-75, 75, 21))  # the turns that are tried at each metre of a road
_LOOK_AHEAD, _TURN_COST = 2.0, 0.4  # metres; and metres from the verge that a radian is worth
_SHYING, _SWERVING = 0.7, 0.5  # the pulls away from a place and to one side, against 1 straight on


def _here(state: CharacterState) -> Array:
    return np.array(flat(state.root[0]))


def _way_of(heading: float) -> Array:
    return np.array([math.sin(heading), math.cos(heading)])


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
    x, z = here + metres * vec.unit(ahead + _SHYING * away + math.copysign(_SWERVING, aside @ away) * aside)
    return free_near(state, on_floor((x, z)))


@TABLE.add(names={"area": "place"})
def along(state: CharacterState, area: str, metres: float) -> list[Point]:
    """A path that follows an area such as a road, for this distance or to its end."""
    world = world_of(state)
    if area.lower() not in world.areas:
        raise unknown_name("area", area, world.areas)
    outline, place, heading = shapely.Polygon(world.areas[area.lower()]), _here(state), state.root[1]
    way = [place]
    for _ in range(round(positive(metres, "distance"))):
        turns = heading + _STEERING
        aims, steps = (place[:, None] + far * np.array([np.sin(turns), np.cos(turns)]) for far in (_LOOK_AHEAD, 1.0))
        inside = shapely.contains_xy(outline, *aims) & world.floor().has_room(steps, 0.5 * state.body.leg)
        if not inside.any():
            break
        room = shapely.distance(outline.exterior, shapely.points(aims.T)).clip(0, 1)
        best = int(np.where(inside, _TURN_COST * np.abs(turns - heading) - room, np.inf).argmin())
        place, heading = steps[:, best], float(turns[best])
        way.append(place)
    return [on_floor(place) for place in way]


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
    return on_floor((x, z))


@TABLE.add()
def turn_in_herd(state: CharacterState, shift: Point) -> float:
    """Seconds to wait so that the animals in front set off first."""
    return Herd.of(world_of(state), state).delay(np.array(flat(shift.position)))
