"""Rests a body that kneels, crawls or lies on the floor. Its girth is not that of whoever the clip was made for."""

from __future__ import annotations

import numpy as np

from animatricks.maths import Array, curves, quat, vec
from animatricks.model.body import SIDES
from animatricks.motion.channels import ARM, LEG, SPINE
from animatricks.motion.ik import two_bone
from animatricks.motion.rig import TRUNK, Rig

_RESTING, _CLEAR = 0.04, 0.13  # legs: a smaller gap under the body is closed, and a larger one is left


def _skin(rig: Rig, roles: tuple[str, ...]) -> Array:
    """The outermost skin of placed joints, (3, points, T)."""
    parts = [np.full((3, 1, rig.positions["hips"].shape[1]), 1e3, np.float32)]  # for joints that carry none
    for role in roles:
        offsets = rig.body.hulls[role] - vec.column(rig.body.joints[role])
        parts.append(rig.positions[role][:, None] + quat.rotate(rig.rotations[role][:, None], offsets[..., None]))
    return np.concatenate(parts, 1)


def rest_trunk(rig: Rig) -> None:
    """Raise or lower the hips until trunk or knees just touch, then bend the spine to keep the head above the floor.

    The legs must be placed, and have to be solved again afterwards.
    """
    gap = _skin(rig, (*SPINE, *(role for side in SIDES for role in LEG[side][:2])))[1].min(0)
    closed = gap * curves.ramp(gap / rig.body.leg, _CLEAR, _RESTING)
    rig.positions["hips"] = rig.positions["hips"] - vec.stack(0.0, closed, 0.0)
    rig.place(TRUNK)
    for role, share in (("neck", 0.4), ("spine", 1.0), ("spine", 1.0)):
        if role in rig.body.roles:
            skull = _skin(rig, ("head",))
            lever = (rig.positions["head"] + skull[:, 1:].mean(1)) / 2 - rig.positions[role]
            lever = lever * vec.column((1, 0, 1)) if skull.shape[1] > 1 else lever * 0
            reach = np.maximum(vec.dot(lever, lever), (0.25 * rig.body.leg) ** 2)
            turn = vec.cross(lever, vec.column(vec.Y)) * share * (-skull[1].min(0)).clip(0) / reach
            rig.aim(role, quat.multiply(quat.from_rotvec(turn), rig.rotations[role]))
            rig.place(TRUNK)


def rest_arm(rig: Rig, side: str) -> None:
    """Lift a placed hand out of the floor."""
    _, upper, lower, hand = ARM[side]
    held = rig.rotations[hand]
    shoulder, elbow, wrist = (rig.positions[role] for role in (upper, lower, hand))
    depth = (-_skin(rig, (hand,))[1].min(0)).clip(0)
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
