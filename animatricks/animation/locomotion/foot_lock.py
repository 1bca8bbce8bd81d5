"""Feet that a clip moves: held where they touch the floor, and caught up while they are in the air."""

from __future__ import annotations

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d, median_filter, minimum_filter1d

from animatricks.animation.locomotion.foot_paths import RATE, FootPath, sole_factors
from animatricks.animation.locomotion.profiles import COSTS, LOCK
from animatricks.core.maths import Array, curves, quat, vec
from animatricks.core.model.body import Body

_STEP, _CATCH_UP, _EASE = (round(seconds * RATE) for seconds in (LOCK.step, LOCK.catch_up, LOCK.ease))  # samples


Sole = tuple[Array, Array]  # as `sole_factors` gives it


def _heights(sole: Sole) -> Array:
    """(points, N)."""
    return np.asarray(sole[0] @ sole[1][1])


def _slip(body: Body, sole: Sole, depth: float) -> Array:
    """Metres (3, N) from each sample to the next, of the stillest sole point within `depth` legs of the lowest."""
    (points, frames), heights = sole, _heights(sole)
    steps = np.diff(frames, axis=2, prepend=2 * frames[..., :1] - frames[..., 1:2] if frames.shape[2] > 1 else frames)
    is_low = heights <= heights.min(0) + depth * body.leg
    points, is_low = points[is_low.any(1)], is_low[is_low.any(1)]
    velocities = points @ gaussian_filter1d(steps, RATE / 40, mode="nearest")
    stillest = np.where(is_low, np.einsum("cpn,cpn->pn", velocities, velocities), np.inf).argmin(0)
    return np.asarray(np.einsum("nk,ckn->cn", points[stillest], steps))


def _contacts(body: Body, sole: Sole, pace: Array) -> Array:
    """When the foot is down, (N,)."""
    speed = vec.length(gaussian_filter1d(_slip(body, sole, LOCK.contact_depth), RATE / 40, mode="nearest")) * RATE
    # A capture's floor drifts by centimetres, so a foot is judged against its own recent lows too.
    height = _heights(sole).min(0)
    above = (height - minimum_filter1d(height, RATE).clip(0, LOCK.floor_drift * body.leg)) / body.leg
    # Keyed walks slide a good deal, but a foot that swings outruns its body and one that stands does not.
    slow = LOCK.speed * body.leg * (1 + curves.ramp(above, *LOCK.very_low))
    slow = np.maximum(slow, LOCK.share_of_pace * pace * curves.ramp(above, 1.5 * LOCK.height, 0.5 * LOCK.height))
    return np.asarray(median_filter((above < LOCK.height) & (speed < slow), RATE // 10 | 1, mode="nearest"))


def _with_toes_down(ankle: Array, rotation: Array, share: Array | float) -> FootPath:
    """Captured toes are mostly noise: keep them along the floor."""
    heel_up = np.arcsin(np.clip(-quat.rotate(rotation, vec.Z)[1], 0, 0.8))
    return FootPath(ankle.copy(), rotation, np.asarray(heel_up * share, np.float32))


def _levelled(rotation: Array, grounded: Array, pace: Array) -> Array:
    """Retargeted feet stand a few degrees off flat, on an edge or a toe.

    A walker's heel is left to rise, or the hips would have to dip for that leg to reach.
    """
    heel_up = np.arcsin(np.clip(-quat.rotate(rotation, vec.Z)[1], -1, 1))
    rising = np.gradient(gaussian_filter1d(heel_up, RATE / 30, mode="nearest")) * RATE if len(pace) > 1 else 0.0
    is_up = curves.ramp(heel_up, 0, 0.4 * LOCK.flat)
    pushing = curves.ramp(pace, *LOCK.push_pace) * curves.ramp(rising, *LOCK.push_rate) * is_up
    grounded = grounded * (1 - gaussian_filter1d(pushing, RATE / 30, mode="nearest").astype(np.float32))
    level = quat.between(quat.rotate(rotation, vec.Y), vec.column(vec.Y))
    share = grounded * curves.ramp(quat.angle_between(level, quat.IDENTITY), 1.8 * LOCK.flat, 0.6 * LOCK.flat)
    return quat.slerp(rotation, quat.multiply(level, rotation), share)


def holding(slip: Array, down: Array) -> Array:
    """An offset (3, N) that cancels the slip while the foot is down, and is made up for in the air."""
    offset, stances = np.zeros_like(slip), curves.runs(down)
    lifted = None
    for first, after in stances:
        held = -slip[:, first:after].cumsum(1)
        held -= held[:, : RATE // 2].mean(1, keepdims=True)  # landing early halves the most that it strays
        if lifted is not None:
            unmade = offset[:, lifted, None] - held[:, :1]
            held += unmade * curves.ramp(first - lifted, _CATCH_UP, 0)
        offset[:, first:after], lifted = held, after - 1
    velocity = -gaussian_filter1d(slip * down, 2, mode="nearest") * 2
    for first, after in curves.runs(~down):
        if not stances:
            break
        since, until = np.arange(1, after - first + 1), np.arange(after - first, 0, -1)
        start, end = offset[:, first - 1, None] * (first > 0), offset[:, after % len(down), None] * (after < len(down))
        if first == 0:
            start = end
        offset[:, first:after] = start + (end - start) * curves.smoothstep(since / max(after - first + 1, 1))
        # Leave and arrive at rest, not at the speed with which the clip's foot slides.
        ease = min(_EASE, after - first)
        if first > 0:
            offset[:, first:after] += curves.decay(0 * start, velocity[:, first - 1, None], since, ease)
        if after < len(down):
            offset[:, first:after] -= curves.decay(0 * end, velocity[:, after, None], until, ease)
    return offset


def lock_foot(body: Body, side: str, raw: FootPath, pace: Array) -> tuple[FootPath, Array]:
    """The clip's foot without sliding, and when it is down (N,). `pace` (N,) is the root's speed."""
    down = _contacts(body, sole_factors(body, side, _with_toes_down(raw.ankle, raw.rotation, 1.0)), pace)
    grounded = gaussian_filter1d(down.astype(np.float32), RATE / 25, mode="nearest")
    aloft = curves.ramp(gaussian_filter1d(1.0 - down, RATE / 40, mode="nearest"), 0.4, 1.0)
    return held_foot(body, side, raw.ankle, _levelled(raw.rotation, grounded, pace), down, aloft), down


def held_foot(body: Body, side: str, ankle: Array, rotation: Array, down: Array, aloft: Array) -> FootPath:
    """On the floor and still while it is `down`. As far as it is `aloft` (N,), it skims no lower than a foot does."""
    bent = gaussian_filter1d(maximum_filter1d(down, RATE // 5).astype(np.float32), RATE / 25, mode="nearest")
    path = _with_toes_down(ankle, rotation, bent)
    sole = sole_factors(body, side, path)
    lowest = _heights(sole).min(0)
    floor = np.interp(np.arange(len(down)), np.flatnonzero(down), lowest[down]) if down.any() else 0.0
    path.ankle[1] += np.maximum(lowest - floor, LOCK.skim * body.height * aloft * down.any()) * ~down - lowest
    path.ankle[:] += holding(_slip(body, sole, LOCK.slip_depth) * vec.column((1, 0, 1)), down)
    return path


def step_waits(ankle: Array, root: Array, down: Array, turn: int) -> int:
    """Samples for which a foot stays as a clip begins, so that the two do not step at once. Places are (3, N).

    In mid-stride the foot that swings, or is about to, goes first. Otherwise they go by their `turn`, 0 or 1.
    """
    if down[: 2 * _STEP].all():
        return turn * _STEP
    way, own = root[:, : 2 * _STEP][:, -1] - root[:, 0], (ankle - root)[:, :_EASE]
    bears_weight = way @ (own[:, -1] - own[:, 0]) < -1e-3 and vec.unit(way) @ vec.unit(own[:, 0]) > -0.6
    return round(LOCK.support_wait * _STEP) * bool(bears_weight)


def step_into(body: Body, side: str, path: FootPath, down: Array, before: FootPath, wait: int) -> FootPath:
    """A locked foot, starting from the last sample of `before`. If it is wanted elsewhere, it steps after `wait`."""
    gap = before.ankle[:, -1:] - path.ankle[:, :1]
    twist = quat.to_rotvec(quat.multiply(before.rotation[:, -1:], quat.inverse(path.rotation[:, :1])))
    clearance: Array | float = 0.0
    if down[0] and vec.length(gap)[0] + COSTS.yaw * vec.length(twist)[0] < LOCK.least_step * body.leg:
        remaining = np.where(np.logical_and.accumulate(down), 1, 1 - curves.smoothstep(np.cumsum(~down) / _STEP))
        ankle = path.ankle + gap * remaining
        rotation = quat.multiply(quat.from_rotvec(twist * remaining), path.rotation)
    else:
        share = ((np.arange(len(down)) - wait) / _STEP).clip(0, 1).astype(np.float32)
        remaining, clearance = curves.ramp(share, 1, 0.08), LOCK.step_height * body.leg * np.sin(np.pi * share)
        ankle = path.ankle + (before.ankle[:, -1:] - path.ankle) * remaining
        rotation = quat.slerp(path.rotation, before.rotation[:, -1:], remaining)
    toe_bend = path.toe_bend * (1 - remaining) + before.toe_bend[-1] * remaining
    entered = FootPath(ankle, rotation, toe_bend)
    entered.ankle[1] += (clearance - _heights(sole_factors(body, side, entered)).min(0)).clip(0)
    return entered
