"""Ground that can be walked both on and under, as a few overlapping levels.

A level is the ground with everything above some height cut away. It has one height at each place, so it has an
ordinary floor plan. The cuts are chosen so that each place to stand is on some level along with all that is round it,
and so neighbouring levels share the stairs between them.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.ndimage import label

from animatricks.core.maths import Array, Vec3
from animatricks.core.model.terrain import RISER, Terrain
from animatricks.library.objects import HEADROOM
from animatricks.world.navigation.floor import Obstacle
from animatricks.world.navigation.ledges import Grid

DROP = "a drop in the ground"
_LOW, _WALL = "a low ceiling", "a wall of the ground model"
_ROOM = HEADROOM - 0.05  # metres, with some allowance for a modeller's rounding
_MARGIN = 0.7  # metres from a cut to the floor below it, and to the ceiling above
_SAME = 0.01  # metres between surfaces that are one
_NEAR = 0.4  # metres by which a point may be off its level's height, as on a stair's edge
_PICKED = 0.5  # metres by which a height may fall short of the floor that it means


@dataclass(frozen=True, eq=False)
class _Surfaces:
    """Every surface at each of some points, sorted by point and then by height. Each point has at least one."""

    point: Array
    height: Array
    ceiling: Array  # the height of the next one up; infinite for the top
    standable: Array
    implied: Array  # whether it is the floor at y = 0 that lies wherever the model has nothing so low

    @staticmethod
    def at(terrain: Terrain, x: Array, z: Array) -> _Surfaces:
        point, height, face = terrain.crossings(x, z)
        a, b, c = terrain.triangles[face].swapaxes(0, 1)
        facing = np.sign(np.cross(b - a, c - a)[:, 1])
        lowest = np.full(np.size(x), np.inf)
        np.minimum.at(lowest, point, height)
        bare = np.flatnonzero(lowest > RISER[0])
        point, height, facing = np.r_[point, bare], np.r_[height, 0.0 * bare], np.r_[facing, 0.0 * bare]
        order = np.lexsort((height, point))
        point, height, facing = point[order], height[order], facing[order]
        firsts = np.flatnonzero(np.r_[True, (np.diff(point) > 0) | (np.diff(height) > _SAME)])
        is_underside, most = np.minimum.reduceat(facing, firsts) < 0, np.maximum.reduceat(facing, firsts)
        point, height = point[firsts], np.maximum.reduceat(height, firsts)
        is_top = np.r_[np.diff(point) > 0, True]
        ceiling = np.where(is_top, np.inf, np.roll(height, -1))
        is_in_solid = is_underside & ~is_top & (np.roll(most, -1) > 0)
        return _Surfaces(
            point, height, ceiling, (ceiling - height >= _ROOM) & ~is_in_solid, ~is_underside & (most == 0)
        )

    def topmost(self, cut: float) -> Array:
        """For each point, the index of its highest surface up to the cut, or else of its lowest."""
        firsts = np.flatnonzero(np.r_[True, np.diff(self.point) > 0])
        return np.asarray(firsts + (np.add.reduceat((self.height <= cut).astype(int), firsts) - 1).clip(0))


@dataclass(frozen=True, eq=False)
class Level:
    terrain: Terrain
    cut: float
    grid: Grid
    heights: Array  # on the grid
    standable: Array
    walls: Array  # (4, N): x, z, and the foot and top, of points along the ground's upright faces

    def has(self, points: Array) -> Array:
        """Which points (3, N), at the height of someone's feet, are on it."""
        return np.asarray(np.abs(self.terrain.heights(points[0], points[2]) - points[1]) < _NEAR)

    def can_stand(self, x: Array, z: Array) -> Array:
        return np.asarray(self.standable[self.grid.index(x, z)])

    @cached_property
    def barriers(self) -> tuple[Obstacle, ...]:
        grid, (x, z, foot, top) = self.grid, self.walls
        corners = [grid.index(x + dx, z + dz) for dx in (-grid.cell, grid.cell) for dz in (-grid.cell, grid.cell)]
        floor = np.max([self.heights[each] for each in corners], 0)
        at = grid.index(*(each[(top > floor + RISER[1] + _SAME) & (foot < floor + _ROOM)] for each in (x, z)))
        return (
            *grid.fence(grid.jumps(np.where(self.standable, self.heights, np.nan)), DROP),
            *grid.fence(grid.edges(self.standable.astype(float), 0.5), _LOW),
            *grid.fence(np.unique(np.array([grid.x[at], grid.z[at]]), axis=1), _WALL),
        )


@dataclass(frozen=True, eq=False)
class Levels:
    terrain: Terrain  # the whole of it
    levels: tuple[Level, ...]  # by rising cut; the last has nothing cut away
    covered: Array  # (2, 2): the least and the greatest x and z of the places that are under others
    prefers_lowest: bool  # for a place that is given no height

    def __getitem__(self, index: int) -> Level:
        return self.levels[index]

    def floor_at(self, x: float, z: float, y: float | None = None) -> float:
        """The height of the floor that a point is on or over. With no `y`, of the usual floor there."""
        own = _Surfaces.at(self.terrain, np.array([x]), np.array([z]))
        floors = own.height[own.standable]
        if y is None:
            return float(floors[0 if self.prefers_lowest else -1])
        return float(floors[max(int(np.searchsorted(floors, y + _PICKED)) - 1, 0)])

    def showing(self, points: Array) -> Array:
        """For each point (3, N) at the height of someone's feet, the lowest level that has it and its surroundings."""
        scores = [each.has(points) * (1 + (points[1] + _MARGIN <= each.cut + _SAME)) for each in self.levels]
        return np.asarray(np.argmax(scores, 0))

    def level_of(self, position: Vec3) -> int:
        return int(self.showing(np.array(position)[:, None])[0])


def find_levels(triangles: Array, has_floor: bool, prefers_lowest: bool) -> Levels | None:
    """None if nobody could stand under any of the triangles (T, 3, 3). With `has_floor`, there is one at y = 0."""
    if np.ptp(np.r_[triangles[..., 1].ravel(), 0.0]) < _ROOM:
        return None
    terrain, grid = Terrain(triangles, layered=True), Grid.over(triangles)
    own = _Surfaces.at(terrain, grid.x, grid.z)
    # The floor under a hill is shut in by the hill's foot.
    open_floor = np.zeros(grid.x.shape, bool)
    open_floor.flat[own.point[own.implied & own.standable]] = True
    regions = label(open_floor)[0].ravel()
    under_the_sky = np.unique(regions[own.point[own.implied & (own.ceiling == np.inf)]])
    is_open = np.isin(regions[own.point], under_the_sky) & (has_floor | (own.ceiling == np.inf))
    standable = own.standable & (~own.implied | is_open)
    if not (covered := standable & (own.ceiling < np.inf)).any():
        return None
    walls, levels = _upright_faces(triangles, grid.cell), []
    for cut in _cuts(own.height[covered] + _MARGIN, own.ceiling[covered] - _MARGIN):
        top = own.topmost(cut).reshape(grid.x.shape)
        levels.append(Level(terrain.below(cut), cut, grid, own.height[top], standable[top], walls))
    places = np.array([grid.x.flat[own.point[covered]], grid.z.flat[own.point[covered]]])
    bounds = np.array([places.min(1), places.max(1)])
    return Levels(terrain, tuple(levels), bounds, prefers_lowest)


def _cuts(lows: Array, highs: Array) -> list[float]:
    """The fewest heights such that each range holds one, and then infinity."""
    cuts: list[float] = []
    while len(highs):
        cuts.append(float(highs.min()))
        lows, highs = lows[lows > cuts[-1]], highs[lows > cuts[-1]]
    return [*cuts, math.inf]


def _upright_faces(triangles: Array, cell: float) -> Array:
    """(4, N): x and z of points along them, half a cell apart, and the heights of the face's foot and top at each."""
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    across = np.hypot(normals[:, 0], normals[:, 2])
    upright = (np.abs(normals[:, 1]) < 0.1 * across) & (np.ptp(triangles[..., 1], axis=1) > _SAME)
    faces, along = triangles[upright], np.c_[normals[:, 2], -normals[:, 0]][upright] / across[upright, None]
    offsets = np.einsum("fcd,fd->fc", faces[..., ::2] - faces[:, :1, ::2], along)
    counts = (2 * np.ptp(offsets, axis=1) / cell).astype(int) + 2
    face = np.arange(len(faces)).repeat(counts)
    shares = (np.arange(len(face)) - (counts.cumsum() - counts)[face] + 0.5) / counts[face]
    metres = offsets.min(1)[face] + shares * np.ptp(offsets, axis=1)[face]
    start, end = offsets[face], np.roll(offsets, -1, 1)[face]
    on_edges = (metres[:, None] - start) / np.where(np.abs(end - start) > 1e-9, end - start, 1e-9)
    heights = faces[face, :, 1] + on_edges * (np.roll(faces[..., 1], -1, 1) - faces[..., 1])[face]
    meets = (on_edges >= 0) & (on_edges <= 1)
    x, z = (faces[face, 0, ::2] + metres[:, None] * along[face]).T
    return np.array([x, z, np.where(meets, heights, np.inf).min(1), np.where(meets, heights, -np.inf).max(1)])
