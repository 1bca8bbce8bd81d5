from dataclasses import replace

import numpy as np
import pytest

from animatricks.core.maths import quat, vec
from animatricks.core.model.body import BIPED
from animatricks.core.model.clip import Clip
from animatricks.core.model.skeleton import Curves
from animatricks.formats import read_clip
from animatricks.rigging.measuring.measure import measure_body
from animatricks.rigging.retarget.pose import pose_model
from animatricks.rigging.retarget.role_clip import to_role_clip
from tests.rigging.rigs import A_POSE, DISGUISES, LEG, figure, rig_pose
from tests.support import shared

TIMES = np.arange(91) / 30
SWING = np.sin(2 * np.pi * TIMES)
WAVE = {
    "leftUpperArm": quat.from_degrees(0, 0, -60 + 10 * SWING),
    "rightLowerArm": quat.from_degrees(0, 60 + 20 * SWING, 0),
    "rightHand": quat.from_degrees(40 * SWING, 0, 0),
    "chest": quat.from_degrees(0, 10 * SWING, 0),
}


def performed(model, local, root=(0, 0, 0), heading=0.0):
    """A clip of the model's own joints, whose hips carry the travel."""
    body = measure_body(model)
    pose = replace(rig_pose(body, local, len(TIMES), root, heading), root=np.zeros((3, 1)), heading=np.zeros(1))
    return Clip("take", model.skeleton, TIMES, pose_model(body, pose)[3])


def degrees_apart(a, b):
    return np.degrees(quat.angle_between(a, b))


def in_world(clip, role):
    above = BIPED.parents[role]
    return quat.multiply(in_world(clip, above) if above else quat.IDENTITY, clip.rotations.get(role, quat.IDENTITY))


@pytest.mark.parametrize("disguise", [name for name in DISGUISES if name != "pointed foot"])
def test_the_motion_comes_back_from_any_rig(disguise):
    clip = to_role_clip(performed(figure(**DISGUISES[disguise]), WAVE))
    for role, rotations in clip.rotations.items():
        assert degrees_apart(rotations, WAVE.get(role, quat.IDENTITY)).max() < 0.1, role
    assert set(WAVE) < set(clip.rotations)
    assert np.abs([*clip.hips_shift, *clip.travel, clip.heading]).max() < 1e-3


def test_the_mask_is_what_is_keyed():
    skeleton = figure(bent=A_POSE).skeleton
    curves = Curves(rotations={skeleton.names.index("leftUpperArm"): quat.identity(2)}, morphs={"smile": np.ones(2)})
    clip = to_role_clip(Clip("level", skeleton, np.array([0.0, 1.0]), curves))
    assert (list(clip.rotations), list(clip.morphs)) == (["leftUpperArm"], ["smile"])
    assert degrees_apart(clip.rotations["leftUpperArm"], quat.IDENTITY).max() < 0.01
    assert clip.hips_shift is clip.travel is clip.heading is None


@pytest.mark.parametrize("disguise", ["plain", "Z up", "centimetres"])
def test_travel_starts_at_the_origin_and_leaves_the_sway_behind(disguise):
    root = vec.turn(vec.stack(0.03 * SWING, 0, 1.2 * TIMES), 2.0) + vec.column((5, 0, 3))
    clip = to_role_clip(performed(figure(**DISGUISES[disguise]), {}, root, 2.0 + 0.1 * SWING))
    assert clip.travel[:, 0] == pytest.approx(0)
    assert clip.travel[2] == pytest.approx(1.2 * TIMES / LEG, abs=0.02)
    assert np.degrees(np.abs(clip.heading)).max() < 3
    assert np.ptp(clip.hips_shift[0]) == pytest.approx(0.06 / LEG, rel=0.25)


def test_a_turn_becomes_heading_without_wrapping():
    clip = to_role_clip(performed(figure(), {}, (3, 0, 0), 1 + 2 * TIMES))
    assert clip.heading == pytest.approx(2 * TIMES, abs=0.1)


def test_a_bladed_stance_keeps_the_facing_of_its_rig():
    clip = to_role_clip(performed(figure(), {}, heading=0.7))
    assert quat.twist_angle(clip.rotations["hips"], vec.Y) == pytest.approx(0.7, abs=1e-3)


def test_a_calibration_frame_is_dropped():
    local = {role: np.where(TIMES == 0, quat.identity(1), values) for role, values in WAVE.items()}
    clip = to_role_clip(performed(figure(), local))
    assert clip.times == pytest.approx(TIMES[:-1])
    assert degrees_apart(clip.rotations["leftUpperArm"], WAVE["leftUpperArm"][:, 1:]).max() < 0.1


def test_a_calibration_frame_that_a_filter_smeared_is_dropped():
    take = read_clip(shared("data/mocap/cmu_variants/02_01_daz.bvh"), None)
    clip = to_role_clip(take)
    assert len(take.times) - 20 < len(clip.times)
    assert quat.rotate(in_world(clip, "leftUpperArm"), vec.X)[1, 0] < -0.8


def test_a_zero_pose_that_is_no_stance():
    take = performed(figure(rolled=True), WAVE)
    heap = replace(take.skeleton, rotations=quat.identity(len(take.skeleton.names)))
    clip = to_role_clip(replace(take, skeleton=heap))
    assert degrees_apart(clip.rotations["rightLowerArm"], WAVE["rightLowerArm"]).max() < 1
    assert degrees_apart(in_world(clip, "leftFoot"), quat.IDENTITY).max() < 1


@pytest.mark.parametrize("file", ["cmu/07_01", "cmu/111_37", "cmu_variants/02_01_daz", "other/fair_wave_hello"])
def test_captures_stand_on_a_flat_foot_with_a_level_head(file):
    clip = to_role_clip(read_clip(shared(f"data/mocap/{file}.bvh"), None))
    head, foot = (degrees_from_level(in_world(clip, role)) for role in ("head", "rightFoot"))
    assert np.median(head) < 15
    assert np.percentile(foot, 15) < 6
    hanging = [
        sum(quat.rotate(in_world(clip, side + part), vec.Y)[1] / 2 for part in ("UpperLeg", "LowerLeg"))
        for side in ("left", "right")
    ]
    assert abs(np.percentile(1 + clip.hips_shift[1] - np.max(hanging, 0), 15)) < 0.025  # the lower ankle, in legs
    assert max(degrees_apart(q[:, 0], q[:, 1]) for q in clip.rotations.values()) < 25


def degrees_from_level(rotation):
    return np.degrees(np.arccos(np.minimum(quat.rotate(rotation, vec.Y)[1], 1)))


def test_a_captured_wave_stays_put_and_shows_its_palm():
    clip = to_role_clip(read_clip(shared("data/mocap/cmu/111_37.bvh"), None))
    assert not clip.travel.any()
    assert not any("Thumb" in role or "Index" in role for role in clip.rotations)
    assert np.median(quat.rotate(in_world(clip, "rightHand"), (0, -1, 0))[2]) > 0.6


def test_a_captured_walk_goes_straight_ahead():
    sideways, _, ahead = to_role_clip(read_clip(shared("data/mocap/cmu/02_01.bvh"), None)).travel[:, -1]
    assert abs(sideways) < 0.08 * ahead
