"""Compression, VRM's expressions, and materials that pass through whole."""

import DracoPy
import meshopt
import numpy as np
import pytest

from animatricks.core.errors import InputError
from animatricks.core.model.shot import Shot
from animatricks.formats import read_model, write_shot
from tests.formats.tiny import TRIANGLE, Gltf, glb_json, picture, still
from tests.node_tools import validate

SQUARE, FACES = np.float32([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]]), np.uint32([[0, 1, 2], [0, 2, 3]])


def packed_with_meshopt(count=4):
    gltf = Gltf()
    data = meshopt.encode_gltf_buffer(SQUARE, "ATTRIBUTES")
    index = gltf.view(data)
    packed = gltf.json["bufferViews"][index] | {"byteStride": 12, "count": count, "mode": "ATTRIBUTES"}
    view = gltf.add("bufferViews", {"buffer": 1, "byteLength": 48, "extensions": {"EXT_meshopt_compression": packed}})
    positions = gltf.add("accessors", {"bufferView": view, "componentType": 5126, "count": 4, "type": "VEC3"})
    gltf.mesh(attributes={"POSITION": positions}, indices=gltf.accessor(FACES.ravel(), "u4"))
    gltf.json["extensionsRequired"] = ["EXT_meshopt_compression"]
    return gltf


def packed_with_draco(damage=lambda data: data):
    gltf = Gltf({"skin": 0}, {}, {})
    joints, weights = np.uint8([[0, 0, 0, 0]] * 2 + [[1, 0, 0, 0]] * 2), np.uint8([[255, 0, 0, 0]] * 4)
    data = DracoPy.encode(SQUARE, FACES, quantization_bits=14, generic_attributes={5: joints, 6: weights})
    identity = DracoPy.decode(data).get_attribute_by_type(DracoPy.AttributeType.POSITION)["unique_id"]
    kinds = {"POSITION": (5126, "VEC3"), "JOINTS_0": (5121, "VEC4"), "WEIGHTS_0": (5121, "VEC4")}
    attributes = {
        name: gltf.add("accessors", {"componentType": code, "count": 4, "type": kind})
        for name, (code, kind) in kinds.items()
    }
    draco = {"bufferView": gltf.view(damage(data)), "attributes": dict(zip(kinds, (identity, 5, 6)))}
    gltf.mesh(attributes=attributes, extensions={"KHR_draco_mesh_compression": draco})
    gltf.json |= {"skins": [{"joints": [1, 2]}], "extensionsRequired": ["KHR_draco_mesh_compression"]}
    return gltf


def test_meshopt(tmp_path):
    assert read_model(packed_with_meshopt().save(tmp_path)).meshes[0].positions.tolist() == SQUARE.tolist()
    with pytest.raises(InputError, match="bytes once decoded, and the limit"):
        read_model(packed_with_meshopt(count=10**9).save(tmp_path))


def test_draco_with_a_skin(tmp_path):
    [mesh] = read_model(packed_with_draco().save(tmp_path)).meshes
    assert np.unique(mesh.positions, axis=0) == pytest.approx(np.unique(SQUARE, axis=0), abs=1e-3)
    assert (len(mesh.triangles), mesh.joints[:, 0].tolist()) == (2, mesh.positions[:, 1].round().tolist())
    with pytest.raises(InputError, match="damaged"):
        read_model(packed_with_draco(lambda data: data[:30]).save(tmp_path))


@pytest.mark.parametrize(
    "extension",
    [
        {
            "VRM": {
                "blendShapeMaster": {
                    "blendShapeGroups": [{"presetName": "joy", "binds": [{"mesh": 0, "index": 1, "weight": 50}]}]
                }
            }
        },
        {
            "VRMC_vrm": {
                "expressions": {"preset": {"happy": {"morphTargetBinds": [{"node": 0, "index": 1, "weight": 0.5}]}}}
            }
        },
    ],
    ids=["VRM 0", "VRM 1"],
)
def test_expressions_name_their_morphs(tmp_path, extension):
    gltf = Gltf()
    gltf.mesh(targets=[{"POSITION": gltf.accessor(TRIANGLE)}] * 2)
    gltf.json["extensions"] = extension
    assert read_model(gltf.save(tmp_path)).expressions == {"happy": {"part_1": 0.5}}


def test_a_material_and_its_vertex_data_pass_through(tmp_path):
    gltf, uvs = Gltf(), [[0, 0], [1, 0], [0, 1]]
    rows = {"NORMAL": [[0, 0, 1]] * 3, "TANGENT": [[1, 0, 0, -1]] * 3, "TEXCOORD_0": uvs, "TEXCOORD_1": uvs[::-1]}
    target = {"POSITION": gltf.accessor(TRIANGLE), "NORMAL": gltf.accessor([[0, 0.1, 0]] * 3)}
    gltf.mesh(attributes={name: gltf.accessor(each) for name, each in rows.items()}, material=0, targets=[target])
    moved = {"index": 0, "extensions": {"KHR_texture_transform": {"offset": [0.5, 0]}}}
    material = {
        "name": "skin",
        "pbrMetallicRoughness": {"baseColorTexture": moved, "metallicRoughnessTexture": {"index": 0}},
        "normalTexture": {"index": 1, "scale": 0.5},
        "occlusionTexture": {"index": 1, "texCoord": 1},
        "emissiveFactor": [1, 0, 0],
        "alphaMode": "MASK",
        "alphaCutoff": 0.2,
        "extensions": {"KHR_materials_clearcoat": {"clearcoatFactor": 1, "clearcoatTexture": {"index": 0}}},
    }
    gltf.json |= {
        "materials": [material],
        "samplers": [{"wrapS": 33071}],
        "textures": [{"source": 0}, {"source": 1, "sampler": 0}],
    }
    gltf.json["images"] = [{"bufferView": gltf.view(picture(kind).data)} for kind in ("png", "jpeg")]
    write_shot(Shot(30.0, 1, (still("a", read_model(gltf.save(tmp_path))),)), tmp_path / "out.glb")
    written, [mesh] = glb_json(tmp_path / "out.glb"), read_model(tmp_path / "out.glb").meshes
    assert [written[key] for key in ("materials", "samplers")] == [[material], [{"wrapS": 33071}]]
    kept = [each.tolist() for each in (mesh.tangents, mesh.uvs, *mesh.more_uvs)]
    assert kept == [each for name, each in rows.items() if name != "NORMAL"]
    assert (mesh.material.normal_map.data, list(mesh.morph_normals)) == (picture("jpeg").data, ["part_0"])
    assert validate(tmp_path / "out.glb") == []
