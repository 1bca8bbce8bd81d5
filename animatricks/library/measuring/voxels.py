"""A mesh as a coarse grid of cells, each of which knows the exact extent of what is in it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from animatricks.core.maths import Array, Vec3, vec

_MOST_CELLS, _FINEST = 44, 0.03  # along one side; metres, for anything larger than a prop
_SAMPLES = 12  # on a cell's area


@dataclass(frozen=True, eq=False)
class Voxels:
    """Arrays are indexed [x, y, z]."""

    solid: Array  # on the surface, or enclosed by it
    low: Array  # (..., 3) of what is in each solid cell
    high: Array
    cell: Array  # (3,) metres

    def tops(self, headroom: float) -> Array:
        """The height of each solid cell that has so much free space above it, and NaN for the others."""
        covered = np.zeros_like(self.solid)
        for step in range(1, 1 + max(round(headroom / self.cell[1]), 1)):
            covered[:, :-step] |= self.solid[:, step:]
        return np.where(self.solid & ~covered, self.high[..., 1], np.nan)

    def boxes(self) -> list[tuple[Vec3, Vec3]]:
        """Few boxes that together fill the solid cells."""
        left, found = self.solid.copy(), []
        for start in np.argwhere(self.solid):
            if not left[tuple(start)]:
                continue
            stop = start + 1
            for axis in (0, 2, 1):
                while (
                    stop[axis] < left.shape[axis]
                    and left[tuple(map(slice, start, stop + np.eye(3, dtype=int)[axis]))].all()
                ):
                    stop[axis] += 1
            block = tuple(map(slice, start, stop))
            left[block] = False
            found.append((vec.as_tuple(self.low[block].min((0, 1, 2))), vec.as_tuple(self.high[block].max((0, 1, 2)))))
        return found


def voxelise(triangles: Array) -> Voxels:
    """`triangles` is (F, 3 corners, 3), in metres."""
    from scipy.ndimage import binary_fill_holes

    corner, size = triangles.min((0, 1)), np.ptp(triangles, axis=(0, 1)) + 1e-6
    shape = np.ceil(size / min(_FINEST, size.max() / 8)).clip(1, _MOST_CELLS).astype(int)
    cell = size / shape
    points = _samples((triangles - corner) / cell)
    index = tuple(points.astype(int).clip(0, shape - 1).T)
    low, high = np.full((*shape, 3), np.inf), np.full((*shape, 3), -np.inf)
    np.minimum.at(low, index, corner + points * cell)
    np.maximum.at(high, index, corner + points * cell)
    surface = np.isfinite(low[..., 0])
    solid = binary_fill_holes(surface)
    inside = np.argwhere(solid & ~surface)
    low[solid & ~surface], high[solid & ~surface] = corner + inside * cell, corner + (inside + 1) * cell
    return Voxels(solid, low, high, cell)


def _samples(triangles: Array) -> Array:
    """Points (N, 3) along the edges and all over the faces, where a cell is 1 across."""
    starts, edges = triangles.reshape(-1, 3), (np.roll(triangles, -1, 1) - triangles).reshape(-1, 3)
    counts = np.ceil(2 * np.linalg.norm(edges, axis=1)).astype(int).clip(1)
    edge = np.repeat(np.arange(len(edges)), counts)
    along = (np.arange(len(edge)) - (counts.cumsum() - counts)[edge]) / counts[edge]
    areas = np.linalg.norm(np.cross(edges[::3], edges[1::3]), axis=1) / 2
    face = np.repeat(np.arange(len(triangles)), (_SAMPLES * areas).astype(int))
    # Steps by the plastic number spread evenly, and are the same every time.
    shares = np.outer(np.arange(len(face)), (0.7548776662466927, 0.5698402909980532)) % 1
    u, v = np.where(shares.sum(1) > 1, 1 - shares.T, shares.T)[..., None]
    a, b, c = triangles[face].swapaxes(0, 1)
    return np.concatenate([starts[edge] + along[:, None] * edges[edge], a + u * (b - a) + v * (c - a)])
