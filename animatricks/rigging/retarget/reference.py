"""The pose in a clip that stands for the T-pose, and which way is up."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from animatricks.core.errors import Source
from animatricks.core.maths import Array, quat, vec
from animatricks.core.model.body import SIDES
from animatricks.core.model.clip import Clip
from animatricks.core.model.hierarchy import rest_matrices
from animatricks.core.model.skeleton import Conventions, Skeleton, rotations_of
from animatricks.rigging.skeleton import (
    ByRole,
    bone_tips,
    check_limbs,
    snap,
    standing_rotation,
    t_pose_turns,
    turned_places,
    upright,
)

_CALIBRATION_JUMP = math.radians(25)  # of some limb, between the first two frames
_CALIBRATION_STEP = 0.1  # seconds; keys further apart than this are poses, not frames of a capture
_STRIDING = 0.3  # legs by which one foot is ahead of or above the other
_SMEAR_SECONDS = 0.25
_INHUMAN_SPEED, _HUMAN_SPEED = math.radians(1200), math.radians(300)  # of a limb, a second
_TALLEST_SHARE = 0.2


@dataclass(frozen=True, eq=False)
class ReferencePose:
    pose: Skeleton  # the stance that it was taken from
    rotations: ByRole  # (4,) each joint's own axes in the T-pose, facing +Z with Y up
    joints: ByRole  # (3,) in that T-pose, in the file's units
    to_y_up: Array  # (4,) turns the file's space so that Y is up
    first_frame: int  # after any calibration frames
    stage: Array | None  # (3,) midway between the resting ankles, if the rig was animated where it stands on y = 0

    @property
    def leg(self) -> float:
        return _leg(self.joints)


def _leg(at: ByRole) -> float:
    return float(vec.length(at["leftUpperLeg"] - at["leftLowerLeg"]) + vec.length(at["leftLowerLeg"] - at["leftFoot"]))


def _ankles(at: ByRole) -> Array:
    return np.asarray((at["leftFoot"] + at["rightFoot"]) / 2)


def find_reference(clip: Clip, roles: dict[str, int], frames: Array, source: Source | None) -> ReferencePose:
    """`frames` are the clip's `clip_matrices`.

    The reference is the calibration frame, or else the rest pose, or, where that is no stance (all bones along one
    axis, say), the average of the frames in which the actor is tallest.
    """
    moving = {role: frames[node, :, :3, 3].T for role, node in roles.items()}
    first_frame = _calibration_frames(clip.times, moving)
    calibrated = first_frame > 0
    rest = _places(clip.bound or clip.skeleton, roles)
    rests_standing = not calibrated and _is_stance(rest)
    if rests_standing:
        pose = clip.bound or clip.skeleton
    else:
        pose = _mean_pose(clip, roles["hips"], np.array([0]) if calibrated else _tallest_frames(moving))
    at = _places(pose, roles)
    check_limbs(at, source)
    stand = standing_rotation(
        at,
        clip.skeleton.corrected if rests_standing or calibrated else Conventions(),
        None if rests_standing or calibrated else vec.unit(at["head"] - _ankles(at)),
    )

    world = rest_matrices(pose)
    tips = {role: quat.rotate(stand, tip) for role, tip in bone_tips(pose, roles, world).items()}
    at = {role: quat.rotate(stand, place) for role, place in at.items()}
    turns = t_pose_turns(at, tips)
    axes = rotations_of(world)
    joints = turned_places(at, turns)
    stage = _ankles(joints)
    stage[1] = min(at["leftFoot"][1], at["rightFoot"][1])
    on_floor = rests_standing and -0.02 < stage[1] / _leg(at) < 0.4
    up = clip.skeleton.corrected.up or _up(moving, stand, rests_standing or calibrated)
    return ReferencePose(
        pose=pose,
        rotations={role: quat.multiply(turns[role], stand, axes[:, node]) for role, node in roles.items()},
        joints=joints,
        to_y_up=stand if on_floor else upright(up, None),
        first_frame=first_frame,
        stage=stage if on_floor else None,
    )


def _places(skeleton: Skeleton, roles: dict[str, int]) -> ByRole:
    world = rest_matrices(skeleton)
    return {role: world[node, :3, 3] for role, node in roles.items()}


def _is_stance(at: ByRole) -> bool:
    up, left = vec.unit(at["head"] - at["hips"]), vec.unit(at["leftUpperLeg"] - at["rightUpperLeg"])
    stands = all(vec.dot(vec.unit(at[f"{side}UpperLeg"] - at[f"{side}Foot"]), up) > 0.6 for side in SIDES)
    toes = [side for side in SIDES if f"{side}Toes" in at]
    ahead = all(vec.dot(vec.unit(at[f"{side}Toes"] - at[f"{side}Foot"]), vec.cross(left, up)) > 0.2 for side in toes)
    return bool(stands and ahead and vec.dot(vec.unit(at["leftLowerArm"] - at["rightLowerArm"]), left) > 0.7)


def _calibration_frames(times: Array, moving: ByRole) -> int:
    """How many frames to drop: a T-pose from which the take jumps, and any that a filter has smeared it into."""
    if len(times) < 3 or times[1] > _CALIBRATION_STEP:
        return 0
    at = {role: places[:, 0] for role, places in moving.items()}
    left = vec.unit(at["leftUpperLeg"] - at["rightUpperLeg"])
    spread = all(
        abs(vec.dot(vec.unit(at[f"{side}Hand"] - at[f"{side}UpperArm"]), left)) > math.cos(math.radians(20))
        for side in SIDES
    )
    strides = vec.length(vec.reject(at["leftFoot"] - at["rightFoot"], left)) > _STRIDING * _leg(at)
    if strides or not (spread and _is_stance(at)):
        return 0
    count = max(3, int(np.searchsorted(times, _SMEAR_SECONDS)))
    bones = [(side + a, side + b) for side in SIDES for a, b in (("UpperArm", "Hand"), ("UpperLeg", "Foot"))]
    limbs = vec.unit(np.stack([moving[end][:, :count] - moving[start][:, :count] for start, end in bones], 1))
    steps = np.arccos(np.clip(vec.dot(limbs[..., 1:], limbs[..., :-1]), -1, 1)).max(0)
    if steps[0] > max(_CALIBRATION_JUMP, 3 * steps[1]):
        return 1
    speeds = steps / np.diff(times[:count])
    return int(np.argmax(speeds < _HUMAN_SPEED)) if speeds[0] > _INHUMAN_SPEED else 0


def _tallest_frames(moving: ByRole) -> Array:
    tall = sum(vec.length(moving["head"] - moving[f"{side}Foot"]) for side in SIDES)
    order = np.argsort(-np.asarray(tall), kind="stable")
    return order[: 1 + int(_TALLEST_SHARE * len(order))]


def _mean_pose(clip: Clip, hips: int, frames: Array) -> Skeleton:
    """The hips and what is above them come from the first of the frames, as headings have no useful mean."""
    translations, rotations = clip.skeleton.translations.astype(float), clip.skeleton.rotations.astype(float)
    for node, values in clip.curves.translations.items():
        translations[:, node] = values[:, frames[0]]
    for node, values in clip.curves.rotations.items():
        keys = values[:, frames if node > hips else frames[:1]]
        rotations[:, node] = vec.unit((keys * np.sign(keys[:, 0] @ keys)).sum(1))
    return replace(clip.skeleton, translations=translations, rotations=rotations)


def _up(moving: ByRole, stand: Array, trust_pose: bool) -> Array:
    """The reference pose's up, since the actor may be lying down, unless the floor clearly faces another way."""
    rise = vec.unit(moving["head"] - _ankles(moving)).mean(1)
    acted, posed = snap(rise, 90), snap(quat.rotate(quat.inverse(stand), vec.Y), 90)
    if not trust_pose:
        return acted
    leg = _leg({role: places[:, 0] for role, places in moving.items()})

    def off_floor(up: Array) -> float:
        return float(np.median(np.abs(np.min([up @ places for places in moving.values()], 0)))) / leg

    return acted if acted @ rise > 0.9 and off_floor(acted) < min(0.2, off_floor(posed)) else posed
