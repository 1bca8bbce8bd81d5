"""An FBX file's meshes, skins, blend shapes and materials."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from animatricks.errors import Source, warn
from animatricks.files import read_bytes
from animatricks.formats.fbx.scene import load, matrix, read_nodes, rows
from animatricks.formats.images import as_texture
from animatricks.formats.limits import check_size
from animatricks.formats.polygons import triangulate
from animatricks.formats.references import find_moved
from animatricks.maths import Array, vec
from animatricks.model.mesh import Material, Mesh, Model, Skin, Texture, heaviest_first


def read_model(path: Path) -> Model:
    skeleton, nodes = read_nodes(load(path, ignore_animation=True), path)
    shown = [index for index, node in enumerate(nodes) if node.mesh and node.visible and node.mesh.num_triangles]
    check_size("vertices", sum(nodes[index].mesh.num_indices for index in shown), path)
    reader = _MeshReader(path, nodes)
    return Model(skeleton, tuple(mesh for index in shown for mesh in reader.meshes(index)))


class _MeshReader:
    def __init__(self, path: Path, nodes: list[Any]) -> None:
        self._path, self._nodes = path, nodes
        self._places = {node.typed_id: index for index, node in enumerate(nodes)}
        self._textures: dict[int, Texture | None] = {}

    def meshes(self, index: int) -> Iterator[Mesh]:
        """One for each material. FBX gives values to corners, so a vertex is split where its corners differ."""
        node, mesh = self._nodes[index], self._nodes[index].mesh
        points, vertex_of = rows(mesh.vertices, 3, self._path), _integers(mesh.vertex_indices)
        skin, joints, weights = self._skin(index, len(points))
        placing = np.eye(4) if skin else matrix(node.geometry_to_node, self._path)
        normals, uvs, colours = (
            rows(each.values, width, self._path)[_integers(each.indices)] if each.exists else None
            for each, width in ((mesh.vertex_normal, 3), (mesh.vertex_uv, 2), (mesh.vertex_color, 4))
        )
        keys = np.column_stack([vertex_of, *(each for each in (normals, uvs, colours) if each is not None)])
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
                material=self._material(materials[slot]) if slot < len(materials) else Material("default"),
                normals=None if normals is None else _single(_turned(normals[corners], placing)),
                uvs=None if uvs is None else _single(uvs[corners] * (1, -1) + (0, 1)),
                colours=None if colours is None else _single(colours[corners, :3]),
                skin=skin,
                joints=joints[vertices] if skin else None,
                weights=_single(weights[vertices]) if skin else None,
                morphs={name: _single(shape[vertices] @ placing[:3, :3].T) for name, (shape, _) in morphs.items()},
                rest_morphs={name: weight for name, (_, weight) in morphs.items() if weight},
            )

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

    def _material(self, material: Any) -> Material:
        pbr = material.pbr
        texture = self._texture(pbr.base_color.texture)

        def value(entry: Any, default: float) -> Array:
            return np.ravel(rows([entry.value_vec4 if entry.has_value else (default,) * 4], 4, self._path).clip(0, 1))

        # In FBX a texture replaces the colour. Exporters that know no transparency write an opacity of 0.
        red, green, blue = (np.ones(3) if texture else value(pbr.base_color, 0.8)[:3]).tolist()
        alpha = float(value(pbr.opacity, 1)[0]) or 1.0
        return Material(
            name=material.name or "material",
            colour=(red, green, blue, alpha),
            roughness=float(value(pbr.roughness, 0.8)[0]),
            metallic=float(value(pbr.metalness, 0)[0]) if "phong" not in material.shading_model_name.lower() else 0.0,
            texture=texture,
            alpha_mode="BLEND" if alpha < 1 else "MASK" if texture and pbr.opacity.texture else "OPAQUE",
            normal_map=self._texture(pbr.normal_map.texture),
        )

    def _texture(self, texture: Any) -> Texture | None:
        file = next(iter(texture.file_textures), texture) if texture else None
        if file is None:
            return None
        if file.typed_id not in self._textures:
            names = [name for name in (file.relative_filename, file.absolute_filename, file.filename) if name]
            found = None if file.content else find_moved(self._path, *names)
            self._textures[file.typed_id] = as_texture(read_bytes(found) if found else file.content)
            if self._textures[file.typed_id] is None:
                fault = "cannot be read" if found or file.content else "is not embedded or in the model's folder"
                name = next(iter(names), file.name)
                warn(f"the texture {name} {fault}, so it is left out", Source(str(self._path)))
        return self._textures[file.typed_id]


def _integers(values: Any) -> Array:
    return np.array(list(values), np.int64)


def _single(values: Array) -> Array:
    return values.astype(np.float32)


def _turned(normals: Array, placing: Array) -> Array:
    return vec.unit((normals @ np.linalg.pinv(placing[:3, :3])).T).T
