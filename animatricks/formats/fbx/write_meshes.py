"""Geometry, materials, skins and blend shapes."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from animatricks.formats.fbx.document import Document, columns_first
from animatricks.formats.fbx.records import Record
from animatricks.formats.images import SUFFIXES, without_webp
from animatricks.maths import Array, vec
from animatricks.model.mesh import Material, Mesh, Texture, influences, rest_morphs


class MeshWriter:
    """Each method takes the meshes of one node, which become one geometry. Equal materials are written once."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._materials: dict[Material, Record] = {}
        self._textures: dict[Texture, Record | None] = {}

    def geometry(self, model: Record, meshes: Sequence[Mesh]) -> Record:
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
        if any(mesh.uvs is not None for mesh in meshes):
            uvs = [0 * mesh.positions[:, :2] if mesh.uvs is None else mesh.uvs * (1, -1) + (0, 1) for mesh in meshes]
            _layer(geometry, "UV", "ByPolygonVertex", "IndexToDirect", UV=_flat(uvs), UVIndex=corners)
        if any(mesh.colours is not None for mesh in meshes):
            colours = [np.ones_like(mesh.positions) if mesh.colours is None else mesh.colours for mesh in meshes]
            opaque = [np.c_[each, np.ones(len(each))] for each in colours]
            _layer(geometry, "Color", "ByPolygonVertex", "IndexToDirect", Colors=_flat(opaque), ColorIndex=corners)
        materials = list(dict.fromkeys(mesh.material for mesh in meshes))
        slots = np.repeat([materials.index(mesh.material) for mesh in meshes], [len(m.triangles) for m in meshes])
        _layer(geometry, "Material", "ByPolygon", "IndexToDirect", Materials=slots.astype(np.int32))
        kinds = [each.name for each in geometry.children if each.name.startswith("LayerElement")]
        layer = geometry.add("Layer", 0).fields(Version=100)
        for kind in kinds:
            layer.add("LayerElement").fields(Type=kind, TypedIndex=0)
        self._document.connect(geometry, model)
        for material in materials:
            self._document.connect(self._material(material), model)
        return geometry

    def skin(
        self, geometry: Record, meshes: Sequence[Mesh], bones: Mapping[int, Record], binds: Array, holder: Array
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

    def morphs(self, geometry: Record, meshes: Sequence[Mesh]) -> Iterator[tuple[str, Record]]:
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

    def _material(self, material: Material) -> Record:
        if material not in self._materials:
            made = self._materials[material] = self._document.add("Material", material.name)
            opacity = 1.0 if material.alpha_mode == "OPAQUE" else float(material.colour[3])
            made.fields(Version=102, ShadingModel="Phong", MultiLayer=0).properties(
                ("DiffuseColor", "Color", "", "A", *map(float, material.colour[:3])),
                ("DiffuseFactor", "Number", "", "A", 1.0),
                ("TransparentColor", "Color", "", "A", 1.0, 1.0, 1.0),
                ("TransparencyFactor", "Number", "", "A", 1 - opacity),
                ("Opacity", "double", "Number", "", opacity),
                ("ShininessExponent", "Number", "", "A", float(10 * (1 - material.roughness)) ** 2),
                ("ReflectionFactor", "Number", "", "A", float(material.metallic)),
            )
            cut_out = None if material.alpha_mode == "OPAQUE" else material.texture
            maps = {"DiffuseColor": material.texture, "NormalMap": material.normal_map, "TransparentColor": cut_out}
            for prop, texture in maps.items():
                if texture and (record := self._texture(texture)):
                    self._document.connect(record, made, prop)
        return self._materials[material]

    def _texture(self, texture: Texture) -> Record | None:
        """Embedded."""
        if texture not in self._textures:
            self._textures[texture] = None
            if plain := without_webp(texture):
                name = f"texture_{len(self._textures)}"
                file = name + SUFFIXES[plain.mime_type]
                video = self._document.add("Video", name, "Clip").fields(Type="Clip", UseMipMap=0)
                video.properties(("Path", "KString", "XRefUrl", "", file))
                video.fields(Filename=file, RelativeFilename=file, Content=plain.data)
                made = self._textures[texture] = self._document.add("Texture", name)
                made.fields(Type="TextureVideoClip", Version=202, TextureName=f"{name}\0\1Texture")
                made.fields(Media=f"{name}\0\1Video", FileName=file, RelativeFilename=file)
                self._document.connect(video, made)
        return self._textures[texture]


def _flat(parts: Sequence[Array]) -> Array:
    return np.concatenate(parts).astype(np.float64).ravel()


def _stacked(parts: Sequence[Array]) -> Array:
    """Rows of differing widths, padded with zeros."""
    width = max(part.shape[1] for part in parts)
    return np.concatenate([np.pad(part, ((0, 0), (0, width - part.shape[1]))) for part in parts])


def _normals(mesh: Mesh) -> Array:
    """Its own, or those of the faces round each vertex."""
    normals = mesh.normals
    if normals is None:
        normals, (a, b, c) = np.zeros(mesh.positions.shape), mesh.positions[mesh.triangles.T]
        np.add.at(normals, mesh.triangles, np.cross(b - a, c - a)[:, None])
    return vec.unit(normals.T).T


def _layer(geometry: Record, kind: str, mapping: str, reference: str, **arrays: Array) -> None:
    element = geometry.add(f"LayerElement{kind}", 0).fields(
        Version=101, Name={"UV": "map1", "Color": "colour"}.get(kind, "")
    )
    element.fields(MappingInformationType=mapping, ReferenceInformationType=reference, **arrays)
