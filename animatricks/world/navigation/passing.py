"""A way past other people, in space and time.

The walker keeps to its route, but at each beat it may hurry, dawdle or stop, and drift to either side. Dynamic
programming finds the most comfortable such way, given everyone whose track is already settled.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from animatricks.core.maths import Array, Vec2
from animatricks.core.model.terrain import STOREY
from animatricks.world.navigation.tracks import Track

MARKS = 4  # along the route, for each beat of undisturbed walking
LANES = 0.1 * np.arange(-14, 15)  # metres to the left of the route
_MIDDLE = len(LANES) // 2
# Costs are for one beat. A stop costs more to begin than to keep up, or the walker would stutter.
_PACES = {4: 0.1, 3: 0.13, 5: 0.2, 2: 0.19}  # by marks covered
_STANDING, _STOPPING = 0.16, 0.4
_DRIFTS = {0: (0.0, 0.0), 1: (0.02, 0.5), -1: (0.018, 0.5), 2: (0.11, 0.9), -2: (0.105, 0.9)}  # and the least speed
_LAGGING = 0.5  # for each mark, while it is to be brisk
_OFF_ROUTE, _CROWDED = 0.02, 1.0
_ROOM = 0.32  # metres beyond the least distance, within which someone is still uncomfortably near
_OVERRUN = 4.0  # seconds past the time that matters, in which to get back onto the route
_MOST_AHEAD = 1.5  # seconds that hurrying may gain


@dataclass(frozen=True, eq=False)
class Lanes:
    """A route at every mark from its start to its end."""

    start: float  # when the walker sets off
    beat: float  # seconds
    places: Array  # (2, marks, lanes)
    free: Array  # (marks, lanes): clear of the set
    speeds: Array  # (marks,) of undisturbed walking
    heights: Array | None = None  # (marks,), on ground that has several levels
    brisk: float = 0.0  # seconds at its start in which the walker is loath to lose any time
    room: float = _ROOM  # less among companions, who mean to be close


def _crowding(lanes: Lanes, marks: slice, others: Array, least: Array, levels: Array) -> Array:
    """The cost (marks, lanes) of being there while the others are at (2, K): infinite within `least` (K,) of one.

    `levels` (K,) are their heights, or NaN for one that is in the way at any.
    """
    places = lanes.places[:, marks]
    cost = np.where(lanes.free[marks], np.float32(_OFF_ROUTE) * np.abs(LANES, dtype=np.float32), np.inf)
    middles = places[:, ::4, _MIDDLE, None] - others[:, None]
    for near in np.flatnonzero(np.hypot(*middles).min(0) < LANES[-1] + least + 2 * _ROOM):
        spare = np.hypot(places[0] - others[0, near], places[1] - others[1, near]) - least[near]
        if lanes.heights is not None:
            spare[np.abs(lanes.heights[marks] - levels[near]) > STOREY] = np.inf
        cost += np.where(spare < 0, np.inf, _CROWDED * (1 - spare / lanes.room).clip(0) ** 2)
    return cost


def _least_gaps(lanes: Lanes, others: Sequence[Track], apart: float, beats: int) -> tuple[Array, Array]:
    """Where the others are at each beat (2, K, T), and how near (K, T) the walker may come to each."""
    times = lanes.start + lanes.beat * np.arange(beats + 1)
    places = np.stack([track.at(times) for track in others], 1).astype(np.float32)
    # Two who pass each other between beats are nearer there than at either beat.
    closing = np.hypot(*np.gradient(places, axis=2)).clip(0, 1.5) + lanes.beat * lanes.speeds.max()
    least = np.hypot(apart + np.array([[track.bulk] for track in others]), 0.4 * closing)
    start, goal = lanes.places[:, 0, _MIDDLE], lanes.places[:, -1, _MIDDLE]
    for row, track, own in zip(least, others, places.swapaxes(0, 1)):
        # Whoever stands close to an end of the route may be passed as closely.
        row[np.hypot(*(own - own[:, :1])) < 0.05] = min(row[0], np.hypot(*(own[:, 0] - start)) - 0.02)
        row[times >= track.end] = np.minimum(row[times >= track.end], np.hypot(*(own[:, -1] - goal)).clip(0.4) - 0.02)
    return places, least.astype(np.float32)


def _advanced(lanes: Lanes, moving: Array, standing: Array, before: slice, marks: slice) -> tuple[Array, Array, Array]:
    """The least cost of each place among `marks` after a beat's walk from `before`, and the pace and drift for it."""
    rested = np.minimum(moving, standing)
    drifted = np.full((len(_DRIFTS), *rested.shape), np.inf, np.float32)
    for option, (drift, (cost, speed)) in zip(drifted, _DRIFTS.items()):
        able, count = lanes.speeds[before] >= speed, len(LANES) - abs(drift)
        option[:, max(drift, 0) : max(drift, 0) + count] = rested[:, max(-drift, 0) : max(-drift, 0) + count] + cost
        option[~able] = np.inf
    best, drifts = drifted.min(0), drifted.argmin(0).astype(np.int8)
    paced = np.full((len(_PACES), marks.stop - marks.start, len(LANES)), np.inf, np.float32)
    for option, (pace, cost) in zip(paced, _PACES.items()):
        first, stop = max(before.start + pace, marks.start), min(before.stop + pace, marks.stop)
        if first < stop:
            source = slice(first - pace - before.start, stop - pace - before.start)
            option[first - marks.start : stop - marks.start] = best[source] + cost
    return paced.min(0), paced.argmin(0).astype(np.int8), drifts


def _moved(values: Array, before: slice, marks: slice) -> Array:
    """Costs of the marks `before`, for `marks`, which begin and end no earlier."""
    result = np.full((marks.stop - marks.start, len(LANES)), np.inf, np.float32)
    kept = values[marks.start - before.start :]
    result[: len(kept)] = kept
    return result


def find_way(
    lanes: Lanes, others: Sequence[Track], apart: float, patience: float, until: float = math.inf
) -> list[Vec2] | None:
    """The mark and the metres to the left at each beat, or None if every way is over `patience` seconds late.

    The way keeps `apart` from the others, and ends where none of them will come. Soon after `until` it takes no more
    notice of them.
    """
    last, late, early = len(lanes.speeds) - 1, round(patience / lanes.beat), round(_MOST_AHEAD / lanes.beat)
    beats = last // MARKS + late + 1
    heedless = round(min(max(until - lanes.start, 0) + _OVERRUN, 1e6) / lanes.beat)
    is_cut = MARKS * (heedless + early) < last
    beats = heedless if is_cut else beats
    horizon = max(beats, *(round((min(x.end, x.gone) - lanes.start) / lanes.beat) + 2 for x in others))
    places, least = _least_gaps(lanes, others, apart, horizon)
    times, levels = lanes.start + lanes.beat * np.arange(horizon + 1), np.full(least.shape, np.nan)
    for row, track in zip(levels, others):
        if track.heights is not None:
            row[:] = np.interp(times, track.times, track.heights)
    at_goal = np.hypot(*(places - lanes.places[:, -1, _MIDDLE, None, None])) < np.minimum(least, apart)
    passing = (at_goal if lanes.heights is None else at_goal & ~(np.abs(levels - lanes.heights[-1]) > STOREY)).any(0)
    soonest = (not is_cut) * int(np.flatnonzero(passing).max(initial=-1)) + 1
    marks, moving = slice(0, 1), np.full((1, len(LANES)), np.inf, np.float32)
    standing = np.where(LANES == 0, np.float32(0), moving)
    history, best = [], (np.inf, 0)
    for beat in range(1, beats + 1 if soonest <= beats else 0):
        before = marks
        marks = slice(
            min(max(MARKS * (beat - late), 0), last), min(MARKS * (beat + early), max(_PACES) * beat, last) + 1
        )
        walked, paces, drifts = _advanced(lanes, moving, standing, before, marks)
        was_standing, stopping = standing < moving, moving + _STOPPING < standing
        here = _crowding(lanes, marks, places[..., beat], least[:, beat], levels[:, beat])
        if beat * lanes.beat <= lanes.brisk:
            here += _LAGGING * (MARKS * beat - np.arange(marks.start, marks.stop, dtype=np.float32))[:, None].clip(0)
        standing = _moved(np.minimum(standing, moving + _STOPPING), before, marks) + _STANDING + here
        moving = walked + here
        history.append((before, marks, paces, drifts, was_standing, stopping))
        if marks.stop > last and beat >= soonest:
            best = min(best, (moving[-1, _MIDDLE], beat))
        if min(moving.min(), standing.min()) >= best[0]:
            break
    mark, lane, still = last, _MIDDLE, False
    if is_cut:
        to_come = moving[:, _MIDDLE] - _PACES[MARKS] / MARKS * np.arange(len(moving))
        mark, best = marks.start + int(to_come.argmin()), (to_come.min(), len(history))
    if best[0] == np.inf:
        return None
    way = [(float(each), 0.0) for each in (last, *reversed(range(mark, last, MARKS)))]
    for before, marks, paces, drifts, was_standing, stopping in reversed(history[: best[1]]):
        if still:
            still = not stopping[mark - before.start, lane]
        else:
            mark -= list(_PACES)[paces[mark - marks.start, lane]]
            lane -= list(_DRIFTS)[drifts[mark - before.start, lane]]
            still = bool(was_standing[mark - before.start, lane])
        way.append((float(mark), round(float(LANES[lane]), 3)))
    return way[::-1]
