"""Points, segments and triangles. Here, as in meshes, x, y and z are the last axis."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from animatricks.core.maths import Array

_TINY = 1e-12
_PAIRS = 100_000  # of a point and a triangle at a time


def dot(a: Array, b: Array) -> Array:
    return np.asarray(np.einsum("...i,...i->...", a, b))


def norm(a: Array) -> Array:
    return np.asarray(np.sqrt(dot(a, a)))


def unit(a: Array) -> Array:
    return np.asarray(a / np.maximum(norm(a), _TINY)[..., None])


def transformed(matrices: Array, points: Array) -> Array:
    """(..., N, 3) through (..., 4, 4)."""
    return np.asarray(points @ matrices[..., :3, :3].swapaxes(-1, -2) + matrices[..., None, :3, 3])


def gap_to_box(points: Array, low: Array, high: Array) -> Array:
    return norm(points - points.clip(low, high))


def gap_to_segment(points: Array, start: Array, end: Array) -> Array:
    along = end - start
    share = (dot(points - start, along) / np.maximum(dot(along, along), _TINY)).clip(0, 1)
    return norm(points - start - share[..., None] * along)


def gap_between_segments(a: Array, b: Array, c: Array, d: Array) -> Array:
    """From a-b to c-d."""
    u, v, w = b - a, d - c, a - c
    uu, vv, uv, uw, vw = dot(u, u) + _TINY, dot(v, v) + _TINY, dot(u, v), dot(u, w), dot(v, w)
    s = ((uv * vw - vv * uw) / np.maximum(uu * vv - uv**2, _TINY)).clip(0, 1)
    t = ((uv * s + vw) / vv).clip(0, 1)
    s = ((uv * t - uw) / uu).clip(0, 1)
    return norm(w + s[..., None] * u - t[..., None] * v)


def _batches(count: int, triangles: Array) -> Iterator[slice]:
    step = max(_PAIRS // len(triangles), 1)
    return (slice(first, first + step) for first in range(0, count, step))


def depths_inside(points: Array, triangles: Array) -> Array:
    """How far each of (N, 3) is below a surface (F, 3 corners, 3); 0 outside. Small holes in it do no harm."""
    depths = np.zeros(len(points))
    for batch in _batches(len(points), triangles):
        a, b, c = (unit(triangles[:, corner] - points[batch, None]) for corner in range(3))
        winding = np.arctan2(dot(a, np.cross(b, c)), 1 + dot(a, b) + dot(b, c) + dot(c, a)).sum(1) / (2 * np.pi)
        inside = np.flatnonzero(np.abs(winding) > 0.6) + batch.start
        depths[inside] = _gap_to_triangles(points[inside, None], triangles).min(1)
    return depths


def _gap_to_triangles(points: Array, triangles: Array) -> Array:
    a, b, c = triangles.swapaxes(0, 1)
    normals, edges = unit(np.cross(b - a, c - a)), ((a, b), (b, c), (c, a))
    over_face = np.all([dot(points - start, np.cross(normals, end - start)) > 0 for start, end in edges], 0)
    to_edge = np.min([gap_to_segment(points, start, end) for start, end in edges], 0)
    return np.where(over_face, np.abs(dot(points - a, normals)), to_edge)


def pierces(starts: Array, ends: Array, triangles: Array) -> Array:
    """Whether each segment, from (N, 3) to (N, 3), passes through any of the triangles."""
    a, b, c = triangles.swapaxes(0, 1)
    normals = np.cross(b - a, c - a)
    offsets, found = dot(a, normals), np.zeros(len(starts), bool)
    for batch in _batches(len(starts), triangles):
        before, after = starts[batch] @ normals.T - offsets, ends[batch] @ normals.T - offsets
        rows, faces = np.nonzero(before * after < 0)
        share = before[rows, faces] / (before - after)[rows, faces]
        rows = rows + batch.start
        hits = starts[rows] + share[:, None] * (ends - starts)[rows]
        sides = [dot(np.cross((q - p)[faces], hits - p[faces]), normals[faces]) for p, q in ((a, b), (b, c), (c, a))]
        found[rows[np.min(sides, 0) >= 0]] = True
    return found
