"""A z-buffer over whole arrays: triangles become rows, rows become pixels, and the nearest wins.

Corners are homogeneous screen positions (x·w, y·w, w), so a triangle that passes behind the eye needs no cutting:
its three edge functions still say which pixels it covers.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from animatricks.core.maths import Array, vec

_BATCH = 400_000  # fragments at a time, which bounds memory whatever the overdraw
_ID_BITS = 32

# Given triangles (N,) and their corners' weights (3, N), which fragments are there at all.
Cutout = Callable[[Array, Array], Array]


@dataclass(frozen=True, eq=False)
class Raster:
    """Pixels are numbered row by row."""

    width: int
    drawn: Array  # (K,) the triangles that were not culled
    edges: Array  # (3 corners, 3, K) each corner's weight over w, as a·x + b·y + c
    keys: Array  # (pixels,) int64: nearness in the high half, index into `drawn` in the low; 0 where empty

    @property
    def nearness(self) -> Array:
        """(pixels,), 0 where nothing is drawn. Positive floats sort as their bits do, which the keys rely on."""
        return np.asarray((self.keys >> _ID_BITS).astype(np.int32).view(np.float32))

    def triangles_at(self, pixels: Array) -> Array:
        return np.asarray(self.drawn[self.keys[pixels].astype(np.int32)])

    def weights_at(self, pixels: Array) -> Array:
        """The corners' perspective-correct weights, (3, N)."""
        return _weights(self.edges, self.keys[pixels].astype(np.int32), *np.divmod(pixels, self.width))


def rasterise(
    points: Array,
    triangles: Array,
    size: tuple[int, int],
    *,
    nearness: Array | None = None,
    near: float = 0.0,
    two_sided: Array | bool = True,
    cut: Array | None = None,
    cutout: Cutout | None = None,
) -> Raster:
    """Draw triangles (3, F) of homogeneous points (3, V), with y downwards.

    The larger nearness wins. It is 1/w, unless a positive value (V,) is given for an orthographic view.
    Whatever has w below `near` is clipped. `cutout` is asked about fragments of the triangles marked in `cut`.
    """
    drawn, first_rows, row_counts = _cull(points, triangles, size, near)
    a, b, c = (points.take(corner[drawn], 1).astype(np.float64) for corner in triangles)
    edges = np.stack([vec.cross(b, c), vec.cross(c, a), vec.cross(a, b)])
    volume = vec.dot(edges[0], a)
    facing = (volume < -1e-12) | ((volume > 1e-12) & np.broadcast_to(two_sided, triangles.shape[1])[drawn])
    drawn, edges, volume = drawn[facing], edges[..., facing], volume[facing]
    owners, rows, lefts, counts = _spans(edges * np.sign(volume), first_rows[facing], row_counts[facing], size[0])
    edges /= volume
    plane = (edges if nearness is None else edges * nearness[triangles[:, drawn]][:, None]).sum(0)
    slopes = plane[0, owners]
    starts = slopes * (lefts + 0.5) + plane[1, owners] * (rows + 0.5) + plane[2, owners]
    slopes, starts = slopes.astype(np.float32), starts.astype(np.float32)
    is_cut = cut[drawn] if cut is not None and cut.any() else None

    keys = np.zeros(size[0] * size[1], np.int64)
    for batch in _batches(counts):
        count = counts[batch]
        offset = _count_up(count)
        owner, pixel = owners[batch].repeat(count), (rows[batch] * size[0] + lefts[batch]).repeat(count) + offset
        value = starts[batch].repeat(count) + slopes[batch].repeat(count) * offset.astype(np.float32)
        key = value.view(np.int32).astype(np.int64) << _ID_BITS | owner
        if near:
            key[value > 1 / near] = 0
        if cutout and is_cut is not None:
            asked = np.flatnonzero(is_cut[owner])
            weights = _weights(edges, owner[asked], *np.divmod(pixel[asked], size[0]))
            key[asked[~cutout(drawn[owner[asked]], weights)]] = 0
        np.maximum.at(keys, pixel, key)
    return Raster(size[0], drawn, edges, keys)


def _cull(points: Array, triangles: Array, size: tuple[int, int], near: float) -> tuple[Array, Array, Array]:
    """The triangles whose bounds hold a pixel's centre, with the first row and the number of rows of each."""
    ahead = points[2] > near
    corners_ahead = ahead[triangles]
    whole, kept = corners_ahead.all(0), corners_ahead.any(0)
    for axis, limit in enumerate(size):
        index = np.ceil(points[axis] / np.where(ahead, points[2], 1) - 0.5)
        corners = np.clip(np.nan_to_num(index), 0, limit).astype(np.int32)[triangles]
        first, after = corners.min(0) * whole, np.where(whole, corners.max(0), limit)
        kept &= after > first
    drawn = np.flatnonzero(kept)
    return drawn, first[drawn], (after - first)[drawn]


def _spans(edges: Array, first_rows: Array, row_counts: Array, width: int) -> tuple[Array, Array, Array, Array]:
    """For each row of each triangle: the triangle, the row, its first column and its number of pixels."""
    owners = np.arange(len(row_counts)).repeat(row_counts)
    rows = first_rows.repeat(row_counts) + _count_up(row_counts)
    left, right = np.zeros(len(rows)), np.full(len(rows), float(width))
    for a, b, c in edges:
        a = np.where(np.abs(a) < 1e-20, 1e-20, a)  # a level edge then shuts the whole row, or none of it
        crossing = (-b / a).repeat(row_counts) * (rows + 0.5) + (-c / a).repeat(row_counts)
        opens = (a > 0).repeat(row_counts)
        left, right = np.maximum(left, crossing * opens), np.minimum(right, np.where(opens, width, crossing))
    left, right = np.ceil(left - 0.5), np.ceil(right - 0.5)
    filled = np.flatnonzero(right > left)
    return owners[filled], rows[filled], left[filled].astype(np.int64), (right - left)[filled].astype(np.int64)


def _count_up(counts: Array) -> Array:
    """0 … n-1 for each n, joined."""
    return np.asarray(np.arange(counts.sum()) - (counts.cumsum() - counts).repeat(counts))


def _batches(counts: Array) -> Iterator[slice]:
    cuts = np.flatnonzero(np.diff(counts.cumsum() // _BATCH)).tolist()
    return map(slice, [0, *cuts], [*cuts, len(counts)])


def _weights(edges: Array, owners: Array, rows: Array, columns: Array) -> Array:
    x, y = columns + 0.5, rows + 0.5
    weights = np.array([a[owners] * x + b[owners] * y + c[owners] for a, b, c in edges], np.float32).clip(1e-20)
    return np.asarray(weights / weights.sum(0))
