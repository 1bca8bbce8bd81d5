"""Easing, interpolation and decay, over whole arrays of times."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from animatricks.core.maths import Array, quat
from animatricks.core.maths.compiled import compiled


@compiled
def smoothstep(u: Array | float) -> Array:
    """0 to 1 with level ends; flat outside."""
    u = np.clip(u, 0, 1)
    return np.asarray(u * u * (3 - 2 * u))


@compiled
def ramp(x: Array | float, start: float, end: float) -> Array:
    """A smoothstep that is 0 at `start` and 1 at `end`; `end` may be the smaller."""
    return smoothstep((x - start) / ((end - start) or 1e-9))


def soft_limit(values: Array, most: Array | float) -> Array:
    """Small values stay as they are, and large ones ease up to ±`most`."""
    return np.asarray(most * np.tanh(values / most))


@compiled
def minimum_jerk(u: Array | float) -> Array:
    """0 to 1 as a hand moves: no velocity and no acceleration at either end."""
    u = np.clip(u, 0, 1)
    return np.asarray(u**3 * (10 + u * (6 * u - 15)))


@compiled
def decay(offset: Array, velocity: Array, elapsed: Array, duration: Array | float) -> Array:
    """An offset (C, 1) that leaves with `velocity` and is gone, at rest, after exactly `duration`. Gives (C, T)."""
    u = np.clip(elapsed / duration, 0, 1).astype(offset.dtype)
    return np.asarray((1 - u) ** 2 * (offset * (1 + 2 * u) + velocity * (duration * u)))


def wrap_angle(angle: Array | float) -> Array:
    """The same direction, from -π to π."""
    return np.asarray((angle + np.pi) % (2 * np.pi) - np.pi)


def _neighbours(key_times: Array, times: Array) -> tuple[Array, Array, Array]:
    left = np.clip(np.searchsorted(key_times, times, "right") - 1, 0, len(key_times) - 1)
    right = np.minimum(left + 1, len(key_times) - 1)
    share = (times - key_times[left]) / np.maximum(key_times[right] - key_times[left], 1e-12)
    return left, right, np.clip(share, 0, 1).astype(np.float32)


@compiled
def interpolate(key_times: Array, values: Array, times: Array) -> Array:
    """Linear between keys (..., K), holding the ends. Gives (..., T)."""
    left, right, share = _neighbours(key_times, times)
    return np.asarray(values[..., left] + (values[..., right] - values[..., left]) * share)


def interpolate_rotations(key_times: Array, values: Array, times: Array) -> Array:
    """Slerp between keys (4, ..., K), holding the ends."""
    left, right, share = _neighbours(key_times, times)
    return quat.slerp(values[..., left], values[..., right], share)


def hermite(key_times: ArrayLike, values: ArrayLike, slopes: ArrayLike, times: Array) -> Array:
    """The cubics through keys (..., K) with these slopes, (..., T). Importing scipy's takes a third of a second."""
    at, values, slopes = (np.asarray(each, float) for each in (key_times, values, slopes))
    left = np.searchsorted(at[1:-1], times, "right")
    width = at[left + 1] - at[left]
    u, start, rise = (times - at[left]) / width, values.take(left, -1), np.diff(values).take(left, -1)
    bulge = (slopes.take(left, -1) * width - rise) * (1 - u) - (slopes.take(left + 1, -1) * width - rise) * u
    return np.asarray(start + u * (rise + (1 - u) * bulge))


def monotone_slopes(key_times: Array, values: Array) -> Array:
    """Slopes (..., K) with which `hermite` does not overshoot (Fritsch and Butland's), level at both ends."""
    widths = np.diff(key_times)
    chords = np.diff(values) / widths
    before, after = chords[..., :-1], chords[..., 1:]
    first, second = 2 * widths[1:] + widths[:-1], widths[1:] + 2 * widths[:-1]
    slopes, agree = np.zeros_like(values), before * after > 0
    np.divide((first + second) * before * after, first * after + second * before, slopes[..., 1:-1], where=agree)
    return slopes


def spline_slopes(key_times: Array, values: Array) -> Array:
    """Slopes (C, K) with which `hermite` has no jump in acceleration, level at both ends: a clamped cubic spline."""
    rates = 1 / np.diff(np.asarray(key_times, float))
    pulls = 3 * np.diff(values) * rates**2
    system = np.diag(2 * (rates[:-1] + rates[1:])) + np.diag(rates[1:-1], 1) + np.diag(rates[1:-1], -1)
    return np.pad(np.linalg.solve(system, (pulls[:, :-1] + pulls[:, 1:]).T).T, ((0, 0), (1, 1)))


def runs(flags: Array) -> list[tuple[int, int]]:
    """Each stretch of true values, as its first index and the index after its last."""
    edges = np.flatnonzero(np.diff(np.r_[False, flags, False]))
    return [(int(first), int(after)) for first, after in zip(edges[::2], edges[1::2])]
