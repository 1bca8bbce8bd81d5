"""Polygons as triangles."""

from __future__ import annotations

import numpy as np

from animatricks.core.errors import needing
from animatricks.core.maths import Array


def triangulate(corners: Array, faces: Array) -> tuple[Array, Array]:
    """Triangles (F, 3) of indices into `corners` (N, 3), and each one's face. `faces` holds first corner and count."""
    triangles, owners = [np.zeros((0, 3), int)], [np.zeros(0, int)]
    for sides in np.unique(faces[faces[:, 1] > 2, 1]):
        which = np.flatnonzero(faces[:, 1] == sides)
        rings = faces[which, :1] + np.arange(sides)
        fans = np.stack([np.repeat(rings[:, :1], sides - 2, 1), rings[:, 1:-1], rings[:, 2:]], -1)
        areas = np.cross(corners[fans[..., 1]] - corners[fans[..., 0]], corners[fans[..., 2]] - corners[fans[..., 0]])
        normals = areas.sum(1)
        # A fan serves unless one of its triangles is turned over, as in a concave face.
        concave = (np.einsum("ftk,fk->ft", areas, normals) < 0).any(1)
        if sides == 4:  # the other diagonal; earcut would leave out half of a twisted quad
            fans[concave], concave = rings[concave][:, [[1, 2, 3], [1, 3, 0]]], np.zeros_like(concave)
        triangles.append(fans[~concave].reshape(-1, 3))
        owners.append(np.repeat(which[~concave], sides - 2))
        for face, ring, normal in zip(which[concave], rings[concave], normals[concave]):
            triangles.append(ring[_ears(corners[ring], normal)])
            owners.append(np.full(len(triangles[-1]), face))
    order = np.argsort(np.concatenate(owners), kind="stable")
    return np.concatenate(triangles)[order], np.concatenate(owners)[order]


def _ears(points: Array, normal: Array) -> Array:
    """Triangles (F, 3) of a ring (N, 3), anticlockwise about `normal`."""
    with needing("mapbox-earcut", "reading concave faces", "Export it as triangles"):
        from mapbox_earcut import triangulate_float64

    across = np.cross(normal, np.eye(3)[np.abs(normal).argmin()])
    axes = np.stack([across, np.cross(normal, across)], 1)
    flat = points @ (axes / np.linalg.norm(axes, axis=0))
    return np.reshape(triangulate_float64(flat, np.array([len(flat)], np.uint32)), (-1, 3))
