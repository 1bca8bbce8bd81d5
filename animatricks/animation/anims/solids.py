"""What a hand must not pass through, and a falling body lands on: boxes at fixed places."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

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
        gaps, low, high = np.full(points.shape[1], reach), points.min(1), points.max(1)
        for solid in self._near(((low + high) / 2).tolist(), math.dist(low, high) / 2 + reach):
            local = quat.rotate(quat.inverse(solid.rotation), points - np.array(solid.position)[:, None])
            np.minimum(gaps, vec.gaps_to_boxes(local, solid.boxes, reach), out=gaps)
        return gaps
