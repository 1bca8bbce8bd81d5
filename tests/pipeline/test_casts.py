"""Other people's rigs in the cast, with no hand-written file. `make test` takes a few, and CI all."""

import os
from dataclasses import replace

import numpy as np
import pytest

import animatricks
from tests.layouts import write_scene
from tests.pipeline.shots import done, entity, frame_at, track
from tests.support import PROJECT, shared
from tests.yardstick import judge

pytestmark = pytest.mark.filterwarnings("ignore::animatricks.core.errors.AnimatricksWarning")

THOROUGH = os.environ.get("THOROUGH") == "1"
HUMANS = [
    "fbx/quaternius_animated_human.fbx",
    "fbx/quaternius_male_suit.fbx",
    "fbx/cmu_91_48.fbx",
    "fbx/maya_human_ik_7400_binary.fbx",
    "fbx/pab_walk.fbx",
    "characters/m2m_human_addon_animations.glb",
    "characters/quaternius_ual/AnimationLibrary_Godot_Standard.gltf",
    "characters/valid_business_woman.glb",
]
# Their legs are under 38% of their height, or over 60%. People's are 43% to 52%.
CARTOONS = [
    "characters/godette.vrm",
    "characters/cesium_man.gltf",
    "characters/cool_loops.vrm",
    "characters/kaykit_rogue.glb",
    "characters/m2m_human_zombie.glb",
    "characters/rigged_figure.glb",
    "characters/robot_expressive.glb",
    "fbx/maya_kenney_character_7700_binary.fbx",
]


@pytest.mark.parametrize("model", HUMANS if THOROUGH else HUMANS[:1])
@pytest.mark.thorough
def test_human_proportions_do_the_office_within_every_limit(model, tmp_path):
    scene = animatricks.load_scene(PROJECT / "scenes/office.yaml")
    cast = {name: replace(each, model=shared(f"data/{model}")) for name, each in scene.characters.items()}
    animatricks.export(animatricks.bake(replace(scene, characters=cast)), tmp_path / "a.glb")
    assert judge(tmp_path / "a.glb")[1] == []


@pytest.mark.parametrize("model", CARTOONS if THOROUGH else CARTOONS[:2])
def test_cartoons_walk_sit_and_take_things_with_planted_feet(model, tmp_path):
    objects = {
        "plinth": {"type": "box", "at": [-1, 0], "size": [0.6, 0.55, 0.6]},
        "cup": {"type": "cup", "on": "plinth"},
    }
    scene = {
        "locations": {"door": [2, 2]},
        "objects": objects | {"chair": {"type": "chair", "at": [2, -2]}},
        "characters": {"a": {"at": "door", "model": str(shared(f"data/{model}"))}},
        "directives": {"a": ["take cup", "sit on chair", "wait 1s", "go to door"]},
    }
    shot = animatricks.bake(animatricks.load_scene(write_scene(scene, tmp_path)))
    animatricks.export(shot, tmp_path / "a.glb")
    assert [fault for fault in judge(tmp_path / "a.glb")[1] if "skate" in fault or "slip" in fault] == []
    x, y, z = track(shot, "a", "leftUpperLeg")[frame_at(shot, done(shot, "a", "wait")[0].end)]
    assert (0.46 < y < 0.75, z < -1.7) == (True, True), (x, y, z)
    assert np.hypot(*(entity(shot, "cup").position[::2, -1] - 2)) < 1


@pytest.mark.parametrize("model", ["godette.vrm", "cool_loops.vrm", "valid_business_woman.glb"])
@pytest.mark.thorough
def test_a_models_own_face_blinks_and_talks(model, tmp_path):
    cast = {"a": {"model": str(shared(f"data/characters/{model}"))}}
    scene = {"duration": "9s", "characters": cast, "directives": {"a": [{"a2a": 'clip_animation("talking")'}]}}
    morphs = entity(animatricks.bake(animatricks.load_scene(write_scene(scene, tmp_path))), "a").curves.morphs
    moving = [name.lower() for name, curve in morphs.items() if np.ptp(curve) > 0.1]
    assert 0 < sum("blink" in name or "close" in name for name in moving) < len(moving)
