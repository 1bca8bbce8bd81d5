"""Skinned surfaces stretched over rings of points. Points are (..., 3) and weights (..., roles)."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from animatricks.core.maths import Array
from animatricks.core.maths.curves import ramp, smoothstep
from animatricks.core.model.body import opposite
from animatricks.rigging.figure.skeleton import ROLES

_OPPOSITE_ROLES = [ROLES.index(opposite(role)) for role in ROLES]
_WELD_STEP = 1e-5  # metres


@dataclass(frozen=True, eq=False)
class MeshPart:
    """A piece of the figure. It is shaded smoothly wherever its triangles share vertices."""

    positions: Array  # (V, 3)
    weights: Array  # (V, roles)
    triangles: Array  # (F, 3)
    materials: Array  # (F,) names
    morphs: dict[str, Array] = field(default_factory=dict)  # (V, 3)


def points(x: ArrayLike, y: ArrayLike, z: ArrayLike) -> Array:
    return np.stack(np.broadcast_arrays(x, y, z), -1).astype(float)


def mix(first: ArrayLike, second: ArrayLike, share: ArrayLike) -> Array:
    return np.asarray(np.add(first, np.multiply(np.subtract(second, first), share)))


def bump(x: Array, centre: Array | float, radius: Array | float) -> Array:
    """1 at the centre, and about a third at `radius` from it."""
    return np.asarray(np.exp(-(((x - centre) / radius) ** 2)))


@lru_cache(maxsize=256)
def _slopes(table: bytes, columns: int) -> Array:
    rows = np.frombuffer(table).reshape(-1, columns)
    return np.asarray(np.gradient(rows[:, 1:], rows[:, 0], axis=0))


def profile(table: ArrayLike, at: ArrayLike) -> Array:
    """A smooth curve through a table's rows, looked up by its rising first column. Gives (other columns, ...)."""
    rows = np.asarray(table, float)
    keys, values = rows[:, 0], rows[:, 1:]
    slopes = _slopes(rows.tobytes(), rows.shape[1])
    at = np.minimum(np.maximum(at, keys[0]), keys[-1])
    row = np.searchsorted(keys[1:-1], at)
    span = (keys[row + 1] - keys[row])[..., None]
    u = (at - keys[row])[..., None] / span
    bend = span * u * (1 - u) * (slopes[row] * (1 - u) - slopes[row + 1] * u)
    curve: Array = mix(values[row], values[row + 1], smoothstep(u)) + bend
    return np.moveaxis(curve, -1, 0)


def turns(count: int) -> Array:
    """Even angles round a closed ring."""
    return np.arange(count) * (2 * np.pi / count)


def oval(angles: Array, squareness: Array | float = 2.0) -> tuple[Array, Array]:
    """The cosine and sine, pushed out towards a square when `squareness` is above 2."""
    cos, sin = np.cos(angles), np.sin(angles)
    radius = (np.abs(cos) ** squareness + np.abs(sin) ** squareness) ** (-1 / squareness)
    return cos * radius, sin * radius


def level_rings(table: ArrayLike, heights: Array, angles: Array, squareness: Array | float = 2.0) -> Array:
    """Points from rows of (y, half width, front z, back z). Angles run from the front towards +X."""
    half_width, front, back = profile(table, heights)
    cos, sin = oval(angles, squareness)
    return points(half_width * sin, heights, mix(back, front, (1 + cos) / 2))


def bound_to(role: str) -> Array:
    return np.asarray(np.arange(len(ROLES)) == ROLES.index(role), np.float32)


def handed_on(weights: Array, role: str, share: Array) -> Array:
    """Weights of which `share` has gone to another joint."""
    return mix(weights, bound_to(role), share[..., None])


def chain(along: Array, first: str, *links: tuple[str, float, float]) -> Array:
    """Weights along a limb: each link's role takes over between its two values of `along`."""
    weights = bound_to(first)
    for role, start, end in links:
        weights = handed_on(weights, role, ramp(along, start, end))
    return weights


def loft(
    rings: ArrayLike, weights: Array, material: str | Sequence[str], closed: bool = True, keep: Array | None = None
) -> MeshPart:
    """Join rings (R, N, 3) with quads, less those that `keep` (R - 1, quads in a band) leaves out.

    Seen from outside, points run to the right and rings upwards. `material` is one name, or one for each band.
    """
    grid = np.asarray(rings, float)
    index = np.arange(grid.size // 3).reshape(grid.shape[:2])
    if closed:
        index = np.concatenate([index, index[:, :1]], 1)
    quads = np.stack([index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]], -1)
    keep = np.ones(quads.shape[:2], bool) if keep is None else keep
    names = np.broadcast_to(np.reshape(material, (-1, 1)), keep.shape)[keep]
    return MeshPart(
        grid.reshape(-1, 3),
        np.broadcast_to(weights, (*grid.shape[:2], len(ROLES))).reshape(-1, len(ROLES)).astype(np.float32),
        quads[keep][:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3),
        np.repeat(names, 2),
    )


def hole(rows: tuple[int, int], columns: tuple[int, int]) -> tuple[Array, Array, Array]:
    """The row, column and angle of each point round a block of a grid. Angle 0 is half way up the right side.

    Rings that start from these points and close in, or grow out into a limb, face the same way as the grid.
    """
    (bottom, top), (left, right) = rows, columns
    border = [(bottom, column) for column in range(left, right)] + [(row, right) for row in range(bottom, top)]
    border += [(top, column) for column in range(right, left, -1)] + [(row, left) for row in range(top, bottom, -1)]
    row, column = np.array(border).T
    return row, column, turns(len(border)) - 2 * np.pi * (right - left + (top - bottom) / 2) / len(border)


def quads_outside(grid: Array, *blocks: tuple[tuple[int, int], tuple[int, int]]) -> Array:
    """The `keep` of an open grid with holes in it."""
    keep = np.ones((grid.shape[0] - 1, grid.shape[1] - 1), bool)
    for (bottom, top), (left, right) in blocks:
        keep[bottom:top, max(left, 0) : right] = False
    return keep


def join(*parts: MeshPart) -> MeshPart:
    starts = np.cumsum([0, *(len(part.positions) for part in parts)])
    names = dict.fromkeys(name for part in parts for name in part.morphs)
    return MeshPart(
        np.concatenate([part.positions for part in parts]),
        np.concatenate([part.weights for part in parts]),
        np.concatenate([part.triangles + start for part, start in zip(parts, starts)]),
        np.concatenate([part.materials for part in parts]),
        {name: np.concatenate([part.morphs.get(name, 0 * part.positions) for part in parts]) for name in names},
    )


def weld(*parts: MeshPart) -> MeshPart:
    """One smooth part: vertices at one place become one, and a ring drawn to a point becomes a cap."""
    whole = join(*parts)
    cells = np.rint(whole.positions / _WELD_STEP + 0.123).astype(np.int64)  # round numbers lie inside a cell
    _, kept, renumbered = np.unique(cells @ (1 << 40, 1 << 20, 1), return_index=True, return_inverse=True)
    triangles = renumbered[whole.triangles]
    whole_triangles = (triangles != np.roll(triangles, 1, 1)).all(1)
    return MeshPart(
        whole.positions[kept],
        whole.weights[kept],
        triangles[whole_triangles],
        whole.materials[whole_triangles],
        {name: offsets[kept] for name, offsets in whole.morphs.items()},
    )


def flipped(part: MeshPart) -> MeshPart:
    return replace(part, triangles=part.triangles[:, ::-1])


def both_sides(*left_parts: MeshPart) -> MeshPart:
    """The parts and their mirror image, welded."""
    left = join(*left_parts)
    right = replace(
        flipped(left),
        positions=left.positions * (-1, 1, 1),
        weights=left.weights[:, _OPPOSITE_ROLES],
        morphs={name: offsets * (-1, 1, 1) for name, offsets in left.morphs.items()},
    )
    return weld(left, right)


def _sum_by_vertex(vertices: Array, values: Array, count: int) -> Array:
    return np.stack([np.bincount(vertices, column, count) for column in values.T], 1)


def relaxed(part: MeshPart, values: Array, strength: Array, passes: int) -> Array:
    """Values (V, C), each drawn towards the mean of its neighbours by `strength` (V,) in every pass."""
    start, end = part.triangles.ravel(), np.roll(part.triangles, 1, 1).ravel()
    neighbours = np.maximum(np.bincount(start, minlength=len(values)), 1)[:, None]
    for _ in range(passes):
        values = mix(values, _sum_by_vertex(start, values[end], len(values)) / neighbours, strength[:, None])
    return values


def vertex_normals(part: MeshPart) -> Array:
    """Unit normals (V, 3): each triangle counts by its angle at the vertex, so thin bands shade evenly."""
    corners = part.positions[part.triangles]
    ahead, behind = np.roll(corners, -1, 1) - corners, np.roll(corners, 1, 1) - corners
    faces = np.cross(ahead[:, 0], behind[:, 0])[:, None]
    areas = np.maximum(np.linalg.norm(faces, axis=-1), 1e-20)
    shares = faces * (np.arctan2(areas, (ahead * behind).sum(-1)) / areas)[..., None]
    total = _sum_by_vertex(part.triangles.ravel(), shares.reshape(-1, 3), len(part.positions))
    return np.asarray(total / np.maximum(np.linalg.norm(total, axis=1, keepdims=True), 1e-20))
