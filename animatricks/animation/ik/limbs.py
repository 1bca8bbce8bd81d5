"""Two-bone inverse kinematics for arms and legs, over whole takes."""

from __future__ import annotations

import math

import numpy as np

from animatricks.animation.ik.profiles import ASSIST, LIMB
from animatricks.animation.ik.rig import TRUNK, Frame, Rig, from_palm, handle_to_hand
from animatricks.animation.timeline import ARM, LEG
from animatricks.core.maths import Array, curves, quat, vec
from animatricks.core.model.body import SIGN

_ASIDE = vec.column((0, 1e-7, 0))  # gives a direction to a reach of no length


def two_bone(reach: Array, hinge: Array, upper: float, lower: float, soft: float) -> tuple[Array, Array, Array]:
    """Unit directions of both bones, and of the hinge, that put the limb's end at `reach` (3, T) from its top.

    The middle joint goes towards reach × hinge. Too far a target is pointed at; too near a one folds the limb.
    """
    distance, toward = vec.length(reach), vec.unit(reach - _ASIDE)
    start, slack = soft * (upper + lower), (1 - soft) * (upper + lower)
    softened = start + slack * (1 - np.exp(-np.maximum(distance - start, 0) / slack))
    distance = np.maximum(np.minimum(distance, softened), abs(upper - lower) + 1e-3 * upper)
    hinge = vec.reject(hinge, toward)
    if (lost := vec.length(hinge) < 1e-5).any():
        hinge = np.where(lost, quat.rotate(quat.between(vec.column(vec.Y), toward), vec.X), hinge)
    hinge = vec.unit(hinge)
    cos = np.minimum(np.maximum((upper**2 + distance**2 - lower**2) / (2 * upper * distance), -1), 1)
    first = toward * cos + vec.cross(toward, hinge) * np.sqrt(1 - cos**2)
    return first, vec.unit(toward * distance - first * upper), hinge


def refolded(bones: tuple[Array, Array], folding: Array, shift: Array) -> tuple[Array, Array]:
    """A limb's two bones (3, T) with its end moved by `shift`. When straight, it folds towards `folding`."""
    upper, lower = (float(vec.length(bone[:, :1])[0]) for bone in bones)
    # A joint that is a little past straight would otherwise fold further backwards.
    straight = curves.ramp(vec.dot(*bones) / (upper * lower), math.cos(LIMB.nearly_straight), 1.0)
    hinge = vec.cross(*bones) + LIMB.nearly_straight * lower * straight * vec.cross(bones[0], folding)
    first, second, _ = two_bone(bones[0] + bones[1] + shift, hinge, upper, lower, 0.9999)
    return upper * first, lower * second


def _leg_rotation(bone: Array, hinge: Array) -> Array:
    return quat.from_axes(hinge, -bone, vec.cross(bone, hinge))


def arm_rotation(bone: Array, hinge: Array, sign: float) -> Array:
    """Of an upper arm or a forearm, from its direction and the elbow's hinge."""
    return quat.from_axes(sign * bone, -sign * hinge, vec.cross(hinge, bone))


def solve_leg(rig: Rig, side: str, foot: Frame, hinge: Array, toe_bend: Array) -> None:
    """Put the ankle on `foot`, with the knee turning about `hinge` (the body's left, when it points ahead)."""
    thigh, shin, ankle, toes = LEG[side]
    rig.place([thigh])
    lengths = rig.body.distance(thigh, shin), rig.body.distance(shin, ankle)
    first, second, hinge = two_bone(foot[0] - rig.positions[thigh], hinge, *lengths, LIMB.leg_softness)
    rig.aim(thigh, _leg_rotation(first, hinge))
    rig.aim(shin, _leg_rotation(second, hinge))
    rig.aim(ankle, foot[1])
    # Skin that is partly the foot's lags behind the joint, which must go further for it to lie flat.
    lag = np.arcsin(np.sin(toe_bend) * min(1 / rig.body.toe_share - 1, LIMB.most_toe_lag))
    rig.local[toes] = quat.about(vec.X, -(toe_bend + lag))
    rig.place([toes])


def _follow_with_clavicle(rig: Rig, side: str, palm: Array, weight: Array) -> None:
    """The shoulder goes a little way after a hand that reaches far forward or up."""
    clavicle, upper = ARM[side][:2]
    reach = quat.rotate(quat.inverse(rig.rotations["upperChest"]), palm - rig.positions[upper]) / rig.body.arm
    forward = LIMB.clavicle_forward * curves.ramp(reach[2] - 0.5 * SIGN[side] * reach[0], *LIMB.forward_reach)
    up = LIMB.clavicle_up * curves.ramp(reach[1], *LIMB.upward_reach)
    # An elbow folds only so far, so the shoulder drops back and makes room for a hand that comes close.
    crowded = (
        LIMB.clavicle_away
        * curves.ramp(vec.length(reach), *LIMB.crowding_reach)
        * curves.ramp(reach[1], *LIMB.crowding_up)
    )
    rig.bend(clavicle, quat.from_rotvec(SIGN[side] * weight * vec.stack(0.0, crowded - forward, up - crowded)))
    rig.place([clavicle, upper])


def lean_further(rig: Rig, side: str, palm: Frame, placing: Array, turning: Array) -> None:
    """Bend the spine by the last few centimetres that a reach lacks, since its assist was planned on a still body."""
    body, shoulder = rig.body, rig.carried("upperChest", rig.body.joints[f"{side}UpperArm"])
    to_wrist = from_palm(body, side, body.joints[f"{side}Hand"])
    reach = palm[0] + quat.rotate(palm[1], to_wrist) * turning - shoulder
    beyond = vec.length(reach) - LIMB.arm_softness * body.arm - vec.length(to_wrist) * (1 - turning)
    soft, most = ASSIST.lean_ease * body.arm, ASSIST.most_lean * body.arm
    lacking = most * np.tanh(soft * np.logaddexp(0, beyond / soft - 1) / most)
    toward, lever = vec.unit(reach), shoulder - rig.positions["spine"]
    hanging = curves.ramp(toward[1], *ASSIST.hanging) * curves.ramp(vec.unit(lever)[1], *ASSIST.upright)
    weight = placing * (1 - hanging)  # an arm that hangs from an upright trunk is meant to be straight
    turn = ASSIST.lean_gain * vec.cross(lever, toward) * (lacking * weight / vec.dot(lever, lever))
    rig.aim("spine", quat.multiply(quat.from_rotvec(turn), rig.rotations["spine"]))
    rig.place(TRUNK)


def elbow_hinge(chest: Array, side: str, reach: Array, fingers: Array) -> Array:
    """Carried along from one comfortable pose, so that it can flip only with the hand up behind the head."""
    toward, mirror = vec.unit(reach), vec.column((SIGN[side], 1, 1))
    swing = quat.between(vec.column(LIMB.reach_ahead), quat.rotate(quat.inverse(chest), toward))
    elbow = quat.rotate(quat.multiply(chest, swing), mirror * vec.column(LIMB.elbow_pole))
    return vec.cross(elbow - LIMB.pole_behind_fingers * fingers, toward)


def _arm_bones(rig: Rig, side: str, reach: Array, fingers: Array, elbow_out: Array) -> tuple[Array, Array, Array]:
    """As `two_bone`, for a wrist at `reach` from the shoulder."""
    _, upper, lower, hand = ARM[side]
    usual = elbow_hinge(rig.rotations["upperChest"], side, reach, fingers)
    hinge = quat.rotate(quat.about(vec.unit(reach), SIGN[side] * elbow_out), usual)
    return two_bone(reach, hinge, rig.body.distance(upper, lower), rig.body.distance(lower, hand), LIMB.arm_softness)


def forearm_ends(rig: Rig, side: str, palm: Frame, elbow_out: Array) -> tuple[Array, Array]:
    """Where `solve_arm` puts the elbow and the wrist when the handle has all its weight. Only the shoulder is posed."""
    body, (clavicle, upper, lower, hand) = rig.body, ARM[side]
    rig.place([clavicle, upper])
    _follow_with_clavicle(rig, side, palm[0], np.ones(1, np.float32))
    reach = quat.carry(*palm, from_palm(body, side, body.joints[hand])) - rig.positions[upper]
    first, second, _ = _arm_bones(rig, side, reach, quat.rotate(palm[1], vec.Z), elbow_out)
    elbow = rig.positions[upper] + body.distance(upper, lower) * first
    return elbow, elbow + body.distance(lower, hand) * second


def solve_arm(rig: Rig, side: str, palm: Frame, placing: Array, turning: Array, elbow_out: Array) -> None:
    """Bring the palm to its handle. `placing` and `turning` (T,) weigh the handle's position and rotation.

    `elbow_out` (T,) swings the elbow outwards and up. The arm must be placed already;
    where the weights are 0 it stays as it is.
    """
    body, sign = rig.body, SIGN[side]
    _, upper, lower, hand = ARM[side]
    weight = np.maximum(placing, turning)
    placing, turning = placing / np.maximum(weight, 1e-6), turning / np.maximum(weight, 1e-6)
    position = rig.palm(side)[0] * (1 - placing) + palm[0] * placing
    _follow_with_clavicle(rig, side, position, weight)

    to_hand, to_wrist = handle_to_hand(side), from_palm(body, side, body.joints[hand])
    wanted = quat.multiply(palm[1], to_hand)
    fingers = quat.rotate(palm[1], vec.Z) * turning
    rotation = quat.slerp(rig.rotations[hand], wanted, turning)
    # A free wrist follows its forearm, which moves the palm: each round cuts the miss to a third.
    for _ in range(5 if ((turning < 0.999) & (weight > 0)).any() else 1):
        reach = position + quat.rotate(quat.multiply(rotation, quat.inverse(to_hand)), to_wrist) - rig.positions[upper]
        first, second, hinge = _arm_bones(rig, side, reach, fingers, elbow_out)
        forearm = arm_rotation(second, hinge, sign)
        own_twist = quat.about(vec.X, quat.twist_angle(rig.local[lower], vec.X))
        rotation = quat.slerp(quat.multiply(forearm, own_twist, rig.local[hand]), wanted, turning)

    set_arm(rig, side, (arm_rotation(first, hinge, sign), forearm, rotation), weight)


def set_arm(rig: Rig, side: str, rotations: tuple[Array, Array, Array], weight: Array) -> None:
    """Turn the upper arm, the forearm and the hand towards world rotations. The forearm shares the wrist's twist."""
    (_, upper, lower, hand), (top, forearm, rotation) = ARM[side], rotations
    twist = quat.twist_angle(quat.multiply(quat.inverse(forearm), rotation), vec.X)
    twist *= curves.ramp(np.abs(twist), np.pi, 0.7 * np.pi)  # none left where the angle wraps round
    solved = [top, quat.multiply(forearm, quat.about(vec.X, LIMB.forearm_twist * twist)), rotation]
    for role, above, own in zip((upper, lower, hand), [rig.rotations[rig.parent(upper)], *solved], solved):
        rig.local[role] = quat.slerp(rig.local[role], quat.multiply(quat.inverse(above), own), weight)
    rig.place([upper, lower, hand])
