"""Finds the strides of a walk or a run in a clip, from its legs alone. Lengths are in legs."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from animatricks.animation.clips.profiles import STRIDE
from animatricks.animation.timeline import LEG
from animatricks.core.maths import Array, curves, fourier, quat, vec
from animatricks.core.model.body import SIDES, SIGN
from animatricks.core.model.clip import RoleClip

STRIDE_SAMPLES = 64  # of one stride

# A nominal human, from joint to joint.
HIP, BONE = 0.105, (0.0, -0.5, 0.0)
SOLE = (0.0, 0.0, 0.0), (0.0, -0.09, -0.06), (0.0, -0.09, 0.17)  # from the ankle: itself, the heel and the ball
_ANKLE, _HEEL, _BALL = range(3)


@dataclass(frozen=True, eq=False)
class Strides:
    """The whole strides of a clip, each from one passing of the legs to the next but one."""

    clip: RoleClip  # a loop is repeated, so that a stride may cross its seam
    bounds: Array  # (N, 2) seconds
    strike: float  # where in each the left heel lands, in cycles
    period: float  # seconds
    length: float
    duty: float

    def cycles(self, values: Array) -> Array:
        """Values (..., T) of the clip through each stride, closed: (..., N, STRIDE_SAMPLES)."""
        return _cycles(self.clip.times, values, self.bounds)


def find_strides(clip: RoleClip) -> Strides | None:
    """None unless the clip is mostly a forward walk or run on two legs."""
    if len(clip.times) < 4 or not all(LEG[side][0] in clip.rotations for side in SIDES):
        return None
    duration, feet = clip.duration, _feet(clip)
    if (lap := _lap(clip.times, feet)) is not None:
        clip, duration = _repeated(clip, lap), lap
        feet = _feet(clip)
    passings = _passings(clip.times, feet[2, 0, _ANKLE] - feet[2, 1, _ANKLE])
    # Count strides from either foot: a short take may hold a whole one of only one kind.
    kinds = [_steady(clip.times, feet, passings[first:], duration) for first in (0, 1)]
    bounds = max(kinds, key=len)
    if not len(bounds):
        return None

    cycle = _cycles(clip.times, feet, bounds).mean(-2)
    if clip.hips_shift is None:  # nothing says how high the hips are, so the lower foot is on the floor
        cycle[1] -= cycle[1].min((0, 1))
    else:
        cycle += _cycles(clip.times, clip.hips_shift, bounds).mean(-2)[:, None, None]
    stances = [_stance(cycle[:, side]) for side in range(2)]
    slide = float(np.mean([_slide(cycle[:, side], stances[side]) for side in range(2)]))
    travelled = _travelled(clip, bounds)
    on_the_spot = travelled < STRIDE.on_the_spot * slide
    length, period = slide if on_the_spot else travelled, float(np.diff(bounds).mean())
    least_share = STRIDE.least_share_of_loop if on_the_spot and lap else STRIDE.least_share
    if length < 2 * STRIDE.least_step:
        return None
    if _share_of_legwork(clip.times, feet, np.concatenate(kinds), duration) < least_share:
        return None
    duty = float(np.mean([len(stance) for stance in stances])) / STRIDE_SAMPLES
    if length / period < STRIDE.slowest_run:  # feet of other proportions can seem to leave the floor early
        duty = max(duty, 0.5)
    return Strides(clip, bounds, float(stances[0][0]) / STRIDE_SAMPLES, period, length, duty)


def _travelled(clip: RoleClip, bounds: Array) -> float:
    """Along the root's path, in one stride."""
    if clip.travel is None:
        return 0.0
    return float(vec.length(np.diff(fourier.resample(clip.times, clip.travel, bounds, 8))).sum(-1).mean())


def _cycles(times: Array, values: Array, bounds: Array) -> Array:
    return fourier.close_cycle(fourier.resample(times, values, bounds, STRIDE_SAMPLES))


def _feet(clip: RoleClip) -> Array:
    """(3, side, point of `SOLE`, T) from the hips, in the root's frame."""
    still = quat.identity(len(clip.times))
    hips, feet = clip.rotations.get("hips", still), []
    for side in SIDES:
        place, rotation = quat.rotate(hips, (SIGN[side] * HIP, 0.0, 0.0)), hips
        for role in LEG[side][:2]:
            rotation = quat.multiply(rotation, clip.rotations.get(role, still))
            place = place + quat.rotate(rotation, BONE)
        rotation = quat.multiply(rotation, clip.rotations.get(LEG[side][2], still))
        feet.append(np.stack([place + quat.rotate(rotation, point) for point in SOLE], 1))
    return np.stack(feet, 1)


def _lap(times: Array, feet: Array) -> float | None:
    """Seconds from a loop's start to its start again, which is a frame after its end if it does not repeat that key."""
    pose = (feet[:, 0] - feet[:, 1]).reshape(-1, len(times))
    gap, step = float(vec.length(pose[:, 0] - pose[:, -1])), float(vec.length(pose[:, -1] - pose[:, -2]))
    frame = float(times[-1] - times[-2])
    if gap <= 0.5 * step + 1e-4:
        return float(times[-1])
    onward = pose[:, -1] + (pose[:, 1] - pose[:, -2]) / 3
    return float(times[-1]) + frame if vec.length(pose[:, 0] - onward) < 0.6 * step else None


def _repeated(clip: RoleClip, lap: float) -> RoleClip:
    """Three laps of a loop."""
    kept = clip.times < lap - 1e-6

    def laps(values: Array, gain: Array | float = 0.0) -> Array:
        return np.concatenate([values[..., kept] + gain * index for index in range(3)], -1)

    return replace(
        clip,
        times=laps(clip.times, lap),
        rotations={role: laps(keys) for role, keys in clip.rotations.items()},
        hips_shift=None if clip.hips_shift is None else laps(clip.hips_shift),
        travel=None if clip.travel is None else laps(clip.travel, clip.travel[:, -1:] * lap / clip.duration),
        heading=None,
        morphs={},
    )


def _passings(times: Array, lead: Array) -> Array:
    """The times at which one foot passes the other, whose lead over it is (T,). Feet take turns."""
    level = lead - (np.percentile(lead, 98) + np.percentile(lead, 2)) / 2
    clear = np.abs(level) > STRIDE.least_step
    clear[[0, -1]] = True
    marks = np.flatnonzero(clear)
    crossings = np.flatnonzero(np.diff(level > 0))
    before = crossings[np.searchsorted(crossings, marks[1:][np.diff(level[marks] > 0)]) - 1]
    share = level[before] / (level[before] - level[before + 1])
    return np.asarray(times[before] + share * (times[before + 1] - times[before]))


def _steady(times: Array, feet: Array, passings: Array, duration: float) -> Array:
    """Bounds (N, 2) of the strides that start before `duration`, without the odd ones of starts, stops and turns."""
    bounds = np.stack([passings[:-2:2], passings[2::2]], 1)
    periods = bounds[:, 1] - bounds[:, 0]
    bounds = bounds[(bounds[:, 0] < duration) & (periods > STRIDE.periods[0]) & (periods < STRIDE.periods[1])]
    if len(bounds):
        bounds = bounds[_walks(_cycles(times, feet, bounds))]
    if not len(bounds):
        return np.asarray(bounds)
    periods, reaches = bounds[:, 1] - bounds[:, 0], np.ptp(_cycles(times, feet[2, :, _ANKLE], bounds), axis=-1).mean(0)
    usual = np.percentile(periods, 50, method="lower")
    timely = np.abs(periods / usual - 1) < STRIDE.period_spread
    return np.asarray(bounds[timely & (reaches > STRIDE.least_reach * np.median(reaches[timely]))])


def _walks(feet: Array) -> Array:
    """Which of N cycles (3, side, point, N, STRIDE_SAMPLES) are strides."""
    aside, _, ahead = fourier.to_series(feet[:, :, _ANKLE], 1)[..., 1]
    swings = np.abs(ahead)
    alternate = (ahead[0] * ahead[1].conj()).real < -STRIDE.opposition * swings[0] * swings[1]
    both_swing = swings.min(0) > np.maximum(0.5 * STRIDE.least_step, 0.5 * swings.max(0))
    wavelike = (swings**2 / 2 > STRIDE.least_wave * feet[2, :, _ANKLE].var(-1)).all(0)
    straight = np.abs(aside).mean(0) < STRIDE.most_aside * swings.mean(0)
    # Going forwards, each foot is the higher one while it overtakes the other.
    lead, above = feet[2, 0, _ANKLE] - feet[2, 1, _ANKLE], feet[1, 0, _ANKLE] - feet[1, 1, _ANKLE]
    gain = np.roll(lead, -1, -1) - np.roll(lead, 1, -1)
    gains = np.maximum(np.stack([gain, -gain]), 0)
    lifts = (np.stack([above, -above]) * gains).sum(-1) / np.maximum(gains.sum(-1), 1e-9)
    lifted = lifts.min(0) > np.maximum(STRIDE.least_lift, STRIDE.lift_balance * lifts.max(0))
    even = gains.max(-1).min(0) > STRIDE.speed_balance * gains.max((0, -1))
    upright = feet[1, :, _ANKLE].min(0).mean(-1) < -STRIDE.least_depth
    return np.asarray(alternate & both_swing & wavelike & straight & lifted & even & upright)


def _share_of_legwork(times: Array, feet: Array, bounds: Array, duration: float) -> float:
    """How much of the way that the feet move about each other, up to `duration`, falls within the strides."""
    moves, middles = vec.length(np.diff(feet[:, 0, _ANKLE] - feet[:, 1, _ANKLE])), (times[1:] + times[:-1]) / 2
    moves, middles = moves[middles < duration], middles[middles < duration]
    inside = np.zeros(len(moves), bool)
    for start, end in bounds:
        inside |= (middles - start) % duration <= end - start  # a loop's stride may cross its seam
    return float(moves[inside].sum() / moves.sum())


def _stance(foot: Array) -> Array:
    """The samples, in order, through which a foot (3, point, STRIDE_SAMPLES) is going backwards on the floor."""
    front, back = int(foot[2, _ANKLE].argmax()), int(foot[2, _BALL].argmin())
    going_back = (front + np.arange(max((back - front) % STRIDE_SAMPLES, 2))) % STRIDE_SAMPLES
    height = foot[1, _HEEL:].min(0)[going_back]
    touching = curves.runs(height < np.percentile(height, 20) + STRIDE.touching)
    return going_back[touching[0][0] : touching[-1][1]]


def _slide(foot: Array, stance: Array) -> float:
    """How far the floor goes by in one stride, from whichever of heel and ball is lower."""
    sole = foot[:, _HEEL:]
    speeds = (np.roll(sole[2], 1, -1) - np.roll(sole[2], -1, -1)) * STRIDE_SAMPLES / 2
    return float(np.median(speeds[sole[1].argmin(0), np.arange(STRIDE_SAMPLES)][stance]))
