"""Materials: what every format can hold of them, and the whole as the file has it."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Any

import numpy as np

from animatricks import files
from animatricks.errors import Source, warn
from animatricks.formats.gltf.document import Document, Json
from animatricks.formats.images import as_texture
from animatricks.maths import Array
from animatricks.model.mesh import Material, Original, Texture

_KEPT_EXTENSIONS = ("KHR_materials_", "KHR_texture_transform", "VRMC_materials_")
_SAMPLER = ("magFilter", "minFilter", "wrapS", "wrapT")


@dataclass(frozen=True, eq=False)
class Surface:
    """A material, and how a primitive's texture coordinates reach its texture."""

    material: Material
    uv_attribute: str = "TEXCOORD_0"
    uv_transform: Array | None = None  # (2, 3) affine


def read_surface(document: Document, index: int | None, images: dict[int, Texture | None]) -> Surface:
    """`images` holds those already read, so that materials share them."""
    if index is None:
        return Surface(Material("default"))
    spec = document.item("materials", index)
    extensions, pbr = spec.get("extensions", {}), spec.get("pbrMetallicRoughness", {})
    if (glossy := extensions.get("KHR_materials_pbrSpecularGlossiness")) is not None and not pbr:
        pbr = {
            "baseColorFactor": glossy.get("diffuseFactor", (1, 1, 1, 1)),
            "baseColorTexture": glossy.get("diffuseTexture"),
            "roughnessFactor": 1 - glossy.get("glossinessFactor", 1),
            "metallicFactor": 0,
        }
    # Unlit materials ignore the factor, and a metalness texture scales it down: alone it would give chrome.
    is_plain = "KHR_materials_unlit" in extensions or "metallicRoughnessTexture" in pbr
    metallic = 0 if is_plain else pbr.get("metallicFactor", 1)
    factors = np.array([*pbr.get("baseColorFactor", (1, 1, 1, 1)), pbr.get("roughnessFactor", 1), metallic], float)
    if factors.shape != (6,) or not np.isfinite(factors).all():
        raise document.error(f"the factors of materials[{index}] are not finite numbers, four for the colour")
    red, green, blue, alpha, roughness, metallic = factors.clip(0, 1).tolist()
    reference = pbr.get("baseColorTexture") or {}
    material = Material(
        name=str(spec.get("name") or f"material_{index}"),
        colour=(red, green, blue, alpha),
        roughness=roughness,
        metallic=metallic,
        texture=_texture(document, reference["index"], images) if reference else None,
        double_sided=bool(spec.get("doubleSided")),
        alpha_mode=spec["alphaMode"] if spec.get("alphaMode") in ("MASK", "BLEND") else "OPAQUE",
        normal_map=_texture(document, spec["normalTexture"]["index"], images) if spec.get("normalTexture") else None,
        original=_original(document, spec, images),
    )
    transform = reference.get("extensions", {}).get("KHR_texture_transform", {})
    uv_set = transform.get("texCoord", reference.get("texCoord", 0))
    return Surface(material, f"TEXCOORD_{uv_set}", _uv_transform(document, transform) if transform else None)


def _original(document: Document, spec: Json, images: dict[int, Texture | None]) -> Original:
    textures: list[tuple[Texture, str]] = []

    def kept(value: Any, key: str = "") -> Any:
        if not isinstance(value, dict):
            return value
        if key == "extensions":
            value = {name: each for name, each in value.items() if name.startswith(_KEPT_EXTENSIONS)}
        if key.endswith("Texture") and "index" in value:
            if (texture := _texture(document, value["index"], images)) is None:
                return None
            number = document.item("textures", value["index"]).get("sampler")
            sampler = {} if number is None else document.item("samplers", number)
            textures.append((texture, json.dumps({name: int(sampler[name]) for name in _SAMPLER if name in sampler})))
            value = value | {"index": len(textures) - 1}
        return {name: inner for name, each in value.items() if (inner := kept(each, name)) is not None}

    text = json.dumps(kept({key: value for key, value in spec.items() if key != "extras"}), allow_nan=False)
    return Original(text, tuple(textures))


def _uv_transform(document: Document, spec: Json) -> Array:
    angle = float(spec.get("rotation", 0))
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    affine = np.column_stack([turn * spec.get("scale", (1, 1)), spec.get("offset", (0, 0))]).astype(np.float32)
    if not np.isfinite(affine).all():
        raise document.error("a texture transform holds numbers that are not finite")
    return affine


def _texture(document: Document, index: int, images: dict[int, Texture | None]) -> Texture | None:
    spec = document.item("textures", index)
    image = spec.get("source", spec.get("extensions", {}).get("EXT_texture_webp", {}).get("source"))
    if image is None:
        warn(f"textures[{index}] has no PNG, JPEG or WebP image, so it is left out", Source(str(document.path)))
        return None
    if image not in images:
        images[image] = _image(document, image)
    return images[image]


def _image(document: Document, index: int) -> Texture | None:
    spec, source = document.item("images", index), Source(str(document.path))
    if "uri" not in spec:
        data = bytes(document.view(spec["bufferView"]))
    elif spec["uri"].startswith("data:") or files.exists(document.locate(spec["uri"])):
        data = document.fetch(spec["uri"])
    else:
        warn(f"the texture {spec['uri']} is missing, so it is left out", source)
        return None
    if texture := as_texture(data):
        return texture
    warn(f"images[{index}] is not PNG, JPEG or WebP, so it is left out", source)
    return None
