"""What a hand must not pass through, and a falling body lands on: boxes at fixed places."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product

import numpy as np

from animatricks.animation.ik import Frame
from animatricks.core.maths import Array, Quat, Vec3, quat, vec
from animatricks.core.maths.spatial import Box, SpatialHash


@dataclass(frozen=True, eq=False)
class Solid:
    position: Vec3
    rotation: Quat
    boxes: Array  # (2, 3, parts) in its own space
    radius: float  # from its position

    @cached_property
    def extent(self) -> tuple[list[float], list[float]]:
        """Its least x, y and z in the world, and its greatest."""
        low, high = self.boxes[0].min(1, initial=self.radius), self.boxes[1].max(1, initial=-self.radius)
        corners = quat.carry(np.array(self.position), self.rotation, np.array(list(product(*zip(low, high)))).T)
        return corners.min(1).tolist(), corners.max(1).tolist()

    @cached_property
    def undoing(self) -> Frame:
        """Its position and its inverse rotation, which take points into its own space."""
        return np.array(self.position)[:, None], quat.inverse(self.rotation)


def _square(centre: Vec3 | list[float], half: float) -> Box:
    return centre[0] - half, centre[2] - half, centre[0] + half, centre[2] + half


@dataclass(frozen=True, eq=False)
class Solids:
    _by_name: Mapping[str, Solid] = field(default_factory=dict)
    _index: SpatialHash[str] = field(default_factory=SpatialHash)

    def updated(self, solids: Mapping[str, Solid]) -> Solids:
        """With these added, or moved."""
        index = self._index.copy()
        for name, solid in solids.items():
            index.put(name, _square(solid.position, solid.radius))
        return Solids({**self._by_name, **solids}, index)

    def without(self, names: Collection[str]) -> Solids:
        return Solids({name: solid for name, solid in self._by_name.items() if name not in names}, self._index)

    def _near(self, centre: Vec3 | list[float], reach: float) -> list[Solid]:
        found = (self._by_name[name] for name in self._index.touching(_square(centre, reach)) if name in self._by_name)
        return [each for each in found if math.dist(centre, each.position) < reach + each.radius]

    def within(self, centre: Vec3, reach: float) -> list[tuple[Frame, Array]]:
        """The frame and the boxes of each that may come within so many metres."""
        near = self._near(centre, reach)
        return [((np.array(x.position)[:, None], np.array(x.rotation)[:, None]), x.boxes) for x in near]

    def clearance(self, points: Array, reach: float = 0.1) -> Array:
        """Each point's (3, N) distance from the nearest, negative inside it, and at most `reach`."""
        gaps = np.full(points.shape[1], reach)
        (x0, y0, z0), (x1, y1, z1) = (points.min(1) - reach).tolist(), (points.max(1) + reach).tolist()
        for solid in filter(None, map(self._by_name.get, self._index.touching((x0, z0, x1, z1)))):
            low, high = solid.extent
            if low[0] < x1 and high[0] > x0 and low[1] < y1 and high[1] > y0 and low[2] < z1 and high[2] > z0:
                position, inverse = solid.undoing
                np.minimum(
                    gaps, vec.gaps_to_boxes(quat.rotate(inverse, points - position), solid.boxes, reach), out=gaps
                )
        return gaps
