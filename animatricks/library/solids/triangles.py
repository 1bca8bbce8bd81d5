"""The triangles of each kind of part: closed, facing outwards, smooth where round and crisp where flat.

They are built here for the sake of exact normals. trimesh has no rounded box, and Manifold averages normals from the
faces, which tilts those of its flat sides by 15 degrees.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise, product

import numpy as np

from animatricks.core.maths import Array, Vec2, Vec3, quat
from animatricks.library.solids.parts import Box, Cylinder, Ellipsoid, Lathe, Part, Tube, Wedge

_CREASE = math.cos(math.radians(50))  # a profile that turns more sharply than this gets an edge


@dataclass(frozen=True, eq=False)
class SolidMesh:
    positions: Array  # (V, 3)
    normals: Array  # (V, 3)
    triangles: Array  # (F, 3), anticlockwise from outside


@lru_cache(maxsize=1024)
def part_solids(part: Part) -> tuple[SolidMesh, ...]:
    """The part in its object's space, and its mirror image if it has one."""
    rotation = quat.to_matrix(quat.from_degrees(*part.rotation))
    placed = _transformed(_without_slivers(_shape(part)), np.diag(part.stretch) @ rotation, part.at)
    return (placed, _transformed(placed, np.diag([-1.0, 1, 1]))) if part.mirror else (placed,)


def joined(solids: Sequence[SolidMesh]) -> SolidMesh:
    starts = np.cumsum([0, *(len(solid.positions) for solid in solids)])
    return SolidMesh(
        np.concatenate([solid.positions for solid in solids]),
        np.concatenate([solid.normals for solid in solids]),
        np.concatenate([solid.triangles + start for solid, start in zip(solids, starts)]),
    )


def _shape(part: Part) -> SolidMesh:
    match part:
        case Box():
            return _box(part.size, part.round)
        case Wedge():
            return _wedge(part)
        case Cylinder():
            usual = part.radius if part.shape == "cylinder" else 0.0
            top = usual if part.top_radius is None else part.top_radius
            return _lathe([(part.radius, -part.height / 2), (top, part.height / 2)], part.sides, crease=1.0)
        case Ellipsoid():
            angles = np.linspace(0, np.pi, max(2, part.sides // 4 * 2) + 1)
            ball = _lathe([(round(math.sin(a), 12), -math.cos(a)) for a in angles], part.sides)
            return _transformed(SolidMesh(ball.positions, ball.positions, ball.triangles), np.diag(part.size) / 2)
        case Lathe():
            return _lathe(part.profile, part.sides)
        case Tube():
            return _tube(np.array(part.points), part.radius, part.sides)


def _unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-30))


def _transformed(solid: SolidMesh, matrix: Array, shift: Vec3 = (0, 0, 0)) -> SolidMesh:
    triangles = solid.triangles if np.linalg.det(matrix) > 0 else solid.triangles[:, ::-1]
    return SolidMesh(solid.positions @ matrix.T + shift, _unit(solid.normals @ np.linalg.inv(matrix)), triangles)


def _without_slivers(solid: SolidMesh) -> SolidMesh:
    """Drop the triangles that collapse where a grid meets an axis, and the vertices that only they use."""
    corners = solid.positions[solid.triangles]
    kept = solid.triangles[np.linalg.norm(corners - np.roll(corners, 1, 1), axis=2).min(1) > 1e-10]
    used, triangles = np.unique(kept, return_inverse=True)
    return SolidMesh(solid.positions[used], solid.normals[used], triangles.reshape(-1, 3))


def _grid(positions: Array, normals: Array, *, closed: bool = False) -> SolidMesh:
    """A sheet of (rows, columns, 3) points, whose outside is where along a row × up a column points."""
    index = np.arange(positions.shape[0] * positions.shape[1]).reshape(positions.shape[:2])
    if closed:
        index = np.concatenate([index, index[:, :1]], 1)
    a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]
    triangles = np.stack([a, b, c, a, c, d], -1).reshape(-1, 3)
    return SolidMesh(positions.reshape(-1, 3), np.broadcast_to(normals, positions.shape).reshape(-1, 3), triangles)


def _box(size: Vec3, radius: float) -> SolidMesh:
    """Six grids. With rounded edges, each point is pulled to within `radius` of a smaller box."""
    half = np.array(size) / 2
    radius = min(radius, half.min())
    core = half - radius
    ticks = [[-h, -c, c, h] if radius else [-h, h] for h, c in zip(half, core)]
    faces = []
    for axis, sign in product(range(3), (1, -1)):
        across, up = ((axis + 1) % 3, (axis + 2) % 3)[::sign]
        points = np.zeros((len(ticks[up]), len(ticks[across]), 3))
        points[..., axis] = sign * half[axis]
        points[..., across], points[..., up] = np.meshgrid(ticks[across], ticks[up])
        if radius:
            nearest = np.clip(points, -core, core)
            normals = _unit(points - nearest)
            faces.append(_grid(nearest + radius * normals, normals))
        else:
            faces.append(_grid(points, sign * np.eye(3)[axis]))
    return joined(faces)


def _wedge(part: Wedge) -> SolidMesh:
    box = _box(part.size, 0)
    positions, normals = box.positions.copy(), box.normals.copy()
    _, height, depth = part.size
    positions[(positions[:, 1] > 0) & (positions[:, 2] > 0), 1] = part.front - height / 2
    normals[normals[:, 1] > 0] = _unit(np.array([0, depth, height - part.front]))
    return SolidMesh(positions, normals, box.triangles)


def _lathe(profile: Sequence[Vec2], sides: int, crease: float = _CREASE) -> SolidMesh:
    """One band for each stretch of the profile, which shares normals with its neighbours where they barely turn."""
    ends = [(0.0, profile[0][1]), *profile, (0.0, profile[-1][1])]
    outline = np.array([ends[0], *(point for before, point in pairwise(ends) if point != before)])
    if (outline[:-1, 0] * outline[1:, 1] - outline[1:, 0] * outline[:-1, 1]).sum() < 0:
        outline = outline[::-1]
    steps = np.diff(outline, axis=0)
    outwards = _unit(steps[:, ::-1] * (1, -1))
    angles = np.arange(sides) * (2 * np.pi / sides)

    def turned(pairs: Array) -> Array:
        radii, heights = pairs[:, :1], pairs[:, 1:]
        return np.stack(np.broadcast_arrays(radii * np.sin(angles), heights, radii * np.cos(angles)), -1)

    def normal(band: int, neighbour: int) -> Array:
        smooth = 0 <= neighbour < len(steps) and outwards[band] @ outwards[neighbour] > crease
        # By length, so that a long flat stretch is not bent by the short curve at its end.
        return _unit((steps[band] + steps[neighbour])[::-1] * (1, -1)) if smooth else np.asarray(outwards[band])

    return joined(
        [
            _grid(turned(outline[k : k + 2]), turned(np.stack([normal(k, k - 1), normal(k, k + 1)])), closed=True)
            for k in range(len(steps))
        ]
    )


def _tube(points: Array, radius: float, sides: int) -> SolidMesh:
    """A ring at each point, carried along without twisting, and a flat cap at each end."""
    legs = _unit(np.diff(points, axis=0))
    tangents = [legs[0], *(_unit(a + b) if a @ b > -0.999 else a for a, b in pairwise(legs)), legs[-1]]
    angles = np.arange(sides) * (2 * np.pi / sides)
    ring = np.stack([np.sin(angles), np.zeros(sides), np.cos(angles)])
    rings = []
    for before, tangent in pairwise([np.array([0.0, 1, 0]), *tangents]):
        ring = quat.rotate(quat.between(before, tangent), ring)
        rings.append(ring.T)
    normals = np.stack(rings)
    wall = points[:, None] + radius * normals
    start, end = (np.broadcast_to(points[k], (sides, 3)) for k in (0, -1))
    return joined(
        [
            _grid(np.stack([start, wall[0]]), -legs[0], closed=True),
            _grid(wall, normals, closed=True),
            _grid(np.stack([wall[-1], end]), legs[-1], closed=True),
        ]
    )
