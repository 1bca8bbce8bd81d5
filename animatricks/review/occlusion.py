"""What stands between a camera and the things that it should see."""

from __future__ import annotations

import numpy as np

from animatricks.maths import Array
from animatricks.review.camera import Camera
from animatricks.review.stage import Instant

_PIXELS = 128  # along the longer side: coarse is enough
_CLEARANCE = 0.05  # metres: a surface closer than this in front of a point is touching it, not hiding it
_MOST = 0.6


def blockers(instant: Instant, camera: Camera, probes: Array) -> Array:
    """For each of (3, N), the entity that hides it, or -1."""
    coarse = camera.scaled(_PIXELS / max(camera.size))
    raster = instant.draw(coarse.project(instant.points), coarse.size, coarse.near)
    x, y, depth = coarse.project(probes)
    depth = np.maximum(depth, coarse.near)
    column, row = (np.clip(place / depth, 0, side - 1).astype(int) for place, side in zip((x, y), coarse.size))
    pixels = row * coarse.size[0] + column
    hidden = raster.nearness[pixels] * (depth - _CLEARANCE) > 1
    found = np.full(len(pixels), -1)
    found[hidden] = instant.stage.owners[instant.shown[raster.triangles_at(pixels[hidden])]]
    return found


def in_the_way(instant: Instant, camera: Camera, probes: Array) -> set[int]:
    """The entities to take from the instant, worst first, until most of the probes are no longer hidden."""
    removed: set[int] = set()
    while ((found := blockers(instant.without(removed), camera, probes)) >= 0).mean() > _MOST:
        removed.add(int(np.bincount(found[found >= 0]).argmax()))
    return removed
