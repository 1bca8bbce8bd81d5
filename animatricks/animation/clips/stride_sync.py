"""Locomotion cycles that keep time with the footsteps instead of the clock."""

from __future__ import annotations

from dataclasses import replace

from animatricks.animation.clips.performer import Performer
from animatricks.animation.timeline import DIGITS, LEG, Play, Span, Stride, Timeline
from animatricks.core.model.clip import RoleClip

# Footprints place the legs, and fingers keep hold of what they carry.
_NOT_SWUNG = frozenset(role for side in LEG for role in (*LEG[side], *DIGITS[side]))


def stride_span(span: Span, clip: RoleClip) -> list[Span]:
    """What is left of a cycle's span when it follows the footsteps."""
    swung = clip.cycle.series if clip.cycle else {}
    channels = tuple(channel for channel in span.channels if channel in swung and channel not in _NOT_SWUNG)
    return [replace(span, channels=channels, drive=Stride(clip.name))] if channels else []


def in_step(timeline: Timeline, performer: Performer) -> Timeline:
    """The timeline beside a path: its cycles give up the root and the legs, and each run of them becomes one span."""
    spans: list[Span] = []
    for span in timeline.spans:
        clip = performer.clip_of(span.drive) if isinstance(span.drive, Play) else None
        for new in stride_span(span, clip) if clip and clip.cycle else [span]:
            last = spans[-1] if spans and isinstance(new.drive, Stride) else None
            if last and (last.drive, last.channels, last.end) == (new.drive, new.channels, new.start):
                spans[-1] = replace(last, end=new.end)
            else:
                spans.append(new)
    return Timeline(tuple(spans), timeline.end)
