"""Unit quaternions, (4, ...) as x, y, z, w. Products apply right to left. No function changes its arguments."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from animatricks.core.maths import Array, Quat, vec
from animatricks.core.maths.compiled import compiled
from animatricks.core.maths.vec import Vector, stack

IDENTITY: Quat = (0.0, 0.0, 0.0, 1.0)
_AXES = {"X": vec.X, "Y": vec.Y, "Z": vec.Z}


def identity(*shape: int) -> Array:
    result = np.zeros((4, *shape), np.float32)
    result[3] = 1
    return result


def as_tuple(q: Vector) -> Quat:
    x, y, z, w = q.ravel().tolist() if isinstance(q, np.ndarray) else np.ravel(q)
    return float(x), float(y), float(z), float(w)


def normalised(q: Array) -> Array:
    """At length one; a quaternion of zeros becomes the identity."""
    if (is_some := vec.length(q) > 1e-9).all():
        return vec.unit(q)
    return np.where(is_some, vec.unit(q), identity(*q.shape[1:]))


@compiled
def multiply(first: Vector, *others: Vector) -> Array:
    product = first
    for other in others:
        (ax, ay, az, aw), (bx, by, bz, bw) = product, other
        product = stack(
            aw * bx + ax * bw + ay * bz - az * by,
            aw * by - ax * bz + ay * bw + az * bx,
            aw * bz + ax * by - ay * bx + az * bw,
            aw * bw - ax * bx - ay * by - az * bz,
        )
    return np.asarray(product)


@compiled
def inverse(q: Vector) -> Array:
    return stack(-q[0], -q[1], -q[2], q[3])


def mirror(q: Vector) -> Array:
    """The same rotation seen in the plane x = 0, which swaps left and right."""
    return stack(q[0], -q[1], -q[2], q[3])


@compiled
def rotate(q: Vector, v: Vector) -> Array:
    twice = 2 * vec.cross(q, v)
    swirl = vec.cross(q, twice)
    return stack(*(v[k] + q[3] * twice[k] + swirl[k] for k in range(3)))


@compiled
def carry(position: Array, q: Vector, offset: Vector) -> Array:
    """Where a point of a frame at this position and rotation is."""
    return stack(*(start + step for start, step in zip(position, rotate(q, offset))))


def heights(q: Array, points: Array) -> Array:
    """The y (P, T) of each of some points (3, P) under each of some rotations (4, T)."""
    return np.asarray(points.T @ rotate(inverse(q), vec.Y))


@compiled
def about(axis: Vector, angle: Array | float) -> Array:
    """A turn about a unit axis."""
    sin = np.sin(angle / 2)
    return stack(axis[0] * sin, axis[1] * sin, axis[2] * sin, np.cos(angle / 2))


def from_euler(angles: Sequence[Array | float] | Array, order: str) -> Array:
    """The product of turns about the axes in `order`, as BVH lists them: "ZXY" is Rz · Rx · Ry."""
    return multiply(*(about(_AXES[axis], angle) for axis, angle in zip(order, angles, strict=True)))


def from_degrees(x: Array | float, y: Array | float, z: Array | float) -> Array:
    """The rotation that users write as x, y, z: roll about Z, then pitch about X, then yaw about Y."""
    return from_euler([np.radians(y), np.radians(x), np.radians(z)], "YXZ")


@compiled
def from_rotvec(v: Array) -> Array:
    angle = vec.length(v)
    scale = 0.5 * np.sinc(angle / (2 * np.pi))
    return stack(v[0] * scale, v[1] * scale, v[2] * scale, np.cos(angle / 2))


@compiled
def to_rotvec(q: Array) -> Array:
    """Axis times angle, the short way round."""
    sin = vec.length(q[:3])
    return np.asarray(q[:3] * np.copysign(2 * np.arctan2(sin, np.abs(q[3])) / np.maximum(sin, 1e-12), q[3]))


def angle_between(a: Vector, b: Vector) -> Array:
    return vec.length(to_rotvec(multiply(a, inverse(b))))


@compiled
def slerp(a: Vector, b: Vector, share: Array | float) -> Array:
    return multiply(from_rotvec(stack(*(c * share for c in to_rotvec(multiply(b, inverse(a)))))), a)


@compiled
def between(start: Array, end: Array) -> Array:
    """The shortest turn from one direction to another; opposite ones turn about some perpendicular."""
    start, end = vec.unit(start), vec.unit(end)
    axis, w = vec.cross(start, end), 1 + vec.dot(start, end)
    spare = np.where(np.abs(start[0]) < 0.9, vec.cross(start, vec.X), vec.cross(start, vec.Y))
    opposite = w < 1e-6  # float32 rounding alone leaves w at a few times 1e-7
    return vec.unit(stack(*(np.where(opposite, spare[k], axis[k]) for k in range(3)), w))


@compiled
def from_axes(x: Vector, y: Vector, z: Vector) -> Array:
    """The rotation whose matrix has these orthonormal columns."""
    candidates = np.stack(
        [
            stack(1 + x[0] - y[1] - z[2], x[1] + y[0], z[0] + x[2], y[2] - z[1]),
            stack(x[1] + y[0], 1 - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]),
            stack(z[0] + x[2], y[2] + z[1], 1 - x[0] - y[1] + z[2], x[1] - y[0]),
            stack(y[2] - z[1], z[0] - x[2], x[1] - y[0], 1 + x[0] + y[1] + z[2]),
        ]
    )
    steadiest = np.stack([candidates[k, k] for k in range(4)]).argmax(0)
    return vec.unit(np.take_along_axis(candidates, np.asarray(steadiest)[None, None], 0)[0])


def to_matrix(q: Array) -> Array:
    """(3, 3, ...) with rows first."""
    (x, y, z, w), twice = q, 2 * np.asarray(q[:3])
    (xx, xy, xz), (yy, yz), zz, (wx, wy, wz) = x * twice, y * twice[1:], z * twice[2], w * twice
    return np.array([[1 - yy - zz, xy - wz, xz + wy], [xy + wz, 1 - xx - zz, yz - wx], [xz - wy, yz + wx, 1 - xx - yy]])


@compiled
def twist_angle(q: Array, axis: Vector) -> Array:
    """How much of the rotation is a turn about the unit `axis`, from -π to π."""
    return np.asarray(2 * np.arctan2(vec.dot(q, axis) * np.where(q[3] < 0, -1, 1).astype(q.dtype), np.abs(q[3])))


def unroll(q: Array) -> Array:
    """Flip signs along the last axis so that neighbouring keys lie in one hemisphere."""
    opposed = np.einsum("c...,c...->...", q[..., 1:], q[..., :-1]) < 0
    if not opposed.any():
        return q.copy()
    flips = np.where(opposed, -1, 1).cumprod(-1).astype(q.dtype)
    return np.concatenate([q[..., :1], q[..., 1:] * flips], -1)
