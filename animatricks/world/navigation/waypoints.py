"""Places where a route may turn. All results are (N, 2), and may hold points that are not free."""

from __future__ import annotations

import numpy as np
import shapely
from shapely import Geometry

from animatricks.core.maths import Array
from animatricks.world.navigation.floor import Floor, lengths, sides

_MARGIN = 1.02  # keeps legs between waypoints off the edge of the space that they skirt
_MITRE_LIMIT = 1.6  # distances; a sharper corner gets two points
_HALF = 0.499  # less rounding
_DETAIL = 0.02  # metres: smaller bumps in an outline get no waypoint
_STEPS_OUT = np.array([0.45, 0.7, 1.0, 1.4, 2.0, 3.0])  # metres
_DIRECTIONS = 12


def outer_corners(areas: Geometry | Array) -> Array:
    points, before, after = sides(areas)
    into, out = points - before, after - points
    return np.asarray(points[into[:, 0] * out[:, 1] > into[:, 1] * out[:, 0]])


def corners(floor: Floor, distance: float) -> Array:
    """One point off each corner, from which both of its sides are passed at `distance`."""
    grown = shapely.buffer(floor.shapes, distance * _MARGIN, join_style="mitre", mitre_limit=_MITRE_LIMIT)
    return outer_corners(shapely.simplify(grown, _DETAIL))


def gates(floor: Floor, radius: float, comfort: float) -> Array:
    """A point before and one behind the middle of each narrow gap, so that it is passed squarely."""
    if not floor.names:
        return np.empty((0, 2))
    points, _, after = sides(floor.solid)
    walls, posts = shapely.linestrings(np.stack([points, after], 1)), shapely.points(outer_corners(floor.solid))
    post, wall = shapely.STRtree(walls).query(posts, "dwithin", 2 * comfort * _MARGIN)
    spans = shapely.get_coordinates(shapely.shortest_line(posts[post], walls[wall])).reshape(-1, 2, 2)
    spans = spans[lengths(spans[:, 1] - spans[:, 0]) >= 2 * radius]
    middles, across = spans.mean(1), spans[:, 1] - spans[:, 0]
    widths = lengths(across)
    narrowest = floor.clearance(middles) > _HALF * widths  # nothing is nearer to its middle than its own ends
    along = across[narrowest, ::-1] * (comfort, -comfort) / widths[narrowest, None]
    return np.concatenate([middles[narrowest] + along, middles[narrowest] - along])


def steps_out(floor: Floor, point: Array, radius: float) -> Array:
    """The first free place in each direction from a tight spot. Directions start square to the nearest obstacle."""
    link = shapely.get_coordinates(shapely.shortest_line(floor.boundary, shapely.Point(point)))
    away = link[1] - link[0]
    angles = np.arctan2(away[1], away[0]) + np.arange(_DIRECTIONS) * 2 * np.pi / _DIRECTIONS
    places = point + np.stack([np.cos(angles), np.sin(angles)], 1)[:, None] * _STEPS_OUT[:, None]
    free = floor.clearance(places.reshape(-1, 2)).reshape(places.shape[:2]) > radius * _MARGIN
    return np.asarray(places[free & (free.cumsum(1) == 1)])
