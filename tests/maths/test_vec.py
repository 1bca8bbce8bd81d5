import numpy as np
from numpy.testing import assert_allclose

from animatricks.core.maths import quat, vec

A, B = np.random.default_rng(0).normal(size=(2, 3, 5, 20))


def test_products_agree_with_numpy_and_broadcast():
    assert_allclose(vec.cross(A, B), np.cross(A, B, axis=0))
    assert_allclose(vec.dot(A, B), np.einsum("i...,i...", A, B))
    assert_allclose(vec.cross(vec.Y, A), np.cross(vec.Y, A, axis=0))


def test_unit_vectors_have_length_one_and_zero_stays_zero():
    assert_allclose(np.linalg.norm(vec.unit(A), axis=0), 1)
    assert vec.as_tuple(vec.unit(vec.column([0, 0, 0]))) == (0, 0, 0)


def test_reject_removes_only_the_part_along_the_axis():
    rest = vec.reject(A, vec.unit(B))
    assert_allclose(vec.dot(rest, B), 0, atol=1e-12)
    assert_allclose(vec.cross(A - rest, B), 0, atol=1e-12)


def test_a_heading_is_a_turn_about_y_from_z_towards_x():
    headings = np.linspace(-3, 3, 20)
    assert_allclose(vec.turn(vec.Z, np.pi / 2), vec.X, atol=1e-12)
    assert_allclose(vec.heading_of(vec.turn(vec.Z, headings)), headings)
    assert_allclose(vec.turn(A, headings), quat.rotate(quat.about(vec.Y, headings), A), atol=1e-12)
