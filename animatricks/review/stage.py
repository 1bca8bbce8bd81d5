"""A shot's meshes as one list of triangles, ready to be drawn at chosen frames."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from animatricks.core.maths import Array
from animatricks.core.model.mesh import Mesh, colour_coordinates
from animatricks.core.model.shot import Entity, Shot
from animatricks.review.posing import PosedEntity, join
from animatricks.review.raster import Raster, rasterise
from animatricks.review.storeys import THICKEST, by_storey, floor_heights, ground_triangles, storey_of
from animatricks.review.textures import Atlas

_FLAT = 0.002  # metres
_OVERHEAD = 2.0  # metres, that a ceiling is high and wide at least
_ALPHA_CUTOFF = 0.5


def _is_ceiling(entity: Entity, floors: list[float]) -> bool:
    """It would hide the room and put it in shadow."""
    if entity.kind != "object" or entity.position.shape[1] > 1 or not entity.model.meshes:
        return False
    points = PosedEntity(entity, [0]).vertices(0)
    if not points.size or np.ptp(points[::2], axis=1).min() <= _OVERHEAD:
        return False
    return bool(points[1].min() > floors[storey_of(floors, points[1].min() + 0.05 - THICKEST)] + _OVERHEAD)


def _is_floor(ground: Entity) -> bool:
    """Ground that is a sheet at y = 0, or a slab whose top is there."""
    if ground.kind != "ground":
        return False
    track = PosedEntity(ground, [0])
    points, triangles = track.vertices(0), track.triangles()
    a, b, c = (points[:, corner] for corner in triangles)
    upward = np.cross(b - a, c - a, axis=0)[1] > 1e-9
    return bool((points[1] < _FLAT).all() and (points[1, triangles[:, upward]] > -_FLAT).all())


def _colours(mesh: Mesh) -> Array:
    own = np.ones_like(mesh.positions) if mesh.colours is None else mesh.colours
    return np.asarray((own * mesh.material.colour[:3]).T)


class Stage:
    """What stays the same from frame to frame. Vertex arrays are component-major."""

    def __init__(self, shot: Shot, frames: Sequence[int]) -> None:
        floors = floor_heights(ground_triangles(shot))
        drawn = (each for each in shot.entities if not (_is_floor(each) or _is_ceiling(each, floors)))
        self.entities = [part for each in drawn for part in (by_storey(each) if each.kind == "ground" else [each])]
        self.tracks = [PosedEntity(entity, frames) for entity in self.entities]
        self.is_ground: Array = np.array([entity.kind == "ground" for entity in self.entities], bool)
        self._still = {track: (track.vertices(0), track.normals(0)) for track in self.tracks if not track.moves}

        firsts = np.cumsum([0] + [sum(len(mesh.positions) for mesh in track.meshes) for track in self.tracks])
        parts = [track.triangles() + first for track, first in zip(self.tracks, firsts)]
        self.triangles: Array = np.ascontiguousarray(np.concatenate([np.empty((3, 0), np.int64), *parts], 1))
        self.vertex_ranges = [slice(first, after) for first, after in pairwise(firsts)]  # by entity
        self.owners: Array = np.arange(len(parts)).repeat([part.shape[1] for part in parts])  # (F,) entity

        meshes = [mesh for track in self.tracks for mesh in track.meshes]
        materials = [mesh.material for mesh in meshes]
        self.materials: Array = np.arange(len(meshes)).repeat([len(mesh.triangles) for mesh in meshes])  # (F,)
        self.colours = join([_colours(mesh) for mesh in meshes])
        self.uvs = join([colour_coordinates(mesh).T for mesh in meshes], 2)
        self.atlas = Atlas(materials)
        self.roughness: Array = np.array([material.roughness for material in materials], np.float32)
        self.opacity: Array = np.array([material.colour[3] for material in materials])
        self.cutoff: Array = np.array([x.alpha_cutoff if x.alpha_mode == "MASK" else _ALPHA_CUTOFF for x in materials])
        self.two_sided: Array = np.array([material.double_sided for material in materials], bool)[self.materials]
        self.cut: Array = np.array([material.alpha_mode != "OPAQUE" for material in materials], bool)[self.materials]

    def at(self, index: int) -> Instant:
        """At one place in the list of frames."""
        posed = [self._still.get(track) or (track.vertices(index), track.normals(index)) for track in self.tracks]
        points, normals = join([each[0] for each in posed]), join([each[1] for each in posed])
        in_sight = np.array([track.visible[index] for track in self.tracks], bool)
        return Instant(self, points, normals, np.flatnonzero(in_sight[self.owners]))


@dataclass(frozen=True, eq=False)
class Instant:
    stage: Stage
    points: Array  # (3, V)
    normals: Array  # (3, V)
    shown: Array  # triangles

    def bounds(self) -> tuple[Array, Array]:
        """Each entity's lowest and highest corner, both (3, entities)."""
        own = [
            self.points[:, part] if part.stop > part.start else np.zeros((3, 1)) for part in self.stage.vertex_ranges
        ]
        return np.array([each.min(1) for each in own]).T, np.array([each.max(1) for each in own]).T

    def without(self, entities: Collection[int]) -> Instant:
        kept = ~np.isin(self.stage.owners[self.shown], list(entities))
        return Instant(self.stage, self.points, self.normals, self.shown[kept])

    def draw(self, projected: Array, size: tuple[int, int], near: float = 0.0, nearness: Array | None = None) -> Raster:
        """The raster's triangles index `shown`. Orthographic views, which serve for shadows, see both sides."""
        stage = self.stage
        return rasterise(
            projected,
            stage.triangles.take(self.shown, 1),
            size,
            nearness=nearness,
            near=near,
            two_sided=True if nearness is not None else stage.two_sided[self.shown],
            cut=stage.cut[self.shown],
            cutout=self._is_opaque,
        )

    def _is_opaque(self, triangles: Array, weights: Array) -> Array:
        stage, triangles = self.stage, self.shown[triangles]
        materials, uvs = stage.materials[triangles], blend(stage.uvs, stage.triangles.take(triangles, 1), weights)
        return np.asarray(stage.atlas.alpha(materials, uvs) * stage.opacity[materials] >= stage.cutoff[materials])


def blend(values: Array, corners: Array, weights: Array) -> Array:
    """Vertex values (C, V) inside triangles, given their corners and the corners' weights, both (3, N)."""
    total = values.take(corners[0], 1) * weights[0]
    for corner, weight in zip(corners[1:], weights[1:]):
        total += values.take(corner, 1) * weight
    return np.asarray(total)
