"""Each character's own relaxed hands."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from animatricks.animation.clips import HAND_ROLES, RELAXED_FIT, Style
from animatricks.authoring.learning import Take, fit_all
from animatricks.core.maths import quat, vec
from animatricks.core.model.clip import RoleClip
from tests.animation.rehearsal import stage

FINGER = "rightRingIntermediate"


def performer(identity=1, **changes):
    return replace(stage().start.performer, style=Style(identity=identity), **changes)


def test_people_differ_and_return_to_their_own_hand():
    people = [performer(n) for n in range(1, 9)]
    assert np.ptp([np.degrees(quat.to_rotvec(each.resting(FINGER))[2]) for each in people]) > 10
    own = people[0]
    for role, mirrored in ((FINGER, False), ("leftThumbDistal", True)):
        assert np.array_equal(own.keys(own.clip("hand_relaxed"), role, mirrored)[:, -1:], own.resting(role))
    assert own.keys(own.clip("hand_closed"), FINGER, False) is own.clip("hand_closed").rotations[FINGER]


def test_a_librarys_own_stance_keeps_its_hands():
    own = performer(own_clips=frozenset({"stand"}))
    assert np.array_equal(own.resting(FINGER), own.stance.rotations[FINGER][:, -1:])


def take(number, curl, lowered=1.4):
    turns = dict.fromkeys(HAND_ROLES["right"], curl) | {
        "rightShoulder": 0,
        "rightUpperArm": lowered,
        "rightLowerArm": 0,
    }
    rotations = {role: quat.about(vec.Z, np.full(30, float(angle))) for role, angle in turns.items()}
    return Take(f"take_{number}", Path(), None, RoleClip("", np.arange(30) / 30, rotations), frozenset(), "ana", "")


def test_the_fit_leaves_out_fists_and_raised_hands():
    hanging = [take(n, curl) for n, curl in enumerate(np.linspace(0.25, 0.35, 12))]
    fit = fit_all([*hanging, take(20, 1.3), take(21, 0.3, lowered=0.0)], ["hands"])[RELAXED_FIT]
    assert fit.takes <= len(hanging)
    assert fit.figures["mean"][2] == pytest.approx(0.3, abs=0.01)
