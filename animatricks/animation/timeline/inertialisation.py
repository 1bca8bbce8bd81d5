"""One channel's spans as a continuous curve: each cut is bridged by an offset that dies away (inertialisation)."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from animatricks.animation.timeline.spans import Span
from animatricks.core.maths import Array, curves

Evaluate = Callable[[Span, Array], Array]  # a span's own values (C, ..., T); past its end, the value that it holds
Blend = Callable[[Span, Array], Array | float]  # seconds to lose the offset with which a span starts
EvaluateAll = Callable[[Array, Array], Array]  # the same (C, N), for the index of a span at each of the times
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


class Follower:
    """As `follow`, for spans whose `blends` are known beforehand. It takes all pieces at once, which is far quicker."""

    def __init__(self, spans: Sequence[Span], blends: Sequence[float]) -> None:
        index, settled, rows = {id(span): number for number, span in enumerate(spans)}, -np.inf, []
        for span, probes, first in _pieces(spans):
            seconds = blends[index[id(span)]] if first else float(_left_of(settled - probes[0]))
            settled = probes[0] + seconds
            rows.append((index[id(span)], seconds, span.end if _is_instant(span) else -np.inf, *probes))
        table = np.array(rows, float).reshape(-1, 7).T.copy()
        self._spans, self._seconds, self._earliest, self._probes = table[0].astype(int), table[1], table[2], table[3:]
        # An offset that outlasts its piece passes into the next, and each link of such a chain takes a round.
        outlasts = (self._seconds > 0) & (self._probes[2] - self._probes[0] < self._seconds)
        self._links = max((after - first for first, after in curves.runs(outlasts)), default=0) if rows else 0

    def at(self, evaluate: EvaluateAll, rest: Array, times: Array, nearest: Nearest | None = None) -> Array:
        """(C, T) at rising times, from `rest` (C, 1)."""
        result, count, starts = np.repeat(rest.astype(np.float32), len(times), -1), len(self._spans), self._probes[0]
        if not count:
            return result
        first = int(np.searchsorted(times, starts[0]))
        times, pieces = times[first:], starts.searchsorted(times[first:], "right") - 1
        asked = np.concatenate([np.arange(4 * count) % count, pieces])
        wanted = np.maximum(np.concatenate([*self._probes, times]), self._earliest[asked])
        own = evaluate(self._spans[asked], wanted)
        offsets, velocities = self._offsets(own[:, : 4 * count].reshape(-1, 4, count), rest, nearest)
        result[:, first:] = own[:, 4 * count :]
        fading = np.flatnonzero(times < (starts + self._seconds)[pieces])
        pieces = pieces[fading]
        elapsed, seconds = times[fading] - starts[pieces], self._seconds[pieces]
        left = curves.decay(offsets.take(pieces, 1), velocities.take(pieces, 1), elapsed, seconds)
        for row, component in zip(result[:, first:], left):
            row[fading] += component
        return result

    def _offsets(self, probed: Array, rest: Array, nearest: Nearest | None) -> tuple[Array, Array]:
        """The offset with which each piece starts and its velocity, (C, P), from their own values (C, 4, P)."""
        begins, slopes, ends = probed[:, 0], (probed[:, 1] - probed[:, 0]) / _PROBE, probed[:, 2:]
        elapsed, is_blended = self._probes[2:] - self._probes[0], self._seconds > 0
        for link in range(self._links + 1):
            value = np.concatenate([rest, ends[:, 1, :-1]], 1)
            velocity = np.concatenate([np.zeros_like(rest), (ends[:, 1, :-1] - ends[:, 0, :-1]) / _PROBE], 1)
            if nearest:
                value, velocity = nearest(value, velocity, begins)
            offsets, velocities = np.subtract(value, begins, dtype=np.float32), velocity - slopes
            if link < self._links:
                left = curves.decay(offsets[:, None], velocities[:, None], elapsed, self._seconds + ~is_blended)
                ends = probed[:, 2:] + left * is_blended
        return offsets, velocities
