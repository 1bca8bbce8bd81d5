"""Seats for several that must make do with one place: where there is no room for more, or a lock knows only one."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import shapely

from animatricks.core.maths import vec
from animatricks.library.measuring import with_one_seat
from animatricks.library.objects import UNDERFOOT, MeasuredType, ObjectType
from animatricks.library.shapes import bounds, resized_type
from animatricks.scene.data import Location, SceneObject

_TOUCHING = 0.02  # metres by which two things may overlap


def shortened(spec: ObjectType) -> ObjectType:
    """With one place, if it is a model or `shortens_to` that."""
    if isinstance(spec, MeasuredType):
        return with_one_seat(spec)
    _, height, depth = np.ptp(bounds(spec), axis=0).tolist()
    return resized_type(spec, (spec.shortens_to, height, depth)) if spec.shortens_to else spec


def _outline(item: SceneObject, locations: Mapping[str, Location]) -> shapely.Polygon:
    """Its bounds on the floor. Empty for what is not furniture with a place of its own."""
    at = locations[item.at].position if isinstance(item.at, str) and item.at in locations else item.at
    (x0, y0, z0), (x1, y1, z1) = bounds(item.spec)
    if not isinstance(at, tuple) or item.on or item.spec.portable or item.spec.walkable or y1 - y0 < UNDERFOOT:
        return shapely.Polygon()
    own = vec.turn(np.array([(x0, 0, z0), (x1, 0, z0), (x1, 0, z1), (x0, 0, z1)]).T, math.radians(item.facing or 0.0))
    return shapely.Polygon((own + vec.column(at))[::2].T)


def shortened_to_fit(objects: Mapping[str, SceneObject], locations: Mapping[str, Location]) -> dict[str, SceneObject]:
    """One that `shortens_to` a width does so at a place of some furniture, or where that keeps it out of another."""
    result = dict(objects)
    if not (adjustable := [x for x in objects.values() if x.spec.shortens_to and not isinstance(x.spec, MeasuredType)]):
        return result
    outlines = [_outline(item, locations) for item in objects.values()]
    tree, names = shapely.STRtree(outlines), list(objects)
    for item in adjustable:
        short = replace(item, spec=shortened(item.spec))
        whole, middle = (_outline(each, locations).buffer(-_TOUCHING) for each in (item, short))
        # What it stands inside, such as a room's walls, is no neighbour.
        others = (k for k in tree.query(whole, "intersects") if names[k] != item.name)
        if item.at in objects or any(not outlines[k].contains(middle) for k in others):
            result[item.name] = short
    return result
