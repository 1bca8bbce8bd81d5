"""The figure and its stock controllers, in MuJoCo."""

from functools import cache

import numpy as np
import pytest

from animatricks.animation.clips.performer import Performer
from animatricks.animation.physics import anatomy
from animatricks.animation.playback.solvers import solver_for
from animatricks.core.maths import quat
from animatricks.library import Clips, load_library
from animatricks.rigging.figure import Look, human_figure
from animatricks.rigging.measuring.measure import measure_body
from tests.support import installed

STAYING_UP = ("balance", "recover", "fall_forward", "fall_back")
heights = pytest.mark.parametrize("height", [1.55, 1.75, 1.9])


@pytest.fixture(autouse=True)
def _mujoco():
    installed("mujoco")


@cache
def performer(height):
    clips = Clips(load_library())
    return Performer(measure_body(human_figure(Look()), height), clips, clips("stand"))


def figure(height):
    from animatricks.animation.physics.figure import Surroundings

    own = performer(height)
    return own.body, {side: own.resting(f"{side}Shoulder") for side in ("left", "right")}, Surroundings()


def simulated(height, pool, start=None, **task):
    from animatricks.animation.physics.simulation import ControlTask, Poses, simulate

    pose = solver_for(performer(height), (0, 0, 0), 0.0, ()).sample(np.array([1, 1 + 1 / 120]))
    start = start or Poses(pose.positions["hips"], pose.rotations["hips"], anatomy.angles_of(pose.rotations))
    return simulate(*figure(height), start, ControlTask([load_library().controllers[name] for name in pool], **task))


def front_up(result):
    return quat.rotate(result.poses.rotation[:, -1], (0, 0, 1))[1]


@heights
def test_the_figure_has_16_links_37_freedoms_and_a_human_mass(height):
    from animatricks.animation.physics.figure import build_model

    model = build_model(*figure(height))
    assert (model.nbody - 1, model.nv, model.nu) == (16, 37, 31)  # no motor on the root's six
    assert 18 < model.body_mass.sum() / height**2 < 28


@heights
@pytest.mark.thorough
def test_it_stands_for_30_seconds(height):
    result = simulated(height, ["balance"], seconds=30)
    assert [(x.controller, x.end, x.outcome) for x in result.spans] == [("balance", 30, "succeeded")]
    assert np.ptp(result.poses.position, axis=1).max() < 0.06


def test_nothing_but_its_muscles_holds_it_up():
    from dataclasses import replace

    from animatricks.animation.physics.simulation import ControlTask, simulate

    [state] = (balance := load_library().controllers["balance"]).states
    limp = replace(balance, fails=(), states=(replace(state, balance=False, stiffness=0.01),))
    start = simulated(1.75, ["balance"], seconds=0.1).poses
    assert simulate(*figure(1.75), start, ControlTask([limp], 3)).poses.position[1, -1] < 0.4


@heights
@pytest.mark.parametrize("push", [(0, 0, 0.55), (0, 0, -0.55), (0.2, 0, 0)])
def test_it_survives_a_light_push(height, push):
    result = simulated(height, STAYING_UP, push=push)
    assert result.is_standing and result.poses.position[1].min() > 0.4 * height
    assert np.ptp(result.poses.position, axis=1).max() > 0.015


@heights
def test_it_falls_under_a_hard_push_and_rolls_from_prone_to_supine_within_human_limits(height):
    fall = simulated(height, STAYING_UP, push=(0, 0, 2))
    assert (fall.spans[-1].controller, fall.spans[-1].outcome) == ("fall_forward", "succeeded")
    assert front_up(fall) < -0.8 and not fall.is_standing
    roll = simulated(height, ["turn_on_back"], fall.poses)
    assert front_up(roll) > 0.8 and roll.spans[-1].outcome == "succeeded"
    strengths = np.array([hinge.strength for hinge in anatomy.HINGES.values()])[:, None]
    for result in (fall, roll):
        assert (np.abs(result.torques) < 1.5 * strengths).all()  # they are for 70 kg and 1.75 m
        beyond = np.abs(result.poses.angles - result.poses.angles.clip(*anatomy.LIMITS[..., None]))
        assert np.degrees(np.percentile(beyond.max(0), 90)) < 10
