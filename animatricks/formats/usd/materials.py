"""Materials as UsdPreviewSurface."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from pxr import Gf, Sdf, UsdGeom, UsdShade, Vt

from animatricks.core.model.mesh import Material, Mesh, Texture
from animatricks.formats.images import without_webp
from animatricks.formats.pixels import has_alpha, tinted
from animatricks.formats.usd.meshes import points, uv_primvar
from animatricks.formats.usd.prims import define
from animatricks.formats.uv_layers import layer_of

_TYPES = Sdf.ValueTypeNames


class MaterialWriter:
    """Equal materials are defined once, in `scope`. `locate` gives a picture's asset path."""

    def __init__(self, scope: Any, locate: Callable[[Texture], str]) -> None:
        self._scope, self._locate = scope, locate
        self._materials: dict[tuple[Material, bool, bool], Any] = {}

    def dress(self, prim: Any, mesh: Mesh) -> None:
        """Gives a mesh's prim, or an override of it, its material and its colours."""
        material, shape = mesh.material, UsdGeom.Gprim(prim)
        colours = np.array([material.colour[:3]]) * (1 if mesh.colours is None else mesh.colours)
        shape.CreateDisplayColorPrimvar("constant" if mesh.colours is None else "vertex").Set(points(colours))
        alphas = None if _is_opaque(material) else mesh.alphas
        if alphas is not None:
            opacities = np.asarray(material.colour[3] * alphas, np.float32)
            shape.CreateDisplayOpacityPrimvar("vertex").Set(Vt.FloatArray.FromNumpy(opacities))
        if (key := (material, mesh.colours is not None, alphas is not None)) not in self._materials:
            self._materials[key] = self._material(*key)
        UsdShade.MaterialBindingAPI.Apply(prim).Bind(self._materials[key])

    def _material(self, material: Material, has_colours: bool, has_alphas: bool) -> Any:
        made = define(UsdShade.Material, self._scope, material.name)
        surface = _shader(made, "surface", "UsdPreviewSurface")
        made.CreateSurfaceOutput().ConnectToSource(surface.CreateOutput("surface", _TYPES.Token))
        is_clear = bool(material.texture and not _is_opaque(material) and has_alpha(material.texture))

        def given(name: str, kind: Any, value: object) -> Any:
            (created := surface.CreateInput(name, kind)).Set(value)
            return created

        def mapped(texture: Texture | None, name: str, scale: Sequence[float], bias: Sequence[float] = (0,) * 4) -> Any:
            if texture and not (name == "colour" and is_clear):  # renderers darken a picture by an unused alpha
                texture = tinted(texture, (1, 1, 1))
            plain = without_webp(texture)
            return plain and self._lookup(made, name, plain, layer_of(material, plain), scale, bias)

        colour = given("diffuseColor", _TYPES.Color3f, Gf.Vec3f(*material.colour[:3]))
        opacity = given("opacity", _TYPES.Float, 1.0 if _is_opaque(material) else material.colour[3])
        roughness = given("roughness", _TYPES.Float, material.roughness)
        metallic = given("metallic", _TYPES.Float, material.metallic)
        if material.alpha_mode == "MASK":
            given("opacityThreshold", _TYPES.Float, material.alpha_cutoff)
        texture, tint = material.texture, material.colour
        if texture and is_clear:  # Blender loses the alpha of a texture that is scaled
            texture, tint = tinted(texture, tint[:3], tint[3]), (1, 1, 1, 1)
        if picture := mapped(texture, "colour", tint):
            colour.ConnectToSource(picture.CreateOutput("rgb", _TYPES.Float3))
            if is_clear:
                opacity.ConnectToSource(picture.CreateOutput("a", _TYPES.Float))
        elif has_colours:  # no node multiplies, so beside a texture they are only primvars
            colour.ConnectToSource(_primvar(made, "displayColor", "float3"))
            if has_alphas:
                opacity.ConnectToSource(_primvar(made, "displayOpacity", "float"))
        if picture := mapped(material.metal_rough_map, "metal_rough", (1, material.roughness, material.metallic, 1)):
            roughness.ConnectToSource(picture.CreateOutput("g", _TYPES.Float))
            metallic.ConnectToSource(picture.CreateOutput("b", _TYPES.Float))
        if any(material.emission):
            emission = given("emissiveColor", _TYPES.Color3f, Gf.Vec3f(*material.emission))
            if picture := mapped(material.emission_map, "emission", (*material.emission, 1)):
                emission.ConnectToSource(picture.CreateOutput("rgb", _TYPES.Float3))
        tilt, share = material.normal_scale, material.occlusion_strength
        if picture := mapped(material.normal_map, "normal", (2 * tilt, 2 * tilt, 2, 1), (-tilt, -tilt, -1, 0)):
            surface.CreateInput("normal", _TYPES.Normal3f).ConnectToSource(picture.CreateOutput("rgb", _TYPES.Float3))
        if picture := mapped(material.occlusion_map, "occlusion", (share, 1, 1, 1), (1 - share, 0, 0, 0)):
            surface.CreateInput("occlusion", _TYPES.Float).ConnectToSource(picture.CreateOutput("r", _TYPES.Float))
        return made

    def _lookup(
        self, material: Any, name: str, texture: Texture, layer: int, scale: Sequence[float], bias: Sequence[float]
    ) -> Any:
        lookup = _shader(material, name, "UsdUVTexture")
        lookup.CreateInput("st", _TYPES.Float2).ConnectToSource(_primvar(material, uv_primvar(layer), "float2"))
        lookup.CreateInput("file", _TYPES.Asset).Set(self._locate(texture))
        space = "sRGB" if name in ("colour", "emission") else "raw"
        for key, value in zip(("sourceColorSpace", "wrapS", "wrapT"), (space, *texture.wrap)):
            lookup.CreateInput(key, _TYPES.Token).Set(value)
        lookup.CreateInput("scale", _TYPES.Float4).Set(Gf.Vec4f(*scale))
        lookup.CreateInput("bias", _TYPES.Float4).Set(Gf.Vec4f(*bias))
        return lookup


def _is_opaque(material: Material) -> bool:
    """A cut-off of 0 keeps everything in glTF, and asks for blending in USD."""
    return material.alpha_mode == "OPAQUE" or (material.alpha_mode == "MASK" and not material.alpha_cutoff)


def _primvar(material: Any, name: str, kind: str) -> Any:
    """The output of the material's reader of it."""
    reader = _shader(material, name, f"UsdPrimvarReader_{kind}")
    reader.CreateInput("varname", _TYPES.String).Set(name)
    return reader.CreateOutput("result", _TYPES.Find(kind))


def _shader(material: Any, name: str, kind: str) -> Any:
    shader = UsdShade.Shader.Define(material.GetPrim().GetStage(), material.GetPath().AppendChild(name))
    shader.CreateIdAttr(kind)
    return shader
