"""Low obstacles that an animal jumps instead of going round."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from itertools import pairwise

import shapely

from animatricks.animation.quadruped import DEEPEST, HIGHEST, half_width
from animatricks.animation.timeline import Jump
from animatricks.core.maths import Vec2, Vec3
from animatricks.core.model.body import QUADRUPED, Body
from animatricks.world.navigation import Obstacle
from animatricks.world.state import World

_RUN_UP = 1.6  # legs of straight way before it leaves the ground, and after it lands

Hurdles = Mapping[str, tuple[list[Obstacle], float]]  # by name: its outlines, and its height


def hurdles_for(world: World, body: Body) -> Hurdles:
    """What is low enough for it to jump."""
    found = {}
    for name, thing in world.things.items() if body.plan is QUADRUPED else ():
        place = world.places[name]
        if not thing.spec.portable and place.support is None:
            top = place.position[1] - world.level_at(place.position) + float(thing.bounds[1][1])
            if top <= HIGHEST * body.leg and (outlines := world.obstacles(name)):
                found[name] = outlines, top
    return found


def crossings(way: Sequence[Vec2], hurdles: Hurdles, leg: float, girth: float) -> tuple[list[Jump], set[str]]:
    """The jumps along a way, and the hurdles that it touches and cannot jump: too deep, or with no run-up."""
    jumps, refused = [], set()
    for start, end in pairwise(way):
        line = shapely.LineString([start, end])
        lane, own = line.buffer(0.7 * girth), []
        for name, (obstacles, top) in hurdles.items():
            inside = shapely.union_all([shapely.Polygon(each.outline) for each in obstacles]).intersection(lane)
            if not inside.is_empty:
                along = shapely.line_locate_point(line, shapely.points(shapely.get_coordinates(inside)))
                own.append((float(along.min()), float(along.max()), top, name))
        clear_from = 0.0
        for near, far, top, name in sorted(own):
            jump = Jump(line.interpolate(near).coords[0][:2], line.interpolate(far).coords[0][:2], top)
            middle, reach = (near + far) / 2, half_width(jump, leg) + _RUN_UP * leg
            if 0 < far - near <= DEEPEST * leg and clear_from + reach <= middle <= line.length - reach:
                jumps.append(jump)
                clear_from = middle + half_width(jump, leg)
            else:
                refused.add(name)
    return jumps, refused


def hurried_stretches(way: Sequence[Vec2], jumps: Sequence[Jump], leg: float, factor: float) -> tuple[Vec3, ...]:
    """As `Travel.slow` has them, round each jump."""
    line, stretches = shapely.LineString(way), []
    for jump in jumps:
        middle = line.project(shapely.Point(jump.near)) + math.dist(jump.near, jump.far) / 2
        reach = half_width(jump, leg) + 0.7 * leg
        stretches.append((middle - reach, middle + reach, factor))
    return tuple(stretches)
