"""Materials look the same after a trip through each format, to our reader and to other people's."""

import io
import warnings

import numpy as np
import pytest
from PIL import Image

from animatricks.core.model.mesh import colour_coordinates
from animatricks.core.model.shot import Shot
from animatricks.formats import read_model, read_shot, write_shot
from tests.formats.swatches import MIRROR, QUARTERS, SWATCHES, UVS, faults, look_in_usd, look_of, png, swatches
from tests.formats.tiny import glb_json, still
from tests.hosts import materials_in_blender
from tests.node_tools import through_autodesk, validate

FBX = """; FBX 7.4.0 project file
FBXHeaderExtension: {{ FBXVersion: 7400
    Creator: "{creator}" }}
Objects: {{
    Model: 2, "Model::plate", "Mesh" {{ }}
    Geometry: 3, "Geometry::", "Mesh" {{
        Vertices: *9 {{ a: 0,0,0,1,0,0,0,1,0 }}
        PolygonVertexIndex: *3 {{ a: 0,1,-3 }}
        LayerElementUV: 0 {{ Name: "main"
            MappingInformationType: "ByPolygonVertex"
            ReferenceInformationType: "Direct"
            UV: *6 {{ a: 0.2,0.8,0.3,0.8,0.2,0.7 }} }}
        LayerElementUV: 1 {{ Name: "other"
            MappingInformationType: "ByPolygonVertex"
            ReferenceInformationType: "Direct"
            UV: *6 {{ a: 0.7,0.3,0.8,0.3,0.7,0.2 }} }}
    }}
    Material: 4, "Material::paint", "" {{ ShadingModel: "phong"
        Properties70: {{
{properties}
    }} }}
{textures}
}}
Connections: {{
    C: "OO",2,0
    C: "OO",3,2
    C: "OO",4,2
{links}
}}
"""
BLENDER = "Blender (stable FBX IO) - 4.2.0 - 5.12.0"
GREY = [[0, 64], [128, 255]]


def rows(properties):
    kinds = {str: "KString", tuple: "Color"}
    return "\n".join(
        f'P: "{name}", "{kinds.get(type(value), "Number")}", "", "A",{repr(value).strip("()")}'.replace("'", '"')
        for name, value in properties.items()
    )


def foreign_fbx(folder, properties, maps=(), mapping=(), creator="FBX SDK/FBX Plugins version 2020.3"):
    """`maps` has pixels by property, or None for a picture that is missing."""
    textures, links = [], []
    for number, (prop, pixels) in enumerate(dict(maps).items(), 10):
        file = prop.split("|")[-1] + ".png"
        if pixels is not None:
            (folder / file).write_bytes(png(pixels))
        settings = f"Properties70: {{\n{rows(dict(mapping))}\n}}"
        textures.append(f'Texture: {number}, "Texture::t", "" {{ RelativeFilename: "{file}"\n{settings} }}')
        links.append(f'C: "OP",{number},4, "{prop}"')
    parts = {"properties": rows(properties), "textures": "\n".join(textures), "links": "\n".join(links)}
    (folder / "plate.fbx").write_text(FBX.format(creator=creator, **parts))
    return folder / "plate.fbx"


def by_name(path):
    return {mesh.material.name: mesh for mesh in read_model(path).meshes}


def looks(meshes):
    return {name: look_of(mesh) for name, mesh in meshes.items()}


def usd_meshes(stage):
    return {prim.GetName(): prim for prim in stage.Traverse() if prim.GetTypeName() == "Mesh"}


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    """By the format that they came from, and the one that they went to."""
    folder = tmp_path_factory.mktemp("swatches")
    shots = {"gltf": read_shot(swatches().save(folder))}
    write_shot(shots["gltf"], folder / "given.fbx")
    shots["fbx"] = Shot(30.0, 1, (still("all", read_model(folder / "given.fbx")),))
    return {
        (source, suffix): write_shot(shot, folder / f"{source}-{suffix}.{suffix}")[0]
        for source, shot in shots.items()
        for suffix in ("glb", "fbx", "usda", "usdz")
    }


@pytest.mark.parametrize("suffix", ["glb", "fbx"])
@pytest.mark.parametrize("source", ["gltf", "fbx"])
def test_they_come_back(written, source, suffix):
    meshes = by_name(written[source, suffix])
    assert faults(looks(meshes)) == {}
    materials = {name: mesh.material for name, mesh in meshes.items()}
    assert {name for name, each in materials.items() if each.double_sided} == {"factors"}
    modes = {name: each.get("alphaMode", "OPAQUE") for name, (each, _) in SWATCHES.items()}
    assert {name: each.alpha_mode for name, each in materials.items()} == modes
    assert materials["leaf"].alpha_cutoff == pytest.approx(0.3)
    unused = np.sort(meshes["leaf"].more_uvs[0], 0)  # as a light map's set is
    assert unused == pytest.approx(np.sort(UVS, 0) + 0.5)


def test_gltf_made_from_fbx_is_valid(written):
    assert validate(written["fbx", "glb"]) == []


@pytest.mark.parametrize("suffix", ["usda", "usdz"])
@pytest.mark.parametrize("source", ["gltf", "fbx"])
def test_usd_core_finds_them(written, source, suffix):
    from pxr import Usd

    stage = Usd.Stage.Open(str(written[source, suffix]))
    seen = {name: look_in_usd(prim) for name, prim in usd_meshes(stage).items()}
    assert faults(seen) == {}
    assert {name: look["cutoff"] for name, look in seen.items() if look["cutoff"]} == {"leaf": pytest.approx(0.3)}
    assert [name for name, prim in usd_meshes(stage).items() if prim.GetAttribute("doubleSided").Get()] == ["factors"]


def test_usd_has_a_wrap_mode_for_each_axis(tmp_path):
    gltf = swatches()
    gltf.json["samplers"][0]["wrapT"] = MIRROR
    text = write_shot(read_shot(gltf.save(tmp_path)), tmp_path / "a.usda")[0].read_text()
    assert (text.count('wrapS = "clamp"'), text.count('wrapT = "mirror"')) == (1, 1)


def test_autodesks_sdk_finds_them(written):
    made = through_autodesk(written["gltf", "fbx"])
    seen = looks(by_name(made))
    # The converter round the SDK has its own curve for roughness, one metalness for all, and none of the rest.
    beyond = ["roughness", "metallic", "occlusion", "glass.alpha", "clamped.colour", "lamp.emission", "relief.normal"]
    assert faults(seen, beyond) == {}
    assert seen["factors"]["roughness"] == pytest.approx((2 / (2 + 49)) ** 0.5, abs=1e-3)  # a shininess of 49
    [glass] = [each for each in glb_json(made)["materials"] if each["name"] == "glass"]
    assert glass["pbrMetallicRoughness"]["baseColorFactor"][3] == pytest.approx(0.25)


@pytest.mark.thorough
def test_blender_renders_them(written):
    files = [written[key] for key in (("fbx", "glb"), ("gltf", "fbx"), ("gltf", "usda"))]
    # Its FBX importer leaves vertex colours unconnected, and darkens any colour texture by its alpha.
    lacking = {".fbx": ["painted.colour", "painted.alpha", "veil.colour"]}
    for file, seen in materials_in_blender(files).items():
        assert faults(seen, ["normal", "occlusion", *lacking.get(file.suffix, [])]) == {}, file


@pytest.mark.parametrize(
    ("properties", "alpha"),
    [
        ({"TransparentColor": (0.75,) * 3, "TransparencyFactor": 1}, 0.25),
        ({"TransparentColor": (1, 1, 1), "TransparencyFactor": 0.6}, 0.4),
        ({"TransparentColor": (0.8, 0, 0), "TransparencyFactor": 0.7, "Opacity": 0.3}, 0.3),
        ({"TransparencyFactor": 0.5}, 0.5),
        ({"TransparencyFactor": 1}, 1),
        ({"TransparentColor": (1, 1, 1), "Opacity": 0}, 1),
    ],
    ids=["Maya", "3ds Max", "Blender", "factor alone", "Maya opaque", "careless exporter"],
)
def test_each_programs_transparency_is_read(tmp_path, properties, alpha):
    material = read_model(foreign_fbx(tmp_path, properties)).meshes[0].material
    assert (material.colour[3], material.alpha_mode) == (pytest.approx(alpha), "BLEND" if alpha < 1 else "OPAQUE")


@pytest.mark.parametrize(
    ("maps", "alphas", "mode"),
    [
        ({"DiffuseColor": QUARTERS[..., :3], "TransparentColor": GREY}, GREY, "BLEND"),
        ({"TransparencyFactor": [[0, 255], [255, 0]]}, [[0, 255], [255, 0]], "MASK"),
        ({"DiffuseColor": QUARTERS, "TransparentColor": QUARTERS}, QUARTERS[..., 3], "BLEND"),
        ({"DiffuseColor": QUARTERS[..., :3], "TransparentColor": QUARTERS[..., :3]}, [[255] * 2] * 2, "OPAQUE"),
    ],
    ids=["a picture of its own", "no colour texture", "the colour's alpha", "a colour without alpha"],
)
def test_an_opacity_map_becomes_the_colour_textures_alpha(tmp_path, maps, alphas, mode):
    material = read_model(foreign_fbx(tmp_path, {}, maps)).meshes[0].material
    found = np.asarray(Image.open(io.BytesIO(material.texture.data)).convert("RGBA"))[::4, ::4]
    assert (found[..., 3].tolist(), material.alpha_mode) == (np.array(alphas).tolist(), mode)
    assert (found[..., :3] == (QUARTERS[..., :3] if "DiffuseColor" in maps else 255)).all()


@pytest.mark.parametrize(("creator", "scaling", "roughness"), [("Maya", 2, 55 / 255), (BLENDER, 0.5, 200 / 255)])
def test_fbx_maps_with_their_set_and_transform(tmp_path, creator, scaling, roughness):
    mapping = {"UVSet": "other", "Scaling": (scaling, 1, 1), "Translation": (0.25, 0, 0), "WrapModeV": 1}
    maps = {"DiffuseColor": QUARTERS, "ShininessExponent": [[0, 0], [0, 200]]}
    [mesh] = read_model(foreign_fbx(tmp_path, {"ReflectionFactor": 0.5}, maps, mapping, creator)).meshes
    assert np.sort(colour_coordinates(mesh), 0) == pytest.approx(np.array([[1.65, 0.7], [1.65, 0.7], [1.85, 0.8]]))
    assert mesh.material.texture.wrap == ("repeat", "clamp")
    assert (look_of(mesh)["roughness"], look_of(mesh)["metallic"]) == pytest.approx((roughness, (scaling < 1) / 2))


def test_a_physical_material_from_3ds_max(tmp_path):
    given = {"base_color": (0.2, 0.3, 0.4), "metalness": 0.6, "transparency": 0.75, "emit_color": (0, 0.5, 0)}
    given |= {"emission": 1, "roughness_map_on": 1, "base_color_map_on": 0}
    kind, prefix = {"3dsMax|ClassIDa": 1030429932, "3dsMax|ClassIDb": -559038463}, "3dsMax|Parameters|"
    maps = {f"{prefix}roughness_map": [[51]], f"{prefix}base_color_map": QUARTERS}
    path = foreign_fbx(tmp_path, kind | {prefix + name: value for name, value in given.items()}, maps)
    path.write_text(path.read_text().replace('"phong"', '"unknown"'))
    look = look_of(read_model(path).meshes[0])
    found = [*look["colour"], look["alpha"], look["roughness"], look["metallic"], *look["emission"]]
    assert found == pytest.approx([0.2, 0.3, 0.4, 0.25, 0.2, 0.6, 0, 0.5, 0])


def gltf_without_pictures(folder):
    gltf = swatches()
    gltf.json["images"] = [{"uri": "DiffuseColor.png"}, {"uri": "maps/NormalMap.png"}]
    gltf.json["materials"][0] = {
        "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicRoughnessTexture": {"index": 2}},
        "emissiveTexture": {"index": 0},
        "emissiveFactor": [1, 1, 1],
    }
    return gltf.save(folder)


def fbx_without_pictures(folder):
    black = {"DiffuseColor": (0, 0, 0), "EmissiveColor": (1, 1, 1)}
    return foreign_fbx(folder, black, dict.fromkeys(["DiffuseColor", "NormalMap", "EmissiveColor"]))


def obj_without_pictures(folder):
    (folder / "a.mtl").write_text(
        "newmtl a\nKd 0 0 0\nmap_Kd DiffuseColor.png\nnewmtl b\nKd 0 0 0\nmap_Kd NormalMap.png\n"
    )
    (folder / "a.obj").write_text("mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 1\nvt 0 0\nusemtl a\nf 1/1 2/1 3/1\n")
    return folder / "a.obj"


@pytest.mark.parametrize("model", [gltf_without_pictures, fbx_without_pictures, obj_without_pictures])
def test_missing_textures_give_a_neutral_colour_and_one_warning(tmp_path, model):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        given = read_model(model(tmp_path))
    [said] = [str(each.message) for each in caught]
    assert "DiffuseColor.png" in said and "NormalMap.png" in said
    write_shot(Shot(30.0, 1, (still("a", given),)), tmp_path / "out.glb")
    for each in (given, read_model(tmp_path / "out.glb")):
        look = look_of(each.meshes[0])
        assert [*look["colour"], look["metallic"], *look["emission"]] == pytest.approx([0.5] * 3 + [0] * 4)
