"""Gestures and talk, drawn from fitted distributions and laid over whatever else the body does."""

from animatricks.animation.gesturing import features
from animatricks.animation.gesturing.drawing import natural_phases, rate_in, size_in
from animatricks.animation.gesturing.fingers import finger_rows
from animatricks.animation.gesturing.layer import GestureLayer
from animatricks.animation.gesturing.models import (
    KNOTS,
    PREFIX,
    Bearing,
    Beats,
    Movement,
    Talk,
    gesture_model,
    gesture_names,
)
from animatricks.animation.gesturing.speech import LINGERING

__all__ = [
    "KNOTS",
    "LINGERING",
    "PREFIX",
    "Bearing",
    "Beats",
    "GestureLayer",
    "Movement",
    "Talk",
    "features",
    "finger_rows",
    "gesture_model",
    "gesture_names",
    "natural_phases",
    "rate_in",
    "size_in",
]
