"""A take's hands rested on the actor's thighs and table, and cleared that trunk. Here they suit the character's."""

from __future__ import annotations

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from animatricks.animation.anims import trunk_clearance
from animatricks.animation.ik import Rig
from animatricks.animation.matching.course import Course
from animatricks.animation.matching.profiles import CLEARANCE, REPERTOIRE
from animatricks.core.maths import Array, curves, quat, vec
from animatricks.core.model.body import SIDES
from animatricks.core.model.capture import CAPTURE_RATE

_BLUR = 0.08 * CAPTURE_RATE
_LOW = 0.45, 0.28  # legs above the hips over which a hand comes down from the face, and no longer leans with it
_TAPER = 1.25, 0.75  # of a thigh's radius half way down, at the hip and at the knee
_BESIDE = 0.035  # metres from a thigh's edge, over which a hand slips off it
_FURTHEST = 0.2  # legs that a hand slides along it
_THICKNESS = 0.025, 0.0, 0.0  # metres of hand below the wrist, the palm and the knuckles' point


def wrist_shift(rig: Rig, upright: Rig, side: str, course: Course, tables: Array) -> Array:
    """(3, T). `upright` is the rig before it leant clear of a backrest, and `tables` (T,) is NaN where it has none."""
    body, wrist, palm = rig.body, rig.positions[f"{side}Hand"], rig.palm(side)[0]
    is_low = curves.ramp((palm[1] - course.pelvis[1]) / body.leg, *_LOW)
    shift = (upright.positions[f"{side}Hand"] - wrist) * is_low
    shift += (
        vec.turn(vec.column(vec.Z), course.heading)
        * _out_of_belly(rig, np.stack([wrist, palm], 1) + shift[:, None])
        * is_low
    )
    points = np.stack([wrist, palm, 2 * palm - wrist], 1) + shift[:, None]
    points[1] -= np.array(_THICKNESS)[:, None] + CLEARANCE.palm
    over_lap = np.max([_rise_on_to(rig, leg, points) for leg in SIDES], (0, 1))
    rise = np.maximum(over_lap, 0) + np.minimum(over_lap, 0) * curves.ramp(-over_lap, *CLEARANCE.lap_pull)
    gap = np.nan_to_num(points[1].min(0) - tables, nan=1.0)
    ahead = vec.turn(palm - course.pelvis, -course.heading)[2] / body.leg
    pull = curves.ramp(gap, *CLEARANCE.table_pull) * curves.ramp(ahead / REPERTOIRE.on_table[2], 0.7, 1.0)
    shift[1] += rise + (-gap - rise) * pull
    return np.asarray(gaussian_filter1d(shift * curves.ramp(course.seated, 0.2, 0.7), _BLUR, mode="nearest"))


def out_of_trunk(rig: Rig, side: str) -> Array:
    """A shift (3, T) of a hand that passed close by the actor's trunk, and would pass through this one."""
    body, wrist, palm = rig.body, rig.positions[f"{side}Hand"], rig.palm(side)[0]
    trunk = rig.carried("spine", body.joints["hips"]), rig.rotations["spine"]
    points = np.stack([wrist, palm, 2 * palm - wrist], 1)
    depths = (_BESIDE / 2 - trunk_clearance(body, trunk, points)).clip(0)
    depths *= curves.ramp((points[1] - trunk[0][1]) / body.leg, -0.1, 0.05)  # below, it is the thighs that matter
    outwards = vec.unit(vec.reject(palm - trunk[0], quat.rotate(trunk[1], vec.Y)))
    return np.asarray(gaussian_filter1d(outwards * maximum_filter1d(depths.max(0), 7), _BLUR * 0.7, mode="nearest"))


def _out_of_belly(rig: Rig, points: Array) -> Array:
    """Metres (T,) that points (3, P, T) must go towards the knees, as the trunk comes down over them."""
    body, (waist, turned) = rig.body, rig.frame("spine")
    aside, up, ahead = quat.rotate(quat.inverse(turned)[:, None], points - waist[:, None])
    front, width = body.marks["belly"][2] - body.joints["spine"][2] + _BESIDE + CLEARANCE.palm, body.marks["leftHip"][0]
    depth = (
        (front - ahead).clip(0)
        * curves.ramp(np.abs(aside), width + _BESIDE, 0.7 * width)
        * curves.ramp(up, -0.2 * body.leg, -0.1 * body.leg)
    )
    return np.asarray(np.minimum(depth.max(0) / quat.rotate(turned, vec.Y)[1].clip(0.5), _FURTHEST * body.leg))


def _rise_on_to(rig: Rig, leg: str, points: Array) -> Array:
    """Metres (P, T) by which points (3, P, T) must rise to lie on top of a thigh. Far from it, they could fall far."""
    body, hip = rig.body, rig.positions[f"{leg}UpperLeg"][:, None]
    bone = rig.positions[f"{leg}LowerLeg"][:, None] - hip
    along = (((points - hip) * bone)[::2].sum(0) / np.maximum((bone[::2] ** 2).sum(0), 1e-4)).clip(0, 1)
    out = points - hip - bone * along
    radius = (body.marks["leftThigh"][2] - body.joints["leftUpperLeg"][2]) * np.interp(along, (0, 1), _TAPER)
    aside = vec.length(out[::2])
    top = np.sqrt((radius**2 - aside**2).clip((radius / 2) ** 2))
    return np.asarray(top - out[1] - 4 * radius * curves.ramp(aside - radius, 0, 2 * _BESIDE))
