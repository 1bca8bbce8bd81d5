"""An object as the checks see it: rigid pieces, each in a box, that move as one."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from animatricks.core.maths import Array
from animatricks.core.model.mesh import Mesh, posed_vertices
from animatricks.core.model.shot import Entity, entity_matrices
from animatricks.review.checks.geometry import norm, transformed, unit

_LARGEST_PROP, _LARGEST_WITH_GRIP = 0.3, 0.6  # metres along the longest side
_NEAR = 0.3
_CORNERS = np.array([[x, y, z] for x in (0, 1) for y in (0, 1) for z in (0, 1)])


@dataclass(frozen=True, eq=False)
class Piece:
    """Triangles that hang together, such as one board."""

    triangles: Array  # (F, 3 corners, 3)
    low: Array
    high: Array


def rigid_bodies(entity: Entity) -> list[Entity]:
    """An object taken apart at its animated nodes: the same, with only the meshes that move as one."""
    moving, parents = {*entity.curves.translations, *entity.curves.rotations}, entity.model.skeleton.parents
    groups: dict[int, list[Mesh]] = {}
    for mesh in entity.model.meshes:
        node = mesh.node
        while node >= 0 and node not in moving:
            node = parents[node]
        groups.setdefault(node, []).append(mesh)
    return [replace(entity, model=replace(entity.model, meshes=tuple(own))) for _, own in sorted(groups.items())]


class CheckedObject:
    """Its own space is that of its first mesh's node, but in metres. Its shape is that of the first frame."""

    def __init__(self, entity: Entity, frames: int, is_part: bool = False) -> None:
        self.name, self.is_part = entity.name, is_part
        world = entity_matrices(entity)
        matrices = world[entity.model.meshes[0].node].copy()
        matrices[:, :3, :3] = unit(matrices[:, :3, :3].swapaxes(1, 2)).swapaxes(1, 2)
        self.moves = bool(np.ptp(matrices, axis=0).max() > 1e-5)
        matrices = matrices if self.moves else matrices[:1]
        self.matrices: Array = np.broadcast_to(matrices, (frames, 4, 4))
        self._inverses = np.broadcast_to(np.linalg.pinv(matrices).astype(np.float32), (frames, 4, 4))
        self._meshes = [
            (transformed(self._inverses[0], posed_vertices(mesh, world[:, 0])), mesh.triangles)
            for mesh in entity.model.meshes
            if len(mesh.triangles)
        ]
        self.vertices: Array = np.concatenate([points for points, _ in self._meshes] or [np.zeros((1, 3))])
        self.low, self.high = self.vertices.min(0), self.vertices.max(0)
        corners = transformed(matrices, self.low + _CORNERS * (self.high - self.low))
        self.bounds = tuple(np.broadcast_to(each, (frames, 3)) for each in (corners.min(1), corners.max(1)))
        self._range = corners.min((0, 1)), corners.max((0, 1))
        self.steps = np.zeros(frames)  # metres that its fastest corner has come since the frame before
        self.steps[1 : len(corners)] = norm(np.diff(corners, axis=0)).max(1)
        grip = entity.roles.get("grip")
        self.grip = None if grip is None else np.broadcast_to(world[grip, :, :3, 3], (frames, 3))
        side = (self.high - self.low).max()
        self.is_prop = bool(side < _LARGEST_WITH_GRIP if grip is not None else side < _LARGEST_PROP and self.moves)
        self.is_prop &= not is_part

    def local(self, points: Array, frames: Array) -> Array:
        """Points (frames, N, 3) of the world, in its own space."""
        return transformed(self._inverses[frames], points)

    def frames_near(self, low: Array, high: Array) -> Array:
        """The frames in which it is close to a box with these corners, each (frames, 3)."""
        if (low.min(0) > self._range[1] + _NEAR).any() or (high.max(0) < self._range[0] - _NEAR).any():
            return np.empty(0, int)
        return np.flatnonzero(((low < self.bounds[1] + _NEAR) & (high > self.bounds[0] - _NEAR)).all(1))

    def piece_bounds(self, frame: int) -> tuple[Array, Array]:
        """Each piece's lowest and highest corner in the world, (pieces, 3)."""
        boxes = np.reshape([each.low + _CORNERS * (each.high - each.low) for each in self.pieces], (-1, 8, 3))
        corners = transformed(self.matrices[frame], boxes)
        return corners.min(1), corners.max(1)

    @cached_property
    def pieces(self) -> list[Piece]:
        from scipy.sparse import coo_array
        from scipy.sparse.csgraph import connected_components

        pieces = []
        for points, triangles in self._meshes:
            # A sharp edge has separate vertices on each side.
            welded = np.unique(points.round(5), axis=0, return_inverse=True)[1].ravel()[triangles]
            edges = welded[:, :2].ravel(), welded[:, 1:].ravel()
            links = coo_array((np.ones(len(edges[0])), edges), shape=(len(points), len(points)))
            labels = connected_components(links, directed=False)[1][welded[:, 0]]
            for label in np.unique(labels):
                corners = points[triangles[labels == label]]
                pieces.append(Piece(corners, corners.min((0, 1)), corners.max((0, 1))))
        return pieces
