"""The edges of uneven ground that nobody steps up or down."""

from __future__ import annotations

import numpy as np
import shapely

from animatricks.core.model.terrain import RISER, Terrain
from animatricks.world.navigation.floor import Obstacle

_CELL = 0.1  # metres
_MOST_CELLS = 1200  # along one side; a wider ground gets larger cells
_STEEPEST = 1.0  # rise over run


def drops(terrain: Terrain, name: str) -> list[Obstacle]:
    """Thin walls wherever the ground jumps by more than a step, or is too steep."""
    corners = terrain.triangles[..., ::2].reshape(-1, 2)
    if not len(corners):
        return []
    cell = max(_CELL, float(np.ptp(corners, axis=0).max()) / _MOST_CELLS)
    # The odd offset keeps the samples off edges that lie on round numbers.
    axes = (np.arange(low - 1.37 * cell, high + 2 * cell, cell) for low, high in zip(corners.min(0), corners.max(0)))
    x, z = np.meshgrid(*axes, indexing="ij")
    heights, boxes = terrain.heights(x, z), []
    for axis, (across, along) in enumerate([(cell, 0.0), (0.0, cell)]):
        at = np.nonzero(np.abs(np.diff(heights, axis=axis)) > max(RISER[1], _STEEPEST * cell))
        middle_x, middle_z, half = x[at] + across / 2, z[at] + along / 2, 0.51 * cell
        boxes.append(shapely.box(middle_x - half, middle_z - half, middle_x + half, middle_z + half))
    walls = shapely.get_parts(shapely.union_all(np.concatenate(boxes)).simplify(0.8 * cell))
    pieces = [piece for wall in walls for piece in _without_holes(wall)]
    return [Obstacle(name, tuple((x, z) for x, z in piece.exterior.coords[:-1])) for piece in pieces]


def _without_holes(wall: shapely.Polygon) -> list[shapely.Polygon]:
    """A wall that goes right round something, cut open."""
    if not wall.interiors:
        return [] if wall.is_empty else [wall]
    x0, z0, x1, z1 = wall.bounds
    middle = wall.interiors[0].centroid.x
    halves = shapely.intersection(wall, shapely.box([x0, middle], z0, [middle, x1], z1))
    return [piece for part in shapely.get_parts(halves) if part.area for piece in _without_holes(part)]
