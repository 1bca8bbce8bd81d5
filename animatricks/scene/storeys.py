"""What a scene says about levels: which places are given a height, and which parts of a set are upper floors."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from animatricks.core.maths import Array, Vec3
from animatricks.core.model.mesh import Mesh
from animatricks.core.model.terrain import Terrain
from animatricks.library.documents import SourceDocument
from animatricks.library.measuring import corners, moved
from animatricks.library.objects import HEADROOM, MeasuredType
from animatricks.scene.data import SceneObject

OBSTACLE = "obstacle"  # the type of whatever no pattern matches in a set
_ON_IT = 0.3  # metres between a place and the floor that it is on
_TREAD = 0.22  # metres: the top of a wall or a rail is narrower


def with_heights(document: SourceDocument) -> frozenset[str]:
    """The names, in lower case, whose places are written as [x, y, z]. Once read, [x, z] looks like [x, 0, z]."""
    data = document.data if isinstance(document.data, dict) else {}
    places = list((data.get("locations") or {}).items())
    entries = (entry for key in ("objects", "characters") for entry in (data.get(key) or {}).items())
    places += [(name, entry.get("at")) for name, entry in entries if isinstance(entry, dict)]
    return frozenset(str(name).lower() for name, at in places if isinstance(at, list) and len(at) == 3)


def is_on_top(meshes: Sequence[Mesh], place: Vec3 | Array) -> bool:
    """Whether a place is on the meshes, with headroom. A lamp just under a ceiling is not."""
    if not meshes:
        return False
    x, y, z = place
    heights = Terrain(corners(meshes)).crossings(np.array([x]), np.array([z]))[1] - y
    heights = heights[(heights > -_ON_IT) & (heights < HEADROOM - _ON_IT)]
    return bool(len(heights) and heights.max() < 0.05)


def with_upper_floors(objects: dict[str, SceneObject], places: Iterable[object]) -> dict[str, SceneObject]:
    """If anything is placed on top of a set's untyped meshes, overhead, all that have a top to tread on are ground."""
    high = [place for place in places if isinstance(place, tuple) and place[1] >= HEADROOM]
    untyped = {
        name: moved(item.spec.shape.meshes, item.at)
        for name, item in objects.items()
        if high and isinstance(item.spec, MeasuredType) and isinstance(item.at, tuple) and item.type == OBSTACLE
    }
    floors = {name: meshes for name, meshes in untyped.items() if _has_tread(corners(meshes))}
    own = {objects[name].at for name in untyped}  # a ceiling that rests on a wall is no sign of an upper floor
    meshes = [mesh for each in floors.values() for mesh in each]
    if not any(is_on_top(meshes, place) for place in high if place not in own):
        return objects
    walkable = {"walkable": True}
    return objects | {x: replace(objects[x], spec=objects[x].spec.model_copy(update=walkable)) for x in floors}


def _has_tread(triangles: Array) -> bool:
    a, b, c = triangles.swapaxes(0, 1)
    normals = np.cross(b - a, c - a)
    longest = np.linalg.norm((triangles - np.roll(triangles, 1, 1))[..., ::2], axis=2).max(1)
    is_gentle = np.abs(normals[:, 1]) >= np.hypot(normals[:, 0], normals[:, 2])
    # Twice a triangle's area over its longest side is its width. A floor in small triangles shows by its whole area.
    wide = np.abs(normals[:, 1]) > 0.9 * _TREAD * longest
    area, extent = np.abs(normals[is_gentle, 1]).sum() / 2, np.ptp(triangles[..., ::2], axis=(0, 1))
    return bool((is_gentle & wide).any() or (extent.min() > 2 * _TREAD and area > 0.5 * extent.prod()))
