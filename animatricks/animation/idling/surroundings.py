"""The furniture, things and people round someone who rests."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from animatricks.animation.idling.profiles import CHOICE
from animatricks.animation.ik import Frame
from animatricks.core.maths import Array, quat, vec

FAR = 0.25  # metres; no gap is measured beyond it
_NEAR = 1.25  # metres from the root, within which a limb may be put
_FACING, _IN_LINE = -0.3, 0.8  # cosines


@dataclass(frozen=True, eq=False)
class Obstacle:
    frame: Frame  # at each of the surroundings' times, or (3, 1) and (4, 1) if it never moves
    boxes: Array  # (2, 3, parts) in its own space
    bears: bool = True  # whether a hand may rest on it


@dataclass(frozen=True, eq=False)
class Others:
    """Where the whole cast is."""

    names: tuple[str, ...]
    times: Array  # (T,)
    courses: Array  # (N, 3, T): x, z and heading; far away while someone is out of the scene


@dataclass(frozen=True, eq=False)
class Room:
    """What is near at one instant, in the root's frame."""

    axes: Array  # (B, 3, 3): each box's own, as rows
    middles: Array  # (B, 3)
    halves: Array  # (B, 3)
    bears: Array  # (B,)
    neighbours: Array  # (2, N) x and z
    situations: frozenset[str]

    @cached_property
    def _extents(self) -> tuple[Array, Array]:
        half = (np.abs(self.axes) * self.halves[:, :, None]).sum(1)
        return self.middles - half, self.middles + half

    def _local(self, points: Array, near: Array) -> Array:
        """(near, 3, N) how far beyond each pair of faces."""
        return np.asarray(np.abs(self.axes[near] @ (points - self.middles[near, :, None])) - self.halves[near, :, None])

    def gaps(self, points: Array, reach: float = FAR) -> Array:
        """From points (3, ...) to the nearest box: negative inside one, and at most `reach`."""
        flat, (low, high) = points.reshape(3, -1), self._extents
        near = ((low < flat.max(1) + reach) & (high > flat.min(1) - reach)).all(1)
        beyond = self._local(flat, near)
        outside = np.maximum(beyond, 0)
        gaps = np.sqrt((outside * outside).sum(1)) + np.minimum(beyond.max(1), 0)
        return np.asarray(gaps.min(0, initial=reach).reshape(points.shape[1:]))

    def tops(self, x: Array, z: Array, lowest: float, highest: float) -> Array:
        """(N,) the height of the furniture at each place, where it is within a range, and otherwise 0."""
        top = self._extents[1][:, 1]
        near = self.bears & (top > lowest) & (top < highest)
        offsets = vec.stack(x, 0.0, z) - self.middles[near, :, None] * vec.column((1, 0, 1))
        over = (np.abs(self.axes[near] @ offsets) <= self.halves[near, :, None] + 1e-3).all(1)
        return np.asarray((over * top[near, None]).max(0, initial=0.0))

    def from_neighbours(self, points: Array) -> Array:
        """The level distance (...) from points (3, ...) to the nearest other person's root."""
        apart = vec.length(points[::2, ..., None] - self.neighbours.reshape(2, *[1] * (points.ndim - 1), -1))
        return np.asarray(apart.min(-1, initial=np.inf))


@dataclass(frozen=True, eq=False)
class Surroundings:
    """Of one character, through the times for which it is solved."""

    name: str
    times: Array
    obstacles: Sequence[Obstacle]
    middles: Array  # (2, N) of a circle on the floor that each obstacle never leaves
    radii: Array  # (N,)
    others: Others

    @cached_property
    def _courses(self) -> Array:
        return np.asarray(self.others.courses[[name != self.name for name in self.others.names]])

    def nearest(self, x: Array, z: Array) -> Array:
        """Metres (T,) to the nearest other person from a root that is there at each of `others.times`."""
        return np.asarray(np.hypot(self._courses[:, 0] - x, self._courses[:, 1] - z).min(0, initial=np.inf))

    def room(self, time: float, root: Array, heading: float) -> Room:
        """About a root (3,)."""
        index, undo = int(np.searchsorted(self.times, time)), quat.to_matrix(quat.about(vec.Y, -heading))
        rows = [np.zeros((0, 16))]
        for each in np.flatnonzero(vec.length(self.middles - root[::2, None]) < self.radii + _NEAR):
            obstacle = self.obstacles[int(each)]
            position, rotation = (part.take(index, 1, mode="clip") for part in obstacle.frame)
            matrix, (low, high) = undo @ quat.to_matrix(rotation), obstacle.boxes
            own = np.empty((low.shape[1], 16))
            own[:, :9], own[:, 9:12] = matrix.T.ravel(), undo @ (position - root) + (matrix @ (low + high) / 2).T
            own[:, 12:15], own[:, 15] = (high - low).T / 2, obstacle.bears
            rows.append(own)
        table = np.concatenate(rows)
        people = self._courses.take(np.searchsorted(self.others.times, time), 2, mode="clip").T
        places = (undo @ vec.stack(people[0] - root[0], 0.0, people[1] - root[2]))[::2]
        near = vec.length(places) < CHOICE.company
        situations = _situations(places[:, near], people[2, near] - heading)
        boxes = table[:, :9].reshape(-1, 3, 3), table[:, 9:12], table[:, 12:15]
        return Room(*boxes, table[:, 15] > 0, places[:, near], situations)


def _situations(places: Array, headings: Array) -> frozenset[str]:
    """From where the neighbours are (2, N) and which way they face, in the root's frame."""
    distance = vec.length(places)
    towards = places / np.maximum(distance, 1e-6)
    if ((np.sin(headings) * towards[0] + np.cos(headings) * towards[1] < _FACING) & (towards[1] > -_FACING)).any():
        return frozenset({"company"})
    in_line = (distance < CHOICE.queue) & (np.abs(towards[1]) > _IN_LINE) & (np.cos(headings) > _IN_LINE)
    return frozenset({"queue" if in_line.any() else "alone"})
