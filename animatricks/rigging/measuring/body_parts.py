"""A body divided into parts, each with the room that it usually takes about its joints. In the T-pose, facing +Z."""

from __future__ import annotations

from dataclasses import dataclass, replace
from math import inf
from typing import NamedTuple

import numpy as np

from animatricks.core.maths import Array, Vec3
from animatricks.core.model.body import FINGERS, LEG_JOINTS, LEGS, SIDES, opposite
from animatricks.rigging.measuring.surface import SkinSurface
from animatricks.rigging.skeleton import ByRole

_X, _Y, _Z = range(3)
_ANKLE_TO_HEAD = 1.47  # metres, on the adult for whom the margins are given
_Margins = tuple[Vec3, Vec3]  # beyond a part's joints: towards -X, -Y and -Z, then +X, +Y and +Z
_NONE, _ANY = ((0.0, 0.0, 0.0),) * 2, ((inf, inf, inf),) * 2


class _BodyPartShape(NamedTuple):
    """Of a central or a left part."""

    usual: _Margins  # a lean body
    trimmed: _Margins = _ANY  # an ample one, to which cloth is cut back
    most: _Margins = _ANY  # no body of that girth reaches further
    spare: _Margins = _NONE  # where the body's own pieces may lie beyond the core: fingers, a heel, a muzzle


_PELVIS = _BodyPartShape(
    ((0.14, 0.09, 0.09), (0.14, 0.0, 0.09)),
    ((0.2, 0.1, 0.15), (0.2, inf, 0.17)),
    ((inf, 0.19, 0.27), (inf, inf, 0.4)),
    ((0.02, 0.0, 0.0), (0.02, inf, 0.0)),
)
_CHEST = _BodyPartShape(
    ((0.14, 0.0, 0.09), (0.14, 0.05, 0.1)),
    ((0.24, inf, 0.15), (0.24, 0.1, 0.2)),
    ((inf, inf, 0.26), (inf, 0.35, 0.45)),
    ((0.07, inf, 0.0), (0.07, 0.0, 0.02)),
)
_HEAD = _BodyPartShape(
    ((0.075, 0.05, 0.08), (0.075, 0.15, 0.1)),
    ((0.11, 0.1, 0.13), (0.11, 0.24, 0.16)),
    ((inf, 0.24, 0.27), (inf, 0.35, 0.35)),
    ((0.0, 0.02, 0.0), (0.0, 0.0, 0.02)),
)
_THIGH = _BodyPartShape(
    ((0.07, 0.03, 0.07), (0.07, 0.05, 0.07)),
    ((0.1, 0.08, 0.11), (0.11, inf, 0.11)),
    ((inf, 0.25, 0.2), (0.2, inf, 0.2)),
    ((0.0, 0.04, 0.0), (0.0, 0.08, 0.0)),
)
_SHIN = _BodyPartShape(
    ((0.05, 0.03, 0.06), (0.05, 0.03, 0.05)),
    ((0.07, 0.06, 0.09), (0.07, inf, 0.08)),
    ((inf, inf, 0.19), (0.18, inf, 0.22)),
    ((0.0, 0.04, 0.0), (0.0, 0.08, 0.0)),
)
_FOOT = _BodyPartShape(
    ((0.045, 0.07, 0.06), (0.045, 0.03, 0.06)),
    spare=((0.02, 0.2, 0.03), (0.02, 0.3, 0.15)),
)
_ARM = _BodyPartShape(
    ((0.03, 0.04, 0.04), (0.03, 0.04, 0.04)),
    ((inf, 0.07, 0.07), (inf, 0.07, 0.07)),
    ((inf, 0.2, 0.2), (inf, 0.2, 0.2)),
    ((0.08, 0.0, 0.0), (0.04, 0.0, 0.0)),
)
_HAND = _BodyPartShape(
    ((0.02, 0.02, 0.04), (0.03, 0.02, 0.04)),
    ((0.05, 0.04, 0.06), (0.05, 0.04, 0.06)),
    ((0.2, 0.2, 0.2), (0.25, 0.2, 0.22)),
    ((0.02, 0.0, 0.0), (0.02, 0.0, 0.0)),
)
_HEAD_STATIONS = 0.03, 0.06, 0.09, 0.13, 0.17, 0.21, 0.25  # above its joint
_HAND_LENGTH = 0.16  # to where the last joint of a finger would be

# A quadruped's shapes vary too much to cut anything back. Its `size` is the height of its hips.
_BARREL = _BodyPartShape(((0.12, 0.25, 0.1), (0.12, 0.05, 0.1)), spare=((0.05, 0.2, inf), (0.05, 0.05, inf)))
_SKULL = _BodyPartShape(((0.08, 0.1, 0.1), (0.08, 0.08, 0.1)), spare=((0.15, inf, 0.2), (0.15, 0.15, inf)))
_ANIMAL_LEG = _BodyPartShape(((0.04, 0.1, 0.05), (0.04, 0.05, 0.05)), spare=((0.1, 0.1, 0.15), (0.1, 0.2, 0.15)))


@dataclass(frozen=True, eq=False)
class BodyPart:
    roles: tuple[str, ...]
    members: Array  # (V,) which points of the skin are its own
    joints: Array  # (N, 3) that it holds
    axis: int  # that its bone runs along
    stations: Array  # (S, 3) places on the bone, at which its cross-section is taken
    size: float  # the length in which the margins are given
    usual: Array  # each (2, 3), as in `_BodyPartShape`
    trimmed: Array
    most: Array
    spare: Array
    other_leg: Array | None = None  # (V,) for a thigh or a shin, the points that a skirt would join it to

    @property
    def is_below_waist(self) -> bool:
        return self.roles[0].endswith(("hips", "Leg"))

    @property
    def is_foot(self) -> bool:
        return self.roles[0].endswith("Foot")

    @property
    def is_end(self) -> bool:
        return self.roles[0].endswith(("head", "Hand", "Foot"))

    def box(self, margins: Array, girth: float = 1.0) -> Array:
        """Low and high corners (2, 3)."""
        return np.asarray(
            np.stack([self.joints.min(0), self.joints.max(0)]) + self.size * girth * margins * [[-1], [1]]
        )


def _part(
    roles: list[str],
    members: Array,
    joints: list[Array],
    axis: int,
    size: float,
    shape: _BodyPartShape,
    shares: tuple[float, ...] = (0.25, 0.5, 0.75),
    other_leg: Array | None = None,
) -> BodyPart:
    """The bone runs from the first of the joints to the second, and the stations are at `shares` of it."""
    usual, trimmed, most, spare = margins = np.array(shape)
    if roles[0].startswith("right"):
        margins[..., _X] = margins[:, ::-1, _X].copy()
    stations = joints[0] + np.outer(shares, joints[1] - joints[0])
    return BodyPart(
        tuple(roles), members, np.array(joints), axis, stations, size, usual, trimmed, most, spare, other_leg
    )


def biped_parts(surface: SkinSurface, at: ByRole) -> list[BodyPart]:
    size = float(at["head"][_Y] - at["leftFoot"][_Y]) / _ANKLE_TO_HEAD
    low, high = ((at[f"left{part}"] + at[f"right{part}"]) / 2 for part in ("UpperLeg", "UpperArm"))
    spine = np.array([low, *(at[role] for role in ("spine", "chest", "upperChest", "neck", "head") if role in at)])
    waist, top = (
        np.array([np.interp(y, np.maximum.accumulate(spine[:, _Y]), each) for each in spine.T])
        for y in ((low[_Y] + high[_Y]) / 2, high[_Y])
    )
    pelvis, skull = ["hips", "spine"], ["head", "jaw", "leftEye", "rightEye"]
    chest = ["chest", "upperChest", "neck", "leftShoulder", "rightShoulder"]
    trunk, is_low = surface.carried_by(pelvis + chest), surface.points[_Y] < waist[_Y]
    head = _part(skull, surface.carried_by(skull), [at["head"], at["head"]], _Y, size, _HEAD)
    head = replace(head, stations=at["head"] + size * np.outer(_HEAD_STATIONS, (0, 1, 0)))
    parts = [
        _part(pelvis, trunk & is_low, [low, waist], _Y, size, _PELVIS, (0.2, 0.5, 0.9)),
        _part(chest, trunk & ~is_low, [waist, top, at["head"]], _Y, size, _CHEST, (0.1, 0.4, 0.7)),
        head,
    ]
    return parts + [part for side in SIDES for part in (*_leg(surface, at, side, size), *_arm(surface, at, side, size))]


def _leg(surface: SkinSurface, at: ByRole, side: str, size: float) -> list[BodyPart]:
    thigh, shin, foot, toes = (side + part for part in ("UpperLeg", "LowerLeg", "Foot", "Toes"))
    other = surface.carried_by(["hips", opposite(thigh), opposite(shin), opposite(foot)])
    ball = at.get(toes, at[foot] + size * np.array([0, -0.07, 0.12]))
    return [
        _part([thigh], surface.carried_by([thigh]), [at[thigh], at[shin]], _Y, size, _THIGH, (0.4, 0.6, 0.8), other),
        _part([shin], surface.carried_by([shin]), [at[shin], at[foot]], _Y, size, _SHIN, other_leg=other),
        _part([foot, toes], surface.carried_by([foot, toes]), [at[foot], ball], _Z, size, _FOOT),
    ]


def _arm(surface: SkinSurface, at: ByRole, side: str, size: float) -> list[BodyPart]:
    upper, lower, hand = (side + part for part in ("UpperArm", "LowerArm", "Hand"))
    fingers = [role for finger, bones in FINGERS.items() for bone in bones if (role := side + finger + bone) in at]
    end = at[hand] + (np.sign(at[hand][_X] - at[lower][_X]) * size * _HAND_LENGTH, 0, 0)
    held = [at[hand], end, *(at[role] for role in fingers)]
    return [
        _part([upper], surface.carried_by([upper]), [at[upper], at[lower]], _X, size, _ARM),
        _part([lower], surface.carried_by([lower]), [at[lower], at[hand]], _X, size, _ARM),
        _part([hand, *fingers], surface.carried_by([hand, *fingers]), held, _X, size, _HAND, (0.15, 0.3, 0.5)),
    ]


def quadruped_parts(surface: SkinSurface, at: ByRole) -> list[BodyPart]:
    """`at` has every role of the plan."""
    size = float(at["leftHindUpperLeg"][_Y] - at["leftHindFoot"][_Y])
    trunk, skull = ["hips", "spine", "chest"], ["head", "neck", "upperNeck"]
    ends = [(at[f"left{end}UpperLeg"] + at[f"right{end}UpperLeg"]) / 2 for end in ("Hind", "Front")]
    parts = [
        _part(trunk, surface.carried_by(trunk), ends, _Z, size, _BARREL),
        _part(skull, surface.carried_by(skull), [at["head"], at["neck"]], _Z, size, _SKULL, (-0.2, 0.0, 0.3, 0.6)),
    ]
    for leg in LEGS:
        roles = [leg + joint for joint in reversed(LEG_JOINTS)]
        held = [at[leg + joint] for joint in ("LowerLeg", "UpperLeg", "Cannon", "Foot")]
        parts.append(_part(roles, surface.carried_by(roles), held, _Y, size, _ANIMAL_LEG, (-0.2, 0.0, 0.3)))
    return parts
