"""A foot that the simulation drags reads as skating. It is carried just clear of the ground, or else held still."""

from __future__ import annotations

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from animatricks.animation.ik import Rig, move_end
from animatricks.animation.physics.profiles import DRAG
from animatricks.animation.timeline import LEG
from animatricks.core.maths import Array, curves, vec
from animatricks.core.model.body import SIDES, opposite


def _slip(rig: Rig, side: str, rate: float) -> Array:
    """The level velocity (3, T) of the stillest point of a sole."""
    points = np.concatenate([own for role, own in rig.body.soles.items() if role.startswith(side)], 1)
    sole = np.stack([rig.carried(f"{side}Foot", vec.as_tuple(point)) for point in points.T], 1)
    velocities = np.gradient(sole, axis=-1) * np.array([rate, 0, rate])[:, None, None]
    return np.asarray(velocities[:, vec.length(velocities).argmin(0), np.arange(sole.shape[2])])


def stop_dragging(rig: Rig, rate: float) -> None:
    """When both feet of an upright body drag, the slower one is held, so that it has something to stand on."""
    rig.place([role for side in SIDES for role in LEG[side]])
    slips = {side: _slip(rig, side, rate) for side in SIDES}
    speeds = {side: vec.length(slip) for side, slip in slips.items()}
    seconds = np.arange(len(speeds["left"])) / rate
    inside = curves.ramp(seconds, 0.0, DRAG.fade) * curves.ramp(seconds[::-1], 0.0, DRAG.fade)
    window = round(DRAG.window * rate)
    widened = {side: maximum_filter1d(curves.ramp(x, *DRAG.speeds), window) for side, x in speeds.items()}
    dragged = {side: gaussian_filter1d(share, DRAG.blur * rate) * inside for side, share in widened.items()}
    ankle = np.minimum(*(rig.positions[f"{side}Foot"][1] for side in SIDES))
    upright = curves.ramp((rig.positions["hips"][1] - ankle) / rig.body.leg, *DRAG.upright)
    for side in SIDES:
        is_slower = gaussian_filter1d(speeds[side] - speeds[opposite(side)], DRAG.choice_blur * rate) < 0
        held = upright * dragged[opposite(side)] * gaussian_filter1d(is_slower.astype(float), DRAG.choice_blur * rate)
        back, most = -np.cumsum(slips[side] * held, axis=1) / rate, DRAG.most_held * rig.body.leg
        back *= most / np.maximum(vec.length(back), most)
        height = DRAG.clearance * rig.body.leg * dragged[side] * (1 - held)
        move_end(rig, LEG[side][:3], back + vec.stack(0.0, height, 0.0), (0.0, 0.0, -1.0))
