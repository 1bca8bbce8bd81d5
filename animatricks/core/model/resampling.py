"""A baked shot at another frame rate."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from animatricks.core.maths import Array, curves, quat, vec
from animatricks.core.model.shot import Shot, with_curves


def at_rate(shot: Shot, fps: float) -> Shot:
    """Interpolated between its frames. It lasts as long as before, to the nearest frame."""
    if shot.fps == fps:
        return shot
    ratio = fps / shot.fps
    frames, window = round(float(shot.times[-1]) * fps) + 1, shot.window
    if window:
        start, handles, pre_roll = (round(count * ratio) for count in (window.start, window.handles, window.pre_roll))
        length, first = max(round(window.length * ratio), 1), max(window.first_frame, handles + pre_roll)
        window = replace(window, start=start, length=length, first_frame=first, handles=handles, pre_roll=pre_roll)
        frames = len(window.scene_frames)
    times = np.arange(frames) / fps

    def resampled(values: Array) -> Array:
        if values.shape[:-1] != (4,):
            return curves.interpolate(shot.times, values, times)
        return vec.unit(curves.interpolate(shot.times, quat.unroll(values), times))

    entities = tuple(with_curves(entity, resampled) for entity in shot.entities)
    return replace(shot, fps=fps, frames=frames, entities=entities, window=window)
