"""Noticing a take whose header gives a lower frame rate than it was captured at.

People move at many speeds, but all under one gravity, which looks a quarter as strong at half the rate. Lengths are in
body sizes, the diagonal of the box round the joints, so that units and names do not matter: gravity is about 5.7.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from animatricks.core.maths import Array
from animatricks.core.model.clip import Clip
from animatricks.core.model.skeleton import world_matrices

_HIGHEST_SUSPECT_RATE = 61  # converters fall back on a video rate when they lose the real one
_RATE, _MOST_SECONDS = 30, 60  # of the frames that are looked at
_SMOOTHING = 0.035  # seconds, a Gaussian's deviation
_FEET = 0.12  # sizes above the lowest joint, and across one foot
_LEAST_FLIGHT, _SLOW_FLIGHT = 0.2, 1.85  # sizes a second squared, as are the next three lines
_SLOW_TOPPLING, _EARTHLY_TOPPLING = 0.95, 1.8
_SLOW_DROP = 0.95
_SLUGGISH, _SLUGGISH_ON_A_WALK = 4.2, 10.0
_LEAST_TRAVEL, _A_WALK = 0.3, 1.0
_LEAST_PEAK_SPEED = 0.8  # even a slow walk swings a foot at two sizes a second


@dataclass(frozen=True)
class Pace:
    """In sizes and stated seconds. What the take does not show is NaN."""

    travel: float
    speed: float  # of the fastest joint, at the 95th percentile
    acceleration: float  # of the joint that has most, at the 90th percentile
    drop: float  # the greatest downward acceleration of the centre of mass
    flight: float  # gravity, by the fall of the centre of mass while the body is in the air
    toppling: float  # gravity, by how the centre of mass falls away from a single standing foot, as a pendulum would


def looks_slowed(clip: Clip) -> bool:
    if len(clip.times) < 2 or len(clip.skeleton.names) < 10 or 1 / clip.times[1] > _HIGHEST_SUSPECT_RATE:
        return False
    # The first frame may be a calibration pose.
    frames = np.arange(1, len(clip.times), max(1, round(1 / clip.times[1] / _RATE)))[: _RATE * _MOST_SECONDS]
    if len(frames) < 10:
        return False
    points = world_matrices(clip.skeleton, clip.curves.at(frames))[..., :3, 3]
    pace = measure_pace(points, clip.skeleton.parents, float(clip.times[frames[1]] - clip.times[frames[0]]))
    return pace is not None and is_slow(pace)


def is_slow(pace: Pace) -> bool:
    if pace.toppling > _EARTHLY_TOPPLING:
        return False
    # Nothing falls faster than in flight. On stairs or on tiptoe, a body may only seem to be in the air.
    floats = max(_LEAST_FLIGHT, 0.6 * pace.drop) < pace.flight < _SLOW_FLIGHT
    # The shorter the way, the less sure the pendulum is, and the more sluggish the limbs must be too.
    limit = _SLUGGISH_ON_A_WALK if pace.travel > _A_WALK else _SLUGGISH
    wades = 0 < pace.toppling < _SLOW_TOPPLING and pace.drop < _SLOW_DROP and pace.acceleration < limit
    return floats or (pace.travel > _LEAST_TRAVEL and (wades or pace.speed < _LEAST_PEAK_SPEED))


def measure_pace(points: Array, parents: tuple[int, ...], step: float) -> Pace | None:
    """`points` is (nodes, frames, 3), with frames `step` seconds apart. None if they make no moving body."""
    from scipy.ndimage import gaussian_filter1d

    size = np.median(np.linalg.norm(np.ptp(points[1:], axis=0), axis=-1))  # a root may stay behind
    if points.shape[1] < 10 or not 0 < size < np.inf or (centre := _centre_of_mass(points / size, parents)) is None:
        return None
    joints = points[1:] / size

    def accelerations(path: Array) -> Array:
        smooth = gaussian_filter1d(path, _SMOOTHING / step, axis=-2, mode="nearest")
        return np.asarray(np.diff(smooth, 2, axis=-2)[..., 2:-2, :] / step**2)

    up = int(np.median(np.ptp(joints, axis=0), 0).argmax())
    speeds = np.linalg.norm(np.gradient(joints, step, axis=1), axis=-1)[:, 3:-3]
    pull, fastest = accelerations(centre), float(np.percentile(speeds.max(0), 95))
    inner = joints[:, 3:-3]
    lowest = inner[..., up].min(0)
    planted = (inner[..., up] < lowest + _FEET) & (speeds < 0.15 * fastest)
    aloft = ~planted.any(0) & (lowest > np.percentile(lowest, 10) + 0.025)
    moving = np.linalg.norm(np.gradient(centre, step, axis=0), axis=1)[3:-3] > 0.12 * fastest
    return Pace(
        travel=float(np.linalg.norm(np.ptp(centre, axis=0))),
        speed=fastest,
        acceleration=float(np.percentile(np.linalg.norm(accelerations(joints), axis=-1).max(0), 90)),
        drop=float(np.percentile(-pull[:, up], 98)),
        flight=float(np.median(-pull[aloft, up])) if aloft.sum() * step > 0.15 else np.nan,
        toppling=_toppling(inner[:, moving], planted[:, moving], centre[3:-3][moving], pull[moving], up),
    )


def _centre_of_mass(points: Array, parents: tuple[int, ...]) -> Array | None:
    """(frames, 3). Bones weigh by their length, and more near the trunk. One that stretches leads from a root."""
    children = [node for node, parent in enumerate(parents) if parent >= 0]
    ends, starts = points[children], points[[parents[node] for node in children]]
    lengths, middles = np.linalg.norm(ends - starts, axis=-1), (ends + starts) / 2
    masses = lengths.mean(1) * (lengths.std(1) < 0.05 * lengths.mean(1))
    if not masses.any():
        return None
    out = np.linalg.norm(middles - np.average(middles, 0, masses), axis=-1).mean(1)
    return np.asarray(np.average(middles, 0, masses / (1 + (out / 0.3) ** 4)))


def _toppling(joints: Array, planted: Array, centre: Array, pull: Array, up: int) -> float:
    """The ground pushes along the leg, so level acceleration = lean × (gravity + upward acceleration).

    It comes out at under half of gravity, since the pressure also rolls from heel to toe.
    """
    foot = (joints * planted[..., None]).sum(0) / planted.sum(0).clip(1)[:, None]
    spread = (np.linalg.norm(joints - foot, axis=-1) * planted).max(0, initial=0)
    height = centre[:, up] - joints[..., up].min(0, initial=np.inf)
    lean = np.delete(centre - foot, up, 1) / height.clip(0.1)[:, None]
    on_one = planted.any(0) & (spread < _FEET) & (height > 0.4) & (np.linalg.norm(lean, axis=1) < 0.45)
    if on_one.sum() < 12:
        return np.nan
    falling = (np.delete(pull, up, 1) - pull[:, up, None] * lean)[on_one]
    lean = lean[on_one] - lean[on_one].mean(0)
    return float((lean * falling).sum() / max((lean * lean).sum(), 1e-9))
