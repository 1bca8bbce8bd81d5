"""Vectors, (3, ...). A lone (3,) vector broadcasts against any batch."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from animatricks.core.maths import Array, Vec3
from animatricks.core.maths.compiled import compiled

X, Y, Z = (1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)
Vector = Array | tuple[float, ...]


@compiled
def stack(*components: ArrayLike) -> Array:
    """Components of any broadcastable shapes as one array. Python numbers do not widen float32."""
    result = np.empty((len(components), *np.broadcast(*components).shape), np.result_type(*components, 0.0))
    for row, component in enumerate(components):
        result[row] = component
    return result


def column(values: ArrayLike) -> Array:
    """One value as (components, 1) float32, to add to a whole take."""
    return np.asarray(values, np.float32).reshape(-1, 1)


def as_tuple(v: Vector) -> Vec3:
    x, y, z = v.ravel().tolist() if isinstance(v, np.ndarray) else np.ravel(v)
    return float(x), float(y), float(z)


@compiled
def dot(a: Vector, b: Vector) -> Array:
    return np.asarray(a[0] * b[0] + a[1] * b[1] + a[2] * b[2])


@compiled
def cross(a: Vector, b: Vector) -> Array:
    return stack(a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])


@compiled
def length(v: Array) -> Array:
    return np.asarray(np.sqrt((v * v).sum(0)))


@compiled
def unit(v: Array) -> Array:
    """Length one; a zero vector stays zero."""
    return np.asarray(v / np.maximum(length(v), 1e-12))


def reject(v: Array, axis: Array) -> Array:
    """The part of `v` at right angles to the unit vector `axis`."""
    return np.asarray(v - axis * dot(v, axis))


@compiled
def turn(v: Vector, heading: Array | float) -> Array:
    """Rotate about Y: a heading of 90° takes +Z to +X."""
    cos, sin = np.cos(heading), np.sin(heading)
    return stack(cos * v[0] + sin * v[2], v[1], cos * v[2] - sin * v[0])


def heading_of(direction: Vector) -> Array:
    return np.asarray(np.arctan2(direction[0], direction[2]))


@compiled
def gaps_to_boxes(points: Array, boxes: Array, reach: float) -> Array:
    """From each point (3, N) to the nearest box (2, 3, parts), negative inside one, and at most `reach`."""
    gaps, (low, high) = np.full(points.shape[1], reach), boxes
    near = ((points > low.min(1)[:, None] - reach) & (points < high.max(1)[:, None] + reach)).all(0)
    beyond = np.maximum(low[..., None] - points[:, None, near], points[:, None, near] - high[..., None])
    gaps[near] = (length(np.maximum(beyond, 0)) + np.minimum(beyond.max(0), 0)).min(0, initial=reach)
    return gaps


def distances_along(points: Array) -> Array:
    """(N,) from the first of a path's points (D, N) to each."""
    return np.asarray(np.r_[0, length(np.diff(points)).cumsum()])
