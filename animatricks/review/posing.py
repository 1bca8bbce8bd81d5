"""One entity's nodes and surface at chosen frames."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from animatricks.core.maths import Array, quat, vec
from animatricks.core.model.body import opposite
from animatricks.core.model.mesh import Mesh, posed_vertices, vertex_matrices
from animatricks.core.model.shot import Entity, at_frames, entity_matrices, visibility

_PROBES = 240


def moves(entity: Entity) -> bool:
    curves = entity.curves
    channels = [entity.position, entity.rotation, *curves.translations.values(), *curves.rotations.values()]
    return any(
        np.ptp(values, axis=-1).max() > 1e-6 for values in (*channels, *curves.scales.values(), *curves.morphs.values())
    )


def _linear_part(mesh: Mesh, world: Array) -> Array:
    """The 3 × 3 transform of a rigid mesh, or that of a skinned one's first vertex."""
    if (bound := mesh.skinning) is None:
        return np.asarray(world[mesh.node, :3, :3])
    joint = bound.joints[0, bound.weights[0].argmax()]
    return np.asarray((world[bound.skin.joints[joint]] @ bound.skin.inverse_binds[joint])[:3, :3])


def _normals(mesh: Mesh, world: Array) -> Array:
    """(V, 3) of any length. Zero where the mesh has none, which asks for flat shading."""
    if mesh.normals is None:
        return np.zeros_like(mesh.positions)
    if (blended := vertex_matrices(mesh, world)) is None:
        return np.asarray(mesh.normals @ np.linalg.pinv(_linear_part(mesh, world)))
    return np.asarray(np.einsum("vab,vb->va", blended[..., :3], mesh.normals))


class PosedEntity:
    """An entity through a list of frames. Methods take a place in that list."""

    def __init__(self, entity: Entity, frames: Sequence[int]) -> None:
        self.entity = at_frames(entity, frames)
        self.moves = moves(self.entity)
        self.meshes = [mesh for mesh in entity.model.meshes if len(mesh.triangles)]
        self._world = entity_matrices(self.entity if self.moves else at_frames(entity, frames[:1]))
        self._count = len(frames)
        self.visible = visibility(self.entity, len(frames))

    def _at(self, index: int) -> Array:
        return np.asarray(self._world[:, index % self._world.shape[1]])

    def _vertices(self, meshes: Sequence[Mesh], index: int) -> Array:
        morphs = {name: float(weights[index % len(weights)]) for name, weights in self.entity.curves.morphs.items()}
        return join([posed_vertices(mesh, self._at(index), morphs).T for mesh in meshes])

    def vertices(self, index: int) -> Array:
        """(3, V), mesh after mesh."""
        return self._vertices(self.meshes, index)

    def normals(self, index: int) -> Array:
        return vec.unit(join([_normals(mesh, self._at(index)).T for mesh in self.meshes]))

    def triangles(self) -> Array:
        """(3, F) into `vertices`, anticlockwise from outside even where a node is mirrored."""
        parts, first = [np.empty((3, 0), np.int64)], 0
        for mesh in self.meshes:
            mirrored = np.linalg.det(_linear_part(mesh, self._at(0))) < 0
            parts.append(mesh.triangles.T[:: -1 if mirrored else 1].astype(np.int64) + first)
            first += len(mesh.positions)
        return np.concatenate(parts, 1)

    def joint(self, role: str) -> Array:
        """(3, frames)."""
        return np.broadcast_to(self._world[self.entity.roles[role], :, :3, 3].T, (3, self._count))

    def centre(self) -> Array:
        """The hips, or the middle of the nodes when there are none, (3, frames)."""
        if "hips" in self.entity.roles:
            return self.joint("hips")
        return np.broadcast_to(np.median(self._world[:, :, :3, 3], 0).T, (3, self._count))

    def facing(self) -> Array:
        """Degrees, (frames,): square to the line across the tops of the legs, or else as the entity is turned."""
        roles = self.entity.roles
        legs = [role for role in roles if role.startswith("left") and role.endswith("UpperLeg")]
        across = [self.joint(role) - self.joint(opposite(role)) for role in legs if opposite(role) in roles]
        ahead = vec.cross(np.sum(across, 0), vec.Y) if across else quat.rotate(self.entity.rotation, vec.Z)
        return np.asarray(np.degrees(vec.heading_of(ahead)))

    def probes(self) -> Array:
        """A few vertices that stand for the surface, (3, N, frames): spread by area, with the outermost ones too."""
        if not self.meshes:
            return np.asarray(self._world[:, :, :3, 3].transpose(2, 0, 1) + np.zeros(self._count))
        points, triangles = self.vertices(0), self.triangles()
        a, b, c = (points[:, corner] for corner in triangles)
        area = vec.length(vec.cross(b - a, c - a)).cumsum()
        picked = np.searchsorted(area, np.linspace(0, 0.999, _PROBES) * area[-1])
        chosen = np.r_[triangles[np.arange(_PROBES) % 3, picked], points.argmin(1), points.argmax(1)]
        firsts = np.cumsum([0] + [len(mesh.positions) for mesh in self.meshes])
        few = [
            _only(mesh, chosen[(chosen >= first) & (chosen < after)] - first)
            for mesh, first, after in zip(self.meshes, firsts, firsts[1:])
        ]
        posed = np.stack([self._vertices(few, index) for index in range(self._count if self.moves else 1)], -1)
        return np.broadcast_to(posed, (*posed.shape[:2], self._count))


def _only(mesh: Mesh, vertices: Array) -> Mesh:
    return replace(
        mesh,
        positions=mesh.positions[vertices],
        joints=None if mesh.joints is None else mesh.joints[vertices],
        weights=None if mesh.weights is None else mesh.weights[vertices],
        morphs={name: offsets[vertices] for name, offsets in mesh.morphs.items()},
    )


def join(parts: Sequence[Array], rows: int = 3) -> Array:
    """Component-major arrays end to end as float32, even when there are none."""
    return np.ascontiguousarray(np.concatenate([np.empty((rows, 0)), *parts], 1, dtype=np.float32))
