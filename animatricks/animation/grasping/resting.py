"""Fingers lie on furniture and thighs: a digit that would be in one is raised just enough."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy.ndimage import convolve1d, maximum_filter1d

from animatricks.animation.biped import AVOIDANCE_RATE, ArmObstacle, gaps_to
from animatricks.animation.grasping.digits import Digits, digits_of, turns_of
from animatricks.animation.grasping.grasps import Grasp
from animatricks.animation.grasping.profiles import RESTING
from animatricks.core.maths import Array, curves, quat, vec
from animatricks.core.model.body import SIDES, Body, RigPose

_RAISED = np.radians([(-42, 8, 0), *[(-28, 4, 2)] * 4]).T[..., None]  # angles (3, digits, 1)
_LOOKED_AT = [2, 4, 6]  # the spheres at the ends of the bones
_HAND = 0.45  # arms from the wrist, within which all of a hand is


def with_fingers_clear(
    body: Body, pose: RigPose, instants: Array, times: Array, solids: Sequence[ArmObstacle], grasps: Sequence[Grasp]
) -> RigPose:
    """The pose at `instants`, which include the `times` of the solids' frames."""
    if not solids:
        return pose
    looks = np.flatnonzero(np.round(times * AVOIDANCE_RATE) % (AVOIDANCE_RATE // RESTING.rate) == 0)
    for side in SIDES if len(looks) else ():
        digits = digits_of(body, side)
        raised = quat.from_rotvec(turns_of(side, _RAISED).astype(np.float32))
        lifts = _lifts(body, digits, raised, pose, np.searchsorted(instants, times[looks]), looks, solids)
        if not lifts.any():
            continue
        lifts = convolve1d(maximum_filter1d(lifts, 3), [0.25, 0.5, 0.25])
        shares = curves.interpolate(times[looks], lifts, instants)
        for grasp in grasps:  # a handle's mesh is finer than its boxes
            if grasp.side == side and not grasp.is_carried:
                shares = shares * (1 - grasp.weight(instants))
        if len(index := np.flatnonzero(shares.any(0))):
            pose = digits.posed(pose, index, quat.slerp(digits.local_in(pose, index), raised, shares[:, index]))
    return pose


def _lifts(
    body: Body, digits: Digits, raised: Array, pose: RigPose, index: Array, looks: Array, solids: Sequence[ArmObstacle]
) -> Array:
    """Shares (digits, N) of the way to `raised`, at the pose's instants `index`, which are the solids' `looks`."""

    def depths(spheres: Array, which: Array) -> Array:
        """In finger radii, (digits, n)."""
        points, wrist = spheres[:, _LOOKED_AT].reshape(3, -1, len(which)), digits.wrist_in(pose, index[which])[0]
        gaps = gaps_to(solids, points, looks[which], wrist, _HAND * body.arm, float(digits.radii.max()))
        gaps = np.minimum(gaps, _gaps_to_thigh(body, digits.side, pose, index[which], points))
        return np.asarray((1 - RESTING.press - gaps.reshape(-1, 5, len(which)) / digits.radii).clip(0).sum(0))

    lifts = np.zeros((5, len(index)), np.float32)
    is_in = depths(digits.spheres(digits.joints_in(pose, index)), np.arange(len(index))) > 0
    if len(sunk := np.flatnonzero((is_in & digits.jointed.any(0)).any(0))):
        shares, count = np.array(RESTING.lifts, np.float32), len(RESTING.lifts)
        local = quat.slerp(np.tile(digits.local_in(pose, index[sunk]), count), raised, shares.repeat(len(sunk)))
        tiled = np.tile(sunk, count)
        left = depths(digits.spheres(digits.chained(digits.wrist_in(pose, index[tiled]), local)), tiled)
        lifts[:, sunk] = shares[(left.reshape(5, count, -1) + RESTING.lift_cost * shares[:, None]).argmin(1)]
    return lifts


def _gaps_to_thigh(body: Body, side: str, pose: RigPose, index: Array, points: Array) -> Array:
    """From points (3, P, N) to the top of the thigh on their own side, while that is raised."""
    hip, knee = (pose.positions[side + part].take(index, 1)[:, None] for part in ("UpperLeg", "LowerLeg"))
    bone = knee - hip
    along = (vec.dot(points - hip, bone) / vec.dot(bone, bone)).clip(0, 1)
    middle = body.marks[f"{side}Thigh"][2] - (body.joints[f"{side}UpperLeg"][2] + body.joints[f"{side}LowerLeg"][2]) / 2
    offsets = points - hip - bone * along
    gaps = vec.length(offsets) - middle * (1 + RESTING.taper * (0.5 - along))
    return np.where((vec.unit(bone)[1] > -RESTING.lap_slope) & (offsets[1] > 0), gaps, np.inf)
