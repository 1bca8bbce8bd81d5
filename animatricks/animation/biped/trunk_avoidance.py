"""Keeps a hand out of its owner's trunk, whatever has put it there. Each instant is judged alone."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from animatricks.animation.biped.posed_arm import PALM_POINTS, PosedArm
from animatricks.animation.biped.profiles import TRUNK_AVOIDANCE
from animatricks.core.maths import Array, curves, quat, vec
from animatricks.core.model.body import SIGN, Body, RigPose

_PARTS = "hips", "spine", "chest", "upperChest"
_ROUND = np.linspace(0, 2 * np.pi, 16, endpoint=False)
_RING = np.array([np.sin(_ROUND), np.zeros(16), np.cos(_ROUND)])
_TILTED = (_RING * np.cos(tilt) + vec.column(vec.Y) * np.sin(tilt) for tilt in (0, 0.6, -0.6))
_NORMALS = np.concatenate([*_TILTED, [[0, 0], [1, -1], [0, 0]]], 1).T.astype(np.float32)  # (faces, 3)
_ROUNDS = 2  # a shift straight out from the spine is seldom the shortest


@dataclass(frozen=True, eq=False)
class _Part:
    """A convex piece of the trunk, from its joint in the T-pose."""

    role: str
    reaches: Array  # (faces, 1) along each of _NORMALS
    low: Array  # (3, 1, 1) of its box
    high: Array


@lru_cache(maxsize=256)
def _parts(body: Body) -> tuple[_Part, ...]:
    """Each takes in the skin of the one above it, so that no hand slips between two."""
    roles = [role for role in _PARTS if role in body.hulls and body.hulls[role].size]
    skins = (np.concatenate([body.hulls[each] for each in roles[n : n + 2]], 1) for n in range(max(len(roles) - 1, 1)))
    owns = ((role, (skin - vec.column(body.joints[role])).astype(np.float32)) for role, skin in zip(roles, skins))
    return tuple(
        _Part(role, (_NORMALS @ own).max(1)[:, None], own.min(1)[:, None, None], own.max(1)[:, None, None])
        for role, own in owns
    )


def trunk_changes(body: Body, side: str, pose: RigPose, arm: PosedArm) -> Array:
    """The shift of the wrist, with no swing, (4, N)."""
    changes, wrist = np.zeros((4, len(arm.heading)), np.float32), arm.joints[2]
    points, index = np.concatenate([wrist[:, None], wrist[:, None] + arm.hand], 1), np.arange(len(arm.heading))
    shift = np.zeros_like(wrist)
    for _ in range(_ROUNDS):
        depths = _depths(body, pose, points[..., index] + shift[:, None, index], index)
        index, depths = index[depths > 0], depths[depths > 0]
        if not len(index):
            break
        hips = pose.positions["hips"][:, index]
        up = vec.unit(pose.positions["upperChest"][:, index] - hips)
        out = vec.unit(vec.reject(points[..., index].mean(1) - hips, up))
        shift[:, index] += out * (depths * curves.ramp(depths, 0.0, TRUNK_AVOIDANCE.soft))
    shift *= curves.ramp(wrist[1] - pose.root[1], *TRUNK_AVOIDANCE.off_the_floor)
    changes[:3] = vec.turn(shift, -arm.heading) * vec.column((SIGN[side], 1, 1)) / body.arm
    return changes


def _depths(body: Body, pose: RigPose, points: Array, index: Array) -> Array:
    """Metres (n,) by which the wrist or the hand's points (3, P, n) are in the trunk at those instants, or 0."""
    depths, flesh = np.zeros(points.shape[1:], np.float32), TRUNK_AVOIDANCE.palm * body.arm
    radii = flesh * (np.arange(len(depths)) <= PALM_POINTS)[:, None]
    for part in _parts(body):
        position, rotation = (each[part.role].take(index, 1)[:, None] for each in (pose.positions, pose.rotations))
        local = quat.rotate(quat.inverse(rotation), points - position)
        near = ((local > part.low - flesh) & (local < part.high + flesh)).all(0)
        within = (part.reaches - _NORMALS @ local[:, near]).min(0) + np.broadcast_to(radii, near.shape)[near]
        depths[near] = np.maximum(depths[near], within)
    return np.asarray(depths.max(0))
