"""Each compiled kernel against the numpy function that it stands in for."""

import os
import subprocess
import sys

import numpy as np
import pytest
from scipy.interpolate import CubicHermiteSpline, PchipInterpolator

from animatricks.core.maths import curves, quat, vec
from animatricks.core.maths.compiled import IN_NUMPY, KERNELS
from tests.support import unavailable

# Components of each argument; 0 for a plain number.
WIDTHS = {
    **dict.fromkeys(("dot", "cross", "between"), (3, 3)),
    **dict.fromkeys(("inverse", "to_rotvec", "unit"), (4,)),
    **dict.fromkeys(("smoothstep", "minimum_jerk"), (0,)),
    **dict.fromkeys(("turn", "about"), (3, 0)),
    **dict.fromkeys(("rotate", "twist_angle"), (4, 3)),
    "stack": (0, 0, 0),
    "length": (5,),
    "multiply": (4, 4, 4, 4),
    "from_rotvec": (3,),
    "slerp": (4, 4, 0),
    "from_axes": (3, 3, 3),
    "decay": (0, 0, 0, 0),
}
OTHERS = {"carry", "ramp", "interpolate", "gaps_to_boxes"}
RANDOM = np.random.default_rng(3)


@pytest.fixture(autouse=True)
def _built():
    if KERNELS is None:
        unavailable("needs the compiled kernels: install with a C compiler at hand")


def agree(name, *arguments):
    found, wanted = getattr(KERNELS, name)(*arguments), IN_NUMPY[name](*arguments)
    assert found.shape == wanted.shape
    np.testing.assert_allclose(found, wanted, rtol=1e-4, atol=2e-5)
    return found


def operand(width, shape, dtype):
    values = RANDOM.uniform(-1.5, 1.5, (width, *shape) if width else shape)
    return (values / np.linalg.norm(values, axis=0) if width == 4 else values).astype(dtype)


def test_every_kernel_is_compared():
    assert {*WIDTHS, *OTHERS} == set(IN_NUMPY) <= set(dir(KERNELS))


@pytest.mark.parametrize("name", WIDTHS)
def test_it_agrees_with_numpy_in_any_shape_and_precision(name):
    for shape in [(1,), (0,), (130,), (3, 70), (2, 3, 5)]:
        for dtype in (np.float32, np.float64):
            assert agree(name, *(operand(width, shape, dtype) for width in WIDTHS[name])).dtype == dtype
    agree(name, *(operand(width, (9, 8), np.float32)[..., ::-2].swapaxes(-1, -2) for width in WIDTHS[name]))


def test_operands_broadcast_and_python_numbers_do_not_widen():
    turns = operand(4, (5, 1), np.float32)
    assert agree("rotate", turns, operand(3, (7,), np.float32)).shape == (3, 5, 7)
    assert agree("rotate", turns, vec.Y).dtype == agree("slerp", turns, quat.IDENTITY, 0.3).dtype == np.float32
    assert agree("stack", turns[0], 1, np.arange(4)).dtype == np.float64
    for share in (0.0, 1.0):
        agree("slerp", turns, operand(4, (7,), float), share)
    agree("carry", operand(3, (5, 1), float), turns, (0.1, 2, 0.3))
    agree("carry", operand(3, (), float), turns, operand(3, (7,), float))
    agree("ramp", operand(0, (9,), float), 0.5, -0.5)
    agree("between", np.eye(3), -np.eye(3))


def test_what_is_too_wide_or_wrong_goes_to_numpy():
    agree("length", operand(90, (4,), float))
    with pytest.raises(ValueError, match="broadcast"):
        quat.multiply(quat.identity(2), quat.identity(3))
    with pytest.raises((IndexError, ValueError)):
        quat.rotate(np.zeros((2, 5)), vec.X)


def test_interpolation_and_gaps():
    keys, times = np.array([0, 0.5, 0.5, 2, 3.0]), np.r_[RANDOM.uniform(-1, 4, 50), 0.5, 3, np.linspace(0, 3, 40)]
    agree("interpolate", keys, operand(3, (2, 10), np.float32)[..., ::2], times)
    agree("interpolate", keys[:1], operand(3, (1,), float), times)
    low = operand(3, (6,), float)
    gaps = agree("gaps_to_boxes", operand(3, (400,), np.float32), np.array([low, low + 0.7]), 0.2)
    assert gaps.min() < -0.05 and gaps.max() == 0.2


def test_the_cubics_are_scipys():
    at, times, rows = np.array([-1, 0, 0.3, 1, 2.5, 3.5]), np.linspace(0, 2.5, 40), operand(3, (6,), float)
    rows[:, 0], rows[:, -1] = rows[:, 1], rows[:, -2]
    assert curves.hermite(at, rows, rows**2, times) == pytest.approx(CubicHermiteSpline(at, rows, rows**2, 1)(times))
    slopes = curves.monotone_slopes(at, rows)
    assert curves.hermite(at, rows, slopes, times) == pytest.approx(PchipInterpolator(at, rows, 1)(times))


def test_a_bake_without_the_kernels_gives_the_same_motion(tmp_path):
    from animatricks import bake, load_scene
    from animatricks.core.model.shot import entity_matrices
    from animatricks.formats import read_shot

    (scene := tmp_path / "scene.yaml").write_text(
        "objects: {desk1: {type: desk, at: [0, 0]}, cup1: {type: cup, on: desk1}}\n"
        "characters: {ann: {at: [1, 2]}}\ndirectives: {ann: [take cup1]}\n"
    )
    command = [sys.executable, "-m", "animatricks", "bake", scene, "-o", tmp_path / "plain.glb"]
    subprocess.run(command, env=os.environ | {"ANIMATRICKS_NO_KERNELS": "1"}, check=True)
    plain, quick = read_shot(tmp_path / "plain.glb").entities[0], bake(load_scene(scene)).entities[0]
    ours, theirs = (entity_matrices(x)[[x.roles[role] for role in sorted(x.roles)]] for x in (plain, quick))
    assert np.abs(ours - theirs).max() < 2e-3
