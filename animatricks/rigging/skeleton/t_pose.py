"""From any standing pose to the T-pose, as a turn for each joint. Everything here faces +Z with Y up."""

from __future__ import annotations

import math
from itertools import pairwise

import numpy as np

from animatricks.core.errors import InputError, Source
from animatricks.core.maths import Array, quat, vec
from animatricks.core.maths.curves import ramp
from animatricks.core.model.body import FINGERS, SIDES, SIGN
from animatricks.core.model.hierarchy import children, parent_role
from animatricks.core.model.skeleton import Conventions, Skeleton
from animatricks.rigging.skeleton.conventions import snap, upright

_THUMB = (0.74, -0.30, 0.60)  # the left thumb's direction
_X, _Y, _Z = np.eye(3)
_STILL = np.array(quat.IDENTITY)

ByRole = dict[str, Array]


def thumb_direction(side: str) -> Array:
    return vec.unit(np.array(_THUMB) * (SIGN[side], 1, 1))


def check_limbs(at: ByRole, source: Source | None) -> None:
    """Refuses a skeleton whose joints lie on top of each other, since it has no directions to go by."""
    bones = [("hips", "head"), ("leftUpperLeg", "rightUpperLeg")]
    for side in SIDES:
        for limb in (("UpperLeg", "LowerLeg", "Foot"), ("UpperArm", "LowerArm", "Hand")):
            bones += [(side + limb[0], side + limb[1]), (side + limb[1], side + limb[2])]
    lengths = [float(vec.length(at[start] - at[end])) for start, end in bones]
    for (start, end), length in zip(bones, lengths):
        if not length > 1e-4 * max(lengths):
            raise InputError(f"{start} and {end} are at the same place", "Give every limb its length.", source)


def standing_rotation(at: ByRole, told: Conventions, up: Array | None = None) -> Array:
    """The rotation that stands a figure up along Y and makes it face +Z. What the user has `told` comes first."""
    up = np.array(told.up) if told.up else up
    if up is None:
        rise = at["head"] - (at["leftFoot"] + at["rightFoot"]) / 2
        up = _Y if vec.unit(rise)[1] > math.cos(math.radians(40)) else snap(rise, 12)
    if told.facing and abs(up @ told.facing) < 0.9:
        return upright(up, told.facing)
    left = vec.unit(vec.reject(at["leftUpperLeg"] - at["rightUpperLeg"], up))
    if not left.any():
        raise InputError("`up` runs from one hip to the other", "Correct or delete it in the .rig.yaml file.")
    left = vec.unit(vec.reject(snap(left, 2), up))
    return quat.inverse(quat.from_axes(left, up, vec.cross(left, up)))


def bone_tips(skeleton: Skeleton, roles: dict[str, int], world: Array) -> ByRole:
    """A point along each hand, foot and finger bone that has no mapped joint after it, where the rig tells."""
    continued = {parent_role(role, roles) for role in roles if "Thumb" not in role}
    continued |= {parent_role(role, roles) for role in roles if "Thumb" in role} - {"leftHand", "rightHand"}
    tips = {}
    for role, node in roles.items():
        if role in continued or not any(part in role for part in ("Hand", "Foot", *FINGERS)):
            continue
        end, line = world[node, :3, 3], [role]
        while len(line) < 3 and (parent := parent_role(line[-1], roles)):
            line.append(parent)
        # The bone that leads to it, and the one before, each in its own joint's axes.
        bones = [np.linalg.pinv(world[roles[b]])[:3] @ world[roles[a], :, 3] for a, b in pairwise(line)]
        least, below = 0.05 * vec.length(end - world[roles[line[1]], :3, 3]), node
        while len(free := [x for x in children(skeleton, below) if x not in roles.values()]) == 1:
            if vec.length(world[below := free[0], :3, 3] - end) > least:  # a helper node may come first
                tips[role] = world[below, :3, 3]
                break
        if role not in tips and role.endswith("Distal") and vec.dot(*map(vec.unit, bones)) > 0.999:
            tips[role] = world[node, :3, :3] @ bones[0] + end  # all its bones run along one local axis
    return tips


def t_pose_turns(at: ByRole, tips: ByRole) -> ByRole:
    """The turn (4,) in the world that takes each role from the given pose to the T-pose."""
    turns = dict.fromkeys(at, _STILL)
    for side in SIDES:
        points = {role.removeprefix(side): place for role, place in at.items() if role.startswith(side)}
        ends = {role.removeprefix(side): place for role, place in tips.items() if role.startswith(side)}
        limbs = _leg(points, ends) | _arm(points, ends, side)
        limbs |= _fingers(points, ends, side, limbs["Hand"])
        turns |= {side + part: turn for part, turn in limbs.items() if part in points}
    return turns


def turned_places(at: ByRole, turns: ByRole) -> ByRole:
    """Where the joints are once each has made its turn. The hips stay."""
    places: ByRole = {}
    for role, place in at.items():
        parent = parent_role(role, at)
        places[role] = place if parent is None else places[parent] + quat.rotate(turns[parent], place - at[parent])
    return places


def _aim(turn: Array, bone: Array, direction: Array) -> Array:
    """The turn, followed by the least swing that lays the bone along the direction."""
    if vec.length(bone) < 1e-12:
        return turn
    return quat.multiply(quat.between(quat.rotate(turn, bone), direction), turn)


def _roll(start: Array, end: Array, axis: Array) -> float:
    """The angle about the axis from one direction to another."""
    start, end = vec.reject(start, axis), vec.reject(end, axis)
    return math.atan2(vec.dot(vec.cross(start, end), axis), vec.dot(start, end))


def _rolled(turn: Array, axis: Array, angle: float) -> Array:
    return quat.multiply(quat.about(axis, angle), turn)


def _straighten(upper: Array, lower: Array, direction: Array, bend: Array) -> tuple[Array, Array, float]:
    """Turns for a limb's two bones, so that it lies along `direction` and would fold towards `bend`.

    Also how far its bend could be trusted to show the hinge, 0 to 1: a slight one is only the limb's shape.
    """
    first = _aim(_STILL, upper, direction)
    folded = vec.unit(quat.rotate(first, lower))
    roll = _roll(folded, bend, direction)
    trust = float(ramp(math.degrees(math.acos(np.clip(vec.dot(folded, direction), -1, 1))), 10, 20))
    trust *= abs(roll) < math.radians(135)  # a limb that is bent backwards is not rolled over
    first = _rolled(first, direction, trust * roll)
    return first, _aim(first, lower, direction), trust


def _leg(at: ByRole, tips: ByRole) -> ByRole:
    shin = at["Foot"] - at["LowerLeg"]
    upper, lower, trust = _straighten(at["LowerLeg"] - at["UpperLeg"], shin, -_Y, -_Z)
    foot = _STILL if vec.unit(shin)[1] < -math.cos(math.radians(30)) else lower  # on the floor, or lifted with the shin
    ahead = quat.rotate(foot, at.get("Toes", tips.get("Foot", at["Foot"])) - at["Foot"])
    yaw = _roll(ahead, _Z, -_Y) if vec.unit(ahead)[2] > 0.2 else 0.0
    foot = _rolled(foot, -_Y, yaw)
    upper, lower = (_rolled(turn, -_Y, (1 - trust) * yaw) for turn in (upper, lower))  # feet turn out from the hip
    return {"UpperLeg": upper, "LowerLeg": lower, "Foot": foot, "Toes": foot}


def _arm(at: ByRole, tips: ByRole, side: str) -> ByRole:
    out = SIGN[side] * _X
    upper, lower, trust = _straighten(at["LowerArm"] - at["UpperArm"], at["Hand"] - at["LowerArm"], out, _Z)
    knuckles = [at[finger + "Proximal"] for finger in list(FINGERS)[1:] if finger + "Proximal" in at]
    middle = at.get("MiddleProximal", np.mean(knuckles, 0) if knuckles else tips.get("Hand", at["Hand"]))
    hand = _aim(lower, middle - at["Hand"], out)
    roll = 0.0
    if len(knuckles) > 1:
        roll = _roll(quat.rotate(hand, knuckles[0] - knuckles[-1]), _Z, out)
    elif thumb := [at["Thumb" + bone] for bone in FINGERS["Thumb"] if "Thumb" + bone in at]:
        roll = _roll(quat.rotate(hand, thumb[-1] - at["Hand"]), thumb_direction(side), out)
        roll *= float(ramp(abs(math.degrees(roll)), 45, 65))  # a thumb shows only roughly where the palm faces
    # A small roll is the slope of the knuckles. A large one is the whole arm's, unless the elbow says otherwise.
    large = roll * float(ramp(abs(math.degrees(roll)), 25, 50))
    return {
        "UpperArm": _rolled(upper, out, large * (1 - trust)),
        "LowerArm": _rolled(lower, out, large * (1 - trust / 2)),
        "Hand": _rolled(hand, out, roll),
    }


def _fingers(at: ByRole, tips: ByRole, side: str, hand: Array) -> ByRole:
    turns = {}
    for finger, bones in FINGERS.items():
        direction = thumb_direction(side) if finger == "Thumb" else SIGN[side] * _X
        chain = [finger + bone for bone in bones if finger + bone in at]
        turn = hand
        for part, following in zip(chain, [*chain[1:], ""]):
            turn = turns[part] = _aim(turn, at.get(following, tips.get(part, at[part])) - at[part], direction)
    return turns
