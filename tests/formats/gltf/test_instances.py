"""Extensions that change what there is to see."""

import numpy as np
import pytest

import animatricks
from animatricks.core.errors import AnimatricksWarning, InputError
from animatricks.formats import read_model, read_shot, write_shot
from tests.formats.tiny import TRIANGLE, Gltf
from tests.hosts import ours
from tests.layouts import write_scene
from tests.scene.test_sets import CHAIR, solid

QUARTER = [0, 23170, 0, 23170]  # a turn about Y, as normalised shorts


def instanced(gltf, **attributes):
    gltf.json["nodes"][0]["extensions"] = {"EXT_mesh_gpu_instancing": {"attributes": attributes}}
    gltf.json["extensionsUsed"] = ["EXT_mesh_gpu_instancing"]
    return gltf


@pytest.mark.parametrize("required", [False, True])
def test_instances_lie_in_their_nodes_space_and_follow_its_animation(tmp_path, required):
    gltf = Gltf({"scale": [2, 2, 2]})
    gltf.mesh(targets=[{"POSITION": gltf.accessor([[0, 1, 0]] * 3)}])
    gltf.channel("translation", [0, 1], [[0, 0, 0], [0, 0, 10]])
    gltf.channel("weights", [0, 1], [0, 1])
    instanced(
        gltf,
        TRANSLATION=gltf.accessor([[0, 0, 0], [5, 0, 0]]),
        ROTATION=gltf.accessor([[0, 0, 0, 32767], QUARTER], "i2", normalized=True),
        SCALE=gltf.accessor([[1, 1, 1], [3, 1, 1]]),
    )
    gltf.json["extensionsRequired"] = gltf.json["extensionsUsed"][:required]
    wanted = 2 * np.add([*TRIANGLE, [5, 0, 0], [5, 0, -3], [5, 1, 0]], (0, 1, 5))
    write_shot(read_shot(gltf.save(tmp_path)), tmp_path / "out.glb")
    for shot in map(read_shot, (tmp_path / "tiny.gltf", tmp_path / "out.glb")):
        assert ours(shot, [shot.frames - 1])[1][0] == pytest.approx(wanted, abs=1e-4)


@pytest.mark.parametrize("node", [{"name": "Chair"}, {}], ids=["named by its node", "named by its mesh"])
def test_each_instance_in_a_set_is_an_object(tmp_path, node):
    gltf, chair = Gltf(dict(node)), solid(CHAIR)
    mesh = gltf.mesh(0, {"POSITION": gltf.accessor(chair.vertices)}, indices=gltf.accessor(chair.faces.ravel(), "u4"))
    mesh["name"] = "part" if node else "Chair"
    instanced(gltf, TRANSLATION=gltf.accessor([[0, 0, 0], [2, 0, 0], [4, 0, 0]])).save(tmp_path)
    scene = animatricks.load_scene(write_scene({"set": {"model": "tiny.gltf"}}, tmp_path))
    assert [(each.type, round(each.at[0], 2)) for each in scene.objects.values()] == [("chair", x) for x in (0, 2, 4)]
    assert not scene.locations


@pytest.mark.parametrize(
    ("counts", "message"), [((10**9, 10**9), "nodes, and the limit"), ((2, 3), "differ in length")], ids=str
)
def test_bad_counts_are_refused_before_anything_is_made(tmp_path, counts, message):
    gltf = Gltf()
    gltf.mesh()
    lists = (gltf.add("accessors", {"componentType": 5126, "type": "VEC3", "count": count}) for count in counts)
    with pytest.raises(InputError, match=message):
        read_model(instanced(gltf, **dict(zip(("TRANSLATION", "SCALE"), lists))).save(tmp_path))


def test_a_hidden_node_hides_all_below_it(tmp_path):
    gltf = Gltf({"children": [1], "extensions": {"KHR_node_visibility": {"visible": False}}}, {}, {"name": "shown"})
    for node in range(3):
        gltf.mesh(node)
    model = read_model(gltf.save(tmp_path))
    assert [model.skeleton.names[mesh.node] for mesh in model.meshes] == ["shown"]


def test_an_unknown_extension_is_reported_even_if_it_is_not_declared(tmp_path):
    gltf = Gltf()
    gltf.mesh(extensions={"ACME_subdivision": {}})
    gltf.json["extensionsUsed"] = ["CESIUM_RTC", "KHR_materials_sheen", "KHR_lights_punctual"]
    with pytest.warns(AnimatricksWarning, match="in ACME_subdivision, CESIUM_RTC cannot be read"):
        assert len(read_model(gltf.save(tmp_path)).meshes) == 1
