"""Rests a body that kneels, crawls or lies on the floor. Its girth is not that of whoever the clip was made for."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from animatricks.animation.ik.limbs import refolded
from animatricks.animation.ik.profiles import FLOOR
from animatricks.animation.ik.rig import TRUNK, Rig
from animatricks.animation.timeline import ARM, DIGITS, LEG, SPINE
from animatricks.core.maths import Array, Vec3, curves, quat, vec
from animatricks.core.model.body import SIDES, Body
from animatricks.core.model.terrain import Terrain


def _round_about(rig: Rig, terrain: Terrain | None) -> Terrain | None:
    """Without the floors overhead."""
    return terrain and terrain.below(rig.positions["hips"][1] + FLOOR.overhead * rig.body.leg)


def _above(terrain: Terrain | None, points: Array) -> Array:
    return np.asarray(points[1] - terrain.heights(points[0], points[2]) if terrain else points[1], points.dtype)


def _skin_of(body: Body, role: str) -> Array:
    return np.c_[body.hulls[role], body.hulls["hair"]] if role == "head" and "hair" in body.hulls else body.hulls[role]


def _lowest_skin(rig: Rig, terrain: Terrain | None, *roles: str) -> Array:
    """The height (T,) over the ground of the lowest skin that these placed joints carry; 1 km if they carry none."""
    lowest = np.full(rig.positions["hips"].shape[1], 1e3, np.float32)
    for role in (role for role in roles if rig.body.hulls[role].size):
        offsets = _skin_of(rig.body, role) - vec.column(rig.body.joints[role])
        if terrain:
            position, rotation = rig.frame(role)
            heights = _above(terrain, quat.carry(position[:, None], rotation[:, None], offsets[..., None]))
        else:
            heights = rig.positions[role][1] + quat.heights(rig.rotations[role], offsets)
        lowest = np.minimum(lowest, heights.min(0))
    return lowest


def rest_trunk(rig: Rig, terrain: Terrain | None, settling: Array, rising: Array | float = 1.0) -> Array:
    """Raise or lower the hips until trunk or knees just touch, then bend the spine to keep the head above the floor.

    The legs must be placed, and have to be solved again afterwards. `settling` (T,) is 0 where it may not sink, and
    `rising` where it may not rise. Gives the `settling` for another pass, which must not close a gap that this one
    has half left, or a body that gets up would come off the floor with a jerk.
    """
    terrain = _round_about(rig, terrain)
    gap = _lowest_skin(rig, terrain, "hips", *SPINE, *(role for side in SIDES for role in LEG[side][:2]))
    near = curves.ramp(gap / rig.body.leg, FLOOR.clear, FLOOR.resting)
    closed = gap * np.where(gap > 0, settling * near, rising)
    rig.positions["hips"] = rig.positions["hips"] - vec.stack(0.0, closed, 0.0)
    rig.place(TRUNK)
    for role, share in (("neck", FLOOR.neck_share), ("spine", 1.0), ("spine", 1.0)):
        if role in rig.body.roles and (depth := (-_lowest_skin(rig, terrain, "head")).clip(0)).any():
            skull = rig.carried("head", vec.as_tuple(rig.body.hulls["head"].mean(1)))
            lever = ((rig.positions["head"] + skull) / 2 - rig.positions[role]) * vec.column((1, 0, 1))
            reach = np.maximum(vec.dot(lever, lever), (FLOOR.least_lever * rig.body.leg) ** 2)
            turn = vec.cross(lever, vec.column(vec.Y)) * share * depth / reach
            rig.aim(role, quat.multiply(quat.from_rotvec(turn), rig.rotations[role]))
            rig.place(TRUNK)
    return np.asarray(settling * near**4)


def knee_skin(rig: Rig, side: str) -> Array:
    """(3, points, T) round a bent knee."""
    position, rotation = rig.frame(shin := LEG[side][1])
    offsets = np.c_[rig.body.hulls[f"{side}Knee"] - vec.column(rig.body.joints[shin]), np.zeros(3, np.float32)]
    return quat.carry(position[:, None], rotation[:, None], offsets[..., None])


def knee_gap(rig: Rig, terrain: Terrain | None) -> Array:
    """Metres (T,) from the ground to the lower of two bent knees."""
    return np.asarray(np.minimum(*(_above(_round_about(rig, terrain), knee_skin(rig, x)).min(0) for x in SIDES)))


def rest_arm(rig: Rig, terrain: Terrain | None, side: str) -> None:
    """Lift a placed hand, its fingers and its elbow out of the floor."""
    body, (_, upper, lower, hand), terrain = rig.body, ARM[side], _round_about(rig, terrain)
    if min(_above(terrain, rig.positions[role]).min() for role in (lower, hand)) > FLOOR.wrist_clear * body.leg:
        return
    rig.place(DIGITS[side])
    lowest = _lowest_skin(rig, terrain, hand)
    for last in (role for role in DIGITS[side] if role.endswith("Distal") and role in body.roles):
        bone = np.subtract(body.joints[last], body.joints[rig.parent(last)])
        tip = rig.carried(last, vec.as_tuple(body.joints[last] + bone))
        lowest = np.minimum(
            lowest,
            np.minimum(_above(terrain, tip), _above(terrain, rig.positions[last])) - FLOOR.finger_radius * body.leg,
        )
    move_end(rig, (upper, lower, hand), vec.stack(0.0, (-lowest).clip(0), 0.0), vec.Z)

    girth = np.ptp(body.hulls[lower][1]) / 2 if body.hulls[lower].size else 0.0
    if (
        depth := np.maximum(girth - _above(terrain, rig.positions[lower]), -_lowest_skin(rig, terrain, lower)).clip(0)
    ).any():
        bone, held = rig.positions[lower] - rig.positions[upper], [rig.rotations[role] for role in (lower, hand)]
        turn = quat.between(bone, bone + vec.stack(0.0, FLOOR.elbow_gain * depth, 0.0))
        for role, rotation in zip((upper, lower, hand), (quat.multiply(turn, rig.rotations[upper]), *held)):
            rig.aim(role, rotation)


def move_end(rig: Rig, limb: Sequence[str], shift: Array, folding: Vec3) -> None:
    """Move the end of a placed limb of three joints by `shift` (3, T). When straight, it folds that way."""
    if not shift.any():
        return
    held = rig.rotations[limb[2]]
    top, middle, tip = (rig.positions[role] for role in limb)
    bones = middle - top, tip - middle
    moved = refolded(bones, quat.rotate(rig.rotations[limb[0]], folding), shift)
    turned = [quat.multiply(quat.between(old, new), rig.rotations[x]) for x, old, new in zip(limb, bones, moved)]
    for role, rotation in zip(limb, (*turned, held)):
        rig.aim(role, rotation, curves.ramp(vec.length(shift), 0.0, 0.005))
