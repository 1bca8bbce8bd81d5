"""Numbers, points and rotations."""

from __future__ import annotations

import math

from animatricks.a2a.primitives.common import TABLE, world_point, world_rotation
from animatricks.animation.anims import CharacterState
from animatricks.animation.timeline import WORLD, Point, Rotation
from animatricks.core.errors import InputError
from animatricks.core.maths import quat, vec


@TABLE.add()
def point(state: CharacterState, x: float, y: float, z: float) -> Point:
    """A place in the world, in metres."""
    return Point((x, y, z))


@TABLE.add()
def rotation(state: CharacterState, x: float, y: float, z: float) -> Rotation:
    """Degrees in the world: roll about Z, then pitch about X, then yaw about Y."""
    return world_rotation(quat.from_degrees(x, y, z))


@TABLE.add()
def dot(state: CharacterState, one: Point, other: Point) -> float:
    """The dot product of two positions in the world."""
    (a, b, c), (x, y, z) = (p.position if p.frame == WORLD else vec.as_tuple(state.locate(p)) for p in (one, other))
    return a * x + b * y + c * z


@TABLE.add()
def rotated(state: CharacterState, offset: Point, by: Rotation) -> Point:
    """An offset in the world: a point's own coordinates, turned by a rotation."""
    return world_point(quat.rotate(state.orient(by), vec.column(offset.position)))


@TABLE.add()
def whole(state: CharacterState, number: float) -> int:
    """The number without its fraction."""
    return int(number)


@TABLE.add()
def sqrt(state: CharacterState, number: float) -> float:
    """The square root."""
    if number < 0:
        raise InputError(f"{number:g} has no square root", "Guard it: sqrt(max(x, 0)).")
    return math.sqrt(number)


@TABLE.add()
def atan2(state: CharacterState, y: float, x: float) -> float:
    """The angle whose tangent is y / x, in degrees from -180 to 180."""
    return math.degrees(math.atan2(y, x))
