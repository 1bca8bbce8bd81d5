"""What characters use on a piece of furniture, found on its shape: surfaces, a seat, room for knees, a footprint."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np
import shapely

from animatricks.core.maths import Array, Vec2, Vec3, vec
from animatricks.library.measuring.voxels import Voxels
from animatricks.library.objects import HEADROOM, UNDERFOOT, SeatPlace, Surface

_SMALLEST_SURFACE = 0.14  # metres, either way
_OVER_A_SURFACE, _OVER_A_SEAT = 0.15, 0.4  # metres of free space
_LEVEL, _CUSHIONED = 0.012, 0.04  # metres by which one may be uneven
_EASY_HEIGHT = 1.1
_KNEES = 0.14, 0.56, 0.3  # from and to what height, and how far in, a sitter needs room under a table
_THIGHS = 0.61  # metres to the top of a sitter's
_LAP = 0.18, 0.5  # metres that a sitter's legs take up: to each side of a place, and ahead of it

Patch = tuple[Array, Array]  # the lowest and the highest corner of a level rectangle


def _patches(voxels: Voxels, headroom: float, uneven: float) -> Iterator[Patch]:
    """At each level, the largest rectangle of tops."""
    tops = voxels.tops(headroom)
    for _ in range(12):
        heights = np.sort(tops[np.isfinite(tops)])
        if not len(heights):
            return
        level = heights[(np.searchsorted(heights, heights + 2 * uneven) - np.arange(len(heights))).argmax()] + uneven
        at_level = np.abs(tops - level) <= 1.01 * uneven
        rows, columns = _largest_rectangle(at_level.any(1))
        chosen = at_level[rows, :, columns]
        low, high = voxels.low[rows, :, columns][chosen].min(0), voxels.high[rows, :, columns][chosen].max(0)
        low[1] = high[1] = np.median(tops[rows, :, columns][chosen])
        if (high - low)[::2].min() >= _SMALLEST_SURFACE:
            yield low, high
        tops = np.where(at_level, np.nan, tops)


def _largest_rectangle(mask: Array) -> tuple[slice, slice]:
    best = 0, slice(0, 0), slice(0, 0)
    for first in range(len(mask)):
        for last, common in enumerate(np.logical_and.accumulate(mask[first:]), first):
            start, stop = _longest_run(common)
            if (area := (stop - start) * (last + 1 - first)) > best[0]:
                best = area, slice(first, last + 1), slice(start, stop)
    return best[1], best[2]


def _longest_run(flags: Array) -> tuple[int, int]:
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)
    start, stop = edges[np.diff(edges).argmax()].tolist() if len(edges) else (0, 0)
    return start, stop


def _area(patch: Patch) -> float:
    return float((patch[1] - patch[0])[::2].prod())


def find_surfaces(voxels: Voxels, several: bool) -> tuple[Surface, ...]:
    """A table's top; or with `several`, a bookcase's boards, the easiest to reach first."""
    patches = list(_patches(voxels, _OVER_A_SURFACE, _LEVEL))
    large = [patch for patch in patches if _area(patch) > 0.5 * max(map(_area, patches))]
    if several:
        large.sort(key=lambda patch: abs(patch[0][1] - _EASY_HEIGHT))
        large = [patch for patch in large if 0.3 < patch[0][1] < 1.6] or large
    else:
        large = sorted(large, key=lambda patch: patch[0][1])[-1:]
    return tuple(
        Surface.model_construct(at=tuple(((low + high) / 2).tolist()), size=tuple((high - low)[::2].tolist()))
        for low, high in large
    )


def floors(voxels: Voxels, headroom: float) -> list[Patch]:
    """Every level area with so much room over it, the largest first."""
    return sorted(_patches(voxels, headroom, _LEVEL), key=_area, reverse=True)


def seat_patch(voxels: Voxels) -> Patch | None:
    return max(_patches(voxels, _OVER_A_SEAT, _CUSHIONED), key=_area, default=None)


def find_seat(voxels: Voxels) -> Vec3 | None:
    """Under the hip joints of someone who faces +Z, a thigh's length or less from the front."""
    if (patch := seat_patch(voxels)) is None:
        return None
    (left, top, back), (right, _, front) = (corner.tolist() for corner in patch)
    return (left + right) / 2, top, seat_depth(back, front)


def seat_depth(back: float, front: float) -> float:
    """The z of the hip joints, on a seat that reaches from `back` to `front`."""
    return max(front - 0.25, min(back + 0.16, (back + front) / 2))


def backrest(voxels: Voxels) -> Vec2 | None:
    """The way, as x and z, from the middle of the seat to whatever rises above it."""
    if (patch := seat_patch(voxels)) is None:
        return None
    top = voxels.high[voxels.solid][:, 1].max()
    above = voxels.solid & (voxels.low[..., 1] > (patch[0][1] + top) / 2)
    if top < patch[0][1] + 0.12 or not above.any():
        return None
    x, _, z = ((voxels.low[above] + voxels.high[above]).mean(0) - patch[0] - patch[1]) / 2
    return (float(x), float(z)) if np.hypot(x, z) > 0.08 else None


def knee_room(voxels: Voxels) -> tuple[float, float]:
    """The widest gap under the +Z side: its width, and the x of its middle."""
    left, _, _ = voxels.low[voxels.solid].min(0)
    front = voxels.high[voxels.solid][:, 2].max()
    lowest, highest, depth = _KNEES
    blocking = voxels.solid & (voxels.high[..., 1] > lowest) & (voxels.low[..., 1] < highest)
    start, stop = _longest_run(~(blocking & (voxels.high[..., 2] > front - depth)).any((1, 2)))
    return float((stop - start) * voxels.cell[0]), float(left + (start + stop) / 2 * voxels.cell[0])


def clear_of_knees(voxels: Voxels, place: SeatPlace) -> SeatPlace:
    """The place, moved back from an apron or a cupboard that a sitter's legs would meet."""
    blocking = voxels.solid & (voxels.high[..., 1] > _KNEES[0]) & (voxels.low[..., 1] < _THIGHS)
    heading, (x, z) = math.radians(place.facing), place.at
    ends = np.concatenate([voxels.low[blocking], voxels.high[blocking]]).T
    aside, _, ahead = vec.turn(ends - vec.column((x, 0, z)), -heading)
    short = _LAP[1] - ahead[(np.abs(aside) < _LAP[0]) & (ahead > 0)].min(initial=_LAP[1])
    return SeatPlace.model_construct(
        at=(float(x - short * math.sin(heading)), float(z - short * math.cos(heading))), facing=place.facing
    )


def footprint(triangles: Array, level: float) -> tuple[tuple[Vec2, ...], ...]:
    """Polygons without holes that cover what is in a walker's way, of triangles (F, 3, 3) that stand at `level`."""
    heights = triangles[..., 1] + level
    blocking = triangles[(heights.max(1) > UNDERFOOT) & (heights.min(1) < HEADROOM)][..., ::2]
    flat = np.unique(blocking.round(3).reshape(-1, 6), axis=0).reshape(-1, 3, 2)
    # Walls have no area from above, and gaps between a chair's legs are no way through.
    covered = shapely.union_all(shapely.buffer(shapely.convex_hull(shapely.multipoints(flat)), 0.1, quad_segs=2))
    parts = shapely.get_parts(covered.buffer(-0.095, join_style="mitre").simplify(0.012))
    return tuple(
        tuple(map(tuple, shapely.get_coordinates(piece)[:-1].tolist())) for part in parts for piece in _unholed(part)
    )


def _unholed(polygon: shapely.Polygon) -> Iterator[shapely.Polygon]:
    """Small holes are filled. Round a large one, such as a room, the polygon is cut in two."""
    rooms = [ring for ring in polygon.interiors if shapely.Polygon(ring).area > 1.0]
    if not rooms:
        yield from [shapely.Polygon(polygon.exterior)] if not polygon.is_empty else []
        return
    (x0, z0, x1, z1), cut = polygon.bounds, shapely.Polygon(rooms[0]).representative_point().x
    for half in (shapely.box(x0, z0, cut, z1), shapely.box(cut, z0, x1, z1)):
        for part in shapely.get_parts(shapely.Polygon(polygon.exterior, rooms).intersection(half)):
            yield from _unholed(part) if part.area else ()
