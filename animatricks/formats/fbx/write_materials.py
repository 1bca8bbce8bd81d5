"""Materials as Phong surfaces with embedded textures, laid out as Blender's are.

A texture replaces the value that it is connected to, so tints and factors are painted into the pictures.
"""

from __future__ import annotations

from animatricks.core.model.mesh import Material, Texture
from animatricks.formats.fbx.document import Document
from animatricks.formats.fbx.records import FbxRecord
from animatricks.formats.images import SUFFIXES, without_webp
from animatricks.formats.pixels import ALPHA, BLUE, GREEN, RED, grey_map, has_alpha, tinted
from animatricks.formats.uv_layers import layer_of

_WHITE = (1.0, 1.0, 1.0)


def uv_layer_name(index: int) -> str:
    return f"map{index + 1}"


class MaterialWriter:
    """Equal materials, textures and pictures are written once."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._materials: dict[Material, FbxRecord] = {}
        self._textures: dict[tuple[Texture, int], FbxRecord] = {}
        self._videos: dict[bytes, tuple[str, FbxRecord]] = {}

    def add(self, material: Material) -> FbxRecord:
        if material not in self._materials:
            made = self._materials[material] = self._document.add("Material", material.name)
            rows, maps = _phong(material)
            made.fields(Version=102, ShadingModel="Phong", MultiLayer=0).properties(*rows)
            for prop, texture in maps.items():
                if plain := without_webp(texture):
                    self._document.connect(self._texture(plain, layer_of(material, plain)), made, prop)
        return self._materials[material]

    def _texture(self, texture: Texture, layer: int) -> FbxRecord:
        if (texture, layer) not in self._textures:
            media, video = self._video(texture)
            name, file = f"texture_{len(self._textures) + 1}", media + SUFFIXES[texture.mime_type]
            made = self._textures[texture, layer] = self._document.add("Texture", name)
            made.fields(Type="TextureVideoClip", Version=202, TextureName=f"{name}\0\1Texture").properties(
                ("UVSet", "KString", "", "", uv_layer_name(layer)),
                *((f"WrapMode{axis}", "enum", "", "", int(mode == "clamp")) for axis, mode in zip("UV", texture.wrap)),
                ("UseMaterial", "bool", "", "", 1),
            )
            made.fields(Media=f"{media}\0\1Video", FileName=file, RelativeFilename=file)
            self._document.connect(video, made)
        return self._textures[texture, layer]

    def _video(self, texture: Texture) -> tuple[str, FbxRecord]:
        """The embedded picture, with its name."""
        if texture.data not in self._videos:
            name = f"picture_{len(self._videos) + 1}"
            file = name + SUFFIXES[texture.mime_type]
            video = self._document.add("Video", name, "Clip").fields(Type="Clip", UseMipMap=0)
            video.properties(("Path", "KString", "XRefUrl", "", file))
            self._videos[texture.data] = name, video.fields(Filename=file, RelativeFilename=file, Content=texture.data)
        return self._videos[texture.data]


def _phong(material: Material) -> tuple[list[tuple[object, ...]], dict[str, Texture | None]]:
    """The properties, and the textures that are connected to them."""
    colour, maps = material.colour[:3], {"NormalMap": material.normal_map}
    opacity = 1.0 if material.alpha_mode == "OPAQUE" else material.colour[3]
    if texture := material.texture:
        if material.alpha_mode != "OPAQUE" and has_alpha(texture):
            clear, mean = grey_map(texture, ALPHA, opacity)
            maps["TransparentColor"], maps["DiffuseColor"] = clear, tinted(texture, colour, opacity if clear else None)
            opacity = 1.0 if clear else mean
        else:
            maps["DiffuseColor"] = tinted(texture, colour)
        colour = _WHITE
    roughness, metallic = material.roughness, material.metallic
    if packed := material.metal_rough_map:  # with their means, for readers that take no such maps
        maps["ShininessExponent"], roughness = grey_map(packed, GREEN, roughness)
        maps["ReflectionFactor"], metallic = grey_map(packed, BLUE, metallic)
    strength = max(material.emission)
    glow = tuple(each / (strength or 1) for each in material.emission)
    if material.emission_map and strength:
        maps["EmissiveColor"], glow = tinted(material.emission_map, glow), _WHITE
    if material.occlusion_map:
        share = material.occlusion_strength
        maps["AmbientFactor"] = grey_map(material.occlusion_map, RED, share, 1 - share)[0]
    shininess = (10 * (1 - roughness)) ** 2
    colours = {"Diffuse": colour, "Transparent": _WHITE, "Emissive": glow, "Ambient": (0, 0, 0)}
    factors = {"Diffuse": 1, "Transparency": 1 - opacity, "Emissive": strength, "Ambient": 1, "Reflection": metallic}
    return [
        *((f"{name}Color", "Color", "", "A", *map(float, value)) for name, value in colours.items()),
        *((f"{name}Factor", "Number", "", "A", float(value)) for name, value in factors.items()),
        ("ShininessExponent", "Number", "", "A", float(shininess)),
        ("Shininess", "double", "Number", "", float(shininess)),
        ("Opacity", "double", "Number", "", float(opacity)),
        ("BumpFactor", "double", "Number", "", float(material.normal_scale)),
        # FBX has no place for these, so they are user properties under glTF's names.
        ("alphaMode", "KString", "", "U", material.alpha_mode),
        ("alphaCutoff", "double", "Number", "U", float(material.alpha_cutoff)),
        ("doubleSided", "bool", "", "U", int(material.double_sided)),
    ], maps
