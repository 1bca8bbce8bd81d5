"""A shot's camera, as each format wants it told."""

from __future__ import annotations

import math

import numpy as np

from animatricks.core.maths import Array, quat, vec
from animatricks.core.model.shot import Camera, Shot

NEAR, FAR = 0.05, 1000.0  # metres


def camera_name(shot: Shot) -> str:
    taken, name = {entity.name for entity in shot.entities}, "camera"
    while name in taken:
        name += "_"
    return name


def camera_rotation(camera: Camera) -> Array:
    """(4,) for a camera that looks along its own -Z with +Y up, as in glTF and USD. The horizon is level."""
    x, y, z = np.subtract(camera.position, camera.target)
    return quat.multiply(quat.about(vec.Y, math.atan2(x, z)), quat.about(vec.X, -math.atan2(y, math.hypot(x, z))))
