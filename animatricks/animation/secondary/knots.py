"""The fixed times at which secondary motion is worked out, and filters over them.

A value depends only on the knots within about a second of it, so it is the same whatever else is sampled.
"""

from __future__ import annotations

import numpy as np

from animatricks.animation.secondary.offsets import RATE
from animatricks.core.maths import Array

_AROUND = np.arange(-16, 8)  # knots that taps, filters and interpolation reach, one after another


def knots_about(times: Array) -> Array:
    return np.asarray(np.unique(np.unique(np.floor(times * RATE))[:, None] + _AROUND) / RATE)


def moved(values: Array, knots: int) -> Array:
    """The values (..., K) of so many knots later."""
    return values.take(np.arange(values.shape[-1]) + knots, -1, mode="clip")


def smoothed(values: Array) -> Array:
    return np.asarray((moved(values, -1) + 2 * values + moved(values, 1)) / 4)


def lingering(values: Array) -> Array:
    """An envelope that rises just ahead of the values, bridges their pauses, and takes about a second to fall."""
    held = np.max([moved(values, -knots) for knots in range(5)], 0)
    return np.asarray(sum(moved(held, -knots) for knots in range(-2, 4)) / 6)


def between(knots: Array, values: Array, times: Array) -> Array:
    """(C, T) on a Catmull-Rom spline through values (C, K)."""
    index = (np.searchsorted(knots, times, "right") - 1).clip(0)
    u = ((times - knots[index]) * RATE).clip(0, 1).astype(np.float32)
    before, after, later = (moved(values, each) for each in (-1, 1, 2))
    cubic = (later - before + 3 * (values - after)) / 2
    result = cubic.take(index, 1)
    for term in (before + after) / 2 - values - cubic, (after - before) / 2, values:
        result = result * u + term.take(index, 1)
    return np.asarray(result)
