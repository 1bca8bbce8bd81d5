import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from animatricks.animation.ik.limbs import refolded, two_bone
from animatricks.core.maths import vec
from tests.animation.rehearsal import is_finite, metres_apart, move, perform

UPPER, LOWER = 0.3, 0.25


def solve(reach, hinge=vec.X, upper=UPPER, lower=LOWER):
    first, second, _ = two_bone(vec.column(reach), vec.column(hinge), upper, lower, 0.98)
    assert vec.length(np.c_[first, second]) == pytest.approx([1, 1], abs=1e-3)
    return first * upper + second * lower


@settings(deadline=None, derandomize=True, database=None)
@given(st.floats(0.06, 0.53), st.floats(-1.4, 1.4), st.floats(-3.2, 3.2))
def test_a_target_in_range_is_reached(distance, across, around):
    reach = distance * np.array([np.sin(across), np.cos(across) * np.sin(around), np.cos(across) * np.cos(around)])
    assert metres_apart(solve(reach), reach) < 1e-4


def test_too_far_a_target_is_pointed_at():
    assert metres_apart(solve((0, 0, 50)), (0, 0, UPPER + LOWER)) < 1e-3


def test_too_near_a_target_folds_the_limb():
    assert metres_apart(solve((0, 0, 0.01)), (0, 0, UPPER - LOWER)) < 1e-3


@pytest.mark.parametrize("lower", [LOWER, UPPER])
def test_a_target_all_but_on_the_top_joint_folds_the_limb(lower):
    assert metres_apart(solve((0, 0, 1e-7), lower=lower), (0, 0, 0)) < UPPER - lower + 1e-3


@pytest.mark.parametrize("hinge", [(1, 1e-5, 0), (-1, 0, 1e-5)])
def test_a_hinge_all_but_along_the_reach_still_reaches(hinge):
    assert metres_apart(solve((0.4, 0, 0), hinge), (0.4, 0, 0)) < 1e-3


@pytest.mark.parametrize(("reach", "hinge"), [((0, 0, 0), vec.X), ((0.4, 0, 0), vec.X), ((0.4, 0, 0), (0, 0, 0))])
def test_geometry_that_gives_no_direction_still_gives_numbers(reach, hinge):
    assert np.isfinite(two_bone(vec.column(reach), vec.column(hinge), UPPER, LOWER, 0.98)).all()


def test_a_lower_bone_of_no_length_leaves_the_upper_one_pointing():
    assert metres_apart(solve((0, 0, 0.2), lower=0.0), (0, 0, UPPER)) < 1e-3


@pytest.mark.parametrize(
    ("handle", "where"),
    [
        ("hand", "rightUpperArm"),
        ("hand", "head"),
        ("hand", (0, 1.2, -0.4)),
        ("hand", (-0.2, 9, 0)),
        ("hand", (0, -3, 40)),
        ("left_foot", "leftUpperLeg"),
        ("left_foot", (5, 0.9, 0)),
        ("hips", (0, 0.07, 0)),
        ("hips", (0, 3, 0)),
        ("head", "spine"),
        ("gaze", "leftEye"),
        ("gaze", (0, 1.6, -3)),
    ],
)
def test_no_target_breaks_or_stretches_the_body(handle, where):
    rest = perform("wait(0)").at().positions
    pose = perform(move(handle, rest[where][:, 0] if isinstance(where, str) else where, 5)).through(20, after=0.5)
    assert is_finite(pose)
    for one, other in (("rightLowerArm", "rightHand"), ("leftLowerLeg", "leftFoot"), ("neck", "head")):
        lengths = vec.length(pose.positions[one] - pose.positions[other])
        assert lengths == pytest.approx(vec.length(rest[one] - rest[other])[0], abs=1e-3)


@pytest.mark.parametrize("degrees", [-4, -0.2, 0, 0.2, 30])
def test_a_knee_that_is_straight_or_just_past_it_folds_forwards(degrees):
    bend = np.radians(degrees)
    bones = vec.column((0, -UPPER, 0)), LOWER * vec.column((0, -np.cos(bend), -np.sin(bend)))
    thigh, shin = refolded(bones, vec.column((0, 0, -1)), vec.column((0, 0.03, 0)))
    assert thigh[2, 0] > 0.03 and metres_apart(thigh + shin, sum(bones)[:, 0] + (0, 0.03, 0)) < 1e-4
