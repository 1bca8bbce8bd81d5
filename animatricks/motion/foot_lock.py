"""Feet that a clip moves: held where they touch the floor, and caught up while they are in the air."""

from __future__ import annotations

import numpy as np
from scipy.ndimage import gaussian_filter1d, median_filter, minimum_filter1d

from animatricks.maths import Array, curves, quat, vec
from animatricks.model.body import Body
from animatricks.motion.feet import RATE, FootPath, sole_points

_LOW, _SLOW = 0.06, 0.45  # a foot this many legs high, moving this many legs a second, is on the floor
_DRIFT = 0.06  # legs by which the floor of a capture may be too high
_SKIM = 0.02  # legs that a foot in the air keeps above the floor
_STEP = round(0.38 * RATE)  # samples for a step into the clip's stance
_CATCH_UP = round(0.35 * RATE)
_FLAT = np.radians(14)  # a planted foot that is tilted less than this was meant to be flat


def _contacts(body: Body, sole: Array) -> tuple[Array, Array]:
    """When the foot is down (N,), and how far its lowest point slips from each sample to the next (3, N)."""
    lowest = sole[1].argmin(0)
    steps = np.diff(sole, axis=2, prepend=sole[..., :1])
    slip = steps[:, lowest, np.arange(len(lowest))]
    speed = vec.length(gaussian_filter1d(slip, RATE / 40)) * RATE
    # A capture's floor drifts by centimetres, so a foot is judged against its own recent lows too.
    height = sole[1].min(0)
    above = height - minimum_filter1d(height, RATE).clip(0, _DRIFT * body.leg)
    down = (above < _LOW * body.leg) & (speed < _SLOW * body.leg * (1 + curves.ramp(above, 0.02, 0.0)))
    return median_filter(down, RATE // 10 | 1, mode="nearest"), slip * vec.column((1, 0, 1))


def _levelled(path: FootPath, grounded: Array) -> FootPath:
    """Retargeted feet stand a few degrees off flat, on an edge or a toe."""
    level = quat.between(quat.rotate(path.rotation, vec.Y), vec.column(vec.Y))
    tilt = quat.angle_between(level, quat.IDENTITY)
    share = grounded * curves.ramp(tilt, 1.8 * _FLAT, 0.6 * _FLAT)
    rotation = quat.slerp(path.rotation, quat.multiply(level, path.rotation), share)
    # Captured toes are mostly noise: keep them along the floor.
    heel_up = np.arcsin(np.clip(-quat.rotate(rotation, vec.Z)[1], 0, 0.75))
    return FootPath(path.ankle.copy(), rotation, np.asarray(heel_up * np.sqrt(grounded), np.float32))


def lock_foot(body: Body, side: str, raw: FootPath, before: FootPath, turn: int) -> FootPath:
    """The clip's foot without sliding, starting from the last sample of `before`.

    A foot that the clip wants elsewhere steps there; `turn` (0 or 1) keeps the two from stepping at once.
    """
    count = len(raw.toe_bend)
    down, _ = _contacts(body, sole_points(body, side, raw))
    grounded = gaussian_filter1d(down.astype(np.float32), RATE / 25, mode="nearest")
    path = _levelled(raw, grounded)
    sole = sole_points(body, side, path)
    slip, lowest = _contacts(body, sole)[1], sole[1].min(0)
    floor = np.interp(np.arange(count), np.flatnonzero(down), lowest[down]) if down.any() else 0.0
    skimming = _SKIM * body.leg * curves.ramp(gaussian_filter1d(1.0 - down, RATE / 40, mode="nearest"), 0.4, 1.0)
    path.ankle[1] += np.maximum(lowest - floor, skimming * down.any()) * ~down - lowest

    offset = np.zeros((3, count), np.float32)
    for first, after in curves.runs(down):
        offset[:, first:after] = offset[:, first, None] - slip[:, first:after].cumsum(1)
        lifted = np.flatnonzero(down[after:])
        airborne = int(lifted[0]) if len(lifted) else count - after
        fading = 1 - curves.smoothstep(np.arange(1, count - after + 1) / max(airborne, _CATCH_UP))
        offset[:, after:] = offset[:, after - 1, None] * fading
    path.ankle[:] += offset

    gap = before.ankle[:, -1:] - path.ankle[:, :1]
    twist = quat.to_rotvec(quat.multiply(before.rotation[:, -1:], quat.inverse(path.rotation[:, :1])))
    delay = turn * _STEP if down[: 2 * _STEP].all() else 0
    share = ((np.arange(count) - delay) / _STEP).clip(0, 1).astype(np.float32)
    remaining = 1 - curves.smoothstep(share)
    if down[0] and vec.length(gap)[0] + 0.2 * vec.length(twist)[0] < 0.03 * body.leg:
        remaining = np.where(np.logical_and.accumulate(down), 1, 1 - curves.smoothstep(np.cumsum(~down) / _STEP))
    else:
        path.ankle[1] += 0.04 * body.leg * np.sin(np.pi * share).clip(0) ** 1.5
    rotation = quat.multiply(quat.from_rotvec(twist * remaining), path.rotation)
    toe_bend = path.toe_bend * (1 - remaining) + before.toe_bend[-1] * remaining
    entered = FootPath(path.ankle + gap * remaining, rotation, toe_bend)
    entered.ankle[1] -= sole_points(body, side, entered)[1].min(0).clip(None, 0)
    return entered
