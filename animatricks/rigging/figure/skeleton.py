"""Where the joints are, in metres, in the T-pose of a figure 1.75 m tall."""

from __future__ import annotations

import numpy as np

from animatricks.core.maths import Array, Vec3, vec
from animatricks.core.model.body import BIPED, FINGERS, opposite
from animatricks.rigging.skeleton import thumb_direction

ROLES = tuple(BIPED.parents)

SPINE: dict[str, Vec3] = {
    "hips": (0.0, 0.96, 0.0),
    "spine": (0.0, 1.06, -0.01),
    "chest": (0.0, 1.18, -0.015),
    "upperChest": (0.0, 1.31, -0.02),
    "neck": (0.0, 1.485, -0.025),
    "head": (0.0, 1.585, -0.01),
    "jaw": (0.0, 1.6, 0.005),
}
EYE: Vec3 = (0.032, 1.632, 0.0635)
CLAVICLE: Vec3 = (0.025, 1.42, -0.015)
SHOULDER_X = (0.18, 0.165)  # masculine, feminine
UPPER_ARM, FOREARM = 0.29, 0.255
LEG_X = 0.087
HIP_Y, KNEE_Y, ANKLE_Y = 0.91, 0.49, 0.075
BALL_Y, BALL_Z = 0.02, 0.13

# From the wrist: the digit's first joint, its direction, and the lengths of its three bones.
DIGITS: dict[str, tuple[Vec3, Vec3, Vec3]] = {
    "Thumb": ((0.022, -0.007, 0.017), vec.as_tuple(thumb_direction("left")), (0.044, 0.032, 0.027)),
    "Index": ((0.092, 0.0, 0.029), vec.X, (0.039, 0.024, 0.021)),
    "Middle": ((0.094, 0.0, 0.009), vec.X, (0.042, 0.027, 0.022)),
    "Ring": ((0.091, 0.0, -0.0105), vec.X, (0.039, 0.025, 0.022)),
    "Little": ((0.085, 0.0, -0.0285), vec.X, (0.032, 0.019, 0.019)),
}


def joint_positions(build: float) -> dict[str, Array]:
    """Every role's place, (3,)."""
    shoulder = np.array([np.interp(build, (0, 1), SHOULDER_X), *CLAVICLE[1:]])
    wrist = np.add(shoulder, (UPPER_ARM + FOREARM, 0, 0))
    left: dict[str, vec.Vector] = {
        "leftEye": EYE,
        "leftUpperLeg": (LEG_X, HIP_Y, 0.0),
        "leftLowerLeg": (LEG_X, KNEE_Y, 0.0),
        "leftFoot": (LEG_X, ANKLE_Y, 0.0),
        "leftToes": (LEG_X, BALL_Y, BALL_Z),
        "leftShoulder": CLAVICLE,
        "leftUpperArm": shoulder,
        "leftLowerArm": np.add(shoulder, (UPPER_ARM, 0, 0)),
        "leftHand": wrist,
    }
    for digit, (base, direction, lengths) in DIGITS.items():
        for count, bone in enumerate(FINGERS[digit]):
            left[f"left{digit}{bone}"] = wrist + base + np.multiply(direction, sum(lengths[:count]))
    right = {opposite(role): np.multiply(place, (-1, 1, 1)) for role, place in left.items()}
    return {role: np.array(place) for role, place in {**SPINE, **left, **right}.items()}
