"""Idle poses are found in takes by their motion alone."""

from pathlib import Path

import numpy as np

from animatricks.authoring.learning import Take, fit_all
from animatricks.core.maths import quat
from animatricks.core.model.clip import RoleClip

FRAMES = 150


def standing(number, spread):
    """With each leg so many degrees out."""
    degrees = {"leftUpperLeg": spread, "rightUpperLeg": -spread, "leftUpperArm": -78, "rightUpperArm": 78}
    rotations = {role: quat.from_degrees(0, 0, np.full(FRAMES, float(z))) for role, z in degrees.items()}
    rotations["hips"] = quat.from_degrees(0, 0, np.full(FRAMES, 0.1 * (number + 1)))
    still = np.zeros((3, FRAMES))
    clip = RoleClip("take", np.arange(FRAMES) / 30, rotations, still, still, still[0])
    return Take(f"take_{number}", Path("take"), None, clip, frozenset(), "actor", "")


def test_two_stances_are_told_apart_and_what_the_takes_lack_is_left_out():
    fits = fit_all([standing(k, 8 * (k % 2)) for k in range(8)], ["idle_poses"])
    legs = fits["idle_standing_legs"].figures
    widths = np.sort(legs["left_foot"][:, 0] - legs["right_foot"][:, 0])
    np.testing.assert_allclose(widths, [0.174, 0.174 + 2 * 0.835 * np.sin(np.radians(8))], atol=0.01)
    assert not [name for name in fits if "seated" in name or "fidget" in name]


def test_two_takes_are_too_few_for_a_pose():
    assert not fit_all([standing(k, 0) for k in range(2)], ["idle_poses"])
