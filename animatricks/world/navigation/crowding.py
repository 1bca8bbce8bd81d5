"""What people cost a route: the metres of detour that are worth walking to keep clear of them.

It goes by their tracks, and by when the walker would get to each point.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import shapely

from animatricks.core.maths import Array, Vec2
from animatricks.world.navigation.floor import lengths
from animatricks.world.navigation.tracks import Track

NOTICED = 0.9  # metres; nobody who is further from a route has a say in it
_TOUCHING = 0.58  # metres from someone, within which there is no getting past
_AT_AN_END = 0.45  # metres; someone so near the start or the goal cannot be kept clear of
# Metres of detour: for someone in the open, where a swerve will do, and for someone in a gap too narrow for that.
_STANDING, _WALKING = (1.0, 7.0), (0.1, 1.6)
_SITTING = 1.0
_GATHERING = 9.0  # for cutting through a group
_SWERVES = np.array([0.5, 0.95])  # metres to one side or the other that a walker must be able to go, in the open
_SPEED, _SETTING_OFF = 1.25, 0.6  # metres a second and seconds, by which arrival is reckoned
_STEP = 0.3  # metres between the points of a leg that are tried
_PIECE = 3.0  # metres of a long route that are costed at a time, to find where it is crowded
_BEAT = 0.4  # seconds between the times at which walkers are looked at
_EARLY_OR_LATE = np.array([-2, 0, 2])  # beats by which the reckoning may be out
_FORESEEN = 8.0, 20.0  # seconds ahead over which people cease to count, since few will have stayed as they are
_MOST_SKIRTED, _SKIRTED = 12, 3.0  # people round whom there are waypoints, and metres from the route to the furthest
_WAYPOINTS = (NOTICED + 0.08, 8), (_TOUCHING + 0.04, 12)  # metres from each and how many: wide, and squeezing past


@dataclass(frozen=True)
class Crowd:
    """The people whom one walker has to reckon with."""

    now: float
    until: float = math.inf  # when the shot is over
    people: tuple[Track, ...] = ()  # on their feet
    sitters: tuple[Track, ...] = ()
    gatherings: tuple[Track, ...] = ()  # the floor that a group faces across; its radius is the bulk
    bulk: float = 0.0  # the walker's own
    impatience: float = 0.0  # more metres for each who stands in the way, once the walker has been held up
    walked: float = 0.0  # metres of its route that come before the part in question

    def near(self, way: Sequence[Vec2], reach: float) -> Crowd:
        """Those who could ever come so near the bounds of a way."""
        bounds = Track(self.now, np.array(way).T, bulk=self.bulk)
        people, sitters, gatherings = (
            tuple(x for x in each if bounds.is_near(x, reach)) for each in (self.people, self.sitters, self.gatherings)
        )
        return replace(self, people=people, sitters=sitters, gatherings=gatherings)

    def later(self, metres: float) -> Crowd:
        """For the part of a route that begins so far along it."""
        return replace(self, walked=self.walked + metres)

    @property
    def is_empty(self) -> bool:
        return not (self.people or self.sitters or self.gatherings)


class Crowding:
    """A crowd's cost for the legs of routes between two places. `solid` is where the set keeps the walker from."""

    def __init__(self, crowd: Crowd, start: Vec2, goal: Vec2, solid: shapely.Geometry) -> None:
        self._crowd, self._solid = crowd, solid
        kinds = (crowd.people, *_STANDING, NOTICED), (crowd.sitters, _SITTING, _SITTING, _TOUCHING + 0.02)
        rows = [
            (
                *x.last,
                x.end if _moves(x) and not crowd.impatience else -math.inf,
                x.bulk + crowd.bulk + _TOUCHING,
                x.bulk + crowd.bulk + wide,
                *costs,
            )
            for tracks, *costs, wide in kinds
            for x in tracks
            if x.gone == math.inf
        ]
        impatience = np.r_[np.full(len(rows), crowd.impatience), np.zeros(len(crowd.gatherings))]
        rows += [(*x.last, -math.inf, x.bulk, x.bulk + 0.1, _GATHERING, _GATHERING) for x in crowd.gatherings]
        table = np.reshape(rows, (-1, 7))
        from_ends = np.minimum(lengths(table[:, :2] - start), lengths(table[:, :2] - goal))
        table, impatience, from_ends = (each[from_ends > _AT_AN_END] for each in (table, impatience, from_ends))
        # Of each who stays somewhere: where, from when, the radii of its full cost and of any, and the costs.
        self._places, self._since, self._costs, self._impatience = table[:, :2], table[:, 2], table[:, 5:], impatience
        self._is_lasting = table[:, 5] == _GATHERING
        self._inner, self._outer = np.minimum(table[:, 3], from_ends - 0.05), np.minimum(table[:, 4], from_ends - 0.03)

    @cached_property
    def _walkers(self) -> Array:
        """(walkers, beats, 2), each far away once it has stopped."""
        crowd = self._crowd
        moving = [x for x in crowd.people if x.end > crowd.now and _moves(x)]
        times = np.arange(
            crowd.now, min(max((x.end for x in moving), default=0.0), crowd.now + _FORESEEN[1]) + 2 * _BEAT, _BEAT
        )
        return np.array([np.where(times < min(x.end, times[-1]), x.at(times), 1e5).T for x in moving])

    def of_way(self, way: Sequence[Vec2]) -> float:
        """Its length and its cost together."""
        points = np.array(way)
        walked = np.r_[0, lengths(np.diff(points, axis=0)).cumsum()]
        return float(walked[-1]) + sum(map(self.of_leg, points, points[1:], walked))

    def of_leg(self, start: Array, stop: Array, walked: float) -> float:
        """For a leg that begins so many metres into a route."""
        length = math.dist(start, stop)
        shares = np.linspace(0, 1, min(int(length / _STEP), 400) + 2)
        points, seconds = (
            start + shares[:, None] * (stop - start),
            _SETTING_OFF + (self._crowd.walked + walked + shares * length) / _SPEED,
        )
        side = (stop - start)[::-1] * (1, -1) / max(length, 1e-6)
        gaps = lengths(self._places[:, None] - points)
        nearest, gap = gaps.argmin(1), gaps.min(1)
        times, certainty = self._crowd.now + seconds, np.interp(seconds, _FORESEEN, (1.0, 0.0))
        met = (gap < self._outer) & (self._since < times[nearest]) & (times[nearest] < self._crowd.until)
        certainty *= times < self._crowd.until
        cost = 0.0
        if met.any():
            share = ((self._outer - gap) / (self._outer - self._inner))[met].clip(0, 1)
            is_narrow = self._is_narrow(points[nearest[met]], side)
            cost += (share * np.maximum(certainty[nearest], self._is_lasting)[met]) @ np.where(
                is_narrow, self._costs[met, 1], self._costs[met, 0]
            )
            cost += self._impatience[met] @ (share == 1)
        if certainty[0] and len(walkers := self._walkers_near(start, stop, seconds)):
            beats = (np.rint(seconds / _BEAT).astype(int) + _EARLY_OR_LATE[:, None]).clip(0, walkers.shape[1] - 1)
            is_near = lengths(walkers[:, beats] - points).min(1) < NOTICED  # (walkers, points)
            if (passed := is_near.any(0)).any():
                is_narrow = self._is_narrow(points[passed], side)
                cost += (
                    np.where(is_near[:, passed], certainty[passed] * np.where(is_narrow, _WALKING[1], _WALKING[0]), 0)
                    .max(1)
                    .sum()
                )
        return float(cost)

    def _walkers_near(self, start: Array, stop: Array, seconds: Array) -> Array:
        """Those who come within a leg's bounds while it is walked."""
        if not len(walkers := self._walkers):
            return walkers
        first, last = round(seconds[0] / _BEAT) + _EARLY_OR_LATE[0], round(seconds[-1] / _BEAT) + _EARLY_OR_LATE[-1]
        meanwhile = (
            np.abs(walkers[:, max(first, 0) : last + 1] - (start + stop) / 2) < np.abs(stop - start) / 2 + NOTICED
        )
        return np.asarray(walkers[(meanwhile[..., 0] & meanwhile[..., 1]).any(1)])

    def _is_narrow(self, points: Array, side: Array) -> Array:
        probes = points[:, None, None] + np.array([_SWERVES, -_SWERVES])[..., None] * side
        return np.asarray(shapely.contains_xy(self._solid, probes[..., 0], probes[..., 1]).any(2).all(1))

    def worst_stretch(self, way: Sequence[Vec2]) -> tuple[float, float]:
        """From and to how many metres along a way nearly all of its cost lies."""
        line = shapely.LineString(way)
        metres = np.linspace(0, line.length, math.ceil(line.length / _PIECE) + 1)
        points = shapely.get_coordinates(shapely.line_interpolate_point(line, metres))
        costs = np.cumsum(list(map(self.of_leg, points, points[1:], metres)))
        first, last = np.searchsorted(costs, costs[-1] * np.array([0.1, 0.85]))
        return float(metres[first]), float(metres[last + 1])

    def waypoints(self, way: Sequence[Vec2]) -> Array:
        """Places (N, 2) from which to go round those who stand nearest to a way."""
        distances = shapely.distance(shapely.LineString(way), shapely.points(self._places)) - self._inner
        skirted = np.argsort(distances, kind="stable")[: min(_MOST_SKIRTED, int((distances < _SKIRTED).sum()))]
        found = [np.empty((0, 2))]
        for metres, count in _WAYPOINTS[: 1 + bool(self._crowd.impatience)]:
            turns = np.arange(count) * math.tau / count
            radii = metres + (self._inner[skirted] - _TOUCHING).clip(0)
            ring = self._places[skirted, None] + radii[:, None, None] * np.c_[np.sin(turns), np.cos(turns)]
            gaps = lengths(ring.reshape(-1, 1, 2) - self._places)
            found.append(ring.reshape(-1, 2)[(gaps > self._inner + 0.6 * (metres - _TOUCHING)).all(1)])
        return np.concatenate(found)


def _moves(track: Track) -> bool:
    x0, z0, x1, z1 = track.bounds
    return max(x1 - x0, z1 - z0) - 2 * track.bulk > _AT_AN_END
