"""A leg of two or three segments: its measurements, and its IK."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from animatricks.animation.ik import Frame, Rig, two_bone
from animatricks.animation.quadruped.profiles import LEG_IK
from animatricks.core.maths import Array, quat, vec
from animatricks.core.model.body import LEG_JOINTS, LEGS, Body

_STRAIGHT = math.radians(3)


@dataclass(frozen=True, eq=False)
class Limb:
    name: str
    roles: tuple[str, ...]  # from the top down; without a cannon there are three
    rest: Array  # (3, joints) in the stance
    lengths: tuple[float, ...]
    bend: float  # 1 if the second joint points forwards, as a stifle does, and -1 if backwards, as an elbow does
    slant: float  # radians by which the cannon's top stands ahead of the line up the leg
    toe: Array  # (3, 1) on the floor: what the paw rolls over
    sole: Array  # (3, N) from the toe

    @property
    def is_front(self) -> bool:
        return "Front" in self.name

    @property
    def standing(self) -> float:
        return float(vec.length(self.rest[:, 0] - self.rest[:, -1]))

    @property
    def longest(self) -> float:
        """The most that it may be asked to reach."""
        return max(self.standing, LEG_IK.longest * sum(self.lengths))


@lru_cache(maxsize=256)
def limbs_of(body: Body) -> tuple[Limb, ...]:
    return tuple(_limb(body, leg) for leg in LEGS)


def _limb(body: Body, leg: str) -> Limb:
    roles = tuple(leg + joint for joint in LEG_JOINTS if leg + joint in body.roles)
    rest = np.array([body.joints[role] for role in roles], np.float32).T
    bones = np.diff(rest)
    turn = float(_pitch(-bones[:, 1]) - _pitch(-bones[:, 0]))
    usual = (-1.0 if "Front" in leg else 1.0) * (1 if len(roles) == 4 else -1)
    slant = float(_pitch(-bones[:, -1]) - _pitch(rest[:, 0] - rest[:, -1])) if len(roles) == 4 else 0.0
    toe = vec.column(body.marks[f"{leg}Toe"])
    bend = math.copysign(1, turn) if abs(turn) > _STRAIGHT else usual
    return Limb(leg, roles, rest, tuple(vec.length(bones).tolist()), bend, slant, toe, body.soles[roles[-1]] - toe)


def _pitch(upwards: Array) -> Array:
    return np.asarray(np.arctan2(upwards[2], upwards[1]))


def _aimed(bone: Array, hinge: Array) -> Array:
    across = vec.unit(vec.reject(hinge, bone))
    return quat.from_axes(across, -bone, vec.cross(bone, across))


def solve_limb(rig: Rig, limb: Limb, foot: Frame, hinge: Array, fold: Array, given: Array, floor: Array) -> None:
    """Put the foot joint on `foot`. The top joint's position must be set. `hinge` (3, T) is the body's left.

    Upper bone and cannon keep in step as the leg shortens, as in a pantograph, and the cannon takes `fold` (T,) more
    radians. Where curves have the leg, `given` (T,) weighs the cannon that they would give.
    """
    top, target = rig.positions[limb.roles[0]], foot[0]
    upper, lower = limb.lengths[:2]
    line = top - target
    length = vec.length(line)
    line = line / np.maximum(length, 1e-9)
    hinge = vec.unit(vec.reject(hinge, line))
    if len(limb.roles) == 4:
        cannon, ahead = limb.lengths[2], vec.cross(hinge, line)
        full = sum(limb.lengths)
        slack = np.sqrt((full - length).clip(0) / max(full - limb.standing, 0.03 * full))
        slant = limb.slant * np.minimum(slack, LEG_IK.most_slack) + fold
        if given.any():
            own = quat.multiply(rig.rotations[rig.parent(limb.roles[0])], *(rig.local[role] for role in limb.roles[:3]))
            bone = quat.rotate(own, limb.rest[:, 2, None] - limb.rest[:, 3, None])
            slant = slant + given * (np.arctan2(vec.dot(bone, ahead), vec.dot(bone, line)) - slant)
        # The slants at which the two bones above it are folded right up, and nearly straight.
        stood = float(vec.length(limb.rest[:, 2] - limb.rest[:, 0]))
        reaches = abs(upper - lower) + 0.5 * min(upper, lower), max(LEG_IK.straightest * (upper + lower), stood)
        folded, straight = ((length**2 + cannon**2 - reach**2) / (2 * cannon * length + 1e-12) for reach in reaches)
        least, most = np.arccos(folded.clip(-1, 1)) - 6 * (folded - 1).clip(0), np.arccos(straight.clip(-1, 1))
        slant = -limb.bend * np.maximum(-limb.bend * slant, least)
        tilt, flattest = -np.arcsin(ahead[1].clip(-1, 1)), np.arccos(((floor - target[1]) / cannon).clip(-1, 1))
        slant = np.clip(np.clip(slant + tilt, -flattest, flattest) - tilt, -most, most)
        target = target + cannon * (line * np.cos(slant) + ahead * np.sin(slant))
    bones = list(two_bone(target - top, limb.bend * hinge, upper, lower, LEG_IK.softness)[:2])
    if len(limb.roles) == 4:
        bones.append(vec.unit(foot[0] - top - bones[0] * upper - bones[1] * lower))
    rests = vec.unit(np.diff(limb.rest))
    for index, (role, bone) in enumerate(zip(limb.roles, bones)):
        standing = _aimed(rests[:, index, None], vec.column(vec.X))
        rig.rotations[role] = quat.multiply(_aimed(bone, hinge), quat.inverse(standing))
        rig.positions[limb.roles[index + 1]] = rig.positions[role] + bone * limb.lengths[index]
    rig.rotations[limb.roles[-1]] = foot[1]
    if len(limb.roles) == 3:
        rig.positions[limb.name + "Cannon"], rig.rotations[limb.name + "Cannon"] = rig.frame(limb.roles[-1])
