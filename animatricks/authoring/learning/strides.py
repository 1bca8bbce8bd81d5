"""The steady strides of a take as one gait vector, freed from where its markers sat."""

from __future__ import annotations

import math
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
_OWN_TRUNK = 0.25  # share of an actor's own posture that is kept; the rest is put down to markers and skeleton
_OWN_ARMS = 0.5  # likewise
# What every actor's ordinary gait is given.
_TOE_OUT = math.radians(7)
_KNEE_OUT = math.radians(2)
_HIGHEST = -0.006  # legs: the hips as a walker passes over the standing foot
_RUNNING_HEIGHT = -0.052  # legs: their mean in a run


@dataclass(frozen=True, eq=False)
class Sample:
    take: Take
    speed: float  # a Froude speed
    runs: bool
    vector: Array  # (F,) as `gait_vector` gives it

    @property
    def is_detailed(self) -> bool:
        """A take with fingers has markers enough for its clavicles, elbows and wrists to be believed."""
        return "leftMiddleDistal" in self.take.clip.rotations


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


def straightened(vector: Array, own: Array, common: Array, runs: bool) -> Array:
    """With most of the posture of the actor's `own` mean gait replaced by that of everyone's."""
    vector = vector.copy()
    (series, legs, _), (usual, usual_legs, _) = vector_parts(vector), vector_parts(own)
    for name, angle in (("toe_out", _TOE_OUT), ("knee_out", _KNEE_OUT)):
        legs[:, Footwork._fields.index(name)] += angle - usual_legs[:, Footwork._fields.index(name)]
    height = _RUNNING_HEIGHT if runs else _HIGHEST - abs(usual[HIPS_SHIFT][1, 2])
    means = {channel: each[:, :1].real for channel, each in usual.items()}
    wanted = vector_parts(common + _OWN_TRUNK * (own - common))[0]
    pitches = {role: vec.column((wanted[role][0, 0].real, 0, 0)) for role in TRUNK}
    for role in TRUNK:
        series[role][:, :1] += pitches[role] - means[role]
    series[HIPS_SHIFT][:, :1] += vec.column((0, height, 0)) - means[HIPS_SHIFT]
    before, after = (quat.multiply(*(quat.from_rotvec(x[role]) for role in ("hips", *SPINE))) for x in (means, pitches))
    for side, figures in zip(SIDES, legs):
        # The feet were measured from the root, and not from the hips.
        figures[Footwork._fields.index("width")] -= SIGN[side] * means[HIPS_SHIFT][0, 0]
        _set_clavicle(series, side, series[ARM[side][0]], quat.multiply(quat.inverse(after), before))
    return vector


def with_details(vector: Array, detailed: Array) -> Array:
    """With the clavicles and wrists of another gait, for a take that did not capture them."""
    vector = vector.copy()
    series, other = vector_parts(vector)[0], vector_parts(detailed)[0]
    for side in SIDES:
        clavicle, _, lower, hand = ARM[side]
        _set_clavicle(series, side, other[clavicle], quat.identity(1))
        series[lower][::2], series[hand][:] = other[lower][::2], other[hand]
    return vector


def with_arms_hung(vector: Array, own: Array, common: Array, best: Array) -> Array:
    """With the arms held as in the `best` gait, but for part of what sets the actor's `own` apart from everyone's."""
    vector = vector.copy()
    series, change = vector_parts(vector)[0], vector_parts(best + _OWN_ARMS * (own - common) - own)[0]
    for role in (*ARM["left"], *ARM["right"]):
        series[role][:, 0] += change[role][:, 0]
    return vector


def _set_clavicle(series: dict[str, Array], side: str, new: Array, undo: Array) -> None:
    """The arm keeps its direction in the world. `undo` (4, 1) is the inverse of a turn that the chest has made."""
    clavicle, upper = ARM[side][:2]
    arm = quat.multiply(quat.inverse(_turns(new)), undo, _turns(series[clavicle]), _turns(series[upper]))
    series[upper][:] = fourier.to_series(quat.to_rotvec(arm), series[upper].shape[1] - 1)
    series[clavicle][:] = new


def _turns(series: Array) -> Array:
    return quat.from_rotvec(fourier.evaluate(series, _PHASES))
