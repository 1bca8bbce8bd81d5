"""Giving way on a walk. Whoever set off first has the right of way."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from animatricks.animation.locomotion import ground_path, leftwards, timetable
from animatricks.animation.timeline import BEAT, Travel
from animatricks.core.maths import Array, Vec2, curves
from animatricks.core.model.terrain import STOREY
from animatricks.world.navigation import LANES, MARKS, TICK, FloorPlan, Lanes, Levels, Track, find_way
from animatricks.world.people import APART, Blocked
from animatricks.world.state import World

_UNBOTHERED = 0.68  # metres; a walk that comes no nearer to anyone is left exactly as it is
NEIGHBOURHOOD = 2 * float(LANES[-1]) + 1.0  # metres from a path, beyond which nobody has any say in it
_TRIES = ((0.56, 3.0), (0.56, 16.0), (0.68, 16.0))  # metres to keep apart, and seconds that may be lost
_AMONG_COMPANIONS = 0.08  # metres beyond the least distance that one who keeps to a timetable likes to have
_ELBOW_ROOM = 0.07  # metres beyond its girth that a walker who has swerved keeps from the set


@dataclass(frozen=True, eq=False)
class Footing:
    """Where there is room to swerve."""

    floors: tuple[FloorPlan, ...]  # of each level, or the one
    levels: Levels | None = None

    @staticmethod
    def of(world: World) -> Footing:
        levels = range(len(world.levels.levels)) if world.levels else (0,)
        return Footing(tuple(world.on_level(level).floor() for level in levels), world.levels)

    def heights(self, travel: Travel, seconds: Array) -> Array | None:
        """So long after it sets off; None on ground that has one level."""
        if self.levels is None:
            return None
        return np.asarray(np.interp(seconds, timetable(travel)[0], ground_path(self.levels.terrain, travel)[1]))

    def has_room(self, places: Array, heights: Array | None, radius: float, middle: int) -> Array:
        """For places (2, marks, lanes) across a route, which is the lane `middle`, at these heights (marks,)."""
        if self.levels is None or heights is None:
            return self.floors[0].has_room(places, radius)
        x, z = places[:, :, middle]
        on, free = self.levels.showing(np.array([x, heights, z])), np.zeros(places.shape[1:], bool)
        for level in np.unique(on):
            free[on == level] = self.floors[level].has_room(places[:, on == level], radius)
        return free


def track_of(travel: Travel, until: float, bulk: float, floor: Footing) -> Track:
    seconds, positions, _ = timetable(travel)
    ticks = np.arange(0, seconds[-1] + TICK, TICK)
    return Track(
        travel.began,
        curves.interpolate(seconds, positions[::2], ticks),
        until,
        bulk,
        heights=floor.heights(travel, ticks),
    )


def _bothers(mine: Track, other: Track) -> bool:
    if not mine.is_near(other, _UNBOTHERED):
        return False
    _, gaps = mine.gaps(other)
    return bool(gaps.min() < min(_UNBOTHERED, gaps[0] - 0.03, max(gaps[-1] - 0.03, APART)))


def _lanes(travel: Travel, floor: Footing, girth: float) -> Lanes:
    seconds, positions, headings = timetable(travel)
    marks = np.linspace(0, seconds[-1], max(round(seconds[-1] / BEAT * MARKS), MARKS) + 1)
    middles, sideways = (
        curves.interpolate(seconds, each, marks)[::2] for each in (positions, leftwards(positions, headings))
    )
    places = (middles[..., None] + sideways[..., None] * LANES).astype(np.float32)
    heights = floor.heights(travel, marks)
    free = floor.has_room(places, heights, girth + _ELBOW_ROOM, len(LANES) // 2) | (LANES == 0)
    return Lanes(travel.began, BEAT, places, free, np.hypot(*np.gradient(middles, marks, axis=1)), heights)


def _nearest_pass(mine: Track, other: Track) -> float:
    """Metres from where the other stays, on its level."""
    gaps = np.hypot(*(mine.points.T - other.last).T)
    if mine.heights is not None and other.heights is not None:
        gaps = gaps[np.abs(mine.heights - other.heights[-1]) <= STOREY]
    return float(gaps.min(initial=np.inf))


def _standing_by(mine: Track, others: Mapping[str, Track], reach: float) -> list[str]:
    whole = replace(mine, gone=math.inf)
    staying = {name: x for name, x in others.items() if x.gone == math.inf and whole.is_near(x, reach)}
    gaps = {name: _nearest_pass(mine, x) - x.bulk - mine.bulk for name, x in staying.items()}
    return [name for name, gap in gaps.items() if gap < reach]


def _bent(travel: Travel, way: list[Vec2], marks: int) -> Travel:
    """By the mark and the drift at each beat. The marks follow a timetable that it already has."""
    done = [mark * (travel.seconds / marks) for mark, _ in way]
    if travel.giving_way:
        done = np.interp(done, BEAT * np.arange(len(travel.giving_way)), [x for x, _ in travel.giving_way]).tolist()
    return replace(travel, giving_way=tuple(zip(done, (aside for _, aside in way))))


def give_way(
    travel: Travel,
    others: Mapping[str, Track],
    floor: Footing,
    girth: float,
    until: float,
    bulk: float = 0.0,
    brisk: float = 0.0,
) -> Travel:
    """The travel, bent in time and sideways to keep clear of the others. Raises Blocked if that is not enough.

    What happens after `until` is out of the shot, and does not count. For `brisk` seconds it keeps its pace if it can.
    """
    mine = track_of(travel, until, bulk, floor)
    if not any(_bothers(mine, track) for track in others.values()):
        return travel
    if mine.end < until and (at_goal := _standing_by(mine.only(slice(-1, None)), others, APART)):
        raise Blocked.on(travel, at_goal, at_goal=True)
    lanes = replace(_lanes(travel, floor, girth), brisk=brisk)
    lanes = replace(lanes, room=_AMONG_COMPANIONS) if travel.giving_way else lanes
    # Someone who stands in the way during the shot is not to be got past by waiting for the shot to end.
    staying = _standing_by(mine.only(mine.times <= max(until, mine.start)), others, LANES[-1] + APART)
    near = [
        track if name in staying else replace(track, gone=min(track.gone, until))
        for name, track in others.items()
        if mine.is_near(track, LANES[-1] + 1.0)
    ]
    for apart, patience in _TRIES:
        if way := find_way(lanes, near, apart + bulk, patience, until):
            bent = _bent(travel, way, len(lanes.speeds) - 1)
            # Rounding off its swerves and stops has cut corners.
            walked = track_of(bent, until, bulk, floor)
            if all(walked.meets(track, APART + 0.01) is None for track in near):
                return bent
        elif patience == _TRIES[-1][1]:
            break
    if all(mine.meets(track, APART) is None for track in near):
        return travel  # a squeeze, where there is no room for better
    raise Blocked.on(travel, _standing_by(mine, others, _UNBOTHERED), at_goal=False)
