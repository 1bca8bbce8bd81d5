"""Primitives and skins as Meshes."""

from __future__ import annotations

from collections.abc import Container

import numpy as np

from animatricks.core.maths import Array
from animatricks.core.model.mesh import Mesh, Model, Skin, heaviest_first
from animatricks.formats.gltf import vrm
from animatricks.formats.gltf.accessors import read_floats, read_integers
from animatricks.formats.gltf.document import Document, Json, extra
from animatricks.formats.gltf.draco import DRACO, decode_draco
from animatricks.formats.gltf.read_materials import MaterialReader
from animatricks.formats.gltf.read_nodes import NodeTree
from animatricks.formats.limits import check_size

_TRIANGLES, _STRIP, _FAN = 4, 5, 6
_UV_SETS = 8


def morph_names(document: Document, index: int) -> list[str]:
    """A distinct name for each morph target of a mesh; an unnamed one is called after the mesh."""
    mesh = document.item("meshes", index)
    primitives = mesh["primitives"]
    given: list[str] = next(filter(None, (extra(owner, "targetNames") for owner in (mesh, *primitives))), [])
    names: list[str] = []
    for target in range(max((len(primitive.get("targets", [])) for primitive in primitives), default=0)):
        name = str(given[target]) if target < len(given) and given[target] else f"{_name(mesh, index)}_{target}"
        while name in names:
            name += f"_{target}"
        names.append(name)
    return names


def _name(mesh: Json, index: int) -> str:
    return str(mesh.get("name") or f"mesh_{index}")


class ModelReader:
    """Reads models from one document. What the file shares, they share."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._floats: dict[tuple[int, ...], Array] = {}
        self.materials = MaterialReader(document)
        self._decoded: dict[int, Json] = {}
        self._vertices = 0

    def read(self, tree: NodeTree, carriers: Container[int] | None = None) -> Model:
        """With the meshes of every node in the tree, or only those of the `carriers`."""
        meshes: list[Mesh] = []
        skins: dict[int, Skin] = {}
        for index, place in tree.places.items():
            node = self._document.item("nodes", index)
            if "mesh" not in node or (carriers is not None and index not in carriers):
                continue
            if "skin" in node and node["skin"] not in skins:
                skins[node["skin"]] = self._skin(node["skin"], tree)
            for primitive in self._document.item("meshes", node["mesh"])["primitives"]:
                if mesh := self._mesh(primitive, node, place, skins.get(node.get("skin", -1))):
                    meshes.append(mesh)
        return Model(tree.skeleton, tuple(meshes), self._expressions())

    def _expressions(self) -> dict[str, dict[str, float]]:
        """A bind to a morph that does not exist is left out, as VRM's own loaders do."""
        expressions: dict[str, dict[str, float]] = {}
        for name, mesh, target, weight in vrm.expression_binds(self._document):
            exists = type(mesh) is int and 0 <= mesh < len(self._document.json.get("meshes", []))
            names = morph_names(self._document, mesh) if exists and isinstance(mesh, int) else []
            if type(target) is int and 0 <= target < len(names) and 0 < weight < 100:
                expressions.setdefault(name, {})[names[target]] = weight
        return expressions

    def _skin(self, index: int, tree: NodeTree) -> Skin:
        spec = self._document.item("skins", index)
        if not spec["joints"] or any(joint not in tree.places for joint in spec["joints"]):
            raise self._document.error(f"skins[{index}] has no joints, or joints outside its character")
        joints = tuple(tree.places[joint] for joint in spec["joints"])
        if "inverseBindMatrices" not in spec:
            return Skin(joints, np.tile(np.eye(4, dtype=np.float32), (len(joints), 1, 1)))
        binds = read_floats(self._document, spec["inverseBindMatrices"], 16)
        if len(binds) < len(joints):
            raise self._document.error(f"skins[{index}] has {len(joints)} joints and {len(binds)} bind matrices")
        return Skin(joints, binds[: len(joints)].reshape(-1, 4, 4).transpose(0, 2, 1))

    def _mesh(self, primitive: Json, node: Json, place: int, skin: Skin | None) -> Mesh | None:
        """None for points, lines and empty primitives."""
        attributes, spec = primitive["attributes"], self._document.item("meshes", node["mesh"])
        if "POSITION" not in attributes or primitive.get("mode", _TRIANGLES) not in (_TRIANGLES, _STRIP, _FAN):
            return None
        self._vertices += self._document.item("accessors", attributes["POSITION"])["count"]
        check_size("vertices", self._vertices, self._document.path)
        if DRACO in primitive.get("extensions", {}):
            if id(primitive) not in self._decoded:
                self._decoded[id(primitive)] = decode_draco(self._document, primitive)
            primitive = self._decoded[id(primitive)]
            attributes = primitive["attributes"]
        positions = self._array(attributes["POSITION"], 3)
        count = len(positions)
        triangles = self._triangles(primitive, count)
        if not len(triangles):
            return None
        uv_sets = self._uv_sets(attributes, count)
        colours = self._attribute(attributes, "COLOR_0", count, 3, 4)
        skin = skin if "JOINTS_0" in attributes and "WEIGHTS_0" in attributes else None
        joints, weights = self._influences(attributes, count, skin) if skin else (None, None)
        names = morph_names(self._document, node["mesh"])
        offsets, turns = (
            [self._attribute(target, name, count, 3) for target in primitive.get("targets", [])]
            for name in ("POSITION", "NORMAL")
        )
        still = np.broadcast_to(np.float32(0), positions.shape)
        rest_weights = np.array(node.get("weights", spec.get("weights", [])), float)
        if not np.isfinite(rest_weights).all():
            raise self._document.error("a mesh has morph weights that are not finite")
        return Mesh(
            name=_name(spec, node["mesh"]),
            node=place,
            positions=positions,
            triangles=triangles,
            material=self.materials.read(primitive.get("material")),
            normals=self._attribute(attributes, "NORMAL", count, 3),
            uvs=uv_sets[0] if uv_sets else None,
            colours=None if colours is None else colours[:, :3],
            skin=skin,
            joints=joints,
            weights=weights,
            morphs={name: still if rows is None else rows for name, rows in zip(names, offsets)},
            rest_morphs={name: weight for name, weight in zip(names, rest_weights.tolist()) if weight},
            morph_normals={name: rows for name, rows in zip(names, turns) if rows is not None and rows.any()},
            more_uvs=tuple(uv_sets[1:]),
            alphas=colours[:, 3] if colours is not None and (colours[:, 3:] < 1).any() else None,
            tangents=self._attribute(attributes, "TANGENT", count, 4),
        )

    def _uv_sets(self, attributes: Json, count: int) -> list[Array]:
        """A gap in their numbers is filled with zeros."""
        sets = [self._attribute(attributes, f"TEXCOORD_{number}", count, 2) for number in range(_UV_SETS)]
        while sets and sets[-1] is None:
            sets.pop()
        return [np.zeros((count, 2), np.float32) if rows is None else rows for rows in sets]

    def _array(self, index: int, *widths: int) -> Array:
        if (index, *widths) not in self._floats:
            self._floats[index, *widths] = read_floats(self._document, index, *widths)
        return self._floats[index, *widths]

    def _attribute(self, attributes: Json, name: str, count: int, *widths: int) -> Array | None:
        if name not in attributes:
            return None
        values = self._array(attributes[name], *widths)
        if len(values) != count:
            raise self._document.error(f"a mesh has {count} vertices and {len(values)} values of {name}")
        return values

    def _triangles(self, primitive: Json, count: int) -> Array:
        order = np.arange(count, dtype=np.int32)
        if "indices" in primitive:
            order = read_integers(self._document, primitive["indices"], 1)[:, 0]
        if len(order) and order.max() >= count:
            raise self._document.error(f"a mesh with {count} vertices uses vertex {order.max()}")
        mode = primitive.get("mode", _TRIANGLES)
        if mode == _TRIANGLES:
            return order[: len(order) // 3 * 3].reshape(-1, 3)
        step = np.arange(max(len(order) - 2, 0))
        if mode == _FAN:
            return order[np.column_stack([step + 1, step + 2, np.zeros_like(step)])]
        return order[np.column_stack([step, step + 1 + step % 2, step + 2 - step % 2])]

    def _influences(self, attributes: Json, count: int, skin: Skin) -> tuple[Array, Array]:
        """The joints of each vertex and their weights, (V, K) each."""
        sets = [n for n in range(len(attributes)) if f"JOINTS_{n}" in attributes and f"WEIGHTS_{n}" in attributes]
        self._document.reserve(32 * len(sets) * count)  # sets may all name one accessor
        joints = np.hstack([read_integers(self._document, attributes[f"JOINTS_{n}"], 4) for n in sets])
        weights = np.hstack([self._array(attributes[f"WEIGHTS_{n}"], 4) for n in sets]).clip(0)
        if not len(joints) == len(weights) == count:
            raise self._document.error(f"a mesh has {count} vertices, {len(joints)} joints and {len(weights)} weights")
        if len(sets) > 1:
            joints, weights = heaviest_first(joints, weights)
        weights[weights.sum(1) == 0, 0] = 1  # as viewers treat a vertex without weights
        joints[weights == 0] = 0
        if joints.max() >= len(skin.joints):
            raise self._document.error(f"a mesh uses joint {joints.max()} of a skin with {len(skin.joints)} joints")
        return joints, weights / weights.sum(1, keepdims=True)
