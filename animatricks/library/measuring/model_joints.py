"""Joints found on a model: its nodes' names say what moves, and their shapes say how."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from animatricks.core.errors import Source, unknown_name
from animatricks.core.files import distinct
from animatricks.core.maths import Array, vec
from animatricks.core.model.mesh import Model
from animatricks.core.words import fold
from animatricks.library.measuring import features
from animatricks.library.measuring.voxels import voxelise
from animatricks.library.objects import (
    HINGE,
    SLIDE,
    Compartment,
    Joint,
    JointHandle,
    MeasuredJoint,
    MeasuredType,
    ObjectType,
)
from animatricks.library.shapes import is_door

_KINDS = {"door": "door", "gate": "door", "leaf": "door", "drawer": "drawer", "lid": "lid", "wheel": "wheel"}
_FITTINGS = {"handle", "knob", "lever", "pull"}  # each goes with the part that it touches
_FIXED = {"frame", "jamb", "mat", "bell", "stop", "step", "hinge", "steering", "arch", "spare", "body"}
_DOOR, _CUPBOARD, _FLAP, _LID = 92.0, 100.0, 85.0, 100.0  # degrees that each opens
_DRAWN = 0.7, 0.4  # of a drawer's depth that it is pulled out by, and the most in metres
_PROUD = 0.008  # metres by which a knob stands off its face
_BAR, _FINGERTIPS = 0.025, 0.025  # metres: the fingers close round nothing thicker, but hold it from this far off
_ROOM = 0.1  # metres: the least side of a compartment, and the least height over it


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", fold(re.sub("(?<=[a-z])(?=[A-Z])", " ", re.split("[:|]", name)[-1])))


def _kind_of(name: str) -> str | None:
    words = _words(name)
    kinds = [_KINDS[word] for word in words if word in _KINDS]
    return "fitting" if _FITTINGS.intersection(words) else kinds[-1] if kinds and _FIXED.isdisjoint(words) else None


def moving_nodes(kind: ObjectType, model: Model, nodes: Sequence[int]) -> list[str]:
    """For an object's meshes, which are at these nodes: the name of the part that each belongs to, or ""."""
    names, parents = model.skeleton.names, model.skeleton.parents
    asked = {fold(joint.node) for joint in kind.joints.values() if joint.node}
    lines = []
    for node in nodes:
        lines.append([node])
        while parents[lines[-1][0]] >= 0:
            lines[-1].insert(0, parents[lines[-1][0]])
    whole = set.intersection(*map(set, lines)) if lines else set()
    found = [
        next((x for x in line if x not in whole and (fold(names[x]) in asked or _kind_of(names[x]))), -1)
        for line in lines
    ]
    tops = sorted(set(found) - {-1})
    spelt = dict(zip(tops, distinct((names[node] for node in tops), str.lower)))
    return [spelt.get(node, "") for node in found]


def with_joints_found(kind: ObjectType, measured: MeasuredType, nodes: Sequence[str], source: Source) -> MeasuredType:
    """`nodes` has each mesh's name from `moving_nodes`. A type that names nodes for its joints is taken at its word."""
    faces = [mesh.positions[mesh.triangles].astype(float) for mesh in measured.shape.meshes]
    groups = _grouped(nodes, faces)
    written = {name: joint for name, joint in kind.joints.items() if joint.node}
    joints: dict[str, tuple[Joint, list[int]]] = {}
    for name, joint in written.items():
        if not (own := [i for node, each in groups.items() if fold(node) == fold(joint.node or "") for i in each]):
            raise unknown_name("node", joint.node or "", groups, source)
        joints[name] = joint, own
    if groups and not written:
        joints = _found(kind, groups, faces)
    moving = {index for _, own in joints.values() for index in own}
    if not joints or len(moving) == len(faces):
        return _as_a_whole(kind, measured, np.concatenate(faces))
    fixed = voxelise(np.concatenate([each for index, each in enumerate(faces) if index not in moving]))
    shape = replace(measured.shape, fixed=fixed.boxes())
    found, inside = {}, list(kind.inside if written else ())
    for name, (joint, own) in joints.items():
        voxels = voxelise(triangles := np.concatenate([faces[index] for index in own]))
        box = _bounds(triangles)
        if not written and joint.type == SLIDE:
            joint = joint.model_copy(update={"inside": _in_drawer(joint, features.floors(voxels, _ROOM / 2), box)})
        elif not written and joint.range and is_door(joint, box, np.transpose(shape.fixed, (1, 2, 0))):
            joint = joint.model_copy(update={"range": (-_DOOR, _DOOR)})
        elif not written and joint.range:
            inside += _behind(name, box, features.floors(fixed, _ROOM))
        found[name] = MeasuredJoint.model_construct(**dict(joint), meshes=tuple(own), boxes=voxels.boxes())
    return measured.model_copy(update={"shape": shape, "joints": found, "inside": tuple(inside)})


def _as_a_whole(kind: ObjectType, measured: MeasuredType, triangles: Array) -> MeasuredType:
    """With no moving nodes, a type that moves as a whole still does, and a door's handle is where the model's is."""
    joints = {name: joint for name, joint in kind.joints.items() if joint.is_whole}
    if kind.leaf and kind.parts:
        knob = _knob(triangles, np.array(vec.Z))
        is_latch = knob and knob.at[0] > 0.6 * triangles[..., 0].max()
        joints = {
            name: joint.model_copy(update={"handle": knob if is_latch else None}) for name, joint in joints.items()
        }
    return measured.model_copy(update={"joints": joints, "inside": () if kind.parts else kind.inside})


def _bounds(triangles: Array) -> Array:
    return np.array([triangles.min((0, 1)), triangles.max((0, 1))])


def _grouped(nodes: Sequence[str], faces: Sequence[Array]) -> dict[str, list[int]]:
    groups: dict[str, list[int]] = {}
    for index, name in enumerate(nodes):
        if name and len(faces[index]):
            groups.setdefault(name, []).append(index)
    fittings = [index for name in list(groups) if _kind_of(name) == "fitting" for index in groups.pop(name)]
    boxes = {name: _bounds(np.concatenate([faces[index] for index in own])) for name, own in groups.items()}
    for index in fittings if boxes else ():
        middle = _bounds(faces[index]).mean(0)
        gaps = {name: float(np.linalg.norm(middle - middle.clip(*box))) for name, box in boxes.items()}
        if gaps[nearest := min(gaps, key=gaps.__getitem__)] < _ROOM:
            groups[nearest].append(index)
    return groups


def _found(
    kind: ObjectType, groups: dict[str, list[int]], faces: Sequence[Array]
) -> dict[str, tuple[Joint, list[int]]]:
    """By a one-word name, the highest first."""
    whole, found = _bounds(np.concatenate(faces)), []
    for node, own in groups.items():
        triangles = np.concatenate([faces[index] for index in own])
        box, word = _bounds(triangles), _kind_of(node)
        is_the_body = (np.ptp(box, axis=0) > 0.9 * np.ptp(whole, axis=0)).all() and not kind.leaf
        make = {"door": _door, "drawer": _drawer, "lid": _lid, "wheel": _wheel}.get(word or "")
        if make and not is_the_body and (joint := make(triangles, box, whole)):
            name = "-".join(_words(node) + re.findall(r"\d+", node)[-1:])
            found.append((-round(box[1, 1], 2), name, joint.model_copy(update={"node": node}), own))
    found.sort(key=lambda each: each[:2])
    return {name: (joint, own) for name, (*_, joint, own) in zip(distinct((x[1] for x in found), str.lower), found)}


def _joint(kind: str, at: Array, axis: Array, most: float | None, handle: JointHandle | None) -> Joint:
    fields = {"at": vec.as_tuple(at), "axis": vec.as_tuple(axis), "range": most and (0.0, float(most))}
    return Joint.model_construct(type=kind, handle=handle, **fields)  # type: ignore[arg-type]


def _handle(at: Array, upright: bool = False) -> JointHandle:
    return JointHandle.model_construct(at=vec.as_tuple(at), upright=bool(upright))


def _knob(triangles: Array, normal: Array) -> JointHandle | None:
    """Whatever small thing stands proud of the face that looks along a level axis."""
    depths, sides = triangles @ normal, np.ptp(triangles, axis=(0, 1))
    areas = np.abs(np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]) @ normal) / 2
    order = np.argsort(-depths.max(1), kind="stable")
    covered = areas[order].cumsum() > 0.35 * sides[normal == 0].prod()
    proud = triangles[depths > depths.max(1)[order[covered.argmax()]] + _PROUD]
    if not len(proud):
        return None
    size, at = np.ptp(proud, axis=0), (proud.min(0) + proud.max(0)) / 2
    width = float(size[::2] @ np.abs(normal[2::-2]))
    is_small = width * size[1] < 0.25 * sides[normal == 0].prod()
    out = _FINGERTIPS if min(width, size[1]) > _BAR else -_PROUD
    return _handle(at + normal * (depths.max() + out - at @ normal), size[1] > 1.5 * width) if is_small else None


def _outwards(box: Array, whole: Array, axes: Sequence[int]) -> Array:
    """The way along one of some axes in which a part is nearest to the outside of its object; +Z if it is a tie."""
    ways = [(round(abs(whole[side, axis] - box[side, axis]), 3), -axis, -side) for axis in axes for side in (0, 1)]
    _, axis, side = min(ways)
    return np.asarray(np.eye(3)[-axis] * (-2 * side - 1))


def _face(box: Array, normal: Array) -> Array:
    return np.asarray(box.mean(0) + normal * np.ptp(box, axis=0) / 2)


def _wheel(triangles: Array, box: Array, whole: Array) -> Joint | None:
    sides = np.ptp(box, axis=0)
    axle = 2 * int(np.abs(sides[::2] - sides[1]).argmax())
    is_round = abs(sides[2 - axle] - sides[1]) < 0.2 * sides[1]
    return _joint(HINGE, box.mean(0), np.eye(3)[axle], None, None) if is_round else None


def _drawer(triangles: Array, box: Array, whole: Array) -> Joint:
    normal = _outwards(box, whole, (0, 2))
    depth = float(np.ptp(box, axis=0) @ np.abs(normal))
    handle = _knob(triangles, normal) or _handle(_face(box, normal))
    return _joint(SLIDE, _face(box, normal), normal, min(_DRAWN[0] * max(depth, 2 * _ROOM), _DRAWN[1]), handle)


def _lid(triangles: Array, box: Array, whole: Array) -> Joint | None:
    if np.ptp(box, axis=0)[1] > 0.7 * np.ptp(box, axis=0)[::2].min():  # it is modelled open
        return None
    (x, y, _), (_, bottom, back), front = box.mean(0), box[0], box[1, 2]
    handle = _handle(np.array([x, min(y, bottom + 0.03), front + 0.01]))
    return _joint(HINGE, np.array([x, bottom, back]), -np.array(vec.X), _LID, handle)


def _door(triangles: Array, box: Array, whole: Array) -> Joint | None:
    """It hangs from the edge that is furthest from its knob, or with none, from the outer edge."""
    sides = np.ptp(box, axis=0)
    if sides.argmin() == 1:
        return _lid(triangles, box, whole)
    normal = _outwards(box, whole, [2 * int(sides[::2].argmin())])
    right, knob = np.cross(vec.Y, normal), _knob(triangles, normal)
    width, middle = abs(float(sides @ right)), box.mean(0)
    across, up = ((knob.at - middle) @ right / width, (knob.at[1] - middle[1]) / sides[1]) if knob else (0.0, 0.0)
    if knob and abs(across) < 0.1 and abs(up) > 0.2:  # a flap, as an oven's is
        hinge = _face(box, -normal) - np.array(vec.Y) * np.sign(up) * sides[1] / 2
        return _joint(HINGE, hinge, right * np.sign(up), _FLAP, knob)
    inwards = (whole.mean(0) - middle) @ right
    free = float(np.sign(across)) if abs(across) >= 0.1 else -1.0 if inwards < -0.1 * width else 1.0
    latch = _face(box, normal) + free * right * (width / 2 - min(_ROOM, width / 5))
    latch[1] = np.clip(1.0, box[0, 1] + 0.2 * sides[1], box[1, 1] - 0.2 * sides[1])
    hinge = (middle - free * right * width / 2) * (1, 0, 1)
    handle = knob if knob and abs(across) >= 0.1 else _handle(latch)
    return _joint(HINGE, hinge, -free * np.array(vec.Y), _CUPBOARD, handle)


def _compartment(low: Array, high: Array, behind: str | None) -> list[Compartment]:
    size = tuple((high - low)[::2].tolist())
    made = Compartment.model_construct(at=vec.as_tuple((low + high) / 2), size=size, behind=behind)
    return [made] if min(size) > _ROOM else []


def _in_drawer(joint: Joint, floors: Sequence[tuple[Array, Array]], box: Array) -> tuple[Compartment, ...]:
    """As much of its floor as comes out."""
    axis, drawn = int(np.abs(joint.axis).argmax()), (joint.range or (0, 0))[1]
    for low, high in (each for each in floors if each[0][1] < box[1, 1] - 0.03):
        low[axis], high[axis] = np.clip([low[axis], high[axis]], joint.at[axis] - drawn, joint.at[axis] + drawn)
        return tuple(_compartment(low, high, None))
    return ()


def _behind(name: str, cover: Array, floors: Sequence[tuple[Array, Array]]) -> list[Compartment]:
    """The floors under a lid, or behind a door, the highest first."""
    thin, found = int(np.ptp(cover, axis=0).argmin()), []
    for low, high in sorted(floors, key=lambda each: -each[0][1]):
        low, high = low.copy(), high.copy()
        for axis in {0, 2} - {thin}:
            low[axis], high[axis] = np.clip([low[axis], high[axis]], *cover[:, axis])
        is_covered = low[1] < cover[0, 1] - 0.03 if thin == 1 else cover[0, 1] - 0.05 < low[1] < cover[1, 1] - _ROOM
        found += _compartment(low, high, name) if is_covered else []
    return found
