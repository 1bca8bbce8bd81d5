"""Fitting spaces of walks to takes."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from animatricks.animation.clips import Footwork, space_from, vector_parts
from animatricks.authoring.learning import Take, fit_all
from animatricks.core.maths import quat, vec
from tests.animation.test_cycles import PERIOD, walk

TIMES = np.arange(100) / 30


def take(number, lift, words=(), pace=1.0):
    phase = pace * TIMES / PERIOD + 0.3
    clip, swing = walk(TIMES, phase, lift=lift, travels=True), 0.3 * np.cos(2 * np.pi * phase)
    arms = {
        f"{side}UpperArm": quat.multiply(quat.about(vec.X, sign * swing), quat.about(vec.Z, np.array([-sign * 1.3])))
        for side, sign in (("left", 1), ("right", -1))
    }
    clip = replace(clip, rotations=clip.rotations | arms)
    return Take(f"take_{number}", Path(), None, clip, frozenset(words), f"{number % 2}:1", "")


def lift_of(vector):
    return np.array([Footwork.of(side).height[8] for side in vector_parts(vector)[1]])


def test_a_space_has_the_takes_mean_their_spread_and_an_axis_for_a_manner_that_several_share():
    lifts = np.linspace(0.16, 0.24, 8)
    plain = [take(n, lift, pace=1 + 0.1 * (n in (0, 3, 4, 7))) for n, lift in enumerate(lifts)]
    styled = [take(10 + n, 0.12, ["sad"]) for n in range(4)] + [take(20 + n, 0.3, ["happy"]) for n in range(2)]
    fits = fit_all(plain + styled, ["gaits"])
    assert set(fits) == {"walk", "walk_sad"}
    space = space_from(fits, "walk")
    assert lift_of(space.means[1]) == pytest.approx([0.2, 0.2], abs=0.02)
    assert len(space.components) <= 2  # too few to give any take back
    assert np.hypot.reduce([lift_of(each)[0] for each in space.components]) == pytest.approx(lifts.std(), rel=0.35)
    assert lift_of(space.axes["sad"]) == pytest.approx([-0.07, -0.07], abs=0.02)


def test_a_few_walks_leave_the_stock_space_in_force():
    assert fit_all([take(n, 0.2) for n in range(4)], ["gaits"]) == {}
