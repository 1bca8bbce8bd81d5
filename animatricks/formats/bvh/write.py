"""One character as BVH. Its zero pose is the model's bind pose, standing and facing +Z."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from animatricks.core.errors import warn
from animatricks.core.files import distinct
from animatricks.core.maths import Array, quat, vec
from animatricks.core.model.binding import bind_pose
from animatricks.core.model.hierarchy import parent_role
from animatricks.core.model.shot import Entity, Shot, entity_matrices
from animatricks.core.model.skeleton import matrices, rotations_of
from animatricks.formats.bones import find_bones, weighted_joints
from animatricks.formats.euler import calmest_order, euler_curves
from animatricks.formats.options import ExportOptions

_RIGID = 2e-4  # metres by which a joint may drift from its parent and have no position channels
_BURIED = 1000.0  # metres under the floor, for someone out of sight: BVH has neither visibility nor scale
_TIP = 0.3  # an End Site's length, as a share of the bone before it


@dataclass(frozen=True, eq=False)
class _AnimatedJoint:
    parent: int  # a node, or -1
    offset: Array  # (3,)
    position: Array | None  # (3, T), where the offset is not enough
    rotation: Array  # (4, T)


def encode_bvh(shot: Shot, path: Path, options: ExportOptions) -> dict[Path, bytes]:
    [entity] = shot.entities
    if options.max_error:
        warn("BVH has a row for every frame, so no keys are dropped")
    joints = _joints(entity, shot.frames, bool(options.root_joint), _RIGID * options.per_metre)
    top, root = next(iter(joints.items()))
    if entity.visible is not None:
        drop = vec.stack(0.0, _BURIED * options.per_metre * ~entity.visible, 0.0)
        joints[top] = replace(root, position=root.position - drop)
    plain = (re.sub(r"[\s{}\x00-\x1f]+", "_", entity.model.skeleton.names[node]) or "joint" for node in joints)
    names = dict(zip(joints, distinct(plain)))
    columns: list[Array] = []
    lines = ["HIERARCHY", *_hierarchy(top, joints, names, columns)]
    lines += ["MOTION", f"Frames: {shot.frames}", f"Frame Time: {1 / shot.fps:.8f}"]
    table = np.round(np.concatenate(columns).T, 5) + 0.0  # adding zero turns -0 into 0
    row = " ".join(["%.5f"] * table.shape[1])
    return {path: "\n".join([*lines, *(row % tuple(each) for each in table), ""]).encode(errors="replace")}


def _joints(entity: Entity, frames: int, from_top: bool, drift: float) -> dict[int, _AnimatedJoint]:
    """By node, the root first. The root is the hips, since BVH's readers expect no other joint to travel."""
    skeleton, bones = entity.model.skeleton, find_bones(entity).nodes
    world = np.broadcast_to(entity_matrices(entity), (len(skeleton.names), frames, 4, 4))
    zero = _zero_pose(entity)
    axes = quat.inverse(rotations_of(zero))
    turns = {node: quat.multiply(rotations_of(world[node]), axes[:, node, None]) for node in bones}
    roles, hips = entity.roles, entity.roles.get("hips", bones[0])
    root = bones[0] if from_top else hips

    def hung_from(parent: int, node: int) -> _AnimatedJoint:
        undo = quat.inverse(turns[parent])
        position = quat.rotate(undo, (world[node, :, :3, 3] - world[parent, :, :3, 3]).T)
        is_rigid = np.ptp(position, axis=1).max() < drift
        offset = position.mean(1) if is_rigid else zero[node, :3, 3] - zero[parent, :3, 3]
        return _AnimatedJoint(parent, offset, None if is_rigid else position, quat.multiply(undo, turns[node]))

    joints = {root: _AnimatedJoint(-1, np.zeros(3), world[root, :, :3, 3].T, turns[root])}
    by_role = {node: roles[above] for role, node in roles.items() if (above := parent_role(role, roles))}
    by_role[hips], skinned = root, weighted_joints(entity.model)

    def is_copy(node: int) -> bool:
        places = world[[*joints, *by_role], :, :3, 3]
        return bool(np.abs(places - world[node, :, :3, 3]).max((1, 2)).min() < drift)

    for node in (node for node in bones if node != root):
        own, line = skeleton.parents[node], _line(skeleton.parents[node], joints)
        if node in by_role:  # a foot that hangs from the floor, or a thigh beside the hips, goes to its limb
            parents = [own] * (by_role[node] in line) + [by_role[node]] + [own] * (hips in line)
        elif not roles:
            parents = [own if line else root]
        elif own == hips or (line and own != root):
            parents = [own]
        else:  # a joint that follows a limb from elsewhere matters if it carries skin
            nearest = sorted(roles.values(), key=lambda each: np.linalg.norm(zero[each, :3, 3] - zero[node, :3, 3]))
            parents = nearest if node in skinned and not is_copy(node) else []
        if choices := [hung_from(parent, node) for parent in parents]:
            joints[node] = min(choices, key=lambda joint: joint.position is not None)
    return joints


def _line(node: int, joints: dict[int, _AnimatedJoint]) -> list[int]:
    """The node and those above it, as far as they have been hung."""
    line = []
    while node in joints:
        line.append(node)
        node = joints[node].parent
    return line


def _zero_pose(entity: Entity) -> Array:
    """(nodes, 4, 4)."""
    placing = matrices(np.zeros((3, 1)), entity.rotation[:, :1], np.full((3, 1), entity.scale))
    rest = placing @ bind_pose(entity.model)
    if "leftUpperLeg" not in entity.roles or "rightUpperLeg" not in entity.roles:
        return np.asarray(rest)
    left = rest[entity.roles["leftUpperLeg"], :3, 3] - rest[entity.roles["rightUpperLeg"], :3, 3]
    facing = quat.about(vec.Y, np.arctan2(left[2:], left[:1]))
    return np.asarray(matrices(np.zeros((3, 1)), facing, np.ones((3, 1))) @ rest)


def _hierarchy(
    node: int, joints: dict[int, _AnimatedJoint], names: dict[int, str], columns: list[Array]
) -> Iterator[str]:
    """The joint's lines. Its channels (C, T) are added to `columns`."""
    joint = joints[node]
    order = calmest_order(joint.rotation, "ZXY")
    channels = [axis + "position" for axis in "XYZ" if joint.position is not None] + [a + "rotation" for a in order]
    columns += [] if joint.position is None else [joint.position]
    columns.append(np.degrees(euler_curves(joint.rotation, order)))
    inner = [_offset(joint.offset), f"CHANNELS {len(channels)} {' '.join(channels)}"]
    for child in (children := [other for other, each in joints.items() if each.parent == node]):
        inner += _hierarchy(child, joints, names, columns)
    if not children:
        tip = _TIP * joint.offset if vec.length(joint.offset) > 1e-3 else np.array([0, 0.02, 0])
        inner += ["End Site", "{", "\t" + _offset(tip), "}"]
    yield from (f"{'ROOT' if joint.parent < 0 else 'JOINT'} {names[node]}", "{", *("\t" + each for each in inner), "}")


def _offset(offset: Array) -> str:
    return "OFFSET " + " ".join(f"{round(float(value), 6) + 0.0:.6f}" for value in offset)
