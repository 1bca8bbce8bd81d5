"""Materials: what every format can hold of them, and the whole as the file has it."""

from __future__ import annotations

import copy
import json
from dataclasses import replace
from typing import Any

import numpy as np

from animatricks.core import files
from animatricks.core.maths import vec
from animatricks.core.model.mesh import Material, Original, Texture, UvMapping
from animatricks.formats.gltf.document import Document, Json
from animatricks.formats.images import as_texture
from animatricks.formats.missing import NEUTRAL, MissingPictures
from animatricks.formats.pixels import ALPHA, as_bytes, painted, texels

WRAPS = {10497: "repeat", 33071: "clamp", 33648: "mirror"}
STRENGTH = "KHR_materials_emissive_strength"

_KEPT_EXTENSIONS = ("KHR_materials_", "KHR_texture_transform", "VRMC_materials_")
_GLOSSY = "KHR_materials_pbrSpecularGlossiness"
_SAMPLER = ("magFilter", "minFilter", "wrapS", "wrapT")


class MaterialReader:
    """What the file shares, the materials share."""

    def __init__(self, document: Document) -> None:
        self._document, self.missing = document, MissingPictures(document.path)
        self._materials: dict[int | None, Material] = {None: Material("default")}
        self._images: dict[int, Texture | None] = {}

    def read(self, index: int | None) -> Material:
        if index not in self._materials:
            given = self._document.item("materials", index)
            spec = self._with_stand_ins(given)
            material = self._material(spec, f"materials[{index}]")
            name = str(spec.get("name") or f"material_{index}")
            self._materials[index] = replace(material, name=name, has_stand_ins=spec != given)
        return self._materials[index]

    def _with_stand_ins(self, given: Json) -> Json:
        """A factor is meant to be scaled down by its texture: alone it would give white, black chrome or a glow."""
        spec = copy.deepcopy(given)
        pbr, glossy = spec.get("pbrMetallicRoughness", {}), spec.get("extensions", {}).get(_GLOSSY, {})

        def is_lost(owner: Json, key: str) -> bool:
            return bool(owner.get(key)) and self._picture(owner[key]["index"]) is None

        for owner, name in ((pbr, "baseColor"), (glossy, "diffuse")):
            if is_lost(owner, f"{name}Texture"):
                *tint, alpha = owner.get(f"{name}Factor", (1, 1, 1, 1))
                owner[f"{name}Factor"] = [*(NEUTRAL * each for each in tint), alpha]
        if is_lost(pbr, "metallicRoughnessTexture"):
            pbr["metallicFactor"] = 0
        if is_lost(glossy, "specularGlossinessTexture"):
            glossy |= {"specularFactor": [0.04] * 3, "glossinessFactor": 0.2}
        if is_lost(spec, "emissiveTexture"):
            spec["emissiveFactor"] = [0, 0, 0]
        return spec

    def _material(self, spec: Json, label: str) -> Material:
        extensions, pbr = spec.get("extensions", {}), spec.get("pbrMetallicRoughness", {})
        metal_rough = self._texture(pbr.get("metallicRoughnessTexture"))
        if (glossy := extensions.get(_GLOSSY)) is not None and not pbr:
            glossiness = float(glossy.get("glossinessFactor", 1))
            metal_rough = _from_glossiness(self._texture(glossy.get("specularGlossinessTexture")), glossiness)
            pbr = {
                "baseColorFactor": glossy.get("diffuseFactor", (1, 1, 1, 1)),
                "baseColorTexture": glossy.get("diffuseTexture"),
                "roughnessFactor": 1 if metal_rough else 1 - glossiness,
                "metallicFactor": 0,
            }

        def numbers(owner: Json | None, key: str, *default: float, most: float = 1) -> list[float]:
            values = np.array((owner or {}).get(key, default), float).ravel()
            if len(values) != len(default) or not np.isfinite(values).all():
                raise self._document.error(f"the {key} of {label} is not {len(default)} finite numbers")
            return list(values.clip(0, most).tolist())

        red, green, blue, alpha = numbers(pbr, "baseColorFactor", 1, 1, 1, 1)
        [strength] = numbers(extensions.get(STRENGTH), "emissiveStrength", 1, most=1e6)
        return Material(
            name="",
            colour=(red, green, blue, alpha),
            roughness=numbers(pbr, "roughnessFactor", 1)[0],
            metallic=0.0 if "KHR_materials_unlit" in extensions else numbers(pbr, "metallicFactor", 1)[0],
            texture=self._texture(pbr.get("baseColorTexture")),
            double_sided=bool(spec.get("doubleSided")),
            alpha_mode=spec["alphaMode"] if spec.get("alphaMode") in ("MASK", "BLEND") else "OPAQUE",
            alpha_cutoff=numbers(spec, "alphaCutoff", 0.5)[0],
            normal_map=self._texture(spec.get("normalTexture")),
            normal_scale=numbers(spec.get("normalTexture"), "scale", 1, most=1e6)[0],
            metal_rough_map=metal_rough,
            emission=vec.as_tuple(strength * np.array(numbers(spec, "emissiveFactor", 0, 0, 0))),
            emission_map=self._texture(spec.get("emissiveTexture")),
            occlusion_map=self._texture(spec.get("occlusionTexture")),
            occlusion_strength=numbers(spec.get("occlusionTexture"), "strength", 1)[0],
            original=self._original(spec),
        )

    def _original(self, spec: Json) -> Original:
        textures: list[tuple[Texture, str]] = []

        def kept(value: Any, key: str = "") -> Any:
            if not isinstance(value, dict):
                return value
            if key == "extensions":
                value = {name: each for name, each in value.items() if name.startswith(_KEPT_EXTENSIONS)}
            if key.endswith("Texture") and "index" in value:
                if (picture := self._picture(value["index"])) is None:
                    return None
                textures.append((picture, json.dumps(self._sampler(value["index"]))))
                value = value | {"index": len(textures) - 1}
            return {name: inner for name, each in value.items() if (inner := kept(each, name)) is not None}

        text = json.dumps(kept({key: value for key, value in spec.items() if key != "extras"}), allow_nan=False)
        return Original(text, tuple(textures))

    def _texture(self, reference: Json | None) -> Texture | None:
        if not reference or (picture := self._picture(reference["index"])) is None:
            return None
        sampler = self._sampler(reference["index"])
        across, down = (WRAPS.get(sampler.get(key, 0), "repeat") for key in ("wrapS", "wrapT"))
        return replace(picture, mapping=self._mapping(reference), wrap=(across, down))

    def _mapping(self, reference: Json) -> UvMapping:
        spec = reference.get("extensions", {}).get("KHR_texture_transform", {})
        angle = float(spec.get("rotation", 0))
        turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
        affine = np.column_stack([turn * spec.get("scale", (1, 1)), spec.get("offset", (0, 0))]).astype(np.float32)
        if not np.isfinite(affine).all():
            raise self._document.error("a texture transform holds numbers that are not finite")
        uv_set = max(int(spec.get("texCoord", reference.get("texCoord", 0))), 0)
        return UvMapping(uv_set, tuple((affine + 0.0).ravel().tolist()))

    def _sampler(self, texture: int) -> dict[str, int]:
        number = self._document.item("textures", texture).get("sampler")
        sampler = {} if number is None else self._document.item("samplers", number)
        return {name: int(sampler[name]) for name in _SAMPLER if name in sampler}

    def _picture(self, texture: int) -> Texture | None:
        spec = self._document.item("textures", texture)
        image = spec.get("source", spec.get("extensions", {}).get("EXT_texture_webp", {}).get("source"))
        if image is None:
            self.missing.add(f"textures[{texture}]", "not PNG, JPEG or WebP")
            return None
        if image not in self._images:
            self._images[image] = self._image(image)
        return self._images[image]

    def _image(self, index: int) -> Texture | None:
        document, spec = self._document, self._document.item("images", index)
        if "uri" not in spec:
            data = bytes(document.view(spec["bufferView"]))
        elif spec["uri"].startswith("data:") or files.exists(document.locate(spec["uri"])):
            data = document.fetch(spec["uri"])
        else:
            self.missing.add(spec["uri"], "missing")
            return None
        if (texture := as_texture(data)) is None:
            self.missing.add(f"images[{index}]", "not PNG, JPEG or WebP")
        return texture


def _from_glossiness(texture: Texture | None, factor: float) -> Texture | None:
    """A roughness map from the alpha of a specular-glossiness one."""
    if texture is None or (found := texels(texture)) is None:
        return None
    return painted(texture, as_bytes(1 - factor / 255 * found[..., ALPHA]))
