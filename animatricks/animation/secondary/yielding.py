"""When spans leave a part of the body free for secondary motion. Nothing here looks ahead."""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from animatricks.animation.clips import Performer
from animatricks.animation.secondary.profiles import YIELDING
from animatricks.animation.timeline import (
    HIPS_SHIFT,
    PROP,
    STANDING,
    Place,
    Play,
    Span,
    posture_changes,
    recordings,
    until_next,
)
from animatricks.core.maths import Array, curves, vec
from animatricks.core.model.body import opposite
from animatricks.core.model.clip import RoleClip

Tracks = dict[str, list[Span]]


def during(intervals: Iterable[tuple[float, float]], times: Array) -> Array:
    """(T,) from 0 to 1. It fades in from the start of each, and out from its end."""
    merged: list[list[float]] = []
    for start, end in sorted(intervals):
        if merged and start <= merged[-1][1]:
            merged[-1][1] = max(merged[-1][1], end)
        else:
            merged.append([start, end])
    if not merged:
        return np.zeros(len(times), np.float32)
    edges = np.array(merged).clip(-1e9, 1e9)
    edges[edges[:, 0] <= 0, 0] = -1e9  # the opening pose is whole at once
    edges[edges[:, 1] <= 0, 1] = -1e9
    faded = curves.smoothstep((times - edges[..., None]) / YIELDING.fade)
    return np.asarray((faded[:, 0] - faded[:, 1]).sum(0), np.float32)


@lru_cache(maxsize=512)
def _moving_channels(clip: RoleClip, mirrored: bool) -> frozenset[str]:
    turns = {role: 2 * keys for role, keys in clip.rotations.items()}
    keyed = turns if clip.hips_shift is None else turns | {HIPS_SHIFT: clip.hips_shift}
    moving = (name for name, keys in keyed.items() if vec.length(keys - keys[:, :1]).max() > YIELDING.keyed)
    return frozenset(opposite(name) if mirrored else name for name in moving)


def played(performer: Performer, tracks: Tracks, channels: tuple[str, ...], times: Array) -> Array:
    """(T,) how far a clip moves any of the channels. One that only poses them does not count."""
    intervals = {
        (span.start, span.end)
        for channel in channels
        for span in tracks.get(channel, [])
        if isinstance(play := span.drive, Play) and channel in _moving_channels(performer.clip_of(play), play.mirrored)
    }
    return during(intervals, times)


def posed_with_trunk(performer: Performer, tracks: Tracks, side: str, times: Array) -> Array:
    """(T,) how far an arm is where a library's own clip put it together with the spine, which has then followed it."""
    spans = tracks.get(f"{side}UpperArm", [])
    intervals = (
        (span.start, end)
        for span, end in until_next(spans)
        if isinstance(play := span.drive, Play) and play.clip in performer.own_clips and "spine" in span.channels
        if performer.clip_of(play) is not performer.stance
    )
    return during(intervals, times)


def off_its_feet(spans: tuple[Span, ...], times: Array) -> Array:
    changes = posture_changes(spans)
    ends = [*(time for time, _ in changes[1:]), math.inf]
    return during(((start, end) for (start, posture), end in zip(changes, ends) if posture.name != STANDING), times)


def holding(tracks: Tracks, side: str, times: Array) -> Array:
    """(T,) how far a hand holds something."""
    intervals = [
        (span.start, end)
        for channel, spans in tracks.items()
        if channel.startswith(PROP)
        for span, end in until_next(spans)
        if isinstance(span.drive, Place) and span.drive.frame in (f"{side}_hand", "both_hands")
    ]
    return during(intervals, times)


def recorded(tracks: Tracks) -> list[tuple[Span, float]]:
    """Each span of a ragdoll or a contact clip, and until when its last pose holds."""
    return [(span, end) for span, end in until_next(tracks.get("hips", [])) if recordings([span]) and end > span.start]
