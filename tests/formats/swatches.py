"""A glTF with one triangle for each kind of material, and what a surface looks like at its triangle's centre."""

import io

import numpy as np
from PIL import Image

from animatricks.core.model.mesh import texture_coordinates
from animatricks.formats.pixels import to_linear
from tests.formats.tiny import TRIANGLE, Gltf

# Four flat quarters, so that any filter gives one of them: top left, top right, bottom left, bottom right.
QUARTERS = np.uint8([[[200, 100, 50, 255], [60, 220, 140, 128]], [[30, 40, 250, 0], [255, 160, 20, 200]]])
UVS = [[0.2, 0.2], [0.3, 0.2], [0.2, 0.3]]  # top left
CLAMP, MIRROR = 33071, 33648
_RIGHT = {"index": 0, "extensions": {"KHR_texture_transform": {"offset": [0.25, 0], "scale": [2, 1]}}}
_TURNED = {"index": 0, "extensions": {"KHR_texture_transform": {"offset": [0, 1], "rotation": np.pi / 2}}}
_SECOND = {"index": 0, "texCoord": 1}  # bottom right
_DATA = {"index": 2}  # the same quarters in another picture, as Blender gives each picture one colour space


def _srgb(row, column):
    return to_linear(QUARTERS[row, column, :3] / 255)


def _pbr(**given):
    return {"pbrMetallicRoughness": {"metallicFactor": 0} | given}


PLAIN = {"colour": (1, 1, 1), "alpha": 1, "roughness": 1, "metallic": 0, "emission": (0, 0, 0), "occlusion": 1}
PLAIN |= {"normal": (0, 0, 1)}
# By name: the material, and how it differs from a plain one.
SWATCHES = {
    "factors": (
        _pbr(baseColorFactor=[0.8, 0.4, 0.1, 1], roughnessFactor=0.3, metallicFactor=0.7) | {"doubleSided": True},
        {"colour": (0.8, 0.4, 0.1), "roughness": 0.3, "metallic": 0.7},
    ),
    "glass": (_pbr(baseColorFactor=[1, 1, 1, 0.25]) | {"alphaMode": "BLEND"}, {"alpha": 0.25}),
    "tint": (
        _pbr(baseColorFactor=[1, 0.5, 0.25, 0.5], baseColorTexture=_RIGHT),
        {"colour": _srgb(0, 1) * (1, 0.5, 0.25)},
    ),
    "veil": (
        _pbr(baseColorFactor=[1, 1, 1, 0.5], baseColorTexture=_SECOND) | {"alphaMode": "BLEND"},
        {"colour": _srgb(1, 1), "alpha": 100 / 255},
    ),
    "leaf": (_pbr(baseColorTexture={"index": 0}) | {"alphaMode": "MASK", "alphaCutoff": 0.3}, {"colour": _srgb(0, 0)}),
    "turned": (_pbr(baseColorTexture=_TURNED), {"colour": _srgb(1, 0)}),
    "clamped": (
        _pbr(baseColorTexture={"index": 1, "extensions": {"KHR_texture_transform": {"offset": [1, 0]}}}),
        {"colour": _srgb(0, 1)},
    ),
    "metal": (
        _pbr(metallicRoughnessTexture=_RIGHT | _DATA, roughnessFactor=0.5, metallicFactor=0.8),
        {"roughness": 0.5 * 220 / 255, "metallic": 0.8 * 140 / 255},
    ),
    "lamp": (
        _pbr()
        | {"emissiveFactor": [1, 0.5, 0], "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 3}}},
        {"emission": (3, 1.5, 0)},
    ),
    "screen": (
        _pbr() | {"emissiveFactor": [0.5, 0.25, 0.5], "emissiveTexture": {"index": 0}},
        {"emission": _srgb(0, 0) * (0.5, 0.25, 0.5)},
    ),
    "relief": (
        _pbr(baseColorTexture={"index": 0})
        | {"normalTexture": _SECOND | _DATA | {"scale": 0.5}, "occlusionTexture": _RIGHT | _DATA | {"strength": 0.5}},
        {
            "colour": _srgb(0, 0),
            "normal": (QUARTERS[1, 1, :3] / 127.5 - 1) * (0.5, 0.5, 1),
            "occlusion": 0.5 + 0.5 * 60 / 255,
        },
    ),
    "painted": (
        _pbr(baseColorFactor=[1, 0.5, 1, 1]) | {"alphaMode": "BLEND"},
        {"colour": (0.2, 0.3, 0.9), "alpha": 0.4},
    ),
}


def png(pixels, times=4):
    stream = io.BytesIO()
    Image.fromarray(np.uint8(pixels).repeat(times, 0).repeat(times, 1)).save(stream, "png")
    return stream.getvalue()


def swatches():
    gltf = Gltf(*({"name": name} for name in SWATCHES))
    gltf.json["images"] = [{"bufferView": gltf.view(png(QUARTERS, times))} for times in (4, 8)]
    gltf.json["samplers"] = [{"wrapS": CLAMP, "wrapT": CLAMP}]
    gltf.json["textures"] = [{"source": 0}, {"source": 0, "sampler": 0}, {"source": 1}]
    for node, (name, (material, _)) in enumerate(SWATCHES.items()):
        rows = {"POSITION": np.add(TRIANGLE, [2 * node, 0, 0]), "NORMAL": [[0, 0, 1]] * 3}
        rows |= {"TEXCOORD_0": UVS, "TEXCOORD_1": np.add(UVS, 0.5)}
        rows |= {"COLOR_0": [[0.2, 0.6, 0.9, 0.4]] * 3} if name == "painted" else {}
        attributes = {key: gltf.accessor(each) for key, each in rows.items()}
        gltf.mesh(node, attributes, material=gltf.add("materials", material | {"name": name}))["name"] = name
    return gltf


def texel(data, uv, wrap):
    """RGBA from 0 to 1, with v running down."""
    pixels = np.asarray(Image.open(io.BytesIO(data)).convert("RGBA"))
    u, v = (np.clip(x, 0, 0.999) if mode == "clamp" else x % 1 for x, mode in zip(uv, wrap))
    return pixels[int(v * len(pixels)), int(u * pixels.shape[1])] / 255


def look_of(mesh):
    """As our own reader has it."""

    def at(texture, default=(1, 1, 1, 1)):
        if texture is None:
            return np.array(default, float)
        return texel(texture.data, texture_coordinates(mesh, texture.mapping).mean(0), texture.wrap)

    material = mesh.material
    base, packed, tilt = at(material.texture), at(material.metal_rough_map), material.normal_scale
    alpha = base[3] * material.colour[3] * (1 if mesh.alphas is None else mesh.alphas.mean())
    return {
        "colour": to_linear(base[:3]) * material.colour[:3] * (1 if mesh.colours is None else mesh.colours.mean(0)),
        "alpha": 1 if material.alpha_mode == "OPAQUE" else alpha,
        "roughness": packed[1] * material.roughness,
        "metallic": packed[2] * material.metallic,
        "emission": to_linear(at(material.emission_map)[:3]) * material.emission,
        "occlusion": 1 + material.occlusion_strength * (at(material.occlusion_map)[0] - 1),
        "normal": (2 * at(material.normal_map, (0.5, 0.5, 1))[:3] - 1) * (tilt, tilt, 1),
    }


def look_in_usd(prim):
    """By evaluating the shading network that usd-core binds to it, as UsdPreviewSurface is specified."""
    from pxr import Ar, UsdGeom, UsdShade

    def value(shader, name, default):
        if not (port := shader.GetInput(name)):
            return default
        if not port.HasConnectedSource():
            return port.Get()
        source, output, _ = port.GetConnectedSource()
        node = UsdShade.Shader(source.GetPrim())
        if node.GetIdAttr().Get().startswith("UsdPrimvarReader"):
            return np.mean(UsdGeom.PrimvarsAPI(prim).GetPrimvar(value(node, "varname", "")).Get(), 0)
        (u, v), asset = value(node, "st", None), Ar.ResolvedPath(value(node, "file", None).resolvedPath)
        with Ar.GetResolver().OpenAsset(asset) as opened:
            found = texel(
                bytes(opened.Read(opened.GetSize(), 0)), (u, 1 - v), [value(node, f"wrap{x}", "") for x in "ST"]
            )
        if value(node, "sourceColorSpace", "") == "sRGB":
            found[:3] = to_linear(found[:3])
        found = found * value(node, "scale", 1) + value(node, "bias", 0)
        return found[:3] if output == "rgb" else found["rgba".index(output)]

    surface = UsdShade.MaterialBindingAPI(prim).ComputeBoundMaterial()[0].ComputeSurfaceSource()[0]
    names = {"colour": "diffuseColor", "alpha": "opacity", "emission": "emissiveColor"}
    look = {key: np.array(value(surface, names.get(key, key), default)) for key, default in PLAIN.items()}
    return look | {"cutoff": value(surface, "opacityThreshold", 0)}


def faults(looks, but=()):
    """What differs from the swatches by more than rounding to bytes explains. `but` has "swatch.key" or "key"."""
    assert looks.keys() == SWATCHES.keys()
    return {
        f"{name}.{key}": (looks[name][key], wanted)
        for name, (_, own) in SWATCHES.items()
        for key, wanted in (PLAIN | own).items()
        if not {key, f"{name}.{key}"} & set(but) and not np.allclose(looks[name][key], wanted, atol=0.01)
    }
