"""The last corrections to the arms and fingers."""

import numpy as np
import pytest

import animatricks
from animatricks.animation.biped.elbows import steadying_swing
from animatricks.core.maths import vec
from animatricks.review.checks import check_shot
from tests.layouts import write_scene
from tests.pipeline.shots import bake_text, done, track
from tests.random_scenes import random_scene

TIMES = np.arange(60) / 30
DESK = (
    "objects: {desk1: {type: desk, at: [0, 0]}, chair1: {type: chair, at: desk1}, phone1: {type: phone, on: desk1}}\n"
)


def arm(swivel):
    """Its wrist is ahead of its shoulder, and its elbow goes round the line between them."""
    shoulder = np.tile([[0.0], [1.0], [0.0]], len(swivel))
    elbow = shoulder + vec.stack(-0.25 * np.sin(swivel), -0.25 * np.cos(swivel), 0.1)
    return np.array([shoulder, elbow, shoulder + vec.column((0, 0, 0.2))])


def test_an_elbow_that_whips_round_is_slowed_and_ends_where_it_did():
    swivel = np.interp(TIMES, [1, 1.1], [0, -1.2])
    steadied = swivel - steadying_swing(arm(swivel), np.zeros(60), TIMES, TIMES)
    assert np.abs(np.diff(steadied)).max() < 0.5 * np.abs(np.diff(swivel)).max()
    assert (steadied[0], steadied[-1]) == (0, -1.2)


def test_a_brisk_smooth_swing_and_a_gap_in_time_are_no_whips():
    assert not steadying_swing(arm(0.6 * np.sin(9 * TIMES)), np.zeros(60), TIMES, TIMES).any()
    later = TIMES + 5 * (TIMES > 1)
    assert not steadying_swing(arm(1.0 * (TIMES > 1)), np.zeros(60), later, later).any()


def test_fingers_that_close_on_a_receiver_stop_on_the_keypad(tmp_path):
    cast = "characters: {ana: {at: [-1.5, 0.3], height: 1.8}}\n"
    shot = bake_text(tmp_path, DESK + cast + "directives: {ana: [take phone1]}")
    assert [each.what for each in check_shot(shot) if "phone1 stand" in each.involves] == []


def test_a_hand_that_is_sent_into_the_belly_stops_on_it(tmp_path):
    sent = """{a2a: 'reach("hand", body_point("belly", -0.05, 0, -0.05), own_rotation("root", 0, 80, 90), 1)'}"""
    shot = bake_text(tmp_path, f"characters: {{ana: {{}}}}\ndirectives: {{ana: [{sent}, wait 1s]}}")
    wrist, hips = (track(shot, "ana", role)[-1] for role in ("rightHand", "hips"))
    assert wrist[1] > hips[1]
    assert np.hypot(*(wrist - hips)[::2]) < 0.25
    assert [each.what for each in check_shot(shot) if "trunk" in each.involves] == []


@pytest.mark.thorough
def test_a_point_is_not_refused_when_the_trunk_leans_away_from_it(tmp_path):
    shot = animatricks.bake(animatricks.load_scene(write_scene(random_scene(3204), tmp_path)))
    assert done(shot, "ben", "point-at")


@pytest.mark.thorough
def test_a_resting_hand_does_not_spin_as_it_moves_along_a_thigh(tmp_path):
    shot = animatricks.bake(animatricks.load_scene(write_scene(random_scene(3319), tmp_path)))
    assert [each for each in check_shot(shot) if "snaps round" in each.what] == []
