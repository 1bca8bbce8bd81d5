"""Noticing a take whose header gives a lower frame rate than it was captured at."""

from __future__ import annotations

import numpy as np

from animatricks.model.clip import Clip
from animatricks.model.skeleton import world_matrices

_HIGHEST_SUSPECT_RATE = 31  # converters fall back on a video rate when they lose the real one
# In body sizes, so that units and axes do not matter. Even a slow walk swings a foot at two sizes a second.
_LEAST_TRAVEL = 0.3
_LEAST_PEAK_SPEED = 0.8


def looks_slowed(clip: Clip) -> bool:
    """Whether the figure goes somewhere, and yet no part of it ever moves as fast as a stepping foot."""
    if len(clip.times) < 2 or len(clip.skeleton.names) < 10 or 1 / clip.times[1] > _HIGHEST_SUSPECT_RATE:
        return False
    points = world_matrices(clip.skeleton, clip.curves)[1:, :, :3, 3]  # (nodes, frames, 3); a root may stay behind
    points = points[:, 1:]  # the first frame may be a calibration pose
    if points.shape[1] < 2:
        return False
    size = np.median(np.linalg.norm(np.ptp(points, axis=0), axis=-1))
    travel = np.linalg.norm(np.ptp(points.mean(0), axis=0))
    fastest = np.linalg.norm(np.diff(points, axis=1), axis=-1).max(0) / clip.times[1]
    return bool(travel > _LEAST_TRAVEL * size and np.percentile(fastest, 95) < _LEAST_PEAK_SPEED * size)
