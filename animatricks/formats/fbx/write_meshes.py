"""Geometry, skins and blend shapes."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest

import numpy as np

from animatricks.core.maths import Array, vec
from animatricks.core.model.mesh import Mesh, influences, rest_morphs
from animatricks.formats.fbx.document import Document, columns_first
from animatricks.formats.fbx.records import FbxRecord
from animatricks.formats.fbx.write_materials import MaterialWriter, uv_layer_name
from animatricks.formats.uv_layers import uv_layers


class MeshWriter:
    """Each method takes the meshes of one node, which become one geometry."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._materials = MaterialWriter(document)

    def geometry(self, model: FbxRecord, meshes: Sequence[Mesh]) -> FbxRecord:
        firsts = np.cumsum([0, *(len(mesh.positions) for mesh in meshes)])
        triangles = np.concatenate([mesh.triangles + first for mesh, first in zip(meshes, firsts)]).astype(np.int32)
        closed = np.column_stack([triangles[:, :2], ~triangles[:, 2]])  # a face's last corner is stored inverted
        geometry = self._document.add("Geometry", meshes[0].name, "Mesh").fields(
            GeometryVersion=124, Vertices=_flat([mesh.positions for mesh in meshes]), PolygonVertexIndex=closed.ravel()
        )
        corners = triangles.ravel()
        if any(mesh.normals is not None for mesh in meshes):
            normals = np.concatenate([_normals(mesh) for mesh in meshes])
            _layer(geometry, "Normal", "ByPolygonVertex", "Direct", Normals=_flat([normals[corners]]))
        for index, layers in enumerate(zip_longest(*map(uv_layers, meshes))):
            own = [0 * mesh.positions[:, :2] if each is None else each for mesh, each in zip(meshes, layers)]
            uvs = _flat([each * (1, -1) + (0, 1) for each in own])
            _layer(geometry, "UV", "ByPolygonVertex", "IndexToDirect", index, UV=uvs, UVIndex=corners)
        if any(mesh.colours is not None for mesh in meshes):
            colours = _flat([_colours(mesh) for mesh in meshes])
            _layer(geometry, "Color", "ByPolygonVertex", "IndexToDirect", Colors=colours, ColorIndex=corners)
        materials = list(dict.fromkeys(mesh.material for mesh in meshes))
        slots = np.repeat([materials.index(mesh.material) for mesh in meshes], [len(m.triangles) for m in meshes])
        _layer(geometry, "Material", "ByPolygon", "IndexToDirect", Materials=slots.astype(np.int32))
        elements = [(each.values[0], each.name) for each in geometry.children if each.name.startswith("LayerElement")]
        for index in sorted({index for index, _ in elements}):
            layer = geometry.add("Layer", index).fields(Version=100)
            for kind in (kind for place, kind in elements if place == index):
                layer.add("LayerElement").fields(Type=kind, TypedIndex=index)
        self._document.connect(geometry, model)
        for material in materials:
            self._document.connect(self._materials.add(material), model)
        return geometry

    def skin(
        self, geometry: FbxRecord, meshes: Sequence[Mesh], bones: Mapping[int, FbxRecord], binds: Array, holder: Array
    ) -> None:
        """The vertices are in the world, where `binds` (nodes, 4, 4) has the bones and `holder` their parent."""
        document = self._document
        nodes, weights = map(_stacked, zip(*map(influences, meshes)))
        skin = document.add("Deformer", meshes[0].name, "Skin").fields(Version=101, Link_DeformAcuracy=50.0)
        document.connect(skin, geometry)
        inverses = np.linalg.pinv(binds)
        for node, bone in bones.items():
            vertices, slots = np.nonzero(nodes == node)
            pull = np.zeros(len(nodes), weights.dtype)
            np.add.at(pull, vertices, weights[vertices, slots])
            cluster = document.add("Deformer", bone.values[1].partition("\0")[0], "Cluster").fields(Version=100)
            cluster.add("UserData", "", "")
            if pull.any():
                cluster.fields(Indexes=np.flatnonzero(pull).astype(np.int32), Weights=pull[pull != 0].astype(float))
            cluster.fields(Transform=columns_first(inverses[node]), TransformLink=columns_first(binds[node]))
            cluster.fields(TransformAssociateModel=columns_first(holder))
            document.connect(cluster, skin)
            document.connect(bone, cluster)

    def morphs(self, geometry: FbxRecord, meshes: Sequence[Mesh]) -> Iterator[tuple[str, FbxRecord]]:
        """Adds them, and gives each one's name and channel."""
        document, rest = self._document, rest_morphs(meshes)
        if not rest:
            return
        deformer = document.add("Deformer", meshes[0].name, "BlendShape").fields(Version=100)
        document.connect(deformer, geometry)
        for name, weight in rest.items():
            offsets = np.concatenate([mesh.morphs.get(name, 0 * mesh.positions) for mesh in meshes])
            moved = np.flatnonzero(offsets.any(1)) if offsets.any() else np.zeros(1, int)
            shape = document.add("Geometry", name, "Shape").fields(
                Version=100, Indexes=moved.astype(np.int32), Vertices=_flat([offsets[moved]])
            )
            channel = document.add("Deformer", name, "BlendShapeChannel")
            channel.properties(("DeformPercent", "Number", "", "A+", 100 * weight))
            channel.fields(Version=100, DeformPercent=100 * weight, FullWeights=np.array([100.0]))
            document.connect(channel, deformer)
            document.connect(shape, channel)
            yield name, channel


def _flat(parts: Sequence[Array]) -> Array:
    return np.concatenate(parts).astype(np.float64).ravel()


def _stacked(parts: Sequence[Array]) -> Array:
    """Rows of differing widths, padded with zeros."""
    width = max(part.shape[1] for part in parts)
    return np.concatenate([np.pad(part, ((0, 0), (0, width - part.shape[1]))) for part in parts])


def _colours(mesh: Mesh) -> Array:
    """(V, RGBA)."""
    ones = np.ones_like(mesh.positions)
    return np.column_stack(
        [ones if mesh.colours is None else mesh.colours, ones[:, 0] if mesh.alphas is None else mesh.alphas]
    )


def _normals(mesh: Mesh) -> Array:
    """Its own, or those of the faces round each vertex."""
    normals = mesh.normals
    if normals is None:
        normals, (a, b, c) = np.zeros(mesh.positions.shape), mesh.positions[mesh.triangles.T]
        np.add.at(normals, mesh.triangles, np.cross(b - a, c - a)[:, None])
    return vec.unit(normals.T).T


def _layer(geometry: FbxRecord, kind: str, mapping: str, reference: str, index: int = 0, **arrays: Array) -> None:
    element = geometry.add(f"LayerElement{kind}", index).fields(
        Version=101, Name={"UV": uv_layer_name(index), "Color": "colour"}.get(kind, "")
    )
    element.fields(MappingInformationType=mapping, ReferenceInformationType=reference, **arrays)
