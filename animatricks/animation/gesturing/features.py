"""The upper body as rows of numbers that can be averaged over people: what gestures are fitted in and drawn in.

The trunk comes first, then the leading arm, then the other. The leading side is the right, and both arms are written
as a right arm, in the frame of the upper chest. Rotations are rotation vectors.
"""

from __future__ import annotations

import numpy as np

from animatricks.animation.timeline import ARM
from animatricks.core.maths import Array, quat, vec
from animatricks.core.model.body import FINGERS, SIGN

# The trunk's rows are changes from how it was at rest: the pelvis's shift in legs, and then these joints' rotations.
TRUNK_JOINTS = "hips", "spine", "chest", "neck", "head"
SHIFT = slice(0, 3)
TURNS = {role: slice(3 + 3 * index, 6 + 3 * index) for index, role in enumerate(TRUNK_JOINTS)}
TRUNK_ROWS = 18

CLAVICLE = slice(0, 3)
WRIST = slice(3, 6)  # from the shoulder joint, in arms
HINGE = slice(6, 9)  # the elbow's axis, which says where the elbow points even when the arm is straight
HAND = slice(9, 12)  # from a forearm with no twist
CURLS = slice(12, 16)  # radians at each joint of these fingers, on average
CURLED = tuple(finger for finger in FINGERS if finger != "Thumb")
ARM_ROWS = 16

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
    """(ARM_ROWS, T) from local rotations (4, T). `upper_share` is the upper arm's share of the arm's length.

    The curls of fingers that are not there are NaN.
    """
    clavicle, upper, lower, hand = (as_right(side, local.get(role, quat.identity(1))) for role in ARM[side])
    upper = quat.multiply(clavicle, upper)
    lower = quat.multiply(upper, lower)
    first, second = quat.rotate(upper, (-1.0, 0.0, 0.0)), quat.rotate(lower, (-1.0, 0.0, 0.0))
    # A bent elbow shows its axis; a straight one is taken to have the T-pose's.
    hinge = vec.unit(vec.cross(first, second) + 0.1 * quat.rotate(upper, vec.Y))
    forearm = bone_rotation(second, vec.unit(vec.reject(hinge, second)))
    parts = [
        quat.to_rotvec(clavicle),
        upper_share * first + (1 - upper_share) * second,
        hinge,
        quat.to_rotvec(quat.multiply(quat.inverse(forearm), lower, hand)),
        *(_curl(local, side, finger)[None] for finger in CURLED),
    ]
    count = max(part.shape[1] for part in parts)
    return np.concatenate([np.broadcast_to(part, (len(part), count)) for part in parts], dtype=np.float32)


def _curl(local: dict[str, Array], side: str, finger: str) -> Array:
    roles = [role for bone in FINGERS[finger] if (role := side + finger + bone) in local]
    if not roles:
        return np.full(1, np.nan)
    return np.asarray(-SIGN[side] * sum(quat.twist_angle(local[role], vec.Z) for role in roles) / len(roles))


def mirrored(rows: Array) -> Array:
    """(ROWS, T) with the other side leading."""
    return np.concatenate([rows[TRUNK] * TRUNK_MIRROR, rows[OTHER], rows[LEAD]])


def head_turn(trunk: Array) -> Array:
    """(3, T) about how far the head has turned in the world."""
    return np.asarray(sum(trunk[rows] for rows in TURNS.values()))
