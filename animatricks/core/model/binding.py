"""The pose in which a model's skin was bound, and its meshes in that pose."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from animatricks.core.maths import Array, vec
from animatricks.core.model.mesh import Mesh, Model, vertex_matrices
from animatricks.core.model.skeleton import matrices, world_matrices


def bind_pose(model: Model) -> Array:
    """Each node's transform in the model's space, (nodes, 4, 4). A node that no skin binds goes with its parent.

    Inverse bind matrices fix a pose only up to a common transform, which `_skin_to_model` chooses.
    """
    skeleton = model.skeleton
    rest, bound = world_matrices(skeleton)[:, 0], dict[int, Array]()
    for skin, carrier in {mesh.skin: mesh.node for mesh in model.meshes if mesh.skin}.items():
        inverses = zip(skin.joints, skin.inverse_binds.astype(float))
        if own := {node: np.linalg.inv(each) for node, each in inverses if np.linalg.det(each)}:
            to_model = _skin_to_model(own, bound, rest, carrier)
            bound = {node: to_model @ each for node, each in own.items()} | bound
    pose = matrices(skeleton.translations, skeleton.rotations.astype(float), skeleton.scales)
    for node, parent in enumerate(skeleton.parents):
        pose[node] = bound[node] if node in bound else pose[parent] @ pose[node] if parent >= 0 else pose[node]
    return pose


def _skin_to_model(own: dict[int, Array], bound: dict[int, Array], rest: Array, carrier: int) -> Array:
    """A skin joins those before it. The first is in the model's space or its mesh's, or is fitted to the rest pose."""
    anchor = min(own, key=lambda node: (node not in bound, node))
    fitted = bound.get(anchor, rest[anchor]) @ np.linalg.inv(own[anchor])
    places, resting = np.array([each[:, 3] for each in own.values()]), rest[list(own), :, 3]

    def misfit(space: Array) -> float:
        same_size = np.isclose(np.linalg.det(space), np.linalg.det(fitted), rtol=1e-3, atol=0)
        return float(np.linalg.norm(places @ space.T - resting, axis=1).mean()) if same_size else np.inf

    usual = min((np.eye(4), rest[carrier]), key=misfit)
    return np.asarray(usual if anchor not in bound and misfit(usual) < 1.5 * misfit(fitted) + 1e-6 else fitted)


def frozen_mesh(mesh: Mesh, world: Array) -> Mesh:
    """The mesh with its vertices, normals and morphs where these node transforms (nodes, 4, 4) put them."""
    skinned = vertex_matrices(mesh, world, float)
    blended = world[mesh.node, None, :3] if skinned is None else skinned

    def turned(vectors: Array, by: Array = blended[..., :3]) -> Array:
        return np.asarray((by @ vectors[..., None])[..., 0], np.float32)

    x, y, z = np.moveaxis(blended[..., :3], -1, 0)
    side = 1 if np.median(np.linalg.det(blended[..., :3])) >= 0 else -1
    cofactors = side * np.stack([np.cross(y, z), np.cross(z, x), np.cross(x, y)], -1)
    cofactors /= np.abs(cofactors).max() or 1
    return replace(
        mesh,
        positions=np.asarray(turned(mesh.positions) + blended[..., 3], np.float32),
        triangles=mesh.triangles[:, ::side],
        normals=None if mesh.normals is None else vec.unit(turned(mesh.normals, cofactors).T).T,
        morphs={name: turned(offsets) for name, offsets in mesh.morphs.items()},
        morph_normals={},
        tangents=None,
    )
