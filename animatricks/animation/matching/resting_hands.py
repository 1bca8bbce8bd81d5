"""A take's hands rested on the actor's thighs and table, and cleared that trunk. Here they suit the character's."""

from __future__ import annotations

import numpy as np
from scipy.ndimage import gaussian_filter1d

from animatricks.animation.ik import Rig
from animatricks.animation.matching.course import Course
from animatricks.animation.matching.profiles import CLEARANCE, REPERTOIRE
from animatricks.core.maths import Array, curves, quat, vec
from animatricks.core.model.body import SIDES, RigPose
from animatricks.core.model.capture import CAPTURE_RATE

_BLUR = 0.08 * CAPTURE_RATE
_LOW = 0.45, 0.28  # legs above the hips over which a hand comes down from the face, and no longer leans with it
_TAPER = 1.25, 0.75  # of a thigh's radius half way down, at the hip and at the knee
_BESIDE = 0.035  # metres from a thigh's edge, over which a hand slips off it
_SWUNG = 0.7  # share of its rise that a hand makes by swinging from the shoulder
_SHORT_OF_KNEE = 0.19  # legs by which the wrist then stays behind the knee
_ON_HIPS = 0.45, 0.25  # shares of the trunk's height, over which a hand goes with the hips and not with the chest
_REFOLDED = 0.35  # share of its bend by which an elbow may open or close for that
_THICKNESS = 0.025, 0.0, 0.0  # metres of hand below the wrist, the palm and the knuckles' point


def wrist_shift(rig: Rig, upright: Rig, side: str, course: Course, tables: Array) -> Array:
    """(3, T). `upright` is the rig before it leant clear of a backrest, and `tables` (T,) is NaN where it has none."""
    body, wrist, palm = rig.body, rig.positions[f"{side}Hand"], rig.palm(side)[0]
    seated = curves.ramp(course.seated, 0.2, 0.7)
    if not seated.any():
        return np.zeros_like(wrist)
    is_low = curves.ramp((palm[1] - course.pelvis[1]) / body.leg, *_LOW)
    shift = (upright.positions[f"{side}Hand"] - wrist) * is_low * seated
    points = np.stack([wrist, palm, 2 * palm - wrist], 1)
    points[1] -= np.array(_THICKNESS)[:, None] + CLEARANCE.palm
    gap = np.nan_to_num(points[1].min(0) + shift[1] - tables, nan=1.0)
    ahead = vec.turn(palm - course.pelvis, -course.heading)[2] / body.leg
    pull = curves.ramp(gap, *CLEARANCE.table_pull) * curves.ramp(ahead / REPERTOIRE.at_edge[1], 0.5, 1.0)
    forward = vec.turn(vec.column(vec.Z), course.heading)
    shift += forward * (CLEARANCE.table_reach - ahead).clip(0) * body.leg * pull * seated

    def over_lap() -> Array:
        return np.asarray(np.max([_rise_on_to(rig, leg, points + shift[:, None]) for leg in SIDES], (0, 1)))

    shift += _slide(rig, side, wrist + shift, over_lap().clip(0), course) * (1 - pull) * seated
    rise = over_lap()
    rise = np.maximum(rise, 0) + np.minimum(rise, 0) * curves.ramp(-rise, *CLEARANCE.lap_pull)
    shift[1] += (rise + (-gap - rise) * pull) * seated
    return np.asarray(gaussian_filter1d(shift, _BLUR, mode="nearest"))


def kept_in_place(rig: Rig, fitted: RigPose, side: str) -> Array:
    """A shift (3, T) that keeps a fitted hand on the hips or the chest, though a take bends the spine between them."""
    wrist, hips, neck = (fitted.positions[role] for role in (f"{side}Hand", "hips", "neck"))
    on_hips = quat.carry(*rig.frame("hips"), quat.rotate(quat.inverse(fitted.rotations["hips"]), wrist - hips))
    is_low = curves.ramp((wrist[1] - hips[1]) / vec.length(neck - hips), *_ON_HIPS)
    shoulder, arm = rig.positions[f"{side}UpperArm"], rig.body.arm
    own = rig.positions[f"{side}Hand"] - shoulder
    wanted = own + (on_hips - shoulder - own) * is_low
    # An elbow that is nearly straight would whip round for a centimetre's more reach, or less.
    bend, needed = (np.arccos((vec.length(each) / arm).clip(0, 1)) for each in (own, wanted))
    bend += curves.soft_limit((needed - bend) / np.maximum(bend, 1e-3), _REFOLDED) * bend
    return np.asarray(vec.unit(wanted) * arm * np.cos(bend) - own)


def _slide(rig: Rig, side: str, wrist: Array, rise: Array, course: Course) -> Array:
    """A hand that a fuller thigh lifts goes towards the knee (3, T), or its elbow would stick out like a wing."""
    _, up, ahead = vec.turn(wrist - rig.positions[f"{side}UpperArm"], -course.heading)
    swung = np.sqrt((up**2 + ahead**2 - (up + _SWUNG * rise) ** 2).clip(0)) - np.abs(ahead)
    knee = vec.turn(rig.positions[f"{side}LowerLeg"] - wrist, -course.heading)[2]
    room = (knee - _SHORT_OF_KNEE * rig.body.leg).clip(0)
    return np.asarray(vec.turn(vec.column(vec.Z), course.heading) * np.minimum(swung.clip(0), room))


def _rise_on_to(rig: Rig, leg: str, points: Array) -> Array:
    """Metres (P, T) by which points (3, P, T) must rise to lie on top of a thigh. Far from it, they could fall far."""
    body, hip = rig.body, rig.positions[f"{leg}UpperLeg"][:, None]
    bone = rig.positions[f"{leg}LowerLeg"][:, None] - hip
    along = (((points - hip) * bone)[::2].sum(0) / np.maximum((bone[::2] ** 2).sum(0), 1e-4)).clip(0, 1)
    out = points - hip - bone * along
    radius = (body.marks["leftThigh"][2] - body.marks["leftHamstring"][2]) / 2 * np.interp(along, (0, 1), _TAPER)
    aside = vec.length(out[::2])
    top = np.sqrt((radius**2 - aside**2).clip((radius / 2) ** 2))
    return np.asarray(top - out[1] - 4 * radius * curves.ramp(aside - radius, 0, 2 * _BESIDE))
