"""Priority between the children of a `par`, channel by channel."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from animatricks.animation.timeline.channels import GESTURE_UNDER, RIVALS
from animatricks.animation.timeline.spans import Part, Release, Span, Timeline, by_channel

Interval = tuple[float, float]
_INSTANT = 1e-9


def cut(timeline: Timeline, end: float) -> Timeline:
    """The timeline up to `end`; what it was driving then holds."""
    if timeline.end <= end:
        return timeline
    # What happens at the last instant, such as a release, must not be lost to rounding.
    kept = (span for span in timeline.spans if span.start < end or span.end <= end + _INSTANT)
    return Timeline(tuple(replace(span, start=min(span.start, end), end=min(span.end, end)) for span in kept), end)


def played(span: Span) -> Timeline:
    """As much of another character's Part as its span leaves."""
    assert isinstance(span.drive, Part)
    return cut(Timeline(span.drive.spans, math.inf), span.end)


def layer(children: Sequence[Timeline], rivals: bool = True) -> tuple[Span, ...]:
    """Every child's spans, less the times when an earlier child claims the channel, or one of its `rivals`."""
    claimed: dict[str, list[Interval]] = {}
    spans: list[Span] = []
    for rank, child in enumerate(children, 1):
        for span in child.spans:
            spans += [span] if span.channels and claimed.keys().isdisjoint(span.channels) else _unclaimed(span, claimed)
        for channel, interval in _claims(child) if rank < len(children) else ():
            for name in (channel, *RIVALS.get(channel, ()) * rivals):
                claimed.setdefault(name, []).append(interval)
            if rivals and channel in GESTURE_UNDER:
                claimed.setdefault(GESTURE_UNDER[channel], []).append(interval)
    return tuple(spans)


def _claims(child: Timeline) -> Iterator[tuple[str, Interval]]:
    """A child keeps a channel from when it first drives it until it ends or releases it."""
    for channel, spans in by_channel(child.spans).items():
        for span, until in zip(spans, [*(later.start for later in spans[1:]), child.end]):
            if not isinstance(span.drive, Release) and until > span.start:
                yield channel, (span.start, until)


def _unclaimed(span: Span, claimed: dict[str, list[Interval]]) -> Iterator[Span]:
    free: dict[Interval, list[str]] = {}
    for channel in span.channels:
        for interval in _gaps(span.start, span.end, claimed.get(channel, [])):
            free.setdefault(interval, []).append(channel)
    for (start, end), channels in free.items():
        yield Span(tuple(channels), start, end, span.drive, span.resumed or start > span.start)


def _gaps(start: float, end: float, taken: list[Interval]) -> Iterator[Interval]:
    if end - start < _INSTANT:
        if not any(first <= start < last for first, last in taken):
            yield start, end
        return
    for first, last in sorted(taken):
        if min(first, end) - start > _INSTANT:
            yield start, min(first, end)
        start = max(start, last)
    if end - start > _INSTANT:
        yield start, end
