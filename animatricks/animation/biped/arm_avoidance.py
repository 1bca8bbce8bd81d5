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
from animatricks.animation.biped.posed_arm import PALM_POINTS, PosedArm, changed_bones
from animatricks.animation.biped.profiles import ARMS
from animatricks.animation.ik import Frame
from animatricks.core.maths import Array, curves, quat, vec
from animatricks.core.model.body import Body

AVOIDANCE_RATE = 30  # looks a second, whatever the frame rate
AVOIDANCE_RANGE = 0.6  # seconds before and after a touch in which the arm may be out of its own way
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


def _points(arm: PosedArm, upper: Array, lower: Array) -> Array:
    """(3, points, N): 13 along the arm, near enough to one another that no board fits between, then the hand's."""
    shoulder = arm.joints[0][:, None]
    elbow = shoulder + upper[:, None]
    along = shoulder + upper[:, None] * _ALONG[4:], elbow + lower[:, None] * _ALONG[1:]
    return np.concatenate([*along, elbow + lower[:, None] + arm.hand], 1)


def _depths(body: Body, arm: PosedArm, points: Array, index: Array, solids: Sequence[ArmObstacle]) -> Array:
    """Metres (N,) by which the arm is too far in. Point n is at the time `index[n]`. A fixed hand is meant to touch."""
    radii = (
        body.arm
        * np.repeat(
            [ARMS.arm_radius, ARMS.palm_radius, ARMS.finger_radius],
            [13, PALM_POINTS, points.shape[1] - 13 - PALM_POINTS],
        )[:, None]
    )
    if not solids:
        return np.zeros(len(index))
    depths = (radii - gaps_to(solids, points, index, arm.joints[2], body.arm, float(radii.max()))).clip(0)
    depths[12:] *= 1 - arm.fixed
    return np.asarray(depths.max(0) + depths.mean(0))


def furniture_changes(body: Body, side: str, arm: PosedArm, solids: Sequence[ArmObstacle]) -> Array:
    """The shift and the swing, (4, N), for an arm at AVOIDANCE_RATE."""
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


def _tried(body: Body, side: str, arm: PosedArm, choices: Array, index: Array, solids: Sequence[ArmObstacle]) -> Array:
    """The depth (K, n) that each choice leaves at these instants, with what it adds of hand in the trunk."""
    count = choices.shape[1]
    each = arm.at(tiled := np.tile(index, count))
    _, upper, lower = changed_bones(body, side, each, np.repeat(choices, len(index), 1))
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
