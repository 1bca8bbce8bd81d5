"""A perspective camera that looks at a point from an azimuth and an elevation."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from animatricks.core.maths import Array, vec
from animatricks.core.model import shot

_HALF_VIEW = math.tan(math.radians(15))  # of the picture's shorter side
_LEAST_DISTANCE = 0.05


def view_axes(azimuth: float, elevation: float) -> Array:
    """Rows right, down and forward, for an eye at these degrees. Azimuth 0 is on the +Z side, and 90 on the +X."""
    turn, rise = math.radians(azimuth), math.radians(elevation)
    forward, right = -vec.turn((0.0, math.sin(rise), math.cos(rise)), turn), vec.turn(vec.X, turn)
    return np.array([right, vec.cross(forward, right), forward], np.float32)


@dataclass(frozen=True, eq=False)
class OrbitCamera:
    target: Array  # (3, 1)
    azimuth: float
    elevation: float
    distance: float
    size: tuple[int, int]  # pixels
    half_view: float = _HALF_VIEW

    @property
    def axes(self) -> Array:
        return view_axes(self.azimuth, self.elevation)

    @property
    def eye(self) -> Array:
        return np.asarray(self.target - self.axes[2, :, None] * self.distance, np.float32)

    @property
    def focal_length(self) -> float:
        """In pixels."""
        return min(self.size) / 2 / self.half_view

    @property
    def near(self) -> float:
        return self.distance / 20

    @property
    def reach(self) -> float:
        """Metres from the target to a corner of the picture."""
        return self.distance * math.hypot(*self.size) / 2 / self.focal_length

    def scaled(self, factor: float) -> OrbitCamera:
        """The same view with more or fewer pixels."""
        width, height = (max(round(side * factor), 1) for side in self.size)
        return replace(self, size=(width, height))

    def project(self, points: Array) -> Array:
        """(3, N) in the world to (x·w, y·w, w): pixels from the top left, and metres ahead of the eye."""
        focal, (width, height) = self.focal_length, self.size
        lens = np.array([[focal, 0, width / 2], [0, focal, height / 2], [0, 0, 1]], np.float32)
        return np.asarray(lens @ self.axes @ (points - self.eye))

    def rays(self) -> Array:
        """Through each pixel's centre, (3, pixels), of a length that goes one metre ahead."""
        x, y = ((np.arange(side, dtype=np.float32) + 0.5 - side / 2) / self.focal_length for side in self.size)
        right, down, forward = self.axes[..., None, None]
        return np.asarray(right * x + (down * y[:, None] + forward)).reshape(3, -1)


def shot_camera(own: shot.Camera, size: tuple[int, int]) -> OrbitCamera:
    """The picture is as wide as its film."""
    x, y, z = np.subtract(own.position, own.target).tolist()
    azimuth, elevation = math.degrees(math.atan2(x, z)), math.degrees(math.atan2(y, math.hypot(x, z)))
    half_view = shot.FILM_BACK[0] / 2 / own.lens * min(size) / size[0]
    return OrbitCamera(
        vec.column(own.target), azimuth, elevation, max(math.hypot(x, y, z), _LEAST_DISTANCE), size, half_view
    )


def fit_camera(
    points: Array, azimuth: float, elevation: float, size: tuple[int, int], fill: float = 0.9
) -> OrbitCamera:
    """The nearest camera in this direction that has all of (3, N) within `fill` of its picture."""
    axes = view_axes(azimuth, elevation)
    seen = axes @ points
    slopes = np.array(size)[:, None] / min(size) * _HALF_VIEW * fill
    # Push each side of the view's pyramid in until it touches a point. The eye is where opposite sides meet.
    high, low = (seen[:2] - slopes * seen[2]).max(1), (seen[:2] + slopes * seen[2]).min(1)
    depth = min(((low - high) / (2 * slopes[:, 0])).min(), seen[2].min() - _LEAST_DISTANCE)
    middle = (seen[2].min() + seen[2].max()) / 2
    eye = (high + low) / 2
    for _ in range(3):  # centre the side that has room to spare
        screen = (seen[:2] - eye[:, None]) / (seen[2] - depth)
        eye = eye + (screen.min(1) + screen.max(1)) / 2 * (seen[2].min() - depth)
    return OrbitCamera(vec.column(axes.T @ np.r_[eye, middle]), azimuth, elevation, float(middle - depth), size)
