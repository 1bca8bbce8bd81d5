import pytest

from animatricks.core.model.shot import entity_matrices
from animatricks.formats import read_shot
from tests.formats.tiny import TRIANGLE, Gltf


def test_a_foreign_file_is_one_entity_playing_its_first_animation(tmp_path):
    gltf = Gltf()
    gltf.mesh()
    gltf.channel("translation", [1, 1 + 1 / 24, 1 + 2 / 24], TRIANGLE)
    (tmp_path / "tiny.json").write_text("somebody else's")
    shot = read_shot(gltf.save(tmp_path))
    (entity,) = shot.entities
    assert (entity.name, entity.kind, shot.fps, shot.frames, shot.actions) == ("tiny", "object", 24, 3, ())
    assert entity_matrices(entity)[0, :, :3, 3].tolist() == TRIANGLE


def test_a_file_that_another_program_has_rearranged(tmp_path):
    gltf = Gltf(
        {"name": "tom", "extras": {"kind": "character"}, "translation": [1, 0, 0], "children": [1]},
        {"name": "hand", "translation": [0, 1, 0], "children": [2]},
        {"name": "cup", "extras": {"kind": "object"}, "translation": [0, 0, 1]},
        {"name": "skin", "skin": 0},
        {"name": "tree"},
    )
    gltf.add("skins", {"joints": [1]})
    gltf.mesh(2)
    gltf.mesh(3, {"JOINTS_0": gltf.accessor([[0] * 4] * 3, "u1"), "WEIGHTS_0": gltf.accessor([[1, 0, 0, 0]] * 3)})
    gltf.mesh(4)
    tom, cup, rest = entities = read_shot(gltf.save(tmp_path)).entities
    carriers = [[entity.model.skeleton.names[mesh.node] for mesh in entity.model.meshes] for entity in entities]
    assert carriers == [["skin"], ["cup"], ["tree"]]
    assert (tom.position.ravel().tolist(), rest.kind) == ([1, 0, 0], "object")
    assert entity_matrices(cup)[cup.model.meshes[0].node, 0, :3, 3] == pytest.approx([1, 1, 1])
