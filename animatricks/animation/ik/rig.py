"""The normalised rig while it is being posed: local rotations in, world positions and rotations out."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache, lru_cache

import numpy as np

from animatricks.animation.ik.profiles import ASSIST
from animatricks.animation.timeline import ELBOW, SPINE
from animatricks.core.maths import Array, quat, vec
from animatricks.core.model.body import QUADRUPED, SIGN, Body

Frame = tuple[Array, Array]  # position (3, T) and rotation (4, T) in the world
TRUNK = (*SPINE, "neck", "head")
FORE_TRUNK = ("spine", "chest", "neck", "upperNeck", "head")  # of a quadruped

# How the trunk's assist for a reach is shared out; the head turns back a little, to stay nearer level.
ASSIST_SHARES = {"hips": 0.45, "spine": 0.25, "chest": 0.2, "upperChest": 0.1, "neck": -0.12, "head": -0.12}
_TRUNK_SHARES = vec.column([ASSIST_SHARES[role] for role in TRUNK])


class Rig:
    """Each pass changes local rotations and then places the joints below them."""

    def __init__(self, body: Body, local: dict[str, Array], hips: Frame) -> None:
        self.body, self.local = body, local
        self.positions, self.rotations = {"hips": hips[0]}, {"hips": hips[1]}

    def copy(self) -> Rig:
        rig = Rig(self.body, dict(self.local), self.frame("hips"))
        rig.positions, rig.rotations = dict(self.positions), dict(self.rotations)
        return rig

    def frame(self, role: str) -> Frame:
        return self.positions[role], self.rotations[role]

    def parent(self, role: str) -> str:
        return self.body.plan.parents[role] or role

    def bend(self, role: str, turn: Array) -> None:
        """Add a rotation, in the parent's frame. A trunk joint that the model lacks passes it to the one below."""
        while role not in self.body.roles and role in TRUNK:
            role = self.parent(role)
        self.local[role] = quat.multiply(turn, self.local[role])

    def fold_trunk(self) -> None:
        """Give the rotations of trunk joints and clavicles that the model lacks to joints that it has."""
        for role, child in (("neck", "head"), *((f"{side}Shoulder", f"{side}UpperArm") for side in SIGN)):
            if role not in self.body.roles and role in self.local:
                self.local[child] = quat.multiply(self.local[role], self.local[child])
                self.local[role] = quat.identity(1)
        for role in reversed(TRUNK):
            if role not in self.body.roles:
                parent = self.parent(role)
                self.local[parent] = quat.multiply(self.local[parent], self.local[role])
                self.local[role] = quat.identity(1)

    def assist(self, assist: Array) -> None:
        """The spine's share of a `ReachAssist` (7, T); the pelvis has had its own."""
        if not assist.any():
            return
        turns = quat.from_rotvec(assist[:3, None] * _TRUNK_SHARES)
        for index, role in enumerate(TRUNK):
            self.bend(role, turns[:, index])
        # An idle hand stays by its thigh, off the furniture, as the trunk tips; in a crouch the arm hangs and folds.
        crouch = assist[3] / self.body.leg
        share = ASSIST.idle_hang + ASSIST.crouch_hang * crouch
        hanging = quat.from_rotvec(-share * assist[:3] * vec.column((1, 0, 1)))
        for side, sign in SIGN.items():
            self.bend(f"{side}UpperArm", hanging)
            fold = -sign * ASSIST.crouch_fold * (crouch - ASSIST.fold_from).clip(0)
            self.bend(f"{side}LowerArm", quat.about(vec.Y, fold))

    def place(self, roles: Iterable[str]) -> None:
        """Forward kinematics for these roles, parents first."""
        for role in roles:
            parent = self.parent(role)
            above = self.rotations[parent]
            self.positions[role] = self.carried(parent, self.body.joints[role])
            turns = role in self.body.roles or role.endswith("Eye")  # eyes with no joints may have morphs
            self.rotations[role] = quat.multiply(above, self.local[role]) if turns else above

    def carried(self, role: str, point: tuple[float, float, float]) -> Array:
        """Where a point of the T-pose is when this joint carries it."""
        (x, y, z), (from_x, from_y, from_z) = point, self.body.joints[role]
        return quat.carry(self.positions[role], self.rotations[role], (x - from_x, y - from_y, z - from_z))

    def aim(self, role: str, rotation: Array, weight: Array | float = 1.0) -> None:
        """Turn a joint towards a world rotation, and place it."""
        wanted = quat.multiply(quat.inverse(self.rotations[self.parent(role)]), rotation)
        self.local[role] = quat.slerp(self.local[role], wanted, weight)
        self.place([role])

    def palm(self, side: str) -> Frame:
        return palm_frame(self.body, side, *self.frame(f"{side}Hand"))


@cache
def handle_to_hand(side: str) -> Array:
    """A hand's handle has its fingers along +Z and its palm down; the T-pose has them out to the side."""
    return vec.column(quat.about(vec.Y, -SIGN[side] * np.pi / 2))


@lru_cache(maxsize=1024)
def from_palm(body: Body, side: str, point: tuple[float, float, float]) -> Array:
    """A point of the T-pose's hand, (3, 1), in the frame of that hand's handle."""
    return quat.rotate(handle_to_hand(side), vec.column(np.subtract(point, body.marks[f"{side}Palm"])))


def palm_frame(body: Body, side: str, wrist: Array, hand: Array) -> Frame:
    """A hand's handle, from its wrist's position and rotation."""
    rotation = quat.multiply(hand, quat.inverse(handle_to_hand(side)))
    return wrist - quat.rotate(rotation, from_palm(body, side, body.joints[f"{side}Hand"])), rotation


def between_palms(left: Frame, right: Frame) -> Frame:
    """The socket of a two-handed hold: X runs from the right palm to the left, and Z roughly along the fingers."""
    along = (0.0, 0.5, 1.0)  # partly the hands' backs, since fingers that point at each other give no direction
    across, fingers = vec.unit(left[0] - right[0]), quat.rotate(left[1], along) + quat.rotate(right[1], along)
    up = vec.unit(vec.cross(fingers, across))
    return (left[0] + right[0]) / 2, quat.from_axes(across, up, vec.cross(across, up))


def root_frame(position: Array, heading: Array) -> Frame:
    return position, quat.about(vec.Y, heading)


def compose(outer: Frame, inner: Frame) -> Frame:
    return quat.carry(*outer, inner[0]), quat.multiply(outer[1], inner[1])


def relative(outer: Frame, world: Frame) -> Frame:
    """The inner frame that `compose` would put at `world`."""
    undo = quat.inverse(outer[1])
    return quat.rotate(undo, world[0] - outer[0]), quat.multiply(undo, world[1])


def shifted_hips(body: Body, shift: Array, rotation: Array) -> Frame:
    """The hips in the root's frame. They turn about the point between the hip joints, which every rig puts alike."""
    thigh = "HindUpperLeg" if body.plan is QUADRUPED else "UpperLeg"
    pivot = vec.column(np.add(body.joints[f"left{thigh}"], body.joints[f"right{thigh}"]) / 2)
    return pivot + shift + quat.rotate(rotation, vec.column(body.joints["hips"]) - pivot), rotation


def assisted_hips(position: Array, rotation: Array, assist: Array) -> Frame:
    """The hips in the root's frame with their share of a `ReachAssist` (7, T)."""
    turned = quat.multiply(quat.from_rotvec(ASSIST_SHARES["hips"] * assist[:3]), rotation)
    return position - vec.stack(assist[5], assist[3], assist[4]), turned


def both_assists(one: Array, other: Array) -> Array:
    """Two hands' `ReachAssist` as one: nearly all of whichever asks for more."""
    first, second = vec.length(one[:ELBOW]) ** 4, vec.length(other[:ELBOW]) ** 4
    return np.asarray((one * first + other * second) / np.maximum(first + second, 1e-20), np.float32)
