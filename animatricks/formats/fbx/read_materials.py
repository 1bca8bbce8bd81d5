"""An FBX file's materials, in glTF's terms. In FBX a texture replaces the value that it is connected to."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from animatricks.core.files import read_bytes
from animatricks.core.maths import Array, vec
from animatricks.core.model.mesh import Material, Texture, UvMapping
from animatricks.formats.fbx.scene import matrix, rows
from animatricks.formats.images import as_texture
from animatricks.formats.missing import NEUTRAL, MissingPictures
from animatricks.formats.pixels import ALPHA, GREEN, has_alpha, painted, texels
from animatricks.formats.references import find_moved

_FLIP = np.array([[1.0, 0, 0], [0, -1, 1], [0, 0, 1]])  # FBX's v runs up
_WHITE = np.full((1, 1), 255, np.uint8)
_SOFT = 0.25  # the share of half-clear texels above which an opacity map is blended, not cut out
_GLASS = 0.1  # the opacity that stands for the reflections of a surface that lets all light through
_LEGACY = ("UNKNOWN", "FBX_LAMBERT", "FBX_PHONG", "BLENDER_PHONG")


class MaterialReader:
    def __init__(self, path: Path, from_blender: bool) -> None:
        self._path, self._from_blender, self.missing = path, from_blender, MissingPictures(path)
        self._materials: dict[tuple[int, tuple[str, ...]], Material] = {}
        self._pictures: dict[int, Texture | None] = {}

    def read(self, material: Any, uv_sets: tuple[str, ...]) -> Material:
        """For a mesh whose sets of texture coordinates have these names."""
        if (key := (material.typed_id, uv_sets)) not in self._materials:
            self._materials[key] = self._material(material, uv_sets)
        return self._materials[key]

    def _material(self, material: Any, uv_sets: Sequence[str]) -> Material:
        import ufbx

        pbr, fbx, own = material.pbr, material.fbx, {prop.name: prop for prop in material.props.props}
        shader = ufbx.ShaderType(material.shader_type).name
        # Blender keeps roughness and metalness in Phong's shininess and reflection, and so do we.
        is_principled = shader == "BLENDER_PHONG" or "alphaMode" in own
        metal = fbx.reflection_factor if is_principled else pbr.metalness

        def texture(*entries: Any) -> Texture | None:
            return next((self._texture(each.texture, uv_sets) for each in entries if _is_mapped(each)), None)

        colour_map, glow_map = texture(pbr.base_color), texture(pbr.emission_color)
        colour = self._value(pbr.base_color, 0.8)
        if _is_mapped(pbr.base_color):
            colour = np.full(3, 1.0 if colour_map else NEUTRAL)
        glow = (
            np.full(3, float(bool(glow_map))) if _is_mapped(pbr.emission_color) else self._value(pbr.emission_color, 0)
        )
        is_glossy = not is_principled and (shader in _LEGACY or not _is_mapped(pbr.roughness))
        rough_map = texture(fbx.specular_exponent) if shader in _LEGACY else texture(pbr.roughness, pbr.glossiness)
        roughness, metalness = _grey(rough_map), _grey(metal_map := texture(metal))
        if is_glossy and roughness is not None:
            roughness = 255 - roughness
        opacity_map = texture(pbr.opacity, *((fbx.transparency_color, fbx.transparency_factor) * (shader in _LEGACY)))
        colour_map, alpha_mode = _with_opacity(colour_map, opacity_map)
        alpha = 1.0 if alpha_mode != "OPAQUE" else self._opacity(material, own)
        stated = own["alphaMode"].value_str if "alphaMode" in own else None
        return Material(
            name=material.name or "material",
            colour=(*vec.as_tuple(colour), alpha),
            roughness=float(self._value(pbr.roughness, 0.8)[0]) if roughness is None else 1.0,
            metallic=float(self._value(metal, 0)[0]) if metalness is None else 1.0,
            texture=colour_map,
            double_sided=bool(self._number(own.get("doubleSided"), material.features.double_sided.enabled)),
            alpha_mode=stated if stated in ("MASK", "BLEND") else "BLEND" if alpha < 1 else alpha_mode,
            alpha_cutoff=self._number(own.get("alphaCutoff"), 0.5),
            normal_map=texture(pbr.normal_map),
            normal_scale=float(self._value(fbx.bump_factor, 1, 1e6)[0]) if is_principled else 1.0,
            metal_rough_map=_packed(rough_map or metal_map, roughness, metalness),
            emission=vec.as_tuple(glow * self._value(pbr.emission_factor, 1, 1e6)[0]),
            emission_map=glow_map,
            occlusion_map=texture(pbr.ambient_occlusion, fbx.ambient_factor),
            has_stand_ins=_is_mapped(pbr.base_color) and colour[0] == NEUTRAL,
        )

    def _value(self, entry: Any, default: float, most: float = 1) -> Array:
        """(3,), of which a number is the first."""
        return np.ravel(rows(entry.value_vec4[:3] if entry.has_value else [default] * 3, 3, self._path).clip(0, most))

    def _number(self, prop: Any, default: float) -> float:
        return float(rows(prop.value_vec4[:1] if prop else [default], 1, self._path).clip(0, 1)[0, 0])

    def _opacity(self, material: Any, own: dict[str, Any]) -> float:
        """Maya keeps transparency in a colour, and 3ds Max and Blender in its factor. Most add `Opacity`."""
        if "Opacity" in own:
            opacity = self._number(own["Opacity"], 1)
        else:
            factor = float(self._value(material.fbx.transparency_factor, 0)[0])
            is_coloured = "TransparentColor" in own or factor == 1
            opacity = 1 - factor * (float(self._value(material.fbx.transparency_color, 0).mean()) if is_coloured else 1)
        if opacity == 1 and material.features.pbr.enabled and not self._from_blender:
            transmission = self._value(material.pbr.transmission_factor, 0)[0]
            opacity = float(self._value(material.pbr.opacity, 1)[0] * max(1 - transmission, _GLASS))
        # Exporters that know no transparency write an opacity of 0.
        return opacity if opacity or "alphaMode" in own else 1.0

    def _texture(self, texture: Any, uv_sets: Sequence[str]) -> Texture | None:
        file = next(iter(texture.file_textures), texture)
        if file.typed_id not in self._pictures:
            self._pictures[file.typed_id] = self._picture(file)
        if (picture := self._pictures[file.typed_id]) is None:
            return None
        uv_set = uv_sets.index(file.uv_set) if file.uv_set in uv_sets else 0
        affine = (_FLIP @ self._uv_transform(file) @ _FLIP)[:2] + 0.0
        across, up = ("clamp" if mode else "repeat" for mode in (file.wrap_u, file.wrap_v))
        return replace(picture, mapping=UvMapping(uv_set, tuple(affine.ravel().tolist())), wrap=(across, up))

    def _uv_transform(self, file: Any) -> Array:
        """(3, 3), from a mesh's coordinates to the picture's."""
        affine = matrix(file.texture_to_uv, self._path)[np.ix_([0, 1, 3], [0, 1, 3])]
        if self._from_blender and file.has_uv_transform:  # it writes the inverse of its scale, and its angle in radians
            own = {prop.name: prop.value_vec4 for prop in file.props.props}
            scale, turn = rows([own.get("Scaling", (1,) * 4), own.get("Rotation", (0,) * 4)], 4, self._path)
            cos, sin = np.cos(turn[2]), np.sin(turn[2])
            affine[:2, :2] = np.array([[cos, sin], [-sin, cos]]) / np.where(scale[:2] == 0, 1, scale[:2])
        return affine

    def _picture(self, file: Any) -> Texture | None:
        names = [name for name in (file.relative_filename, file.absolute_filename, file.filename) if name]
        found = None if file.content else find_moved(self._path, *names)
        if (picture := as_texture(read_bytes(found) if found else file.content)) is None:
            fault = "unreadable" if found or file.content else "not embedded or in the model's folder"
            self.missing.add(next(iter(names), file.name), fault)
        return picture


def _is_mapped(entry: Any) -> bool:
    return bool(entry.texture and entry.texture_enabled)


def _grey(texture: Texture | None) -> Array | None:
    return found[..., GREEN] if texture and (found := texels(texture)) is not None else None


def _packed(like: Texture | None, roughness: Array | None, metalness: Array | None) -> Texture | None:
    if like is None or (roughness is None and metalness is None):
        return None
    return painted(like, *(_WHITE if each is None else each for each in (None, roughness, metalness)))


def _with_opacity(colour: Texture | None, opacity: Texture | None) -> tuple[Texture | None, str]:
    """The colour texture with the opacity map as its alpha, and the alpha mode that suits it."""
    if opacity is None or (found := texels(opacity)) is None:
        return colour, "OPAQUE"
    is_own = colour is not None and colour.data == opacity.data  # then its brightness is no opacity
    alpha = found[..., ALPHA if is_own or has_alpha(opacity) else GREEN]
    if alpha.min() == 255:
        return colour, "OPAQUE"
    mode = "BLEND" if ((alpha > 15) & (alpha < 240)).mean() > _SOFT else "MASK"
    if colour is None or (under := found if is_own else texels(colour)) is None:
        return painted(opacity, _WHITE, alpha), mode
    if np.array_equal(under[..., ALPHA], alpha):
        return colour, mode
    return painted(colour, *np.moveaxis(under[..., :ALPHA], -1, 0), alpha), mode
