"""The steady strides of a take as one gait vector, freed from where its markers sat."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from animatricks.animation.clips import (
    Footwork,
    cut_clip,
    find_strides,
    gait_of_strides,
    gait_vector,
    vector_parts,
    with_legs,
)
from animatricks.animation.timeline import ARM, HIPS_SHIFT, SPINE
from animatricks.authoring.learning.takes import Take
from animatricks.core.maths import Array, curves, fourier, quat, vec
from animatricks.core.model.body import SIDES, SIGN
from animatricks.core.model.clip import RoleClip
from animatricks.core.model.gait import Gait

TRUNK = ("hips", *SPINE, "neck", "head")
_HARMONICS = 8  # a foot's roll needs more than the trunk keeps
_PHASES = np.arange(32) / 32
_MOST_TURN = math.radians(25)  # in a straight stride
_MOST_CLIMB = 0.06  # legs, in a level one
_STEADY = 0.85  # share of the take's cruising speed that a stride must have
_WINDOW = 5.0  # seconds; a long take that is not mostly strides is searched in parts of this length
_SLOWEST_RUN = 0.72  # a Froude speed; slower steps with a flight are hops, or a shuffle
# The posture that every actor's ordinary gait is given, in place of what their markers or their skeleton add.
_LEAN_SHARES = {"hips": 0.5, "spine": 0.3, "chest": 0.2, "upperChest": 0.0, "neck": -0.3, "head": -0.3}
_CLAVICLE_DROP = math.radians(7)
_TOE_OUT = math.radians(7)
_KNEE_OUT = math.radians(2)
_HIGHEST = -0.006  # legs: the hips as a walker passes over the standing foot
_RUNNING_HEIGHT = -0.052  # legs: their mean in a run
_WRIST = 0.5  # share of a hand's movement that is kept, since few captures track it well


@dataclass(frozen=True, eq=False)
class Sample:
    take: Take
    speed: float  # a Froude speed
    runs: bool
    vector: Array  # (F,) as `gait_vector` gives it


def sample_of(take: Take, search: bool) -> Sample | None:
    """None unless it has straight, level strides. With `search`, they may be a small part of it."""
    gait = _steady_gait(take.clip)
    for start in np.arange(0, take.clip.duration - _WINDOW, _WINDOW / 2) if search else ():
        gait = gait or _steady_gait(cut_clip(take.clip, start, start + _WINDOW))
    if gait is None or gait.legs is None:
        return None
    speed, runs = float(gait.speeds[0]), bool(np.mean([Footwork.of(side).duty for side in gait.legs[0]]) < 0.48)
    return None if runs and speed < _SLOWEST_RUN else Sample(take, speed, runs, gait_vector(gait))


def _steady_gait(clip: RoleClip) -> Gait | None:
    if (strides := find_strides(clip)) is None:
        return None
    whole, bounds = strides.clip, strides.bounds
    assert whole.travel is not None and whole.hips_shift is not None
    way = fourier.resample(whole.times, whole.travel, bounds, 8)
    lengths, seconds = vec.length(way[..., -1] - way[..., 0]), np.diff(bounds)[:, 0]
    kept = np.abs(np.diff(curves.interpolate(whole.times, whole.hips_shift[1], bounds)))[:, 0] < _MOST_CLIMB
    if whole.heading is not None:
        kept &= np.ptp(fourier.resample(whole.times, whole.heading, bounds, 8), axis=-1) < _MOST_TURN
    if travels := lengths.mean() > 0.5 * strides.length:  # a treadmill's strides are all as good as each other
        kept &= lengths / seconds >= _STEADY * np.percentile(lengths / seconds, 75)
    if not kept.any():
        return None
    length = float(lengths[kept].mean()) if travels else strides.length
    steady = replace(strides, bounds=bounds[kept], period=float(seconds[kept].mean()), length=length)
    return with_legs(gait_of_strides(steady, _HARMONICS, symmetric=False))


def trunk_lean(vector: Array) -> float:
    """Radians forwards of the line from the hips to the neck, which markers hardly affect."""
    series = vector_parts(vector)[0]
    return float(np.cumsum([series[role][0, 0].real for role in ("hips", *SPINE)]).mean())


def straightened(vector: Array, ordinary: Sequence[Array], lean: float, runs: bool) -> Array:
    """With the mean posture of the actor's `ordinary` gaits replaced by an upright one that has this lean."""
    vector = vector.copy()
    (series, legs, _), (usual, usual_legs, _) = vector_parts(vector), vector_parts(np.mean(ordinary, 0))
    for name, angle in (("toe_out", _TOE_OUT), ("knee_out", _KNEE_OUT)):
        legs[:, Footwork._fields.index(name)] += angle - usual_legs[:, Footwork._fields.index(name)]
    height = _RUNNING_HEIGHT if runs else _HIGHEST - abs(usual[HIPS_SHIFT][1, 2])
    means = {channel: each[:, :1].real for channel, each in usual.items()}
    chest = quat.multiply(*(quat.from_rotvec(means[role]) for role in ("hips", *SPINE)))
    for role in TRUNK:
        series[role][:, :1] += vec.column((_LEAN_SHARES[role] * lean, 0, 0)) - means[role]
    series[HIPS_SHIFT][:, :1] += vec.column((0, height, 0)) - means[HIPS_SHIFT]
    # The feet were measured from the root, and not from the hips.
    for side, own in zip(SIDES, legs):
        own[Footwork._fields.index("width")] -= SIGN[side] * means[HIPS_SHIFT][0, 0]
    for side in SIDES:
        clavicle, upper, lower, hand = ARM[side]
        # The arm keeps its direction in the world.
        arm = quat.multiply(
            quat.about(vec.X, np.array([-lean])), chest, _turns(series[clavicle]), _turns(series[upper])
        )
        series[clavicle][:, :1] += vec.column((0, 0, -SIGN[side] * _CLAVICLE_DROP)) - means[clavicle]
        turn = quat.to_rotvec(quat.multiply(quat.inverse(_turns(series[clavicle])), arm))
        series[upper][:] = fourier.to_series(turn, series[upper].shape[1] - 1)
        series[lower][::2, :1] -= means[lower][::2]
        series[hand][:, :1] -= means[hand]
        series[hand] *= _WRIST
    return vector


def _turns(series: Array) -> Array:
    return quat.from_rotvec(fourier.evaluate(series, _PHASES))
