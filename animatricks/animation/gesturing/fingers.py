"""A hand's shape as a few numbers, written as a right hand's: each finger's curl, their spread, and the thumb."""

from __future__ import annotations

import numpy as np

from animatricks.animation.gesturing.profiles import HANDS
from animatricks.core.maths import Array, curves, quat, vec
from animatricks.core.model.body import FINGERS, SIGN

CURLS = slice(0, 4)  # radians at each joint of a finger, on average
SPREAD = 4  # radians between the index and the little finger
THUMB_BASE, THUMB_JOINTS = slice(5, 8), slice(8, 11)  # rotation vectors; the second is the mean of two joints'
FINGER_ROWS = 11


def finger_roles(side: str) -> list[str]:
    """The thumb's three, and then each finger's."""
    return [side + finger + bone for finger, bones in FINGERS.items() for bone in bones]


def finger_rows(local: dict[str, Array], side: str, count: int) -> Array:
    """(FINGER_ROWS, count) from local rotations (4, count). They are NaN for a hand that lacks a finger."""
    if not all(side + finger + "Proximal" in local for finger in FINGERS):
        return np.full((FINGER_ROWS, count), np.nan)
    roles = finger_roles(side)
    turns = np.stack([local.get(role, quat.identity(count)) for role in roles], 1)
    turns = quat.mirror(turns) if SIGN[side] > 0 else turns
    joints = np.array([role in local for role in roles[3:]]).reshape(4, 3).sum(1, keepdims=True)
    curls = quat.twist_angle(turns[:, 3:], vec.Z).reshape(4, 3, -1).sum(1) / joints
    index, little = np.arcsin(quat.rotate(turns[:, [3, 12]], (-1.0, 0.0, 0.0))[2].clip(-1, 1))
    thumb = quat.to_rotvec(turns[:, :3])
    return np.concatenate([curls, [index - little], thumb[:, 0], thumb[:, 1:].mean(1)])


def finger_turns(rows: Array, side: str) -> Array:
    """Local rotations (4, 15, T), in the order of `finger_roles`. Fingers close up as they curl."""
    curls = rows[CURLS].clip(*HANDS.curl_range)
    spread = rows[SPREAD] + HANDS.splay * curves.ramp(curls.mean(0), *HANDS.straight)
    fan = spread.clip(*HANDS.spread_range) * vec.column(HANDS.fan) * np.cos(curls).clip(0) ** 2
    turns = np.zeros((3, 15, rows.shape[1]), np.float32)
    turns[:, 0], turns[:, 1:3] = rows[THUMB_BASE], rows[THUMB_JOINTS, None]
    turns[1, 3::3], turns[2, 3:] = fan, (curls[:, None] * vec.column(HANDS.curls)).reshape(12, -1)
    return quat.mirror(quat.from_rotvec(turns)) if SIGN[side] > 0 else quat.from_rotvec(turns)
