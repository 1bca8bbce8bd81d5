"""One channel's spans as a continuous curve: each cut is bridged by an offset that dies away (inertialisation)."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from animatricks.animation.timeline.spans import Span
from animatricks.core.maths import Array, curves

Evaluate = Callable[[Span, Array], Array]  # a span's own values (C, ..., T); past its end, the value that it holds
Blend = Callable[[Span, Array], Array | float]  # seconds to lose the offset with which a span starts
Nearest = Callable[[Array, Array, Array], tuple[Array, Array]]

_PROBE = 2e-3  # seconds between the two samples that measure a velocity
_SETTLE = 0.25  # seconds to come to rest when a span stops in mid-motion


def _is_instant(span: Span) -> bool:
    """Whether it is too brief for its velocity to be measured; it then counts as a change to its last value."""
    return span.end - span.start < 2 * _PROBE


def _pieces(spans: Sequence[Span]) -> Iterator[tuple[Span, tuple[float, ...], bool]]:
    """Each span and then its hold: the span, its probe times, and whether this is where it first takes effect."""
    for index, span in enumerate(spans):
        until = spans[index + 1].start if index + 1 < len(spans) else span.end + 1.0
        first, held = True, span.start if _is_instant(span) else span.end
        for start, stop in ((span.start, min(held, until)), (held, until)):
            if stop - start > 1e-9:
                yield span, (start, start + _PROBE, stop - _PROBE, stop), first
                first = False


def probe_times(spans: Sequence[Span]) -> Array:
    """The times, besides those asked for, at which `follow` evaluates these spans."""
    return np.array([time for _, probes, _ in _pieces(spans) for time in probes], float)


def same_hemisphere(value: Array, velocity: Array, other: Array) -> tuple[Array, Array]:
    sign = np.copysign(1, np.add.reduce(value * other), dtype=np.float32)
    return value * sign, velocity * sign


def same_lap(value: Array, velocity: Array, other: Array) -> tuple[Array, Array]:
    return other + curves.wrap_angle(value - other), velocity


def _left_of(blend: Array | float) -> Array | float:
    """A hold lets the blend that is under way finish, or else comes to rest."""
    if isinstance(blend, np.ndarray):
        return np.where(blend > 1e-3, blend, _SETTLE)
    return blend if blend > 1e-3 else _SETTLE


def follow(
    spans: Sequence[Span], evaluate: Evaluate, rest: Array, times: Array, blend: Blend, nearest: Nearest | None = None
) -> Array:
    """The channel at rising `times`, starting from `rest` (C, ..., 1), with no jump in value or velocity.

    `nearest` picks, among equal ways to write the outgoing value, the one closest to the incoming.
    """
    result = np.repeat(rest.astype(np.float32), len(times), -1)
    value, velocity = rest, np.zeros_like(rest)
    settled: Array | float = -np.inf  # when the offset under way will be gone
    pieces = list(_pieces(spans))
    starts = np.searchsorted(times, [probes[0] for _, probes, _ in pieces]).tolist()
    for (span, probes, first), low, high in zip(pieces, starts, [*starts[1:], len(times)]):
        start, wanted = probes[0], np.concatenate([probes, times[low:high]])
        own = evaluate(span, np.maximum(wanted, span.end) if _is_instant(span) else wanted)
        begins = own[..., :1]
        if nearest:
            value, velocity = nearest(value, velocity, begins)
        offset = np.subtract(value, begins, dtype=np.float32)
        seconds = blend(span, offset) if first else _left_of(settled - start)
        settled, longest = start + seconds, seconds.max() if isinstance(seconds, np.ndarray) else seconds
        result[..., low:high], ends = own[..., 4:], own[..., 2:4]
        if longest > 0:
            elapsed = wanted[: 4 + wanted[4:].searchsorted(start + longest)] - start
            fading = curves.decay(offset, velocity - (own[..., 1:2] - begins) / _PROBE, elapsed, seconds)
            result[..., low : low + len(elapsed) - 4] += fading[..., 4:]
            ends = ends + fading[..., 2:4]
        value, velocity = ends[..., 1:], (ends[..., 1:] - ends[..., :1]) / _PROBE
    return result
