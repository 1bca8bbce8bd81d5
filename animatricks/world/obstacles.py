"""The floor that a thing keeps people out of."""

from __future__ import annotations

import math
from functools import lru_cache
from itertools import product

import numpy as np
import shapely

from animatricks.animation.ik import compose
from animatricks.animation.timeline import Place
from animatricks.core.maths import Vec2, quat, vec
from animatricks.core.model.terrain import STOREY, Terrain
from animatricks.library.measuring import corners, footprint
from animatricks.library.objects import HEADROOM, SIT, UNDERFOOT, MeasuredType
from animatricks.library.shapes import fixed_triangles
from animatricks.world.graph import as_frame
from animatricks.world.navigation import Obstacle, obstacles_from
from animatricks.world.things import Thing

_FEET = 0.4  # metres ahead of a seat's `at`
_SAMPLED = 0.15  # metres between the places at which the ground under a thing is looked at


def _is_walked_into(thing: Thing) -> bool:
    """Whether a sitter's feet are within its bounds, as they are at a corner sofa or under a swing's frame."""
    seats = [slot for slot in thing.slots.values() if slot.use == SIT] if thing.is_shared else []
    feet = (vec.turn((0.0, 0.0, _FEET), math.radians(slot.facing or 0.0)) + slot.at for slot in seats)
    return any(((thing.bounds[0] < each) & (each < thing.bounds[1]))[::2].all() for each in feet)


@lru_cache(maxsize=4096)
def _footprint(thing: Thing, level: float) -> tuple[tuple[Vec2, ...], ...]:
    """In its own space, when it stands at this height: a rectangle, or a large model's true outlines."""
    is_entered = thing.has_door or _is_walked_into(thing)
    low, high = thing.boxes if thing.has_door else thing.all_boxes
    blocking = (low[1] + level < HEADROOM) & (high[1] + level > UNDERFOOT)
    if not blocking.any():
        return ()
    if isinstance(thing.spec, MeasuredType) and (is_entered or not (thing.spec.seats or thing.spec.portable)):
        return footprint(fixed_triangles(thing.spec) if thing.has_door else corners(thing.spec.shape.meshes), level)
    low, high = low[:, blocking], high[:, blocking]
    boxes = zip(low.T, high.T) if thing.spec.hollow or is_entered else [(low.min(1), high.max(1))]
    return tuple(((x0, z0), (x1, z0), (x1, z1), (x0, z1)) for (x0, _, z0), (x1, _, z1) in boxes)


@lru_cache(maxsize=8192)
def obstacles_of(thing: Thing, place: Place, terrain: Terrain | None) -> tuple[Obstacle, ...]:
    if terrain and terrain.layered:
        return _obstacles_on_a_level(thing, place, terrain)
    return _outlines(thing, place, terrain.under(place.position) if terrain else 0.0)


def _obstacles_on_a_level(thing: Thing, place: Place, terrain: Terrain) -> tuple[Obstacle, ...]:
    """A wall that runs from the open floor to under a gallery is only partly in the way on the gallery's level."""
    low, high = thing.bounds
    box = compose(as_frame(place), (np.array(list(product(*zip(low, high)))).T, quat.identity(1)))[0][::2]
    cell = max(_SAMPLED, float(np.ptp(box, axis=1).max()) / 200)
    x, z = np.meshgrid(*(np.arange(row.min(), row.max() + cell, cell) for row in box))
    heights, found = terrain.heights(x, z), list[Obstacle]()
    bands = (heights - heights.min()) // STOREY
    for band in np.unique(bands):
        inside = bands == band
        outlines = _outlines(thing, place, float(np.median(heights[inside])))
        if outlines and not inside.all():
            cells = shapely.box(*(each[inside] + side * cell for side in (-0.51, 0.51) for each in (x, z)))
            whole = shapely.union_all([shapely.make_valid(shapely.Polygon(each.outline)) for each in outlines])
            outlines = tuple(obstacles_from((whole & shapely.union_all(cells)).simplify(0.01), thing.name))
        found += outlines
    return tuple(found)


def _outlines(thing: Thing, place: Place, ground: float) -> tuple[Obstacle, ...]:
    level = place.position[1] - ground
    if thing.part:  # which may be tilted
        points = compose(as_frame(place), (np.reshape(np.meshgrid(*thing.part.slab.T), (3, -1)), quat.identity(1)))[0]
        hull = shapely.MultiPoint(points[::2].T.astype(float).round(4)).convex_hull.buffer(1e-3, 1, join_style="mitre")
        blocks = points[1].min() - ground < HEADROOM and points[1].max() - ground > UNDERFOOT
        return (Obstacle(thing.name.rpartition("/")[0], tuple(hull.exterior.coords[:-1])),) if blocks else ()
    own = (np.array(outline).T for outline in _footprint(thing, round(level, 3)))
    placed = (compose(as_frame(place), (vec.stack(x, 0.0, z), quat.identity(1)))[0] for x, z in own)
    outlines = (points[::2].T.astype(float).round(4).tolist() for points in placed)
    return tuple(Obstacle(thing.name, tuple(map(tuple, outline))) for outline in outlines)
