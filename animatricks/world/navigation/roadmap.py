"""A visibility graph whose legs are worked out when a search first asks for them, and then kept."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from shapely import Geometry

from animatricks.core.maths import Array
from animatricks.world.navigation.floor import Floor, legs, lengths

_SAMPLE_STEP = 0.1
_SQUEEZE_COST = 2.0  # extra metres that one metre at the least clearance is worth
_INSIDE_COST = 8.0  # the same, inside an obstacle
_WIDENING = 0.3  # clearance that a route should gain for each metre from a tight end
_STEP = 0.4  # metres from it before that begins
_KEPT_SHARE = 0.85  # of an end's own distance from an obstacle, that its leg keeps
_UNKNOWN = -1  # whether a place is in sight
_TOUCHING = 1e-6
_ON_THE_EDGE = 0.02  # an end this shallow in an obstacle is on one side of it, and stays on that side


class Roadmap:
    """`blocked` is where the walker's centre may not go. Its complement falls into separate `rooms`."""

    def __init__(self, floor: Floor, blocked: Geometry, places: Array, radius: float, comfort: float) -> None:
        self.floor, self.blocked, self.radius, self.comfort = floor, blocked, radius, comfort
        self._cramped = floor.solid.buffer(comfort)
        self.rooms: Array = np.array(
            [shapely.Polygon(hole) for part in shapely.get_parts(blocked) for hole in part.interiors], object
        )
        shapely.prepare([self.blocked, self._cramped, floor.solid, *self.rooms])
        places = np.unique(places.round(6), axis=0)
        self.places: Array = places[~shapely.intersects_xy(blocked, *places.T)]
        self._seen: dict[int, Array] = {}
        self._discomforts: dict[tuple[int, int], float] = {}

    def room_of(self, points: Array) -> Array:
        """The innermost enclosed room of each point, or -1 in the open."""
        found = np.full(len(points), -1)
        for room in np.argsort(-shapely.area(self.rooms), kind="stable"):
            found[shapely.contains_xy(self.rooms[room], *points.T)] = room
        return found

    def sees(self, origin: Array, targets: Array) -> Array:
        return np.asarray(~shapely.intersects(self.blocked, legs(origin, targets)))

    def seen_from(self, place: int, others: Array) -> Array:
        """Which of some of its places are in sight of one."""
        if (seen := self._seen.get(place)) is None:
            seen = self._seen[place] = np.full(len(self.places), _UNKNOWN, np.int8)
        if len(unknown := others[seen[others] == _UNKNOWN]):
            seen[unknown] = self.sees(self.places[place], self.places[unknown])
        return np.asarray(seen[others] == 1)

    def discomfort_between(self, place: int, other: int) -> float:
        key = min(place, other), max(place, other)
        if key not in self._discomforts:
            self._discomforts[key] = self.discomfort(self.places[key[0]], self.places[key[1]])
        return self._discomforts[key]

    def discomfort(self, start: Array, stop: Array, ends: Sequence[End] = ()) -> float:
        """The detour, in metres, that would be worth making to avoid this leg's cramped stretches."""
        length = math.dist(start, stop)
        count = min(int(length / _SAMPLE_STEP) + 1, 2000)
        points = start + (np.arange(0.5, count) / count)[:, None] * (stop - start)
        points = points[shapely.contains_xy(self._cramped, *points.T)]
        if not len(points):
            return 0.0
        clearance, wanted = self.floor.clearance(points), np.full(len(points), self.comfort)
        for end in ends:
            wanted = np.minimum(wanted, end.gaps.min() + _WIDENING * np.maximum(lengths(points - end.point) - _STEP, 0))
        squeeze = np.maximum(wanted - clearance, 0) / max(self.comfort - self.radius, 0.1)
        return float((_SQUEEZE_COST * squeeze + _INSIDE_COST * (clearance == 0)).sum() * length / count)


@dataclass(frozen=True, eq=False)
class End:
    """A start or a goal, which may be nearer to obstacles than a route otherwise comes."""

    point: Array  # (2,)
    gaps: Array  # distance from each obstacle
    way_out: Array  # for each obstacle, how far the end's leg may run inside it

    @classmethod
    def at(cls, floor: Floor, point: Array, any_exit: bool = False) -> End:
        """An end inside an obstacle leaves by a near side; with `any_exit`, by whichever side is open."""
        gaps = floor.distances(shapely.Point(point))
        depths = shapely.distance(shapely.boundary(floor.shapes), shapely.Point(point)) * (gaps < _TOUCHING)
        return cls(point, gaps, np.where(any_exit & (depths > _ON_THE_EDGE), np.inf, 3 * depths + 10 * _TOUCHING))

    def joined(self, other: End) -> End:
        """This end, with what both allow: for the leg that runs straight from one to the other."""
        return End(self.point, np.minimum(self.gaps, other.gaps), self.way_out + other.way_out)

    def reaches(self, roadmap: Roadmap, targets: Array) -> Array:
        """Which legs to (N, 2) come no nearer to anything than the radius, or than this end already is."""
        if self.gaps.min(initial=np.inf) * _KEPT_SHARE >= roadmap.radius:
            return roadmap.sees(self.point, targets)
        shapes, lines = roadmap.floor.shapes, legs(self.point, targets)
        allowed = np.minimum(roadmap.radius * (1 - 1e-3), self.gaps * _KEPT_SHARE)
        inside = self.gaps < _TOUCHING
        # Most legs run into something, which is far quicker to find out than how near they come.
        clear = np.ones(len(lines), bool) if inside.any() else ~shapely.intersects(roadmap.floor.solid, lines)
        line, near = roadmap.floor.index.query(lines[clear], "dwithin", allowed.max())
        line = np.flatnonzero(clear)[line]
        is_too_near = (allowed[near] == allowed.max()) & ~inside[near]
        unsure = ~is_too_near & ~inside[near]
        is_too_near[unsure] = shapely.distance(lines[line[unsure]], shapes[near[unsure]]) < allowed[near[unsure]]
        clear[line[is_too_near]] = False
        for shape, way_out in zip(shapes[inside], self.way_out[inside]):
            crossed = shapely.intersection(lines[clear], shape)
            clear[clear] = (shapely.length(crossed) <= way_out) & (shapely.get_num_geometries(crossed) <= 1)
        return clear
