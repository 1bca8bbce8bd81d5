"""The obstacles as shapes, and distances to them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import shapely
from shapely import Geometry

from animatricks.core.maths import Array, Vec2

FAR = 1000.0  # the clearance of an empty floor
_MANY = 60  # obstacles, from which an index repays its cost
_THINNEST = 1e-3


@dataclass(frozen=True)
class Obstacle:
    name: str
    outline: tuple[Vec2, ...]  # a polygon, wound either way


@lru_cache(maxsize=16384)
def _shape(outline: tuple[Vec2, ...]) -> Geometry:
    """An outline with no area, such as that of a flat panel, still stands in the way."""
    if len(outline) >= 3 and (polygon := shapely.Polygon(outline)).is_valid:
        return polygon
    drawn = shapely.make_valid(shapely.Polygon(outline)) if len(outline) >= 3 else shapely.MultiPoint(outline)
    return drawn.convex_hull.buffer(_THINNEST, cap_style="square", join_style="mitre")


class Floor:
    """Points here are point-major, (N, 2), as shapely takes them."""

    def __init__(self, obstacles: Sequence[Obstacle]) -> None:
        ordered = sorted((each for each in obstacles if each.outline), key=lambda each: (each.name, each.outline))
        self.names = [each.name for each in ordered]
        self.shapes: Array = np.array([_shape(each.outline) for each in ordered], object)
        self._index = shapely.STRtree(self.shapes) if len(ordered) > _MANY else None

    @cached_property
    def solid(self) -> Geometry:
        return shapely.union_all(self.shapes)

    def clearance(self, points: Array) -> Array:
        if not self.names:
            return np.full(len(points), FAR)
        if self._index is None:
            return np.asarray(shapely.distance(self.solid, shapely.points(points)))
        return np.asarray(self._index.query_nearest(shapely.points(points), return_distance=True, all_matches=False)[1])

    def distances(self, geometry: Geometry) -> Array:
        """From each obstacle."""
        return np.asarray(shapely.distance(self.shapes, geometry), float)

    def names_within(self, geometry: Geometry, reach: float) -> list[str]:
        if self._index is None:
            return sorted({self.names[index] for index in np.flatnonzero(self.distances(geometry) <= reach)})
        return sorted({self.names[index] for index in self._index.query(geometry, "dwithin", reach)})


def rings(area: Geometry) -> list[Array]:
    """Each boundary as (N, 2) corners, not closed, with the area on its left."""
    parts = [shapely.geometry.polygon.orient(part) for part in shapely.get_parts(area) if not part.is_empty]
    return [shapely.get_coordinates(ring)[:-1] for part in parts for ring in shapely.get_rings(part)]


def legs(origin: Array, targets: Array) -> Array:
    """Straight lines from one point to each of (N, 2)."""
    return np.asarray(shapely.linestrings(np.stack([np.broadcast_to(origin, targets.shape), targets], 1)))


def lengths(vectors: Array) -> Array:
    return np.asarray(np.hypot(vectors[..., 0], vectors[..., 1]))
