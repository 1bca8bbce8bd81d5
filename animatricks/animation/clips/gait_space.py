"""A person's gait at one speed as a vector, so that many can be averaged, and a fitted space of such vectors."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from animatricks.animation.clips.gait_cycles import other_side
from animatricks.animation.clips.gait_legs import LEG_FIGURES, Footwork
from animatricks.animation.clips.profiles import STRIDE
from animatricks.animation.timeline import ARM, HIPS_SHIFT, SPINE
from animatricks.core.maths import Array, fourier
from animatricks.core.model.body import opposite
from animatricks.core.model.fit import Fit, damaged_fit, typed
from animatricks.core.model.gait import Gait, GaitSpace

GAIT_CHANNELS = (HIPS_SHIFT, "hips", *SPINE, "neck", "head", *ARM["left"], *ARM["right"])
GAIT_HARMONICS = 4
# Ways of walking. Each is a fit of its own, `walk_NAME`, so the stock one applies where a studio has no such takes.
GAIT_AXES = ("child", "old", "heavy", "feminine", "sad", "happy", "brisk", "weary", "tense", "angry", "drunk", "limp")
# An arm that hangs 75° from its T-pose swings straight back as its rotation vector changes in this direction.
SWING_BACK = {"left": np.array([0.79, 0.61, 0.0]), "right": np.array([0.79, -0.61, 0.0])}
_SWING_GAIN = 0.93  # radians of swing for each of that change
_CURVES = len(GAIT_CHANNELS) * 3 * (1 + GAIT_HARMONICS) * 2
_FIGURES = _CURVES + 2 * LEG_FIGURES + 1


@dataclass(frozen=True, eq=False)
class _SpaceModel:
    speeds: Annotated[Array, "speeds"]
    means: Annotated[Array, "speeds", _FIGURES]
    components: Annotated[Array, "components", _FIGURES]
    asymmetry: Annotated[Array, ()]


@dataclass(frozen=True, eq=False)
class _AxisModel:
    change: Annotated[Array, _FIGURES]


def usual_stride(speed: Array) -> Array:
    """In legs, at a Froude speed."""
    return np.asarray(STRIDE.usual * np.maximum(speed, 1e-3) ** STRIDE.usual_power)


def vector_parts(vector: Array) -> tuple[dict[str, Array], Array, Array]:
    """Views of a vector (F,): series (3, 1 + harmonics) by channel, legs (side, figures), log(stride / usual) (1,)."""
    series = vector[:_CURVES].view(complex).reshape(len(GAIT_CHANNELS), 3, -1)
    return dict(zip(GAIT_CHANNELS, series)), vector[_CURVES:-1].reshape(2, -1), vector[-1:]


def arm_swing(series: dict[str, Array], side: str) -> complex:
    """The first harmonic of the radians by which a hanging arm is swung back."""
    return complex(series[ARM[side][1]][:, 1] @ SWING_BACK[side] * _SWING_GAIN)


def gait_vector(gait: Gait) -> Array:
    """Of a gait at one speed, with legs. A channel that it lacks is zero."""
    assert gait.legs is not None
    vector = np.zeros(_FIGURES)
    series, legs, stride = vector_parts(vector)
    for channel in series.keys() & gait.series.keys():
        series[channel][:] = gait.series[channel][:, 0, : 1 + GAIT_HARMONICS]
    legs[:], stride[:] = gait.legs[0], np.log(gait.strides / usual_stride(gait.speeds))
    return vector


def mirrored_vector(vector: Array) -> Array:
    """Left for right, with phase 0 still at the left foot's landing."""
    mirrored = vector.copy()
    (series, legs, _), (new_series, new_legs, _) = vector_parts(vector), vector_parts(mirrored)
    late = legs[1, 0]
    for channel, each in new_series.items():
        each[:] = fourier.advanced(other_side(channel, series[opposite(channel)][:, None])[:, 0], late)
    new_legs[:] = legs[::-1]
    new_legs[:, 0] = 0.0, -late
    return mirrored


def gait_of_vectors(speeds: Array, vectors: Array, space: GaitSpace | None = None) -> Gait:
    """From one vector for each speed, (S, F)."""
    series, legs, strides = zip(*map(vector_parts, vectors))
    duties = np.array([np.mean([Footwork.of(side).duty for side in each]) for each in legs])
    channels = {channel: np.stack([each[channel] for each in series], 1) for channel in GAIT_CHANNELS}
    lengths = usual_stride(speeds) * np.exp(np.concatenate(strides))
    return Gait(speeds, lengths, duties, channels, legs=np.array(legs), space=space)


def mean_gait(space: GaitSpace) -> Gait:
    return gait_of_vectors(space.speeds, space.means, space)


def space_from(fits: Mapping[str, Fit], name: str) -> GaitSpace:
    """The space "walk" or "run". Both have the axes that were fitted to walks."""
    model = typed(_SpaceModel, fits.get(name, Fit({}, 0)), name)
    if (np.diff(model.speeds, prepend=0) <= 0).any():
        raise damaged_fit(name, "speeds", "that rises from above 0")
    axes = {axis: typed(_AxisModel, fits[fit], fit) for axis in GAIT_AXES if (fit := f"walk_{axis}") in fits}
    return GaitSpace(
        model.speeds.astype(float),
        model.means.astype(float),
        model.components.astype(float),
        {axis: each.change.astype(float) for axis, each in axes.items()},
        float(model.asymmetry),
    )
