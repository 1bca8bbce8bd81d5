"""Other programs find our joints and skinned vertices where we have them, in every format."""

from dataclasses import replace

import numpy as np
import pytest

import animatricks
from animatricks.core.model.binding import bind_pose
from animatricks.formats import read_model
from tests.hosts import furthest, in_blender, in_ufbx, in_usd, ours
from tests.layouts import write_scene
from tests.node_tools import validate
from tests.support import shared

pytestmark = pytest.mark.filterwarnings("ignore::animatricks.core.errors.AnimatricksWarning")

FPS, START, FRAMES = 24000 / 1001, 1001, [0, 41, 96]
NUMBERS = [START + frame for frame in FRAMES]
# Rigid parts on joints and feet on the root; morphs, textures and a turned root; a scaled armature saved in a pose.
CAST = {
    "robot": "characters/robot_expressive.glb",
    "vrm": "characters/godette.vrm",
    "fbx": "fbx/quaternius_animated_human.fbx",
}


@pytest.fixture(scope="module")
def shot(tmp_path_factory):
    cast = {
        name: {"at": [2 + 2 * k, 0], "model": str(shared(f"data/{file}")), "height": 1.6}
        for k, (name, file) in enumerate(CAST.items())
    }
    scene = {
        "fps": 23.976,
        "duration": "4s",
        "locations": {f"{name}-mark": [3 + 2 * k, 4] for k, name in enumerate(CAST)},
        "objects": {"table": {"type": "table", "at": [0, 0]}, "cup": {"type": "cup", "on": "table"}},
        "characters": cast | {"Zoë 2": {"at": [0, 0.9], "facing": 180}},
        "directives": {name: [f"go to {name}-mark"] for name in CAST} | {"Zoë 2": ["take cup"]},
    }
    baked = animatricks.bake(animatricks.load_scene(write_scene(scene, tmp_path_factory.mktemp("hosts"))))
    # A face that moves far more than a millimetre in every frame that is looked at.
    grin = {"happy": np.linspace(0.3, 1, baked.frames)}
    return replace(
        baked,
        entities=tuple(
            replace(e, curves=replace(e.curves, morphs=grin)) if e.name == "Zoë 2" else e for e in baked.entities
        ),
    )


@pytest.mark.thorough
def test_blender_opens_every_format_on_its_own_frames(shot, tmp_path):
    choices = {f"plain.{suffix}": {} for suffix in ("glb", "gltf", "fbx", "usdc", "usdz", "bvh")}
    choices |= {
        f"game.{suffix}": {"root_joint": True, "per_character": True, "max_error": 5e-4}
        for suffix in ("glb", "fbx", "usda")
    }
    choices |= {f"cm.{suffix}": {"units": "cm"} for suffix in ("usdc", "bvh")}
    choices["unreal.fbx"] = {"preset": "unreal", "fps": FPS}
    files = {tmp_path / name.replace(".", "-") / name: options for name, options in choices.items()}
    for file, options in files.items():
        animatricks.export(shot, file, start_frame=START, **options)
    joints, vertices = ours(shot, FRAMES)
    for file, seen in in_blender(dict.fromkeys(files, NUMBERS)).items():
        assert seen["timing"] == pytest.approx([FPS, START, START + shot.frames - 1]), file
        assert furthest(joints, seen["joints"]) < 1e-3, file
        if file.suffix != ".bvh":
            assert max(furthest(vertices, seen["vertices"]), furthest(seen["vertices"], vertices)) < 1e-3, file
            assert seen["images"] >= 3, file


@pytest.mark.thorough
def test_blender_makes_skeletons_of_animation_alone_from_frame_zero(shot, tmp_path):
    files = [tmp_path / suffix / f"bare.{suffix}" for suffix in ("glb", "fbx", "usdc", "bvh")]
    for file in files:
        animatricks.export(shot, file, animation_only=True)
    for file, seen in in_blender(dict.fromkeys(files, FRAMES)).items():
        assert furthest(ours(shot, FRAMES)[0], seen["joints"]) < 1e-3, file
        assert seen["vertices"].shape[1] < 20, file


@pytest.mark.thorough
def test_blender_opens_production_rigs(tmp_path):
    rigs = ("mirrored_joints", "several_roots", "hands_on_the_root", "clothes_on_second_armature", "rigify_deform_only")
    scene = {
        "fps": 12,
        "duration": "1s",
        "characters": {
            rig: {"at": [2 * k, 0], "model": str(shared(f"cases/rigs/{rig}.glb"))} for k, rig in enumerate(rigs)
        },
        "directives": dict.fromkeys(rigs, "wave"),
    }
    shot = animatricks.bake(animatricks.load_scene(write_scene(scene, tmp_path)))
    files = {"a.fbx": {}, "b.usdc": {}, "c.fbx": {"preset": "unreal"}, "d.bvh": {"root_joint": True}}
    for name, options in files.items():
        animatricks.export(shot, tmp_path / name, **options)
    joints, vertices = ours(shot, [0, 12])
    for file, seen in in_blender({tmp_path / name: [0, 12] for name in files}).items():
        assert furthest(joints, seen["joints"]) < 1e-3, file
        if file.suffix != ".bvh":
            assert max(furthest(vertices, seen["vertices"]), furthest(seen["vertices"], vertices)) < 1e-3, file


@pytest.mark.parametrize("suffix", ["usda", "usdc", "usdz"])
def test_usd_core_agrees(shot, tmp_path, suffix):
    animatricks.export(shot, file := tmp_path / f"shot.{suffix}", start_frame=START)
    seen, (joints, vertices) = in_usd(file, NUMBERS), ours(shot, FRAMES)
    assert max(furthest(joints, seen["joints"]), furthest(vertices, seen["vertices"])) < 1e-3
    stage = seen["stage"]
    assert (stage.GetTimeCodesPerSecond(), stage.GetFramesPerSecond(), stage.GetStartTimeCode()) == (FPS, FPS, START)
    assert (stage.GetMetadata("upAxis"), stage.GetMetadata("metersPerUnit"), stage.HasDefaultPrim()) == ("Y", 1, True)
    assert {"Foot.L", "LeftHandThumb1"} <= set(seen["names"])


def test_ufbx_agrees(shot, tmp_path):
    animatricks.export(shot, file := tmp_path / "shot.fbx", start_frame=START)
    seen, (joints, vertices) = in_ufbx(file, [number / FPS for number in NUMBERS]), ours(shot, FRAMES)
    assert max(furthest(joints, seen["joints"]), furthest(vertices, seen["vertices"])) < 1e-3
    assert (seen["fps"], seen["unit"]) == pytest.approx((FPS, 1), abs=1e-3)
    assert {"Zoë 2", "robot_Foot.L", "cup"} <= set(seen["names"])


@pytest.mark.parametrize("options", [{}, {"root_joint": True, "max_error": 1e-3}, {"animation_only": True}], ids=str)
def test_the_validator_finds_no_errors(shot, tmp_path, options):
    animatricks.export(shot, tmp_path / "shot.glb", **options)
    assert validate(tmp_path / "shot.glb") == []


@pytest.mark.parametrize("name", CAST)
@pytest.mark.parametrize("suffix", ["glb", "fbx"])
def test_the_skeleton_comes_back_with_its_names_hierarchy_and_bind_pose(shot, tmp_path, name, suffix):
    animatricks.export(shot, tmp_path / f"shot.{suffix}", per_character=True)
    given, written = read_model(shared(f"data/{CAST[name]}")), read_model(tmp_path / f"shot_{name}.{suffix}")
    [entity] = [each for each in shot.entities if each.name == name]

    def bones(model):
        """By each joint's line of names, its length in the bind pose."""
        names, parents, at = model.skeleton.names, model.skeleton.parents, bind_pose(model)[:, :3, 3]
        lines = [()] * len(names)
        for node, parent in enumerate(parents):
            lines[node] = (*lines[parent], names[node]) if parent >= 0 else (names[node],)
        joints = {joint for mesh in model.meshes if mesh.skin for joint in mesh.skin.joints}
        return {lines[node]: np.linalg.norm(at[node] - at[parents[node]]) for node in joints if parents[node] in joints}

    after = bones(written)
    before = {(name, *line): length * entity.scale for line, length in bones(given).items()}
    assert {line: after[line] for line in before} == pytest.approx(before, abs=1e-4)
    if suffix == "glb":
        binds = [
            [mesh.skin.inverse_binds.astype("f4") for mesh in model.meshes if mesh.skin] for model in (given, written)
        ]
        assert all(map(np.array_equal, *binds))
        assert written.skeleton.names[1 : 1 + len(given.skeleton.names)] == given.skeleton.names
