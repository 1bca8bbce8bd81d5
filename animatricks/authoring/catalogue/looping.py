"""Where a clip comes nearest to repeating itself."""

from __future__ import annotations

import numpy as np

from animatricks.animation.clips import find_strides
from animatricks.authoring.catalogue.measuring import measure, seam, seam_speed
from animatricks.authoring.catalogue.movement import of_clip
from animatricks.core.maths import vec
from animatricks.core.model.clip import RoleClip

_MOST_FRAMES = 1200  # that are compared, each with each
_LOOK_AHEAD = 0.08  # seconds of velocity that count as much as position
_SHORTEST_SHARE, _LEAST_ACTION = 0.25, 0.6  # of the clip's length, and of its usual speed, that a loop must have


def loop_range(clip: RoleClip, shortest: float | None = None) -> tuple[float, float]:
    """Start and end in seconds, on frames. A clip that was made as a loop is kept whole; a walk gives whole strides."""
    movement = of_clip(clip)
    if len(clip.times) < 8 or measure(movement).loops:
        return 0.0, clip.duration
    if shortest is None:
        strides = find_strides(clip)
        shortest = 0.8 * strides.period if strides else max(_SHORTEST_SHARE * clip.duration, 0.4)
    frames = np.arange(1, len(clip.times) - 1, 1 + len(clip.times) // _MOST_FRAMES)
    velocity, times = movement.velocity(movement.pose), clip.times[frames]
    root = vec.turn(movement.velocity(movement.root), -movement.heading)
    features = np.r_[
        movement.pose.reshape(-1, len(clip.times)), _LOOK_AHEAD * velocity.reshape(-1, len(clip.times)), 0.3 * root
    ]
    own = features[:, frames].astype(float)
    sizes = (own**2).sum(0)
    gaps = np.sqrt((sizes[:, None] + sizes - 2 * own.T @ own).clip(0))
    # Standing still at both ends of a take loops well, but a loop should hold the action.
    done = vec.distances_along(own)
    lengths, action = times - times[:, None], done - done[:, None]
    lively = action >= _LEAST_ACTION * done[-1] * lengths / clip.duration
    costs = np.where((lengths >= shortest) & lively, gaps + 1e-3 * (clip.duration - lengths), np.inf)
    if not np.isfinite(costs).any():
        return 0.0, clip.duration
    first, last = np.unravel_index(costs.argmin(), costs.shape)
    return float(times[first]), float(times[last])


def seam_report(opened: RoleClip, closed: RoleClip) -> dict[str, float]:
    """The worst joint's mismatch of place and of velocity on a 1.75 m figure, before and after."""
    report: dict[str, float] = {}
    for name, movement in (("seam", of_clip(opened)), ("closed", of_clip(closed))):
        report |= {f"{name}_cm": round(100 * seam(movement), 1), f"{name}_cm_s": round(100 * seam_speed(movement), 1)}
    return report
