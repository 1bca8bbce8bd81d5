"""Polygons as triangles."""

from __future__ import annotations

import numpy as np

from animatricks.maths import Array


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
        for index in np.flatnonzero((np.einsum("ftk,fk->ft", areas, normals) < 0).any(1)):
            fans[index] = rings[index, _ears(corners[rings[index]], normals[index])]
        triangles.append(fans.reshape(-1, 3))
        owners.append(np.repeat(which, sides - 2))
    order = np.argsort(np.concatenate(owners), kind="stable")
    return np.concatenate(triangles)[order], np.concatenate(owners)[order]


def _ears(points: Array, normal: Array) -> Array:
    """Cuts off, one by one, corners that hold no other. Unlike a library's, it accepts any ring, however tangled."""
    left, cut = list(range(len(points))), []
    while len(left) > 2:
        choices = [[left[index - 2], left[index - 1], left[index]] for index in range(len(left))]
        cut.append(next((ear for ear in choices if _is_ear(points[ear], points[left], normal)), choices[0]))
        left.remove(cut[-1][1])
    return np.array(cut)


def _is_ear(corners: Array, others: Array, normal: Array) -> bool:
    edges = np.roll(corners, -1, 0) - corners
    inwards = np.einsum("pek,ek->pe", others[:, None] - corners, np.cross(normal, edges))
    own = (others[:, None] == corners).all(2).any(1)
    return bool(np.cross(edges[0], edges[1]) @ normal > 0 and not (inwards[~own] >= 0).all(1).any())
