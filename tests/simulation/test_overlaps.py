"""Actions that begin before the body is at rest from the last, and the transitions between standing and moving."""

import itertools

import numpy as np
import pytest

from animatricks.animation.playback import solver_for
from animatricks.animation.timeline import Move, Place, Travel, Turn
from tests.pipeline.shots import bake_text
from tests.simulation.paths import actions
from tests.yardstick import faults_in

ROOM = """\
locations: {behind: [0, -4]}
objects:
  table1: {type: table, at: [0, -2.5]}
  cup1: {type: cup, on: table1}
  chair1: {type: chair, at: [3, 0], facing: 270}
"""
SWAP = "take cup1, put cup1 on table1, take cup1"


def scene(directives, ana="at: [0, 0]"):
    return f"{ROOM}characters: {{ana: {{{ana}}}}}\ndirectives: {{ana: [{directives}]}}\n"


def spans(staged, kind, channel=""):
    own = (x for x in staged.performances["ana"].spans if isinstance(x.drive, kind) and channel in x.channels[0])
    return sorted((x for x in own if x.start >= 0), key=lambda span: span.start)


def posed(staged, times):
    own = staged.performances["ana"]
    return solver_for(staged.performers["ana"], own.origin, own.heading, own.spans).sample(np.asarray(times))


def test_the_hand_starts_before_the_feet_stop_and_goes_straight_to_its_next_task(run_scene):
    staged = run_scene(scene(SWAP))
    own = actions(staged, "ana")
    assert all(earlier.end == later.start for earlier, later in itertools.pairwise(own))
    assert [each.action for each in own[-2:]] == ["put-down", "grab-one-hand"]
    reach, grasp = spans(staged, Move, "hand")[0], spans(staged, Place, "cup1")[0]
    at_rest = max(x.end for x in spans(staged, Travel | Turn) if x.start < grasp.start)
    assert reach.start + 0.2 < at_rest < grasp.start
    between = np.linspace(*(x.start for x in spans(staged, Place, "cup1")[-3:-1]), 12)
    back = next(x for x in spans(staged, Move, "hand") if x.start >= between[0] and x.drive.rests)
    wrist = posed(staged, between).positions[back.channels[0].partition("_")[0] + "Hand"]
    assert np.linalg.norm(wrist - wrist[:, :1], axis=0).max() < 0.35


def test_a_walk_sets_off_while_the_hand_comes_back_but_a_wait_keeps_its_place(run_scene):
    staged = run_scene(scene("point at table1, go to behind"))
    assert spans(staged, Travel)[0].start + 0.2 < spans(staged, Move, "hand")[-1].end
    staged = run_scene(scene("point at table1, wait 1 second"))
    assert actions(staged, "ana")[-1].start >= spans(staged, Move, "hand")[-1].end


def test_a_walk_turns_within_its_first_steps_and_stops_with_one_foot_ahead(run_scene):
    staged = run_scene(scene("go to behind", "at: [0, -7], facing: 180"))
    assert not [x for x in spans(staged, Turn) if x.end > x.start + 1e-3]
    pose = posed(staged, [0.0, 1.0, spans(staged, Travel)[0].end + 0.5])
    assert np.linalg.norm(pose.root[:, 1] - pose.root[:, 0]) > 0.05
    assert 0.15 < np.arccos(np.cos(pose.heading[1])) < np.pi / 2
    left, right = (pose.positions[f"{side}Foot"][2, -1] for side in ("left", "right"))
    assert abs(left - right) > 0.04
    assert (left + right) / 2 == pytest.approx(-4, abs=0.02)


def test_sitting_overlaps_the_last_step_and_rising_the_first(run_scene):
    staged = run_scene(scene("sit on chair1, go to behind"))
    (lowering, *_, rising), (*_, backing, leaving) = spans(staged, Move, "hips"), spans(staged, Travel)
    assert backing.start < lowering.start < backing.end - 0.2
    assert rising.start < leaving.start < rising.end - 0.2


def test_the_old_take_longer_to_get_up(run_scene):
    young, old = (actions(run_scene(scene("stand up", f"at: chair1, age: {age}")), "ana")[0] for age in (30, 85))
    assert old.end - old.start > 1.25 * (young.end - young.start)


@pytest.mark.thorough
def test_no_two_sits_are_alike(run_scene):
    staged = run_scene(
        scene("stand up, wait 2 seconds, sit on chair1, stand up, wait 2 seconds, sit on chair1", "at: chair1")
    )
    landings = [x.end for x in spans(staged, Move, "hips") if x.drive.target.frame == "world"][1::3]
    head = posed(staged, landings).positions["head"]
    assert np.linalg.norm(head[:, 0] - head[:, 1]) > 0.01


@pytest.mark.thorough
def test_overlapping_actions_are_within_the_yardstick(tmp_path):
    shot = bake_text(tmp_path, scene(f"{SWAP}, sit on chair1, go to behind"))
    assert faults_in(shot, tmp_path) == []
