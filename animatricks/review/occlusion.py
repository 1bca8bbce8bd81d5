"""What stands between a camera and the things that it should see."""

from __future__ import annotations

from collections.abc import Collection

import numpy as np

from animatricks.core.maths import Array, vec
from animatricks.review.camera import OrbitCamera
from animatricks.review.stage import Instant

_PIXELS = 128  # along the longer side: coarse is enough
_TOUCHING = 0.05  # metres: a surface closer than this in front of a point does not hide it
_MOST = 0.6  # share of a subject that may be hidden
_FOREGROUND = 0.8  # metres: a thing this far in front of the subject plays no part in what it does
_MOST_BY_FOREGROUND = 0.01
_MOST_BY_UNUSED = 0.12  # by a thing that is near, but not in use: both legs are well over this
_IN_USE = 0.08  # metres from the subject
_RESTING = 0.03  # metres above what bears it
_SMALL = 0.4  # metres: a prop below this size belongs to the action while it is near


def blockers(instant: Instant, camera: OrbitCamera, probes: Array) -> Array:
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


def in_the_way(instant: Instant, camera: OrbitCamera, probes: Array, named: Collection[int] = ()) -> set[int]:
    """The entities to take from the instant, worst first, so that the probes (3, N) can be seen.

    `named` are those that the subject's present action is about.
    """
    low, high = instant.bounds()
    gaps = vec.length(probes[:, None] - probes[:, None].clip(low[..., None], high[..., None])).min(1)
    far, small = gaps > _FOREGROUND, (high - low).max(0) < _SMALL
    is_object = np.array([entity.kind == "object" for entity in instant.stage.entities])
    is_named = np.isin(np.arange(len(gaps)), list(named))
    moves = np.array([track.moves for track in instant.stage.tracks])
    handled = (is_named & ~far) | (moves & (gaps < _IN_USE))
    bears = _bears(low, high) & is_object
    in_use = handled | (gaps < _IN_USE) | bears[:, handled].any(1)
    allowed = np.select([far, in_use], [_MOST_BY_FOREGROUND, 1.0], _MOST_BY_UNUSED)
    instant = instant.without(np.flatnonzero(instant.stage.is_ground | (small & ~far)).tolist())
    removed = np.zeros(len(gaps), bool)
    while True:
        found = blockers(instant.without(np.flatnonzero(removed).tolist()), camera, probes)
        shares = np.bincount(found[found >= 0], minlength=len(far)) / len(found)
        culprits = shares if shares.sum() > _MOST else shares * (shares > allowed)
        if not culprits.any():
            return set(np.flatnonzero(removed).tolist())
        removed[culprits.argmax()] = True
        while (hanging := bears[removed].any(0) & ~handled & ~removed).any():
            removed |= hanging


def _bears(low: Array, high: Array) -> Array:
    """(entities, entities): whether the row's bounds hold the middle of the column's underside, above their own."""
    middle = (low + high)[::2, None] / 2
    over = ((middle >= low[::2, :, None]) & (middle <= high[::2, :, None])).all(0)
    return np.asarray(over & (low[1] > low[1, :, None] + 1e-3) & (low[1] < high[1, :, None] + _RESTING))
