"""The way that a body takes across the floor: with room for its arms where there is any, and over low hurdles."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

import numpy as np
import shapely

from animatricks.animation.locomotion import polyline_length
from animatricks.core.errors import NoPlanError
from animatricks.core.maths import Vec2, vec
from animatricks.core.model.body import QUADRUPED, Body
from animatricks.world.indexes import people_near
from animatricks.world.joints import with_shut
from animatricks.world.navigation import Crowd, FloorPlan
from animatricks.world.people import bulk_of, girth
from animatricks.world.state import World
from animatricks.world.walking.hurdles import crossings, hurdles_for
from animatricks.world.walking.storeys import route_over_levels

_SIZES = 0.02  # metres between the girths that routes are planned for, so that a crowd shares its roadmaps
_CORNER_CUT = 0.11  # metres, for a turn of 60°
_IN_THE_ROW = 1.6  # metres from a sitter, within which its neighbours' ways begin and end
_OTHER_WAYS = 8.0  # metres from a route, within which people may be met on a detour
_DETOUR = 3.0  # metres that are worth walking to avoid a squeeze ...
_LONGEST_DETOUR = 1.6  # ... up to this many times the way
_SWING, _COMFORT = 0.07, 0.25  # metres beyond a body's girth: for swinging hands and feet, and what it likes to have
_A_STEP_OR_TWO = 1.3, 1.8  # legs, as the crow flies and as walked
_LEGS_ALONE = 0.75, 0.03  # the share of its girth that it needs for those, and the metres more that it likes


def _widened(floor: FloorPlan, way: list[Vec2], room: float) -> list[Vec2]:
    """Corners moved outwards, where there is space, by what rounding them will cut off."""
    points = np.array(way).T
    legs = vec.unit(np.diff(points))
    wider = points[:, 1:-1] + _CORNER_CUT * (legs[:, :-1] - legs[:, 1:])
    roomy = floor.clearance(wider) >= np.minimum(floor.clearance(points[:, 1:-1]), room)
    points[:, 1:-1] = np.where(roomy, wider, points[:, 1:-1])
    return [(x, z) for x, z in points.T.tolist()]


def _over_hurdles(world: World, body: Body, start: Vec2, goal: Vec2, radius: float, comfort: float) -> list[Vec2]:
    """A way with a jump in it, or none. A hurdle that cannot be jumped from there is gone round at the next try."""
    hurdles = hurdles_for(world, body)
    while hurdles:
        try:
            way = world.floor(without=tuple(hurdles)).route(start, goal, radius + _SWING, comfort)
        except NoPlanError:
            return []
        jumps, refused = crossings(way, hurdles, body.leg, radius)
        if not refused:
            return way if jumps else []
        hurdles = {name: each for name, each in hurdles.items() if name not in refused}
    return []


def sharing_a_seat(world: World, *ends: Vec2) -> set[str]:
    """Those who sit on a seat for several, beside an end of a way. Their legs are gone round."""
    users = {each.holder for name in world.shared_seats for each in world.holders(name).values()}
    sitters = (name for name in users if name in world.people and world.people[name].seated)
    return {x for x in sitters if min(math.dist(world.people[x].track.last, end) for end in ends) < _IN_THE_ROW}


def is_reachable(world: World, body: Body, start: Vec2, goal: Vec2) -> bool:
    try:
        find_route(world, body, start, goal, alone=True)
    except NoPlanError:
        return False
    return True


def find_route(
    world: World,
    body: Body,
    start: Vec2,
    goal: Vec2,
    wider: float = 0.0,
    alone: bool = False,
    longest: float = math.inf,
) -> list[Vec2]:
    """Round the furniture, and round people where that is worth the detour. `wider` is for several abreast.

    `alone` leaves the people out, for learning whether there is a way. One of over `longest` metres may be refused.
    """
    world = replace(world, barred=True) if body.plan is QUADRUPED else world
    radius = _SIZES * round((girth(body) + wider) / _SIZES)

    def route(world: World) -> list[Vec2]:
        if world.levels:
            return route_over_levels(
                world, start, goal, radius, lambda own, a, b: _on_one_level(own, body, a, b, radius, alone)
            )
        return _on_one_level(world, body, start, goal, radius, alone, longest)

    return _past_half_open_doors(world, route) if world.half_open and not world.barred else route(world)


def _past_half_open_doors(world: World, route: Callable[[World], list[Vec2]]) -> list[Vec2]:
    """A leaf that stands half open is gone round, unless the way leads through its doorway, where it is opened."""
    shut = with_shut(world, world.half_open)
    way = route(shut)
    line = shapely.LineString(way)
    passed = [x for x in world.half_open if any(line.intersects(shapely.Polygon(y.outline)) for y in shut.obstacles(x))]
    with contextlib.suppress(NoPlanError):
        return way if len(passed) == len(world.half_open) else route(with_shut(world, passed))
    return way


def _crowd(world: World, body: Body, way: list[Vec2]) -> Crowd:
    """Those on this level who may weigh on a route, or on another in its place."""
    near = people_near(world.company, np.array(way).T, _OTHER_WAYS + world.impatience / 2)
    tracks = [tuple(x.track for _, x in sorted(near.items()) if x.seated == seated) for seated in (False, True)]
    gatherings = tuple(x for x in world.reserved if x.bulk and x.is_level_with(world.focus))
    return Crowd(world.now, world.until, tracks[0], tracks[1], gatherings, bulk_of(body), world.impatience)


@lru_cache(maxsize=32)  # laying one action out asks for the same route several times
def _through_crowd(floor: FloorPlan, crowd: Crowd, way: tuple[Vec2, ...], radius: float, comfort: float) -> list[Vec2]:
    return floor.route_through(crowd, way, radius, comfort)


def _is_worth(roomy: list[Vec2], shortest: float) -> bool:
    return polyline_length(roomy) < min(shortest + _DETOUR, _LONGEST_DETOUR * shortest)


def _best_way(
    floor: FloorPlan, start: Vec2, goal: Vec2, radius: float, comfort: float, longest: float
) -> tuple[list[Vec2], bool]:
    """And whether it has room for swinging hands and feet. A squeeze is better than a long detour."""
    try:
        roomy = floor.route(start, goal, radius + _SWING, comfort, longest)
    except NoPlanError:
        roomy = []
    if roomy and _is_worth(roomy, math.dist(start, goal)):  # no squeeze could save enough
        return roomy, True
    tight = floor.route(start, goal, radius, comfort, longest)
    return (roomy, True) if roomy and _is_worth(roomy, polyline_length(tight)) else (tight, False)


def _on_one_level(
    world: World, body: Body, start: Vec2, goal: Vec2, radius: float, alone: bool, longest: float = math.inf
) -> list[Vec2]:
    floor, comfort = world.floor(sitters=sharing_a_seat(world, start, goal)), radius + _COMFORT
    if way := _over_hurdles(world, body, start, goal, radius, comfort):
        return way
    with contextlib.suppress(NoPlanError):
        # A step or two, as between a chair and its desk, needs room for the legs alone.
        if math.dist(start, goal) < _A_STEP_OR_TWO[0] * body.leg:
            way = floor.route(start, goal, _LEGS_ALONE[0] * radius, radius + _LEGS_ALONE[1])
            if polyline_length(way) < _A_STEP_OR_TWO[1] * body.leg:
                return way
    try:
        way, is_roomy = _best_way(floor, start, goal, radius, comfort, longest)
    except NoPlanError:
        if (bare := world.floor(people=False)) is floor:
            raise
        floor, (way, is_roomy) = bare, _best_way(bare, start, goal, radius, comfort, longest)
    if not alone and world.people:
        radius += _SWING * (is_roomy and not world.impatience)
        way = list(_through_crowd(floor, _crowd(world, body, way), tuple(way), radius, comfort))
    return _widened(floor, way, comfort) if len(way) > 2 else way
