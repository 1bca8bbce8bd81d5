"""The upper body as rows of numbers that can be averaged over people: what gestures are fitted in and drawn in.

The trunk comes first, then the leading arm, then the other. The leading side is the right, and both arms are written
as a right arm, in the frame of the upper chest. Rotations are rotation vectors. An arm is kept as joint angles, so
that a mean or a blend of two poses takes the hand along an arc, and not straight past the shoulder.
"""

from __future__ import annotations

import numpy as np

from animatricks.animation.gesturing.fingers import FINGER_ROWS
from animatricks.animation.timeline import ARM
from animatricks.core.maths import Array, quat, vec
from animatricks.core.model.body import SIGN

# The trunk's rows are changes from how it was at rest: the pelvis's shift in legs, and then these joints' rotations.
TRUNK_JOINTS = "hips", "spine", "chest", "neck", "head"
SHIFT = slice(0, 3)
TURNS = {role: slice(3 + 3 * index, 6 + 3 * index) for index, role in enumerate(TRUNK_JOINTS)}
TRUNK_ROWS = 18

CLAVICLE = slice(0, 3)
SHOULDER = slice(3, 6)  # the upper arm's turn from the middle of its range, which no pose is half a turn from
ELBOW = 6  # radians of flexion
HAND = slice(7, 10)  # from a forearm with no twist
WRIST = slice(10, 13)  # where those put it: from the shoulder joint, in arms
FINGERS = slice(WRIST.stop, WRIST.stop + FINGER_ROWS)
ARM_ROWS = FINGERS.stop
UPPER_ARM = 0.53  # of a usual arm's length
_MID_RANGE = quat.multiply(quat.about(vec.X, -0.95), quat.about(vec.Z, 0.95))

TRUNK = slice(0, TRUNK_ROWS)
LEAD, OTHER = slice(TRUNK_ROWS, TRUNK_ROWS + ARM_ROWS), slice(TRUNK_ROWS + ARM_ROWS, TRUNK_ROWS + 2 * ARM_ROWS)
ROWS = OTHER.stop
TRUNK_MIRROR = vec.column((-1, 1, 1, *(1, -1, -1) * len(TRUNK_JOINTS)))
PITCH, YAW = 0, 1  # of a rotation vector: downwards, and to the left


def as_right(side: str, rotation: Array) -> Array:
    """Its own inverse."""
    return quat.mirror(rotation) if SIGN[side] > 0 else rotation


def bone_rotation(bone: Array, hinge: Array) -> Array:
    """Of a right arm's bone that points this way."""
    return quat.from_axes(-bone, hinge, vec.cross(hinge, bone))


def arm_rows(local: dict[str, Array], side: str, upper_share: float) -> Array:
    """The rows before the fingers', from local rotations (4, T). `upper_share` is the upper arm's of the arm."""
    clavicle, upper, lower, hand = (as_right(side, local.get(role, quat.identity(1))) for role in ARM[side])
    upper = quat.multiply(clavicle, upper)
    lower = quat.multiply(upper, lower)
    first, second = quat.rotate(upper, (-1.0, 0.0, 0.0)), quat.rotate(lower, (-1.0, 0.0, 0.0))
    # A bent elbow shows its axis; a straight one is taken to have the T-pose's.
    hinge = vec.unit(vec.cross(first, second) + 0.1 * quat.rotate(upper, vec.Y))
    forearm = bone_rotation(second, vec.unit(vec.reject(hinge, second)))
    parts = [
        quat.to_rotvec(clavicle),
        quat.to_rotvec(quat.multiply(quat.inverse(_MID_RANGE), bone_rotation(first, hinge))),
        np.arctan2(vec.dot(vec.cross(first, second), hinge), vec.dot(first, second))[None],
        quat.to_rotvec(quat.multiply(quat.inverse(forearm), lower, hand)),
        upper_share * first + (1 - upper_share) * second,
    ]
    count = max(part.shape[1] for part in parts)
    return np.concatenate([np.broadcast_to(part, (len(part), count)) for part in parts], dtype=np.float32)


def reach_of(arm: Array, upper_share: float = UPPER_ARM) -> tuple[Array, Array, Array]:
    """Where an arm's angles put its wrist, the elbow's axis, and the way that the forearm points. Each is (3, T)."""
    upper = quat.multiply(_MID_RANGE, quat.from_rotvec(arm[SHOULDER]))
    forearm = quat.rotate(upper, vec.stack(-np.cos(arm[ELBOW]), 0.0, np.sin(arm[ELBOW])))
    return (
        quat.rotate(upper, (-upper_share, 0.0, 0.0)) + (1 - upper_share) * forearm,
        quat.rotate(upper, vec.Y),
        forearm,
    )


def swung(arm: Array, turn: Array) -> Array:
    """The shoulder's rows, (3, T), with the whole arm turned by (4, T) in the chest's frame."""
    return quat.to_rotvec(quat.multiply(quat.inverse(_MID_RANGE), turn, _MID_RANGE, quat.from_rotvec(arm[SHOULDER])))


def mirrored(rows: Array) -> Array:
    """(ROWS, T) with the other side leading."""
    return np.concatenate([rows[TRUNK] * TRUNK_MIRROR, rows[OTHER], rows[LEAD]])


def head_turn(trunk: Array) -> Array:
    """(3, T) about how far the head has turned in the world."""
    return np.asarray(sum(trunk[rows] for rows in TURNS.values()))
