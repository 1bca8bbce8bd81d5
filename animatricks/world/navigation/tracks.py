"""Where someone is through time, as far as that is settled."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from animatricks.core.maths import Array, Vec2, curves
from animatricks.core.model.terrain import STOREY

TICK = 0.05  # seconds between a track's points
_NOWHERE = 1e5


@dataclass(frozen=True, eq=False)
class Track:
    """Before its start it is at its first point. After its end it stays at its last, until it is `gone`."""

    start: float
    points: Array  # (2, N): x and z at each tick
    gone: float = math.inf
    bulk: float = 0.0  # metres of radius beyond a person's, which every distance from it leaves out
    absent: Array | None = None  # (N,) of bool: out of the scene, and in nobody's way. None for never
    heights: Array | None = None  # (N,) of the ground that it is on, where that has several levels

    @cached_property
    def times(self) -> Array:
        return self.start + TICK * np.arange(self.points.shape[1])

    @property
    def end(self) -> float:
        return float(self.times[-1])

    @cached_property
    def last(self) -> Vec2:
        return float(self.points[0, -1]), float(self.points[1, -1])

    @cached_property
    def bounds(self) -> tuple[float, float, float, float]:
        """The least x and z, and the greatest, with its bulk, until it is gone."""
        points = self.points[:, : 2 + np.searchsorted(self.times, self.gone)]
        (x0, z0), (x1, z1) = (points.min(1) - self.bulk).tolist(), (points.max(1) + self.bulk).tolist()
        return x0, z0, x1, z1

    def at(self, times: Array, level: Array | float | None = None) -> Array:
        """(2, T). It is far away while it is absent, and while it is on another level than one at that height."""
        points = curves.interpolate(self.times, self.points, times)
        if self.absent is not None:
            points = np.where(self.is_absent(times), _NOWHERE, points)
        if level is not None and self.heights is not None:
            points = np.where(np.abs(np.interp(times, self.times, self.heights) - level) > STOREY, _NOWHERE, points)
        return np.where(times > self.gone, _NOWHERE, points) if self.gone < math.inf else points

    def is_level_with(self, height: float) -> bool:
        """Whether it ends on the same level as someone whose feet are at that height."""
        return self.heights is None or abs(float(self.heights[-1]) - height) <= STOREY

    def is_ever_level_with(self, height: float) -> bool:
        return self.heights is None or bool(np.abs(self.heights - height).min() <= STOREY)

    def is_absent(self, times: Array) -> Array:
        """(T,). Between two ticks it is present if it is at either."""
        return np.zeros(len(times), bool) if self.absent is None else np.interp(times, self.times, self.absent) == 1

    def in_sight_from(self, time: float) -> float:
        """That time if it is in the scene then, or else the next at which it is; infinite if there is none yet."""
        if self.absent is None or not self.is_absent(np.array([time]))[0]:
            return time
        return float(self.times[(self.times > time) & ~self.absent].min(initial=math.inf))

    def only(self, ticks: Array | slice) -> Track:
        """With only some of its points, from the same start."""
        absent, heights = (None if each is None else each[ticks] for each in (self.absent, self.heights))
        return replace(self, points=self.points[:, ticks], absent=absent, heights=heights)

    def with_absence(self, absent: Array) -> Track:
        """From (N,) of bool. If it ends absent, it is gone."""
        if not absent.any():
            return self
        gone = self.times[~absent].max(initial=self.start - 2 * TICK) + TICK if absent[-1] else self.gone
        return replace(self, absent=absent, gone=float(gone))

    def moves_after(self, time: float) -> bool:
        ahead = self.points[:, self.times >= time]
        return bool(ahead.size) and float(np.ptp(ahead, axis=1).max()) > 0.02

    def is_near(self, other: Track, distance: float) -> bool:
        """Whether the two could ever come this close, by their bounds alone."""
        (x0, z0, x1, z1), (other_x0, other_z0, other_x1, other_z1) = self.bounds, other.bounds
        return max(x0 - other_x1, other_x0 - x1, z0 - other_z1, other_z0 - z1) < distance

    def gaps(self, other: Track) -> tuple[Array, Array]:
        """Times from its start until both are at rest or one is gone, and the distance between them at each."""
        last = min(max(self.end, other.end) + 1.5 * TICK, self.gone, other.gone)
        times = np.arange(self.start, max(last, self.start + TICK / 2), TICK)
        level = None if self.heights is None else np.interp(times, self.times, self.heights)
        gaps = np.hypot(*(self.at(times) - other.at(times, level))) - self.bulk - other.bulk
        return times, gaps if self.absent is None else np.where(self.is_absent(times), _NOWHERE, gaps)

    def meets(self, other: Track, apart: float) -> float | None:
        """When it first comes nearer than `apart`, and nearer than the two began."""
        if not self.is_near(other, apart):
            return None
        times, gaps = self.gaps(other)
        close = gaps < min(apart, gaps[0] - 0.04)
        return float(times[close.argmax()]) if close.any() else None
