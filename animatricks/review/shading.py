"""From an instant and a camera to a picture. Light adds up in linear space, and leaves as sRGB."""

from __future__ import annotations

from functools import lru_cache

import numpy as np
from PIL import Image

from animatricks.core.maths import Array, curves, vec
from animatricks.review.camera import OrbitCamera, view_axes
from animatricks.review.raster import Raster
from animatricks.review.shadows import ShadowMap, contact_darkness
from animatricks.review.stage import Instant, blend

_SUPERSAMPLING = 2
_DRAFT_DETAIL = 0.5  # of the shadow maps, along each side
_BATCH = 30_000  # samples shaded at a time: their arrays then stay in the processor's cache

# The lights turn with the camera, so that every view is lit alike. Directions are azimuth and elevation.
_KEY_DIRECTION, _KEY = (-42.0, 50.0), vec.column((0.74, 0.68, 0.58))
_FILL_DIRECTION, _FILL = (55.0, 12.0), vec.column((0.17, 0.19, 0.23))
_SKY, _BOUNCE = vec.column((0.40, 0.43, 0.49)), vec.column((0.24, 0.22, 0.20))
_BACKDROP, _FLOOR = vec.column((0.74, 0.77, 0.81)), vec.column((0.60, 0.60, 0.60))
_GRID = ((1.0, 0.014, 0.36), (0.25, 0.006, 0.2))  # spacing and line width in metres, and darkness
_HAZE_FREE = 2.5  # metres behind the target, at least
_SUNK = -0.002  # the floor hides what is lower

_LEVELS = np.linspace(0, 1, 4096)
_TO_SRGB = np.round(255 * np.where(_LEVELS < 0.0031308, 12.92 * _LEVELS, 1.055 * _LEVELS ** (1 / 2.4) - 0.055))


def picture(instant: Instant, camera: OrbitCamera, draft: bool = False) -> Image.Image:
    """A draft, for moving pictures, has softer shadows, and is supersampled only where materials meet."""
    lights = _Lights(instant, camera, draft)
    has_terrain = instant.stage.is_ground.any()
    pixels = camera.size[0] * camera.size[1]
    behind = np.tile(_BACKDROP, pixels) if has_terrain else _floor(instant, camera, lights)

    fine = camera.scaled(_SUPERSAMPLING)
    raster = instant.draw(fine.project(instant.points), fine.size, fine.near)
    covered, shares = _samples(instant, raster, draft)
    colours = behind.copy()
    for first in range(0, len(covered), _BATCH):
        samples, share = covered[first : first + _BATCH], shares[first : first + _BATCH]
        row, column = np.divmod(samples, fine.size[0])
        pixel = row // _SUPERSAMPLING * camera.size[0] + column // _SUPERSAMPLING
        points, shaded = _surface(instant, raster, samples, camera, lights)
        change = (shaded.clip(0, 1) - behind.take(pixel, 1)) * share * (has_terrain | (points[1] > _SUNK))
        for channel, values in zip(colours, change):
            np.add.at(channel, pixel, values.astype(np.float32))
    levels = _TO_SRGB.astype(np.uint8).take((colours * (len(_LEVELS) - 1) + 0.5).astype(np.int32), mode="clip")
    return Image.merge("RGB", [Image.fromarray(channel.reshape(camera.size[::-1])) for channel in levels])


def _samples(instant: Instant, raster: Raster, draft: bool) -> tuple[Array, Array]:
    """The samples to shade, and the share of its pixel that each stands for."""
    if not draft:
        covered = np.flatnonzero(raster.keys > 0)
        return covered, np.full(len(covered), _SUPERSAMPLING**-2, np.float32)
    palette = np.r_[instant.stage.materials[instant.shown[raster.drawn]] + 1, 0].astype(np.int32)
    materials = (palette.take(raster.keys.astype(np.int32)) * (raster.keys > 0)).reshape(-1, raster.width)
    counts = (materials > 0).astype(np.uint8)
    first, *others = (np.s_[y::_SUPERSAMPLING, x::_SUPERSAMPLING] for y, x in np.ndindex((_SUPERSAMPLING,) * 2))
    for other in others:  # the first sample of a pixel speaks for the rest of its material
        same = counts[other] & (materials[other] == materials[first])
        counts[first] += same
        counts[other] -= same
    kept = np.flatnonzero(counts > 0)
    return kept, counts.take(kept) * np.float32(_SUPERSAMPLING**-2)


class _Lights:
    def __init__(self, instant: Instant, camera: OrbitCamera, draft: bool) -> None:
        self.detail = _DRAFT_DETAIL if draft else 1.0
        key, fill = ((camera.azimuth + turn, rise) for turn, rise in (_KEY_DIRECTION, _FILL_DIRECTION))
        self.key, self._fill = -view_axes(*key)[2], -view_axes(*fill)[2]
        self._shadows = ShadowMap(instant, camera, *key, self.detail)

    def on(self, points: Array, normals: Array) -> tuple[Array, Array]:
        """All the light (3, N) on surfaces, and the key's share of its full strength (N,)."""
        key = np.maximum(self.key @ normals, 0) * self._shadows.light(points, normals)
        ambient = _BOUNCE + (_SKY - _BOUNCE) * (0.5 + 0.5 * normals[1])
        return ambient + _FILL * np.maximum(self._fill @ normals, 0) + _KEY * key, key


def _surface(
    instant: Instant, raster: Raster, samples: Array, camera: OrbitCamera, lights: _Lights
) -> tuple[Array, Array]:
    """Position and colour, both (3, N), of what the samples see."""
    stage = instant.stage
    triangles, weights = instant.shown[raster.triangles_at(samples)], raster.weights_at(samples)
    corners, materials = stage.triangles.take(triangles, 1), stage.materials[triangles]
    a, b, c = (instant.points.take(corner, 1) for corner in corners)
    points, flat = a * weights[0] + b * weights[1] + c * weights[2], vec.unit(vec.cross(b - a, c - a))
    to_eye = vec.unit(camera.eye - points)
    normals = vec.unit(blend(instant.normals, corners, weights) + 1e-3 * flat)
    normals *= np.sign(vec.dot(flat, to_eye))

    albedo = blend(stage.colours, corners, weights)
    if len(some := np.flatnonzero(stage.atlas.textured[materials])):
        albedo[:, some] *= stage.atlas.colour(materials[some], blend(stage.uvs, corners[:, some], weights[:, some]))
    if len(some := np.flatnonzero(stage.is_ground[stage.owners[triangles]] & (np.abs(flat[1]) > 0.3))):
        pixel = vec.length(points[:, some] - camera.eye) / camera.focal_length
        albedo[:, some] *= _grid(points[:, some], np.stack([pixel, pixel]))

    light, key = lights.on(points, normals)
    gloss = 1 - stage.roughness[materials]
    mirrored = vec.dot(normals, vec.unit(to_eye + lights.key[:, None])).clip(0.3, 1)
    highlight = key * (0.02 + 0.25 * gloss**2) * mirrored ** (10 + 50 * gloss)
    rim = 0.04 * (1 - np.abs(vec.dot(normals, to_eye))) ** 3  # keeps the form of dark clothes readable
    return points, albedo * light + _KEY * highlight + _SKY * rim


def _grid(points: Array, footprint: Array) -> Array:
    """Brightness (N,) of the ruled ground, averaged over pixels that span `footprint` (2, N) metres in x and z."""
    brightness = np.ones(points.shape[1], np.float32)
    for spacing, width, darkness in _GRID:
        place = points[::2] / spacing
        gap = np.abs(place - np.rint(place)) * spacing
        blur = 1.3 * footprint
        cover = np.clip(((width + blur) / 2 - gap) / blur, 0, np.minimum(width / blur, 1))
        brightness *= 1 - darkness * (cover * np.clip(1.5 - 3 * blur / spacing, 0, 1)).max(0)
    return brightness


def _floor(instant: Instant, camera: OrbitCamera, lights: _Lights) -> Array:
    """The endless floor, fading into the backdrop, (3, pixels). It is smooth already, so needs no supersampling."""
    if camera.eye[1, 0] <= 0:
        return np.tile(_BACKDROP, camera.size[0] * camera.size[1])
    points, albedo, haze = _bare_floor(camera)
    # Light on the floor changes slowly, so a draft works it out for fewer pixels.
    coarse = camera.scaled(lights.detail)
    lit = points if lights.detail == 1 else _floor_points(coarse)[0]
    light = lights.on(lit, vec.column(vec.Y))[0] * (1 - 0.5 * contact_darkness(instant, camera, lit, lights.detail))
    planes = (Image.fromarray(each.reshape(coarse.size[::-1])) for each in light.astype(np.float32))
    light = np.stack([np.asarray(plane.resize(camera.size, Image.Resampling.BILINEAR)).ravel() for plane in planes])
    return np.asarray(albedo * light + haze, np.float32)


def _floor_points(camera: OrbitCamera) -> tuple[Array, Array, Array]:
    """Where each pixel's ray meets the floor (3, pixels), the ray, and how steeply it descends."""
    rays = camera.rays()
    descent = np.maximum(-rays[1], 1e-4)
    return camera.eye + rays * (camera.eye[1] / descent), rays, descent


@lru_cache(maxsize=2)
def _bare_floor(camera: OrbitCamera) -> tuple[Array, Array, Array]:
    """Each pixel's point on the floor, its colour there and the haze before it. A still camera reuses them."""
    points, rays, descent = _floor_points(camera)
    depth = camera.eye[1] / descent
    right, down, _ = camera.axes[..., None]
    footprint = depth / camera.focal_length * np.hypot(right[::2], down[::2] + rays[::2] * (down[1] / descent))
    clear = camera.distance + max(camera.reach, _HAZE_FREE)
    haze = curves.smoothstep(1 - clear / np.maximum(depth, clear))
    return points, _FLOOR * (_grid(points, footprint) * (1 - haze)), _BACKDROP * haze
