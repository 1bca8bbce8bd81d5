"""Steadies an elbow that whips round.

When a wrist passes close by its own shoulder, the line between the two turns fast, and IK throws the elbow round it.
A person's elbow sets off sooner and arrives later.
"""

from __future__ import annotations

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from animatricks.animation.biped.profiles import ELBOWS
from animatricks.core.maths import Array, curves, vec

_FEWEST = 3  # times, to tell a whip by


def steadying_swing(joints: Array, floor: Array, instants: Array, times: Array) -> Array:
    """Radians (N,) about the line from shoulder to wrist. `joints` (3, 3, N) are those two and the elbow between.

    The `times` are among the `instants`, and evenly spaced but for gaps.
    """
    if len(times) < _FEWEST:
        return np.zeros(len(instants))
    shoulder, elbow, wrist = joints
    index, spacing = np.searchsorted(instants, times), float(np.diff(times).min())
    way = (elbow - shoulder).take(index, 1)
    whips = curves.ramp(_swerves(way, np.diff(times) > 1.5 * spacing), *ELBOWS.whip)
    if not (whips := whips * curves.ramp((elbow[1] - floor)[index], *ELBOWS.off_the_floor)).any():
        return np.zeros(len(instants))
    around = round(ELBOWS.around / spacing)
    share = gaussian_filter1d(maximum_filter1d(whips, 2 * around + 1), around / 3, truncate=3.0)
    steady = gaussian_filter1d(way, ELBOWS.smoothing / spacing, mode="nearest")
    axis = vec.unit(wrist - shoulder)
    own, wanted = vec.reject(elbow - shoulder, axis), vec.reject(curves.interpolate(times, steady, instants), axis)
    # A straight arm has no side for its elbow to be on.
    bent = curves.ramp(vec.length(own) / vec.length(elbow - shoulder), 0.2, 0.5)
    angle = np.arctan2(vec.dot(vec.cross(own, wanted), axis), vec.dot(own, wanted))
    return np.asarray(angle * bent * np.interp(instants, times, share, 0.0, 0.0))


def _swerves(way: Array, is_gap: Array) -> Array:
    """Metres (T,) by which the step from each point (3, T) differs from the step to it."""
    return np.pad(vec.length(np.diff(way, 2)) * ~(is_gap[1:] | is_gap[:-1]), 1)
