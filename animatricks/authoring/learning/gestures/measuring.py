"""A take as the rows that gestures are fitted in, and weighted statistics of such rows."""

from __future__ import annotations

import numpy as np
from scipy.ndimage import gaussian_filter1d

from animatricks.animation.gesturing import features, finger_rows
from animatricks.animation.gesturing.features import FINGERS, HAND, LEAD, OTHER, ROWS
from animatricks.authoring.learning.statistics import largest_positive, principal_components
from animatricks.authoring.learning.takes import RATE, Take
from animatricks.core.maths import Array, quat, vec

_RELAXED = np.r_[0.2, 0.3, 0.35, 0.4, 0.1, 0.3, -0.2, 0.0, 0.0, -0.15, 0.0]  # the rows of fingers that no take has
AT_A_LOSS = np.zeros(ROWS)  # for rows that no take has
AT_A_LOSS[LEAD][FINGERS] = AT_A_LOSS[OTHER][FINGERS] = _RELAXED


def rows_of(take: Take) -> Array:
    """(ROWS, T) with the right arm first. The trunk's rows are not yet changes from rest."""
    clip, still = take.clip, quat.identity(len(take.clip.times))
    assert clip.heading is not None and clip.travel is not None and clip.hips_shift is not None
    local, heading = clip.rotations, clip.heading - np.median(clip.heading)
    turns = {role: local.get(role, still) for role in features.TRUNK_JOINTS}
    turns["chest"] = quat.multiply(turns["chest"], local.get("upperChest", still))
    turns["hips"] = quat.multiply(quat.about(vec.Y, heading), turns["hips"])
    shift = vec.turn(clip.travel, -float(np.median(clip.heading))) + vec.turn(clip.hips_shift, heading)
    arms = (
        np.r_[features.arm_rows(local, side, features.UPPER_ARM), finger_rows(local, side, len(heading))]
        for side in ("right", "left")
    )
    return np.concatenate([shift, *map(quat.to_rotvec, turns.values()), *arms], dtype=float)


def with_best_hands(samples: Array) -> Array:
    """Of (N, ROWS, ...). A capture with no fingers has poor wrists too, so those count only if no others are known."""
    samples, has_fingers = samples.copy(), np.isfinite(samples[:, LEAD][:, FINGERS.start]).reshape(len(samples), -1)
    for arm in (LEAD, OTHER) * bool(has_fingers.any()):
        samples[~has_fingers.any(1), arm.start + HAND.start : arm.start + HAND.stop] = np.nan
    return samples


def smoothed(values: Array, seconds: float) -> Array:
    return np.asarray(gaussian_filter1d(values, seconds * RATE, mode="reflect"))


def speed_of(values: Array) -> Array:
    """(T,) of rows (C, T)."""
    return np.asarray(np.linalg.norm(np.gradient(values, axis=-1), axis=0) * RATE)


def mean_of(samples: Array, weights: Array, missing: Array | float = 0.0) -> Array:
    """Over the first axis. NaN, which stands for what was not captured, has no say."""
    say = np.tensordot(weights, np.isfinite(samples), 1)
    return np.where(say > 0, np.tensordot(weights, np.nan_to_num(samples), 1) / np.maximum(say, 1e-9), missing)


def components_of(samples: Array, weights: Array, count: int, scales: Array | float = 1.0) -> Array:
    """The principal components (count, ...) of samples (N, ...), each of one standard deviation.

    `scales` make the rows comparable.
    """
    centred = np.nan_to_num(samples - mean_of(samples, weights)) * scales
    components = largest_positive(principal_components(centred.reshape(len(samples), -1), weights, count))
    return np.asarray(components.reshape(-1, *samples.shape[1:]) / scales)
