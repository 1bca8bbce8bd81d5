"""What a body does when nothing tells it to: breathing and blinking. Pure functions of time."""

from __future__ import annotations

import numpy as np

from animatricks.animation.biped.profiles import IDLE
from animatricks.animation.clips import Style
from animatricks.core.maths import Array, curves, quat, vec

_BREATH, _SHIFT, _BLINK = 0, 1, 3  # each has a random stream of its own


def _wander(style: Style, stream: int, times: Array, period: float, count: int = 1) -> Array:
    """(count, T) of about ±1. The waves' periods share no multiple, so it never repeats."""
    random = np.random.default_rng([style.seed, stream])
    periods = period * np.array(IDLE.octaves) * random.uniform(*IDLE.detuning, (count, 4))
    phases = random.uniform(0, 2 * np.pi, (count, 4, 1))
    waves = np.sin(2 * np.pi * times / periods[..., None] + phases)
    return np.asarray(np.array(IDLE.octave_weights) @ waves, np.float32)


def joint_turns(style: Style, times: Array, shift: Array) -> dict[str, Array]:
    """Small rotations to add, by role. `shift` is the weight shift in effect, which the spine makes up for."""
    drift = IDLE.breath_drift * _wander(style, _BREATH, times, IDLE.breath_drift_period)[0]
    breaths = times * style.tempo / IDLE.breath_period + drift + style.seed % 97 / 97
    breath = (np.sin(2 * np.pi * breaths) * style.breathing).astype(np.float32)
    degrees = {
        "spine": vec.stack(0.0, 0.0, -2.0 * shift),
        "chest": vec.stack(-0.7 * breath, 0.0, -1.3 * shift),
        "neck": vec.stack(0.5 * breath, 0.0, 0.6 * shift),
        "leftShoulder": vec.stack(0.0, 0.0, 0.6 * breath),
        "rightShoulder": vec.stack(0.0, 0.0, -0.6 * breath),
        "leftUpperArm": vec.stack(0.0, 0.0, 1.2 * shift),
        "rightUpperArm": vec.stack(0.0, 0.0, 1.2 * shift),
    }
    return {role: quat.from_rotvec(np.radians(turn)) for role, turn in degrees.items()}


def blinks(style: Style, times: Array) -> Array:
    """(T,) how far the eyes are shut. One blink falls somewhere in each few seconds."""
    if style.blinking <= 0:
        return np.zeros(len(times), np.float32)
    period = IDLE.blink_period / min(style.blinking, IDLE.most_blinking)
    index = np.maximum(times // period, 0).astype(int)
    delays = np.random.default_rng([style.seed, _BLINK]).uniform(0.05, period - 0.3, index.max(initial=0) + 1)
    since = times - index * period - delays[index]
    return np.asarray(curves.ramp(since, *IDLE.blink_closing) * curves.ramp(since, *IDLE.blink_opening), np.float32)
