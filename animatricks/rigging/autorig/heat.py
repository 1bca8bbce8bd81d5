"""Skin weights as the heat that reaches each vertex when one bone is kept warm and the rest cold.

The method is Baran and Popović's (2007). Whether a bone can be seen from a vertex is judged by its normal alone.
"""

from __future__ import annotations

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from animatricks.core.maths import Array, vec

_WELD = 1e-5  # heights; vertices that a seam has split must move together
_OUTSIDE = 3.0  # how many times further a bone counts, if the way to it leaves the surface
_INFLUENCES = 4


def heat_weights(points: Array, triangles: Array, bones: Array) -> tuple[Array, Array]:
    """Bone indices and weights, (V, 4) each, for points (3, V) and the bones' two ends (B, 2, 3)."""
    _, first, welded = np.unique(np.round(points / _WELD), axis=1, return_index=True, return_inverse=True)
    points, triangles = points[:, first], welded.ravel()[triangles]
    stiffness, areas, normals = _surface(points, triangles)
    distances = np.stack([_distance(points, normals, start, end) for start, end in bones], 1)
    nearest = distances <= 1.0001 * distances.min(1, keepdims=True)
    warming = areas / distances.min(1) ** 2
    sources = nearest / nearest.sum(1, keepdims=True) * warming[:, None]
    heat = splu((stiffness + sparse.diags(warming)).tocsc()).solve(sources).clip(0)
    order = np.argsort(-heat, 1)[:, : _INFLUENCES + 1]
    kept = np.take_along_axis(heat, order, 1)
    kept = kept[:, :-1] - kept[:, -1:] + (1e-9, 0, 0, 0)  # so that a bone fades out before it drops off the list
    weights = (kept / kept.sum(1, keepdims=True)).astype(np.float32)
    return np.where(weights > 0, order[:, :-1], 0).astype(np.int32)[welded.ravel()], weights[welded.ravel()]


def _surface(points: Array, triangles: Array) -> tuple[sparse.csr_matrix, Array, Array]:
    """The cotangent Laplacian, and each vertex's area (V,) and normal (3, V)."""
    count = points.shape[1]
    own, following, last = (np.roll(triangles, -shift, 1).ravel() for shift in range(3))
    one, other = points[:, following] - points[:, own], points[:, last] - points[:, own]
    crosses = vec.cross(one, other)
    cotangents = (vec.dot(one, other) / np.maximum(vec.length(crosses), 1e-14)).clip(0.02, 20) / 2
    links = sparse.coo_matrix((cotangents, (following, last)), (count, count)).tocsr()
    links = links + links.T
    areas = np.bincount(own, vec.length(crosses), count) / 6 + 1e-12
    outwards = np.sign(vec.dot(points[:, own], crosses).sum()) or 1.0  # a mirrored mesh is wound the other way
    normals = vec.unit(np.stack([np.bincount(own, row, count) for row in crosses])) * outwards
    return sparse.diags(np.ravel(links.sum(1))) - links, areas, normals


def _distance(points: Array, normals: Array, start: Array, end: Array) -> Array:
    bone, offsets = end - start, points - start[:, None]
    offsets = offsets - bone[:, None] * (bone @ offsets / max(bone @ bone, 1e-12)).clip(0, 1)
    inward = vec.dot(vec.unit(offsets), normals)
    return np.asarray(np.maximum(vec.length(offsets), 1e-3) * np.where(inward < -0.2, _OUTSIDE, 1.0))
