"""The expression that a face rests in, by its owner's mood."""

from __future__ import annotations

import numpy as np

from animatricks.animation.clips import Performer, manner_curves
from animatricks.animation.gesturing.profiles import FACE
from animatricks.animation.timeline import MANNER, Span
from animatricks.core.maths import Array


def resting_face(performer: Performer, tracks: dict[str, list[Span]], times: Array) -> dict[str, Array]:
    """Weights (T,) by expression. Which expressions there are does not depend on the times."""
    has_manners = any(channel.startswith(MANNER) for channel in tracks)
    axes = manner_curves(performer, tracks, times) if has_manners else performer.style
    face: dict[str, Array] = {}
    for expression, axis, gain in FACE.resting:
        value = getattr(axes, axis.removeprefix("-")) * (-1 if axis.startswith("-") else 1)
        if has_manners or value > 0:
            face[expression] = face.get(expression, np.zeros(len(times), np.float32)) + gain * np.maximum(value, 0)
    return face


def combined(*faces: dict[str, Array]) -> dict[str, Array]:
    """Each takes its share of what the ones before it leave of an expression."""
    whole: dict[str, Array] = {}
    for face in faces:
        whole |= {name: whole.get(name, 0) + (1 - whole.get(name, 0)) * weight for name, weight in face.items()}
    return whole
