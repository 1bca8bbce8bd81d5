"""Where a library's idles only let the arms hang, the fitted idle poses lend theirs: folded, clasped, on the hips."""

from __future__ import annotations

import numpy as np
from scipy.ndimage import binary_opening, maximum_filter1d

from animatricks.animation.matching.claims import Claims
from animatricks.animation.matching.course import Course
from animatricks.animation.matching.profiles import PLAY
from animatricks.core.maths import Array, curves, quat, vec
from animatricks.core.model.body import SIDES, SIGN, Body
from animatricks.core.model.capture import CAPTURE_RATE

_HANGING = 0.12, -0.96, 0.1  # arms from the left shoulder to its wrist, in the chest's frame
_POSED = 0.3  # arms from there
_AT_HEAD = -0.15  # arms above the shoulder
_EARLY = 0.4  # seconds for which the arm is the pose's before it leaves the side, and after it is back


def with_arm_poses(body: Body, course: Course) -> Claims:
    """A short wait stays wholly as captured. Both arms go together, since one may hold the other."""
    parts, fitted = course.claims.parts, course.fitted
    is_long = np.zeros(len(course.times), bool)
    for first, after in curves.runs(~course.is_moving & ~course.claims.on_seat):
        is_long[first:after] = after - first > PLAY.long_stand * CAPTURE_RATE
    posed, at_head = np.zeros((2, len(is_long)), bool)
    for side in SIDES:
        arm = fitted.positions[f"{side}Hand"] - fitted.positions[f"{side}UpperArm"]
        wrist = quat.rotate(quat.inverse(fitted.rotations["upperChest"]), arm) * vec.column((SIGN[side], 1, 1))
        is_idle = is_long & ~parts[f"{side}_arm"]
        posed |= is_idle & (vec.length(wrist / body.arm - vec.column(_HANGING)) > _POSED)
        at_head |= is_idle & (wrist[1] > _AT_HEAD * body.arm)
    is_used = parts["left_arm"] | parts["right_arm"]
    posed &= binary_opening(posed | is_used, np.ones(round(PLAY.shortest_pose * CAPTURE_RATE)))
    more = {"head": _early(at_head & posed)}
    for side in SIDES:
        more |= dict.fromkeys((f"{side}_arm", f"{side}_hand"), _early(posed))
        more[f"{side}_posed"] = _early(posed) & ~maximum_filter1d(parts[f"{side}_arm"], CAPTURE_RATE // 2 | 1)
    return course.claims.also(more)


def _early(flags: Array) -> Array:
    return np.asarray(maximum_filter1d(flags, 2 * round(_EARLY * CAPTURE_RATE) + 1))
