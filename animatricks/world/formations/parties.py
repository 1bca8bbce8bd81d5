"""A formation on the move. Its members have lanes beside one route, and a timetable that keeps them level.

Where the route is too narrow for the formation, the outer members drop back and then move in, to pass in file.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
from scipy.ndimage import gaussian_filter1d, minimum_filter1d, uniform_filter1d

from animatricks.animation.anims import CharacterState
from animatricks.animation.locomotion import polyline_length, rounding_for, timetable, travel_time, usual_step
from animatricks.animation.timeline import BEAT, Travel
from animatricks.core.errors import NoPlanError
from animatricks.core.maths import Array, Vec2, curves, vec
from animatricks.library import Formation
from animatricks.world.formations.arranging import matched, pattern, turned
from animatricks.world.people import bulk_of, girth
from animatricks.world.standing import room_from_people
from animatricks.world.state import World
from animatricks.world.things import flat
from animatricks.world.walking import Footing, find_route, paced

_STATION = 0.15  # metres between the points at which a route is measured
_ACROSS = 0.1  # metres between those at which its width is
_ELBOW_ROOM, _BYSTANDER_ROOM = 0.08, 0.7  # metres from furniture beyond a walker's girth, and from someone who stands
_IN_FILE = 0.95  # metres from one to the next
_MOVING_IN, _DROPPING_BACK = 1.8, 2.4  # metres of route over which each is done
_EASING_UP = 0.8  # the share of closing up again that those in front do, by slowing
_WORTH_A_DETOUR = 1.15, 1.5  # a route with room for the whole formation may be so many times, and metres, longer
_MERGING = 1.0, 3.0  # metres, the least and the most, in which a member gets from where it stands into its lane
_TURN_SPEED, _TURNED_WALKING = math.radians(135), math.radians(45)
_RAGGED = 0.08  # seconds by which neighbours are behind one another
_OUT_OF_STEP = 0.07  # the share by which companions' steps differ in length, at least
_PACES = 0.84, 3.0  # how many times as long as usual a stretch may take, to keep to a timetable


@dataclass(frozen=True)
class Lane:
    way: tuple[Vec2, ...]  # from where the member stands
    times: tuple[float, ...]  # seconds from now at which it is at each point; the first is when it sets off
    company: float = 0.0  # 1 if the others walk mostly to its left, -1 if to its right, 0 if it is alone
    stride: float = 1.0  # times its usual length of step

    def eased_up(self, seconds: float) -> Lane:
        """Losing so much time, once it is under way."""
        along = vec.distances_along(np.array(self.way).T)
        first = min(_MERGING[1], along[-1] / 3)
        lost = seconds * np.interp(along, (first, min(first + _MERGING[1] + 2 * seconds, along[-1])), (0, 1))
        return replace(self, times=tuple((self.times + lost).tolist()))


def _stations(metres: float) -> int:
    return 2 * round(metres / _STATION / 2) + 1


def _eased(values: Array, before: float, over: float) -> Array:
    """Never above the values, and at their least from `before` metres ahead of a dip; it gets there `over` so many."""
    lowest = minimum_filter1d(values.astype(float), _stations(2 * before + over), mode="nearest")
    return np.asarray(uniform_filter1d(lowest, _stations(over), mode="nearest"))


def _unhindered(world: World, state: CharacterState, way: Sequence[Vec2], speed: float) -> Travel:
    """As the ground allows it, with nobody about."""
    rounding = rounding_for(state.body)
    travel = Travel(tuple(way), state.time, travel_time(tuple(way), speed, rounding), state.root[1], None, False)
    return paced(replace(world, people={}), state, replace(travel, rounding=rounding, level=state.level))


def _times_at(travel: Travel, shares: Array) -> Array:
    """When it has done these shares of its length."""
    seconds, positions, _ = timetable(travel)
    along = vec.distances_along(positions)
    return np.interp(shares, along / along[-1], seconds)


def party_route(world: World, formation: Formation, members: Sequence[CharacterState], goal: Vec2) -> list[Vec2]:
    """From the middle of the members, with room for their formation if that is not much further."""
    starts = np.array([flat(each.root[0]) for each in members]).T
    body, middle = max((each.body for each in members), key=girth), starts.mean(1)
    spokes = middle[:, None, None] + (starts - middle[:, None])[..., None] * np.linspace(0, 0.7, 8)
    if not world.floor().has_room(spokes, girth(body)).all():
        middle = starts[:, vec.length(starts - middle[:, None]).argmin()]
    start = float(middle[0]), float(middle[1])
    way = find_route(world, body, start, goal)
    with suppress(NoPlanError):
        wide = find_route(world, body, start, goal, min(np.ptp(pattern(formation, len(members))[0][0]) / 2, 0.8))
        if polyline_length(wide) < _WORTH_A_DETOUR[0] * polyline_length(way) + _WORTH_A_DETOUR[1]:
            return wide
    return way


def _widths(world: World, members: Sequence[CharacterState], middles: Array, lefts: Array, most: float) -> Array:
    """The free metres (2, stations) to the left and to the right."""
    body, offsets = max((each.body for each in members), key=girth), np.arange(_ACROSS, most + _ACROSS, _ACROSS)
    places = middles[:, None, :, None] + lefts[:, None, :, None] * np.array([offsets, -offsets])[:, None]
    across = np.concatenate([middles[..., None], places[:, 0], places[:, 1]], 2)
    is_free = Footing.of(world).has_room(across, world.heights_along(middles), girth(body) + _ELBOW_ROOM, 0)[:, 1:]
    is_free = np.stack(np.split(is_free, 2, 1))
    is_free &= room_from_people(world, body, places.reshape(2, -1)).reshape(is_free.shape) > _BYSTANDER_ROOM
    return np.asarray(_ACROSS * is_free.cumprod(-1).sum(-1))


def lanes_along(
    world: World, formation: Formation, members: Sequence[CharacterState], route: Sequence[Vec2], speed: float
) -> list[Lane]:
    """One for each member. The world's people are bystanders."""
    corners, length = np.array(route).T, polyline_length(route)
    metres = np.linspace(0, length, max(round(length / _STATION), 2) + 1)
    middles = curves.interpolate(vec.distances_along(corners), corners, metres)
    onwards = vec.unit(gaussian_filter1d(np.gradient(middles, axis=1), 0.8 / _STATION, mode="nearest"))
    lefts = np.array([onwards[1], -onwards[0]])
    bulk = max(bulk_of(each.body) for each in members)

    (aside, ahead), _ = pattern(formation, len(members), bulk / 2)
    aside, half = aside - (aside.max() + aside.min()) / 2, float(np.ptp(aside)) / 2
    starts = np.array([flat(each.root[0]) for each in members]).T
    order = matched(turned(np.array([aside, ahead]), math.atan2(*onwards[:, 0])), starts)
    ranks = np.lexsort((np.abs(aside).round(2), -ahead)).argsort()[order]
    aside, behind = aside[order], (ahead.max() - ahead)[order]

    widths = _widths(world, members, middles, lefts, 2 * half + _ACROSS)
    left, right = (_eased(side, 0.3, _MOVING_IN) for side in widths)
    fits = minimum_filter1d(widths, _stations(0.6), mode="nearest").sum(0) > 2 * half - _ACROSS
    shift = np.minimum(np.maximum(0, half - right), left - half)
    spread = _eased(fits, 0.0, _MOVING_IN)
    offsets = np.clip(spread * (aside[:, None] + shift), -right, left)  # (members, stations)
    level = _eased(fits, 0.9, _DROPPING_BACK * math.sqrt(max(len(members) - 1, 1)))
    lags = level * behind[:, None] + (1 - level) * (_IN_FILE + 2 * bulk) * ranks[:, None]  # metres
    yielded = _EASING_UP * np.r_[0, (-np.diff(lags.max(0))).clip(0).cumsum()]
    stretches = np.diff(_times_at(_unhindered(world, members[0], route, speed), metres / length))
    is_an_end = np.minimum(metres[1:], length - metres[:-1]) < speed  # each member starts and stops for itself
    times = np.r_[0, np.where(is_an_end, metres[1] / speed, stretches).cumsum()] + (lags + yielded) / speed
    times = times + _RAGGED * (ranks[:, None] % 3)

    lanes = []
    for member, offset, lag, due, side, stride in zip(members, offsets, lags, times, aside, _strides(members)):
        last = max(int(np.searchsorted(metres, length - lag[-1] - 1e-6)), 0)
        lane = _merged(world, member, (middles + lefts * offset)[:, : last + 1], due[: last + 1], speed)
        lanes.append(replace(lane, company=-math.copysign(1.0, side) * (len(members) > 1), stride=stride))
    delay = max(_turning_time(member, lane) - lane.times[0] for member, lane in zip(members, lanes))
    return [replace(lane, times=tuple(time + delay for time in lane.times)) for lane in lanes]


def _strides(members: Sequence[CharacterState]) -> list[float]:
    """Times each one's usual step. Equal legs at one pace would march in step, so those are drawn apart in threes."""
    usual = np.log([usual_step(each.performer) for each in members])
    changes, order = np.zeros(len(members)), np.argsort(usual, kind="stable")
    for three in (order[first : first + 3] for first in range(0, len(order), 3)):
        gaps = _OUT_OF_STEP * np.arange(len(three))
        apart = np.maximum.accumulate(usual[three] - gaps) + gaps - usual[three]
        changes[three] = apart - apart.max() / 2
    return [round(math.exp(change), 3) for change in changes]


def _merged(world: World, state: CharacterState, lane: Array, times: Array, speed: float) -> Lane:
    """The way from where it stands into its lane (2, stations), and along it."""
    here = flat(state.root[0])
    gaps = vec.length(lane[:, : round(2 * _MERGING[1] / _STATION)] - np.array(here)[:, None])
    first = min(int(gaps.argmin()) + round(np.clip(2.2 * gaps.min(), *_MERGING) / _STATION), lane.shape[1] - 1)
    joining = find_route(world.under(state.root[0]), state.body, here, (float(lane[0, first]), float(lane[1, first])))
    along = vec.distances_along(np.array(joining).T)
    rest = np.arange(lane.shape[1] - 1, first, -3)[::-1]
    way = (*joining, *((x, z) for x, z in lane[:, rest].T.tolist()))
    due = np.r_[times[first] - (along[-1] - along) / speed, times[rest]]
    due[0] -= travel_time(((0.0, 0.0), (0.0, 10.0)), speed) / 2 - 5 / speed  # what getting up to speed loses
    return Lane(way, tuple(due.tolist()))


def _turning_time(state: CharacterState, lane: Lane) -> float:
    turn = curves.wrap_angle(math.atan2(*np.subtract(lane.way[1], lane.way[0])) - state.root[1])
    return max(abs(float(turn)) - _TURNED_WALKING, 0.0) / _TURN_SPEED


def timed_travel(
    world: World, state: CharacterState, way: Sequence[Vec2], times: Sequence[float], stride: float
) -> Travel:
    """At each point on time, as nearly as a walker can, and clear of the others. The first time is now."""
    along = vec.distances_along(np.array(way).T)
    speeds = np.diff(along) / np.diff(times).clip(1e-3)
    speed = float(np.clip(np.percentile(speeds, 75), 0.4, 8.0))
    travel = _unhindered(world, state, way, speed)
    shares = np.linspace(0, 1, max(round(along[-1] / _STATION), 2) + 1)
    usual, wanted = _times_at(travel, shares), np.interp(shares * along[-1], along, times) - times[0]
    usual[-1], kept = travel.duration, [0.0]
    for stretch, due in zip(np.diff(usual).tolist(), wanted[1:].tolist()):
        is_ramp = stretch > 1.5 * _STATION / speed  # starting, stopping and stairs are not hurried
        kept.append(min(max(due, kept[-1] + (1.0 if is_ramp else _PACES[0]) * stretch), kept[-1] + _PACES[1] * stretch))
    done = np.interp(np.arange(0, kept[-1] + BEAT, BEAT), kept, usual)
    return paced(world, state, replace(travel, stride=stride, giving_way=tuple((each, 0.0) for each in done.tolist())))
