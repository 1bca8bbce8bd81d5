"""Fitting idle gaze and the body's part in it, to takes whose rules are known."""

from pathlib import Path

import numpy as np

from animatricks.animation.secondary import GAZE_TAPS, ROWS
from animatricks.authoring.learning.reaching import fit_reaching
from animatricks.authoring.learning.small_motion import fit_small_motion
from animatricks.authoring.learning.takes import RATE, Take
from animatricks.core.maths import curves, quat, vec
from animatricks.core.model.clip import RoleClip

CHEST_SHARE, CHEST_YAW = 0.3, 7  # the second is a row of the offsets


def looking(seed, seconds=24):
    """The head turns to a new place every 3 s, in 0.6 s."""
    times, aims = np.arange(seconds * RATE) / RATE, np.random.default_rng(seed).uniform(-0.6, 0.6, seconds)
    index = (times // 3).astype(int)
    yaw = aims[index] + (aims[index + 1] - aims[index]) * curves.minimum_jerk(times % 3 / 0.6)
    turns = {"chest": quat.about(vec.Y, CHEST_SHARE * yaw), "head": quat.about(vec.Y, (1 - CHEST_SHARE) * yaw)}
    clip = RoleClip("take", times, turns, np.zeros((3, len(times))), np.zeros((3, len(times))), 0 * times)
    return Take(f"take_{seed}", Path(), None, clip, frozenset(), "one", "")


def test_fixations_and_the_chests_share_are_found_and_nothing_is_made_up():
    takes = [looking(seed) for seed in range(4)]
    fits = fit_small_motion(takes) | fit_reaching(takes)
    assert set(fits) == {"idle-standing"}
    figures = fits["idle-standing"].figures
    assert 2 < figures["dwells"].mean() < 3.5
    by_term = figures["follows_gaze"].reshape(ROWS, len(GAZE_TAPS), 4).sum(1)[CHEST_YAW]
    assert abs(by_term[1] + 0.3 * by_term[3] - CHEST_SHARE) < 0.06


def test_too_little_is_not_fitted():
    assert not fit_small_motion([looking(seed, 5) for seed in range(4)])
