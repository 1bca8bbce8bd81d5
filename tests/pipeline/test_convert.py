"""Real takes on their own skeletons and on others."""

import functools

import numpy as np
import pytest

import animatricks
from animatricks import cli
from animatricks.core.maths import quat, vec
from animatricks.core.model.hierarchy import rest_matrices
from animatricks.core.model.mesh import posed_vertices
from animatricks.core.model.shot import entity_matrices
from animatricks.core.model.skeleton import rotations_of
from animatricks.formats import clip_names, read_clip, read_shot
from animatricks.rigging.measuring.measure import measure_body
from tests.pipeline.shots import bake_text, track
from tests.support import shared
from tests.yardstick import judge

pytestmark = pytest.mark.filterwarnings("ignore::animatricks.core.errors.AnimatricksWarning")

RIGS = ["characters/m2m_human_male.glb", "characters/godette.vrm", "characters/cesium_man.gltf"]
CMU = "02_01 02_03 02_04 02_06 02_10 07_01 07_04 07_12 08_01 09_01 09_12 111_37 12_01 16_26 18_01"
OTHERS = "fair_wave_hello makehuman_tpose pybvh_test1 pybvh_test2 rokoko_jesse_dance"
FBX = "cmu_91_48 maya_kenney_character_7700_binary pab_walk quaternius_animated_human quaternius_male_suit"
TAKES = [f"mocap/cmu/{name}.bvh" for name in CMU.split()] + [f"mocap/other/{name}.bvh" for name in OTHERS.split()]
TAKES += [
    "mocap/cmu_variants/02_01_daz.bvh",
    "mocap/cmu_variants/131_01_max.bvh",
    *(f"fbx/{name}.fbx" for name in FBX.split()),
]
BONES = [("hips", "head"), ("rightUpperLeg", "leftUpperLeg"), ("rightUpperArm", "leftUpperArm")]
BONES += [
    (side + a, side + b)
    for side in ("left", "right")
    for a, b in (("UpperArm", "LowerArm"), ("LowerArm", "Hand"), ("UpperLeg", "Foot"))
]


def directions(shot):
    """Of the trunk, the girdles and the limbs, (bones, frames, 3), turned so that the hips first face +Z."""
    [entity] = shot.entities
    at = entity_matrices(entity)[:, :, :3, 3]
    bones = np.array([at[entity.roles[end]] - at[entity.roles[start]] for start, end in BONES])
    return vec.unit(vec.turn(bones.transpose(2, 0, 1), np.arctan2(bones[1, 0, 2], bones[1, 0, 0]))).transpose(1, 2, 0)


def lowest(shot):
    [entity] = shot.entities
    frames = entity_matrices(entity).swapaxes(0, 1)
    return np.array(
        [
            min(posed_vertices(m, frame)[:, 1].min() for m in entity.model.meshes)
            for frame in frames[:: 1 + len(frames) // 20]
        ]
    )


@functools.cache
def t_pose_axes(model):
    body = measure_body(model)
    return quat.multiply(body.to_body_rotation, rotations_of(rest_matrices(body.t_pose)))


def worst_twist(shot):
    """Degrees by which a shin or a foot is rolled about the leg, against the bone above it."""
    [entity] = shot.entities
    world, axes = entity_matrices(entity), t_pose_axes(entity.model)
    turns = {
        role: quat.multiply(rotations_of(world[node]), quat.inverse(axes[:, node, None]))
        for role, node in entity.roles.items()
    }
    pairs = [
        (side + a, side + b) for side in ("left", "right") for a, b in (("UpperLeg", "LowerLeg"), ("LowerLeg", "Foot"))
    ]
    return max(
        np.degrees(np.abs(quat.twist_angle(quat.multiply(quat.inverse(turns[a]), turns[b]), vec.Y))).max()
        for a, b in pairs
    )


@pytest.mark.parametrize("take", TAKES)
@pytest.mark.thorough
def test_every_take_plays_on_three_rigs_upright_grounded_and_untwisted(take):
    path = shared(f"data/{take}")
    for name in clip_names(path):
        source = animatricks.convert(path, clip=name, fps=12)
        for rig in RIGS:
            shot, label = animatricks.convert(path, clip=name, onto=shared(f"data/{rig}"), fps=12), (name, rig)
            apart = np.degrees(np.arccos((directions(shot) * directions(source)).sum(2).clip(-1, 1)))
            assert np.median(apart, axis=1).max() < 20, label
            lows = lowest(shot)
            assert -0.04 < lows.min() < 0.01 + max(lowest(source).min(), 0), label
            assert worst_twist(shot) < 75, label


@pytest.mark.parametrize("take", ["mocap/cmu/07_01.bvh", "mocap/cmu_variants/02_01_daz.bvh"])
@pytest.mark.thorough
def test_a_retargeted_walk_skates_less_than_its_source(take, tmp_path):
    def skate(onto):
        animatricks.export(animatricks.convert(shared(f"data/{take}"), onto=onto, fps=30), tmp_path / "a.glb")
        [measures] = judge(tmp_path / "a.glb")[0].values()
        return measures["foot_skate_cm_s"]

    assert max(skate(shared(f"data/{rig}")) for rig in RIGS) < skate(None) / 3


def test_a_walk_on_the_spot_gets_its_travel_back_in_proportion_to_the_legs():
    library = shared("data/characters/quaternius_ual/AnimationLibrary_Godot_Standard.gltf")
    tall, half = (animatricks.convert(library, clip="walk_loop", onto="human", height=height) for height in (1.8, 0.9))
    far, near = (np.ptp(track(shot, "human", "hips")[:, 2]) for shot in (tall, half))
    assert (far > 1, near) == (True, pytest.approx(far / 2, rel=0.03))
    assert np.abs(lowest(half)).max() < 0.005


def test_without_onto_the_curves_are_untouched_in_metres_and_on_the_floor(tmp_path, capsys):
    take = shared("data/mocap/cmu/07_01.bvh")
    assert cli.main(["convert", str(take), "-o", str(tmp_path / "a.glb")]) == 0
    assert "316 frames at 120 fps" in capsys.readouterr().out  # less the calibration frame
    shot, clip = read_shot(tmp_path / "a.glb"), read_clip(take)
    [entity] = shot.entities
    assert entity.model.skeleton.names[: len(clip.skeleton.names)] == clip.skeleton.names
    knee = entity.roles["leftLowerLeg"]
    assert entity.curves.rotations[knee] == pytest.approx(clip.curves.rotations[knee][:, 1:], abs=1e-5)
    assert 0.8 < np.median(track(shot, "07_01", "hips")[:, 1]) < 1.05
    assert abs(np.median(lowest(shot))) < 0.03


@pytest.mark.parametrize(
    "file", ["animals/khronos_fox.glb", "mocap/dog/dog_quad_walkrun_007.bvh", "animals/m2m_horse_animations.glb"]
)
def test_an_animal_converts_with_a_quadrupeds_roles(file):
    shot = animatricks.convert(shared(f"data/{file}"), fps=4)
    assert {"hips", "leftFrontFoot"} <= shot.entities[0].roles.keys()
    assert 0.3 < entity_matrices(shot.entities[0])[:, 0, 1, 3].max() < 2.5
    assert abs(np.median(lowest(shot))) < 0.06


def test_a_false_rate_is_overridden_by_a_flag_or_a_file(tmp_path):
    take = tmp_path / "take.bvh"
    take.write_bytes(shared("data/mocap/cmu/18_01.bvh").read_bytes())
    stated, flagged = animatricks.convert(take), animatricks.convert(take, source_fps=120)
    (tmp_path / "take.rig.yaml").write_text("fps: 120")
    assert (stated.fps, flagged.fps, animatricks.convert(take).fps) == (30, 120, 120)


def test_the_input_is_never_overwritten(tmp_path, capsys):
    (tmp_path / "a.glb").write_bytes(b"precious")
    assert cli.main(["convert", str(tmp_path / "a.glb"), "-o", str(tmp_path / "a.glb")]) == 2
    assert "also an input" in capsys.readouterr().err


@pytest.mark.parametrize("entry", ["mocap/cmu/08_01.bvh", "fbx/pab_walk.fbx"])
@pytest.mark.thorough
def test_one_line_in_a_library_replaces_the_stock_walk(entry, tmp_path):
    scene = "locations: {far: [0, 7]}\ncharacters: {ann: {}}\ndirectives: {ann: go to far}\n"
    line = {"mine/catalogue/walk.yaml": f"clips: {{walk_cycle: '{shared(f'data/{entry}')}'}}"}
    stock, own = bake_text(tmp_path, scene), bake_text(tmp_path, scene + "use: mine", line)
    assert np.abs(track(own, "ann", "leftHand") - track(stock, "ann", "leftHand")).max() > 0.05
    animatricks.export(own, tmp_path / "own.glb")
    assert [fault for fault in judge(tmp_path / "own.glb")[1] if "_deg " not in fault] == []  # its angles are its own


@pytest.mark.parametrize("take", ["mocap/cmu/07_01.bvh", "fbx/pab_walk.fbx"])
def test_a_clip_that_starts_in_mid_stride_is_stepped_into_and_out_of(take, tmp_path):
    scene = "use: mine\nlocations: {x: [3, 0]}\ncharacters: {ann: {}}\n"
    scene += """directives: {ann: [wait 1s, a2a: 'clip_animation("take")', go to x]}"""
    shot = bake_text(tmp_path, scene, {"mine/catalogue/a.yaml": f"clips: {{take: '{shared(f'data/{take}')}'}}"})
    animatricks.export(shot, tmp_path / "a.glb")
    assert [fault for fault in judge(tmp_path / "a.glb")[1] if "skate" in fault or "slip" in fault] == []
