"""The table of primitives, and what several of them need."""

from __future__ import annotations

from animatricks.a2a.table import PrimitiveTable
from animatricks.errors import InputError
from animatricks.maths import Array, quat, vec
from animatricks.motion.moment import Moment
from animatricks.motion.values import Point, Rotation
from animatricks.world.things import World

TABLE = PrimitiveTable()


def world_of(moment: Moment) -> World:
    assert isinstance(moment.setting, World)
    return moment.setting.at(moment)


def positive(value: float, what: str) -> float:
    if not value > 0:
        raise InputError(f"the {what} is {value:g}", "It must be more than 0.")
    return value


def world_point(position: Array) -> Point:
    return Point(vec.as_tuple(position))


def facing(heading: float) -> Rotation:
    return Rotation(quat.as_tuple(quat.about(vec.Y, heading)))


def heading_in(moment: Moment, rotation: Rotation) -> float:
    return float(vec.heading_of(quat.rotate(moment.orient(rotation), vec.Z))[0])
