"""Ways in and out of a scene: the paths through them, and when one is free to come in by."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from animatricks.animation.anims import CharacterState, in_the_wings
from animatricks.core.maths import Array, Vec2, Vec3, curves, vec
from animatricks.core.model.body import QUADRUPED, Body
from animatricks.world.navigation import TICK
from animatricks.world.people import APART, Blocked, bulk_of, girth
from animatricks.world.standing import best_stand, room_from_people, stand_beside, stand_for
from animatricks.world.state import OFFSTAGE, World
from animatricks.world.things import SPOT, flat, heading_of
from animatricks.world.walking import find_route

RUN_UP = 0.9  # seconds in which a walk gets up to speed, or stops
_MARGIN = 2.5  # metres from everything in the scene to offstage
_BEYOND = (1.7, 1.2, 0.7)  # metres outside a doorway at which people come into sight: the furthest that has room
_SQUARE = 0.9  # metres before and behind a doorway that are walked square to it
_THICKEST, _SLIM = 0.6, 0.2  # metres: a doorway's depth, and the half-width that it must have free
_INSIDE = np.array([2.0, 2.5, 3.0, 3.6])  # metres that an entrance leads into the scene
_SHORTEST_EXIT = 1.6  # metres, or it would be a sidestep
_IN_TURN = 0.95  # metres between one who comes in and anyone else
_LONGEST_WAIT = 60.0  # seconds
# The costs of a first place to stand: for each radian aside, each metre from the usual distance, for being out of view,
# for each metre of room from people that is lacking, and for being behind the way in.
_ASIDE, _OFF_USUAL, _HIDDEN, _CROWDED, _BEHIND = 0.6, 0.3, 2.0, 3, 10
_PERSONAL_ROOM = 1.2  # metres


@dataclass(frozen=True)
class _Way:
    threshold: Vec2  # where people come into sight and go out of it
    doorway: Vec2 | None  # the middle of the opening, if it is one that is walked through
    inwards: float  # heading


def unseen_metres(speed: float) -> float:
    return 0.5 * RUN_UP * speed


def _along(place: Vec2, heading: float, metres: float) -> Vec2:
    return place[0] + metres * math.sin(heading), place[1] + metres * math.cos(heading)


def _heading(start: Vec2, end: Vec2) -> float:
    return math.atan2(end[0] - start[0], end[1] - start[1])


def _landmarks(world: World) -> Array:
    """(2, N): the scene's objects, locations and the corners of its areas."""
    places = [place.position[::2] for place in world.places.values()] + [x[::2] for x in world.locations.values()]
    places += [corner for outline in world.areas.values() for corner in outline]
    return np.array(places or [(0.0, 0.0)]).T


def _middle(world: World) -> Vec2:
    x, z = _landmarks(world).mean(1).tolist()
    return x, z


def _offstage(world: World, here: Vec2) -> _Way:
    """Straight off the nearest side of a box round the scene. From the very middle, that is along +X."""
    landmarks = _landmarks(world)
    (x0, z0), (x1, z1) = (landmarks.min(1) - _MARGIN).tolist(), (landmarks.max(1) + _MARGIN).tolist()
    x, z = here
    sides = (((max(x1, x), z), -90), ((min(x0, x), z), 90), ((x, max(z1, z)), 180), ((x, min(z0, z)), 0))
    place, degrees = min(sides, key=lambda side: round(math.dist(side[0], here), 3))
    return _Way(place, None, math.radians(degrees))


def _doorway(world: World, body: Body, key: str, inside: Vec2) -> _Way | None:
    """Through a door, a gate or an arch: any flat object that has a way through it and room behind it."""
    frame = world.things[key].holder or key
    if np.ptp(world.things[frame].bounds, axis=0)[2] > _THICKEST:
        return None
    middle, heading = flat(world.middle_of(frame)), heading_of(world.frame(frame)[1])
    inwards = heading if math.cos(_heading(middle, inside) - heading) >= -1e-9 else heading + math.pi
    floor = replace(world, barred=body.plan is QUADRUPED).floor(people=False)
    for beyond in _BEYOND:
        line = np.array([_along(middle, inwards, metres) for metres in np.arange(-beyond - 0.3, _SQUARE, 0.1)]).T
        if floor.has_room(line, _SLIM).all():
            return _Way(_along(middle, inwards, -beyond), middle, inwards)
    return None


def _way(world: World, state: CharacterState, name: str, inside: Vec2) -> _Way:
    """`inside` is a place on the scene's side of it."""
    key = name.lower()
    if key == OFFSTAGE and key not in world.names:
        return _offstage(world, flat(state.root[0]))
    key = key if key in world.names else key.removesuffix(SPOT)
    if key in world.things and (doorway := _doorway(world, state.body, key, inside)):
        return doorway
    place, middle = stand_for(world, state, name).position, _middle(world)
    return _Way(place, None, _heading(place, middle) if math.dist(place, middle) > 0.1 else state.root[1])


def way_out(world: World, state: CharacterState, name: str, speed: float) -> list[Vec2]:
    """From here out of the scene, and on for as far as it takes to stop."""
    here, body = flat(state.root[0]), state.body
    way = _way(world, state, name, here)
    if way.doorway:
        before = _along(way.doorway, way.inwards, _SQUARE)
        aside, _, ahead = vec.turn(np.array([here[0] - before[0], 0.0, here[1] - before[1]]), -way.inwards)
        is_square = ahead < 0.3 and abs(aside) < 0.25
        path = [*([here] if is_square else find_route(world, body, here, before)), way.threshold]
    else:
        path = find_route(world, body, here, way.threshold)
    is_there = math.dist(here, way.threshold) < APART
    onwards = way.inwards + math.pi if is_there else _heading(path[-2], path[-1])
    metres = max(unseen_metres(speed), _SHORTEST_EXIT - math.dist(here, way.threshold))
    return [*(path[:1] if is_there else path), _along(way.threshold, onwards, metres)]


def way_in(world: World, state: CharacterState, name: str, speed: float) -> list[Vec2]:
    """From as far outside as it takes to get up to speed, to free floor a few steps into the scene."""
    body, middle, world = state.body, _middle(world), replace(world, feet=world.focus)
    if (place := world.position_of(name)) is not None:  # it is in no place yet, so it needs no way there
        side = _along(place[::2], _heading(place[::2], middle), 1.0 * (name.lower() not in world.locations))
        state = state.after(in_the_wings(state.time, (side[0], world.focus, side[1]), state.root[1]))
    way = _way(world, state, name, middle)
    start = way.threshold
    if not way.doorway and room_from_people(world, body, np.array(start)[:, None])[0] < _IN_TURN:
        start = _beside(world, state, start, name)
    inner = _along(way.doorway, way.inwards, _SQUARE) if way.doorway else start
    state = state.after(in_the_wings(state.time, (inner[0], world.focus, inner[1]), way.inwards))
    route = find_route(world, body, inner, _stand_inside(world, state, way.doorway or start, way.inwards, name))
    path = [start, *route] if way.doorway else route
    return [_along(start, _heading(path[1], path[0]), unseen_metres(speed)), *path]


def _beside(world: World, state: CharacterState, place: Vec2, name: str) -> Vec2:
    """Those who are in the scene already have the place itself."""
    wider = {key: replace(x, track=replace(x.track, bulk=x.track.bulk + 0.3)) for key, x in world.people.items()}
    return stand_beside(replace(world, people=wider), state, place, name).position


def _stand_inside(world: World, state: CharacterState, origin: Vec2, inwards: float, name: str) -> Vec2:
    """In plain view from the way in, and clear of the way that others have gone or will come."""
    turns, metres = (grid.ravel() for grid in np.meshgrid(np.radians(np.arange(-180, 180, 12)), _INSIDE))
    metres = metres + 2 * bulk_of(state.body)
    offsets = metres * np.array([np.sin(inwards + turns), np.cos(inwards + turns)])
    centre = np.array(origin)[:, None]
    lines = centre[..., None] + offsets[..., None] * np.linspace(0.3, 1.0, 12)
    is_open = world.floor().has_room(lines, girth(state.body)).all(1)
    company = room_from_people(world, state.body, centre + offsets)
    cost = _ASIDE * np.abs(turns) + _OFF_USUAL * np.abs(metres - _INSIDE[2]) + _HIDDEN * ~is_open
    cost += _CROWDED * (_PERSONAL_ROOM - company).clip(0)
    cost += _BEHIND * curves.ramp(np.abs(turns), math.radians(70), math.radians(100))
    return best_stand(world, state, centre + offsets, inwards + turns, cost, name).position


def free_from(world: World, body: Body, places: tuple[Vec3, Vec3], earliest: float) -> float:
    """When a run-up between two places can begin with nobody near. Raises Blocked if someone is there for good."""
    count = round(1.5 * RUN_UP / TICK)
    times = earliest + np.arange(0, _LONGEST_WAIT, TICK)
    line = np.linspace(places[0][::2], places[1][::2], 3).T
    taken, staying = np.zeros(len(times), bool), []
    for key, person in world.people.items():
        gaps = vec.length(person.track.at(times, places[1][1])[:, :, None] - line[:, None]).min(1)
        room = gaps - person.track.bulk - bulk_of(body)
        # Someone who stays near is passed, as on any walk.
        taken |= room < np.where(times > person.track.end, APART, _IN_TURN)
        # One who is already waiting to come in here goes first.
        if person.track.in_sight_from(earliest + RUN_UP) > earliest + RUN_UP and (room < _IN_TURN).any():
            taken[: int((room < _IN_TURN).argmax())] = True
        staying += [key] * bool(room[-1] < APART)
    free = np.flatnonzero(np.convolve(taken, np.ones(count), "valid") == 0)
    if not len(free):
        raise Blocked(tuple(staying), False, (places[0][::2], places[1][::2]))
    return float(times[free[0]])
