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

_RAISED_ANGLES = np.radians([(-42, 8, 0), *[(-28, 4, 2)] * 4]).T[..., None]  # (3, digits, 1)
_RAISED = {side: quat.from_rotvec(turns_of(side, _RAISED_ANGLES).astype(np.float32)) for side in SIDES}
_LOOKED_AT = [2, 4, 6]  # the spheres at the ends of the bones
_EASE = np.array([1, 2, 3, 4, 5, 4, 3, 2, 1], np.float32) / 25  # over successive times
_HAND = 0.45  # arms from the wrist, within which all of a hand is


def with_fingers_clear(
    body: Body, pose: RigPose, instants: Array, times: Array, solids: Sequence[ArmObstacle], grasps: Sequence[Grasp]
) -> RigPose:
    """The pose at `instants`, which include the `times` of the solids' frames."""
    if not solids:
        return pose
    for side in SIDES:
        is_handling = _is_handling(times, [each for each in grasps if each.side == side])
        is_due = np.round(times * AVOIDANCE_RATE) % (AVOIDANCE_RATE // RESTING.rate) == 0
        if not len(looks := np.flatnonzero(is_due | is_handling)):
            continue
        digits = digits_of(body, side)
        lifts = _lifts(body, digits, pose, np.searchsorted(instants, times[looks]), looks, is_handling[looks], solids)
        if not lifts.any():
            continue
        lifts = maximum_filter1d(curves.interpolate(times[looks], lifts, times), len(_EASE))
        shares = curves.interpolate(times, convolve1d(lifts, _EASE), instants)
        for grasp in grasps:  # a handle's mesh is finer than its boxes
            if grasp.side == side and not grasp.is_carried:
                shares = shares * (1 - grasp.weight(instants))
        if len(index := np.flatnonzero(shares.any(0))):
            pose = digits.posed(pose, index, quat.slerp(digits.local_in(pose, index), _RAISED[side], shares[:, index]))
    return pose


def _is_handling(times: Array, grasps: Sequence[Grasp]) -> Array:
    """While the hand takes hold or lets go. Its fingers then move fast, and close to things."""
    moments = np.array([[each.start, each.end] for each in grasps]).reshape(-1, 1)
    return np.asarray((np.abs(times - moments) < RESTING.handling).any(0))


def _lifts(
    body: Body, digits: Digits, pose: RigPose, index: Array, looks: Array, sweeps: Array, solids: Sequence[ArmObstacle]
) -> Array:
    """Shares (digits, N) of the way to raised, at the pose's instants `index`, which are the solids' `looks`.

    Where it `sweeps` (N,), a digit comes down from raised, and stops on the first thing in its way.
    """

    def depths(spheres: Array, which: Array) -> Array:
        """In finger radii, (digits, n)."""
        points, wrist = spheres[:, _LOOKED_AT].reshape(3, -1, len(which)), digits.wrist_in(pose, index[which])[0]
        gaps = gaps_to(solids, points, looks[which], wrist, _HAND * body.arm, float(digits.radii.max()))
        gaps = np.minimum(gaps, _gaps_to_thigh(body, digits.side, pose, index[which], points))
        return np.asarray((1 - RESTING.press - gaps.reshape(-1, 5, len(which)) / digits.radii).clip(0).sum(0))

    lifts = np.zeros((5, len(index)), np.float32)
    is_in = depths(digits.spheres(digits.joints_in(pose, index)), np.arange(len(index))) > 0
    if len(sunk := np.flatnonzero(sweeps | (is_in & digits.jointed.any(0)).any(0))):
        shares, count, raised = np.array(RESTING.lifts, np.float32), len(RESTING.lifts), _RAISED[digits.side]
        local = quat.slerp(np.tile(digits.local_in(pose, index[sunk]), count), raised, shares.repeat(len(sunk)))
        tiled = np.tile(sunk, count)
        left = depths(digits.spheres(digits.chained(digits.wrist_in(pose, index[tiled]), local)), tiled)
        left = left.reshape(5, count, -1)
        has_room = left[:, -1:] == 0  # before a door, a finger that straightened would be in it
        left = np.where(sweeps[sunk] & has_room, np.maximum.accumulate(left[:, ::-1], 1)[:, ::-1], left)
        lifts[:, sunk] = shares[(left + RESTING.lift_cost * shares[:, None]).argmin(1)]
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
