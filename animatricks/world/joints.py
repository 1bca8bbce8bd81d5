"""Moving parts in the world. Each is a Thing keyed OWNER/JOINT that rests on its owner, and is moved by Places."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from animatricks.animation.ik import Frame, compose
from animatricks.animation.timeline import WORLD, Place
from animatricks.core.errors import InputError
from animatricks.core.maths import Array, quat, vec
from animatricks.library.objects import ObjectType
from animatricks.library.shapes import MovingPart
from animatricks.world.state import World
from animatricks.world.things import Thing


def part_key(owner: str, joint: str) -> str:
    return f"{owner}/{joint}".lower()


def parts_of(owner: Thing) -> dict[str, Thing]:
    """New Things for its joints, by key."""
    things = {}
    for part in owner.moving_parts:
        floors = part.joint.inside
        inside = tuple(x.model_copy(update={"at": vec.as_tuple(np.subtract(x.at, part.joint.at))}) for x in floors)
        spec = ObjectType.model_construct(portable=owner.spec.portable, inside=inside)
        name = f"{owner.name}/{part.name}"
        things[name.lower()] = Thing(name, spec, owner=owner.name.lower(), part=part)
    return things


def part_named(world: World, name: str) -> tuple[str, MovingPart]:
    """The key and the joint of OWNER/JOINT, or of an object's first joint: the first with a handle, if any has one."""
    thing = world.thing(name)
    if thing.part:
        return name.lower(), thing.part
    own = [(key, part) for x in thing.spec.joints if (part := world.things[key := part_key(name, x)].part)]
    if not own:
        raise InputError(f"{thing.name} has no moving part", "Choose something that has, or give its type `joints`.")
    return next((each for each in own if each[1].handholds), own[0])


def owner_of(world: World, name: str) -> str:
    """The key of a part's object. Anything else is its own."""
    return world.thing(name).owner or name.lower()


def part_frames(world: World, name: str, values: Array) -> Frame:
    """Where a part would be in the world at some values (N,) of its joint."""
    key, part = part_named(world, name)
    return compose(world.frame(owner_of(world, key)), part.offset(values))


def with_shut(world: World, doors: Iterable[str]) -> World:
    """With these doors right shut, so that routes lead through them."""
    shut = {name: joint_place(world, name, 0.0) for name in doors}
    return replace(world, places=world.places.updated(shut)) if shut else world


def joint_place(world: World, name: str, value: float, seconds: float = 0.0) -> Place:
    """The Place that takes a joint to a value, in radians or metres. A hinge goes the short way round."""
    (key, part), values = part_named(world, name), np.array([value])
    (position, rotation), (shift, turn) = part_frames(world, key, values), part.offset(values)
    offset = vec.as_tuple(shift), quat.as_tuple(turn)
    return Place(WORLD, vec.as_tuple(position), quat.as_tuple(rotation), seconds, owner_of(world, key), offset)
