"""Ground that is not flat: ramps, stairs and platforms, and floors one above another."""

from __future__ import annotations

from copy import copy

import numpy as np
import shapely

from animatricks.core.maths import Array, Vec3

RISER = 0.05, 0.26  # metres: a smaller jump in height is a slope, and a larger one is a wall or a drop
STOREY = 1.7  # metres: two whose feet are further apart in height are on different levels
_ABOVE_FEET = 0.9  # metres: the highest that a level's own surface can be, within a stride of someone on it
_CLIMB = 0.5  # metres: a surface further above a walker is overhead
_FOLLOWED = 0.05  # metres between the samples at which a walker's level is found


class Terrain:
    """The top of some triangles (T, 3 corners, xyz). Beyond them the ground is at y = 0.

    If it is `layered`, people can walk under parts of it, and `below` and `near` give it as one level sees it.
    """

    def __init__(self, triangles: Array, layered: bool = False) -> None:
        triangles = np.asarray(triangles, float)
        edges = (triangles[:, 1:] - triangles[:, :1])[..., ::2]
        level = np.abs(np.linalg.det(edges)) > 1e-9
        self.triangles, self._to_face = triangles[level], np.linalg.inv(edges[level])
        self._index = shapely.STRtree(shapely.polygons(self.triangles[..., ::2]))
        self.layered = layered
        self._cut: Array | float | None = None

    def below(self, cut: Array | float) -> Terrain:
        """Without what is above a height, or above heights that broadcast to the points that are asked about."""
        if not self.layered:
            return self
        view = copy(self)
        view._cut = cut
        return view

    def near(self, feet: Array | float) -> Terrain:
        """As it is round someone whose feet are at about this height."""
        return self.below(feet + _ABOVE_FEET) if self.layered else self

    def crossings(self, x: Array, z: Array) -> tuple[Array, Array, Array]:
        """Every surface over or under the points: the index of the point, the height, and the triangle."""
        flat = np.stack([np.ravel(x), np.ravel(z)], 1).astype(float)
        point, face = self._index.query(shapely.points(flat))
        corners = self.triangles[face]
        shares = np.einsum("ni,nij->nj", flat[point] - corners[:, 0, ::2], self._to_face[face])
        over = (shares.min(1, initial=1) > -1e-9) & (shares.sum(1) < 1 + 1e-9)
        levels = corners[:, 0, 1] + (shares * (corners[:, 1:, 1] - corners[:, :1, 1])).sum(1)
        return point[over], levels[over], face[over]

    def heights(self, x: Array, z: Array) -> Array:
        """In the shape of `x` and `z`."""
        point, levels, _ = self.crossings(x, z)
        top, otherwise = np.full(np.size(x), -np.inf), np.zeros(np.size(x))
        if self._cut is not None:
            np.minimum.at(otherwise, point, levels)
            kept = levels <= np.broadcast_to(self._cut, np.shape(x)).ravel()[point]
            point, levels = point[kept], levels[kept]
        np.maximum.at(top, point, levels)
        return np.where(np.isfinite(top), top, otherwise).reshape(np.shape(x))

    def under(self, position: Vec3 | Array) -> float:
        x, _, z = np.ravel(position)
        return float(self.heights(np.array([x]), np.array([z]))[0])

    def along(self, path: Array) -> tuple[Array, Array]:
        """Metres along a path (3, N) at every centimetre, and the heights there, on the levels of the path's own."""
        travelled = travelled_along(path)
        metres = np.arange(0, travelled[-1] + 0.01, 0.01)
        x, y, z = (np.interp(metres, travelled, row) for row in path)
        return metres, self.near(y).heights(x, z)

    def followed(self, path: Array, start: float) -> Array:
        """The heights (N,) of a walker along a path (3, N), who sets off from about the height `start`."""
        travelled = travelled_along(path)
        metres = np.linspace(0, travelled[-1], int(travelled[-1] / _FOLLOWED) + 2)
        point, levels, _ = self.crossings(np.interp(metres, travelled, path[0]), np.interp(metres, travelled, path[2]))
        columns: list[list[float]] = [[] for _ in metres]
        for index, level in zip(point.tolist(), levels.tolist()):
            columns[index].append(level)
        heights = [start]
        for column in columns:
            heights.append(max((y for y in column if y <= heights[-1] + _CLIMB), default=min([0.0, *column])))
        return np.asarray(np.interp(travelled, metres, heights[1:]))


def travelled_along(path: Array) -> Array:
    """Metres (N,) over the ground to each point of a path (3, N). They always rise, if only by a hair."""
    return np.concatenate([[0.0], (np.hypot(*np.diff(path[::2].astype(float))) + 1e-9).cumsum()])
