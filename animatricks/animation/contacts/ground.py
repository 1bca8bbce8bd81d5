"""What a body can rest on: the floor, and the tops of the furniture."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.ndimage import map_coordinates

from animatricks.animation.contacts.profiles import (
    SURFACE,
)
from animatricks.animation.ik import Frame
from animatricks.core.maths import Array, Vec3, quat, vec
from animatricks.core.model.terrain import Terrain


@dataclass(frozen=True, eq=False)
class Ground:
    terrain: Terrain | None
    solids: Sequence[tuple[Frame, Array]]  # the frame of each upright piece, and its boxes (2, 3, parts)
    centre: Vec3  # of the part that is asked about; the terrain is sampled once round it, on its level

    @cached_property
    def _grid(self) -> Array | None:
        if self.terrain is None:
            return None
        steps = np.arange(-SURFACE.cells, SURFACE.cells + 1) * SURFACE.cell
        x, z = np.meshgrid(self.centre[0] + steps, self.centre[2] + steps, indexing="ij")
        return self.terrain.near(self.centre[1]).heights(x, z)

    def floor(self, points: Array) -> Array:
        """Heights (...) under points (3, ...)."""
        if self._grid is None:
            return np.zeros(points.shape[1:])
        cells = [(points[axis] - self.centre[axis]) / SURFACE.cell + SURFACE.cells for axis in (0, 2)]
        return np.asarray(map_coordinates(self._grid, cells, order=1, mode="nearest"))

    def tilt(self, point: Array) -> Array:
        """The rotation (4, 1) from level to the floor's slope at a point (3, 1)."""
        left, right, ahead, behind = self.floor(
            point + SURFACE.slope_span * np.array([[1, -1, 0, 0], [0] * 4, [0, 0, 1, -1]])
        )
        return quat.between(vec.column(vec.Y), vec.column((right - left, 2 * SURFACE.slope_span, behind - ahead)))

    def lowest(self, skin: Array, at: Array) -> Array:
        """The height (T,) of the lowest of some skin (3, points, T), as if the floor were as level as `at` (3, T)."""
        return np.asarray((skin[1] - self.floor(skin)).min(0) + self.floor(at))

    def under(self, points: Array, ceiling: float) -> Array:
        """Heights (...) of the highest top under points (3, ...) that is no higher than `ceiling`."""
        return self._tops(points, ceiling, by_top=True)

    def rise(self, points: Array, level: float) -> Array:
        """Metres by which whatever is at each point stands above a surface's `level`; negative beyond its edge."""
        return self._tops(points, level + SURFACE.headroom, by_top=False) - level

    def _tops(self, points: Array, ceiling: float, by_top: bool) -> Array:
        """Of the boxes whose top, or else whose underside, is below the `ceiling`."""
        flat = points.reshape(3, -1)
        tops = self.floor(flat)
        for (position, rotation), boxes in self.solids:
            x, _, z = quat.rotate(quat.inverse(rotation), flat - position)
            low, high = boxes[..., boxes[int(by_top), 1] + position[1, 0] <= ceiling, None]
            over = (low[0] <= x) & (x <= high[0]) & (low[2] <= z) & (z <= high[2])
            tops = np.maximum(tops, np.where(over, high[1] + position[1, 0], -np.inf).max(0, initial=-np.inf))
        return tops.reshape(points.shape[1:])
