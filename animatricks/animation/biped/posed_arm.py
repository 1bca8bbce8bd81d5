"""An arm of a finished pose, and how it is changed: by a shift of the wrist and a swing of the elbow."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from animatricks.animation.biped.profiles import ARMS
from animatricks.animation.ik import Frame, palm_frame, refolded, with_takeovers
from animatricks.animation.timeline import ARM, DIGITS, WORLD, Move, Span, by_channel, position_of
from animatricks.core.maths import Array, curves, quat, vec
from animatricks.core.model.body import FINGERS, SIGN, Body, RigPose

PALM_POINTS = 3  # of a hand's, before those of its digits
# Points round a load: along it, and down.
_OUTLINE = np.array([(-1, 0), (1, 0), (-1, 0.5), (1, 0.5), (-1, 1), (0, 1), (1, 1)]).T[..., None]


@dataclass(frozen=True, eq=False)
class PosedArm:
    """At N instants, in the world."""

    joints: Array  # (3 joints, 3, N): shoulder, elbow, wrist
    upper: Array  # (4, N) the upper arm's rotation
    hand: Array  # (3, points, N) from the wrist: the palm, then the fingers
    hips: Frame
    heading: Array
    fixed: Array  # (N,) 1 where the hand must stay as it is

    def at(self, index: Array) -> PosedArm:
        joints, upper, hand, position, rotation, heading, fixed = (
            each.take(index, -1) for each in (self.joints, self.upper, self.hand, *self.hips, self.heading, self.fixed)
        )
        return PosedArm(joints, upper, hand, (position, rotation), heading, fixed)


def fixed_share(spans: tuple[Span, ...], side: str, times: Array) -> Array:
    """1 while a hand is where it was sent in the world or on the head, or slides straight on from there."""
    moves, fixed = with_takeovers(position_of(f"{side}_hand"), by_channel(spans)), np.zeros(len(times), np.float32)
    was_fixed = False
    for span, until in zip(moves, [*(later.start for later in moves[1:]), np.inf]):
        if isinstance(move := span.drive, Move) and move.target.frame in (WORLD, "head") and not move.rests:
            slides = bool(move.assist_detour) or (was_fixed and not move.detour and not np.any(move.bows))
            since, was_fixed = span.start if slides else span.end, True
            first, after = np.searchsorted(times, [since - ARMS.leaving, until + ARMS.leaving])
            away = np.maximum(since - times[first:after], times[first:after] - until)
            fixed[first:after] = np.maximum(fixed[first:after], curves.ramp(away, ARMS.leaving, 0.0))
        else:
            was_fixed = False
    return fixed


def arm_of(body: Body, side: str, pose: RigPose, fixed: Array) -> PosedArm:
    at, (_, *limb) = pose.positions, ARM[side]
    knuckles = [at[f"{side}{finger}Proximal"] for finger in ("Index", "Little")]
    points = [*knuckles, (sum(knuckles) + 2 * at[limb[2]]) / 4]
    for finger in ("Thumb", "Index", "Middle", "Little"):
        middle, last = (side + finger + bone for bone in FINGERS[finger][1:])
        tip = quat.carry(at[last], pose.rotations[last], np.subtract(body.joints[last], body.joints[middle]))
        points += [at[middle], at[last], tip]
    hand = np.stack(np.broadcast_arrays(*points), 1) - at[limb[2]][:, None]
    hips = at["hips"], pose.rotations["hips"]
    return PosedArm(np.array([at[role] for role in limb]), pose.rotations[limb[0]], hand, hips, pose.heading, fixed)


def load_outline(body: Body, side: str, pose: RigPose, load: Array) -> Array:
    """Points (3, P, N) from the wrist round the edge of a thing that hangs in the hand, or else in the palm."""
    wrist, (_, _, depth, length, _) = pose.positions[f"{side}Hand"], load
    palm, turn = palm_frame(body, side, wrist, pose.rotations[f"{side}Hand"])
    outline = vec.stack(_OUTLINE[0] * length, 0.0, _OUTLINE[1] * depth)
    return np.asarray((palm - wrist)[:, None] + quat.rotate(turn[:, None], outline), np.float32)


def changed_bones(body: Body, side: str, arm: PosedArm, changes: Array) -> tuple[Array, Array, Array]:
    """The swing (4, N) about the line from shoulder to wrist, and the bones (3, N) after it and the shift."""
    shoulder, elbow, wrist = arm.joints
    shift = vec.turn(changes[:3] * vec.column((SIGN[side], 1, 1)), arm.heading) * (body.arm * (1 - arm.fixed))
    swing = quat.about(vec.unit(wrist - shoulder), SIGN[side] * changes[3])
    bones = quat.rotate(swing, elbow - shoulder), quat.rotate(swing, wrist - elbow)
    return swing, *refolded(bones, quat.rotate(quat.multiply(swing, arm.upper), vec.Z), shift)


def with_arm_changed(body: Body, side: str, pose: RigPose, arm: PosedArm, changes: Array) -> RigPose:
    """The hand stays turned as it was, so that a cup does not spill."""
    _, upper, lower, hand = ARM[side]
    swing, *bones = changed_bones(body, side, arm, changes)
    positions, rotations, moved = dict(pose.positions), dict(pose.rotations), changes.any(0)
    for role, old, new in zip((upper, lower), np.diff(arm.joints, axis=0), bones):
        turned = quat.multiply(quat.between(quat.rotate(swing, old), new), swing, rotations[role])
        rotations[role] = np.where(moved, turned, rotations[role]).astype(np.float32)
    elbow = arm.joints[0] + bones[0]
    positions[lower] = np.where(moved, elbow, positions[lower]).astype(np.float32)
    shift = (moved * (elbow + bones[1] - arm.joints[2])).astype(np.float32)
    positions |= {role: positions[role] + shift for role in (hand, *DIGITS[side])}
    return replace(pose, positions=positions, rotations=rotations)
