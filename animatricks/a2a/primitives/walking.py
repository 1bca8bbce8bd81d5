"""Places, routes, and moving the whole body."""

from __future__ import annotations

import math
from contextlib import suppress

import numpy as np

from animatricks.a2a.primitives.common import TABLE, facing, heading_in, positive, world_of, world_point
from animatricks.errors import InputError, NoPlanError, unknown_name
from animatricks.maths import Vec2, curves, quat, vec
from animatricks.motion import root
from animatricks.motion.anim import Anim
from animatricks.motion.moment import Moment
from animatricks.motion.moves import FollowPath, RotateTo, is_sidled, way_from
from animatricks.motion.rig import compose
from animatricks.motion.values import ROOT, Point, Rotation
from animatricks.world import routes, standing
from animatricks.world.grips import easiest_grip
from animatricks.world.things import flat

_PLACE = {"name": "place"}
_TURN_ARRIVING = math.radians(70)  # the most that is done while walking
_GLANCE = 0.7  # seconds that it takes to look at someone, who may be moving
_SIDLE_SPEED, _SIDLE_TURN = 0.6, math.radians(120)  # a second


def way_through(moment: Moment, points: list[Point]) -> tuple[Vec2, ...]:
    if not points:
        raise InputError("the path has no points", "Give at least the point to end on.")
    return way_from(moment, tuple(flat(moment.locate(point)) for point in points))


def _direction(start: Vec2, end: Vec2) -> float:
    return math.atan2(end[0] - start[0], end[1] - start[1])


def _towards(start: float, goal: float, most: float) -> float:
    return start + float(np.clip(curves.wrap_angle(goal - start), -most, most))


def _sidling_speed(moment: Moment, way: tuple[Vec2, ...], heading: float, cruise: float) -> float:
    turn, length = abs(float(curves.wrap_angle(heading - moment.root[1]))), root.path_length(way)
    return length / max(root.travel_time(way, cruise), turn / _SIDLE_TURN) if length else cruise


@TABLE.add(aliases=("position_of",), names=_PLACE)
def location_of(moment: Moment, name: str) -> Point:
    """A location, a character's feet, a prop's grip point for the working hand, or where furniture stands."""
    world, key = world_of(moment), name.lower()
    if key in world.here and key not in world.locations:
        return Point(moment.root[0])
    if key in world.locations:
        return Point(world.locations[key])
    if key in world.people:
        x, z = world.people[key].track.at(np.array([moment.time]))[:, 0].tolist()
        return Point((x, world.level_at((x, 0.0, z)), z))
    if key in world.things:
        thing, frame = world.things[key], world.frame(key)
        if not (thing.spec.portable or thing.spec.grips):
            return world_point(frame[0])
        grips, index = easiest_grip(moment, thing, moment.side, frame)
        return world_point(compose(frame, grips.palm(index))[0])
    x, z = standing.stand_for(world, moment, name).position
    return Point((x, 0.0, z))


@TABLE.add(names=_PLACE)
def rotation_of(moment: Moment, name: str) -> Rotation:
    """How an object is turned, or the way to face at a location."""
    world = world_of(moment)
    if name.lower() in world.things:
        return Rotation(quat.as_tuple(world.frame(name)[1]))
    heading = standing.stand_for(world, moment, name).heading
    return facing(moment.root[1] if heading is None else heading)


@TABLE.add(names=_PLACE)
def sight_of(moment: Moment, name: str) -> Point:
    """What to look at: someone's eyes, the top of an object, or head height over a location."""
    world, key = world_of(moment), name.lower()
    if key in world.people:
        return Point(world.people[key].eyes_at(moment.time + _GLANCE))
    eyes = moment.body.marks["eyes"][1]
    if key in world.carried and math.dist(world.places[key].position, moment.frame("head")[0][:, 0]) < 0.3:
        return Point((0.0, eyes, 3.0), ROOT)  # too near to be seen
    if key in world.things:
        return world_point(world.point_on(key, (0.0, min(float(world.things[key].bounds[1][1]), 0.8 * eyes), 0.0)))
    x, y, z = location_of(moment, name).position
    return Point((x, y + 0.9 * eyes * (abs(y - world.level_at((x, y, z))) < 0.01), z))


@TABLE.add(names={"start": "place", "goal": "place"})
def route(moment: Moment, start: str, goal: str, wider: float = 0.0) -> list[Point]:
    """The points that lead round obstacles from one place to another. At an object it ends where one stands.

    It keeps `wider` metres more from them, where it can.
    """
    world = world_of(moment)
    first = flat(moment.root[0]) if start.lower() in world.here else standing.stand_for(world, moment, start).position
    last = standing.stand_for(world, moment, goal).position
    way = routes.route(world, moment.body, first, last)
    with suppress(NoPlanError):
        way = routes.route(world, moment.body, first, last, wider) if wider > 0 else way
    return [Point((x, 0.0, z)) for x, z in way]


@TABLE.add()
def route_to(moment: Moment, goal: Point) -> list[Point]:
    """The points that lead round obstacles from here to a place on the floor."""
    way = routes.route(world_of(moment), moment.body, flat(moment.root[0]), flat(moment.locate(goal)))
    return [Point((x, 0.0, z)) for x, z in way]


@TABLE.add()
def follow_path(moment: Moment, points: list[Point], speed: float, facing: Rotation | None = None) -> Anim:
    """From here through the points, in exactly length over speed. With a `facing`, a short way is sidestepped."""
    end = None if facing is None else heading_in(moment, facing)
    return FollowPath(way_through(moment, points), positive(speed, "speed"), end)


@TABLE.add()
def sidle(moment: Moment, points: list[Point], facing: Rotation) -> Anim:
    """Turns to a facing and keeps it while stepping along the points, at the pace of such steps."""
    way, end = way_through(moment, points), heading_in(moment, facing)
    return FollowPath(way, _sidling_speed(moment, way, end, _SIDLE_SPEED), end, sidling=True)


@TABLE.add()
def path_length(moment: Moment, points: list[Point]) -> float:
    """Metres from here through the points."""
    return root.path_length(way_through(moment, points))


@TABLE.add()
def rotate_to(moment: Moment, rotation: Rotation, turn_speed: float) -> Anim:
    """Turns on the spot, the short way, in exactly angle over speed."""
    return RotateTo(heading_in(moment, rotation), math.radians(positive(turn_speed, "speed")))


@TABLE.add()
def rotate_towards(moment: Moment, target: Point, turn_speed: float) -> Anim:
    """Turns on the spot to face a place."""
    return rotate_to(moment, towards(moment, target), turn_speed)


@TABLE.add()
def towards(moment: Moment, target: Point, within: float = 0.0) -> Rotation:
    """The heading that faces a place, or the nearest to the present one that has it `within` so many degrees."""
    here, there = flat(moment.root[0]), flat(moment.locate(target))
    if math.dist(here, there) < 1e-3:
        return facing(moment.root[1])
    return facing(_towards(_direction(here, there), moment.root[1], math.radians(within)))


@TABLE.add()
def facing_from(moment: Moment, place: Point, target: Point) -> Rotation:
    """The heading that faces the target from a place."""
    return facing(_direction(flat(moment.locate(place)), flat(moment.locate(target))))


@TABLE.add()
def cruising(moment: Moment, points: list[Point], speed: float, facing: Rotation | None = None) -> float:
    """The average speed for `follow_path` that makes it cruise at `speed`, with starting and stopping added."""
    way, speed = way_through(moment, points), positive(speed, "speed")
    if facing is not None and is_sidled(moment, way):
        return _sidling_speed(moment, way, heading_in(moment, facing), min(speed, _SIDLE_SPEED))
    seconds = root.travel_time(way, speed, root.rounding_for(moment.body))
    return root.path_length(way) / seconds if root.path_length(way) else speed


@TABLE.add()
def departure(moment: Moment, points: list[Point], within: float = 45.0) -> Rotation:
    """The heading to turn to on the spot, so that the last so many degrees onto the path are turned while walking."""
    way = way_through(moment, points)
    if is_sidled(moment, way):
        return facing(moment.root[1])
    return facing(_towards(_direction(*way[:2]), moment.root[1], math.radians(within)))


@TABLE.add(names=_PLACE)
def facing_at(moment: Moment, name: str, points: list[Point]) -> Rotation:
    """The way to face at a place after coming along the path: onwards, unless the place has a facing of its own."""
    heading, way = standing.stand_for(world_of(moment), moment, name).heading, way_through(moment, points)
    if heading is None:
        heading = moment.root[1] if is_sidled(moment, way) else _direction(*way[-2:])
    return facing(heading)


@TABLE.add()
def arrival(moment: Moment, points: list[Point], wanted: Rotation) -> Rotation:
    """As near to a facing as can be turned in the path's last steps."""
    way, goal = way_through(moment, points), heading_in(moment, wanted)
    return facing(goal if is_sidled(moment, way) else _towards(_direction(*way[-2:]), goal, _TURN_ARRIVING))


@TABLE.add()
def stand_to_reach(moment: Moment, target: Point) -> Point:
    """Free floor from which a place is in easy reach; here, if it already is."""
    x, z = standing.stand_to_reach(world_of(moment), moment, moment.locate(target), "what it must reach").position
    return Point((x, 0.0, z))


@TABLE.add(names={"thing": "object"})
def room_to_carry(moment: Moment, thing: str) -> Point:
    """Here, or free floor a step back if a thing just taken would be held into the shelf that it came from."""
    x, z = standing.stand_to_carry(world_of(moment), moment, thing)
    return Point((x, 0.0, z))


@TABLE.add()
def somewhere_near(moment: Moment, radius: float) -> Point:
    """Free floor within this distance of where the character began, a fair walk from here. It depends on the seed."""
    random = np.random.default_rng([moment.performer.manner.seed, round(abs(moment.time) * 1000)])
    spread, turns = positive(radius, "radius") * np.sqrt(random.random(64)), random.uniform(0, math.tau, 64)
    places = np.array(flat(moment.origin))[:, None] + spread * np.array([np.sin(turns), np.cos(turns)])
    cost = np.abs(vec.length(places - np.array(flat(moment.root[0]))[:, None]) - 0.8 * radius)
    x, z = standing.best_stand(world_of(moment), moment, places, turns, cost, "its start").position
    return Point((x, 0.0, z))


@TABLE.add(names={"area": "place"})
def somewhere_in(moment: Moment, area: str, metres: float) -> Point:
    """Free floor in an area, about this far from here. It depends on the seed."""
    world = world_of(moment)
    if area.lower() not in world.areas:
        raise unknown_name("area", area, world.areas)
    x, z = standing.stand_in_area(world, moment, area.lower(), metres).position
    return Point((x, 0.0, z))


@TABLE.add()
def end_of(moment: Moment, points: list[Point]) -> Point:
    """The last point of a path."""
    x, z = way_through(moment, points)[-1]
    return Point((x, 0.0, z))


@TABLE.add(names=_PLACE)
def stand_at(moment: Moment, name: str) -> Point:
    """Where `route` ends for a place."""
    x, z = standing.stand_for(world_of(moment), moment, name).position
    return Point((x, 0.0, z))
