"""Picking a thing up from the floor. The bounds enclose most of the captured one-handed stoops."""

import numpy as np
import pytest

from animatricks.core.maths import vec
from animatricks.review.checks import check_shot
from tests.pipeline.shots import bake_text, track


@pytest.fixture(scope="module")
def shot(tmp_path_factory):
    scene = """
        seed: 2
        objects: {folder1: {type: folder, at: [0, 0.8], facing: 74}}
        characters: {ana: {at: [0, 0], height: 1.7, hand: right}}
        directives: {ana: [take folder1]}
        """
    return bake_text(tmp_path_factory.mktemp("stoop"), scene)


def bone(shot, start, end):
    """Its direction at the bottom of the stoop."""
    return vec.unit((track(shot, "ana", end) - track(shot, "ana", start))[track(shot, "ana", "neck")[:, 1].argmin()])


def test_the_hand_points_down_its_forearm(shot):
    bend = np.arccos(bone(shot, "rightLowerArm", "rightHand") @ bone(shot, "rightHand", "rightMiddleProximal"))
    assert np.degrees(bend) < 45


def test_the_free_forearm_does_not_stick_out_behind(shot):
    assert bone(shot, "leftLowerArm", "leftHand")[2] > -0.4


def test_nobody_stays_at_the_bottom(shot):
    height = track(shot, "ana", "neck")[:, 1]
    assert (height < height.min() + 0.1 * np.ptp(height)).sum() / shot.fps < 0.65


def test_the_hand_turns_the_same_way_round_all_the_way_up(shot):
    assert not [each for each in check_shot(shot) if {"folder1", "rightHand"} & {*each.involves}]
