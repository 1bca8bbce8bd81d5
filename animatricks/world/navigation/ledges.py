"""The edges of uneven ground that nobody steps up or down."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import shapely

from animatricks.core.maths import Array
from animatricks.core.model.terrain import RISER, Terrain
from animatricks.world.navigation.floor import Obstacle

_CELL = 0.1  # metres
_MOST_CELLS = 1200  # along one side; a wider ground gets larger cells
_STEEPEST = 1.0  # rise over run


@dataclass(frozen=True, eq=False)
class Grid:
    """The places at which the ground is sampled."""

    x: Array  # (columns, rows)
    z: Array
    cell: float

    @staticmethod
    def over(triangles: Array) -> Grid:
        corners = triangles[..., ::2].reshape(-1, 2)
        cell = max(_CELL, float(np.ptp(corners, axis=0).max()) / _MOST_CELLS)
        # The odd offset keeps the samples off edges that lie on round numbers.
        ends = zip(corners.min(0), corners.max(0))
        x, z = np.meshgrid(*(np.arange(low - 1.37 * cell, high + 2 * cell, cell) for low, high in ends), indexing="ij")
        return Grid(x, z, cell)

    def index(self, x: Array, z: Array) -> tuple[Array, Array]:
        """Of the nearest samples."""
        columns, rows = self.x.shape
        column, row = np.rint((x - self.x[0, 0]) / self.cell), np.rint((z - self.z[0, 0]) / self.cell)
        return column.clip(0, columns - 1).astype(int), row.clip(0, rows - 1).astype(int)

    def edges(self, values: Array, most: float, up_to: float = np.inf) -> Array:
        """Points (2, N) between neighbours whose values differ by more than `most`, and by no more than `up_to`."""
        found = []
        for axis, (across, along) in enumerate([(self.cell, 0.0), (0.0, self.cell)]):
            change = np.abs(np.diff(values, axis=axis))
            at = np.nonzero((change > most) & (change <= up_to))
            found.append(np.array([self.x[at] + across / 2, self.z[at] + along / 2]))
        return np.concatenate(found, 1)

    def jumps(self, heights: Array) -> Array:
        """Points (2, N) where the ground jumps by more than a step, or is too steep."""
        return self.edges(heights, max(RISER[1], _STEEPEST * self.cell))

    def fence(self, points: Array, name: str) -> list[Obstacle]:
        """Thin walls through points (2, N) that are a cell apart."""
        (x, z), half = points, 0.51 * self.cell
        walls = shapely.union_all(shapely.box(x - half, z - half, x + half, z + half)).simplify(0.8 * self.cell)
        return obstacles_from(walls, name)


def drops(terrain: Terrain, name: str) -> list[Obstacle]:
    if not len(terrain.triangles):
        return []
    grid = Grid.over(terrain.triangles)
    return grid.fence(grid.jumps(terrain.heights(grid.x, grid.z)), name)


@lru_cache(maxsize=8)
def steps_in(terrain: Terrain, lowest: float, name: str) -> tuple[Obstacle, ...]:
    """Fences along the risers and kerbs of over `lowest` metres, which people step up and wheels do not."""
    if not len(terrain.triangles):
        return ()
    grid = Grid.over(terrain.triangles)
    heights = terrain.heights(grid.x, grid.z)
    return tuple(grid.fence(grid.edges(heights, lowest * grid.cell / _CELL, RISER[1] * grid.cell / _CELL), name))


def obstacles_from(area: shapely.Geometry, name: str) -> list[Obstacle]:
    pieces = [piece for part in shapely.get_parts(area) if part.area for piece in _without_holes(part)]
    return [Obstacle(name, tuple((x, z) for x, z in piece.exterior.coords[:-1])) for piece in pieces]


def _without_holes(wall: shapely.Polygon) -> list[shapely.Polygon]:
    """A wall that goes right round something, cut open."""
    if not wall.interiors:
        return [] if wall.is_empty else [wall]
    x0, z0, x1, z1 = wall.bounds
    middle = wall.interiors[0].centroid.x
    halves = shapely.intersection(wall, shapely.box([x0, middle], z0, [middle, x1], z1))
    return [piece for part in shapely.get_parts(halves) if part.area for piece in _without_holes(part)]
