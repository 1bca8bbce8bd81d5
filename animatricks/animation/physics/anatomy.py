"""The simulated figure's 16 links and 31 hinges, and the way between its angles and the rig's rotations.

At zero the figure stands with its arms hanging, palms inwards. There every link's frame is the body's.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from animatricks.core.maths import Array, quat, vec
from animatricks.core.model import controller
from animatricks.core.model.body import SIDES, SIGN
from animatricks.core.model.controller import FREEDOMS, JOINTS

_FOREARM_TWIST = 0.55  # the rig's forearm takes this share of the wrist's twist


@dataclass(frozen=True)
class Hinge:
    """The figures are for 70 kg and 1.75 m."""

    axis: str  # with the sign that makes its angle positive, on the left or in the middle
    least: float  # degrees
    most: float
    strength: float  # N·m: about what a fit adult can exert
    stiffness: float  # N·m a radian: ks
    damping: float  # N·m·s a radian: kd


_HINGES = {
    "waist.flex": Hinge("+X", -25, 60, 220, 700, 45),
    "waist.lean": Hinge("-Z", -30, 30, 160, 700, 45),
    "waist.turn": Hinge("+Y", -45, 45, 90, 350, 20),
    "chest.flex": Hinge("+X", -15, 30, 160, 700, 35),
    "neck.flex": Hinge("+X", -55, 55, 35, 70, 4),
    "neck.lean": Hinge("-Z", -35, 35, 28, 70, 4),
    "neck.turn": Hinge("+Y", -75, 75, 15, 30, 2),
    "shoulder.flex": Hinge("-X", -60, 185, 85, 130, 11),
    "shoulder.out": Hinge("+Z", -30, 85, 75, 130, 11),
    "shoulder.twist": Hinge("+Y", -90, 90, 50, 70, 5),
    "elbow.flex": Hinge("-X", 0, 145, 70, 100, 7),
    "wrist.twist": Hinge("+Y", -95, 90, 12, 15, 1),
    "wrist.flex": Hinge("-Z", -85, 75, 15, 15, 1),
    "hip.flex": Hinge("-X", -25, 125, 210, 450, 35),
    "hip.out": Hinge("+Z", -25, 45, 140, 400, 35),
    "hip.twist": Hinge("+Y", -45, 45, 65, 120, 9),
    "knee.flex": Hinge("+X", 0, 150, 230, 400, 25),
    "ankle.flex": Hinge("-X", -55, 30, 160, 70, 6),
    "ankle.out": Hinge("+Z", -25, 25, 50, 40, 4),
}
HINGES = {name: _HINGES[name.removeprefix("left_").removeprefix("right_")] for name in FREEDOMS}
INDEX = {name: index for index, name in enumerate(FREEDOMS)}
LIMITS = np.radians([(each.least, each.most) for each in HINGES.values()]).T  # (2, hinges)


@dataclass(frozen=True)
class Link:
    parent: str | None
    joint: str | None
    role: str  # whose rotation it has
    pivot: tuple[str, ...]  # it turns about the middle of these joints of the rig
    skin: tuple[str, ...]  # the body's hulls and soles that it carries


def _limbs(side: str) -> dict[str, Link]:
    def link(parent: str, joint: str, role: str, *more: str) -> Link:
        parent = parent if parent in ("chest", "pelvis") else f"{side}_{parent}"
        return Link(parent, f"{side}_{joint}", side + role, (side + role,), tuple(side + x for x in (role, *more)))

    return {
        f"{side}_upper_arm": link("chest", "shoulder", "UpperArm"),
        f"{side}_forearm": link("upper_arm", "elbow", "LowerArm"),
        f"{side}_hand": link("forearm", "wrist", "Hand"),
        f"{side}_thigh": link("pelvis", "hip", "UpperLeg"),
        f"{side}_shin": link("thigh", "knee", "LowerLeg", "Calf"),
        f"{side}_foot": link("shin", "ankle", "Foot", "Toes"),
    }


_LINKS = {
    "pelvis": Link(None, None, "hips", ("hips",), ("hips",)),
    "abdomen": Link("pelvis", "waist", "spine", ("spine",), ("spine",)),
    "chest": Link("abdomen", "chest", "upperChest", ("chest", "upperChest"), ("chest", "upperChest")),
    "head": Link("chest", "neck", "head", ("neck", "head"), ("head",)),
    **_limbs("left"),
    **_limbs("right"),
}
LINKS = {name: _LINKS[name] for name in controller.LINKS}  # depth first, as MuJoCo numbers them


def axis_of(freedom: str) -> Array:
    """(3,). On the right, turns about Y and Z go the other way."""
    sign, letter = HINGES[freedom].axis[0], HINGES[freedom].axis[1]
    across = -1 if freedom.startswith("right") and letter != "X" else 1
    return np.asarray(np.eye(3)["XYZ".index(letter)] * float(f"{sign}1") * across)


def hanging(role: str) -> Array:
    """(4,): the rotation that takes a part from the T-pose to the figure's zero."""
    side = next((side for side in SIDES if role.startswith(side)), None)
    is_arm = side and role.endswith(("Arm", "Hand"))
    return quat.about(vec.Z, -SIGN[side] * math.pi / 2) if side and is_arm else np.array(quat.IDENTITY)


def angles_of(rotations: Mapping[str, Array]) -> Array:
    """(hinges, T) within their limits, nearest to the rig's rotations (4, T) in the world."""
    frames = {name: quat.multiply(rotations[x.role], quat.inverse(hanging(x.role))) for name, x in LINKS.items()}
    angles = np.zeros((len(FREEDOMS), frames["pelvis"].shape[1]))
    for name, link in LINKS.items():
        if link.parent and link.joint:
            turn = quat.to_matrix(quat.multiply(quat.inverse(frames[link.parent]), frames[name]))
            about = _yzx(turn) if link.joint.endswith("wrist") else _xzy(turn)
            for freedom in (f"{link.joint}.{each}" for each in JOINTS[link.joint]):
                angle = axis_of(freedom) @ about
                angles[INDEX[freedom]] = angle + math.tau * (angle < -2.4)  # an arm that is raised past the head
    return np.asarray(angles.clip(*LIMITS[..., None]))


def _xzy(matrix: Array) -> Array:
    """Angles about X, Y and Z (3, T) of Rx · Rz · Ry."""
    middle = -np.arcsin(matrix[0, 1].clip(-1, 1))
    return vec.stack(np.arctan2(matrix[2, 1], matrix[1, 1]), np.arctan2(matrix[0, 2], matrix[0, 0]), middle)


def _yzx(matrix: Array) -> Array:
    return vec.stack(0.0, np.arctan2(-matrix[2, 0], matrix[0, 0]), np.arcsin(matrix[1, 0].clip(-1, 1)))


def local_rotations(angles: Array, clavicles: Mapping[str, Array]) -> dict[str, Array]:
    """The rig's local rotations (4, T) below the hips, for angles (hinges, T). Clavicles stay as given, by side."""

    def about(freedom: str, share: float = 1.0) -> Array:
        return quat.about(axis_of(freedom), share * angles[INDEX[freedom]])

    def turn(joint: str) -> Array:
        return quat.multiply(*(about(f"{joint}.{each}") for each in JOINTS[joint]))

    half_neck, half_chest = quat.slerp(quat.IDENTITY, turn("neck"), 0.5), about("chest.flex", 0.5)
    local = {
        "spine": turn("waist"),
        "chest": half_chest,
        "upperChest": half_chest,
        "neck": half_neck,
        "head": half_neck,
    }
    for side in SIDES:
        down, twist = hanging(f"{side}Hand"), f"{side}_wrist.twist"
        forearm = quat.multiply(turn(f"{side}_elbow"), about(twist, _FOREARM_TWIST))
        hand = quat.multiply(about(twist, 1 - _FOREARM_TWIST), about(f"{side}_wrist.flex"))
        local |= {
            f"{side}Shoulder": np.repeat(clavicles[side], angles.shape[1], 1),
            f"{side}UpperArm": quat.multiply(quat.inverse(clavicles[side]), turn(f"{side}_shoulder"), down),
            f"{side}LowerArm": quat.multiply(quat.inverse(down), forearm, down),
            f"{side}Hand": quat.multiply(quat.inverse(down), hand, down),
            f"{side}UpperLeg": turn(f"{side}_hip"),
            f"{side}LowerLeg": turn(f"{side}_knee"),
            f"{side}Foot": turn(f"{side}_ankle"),
            f"{side}Toes": quat.identity(angles.shape[1]),
        }
    return local


def mirrored(name: str) -> tuple[str, float]:
    """The freedom across the body, and the sign that its angle has there."""
    for side, other in (SIDES, SIDES[::-1]):
        if name.startswith(side):
            return other + name.removeprefix(side), 1.0
    return name, -1.0 if name.endswith((".lean", ".turn")) else 1.0
