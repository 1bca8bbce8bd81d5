"""Routes and distances on ground that has several levels."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from animatricks.animation.locomotion import polyline_length
from animatricks.core.errors import NoPlanError
from animatricks.core.maths import Vec2, Vec3, vec
from animatricks.core.model.terrain import RISER, STOREY
from animatricks.library.objects import HEADROOM
from animatricks.world.navigation import FloorPlan, Levels, Stairways, find_stairways
from animatricks.world.state import World

_DIRECT = 1.3, 1.0  # times the straight line, and metres more: a route so short needs no look at other levels
_USUAL = 0.22  # metres: a walker's radius, where it is nobody's in particular
_ARMS = 0.12  # metres of room beyond a walker's radius, for which a corner is cut
_OUT_OF_REACH = 1000.0  # metres, for a place to which no stairs lead

Router = Callable[[World, Vec2, Vec2], list[Vec2]]  # on the world's own level


@lru_cache(maxsize=4)
def _unfurnished(levels: Levels) -> Stairways:
    return Stairways(levels, tuple(FloorPlan(level.barriers) for level in levels.levels), _USUAL)


def walking_distance(world: World, start: Vec3, goal: Vec3) -> float:
    """Metres as seen from above; but to another level, by way of the stairs."""
    straight = math.dist(start[::2], goal[::2])
    if world.levels is None:
        return straight
    here, there = ((x, world.levels.floor_at(x, z, y), z) for x, y, z in (start, goal))
    if abs(here[1] - there[1]) < STOREY:
        return straight
    return max(min(_unfurnished(world.levels).distance(here, there), _OUT_OF_REACH + straight), straight)


def route_over_levels(world: World, start: Vec2, goal: Vec2, radius: float, router: Router) -> list[Vec2]:
    """From `start`, on the level where the actor is, to `goal`, on the level that the world is turned to."""
    assert world.levels is not None
    levels, failure = world.levels, None
    here = start[0], levels.floor_at(*start, world.feet), start[1]
    there = goal[0], world.level_at((goal[0], 0.0, goal[1])), goal[1]
    direct: list[Vec2] = []
    if levels[world.level].has(vec.column(here))[0]:
        try:
            direct = router(world, start, goal)
            if polyline_length(direct) < _DIRECT[0] * math.dist(start, goal) + _DIRECT[1]:
                return direct
        except NoPlanError as error:
            failure = error
    first = levels.level_of(here)
    floors = tuple(world.on_level(index).floor(people=False) for index in range(len(levels.levels)))
    ways = find_stairways(levels, floors, radius)
    if (changes := ways.changes(here, first, there, world.level)) is None:
        if direct:
            return direct
        raise failure if failure and abs(here[1] - there[1]) < RISER[1] else _no_way(levels, here, there)
    way, joins = [start], []
    try:
        for level, end in zip((first, *(level for _, level in changes)), (*(at for at, _ in changes), there)):
            way += router(world.on_level(level), way[-1], end[::2])[1:]
            joins.append(way[-1])
    except NoPlanError:
        if not direct:
            raise
        return direct
    way = _straightened(ways, way, here[1], joins[:-1])
    return direct if direct and polyline_length(direct) < polyline_length(way) else way


def _straightened(ways: Stairways, way: list[Vec2], start: float, joins: list[Vec2]) -> list[Vec2]:
    """Without the corners at which it changes level, where it can do without."""
    points = vec.stack(*np.insert(np.array(way).T, 1, 0.0, 0))
    heights, kept = ways.levels.terrain.followed(points, start).tolist(), [0]
    for index in range(1, len(way) - 1):
        (x, z), end = way[kept[-1]], None
        if way[index] in joins:
            end = ways.is_clear((x, heights[kept[-1]], z), way[index + 1], ways.radius + _ARMS)
        if end is None or abs(end - heights[index + 1]) > RISER[1]:
            kept.append(index)
    return [*(way[index] for index in kept), way[-1]]


def _no_way(levels: Levels, here: Vec3, there: Vec3) -> NoPlanError:
    ends = "there is no way from ({:.2f}, {:.2f}, {:.2f}) to ({:.2f}, {:.2f}, {:.2f})".format(*here, *there)
    if _unfurnished(levels).distance(here, there) < math.inf:
        return NoPlanError(f"{ends}: furniture or a keep-out area blocks the way between the levels", "Move it.")
    remedy = f"Join them with steps of up to {100 * RISER[1]:.0f} cm or a slope of under 45°, at least 0.8 m wide"
    return NoPlanError(f"{ends}: no stairs or ramp lead there", f"{remedy} and with {HEADROOM:g} m of headroom.")
