"""Where to stand to use a thing, and the way there."""

from __future__ import annotations

import contextlib
import math
from dataclasses import dataclass

import numpy as np

from animatricks.errors import NoPlanError, unknown_name
from animatricks.maths import Array, Vec2, curves, vec
from animatricks.model.body import Body
from animatricks.motion.moment import Moment
from animatricks.motion.root import path_length
from animatricks.navigation import FloorPlan
from animatricks.world import seats
from animatricks.world.things import SPOT, World, flat, heading_of

_TURNS = np.arange(48) * math.tau / 48
_CORNER_CUT = 0.11  # metres, for a turn of 60°
_TURNING_ROOM = np.array([0.16, 0.08, 0.0])  # metres to try, beyond where a sitter's feet go
_DETOUR = 3.0  # metres that are worth walking to avoid a squeeze
_CARRYING = 0.6  # arms, from the belly to the fingertips
_SWEPT = 0.04  # metres between the circles that are tried for it
_TRIES = 6  # of the best places, looking for one that can be walked to


@dataclass(frozen=True)
class Stand:
    position: Vec2
    heading: float | None  # None where any will do


def girth(body: Body) -> float:
    """The radius that a walker needs."""
    return max(body.marks["leftHip"][0], body.joints["leftUpperArm"][0]) + 0.06


def _widened(floor: FloorPlan, way: list[Vec2], room: float) -> list[Vec2]:
    """Corners moved outwards, where there is space, by what rounding them will cut off."""
    points = np.array(way).T
    legs = vec.unit(np.diff(points))
    wider = points[:, 1:-1] + _CORNER_CUT * (legs[:, :-1] - legs[:, 1:])
    roomy = floor.clearance(wider) >= np.minimum(floor.clearance(points[:, 1:-1]), room)
    points[:, 1:-1] = np.where(roomy, wider, points[:, 1:-1])
    return [(x, z) for x, z in points.T.tolist()]


def route(world: World, body: Body, start: Vec2, goal: Vec2) -> list[Vec2]:
    """Round the furniture, and round other people too where there is a way."""
    radius, floor = girth(body), world.floor()
    comfort = radius + 0.25
    with contextlib.suppress(NoPlanError):
        # A step or two, as between a chair and its desk, needs room for the legs alone.
        if math.dist(start, goal) < 1.3 * body.leg:
            way = floor.route(start, goal, 0.75 * radius, radius + 0.03)
            if path_length(way) < 1.8 * body.leg:
                return way
    try:
        way = floor.route(start, goal, radius, comfort)
    except NoPlanError:
        floor = world.floor(people=False)
        way = floor.route(start, goal, radius, comfort)
    # Swinging hands and feet need more than the body's own width, but a squeeze is better than a long detour.
    with contextlib.suppress(NoPlanError):
        roomy = floor.route(start, goal, radius + 0.07, comfort)
        way = roomy if path_length(roomy) < min(path_length(way) + _DETOUR, 1.6 * path_length(way)) else way
    return _widened(floor, way, comfort) if len(way) > 2 else way


def best_stand(world: World, moment: Moment, places: Array, headings: Array, cost: Array, what: str) -> Stand:
    """The cheapest of some places (2, N) that has room for the body and its feet, and a way to it."""
    body, here = moment.body, flat(moment.root[0])
    floor, toes = world.floor(), places + body.marks["leftToeTip"][2] * np.array([np.sin(headings), np.cos(headings)])
    room = floor.clearance(places)
    cramped = (
        (girth(body) + 0.05 - room).clip(0)
        + 0.12 * (girth(body) + 0.14 - room).clip(0)
        + (0.07 - floor.clearance(toes)).clip(0)
    )
    cost = np.where(room > 0.6 * girth(body), cost + 12 * cramped, np.inf)
    refusal = NoPlanError(f"there is no room to stand by {what}", "Leave some free floor beside it.")
    for _ in range(_TRIES):
        best = int(cost.argmin())
        if not np.isfinite(cost[best]):
            break
        position = float(places[0, best]), float(places[1, best])
        try:
            route(world, body, here, position)
            return Stand(position, float(headings[best]))
        except NoPlanError as error:
            refusal, cost = error, np.where(vec.length(places - places[:, best, None]) < 0.3, np.inf, cost)
    raise refusal


def _ring(centre: Array, radii: Array) -> tuple[Array, Array, Array]:
    """Places (2, N) round a point, the heading from each towards it, and their distances."""
    turns, distances = (grid.ravel() for grid in np.meshgrid(_TURNS, radii))
    return centre[::2] - distances * np.array([np.sin(turns), np.cos(turns)]), turns, distances


def _cramped_carrying(world: World, body: Body, places: Array, headings: Array) -> Array:
    """Metres (N,) by which a hand held before the belly would sweep into tall furniture as its owner turns away."""
    _, waist, belly = body.marks["belly"]
    radii = belly + _CARRYING * body.arm - _SWEPT * np.arange(5)[:, None, None]
    turns = headings + np.radians([-40, 0, 40])[:, None]
    hands = vec.stack(places[0] + radii * np.sin(turns), waist - 0.05, places[1] + radii * np.cos(turns))
    gaps = world.clearance(hands.reshape(3, -1)).reshape(hands.shape[1:]).min(1)
    return np.asarray(_SWEPT * (gaps < 0.01).sum(0))


def stand_to_reach(world: World, moment: Moment, target: Array, what: str) -> Stand:
    """For a hand at `target` (3, 1), with nothing in the way. Where the character already is has the advantage."""
    body, here = moment.body, np.array(flat(moment.root[0]))[:, None]
    places, headings, distances = _ring(target, body.arm * np.linspace(0.62, 1.9, 17))
    offset = target[::2] - here
    places, headings = np.c_[places, here], np.r_[headings, np.arctan2(offset[0], offset[1])]
    distances = np.r_[distances, vec.length(offset)]
    walk = vec.length(places - here)
    ideal = np.interp(float(target[1, 0]) / body.height, (0.1, 0.4, 0.85, 1.1), (0.72, 0.85, 0.85, 0.6))  # in arms
    cost = 1.6 * np.abs(distances / body.arm - ideal) + 0.1 * (walk - walk[:-1].min()).clip(0, 2)
    cost[-1] -= 0.45  # staying put
    high = curves.ramp(float(target[1, 0]) / body.height, 0.9, 1.0)  # then only the reach counts
    cost += 8 * (1 - high) * _cramped_carrying(world, body, places, headings)
    shoulder = vec.stack(places[0], min(body.joints["leftUpperArm"][1], float(target[1, 0]) + 0.3), places[1])
    shares = np.linspace(0.1, 0.92, 24)[:, None]
    line = (target + vec.column((0, 0.05, 0)))[:, None] * (1 - shares) + shoulder[:, None] * shares
    gaps = world.clearance(line.reshape(3, -1)).reshape(len(shares), -1).min(0)
    return best_stand(
        world, moment, places, headings, cost + 40 * (0.035 - gaps).clip(0) + 2 * (0.1 - gaps).clip(0), what
    )


def _stand_at_furniture(world: World, moment: Moment, name: str) -> Stand:
    thing, here = world.thing(name), np.array(flat(moment.root[0]))[:, None]
    low, high = thing.bounds
    middle, half = (low + high)[:, None] / 2, (high - low)[:, None] / 2
    ring = vec.stack(np.sin(_TURNS), 0.0, np.cos(_TURNS))
    around = middle + ring / (np.abs(ring) / (half + 0.36))[::2].max(0)
    listed = np.reshape([(x, 0.0, z) for x, z in thing.spec.approach], (-1, 3)).T
    local = np.c_[listed, around]
    facing = vec.heading_of(np.clip(local, low[:, None], high[:, None]) - local) + heading_of(world.frame(name)[1])
    places = world.point_on(name, local)[::2]
    cost = np.r_[0.05 * np.arange(listed.shape[1]), np.full(around.shape[1], 1.5)] + 0.3 * vec.length(places - here)
    return best_stand(world, moment, places, facing, cost, thing.name)


def _stand_to_draw_out(world: World, moment: Moment, name: str) -> Stand:
    """Beside the way that the seat's handhold will go, facing it."""
    thing, here = world.thing(name), np.array(flat(moment.root[0]))[:, None]
    aside = np.outer((1, -1), thing.bounds[1][0] + np.array([0.29, 0.26, 0.22])).ravel()
    local = vec.stack(aside, 0.0, seats.handhold(world, name)[2] - 0.45 * thing.spec.pull)
    places = world.point_on(name, local)[::2]
    facing = heading_of(world.frame(name)[1]) - np.sign(aside) * math.pi / 2
    return best_stand(world, moment, places, facing, 0.3 * vec.length(places - here) - 1.5 * np.abs(aside), thing.name)


def stand_for(world: World, moment: Moment, name: str) -> Stand:
    """Where a location is, or where this character stands to use an object or to meet someone."""
    key = name.lower()
    if key in world.locations:
        return Stand(flat(world.locations[key]), None)
    key = key if key in world.names else key.removesuffix(SPOT)
    if key in world.people:
        places, headings, distances = _ring(vec.column(world.people[key][0]), np.array([0.9, 1.1, 1.4]))
        cost = distances + 0.5 * vec.length(places - np.array(flat(moment.root[0]))[:, None])
        return best_stand(world, moment, places, headings, cost, key)
    if key == world.actor:
        return Stand(flat(moment.root[0]), None)
    if key not in world.things:
        raise unknown_name("place", name, world.names)
    thing = world.things[key]
    if thing.spec.portable:
        top = (0.0, float(thing.bounds[1][1]), 0.0)
        return stand_to_reach(world, moment, world.point_on(key, top), thing.name)
    if thing.spec.seat is None:
        return _stand_at_furniture(world, moment, key)
    if seats.is_tucked(world, key):
        return _stand_to_draw_out(world, moment, key)
    seat = seats.sitting(world, moment.body, key)
    # Turning round needs more room from the seat than sitting down does.
    further = np.array(flat(seat.feet))[:, None] + np.outer(
        (math.sin(seat.heading), math.cos(seat.heading)), _TURNING_ROOM
    )
    clear = world.floor(without=(key,)).clearance(further) > girth(moment.body) + 0.06
    x, z = further[:, int(np.argmax(clear | (_TURNING_ROOM == 0)))]
    return Stand((float(x), float(z)), seat.heading)
