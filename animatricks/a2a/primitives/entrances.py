"""Coming into the scene and leaving it."""

from __future__ import annotations

import math

from animatricks.a2a.primitives.common import TABLE, path_on, positive, world_of
from animatricks.animation.anims import Anim, Appear, CharacterState, Vanish
from animatricks.animation.timeline import PRESENCE, Point
from animatricks.core.errors import InputError, NoPlanError
from animatricks.core.maths import vec
from animatricks.world.entrances import RUN_UP, free_from, unseen_metres, way_in, way_out

_WAY = {"way": "place"}


@TABLE.add(names=_WAY)
def route_in(state: CharacterState, way: str, speed: float) -> list[Point]:
    """An entrance path: from outside a door or place, with a run-up, to a few steps into the scene."""
    world = world_of(state).on_level_of(way)
    path = way_in(world, state, way, positive(speed, "speed"))
    return [*(Point((x, world.focus, z)) for x, z in path[:2]), *path_on(world, path)[2:]]


@TABLE.add(names=_WAY)
def route_out(state: CharacterState, way: str, speed: float) -> list[Point]:
    """An exit path: from here through a door or over a place, plus the stopping distance."""
    world = world_of(state).on_level_of(way)
    return path_on(world, way_out(world, state, way, positive(speed, "speed")))


@TABLE.add()
def appearing(state: CharacterState, points: list[Point], walk: Anim) -> Anim:
    """Starts the walk hidden, once nobody is near the first point, and becomes visible at the second."""
    if state.is_present:
        raise NoPlanError("it is in the scene already", "Have it leave first.")
    if len(points) < 2:
        raise InputError("the path has fewer than two points", "Use `route_in`.")
    start, threshold = (vec.as_tuple(state.locate(point)) for point in points[:2])
    earliest = max(state.time - RUN_UP, state.latest[PRESENCE].start + 1e-3, 0.0)
    began = free_from(world_of(state), state.body, (start, threshold), earliest)
    heading = math.atan2(threshold[0] - start[0], threshold[2] - start[2])
    # Whoever comes in at once is there in the first frame. Others run up a little short, to be on time.
    return Appear(
        walk, start, heading, began, 0.8 * math.dist(start[::2], threshold[::2]) * (began > 0 or state.time > 0)
    )


@TABLE.add()
def vanishing(state: CharacterState, speed: float, walk: Anim) -> Anim:
    """Plays the walk, and hides the character and its props just before it would start to slow down."""
    return Vanish(walk, unseen_metres(positive(speed, "speed")))
