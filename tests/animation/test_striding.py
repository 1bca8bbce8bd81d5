"""Cycles beside a path, and paths and turns at their extremes."""

import shutil

import numpy as np
import pytest

from animatricks.core.maths import curves, vec
from tests.animation.rehearsal import (
    Rehearsal,
    clip,
    is_finite,
    metres_apart,
    par,
    path,
    perform,
    seq,
    stage,
    walk,
    write_scene,
)
from tests.support import shared


@pytest.fixture(scope="module")
def captured(tmp_path_factory):
    """A stage whose library has a captured walk, called `amble`."""
    folder = tmp_path_factory.mktemp("captured")
    scene = write_scene(folder, [])
    shutil.copy(shared("data/mocap/cmu/07_01.bvh"), folder / "own/catalogue/amble.bvh")
    return Rehearsal(scene)


@pytest.fixture(params=["walk_cycle", "amble"])
def walking(request):
    run = request.getfixturevalue("captured") if request.param == "amble" else stage()
    return lambda *points, **options: run(walk(*points, cycle=request.param, **options))


def test_a_cycle_leaves_root_and_heading_to_the_path(walking):
    times = np.linspace(0, 4, 30)
    cycled, bare = walking((0, 2), (2, 2)).at(*times), perform(path((0, 2), (2, 2))).at(*times)
    assert metres_apart(cycled.root, bare.root) < 1e-5
    assert cycled.heading == pytest.approx(bare.heading, abs=1e-5)


@pytest.mark.parametrize("speed", [0.7, 1.4])
def test_arms_keep_time_with_the_feet_at_any_speed(walking, speed):
    take = walking((0, 9), speed=speed)
    places = take.through(30, start=1.2, after=-1.2).positions
    feet, hands = (places[f"left{part}"][2] - places[f"right{part}"][2] for part in ("Foot", "Hand"))
    assert np.ptp(hands) > 0.1
    assert np.corrcoef(feet, hands)[0, 1] < -0.7


def test_one_foot_is_always_planted(walking):
    places = walking((0, 3), (2, 4), speed=1.0).through(60).positions
    parts = [side + part for side in ("left", "right") for part in ("Foot", "Toes")]
    slowest = np.min([vec.length(np.diff(places[role])) * 60 for role in parts], axis=0)
    assert np.percentile(slowest, 80) < 0.1


def test_a_cycle_with_no_path_beside_it_goes_its_own_way(captured):
    after_a_path = seq(path((0, 1)), clip("amble"))
    alone = captured(after_a_path).at().root
    assert alone[2, 0] > 3
    assert metres_apart(captured(par(after_a_path, clip("nod"))).at().root, alone) < 1e-5


def test_a_gesture_listed_first_keeps_its_arm_through_a_walk():
    pose = perform(par(seq(clip("lift"), "wait(9)"), walk((0, 4)), endsync="first")).through(10, start=1)
    assert (pose.positions["rightHand"][1] > pose.positions["rightUpperArm"][1]).all()
    assert np.ptp(pose.positions["leftHand"][2] - pose.root[2]) > 0.1


@pytest.mark.parametrize(
    ("points", "speed"),
    [
        ([(0, 0)], 1.2),
        ([(0, 0.01)], 1.2),
        ([(0, 1), (0, 1), (0, 2)], 1.2),
        ([(0, -2)], 1.2),
        ([(0, 2), (0, 0)], 1.2),
        ([(0, 0.1), (0, 0), (0, 0.1), (0, 0)], 1.2),
        ([(0, 5)], 30),
        ([(0, 0.3)], 0.05),
    ],
)
def test_an_awkward_path_ends_at_its_last_point_with_the_feet_under_the_body(points, speed):
    take = perform(walk(*points, speed=speed))
    pose = take.through(30, after=1.5)
    assert is_finite(pose)
    assert pose.root[::2, -1] == pytest.approx(points[-1], abs=1e-3)
    for foot in ("leftFoot", "rightFoot"):
        assert metres_apart(pose.positions[foot][:, -1:], pose.root[:, -1]) < 0.3


@pytest.mark.parametrize("degrees", [70, 80, 90, 110, -75])
def test_a_walk_that_sets_off_with_a_turn_does_not_begin_with_a_lunge(degrees):
    x, _, z = vec.turn((0.0, 0.0, 3.0), np.radians(degrees)).round(2)
    turning, straight = (perform(walk(end, speed=1.35)).through(30).positions["hips"][1] for end in ((x, z), (0, 3)))
    assert turning.min() > straight.min() - 0.02


def test_a_path_that_doubles_back_goes_out_to_its_far_point():
    assert perform(walk((0, 2), (0, 0))).through(30).root[2].max() > 1.85


@pytest.mark.parametrize("speed", [90, 5000, 20000])
def test_after_a_turn_at_any_speed_the_feet_are_uncrossed(speed):
    take = perform(f"rotate_to(rotation(0, 170, 0), {speed})")
    pose = take.through(30, after=4)
    assert is_finite(pose)
    assert curves.wrap_angle(pose.heading[-1]) == pytest.approx(np.radians(170), abs=1e-3)
    left, right = (vec.turn(pose.positions[foot][:, -1], -pose.heading[-1]) for foot in ("leftFoot", "rightFoot"))
    assert left[0] > 0 > right[0]


def test_a_small_turn_is_no_twitch():
    times = np.arange(0, 2, 1 / 120)
    heading = np.degrees(perform(seq("wait(0.5)", "rotate_to(rotation(0, 8, 0), 130)", "wait(1.5)")).at(*times).heading)
    assert heading[-1] == pytest.approx(8, abs=0.01) and np.gradient(heading, times).max() < 60
