"""Joints, from slices through a cloud of surface points (3, N) that is 1 tall, on the floor, and faces +Z.

Each function gives the joints, and where the bone of each one ends. The left side is measured, and mirrored.
"""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from animatricks.core.errors import InputError, Source
from animatricks.core.maths import Array, vec
from animatricks.core.model.body import LEG_JOINTS, TAIL, opposite

Joints = dict[str, Array]
_SLICE = 0.012
_SHOULDER_WIDTH, _HAND = 0.1, 0.105  # from the middle; from wrist to fingertips
_LEG_HEIGHTS = {"Front": (0.6, 0.28, 0.08), "Hind": (0.64, 0.33, 0.08)}  # of the top joint's


def _middle(points: Array, otherwise: Array) -> Array:
    return np.asarray(np.percentile(points, (2, 98), axis=1).mean(0)) if points.shape[1] > 3 else otherwise


def _slice(points: Array, height: float, otherwise: Array | tuple[float, ...] = (0, 0, 0)) -> Array:
    x, _, z = _middle(points[:, np.abs(points[1] - height) < _SLICE], np.array(otherwise))
    return np.array([x, height, z])


def _back_from(points: Array, tip: Array, root: Array, distance: float, reach: float) -> Array:
    """The middle of a limb, so far from its tip. Only points within `reach` of the line to its root count."""
    way, offsets = vec.unit(root - tip), points - tip[:, None]
    ring = (np.abs(vec.length(offsets) - distance) < _SLICE) & (vec.length(vec.reject(offsets, way[:, None])) < reach)
    return _middle(points[:, ring], tip + distance * way)


def _chained(*lines: Joints) -> tuple[Joints, Joints]:
    """In each line a bone ends at the next place. The last place is only an end."""
    bones = {role: ends for line in lines for role, ends in zip(line, pairwise(line.values()))}
    mirror = np.array([-1, 1, 1])
    bones |= {opposite(x): (a * mirror, b * mirror) for x, (a, b) in bones.items() if x.startswith("left")}
    return {role: a for role, (a, _) in bones.items()}, {role: b for role, (_, b) in bones.items()}


def faces_forwards(cloud: Array, is_biped: bool) -> bool:
    """Feet stick out ahead of shins, and a head is carried higher than a tail."""
    height = (cloud[1] - cloud[1].min()) / np.ptp(cloud[1])
    if is_biped:
        return bool(cloud[2, height < 0.025].mean() > cloud[2, (height > 0.07) & (height < 0.14)].mean())
    along = (cloud[2] - cloud[2].min()) / np.ptp(cloud[2])
    return bool((height[along > 0.75] ** 2).sum() > (height[along < 0.25] ** 2).sum())


def biped(cloud: Array, source: Source) -> tuple[Joints, Joints]:
    """For a figure with its arms away from its sides."""
    tip = cloud[:, (cloud[0] - 0.15 * cloud[1] - (cloud[1] < 0.3)).argmax()]
    if not 0.2 < tip[0] < 0.75 or tip[1] < 0.3:
        raise InputError(
            "no arms stand out from this figure", "Give it in a T-pose or an A-pose, or check --type.", source
        )
    core, side = cloud[:, np.abs(cloud[0]) < 0.07], cloud[:, (cloud[0] > 0) & (cloud[0] < 0.19)]
    crotch = float(np.clip(cloud[1, (np.abs(cloud[0]) < 0.004) & (cloud[1] > 0.25)].min(initial=1), 0.36, 0.5))
    hip = _slice(side, crotch - 0.03) * (0.9, 1, 1) + (0, 0.08, 0)
    ankle = _slice(side, 0.075, hip) - (0, 0.03, 0)
    knee = _slice(side, (hip[1] + ankle[1]) / 2, hip)
    knee[2] = max(knee[2], (hip[2] + ankle[2]) / 2 + 0.004)
    foot = side[:, side[1] < 0.03]
    toe_tip = _middle(foot[:, foot[2] > foot[2].max(initial=-1) - 0.02], np.add(ankle, (0, -0.03, 0.1)))
    ball = np.r_[(0.3 * ankle + 0.7 * toe_tip)[0], 0.013, (0.3 * ankle + 0.7 * toe_tip)[2]]
    heights = np.linspace(0.76, 0.9, 15)
    widths = [np.abs(cloud[0, np.abs(cloud[1] - y) < 0.005]).max(initial=0) for y in heights]
    throat = float(heights[np.argmax(np.array(widths) < 1.15 * min(widths))])
    above = cloud[:, (np.abs(cloud[0] - _SHOULDER_WIDTH) < 0.01) & (cloud[1] < throat + 0.01)]
    shoulder = _slice(above, above[1].max(initial=0.7) - 0.034) * (0, 1, 1) + (_SHOULDER_WIDTH, 0, 0)
    wrist = _back_from(cloud, tip, shoulder, _HAND, 0.09)
    elbow = _back_from(cloud[:, cloud[0] > 0.13], wrist, shoulder, 0.48 * float(vec.length(shoulder - wrist)), 0.09)
    levels = [*np.linspace(hip[1] + 0.02, throat - 0.02, 5), throat + 0.035, 1.0]
    names = ("hips", "spine", "chest", "upperChest", "neck", "head", "crown")
    trunk = {name: _slice(core, y) * (0, 1, 1) - (0, 0, 0.008) for name, y in zip(names, levels)}
    fingers = {"leftMiddleProximal": _back_from(cloud, tip, wrist, _HAND / 2, 0.04), "tip": tip}  # as in a mitten
    collar = shoulder * (0.25, 1, 1) + (0, 0.005, 0)
    return _chained(
        trunk,
        {"leftUpperLeg": hip, "leftLowerLeg": knee, "leftFoot": ankle, "leftToes": ball, "tip": toe_tip},
        {"leftShoulder": collar, "leftUpperArm": shoulder, "leftLowerArm": elbow, "leftHand": wrist} | fingers,
    )


def quadruped(cloud: Array, source: Source) -> tuple[Joints, Joints]:
    """For an animal that stands on all four."""
    soles = cloud[:, (cloud[1] < 0.08) & (cloud[0] > 0.015)]
    if soles.shape[1] < 10 or np.diff(np.sort(soles[2])).max() < 0.15:
        raise InputError("no four legs stand under this mesh", "Give it standing, or check --type and --up.", source)
    order = np.sort(soles[2])
    between = float(order[np.diff(order).argmax() :][:2].mean())
    waist = cloud[1, (np.abs(cloud[2] - between) < 0.03) & (np.abs(cloud[0]) < 0.05)]
    belly, back = float(waist.min(initial=0.6)), float(waist.max(initial=0.3))
    legs = {
        end: _leg(cloud, end, _middle(soles[:, (soles[2] > between) == (end == "Front")], soles[:, 0]), belly, back)
        for end in _LEG_HEIGHTS
    }
    aft, fore = (legs[end][f"left{end}UpperLeg"][2] for end in ("Hind", "Front"))
    level, length = belly + 0.68 * (back - belly), fore - aft
    trunk = {
        x: np.array([0, level, aft + share * length])
        for x, share in (("hips", 0), ("spine", 0.3), ("chest", 0.65), ("neck", 1.08))
    }
    nose = cloud[:, cloud[2].argmax()] * (0, 1, 1)
    skull = cloud[:, (cloud[2] > trunk["neck"][2]) & (cloud[1] > min(belly, nose[1] - 0.1))]
    reach = float(vec.length(nose - trunk["neck"]))
    head = _back_from(skull, nose, trunk["neck"], min(0.6 * reach, 0.5 * length), 0.4 * reach) * (0, 1, 1)
    end = cloud[:, cloud[2].argmin()] * (0, 1, 1)
    dock = np.array([0, level, aft - 0.25 * length])
    rear, span = cloud[:, (cloud[2] < dock[2]) & (np.abs(cloud[0]) < 0.1)], float(vec.length(end - dock))
    tail = {x: _back_from(rear, end, dock, span * (1 - k / 4), 0.3 * span) * (0, 1, 1) for k, x in enumerate(TAIL[:4])}
    tails = [tail | {"tip": end}] if dock[2] - end[2] > 0.2 * length else []
    return _chained(trunk | {"head": head, "tip": nose}, *legs.values(), *tails)


def _leg(cloud: Array, end: str, sole: Array, belly: float, back: float) -> Joints:
    """It is followed up from the floor, and where it has merged with the trunk, it leans as legs usually do."""
    top, path = belly + 0.55 * (back - belly), [sole * (1, 0, 1)]
    for height in np.linspace(0.02, 0.92 * belly, 16):
        near = (np.abs(cloud[2] - path[-1][2]) < 0.3 * top) & (cloud[0] > 0.015)
        path.append(_slice(cloud[:, near], float(height), path[-1]))
    x, y, z = np.array(path).T
    heights = top * np.array([1.0, *_LEG_HEIGHTS[end]])
    joints = np.c_[np.interp(heights, y, x), heights, np.interp(heights, y, z)]
    joints[0, 2] = (z[-1] + sole[2]) / 2 if end == "Hind" else z[-1] + 0.04 * top
    straight, bend = np.interp(heights[1], heights[[2, 0]], joints[[2, 0], 2]), 1 if end == "Hind" else -1
    joints[1, 2] = straight + bend * max(bend * (joints[1, 2] - straight), 0.05 * top)
    return {f"left{end}{name}": place for name, place in zip(LEG_JOINTS, joints)} | {
        "tip": path[0] + (0, 0, 0.06 * top)
    }
