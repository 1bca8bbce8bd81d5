"""What the trunk, the head and the arms do in sitting down, standing up, turning and setting off."""

import numpy as np

from animatricks.animation.timeline import Move, Travel, Turn
from animatricks.core.maths import quat, vec
from tests.simulation.paths import actions
from tests.simulation.test_overlaps import posed, scene, spans


def from_hips(pose, role):
    """(3, T) in the root's frame."""
    return vec.turn(pose.positions[role] - pose.positions["hips"], -pose.heading)


def head_yaws(pose):
    """Degrees (T,) from the way that the body faces, to either side."""
    ahead = vec.turn(quat.rotate(pose.rotations["head"], vec.Z), -pose.heading)
    return np.degrees(np.abs(vec.heading_of(ahead)))


def test_a_sitter_bends_early_with_its_elbows_out_and_does_not_crane(run_scene):
    staged = run_scene(scene("sit on chair1"))
    lowering = spans(staged, Move, "hips")[0]
    pose = posed(staged, np.linspace(lowering.start, lowering.end, 9))
    assert from_hips(pose, "neck")[2, 2] > 0.1
    assert head_yaws(pose).max() < 60
    elbows, shoulders = (
        from_hips(pose, f"left{part}")[0] - from_hips(pose, f"right{part}")[0] for part in ("LowerArm", "UpperArm")
    )
    assert elbows[6] > 1.25 * shoulders[6]


def test_the_arms_do_not_swing_back_after_standing_up(run_scene):
    staged = run_scene(scene("stand up, wait 1 second", "at: chair1"))
    pose = posed(staged, actions(staged, "ana")[0].end + np.linspace(-0.4, 0.4, 9))
    assert min(from_hips(pose, f"{side}Hand")[2].min() for side in ("left", "right")) > -0.03


def test_the_head_comes_straight_as_the_body_turns_to_what_it_looks_at(run_scene):
    staged = run_scene(scene("look at chair1", "at: [0, 0], facing: 320"))
    assert head_yaws(posed(staged, [spans(staged, Turn)[0].end + 0.3]))[0] < 40


def test_the_hips_tilt_over_the_standing_leg_in_a_turn(run_scene):
    staged = run_scene(scene("look at chair1", "at: [0, 0], facing: 320"))
    turn = spans(staged, Turn)[0]
    at = posed(staged, np.linspace(turn.start + 0.3, turn.end, 25)).positions
    tilt, lifted = (at[f"left{part}"][1] - at[f"right{part}"][1] for part in ("UpperLeg", "Foot"))
    assert tilt[lifted.argmin()] - tilt[lifted.argmax()] > 0.015


def test_the_hips_lead_the_feet_in_setting_off(run_scene):
    staged = run_scene(scene("go to behind", "at: [0, -8]"))
    pose = posed(staged, [spans(staged, Travel)[0].start + 0.35])
    assert pose.positions["hips"][2, 0] - pose.root[2, 0] > 0.03


def test_one_arm_swings_on_as_the_last_foot_closes_up(run_scene):
    staged = run_scene(scene("go to behind, wait 1 second", "at: [0, -8]"))
    pose = posed(staged, spans(staged, Travel)[0].end + np.array([-0.1, 0.7]))
    assert max(-np.diff(from_hips(pose, f"{side}Hand")[2])[0] for side in ("left", "right")) > 0.08
