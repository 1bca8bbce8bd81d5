"""A bystander's glances, in place of its idle gaze."""

from __future__ import annotations

import numpy as np

from animatricks.animation.ik import Frame
from animatricks.animation.locomotion import LocomotionCurves
from animatricks.animation.secondary.profiles import GLANCING
from animatricks.animation.timeline import Glance, Span
from animatricks.core.maths import Array, curves, quat, vec

_MOST = vec.column(np.radians(GLANCING.most))


def with_glances(
    gaze: Array, spans: list[Span], head: Frame, motion: LocomotionCurves, free: Array, times: Array
) -> Array:
    """The head's turn (3, T), from the idle one. `head` is as it is posed, and `free` (T,) how far it may glance."""
    if not spans:
        return gaze
    gaze, ahead = gaze.copy(), quat.rotate(head[1], vec.Z)
    posed = vec.stack(-np.arcsin(ahead[1].clip(-1, 1)), vec.heading_of(ahead))
    for glance in (span.drive for span in spans if isinstance(span.drive, Glance)):
        keys, began = np.array(glance.points).T, np.array([glance.began])
        x, _, z, heading = motion.at(motion.course, began)[:, 0]
        first = curves.interpolate(np.array(glance.times), keys, began)[:, 0]
        bearing = float(curves.wrap_angle(np.arctan2(first[0] - x, first[2] - z) - heading))
        if abs(bearing) > np.radians(GLANCING.field) and not glance.heard:
            continue
        turning = GLANCING.turning[0] + GLANCING.turning[1] * min(abs(bearing), float(_MOST[1, 0]))
        back = glance.began + max(glance.seconds, turning)
        during = slice(*np.searchsorted(times, [glance.began, back + GLANCING.returning * turning]))
        way = curves.interpolate(np.array(glance.times), keys, times[during]) - head[0][:, during]
        pitch = np.arctan2(-way[1], np.hypot(way[0], way[2])) - posed[0, during]
        # About the first bearing, so that the head does not flip as someone passes behind it.
        yaw = bearing + curves.wrap_angle(vec.heading_of(way) - heading - bearing)
        yaw = yaw - curves.wrap_angle(posed[1, during] - heading)
        aim = curves.soft_limit(vec.column(GLANCING.head_shares) * vec.stack(pitch, yaw), _MOST)
        weight = curves.minimum_jerk((times[during] - glance.began) / turning)
        weight = (weight - curves.minimum_jerk((times[during] - back) / (GLANCING.returning * turning))) * free[during]
        gaze[:2, during] += (aim - gaze[:2, during]) * weight
    return gaze
