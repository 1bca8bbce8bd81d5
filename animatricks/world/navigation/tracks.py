"""Where someone is through time, as far as that is settled."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from animatricks.core.maths import Array, Vec2, curves

TICK = 0.05  # seconds between a track's points
_NOWHERE = 1e5


@dataclass(frozen=True, eq=False)
class Track:
    """Before its start it is at its first point. After its end it stays at its last, until it is `gone`."""

    start: float
    points: Array  # (2, N): x and z at each tick
    gone: float = math.inf
    bulk: float = 0.0  # metres of radius beyond a person's, which every distance from it leaves out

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

    def at(self, times: Array) -> Array:
        """(2, T)."""
        points = curves.interpolate(self.times, self.points, times)
        return np.where(times > self.gone, _NOWHERE, points) if self.gone < math.inf else points

    def is_near(self, other: Track, distance: float) -> bool:
        """Whether the two could ever come this close, by their bounds alone."""
        (x0, z0, x1, z1), (other_x0, other_z0, other_x1, other_z1) = self.bounds, other.bounds
        return max(x0 - other_x1, other_x0 - x1, z0 - other_z1, other_z0 - z1) < distance

    def gaps(self, other: Track) -> tuple[Array, Array]:
        """Times from its start until both are at rest or one is gone, and the distance between them at each."""
        last = min(max(self.end, other.end) + 1.5 * TICK, self.gone, other.gone)
        times = np.arange(self.start, max(last, self.start + TICK / 2), TICK)
        return times, np.hypot(*(self.at(times) - other.at(times))) - self.bulk - other.bulk

    def meets(self, other: Track, apart: float) -> float | None:
        """When it first comes nearer than `apart`, and nearer than the two began."""
        if not self.is_near(other, apart):
            return None
        times, gaps = self.gaps(other)
        close = gaps < min(apart, gaps[0] - 0.04)
        return float(times[close.argmax()]) if close.any() else None
