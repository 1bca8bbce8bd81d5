"""A gesture's arm on one body: blended with what the arm was doing, kept clear of things, and solved by IK.

All is worked out for a right arm, in the upper chest's frame, in arm lengths from the shoulder.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from animatricks.animation.gesturing.drawing import DrawnArm
from animatricks.animation.gesturing.features import (
    ARM_ROWS,
    CLAVICLE,
    ELBOW,
    FINGERS,
    HAND,
    WRIST,
    arm_rows,
    as_right,
    bone_rotation,
    reach_of,
)
from animatricks.animation.gesturing.fingers import finger_roles, finger_turns
from animatricks.animation.gesturing.profiles import ARMS
from animatricks.animation.ik import Frame, Rig, two_bone
from animatricks.animation.timeline import ARM, Gesture, Point
from animatricks.core.maths import Array, curves, quat, vec
from animatricks.core.model.body import SIGN, Body

# The rows of all gestures' sum for one arm. Those after the shrug are each multiplied by a weight.
_POSE, SWAY = slice(0, ARM_ROWS), slice(ARM_ROWS, ARM_ROWS + 3)
SHRUG = slice(SWAY.stop, SWAY.stop + 3)
WEIGHT, _OVER_TABLE, _TABLE, _EDGE, _ROOM, _LEVEL = range(SHRUG.stop, SHRUG.stop + 6)
_BEGUN, ROWS = _LEVEL + 1, _LEVEL + 2  # the last row is not: it rises from 0 to 1 as a hand comes from behind the back
# Once it is blended, a pose is moved by its wrist. It then has the elbow's axis in place of the fingers' rows.
_JOINTS, HINGE = slice(0, WRIST.stop), slice(WRIST.stop, WRIST.stop + 3)
_TINY = 1e-4


def add_to(table: Array, arm: DrawnArm, gesture: Gesture, fade: Array) -> None:
    weight = fade * arm.weight
    table[_POSE] += fade * arm.pose
    table[SWAY] += fade * arm.sway
    table[SHRUG] += fade * arm.shrug
    table[WEIGHT] += weight
    table[_ROOM] += weight * gesture.room
    table[_LEVEL] += weight * (gesture.touch is None)  # a gesture on the body goes along with the body
    if gesture.table:
        table[_OVER_TABLE] += weight
        table[[_TABLE, _EDGE]] += weight * vec.column(gesture.table)


def mark_beginnings(table: Array, rate: float) -> None:
    """Once all gestures are added, at `rate` samples a second. It does not look ahead."""
    count = round(ARMS.coming_round * rate)
    is_on = curves.ramp(table[WEIGHT], 0.0, ARMS.soft)
    table[_BEGUN] = curves.smoothstep(np.convolve(is_on, np.ones(count) / count)[: len(is_on)])


@dataclass(frozen=True, eq=False)
class _Shoulder:
    """Where the arm hangs from, at T times."""

    body: Body
    side: str
    position: Array  # (3, T) in the world
    chest: Array  # (4, T)

    @property
    def mirror(self) -> Array:
        return vec.column((-SIGN[self.side], 1, 1))

    @property
    def fingertip(self) -> Array:
        """(3,) from the wrist, in the hand's frame."""
        return np.subtract(self.body.marks["rightFingertip"], self.body.joints["rightHand"]) / self.body.arm

    def inwards(self, way: Array) -> Array:
        """A direction in the world, in the arm's own space."""
        return np.asarray(quat.rotate(quat.inverse(self.chest), way) * self.mirror)

    def outwards(self, way: Array) -> Array:
        return quat.rotate(self.chest, way * self.mirror)

    def mark(self, name: str) -> Array:
        """(3,) of the T-pose, in the arm's own space."""
        return np.subtract(self.body.marks[name], self.body.joints["rightUpperArm"]) / self.body.arm


def pose_arm(rig: Rig, side: str, rows: Array, root: Frame, touches: Sequence[tuple[Point, Array]]) -> None:
    """Changes the arm's and the fingers' local rotations, and places the arm. `rows` are (ROWS, T)."""
    body, (clavicle, upper, lower, hand), count = rig.body, ARM[side], rows.shape[1]
    if rows[SWAY].any():
        _sway(rig, side, rows[SWAY])
    if not len(at := np.flatnonzero(rows[WEIGHT] > _TINY)):
        return

    def now(values: Array) -> Array:
        return np.asarray(np.broadcast_to(values, (len(values), count))[:, at])

    rows, share = rows[:, at], body.distance(upper, lower) / body.arm
    local = {role: now(rig.local[role]) for role in ARM[side]}
    base = _placed(arm_rows(local, side, share), share)
    # The way round the hip is long, so a gesture takes such a hand more slowly.
    waiting = _across_the_back(body, base[WRIST]) * (1 - rows[_BEGUN]) * (rows[_OVER_TABLE] <= 0)
    rows = rows * (taken := (1 - waiting).clip(_TINY, 1))
    weight = rows[WEIGHT].clip(0, 1)
    lift = (rows[CLAVICLE] + (1 - weight) * base[CLAVICLE]) * (clavicle in body.roles)
    chest, girdle = now(rig.rotations["upperChest"]), as_right(side, quat.from_rotvec(lift))
    offset = np.subtract(body.joints[upper], body.joints[clavicle])
    shoulder = _Shoulder(
        body, side, quat.carry(now(rig.positions[clavicle]), quat.multiply(chest, girdle), offset), chest
    )
    pose = rows[_JOINTS] + (1 - weight) * base[_JOINTS]
    pose[CLAVICLE], pose[ELBOW] = lift, pose[ELBOW] + weight * (_flexed(pose[ELBOW]) - pose[ELBOW])
    pose = _levelled(shoulder, _placed(pose, share), rows[_LEVEL])
    pose[WRIST], pose[HINGE] = (
        _to_the_middle(shoulder, pose[WRIST], weight),
        _elbow_trailing(pose, weight, rows[_OVER_TABLE]),
    )
    root = np.where(vec.column(vec.Y) > 0, now(root[0]), now(rig.positions["hips"])), now(root[1])  # under the hips
    pose[WRIST] = _short_of_others(shoulder, pose, rows, share, root)
    head = now(rig.positions["head"]), now(rig.rotations["head"])
    pose[WRIST] = _clear_of_the_trunk(shoulder, _clear_of_the_head(shoulder, pose, share, head, weight), weight)
    if rows[_OVER_TABLE].any():
        pose = np.where(rows[_OVER_TABLE] > 0, _over_the_table(shoulder, pose, base, rows, share, root), pose)
    for point, touching in touches:
        goal = quat.carry(now(rig.positions[point.frame]), now(rig.rotations[point.frame]), point.position)
        pose += touching[at] * taken**2 * (_touching(shoulder, pose, share, goal) - pose)

    # To a chest that leans over a table, a hand on it may seem to be behind the back.
    rounded = _round_the_hip(shoulder, pose[WRIST], base[WRIST], rows[WRIST] / weight, weight)
    pose[WRIST] += (rounded - pose[WRIST]) * (1 - rows[_OVER_TABLE] / weight).clip(0, 1)
    pose[WRIST] = _unlocked(pose[WRIST], base[WRIST], weight)
    # IK does not give back quite the arm that there was, so the difference is kept, and dies away.
    for role, new, old in zip(ARM[side], _solved(pose, share), _solved(base, share)):
        missed = quat.multiply(quat.inverse(as_right(side, old)), local[role])
        _set(rig, role, at, count, quat.multiply(as_right(side, new), quat.slerp(missed, quat.IDENTITY, weight)))
    fingers = finger_roles(side)
    turns = np.stack([now(rig.local[role]) for role in fingers], 1)
    turns = quat.slerp(turns, finger_turns(rows[FINGERS] / weight, side), weight)
    for index, role in enumerate(fingers):
        _set(rig, role, at, count, turns[:, index])
    rig.place([clavicle, upper, lower, hand])


def _set(rig: Rig, role: str, at: Array, count: int, turn: Array) -> None:
    """A local rotation, at some of so many times."""
    rig.local[role] = np.broadcast_to(rig.local[role], (4, count)).astype(np.float32)
    rig.local[role][:, at] = turn


def shrug(rig: Rig, side: str, turn: Array) -> None:
    """Turns the clavicle by (3, T), and leaves the arm pointing as it did."""
    if ARM[side][0] in rig.body.roles:
        rotation = as_right(side, quat.from_rotvec(turn))
        rig.bend(ARM[side][0], rotation)
        rig.bend(ARM[side][1], quat.inverse(rotation))


def _sway(rig: Rig, side: str, sway: Array) -> None:
    """An arm that hangs swings from the shoulder. One that is folded or rests on something stays there."""
    _, upper, _, hand = ARM[side]
    shoulder = _Shoulder(rig.body, side, rig.positions[upper], rig.rotations["upperChest"])
    wrist = shoulder.inwards(rig.positions[hand] - shoulder.position) / rig.body.arm
    sway = curves.soft_limit(sway, ARMS.most_sway)
    sway *= curves.ramp(wrist[1], *ARMS.hanging) * curves.ramp(wrist[2], *ARMS.in_front)
    sway[0] *= curves.ramp(sway[0], ARMS.soft, -ARMS.soft)  # never into the hip
    turn = quat.between(shoulder.outwards(wrist), shoulder.outwards(wrist + sway))
    rig.aim(upper, quat.multiply(turn, rig.rotations[upper]))
    rig.place(ARM[side][2:])


def _at_least(values: Array | float, least: Array | float, soft: float = ARMS.soft) -> Array:
    """What must be added for that, eased in."""
    return np.asarray(soft * np.logaddexp(0, (least - values) / soft))


def _flexed(elbow: Array) -> Array:
    """Within its range."""
    least, most = ARMS.flexion
    return np.asarray(elbow + _at_least(elbow, least, ARMS.soft_angle) - _at_least(-elbow, -most, ARMS.soft_angle))


def _placed(joints: Array, share: float) -> Array:
    return np.concatenate([joints[: WRIST.start], *reach_of(joints, share)[:2]])


def _to_the_middle(shoulder: _Shoulder, wrist: Array, weight: Array) -> Array:
    """The hands meet at the middle of the body, however wide the shoulders are and however long the hands."""
    half_width = -shoulder.body.joints["rightUpperArm"][0] / shoulder.body.arm
    longer = max(-shoulder.fingertip[0] - ARMS.hand, 0.0)
    across = (half_width - ARMS.half_shoulders) * curves.ramp(wrist[0], 0.0, ARMS.half_shoulders)
    across = (
        across - longer * curves.ramp(wrist[0], -ARMS.hand, ARMS.hand) * curves.ramp(wrist[1], -1.0, -0.6)
    ) * weight
    return np.asarray(wrist + vec.stack(across, 0.0, 0.0))


def _elbow_trailing(pose: Array, weight: Array, over_table: Array) -> Array:
    """The elbow's axis. On the way up and down the elbow hangs under the hand, which leads, unless a table is there."""
    under = vec.cross(ARMS.hanging_elbow, vec.unit(pose[WRIST]))
    is_near = curves.ramp(vec.dot(under, pose[HINGE]), -0.3, 0.2)  # from further round, it could flip
    return vec.unit(pose[HINGE] + ARMS.trailing * is_near * 4 * (weight - over_table).clip(0) * (1 - weight) * under)


def _behind(wrist: Array, flank: float) -> Array:
    """(T,) how far it is behind the back."""
    depth = wrist[2] - ARMS.inside * (wrist[0] - flank).clip(0)
    return np.asarray(curves.ramp(depth, *ARMS.behind) * curves.ramp(wrist[0], flank - ARMS.hand, flank))


def _across_the_back(body: Body, wrist: Array) -> Array:
    """(T,) how far it is also in from the flank, as a hanging one never is."""
    flank = (body.marks["rightHip"][0] - body.joints["rightUpperArm"][0]) / body.arm
    return np.asarray(_behind(wrist, flank) * curves.ramp(wrist[0] - flank, *ARMS.across))


def _round_the_hip(shoulder: _Shoulder, wrist: Array, base: Array, goal: Array, weight: Array) -> Array:
    """A hand that starts behind the back goes round the trunk's axis on its way to `goal`."""
    flank, axis = shoulder.mark("rightHip")[0], -shoulder.body.joints["rightUpperArm"][0] / shoulder.body.arm
    # A hand that swings back with the walk is beside the hip, and would be flung round it.
    behind = _behind(base, flank) * curves.ramp(base[0] - flank, -ARMS.across[0], ARMS.across[0])
    goal = vec.stack(goal[0].clip(-1, axis), goal[1], goal[2].clip(ARMS.folded, 1))  # only roughly, at first
    # From straight ahead, outwards, and on to the back.
    start, end = ((np.arctan2(axis - x[0], x[2]) + np.pi / 2) % (2 * np.pi) - np.pi / 2 for x in (base, goal))
    near, far = (np.hypot(axis - x[0], x[2]) for x in (base, goal))
    angle, radius = start + (end - start) * weight, near + (far - near) * weight
    radius += _at_least(radius, axis - flank + ARMS.hand) * np.sin(np.pi * weight)
    round_about = vec.stack(axis - radius * np.sin(angle), wrist[1], radius * np.cos(angle))
    behind *= curves.ramp(weight, 1.0, ARMS.rounded) * curves.ramp(wrist[1], *ARMS.by_the_hip)
    return np.asarray(wrist + behind * (round_about - wrist))


def _clear_of_the_trunk(shoulder: _Shoulder, wrist: Array, weight: Array) -> Array:
    """In front of the belly and the chest."""
    x, y, z = wrist
    flank, chin = shoulder.mark("rightHip")[0], shoulder.mark("mouth")[1]
    belly, chest = shoulder.mark("belly"), shoulder.mark("chestFront")
    front = np.interp(y, [belly[1], chest[1]], [belly[2], chest[2]]) + ARMS.skin
    across = curves.ramp(x, flank - ARMS.skin, flank + ARMS.skin) * curves.ramp(z, *ARMS.in_front)
    forwards = _at_least(z, front) * across * curves.ramp(y, chin + ARMS.skin, chin - ARMS.skin)
    return np.asarray(wrist + vec.stack(0.0, 0.0, forwards * curves.ramp(weight, 0.0, ARMS.clearing)))


def _clear_of_the_head(shoulder: _Shoulder, pose: Array, share: float, head: Frame, weight: Array) -> Array:
    """The wrist, moved away from the middle of the skull until all of the hand is outside a ball round that."""
    body = shoulder.body
    ears = np.add(body.marks["leftEar"], body.marks["rightEar"]) / 2
    radius = max(math.dist(ears, body.marks[x]) for x in ("leftEar", "mouth")) / body.arm
    middle = shoulder.inwards(quat.carry(*head, ears - body.joints["head"]) - shoulder.position) / body.arm
    hand = quat.rotate(_bones(pose, share)[2], shoulder.fingertip)
    away = pose[WRIST] - middle
    away = away + hand * (-vec.dot(away, hand) / vec.dot(hand, hand)).clip(0, 1)  # to the hand's nearest point
    lacking = _at_least(distance := vec.length(away), radius + ARMS.from_the_head)
    # It is also moved outwards, so that a hand which is deep in a large head has one way to go.
    way = vec.unit(away - vec.column(vec.X) * (radius - distance).clip(0))
    return np.asarray(pose[WRIST] + way * lacking * weight**2)


def _unlocked(wrist: Array, base: Array, weight: Array) -> Array:
    """Short of a straight arm, where the elbow would snap. An arm that hangs straight stays so at first."""
    length = np.maximum(vec.length(wrist), ARMS.folded)
    at_rest, excess = (_at_least(-x, -ARMS.straightest, ARMS.locking) for x in (vec.length(base), length))
    return np.asarray(wrist * (1 - (excess - at_rest * curves.ramp(weight, ARMS.clearing, 0.0)) / length))


def _bones(pose: Array, share: float) -> tuple[Array, Array, Array]:
    """The rotations (4, T) of the upper arm, of a forearm with no twist, and of the hand."""
    first, second, hinge = two_bone(pose[WRIST], pose[HINGE], share, 1 - share, 0.999)
    forearm = bone_rotation(second, hinge)
    return bone_rotation(first, hinge), forearm, quat.multiply(forearm, quat.from_rotvec(pose[HAND]))


def _solved(pose: Array, share: float) -> list[Array]:
    """Local rotations, from the clavicle to the hand."""
    upper, forearm, hand = _bones(pose, share)
    forearm = quat.multiply(forearm, quat.about(vec.X, ARMS.forearm_twist * pose[HAND][0]))
    chain = [quat.from_rotvec(pose[CLAVICLE]), upper, forearm, hand]
    return [chain[0], *(quat.multiply(quat.inverse(above), own) for above, own in pairwise(chain))]


def _touching(shoulder: _Shoulder, pose: Array, share: float, goal: Array) -> Array:
    """The pose with its knuckles at a place in the world. The hand bends to it if the trunk is in the wrist's way."""
    body, pose = shoulder.body, pose.copy()
    knuckle = np.subtract(body.joints["rightIndexProximal"], body.joints["rightHand"]) / body.arm
    goal = shoulder.inwards(goal - shoulder.position) / body.arm
    for _ in range(ARMS.touch_rounds):
        pose[WRIST] = goal - quat.rotate(_bones(pose, share)[2], knuckle)
    pose[WRIST][2] += _at_least(pose[WRIST][2], shoulder.mark("chestFront")[2] + ARMS.touching_skin)
    _, forearm, hand = _bones(pose, share)
    bend = quat.to_rotvec(quat.between(quat.rotate(hand, knuckle), goal - pose[WRIST]))
    hand = quat.multiply(quat.from_rotvec(curves.soft_limit(bend, ARMS.most_bend)), hand)
    pose[HAND] = quat.to_rotvec(quat.multiply(quat.inverse(forearm), hand))
    return pose


def _levelled(shoulder: _Shoulder, pose: Array, share: Array) -> Array:
    """Someone who leans forwards still gestures ahead, and not at the floor."""
    up = shoulder.inwards(vec.column(vec.Y))
    turn = quat.about(vec.X, -ARMS.levelling * share * _at_least(np.arctan2(up[2], up[1]), -ARMS.upright))
    pose = pose.copy()
    pose[WRIST], pose[HINGE] = quat.rotate(turn, pose[WRIST]), quat.rotate(turn, pose[HINGE])
    return pose


def _short_of_others(shoulder: _Shoulder, pose: Array, rows: Array, share: float, root: Frame) -> Array:
    """The wrist. It is never drawn in so far that the arm would fold up."""
    arm, weight, flat = shoulder.body.arm, rows[WEIGHT], vec.column((1, 0, 1))
    fingers = quat.rotate(_bones(pose, share)[2], shoulder.fingertip)
    out = (shoulder.position + arm * shoulder.outwards(pose[WRIST] + fingers) - root[0]) * flat
    beyond = _at_least(rows[_ROOM] / weight / arm, vec.length(out) / arm)
    spare = _at_least(ARMS.nearest, vec.length(shoulder.outwards(pose[WRIST]) * flat))
    pull = np.minimum(beyond, spare) * curves.ramp(weight, 0.0, ARMS.clearing)
    return np.asarray(pose[WRIST] - pull * shoulder.inwards(vec.unit(out + 1e-9)))


def _over_the_table(shoulder: _Shoulder, pose: Array, base: Array, rows: Array, share: float, root: Frame) -> Array:
    """The pose with its hand above the table, and its elbow too once that is past the edge."""
    arm, weight, pose = shoulder.body.arm, np.maximum(rows[_OVER_TABLE], _TINY), pose.copy()
    up, ahead = shoulder.inwards(vec.column(vec.Y)), shoulder.inwards(quat.rotate(root[1], vec.Z))
    over = curves.ramp(rows[_OVER_TABLE], 0.0, ARMS.clearing)
    # The table's top and its near edge, from the shoulder.
    top = (root[0][1] + rows[_TABLE] / weight - shoulder.position[1]) / arm
    edge = (rows[_EDGE] / weight - vec.dot(shoulder.position - root[0], quat.rotate(root[1], vec.Z))) / arm

    fingers = quat.rotate(_bones(pose, share)[2], shoulder.fingertip)
    lowest = vec.dot(pose[WRIST], up) + np.minimum(vec.dot(fingers, up), 0.0)
    pose[WRIST] += up * _at_least(lowest - top, ARMS.table) * over
    # A hand that starts below the top comes up short of the edge.
    below = curves.ramp(vec.dot(base[WRIST], up) - top, 0.0, -ARMS.table) * curves.ramp(weight, *ARMS.over_the_edge)
    resting = vec.dot(base[WRIST] + quat.rotate(_bones(base, share)[2], shoulder.fingertip), ahead)
    beyond = _at_least(np.maximum(edge - ARMS.table, resting), vec.dot(pose[WRIST] + fingers, ahead))
    pose[WRIST] -= ahead * beyond * below * curves.ramp(weight, 0.0, 3 * ARMS.soft)

    elbow = quat.rotate(_bones(pose, share)[0], (-share, 0.0, 0.0))
    # Squared, since a hanging elbow goes out by the square root of its rise.
    past = curves.ramp(vec.dot(elbow, ahead) - edge, *ARMS.past_the_edge) ** 2
    height = vec.dot(elbow, up)
    height = (height + _at_least(height - top, ARMS.elbow) * over * past).clip(-share, share)
    aside = vec.unit(vec.reject(ahead - 2 * vec.column(vec.X), up))  # forwards and out
    # It goes that way until it is so high. One that starts on the other side rises less, and does not flip across.
    already = vec.dot(elbow, aside).clip(0)
    further = np.sqrt(already**2 + (vec.dot(elbow, up) ** 2 - height**2).clip(0)) - already
    raised = share * vec.unit(up * height + vec.reject(elbow, up) + further * aside)
    forearm = vec.unit(pose[WRIST] + ARMS.with_elbow * (raised - elbow) - raised)
    moved = curves.ramp(vec.length(raised - elbow), 0.0, ARMS.soft)
    pose[WRIST] += moved * (raised + (1 - share) * forearm - pose[WRIST])
    hinge = vec.cross(raised / share, forearm)
    pose[HINGE] += moved * curves.ramp(vec.length(hinge), 0.0, ARMS.bent) * (vec.unit(hinge) - pose[HINGE])
    return pose
