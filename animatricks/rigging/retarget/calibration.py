"""Corrects a capture's reference pose from what the actor does.

A fitted skeleton's zero pose is only roughly a stance: soles and head are off by a constant tilt, and elbows may hinge
about a slanted axis. Each correction is a constant rotation in the joint's own frame, so the motion is kept.
"""

from __future__ import annotations

import math

import numpy as np

from animatricks.core.maths import Array, quat, vec
from animatricks.core.model.body import SIDES, SIGN
from animatricks.rigging.skeleton import ByRole

_LEAST_SECONDS = 0.5  # a shorter clip is a pose, and has no habits to measure
_MOST_TILT = math.radians(35)  # more than this is acting
_PLANTED_HEIGHT = 0.03  # legs above the ankle's lowest
_PLANTED_SPEED = 0.3  # legs a second
_CLEAR_BEND = math.radians(25)


def calibrate(times: Array, places: ByRole, rotations: ByRole) -> ByRole:
    """World rotations (4, T) of the normalised rig, corrected. `places` (3, T) are in legs, with Y up."""
    if times[-1] < _LEAST_SECONDS:
        return rotations
    upright = _within(places["head"] - places["hips"], 20)
    fixes: ByRole = {role: _levelling(rotations[role], upright) for role in ("neck", "head") if role in rotations}
    for side in SIDES:
        planted = _planted(times, places, side)
        fixes |= {r: _levelling(rotations[r], planted) for r in (f"{side}Foot", f"{side}Toes") if r in rotations}
        forearm = places[f"{side}Hand"] - places[f"{side}LowerArm"]
        roll = _hinge_roll(rotations[f"{side}UpperArm"], forearm, SIGN[side])
        fixes |= dict.fromkeys((f"{side}UpperArm", f"{side}LowerArm"), roll)
    return rotations | {role: quat.multiply(rotations[role], fix) for role, fix in fixes.items()}


def _within(direction: Array, degrees: float) -> Array:
    """Whether it is this near to straight up."""
    return np.asarray(vec.unit(direction)[1] > math.cos(math.radians(degrees)))


def _planted(times: Array, places: ByRole, side: str) -> Array:
    ankle = places[f"{side}Foot"]
    lowest = np.percentile(np.minimum(places["leftFoot"][1], places["rightFoot"][1]), 5)
    slow = vec.length(np.gradient(ankle, times, axis=1)) < _PLANTED_SPEED
    return np.asarray(slow & (ankle[1] < lowest + _PLANTED_HEIGHT) & _within(places[f"{side}LowerLeg"] - ankle, 25))


def _levelling(rotation: Array, frames: Array) -> Array:
    """Makes the joint level, as a rule, in these frames."""
    if frames.sum() < 3:
        return quat.identity()
    up = vec.unit(np.median(quat.rotate(quat.inverse(rotation[:, frames]), vec.Y), axis=1))
    return quat.between(np.array(vec.Y), up) if up[1] > math.cos(_MOST_TILT) else quat.identity()


def _hinge_roll(upper_arm: Array, forearm: Array, sign: float) -> Array:
    """Rolls the arm about its length so that the elbow folds, as a rule, straight forwards."""
    folded = quat.rotate(quat.inverse(upper_arm), vec.unit(forearm))
    bent = sign * folded[0] < math.cos(_CLEAR_BEND)
    if bent.sum() < 3:
        return quat.identity()
    _, up, forward = folded[:, bent].mean(1)
    return quat.about(vec.X, math.atan2(-up, forward))
