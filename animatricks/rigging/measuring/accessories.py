"""Tells a body from what it wears and carries: skirts, coats, hair, hats, weapons, packs, markers and widgets.

The skin of each part of the body is split into pieces: connected shells, and what hangs on joints of its own. The
part's core is the pieces that fit its bone most closely, and a piece that sticks out of the core is an accessory.
Whatever is of one piece with the core is cut off at a usual girth, if it reaches further than any body does.

Everything is in the T-pose, facing +Z with Y up. Names are not used.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from animatricks.core.maths import Array
from animatricks.rigging.measuring.body_parts import BodyPart
from animatricks.rigging.measuring.surface import SkinSurface

# In the units of `BodyPart.size`: metres, on an adult.
_FITTED = 0.025  # clothes and hair that lie closer than this count as skin
_FLESH = 0.1  # how far joints within one shell may carry a breast, a belly or a nose beyond the rest
_OFF_CENTRE = 0.02  # how far a bone may lie outside its skin
# Shares of the core's own thickness, for bodies that are much stouter than their skeletons suggest.
_FITTED_SHARE, _FLESH_SHARE = 0.12, 0.5
_THINNEST = 0.4  # of the usual thickness; less is something inside the body, such as teeth or a sword's grip
_CHOOSING = 3  # stations at which a piece may join the core


@dataclass(frozen=True, eq=False)
class Accessories:
    worn: Array  # (V,) true for the points that are not the body's
    skirts: Array  # (V,) those of them that hang from the hips or the legs, and are not part of a hull round everything
    hollow: tuple[str, ...]  # roles of the parts that may have had no skin but their clothes


@dataclass(frozen=True, eq=False)
class _Core:
    pieces: list[int]
    box: Array  # (2, 3) low and high corners
    girth: float  # 1 is usual


_Cores = dict[BodyPart, _Core | None]


def find_accessories(surface: SkinSurface, parts: list[BodyPart]) -> Accessories:
    edges = _welded_edges(surface)
    shells = _components(edges, surface.points.shape[1])
    pieces = _pieces(surface, parts, shells)
    cores = {part: _core(surface, part, pieces) for part in parts}
    separate = _separate(surface, cores, shells, pieces)
    trimmed = _trimmed(surface, cores, edges[~separate[edges].any(1)], ~separate)
    worn = separate | trimmed
    bare, is_robed = surface.without(worn), any((worn & part.members).any() for part in parts if part.is_below_waist)

    def is_hollow(part: BodyPart) -> bool:
        if not (part.members & ~worn).any():
            return bool(part.members.any() or (is_robed and part.is_below_waist))
        lost = part.members & (trimmed if cores[part] else worn)
        return bool(lost.any()) and ("hips" in part.roles or not _core(bare, part, pieces))

    is_low = np.any([part.members for part in parts if part.is_below_waist], 0)
    head = next(part for part in parts if "head" in part.roles).joints[0]
    skirts = (
        worn & is_low & ~np.isin(shells, shells[worn & surface.carried_by(["hips"]) & (surface.points[1] > head[1])])
    )
    return Accessories(worn, skirts, tuple(role for part in parts if is_hollow(part) for role in part.roles))


def _separate(surface: SkinSurface, cores: _Cores, shells: Array, pieces: Array) -> Array:
    """The points (V,) of the accessories that are pieces of their own."""
    worn, is_core, is_foot = np.zeros((3, len(shells)), bool)
    for part, core in cores.items():
        is_foot |= part.members & part.is_foot
        if core:
            is_core |= (own := part.members & np.isin(pieces, core.pieces))
            is_out = _sticking_out(surface.points, part, core, pieces, np.isin(shells, shells[own]))
            worn |= is_out & ~own & ~_trousers(surface.points, part, shells)
    # A coat is a coat all over, though only its tails stick out. A boot with a wide cuff still has the sole.
    return np.asarray(worn | (np.isin(shells, np.setdiff1d(shells[worn], shells[is_core])) & ~is_foot))


def _trimmed(surface: SkinSurface, cores: _Cores, edges: Array, left: Array) -> Array:
    """Among the points that are `left` (V,), the patches outside an ample body that somewhere go beyond any body."""
    loose, far = np.zeros((2, len(left)), bool)
    for part, core in cores.items():
        if core or part.other_leg is not None:
            girth = core.girth if core and not len(_skirt_edges(surface, part, edges)) else 1.0
            loose |= part.members & left & _outside(surface.points, part.box(part.trimmed, girth))
            far |= part.members & left & _outside(surface.points, part.box(part.most, girth))
    if not far.any():
        return np.asarray(far)
    patches = _components(edges[loose[edges].all(1)], len(left))
    trimmed = loose & np.isin(patches, patches[far])
    # Cloth is nearly always split from the body for its UVs or its material, and that shows where the rest of it is.
    islands = _components(np.c_[surface.triangles.ravel(), np.roll(surface.triangles, 1, 1).ravel()], len(left))
    is_cloth = (np.bincount(islands, trimmed) > 0) & (2 * np.bincount(islands, loose) >= np.bincount(islands))
    return np.asarray(trimmed | is_cloth[islands])


def _welded_edges(surface: SkinSurface) -> Array:
    """(E, 2), with one between each two points that a file has split for their normals or UVs."""
    cells = np.rint(surface.points / (1e-5 * np.ptp(surface.points, axis=1).max())).astype(np.int64)
    _, first, same = np.unique(np.array([1 << 40, 1 << 20, 1]) @ cells, return_index=True, return_inverse=True)
    starts = np.r_[surface.triangles.ravel(), np.arange(len(same))]
    return np.stack([starts, np.r_[np.roll(surface.triangles, 1, 1).ravel(), first[same]]], 1)


def _components(edges: Array, count: int) -> Array:
    from scipy.sparse import coo_array, csgraph  # slow to import

    graph = coo_array((np.ones(len(edges), bool), tuple(edges.T)), shape=(count, count))
    return np.asarray(csgraph.connected_components(graph, directed=False)[1], np.int64)


def _boxes(points: Array, labels: Array, count: int) -> Array:
    """(count, 2, 3) round the points (3, N) of each label; inside out for a label that has none."""
    boxes = np.tile([[np.inf] * 3, [-np.inf] * 3], (count, 1, 1))
    for axis in range(3):
        np.minimum.at(boxes[:, 0, axis], labels, points[axis])
        np.maximum.at(boxes[:, 1, axis], labels, points[axis])
    return boxes


def _outside(points: Array, box: Array) -> Array:
    return np.asarray(((points < box[0, :, None]) | (points > box[1, :, None])).any(0))


def _pieces(surface: SkinSurface, parts: list[BodyPart], shells: Array) -> Array:
    """A number (V,) for each. An end joint that carries the top of the head, or a mitten, makes no piece of its own."""

    def numbered(appendages: Array) -> Array:
        return np.unique(shells * (appendages.max() + 2) + appendages, return_inverse=True)[1]

    pieces, appendages = numbered(surface.appendages), surface.appendages.copy()
    for part in (each for each in parts if each.is_end):
        boxes = _boxes(surface.points[:, part.members], pieces[part.members], pieces.max() + 1) - part.stations[0]
        in_line = np.delete((boxes[:, 0] < 0) & (boxes[:, 1] > 0), part.axis, 1).all(1)
        appendages[part.members & in_line[pieces]] = -1
    return numbered(appendages)


def _sections(surface: SkinSurface, part: BodyPart) -> Iterator[tuple[Array, Array]]:
    """At each station, the outline of the skin (3, N) about the bone, in `part.size`, and a point beside each (N,)."""
    triangles = surface.triangles[part.members[surface.triangles].any(1)]
    edges = np.stack([triangles.ravel(), np.roll(triangles, 1, 1).ravel()])
    levels = surface.points[part.axis, edges]
    for station in part.stations:
        crossing = edges[:, (levels[0] < station[part.axis]) != (levels[1] < station[part.axis])]
        start, end = (surface.points[:, each] - station[:, None] for each in crossing)
        outline = np.tile(start + (end - start) * start[part.axis] / (start - end)[part.axis], 2) / part.size
        own = part.members[crossing.ravel()]
        yield outline[:, own], crossing.ravel()[own]


def _girth(outline: Array, widths: Array) -> float:
    """Of an outline (2, N), over the usual (2, 2). On each side the innermost layer counts, not a cape or a pack."""
    scaled = outline / np.where(outline < 0, widths[0, :, None], widths[1, :, None])
    sides, radii = np.rint(np.arctan2(*scaled) / (np.pi / 2)) % 4, np.hypot(*scaled)
    return float(np.median([radii[sides == side].min() for side in np.unique(sides)]))


def _core(surface: SkinSurface, part: BodyPart, pieces: Array) -> _Core | None:
    """At each station on the bone, of the pieces that go round it, the one that is most like a usual body."""
    count, usual, widths = pieces.max() + 1, part.box(part.usual), np.delete(part.usual, part.axis, 1)
    boxes = _boxes(surface.points[:, part.members], pieces[part.members], count)
    reach = np.maximum(usual[0] - boxes[:, 0], boxes[:, 1] - usual[1]).clip(0).sum(1)
    is_rigid = np.bincount(pieces, surface.skinned, count) == 0
    found, girths = list[int](), []
    for outline, beside in _sections(surface, part):
        sides = np.delete(_boxes(outline, pieces[beside], count), part.axis, 2) * [[-1], [1]]
        is_round = (sides > -_OFF_CENTRE).all((1, 2)) & (sides.sum(1) > _THINNEST * widths.sum(0)).all(1)
        # Further up a head, the only thing round the bone may be a hat.
        if choices := [x for x in np.flatnonzero(is_round).tolist() if len(found) < _CHOOSING or x in found]:
            found.append(min(choices, key=lambda piece: (is_rigid[piece], reach[piece])))
            girths.append(_girth(np.delete(outline[:, pieces[beside] == found[-1]], part.axis, 0), widths))
    if not found:
        return None
    corners = np.concatenate([usual, *boxes[found]])
    return _Core(found, np.stack([corners.min(0), corners.max(0)]), max(float(np.percentile(girths, 70)), 1.0))


def _sticking_out(points: Array, part: BodyPart, core: _Core, pieces: Array, is_flesh: Array) -> Array:
    """The part's points (V,) whose pieces reach well beyond its core. Those that may be flesh (V,) get more room."""
    thickness = np.delete(core.box[1] - core.box[0], part.axis).mean()
    margins = (
        np.maximum(part.size * (least + part.spare), share * thickness) * [[-1], [1]]
        for least, share in ((_FITTED, _FITTED_SHARE), (_FLESH, _FLESH_SHARE))
    )
    near, far = (_outside(points, core.box + margin) for margin in margins)
    return np.asarray(part.members & np.isin(pieces, pieces[part.members & np.where(is_flesh, far, near)]))


def _trousers(points: Array, part: BodyPart, shells: Array) -> Array:
    """Shells (V,) that pass between the legs and round one. However baggy, they bend with it and are sat on."""
    if part.other_leg is None:
        return np.zeros(len(shells), bool)
    x, y, z = points - part.stations[0, :, None]
    is_beside = part.members & (y < 0) & (np.abs(z) < 0.5 * np.abs(x))
    return np.isin(shells, np.intersect1d(shells[is_beside & (x < 0)], shells[is_beside & (x > 0)]))


def _skirt_edges(surface: SkinSurface, part: BodyPart, edges: Array) -> Array:
    """Those that join a leg's skin to the other's far below the crotch, as only a skirt does."""
    if part.other_leg is None:
        return edges[:0]
    joining = edges[part.members[edges[:, 0]] & part.other_leg[edges[:, 1]]]
    return np.asarray(joining[(surface.points[1, joining] < part.stations[:, 1].mean()).any(1)])
