"""Materials: as the model's own glTF had them, or else from what every format gives."""

from __future__ import annotations

import json
from typing import Any

import numpy as np

from animatricks.core.model.mesh import Material, Original, Texture
from animatricks.formats.gltf.builder import GltfBuilder
from animatricks.formats.gltf.document import Json
from animatricks.formats.gltf.read_materials import STRENGTH, WRAPS
from animatricks.formats.uv_layers import layer_of

_WRAP_CODES = {name: code for code, name in WRAPS.items()}


def add_material(builder: GltfBuilder, material: Material, has_uvs: bool) -> tuple[int, int]:
    """Its index, and how many sets of texture coordinates it needs."""
    if material.original:
        return _add_original(builder, material.original)
    *colour, metallic, roughness = np.clip([*material.colour, material.metallic, material.roughness], 0.0, 1.0).tolist()
    pbr: Json = {"baseColorFactor": colour, "metallicFactor": metallic, "roughnessFactor": roughness}
    spec: Json = {"name": material.name, "pbrMetallicRoughness": pbr}
    for owner, key, texture, factor in (
        (pbr, "baseColorTexture", material.texture, {}),
        (pbr, "metallicRoughnessTexture", material.metal_rough_map, {}),
        (spec, "normalTexture", material.normal_map, {"scale": material.normal_scale}),
        (spec, "emissiveTexture", material.emission_map, {}),
        (spec, "occlusionTexture", material.occlusion_map, {"strength": material.occlusion_strength}),
    ):
        if texture and has_uvs:
            sampler = {f"wrap{axis}": _WRAP_CODES[mode] for axis, mode in zip("ST", texture.wrap) if mode != "repeat"}
            owner[key] = {"index": _texture(builder, texture, sampler)}
            owner[key] |= {name: value for name, value in factor.items() if value != 1}
            owner[key] |= {"texCoord": layer} if (layer := layer_of(material, texture)) else {}
    if strength := max(material.emission):
        spec["emissiveFactor"] = [each / max(strength, 1) for each in material.emission]
    if strength > 1:
        builder.use(STRENGTH)
        spec["extensions"] = {STRENGTH: {"emissiveStrength": strength}}
    if material.double_sided:
        spec["doubleSided"] = True
    if material.alpha_mode != "OPAQUE":
        spec["alphaMode"] = material.alpha_mode
    if material.alpha_mode == "MASK" and material.alpha_cutoff != 0.5:
        spec["alphaCutoff"] = material.alpha_cutoff
    return builder.share("materials", spec), int(has_uvs)


def _add_original(builder: GltfBuilder, original: Original) -> tuple[int, int]:
    sets = [0]

    def restored(value: Any, key: str = "") -> Any:
        if not isinstance(value, dict):
            return value
        for extension in value if key == "extensions" else ():
            builder.use(extension)
        if key.endswith("Texture") and "index" in value:
            texture, sampler = original.textures[value["index"]]
            value = value | {"index": _texture(builder, texture, json.loads(sampler))}
        if key.endswith("Texture") or key == "KHR_texture_transform":
            sets.append(1 + number if type(number := value.get("texCoord", 0)) is int and 0 <= number < 8 else 1)
        return {name: restored(each, name) for name, each in value.items()}

    return builder.share("materials", restored(json.loads(original.json))), max(sets)


def _texture(builder: GltfBuilder, texture: Texture, sampler: Json) -> int:
    image = builder.share("images", {"bufferView": builder.view(texture.data), "mimeType": texture.mime_type})
    spec = {"sampler": builder.share("samplers", sampler)} if sampler else {}
    if texture.mime_type != "image/webp":
        return builder.share("textures", spec | {"source": image})
    builder.use("EXT_texture_webp", required=True)
    return builder.share("textures", spec | {"extensions": {"EXT_texture_webp": {"source": image}}})
