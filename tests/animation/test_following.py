"""The quick ways to evaluate a curve agree with the plain ones."""

import numpy as np
import pytest
from scipy.interpolate import CubicSpline

from animatricks.animation.timeline import Follower, Release, Span, follow, same_hemisphere
from animatricks.core.maths import curves


@pytest.mark.parametrize("nearest", [None, same_hemisphere])
@pytest.mark.parametrize("seed", range(4))
def test_all_pieces_at_once_give_the_curve_that_one_at_a_time_does(seed, nearest):
    random = np.random.default_rng(seed)
    starts = 0.3 + random.choice([0.0, 0.001, 0.05, 0.2, 1.0], 30).cumsum()
    ends, blends = starts + random.choice([0.0, 0.1, 0.6], 30), random.choice([0.0, 0.15, 0.8], 30).tolist()
    spans = [Span(("x",), start, end, Release(0.0)) for start, end in zip(starts, ends)]
    numbers, phases = {id(x): k for k, x in enumerate(spans)}, random.uniform(0, 6, (4, 30))
    rest, times = np.full((4, 1), 0.5), np.linspace(0, starts[-1] + 2, 900)

    def values(which, times):
        return np.sin(phases[:, which] + 2 * np.minimum(times, ends[which]))

    def values_in(span, times):
        return values([numbers[id(span)]], times)

    plain = follow(spans, values_in, rest, times, lambda span, _: blends[numbers[id(span)]], nearest)
    assert Follower(spans, blends).at(values, rest, times, nearest) == pytest.approx(plain, abs=1e-4)


def test_spline_slopes_give_the_clamped_cubic_spline():
    keys, times = np.array([0.0, 0.2, 0.3, 0.7, 1.0]), np.linspace(0, 1, 41)
    values = np.random.default_rng(0).normal(size=(3, 5))
    own = curves.hermite(keys, values, curves.spline_slopes(keys, values), times)
    assert own == pytest.approx(CubicSpline(keys, values, axis=1, bc_type="clamped")(times), abs=1e-12)
