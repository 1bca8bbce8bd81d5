"""A* over a roadmap, where cramped stretches, corners, stubby legs and people all count as extra distance."""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterator

import numpy as np
import shapely

from animatricks.core.maths import Array
from animatricks.world.navigation.crowding import Crowding
from animatricks.world.navigation.floor import lengths
from animatricks.world.navigation.roadmap import End, Roadmap
from animatricks.world.navigation.waypoints import steps_out

# Costs are in metres of walking.
_CORNER_COST = 0.25
_HAIRPIN_COST = 2.0  # for each radian beyond a right angle
_SHORT_LEG = 0.5
_SHORT_LEG_COST = 4.0  # of a leg with no length
_GREED = 1.15  # a route may be this much worse than the best; the search then looks at far fewer legs
_GREED_IN_A_CROWD = 1.35  # whose cost is dearer to measure, and less certain
_FIRST_LEGS = 40  # from a place, that are checked for obstacles together
_THE_REST = -1  # in place of a place: the legs that have not been checked yet

# Estimated total, place, the place before it, cost so far, and whether that includes the leg's discomfort.
_Step = tuple[float, int, int, float, bool]


class Search:
    """Places are the roadmap's, then the steps out of tight ends and any `detours`, then the start and the goal."""

    def __init__(self, roadmap: Roadmap, start: End, goal: End, *, detours: Array | None = None) -> None:
        self._roadmap, self._fixed = roadmap, len(roadmap.places)
        tight = [end for end in (start, goal) if end.gaps.min(initial=np.inf) < roadmap.comfort]
        steps = [steps_out(roadmap.floor, end.point, roadmap.radius) for end in tight]
        steps += [] if detours is None else [detours[~shapely.intersects_xy(roadmap.blocked, *detours.T)]]
        turns = np.concatenate([roadmap.places, *steps])
        self._places = np.vstack([turns, start.point, goal.point])
        self._start, self._goal = len(turns), len(turns) + 1
        self._ends = {self._start: start, self._goal: goal}
        direct = start.joined(goal).reaches(roadmap, goal.point[None])[0]
        self._from_start = np.r_[start.reaches(roadmap, turns), False, direct]
        self._to_goal = np.r_[goal.reaches(roadmap, turns), direct, False]
        self._unreached = np.ones(len(self._places), bool)
        self._greed = _GREED if detours is None else _GREED_IN_A_CROWD
        self._remaining = self._greed * lengths(self._places - goal.point)

    def rooms(self) -> tuple[set[int], set[int]]:
        """The rooms that the start opens onto, and those that the goal does."""
        rooms = self._roadmap.room_of(self._places[:-2])
        return set(rooms[self._from_start[:-2]].tolist()), set(rooms[self._to_goal[:-2]].tolist())

    def route(self, crowding: Crowding | None = None, most: float = math.inf) -> Array | None:
        """None if there is none that is reckoned to cost less than `most`."""
        if not self._from_start[self._goal] and not set.intersection(*self.rooms()):
            return None
        before: dict[int, int] = {}
        onward: dict[int, Iterator[list[_Step]]] = {}
        walked = {self._start: 0.0}  # metres to each place that has been reached
        queue: list[_Step] = [(0.0, self._start, self._start, 0.0, True)]
        while queue and self._goal not in before and queue[0][0] < self._greed * most:
            estimate, place, previous, cost, complete = heapq.heappop(queue)
            if place in before:
                continue
            if place == _THE_REST:
                for step in next(onward[previous]):
                    heapq.heappush(queue, step)
                continue
            if not complete:  # discomfort is dear to measure, so it waits until a leg looks like the best
                extra = self._discomfort(previous, place)
                extra += (
                    crowding.of_leg(self._places[previous], self._places[place], walked[previous]) if crowding else 0.0
                )
                heapq.heappush(queue, (estimate + extra, place, previous, cost + extra, True))
                continue
            before[place] = previous
            walked[place] = walked[previous] + math.dist(self._places[previous], self._places[place])
            self._unreached[place] = False
            onward[place] = self._steps(previous, place, cost)
            heapq.heappush(queue, (0.0, _THE_REST, place, cost, False))
        if self._goal not in before:
            return None
        path = [self._goal]
        while path[-1] != self._start:
            path.append(before[path[-1]])
        return np.asarray(self._places[path[::-1]])

    def _sees(self, place: int, others: Array) -> Array:
        if place == self._start:
            return np.asarray(self._from_start[others])
        seen = np.full(len(others), self._to_goal[place])
        kept = (others < self._fixed) & (place < self._fixed)
        if kept.any():
            seen[kept] = self._roadmap.seen_from(place, others[kept])
        if (new := ~kept & (others != self._goal)).any():
            seen[new] = self._roadmap.sees(self._places[place], self._places[others[new]])
        return seen

    def _steps(self, previous: int, place: int, cost: float) -> Iterator[list[_Step]]:
        """The legs that lead on, a few at a time with the best first: most never need to be checked for obstacles.

        Each lot ends with a step that stands for the rest.
        """
        onward = np.flatnonzero(self._unreached)
        into, out = self._places[place] - self._places[previous], self._places[onward] - self._places[place]
        distance = lengths(out)
        turn = np.abs(np.arctan2(into[0] * out[:, 1] - into[1] * out[:, 0], out @ into)) * (place != previous)
        awkwardness = _CORNER_COST + _HAIRPIN_COST * np.maximum(turn - np.pi / 2, 0)
        costs = cost + distance + awkwardness + _SHORT_LEG_COST * np.maximum(1 - distance / _SHORT_LEG, 0)
        totals = costs + self._remaining[onward]
        order, count = totals.argsort(kind="stable"), _FIRST_LEGS
        while len(order):
            lot, order, count = order[:count], order[count:], 2 * count
            lot = lot[self._sees(place, onward[lot])]
            legs = zip(totals[lot].tolist(), onward[lot].tolist(), costs[lot].tolist())
            rest = [(total, _THE_REST, place, cost, False) for total in totals[order[:1]].tolist()]
            yield [(total, other, place, so_far, False) for total, other, so_far in legs] + rest

    def _discomfort(self, place: int, other: int) -> float:
        if max(place, other) < self._fixed:
            return self._roadmap.discomfort_between(place, other)
        ends = [self._ends[each] for each in (place, other) if each in self._ends]
        return self._roadmap.discomfort(self._places[place], self._places[other], ends)
