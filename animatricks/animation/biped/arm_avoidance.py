"""Keeps solved arms out of the furniture.

Reaches are planned round it, but on the nominal pose, and a clip or a walk swings the arms blindly. So the finished
pose is looked at too. Round each touch, dynamic programming picks a shift of the wrist and a swing of the elbow for
every instant, as small and as steady as will clear it.
"""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from animatricks.animation.anims import trunk_clearance
from animatricks.animation.biped.elbows import steadying_swing
from animatricks.animation.biped.profiles import ARMS
from animatricks.animation.ik import Frame, Handle, palm_frame, refolded, with_takeovers
from animatricks.animation.timeline import ARM, DIGITS, WORLD, Move, Span, by_channel, position_of
from animatricks.core.maths import Array, curves, quat, vec
from animatricks.core.model.body import SIDES, SIGN, Body, RigPose

AVOIDANCE_RATE = 30  # looks a second, whatever the frame rate
AVOIDANCE_RANGE = 0.6  # seconds before and after a touch in which the arm may be out of its own way
# Points round a load: along it, and down.
_OUTLINE = np.array([(-1, 0), (1, 0), (-1, 0.5), (1, 0.5), (-1, 1), (0, 1), (1, 1)]).T[..., None]
_ALONG = np.linspace(0, 1, 9, dtype=np.float32)[:, None]  # shares of a bone
_CHUNK = 64  # instants at a time
# As (out, up, forward). None is down, where the thighs are.
_WAYS = vec.unit(
    np.array([way for way in itertools.product((-1, 0, 1), (0, 1), (-1, 0, 1)) if 0 < np.abs(way).sum() < 3], float).T
)
_SHIFTS = np.c_[np.zeros(3), *(size * _WAYS for size in ARMS.shifts)]
# (4, K): each shift with each swing, in radians outwards. The first changes nothing.
_CHOICES = np.array([(*shift, swing) for swing in ARMS.swings for shift in _SHIFTS.T], np.float32).T


@dataclass(frozen=True, eq=False)
class ArmObstacle:
    """A piece of furniture."""

    frame: Frame  # at each of the times, or (3, 1) and (4, 1) if it never moves
    boxes: Array  # (2, 3, parts) in its own space

    def at(self, index: Array) -> ArmObstacle:
        position, rotation = self.frame
        return (
            self
            if position.shape[1] == 1
            else ArmObstacle((position.take(index, 1, mode="clip"), rotation.take(index, 1, mode="clip")), self.boxes)
        )

    def between(self, own_times: Array, times: Array) -> ArmObstacle:
        position, rotation = self.frame
        if position.shape[1] == 1:
            return self
        moved = curves.interpolate(own_times, position, times), curves.interpolate_rotations(own_times, rotation, times)
        return ArmObstacle(moved, self.boxes)


def gaps_to(
    solids: Sequence[ArmObstacle], points: Array, index: Array, centre: Array, radius: float, reach: float
) -> Array:
    """From points (3, P, N) at the times `index` (N,) to the nearest solid, negative inside, and at most `reach`.

    A solid counts only while it is within `radius` of their `centre` (3, N).
    """
    gaps = np.full(points.shape[1:], reach)
    for solid in solids:
        here = solid.at(index)
        position, undo = here.frame[0], quat.inverse(here.frame[1])
        is_near = vec.gaps_to_boxes(quat.rotate(undo, centre - position), solid.boxes, radius) < radius
        if not len(near := np.flatnonzero(is_near)):
            continue
        # Picking instants out costs more than measuring a few too many.
        during = slice(near[0], near[-1] + 1) if near[-1] - near[0] < 2 * len(near) else near
        if position.shape[1] > 1:
            position, undo = position[:, during], undo[:, during]
        some = points[..., during] if isinstance(during, slice) else points.take(near, 2)
        offsets = some - position[:, None]
        if undo.shape[1] == 1:  # a matrix product is several times quicker
            local = quat.rotate(undo, np.eye(3, dtype=offsets.dtype)) @ offsets.reshape(3, -1)
        else:
            local = quat.rotate(undo[:, None], offsets).reshape(3, -1)
        own = vec.gaps_to_boxes(local, solid.boxes, reach).reshape(offsets.shape[1:])
        if offsets.shape[2] > len(near):
            own = np.where(is_near[during], own, reach)
        gaps[:, during] = np.minimum(gaps[:, during], own)
    return gaps


@dataclass(frozen=True, eq=False)
class _Arm:
    """At N instants, in the world."""

    joints: Array  # (3 joints, 3, N): shoulder, elbow, wrist
    upper: Array  # (4, N) the upper arm's rotation
    hand: Array  # (3, points, N) from the wrist: the palm, then the fingers
    hips: Frame
    heading: Array
    fixed: Array  # (N,) 1 where the hand must stay as it is

    def at(self, index: Array) -> _Arm:
        joints, upper, hand, position, rotation, heading, fixed = (
            each.take(index, -1) for each in (self.joints, self.upper, self.hand, *self.hips, self.heading, self.fixed)
        )
        return _Arm(joints, upper, hand, (position, rotation), heading, fixed)


def with_arms_clear(
    body: Body, spans: tuple[Span, ...], pose: RigPose, instants: Array, times: Array, solids: Sequence[ArmObstacle]
) -> RigPose:
    """The pose at `instants`, which include `times`.

    Those run at AVOIDANCE_RATE, with gaps only where no solid is near.
    """
    for side in SIDES if solids else ():
        arm = _arm_of(body, side, pose, _fixed(spans, side, instants))
        if (swing := steadying_swing(arm.joints, pose.root[1], instants, times)).any():
            pose = _applied(body, side, pose, arm, np.outer((0, 0, 0, SIGN[side]), swing).astype(np.float32))
            arm = _arm_of(body, side, pose, arm.fixed)
        if (load := Handle(f"{side}_hand", by_channel(spans)).load(instants)) is not None and load[0].any():
            arm = replace(arm, hand=np.concatenate([arm.hand, _hanging(body, side, pose, load)], 1))
        changes = _changes(body, side, arm.at(np.searchsorted(instants, times)), solids)
        if changes.any():
            pose = _applied(body, side, pose, arm, curves.interpolate(times, changes, instants))
    return pose


def _fixed(spans: tuple[Span, ...], side: str, times: Array) -> Array:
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


def _arm_of(body: Body, side: str, pose: RigPose, fixed: Array) -> _Arm:
    at, (_, *limb) = pose.positions, ARM[side]
    knuckles = [at[f"{side}{finger}Proximal"] for finger in ("Index", "Little")]
    points = [*knuckles, (sum(knuckles) + 2 * at[limb[2]]) / 4]
    for finger in ("Index", "Middle", "Little"):
        middle, last = f"{side}{finger}Intermediate", f"{side}{finger}Distal"
        tip = quat.carry(at[last], pose.rotations[last], np.subtract(body.joints[last], body.joints[middle]))
        points += [at[middle], at[last], tip]
    hand = np.stack(np.broadcast_arrays(*points), 1) - at[limb[2]][:, None]
    hips = at["hips"], pose.rotations["hips"]
    return _Arm(np.array([at[role] for role in limb]), pose.rotations[limb[0]], hand, hips, pose.heading, fixed)


def _hanging(body: Body, side: str, pose: RigPose, load: Array) -> Array:
    """Points (3, P, N) from the wrist round the edge of a thing that hangs in the hand, or else in the palm."""
    wrist, (_, _, depth, length, _) = pose.positions[f"{side}Hand"], load
    palm, turn = palm_frame(body, side, wrist, pose.rotations[f"{side}Hand"])
    outline = vec.stack(_OUTLINE[0] * length, 0.0, _OUTLINE[1] * depth)
    return np.asarray((palm - wrist)[:, None] + quat.rotate(turn[:, None], outline), np.float32)


def _changed(body: Body, side: str, arm: _Arm, changes: Array) -> tuple[Array, Array, Array]:
    """The swing (4, N) about the line from shoulder to wrist, and the bones (3, N) after it and the shift."""
    shoulder, elbow, wrist = arm.joints
    shift = vec.turn(changes[:3] * vec.column((SIGN[side], 1, 1)), arm.heading) * (body.arm * (1 - arm.fixed))
    swing = quat.about(vec.unit(wrist - shoulder), SIGN[side] * changes[3])
    bones = quat.rotate(swing, elbow - shoulder), quat.rotate(swing, wrist - elbow)
    return swing, *refolded(bones, quat.rotate(quat.multiply(swing, arm.upper), vec.Z), shift)


def _points(arm: _Arm, upper: Array, lower: Array) -> Array:
    """(3, points, N): 13 along the arm, near enough to one another that no board fits between, then the hand's."""
    shoulder = arm.joints[0][:, None]
    elbow = shoulder + upper[:, None]
    along = shoulder + upper[:, None] * _ALONG[4:], elbow + lower[:, None] * _ALONG[1:]
    return np.concatenate([*along, elbow + lower[:, None] + arm.hand], 1)


def _depths(body: Body, arm: _Arm, points: Array, index: Array, solids: Sequence[ArmObstacle]) -> Array:
    """Metres (N,) by which the arm is too far in. Point n is at the time `index[n]`. A fixed hand is meant to touch."""
    radii = (
        body.arm
        * np.repeat([ARMS.arm_radius, ARMS.palm_radius, ARMS.finger_radius], [13, 3, points.shape[1] - 16])[:, None]
    )
    if not solids:
        return np.zeros(len(index))
    depths = (radii - gaps_to(solids, points, index, arm.joints[2], body.arm, float(radii.max()))).clip(0)
    depths[12:] *= 1 - arm.fixed
    return np.asarray(depths.max(0) + depths.mean(0))


def _changes(body: Body, side: str, arm: _Arm, solids: Sequence[ArmObstacle]) -> Array:
    """The shift and the swing, (4, N)."""
    everywhere, points = np.arange(len(arm.heading)), _points(arm, *np.diff(arm.joints, axis=0))
    untouched = _depths(body, arm, points, everywhere, solids)
    changes = np.zeros((4, len(everywhere)), np.float32)
    around = maximum_filter1d(untouched > ARMS.touch, 2 * round(AVOIDANCE_RANGE * AVOIDANCE_RATE) + 1)
    for first, after in curves.runs(around):
        during = slice(first, after)
        keys = first + _key_instants(points[..., during], untouched[during])
        # A change that costs more than the deepest touch is never worth making.
        choices = _CHOICES[:, vec.length(_in_metres(body, _CHOICES)) < ARMS.depth_cost * untouched[during].max()]
        chunks = np.split(keys, range(_CHUNK, len(keys), _CHUNK))
        depths = np.concatenate([_tried(body, side, arm, choices, index, solids) for index in chunks], 1)
        chosen = choices[:, _cheapest(_in_metres(body, choices), _widened(depths, keys), keys)]
        steps = curves.interpolate(keys.astype(float), chosen, everywhere[during].astype(float))
        changes[:, during] = gaussian_filter1d(steps, ARMS.ease * AVOIDANCE_RATE, mode="constant")
    return changes


def _key_instants(points: Array, depths: Array) -> Array:
    """Those at which choices are tried. An arm that rests on a table needs few, and one that moves needs all."""
    moved = np.maximum(vec.length(np.diff(points[:, ::4], axis=2)).max(0), ARMS.depth_cost * np.abs(np.diff(depths)))
    count = np.r_[0, np.maximum(moved / ARMS.key_spacing, 1 / (ARMS.longest_key * AVOIDANCE_RATE)).cumsum()] // 1
    return np.unique(np.r_[0, 1 + np.flatnonzero(np.diff(count)), len(depths) - 1])


def _widened(depths: Array, keys: Array) -> Array:
    """Each key's depths (K, n) with those of its neighbours in time, so that the arm is clear early and stays so."""
    early = round(ARMS.early * AVOIDANCE_RATE)
    firsts, afters = np.searchsorted(keys, keys - early), np.searchsorted(keys, keys + early, "right")
    by_key = np.ascontiguousarray(depths.T)
    return np.array([by_key[first:after].max(0) for first, after in zip(firsts.tolist(), afters.tolist())]).T


def _in_metres(body: Body, choices: Array) -> Array:
    return np.asarray(body.arm * choices * vec.column((1, 1, 1, ARMS.elbow_lever)), np.float32)


def _tried(body: Body, side: str, arm: _Arm, choices: Array, index: Array, solids: Sequence[ArmObstacle]) -> Array:
    """The depth (K, n) that each choice leaves at these instants, with what it adds of hand in the trunk."""
    count = choices.shape[1]
    each = arm.at(tiled := np.tile(index, count))
    _, upper, lower = _changed(body, side, each, np.repeat(choices, len(index), 1))
    points, reach = _points(each, upper, lower), vec.length(upper + lower).reshape(count, -1)
    locked = (reach - np.maximum(reach[0], ARMS.straightest * body.arm)).clip(0)  # the elbow would snap straight
    in_trunk = body.arm * ARMS.arm_radius - trunk_clearance(body, each.hips, points[:, 4::4])
    in_trunk = in_trunk.clip(0).max(0).reshape(count, -1)
    bounds = points.min(1).reshape(3, count, -1).min(1), points.max(1).reshape(3, count, -1).max(1)
    near = [part for solid in solids if (part := _part_near(body, solid, *bounds, index))]
    depths = _depths(body, each, points, tiled, near).reshape(count, -1)
    return np.asarray(depths + (in_trunk - in_trunk[0]).clip(0) + locked)


def _part_near(body: Body, solid: ArmObstacle, low: Array, high: Array, index: Array) -> ArmObstacle | None:
    """Only those of its boxes that an arm between the bounds (3, n) might touch."""
    position, rotation = (part.take(index, 1, mode="clip") for part in solid.frame)
    corners = np.stack([np.where(vec.column(upper) > 0, high, low) for upper in itertools.product((0, 1), repeat=3)], 1)
    local = quat.rotate(quat.inverse(rotation[:, None]), corners - position[:, None])
    margin, (first, last) = body.arm * ARMS.arm_radius, solid.boxes[..., None]
    meets = ((local.min(1)[:, None] < last + margin) & (local.max(1)[:, None] > first - margin)).all(0).any(1)
    return replace(solid, boxes=solid.boxes[..., meets]) if meets.any() else None


def _cheapest(metres: Array, depths: Array, keys: Array) -> list[int]:
    """One of the choices (4, K) for each key, from none to none, by Viterbi's algorithm."""
    squares = sum((row[:, None] - row) ** 2 for row in np.ascontiguousarray(metres))
    steps = ARMS.haste_cost * AVOIDANCE_RATE * np.asarray(squares)
    totals, best_before, gaps = steps[0], [], np.diff(keys, prepend=keys[0] - 1).tolist()
    spread, rows = {gap: steps / gap for gap in set(gaps)}, np.arange(len(steps))
    for costs, gap in zip((ARMS.depth_cost * depths + vec.length(metres)[:, None]).T.astype(np.float32), gaps):
        ways = totals + spread[gap]
        best_before.append(ways.argmin(1))
        totals = ways[rows, best_before[-1]] + gap * costs
    chosen = [int((totals + steps[0]).argmin())]
    for before in best_before[:0:-1]:
        chosen.append(int(before[chosen[-1]]))
    return chosen[::-1]


def _applied(body: Body, side: str, pose: RigPose, arm: _Arm, changes: Array) -> RigPose:
    """The hand stays turned as it was, so that a cup does not spill."""
    _, upper, lower, hand = ARM[side]
    swing, *bones = _changed(body, side, arm, changes)
    positions, rotations, moved = dict(pose.positions), dict(pose.rotations), changes.any(0)
    for role, old, new in zip((upper, lower), np.diff(arm.joints, axis=0), bones):
        turned = quat.multiply(quat.between(quat.rotate(swing, old), new), swing, rotations[role])
        rotations[role] = np.where(moved, turned, rotations[role]).astype(np.float32)
    elbow = arm.joints[0] + bones[0]
    positions[lower] = np.where(moved, elbow, positions[lower]).astype(np.float32)
    shift = (moved * (elbow + bones[1] - arm.joints[2])).astype(np.float32)
    positions |= {role: positions[role] + shift for role in (hand, *DIGITS[side])}
    return replace(pose, positions=positions, rotations=rotations)
