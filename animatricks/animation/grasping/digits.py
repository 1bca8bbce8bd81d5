"""A hand's five digits as chains of spheres. Arrays run (components, 3 joints, 5 digits, N), with the thumb first."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from animatricks.animation.grasping.profiles import CLOSING
from animatricks.animation.ik import Frame
from animatricks.core.maths import Array, quat, vec
from animatricks.core.model.body import FINGERS, SIDES, Body, RigPose

ROLES = {
    side: [[side + name + bones[joint] for name, bones in FINGERS.items()] for joint in range(3)] for side in SIDES
}
# Each digit has three angles: a finger's are its joints' curls; the thumb's are opposition, adduction and flexion.
_FLEXION = (0.22, -0.96, 0.17)
_THUMB = [[(1, 0, 0), (0, -1, 0), (0, 0, 0)], *[[(0, 0, 0), (0, 0, 0), _FLEXION]] * 2]
_FINGER = np.eye(3)[..., None] * (0, 0, 1)
# (3, joints, digits, angles): the rotation vector of a right hand's joint for a radian of each angle.
_AXES = np.array([_THUMB, *[_FINGER] * 4], np.float32).transpose(3, 1, 0, 2)
# Radians (angles, digits).
LEAST = np.radians([(-40, -22, -12), *[(-22, 0, -5)] * 4]).T
MOST = np.radians([(75, 38, 55), *[(88, 100, 75)] * 4]).T
# The spheres: which bone each is on, and how far along it.
_BONES, _SHARES = [0, 0, 0, 1, 1, 2, 2], np.array([0.4, 0.7, 1, 0.5, 1, 0.5, 1], np.float32)[:, None, None]
_THUMB_GIRTH, _THUMB_TIP = 1.15, 1.2  # of a finger's radius, and of the middle finger's last bone


def _axes(side: str) -> Array:
    return _AXES if side == "right" else _AXES * np.array([1, -1, -1], np.float32)[:, None, None, None]


def turns_of(side: str, angles: Array) -> Array:
    """Rotation vectors (3, joints, digits, N) for angles (3, digits, N)."""
    return np.asarray(
        (_axes(side).transpose(2, 0, 1, 3).reshape(5, 9, 3) @ angles.swapaxes(0, 1)).swapaxes(0, 1)
    ).reshape(3, 3, 5, -1)


def angles_of(side: str, turns: Array) -> Array:
    """The angles (3, digits, N) nearest to rotation vectors (3, joints, digits, N)."""
    axes = _axes(side)
    return np.asarray(np.einsum("cjda,cjdn->adn", axes, turns) / (axes**2).sum((0, 1)).T[..., None])


@dataclass(frozen=True, eq=False)
class Digits:
    """In the T-pose."""

    side: str
    knuckles: Array  # (3, digits, 1) from the wrist
    bones: Array  # (3, joints, digits, 1); the last ends at the centre of the fingertip
    jointed: Array  # (joints, digits, 1): whether the model has each joint
    radii: Array  # (digits, 1)

    def chained(self, wrist: Frame, local: Array) -> Frame:
        """Each joint's frame under a wrist (3, N), (4, N), for local rotations (4, joints, digits, N)."""
        local = np.where(self.jointed, local, quat.identity(1, 1, 1))
        rotations = [quat.multiply(wrist[1][:, None], local[:, 0])]
        positions = [quat.carry(wrist[0][:, None], wrist[1][:, None], self.knuckles)]
        for joint in (1, 2):
            positions.append(quat.carry(positions[-1], rotations[-1], self.bones[:, joint - 1]))
            rotations.append(quat.multiply(rotations[-1], local[:, joint]))
        return np.stack(np.broadcast_arrays(*positions), 1), np.stack(rotations, 1)

    def spheres(self, joints: Frame) -> Array:
        """Centres (3, 7, digits, N), from the knuckle out."""
        return np.asarray(joints[0][:, _BONES] + quat.rotate(joints[1], self.bones)[:, _BONES] * _SHARES)

    def joints_in(self, pose: RigPose, index: Array) -> Frame:
        def gathered(curves: dict[str, Array]) -> Array:
            return np.moveaxis(
                np.array([[curves[role].take(index, 1) for role in row] for row in ROLES[self.side]]), 2, 0
            )

        return gathered(pose.positions), gathered(pose.rotations)

    def wrist_in(self, pose: RigPose, index: Array) -> Frame:
        return pose.positions[f"{self.side}Hand"].take(index, 1), pose.rotations[f"{self.side}Hand"].take(index, 1)

    def local_in(self, pose: RigPose, index: Array) -> Array:
        """The joints' own rotations (4, joints, digits, N) at some of a pose's instants."""
        world = self.joints_in(pose, index)[1]
        wrist = np.broadcast_to(self.wrist_in(pose, index)[1][:, None, None], world[:, :1].shape)
        return quat.multiply(quat.inverse(np.concatenate([wrist, world[:, :2]], 1)), world)

    def posed(self, pose: RigPose, index: Array, local: Array) -> RigPose:
        """The pose with these rotations at those instants."""
        changed = dict(pose.positions), dict(pose.rotations)
        for curves, values in zip(changed, self.chained(self.wrist_in(pose, index), local)):
            for joint, row in enumerate(ROLES[self.side]):
                for digit, role in enumerate(row):
                    curves[role] = curves[role].copy()
                    curves[role][:, index] = values[:, joint, digit]
        return replace(pose, positions=changed[0], rotations=changed[1])


@lru_cache(maxsize=256)
def digits_of(body: Body, side: str) -> Digits:
    at = np.array([[body.joints[role] for role in row] for row in ROLES[side]], np.float32).transpose(2, 0, 1)
    radius = CLOSING.radius * body.distance(f"{side}Hand", f"{side}MiddleProximal")
    bones, lengths = np.diff(at, axis=1), vec.length(at[:, 2] - at[:, 1])
    # Only the middle finger's tip is measured. Where a rig has no such finger, the mark may be far from its guess.
    measured = abs(body.marks[f"{side}Fingertip"][0] - at[0, 2, 2]) / max(lengths[2], 1e-6)
    tips = np.clip(measured, 0.6, 1.6) * np.r_[_THUMB_TIP * lengths[2], lengths[1:]] - 0.8 * radius
    return Digits(
        side,
        (at[:, 0] - vec.column(body.joints[f"{side}Hand"]))[..., None],
        np.concatenate([bones, (vec.unit(bones[:, 1]) * tips.clip(0))[:, None]], 1)[..., None].astype(np.float32),
        np.array([[role in body.roles for role in row] for row in ROLES[side]])[..., None],
        radius * np.array([_THUMB_GIRTH, 1, 1, 0.95, 0.87], np.float32)[:, None],
    )
