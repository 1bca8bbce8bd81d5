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
from animatricks.animation.clips.manner import (
    AXES,
    FACTORS,
    MannerCurves,
    in_manner,
    manner_curves,
    manner_turns,
    manner_weights,
    style_at,
)
from animatricks.animation.clips.performer import Performer, Style
from animatricks.animation.clips.stride_detection import STRIDE_SAMPLES, find_strides
from animatricks.animation.clips.stride_sync import in_step, stride_span

__all__ = [
    "AXES",
    "FACTORS",
    "NOMINAL_LEG",
    "STRIDE_SAMPLES",
    "MannerCurves",
    "Performer",
    "Style",
    "channel_values",
    "cut_clip",
    "cycle_clip",
    "find_cycle",
    "find_strides",
    "frame_rate",
    "gait_of_strides",
    "in_manner",
    "in_step",
    "looped",
    "manner_curves",
    "manner_turns",
    "manner_weights",
    "masked",
    "mirrored",
    "other_side",
    "retimed",
    "still",
    "stride_span",
    "style_at",
    "symmetrical",
]
