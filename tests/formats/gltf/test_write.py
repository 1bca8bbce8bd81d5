from dataclasses import replace

import numpy as np
import pytest

from animatricks.core.maths import quat, vec
from animatricks.core.model.mesh import Material, Mesh, Model, Skin, posed_vertices
from animatricks.core.model.shot import Shot, entity_matrices
from animatricks.core.model.skeleton import Curves, world_matrices
from animatricks.formats import encode_shot, read_model, read_shot, write_shot
from tests.formats.tiny import Gltf, dancer, glb_json, picture, puppet, still
from tests.node_tools import three_boxes, three_positions, validate, validator_report

FRAMES = 13


@pytest.fixture
def write(tmp_path):
    def write(*entities, frames=FRAMES, fps=30.0):
        write_shot(Shot(fps, frames, entities), tmp_path / "shot.glb")
        return tmp_path / "shot.glb"

    return write


@pytest.fixture
def pair():
    model = puppet()
    return dancer("Zoë B.", model, FRAMES), dancer("Head", model, FRAMES, lean=-0.5)


def key_counts(document):
    (animation,) = document["animations"]
    return {
        (document["nodes"][channel["target"]["node"]]["name"], channel["target"]["path"]): document["accessors"][
            animation["samplers"][channel["sampler"]]["input"]
        ]["count"]
        for channel in animation["channels"]
    }


def test_entities_are_top_nodes_with_kinds_and_roles(write, pair):
    document = glb_json(write(pair[0], still("floor", puppet(), "ground")))
    (scene,), nodes = document["scenes"], document["nodes"]
    tops = [(nodes[top]["name"], nodes[top]["extras"]["kind"]) for top in scene["nodes"]]
    assert tops == [("Zoë B.", "character"), ("floor", "ground")]
    assert repr(scene["extras"]["fps"]) == "30"
    roles = {node["extras"]["role"]: node["name"] for node in nodes if "role" in node.get("extras", {})}
    assert roles == {"hips": "rig:Hips", "spine": "Spine.001", "head": "Head"}


def test_a_shot_comes_back_as_it_was_written(write, pair):
    entities = (*pair, still("cup", puppet(), scale=2.0, roles={"grip": 3}))
    shot = read_shot(write(*entities, fps=24000 / 1001))
    assert (shot.fps, shot.frames) == (24000 / 1001, FRAMES)
    for before, after in zip(entities, shot.entities, strict=True):
        assert (after.name, after.kind, after.roles) == (before.name, before.kind, before.roles)
        assert (after.scale, after.position.shape) == (before.scale, before.position.shape)
        assert entity_matrices(after) == pytest.approx(entity_matrices(before), abs=1e-5)
        old, new = before.model, after.model
        assert (new.skeleton.names, new.skeleton.parents) == (old.skeleton.names, old.skeleton.parents)
        assert world_matrices(new.skeleton) == pytest.approx(world_matrices(old.skeleton))
        assert new.meshes[0].skin.inverse_binds == pytest.approx(old.meshes[0].skin.inverse_binds, abs=1e-5)
        assert replace(new.meshes[0].material, original=None) == old.meshes[0].material
        assert (new.meshes[0].morphs["smile"] == old.meshes[0].morphs["smile"]).all()
    assert shot.entities[1].curves.morphs["smile"] == pytest.approx(pair[1].curves.morphs["smile"])


def test_two_copies_of_a_rig_move_on_their_own_in_three(write, pair):
    path, times = write(*pair), np.arange(FRAMES) / 30
    positions, boxes = three_positions(path, ["hips", "head"], times), three_boxes(path, times[-1:])
    for entity in pair:
        world = entity_matrices(entity)
        for role in ("hips", "head"):
            assert positions[entity.name][role] == pytest.approx(world[entity.roles[role], :, :3, 3], abs=1e-5)
        skin = posed_vertices(entity.model.meshes[0], world[:, -1], {"smile": entity.curves.morphs["smile"][-1]})
        assert boxes[entity.name][0] == pytest.approx(np.array([skin.min(0), skin.max(0)]), abs=1e-5)


def test_equal_models_are_stored_once_with_a_skin_each(write):
    one = glb_json(write(still("a", puppet())))
    two = glb_json(write(still("a", puppet()), still("b", puppet())))
    assert [len(two[kind]) for kind in ("meshes", "materials", "images", "skins")] == [1, 1, 1, 2]
    assert two["buffers"] == one["buffers"]


def test_constant_channels_are_reduced(write, pair):
    model = puppet()
    curves = Curves(
        translations={1: np.repeat(model.skeleton.translations[:, 1:2], FRAMES, 1)},
        rotations={2: quat.about(vec.X, np.ones(FRAMES)), 3: quat.identity(FRAMES) * (-1) ** np.arange(FRAMES)},
        morphs={"smile": np.zeros(FRAMES)},
    )
    entity = replace(pair[0], name="a", rotation=quat.about(vec.Y, np.ones(FRAMES)), curves=curves)
    path = write(entity)
    assert key_counts(glb_json(path)) == {("a", "translation"): FRAMES, ("Spine.001", "rotation"): 1}
    assert entity_matrices(read_shot(path).entities[0]) == pytest.approx(entity_matrices(entity), abs=1e-5)


@pytest.mark.parametrize("frames", [1, 2, 100_000])
def test_a_still_shot_keeps_its_length(write, frames):
    path = write(still("a", puppet()), frames=frames, fps=30000 / 1001)
    assert key_counts(glb_json(path)) == {("a", "translation"): min(frames, 2)}
    assert read_shot(path).frames == frames


def test_an_empty_shot_is_valid(write):
    assert validate(write()) == []


def test_quaternions_are_unit_and_in_one_hemisphere(write, pair):
    data = write(replace(pair[0], rotation=pair[0].rotation * 1.5 * (-1) ** np.arange(FRAMES))).read_bytes()
    assert pair[0].rotation.T.astype("<f4")[1:4].tobytes() in data


def test_the_same_shot_gives_the_same_bytes(tmp_path):
    first, second = (encode_shot(Shot(30, 5, (dancer("a", puppet(), 5),)), tmp_path / "a.glb") for _ in range(2))
    assert first == second


def test_untidy_models_come_out_valid(write, pair):
    model = puppet()
    (mesh,) = model.meshes
    untidy = replace(
        mesh,
        normals=np.array([[0, 0, 0]] + [[0, 3, 4]] * 5),
        colours=np.full((6, 3), 1.2),
        material=Material("webp", colour=(2, 0, 0, 1), texture=picture("webp")),
        joints=np.tile([1, 1, 2, 0], (6, 1)),
        weights=np.array([[0, 0, 0, 0]] + [[0.3, 0.3, 0, 0.3]] * 5),
        morphs={"frown": mesh.positions},
    )
    twice = replace(mesh, node=1, skin=Skin((1, 2, 2), mesh.skin.inverse_binds + 1e-4))
    rigid = replace(mesh, skin=None, uvs=None, morphs={})
    empty = replace(rigid, triangles=np.zeros((0, 3), int))
    path = write(replace(pair[0], model=Model(model.skeleton, (mesh, untidy, twice, rigid, empty))), pair[1])
    report = validator_report(path)
    assert report["errors"] == []
    assert {warning.split()[0] for warning in report["warnings"]} == {"NODE_SKINNED_MESH_NON_ROOT"}
    assert len(read_shot(path).entities[0].model.meshes) == 4
    assert set(three_boxes(path, [0])) == {entity.name for entity in pair}


def test_a_mesh_too_large_for_short_indices(write):
    model = puppet()
    positions = np.random.default_rng(0).random((0x10000, 3), np.float32)
    triangles = np.array([[0, 1, 0xFFFF]])
    large = Mesh("large", 0, positions, triangles, Material("plain"))
    path = write(still("a", Model(model.skeleton, (large,))))
    assert validate(path) == []
    assert (read_model(path).meshes[0].triangles == triangles).all()


def test_the_validator_reports_a_bad_file(tmp_path):
    gltf = Gltf()
    gltf.mesh()
    (tmp_path / "bad.glb").write_bytes(gltf.glb())
    assert any("POSITION_ACCESSOR_WITHOUT_BOUNDS" in error for error in validate(tmp_path / "bad.glb"))
