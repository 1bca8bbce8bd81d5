"""Hands, and as much of the arms as the sleeves leave bare. Modelled from the left wrist."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache

import numpy as np

from animatricks.core.maths import Array, vec
from animatricks.core.maths.curves import ramp
from animatricks.core.model.body import FINGERS
from animatricks.rigging.figure.lofting import (
    MeshPart,
    both_sides,
    bound_to,
    bump,
    chain,
    handed_on,
    hole,
    loft,
    mix,
    oval,
    points,
    turns,
    weld,
)
from animatricks.rigging.figure.shirt import ARM_GIRTH, arm_weights
from animatricks.rigging.figure.skeleton import DIGITS, FOREARM, UPPER_ARM, joint_positions

# x, half width, top y, bottom y, squareness.
BARE_ARM = (
    (-0.385, 0.044, 0.044, -0.044, 2.0),
    (-0.310, 0.041, 0.040, -0.040, 2.0),
    (-0.278, 0.039, 0.038, -0.038, 2.0),
    (-0.255, 0.039, 0.038, -0.038, 2.0),
    (-0.232, 0.040, 0.039, -0.039, 2.0),
    (-0.190, 0.042, 0.039, -0.039, 2.0),
    (-0.110, 0.034, 0.029, -0.029, 2.0),
)
PALM = (
    (-0.035, 0.027, 0.021, -0.021, 2.1),
    (-0.012, 0.027, 0.019, -0.019, 2.2),
    (0.008, 0.030, 0.018, -0.019, 2.3),
    (0.031, 0.037, 0.016, -0.020, 2.6),
    (0.056, 0.041, 0.014, -0.016, 3.0),
)
FINGER_RADII = {"Little": 0.0084, "Ring": 0.0093, "Middle": 0.0098, "Index": 0.0097}  # in order across the palm
WEB = 0.013  # how far beyond the knuckles the fingers part
THUMB_HOLE = ((-5, -3), (9, 13))  # rows from the palm's rim, and columns
# Distance from the thumb's first joint, and radius.
THUMB = (
    (0.048, 0.0134),
    (0.058, 0.012),
    (0.07, 0.0112),
    (0.082, 0.0112),
    (0.094, 0.0098),
    (0.101, 0.006),
    (0.103, 0.0),
)
FINGER_GIRTH = (1.0, 0.9)


@lru_cache(maxsize=8)
def hands(build: float, sleeves: str) -> MeshPart:
    girth = float(mix(*FINGER_GIRTH, build))
    rim, bases = _finger_bases()
    fingers = [_finger(name, base, girth) for name, base in zip(FINGER_RADII, bases)]
    rings, weights = _arm_and_palm(rim, build, sleeves)
    rows = (len(rings) + THUMB_HOLE[0][0], len(rings) + THUMB_HOLE[0][1])
    row, column, angles = hole(rows, THUMB_HOLE[1])
    keep = np.ones((len(rings) - 1, len(rim)), bool)
    keep[slice(*rows), slice(*THUMB_HOLE[1])] = False
    thumb = _thumb(rings[row, column], weights[row, column], angles, girth)
    hand = weld(loft(rings, weights, "skin", keep=keep), thumb, *fingers)
    return both_sides(replace(hand, positions=hand.positions + joint_positions(build)["leftHand"]))


def _finger_bases() -> tuple[Array, list[Array]]:
    """The palm's last ring of 20 points, and the four rings of 8 into which it divides."""
    knuckles = np.array([DIGITS[name][0] for name in FINGER_RADII]) + np.array([WEB, 0, 0])
    radii = list(FINGER_RADII.values())
    gaps = [knuckles[0] - (0, 0, radii[0]), *(knuckles[1:] + knuckles[:-1]) / 2, knuckles[-1] + (0, 0, radii[-1])]
    line = np.empty((9, 3))
    line[::2], line[1::2] = gaps, knuckles
    line[[0, -1], 2] *= 0.94
    thickness = points([-0.004, 0] * 4 + [-0.004], [0.007, 0.0105] * 4 + [0.007], 0)
    top, bottom = line + thickness, line + thickness * (1, -1, 1)
    bases = [
        np.array([gaps[k], *top[2 * k : 2 * k + 3], gaps[k + 1], *bottom[2 * k : 2 * k + 3][::-1]]) for k in range(4)
    ]
    return np.array([gaps[0], *top, gaps[-1], *bottom[::-1]]), bases


def _arm_and_palm(rim: Array, build: float, sleeves: str) -> tuple[Array, Array]:
    """Rings and their weights."""
    x, half_width, top, bottom, squareness = np.array(PALM if sleeves == "long" else BARE_ARM + PALM).T[..., None]
    girth = mix(1, mix(ARM_GIRTH[1], 0.95, ramp(x, -0.02, 0.05)), build)
    cos, sin = oval(turns(len(rim)), squareness)
    rings = points(x, girth * mix(bottom, top, (1 + sin) / 2), -girth * half_width * cos)
    knuckles = rim * (1, 1.3, 1.04) - (WEB + 0.003, 0, 0)
    rings = np.concatenate([rings, knuckles[None], rim[None]])

    weights = arm_weights(UPPER_ARM + FOREARM + rings[..., 0])
    nearness = np.stack([bump(rim[:, 2], DIGITS[name][0][2], 0.008) for name in FINGER_RADII], 1)
    fingers = nearness / nearness.sum(1, keepdims=True) @ [bound_to(f"left{name}Proximal") for name in FINGER_RADII]
    weights[-2:] = mix(weights[-2:], fingers, [[[0.3]], [[0.85]]])
    return rings, weights


def _digit_weights(name: str, along: Array, blend: float) -> Array:
    first, second, third = (f"left{name}{bone}" for bone in FINGERS[name])
    middle, last, _ = np.cumsum(DIGITS[name][2])
    return chain(along, first, (second, middle - blend, middle + blend), (third, last - blend, last + blend))


def _finger(name: str, base: Array, girth: float) -> MeshPart:
    knuckle, _, lengths = DIGITS[name]
    middle, last, tip = np.cumsum(lengths)
    along = np.array(
        [middle - 0.009, middle, middle + 0.008, last - 0.003, last + 0.005, tip - 0.006, tip - 0.001, tip]
    )
    radius = girth * FINGER_RADII[name] * np.array([0.98, 1.0, 0.94, 0.9, 0.86, 0.78, 0.42, 0.0])[:, None]
    rings = knuckle + points(along[:, None], radius * np.sin(turns(8)), -radius * np.cos(turns(8)))
    return loft([base, *rings], _digit_weights(name, np.r_[WEB, along][:, None], 0.009), "skin")


def _thumb(root: Array, root_weights: Array, angles: Array, girth: float) -> MeshPart:
    """Grown from a hole in the palm, through the ball of the thumb."""
    base, direction, _ = DIGITS["Thumb"]
    along, radius = np.array(THUMB).T[..., None]
    to_index = vec.unit(vec.cross(vec.Y, direction))
    circle = np.outer(np.sin(angles), to_index) + np.outer(np.cos(angles), vec.cross(to_index, direction))
    rings = base + along[..., None] * direction + girth * radius[..., None] * circle
    ball = mix(root, rings[0], 0.5) + 0.002 * circle
    weights = np.broadcast_to(_digit_weights("Thumb", along, 0.01), (*rings.shape[:2], root_weights.shape[-1]))
    ball_weights = handed_on(root_weights, "leftThumbMetacarpal", np.array(0.7))
    return loft([root, ball, *rings], np.array([root_weights, ball_weights, *weights]), "skin")
