"""What every format does with the choices at export, and with awkward names."""

import json
from dataclasses import replace

import numpy as np
import pytest

from animatricks.core.errors import InputError
from animatricks.core.maths import quat, vec
from animatricks.core.model.shot import Shot, entity_matrices
from animatricks.core.model.skeleton import world_matrices
from animatricks.formats import ExportOptions, encode_shot, read_clip, read_model, read_shot, write_shot
from animatricks.formats.euler import ORDERS, calmest_order, euler_curves
from animatricks.formats.keys import choose_keys
from tests.formats.tiny import dancer, glb_json, puppet, still
from tests.hosts import furthest, in_ufbx, in_usd, ours

FRAMES = 90
SUFFIXES = ["glb", "gltf", "fbx", "usda", "usdc", "usdz", "bvh"]


@pytest.fixture
def shot():
    lively = dancer("ann", puppet(), FRAMES)
    lively.curves.rotations[2] = quat.about(vec.X, np.sin(np.linspace(0, 9, FRAMES)))
    lively.curves.morphs["smile"] = np.sin(np.linspace(0, 5, FRAMES)) ** 2
    return Shot(30.0, FRAMES, (lively, dancer("bo", puppet(), FRAMES, -0.5), still("cup", puppet())))


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_the_same_shot_gives_the_same_bytes(shot, tmp_path, suffix):
    assert encode_shot(shot, tmp_path / f"a.{suffix}") == encode_shot(shot, tmp_path / f"a.{suffix}")


@pytest.mark.parametrize("error", [0.0005, 0.01])
@pytest.mark.parametrize("suffix", ["glb", "fbx", "usda"])
def test_dropping_keys_moves_no_vertex_further_than_allowed(shot, tmp_path, suffix, error):
    whole, file = encode_shot(shot, tmp_path / f"a.{suffix}"), tmp_path / f"a.{suffix}"
    write_shot(shot, file, ExportOptions(max_error=error))
    frames = range(FRAMES)
    if suffix == "glb":
        seen = ours(read_shot(file), frames)[1]
    else:
        seen = (in_usd(file, frames) if suffix == "usda" else in_ufbx(file, [n / 30 for n in frames]))["vertices"]
    assert error / 100 < furthest(ours(shot, frames)[1], seen) <= error
    assert file.stat().st_size < len(whole[file])


def test_steady_motion_needs_two_keys(shot):
    assert choose_keys(shot.entities[1], 1e-3)[1, "translation"].tolist() == [0, FRAMES - 1]


def test_a_file_for_each_character_and_one_for_the_set(shot, tmp_path):
    written = write_shot(shot, tmp_path / "a.glb", ExportOptions(per_character=True))
    assert [path.name for path in written] == ["a_ann.glb", "a_bo.glb", "a_set.glb", "a.json"]
    assert json.loads(written[-1].read_text())["files"]["a_set.glb"] == ["cup"]
    assert [entity.name for entity in read_shot(written[1]).entities] == ["bo"]


def test_a_root_joint_carries_the_travel_along_the_floor(shot, tmp_path):
    write_shot(shot, tmp_path / "a.glb", ExportOptions(root_joint=True))
    before, after = shot.entities[0], read_shot(tmp_path / "a.glb").entities[0]
    world = entity_matrices(after)
    assert after.model.skeleton.names == ("root", *before.model.skeleton.names)
    assert not after.position.any()
    assert world[0, :, :3, 3] == pytest.approx(before.position.T, abs=1e-6)
    assert world[1:] == pytest.approx(entity_matrices(before), abs=1e-5)
    assert 0 in after.model.meshes[0].skin.joints


def test_a_start_frame_moves_the_keys(shot, tmp_path):
    write_shot(replace(shot, fps=24000 / 1001), tmp_path / "a.glb", ExportOptions(start_frame=1001))
    document = glb_json(tmp_path / "a.glb")
    times = document["accessors"][document["animations"][0]["samplers"][0]["input"]]
    assert [*times["min"], *times["max"]] == pytest.approx([1001 * 1.001 / 24, 1090 * 1.001 / 24])


def test_a_gltf_keeps_its_buffer_beside_it(shot, tmp_path):
    written = write_shot(shot, tmp_path / "take #1.gltf")
    assert [path.name for path in written] == ["take #1.gltf", "take #1.bin", "take #1.json"]
    assert entity_matrices(read_shot(written[0]).entities[0]) == pytest.approx(
        entity_matrices(shot.entities[0]), abs=1e-5
    )


def test_bvh_has_one_travelling_root_and_a_file_for_each_character(shot, tmp_path):
    ann, _, _ = write_shot(replace(shot, fps=24000 / 1001), tmp_path / "a.bvh")
    text, clip = ann.read_text(), read_clip(ann)
    assert (text.count("CHANNELS 6"), text.count("CHANNELS 3"), text.count("End Site")) == (1, 2, 1)
    assert f"Frames: {FRAMES}\nFrame Time: 0.04170833\n" in text
    assert clip.skeleton.names[:3] == ("rig:Hips", "Spine.001", "Head")
    expected = entity_matrices(shot.entities[0])[1:4, :, :3, 3]
    assert world_matrices(clip.skeleton, clip.curves)[:3, :, :3, 3] == pytest.approx(expected, abs=1e-4)
    with pytest.raises(InputError, match="holds only characters"):
        write_shot(replace(shot, entities=shot.entities[2:]), tmp_path / "b.bvh")


@pytest.mark.parametrize("order", ORDERS)
def test_euler_curves_never_jump_even_through_gimbal_lock(order):
    turns = np.linspace(0, 13, 400)
    for axis in np.eye(3):
        rotations = quat.multiply(quat.about(tuple(axis), turns), quat.about(vec.X, 0.0 * turns))
        angles = euler_curves(rotations, order)
        assert np.abs(np.diff(angles)).max() < 0.04
        assert quat.angle_between(quat.from_euler(angles, order), rotations).max() < 2e-3
    assert calmest_order(quat.about(tuple(np.eye(3)["XYZ".index(order[1])]), turns), order)[1] != order[1]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_names_stay_text(tmp_path, suffix):
    names = ('a" { b }\nJOINT c', "../../up", "9 @x@ </p>", "a\0\1Model::b", "../../up")
    model = puppet()
    model = replace(model, skeleton=replace(model.skeleton, names=names))
    entities = tuple(dancer(name, model, 3) for name in ("../x", "../X"))
    written = write_shot(Shot(30.0, 3, entities), tmp_path / "out" / f"a.{suffix}", ExportOptions(per_character=True))
    assert sorted(path for path in tmp_path.rglob("*") if path.is_file()) == sorted(written)
    assert {path.parent for path in written} == {tmp_path / "out"}
    if suffix.startswith("usd"):
        assert in_usd(written[0], [0])["names"][:2] == list(names[1:3])
    else:
        assert any(name.replace("_", " ") == names[2] for name in read_model(written[0]).skeleton.names)


@pytest.mark.parametrize("options", [{"max_error": -1}, {"max_error": float("nan")}, {"start_frame": -5}])
def test_impossible_choices(options):
    with pytest.raises(InputError, match="cannot"):
        ExportOptions(**options)
