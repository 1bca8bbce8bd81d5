"""Fitting a gesture over several takes."""

from pathlib import Path

import numpy as np
import pytest

from animatricks import cli
from animatricks.animation.gesturing import KNOTS, features, gesture_model
from animatricks.authoring.learning import Take, fit_all
from animatricks.core.maths import curves, quat
from animatricks.core.model.clip import RoleClip
from animatricks.core.model.shot import joint_path
from tests.pipeline.shots import bake_text, entity, write_project
from tests.support import shared


def waving(side, hertz, start, degrees=25):
    """The upper arm rises, and the forearm swings by so much each way."""
    times = np.arange(210) / 30
    up = curves.ramp(times, start, start + 0.7) * curves.ramp(times, start + 4.2, start + 3.5)
    upper = quat.from_degrees(-90 * up, 0 * up, 75 * (1 - up))
    lower = quat.from_degrees(0 * up, 15 + up * (70 + degrees * np.sin(2 * np.pi * hertz * times)), 0 * up)
    hanging = quat.from_degrees(0 * up, 0 * up, 75 + 0 * up)
    rotations = {"rightUpperArm": upper, "rightLowerArm": lower, "leftUpperArm": quat.mirror(hanging)}
    if side == "left":
        rotations = {"leftUpperArm": quat.mirror(upper), "leftLowerArm": quat.mirror(lower), "rightUpperArm": hanging}
    clip = RoleClip("", times, rotations, np.zeros((3, 210)), np.zeros((3, 210)), np.zeros(210))
    return Take(f"{side}{hertz}", Path(), None, clip, frozenset({"wave"}), f"actor{hertz}", "")


WAVES = [waving("right", 1.6, 0.5), waving("left", 2.0, 1.3), waving("right", 2.5, 2.1)]


def test_waves_of_either_hand_and_any_phase_keep_their_swing():
    model = gesture_model(fit_all(WAVES, ["gestures"]), "wave")
    assert model.frequency[0] == pytest.approx(2.0, abs=0.15)
    # A forearm is 0.47 of the arm.
    assert np.linalg.norm(model.swing[:, features.LEAD][:, features.WRIST]) == pytest.approx(0.47 * 0.44, rel=0.25)
    hold = model.mean[:, KNOTS[0] + KNOTS[1] // 2]
    assert hold[features.LEAD][features.WRIST][1] > 0.3
    assert hold[features.OTHER][features.WRIST][1] < -0.9
    assert len(model.components) == 1


def test_a_hand_that_is_only_raised_is_no_wave():
    assert fit_all([*WAVES, waving("right", 1.8, 0.9, degrees=0)], ["gestures"])["gesture-wave"].takes == 3


def test_two_takes_are_too_few():
    assert fit_all(WAVES[:2], ["gestures"]) == {}


@pytest.mark.thorough
def test_a_library_adds_a_gesture_with_no_python(tmp_path):
    takes = sorted(shared("corpus/rocketbox").glob("?_claphands_*.bvh"))
    entry = "gestures: {clap: {words: claphands, by: hands, repeats: true}}"
    write_project(tmp_path, {"own/catalogue/gestures.yaml": entry})
    assert not cli.main(["catalogue", "learn", *map(str, takes), "--in", str(tmp_path / "own")])
    scene = """
        use: [own]
        characters: {Ana: {at: [0, 0]}}
        directives: {Ana: [{a2a: 'gesture("clap", 4)'}]}
    """
    ana = entity(bake_text(tmp_path, scene), "Ana")
    apart = np.linalg.norm(joint_path(ana, "leftHand") - joint_path(ana, "rightHand"), axis=0)[40:80]
    assert apart.min() < 0.16
    assert np.ptp(apart) > 0.04
