"""A lofted surface as skinned meshes, one for each material."""

from __future__ import annotations

import numpy as np

from animatricks.core.maths import Array
from animatricks.core.model.mesh import Material, Mesh, Skin
from animatricks.rigging.figure.lofting import MeshPart, vertex_normals

_MOST_WEIGHTS = 4
_LEAST_WEIGHT = 1e-3
_LEAST_MORPH = 1e-5  # metres


def skinned_meshes(whole: MeshPart, skin: Skin) -> tuple[Mesh, ...]:
    """Each is named after its material, which has no colour yet."""
    normals = vertex_normals(whole)  # of the whole, so that shading runs on across a change of material
    return tuple(_mesh(whole, normals, str(name), skin) for name in np.unique(whole.materials))


def _mesh(whole: MeshPart, normals: Array, material: str, skin: Skin) -> Mesh:
    used, triangles = np.unique(whole.triangles[whole.materials == material].ravel(), return_inverse=True)
    joints, weights = _strongest_weights(whole.weights[used])
    morphs = {name: offsets[used].astype(np.float32) for name, offsets in whole.morphs.items()}
    return Mesh(
        name=material,
        node=0,
        positions=whole.positions[used].astype(np.float32),
        triangles=triangles.reshape(-1, 3).astype(np.int32),
        material=Material(material),
        normals=normals[used].astype(np.float32),
        skin=skin,
        joints=joints,
        weights=weights,
        morphs={name: offsets for name, offsets in morphs.items() if np.abs(offsets).max() > _LEAST_MORPH},
    )


def _strongest_weights(weights: Array) -> tuple[Array, Array]:
    """Joints and weights (V, 4) from (V, roles). An unused slot names joint 0, as glTF asks."""
    joints = np.argsort(-weights, axis=1, kind="stable")[:, :_MOST_WEIGHTS]
    kept = np.take_along_axis(weights, joints, 1)
    kept = np.where(kept < _LEAST_WEIGHT, 0, kept)
    return np.where(kept > 0, joints, 0).astype(np.uint16), (kept / kept.sum(1, keepdims=True)).astype(np.float32)
