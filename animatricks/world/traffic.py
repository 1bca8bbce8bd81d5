"""A walk as the ground and the other people allow it. Whoever set off first has the right of way."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from animatricks.animation.locomotion import leftwards, timetable
from animatricks.animation.timeline import BEAT, Travel
from animatricks.core.maths import curves
from animatricks.world.navigation import LANES, MARKS, TICK, FloorPlan, Lanes, Track, find_way
from animatricks.world.people import APART, Blocked

_UNBOTHERED = 0.68  # metres; a walk that comes no nearer to anyone is left exactly as it is
_TRIES = ((0.56, 3.0), (0.56, 16.0), (0.68, 16.0))  # metres to keep apart, and seconds that may be lost
_ELBOW_ROOM = 0.07  # metres beyond its girth that a walker who has swerved keeps from the set


def track_of(travel: Travel, until: float, bulk: float) -> Track:
    seconds, positions, _ = timetable(travel)
    ticks = np.arange(0, seconds[-1] + TICK, TICK)
    return Track(travel.began, curves.interpolate(seconds, positions[::2], ticks), until, bulk)


def _bothers(mine: Track, other: Track) -> bool:
    if not mine.is_near(other, _UNBOTHERED):
        return False
    _, gaps = mine.gaps(other)
    return bool(gaps.min() < min(_UNBOTHERED, gaps[0] - 0.03, max(gaps[-1] - 0.03, APART)))


def _lanes(travel: Travel, floor: FloorPlan, girth: float) -> Lanes:
    seconds, positions, headings = timetable(travel)
    marks = np.linspace(0, seconds[-1], max(round(seconds[-1] / BEAT * MARKS), MARKS) + 1)
    middles, sideways = (
        curves.interpolate(seconds, each, marks)[::2] for each in (positions, leftwards(positions, headings))
    )
    places = (middles[..., None] + sideways[..., None] * LANES).astype(np.float32)
    free = floor.has_room(places, girth + _ELBOW_ROOM) | (LANES == 0)
    return Lanes(travel.began, BEAT, places, free, np.hypot(*np.gradient(middles, marks, axis=1)))


def _standing_by(mine: Track, others: Mapping[str, Track], reach: float) -> list[str]:
    whole = replace(mine, gone=math.inf)
    staying = {name: x for name, x in others.items() if x.gone == math.inf and whole.is_near(x, reach)}
    gaps = {name: np.hypot(*(mine.points.T - x.last).T).min() - x.bulk - mine.bulk for name, x in staying.items()}
    return [name for name, gap in gaps.items() if gap < reach]


def give_way(
    travel: Travel, others: Mapping[str, Track], floor: FloorPlan, girth: float, until: float, bulk: float = 0.0
) -> Travel:
    """The travel, bent in time and sideways to keep clear of the others. Raises Blocked if that is not enough.

    What happens after `until` is out of the shot, and does not count.
    """
    mine = track_of(travel, until, bulk)
    if not any(_bothers(mine, track) for track in others.values()):
        return travel
    if mine.end < until and (at_goal := _standing_by(replace(mine, points=mine.points[:, -1:]), others, APART)):
        raise Blocked.on(travel, at_goal, at_goal=True)
    lanes = _lanes(travel, floor, girth)
    # Someone who stands in the way during the shot is not to be got past by waiting for the shot to end.
    staying = _standing_by(
        replace(mine, points=mine.points[:, mine.times <= max(until, mine.start)]), others, _UNBOTHERED
    )
    near = [
        track if name in staying else replace(track, gone=min(track.gone, until))
        for name, track in others.items()
        if mine.is_near(track, LANES[-1] + 1.0)
    ]
    for apart, patience in _TRIES:
        if way := find_way(lanes, near, apart + bulk, patience, until):
            share = travel.duration / (len(lanes.speeds) - 1)
            bent = replace(travel, giving_way=tuple((mark * share, aside) for mark, aside in way))
            # Rounding off its swerves and stops has cut corners.
            walked = track_of(bent, until, bulk)
            if all(walked.meets(track, APART + 0.01) is None for track in near):
                return bent
        elif patience == _TRIES[-1][1]:
            break
    if all(mine.meets(track, APART) is None for track in near):
        return travel  # a squeeze, where there is no room for better
    raise Blocked.on(travel, _standing_by(mine, others, _UNBOTHERED), at_goal=False)
