"""One clip made from another: cut, retimed, mirrored, looped, masked or stilled. Markers stay on their poses."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from animatricks.animation.clips.profiles import LOOP
from animatricks.animation.timeline import HIPS_SHIFT, MORPH, ROOT_HEADING, ROOT_POSITION, channels_of, within
from animatricks.core.maths import Array, curves, quat, vec
from animatricks.core.model.body import opposite
from animatricks.core.model.clip import RoleClip

_ACROSS = vec.column((-1, 1, 1))
_SIDE_WORDS = {"Left": "Right", "left": "right", "L": "R", "l": "r"}
_SIDE_WORDS |= {other: side for side, other in _SIDE_WORDS.items()}
_SIDE_WORD = re.compile(r"(?:Left|Right|(?<![a-z])(?:left|right))(?![a-z])|(?<=[._ ])[LRlr]$")


def _each_curve(clip: RoleClip, rotation: Callable[[Array], Array], other: Callable[[Array], Array]) -> RoleClip:
    def changed(values: Array | None) -> Array | None:
        return None if values is None else np.asarray(other(values), np.float32)

    return replace(
        clip,
        rotations={role: np.asarray(rotation(keys), np.float32) for role, keys in clip.rotations.items()},
        hips_shift=changed(clip.hips_shift),
        shifts={name: np.asarray(other(keys), np.float32) for name, keys in clip.shifts.items()},
        travel=changed(clip.travel),
        heading=changed(clip.heading),
        morphs={name: np.asarray(other(keys), np.float32) for name, keys in clip.morphs.items()},
    )


def _sampled(clip: RoleClip, times: Array) -> RoleClip:
    return _each_curve(
        clip,
        lambda keys: quat.unroll(curves.interpolate_rotations(clip.times, keys, times)),
        lambda keys: curves.interpolate(clip.times, keys, times),
    )


def frame_rate(clip: RoleClip) -> float:
    return (len(clip.times) - 1) / clip.duration if clip.duration else 30.0


def cut_clip(clip: RoleClip, start: float, end: float) -> RoleClip:
    """From `start` to `end` seconds, setting out from the origin. Markers outside that are dropped."""
    times = np.linspace(start, end, max(2, round((end - start) * frame_rate(clip)) + 1))
    part = _sampled(clip, times)
    first = 0.0 if part.heading is None else float(part.heading[0])
    return replace(
        part,
        times=times - start,
        travel=None if part.travel is None else vec.turn(part.travel - part.travel[:, :1], -first).astype(np.float32),
        heading=None if part.heading is None else part.heading - first,
        markers={
            name: min(max(time - start, 0.0), end - start)
            for name, time in clip.markers.items()
            if start - 1e-3 <= time <= end + 1e-3
        },
    )


def still(clip: RoleClip, time: float, duration: float) -> RoleClip:
    """The pose at one instant, which stays where the character is."""
    pose = _sampled(clip, np.array([time, time]))
    return replace(pose, times=np.array([0.0, duration]), travel=None, heading=None, markers={})


def retimed(clip: RoleClip, speed: float) -> RoleClip:
    return replace(clip, times=clip.times / speed, markers={name: time / speed for name, time in clip.markers.items()})


def mirrored(clip: RoleClip) -> RoleClip:
    return replace(
        clip,
        rotations={opposite(role): quat.mirror(keys) for role, keys in clip.rotations.items()},
        hips_shift=None if clip.hips_shift is None else clip.hips_shift * _ACROSS,
        shifts={opposite(name): keys * _ACROSS for name, keys in clip.shifts.items()},
        travel=None if clip.travel is None else clip.travel * _ACROSS,
        heading=None if clip.heading is None else -clip.heading,
        morphs={_SIDE_WORD.sub(lambda side: _SIDE_WORDS[side[0]], name): keys for name, keys in clip.morphs.items()},
        hand=clip.hand and opposite(clip.hand),
    )


def masked(clip: RoleClip, parts: tuple[str, ...]) -> RoleClip:
    kept = within(channels_of(clip), parts)
    return replace(
        clip,
        rotations={role: curve for role, curve in clip.rotations.items() if role in kept},
        hips_shift=clip.hips_shift if HIPS_SHIFT in kept else None,
        shifts={name: curve for name, curve in clip.shifts.items() if name in kept},
        travel=clip.travel if ROOT_POSITION in kept else None,
        heading=clip.heading if ROOT_HEADING in kept else None,
        morphs={name: curve for name, curve in clip.morphs.items() if MORPH + name in kept},
    )


def looped(clip: RoleClip) -> RoleClip:
    """With its two ends meeting halfway, in pose and in velocity. The root keeps its travel."""
    times = clip.times
    if len(times) < 4:
        return clip

    def closed(values: Array) -> Array:
        return np.asarray(values + _closing(times, values[..., -1:] - values[..., :1], _kink(times, values)))

    def closed_rotations(keys: Array) -> Array:
        keys = quat.unroll(keys)
        # After a somersault the ends are the same rotation with opposite signs.
        sign = -1 if keys[:, 0] @ keys[:, -1] < 0 else 1
        ends = np.c_[keys[:, :3], sign * keys[:, -3:]]
        start, end = _closing_halves(times, ends[:, -1:] - ends[:, :1], _kink(times, ends))
        return vec.unit(keys + start + sign * end)

    body = _each_curve(replace(clip, travel=None, heading=None), closed_rotations, closed)
    return replace(body, travel=_closed_travel(clip), heading=_closed_heading(clip))


def _kink(times: Array, values: Array) -> Array:
    """The velocity at the end less that at the start, (..., 1)."""
    velocity = np.gradient(values, times[1], axis=-1, edge_order=2)
    return np.asarray(velocity[..., -1:] - velocity[..., :1])


def _closing_halves(times: Array, gap: Array, kink: Array) -> tuple[Array, Array]:
    span = min(LOOP.closing, float(times[-1]) / 2)
    return curves.decay(gap / 2, kink / 2, times, span), curves.decay(-gap / 2, kink / 2, times[-1] - times, span)


def _closing(times: Array, gap: Array, kink: Array) -> Array:
    start, end = _closing_halves(times, gap, kink)
    return np.asarray(start + end)


def _closed_heading(clip: RoleClip) -> Array | None:
    if clip.heading is None:
        return None
    turn = float(clip.heading[-1])
    heading = clip.heading - turn * clip.times / clip.duration * (abs(turn) < LOOP.veer)
    return np.asarray(heading + _closing(clip.times, np.zeros(1), _kink(clip.times, heading)), np.float32)


def _closed_travel(clip: RoleClip) -> Array | None:
    """Each step is kept as the character itself takes it, so the path follows the straightened heading."""
    if clip.travel is None:
        return None
    heading = _closed_heading(clip)
    old, new = (np.zeros(len(clip.times)) if each is None else each for each in (clip.heading, heading))
    steps = vec.turn(np.diff(clip.travel), -(old[1:] + old[:-1]) / 2)
    steps = steps + _closing(clip.times[:-1], steps[:, -1:] - steps[:, :1], np.zeros((3, 1)))
    return np.asarray(np.c_[np.zeros(3), vec.turn(steps, (new[1:] + new[:-1]) / 2).cumsum(1)], np.float32)
