"""The table of primitives, and what several of them need."""

from __future__ import annotations

from animatricks.a2a.table import PrimitiveTable
from animatricks.animation.anims import CharacterState
from animatricks.animation.timeline import Point, Rotation
from animatricks.core.errors import InputError
from animatricks.core.maths import Array, quat, vec
from animatricks.world import World

TABLE = PrimitiveTable()


def world_of(state: CharacterState) -> World:
    assert isinstance(state.setting, World)
    return state.setting.at(state)


def positive(value: float, what: str) -> float:
    if not value > 0:
        raise InputError(f"the {what} is {value:g}", "It must be more than 0.")
    return value


def world_point(position: Array) -> Point:
    return Point(vec.as_tuple(position))


def facing(heading: float) -> Rotation:
    return Rotation(quat.as_tuple(quat.about(vec.Y, heading)))


def heading_in(state: CharacterState, rotation: Rotation) -> float:
    return float(vec.heading_of(quat.rotate(state.orient(rotation), vec.Z))[0])
