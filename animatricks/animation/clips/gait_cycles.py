"""From a clip of a walk or a run to its gait, and from a gait back to a clip."""

from __future__ import annotations

import math

import numpy as np

from animatricks.animation.clips.profiles import LOOP
from animatricks.animation.clips.stride_detection import Strides, find_strides
from animatricks.animation.timeline import HIPS_SHIFT
from animatricks.core.maths import Array, fourier, quat, vec
from animatricks.core.model.body import opposite
from animatricks.core.model.clip import RoleClip
from animatricks.core.model.gait import GRAVITY, Gait

NOMINAL_LEG = 0.82  # metres; a clip has no size, so it is timed as if made by someone with this leg
_KEYS = 64  # spaces between the keys of one stride


def find_cycle(clip: RoleClip, harmonics: int = 8, symmetric: bool = False) -> Gait | None:
    """The average of the clip's whole strides, or None unless it is a forward walk or run on two legs."""
    strides = find_strides(clip)
    return None if strides is None else gait_of_strides(strides, harmonics, symmetric)


def gait_of_strides(strides: Strides, harmonics: int, symmetric: bool) -> Gait:
    series = {
        channel: fourier.advanced(fourier.to_series(strides.cycles(values).mean(1), harmonics), strides.strike)[:, None]
        for channel, values in channel_values(strides.clip).items()
    }
    speed = strides.length / strides.period * math.sqrt(NOMINAL_LEG / GRAVITY)
    series = symmetrical(series) if symmetric else series
    return Gait(np.array([speed]), np.array([strides.length]), np.array([strides.duty]), series)


def symmetrical(series: dict[str, Array]) -> dict[str, Array]:
    """Each channel averaged with the one across the body."""
    return {
        channel: (own + other_side(channel, series[opposite(channel)])) / 2 if opposite(channel) in series else own
        for channel, own in series.items()
    }


def channel_values(clip: RoleClip) -> dict[str, Array]:
    """The clip in a gait's terms: (3, T) by channel."""
    values = {role: _unbroken_rotvecs(keys) for role, keys in clip.rotations.items()}
    return values if clip.hips_shift is None else {**values, HIPS_SHIFT: clip.hips_shift}


def other_side(channel: str, series: Array) -> Array:
    """What a channel's series (3, S, 1 + harmonics) is across the body: mirrored, and half a period later."""
    signs = np.array([-1, 1, 1] if channel == HIPS_SHIFT else [1, -1, -1])
    return np.asarray(series * signs[:, None, None] * (-1) ** np.arange(series.shape[-1]))


def cycle_clip(name: str, gait: Gait) -> RoleClip:
    """One stride that loops, at the gait's middle speed."""
    speed = float(np.median(gait.speeds))
    stride = float(np.interp(speed, gait.speeds, gait.strides)) if gait.strides.all() else 0.0
    if stride and speed:
        period = stride / speed * math.sqrt(NOMINAL_LEG / GRAVITY)
    else:
        period = LOOP.run_period if np.interp(speed, gait.speeds, gait.duties) < 0.5 else LOOP.walk_period
    phases = np.linspace(0, 1, _KEYS + 1)
    values = {channel: gait.values(channel, phases, np.full(len(phases), speed)) for channel in gait.series}
    shift = values.pop(HIPS_SHIFT, None)
    travel = vec.stack(0.0, 0.0, stride * phases).astype(np.float32) if stride else None
    rotations = {role: quat.from_rotvec(turn) for role, turn in values.items()}
    return RoleClip(name, period * phases, rotations, shift, travel, cycle=gait)


def _unbroken_rotvecs(keys: Array) -> Array:
    """Rotation vectors that carry on past half a turn, where the short way round would jump."""
    keys = quat.unroll(keys)
    keys = keys if keys[3].mean() >= 0 else -keys
    return np.asarray(vec.unit(keys[:3]) * 2 * np.arctan2(vec.length(keys[:3]), keys[3]))
