"""Whether a mapping agrees with the skeleton's geometry. Places are (3, nodes), in any units and axes."""

from __future__ import annotations

from collections.abc import Collection
from itertools import pairwise

import numpy as np

from animatricks.core.maths import Array, vec
from animatricks.core.model.body import BIPED, SIDES, opposite
from animatricks.core.model.hierarchy import ancestors, children
from animatricks.core.model.skeleton import Skeleton

_LIMBS = (("UpperLeg", "LowerLeg", "Foot"), ("UpperArm", "LowerArm", "Hand"))
_LEG_PARTS = ("UpperLeg", "LowerLeg", "Foot", "Toes")
_MOST_UNEVEN, _MOST_LOPSIDED = 4.0, 1.7  # ratios of length: of a limb's two bones, and of the two sides


def first_fault(skeleton: Skeleton, places: Array, roles: dict[str, int], trusted: Collection[str] = ()) -> str:
    """Empty if there is none. Proportions are not held against a limb with a role that is `trusted`."""

    def named(role: str) -> str:
        return f"{role} ('{skeleton.names[roles[role]]}')"

    def length(start: str, end: str) -> float:
        return float(vec.length(places[:, roles[start]] - places[:, roles[end]]))

    for role, node in roles.items():
        if other := next((other for other in roles if other != role and roles[other] == node), None):
            return f"{named(role)} is also {other}"
    hung = [("spine", "head"), *((side + limb[0], side + limb[1]) for side in SIDES for limb in _LIMBS)]
    for upper, lower in hung:
        if roles[upper] not in ancestors(skeleton, roles[lower]):
            return f"{named(lower)} does not hang from {named(upper)}"
    for limb in _LIMBS:
        if any(side + part in trusted for side in SIDES for part in limb):
            continue
        bones = np.array([[length(side + start, side + end) for start, end in pairwise(limb)] for side in SIDES])
        for side, (upper_bone, lower_bone) in zip(SIDES, bones):
            if not (upper_bone and lower_bone):
                start, end = limb[:2] if lower_bone else limb[1:]
                return f"{side + start} and {side + end} are at the same place"
            if not 1 / _MOST_UNEVEN < upper_bone / lower_bone < _MOST_UNEVEN:
                return f"{named(side + limb[1])} is nowhere near the middle of its limb"
        if bones.sum(1).max() > _MOST_LOPSIDED * bones.sum(1).min():
            return f"the limbs of {named('left' + limb[0])} and {named('right' + limb[0])} differ too much in length"
    if roles["spine"] not in ancestors(skeleton, roles["leftUpperArm"]) and roles["spine"] in ancestors(
        skeleton, roles["leftUpperLeg"]
    ):
        return f"{named('leftUpperLeg')} hangs from the spine, and {named('leftUpperArm')} does not"
    return ""


def on_all_fours(places: Array, roles: dict[str, int]) -> bool:
    """Whether arms and legs all hang one way, across the trunk."""
    at = {role: places[:, node] for role, node in roles.items()}
    leg, arm = (vec.unit(at[f"left{limb[2]}"] - at[f"left{limb[0]}"]) for limb in _LIMBS)
    return bool(arm @ leg > 0.8 and abs(arm @ vec.unit(at["leftUpperArm"] - at["leftUpperLeg"])) < 0.45)


def with_true_sides(skeleton: Skeleton, places: Array, roles: dict[str, int]) -> tuple[dict[str, int], list[str]]:
    """The roles with left and right swapped wherever the toes, or the user's `facing`, show them wrong; and notes."""
    if any(role not in roles for role in BIPED.required):
        return roles, []
    at = {role: places[:, node] for role, node in roles.items()}
    up, left = vec.unit(at["head"] - at["hips"]), vec.unit(at["leftUpperLeg"] - at["rightUpperLeg"])
    forward = vec.unit(vec.cross(left, up))
    if any(vec.dot(vec.unit(at[f"{side}UpperLeg"] - at[f"{side}Foot"]), up) < 0.7 for side in SIDES):
        return roles, []  # a pose that is no stance shows nothing

    def points_back(side: str) -> bool:
        foot = roles[f"{side}Foot"]
        tips = [roles[f"{side}Toes"]] if f"{side}Toes" in roles else children(skeleton, foot)
        return bool(tips and vec.dot(vec.unit(places[:, tips[0]] - places[:, foot]), forward) < -0.4)

    facing = skeleton.corrected.facing
    legs = bool(forward @ facing < -0.5) if facing else all(points_back(side) for side in SIDES)
    arms = legs != bool(vec.dot(vec.unit(at["leftUpperArm"] - at["rightUpperArm"]), left) < -0.5)
    swapped = {
        opposite(role) if (legs if role.endswith(_LEG_PARTS) else arms) else role: node for role, node in roles.items()
    }
    return swapped, [
        f"the {name} have left and right swapped" for name, wrong in (("legs", legs), ("arms", arms)) if wrong
    ]
