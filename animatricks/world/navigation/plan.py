"""Questions about one arrangement of obstacles: how much room is there, and which way leads from here to there?"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import shapely

from animatricks.core.errors import NoPlanError
from animatricks.core.maths import Array, Vec2
from animatricks.world.navigation import waypoints
from animatricks.world.navigation.floor import Floor, Obstacle
from animatricks.world.navigation.roadmap import End, Roadmap
from animatricks.world.navigation.search import Search

_NOOK = 1.5  # metres round a tight end in which a route may be as tight as that end
_TIGHTEST_SHARE = 0.6  # of the radius, even there
_LARGE, _DISTRICT = 60, 8.0  # obstacles, and metres
_SMALLEST_RADIUS = 1e-3


class FloorPlan:
    def __init__(self, obstacles: Sequence[Obstacle]) -> None:
        self._floor, self._obstacles = Floor(obstacles), obstacles
        self._districts: dict[tuple[float, ...], FloorPlan] = {}
        self._roadmaps: dict[tuple[float, float], Roadmap] = {}
        self._routes: dict[tuple[Vec2, Vec2, float, float], list[Vec2]] = {}
        self._grown: dict[float, shapely.Geometry] = {}

    def has_room(self, points: Array, radius: float) -> Array:
        """Which points (2, ...) are about `radius` or more from every obstacle. For many, it beats `clearance`."""
        if (radius := round(radius, 2)) not in self._grown:
            self._grown[radius] = self._floor.solid.buffer(radius, quad_segs=4)
            shapely.prepare(self._grown[radius])
        return np.asarray(~shapely.contains_xy(self._grown[radius], *points))

    def clearance(self, points: Array) -> Array:
        """Distance (N,) from points (2, N) to the nearest obstacle: 0 inside one, and large when there are none."""
        return self._floor.clearance(np.asarray(points, float).reshape(2, -1).T)

    def nearest(self, point: Vec2) -> str | None:
        distances = self._floor.distances(shapely.Point(point))
        return self._floor.names[int(distances.argmin())] if len(distances) else None

    def route(self, start: Vec2, goal: Vec2, radius: float = 0.24, comfort: float = 0.45) -> list[Vec2]:
        """Few straight legs from `start` to `goal`, both included, that keep `comfort` from obstacles where that
        costs little and `radius` elsewhere. An end may be nearer than that to an obstacle, or inside one.
        """
        if (key := (start, goal, radius, comfort)) not in self._routes:
            self._routes[key] = self._route(*key)
        return list(self._routes[key])

    def is_far_round(self, start: Vec2, goal: Vec2, radius: float) -> bool:
        """Whether, on a large floor, the way between two near places leaves their district. That is quick to tell."""
        return self._district(start, goal, radius)[0] is not self and not self._route_nearby(
            start, goal, radius, radius
        )

    def _route(self, start: Vec2, goal: Vec2, radius: float, comfort: float) -> list[Vec2]:
        radius = max(radius, _SMALLEST_RADIUS)
        comfort = max(comfort, radius)
        ends = np.array([start, goal], float)
        direct = shapely.LineString(ends)
        if direct.length < 1e-6 or not self._floor.names_within(direct, comfort):
            return _points(ends)
        if local := self._route_nearby(start, goal, radius, comfort):
            return local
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

    def _route_nearby(self, start: Vec2, goal: Vec2, radius: float, comfort: float) -> list[Vec2] | None:
        """On a large floor, a short way is looked for among its neighbours. What they shut in, more cannot let out."""
        district, bounds = self._district(start, goal, comfort)
        way = None if district is self else district.route(start, goal, radius, comfort)
        return way if way and bounds.contains(shapely.LineString(way)) else None

    def _district(self, start: Vec2, goal: Vec2, comfort: float) -> tuple[FloorPlan, shapely.Geometry]:
        low, high = np.floor(np.minimum(start, goal) / _DISTRICT - 1), np.ceil(np.maximum(start, goal) / _DISTRICT + 1)
        if (key := (*(low * _DISTRICT).tolist(), *(high * _DISTRICT).tolist())) not in self._districts:
            near = set(self._floor.names_within(shapely.box(*key), comfort))
            own = [each for each in self._obstacles if each.name in near]
            self._districts[key] = FloorPlan(own) if 4 * len(own) < len(self._obstacles) > _LARGE else self
        return self._districts[key], shapely.box(*key)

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


def _points(route: Array) -> list[Vec2]:
    return [(x, z) for x, z in route.tolist()]
