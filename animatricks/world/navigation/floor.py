"""The obstacles as shapes, and distances to them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import shapely
from shapely import Geometry

from animatricks.core.maths import Array, Vec2

FAR = 1000.0  # the clearance of an empty floor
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


@lru_cache(maxsize=64)
def _clearance(index: shapely.STRtree, points: bytes) -> Array:
    """Each layout of an action asks about the same places again."""
    places = shapely.points(np.frombuffer(points).reshape(-1, 2))
    return np.asarray(index.query_nearest(places, return_distance=True, all_matches=False)[1])


class Floor:
    """Points here are point-major, (N, 2), as shapely takes them."""

    def __init__(self, obstacles: Iterable[Obstacle]) -> None:
        ordered = sorted((each for each in obstacles if each.outline), key=lambda each: (each.name, each.outline))
        self.names = [each.name for each in ordered]
        self.shapes: Array = np.array([_shape(each.outline) for each in ordered], object)
        self.index = shapely.STRtree(self.shapes)

    @cached_property
    def solid(self) -> Geometry:
        return shapely.union_all(self.shapes)

    @cached_property
    def boundary(self) -> Geometry:
        return self.solid.boundary

    def clearance(self, points: Array) -> Array:
        if not self.names:
            return np.full(len(points), FAR)
        return _clearance(self.index, np.asarray(points, float).tobytes()).copy()

    def distances(self, geometry: Geometry) -> Array:
        """From each obstacle."""
        return np.asarray(shapely.distance(self.shapes, geometry), float)

    def names_within(self, geometry: Geometry, reach: float) -> list[str]:
        return sorted({self.names[index] for index in self.index.query(geometry, "dwithin", reach)})


def sides(areas: Geometry | Array) -> tuple[Array, Array, Array]:
    """Each corner (N, 2) of their boundaries, the one before it and the one after, with the area on the left."""
    rings, parts = shapely.get_rings(shapely.get_parts(areas), return_index=True)
    points, ring = shapely.get_coordinates(rings, return_index=True)
    is_corner = np.diff(ring, append=-1) == 0  # a ring ends with its first point again
    points, ring = points[is_corner], ring[is_corner]
    first, count = np.searchsorted(ring, ring), np.bincount(ring)[ring]
    is_outer = np.diff(parts, prepend=-1) != 0
    step = np.where(shapely.is_ccw(rings) == is_outer, 1, -1)[ring]
    place = np.arange(len(points)) - first
    return points, points[first + (place - step) % count], points[first + (place + step) % count]


def legs(origin: Array, targets: Array) -> Array:
    """Straight lines from one point to each of (N, 2)."""
    return np.asarray(shapely.linestrings(np.stack([np.broadcast_to(origin, targets.shape), targets], 1)))


def lengths(vectors: Array) -> Array:
    return np.asarray(np.hypot(vectors[..., 0], vectors[..., 1]))
