import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from animatricks.core.maths import curves, quat, vec

STEP = 1e-6


@pytest.mark.parametrize("ease", [curves.smoothstep, curves.minimum_jerk])
def test_easing_rises_symmetrically_between_level_ends(ease):
    u = np.linspace(-1, 2, 301)
    assert np.diff(ease(u)).min() >= 0
    assert_allclose(ease(u) + ease(1 - u), 1)
    assert (ease(-1), ease(0), ease(1)) == (0, 0, 1)
    assert ease(STEP) / STEP < 1e-5


def test_a_ramp_may_fall_or_have_no_width():
    assert_allclose(curves.ramp(np.array([0, 1, 2, 3, 4]), 3, 1), [1, 1, 0.5, 0, 0])
    assert_allclose(curves.ramp(np.array([0.9, 1.1]), 1, 1), [0, 1])


def test_decay_leaves_with_the_velocity_and_arrives_at_rest():
    times = np.array([0, STEP, 0.5 - STEP, 0.5, 9])
    [values] = curves.decay(np.array([[2.0]]), np.array([[-3.0]]), times, 0.5)
    assert_allclose(values[[0, 3, 4]], [2, 0, 0])
    assert_allclose(np.diff(values)[[0, 2]] / STEP, [-3, 0], atol=1e-3)


def test_wrapping_keeps_the_direction():
    angles = np.linspace(-20, 20, 101)
    assert np.abs(curves.wrap_angle(angles)).max() <= np.pi
    assert_allclose(np.exp(1j * curves.wrap_angle(angles)), np.exp(1j * angles))


@pytest.mark.parametrize("count", [1, 2, 30])
def test_interpolation_agrees_with_numpy(count):
    random, times = np.random.default_rng(0), np.linspace(-1, 2, 200)
    keys, values = np.sort(random.random(count)), random.normal(size=(2, count))
    assert_allclose(curves.interpolate(keys, values, times), [np.interp(times, keys, row) for row in values], atol=1e-6)


def test_a_negated_key_does_not_send_a_rotation_the_long_way():
    keys = quat.about(vec.Y, np.radians([0, 20])) * [1, -1]
    turns = curves.interpolate_rotations(np.array([0.0, 1.0]), keys, np.array([-1, 0.5, 2]))
    assert_allclose(np.degrees(quat.twist_angle(turns, vec.Y)), [0, 10, 20], atol=1e-5)


@settings(deadline=None, derandomize=True)
@given(st.lists(st.booleans()))
def test_runs_cover_exactly_the_true_values_and_never_touch(flags):
    found = curves.runs(np.array(flags, bool))
    assert [index for run in found for index in range(*run)] == [index for index, flag in enumerate(flags) if flag]
    assert all(first == 0 or not flags[first - 1] for first, _ in found)
