"""One clip on one body and nothing else: no stance to blend from, and no life of its own."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from animatricks.animation.clips import Performer, Style
from animatricks.animation.playback.solvers import solver_for
from animatricks.animation.timeline import Play, Span, channels_of
from animatricks.core.maths import Array, vec
from animatricks.core.model.body import Body, RigPose
from animatricks.core.model.clip import RoleClip

_STILL = Style(breathing=0.0, restlessness=0.0, blinking=0.0)
_LEAD_IN = 1.0  # seconds before time 0, in which every blend is over
_SEAM = 0.02  # of a quaternion or a leg, between the two ends of a loop


def replay_clip(body: Body, clip: RoleClip, times: Array) -> RigPose:
    """From the origin, facing +Z. Joints that the clip does not key stay in the T-pose."""
    # A loop is solved between two other laps, so that its held feet meet at the seam too.
    lap = clip.duration if _loops(clip) else 0.0
    played = _three_laps(clip) if lap else clip
    start = np.zeros(3) if clip.travel is None or not lap else -clip.travel[:, -1] * body.leg
    play = Play(clip.name, 0.0, 1.0, False, vec.as_tuple(start), 0.0, 0.0)
    span = Span(channels_of(played), -_LEAD_IN, played.duration + _LEAD_IN, play)
    performer = Performer(body, lambda _: played, RoleClip("T-pose", np.zeros(1), {}), _STILL)
    pose = solver_for(performer, play.origin, 0.0, (span,)).sample(np.minimum(times, clip.duration) + lap)
    return replace(pose, morphs={name: pose.morphs[name] for name in clip.morphs})


def _loops(clip: RoleClip) -> bool:
    closed = [*clip.rotations.values(), *(each for each in (clip.hips_shift, clip.heading) if each is not None)]
    return clip.duration > 0 and all(np.abs(keys[..., -1] - keys[..., 0]).max() < _SEAM for keys in closed)


def _three_laps(clip: RoleClip) -> RoleClip:
    def laps(keys: Array, gain: Array | float = 0.0) -> Array:
        return np.concatenate([keys, keys[..., 1:] + gain, keys[..., 1:] + 2 * gain], -1)

    return RoleClip(
        clip.name,
        laps(clip.times, clip.duration),
        {role: laps(keys) for role, keys in clip.rotations.items()},
        None if clip.hips_shift is None else laps(clip.hips_shift),
        None if clip.travel is None else laps(clip.travel, clip.travel[:, -1:]),
        None if clip.heading is None else laps(clip.heading),
        {name: np.pad(keys, len(keys) - 1, "edge") for name, keys in clip.morphs.items()},  # a face need not loop
        shifts={name: laps(keys) for name, keys in clip.shifts.items()},
    )
