"""Vectors, quaternions and curves.

Arrays are component-major: vectors are (3, ...) and quaternions (4, ...) in x, y, z, w order, with time on the
last axis. Y is up and the frame is right-handed. Angles are radians here, and degrees wherever users see them.
"""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
Vec2 = tuple[float, float]
Vec3 = tuple[float, float, float]
Quat = tuple[float, float, float, float]
