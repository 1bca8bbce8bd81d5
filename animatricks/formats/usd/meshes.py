"""Meshes, and their materials as UsdPreviewSurface."""

from __future__ import annotations

from typing import Any

import numpy as np
from pxr import Gf, Sdf, UsdGeom, UsdShade, Vt

from animatricks.formats.images import SUFFIXES, without_webp
from animatricks.formats.usd.prims import define
from animatricks.maths import Array, vec
from animatricks.model.mesh import Material, Mesh, Texture

_TYPES = Sdf.ValueTypeNames


def points(rows: Array) -> Any:
    return Vt.Vec3fArray.FromNumpy(np.ascontiguousarray(rows, np.float32))


def integers(values: Array) -> Any:
    return Vt.IntArray.FromNumpy(np.ascontiguousarray(values, np.int32).ravel())


class MeshWriter:
    """Equal materials are defined once. `pictures` collects the files that they refer to, by name."""

    def __init__(self, top: Any, stem: str) -> None:
        self._scope, self._stem = define(UsdGeom.Scope, top, "materials").GetPrim(), stem
        self._materials: dict[Material, Any] = {}
        self._names: dict[Texture, str | None] = {}
        self.pictures: dict[str, bytes] = {}

    def add(self, parent: Any, mesh: Mesh) -> Any:
        shape = define(UsdGeom.Mesh, parent, mesh.name)
        shape.CreatePointsAttr(points(mesh.positions))
        shape.CreateExtentAttr(points(np.array([mesh.positions.min(0), mesh.positions.max(0)])))
        shape.CreateFaceVertexCountsAttr(integers(np.full(len(mesh.triangles), 3)))
        shape.CreateFaceVertexIndicesAttr(integers(mesh.triangles))
        shape.CreateSubdivisionSchemeAttr(UsdGeom.Tokens.none)
        shape.CreateDoubleSidedAttr(mesh.material.double_sided)
        if mesh.normals is not None:
            shape.CreateNormalsAttr(points(vec.unit(mesh.normals.T).T))
            shape.SetNormalsInterpolation(UsdGeom.Tokens.vertex)
        if mesh.uvs is not None:
            uvs = UsdGeom.PrimvarsAPI(shape).CreatePrimvar("st", _TYPES.TexCoord2fArray, UsdGeom.Tokens.vertex)
            uvs.Set(Vt.Vec2fArray.FromNumpy(np.asarray(mesh.uvs * (1, -1) + (0, 1), np.float32)))
        colours = np.array([mesh.material.colour[:3]]) * (1 if mesh.colours is None else mesh.colours)
        shape.CreateDisplayColorPrimvar("constant" if mesh.colours is None else "vertex").Set(points(colours))
        if mesh.material not in self._materials:
            self._materials[mesh.material] = self._material(mesh.material)
        UsdShade.MaterialBindingAPI.Apply(shape.GetPrim()).Bind(self._materials[mesh.material])
        return shape.GetPrim()

    def _material(self, material: Material) -> Any:
        made = define(UsdShade.Material, self._scope, material.name)
        surface = _shader(made, "surface", "UsdPreviewSurface")
        made.CreateSurfaceOutput().ConnectToSource(surface.CreateOutput("surface", _TYPES.Token))
        colour, opacity = (
            surface.CreateInput("diffuseColor", _TYPES.Color3f),
            surface.CreateInput("opacity", _TYPES.Float),
        )
        colour.Set(Gf.Vec3f(*material.colour[:3]))
        opacity.Set(1.0 if material.alpha_mode == "OPAQUE" else material.colour[3])
        surface.CreateInput("roughness", _TYPES.Float).Set(material.roughness)
        surface.CreateInput("metallic", _TYPES.Float).Set(material.metallic)
        if material.alpha_mode == "MASK":
            surface.CreateInput("opacityThreshold", _TYPES.Float).Set(0.5)
        if picture := self._lookup(made, material.texture, "sRGB", material.colour, (0, 0, 0, 0)):
            colour.ConnectToSource(picture.CreateOutput("rgb", _TYPES.Float3))
            if material.alpha_mode != "OPAQUE":
                opacity.ConnectToSource(picture.CreateOutput("a", _TYPES.Float))
        if bumps := self._lookup(made, material.normal_map, "raw", (2, 2, 2, 1), (-1, -1, -1, 0)):
            surface.CreateInput("normal", _TYPES.Normal3f).ConnectToSource(bumps.CreateOutput("rgb", _TYPES.Float3))
        return made

    def _lookup(
        self, material: Any, texture: Texture | None, space: str, scale: tuple[float, ...], bias: tuple[float, ...]
    ) -> Any:
        if texture is None or (file := self._file(texture)) is None:
            return None
        reader, lookup = _shader(material, "uv", "UsdPrimvarReader_float2"), _shader(material, "image", "UsdUVTexture")
        reader.CreateInput("varname", _TYPES.String).Set("st")
        lookup.CreateInput("st", _TYPES.Float2).ConnectToSource(reader.CreateOutput("result", _TYPES.Float2))
        lookup.CreateInput("file", _TYPES.Asset).Set(f"./{file}")
        for name, value in (("sourceColorSpace", space), ("wrapS", "repeat"), ("wrapT", "repeat")):
            lookup.CreateInput(name, _TYPES.Token).Set(value)
        lookup.CreateInput("scale", _TYPES.Float4).Set(Gf.Vec4f(*scale))
        lookup.CreateInput("bias", _TYPES.Float4).Set(Gf.Vec4f(*bias))
        return lookup

    def _file(self, texture: Texture) -> str | None:
        if texture not in self._names:
            self._names[texture] = None
            if plain := without_webp(texture):
                name = self._names[texture] = f"{self._stem}.{len(self.pictures) + 1}{SUFFIXES[plain.mime_type]}"
                self.pictures[name] = plain.data
        return self._names[texture]


def _shader(material: Any, name: str, kind: str) -> Any:
    shader = define(UsdShade.Shader, material.GetPrim(), name)
    shader.CreateIdAttr(kind)
    return shader
