"""Doors: joints that close a way through."""

from __future__ import annotations

import math

import numpy as np
import shapely

from animatricks.a2a.primitives.common import TABLE, positive, world_of, world_point
from animatricks.a2a.primitives.objects import carried
from animatricks.animation.anims import Anim, CharacterState, PlaceObject, Wait, way_from
from animatricks.animation.timeline import Point
from animatricks.core.maths import Vec2
from animatricks.core.model.body import BIPED, SIDES
from animatricks.world import flat, girth, joint_place, owner_of, part_named
from animatricks.world.opening import (
    clear_from,
    doors_along,
    doorway,
    handhold_facing,
    handle_path,
    is_ajar,
    is_awaited,
    opens_towards,
    swept_by,
    wait_for_turn,
)

_DOOR = {"door": "object"}


def _doors(state: CharacterState, points: list[Point]) -> list[tuple[str, Vec2]]:
    world = world_of(state)
    return doors_along(world, way_from(state, tuple(flat(state.locate(x)) for x in points))) if world.doors else []


def _shut(state: CharacterState, points: list[Point]) -> list[tuple[str, Vec2]]:
    return [each for each in _doors(state, points) if world_of(state).is_shut(each[0])]


@TABLE.add()
def doors_on(state: CharacterState, points: list[Point], open_too: bool = False) -> int:
    """How many shut doors a path leads through; with `open_too`, how many doors."""
    return len(_doors(state, points) if open_too else _shut(state, points))


@TABLE.add()
def first_door(state: CharacterState, points: list[Point]) -> str:
    """The name of the first shut door on a path, or ""."""
    return next((owner_of(world_of(state), name) for name, _ in _shut(state, points)), "")


@TABLE.add(names=_DOOR)
def by_door(state: CharacterState, door: str, points: list[Point], metres: float) -> Point:
    """The floor this far before the middle of a door that a path leads through; if negative, beyond it."""
    world = world_of(state)
    crossed = (each for each in _doors(state, points) if door.lower() in (each[0], owner_of(world, each[0])))
    middle, normal = doorway(world, *next(crossed, (part_named(world, door)[0], flat(state.root[0]))))
    return world_point(middle + metres * normal)


@TABLE.add(names=_DOOR)
def to_shut(state: CharacterState, door: str, goal: Point) -> bool:
    """Whether to shut a door on the way to a goal: it is ajar, a hand is free, and nobody is about to use it."""
    world = world_of(state)
    key = part_named(world, door)[0]
    if state.body.plan is not BIPED or all(carried(state, f"{side}_hand") for side in SIDES):
        return False
    stays_in_it = swept_by(world, key, [0.0]).distance(shapely.Point(flat(state.locate(goal)))) < girth(state.body)
    return is_ajar(world, key) and not stays_in_it and not is_awaited(world, state, key)


@TABLE.add()
def next_door(state: CharacterState, points: list[Point]) -> str:
    """The joint of the first door on a path that is shut or `to_shut`, or "". Waits for others at each door."""
    doors = [name for name, _ in _doors(state, points)]
    for door in doors:
        wait_for_turn(world_of(state), state, door)
    return next((x for x in doors if world_of(state).is_shut(x) or to_shut(state, x, points[-1])), "")


@TABLE.add(names=_DOOR)
def is_shut(state: CharacterState, door: str) -> bool:
    """Whether a door is not open enough to pass."""
    world = world_of(state)
    return world.is_shut(part_named(world, door)[0])


@TABLE.add(names=_DOOR)
def wait_for_room(state: CharacterState, door: str) -> Anim:
    """Waits until others have stepped clear of a door. For other joints it takes no time."""
    world = world_of(state)
    key, part = part_named(world, door)
    return Wait(max(clear_from(world, key) - state.time, 0.0) * state.tempo if part.is_door else 0.0)


@TABLE.add(names=_DOOR)
def opens_away(state: CharacterState, door: str, to: float, side: Point) -> bool:
    """Whether a door is hinged, and swings away from a side on its way to a value."""
    world = world_of(state)
    beside = flat(state.locate(side))
    return part_named(world, door)[1].is_hinged and not opens_towards(world, door, math.radians(to), beside)


@TABLE.add(names=_DOOR)
def door_plate(state: CharacterState, door: str, off: float) -> Point:
    """Where a hand pushes a door: this far off its near face, by its point `plate` or its handle."""
    world, here = world_of(state), flat(state.root[0])
    (key, part), (middle, normal) = part_named(world, door), doorway(world, door, here)
    plate = world.thing(owner_of(world, key)).spec.points.get("plate")
    handle = handle_path(world, key, handhold_facing(world, key, 0.0, here), np.zeros(1))[0]
    point = world.point_on(owner_of(world, key), plate) if plate else handle
    point[1] = min(point[1], middle[1] + 0.68 * state.body.height)
    half = float(np.diff(part.slab, axis=0)[0, part.thin_axis]) / 2
    return world_point(point + normal * (half + off - ((point - middle) * normal).sum()))


@TABLE.add(names=_DOOR)
def swing_open(state: CharacterState, door: str, seconds: float) -> Anim:
    """Turns a door to the end of its range, away from the character if it can. It takes no time itself."""
    world = world_of(state)
    key, part = part_named(world, door)
    limits = (each for each in part.limits if each)
    value = min(limits, key=lambda each: opens_towards(world, key, each, flat(state.root[0])))
    return PlaceObject(key, joint_place(world, key, value, positive(seconds, "time")))
