"""What stands between a camera and the things that it should see."""

from __future__ import annotations

import numpy as np

from animatricks.maths import Array, vec
from animatricks.review.camera import Camera
from animatricks.review.stage import Instant

_PIXELS = 128  # along the longer side: coarse is enough
_TOUCHING = 0.05  # metres: a surface closer than this in front of a point does not hide it
_MOST = 0.6  # share of a subject that may be hidden
_FOREGROUND = 0.8  # metres: a thing this far in front of the subject plays no part in what it does
_MOST_BY_FOREGROUND = 0.01
_SMALL = 0.4  # metres: a prop below this size belongs to the action while it is near


def blockers(instant: Instant, camera: Camera, probes: Array) -> Array:
    """For each of (3, N), the entity that hides it, or -1."""
    coarse = camera.scaled(_PIXELS / max(camera.size))
    raster = instant.draw(coarse.project(instant.points), coarse.size, coarse.near)
    x, y, depth = coarse.project(probes)
    depth = np.maximum(depth, coarse.near)
    column, row = (np.clip(place / depth, 0, side - 1).astype(int) for place, side in zip((x, y), coarse.size))
    pixels = row * coarse.size[0] + column
    hidden = raster.nearness[pixels] * (depth - _TOUCHING) > 1
    found = np.full(len(pixels), -1)
    found[hidden] = instant.stage.owners[instant.shown[raster.triangles_at(pixels[hidden])]]
    return found


def in_the_way(instant: Instant, camera: Camera, probes: Array) -> set[int]:
    """The entities to take from the instant, worst first, so that the probes (3, N) can be seen."""
    low, high = instant.bounds()
    gaps = vec.length(probes[:, None] - probes[:, None].clip(low[..., None], high[..., None])).min(1)
    far, small = gaps > _FOREGROUND, (high - low).max(0) < _SMALL
    instant = instant.without(np.flatnonzero(instant.stage.is_ground | (small & ~far)).tolist())
    removed: set[int] = set()
    while True:
        found = blockers(instant.without(removed), camera, probes)
        shares = np.bincount(found[found >= 0], minlength=len(far)) / len(found)
        culprits = shares if shares.sum() > _MOST else shares * (far & (shares > _MOST_BY_FOREGROUND))
        if not culprits.any():
            return removed
        worst = int(culprits.argmax())
        on_it = (low < high[:, [worst]] + _SMALL) & (high > low[:, [worst]])  # or they would hang in the air
        removed |= {worst, *np.flatnonzero(on_it.all(0) & small & far).tolist()}
