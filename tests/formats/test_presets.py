"""Centimetres, and the choices that are made for each program."""

import json
from dataclasses import replace

import numpy as np
import pytest

import animatricks
from animatricks.core.errors import AnimatricksWarning, InputError
from animatricks.core.maths import quat, vec
from animatricks.core.model.binding import bind_pose
from animatricks.core.model.mesh import Skin
from animatricks.core.model.shot import Camera, Shot, Window, joint_path
from animatricks.core.model.skeleton import Skeleton, world_matrices
from animatricks.formats import is_baked, read_clip, read_model, read_shot
from tests.formats.tiny import dancer, glb_json, puppet, still
from tests.hosts import furthest, in_ufbx, in_usd, ours

FRAMES = range(24)
NTSC = 24000 / 1001


@pytest.fixture
def shot():
    entities = dancer("ann", puppet(), 24), dancer("bo", puppet(), 24, -0.5), still("cup", puppet())
    entities[0].curves.rotations[2] = quat.about(vec.X, 0.3 * np.sin(np.linspace(0, 2, 24)))
    return Shot(NTSC, 24, entities, camera=Camera((0, 1, 5), (0, 1, 0), 35))


def in_fbx(file, fps):
    return in_ufbx(file, [frame / fps for frame in FRAMES])


def timeline(written):
    return json.loads(written[-1].read_text())


@pytest.mark.parametrize("max_error", [0, 0.002])
@pytest.mark.parametrize("suffix", ["fbx", "usda"])
def test_centimetres_are_in_the_numbers_and_declared(shot, tmp_path, suffix, max_error):
    written = animatricks.export(shot, file := tmp_path / f"a.{suffix}", units="cm", max_error=max_error)
    seen, (joints, vertices) = in_fbx(file, NTSC) if suffix == "fbx" else in_usd(file, FRAMES), ours(shot, FRAMES)
    apart = max(furthest(joints, seen["joints"] / 100), furthest(vertices, seen["vertices"] / 100))
    assert max_error / 50 <= apart < max_error + 1e-5
    assert timeline(written)["units"] == "cm" and all(map(is_baked, written))
    if suffix == "fbx":
        skeleton = read_model(file).skeleton
        assert seen["unit"] == pytest.approx(0.01) and skeleton.scales.max() < 2
        assert skeleton.translations[:, skeleton.names.index("camera")] == pytest.approx([0, 100, 500])
    else:
        assert seen["stage"].GetMetadata("metersPerUnit") == 0.01
        assert seen["stage"].GetAttributeAtPath("/shot/camera.focalLength").Get() == 35


def test_bvh_in_centimetres(shot, tmp_path):
    first, *_ = animatricks.export(shot, tmp_path / "a.bvh", units="cm")
    clip = read_clip(first)
    head = world_matrices(clip.skeleton, clip.curves)[2, :, :3, 3].T
    assert head == pytest.approx(100 * joint_path(shot.entities[0], "head"), abs=0.01)
    assert first.read_text().count("CHANNELS 6") == 1 and is_baked(first)


def test_gltf_stays_in_metres(shot, tmp_path):
    with pytest.warns(AnimatricksWarning, match="always in metres"):
        asked = animatricks.export(shot, tmp_path / "a.glb", units="cm")
    plain = animatricks.export(shot, tmp_path / "b.glb", preset="maya")
    assert [path.read_bytes() for path in asked] == [path.read_bytes() for path in plain]
    assert read_shot(asked[0]).entities[2].position.ravel() == pytest.approx([1, 2, 3])


@pytest.mark.parametrize(
    ("preset", "unit", "fps", "is_split"),
    [
        ("unreal", 0.01, 24, True),
        ("unity", 1, NTSC, True),
        ("godot", 1, 30, True),
        ("maya", 0.01, NTSC, False),
        ("blender", 1, NTSC, False),
    ],
)
def test_a_preset_chooses_units_rate_files_and_root(shot, tmp_path, preset, unit, fps, is_split):
    written = animatricks.export(shot, tmp_path / "a.fbx", preset=preset)
    assert [path.stem for path in written[:-1]] == (["a_ann", "a_bo", "a_set"] if is_split else ["a"])
    skeleton = read_model(written[0]).skeleton
    assert (skeleton.stated.unit, timeline(written)["fps"]) == pytest.approx((unit, fps))
    assert timeline(written)["frames"] == round(23 / NTSC * fps) + 1
    assert skeleton.names[0] == ("root" if is_split else "ann")


def test_what_is_asked_for_overrides_the_preset(shot, tmp_path):
    asked = {"per_character": False, "root_joint": False, "units": "m", "fps": NTSC}
    overridden = animatricks.export(shot, tmp_path / "a.fbx", preset="unreal", **asked)
    assert overridden[0].read_bytes() == animatricks.export(shot, tmp_path / "b.fbx")[0].read_bytes()


def test_godot_gets_no_sparse_morph_targets(shot, tmp_path):
    for preset in ("godot", "unity"):
        file, *_ = animatricks.export(shot, tmp_path / f"{preset}.glb", preset=preset)
        assert any("sparse" in each for each in glb_json(file)["accessors"]) == (preset != "godot")
        assert read_model(file).meshes[0].morphs["smile"][5, 1] == 0.5


def test_a_cut_keeps_its_numbering_at_another_rate(shot, tmp_path):
    cut = replace(shot, fps=24.0, window=Window("sh010", 48, 16, handles=4))
    written = timeline(animatricks.export(cut, tmp_path / "a.glb", preset="godot"))
    assert (written["frames"], written["start_frame"]) == (30, 996)
    assert [written["shot"][key] for key in ("start", "length", "handles", "first_frame")] == [60, 20, 5, 1001]


def with_own_root(entity):
    """A joint on the floor, with axes of its own, between the armature and the hips."""
    old, [mesh], turn = entity.model.skeleton, entity.model.meshes, quat.about(vec.X, np.array([np.pi / 2]))
    translations, rotations = np.insert(old.translations, 1, 0, 1), np.insert(old.rotations, [1], turn, 1)
    translations[:, [2]] = quat.rotate(quat.inverse(turn), translations[:, [2]])
    names = (old.names[0], "Base", *old.names[1:])
    skeleton = Skeleton(names, (-1, 0, 1, 2, 3, 0), translations, rotations, np.insert(old.scales, 1, 1, 1))
    skin = Skin((1, 2, 3, 4), np.linalg.inv(world_matrices(skeleton)[1:5, 0]))
    model = replace(entity.model, skeleton=skeleton, meshes=(replace(mesh, node=5, skin=skin, joints=mesh.joints + 1),))
    curves = replace(entity.curves, translations={}, rotations={3: entity.curves.rotations[2]})
    return replace(entity, model=model, curves=curves, roles={role: node + 1 for role, node in entity.roles.items()})


@pytest.mark.parametrize("root", ["root", "Base"])
def test_for_an_engine_one_unscaled_top_bone_carries_the_travel(tmp_path, root):
    ann = dancer("ann", puppet(), 24)
    shot = Shot(24.0, 24, (ann if root == "root" else with_own_root(ann),))
    file, _ = animatricks.export(shot, tmp_path / "a.fbx", preset="unreal")
    model, clip = read_model(file), read_clip(file)
    assert file.name == "a.fbx"
    assert model.skeleton.names == (root, "rig:Hips", "Spine.001", "Head", "Skin")
    assert model.skeleton.parents == (-1, 0, 1, 2, -1)
    assert model.skeleton.scales == pytest.approx(1, abs=1e-5)
    assert clip.curves.translations[0] == pytest.approx(100 * ann.position, abs=1e-3)
    # The reference pose is the model's own, standing at the origin.
    bound = np.linalg.inv(model.meshes[0].skin.inverse_binds)[:, :3]
    own = 110 * bind_pose(shot.entities[0].model)[list(shot.entities[0].roles.values()), :3, 3]
    assert bound[:, :, 3] == pytest.approx(np.r_[[[0, 0, 0]], own], abs=1e-2)
    assert bound[0, :, 1] == pytest.approx([0, 1, 0] if root == "root" else [0, 0, 1], abs=1e-5)
    seen, (joints, vertices) = in_fbx(file, 24), ours(shot, FRAMES)
    assert max(furthest(joints, seen["joints"] / 100), furthest(vertices, seen["vertices"] / 100)) < 1e-5


@pytest.mark.parametrize("choice", [{"preset": "unrael"}, {"units": "inch"}])
def test_unknown_choices(shot, tmp_path, choice):
    with pytest.raises(InputError, match="unknown"):
        animatricks.export(shot, tmp_path / "a.fbx", **choice)
