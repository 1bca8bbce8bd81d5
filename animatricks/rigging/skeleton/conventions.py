"""A file's unit, up axis and facing: what the user says, else what the file states if the geometry agrees."""

from __future__ import annotations

import math

import numpy as np

from animatricks.core.maths import Array, Vec3, quat, vec
from animatricks.core.model.skeleton import Skeleton

UNITS = {"m": 1.0, "cm": 0.01, "in": 0.0254, "mm": 0.001, "dm": 0.1, "ft": 0.3048}  # likeliest first
AXES: dict[str, Vec3] = {
    "+X": (1.0, 0.0, 0.0),
    "-X": (-1.0, 0.0, 0.0),
    "+Y": (0.0, 1.0, 0.0),
    "-Y": (0.0, -1.0, 0.0),
    "+Z": (0.0, 0.0, 1.0),
    "-Z": (0.0, 0.0, -1.0),
}
ASSUMED = "assumed"

ANY_CREATURE = (0.05, 6.0), (0.2, 2.5), 1.0  # possible, likely and usual heights in metres

_DIRECTIONS = np.concatenate([np.eye(3), -np.eye(3)])
_SCALED_TWICE = (100.0, 10.0)
_POSSIBLE, _LIKELY, _USUAL = (0.3, 3.0), (0.9, 2.3), 1.7  # a biped's height in metres


def unit_name(metres: float) -> str:
    return next((name for name, size in UNITS.items() if np.isclose(size, metres)), f"{metres:.4g} m")


def axis_name(direction: Array | Vec3) -> str:
    """The nearest axis."""
    return max(AXES, key=lambda name: float(np.dot(AXES[name], direction)))


def snap(direction: Array, degrees: float) -> Array:
    """The coordinate axis within so many degrees of the direction, or else the direction at length one."""
    direction = vec.unit(direction)
    axis = _DIRECTIONS[(_DIRECTIONS @ direction).argmax()]
    return np.asarray(axis if axis @ direction > math.cos(math.radians(degrees)) else direction)


def find_unit(
    skeleton: Skeleton,
    size: float,
    possible: tuple[float, float] = _POSSIBLE,
    likely: tuple[float, float] = _LIKELY,
    usual: float = _USUAL,
) -> tuple[float, str]:
    """Metres in a unit, for something of this size in the file, and how that is known. The ranges are in metres."""
    if skeleton.corrected.unit:
        return skeleton.corrected.unit, "correction"
    if skeleton.stated.unit and possible[0] <= size * skeleton.stated.unit <= possible[1]:
        return skeleton.stated.unit, "file"
    if possible[0] <= size <= possible[1]:
        return 1.0, "size"
    fitting = (unit for unit in (*UNITS.values(), *_SCALED_TWICE) if likely[0] <= size * unit <= likely[1])
    return next(((unit, "size") for unit in fitting), (usual / size, ASSUMED))


def upright(up: Array | Vec3, facing: Array | Vec3 | None) -> Array:
    """The rotation that takes these to +Y and +Z. With no facing, or one along `up`, it is the least."""
    up = np.array(up, float)
    if facing is None or abs(up @ facing) > 0.99:
        return quat.between(up, np.array(vec.Y))
    forward = vec.unit(vec.reject(np.array(facing, float), up))
    return quat.inverse(quat.from_axes(vec.cross(up, forward), up, forward))


def stated_upright(skeleton: Skeleton) -> Array:
    """For a model whose shape does not show its axes."""
    stated, corrected = skeleton.stated, skeleton.corrected
    return upright(corrected.up or stated.up or vec.Y, corrected.facing or (None if corrected.up else stated.facing))
