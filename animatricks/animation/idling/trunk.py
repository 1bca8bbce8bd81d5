"""The pelvis and trunk of a pose: over the feet when standing, and between backrest and table when seated."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from animatricks.animation.idling.keys import Key, Values
from animatricks.animation.idling.legs import Feet, ankle_of
from animatricks.animation.idling.profiles import LEG_POSE, TABLE_TOP, TRUNK_POSE
from animatricks.animation.idling.repertoire import Variant
from animatricks.animation.idling.spot import Spot, hips_to_pivot
from animatricks.animation.idling.table_top import lowest_shoulders
from animatricks.animation.ik import Rig
from animatricks.animation.timeline import SEATED_TILT, SPINE
from animatricks.core.maths import Array, quat, vec
from animatricks.core.model.body import SIGN, opposite
from animatricks.core.model.idle_pose import ARMS, LEGS, WORKING

STIRS = f"stir.{LEGS}", f"stir.{ARMS}"  # tracks
_NONE = np.zeros(3)
_BENDING = "hips", *SPINE


def _turns(variant: Variant) -> dict[str, Array]:
    """Rotation vectors (3,) by role."""
    mirror = np.array([1, -1, -1] if variant.mirrored else [1, 1, 1])
    turns = {
        role: np.radians(variant.figures.get(role, _NONE)) * mirror
        for role in ("hips", "spine", "chest", "neck", "head")
    }
    return turns | dict.fromkeys(("chest", "upperChest"), turns["chest"] / 2)


def stir_key(part: str, side: str, time: float, seconds: float, random: np.random.Generator) -> Key:
    """The trunk and the head take part in a limb's change of pose: they dip, turn to that side and lean off it."""
    sizes = random.uniform(*TRUNK_POSE.stir_sizes, (len(TRUNK_POSE.stir), 3)) * (1, SIGN[side], SIGN[side])
    turns = {role: np.radians(turn) * size for (role, turn), size in zip(TRUNK_POSE.stir, sizes)}
    return Key(f"stir.{part}", time, seconds, {}, {role: (1.6 * turn, turn) for role, turn in turns.items()})


def shift_of(spot: Spot, variant: Variant) -> Array:
    x, z = variant.figures.get("shift", (0.0, 0.0))
    return np.asarray(np.array([-x if variant.mirrored else x, 0.0, z]) * spot.size)


def _slack(spot: Spot, feet: Feet, turn: Array, shift: Array) -> dict[str, float]:
    """How far each hip could rise before its leg is straight."""
    body, slack = spot.body, {}
    position, rotation = spot.hips(turn[:, None], shift[:, None])
    for side, foot in feet.items():
        hip = quat.carry(position, rotation, np.subtract(body.joints[f"{side}UpperLeg"], body.joints["hips"]))
        x, y, z = (hip - ankle_of(body, side, foot))[:, 0].tolist()
        slack[side] = math.sqrt(max((LEG_POSE.straightest * body.leg) ** 2 - x**2 - z**2, 0.0)) - y
    return slack


def standing_trunk(spot: Spot, variant: Variant, feet: Feet, shift: Array) -> Values:
    """The pelvis tilts until the leg that bears the weight is the straighter, and the spine makes up for that.

    The arms hang as they would from an upright trunk, and clear of a hip that is pushed out.
    """
    turns, joints = _turns(variant), spot.body.joints
    slack, bears = _slack(spot, feet, turns["hips"], shift), "right" if variant.mirrored else "left"
    lacking = (slack[bears] - slack[opposite(bears)]) / (2 * joints["leftUpperLeg"][0])
    tilt = np.array([0.0, 0.0, SIGN[bears] * np.clip(lacking, 0.0, LEG_POSE.most_tilt)])
    turns |= {"hips": turns["hips"] + tilt, "spine": turns["spine"] - 0.8 * tilt, "chest": turns["chest"] - 0.4 * tilt}
    shift = shift + np.array([0.0, LEG_POSE.rise * spot.size, 0.0])
    shoulders = joints["leftUpperArm"][1]
    total = sum(turns[role] for role in _BENDING)
    aside = -sum(
        turns[role][2] * (shoulders - joints["leftUpperLeg" if role == "hips" else role][1]) for role in _BENDING
    )
    values = turns | {"shift": shift}
    for side, sign in SIGN.items():
        out = max(-sign * aside, 0.0) / spot.body.arm + 0.3 * max(-sign * turns["hips"][2], 0.0)
        values[f"{side}UpperArm"] = np.array([-1, 0, -1]) * total + (0, 0, sign * out)
    return values


def _stays_on_seat(spot: Spot, top: float, shift: Array) -> bool:
    """Whether the seat goes on ahead of a pelvis that has slid. Someone who perches on its edge cannot slouch."""
    x, _, z = spot.pelvis[:, 0] + shift
    ahead = vec.column((x, top, z + TRUNK_POSE.seat_ahead * spot.size))
    return bool(spot.room.gaps(ahead, 2 * TRUNK_POSE.on_seat)[0] < TRUNK_POSE.on_seat)


def _shoulder_height(rig: Rig, side: str) -> Array:
    return np.asarray(rig.carried("upperChest", rig.body.joints[f"{side}UpperArm"])[1])


def seated_trunk(spot: Spot, variant: Variant, busy: Sequence[str]) -> Values | None:
    """What is added to the way that it sat down; None if there is no room for it, or no backrest for it to lean on.

    `busy` are the sides whose hands are reaching.
    """
    performer, body, turns, shift = spot.performer, spot.body, _turns(variant), shift_of(spot, variant)
    seat = spot.pelvis[1, 0] - (body.joints["leftUpperLeg"][1] - body.marks["seat"][1])
    if shift[2] > TRUNK_POSE.least_slide * spot.size and not _stays_on_seat(spot, seat, shift):
        return None
    roll = np.radians(TRUNK_POSE.most_roll)
    beyond = turns["hips"][2] - np.clip(turns["hips"][2], -roll, roll)
    turns["hips"], turns["spine"] = turns["hips"] - (0, 0, beyond), turns["spine"] + (0, 0, beyond)
    for role in _BENDING:
        turns[role] = (
            turns[role] - quat.to_rotvec(quat.multiply(spot.local[role], quat.inverse(performer.resting(role))))[:, 0]
        )
    tilts = vec.stack(np.radians(TRUNK_POSE.tilts), 0.0, 0.0)
    tried = {role: turn[:, None] for role, turn in turns.items()} | {"shift": shift[:, None]}
    tried["hips"] = tried["hips"] + tilts
    rig = spot.rig(tried)

    def skin(role: str, hull: str) -> Array:
        offsets = (body.hulls[hull] - vec.column(body.joints[role]))[..., None]
        return np.asarray(rig.positions[role][:, None] + quat.rotate(rig.rotations[role][:, None], offsets))

    points = np.concatenate([skin(role, role)[:, ::2] for role in (*SPINE, "head")], 1)
    gaps = np.where(points[1] > spot.pelvis[1] + 0.1 * spot.trunk, spot.room.gaps(points, 2 * TRUNK_POSE.touching), 1.0)
    behind = points[2] < rig.positions["spine"][2]
    leans = np.where(behind, gaps, 1.0).min(0) < TRUNK_POSE.touching
    _, up, ahead = rig.positions["neck"] - spot.pelvis - shift[:, None]
    pitch = np.degrees(np.arctan2(ahead, up))
    fits = gaps.min(0) > -TRUNK_POSE.press * spot.size
    fits &= leans | ((pitch > TRUNK_POSE.unsupported) & ("back" not in variant.pose.contacts))
    heights = {side: _shoulder_height(rig, side) for side in SIGN}
    fits &= (sum(heights.values()) / 2 > spot.table + lowest_shoulders(body) + TABLE_TOP.soft) | (
        pitch < TRUNK_POSE.upright
    )
    if spot.is_working:  # an arm that works under a dropped shoulder would have its elbow in the table
        fits &= pitch > TRUNK_POSE.upright
        for side in busy:
            fits &= heights[side] > _shoulder_height(spot.rig({}), side) - TRUNK_POSE.working_drop * spot.size
    if not fits.any():
        return None
    best = int(fits.argmax())
    turns["hips"] = turns["hips"] + tilts[:, best]
    # A pelvis that rolls back would take the buttocks down into the seat.
    behind_hips = body.hulls["hips"][1] > body.joints["leftUpperLeg"][1] - 0.1 * spot.trunk
    shift[1] = max(seat - skin("hips", "hips")[1, behind_hips, best].min(initial=np.inf), 0.0)
    eased = TRUNK_POSE.rolling_up * max(-turns["hips"][0], 0.0) * spot.size + TRUNK_POSE.sliding_up * max(shift[2], 0.0)
    shift[1] = max(shift[1], eased) + TRUNK_POSE.tilting_up * abs(turns["hips"][2]) * spot.size
    shift[1] -= _tipped_up(spot)
    flags = {"table": np.array([1.0, spot.table, spot.edge])} if spot.table else {}
    flags |= {WORKING: np.ones(1)} if spot.is_working else {}
    nodding = sum(turn[0] for turn in turns.values())
    for role in ("neck", "head"):
        turns[role] = turns[role] - (TRUNK_POSE.head_level * nodding / 2, 0, 0)
    return turns | {"shift": shift, "forward": np.array([float(pitch[best] > 0 or nodding > TRUNK_POSE.bowed)])} | flags


def _tipped_up(spot: Spot) -> float:
    """Metres by which a clip that leans the pelvis has lifted the hip joints. It turns about the rig's `hips` joint."""
    to_pivot = hips_to_pivot(spot.body)
    lean = max(float(quat.to_rotvec(spot.local["hips"])[0, 0]), SEATED_TILT)
    sat, leant = quat.heights(quat.about(vec.X, np.array([SEATED_TILT, lean])), to_pivot)[0]
    return float(leant - sat)
