"""Distances to a mesh, from a grid. The mesh need not be closed, nor its faces turned outwards."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from scipy import ndimage

from animatricks.core.maths import Array, Vec3, vec

_CELL = 0.005  # metres
_MARGIN = 0.03  # metres of grid round the mesh
_WINDOW, _WINDOW_STEP = 0.19, 0.08  # a large mesh has a grid so far round a hand, at places so far apart
_WHOLE = 0.007  # cubic metres of grid up to which one serves the whole mesh


@dataclass(frozen=True, eq=False)
class DistanceField:
    origin: Array  # (3, 1)
    distances: Array  # (X, Y, Z), negative inside

    def at(self, points: Array) -> Array:
        """(...) for points (3, ...)."""
        cells = (points.reshape(3, -1) - self.origin) / _CELL
        inside = cells.clip(0, np.array(self.distances.shape)[:, None] - 1)
        within = ndimage.map_coordinates(self.distances, inside, order=1, mode="nearest")
        return np.asarray(within + _CELL * vec.length(cells - inside)).reshape(points.shape[1:])


@dataclass(frozen=True, eq=False)
class Surface:
    """A thing's mesh, in its own space."""

    triangles: Array  # (F, 3 corners, 3)

    @cached_property
    def bounds(self) -> tuple[Array, Array]:
        return self.triangles.min((0, 1)), self.triangles.max((0, 1))

    def field_near(self, place: Array) -> DistanceField:
        """One that holds for a hand at this place (3,)."""
        low, high = self.bounds[0] - _MARGIN, self.bounds[1] + _MARGIN
        if np.prod(high - low) > _WHOLE:
            centre = np.round(place.clip(low, high) / _WINDOW_STEP) * _WINDOW_STEP
            low, high = np.maximum(low, centre - _WINDOW), np.minimum(high, centre + _WINDOW)
        return _field(self, vec.as_tuple(low), vec.as_tuple(high))

    @cached_property
    def points(self) -> Array:
        """(3, N) all over it, about a centimetre apart."""
        return _scattered(self.triangles, *self.bounds, 2 * _CELL).T


def _scattered(triangles: Array, low: Array, high: Array, spacing: float) -> Array:
    """Points (N, 3) on the triangles that meet a box, in rows along each one's two longer sides."""
    triangles = triangles[((triangles.min(1) <= high) & (triangles.max(1) >= low)).all(1)]
    sides = np.linalg.norm(np.roll(triangles, 1, 1) - np.roll(triangles, 2, 1), axis=2)  # opposite each corner
    order = (sides.argmin(1)[:, None] + np.arange(3)) % 3
    apex, left, right = np.take_along_axis(triangles, order[..., None], 1).swapaxes(0, 1)
    rows, columns = (np.ceil(each / spacing).astype(int).clip(1) + 1 for each in (sides.max(1), sides.min(1)))
    owner = np.repeat(np.arange(len(triangles)), rows * columns)
    row, column = np.divmod(np.arange(len(owner)) - (np.cumsum(rows * columns) - rows * columns)[owner], columns[owner])
    down, across = (row / (rows[owner] - 1))[:, None], (column / (columns[owner] - 1))[:, None]
    return np.asarray(apex[owner] + down * ((left - apex)[owner] + across * (right - left)[owner]))


@lru_cache(maxsize=32)
def _field(surface: Surface, low: Vec3, high: Vec3) -> DistanceField:
    origin, shape = np.array(low), np.ceil(np.subtract(high, low) / _CELL).astype(int) + 1
    points = (_scattered(surface.triangles, origin, np.array(high), 0.9 * _CELL) - origin) / _CELL
    points = points[((points > -0.5) & (points < shape - 0.5)).all(1)]
    if not len(points):
        return DistanceField(origin[:, None], np.full((2, 2, 2), _WINDOW, np.float32))
    # Each cell that the mesh crosses remembers a point of it, which makes distances finer than the cells.
    cells, is_empty, kept = tuple(points.round().astype(int).T), np.ones(shape, bool), np.zeros((3, *shape), np.float32)
    is_empty[cells], kept[:, *cells] = False, points.T
    nearest = ndimage.distance_transform_edt(is_empty, return_distances=False, return_indices=True)
    distances = _CELL * vec.length(kept[:, *nearest] - np.indices(shape, np.float32))
    rooms = ndimage.label(is_empty)[0]
    walls = np.concatenate([rooms.take([0, -1], axis).ravel() for axis in range(3)])
    is_inside = is_empty & ~np.isin(rooms, np.unique(walls))
    return DistanceField(origin[:, None], np.where(is_inside, -distances, distances).astype(np.float32))
