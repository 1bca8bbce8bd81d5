"""Proves a mapping by putting the rig through extreme poses, and looking for skin that tears or stays behind."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from animatricks.core.maths import Array, quat, vec
from animatricks.core.model.body import QUADRUPED, SIDES, plan_of
from animatricks.core.model.hierarchy import carriers, parent_role, rest_matrices
from animatricks.core.model.skeleton import Skeleton, world_matrices
from animatricks.rigging.mapping.four_legs import standing_axes
from animatricks.rigging.mapping.roles import Proof
from animatricks.rigging.mapping.skin import SkinParts
from animatricks.rigging.mapping.tears import find_tears
from animatricks.rigging.skeleton import drive

POSES = ("crouch", "left stride", "right stride")
# Degrees in each pose by which a bone swings forwards, or for one that points forwards, upwards.
_SWINGS = {
    "spine": (20, -10, 0),
    "chest": (15, 0, -10),
    "neck": (15, -20, 0),
    "head": (20, -25, 0),
    "leftUpperLeg": (90, 55, -30),
    "leftLowerLeg": (-100, -10, -70),
    "leftFoot": (20, -20, -35),
    "leftUpperArm": (70, -35, 60),
    "leftLowerArm": (30, 10, 110),
    "leftHand": (40, -40, 0),
    "leftHindUpperLeg": (45, 40, -40),
    "leftHindLowerLeg": (-60, 0, -30),
    "leftHindCannon": (60, 0, 20),
    "leftFrontUpperLeg": (-30, -35, 40),
    "leftFrontLowerLeg": (70, 0, 40),
    "leftFrontCannon": (0, -20, -80),
}
_HIPS_SHIFT = np.array([[0, -0.3, -0.2], [0.4, 0, 0.3], [-0.4, 0.2, 0.3]]).T  # left, up and ahead, in sizes
_HIPS_TURN = np.radians([0, 60, -60])
_STRAY = 0.01  # of the vertices: a tear of fewer is a slip in the weights, and no fault of the mapping
_WITHIN = 0.06  # of the size, from a bone to the skin round it


def prove(skeleton: Skeleton, roles: dict[str, int], followers: dict[int, str], parts: SkinParts) -> Proof:
    rest, carried = rest_matrices(skeleton), carriers(skeleton, roles, followers)
    at = {role: rest[node, :3, 3] for role, node in roles.items()}
    turns, places = _extreme_poses(at, parts.size)
    curves = drive(skeleton, roles, {roles[role]: turn for role, turn in turns.items()}, places.__getitem__, followers)
    tears, opening = find_tears(parts, carried, world_matrices(skeleton, curves) @ np.linalg.pinv(rest)[:, None])

    def named(node: int) -> str:
        return f"'{skeleton.names[node]}'"

    torn = [f"the skin tears between {named(each.nodes[0])} and {named(each.nodes[1])}" for each in tears]
    is_slight = sum(tear.share for tear in tears) < _STRAY
    moving = {carried[node] for node in parts.centres}
    bare = [limb for limb in _limbs(roles) if moving.isdisjoint(limb)]
    behind = [
        f"the skin round {named(roles[limb[1]])} stays behind with {named(node)}"
        for limb in bare
        if (node := _wrapping(parts, at[limb[1]], at[limb[2]])) is not None
    ]
    return Proof(
        opening=opening,
        faults=(*([] if is_slight else torn), *behind),
        flaws=tuple(torn if is_slight else ()),
        bare=tuple(limb[0] for limb in bare),
        left_alone=tuple(node for node in parts.vertices if carried[node] is None),
    )


def _extreme_poses(at: dict[str, Array], size: float) -> tuple[dict[str, Array], dict[str, Array]]:
    """Each role's turn (4, poses) and place (3, poses), from whatever pose the joints are in."""
    if plan_of(at) is QUADRUPED:
        up, ahead = standing_axes(at)
    else:
        up = vec.unit(at["head"] - at["hips"])
        ahead = vec.unit(vec.cross(at["leftUpperLeg"] - at["rightUpperLeg"], up))
    left, turns = vec.cross(up, ahead), {"hips": quat.about(up, _HIPS_TURN)}
    places = {"hips": at["hips"][:, None] + size * np.c_[left, up, ahead] @ _HIPS_SHIFT}
    above = {role: parent for role in at if (parent := parent_role(role, at))}
    for role, parent in above.items():
        degrees = np.array(_SWINGS.get(role.replace("right", "left"), (0, 0, 0)), float)
        child = next((each for each in above if above[each] == role and role != "head"), None)
        bone = vec.unit(at[child] - at[role] if child else at[role] - at[parent])
        axis = vec.unit(vec.cross(bone, up if abs(bone @ ahead) > 0.8 else ahead))
        swing = quat.about(axis if axis.any() else left, np.radians(degrees[[0, 2, 1]] if "right" in role else degrees))
        turns[role] = quat.multiply(turns[parent], swing)
        places[role] = places[parent] + quat.rotate(turns[parent], vec.column(at[role] - at[parent]))
    return turns, places


def _limbs(roles: dict[str, int]) -> Iterator[list[str]]:
    """The roles of each, beginning with its three main joints."""
    is_animal = plan_of(roles) is QUADRUPED
    chains = [(f"{end}UpperLeg", f"{end}LowerLeg", f"{end}Foot") for end in (("Front", "Hind") if is_animal else [""])]
    for chain in chains if is_animal else [*chains, ("UpperArm", "LowerArm", "Hand")]:
        for side in SIDES:
            limb = [side + part for part in chain]
            for role in roles:
                limb += [role] if role not in limb and parent_role(role, roles) in limb else []
            yield limb


def _wrapping(parts: SkinParts, start: Array, end: Array) -> int | None:
    """The node that carries the skin close round a bone, if there is any."""
    bone, offsets = end - start, parts.points - start
    along = offsets @ bone / (bone @ bone)
    across = offsets - along[:, None] * bone
    near = (along > -0.1) & (along < 1.1) & (np.linalg.norm(across, axis=1) < _WITHIN * parts.size)
    if near.sum() < 4 or np.linalg.norm(vec.unit(across[near].T).mean(1)) > 0.5:  # or all on one side of it
        return None
    return int(np.bincount(parts.owners[near]).argmax())
