"""Meshes and skins, put right where a model breaks glTF's rules."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from animatricks.core.maths import Array, vec
from animatricks.core.model.mesh import Mesh, Skin, heaviest_first, rest_morphs
from animatricks.formats.gltf.builder import INDICES, VERTICES, GltfBuilder
from animatricks.formats.gltf.document import Json
from animatricks.formats.gltf.write_materials import add_material
from animatricks.formats.uv_layers import uv_layers


def add_mesh(builder: GltfBuilder, meshes: Sequence[Mesh]) -> int:
    """One glTF mesh with a primitive for each of these."""
    morphs = rest_morphs(meshes)
    spec: Json = {"name": meshes[0].name, "primitives": [_primitive(builder, mesh, list(morphs)) for mesh in meshes]}
    if morphs:
        spec |= {"weights": list(morphs.values()), "extras": {"targetNames": list(morphs)}}
    return builder.share("meshes", spec)


def add_skin(builder: GltfBuilder, skin: Skin, nodes: Sequence[int]) -> int:
    """`nodes` gives the file's index for each node of the model."""
    joints: list[int] = []
    for joint in (nodes[joint] for joint in skin.joints):
        if joint in joints:  # a skin may list a node only once, so a child in the same place stands in
            joint = builder.add_node({"name": builder.json["nodes"][joint]["name"] + "_copy"}, joint)
        joints.append(joint)
    binds = skin.inverse_binds.astype(np.float32)
    binds[:, 3] = 0, 0, 0, 1
    columns_first = binds.transpose(0, 2, 1).reshape(-1, 16)
    return builder.share("skins", {"joints": joints, "inverseBindMatrices": builder.accessor(columns_first)})


def _primitive(builder: GltfBuilder, mesh: Mesh, morphs: list[str]) -> Json:
    arrays: dict[str, Array] = {"POSITION": mesh.positions.astype(np.float32)}
    if mesh.normals is not None and mesh.normals.any():
        arrays["NORMAL"] = _unit_normals(mesh.normals)
        if (tangents := mesh.tangents) is not None:
            arrays["TANGENT"] = np.c_[_unit_normals(tangents[:, :3]), np.where(tangents[:, 3] < 0, -1.0, 1.0)]
    material, needed = add_material(builder, mesh.material, has_uvs=mesh.uvs is not None)
    arrays |= _texture_coordinates(mesh, needed)
    if mesh.colours is not None:
        colours = mesh.colours if mesh.alphas is None else np.c_[mesh.colours, mesh.alphas]
        arrays["COLOR_0"] = colours.astype(np.float32).clip(0, 1)
    if bound := mesh.skinning:
        for name, rows in zip(("JOINTS", "WEIGHTS"), _influences(bound.joints, bound.weights)):
            arrays |= {f"{name}_{first // 4}": rows[:, first : first + 4] for first in range(0, rows.shape[1], 4)}
    index_type = np.uint16 if len(mesh.positions) <= 0xFFFF else np.uint32  # the index 0xFFFF is reserved
    primitive: Json = {
        "attributes": {key: builder.accessor(rows, VERTICES, bounds=key == "POSITION") for key, rows in arrays.items()},
        "indices": builder.accessor(mesh.triangles.astype(index_type).reshape(-1, 1), INDICES),
        "material": material,
    }
    if morphs:
        still = np.zeros_like(arrays["POSITION"])
        primitive["targets"] = [{"POSITION": builder.offsets_accessor(mesh.morphs.get(name, still))} for name in morphs]
        for name, target in zip(morphs, primitive["targets"]) if mesh.morph_normals and "NORMAL" in arrays else ():
            target["NORMAL"] = builder.offsets_accessor(mesh.morph_normals.get(name, still))
    return primitive


def _texture_coordinates(mesh: Mesh, needed: int) -> dict[str, Array]:
    """Sets numbered from 0 with none left out. An original material still has its transform to apply."""
    sets = [mesh.uvs, *mesh.more_uvs] if mesh.uvs is not None and mesh.material.original else uv_layers(mesh)
    sets += [np.zeros((len(mesh.positions), 2))] * (needed - len(sets))
    return {f"TEXCOORD_{number}": rows.astype(np.float32) for number, rows in enumerate(sets)}


def _unit_normals(normals: Array) -> Array:
    columns = normals.T.astype(float)
    return np.where(vec.length(columns) > 1e-9, vec.unit(columns), vec.column(vec.Y)).T


def _influences(joints: Array, weights: Array) -> tuple[Array, Array]:
    """In sets of four: each joint once in a vertex, weights that sum to 1, and joint 0 in the unused slots."""
    weights = weights.astype(float).clip(0)
    for later in range(1, joints.shape[1]):
        used = np.flatnonzero(weights[:, later])
        same = joints[used, :later] == joints[used, later, None]
        rows = used[twice := same.any(1)]
        weights[rows, same[twice].argmax(1)] += weights[rows, later]
        weights[rows, later] = 0
    if joints.shape[1] > 4:
        joints, weights = heaviest_first(joints, weights)
    if spare := -joints.shape[1] % 4:
        joints, weights = (np.pad(each, ((0, 0), (0, spare))) for each in (joints, weights))
    weights[weights.sum(1) == 0, 0] = 1
    weights = (weights / weights.sum(1, keepdims=True)).astype(np.float32)
    joints = np.where(weights > 0, joints, 0)
    return joints.astype(np.uint8 if joints.max() <= 0xFF else np.uint16), weights
