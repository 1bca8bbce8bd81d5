"""A way for someone who pushes a cart, by hybrid A*. The two are one long rigid shape that steers from its back."""

from __future__ import annotations

import heapq
import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import shapely

from animatricks.core.maths import Array, Vec2

Pose = tuple[float, float, float]  # the pusher's x, z and heading

_STEP = 0.1  # metres between the poses that are checked
_TIGHTEST = 0.9  # metres, the radius of the pusher's tightest curve
_PIVOT = math.radians(15)
_LOOK_AHEAD = 0.9  # metres beyond the leading point
_SIDEWAYS = math.radians(50)  # a route that lies further round than this is turned to on the spot
_CELL = 0.15, 0.15, _PIVOT / 1.5  # poses in one cell count as the same
_MOST_TRIED = 2500
_ARRIVED = 0.06  # metres


@dataclass(frozen=True)
class Manoeuvre:
    kind: Literal["push", "pull", "pivot"]
    poses: tuple[Pose, ...]  # after the one that it starts from


@dataclass(frozen=True, eq=False)
class Steering:
    """`route` is a guide for the leading point, which lies `lead` metres ahead of the pusher."""

    route: list[Vec2]
    lead: float
    near_enough: float  # metres short of the route's end at which it may stop, if there is no room to go on
    fits: Callable[[Array], Array]  # whether the shape has room at each of some poses (3, N)

    def manoeuvres(self, start: Pose) -> list[Manoeuvre] | None:
        """None if there is no way."""
        order, seen = itertools.count(), set[tuple[float, ...]]()
        queue: list[tuple[float, int, float, tuple[Manoeuvre, ...]]] = [(0.0, next(order), 0.0, ())]
        while queue and len(seen) < _MOST_TRIED:
            _, _, spent, done = heapq.heappop(queue)
            pose = done[-1].poses[-1] if done else start
            if (cell := tuple(np.round(np.divide((*pose[:2], pose[2] % math.tau), _CELL)).tolist())) in seen:
                continue
            seen.add(cell)
            if (rest := self._pursued(pose)) is not None:
                return _joined([*done, Manoeuvre("push", rest)])
            moves = list(_moves(pose))
            fitting = self.fits(np.array([each.poses for each, _ in moves]).reshape(-1, 3).T).reshape(len(moves), -1)
            for move, cost in itertools.compress(moves, np.asarray(fitting.all(1))):
                total = spent + cost + 0.8 * bool(done and done[-1].kind != move.kind)
                heapq.heappush(queue, (total + 1.5 * self._left(move.poses[-1]), next(order), total, (*done, move)))
        return None

    @cached_property
    def _guide(self) -> Array:
        """(2, N), a step apart."""
        line = shapely.LineString(self.route)
        along = np.linspace(0, line.length, max(round(line.length / _STEP), 1) + 1)
        return np.asarray(shapely.get_coordinates(shapely.line_interpolate_point(line, along)).T)

    def _leading(self, pose: Pose) -> Vec2:
        return pose[0] + self.lead * math.sin(pose[2]), pose[1] + self.lead * math.cos(pose[2])

    def _aim(self, pose: Pose) -> tuple[float, float]:
        """Radians round to where it should steer, and metres that the leading point still has to go."""
        x, z = self._leading(pose)
        gaps = np.hypot(self._guide[0] - x, self._guide[1] - z)
        nearest, last = int(gaps.argmin()), len(gaps) - 1
        to_x, to_z = self._guide[:, min(nearest + round(_LOOK_AHEAD / _STEP), last)].tolist()
        bearing = (math.atan2(to_x - pose[0], to_z - pose[1]) - pose[2] + math.pi) % math.tau - math.pi
        return bearing, float(gaps[nearest]) + (last - nearest) * _STEP

    def _left(self, pose: Pose) -> float:
        bearing, metres = self._aim(pose)
        return metres + self.lead * abs(bearing)

    def _pursued(self, start: Pose) -> tuple[Pose, ...] | None:
        """Straight on to the end by pure pursuit, if nothing is in the way."""
        poses, short = [start], [math.dist(self._leading(start), self.route[-1])]
        for _ in range(2 * self._guide.shape[1] + 40):
            bearing, left = self._aim(poses[-1])
            if short[-1] < _ARRIVED or abs(bearing) > _SIDEWAYS:
                break
            curvature = min(max(2.5 * bearing / self.lead, -1 / _TIGHTEST), 1 / _TIGHTEST)
            after = _driven(poses[-1], _STEP, curvature)
            if (gap := math.dist(self._leading(after), self.route[-1])) > short[-1] and left < _LOOK_AHEAD:
                break
            poses, short = [*poses, after], [*short, gap]
        if short[-1] > self.near_enough:
            return None
        count = int(np.logical_and.accumulate(self.fits(np.array(poses).T)[1:]).sum())
        return tuple(poses[1 : count + 1]) if short[count] <= self.near_enough else None


def _driven(pose: Pose, metres: float, curvature: float) -> Pose:
    x, z, heading = pose
    middle = heading + metres * curvature / 2
    return x + metres * math.sin(middle), z + metres * math.cos(middle), heading + metres * curvature


def _moves(pose: Pose) -> Iterator[tuple[Manoeuvre, float]]:
    """Each with its cost in metres."""
    for curvature in (0.0, 1 / _TIGHTEST, -1 / _TIGHTEST):
        yield Manoeuvre("push", tuple(_driven(pose, n * _STEP, curvature) for n in (1, 2, 3))), 3 * _STEP * 1.1
    yield Manoeuvre("pull", tuple(_driven(pose, -n * _STEP, 0.0) for n in (1, 2, 3))), 12 * _STEP
    for way in (1, -1):
        yield Manoeuvre("pivot", tuple((*pose[:2], pose[2] + way * _PIVOT * n / 3) for n in (1, 2, 3))), 1.5 * _PIVOT


def _joined(manoeuvres: list[Manoeuvre]) -> list[Manoeuvre]:
    runs = itertools.groupby((each for each in manoeuvres if each.poses), lambda each: each.kind)
    return [Manoeuvre(kind, tuple(pose for each in run for pose in each.poses)) for kind, run in runs]
