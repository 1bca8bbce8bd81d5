"""How much of a channel a gesture has, as it gives way to the next one, to a cut, and to other motion.

None of it looks ahead, so a command that arrives later changes nothing that has been played.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable

import numpy as np

from animatricks.animation.gesturing.profiles import LAYER
from animatricks.animation.timeline import (
    HIPS_SHIFT,
    POSTURE,
    ROOT_POSITION,
    STANCE,
    Gesture,
    Move,
    Play,
    Release,
    Span,
    is_simulated,
    position_of,
)
from animatricks.core.maths import Array, curves

Tracks = dict[str, list[Span]]
_INSTANT = 1e-6


def start_of(span: Span) -> float:
    return span.start


def own_share(span: Span, following: Span | None, times: Array) -> Array:
    """(T,). It fades in if its span starts late, and out if that is cut short or the next gesture begins."""
    gesture, share = span.drive, np.ones(len(times))
    assert isinstance(gesture, Gesture)
    if span.start > gesture.began + _INSTANT:
        share *= curves.ramp(times, span.start, span.start + LAYER.handover)
    cuts = [span.end] * (span.end < gesture.began + gesture.duration - _INSTANT) + (
        [following.start] if following else []
    )
    return share * curves.ramp(times, min(cuts) + LAYER.handover, min(cuts)) if cuts else share


class Rivals:
    """Spans that take a part of the body from a gesture."""

    def __init__(self, spans: Iterable[Span]) -> None:
        self._spans = sorted(spans, key=start_of)

    def leave(self, since: float, times: Array) -> Array | float:
        """The share (T,) that is left by the first of them to start from a time on. It takes the part for good."""
        index = bisect_left(self._spans, since - _INSTANT, key=start_of)
        if index == len(self._spans) or not len(times) or (rival := self._spans[index]).start > times[-1]:
            return 1.0
        least, most = LAYER.giving_way
        seconds = min(max(rival.end - rival.start, least), most) if isinstance(rival.drive, Move) else most
        return curves.ramp(times, rival.start + seconds, rival.start)

    def finish(self, start: float, times: Array) -> Array | float:
        """The share (T,) of a gesture that starts at a time, and waits for one of them that is under way."""
        index = bisect_right(self._spans, start + _INSTANT, key=start_of)
        if not index or (end := self._spans[index - 1].end) <= start + _INSTANT:
            return 1.0
        return curves.ramp(times, end, end + LAYER.handover)


def falls(tracks: Tracks) -> list[Span]:
    return [span for span in tracks.get(HIPS_SHIFT, []) if is_simulated(span)]


def upheavals(tracks: Tracks) -> list[Span]:
    """Falls and changes of posture."""
    return [*falls(tracks), *tracks.get(POSTURE, [])]


def reaches(tracks: Tracks, side: str) -> list[Span]:
    return [span for span in tracks.get(position_of(f"{side}_hand"), []) if isinstance(span.drive, Move)]


def arm_clips(tracks: Tracks, side: str) -> list[Span]:
    spans = tracks.get(f"{side}UpperArm", [])
    return [x for x in spans if isinstance(x.drive, Play) and not x.drive.beneath and x.drive.clip != STANCE]


def departures(tracks: Tracks) -> list[Span]:
    """Looking away for good, and walking off."""
    releases = (span for span in tracks.get(position_of("gaze"), []) if isinstance(span.drive, Release))
    return [*releases, *tracks.get(ROOT_POSITION, [])]
