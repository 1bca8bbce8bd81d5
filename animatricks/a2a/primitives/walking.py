"""Places, routes, and moving the whole body."""

from __future__ import annotations

import math
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from animatricks.a2a.primitives.common import (
    TABLE,
    facing,
    floor_point,
    heading_in,
    on_floor,
    path_on,
    positive,
    world_of,
    world_point,
    world_rotation,
)
from animatricks.animation.anims import Anim, CharacterState, FollowPath, RotateTo, is_sidled, way_from
from animatricks.animation.ik import compose
from animatricks.animation.locomotion import frailty, polyline_length, rounding_for, transition_seconds, travel_time
from animatricks.animation.timeline import ROOT, ROOT_HEADING, ROOT_POSITION, Point, Rotation, Span, Timeline
from animatricks.core.errors import InputError, NoPlanError, unknown_name
from animatricks.core.maths import Vec2, curves, vec
from animatricks.core.model.transition import RISE, SIT, TURN
from animatricks.world import flat
from animatricks.world.formations import timed_travel
from animatricks.world.holding import easiest_grip, load_in_hands, stand_square_to, with_room_for_load
from animatricks.world.opening import few_steps
from animatricks.world.placing import rim_round, stand_at_rim
from animatricks.world.standing import (
    best_stand,
    stand_for,
    stand_in_area,
    stand_near,
    stand_to_carry,
    stand_within_reach,
)
from animatricks.world.walking import Paced, find_route

_PLACE = {"name": "place"}
_TOO_NEAR, _AHEAD = 0.3, 3.0  # metres: a thing held so near the head is not looked at, and the gaze goes ahead
_GLANCE = 0.7  # seconds that it takes to look at someone, who may be moving
_SIDLE_SPEED, _SIDLE_TURN = 0.6, math.radians(120)  # a second


def way_through(state: CharacterState, points: list[Point]) -> tuple[Vec2, ...]:
    if not points:
        raise InputError("the path has no points", "Give at least the point to end on.")
    return way_from(state, tuple(flat(state.locate(point)) for point in points))


def _direction(start: Vec2, end: Vec2) -> float:
    return math.atan2(end[0] - start[0], end[1] - start[1])


def _sidling_speed(state: CharacterState, way: tuple[Vec2, ...], heading: float, cruise: float) -> float:
    turn, length = abs(float(curves.wrap_angle(heading - state.root[1]))), polyline_length(way)
    return length / max(travel_time(way, cruise), turn / _SIDLE_TURN) if length else cruise


@TABLE.add(aliases=("position_of",), names=_PLACE)
def location_of(state: CharacterState, name: str) -> Point:
    """A location, a character's feet, a prop's grip point for the working hand, or where furniture stands."""
    world, key = world_of(state), name.lower()
    if key in world.here and key not in world.locations:
        return Point(state.root[0])
    if key in world.locations:
        return Point(world.locations[key])
    if key in world.people:
        x, z = world.people[key].place_at(state.time)
        return Point((x, world.on_level_of(key).level_at((x, 0.0, z)), z))
    if key in world.things:
        thing, frame = world.things[key], world.frame(key)
        if not (thing.spec.portable or thing.spec.grips):
            return world_point(frame[0])
        grips, index = easiest_grip(state, thing, state.side, frame)
        return world_point(compose(frame, grips.palm(index))[0])
    return on_floor(stand_for(world, state, name).position)


@TABLE.add(names=_PLACE)
def rotation_of(state: CharacterState, name: str) -> Rotation:
    """How an object is turned, or the way to face at a location."""
    world = world_of(state)
    if name.lower() in world.things:
        return world_rotation(world.frame(name)[1])
    heading = stand_for(world, state, name).heading
    return facing(state.root[1] if heading is None else heading)


@TABLE.add(names=_PLACE)
def sight_of(state: CharacterState, name: str) -> Point:
    """What to look at: someone's eyes, the top of an object, or head height over a location."""
    world, key = world_of(state), name.lower()
    if key in world.people:
        return Point(world.people[key].eyes_at(state.time + _GLANCE))
    eyes = state.body.marks["eyes"][1]
    if key in world.carried and math.dist(world.places[key].position, state.frame("head")[0][:, 0]) < _TOO_NEAR:
        return Point((0.0, eyes, _AHEAD), ROOT)
    if key in world.things:
        return world_point(world.point_on(key, (0.0, min(float(world.things[key].bounds[1][1]), 0.8 * eyes), 0.0)))
    x, y, z = location_of(state, name).position
    return Point((x, y + 0.9 * eyes * (abs(y - world.level_at((x, y, z))) < 0.01), z))


@TABLE.add(names={"start": "place", "goal": "place"})
def route(state: CharacterState, start: str, goal: str, wider: float = 0.0) -> list[Point]:
    """A path round obstacles between two places. At an object, it ends where a user stands.

    It keeps `wider` metres more from them, where it can.
    """
    world = world_of(state).on_level_of(goal)
    first = flat(state.root[0]) if start.lower() in world.here else stand_for(world, state, start).position
    stand = stand_for(world, state, goal)
    last = stand.position if stand.heading is None else with_room_for_load(world, state, stand.position, stand.heading)
    way = find_route(world, state.body, first, last)
    with suppress(NoPlanError):
        way = find_route(world, state.body, first, last, wider) if wider > 0 else way
    return path_on(world, way)


@TABLE.add()
def route_to(state: CharacterState, goal: Point, close: bool = False) -> list[Point]:
    """A path round obstacles from here to a place on the floor. With `close`, a short one may brush the furniture."""
    world, here, place = world_of(state), flat(state.root[0]), state.locate(goal)
    is_level = not world.levels or abs(goal.position[1] - state.root[0][1]) < state.body.leg
    if close and is_level and (way := few_steps(world, state.body, here, flat(place))):
        return path_on(world, way)
    world = world.on_level_at(place) if place[1, 0] else world
    return path_on(world, find_route(world, state.body, here, flat(place)))


@TABLE.add()
def follow_path(
    state: CharacterState,
    points: list[Point],
    speed: float,
    facing: Rotation | None = None,
    gathering: float = 0.0,
    pivoting: bool = False,
) -> Anim:
    """Moves the root through the points, in length over speed. With a `facing`, a short path is sidestepped.
    It gathers pace from a slow walk for the share `gathering` of its time.
    With `pivoting`, it takes up to 0.5 s more to turn into a path that leads aside or back."""
    if not 0 <= gathering <= 1:
        raise InputError(f"it cannot gather pace for {gathering:g} of its time", "Give a share from 0 to 1.")
    end = None if facing is None else heading_in(state, facing)
    return Paced(
        FollowPath(way_through(state, points), positive(speed, "speed"), end, gathering=gathering, pivoting=pivoting)
    )


@dataclass(frozen=True)
class _Timetabled(Anim):
    way: tuple[Vec2, ...]
    times: tuple[float, ...]
    stride: float

    def lay_out(self, state: CharacterState) -> Timeline:
        travel = timed_travel(
            world_of(state), state, self.way, [time / state.tempo for time in self.times], self.stride
        )
        end = state.time + travel.seconds
        return Timeline((Span((ROOT_POSITION, ROOT_HEADING), state.time, end, travel),), end)


@TABLE.add()
def follow_timetable(state: CharacterState, points: list[Point], times: list[float], stride: float = 1.0) -> Anim:
    """Moves the root through the points, starting here, and reaches each at its time in seconds.

    Its steps are `stride` times their usual length.
    """
    way = (flat(state.root[0]), *(flat(state.locate(point)) for point in points[1:]))
    if len(points) != len(times) or polyline_length(way) < 0.01:
        raise InputError(f"there are {len(points)} points and {len(times)} times", "Give two or more, and a time each.")
    return _Timetabled(way, tuple(times), positive(stride, "stride"))


@TABLE.add()
def sidle(state: CharacterState, points: list[Point], facing: Rotation) -> Anim:
    """Turns to a heading and keeps it while sidestepping along the points."""
    way, end = way_through(state, points), heading_in(state, facing)
    return Paced(FollowPath(way, _sidling_speed(state, way, end, _SIDLE_SPEED), end, sidling=True))


@TABLE.add()
def path_length(state: CharacterState, points: list[Point]) -> float:
    """Metres from here through the points."""
    return polyline_length(way_through(state, points))


@TABLE.add()
def rotate_to(state: CharacterState, rotation: Rotation, turn_speed: float) -> Anim:
    """Turns on the spot, the short way, in exactly angle over speed."""
    return RotateTo(heading_in(state, rotation), math.radians(positive(turn_speed, "speed")))


@TABLE.add()
def usual_time(state: CharacterState, kind: str, facing: Rotation | None = None) -> float:
    """Seconds that this character takes to "turn" to a heading, to "sit" or to "rise", drawn from the captures."""
    if kind not in (TURN, SIT, RISE):
        raise unknown_name("transition", kind, (TURN, SIT, RISE))
    (x, _, z), heading = state.root
    turn = 0.0 if facing is None else abs(float(curves.wrap_angle(heading_in(state, facing) - heading)))
    return transition_seconds(state.performer, state.style, kind, turn, (x, z, turn))


@TABLE.add()
def infirmity(state: CharacterState) -> float:
    """From 0 to 1: how much age, weariness, weight and a sore leg hinder sitting down and getting up."""
    return frailty(state.style)


@TABLE.add()
def cruising(state: CharacterState, points: list[Point], speed: float, facing: Rotation | None = None) -> float:
    """The average speed for `follow_path` that makes it cruise at `speed`, with starting and stopping added."""
    way, speed = way_through(state, points), positive(speed, "speed")
    if facing is not None and is_sidled(state, way):
        return _sidling_speed(state, way, heading_in(state, facing), min(speed, _SIDLE_SPEED))
    seconds = travel_time(way, speed, rounding_for(state.body))
    return polyline_length(way) / seconds if polyline_length(way) else speed


@TABLE.add(names=_PLACE)
def facing_at(state: CharacterState, name: str, points: list[Point]) -> Rotation:
    """The heading on arrival: the place's own, or else the path's direction."""
    heading, way = stand_for(world_of(state), state, name).heading, way_through(state, points)
    if heading is None:
        heading = state.root[1] if is_sidled(state, way) else _direction(*way[-2:])
    return facing(heading)


@TABLE.add(names={"thing": "object"})
def stand_to_reach(state: CharacterState, target: Point, thing: str | None = None) -> Point:
    """Free floor within easy reach of a target; here, if the target is already in reach.
    To take or put a `thing` there, it is square to one that needs both hands, or close to a container's rim."""
    world, place = world_of(state), state.locate(target)
    if thing is not None and world.thing(thing).spec.hands == 2:
        return on_floor(stand_square_to(world, state, thing, place).position)
    if thing is not None and rim_round(world, place) > 0:
        return path_on(world, [stand_at_rim(world, state, place).position])[0]
    return on_floor(stand_within_reach(world, state, place, "what it must reach").position)


@TABLE.add(names={"thing": "object"})
def room_to_carry(state: CharacterState, thing: str) -> Point:
    """Here, or free floor a step back if the carried thing would intersect its shelf."""
    world = world_of(state)
    with_both = with_room_for_load(world, state, flat(state.root[0]), state.root[1]) if load_in_hands(state) else None
    return on_floor(with_both or stand_to_carry(world, state, thing))


@TABLE.add()
def somewhere_near(state: CharacterState, radius: float) -> Point:
    """Seeded random free floor within `radius` of the character's start, and well away from here."""
    random = np.random.default_rng([state.performer.style.seed, round(abs(state.time) * 1000)])
    spread, turns = positive(radius, "radius") * np.sqrt(random.random(64)), random.uniform(0, math.tau, 64)
    places = np.array(flat(state.origin))[:, None] + spread * np.array([np.sin(turns), np.cos(turns)])
    cost = np.abs(vec.length(places - np.array(flat(state.root[0]))[:, None]) - 0.8 * radius)
    return on_floor(best_stand(world_of(state), state, places, turns, cost, "its start").position)


@TABLE.add(names={"area": "place"})
def somewhere_in(state: CharacterState, area: str, metres: float) -> Point:
    """Free floor in an area, about this far from here. It depends on the seed."""
    world = world_of(state)
    if area.lower() not in world.areas:
        raise unknown_name("area", area, world.areas)
    world = world.on_level_of(area)
    return path_on(world, [stand_in_area(world, state, area.lower(), metres).position])[0]


@TABLE.add()
def waypoint(state: CharacterState, points: list[Point], index: int) -> Point:
    """A point of the path from here, without repeats: 0 is here, and -1 the last, which alone has a height."""
    way = way_through(state, points)
    if not -len(way) <= index < len(way):
        raise InputError(f"the path has no point {index}", f"Ask for one from {-len(way)} to {len(way) - 1}.")
    (x, z), has_height = way[index], state.performer.has_levels and index in (-1, len(way) - 1)
    return Point((x, float(state.locate(points[-1])[1, 0]) if has_height else 0.0, z))


@TABLE.add()
def is_sidestepped(state: CharacterState, points: list[Point]) -> bool:
    """Whether a path is so short that this character sidesteps along it."""
    return is_sidled(state, way_through(state, points))


@TABLE.add()
def free_near(state: CharacterState, place: Point) -> Point:
    """The free floor nearest to a place."""
    return on_floor(stand_near(world_of(state), state, flat(state.locate(place))).position)


@TABLE.add(names=_PLACE)
def stand_at(state: CharacterState, name: str) -> Point:
    """Where `route` ends for a place."""
    world = world_of(state).on_level_of(name)
    return floor_point(world, stand_for(world, state, name).position)
