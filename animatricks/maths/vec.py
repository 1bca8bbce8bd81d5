"""Vectors, (3, ...). A lone (3,) vector broadcasts against any batch."""

from __future__ import annotations

from typing import TypeGuard

import numpy as np
from numpy.typing import ArrayLike

from animatricks.maths import Array, Vec3

X, Y, Z = (1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)
Vector = Array | tuple[float, ...]
_FEW = 1200
_NEXT_TWO = np.array([[1, 2, 0], [2, 0, 1]])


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
    x, y, z = np.ravel(v)
    return float(x), float(y), float(z)


def dot(a: Vector, b: Vector) -> Array:
    return np.asarray(a[0] * b[0] + a[1] * b[1] + a[2] * b[2])


def are_few(a: Vector, b: Vector) -> TypeGuard[Array]:
    """Whether numpy's cost for each call outweighs the arithmetic, so that fewer calls on whole arrays are faster."""
    return isinstance(a, np.ndarray) and isinstance(b, np.ndarray) and a.ndim == b.ndim and a.size + b.size < _FEW


def cross(a: Vector, b: Vector) -> Array:
    if are_few(a, b):
        left, right = a.take(_NEXT_TWO, 0), np.take(b, _NEXT_TWO, 0)
        return np.asarray(left[0] * right[1] - left[1] * right[0])
    return stack(a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])


def length(v: Array) -> Array:
    return np.asarray(np.sqrt((v * v).sum(0)))


def unit(v: Array) -> Array:
    """Length one; a zero vector stays zero."""
    return np.asarray(v / np.maximum(length(v), 1e-12))


def reject(v: Array, axis: Array) -> Array:
    """The part of `v` at right angles to the unit vector `axis`."""
    return np.asarray(v - axis * dot(v, axis))


def turn(v: Vector, heading: Array | float) -> Array:
    """Rotate about Y: a heading of 90° takes +Z to +X."""
    cos, sin = np.cos(heading), np.sin(heading)
    return stack(cos * v[0] + sin * v[2], v[1], cos * v[2] - sin * v[0])


def heading_of(direction: Vector) -> Array:
    return np.asarray(np.arctan2(direction[0], direction[2]))
