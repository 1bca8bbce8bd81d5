"""Secondary motion: what a body does of itself about a held pose, and how it follows its gaze and its hands."""

from animatricks.animation.secondary.layer import SecondaryMotion
from animatricks.animation.secondary.offsets import (
    ARMS,
    CLAVICLES,
    CURLS,
    GAZE_TAPS,
    HAND_TAPS,
    HEAD,
    RATE,
    ROWS,
    gaze_terms,
    hand_terms,
    mirrored,
    tapped,
)
from animatricks.animation.secondary.stooping import Stooping

__all__ = [
    "ARMS",
    "CLAVICLES",
    "CURLS",
    "GAZE_TAPS",
    "HAND_TAPS",
    "HEAD",
    "RATE",
    "ROWS",
    "SecondaryMotion",
    "Stooping",
    "gaze_terms",
    "hand_terms",
    "mirrored",
    "tapped",
]
