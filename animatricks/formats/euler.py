"""Rotations as Euler curves that never jump, for the formats that have no quaternions.

Angles are radians, (3, T), in the order of `quat.from_euler`: "ZXY" is Rz · Rx · Ry, as BVH lists its channels. FBX
names its orders the other way round, so its XYZ is "ZYX" here.
"""

from __future__ import annotations

from itertools import permutations

import numpy as np

from animatricks.core.maths import Array, vec

ORDERS = tuple("".join(axes) for axes in permutations("XYZ"))

_LOCKED = 2e-6  # below this, a phasor's direction is float32 noise
_CLEAR = np.radians(20)  # far enough from gimbal lock for calm curves


def euler_curves(rotations: Array, order: str) -> Array:
    """Angles (3, T) for rotations (4, T). They start within ±π and are unwrapped, also through gimbal lock."""
    plus, minus, parity = _phasors(rotations, order)
    (half_sum, rising), (half_difference, falling) = _polar(plus), _polar(minus)
    middle = np.unwrap(2 * np.arctan2(rising, falling)) - np.pi / 2
    angles = np.stack([half_sum + half_difference, middle, parity * (half_sum - half_difference)])
    return np.asarray(angles - 2 * np.pi * np.round(angles[:, :1] / (2 * np.pi)))


def calmest_order(rotations: Array, preferred: str) -> str:
    """`preferred`, unless these rotations (4, T) bring it near gimbal lock: then the order that stays furthest off."""

    def clearance(order: str) -> float:
        plus, minus, _ = _phasors(rotations, order)
        return float(2 * np.arcsin(min(np.abs(plus).min(), np.abs(minus).min()) / np.sqrt(2)))

    return preferred if clearance(preferred) > _CLEAR else max(ORDERS, key=clearance)


def _phasors(rotations: Array, order: str) -> tuple[Array, Array, int]:
    """Complex numbers whose phases are half the sum and half the difference of the outer angles, and the order's sign.

    At gimbal lock one of them vanishes, and its phase is the freedom that the lock leaves.
    """
    unit = vec.unit(rotations.astype(float))
    parity = 1 if order in "XYZXY" else -1
    first, middle, last = (unit["XYZ".index(axis)] for axis in order)
    return unit[3] + middle + 1j * (first + parity * last), unit[3] - middle + 1j * (first - parity * last), parity


def _polar(phasor: Array) -> tuple[Array, Array]:
    """A continuous phase, and a radius that goes negative on passing through zero so that the phase need not flip."""
    known = np.flatnonzero(np.abs(phasor) > _LOCKED)
    phase = np.zeros(len(phasor))
    if len(known):
        phase = np.interp(np.arange(len(phasor)), known, np.unwrap(np.angle(phasor[known]), period=np.pi))
    return phase, (phasor * np.exp(-1j * phase)).real
