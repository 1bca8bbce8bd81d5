"""Doors. A door's origin is its hinge, its leaf lies along +X, and it swings away from whoever opens it."""

from __future__ import annotations

import math

import shapely

from animatricks.a2a.primitives.common import TABLE, facing, positive, world_of, world_point
from animatricks.animation.anims import Anim, CharacterState, PlaceObject, way_from
from animatricks.animation.timeline import Point, Rotation
from animatricks.core.maths import Vec2
from animatricks.world import World, flat, heading_of, upright

_DOOR = {"door": "object"}


def _shut_on(state: CharacterState, points: list[Point]) -> list[tuple[str, Vec2]]:
    """The shut doors that a path leads through, in order, each with a place on the path just before it."""
    world = world_of(state)
    if not (shut := [name for name in world.things if world.is_shut(name)]):
        return []
    way = shapely.LineString(way_from(state, tuple(flat(state.locate(point)) for point in points)))
    leaves = {
        name: shapely.MultiPoint([at for x in world.obstacles(name) for at in x.outline]).convex_hull for name in shut
    }
    crossed = {name: way.project((way & leaf).centroid) for name, leaf in leaves.items() if way.intersects(leaf)}
    return [
        (name, way.interpolate(max(crossed[name] - 0.3, 0)).coords[0])
        for name in sorted(crossed, key=crossed.__getitem__)
    ]


def _side(world: World, door: str, place: Vec2) -> float:
    """1 before its +Z face, and -1 behind it."""
    heading, (x, _, z) = heading_of(world.frame(door)[1]), world.places[door.lower()].position
    return math.copysign(1, (place[0] - x) * math.sin(heading) + (place[1] - z) * math.cos(heading))


@TABLE.add()
def doors_on(state: CharacterState, points: list[Point]) -> int:
    """How many shut doors a path leads through."""
    return len(_shut_on(state, points))


@TABLE.add()
def first_door(state: CharacterState, points: list[Point]) -> str:
    """The name of the first of them, or ""."""
    return next((name for name, _ in _shut_on(state, points)), "")


@TABLE.add()
def before_door(state: CharacterState, points: list[Point], metres: float) -> Point:
    """The floor this far before the middle of that door."""
    world = world_of(state)
    for door, before in _shut_on(state, points)[:1]:
        middle = world.thing(door).middle
        return world_point(world.point_on(door, (middle[0], 0.0, _side(world, door, before) * metres)))
    return Point(state.root[0])


@TABLE.add(names=_DOOR)
def facing_door(state: CharacterState, door: str, place: Point) -> Rotation:
    """The heading that faces a door squarely from that side."""
    world = world_of(state)
    return facing(heading_of(world.frame(door)[1]) + math.pi * (_side(world, door, flat(state.locate(place))) > 0))


@TABLE.add(names=_DOOR)
def door_plate(state: CharacterState, door: str, off: float) -> Point:
    """Where a hand pushes a door: this far off its near face, by its point `plate` or its free edge."""
    world = world_of(state)
    own, side = world.thing(door), _side(world, door, flat(state.root[0]))
    x, y, z = own.spec.points.get("plate", (0.75 * own.bounds[1][0], 1.15, own.bounds[1][2]))
    return world_point(world.point_on(door, (x, min(y, 0.68 * state.body.height), side * (abs(z) + off))))


@TABLE.add(names=_DOOR)
def swing_open(state: CharacterState, door: str, seconds: float) -> Anim:
    """Turns a door away from the character by its type's `swing`. It takes no time itself."""
    world = world_of(state)
    place, swing = world.places[world.thing(door).name.lower()], math.radians(world.thing(door).spec.swing)
    heading = heading_of(place.rotation) + _side(world, door, flat(state.root[0])) * swing
    return PlaceObject(door.lower(), upright(place.position, heading, place.support, positive(seconds, "time")))
