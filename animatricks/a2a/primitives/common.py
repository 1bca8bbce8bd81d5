"""The table of primitives, and what several of them need."""

from __future__ import annotations

from animatricks.a2a.primitives.reserved import RESERVED
from animatricks.a2a.table import PrimitiveTable
from animatricks.animation.anims import Anim, CharacterState
from animatricks.animation.timeline import Point, Rotation
from animatricks.core.errors import InputError
from animatricks.core.maths import Array, Vec2, quat, vec
from animatricks.core.model.terrain import STOREY
from animatricks.world import World

TABLE = PrimitiveTable(RESERVED)
_JUST_ABOVE = 1e-3  # metres. A point at exactly y = 0 is on whichever level the character is


def world_of(state: CharacterState) -> World:
    assert isinstance(state.setting, World)
    return state.setting.at(state)


def positive(value: float, what: str) -> float:
    if not value > 0:
        raise InputError(f"the {what} is {value:g}", "It must be more than 0.")
    return value


def world_point(position: Array) -> Point:
    return Point(vec.as_tuple(position))


def path_on(world: World, way: list[Vec2]) -> list[Point]:
    """Where the ground has levels, the last point has a height, so that a route to it finds the world's level again."""
    x, z = way[-1]
    height = (world.level_at((x, 0.0, z)) or _JUST_ABOVE) if world.levels else 0.0
    return [*(Point((x, 0.0, z)) for x, z in way[:-1]), Point((x, height, z))]


def floor_point(world: World, place: Vec2) -> Point:
    """On the world's level. It has a height only if that is not the character's own."""
    return path_on(world, [place])[0] if abs(world.focus - world.feet) > STOREY else Point((place[0], 0.0, place[1]))


def facing(heading: float) -> Rotation:
    return Rotation(quat.as_tuple(quat.about(vec.Y, heading)))


def heading_in(state: CharacterState, rotation: Rotation) -> float:
    return float(vec.heading_of(quat.rotate(state.orient(rotation), vec.Z))[0])


def duration(anim: Anim, state: CharacterState) -> float:
    """Roughly, and before the tempo is applied, as `Lasting` takes it."""
    return (anim.lay_out(state.but(rough=True)).end - state.time) * state.tempo


def on_floor(place: Vec2 | Array) -> Point:
    """On whichever level the character is."""
    return Point((float(place[0]), 0.0, float(place[1])))


def world_rotation(quaternion: Array) -> Rotation:
    return Rotation(quat.as_tuple(quaternion))
