"""The style in force: a character's own, changed by the manner of what it is doing."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from animatricks.animation.clips.performer import Performer, Style
from animatricks.animation.timeline import MANNER, SetManner, Span
from animatricks.core.maths import Array, curves, quat, vec

FACTORS = "tempo", "pace", "stride", "swing", "breathing", "restlessness", "blinking"  # a manner multiplies these
# A manner adds to these, within their limits.
AXES = {
    "age": (2.0, 100.0),
    "girth": (-1.0, 1.0),
    "feminine": (0.0, 1.0),
    "mood": (-1.0, 1.0),
    "energy": (-1.0, 1.0),
    "tension": (0.0, 1.0),
    "anger": (0.0, 1.0),
    "drunk": (0.0, 1.0),
    "limp": (-1.0, 1.0),
}
_FADE = 0.8  # seconds in which a manner comes on after its action begins, and wears off after it ends

Tracks = Mapping[str, list[Span]]


@dataclass(frozen=True)
class MannerCurves:
    """Style's numbers through time, each (T,)."""

    tempo: Array
    pace: Array
    stride: Array
    swing: Array
    breathing: Array
    restlessness: Array
    blinking: Array
    age: Array
    girth: Array
    feminine: Array
    mood: Array
    energy: Array
    tension: Array
    anger: Array
    drunk: Array
    limp: Array


def in_manner(style: Style, manner: SetManner) -> Style:
    """The style with a manner at full strength."""
    changes = {name: getattr(style, name) * factor for name, factor in manner.factors.items()}
    for name, value in manner.axes.items():
        changes[name] = float(np.clip(getattr(style, name) + _change(style, name, value), *AXES[name]))
    turned = {
        role: quat.as_tuple(quat.multiply(np.array(turn), np.array(style.posture.get(role, quat.IDENTITY))))
        for role, turn in manner.posture.items()
    }
    return replace(style, posture=style.posture | turned, **changes)


def _change(style: Style, axis: str, value: float) -> float:
    """A manner gives an age outright, and adds to any other axis."""
    return value - style.age if axis == "age" else value


def style_at(performer: Performer, tracks: Tracks, time: float) -> Style:
    """With no fading, for what is decided once for a whole walk or gesture."""
    style = performer.style
    for spans in _manner_tracks(tracks):
        for span in [span for span in spans if span.start <= time + 1e-6 < _end(span)][-1:]:
            assert isinstance(span.drive, SetManner)
            style = in_manner(style, span.drive)
    return style


def manner_curves(performer: Performer, tracks: Tracks, times: Array) -> MannerCurves:
    """Pure, and it never looks ahead. The curves are constant for a character whose actions have no manner."""
    style = performer.style
    values: dict[str, Array] = {
        name: np.full(len(times), getattr(style, name), np.float32) for name in (*FACTORS, *AXES)
    }
    for manner, weight in manner_weights(tracks, times):
        for name, factor in manner.factors.items():
            values[name] = values[name] * (1 + (factor - 1) * weight)
        for name, value in manner.axes.items():
            values[name] = (values[name] + _change(style, name, value) * weight).clip(*AXES[name])
    return MannerCurves(**values)


def manner_weights(tracks: Tracks, times: Array) -> list[tuple[SetManner, Array]]:
    """Each manner that some action has, and its strength (T,) from 0 to 1."""
    found = []
    for spans in _manner_tracks(tracks):
        weight = np.zeros(len(times))
        for span in spans:
            weight += curves.minimum_jerk((times - span.start) / _FADE) - curves.minimum_jerk(
                (times - _end(span)) / _FADE
            )
        manner = spans[-1].drive
        assert isinstance(manner, SetManner)
        found.append((manner, weight.clip(0, 1).astype(np.float32)))
    return found


def manner_turns(tracks: Tracks, times: Array, shown: Array | float = 1.0) -> list[tuple[str, Array]]:
    """The carriage that manners add to Style's own posture: roles, and their turns (4, T)."""
    return [
        (role, quat.from_rotvec(quat.to_rotvec(vec.column(turn)) * (weight * shown)).astype(np.float32))
        for manner, weight in manner_weights(tracks, times)
        for role, turn in manner.posture.items()
    ]


def _end(span: Span) -> float:
    return math.inf if isinstance(span.drive, SetManner) and span.drive.endless else span.end


def _manner_tracks(tracks: Tracks) -> list[list[Span]]:
    return [tracks[channel] for channel in sorted(name for name in tracks if name.startswith(MANNER))]
