"""Ground that is not flat: ramps, stairs and platforms."""

from __future__ import annotations

import numpy as np
import shapely

from animatricks.core.maths import Array, Vec3

RISER = 0.05, 0.26  # metres: a smaller jump in height is a slope, and a larger one is a wall or a drop
STOREY = 1.7  # metres: two whose feet are further apart in height are on different levels


class Terrain:
    """The top of some triangles (T, 3 corners, xyz). Beyond them the ground is at y = 0."""

    def __init__(self, triangles: Array) -> None:
        triangles = np.asarray(triangles, float)
        edges = (triangles[:, 1:] - triangles[:, :1])[..., ::2]
        level = np.abs(np.linalg.det(edges)) > 1e-9
        self.triangles, self._to_face = triangles[level], np.linalg.inv(edges[level])
        self._index = shapely.STRtree(shapely.polygons(self.triangles[..., ::2]))

    def heights(self, x: Array, z: Array) -> Array:
        """In the shape of `x` and `z`."""
        flat = np.stack([np.ravel(x), np.ravel(z)], 1).astype(float)
        point, face = self._index.query(shapely.points(flat))
        corners = self.triangles[face]
        shares = np.einsum("ni,nij->nj", flat[point] - corners[:, 0, ::2], self._to_face[face])
        over = (shares.min(1, initial=1) > -1e-9) & (shares.sum(1) < 1 + 1e-9)
        levels = corners[:, 0, 1] + (shares * (corners[:, 1:, 1] - corners[:, :1, 1])).sum(1)
        top = np.full(len(flat), -np.inf)
        np.maximum.at(top, point[over], levels[over])
        return np.where(np.isfinite(top), top, 0.0).reshape(np.shape(x))

    def under(self, position: Vec3 | Array) -> float:
        x, _, z = np.ravel(position)
        return float(self.heights(np.array([x]), np.array([z]))[0])

    def along(self, path: Array) -> tuple[Array, Array]:
        """Metres along a path (3, N) at every centimetre, and the heights there."""
        travelled = travelled_along(path)
        metres = np.arange(0, travelled[-1] + 0.01, 0.01)
        return metres, self.heights(np.interp(metres, travelled, path[0]), np.interp(metres, travelled, path[2]))


def travelled_along(path: Array) -> Array:
    """Metres (N,) over the ground to each point of a path (3, N). They always rise, if only by a hair."""
    return np.concatenate([[0.0], (np.hypot(*np.diff(path[::2].astype(float))) + 1e-9).cumsum()])
