"""The floors of a shot whose ground has one above another, so that each can be drawn, or left out, on its own."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from animatricks.core.maths import Array
from animatricks.core.model.mesh import posed_vertices
from animatricks.core.model.shot import Entity, Shot, entity_matrices
from animatricks.core.model.terrain import STOREY

_WIDE = 3.0  # square metres of level ground that make a floor
THICKEST = 0.6  # metres from a floor down to its underside


def first_triangles(entity: Entity) -> Array:
    """(F, 3 corners, 3) in the world, as the shot opens."""
    world = entity_matrices(entity)[:, 0]
    return np.concatenate([np.zeros((0, 3, 3)), *(posed_vertices(m, world)[m.triangles] for m in entity.model.meshes)])


def ground_triangles(shot: Shot) -> Array:
    return np.concatenate([np.zeros((0, 3, 3)), *(first_triangles(x) for x in shot.entities if x.kind == "ground")])


def floor_heights(triangles: Array) -> list[float]:
    """Of the wide, level parts of the ground that are a storey or more apart, from the lowest. There is always one."""
    a, b, c = triangles.swapaxes(0, 1)
    areas = np.cross(b - a, c - a)[:, 1].clip(0) / 2 * (np.ptp(triangles[..., 1], axis=1) < 0.02)
    levels, which = np.unique(a[:, 1].round(1), return_inverse=True)
    floors: list[float] = []
    for level in sorted([0.0, *levels[np.bincount(which, areas) > _WIDE].tolist()]):
        floors += [level + 0.0] if not floors or level - floors[-1] > STOREY + 0.3 else []
    return floors


def storey_of(floors: list[float], heights: Array | float) -> Array:
    """The index of the floor that each height is on or over."""
    return np.asarray((np.searchsorted(floors, np.add(heights, THICKEST)) - 1).clip(0))


def by_storey(ground: Entity) -> list[Entity]:
    """The ground, and each upper floor as an object, which a preview can leave out to see beneath it."""
    floors, world = floor_heights(first_triangles(ground)), entity_matrices(ground)[:, 0]
    if len(floors) == 1:
        return [ground]
    meshes = ground.model.meshes
    storeys = [storey_of(floors, posed_vertices(mesh, world)[mesh.triangles][..., 1].min(1)) for mesh in meshes]
    parts = []
    for index in range(len(floors)):
        own = []
        for mesh, storey in zip(meshes, storeys):
            if len(kept := mesh.triangles[storey == index]):
                # Vertices that are not used would count in its bounds.
                unused = ~np.isin(np.arange(len(mesh.positions)), kept)
                positions = np.where(unused[:, None], mesh.positions[kept[0, 0]], mesh.positions)
                own.append(replace(mesh, positions=positions, triangles=kept))
        parts.append(
            replace(ground, kind="object" if index else "ground", model=replace(ground.model, meshes=tuple(own)))
        )
    return parts
