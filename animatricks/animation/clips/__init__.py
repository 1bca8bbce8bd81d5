"""Role clips: editing them, finding their gait cycles, and playing them on a performer."""

from animatricks.animation.clips.editing import cut_clip, frame_rate, looped, masked, mirrored, retimed, still
from animatricks.animation.clips.gait_cycles import (
    NOMINAL_LEG,
    channel_values,
    cycle_clip,
    find_cycle,
    gait_of_strides,
    other_side,
    symmetrical,
)
from animatricks.animation.clips.performer import Performer, Style
from animatricks.animation.clips.stride_detection import STRIDE_SAMPLES, find_strides
from animatricks.animation.clips.stride_sync import in_step, stride_span

__all__ = [
    "NOMINAL_LEG",
    "STRIDE_SAMPLES",
    "Performer",
    "Style",
    "channel_values",
    "cut_clip",
    "cycle_clip",
    "find_cycle",
    "find_strides",
    "frame_rate",
    "gait_of_strides",
    "in_step",
    "looped",
    "masked",
    "mirrored",
    "other_side",
    "retimed",
    "still",
    "stride_span",
    "symmetrical",
]
