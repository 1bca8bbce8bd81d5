"""Head and tail: stooping, looking, following through, and keeping out of the ground."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from animatricks.animation.ik import Frames, Handle, Rig
from animatricks.animation.quadruped.paws import GroundHeights
from animatricks.animation.quadruped.profiles import HEAD, TAIL_SWING
from animatricks.core.maths import Array, curves, quat, vec
from animatricks.core.model.body import TAIL, Body

NECK = ("neck", "upperNeck", "head")
_LOOKING = dict(zip(NECK, HEAD.shares))


def skin_of(rig: Rig, roles: tuple[str, ...]) -> Array:
    """The outermost skin of placed joints, (3, points, T)."""
    parts = [rig.positions["hips"][:, None] + vec.column((0, 10 * rig.body.leg, 0))[..., None]]  # so there is a lowest
    for role in (each for each in roles if each in rig.body.roles):
        offsets = rig.body.hulls[role] - vec.column(rig.body.joints[role])
        parts.append(rig.positions[role][:, None] + quat.rotate(rig.rotations[role][:, None], offsets[..., None]))
    return np.concatenate(parts, 1)


def add_turn(rig: Rig, role: str, rotvec: Array) -> None:
    """A joint that the model lacks passes it to the next one out, or if there is none, to nobody."""
    line = NECK if role in NECK else ("spine", "chest") if role in ("spine", "chest") else (role,)
    if present := next((each for each in line[line.index(role) :] if each in rig.body.roles), None):
        rig.local[present] = quat.multiply(quat.from_rotvec(rotvec), rig.local[present])


@lru_cache(maxsize=256)
def stoop_of(body: Body) -> tuple[float, float, float]:
    """Radians of the neck and of the head, and metres of the shoulders, that bring the muzzle to the ground."""
    base = next(role for role in NECK if role in body.roles)
    neck, head = (np.array(body.joints[role], np.float32)[:, None] for role in (base, "head"))
    face = vec.column(body.marks["mouth"]) - head
    level, rise = (float(np.arctan2(-each[1, 0], each[2, 0])) for each in (face, head - neck))
    turns = np.linspace(0, max(HEAD.neck_down - rise, 0.0), 24, dtype=np.float32)
    skull = quat.rotate(quat.about(vec.X, HEAD.muzzle_down - level), body.hulls["head"] - head)[1].min(initial=0)
    heights = neck[1] + quat.rotate(quat.about(vec.X, turns), head - neck)[1] + skull - HEAD.muzzle_room * body.leg
    turn = float(turns[np.argmax(heights <= 0) if heights.min() <= 0 else -1])
    return turn, HEAD.muzzle_down - level - turn, float(np.clip(heights.min(), 0, HEAD.most_stoop * body.leg))


def _angles_to(wanted: Array) -> Array:
    """The yaw and the downward pitch (2, T) with which a head looks along a direction (3, T)."""
    bearing = vec.heading_of(wanted)
    # Something right behind is looked for on neither side, or the head would flip from one to the other.
    in_sight = curves.ramp(np.abs(bearing), np.pi, HEAD.behind)
    down = np.arctan2(-wanted[1], np.hypot(wanted[0], wanted[2])).clip(-HEAD.most_pitch, HEAD.most_pitch)
    return vec.stack(HEAD.most_yaw * np.tanh(HEAD.yaw_gain * bearing / HEAD.most_yaw) * in_sight, down)


def look(rig: Rig, gaze: Handle, frames: Frames, instants: Array) -> None:
    """Turn neck and head, which must be placed, until the face is towards the gaze's target.

    A look moves from angle to angle. The straight line between two targets may pass the head, which would whip round.
    """
    chest, motions = rig.rotations[rig.parent("neck")], gaze.placing.motions
    undo = quat.about(vec.Y, -vec.heading_of(quat.rotate(chest, vec.Z)))
    eyes = rig.carried("head", rig.body.marks["eyes"])

    def angles(which: Array, times: Array) -> Array:
        index = np.searchsorted(instants, times)
        start, end = (
            _angles_to(quat.rotate(undo[:, index], place - eyes[:, index]))
            for place in motions.ends(which, frames, times)
        )
        return np.asarray(start + (end - start) * motions.progress(which, times))

    (bearing, down), weight = gaze.placing.targets.at(angles, np.zeros((2, 1)), instants), gaze.weights(instants)[0]
    own = quat.rotate(quat.multiply(undo, rig.rotations["head"]), vec.Z)
    yaw = bearing - vec.heading_of(own)
    pitch = down - np.arctan2(-own[1], np.hypot(own[0], own[2]))
    present = [role for role in NECK if role in rig.body.roles]
    for role in present:
        share = weight * _LOOKING[role] / sum(_LOOKING[each] for each in present)
        across = vec.turn(vec.column(vec.X), vec.heading_of(quat.rotate(rig.rotations[role], vec.X)) - np.pi / 2)
        turn = quat.multiply(quat.about(vec.Y, share * yaw), quat.about(across, share * pitch))
        rig.aim(role, quat.multiply(turn, rig.rotations[role]))
        rig.place(NECK)


def rest_head(rig: Rig, ground: GroundHeights) -> None:
    """Raise the neck until the head is out of the ground."""
    base = next(role for role in NECK if role in rig.body.roles)
    for _ in range(3):
        skull = skin_of(rig, ("head",))
        mouth = rig.carried("head", rig.body.marks["mouth"])
        depth = (ground(mouth) + HEAD.clearance * rig.body.leg - skull[1].min(0)).clip(0)
        if not depth.any():
            return
        across = quat.rotate(rig.rotations[rig.parent("neck")], vec.X)
        lever = vec.length((mouth - rig.positions[base])[::2])
        turn = quat.about(across, -np.minimum(depth / np.maximum(lever, 0.3 * rig.body.leg), HEAD.most_raise))
        rig.aim(base, quat.multiply(turn, rig.rotations[base]))
        rig.place(NECK)


def _thickness(body: Body, role: str) -> float:
    """The radius of a tail's joint."""
    offsets = body.hulls[role] - vec.column(body.joints[role])
    following = next((each for each in TAIL[TAIL.index(role) + 1 :] if each in body.roles), None)
    way = vec.unit(
        vec.column(body.joints[following] if following else body.marks["tailTip"]) - vec.column(body.joints[role])
    )
    return float(vec.length(vec.reject(offsets, way)).max(initial=0))


def rest_tail(rig: Rig, ground: GroundHeights) -> None:
    """Place the tail, with each bone swung back and up as far as it must be."""
    body, backwards = (
        rig.body,
        vec.turn(-vec.column(vec.Z), vec.heading_of(quat.rotate(rig.rotations["hips"], vec.X)) - np.pi / 2),
    )
    rig.place(TAIL)
    floor = ground(rig.positions["tail1"] + 0.3 * body.leg * backwards)
    present = [role for role in TAIL if role in body.roles]
    for role, following in zip(present, [*present[1:], None]):
        rig.place([role])
        own = vec.column(body.joints[following] if following else body.marks["tailTip"]) - vec.column(body.joints[role])
        length, bone = float(vec.length(own)[0]) or 1e-6, vec.unit(quat.rotate(rig.rotations[role], own))
        radius = max(_thickness(body, each) for each in (role, following or role))
        least = (floor + TAIL_SWING.clearance * radius - rig.positions[role][1]) / length
        # A bone that curls under is hung straight before it gets to the ground, or it would have to flip over there.
        under = np.minimum(vec.dot(bone, backwards), 0) * curves.ramp(least, *TAIL_SWING.uncurl) * (bone[1] < 0)
        hung = vec.unit(bone - under * backwards)
        rise = np.maximum(hung[1], least.clip(-1, TAIL_SWING.most_rise))
        flat = vec.unit(hung * vec.column((1, 0, 1)) + 3 * (rise - hung[1]) * backwards)
        raised = np.where(rise > hung[1], flat * np.sqrt(1 - rise**2) + vec.stack(0.0, rise, 0.0), hung)
        rig.aim(role, quat.multiply(quat.between(bone, raised), rig.rotations[role]))
    rig.place(TAIL)
