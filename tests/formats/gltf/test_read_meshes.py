import numpy as np
import pytest

from animatricks.core.errors import AnimatricksWarning, InputError
from animatricks.core.maths import quat, vec
from animatricks.core.model.mesh import colour_coordinates, posed_vertices
from animatricks.core.model.skeleton import matrices, world_matrices
from animatricks.formats import read_model
from tests.formats.tiny import TRIANGLE, Gltf, picture


def only_mesh(gltf, folder):
    (mesh,) = read_model(gltf.save(folder)).meshes
    return mesh


def test_nodes_of_the_default_scene_come_parents_first(tmp_path):
    gltf = Gltf({"name": "leaf"}, {"name": "other"}, {"name": "top", "children": [3]}, {"children": [0]})
    gltf.json |= {"scene": 1, "scenes": [{"nodes": [1]}, {"nodes": [2]}]}
    skeleton = read_model(gltf.save(tmp_path)).skeleton
    assert skeleton.names == ("top", "node_3", "leaf")
    assert skeleton.parents == (-1, 0, 1)


def test_a_chain_deeper_than_the_call_stack(tmp_path):
    gltf = Gltf(*({"children": [index + 1]} for index in range(1500)), {})
    with pytest.raises(InputError, match="1,501 levels of nodes, and the limit is 500"):
        read_model(gltf.save(tmp_path))


@pytest.mark.parametrize("scale", [(1, 2, 3), (1, -2, 3), (-1, -1, -1), (0, 1, 2), (0, 0, 0), (0.01,) * 3])
def test_a_matrix_is_decomposed(tmp_path, scale):
    matrix = matrices(vec.column([1, 2, 3]), quat.from_degrees(20, 180, 70)[:, None], vec.column(scale))[0]
    skeleton = read_model(Gltf({"matrix": matrix.T.ravel().tolist()}).save(tmp_path)).skeleton
    assert world_matrices(skeleton)[0, 0] == pytest.approx(matrix, abs=1e-6)


def test_interleaved_and_normalised_attributes(tmp_path):
    gltf = Gltf()
    rows = np.array([(point, (255, 51, 0, 255)) for point in TRIANGLE], [("at", "f4", 3), ("colour", "u1", 4)])
    shared = {"bufferView": gltf.view(rows.tobytes(), byteStride=16), "count": 3}
    position = gltf.add("accessors", shared | {"componentType": 5126, "type": "VEC3"})
    colour = gltf.add(
        "accessors", shared | {"componentType": 5121, "type": "VEC4", "byteOffset": 12, "normalized": True}
    )
    gltf.mesh(attributes={"POSITION": position, "COLOR_0": colour})
    mesh = only_mesh(gltf, tmp_path)
    assert mesh.positions.tolist() == TRIANGLE
    assert mesh.colours == pytest.approx(np.tile([1, 0.2, 0], (3, 1)))


def test_sparse_morphs_with_their_names_and_rest_weights(tmp_path):
    gltf = Gltf()
    sparse = {
        "count": 1,
        "indices": {"bufferView": gltf.view(b"\2"), "componentType": 5121},
        "values": {"bufferView": gltf.view(np.array([0, 0, 4], "f4").tobytes())},
    }
    target = {"POSITION": gltf.add("accessors", {"componentType": 5126, "type": "VEC3", "count": 3, "sparse": sparse})}
    gltf.mesh(targets=[target, target, {}]).update(extras={"targetNames": ["jaw", "jaw"]}, weights=[0.5, 0, 0])
    mesh = only_mesh(gltf, tmp_path)
    assert list(mesh.morphs) == ["jaw", "jaw_1", "part_2"]
    assert posed_vertices(mesh, np.eye(4)[None])[:, 2].tolist() == [0, 0, 2]
    assert posed_vertices(mesh, np.eye(4)[None], {"jaw": 1})[:, 2].tolist() == [0, 0, 4]


@pytest.mark.parametrize(("mode", "order"), [(4, [0, 1, 2, 1, 3, 2]), (5, None), (6, [0, 1, 3, 2])])
def test_lists_strips_and_fans_keep_their_winding(tmp_path, mode, order):
    gltf = Gltf()
    indices = {"indices": gltf.accessor(order, "u1")} if order else {}
    gltf.mesh(attributes={"POSITION": gltf.accessor([*TRIANGLE, [1, 1, 0]])}, mode=mode, **indices)
    mesh = only_mesh(gltf, tmp_path)
    a, b, c = mesh.positions[mesh.triangles.T]
    assert np.cross(b - a, c - a).tolist() == [[0, 0, 1]] * 2


def test_lines_are_left_out(tmp_path):
    gltf = Gltf()
    gltf.mesh(mode=1)
    assert read_model(gltf.save(tmp_path)).meshes == ()


def test_skins_are_shared_and_keep_their_stored_binds(tmp_path):
    gltf = Gltf({"skin": 0}, {"skin": 0}, {"name": "outside the scene"})
    gltf.json["scenes"] = [{"nodes": [0, 1]}]
    bind = np.eye(4)
    bind[:3, 3] = 1, 2, 3
    gltf.add("skins", {"joints": [2], "inverseBindMatrices": gltf.accessor([bind.T])})
    skinning = {"JOINTS_0": gltf.accessor([[0] * 4] * 3, "u1"), "WEIGHTS_0": gltf.accessor([[1, 0, 0, 0]] * 3)}
    gltf.mesh(0, skinning)
    gltf.mesh(1, skinning)
    model = read_model(gltf.save(tmp_path))
    assert model.meshes[0].skin is model.meshes[1].skin
    assert posed_vertices(model.meshes[0], world_matrices(model.skeleton)[:, 0])[0].tolist() == [1, 2, 3]


def test_all_weights_are_kept_heaviest_first_and_sum_to_one(tmp_path):
    gltf = Gltf({"skin": 0}, *[{}] * 5)
    gltf.add("skins", {"joints": [1, 2, 3, 4, 5]})
    skinning = {
        "JOINTS_0": gltf.accessor([[0, 1, 2, 3]] * 3, "u1"),
        "JOINTS_1": gltf.accessor([[4, 99, 99, 99]] * 3, "u1"),
        "WEIGHTS_0": gltf.accessor([[1, 2, 2, 2], [0, 0, 0, 0], [0, 0.5, 0, 0]]),
        "WEIGHTS_1": gltf.accessor([[4, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]]),
    }
    gltf.mesh(0, skinning)
    mesh = only_mesh(gltf, tmp_path)
    assert mesh.joints.tolist() == [[4, 1, 2, 3, 0], [0, 0, 0, 0, 0], [1, 0, 0, 0, 0]]
    assert mesh.weights == pytest.approx(np.array([[4, 2, 2, 2, 1], [11, 0, 0, 0, 0], [11, 0, 0, 0, 0]]) / 11)


def textured(uri, **reference):
    gltf = Gltf()
    texture = gltf.add("textures", {"source": gltf.add("images", {"uri": uri, "mimeType": "image/jpeg"})})
    pbr = {
        "baseColorFactor": [1, 0.5, 0, 1],
        "metallicFactor": 0.25,
        "baseColorTexture": {"index": texture, **reference},
    }
    material = gltf.add("materials", {"pbrMetallicRoughness": pbr, "doubleSided": True, "alphaMode": "MASK"})
    uvs = {"TEXCOORD_0": gltf.accessor([[0, 0]] * 3), "TEXCOORD_1": gltf.accessor([[1, 0]] * 3)}
    gltf.mesh(attributes=uvs, material=material)
    return gltf


def test_material_and_texture_with_its_own_coordinates(tmp_path):
    (tmp_path / "my maps").mkdir()
    (tmp_path / "my maps" / "skin.jpg").write_bytes(picture("png").data)
    transform = {"offset": [0.5, 0], "scale": [2, 1], "rotation": np.pi / 2}
    gltf = textured("my%20maps/skin.jpg", texCoord=1, extensions={"KHR_texture_transform": transform})
    mesh = only_mesh(gltf, tmp_path)
    material = mesh.material
    assert (material.texture.data, material.texture.mime_type) == (picture("png").data, "image/png")
    assert (material.colour, material.metallic, material.roughness) == ((1, 0.5, 0, 1), 0.25, 1)
    assert (material.double_sided, material.alpha_mode) == (True, "MASK")
    assert colour_coordinates(mesh)[0] == pytest.approx([0.5, -2])


def test_a_missing_texture_is_only_a_warning(tmp_path):
    with pytest.warns(AnimatricksWarning, match=r"gone\.png is missing"):
        assert only_mesh(textured("gone.png"), tmp_path).material.texture is None


@pytest.mark.parametrize(
    "extensions",
    [
        {"VRM": {"humanoid": {"humanBones": [{"bone": "hips", "node": 1}, {"bone": "leftThumbProximal", "node": 0}]}}},
        {"VRMC_vrm": {"humanoid": {"humanBones": {"hips": {"node": 1}, "leftThumbMetacarpal": {"node": 0}}}}},
    ],
)
def test_both_vrm_versions_declare_the_same_roles(tmp_path, extensions):
    gltf = Gltf({}, {"children": [0]})
    gltf.json["extensions"] = extensions
    assert read_model(gltf.save(tmp_path)).skeleton.stated.roles == {"hips": 0, "leftThumbMetacarpal": 1}
