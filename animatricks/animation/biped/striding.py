"""The pelvis, trunk and arms of someone walking or running: their own gait, at the phase of their footsteps."""

from __future__ import annotations

import numpy as np

from animatricks.animation.biped.profiles import BLEND
from animatricks.animation.clips import Performer
from animatricks.animation.locomotion import LocomotionCurves
from animatricks.animation.timeline import HIPS_SHIFT, Stride
from animatricks.core.maths import Array, curves, quat
from animatricks.core.model.body import SIDES
from animatricks.core.model.gait import Gait


def swung(
    performer: Performer, motion: LocomotionCurves, stride: Stride, channels: tuple[str, ...], times: Array
) -> Array:
    """The cycle (C, channels, T), fading into the stance as the character slows."""
    gait, walker = performer.clip(stride.clip).cycle, motion.walker
    assert gait is not None
    phase, speed, gaits = motion.at(motion.cycle[0], times), motion.at(motion.speed, times), walker.gaits(gait, times)
    full = min(max(float(gait.speeds[0]), BLEND.least_full_speed * bool(gait.space)), BLEND.full_speed) * 1.05
    amount = curves.ramp(speed, BLEND.least_speed, full).astype(np.float32)
    parts = [(own.means_and_waves(channels, phase, speed), share) for own, share in gaits]
    means, waves = (np.asarray(sum(each[index] * share for each, share in parts)) for index in range(2))
    waves = waves * motion.at(motion.cycle[1], times)
    if channels == (HIPS_SHIFT,):
        steady, shift = motion.at(motion.steady, times), means + waves
        shift[0] += walker.weave(times) * steady
        shift[1] = _height(gaits[0][0], shift[1], steady, speed)
        return np.asarray(shift * performer.body.leg * amount, np.float32)
    for side in SIDES:
        if arm := [index for index, channel in enumerate(channels) if channel.startswith(side) and "Arm" in channel]:
            waves[:, arm] *= walker.arm_swing(side, times)
    if "spine" in channels:
        waves[2, channels.index("spine")] += walker.lurch(times)
    swinging = quat.from_rotvec((means + waves).astype(np.float32))
    return quat.slerp(np.stack([performer.resting(channel) for channel in channels], 1), swinging, amount)


def _height(gait: Gait, own: Array, steady: Array, speed: Array) -> Array:
    """Where an upright walk's steps are not the gait's own, the legs' reach makes the hips bob, and not the cycle."""
    heights = gait.series[HIPS_SHIFT][1].mean(0)
    level = min(heights[0].real + np.abs(heights[1:]).max(initial=0), max(heights[0].real, 0.0))
    running = curves.ramp(float(gait.duties.mean()), *BLEND.running_duties)
    crouched = curves.ramp(level, *BLEND.crouched_levels)
    level += (heights[0].real - level) * running  # a runner keeps low from the first steps to the last
    at_pace = curves.ramp(speed / min(gait.speeds[0], BLEND.full_speed), *BLEND.running_paces)
    share = np.maximum(steady + (at_pace - steady) * running, crouched)
    return np.asarray(level + (own - level) * share)
