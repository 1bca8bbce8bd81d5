"""What a character's spans need of its body. The takes may have the rest."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy.ndimage import binary_closing, maximum_filter1d

from animatricks.animation.clips import Performer
from animatricks.animation.ik import Handle, with_takeovers
from animatricks.animation.timeline import (
    ARM,
    BOTH_HANDS,
    GESTURE,
    GLANCE,
    HIPS_SHIFT,
    IDLE,
    LEG,
    PROP,
    ROOT,
    ROOT_POSITION,
    SITTING,
    SPINE,
    STANCE,
    STANDING,
    THIGHS,
    WEIGHT,
    WORLD,
    Gesture,
    IdleChoice,
    Move,
    Place,
    Play,
    Ride,
    Span,
    Stride,
    WeightShift,
    by_channel,
    position_of,
    posture_changes,
    presence_at,
)
from animatricks.core.maths import Array, quat
from animatricks.core.model.body import SIDES
from animatricks.core.model.capture import CAPTURE_RATE

_STOCK_CYCLES = "walk_cycle", "run_cycle"  # any other was asked for by name
_SPEAKING, _OF_THE_HEAD = "speaking", ("listening", "nod", "shake-head")  # gestures
_LINGERING = 0.3  # seconds for which a gesture's parts are kept after it
_EDGE = 0.3  # seconds in which the hips have only begun to move
_NEAR_CHANGE = 2.0  # seconds from sitting or rising in which a hand on a thigh is there to help
_AT_EASE = 0.6  # seconds from moving
_PAUSE = 1.5  # seconds
_OWN_POSE = math.radians(20)  # from the stance, at which the pose that a clip leaves behind is kept

Tracks = dict[str, list[Span]]


@dataclass(frozen=True, eq=False)
class Claims:
    """Flags (T,) on a grid at CAPTURE_RATE."""

    whole: Array  # nothing of a take may play
    on_seat: Array  # the hips are on a seat, or on their way to it or from it
    # By part. `pelvis` means that a hand must be just where it was solved, and `gaze` that the head must point so.
    # By side, `_posed` means that the arm is in a fitted idle pose.
    parts: dict[str, Array]

    def also(self, more: dict[str, Array]) -> Claims:
        return replace(self, parts=self.parts | {x: _without_pauses(self.parts[x] | more[x]) for x in more})

    def from_hips_up(self, flags: Array) -> Claims:
        """At these times the takes keep only the legs."""
        limbs = (f"{side}_{limb}" for side in SIDES for limb in ("arm", "hand"))
        return self.also(dict.fromkeys(("pelvis", "trunk", "head", *limbs), flags))


def claims_of(performer: Performer, spans: tuple[Span, ...], times: Array, moving: Array) -> Claims:
    """`moving` (T,) says when the root is on its way."""
    tracks, hips = by_channel(spans), Handle("hips", by_channel(spans))
    sitting, otherwise = np.zeros((2, len(times)), bool)
    for time, posture in posture_changes(spans):
        later = slice(np.searchsorted(times, time), None)
        sitting[later], otherwise[later] = posture.name == SITTING, posture.name not in (SITTING, STANDING)
    placed = np.maximum(*hips.weights(times)) > 0.01
    on_seat = _widened(placed, _EDGE) & _widened(sitting, _NEAR_CHANGE)
    changing = on_seat & _widened(~sitting | _during(hips.moves, times, lambda x: isinstance(x.drive, Move)), _EDGE)
    bracing = _widened(changing, _NEAR_CHANGE)

    def played(*channels: str) -> Array:
        return np.asarray(np.any([_played(performer, tracks, each, times) for each in channels], 0))

    def held(handle: str) -> Array:
        return np.asarray(np.maximum(*Handle(handle, tracks).weights(times)) > 0.02)

    whole = otherwise | ~presence_at(spans, times) | (placed & ~on_seat) | (sitting & ~on_seat)
    whole |= played(*(LEG[side][0] for side in SIDES)) | held("left_foot") | held("right_foot")
    whole |= _during(tracks.get(HIPS_SHIFT, []), times, _is_own_cycle)
    whole |= _during(tracks.get(ROOT_POSITION, []), times, lambda span: isinstance(span.drive, Play | Ride))
    for span, during in _in_force(tracks.get(WEIGHT, []), times):
        whole[during] |= (times[during] < span.end) | (
            isinstance(x := span.drive, WeightShift) and x.target is not None
        )
    for channel in IDLE.values():  # an idle pose that was asked for, until the character moves off
        for span, during in _in_force(tracks.get(channel, []), times):
            if isinstance(span.drive, IdleChoice) and span.drive.name:
                whole[during] |= ~np.logical_or.accumulate((moving | changing)[during] & (times[during] > span.end))
    whole |= _holding(tracks, ROOT, times)  # a cart, or the chair that it sits on

    both = _holding(tracks, BOTH_HANDS, times)

    def gestures(part: str, counts: Callable[[Gesture], bool]) -> Array:
        own = tracks.get(GESTURE[part], [])
        return _during(own, times, lambda span: isinstance(span.drive, Gesture) and counts(span.drive), _LINGERING)

    parts = {
        "pelvis": held("head"),
        "trunk": played(*SPINE) & ~changing,
        "at_head": gestures("head", lambda gesture: bool(gesture.touch)),
    }
    parts["trunk"] |= gestures("trunk", lambda gesture: gesture.name not in _OF_THE_HEAD) & ~moving
    for side in SIDES:
        carrying = both | _holding(tracks, f"{side}_hand", times)
        gesturing = gestures(side, lambda _: True) | gestures("trunk", partial(_speaks_with, side))
        used = (played(*ARM[side][1:3]) & ~changing) | both | gesturing
        fingers = _during(tracks.get(f"{side}IndexProximal", []), times, _is_clip) & ~on_seat & ~moving
        parts["trunk"] |= used & ~moving & ~carrying
        for span, during in _in_force(with_takeovers(position_of(f"{side}_hand"), tracks), times):
            if not isinstance(move := span.drive, Move):
                continue
            is_spare = on_seat[during] & (move.rests | (bracing[during] & (move.target.frame in THIGHS)))
            needed = carrying[during] | ~(changing[during] | is_spare)
            arrived = times[during] >= span.end
            used[during] |= needed
            parts["trunk"][during] |= needed & ~moving[during] & ~(carrying[during] & arrived)
            parts["at_head"][during] |= needed & (move.target.frame in ("head", "neck"))
            if move.target.frame == WORLD:
                is_near = times[during] >= span.end - 1 / CAPTURE_RATE
                parts["pelvis"][during] |= needed & (~moving[during] | (is_near & (times[during] < span.end + 0.3)))
        parts["pelvis"] |= used & on_seat & ~changing  # there may be a table under it
        parts[f"{side}_arm"], parts[f"{side}_hand"] = used, used | carrying | fingers
        parts[f"{side}_posed"] = np.zeros(len(times), bool)
    whole |= parts["pelvis"] & moving
    # Whoever gestures does so from the hips up, and a sitter may have a table to keep clear of.
    parts["pelvis"] |= parts["trunk"] & ~_widened(moving | changing, _AT_EASE)
    for part in (f"{side}_{limb}" for side in SIDES for limb in ("arm", "hand")):
        parts[part] = parts[part] | (parts["pelvis"] & on_seat)  # a take's arm on another trunk would miss the table
    parts["trunk"] |= parts["pelvis"]
    parts["gaze"] = (
        held("gaze")
        | _during(tracks.get(GLANCE, []), times, bool, _LINGERING)
        | gestures("head", lambda _: True)
        | (played("neck", "head") & ~changing)
    )
    parts["head"] = parts["at_head"] | parts["trunk"]
    return Claims(whole, on_seat, {part: _without_pauses(flags) for part, flags in parts.items()})


def _widened(flags: Array, seconds: float) -> Array:
    return np.asarray(maximum_filter1d(flags, 2 * round(seconds * CAPTURE_RATE) + 1))


def _without_pauses(flags: Array) -> Array:
    """A part is not handed back only to be claimed again."""
    return np.asarray(flags | binary_closing(flags, np.ones(round(_PAUSE * CAPTURE_RATE))))


def _speaks_with(side: str, gesture: Gesture) -> bool:
    return gesture.name == _SPEAKING and side in gesture.free


def _is_clip(span: Span) -> bool:
    return isinstance(span.drive, Play) and span.drive.clip != STANCE


def _is_own_cycle(span: Span) -> bool:
    return isinstance(span.drive, Stride) and span.drive.clip not in _STOCK_CYCLES


def _in_force(spans: list[Span], times: Array) -> Iterator[tuple[Span, slice]]:
    """Each span, and the times from its start to the next one's."""
    firsts = np.searchsorted(times, [span.start for span in spans]).tolist()
    return (
        (x, slice(first, after)) for x, first, after in zip(spans, firsts, [*firsts[1:], len(times)]) if after > first
    )


def _during(spans: list[Span], times: Array, counts: Callable[[Span], bool], longer: float = 0.0) -> Array:
    flags = np.zeros(len(times), bool)
    for span in filter(counts, spans):
        flags[slice(*np.searchsorted(times, [span.start, span.end + longer]))] = True
    return flags


def _played(performer: Performer, tracks: Tracks, role: str, times: Array) -> Array:
    """While a clip turns a joint, and while it stays where a clip has left it, away from the stance."""
    flags = np.zeros(len(times), bool)
    for span, during in _in_force(tracks.get(role, []), times):
        if isinstance(span.drive, Play) and _is_clip(span):
            last = performer.played(span.drive, role, np.array([min(span.end, times[-1])]))
            flags[during] = (times[during] < span.end) | (quat.angle_between(last, performer.resting(role)) > _OWN_POSE)
    return flags


def _holding(tracks: Tracks, socket: str, times: Array) -> Array:
    flags = np.zeros(len(times), bool)
    for channel in (name for name in tracks if name.startswith(PROP)):
        for span, during in _in_force(tracks[channel], times):
            flags[during] |= isinstance(span.drive, Place) and span.drive.frame == socket
    return flags
