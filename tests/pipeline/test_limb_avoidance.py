"""Arms that would pass through furniture, or through their own body."""

import re

import numpy as np
import pytest

from animatricks.pipeline.furniture import Furniture
from animatricks.review.checks import check_shot
from tests.pipeline.shots import bake_text, track

PAST_A_COUNTER = """
duration: 4s
objects:
  counter: {type: box, at: [%g, 2], size: [0.5, 0.95, 0.6]}
characters:
  ana: {at: [0, 0], height: 1.75}
directives:
  ana:
    - a2a: par([repeat(clip_animation("walk_cycle"), -1) follow_path([point(0, 0, 4)], 1.2)], "first")
"""


def bake_blind(folder, scene, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Furniture, "near", lambda self, body, root: (self.times[:0], []))
        return bake_text(folder, scene)


def in_counter(shot):
    return max((each.size for each in check_shot(shot) if "counter" in each.involves), default=0)


@pytest.mark.parametrize("x", [-0.47, 0.47])
def test_an_arm_goes_round_what_is_in_its_way_and_the_other_is_left_alone(tmp_path, monkeypatch, x):
    scene, other = PAST_A_COUNTER % x, "leftHand" if x < 0 else "rightHand"
    blind, shot = bake_blind(tmp_path, scene, monkeypatch), bake_text(tmp_path, scene)
    assert in_counter(blind) > 3
    assert in_counter(shot) == 0
    assert not any(re.search("Arm|Hand", each.what) for each in check_shot(shot))
    np.testing.assert_allclose(track(shot, "ana", other), track(blind, "ana", other), atol=1e-4)


def test_avoidance_is_the_same_at_any_frame_rate(tmp_path):
    slow, fast = (bake_text(tmp_path, PAST_A_COUNTER % 0.47, fps=fps) for fps in (24, 48))
    np.testing.assert_allclose(track(slow, "ana", "leftHand"), track(fast, "ana", "leftHand")[::2], atol=1e-3)


@pytest.mark.parametrize("height", [1.6, 1.8])
def test_a_hand_goes_round_the_front_of_the_trunk_to_the_chin(tmp_path, height):
    shot = bake_text(tmp_path, f"characters: {{ana: {{at: [0, 0], height: {height}}}}}\ndirectives: {{ana: think}}")
    assert check_shot(shot) == []
