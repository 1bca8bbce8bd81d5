"""Keeping up with someone who is walking."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from animatricks.a2a.primitives.common import (
    TABLE,
    on_floor,
    path_on,
    world_of,
)
from animatricks.animation.anims import CharacterState
from animatricks.animation.timeline import Point
from animatricks.core.maths import Array, curves, vec
from animatricks.core.model.terrain import STOREY, travelled_along
from animatricks.world import World, bulk_of, flat, girth
from animatricks.world.standing import CONVERSATION, stand_facing
from animatricks.world.walking import Footing, find_route

_OTHER = {"other": "character"}
_STRETCH = 0.8  # metres: the shortest walk worth following, and how far each way its direction is judged
_NEAR_ENOUGH = 0.7  # metres beyond the wanted distance, within which a follower stays put
_SPACING, _ROOM = 0.5, 0.08  # metres between the points of a trail, and round the body at each
_SHARES = np.linspace(0, 1, 8)  # of the way out to the side, at which room is looked for
_CLIMB_COST = 10  # metres on the flat for each metre of height
_FURTHER_ON = 3  # points


def _remaining(state: CharacterState, other: str) -> tuple[Array, Array]:
    """The times, and the places (3, N), from now until someone comes to rest."""
    track = replace(world_of(state).person(other).track, gone=math.inf, absent=None)
    times = np.r_[state.time, track.times[track.times > state.time]]
    x, z = track.at(times)
    return times, vec.stack(x, 0.0 if track.heights is None else np.interp(times, track.times, track.heights), z)


@TABLE.add(names=_OTHER)
def still_to_go(state: CharacterState, other: str) -> float:
    """Seconds until someone's present walk ends."""
    times, path = _remaining(state, other)
    travelled = travelled_along(path)
    return float(times[np.argmax(travelled > travelled[-1] - 0.01)] - state.time)


@TABLE.add(names=_OTHER)
def trail_of(state: CharacterState, other: str, behind: float, aside: float) -> list[Point]:
    """A path alongside someone's walk: `behind` metres back and, where there is room, `aside` to the side."""
    world, here = world_of(state).on_level_of(other), flat(state.root[0])
    path, bulk = _remaining(state, other)[1], world.person(other).track.bulk + bulk_of(state.body)
    behind, aside = behind + bulk * bool(behind), aside + bulk * bool(aside)
    if travelled_along(path)[-1] >= behind + _STRETCH:
        return _joining(world, state, *_alongside(world, state, path, behind, aside))
    if math.dist(here, flat(path[:, -1])) < behind + aside + _NEAR_ENOUGH and abs(world.focus - world.feet) < STOREY:
        return path_on(world_of(state), [here, here])
    goal = stand_facing(world, state, other.lower(), behind + aside).position
    return path_on(world, find_route(world, state.body, here, goal))


def _alongside(world: World, state: CharacterState, path: Array, behind: float, aside: float) -> tuple[Array, Array]:
    """Places (2, N) beside a path (3, M), on the side that the character is on, and their heights (N,)."""
    travelled, here = travelled_along(path), np.array(flat(state.root[0]))
    metres = np.linspace(0, travelled[-1] - behind, max(round(travelled[-1] / _SPACING), 2) + 1)
    middles, later, earlier = (curves.interpolate(travelled, path, metres + x)[::2] for x in (0, _STRETCH, -_STRETCH))
    across = vec.unit(np.array([[0, 1], [-1, 0]]) @ (later - earlier))
    offsets = across * math.copysign(aside, float(across[:, 0] @ (here - middles[:, 0])))
    heights = np.interp(metres, travelled, path[1]) * bool(world.levels)
    tried = middles[..., None] + offsets[..., None] * _SHARES
    fits = Footing.of(world).has_room(tried, heights, girth(state.body) + _ROOM, 0).cumprod(1).sum(1)
    way = middles + offsets * np.maximum(fits - 1, 0) / (len(_SHARES) - 1)
    if fits[-1] < len(_SHARES) and behind < CONVERSATION:  # there is no room beside, so it ends behind
        way = way[:, : max(int(np.searchsorted(metres, metres[-1] - CONVERSATION)), 1)]
    return way, heights[: way.shape[1]]


def _joining(world: World, state: CharacterState, way: Array, heights: Array) -> list[Point]:
    """It joins the way a little further on than the nearest point, so as not to go back first."""
    here = flat(state.root[0])
    gaps = vec.length(way - np.array(here)[:, None]) + _CLIMB_COST * np.abs(heights - world.feet)
    first = min(int(gaps.argmin()) + _FURTHER_ON, way.shape[1] - 1)
    (x, z), y = way[:, first].tolist(), float(heights[first])
    joining = find_route(world.on_level_at((x, y, z)), state.body, here, (x, z))
    return [on_floor(place) for place in (*joining, *way.T[first + 1 :])]
