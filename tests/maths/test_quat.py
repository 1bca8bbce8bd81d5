"""Laws, and agreement with scipy's rotations, over random turns together with the degenerate ones."""

import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from animatricks.core.maths import quat, vec

SPECIAL = np.c_[np.eye(4), -np.eye(4), [1e-9, 0, 0, 1], [0.6, 0.8, 0, 0]]  # no turn, half turns, a tiny turn
RANDOM = np.random.default_rng(0)
A, B, C = (np.c_[RANDOM.permutation(SPECIAL, axis=1), vec.unit(RANDOM.normal(size=(4, 190)))] for _ in range(3))
V = RANDOM.normal(size=(3, 200))
for array in (A, B, C, V):
    array.flags.writeable = False  # no function may change its arguments


def assert_same_turn(first, second):
    assert_allclose((Rotation.from_quat(first.T) * Rotation.from_quat(second.T).inv()).magnitude(), 0, atol=1e-6)


def test_group_laws():
    assert_allclose(quat.multiply(A, B, C), quat.multiply(A, quat.multiply(B, C)), atol=1e-12)
    assert_allclose(quat.multiply(A, quat.inverse(A)), quat.identity(200), atol=1e-12)
    assert_allclose(quat.multiply(quat.IDENTITY, A), A)


def test_products_apply_right_to_left():
    assert_allclose(quat.rotate(quat.multiply(A, B), V), quat.rotate(A, quat.rotate(B, V)), atol=1e-12)


def test_rotating_and_matrices_agree_with_scipy():
    reference = Rotation.from_quat(A.T.copy())
    assert_allclose(quat.rotate(A, V).T, reference.apply(V.T.copy()), atol=1e-12)
    assert_allclose(np.moveaxis(quat.to_matrix(A), -1, 0), reference.as_matrix(), atol=1e-12)


@pytest.mark.parametrize("order", ["".join(axes) for axes in itertools.permutations("XYZ")])
def test_euler_angles_agree_with_scipy(order):
    assert_same_turn(quat.from_euler(V, order), Rotation.from_euler(order, V.T.copy()).as_quat().T)


def test_degrees_roll_then_pitch_then_yaw():
    x, y, z = 60 * V
    assert_same_turn(quat.from_degrees(x, y, z), Rotation.from_euler("zxy", np.c_[z, x, y], degrees=True).as_quat().T)


def test_round_trips():
    assert_same_turn(quat.from_rotvec(quat.to_rotvec(A)), A)
    assert vec.length(quat.to_rotvec(A)).max() <= np.pi + 1e-12
    assert_same_turn(quat.from_axes(*(quat.rotate(A, axis) for axis in (vec.X, vec.Y, vec.Z))), A)


@pytest.mark.parametrize("share", [0, 0.3, 1])
def test_slerp_goes_the_short_way_at_an_even_rate(share):
    whole, middle = quat.angle_between(A, B), quat.slerp(A, -B, share)
    assert_allclose(whole, 2 * np.arccos(np.abs((A * B).sum(0)).clip(0, 1)), atol=1e-6)
    assert_allclose(quat.angle_between(A, middle), share * whole, atol=1e-9)
    assert_allclose(quat.angle_between(middle, B), (1 - share) * whole, atol=1e-9)


@pytest.mark.parametrize("end", [V, -2 * V, V[::-1]], ids=["same", "opposite", "any"])
def test_between_takes_one_direction_to_the_other(end):
    assert_allclose(quat.rotate(quat.between(V, end), vec.unit(V)), vec.unit(end), atol=1e-6)


def test_between_opposite_directions_in_single_precision():
    start = np.c_[np.eye(3), V].astype(np.float32)
    assert_allclose(quat.rotate(quat.between(start, -start), vec.unit(start)), -vec.unit(start), atol=1e-3)


def test_a_mirrored_turn_moves_mirrored_points():
    flip = np.array([[-1], [1], [1]])
    assert_allclose(quat.rotate(quat.mirror(A), flip * V), flip * quat.rotate(A, V), atol=1e-12)


def test_twist_ignores_swing_and_sign():
    twist = np.linspace(-3, 3, 200)
    turn = quat.multiply(quat.about(vec.unit(V * [[1], [0], [1]]), 1.2), quat.about(vec.Y, twist))
    assert_allclose([quat.twist_angle(turn, vec.Y), quat.twist_angle(-turn, vec.Y)], [twist, twist], atol=1e-9)


def test_unroll_keeps_the_turns_and_joins_the_hemispheres():
    unrolled = quat.unroll(A)
    assert_same_turn(unrolled, A)
    assert (unrolled[:, 1:] * unrolled[:, :-1]).sum(0).min() >= 0


def test_single_precision_is_not_widened():
    a, b = A.astype(np.float32), B.astype(np.float32)
    results = quat.multiply(a, quat.IDENTITY), quat.rotate(a, vec.X), quat.slerp(a, b, 0.5), quat.unroll(a)
    assert {result.dtype for result in results} == {np.dtype(np.float32)}
