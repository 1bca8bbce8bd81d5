"""Adding offsets to a rig whose trunk is posed."""

from __future__ import annotations

import numpy as np

from animatricks.animation import ik
from animatricks.animation.ik import Rig
from animatricks.animation.secondary.offsets import ARMS, CURLS, HEAD, PELVIS, SHIFT, TRUNK
from animatricks.animation.secondary.profiles import YIELDING
from animatricks.animation.timeline import ARM
from animatricks.core.maths import Array, quat, vec
from animatricks.core.model.body import SIDES, SIGN

_SPINE_SHARES = {"spine": 0.36, "chest": 0.34, "upperChest": 0.3}
_NECK_SHARE = 0.42
_FINGERS = {"Index": (1.0, 0.0), "Middle": (0.35, 0.65), "Ring": (0.0, 1.0), "Little": (0.0, 1.1)}  # of the two curls


def add_offsets(rig: Rig, offsets: Array, facing: Array, ankles: dict[str, Array]) -> None:
    """`facing` (4, T) is the root's rotation. The trunk is left placed, and the limbs are not."""
    pitch, yaw, roll = offsets[HEAD]
    turn = quat.multiply(facing, quat.from_euler([yaw, pitch, roll], "YXZ"), quat.inverse(facing))
    head = quat.multiply(turn, rig.rotations["head"])
    if offsets[: PELVIS.stop].any():
        _move_pelvis(rig, offsets, facing, ankles)
    for role, share in _SPINE_SHARES.items():
        rig.bend(role, quat.from_rotvec(share * offsets[TRUNK]))
    rig.place(ik.TRUNK)
    if "neck" in rig.body.roles:
        lacking = quat.multiply(head, quat.inverse(rig.rotations["head"]))
        rig.aim("neck", quat.multiply(lacking, rig.rotations["neck"]), _NECK_SHARE)
    rig.aim("head", head)
    for side in SIDES:
        turns = quat.from_rotvec(offsets[ARMS[side]].reshape(4, 3, -1).swapaxes(0, 1))
        for index, role in enumerate(ARM[side]):
            rig.bend(role if role in rig.body.roles else ARM[side][1], turns[:, index])
        if (curls := offsets[CURLS[side]]).any():
            _curl(rig, side, curls)


def _move_pelvis(rig: Rig, offsets: Array, facing: Array, ankles: dict[str, Array]) -> None:
    """It rises or sinks so that the straighter leg stays as straight, and both feet stay down."""
    body, soft = rig.body, YIELDING.straight_leg * rig.body.leg

    def longer_leg() -> Array:
        legs = (vec.length(rig.carried("hips", body.joints[f"{side}UpperLeg"]) - ankles[side]) for side in SIDES)
        return np.asarray(soft * np.logaddexp(*(leg / soft for leg in legs)))

    before, turn = longer_leg(), quat.from_rotvec(quat.rotate(facing, offsets[PELVIS]))
    pivot = rig.carried("hips", vec.as_tuple(np.add(body.joints["leftUpperLeg"], body.joints["rightUpperLeg"]) / 2))
    shift = quat.rotate(facing, offsets[SHIFT] * vec.column((body.leg, 0, body.leg)))
    rig.positions["hips"] = quat.carry(pivot + shift, turn, rig.positions["hips"] - pivot)
    rig.rotations["hips"] = quat.multiply(turn, rig.rotations["hips"])
    moving = offsets[: PELVIS.stop].any(0)
    rig.positions["hips"] = (rig.positions["hips"] - vec.stack(0.0, moving * (longer_leg() - before), 0.0)).astype("f4")


def _curl(rig: Rig, side: str, curls: Array) -> None:
    for finger, (first, second) in _FINGERS.items():
        if f"{side}{finger}Proximal" in rig.body.roles:
            turn = quat.about(vec.Z, -SIGN[side] * (first * curls[0] + second * curls[1]))
            for bone in ("Proximal", "Intermediate"):
                rig.local[f"{side}{finger}{bone}"] = quat.multiply(rig.local[f"{side}{finger}{bone}"], turn)
