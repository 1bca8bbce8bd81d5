"""Rests a body that kneels, crawls or lies on the floor. Its girth is not that of whoever the clip was made for."""

from __future__ import annotations

import numpy as np

from animatricks.maths import Array, curves, quat, vec
from animatricks.model.body import SIDES
from animatricks.motion.channels import ARM, LEG, SPINE
from animatricks.motion.ik import two_bone
from animatricks.motion.rig import TRUNK, Rig

_RESTING, _CLEAR = 0.04, 0.13  # legs: a smaller gap under the body is closed, and a larger one is left


def lowest_skin(rig: Rig, *roles: str) -> Array:
    """The height (T,) of the lowest skin that these placed joints carry; 1 km if they carry none."""
    lowest = np.full(rig.positions["hips"].shape[1], 1e3, np.float32)
    for role in (role for role in roles if rig.body.hulls[role].size):
        offsets = rig.body.hulls[role] - vec.column(rig.body.joints[role])
        lowest = np.minimum(lowest, rig.positions[role][1] + quat.heights(rig.rotations[role], offsets).min(0))
    return lowest


def rest_trunk(rig: Rig, settling: Array | float = 1.0) -> None:
    """Raise or lower the hips until trunk or knees just touch, then bend the spine to keep the head above the floor.

    The legs must be placed, and have to be solved again afterwards. `settling` (T,) is 0 where it may only rise.
    """
    gap = lowest_skin(rig, *SPINE, *(role for side in SIDES for role in LEG[side][:2]))
    closed = gap * np.where(gap > 0, settling * curves.ramp(gap / rig.body.leg, _CLEAR, _RESTING), 1)
    rig.positions["hips"] = rig.positions["hips"] - vec.stack(0.0, closed, 0.0)
    rig.place(TRUNK)
    for role, share in (("neck", 0.4), ("spine", 1.0), ("spine", 1.0)):
        if role in rig.body.roles and (depth := (-lowest_skin(rig, "head")).clip(0)).any():
            skull = rig.carried("head", vec.as_tuple(rig.body.hulls["head"].mean(1)))
            lever = ((rig.positions["head"] + skull) / 2 - rig.positions[role]) * vec.column((1, 0, 1))
            reach = np.maximum(vec.dot(lever, lever), (0.25 * rig.body.leg) ** 2)
            turn = vec.cross(lever, vec.column(vec.Y)) * share * depth / reach
            rig.aim(role, quat.multiply(quat.from_rotvec(turn), rig.rotations[role]))
            rig.place(TRUNK)


def rest_arm(rig: Rig, side: str) -> None:
    """Lift a placed hand out of the floor."""
    _, upper, lower, hand = ARM[side]
    held = rig.rotations[hand]
    shoulder, elbow, wrist = (rig.positions[role] for role in (upper, lower, hand))
    if not (depth := (-lowest_skin(rig, hand)).clip(0)).any():
        return
    bones = elbow - shoulder, wrist - elbow
    hinge = vec.cross(*bones) + 1e-3 * vec.cross(bones[0], quat.rotate(rig.rotations[upper], vec.Z))
    lengths = rig.body.distance(upper, lower), rig.body.distance(lower, hand)
    lifted = two_bone(wrist - shoulder + vec.stack(0.0, depth, 0.0), hinge, *lengths, 0.9999)
    turned = [
        quat.multiply(quat.between(bone, new), rig.rotations[role])
        for role, bone, new in zip((upper, lower), bones, lifted)
    ]
    for role, rotation in zip((upper, lower, hand), (*turned, held)):
        rig.aim(role, rotation, curves.ramp(depth, 0.0, 0.005))
