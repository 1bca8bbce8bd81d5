"""Fitting starts, stops, turns, sits and rises."""

from pathlib import Path

import numpy as np
import pytest

from animatricks.authoring.learning.takes import RATE, Take
from animatricks.authoring.learning.transitions import fit_transitions
from animatricks.core.errors import InputError
from animatricks.core.maths import curves, quat, vec
from animatricks.core.model.clip import RoleClip
from animatricks.core.model.fit import Fit
from animatricks.core.model.transition import ROLES, transition_of


def turning(degrees):
    """In 1 s and 0.3 s more a radian, with the chest ahead by a tenth of the angle."""
    times, angle = np.arange(4 * RATE) / RATE, np.radians(degrees)
    done = curves.ramp(times, 1.0, 2.0 + 0.3 * abs(angle))
    rotations = {"hips": quat.identity(len(times)), "chest": quat.about(vec.Y, 0.4 * angle * done * (1 - done))}
    still = np.zeros((3, len(times)), np.float32)
    clip = RoleClip("take", times, rotations, still, still, angle * done)
    return Take(f"take_{degrees}", Path("take.bvh"), None, clip, frozenset(), "someone", "")


def test_turns_to_either_side_give_one_model_of_time_and_twist():
    fits = fit_transitions([turning(degrees) for degrees in (70, -90, 110, -130, 150, -170)])
    assert list(fits) == ["transition_turn"]
    model = transition_of(fits["transition_turn"], "turn")
    for turn in (1.6, 2.6):
        assert model.seconds[0] + model.seconds[1] * turn == pytest.approx(0.608 * (1 + 0.3 * turn), rel=0.06)
        assert model.drawn(turn, np.zeros(4))[1, ROLES.index("chest")].max() == pytest.approx(0.1 * turn, rel=0.12)


def test_too_few_takes_give_no_fit():
    assert fit_transitions([turning(degrees) for degrees in (70, -90, 110)]) == {}


def test_a_fit_without_its_figures_is_refused():
    with pytest.raises(InputError, match=r"transition_sit.fit.json has no figure 'mean'"):
        transition_of(Fit({}, 5), "sit")
