"""A BVH take as a Clip, in the file's own units and axes."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from animatricks.core import files
from animatricks.core.errors import Source, warn
from animatricks.core.limits import MOST_DATA
from animatricks.core.maths import Array, quat, vec
from animatricks.core.model.clip import Clip
from animatricks.core.model.skeleton import Curves, Skeleton
from animatricks.formats.bvh.pace import looks_slowed
from animatricks.formats.bvh.parse import BvhJoint, BvhTake, parse
from animatricks.formats.limits import check_frames, check_size, check_tree


def is_bvh(data: bytes) -> bool:
    start = data[:1024].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")  # whatever the encoding
    return start.upper().startswith((b"HIERARCHY", b"ROOT"))


def read_bvh(path: Path, source: Source | None = None, fps: float | None = None) -> Clip:
    take = parse(files.read_typed(path, source, most=MOST_DATA), str(path))
    count = len(take.joints)
    check_tree(tuple(joint.parent for joint in take.joints), path)
    check_frames(len(take.rows), count, path)
    check_size("seconds", len(take.rows) / (fps or take.fps), path)
    skeleton = Skeleton(
        names=tuple(joint.name for joint in take.joints),
        parents=tuple(joint.parent for joint in take.joints),
        translations=np.array([joint.offset for joint in take.joints]).T,
        rotations=quat.identity(count).astype(float),
        scales=np.ones((3, count)),
    )
    curves = Curves(translations=_translations(take))
    for node, joint in enumerate(take.joints):
        if turns := _columns(joint, "rotation"):
            angles = np.radians(take.rows[:, list(turns.values())].T)
            curves.rotations[node] = quat.unroll(quat.from_euler(angles, "".join(turns))).astype(np.float32)
        if _columns(joint, "scale"):
            curves.scales[node] = _vectors(take, joint, "scale", (1.0, 1.0, 1.0))
    clip = Clip(path.stem, skeleton, np.arange(len(take.rows)) / (fps or take.fps), curves)
    if fps is None and looks_slowed(clip):
        how = "with `--source-fps`, or as `fps` in its library entry"
        advice = f"if it was captured faster, such as at 120, give its true rate {how}"
        warn(f"at the stated {take.fps:g} frames a second this looks like slow motion; {advice}", Source(str(path)))
    return clip


def _columns(joint: BvhJoint, kind: str) -> dict[str, int]:
    """By axis, in the joint's own order."""
    return {name[0]: column for name, column in joint.channels.items() if name[1:] == kind}


def _vectors(take: BvhTake, joint: BvhJoint, kind: str, default: tuple[float, ...]) -> Array:
    """(3, frames), with `default` on the axes that have no channel."""
    values = np.repeat(vec.column(default), len(take.rows), 1)
    for axis, column in _columns(joint, kind).items():
        values["XYZ".index(axis)] = take.rows[:, column]
    return values


def _translations(take: BvhTake) -> dict[int, Array]:
    """Most writers' position channels replace OFFSET, and some add to it: the reading that keeps bone lengths wins."""
    joints = {node: joint for node, joint in enumerate(take.joints) if _columns(joint, "position")}
    replaced = {node: _vectors(take, joint, "position", joint.offset) for node, joint in joints.items()}
    shifts = {node: _vectors(take, joint, "position", (0.0, 0.0, 0.0)) for node, joint in joints.items()}
    # How much further from OFFSET the joint stays when its channels replace it than when they add to it.
    evidence = {
        node: float(np.median(vec.length(replaced[node] - vec.column(joint.offset)) - vec.length(shifts[node])))
        for node, joint in joints.items()
    }
    bones_add = sum(np.sign(evidence[node]) for node, joint in joints.items() if joint.parent >= 0) > 0

    def adds(node: int) -> bool:
        if joints[node].parent >= 0:
            return bool(bones_add)
        # A root travels, so its distance from OFFSET says little on its own.
        return not shifts[node].any() or bool(bones_add and evidence[node] > 0)

    return {node: shifts[node] + vec.column(joints[node].offset) if adds(node) else replaced[node] for node in joints}
