"""Looking: the eyes go to the target, and the head and chest help on top of whatever else they do."""

from __future__ import annotations

import numpy as np

from animatricks.animation.ik.handles import Handle
from animatricks.animation.ik.motions import Frames
from animatricks.animation.ik.profiles import GAZE
from animatricks.animation.ik.rig import Rig
from animatricks.animation.timeline import WORLD, Move
from animatricks.core.maths import Array, curves, quat, vec

GAZE_SHARES = {"upperChest": GAZE.chest, "neck": GAZE.neck, "head": GAZE.head}  # of yaw and of pitch
_LIMITS = vec.column(np.radians(GAZE.limits))
_EYE_LIMITS = vec.column(np.radians(GAZE.eye_limits))


def _angles(direction: Array) -> Array:
    """Yaw, and pitch downwards."""
    return vec.stack(vec.heading_of(direction), np.arctan2(-direction[1], np.hypot(direction[0], direction[2])))


def _limited(angles: Array, limits: Array) -> Array:
    """Unchanged through most of the range, and then easing up to the limits."""
    free = np.clip(angles, -GAZE.free * limits, GAZE.free * limits)
    return np.asarray(free + GAZE.easing * limits * np.tanh((angles - free) / (GAZE.easing * limits)))


def _places_looked_at(gaze: Handle) -> tuple[Array, Array]:
    """Each move's target (3, moves + 1), after a blank for the first's start, and whether it is in the world."""
    targets = [span.drive.target for span in gaze.placing.driving if isinstance(span.drive, Move)]
    places = np.array([(0, 0, 0), *(x.position for x in targets)], np.float32).T
    return places, np.array([False, *(x.frame == WORLD for x in targets)])


def gaze_angles(rig: Rig, gaze: Handle, frames: Frames, times: Array) -> Array:
    """Yaw and pitch from straight ahead of the chest: (4, T), for the head and then for the quicker eyes."""
    eyes = vec.column(np.subtract(rig.body.marks["eyes"], rig.body.joints["upperChest"]))

    motions, (places, is_fixed) = gaze.placing.motions, _places_looked_at(gaze)

    def angles_in(which: Array, times: Array) -> Array:
        chest, facing = frames("upperChest", times)
        undo, ends = quat.inverse(facing), []
        for point, own in zip(motions.ends(which, frames, times), (which, which + 1)):
            angles = _angles(quat.rotate(undo, point - chest) - eyes)
            # A look goes along with the body, but a body that turns to what it looks at brings the head straight.
            place = np.where(is_fixed[own], places.take(own, 1), point)
            left = vec.heading_of(quat.rotate(undo, place - chest) - eyes)
            left *= curves.ramp(np.abs(left), np.pi, GAZE.behind * np.pi)  # no flip for what is right behind
            carried = angles[0] * curves.ramp(np.abs(angles[0]), np.pi, GAZE.behind * np.pi)
            angles[0] = left.clip(np.minimum(carried, 0), np.maximum(carried, 0))
            ends.append(_limited(angles, _LIMITS))
        share = motions.elapsed(which, times) / np.maximum(motions.durations[which], 1e-6)
        eased = curves.minimum_jerk(share), curves.minimum_jerk(GAZE.eye_lead * share)
        return np.concatenate([ends[0] + (ends[1] - ends[0]) * done for done in eased])

    return gaze.placing.while_driven(angles_in, 4, times)


def look(rig: Rig, angles: Array, glance: Array) -> None:
    """Add the gaze, and the glance into a coming turn, to the local rotations."""
    yaw, pitch = angles[0] + glance, angles[1]
    for role, (of_yaw, of_pitch) in GAZE_SHARES.items():
        rig.bend(role, quat.from_euler([of_yaw * yaw, of_pitch * pitch], "YX"))
    turned = vec.column(np.sum(list(GAZE_SHARES.values()), axis=0)) * vec.stack(yaw, pitch)
    left_over = vec.stack(angles[2] + GAZE.eye_glance * glance, angles[3]) - turned
    for eye in ("leftEye", "rightEye"):
        rig.bend(eye, quat.from_euler(_limited(left_over, _EYE_LIMITS), "YX"))
