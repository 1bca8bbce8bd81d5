"""Forgetting the distant past of a performance, so that what it costs to carry on does not grow with its length."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from animatricks.animation.clips import Performer
from animatricks.animation.gesturing import LINGERING
from animatricks.animation.ik import Frame, compose, relative, root_frame
from animatricks.animation.locomotion import root_heading, root_position
from animatricks.animation.playback.solvers import solver_for
from animatricks.animation.timeline import (
    ROOT_HEADING,
    ROOT_POSITION,
    WORLD,
    Gesture,
    Move,
    Place,
    Presence,
    Span,
    Swivel,
    by_channel,
    takes_over,
)
from animatricks.core.maths import Array, Vec3, quat, vec

_ROOT = ROOT_POSITION, ROOT_HEADING
Root = Callable[[Array], tuple[Array, Array]]  # position and heading at some times


def condensed(
    performer: Performer, origin: Vec3, heading: float, spans: Sequence[Span], time: float
) -> tuple[Vec3, float, tuple[Span, ...]]:
    """An origin, a heading and fewer spans, which give the same poses from a second or so after `time`."""
    kept = _still_holding(spans, time)
    tracks, start, facing = by_channel(kept), origin, heading
    for span in tracks.get(ROOT_POSITION, [])[:1]:
        start = vec.as_tuple(root_position(performer, span, np.array([span.start]))) if span.start < time else start
    for span in tracks.get(ROOT_HEADING, [])[:1]:
        facing = float(root_heading(performer, span, np.array([span.start]))[0, 0]) if span.start < time else facing
    old, new = (
        solver_for(performer, *each, time).root for each in ((origin, heading, tuple(spans)), (start, facing, kept))
    )
    return start, facing, tuple(_rebased(span, old, new) if span.end < time else span for span in kept)


def _role(span: Span, channel: str) -> tuple[object, ...]:
    """Of spans in the same role, only the latest has any say."""
    if channel in _ROOT:
        return (channel,)
    return channel, type(span.drive), takes_over(span)


def _still_holding(spans: Sequence[Span], time: float) -> tuple[Span, ...]:
    """The root's path must have no gap in it, so an old span that is kept for its other channels gives that up."""
    begun = sorted((span for span in spans if span.start < time), key=lambda span: span.start)
    latest = {_role(span, channel): span for span in begun for channel in span.channels}
    placings = [span for span in begun if isinstance(span.drive, Place)]
    pick_ups = {id(span) for own in by_channel(tuple(placings)).values() for span in _latest_pick_up(own)}
    kept = []
    for span in spans:
        held = [channel for channel in span.channels if span.start >= time or latest[_role(span, channel)] is span]
        channels = tuple(channel for channel in span.channels if channel in held or channel not in _ROOT)
        if held and span.start < time and isinstance(span.drive, Presence):  # the new origin is where it was put
            kept.append(replace(span, drive=Presence(span.drive.present)))
        elif held or id(span) in pick_ups or (isinstance(span.drive, Gesture) and span.end > time - LINGERING):
            kept.append(span if channels == span.channels else replace(span, channels=channels))
    return tuple(kept)


def _latest_pick_up(placings: list[Span]) -> list[Span]:
    """Of one thing. It says by which grip the thing is held."""
    is_down = [isinstance(span.drive, Place) and span.drive.frame == WORLD for span in placings]
    return [span for span, was, now in zip(placings, [True, *is_down], is_down) if was and not now][-1:]


def _rebased(span: Span, old: Root, new: Root) -> Span:
    """A handle's place in the world travels with the root once it is reached, and the root's old path is gone."""
    drive = span.drive
    if not (isinstance(drive, Move | Swivel) and drive.target.frame == WORLD):
        return span

    def moved(frame: Frame) -> Frame:
        was, now = (root_frame(*root(np.array([span.end]))) for root in (old, new))
        return compose(now, relative(was, frame))

    if isinstance(drive, Move):
        position = vec.as_tuple(moved((vec.column(drive.target.position), quat.identity(1)))[0])
        return replace(span, drive=replace(drive, target=replace(drive.target, position=position)))
    rotation = quat.as_tuple(moved((np.zeros((3, 1)), vec.column(drive.target.quaternion)))[1])
    return replace(span, drive=replace(drive, target=replace(drive.target, quaternion=rotation)))
