"""What the key light cannot reach, and the darkening of the floor under things that are close to it."""

from __future__ import annotations

import numpy as np
from PIL import Image, ImageFilter

from animatricks.core.maths import Array, curves
from animatricks.review.camera import OrbitCamera, view_axes
from animatricks.review.stage import Instant

_COVERAGE = 1.5  # a map's half width, in reaches of the camera
_LIFT = 1.8  # texels along the normal: keeps a surface out of its own shadow
_TAPS = [(row, column) for row in (-1, 0, 1) for column in (-1, 0, 1)]
_CONTACT_TEXELS = 256
_CONTACT_HEIGHT = 0.3  # metres over which the darkening fades
_CONTACT_BLUR = 0.06


class _Map:
    """An orthographic view of the space round the camera's target."""

    def __init__(self, camera: OrbitCamera, axes: Array, texels: int) -> None:
        self.texels, self.texel = texels, 2 * _COVERAGE * camera.reach / texels
        self._axes = axes / np.float32(self.texel)
        # Whole texels, so that shadows do not shimmer when the camera moves.
        self._corner = np.round(self._axes @ camera.target) - texels // 2

    def place(self, points: Array) -> Array:
        """Column, row and depth, all in texels."""
        return np.asarray(self._axes @ points - self._corner)

    def depths(self, instant: Instant) -> Array:
        """Of the first surface in each texel, row by row; infinite where there is none."""
        x, y, depth = self.place(instant.points)
        beyond = depth.max(initial=0) + 1
        raster = instant.draw(np.stack([x, y, np.ones_like(x)]), (self.texels, self.texels), nearness=beyond - depth)
        return np.where(raster.keys > 0, beyond - raster.nearness, np.inf)

    def fade(self, x: Array, y: Array) -> Array:
        """1 over most of the map, and 0 at its border."""
        half = self.texels / 2
        return curves.ramp(np.maximum(np.abs(x - half), np.abs(y - half)), half - 2, 0.85 * half)


class ShadowMap:
    def __init__(self, instant: Instant, camera: OrbitCamera, azimuth: float, elevation: float, detail: float) -> None:
        texels = int(np.clip(2 * detail * max(camera.size), 256, 2048))
        self._map = _Map(camera, view_axes(azimuth, elevation), texels)
        self._depths = self._map.depths(instant)

    def light(self, points: Array, normals: Array) -> Array:
        """The share of the light that reaches each of (3, N), filtered over three texels each way."""
        texels = self._map.texels
        x, y, depth = self._map.place(points + normals * np.float32(_LIFT * self._map.texel))
        inside = np.flatnonzero((np.minimum(x, y) > 2) & (np.maximum(x, y) < texels - 2))
        x, y, depth = x[inside], y[inside], depth[inside] - 1
        middle = y.astype(np.int64) * texels + x.astype(np.int64)
        hidden = np.stack([self._depths.take(middle + row * texels + column) < depth for row, column in _TAPS])
        shaded = np.flatnonzero(hidden.any(0))
        x, y = x[shaded], y[shaded]
        weights = (_spline(y % 1)[:, None] * _spline(x % 1)).reshape(len(_TAPS), -1)
        light = np.ones(points.shape[1], np.float32)
        light[inside[shaded]] -= (weights * hidden[:, shaded]).sum(0) * self._map.fade(x, y)
        return light


def _spline(share: Array) -> Array:
    return np.stack([0.5 * (1 - share) ** 2, 0.75 - (share - 0.5) ** 2, 0.5 * share**2])


def contact_darkness(instant: Instant, camera: OrbitCamera, floor: Array, detail: float) -> Array:
    """From 0 to 1 at floor points (3, N). It tells a planted foot from one that hovers."""
    below = _Map(camera, view_axes(0, -90), round(detail * _CONTACT_TEXELS))
    heights = (below.depths(instant) - below.place(np.zeros((3, 1), np.float32))[2]) * below.texel
    closeness = 255 * np.exp(-np.maximum(heights, 0) / _CONTACT_HEIGHT).reshape(below.texels, -1)
    blurred = Image.fromarray(closeness.astype(np.uint8)).filter(ImageFilter.GaussianBlur(_CONTACT_BLUR / below.texel))
    fine = np.asarray(blurred.resize((3 * below.texels,) * 2, Image.Resampling.BILINEAR))
    x, y, _ = below.place(floor)
    column, row = (np.clip(3 * place, 0, len(fine) - 1).astype(np.int64) for place in (x, y))
    return np.asarray(fine.take(row * len(fine) + column) * below.fade(x, y) / 255)
