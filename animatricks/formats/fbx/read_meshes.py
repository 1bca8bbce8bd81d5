"""An FBX file's meshes, skins, blend shapes and materials."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from animatricks.core.maths import Array, vec
from animatricks.core.model.mesh import Material, Mesh, Model, Skin, heaviest_first
from animatricks.formats.fbx.read_materials import MaterialReader
from animatricks.formats.fbx.scene import load, matrix, read_nodes, rows
from animatricks.formats.limits import check_size
from animatricks.formats.pixels import to_linear
from animatricks.formats.polygons import triangulate


def read_model(path: Path) -> Model:
    scene = load(path, ignore_animation=True, use_blender_pbr_material=True)
    skeleton, nodes = read_nodes(scene, path)
    shown = [index for index, node in enumerate(nodes) if node.mesh and node.visible and node.mesh.num_triangles]
    check_size("vertices", sum(nodes[index].mesh.num_indices for index in shown), path)
    reader = _MeshReader(path, nodes, from_blender=scene.metadata.creator.startswith("Blender"))
    meshes = tuple(mesh for index in shown for mesh in reader.meshes(index))
    reader.materials.missing.report()
    return Model(skeleton, meshes)


class _MeshReader:
    def __init__(self, path: Path, nodes: list[Any], from_blender: bool) -> None:
        self._path, self._nodes, self._from_blender = path, nodes, from_blender
        self._places = {node.typed_id: index for index, node in enumerate(nodes)}
        self.materials = MaterialReader(path, from_blender)

    def meshes(self, index: int) -> Iterator[Mesh]:
        """One for each material. FBX gives values to corners, so a vertex is split where its corners differ."""
        node, mesh = self._nodes[index], self._nodes[index].mesh
        points, vertex_of = rows(mesh.vertices, 3, self._path), _integers(mesh.vertex_indices)
        skin, joints, weights = self._skin(index, len(points))
        placing = np.eye(4) if skin else matrix(node.geometry_to_node, self._path)
        normals, colours = self._by_corner(mesh.vertex_normal, 3), self._by_corner(mesh.vertex_color, 4)
        if colours is not None and self._from_blender:  # which writes them as sRGB
            colours[:, :3] = to_linear(colours[:, :3])
        named = [(each.name, uvs) for each in mesh.uv_sets if (uvs := self._by_corner(each.vertex_uv, 2)) is not None]
        names, uv_sets = tuple(name for name, _ in named), [_single(uvs * (1, -1) + (0, 1)) for _, uvs in named]
        keys = np.column_stack([vertex_of, *(each for each in (normals, *uv_sets, colours) if each is not None)])
        triangles, face_of = triangulate(points[vertex_of], _integers(mesh.faces).reshape(-1, 2))
        triangles = triangles if np.linalg.det(placing) > 0 else triangles[:, ::-1]
        slot_of = _integers(mesh.face_material)[face_of] if mesh.face_material else np.zeros(len(face_of), int)
        materials, morphs = list(node.materials), self._morphs(mesh, len(points))
        for slot in np.unique(slot_of):
            used = triangles[slot_of == slot].ravel()
            _, first, numbered = np.unique(keys[used], axis=0, return_index=True, return_inverse=True)
            corners, vertices = used[first], vertex_of[used[first]]
            yield Mesh(
                name=node.name or f"mesh_{index}",
                node=index,
                positions=_single(points[vertices] @ placing[:3, :3].T + placing[:3, 3]),
                triangles=numbered.reshape(-1, 3).astype(np.int32),
                material=self.materials.read(materials[slot], names) if slot < len(materials) else Material("default"),
                normals=None if normals is None else _single(_turned(normals[corners], placing)),
                uvs=uv_sets[0][corners] if uv_sets else None,
                colours=None if colours is None else _single(colours[corners, :3]),
                skin=skin,
                joints=joints[vertices] if skin else None,
                weights=_single(weights[vertices]) if skin else None,
                morphs={name: _single(shape[vertices] @ placing[:3, :3].T) for name, (shape, _) in morphs.items()},
                rest_morphs={name: weight for name, (_, weight) in morphs.items() if weight},
                more_uvs=tuple(each[corners] for each in uv_sets[1:]),
                alphas=_single(colours[corners, 3]) if colours is not None and _is_alpha(colours[:, 3]) else None,
            )

    def _by_corner(self, attribute: Any, width: int) -> Array | None:
        return rows(attribute.values, width, self._path)[_integers(attribute.indices)] if attribute.exists else None

    def _skin(self, index: int, count: int) -> tuple[Skin | None, Array, Array]:
        """With each vertex's joints and their weights, (V, K) each."""
        node = self._nodes[index]
        deformer = next(iter(node.mesh.skin_deformers), None)
        clusters = [
            each for each in (deformer.clusters if deformer else ()) if each.bone_node and not each.bone_node.is_root
        ]
        if not clusters:
            return None, np.zeros((count, 0), np.int32), np.zeros((count, 0))
        joints, weights = self._influences(clusters, count)
        bones = [self._places[cluster.bone_node.typed_id] for cluster in clusters]
        binds = [matrix(cluster.geometry_to_bone, self._path) for cluster in clusters]
        if (loose := ~weights.any(1)).any():  # these stay with the mesh's own node
            joints[loose, 0], weights[loose, 0] = len(bones), 1
            bones.append(index)
            binds.append(matrix(node.geometry_to_node, self._path))
        joints, weights = heaviest_first(joints, weights)
        return Skin(tuple(bones), np.array(binds)), joints, weights / weights.sum(1, keepdims=True)

    def _influences(self, clusters: list[Any], count: int) -> tuple[Array, Array]:
        """The clusters' lists of vertices, turned into each vertex's list of clusters."""
        listed = [_integers(cluster.vertices) for cluster in clusters]
        vertices, slots = np.concatenate(listed), np.repeat(range(len(listed)), [len(each) for each in listed])
        pulls = np.concatenate([rows(cluster.weights, 1, self._path)[:, 0] for cluster in clusters])
        kept = np.flatnonzero((vertices < count) & (pulls > 0))
        kept = kept[np.argsort(vertices[kept], kind="stable")]
        columns = np.arange(len(kept)) - np.searchsorted(vertices[kept], vertices[kept])
        shape = count, max(4, columns.max(initial=0) + 1)
        check_size("bytes once decoded", 12 * shape[0] * shape[1], self._path)
        joints, weights = np.zeros(shape, np.int32), np.zeros(shape)
        joints[vertices[kept], columns], weights[vertices[kept], columns] = slots[kept], pulls[kept]
        return joints, weights

    def _morphs(self, mesh: Any, count: int) -> dict[str, tuple[Array, float]]:
        """Each channel's full shape, without in-betweens, and its weight at rest."""
        morphs = {}
        for channel in (channel for deformer in mesh.blend_deformers for channel in deformer.channels):
            if shape := channel.target_shape:
                vertices, offsets = _integers(shape.offset_vertices), np.zeros((count, 3))
                offsets[vertices[vertices < count]] = rows(shape.position_offsets, 3, self._path)[vertices < count]
                morphs[channel.name] = offsets, float(rows([channel.weight], 1, self._path)[0, 0])
        return morphs


def _integers(values: Any) -> Array:
    return np.array(list(values), np.int64)


def _is_alpha(values: Array) -> bool:
    """Exporters that know no alpha write zeros."""
    return bool(values.any() and values.min() < 1)


def _single(values: Array) -> Array:
    return values.astype(np.float32)


def _turned(normals: Array, placing: Array) -> Array:
    return vec.unit((normals @ np.linalg.pinv(placing[:3, :3])).T).T
