"""From a contact clip's curves to a whole pose: the trunk on its supports, then the legs, then the arms."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from scipy.ndimage import maximum_filter1d

from animatricks.animation.clips import Performer
from animatricks.animation.contacts.carrying import Load, carried_palms
from animatricks.animation.contacts.profiles import (
    LIMB,
    RATE,
)
from animatricks.animation.contacts.resting import Rester, eased, smoothed
from animatricks.animation.contacts.tracks import EffectorTrack, Staging, ball_from_ankle, pivot_of
from animatricks.animation.ik import TRUNK, Rig, from_palm, lean_further, solve_arm, solve_leg, two_bone
from animatricks.animation.locomotion import FootPath, sole_points
from animatricks.animation.timeline import ARM, LEG
from animatricks.core.maths import Array, curves, quat, vec
from animatricks.core.model.body import SIDES

_LOOSE_ANKLE = vec.column(quat.about(vec.X, LIMB.loose_ankle))
_SWINGS = np.linspace(0, LIMB.most_swing, 14)

Clearance = Callable[[Array], Array]  # of points (3, N) from the furniture


def solved(
    staging: Staging, performer: Performer, free: Sequence[str], loads: Sequence[Load], clearance: Clearance
) -> Rig:
    """Through all the clip's times. The arms on the `free` sides follow its keys, and others carry their `loads`."""
    hips, count = staging.hips(), len(staging.times)
    rig = Rig(staging.body, staging.bends(), (np.zeros((3, count)), hips.rotation))
    rig.positions["hips"] = hips.position - pivot_of(rig)
    rig.local |= {role: quat.identity(1) for side in SIDES for role in LEG[side]}
    rig.local |= _hanging_arms(staging, performer)
    rig.fold_trunk()
    rig.place(TRUNK)
    feet = {side: staging.foot(side) for side in SIDES}

    def solve_legs() -> None:
        for side in SIDES:
            _solve_leg(staging, rig, side, feet[side])

    Rester(staging, rig, solve_legs).settle()
    for side in free:
        rig.place(ARM[side])
        hand = staging.hand(side, rig)
        lean_further(rig, side, (hand.position, hand.rotation), *[_grip(staging, hand)] * 2)
    for side in free:
        rig.place(ARM[side])
        _solve_arm(staging, rig, side, _off_the_trunk(staging, rig, side, staging.hand(side, rig)), clearance)
    for load in loads:
        for side, palm in carried_palms(staging, rig, load).items():
            rig.local |= {role: staging.start.local[role] for role in ARM[side]}
            rig.place(ARM[side])
            _solve_arm(staging, rig, side, EffectorTrack(*palm, np.zeros(1), np.zeros(1)), clearance)
    return rig


def _hanging_arms(staging: Staging, performer: Performer) -> dict[str, Array]:
    done, local = curves.ramp(staging.times, 0.0, staging.clip.duration / 2), {}
    for role in (role for side in SIDES for role in ARM[side]):
        stance = quat.multiply(vec.column(performer.style.posture.get(role, quat.IDENTITY)), performer.resting(role))
        local[role] = quat.slerp(staging.start.local[role], stance, done)
    return local


def _grip(staging: Staging, hand: EffectorTrack) -> Array:
    return curves.ramp(staging.times, 0.0, LIMB.taking_hold) * curves.ramp(hand.loose, 1.0, 0.4)


def _off_the_trunk(staging: Staging, rig: Rig, side: str, hand: EffectorTrack) -> EffectorTrack:
    """The hand's way, pushed out of an oval round the pelvis and the waist."""
    body, marks = rig.body, rig.body.marks
    parts = np.c_[
        np.zeros(3),
        *(
            from_palm(body, side, x)
            for x in (body.joints[f"{side}Hand"], marks[f"{side}Fingertip"], body.joints[f"{side}ThumbDistal"])
        ),
    ]
    front, back = marks["belly"][2], marks["back"][2]
    speed = vec.length(np.gradient(hand.position - rig.positions["hips"], axis=1)) * RATE
    margin = np.interp(speed, LIMB.passing, LIMB.off_the_skin)
    radii = (
        vec.column((min(marks["leftSkirt"][0], 1.2 * marks["leftHip"][0]), 1.0, (front - back) / 2))[..., None] + margin
    )
    pelvis, shift = rig.rotations["hips"], np.zeros_like(hand.position)
    for _ in range(6):  # smoothing takes the top off each push
        points = quat.carry(
            (hand.position + shift - rig.positions["hips"])[:, None], hand.rotation[:, None], parts[..., None]
        )
        local = quat.carry(np.array(body.joints["hips"]), quat.inverse(pelvis)[:, None], points)
        level = curves.ramp(local[1] - body.joints["leftUpperLeg"][1], -0.1, -0.03) * (
            local[1] < body.joints["upperChest"][1]
        )
        offset = (local - vec.column((0, 0, (front + back) / 2))[..., None]) * vec.column((1, 0, 1))[..., None]
        pushes = offset * level * (1 / np.maximum(vec.length(offset / radii), 0.3) - 1).clip(0)
        push = np.take_along_axis(pushes, vec.length(pushes).argmax(0)[None, None], 1)[:, 0]
        shift += eased(quat.rotate(pelvis, push), staging.times)
    return replace(hand, position=hand.position + shift)


def _least_swing(lacking: Array) -> Array:
    """Radians (T,), from the metres (swings, T) of clearance that each would lack."""
    chosen = _SWINGS[(lacking.clip(0) + LIMB.swing_cost * _SWINGS[:, None]).argmin(0)]
    kept = maximum_filter1d(chosen, round(LIMB.swing_kept * RATE) | 1, mode="nearest")
    return smoothed(smoothed(kept))


def _solve_leg(staging: Staging, rig: Rig, side: str, foot: EffectorTrack) -> None:
    body, lever = rig.body, ball_from_ankle(rig.body, side)
    up = quat.rotate(staging.ground.tilt(foot.position[:, :1]), vec.Y)
    heel_up = np.arcsin((-vec.dot(quat.rotate(foot.rotation, vec.Z), up)).clip(0, np.sin(LIMB.most_toe_bend)))
    height = (foot.position[1] - staging.ground.floor(foot.position)) / body.leg
    toe_bend = heel_up * curves.ramp(height, *LIMB.toes_down) * (1 - foot.loose)
    found = -quat.twist_angle(staging.start.local[f"{side}Toes"], vec.X)
    toe_bend += (found - toe_bend[0]) * curves.ramp(staging.times, LIMB.taking_hold, 0.0)
    ankle, rotation = foot.position - quat.rotate(foot.rotation, lever), foot.rotation
    for _ in range(3 if foot.loose.any() else 1):  # a loose foot turns with the shin, which moves its lowest point
        sole = sole_points(body, side, FootPath(ankle, rotation, toe_bend))
        ankle[1] += foot.position[1] - staging.ground.lowest(sole, foot.position)
        solve_leg(rig, side, (ankle, rotation), _clear_hinge(staging, rig, side, ankle, foot.hinge), toe_bend)
        rotation = quat.slerp(foot.rotation, quat.multiply(rig.rotations[f"{side}LowerLeg"], _LOOSE_ANKLE), foot.loose)


def _clear_hinge(staging: Staging, rig: Rig, side: str, ankle: Array, hinge: Array) -> Array:
    """Swung up, where a leg that lies on its side would have its knee in the floor."""
    body, (thigh, shin, foot, _) = rig.body, LEG[side]
    hip = rig.carried("hips", body.joints[thigh])
    reach, lengths = ankle - hip, (body.distance(thigh, shin), body.distance(shin, foot))
    up = np.tanh(-4 * vec.unit(hinge)[1])  # the way round that raises the knee; none while it is in an upright plane

    def swung(angle: Array | float) -> Array:
        return quat.rotate(quat.about(vec.unit(reach), angle * up), hinge)

    if np.abs(up).max() < 0.9:
        return hinge
    knees = (hip + lengths[0] * two_bone(reach, swung(angle), *lengths, 0.998)[0] for angle in _SWINGS)
    lacking = np.array([LIMB.knee * body.leg - knee[1] + staging.ground.floor(knee) for knee in knees])
    return swung(_least_swing(lacking * (1 - staging.rest(f"{side}_knee"))))


def _solve_arm(staging: Staging, rig: Rig, side: str, hand: EffectorTrack, clearance: Clearance) -> None:
    palm, grip, whole = (hand.position, hand.rotation), _grip(staging, hand), np.ones(1)
    lacking = []
    for swing in _SWINGS:
        solve_arm(tried := rig.copy(), side, palm, whole, whole, np.array([swing]))
        elbow = tried.positions[f"{side}LowerArm"]
        lacking.append(LIMB.elbow * rig.body.arm - np.minimum(elbow[1] - staging.ground.floor(elbow), clearance(elbow)))
    solve_arm(rig, side, palm, grip, grip, _least_swing(np.array(lacking)))
