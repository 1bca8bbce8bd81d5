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
from animatricks.animation.clips.gait_drawing import own_gait
from animatricks.animation.clips.gait_legs import SWING_SHARES, Footwork, with_legs
from animatricks.animation.clips.gait_space import (
    GAIT_AXES,
    GAIT_CHANNELS,
    GAIT_HARMONICS,
    arm_swing,
    gait_vector,
    mean_gait,
    mirrored_vector,
    space_from,
    usual_stride,
    vector_parts,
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
from animatricks.animation.clips.relaxed_hands import HAND_ROLES, RELAXED_FIT
from animatricks.animation.clips.stride_detection import STRIDE_SAMPLES, find_strides
from animatricks.animation.clips.stride_sync import in_step, stride_span
from animatricks.animation.clips.typed_fits import at_quantile, fitted

__all__ = [
    "AXES",
    "FACTORS",
    "GAIT_AXES",
    "GAIT_CHANNELS",
    "GAIT_HARMONICS",
    "HAND_ROLES",
    "NOMINAL_LEG",
    "RELAXED_FIT",
    "STRIDE_SAMPLES",
    "SWING_SHARES",
    "Footwork",
    "MannerCurves",
    "Performer",
    "Style",
    "arm_swing",
    "at_quantile",
    "channel_values",
    "cut_clip",
    "cycle_clip",
    "find_cycle",
    "find_strides",
    "fitted",
    "frame_rate",
    "gait_of_strides",
    "gait_vector",
    "in_manner",
    "in_step",
    "looped",
    "manner_curves",
    "manner_turns",
    "manner_weights",
    "masked",
    "mean_gait",
    "mirrored",
    "mirrored_vector",
    "other_side",
    "own_gait",
    "retimed",
    "space_from",
    "still",
    "stride_span",
    "style_at",
    "symmetrical",
    "usual_stride",
    "vector_parts",
    "with_legs",
]
