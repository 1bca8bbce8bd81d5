"""Questions about one arrangement of obstacles: how much room is there, and which way leads from here to there?"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache

import numpy as np
import shapely
from numpy.typing import ArrayLike
from shapely.ops import substring

from animatricks.core.errors import NoPlanError
from animatricks.core.maths import Array, Vec2
from animatricks.core.maths.spatial import Box, SpatialHash, box_round
from animatricks.world.navigation import waypoints
from animatricks.world.navigation.crowding import NOTICED, Crowd, Crowding
from animatricks.world.navigation.floor import Floor, Obstacle
from animatricks.world.navigation.roadmap import End, Roadmap
from animatricks.world.navigation.search import Search

_NOOK = 1.5  # metres round a tight end in which a route may be as tight as that end
_TIGHTEST_SHARE = 0.6  # of the radius, even there
_LARGE = 60  # obstacles, beyond which a floor has districts
_DISTRICT = 8.0  # metres: a district is the squares of this size that a question touches, and those next to them
_DISTRICT_SHARE = 0.25  # of the obstacles; with more, the whole floor serves as well
_OVERLAP = 1.0  # metres beyond its edge from which an obstacle bears on a route inside it
_REMEMBERED = 256  # arrangements
_SMALLEST_RADIUS = 1e-3
_WORTH_A_LOOK = 0.03, 1.3  # a share of its length, and metres more, that people must cost a way for others to be tried
_RUN_UP = 6.0  # metres before and after the crowded part of a way, in which another may leave it and rejoin it
_WORTH_A_CHANGE = 0.3  # metres that another must save
_LEEWAY = 4.0  # metres that the search may reckon for corners and cramped stretches


@lru_cache(maxsize=_REMEMBERED)
def _shared(obstacles: frozenset[Obstacle]) -> FloorPlan:
    """One plan for each arrangement, so that what has been worked out on it is used again."""
    return FloorPlan(obstacles)


class FloorPlan:
    """On a large floor, a question is put to the plan of its district, which changes only when something in it does."""

    def __init__(self, obstacles: Iterable[Obstacle]) -> None:
        self._obstacles = frozenset(obstacles)
        self._index: SpatialHash[Obstacle] | None = None
        self._districts: dict[Box, FloorPlan | None] = {}  # None for itself
        self._roadmaps: dict[tuple[float, float], Roadmap] = {}
        self._routes: dict[tuple[Vec2, Vec2, float, float], list[Vec2]] = {}
        self._grown: dict[float, shapely.Geometry] = {}

    def changed(self, add: Iterable[Obstacle], remove: Iterable[Obstacle]) -> FloorPlan:
        wanted = frozenset(add)
        added, removed = wanted - self._obstacles, (self._obstacles & frozenset(remove)) - wanted
        if not (added or removed):
            return self
        plan = _shared((self._obstacles - removed) | added)
        if plan._index is None and len(self._obstacles) > _LARGE:
            plan._index = _indexed(self._whole_index().copy(), added, removed)
        return plan

    @cached_property
    def _floor(self) -> Floor:
        return Floor(self._obstacles)

    def _whole_index(self) -> SpatialHash[Obstacle]:
        if self._index is None:
            self._index = _indexed(SpatialHash(), self._obstacles, ())
        return self._index

    def has_room(self, points: Array, radius: float) -> Array:
        """Which points (2, ...) are about `radius` or more from every obstacle. For many, it beats `clearance`."""
        return np.asarray(~shapely.contains_xy(self._district(points)[0]._grown_by(radius), *points))

    def _grown_by(self, radius: float) -> shapely.Geometry:
        if (radius := round(radius, 2)) not in self._grown:
            self._grown[radius] = self._floor.solid.buffer(radius, quad_segs=4)
            shapely.prepare(self._grown[radius])
        return self._grown[radius]

    def clearance(self, points: Array) -> Array:
        """Distance (N,) from points (2, N) to the nearest obstacle: 0 inside one, and exact up to 8 m."""
        return self._district(points)[0]._floor.clearance(np.asarray(points, float).reshape(2, -1).T)

    def nearest(self, point: Vec2) -> str | None:
        floor = (self._district(point)[0] if self.clearance(np.array(point))[0] < _DISTRICT else self)._floor
        return floor.names[int(floor.distances(shapely.Point(point)).argmin())] if floor.names else None

    def route(
        self, start: Vec2, goal: Vec2, radius: float = 0.24, comfort: float = 0.45, longest: float = math.inf
    ) -> list[Vec2]:
        """Few straight legs from `start` to `goal`, both included, that keep `comfort` from obstacles where that
        costs little and `radius` elsewhere. An end may be nearer than that to an obstacle, or inside one.

        A route of over `longest` metres need not be looked for, which on a large floor saves much time.
        """
        if (key := (start, goal, radius, comfort)) not in self._routes:
            self._routes[key] = self._route(*key, longest)
        return list(self._routes[key])

    def route_through(self, crowd: Crowd, way: Sequence[Vec2], radius: float, comfort: float) -> list[Vec2]:
        """The way itself, unless the crowd makes it dear and another between its ends is cheaper.

        Of a long way, only the crowded part is looked at again.
        """
        line = shapely.LineString(way)
        if (near := crowd.near(way, NOTICED)).is_empty:
            return list(way)
        crowding = Crowding(near, way[0], way[-1], self._district(np.transpose(way))[0]._grown_by(radius))
        if (cost := crowding.of_way(way) - line.length) < _WORTH_A_LOOK[0] * line.length + _WORTH_A_LOOK[1]:
            return list(way)
        first, last = crowding.worst_stretch(way)
        first = first - _RUN_UP if first > 1.5 * _RUN_UP and not crowd.impatience else 0.0
        last = last + _RUN_UP if last < line.length - 1.5 * _RUN_UP and not crowd.impatience else line.length
        part = _part(line, first, last)
        other = self._cheaper(crowd.later(first).near(part, cost / 2 + NOTICED), part, radius, comfort)
        return [*_part(line, 0, first)[:-1], *other, *_part(line, last, line.length)[1:]] if other else list(way)

    def _cheaper(self, crowd: Crowd, way: list[Vec2], radius: float, comfort: float) -> list[Vec2] | None:
        district, bounds = self._district(np.transpose(way))
        crowding = Crowding(crowd, way[0], way[-1], district._grown_by(radius))
        cost, detours = crowding.of_way(way), crowding.waypoints(way)
        for plan in dict.fromkeys([district, self] if crowd.impatience > 2 * _DISTRICT else [district]):
            start, goal = (End.at(plan._floor, np.array(end, float)) for end in (way[0], way[-1]))
            found = Search(plan._roadmap(radius, comfort), start, goal, detours=detours).route(crowding, cost + _LEEWAY)
            is_found = found is not None and (plan is self or _is_inside(found, bounds))
            if found is not None and is_found and crowding.of_way(_points(found)) < cost - _WORTH_A_CHANGE:
                return _points(found)
        return None

    def _route(self, start: Vec2, goal: Vec2, radius: float, comfort: float, longest: float) -> list[Vec2]:
        radius = max(radius, _SMALLEST_RADIUS)
        comfort = max(comfort, radius)
        ends = np.array([start, goal], float)
        direct = shapely.LineString(ends)
        district, bounds = self._district(ends.T)
        if direct.length < 1e-6 or not district._floor.names_within(direct, comfort):
            return _points(ends)
        if district is not self:  # what its obstacles shut in, more cannot let out
            if _is_inside(way := district.route(start, goal, radius, comfort), bounds):
                return way
            if longest <= 2 * _DISTRICT:  # out of it and back
                raise NoPlanError(f"the way is over {longest:g} m long", "Leave a nearer gap.")
        search = Search(self._roadmap(radius, comfort), *(End.at(self._floor, end) for end in ends))
        if (found := search.route()) is not None:
            return _points(found)
        roadmap = self._thorough_roadmap(ends, radius, comfort)
        search = Search(roadmap, *(End.at(self._floor, end, any_exit=True) for end in ends))
        if (found := search.route()) is not None:
            return _points(found)
        raise NoPlanError(
            f"there is no way from ({start[0]:.2f}, {start[1]:.2f}) to ({goal[0]:.2f}, {goal[1]:.2f}): "
            f"it is blocked by {', '.join(self._blockers(roadmap, search, ends))}",
            f"Move one of them to leave a gap wider than {2 * radius:.2f} m.",
        )

    def _district(self, points: ArrayLike) -> tuple[FloorPlan, Box]:
        """The plan of what is round some points (2, ...), and the bounds within which it is as good as this one."""
        if len(self._obstacles) <= _LARGE or not np.size(points):
            return self, (-math.inf, -math.inf, math.inf, math.inf)
        squares = np.array(box_round(np.reshape(points, (2, -1)), _DISTRICT)) / _DISTRICT
        x0, z0, x1, z1 = (_DISTRICT * np.concatenate([np.floor(squares[:2]), np.ceil(squares[2:])])).tolist()
        if (bounds := (x0, z0, x1, z1)) not in self._districts:
            own = frozenset(self._whole_index().touching(bounds))
            self._districts[bounds] = _shared(own) if len(own) < _DISTRICT_SHARE * len(self._obstacles) else None
        return self._districts[bounds] or self, bounds

    def _roadmap(self, radius: float, comfort: float) -> Roadmap:
        if (radius, comfort) not in self._roadmaps:
            floor = self._floor
            roomy, tight = waypoints.corners(floor, comfort), waypoints.corners(floor, radius)
            places = np.concatenate([roomy, tight, waypoints.gates(floor, radius, comfort)])
            self._roadmaps[radius, comfort] = Roadmap(floor, floor.solid.buffer(radius), places, radius, comfort)
        return self._roadmaps[radius, comfort]

    def _thorough_roadmap(self, ends: Array, radius: float, comfort: float) -> Roadmap:
        """For winding gaps and nooks: waypoints all round every corner, and a slimmer walker near tight ends."""
        solid = self._floor.solid
        blocked = solid.buffer(radius)
        places = [
            self._roadmap(radius, comfort).places,
            waypoints.outer_corners(solid.buffer(radius * 1.025, quad_segs=4)),
        ]
        for end, gap in zip(ends, self._floor.clearance(ends)):
            if gap < radius:
                slim, nook = max(0.85 * gap, _TIGHTEST_SHARE * radius), shapely.Point(end).buffer(_NOOK)
                blocked = blocked.difference(nook.difference(solid.buffer(slim)))
                near = [waypoints.gates(self._floor, slim, radius), waypoints.corners(self._floor, slim)]
                places += [points[shapely.contains_xy(nook, *points.T)] for points in near]
        return Roadmap(self._floor, blocked, np.concatenate(places), radius, comfort)

    def _blockers(self, roadmap: Roadmap, search: Search, ends: Array) -> list[str]:
        """What hems an end in, or else what walls the smallest room that holds one end and not the other."""
        rooms = search.rooms()
        for end, opens_onto in zip(ends, rooms):
            if not opens_onto and (names := self._floor.names_within(shapely.Point(end), _NOOK)):
                return names
        closed = [roadmap.rooms[room] for room in sorted(rooms[0] ^ rooms[1]) if room >= 0]
        barrier = min(closed, key=shapely.area).exterior if closed else shapely.LineString(ends)
        return self._floor.names_within(barrier, roadmap.comfort if not closed else roadmap.radius * 1.01)


def _indexed(
    index: SpatialHash[Obstacle], add: Iterable[Obstacle], remove: Iterable[Obstacle]
) -> SpatialHash[Obstacle]:
    for obstacle in (each for each in remove if each.outline):
        index.remove(obstacle)
    for obstacle in (each for each in add if each.outline):
        index.put(obstacle, box_round(np.transpose(obstacle.outline), _OVERLAP))
    return index


def _is_inside(way: ArrayLike, bounds: Box) -> bool:
    return bool(((np.asarray(way) > bounds[:2]) & (np.asarray(way) < bounds[2:])).all())


def _part(line: shapely.LineString, first: float, last: float) -> list[Vec2]:
    return _points(shapely.get_coordinates(substring(line, first, last)))


def _points(route: Array) -> list[Vec2]:
    return [(x, z) for x, z in route.tolist()]
