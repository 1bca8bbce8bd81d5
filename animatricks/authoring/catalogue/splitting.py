"""Proposes the action units of a long take: it is divided where the body rests, sets off, stops or changes course."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.signal import find_peaks

from animatricks.animation.clips import cut_clip, frame_rate
from animatricks.authoring.catalogue.measuring import measure_clip, postures
from animatricks.authoring.catalogue.movement import Movement, of_clip
from animatricks.authoring.catalogue.words import measured_phrases
from animatricks.core.maths import Array, curves, vec
from animatricks.core.model.clip import RoleClip

_RATE = 30
_TRAVELLING = 0.25  # metres a second
_WAYS = ("forwards", "to the left", "backwards", "to the right")
_STILLNESS, _QUIETEST = 0.13, 0.04  # of the take's brisker speeds; metres a second
_PAUSE, _REST = 0.2, 1.0  # seconds of stillness that end a unit, and that are a unit themselves
_HELD = 0.15  # metres from both the poses before and after, at which a pause is a gesture's own hold
_LOWERING = 0.5  # seconds that it takes to come out of a hold; a walk that sets off sooner ends a rest
_LONGEST = 5.0  # seconds; a longer unit is divided where it slows most
_LULL = 0.25  # of that unit's greatest effort, below which it has not begun, or is over


@dataclass(frozen=True)
class Unit:
    start: float
    end: float
    label: str


def propose_units(clip: RoleClip, shortest: float) -> list[Unit]:
    """They cover the take, and none is shorter than `shortest` seconds."""
    if clip.duration < 2 * shortest or clip.duration < 0.5:
        return [Unit(0.0, clip.duration, _label(clip, 0.0, clip.duration, "", False))]
    movement = of_clip(clip)
    times = np.linspace(0, clip.duration, round(clip.duration * _RATE) + 1)
    pose = curves.interpolate(clip.times, movement.pose, times)
    speeds = vec.length(gaussian_filter1d(np.gradient(pose, times, axis=-1), 0.06 * _RATE))
    activity, ways = np.sort(speeds, 0)[-3:].mean(0), _ways(movement, times, round(shortest * _RATE))
    still = (activity < max(_STILLNESS * np.percentile(activity, 85), _QUIETEST)) & (ways == "")

    bounds = [0, len(times) - 1]
    wanted = [*(1 + np.flatnonzero(ways[1:] != ways[:-1])).tolist(), *_at_rests(still, ways != "", pose)]
    while wanted:
        for frame in wanted:
            if min(abs(frame - bound) for bound in bounds) >= shortest * _RATE:
                bounds.append(frame)
        count, bounds = len(bounds), sorted(bounds)
        slowest = (
            _slowest(activity, pose, a, b, shortest)
            for a, b in pairwise(bounds)
            if not (ways[(a + b) // 2] or still[a:b].mean() > 0.8)
        )
        wanted = [frame for frame in slowest if frame is not None][:count]
    return [
        Unit(
            round(float(times[a]), 3),
            round(float(times[b]), 3),
            _label(clip, times[a], times[b], ways[(a + b) // 2], still[a:b].mean() > 0.8),
        )
        for a, b in pairwise(bounds)
    ]


def _ways(movement: Movement, times: Array, shortest: int) -> Array:
    """Which way it travels in each frame, or "". A brief one belongs to what came before."""
    velocity = curves.interpolate(movement.times, vec.turn(movement.velocity(movement.root), -movement.heading), times)
    quarters = np.round(vec.heading_of(velocity) / (np.pi / 2)).astype(int) % 4
    found: list[str] = []
    for way, frames in groupby(np.where(vec.length(velocity) > _TRAVELLING, np.array(_WAYS)[quarters], "").tolist()):
        count = len(list(frames))
        found += [found[-1] if found and count < shortest else way] * count
    return np.array(found)


def _at_rests(still: Array, travels: Array, pose: Array) -> list[int]:
    rests = [(first, after) for first, after in curves.runs(still) if after - first >= _PAUSE * _RATE]
    middles = [0, *((first + after) // 2 for first, after in rests), len(still) - 1]

    def apart(one: int, other: int) -> float:
        return float(vec.length(pose[..., one] - pose[..., other]).max())

    bounds: list[int] = []
    home = np.median(pose[..., still], axis=-1) if still.any() else pose[..., 0]
    for (first, after), before, middle, following in zip(rests, middles, middles[1:], middles[2:]):
        aloft = float(vec.length(pose[..., middle] - home).max()) > _HELD
        held = aloft and apart(before, following) < _HELD < apart(before, middle) and after - first < 2 * _REST * _RATE
        if not held or travels[after : after + round(_LOWERING * _RATE)].any():
            bounds += [first + 2, after - 3] if after - first >= _REST * _RATE else [middle]
    return bounds


def _slowest(activity: Array, pose: Array, first: int, last: int, shortest: float) -> int | None:
    margin = max(int(np.ceil(shortest * _RATE)), _RATE)
    if last - first < _LONGEST * _RATE:
        return None
    smooth = gaussian_filter1d(activity[first:last], 0.15 * _RATE)
    # Someone who sways or shifts after an action is never still, and no dip marks where it ended.
    away = np.minimum(*(vec.length(pose[..., first:last] - pose[..., [end]]).max(0) for end in (first, last)))
    effort = smooth + away / _LOWERING
    brisk = np.flatnonzero(effort >= _LULL * effort.max())
    if lulls := [int(edge) for edge in brisk[[0, -1]] if margin <= edge <= last - first - margin]:
        return first + lulls[0]
    dips, found = find_peaks(-smooth, prominence=0.4 * activity[first:last].mean())
    inside = (dips >= margin) & (dips <= last - first - margin)
    return first + int(dips[inside][found["prominences"][inside].argmax()]) if inside.any() else None


def _label(clip: RoleClip, start: float, end: float, way: str, still: bool) -> str:
    unit = cut_clip(clip, start, end) if end > start else clip
    measured = measure_clip(unit)
    phrases = measured_phrases(
        measured.model_dump() | {"loops": False, "gait": None} | ({"hand": None} if way or still else {})
    )
    if measured.starts:
        passed = Counter(postures(of_clip(unit)).tolist())
        lasting = (name for name, frames in passed.items() if frames > _PAUSE * frame_rate(unit))
        phrases += [f"by way of {name}" for name in lasting if name not in (measured.starts, measured.ends)]
    if way:
        return ", ".join([f"{measured.gait or 'step'}s {way}", *phrases])
    parts = [part.replace("_", " ") for part in measured.moves if not part.endswith(("arm", "fingers"))]
    return ", ".join(["rests", *phrases] if still else phrases or [f"moves {', '.join(parts) or 'a little'}"])
