"""What tells one stock animal from another, and its skeleton. Lengths are in trunks: hip joint to shoulder joint."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from animatricks.core.maths import Array
from animatricks.core.model.body import LEG_JOINTS, TAIL, opposite

# Each joint below the top of a leg, as (height, ahead) in hip heights: plantigrade, on its toes, and hoofed.
_HIND = (
    ((0.52, 0.14), (0.13, -0.1), (0.05, 0.08)),
    ((0.62, 0.17), (0.3, -0.13), (0.06, -0.08)),
    ((0.72, 0.14), (0.41, -0.12), (0.115, -0.1)),
)
_FRONT = (
    ((0.5, -0.13), (0.11, -0.08), (0.05, 0.02)),
    ((0.56, -0.14), (0.18, -0.095), (0.06, -0.075)),
    ((0.68, -0.17), (0.34, -0.135), (0.115, -0.135)),
)


@dataclass(frozen=True)
class AnimalShape:
    """The first three are the controls of Revéret and others' morphable skeleton. The rest dress it."""

    legs: float = 1.0  # the hip's height
    arch: float = 0.0  # the bend of the spine: -1 hollow, 1 humped
    hoof: float = 0.5  # 0 plantigrade, 0.5 on its toes, 1 hoofed
    chest: tuple[float, float] = (0.21, 0.56)  # half width, and depth
    waist: float = 0.7  # the belly's depth over the chest's
    bone: float = 1.0  # how thick the legs are
    neck: tuple[float, float, float] = (0.4, 45.0, 0.15)  # length, degrees above level, radius
    head: tuple[float, float, float] = (0.46, 10.0, 0.13)  # length, degrees below level, radius
    muzzle: tuple[float, float] = (0.45, 0.5)  # its shares of the head's length and radius
    ears: tuple[float, float, float] = (0.2, 0.08, 20.0)  # length, half width, degrees out from upright
    tail: tuple[float, float, float, float] = (0.7, -25.0, 20.0, 0.04)  # length, degrees above level, its curl, radius
    brush: float = 0.0  # how much the tail swells along its length
    mane: float = 0.0
    antlers: float = 0.0
    stripes: int = 0


@dataclass(frozen=True)
class Coat:
    """sRGB `#rrggbb`."""

    coat: str = "#c99a5b"
    belly: str | None = None  # by default a paler coat
    hair: str | None = None  # mane, tail, stripes and ears; by default a darker one


def along(degrees: float) -> Array:
    """Ahead and up."""
    return np.array([0.0, math.sin(math.radians(degrees)), math.cos(math.radians(degrees))])


def back_height(shape: AnimalShape, z: Array | float) -> Array:
    """Of the spine."""
    return np.asarray(shape.legs + 0.06 + 0.09 * shape.arch * np.sin(np.pi * np.clip(z, 0, 1)))


def tail_line(shape: AnimalShape, shares: Array) -> Array:
    """Points (N, 3) along the tail."""
    length, rise, curl, _ = shape.tail
    fine = np.linspace(0, 1, 41)
    angles = np.radians(rise + curl * fine)
    y, z = (np.r_[0, (part(angles)[1:] * length / 40).cumsum()] for part in (np.sin, np.cos))
    return np.stack(
        [0 * shares, shape.legs + 0.075 + np.interp(shares, fine, y), -0.15 - np.interp(shares, fine, z)], 1
    )


def joint_positions(shape: AnimalShape) -> dict[str, Array]:
    height = shape.legs
    at = {
        role: np.array([0.0, float(back_height(shape, z)), z])
        for role, z in (("hips", 0.0), ("spine", 0.3), ("chest", 0.68))
    }
    at["neck"] = np.array([0.0, height + 0.02, 0.98])
    at["upperNeck"] = at["neck"] + 0.5 * shape.neck[0] * along(shape.neck[1] - 4)
    at["head"] = at["neck"] + shape.neck[0] * along(shape.neck[1])
    at |= dict(zip(TAIL, tail_line(shape, np.arange(len(TAIL)) / len(TAIL))))
    for end, table, top, z in (("Hind", _HIND, height, 0.0), ("Front", _FRONT, 0.92 * height, 1.0)):
        rows = np.array(table)
        blended = [
            [np.interp(shape.hoof, (0, 0.5, 1), rows[:, joint, axis]) for axis in range(2)] for joint in range(3)
        ]
        width = 0.62 * shape.chest[0]
        places = [
            (width, top, z),
            *((width * (0.98 - 0.05 * k), y * height, z + ahead * height) for k, (y, ahead) in enumerate(blended)),
        ]
        for joint, place in zip(LEG_JOINTS, places):
            at[f"left{end}{joint}"] = np.array(place)
            at[opposite(f"left{end}{joint}")] = np.array(place) * (-1, 1, 1)
    return at
