"""The height of the ground, and feet that slide on it or sink into it."""

from __future__ import annotations

import numpy as np

from animatricks.core.maths import Array
from animatricks.core.model.shot import Shot
from animatricks.core.model.terrain import STOREY, Terrain
from animatricks.review.checks.figure import Figure
from animatricks.review.checks.findings import Finding, Rule, runs
from animatricks.review.checks.geometry import dot, norm
from animatricks.review.posing import PosedEntity
from animatricks.review.raster import rasterise

SKATE = Rule("skate", "{} slides on the ground", 0.02)
SUNK = Rule("penetration", "{} is below the {}", 0.01)
_TOUCHING = 0.006  # metres above the ground
_CREEP = 0.02  # m/s: anything slower is standing still
_LANDING = 0.05  # m/s: a foot that falls or rises faster is not yet planted, or no longer
_CELLS = 2048
_DEEPEST = 0.15  # metres: what is further under a floor is on the level below, if there is room for one


class ShotGround:
    """The surface of the shot's ground that is under a point. Where there is none, a floor at y = 0."""

    def __init__(self, shot: Shot) -> None:
        tracks = [PosedEntity(entity, [0]) for entity in shot.entities if entity.kind == "ground"]
        corners = np.concatenate([np.empty((0, 3, 3)), *(each.vertices(0).T[each.triangles().T] for each in tracks)])
        normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        facing_up = normals[:, 1] > 1e-9
        corners, normals = corners[facing_up], normals[facing_up] / normals[facing_up, 1:2]
        self._level = float(corners[0, 0, 1]) if len(corners) else 0.0
        self._cells: Array | None = None
        self._storeys = Terrain(corners) if np.ptp(np.r_[corners[..., 1].ravel(), 0.0]) > STOREY else None
        if len(corners) and np.ptp(corners[..., 1]) > 1e-4:
            # A view from above tells which triangle lies under a point; its plane then gives the exact height.
            points = corners.reshape(-1, 3)
            self._corner, self._cell = points[:, ::2].min(0), np.ptp(points[:, ::2], axis=0) / _CELLS
            plan = np.c_[(points[:, ::2] - self._corner) / self._cell, np.ones(len(points))].T
            triangles = np.arange(len(points)).reshape(-1, 3).T
            raster = rasterise(plan, triangles, (_CELLS, _CELLS), nearness=points[:, 1] - points[:, 1].min() + 1)
            self._cells = np.full(_CELLS**2, -1)
            self._cells[raster.keys > 0] = raster.triangles_at(np.flatnonzero(raster.keys))
            self._planes = np.vstack([np.c_[normals, dot(normals, corners[:, 0])], (0, 1, 0, 0)])

    def clearance(self, points: Array) -> Array:
        """The heights of (..., 3) above the ground."""
        if self._cells is None:
            return np.asarray(points[..., 1] - self._level)
        cell = ((points[..., ::2] - self._corner) // self._cell).astype(int)
        on_it = ((cell >= 0) & (cell < _CELLS)).all(-1)
        planes = self._planes[np.where(on_it, self._cells.take(cell @ (1, _CELLS), mode="clip"), -1)]
        heights = np.asarray(dot(points, planes[..., :3]) - planes[..., 3])
        if self._storeys and (beneath := heights < -_DEEPEST).any():
            heights[beneath] = _over_lower_floors(self._storeys, points[beneath])
        return heights


def _over_lower_floors(terrain: Terrain, points: Array) -> Array:
    """The heights of (N, 3), which are under the top of the ground, over the nearest floor that has headroom."""
    x, y, z = points.T
    point, levels, _ = terrain.crossings(x, z)
    floor, above = np.full(len(y), -np.inf), np.full(len(y), np.inf)
    is_lower = levels <= y[point] + _DEEPEST
    np.maximum.at(floor, point[is_lower], levels[is_lower])
    np.minimum.at(above, point[~is_lower], levels[~is_lower])
    floor = np.where(np.isfinite(floor), floor, 0.0)
    return np.asarray(y - np.where(above - floor > STOREY, floor, above))


def skate(figure: Figure, ground: ShotGround, fps: float) -> list[Finding]:
    """A foot slides only if all of it that touches does: it may roll, and pivot on heel or ball."""
    found = []
    for foot in (role for role in figure.joints if role.endswith("Foot")):
        sole = figure.skin[:, figure.points_of({foot, foot.removesuffix("Foot") + "Toes"}.__contains__)]
        heights = ground.clearance(sole)
        down, level = heights < _TOUCHING, np.abs(np.diff(heights.min(1, initial=1))) < _LANDING / fps
        stays_down = down[1:] & down[:-1] & level[:, None]
        steps = np.hypot(np.diff(sole[..., 0], axis=0), np.diff(sole[..., 2], axis=0))
        slips = np.where(stays_down, steps, np.inf).min(1, initial=np.inf)
        if len(some := np.flatnonzero(np.isfinite(slips) & (slips > _CREEP / fps))):
            # A pivot may lie between the sampled points.
            moves = (sole[some + 1] - sole[some])[..., ::2] * stays_down[some, :, None]
            slips[some] = np.minimum(slips[some], norm(moves.sum(1)) / stays_down[some].sum(1))
        slips = np.r_[0, np.where(np.isfinite(slips), slips, 0)]
        for run in runs(slips > _CREEP / fps):
            if (size := slips[run].sum()) > SKATE.limit:
                found.append(SKATE.finding(figure.name, (foot,), run, run.start + int(slips[run].argmax()), size))
    return found


def below_ground(figure: Figure, ground: ShotGround) -> list[Finding]:
    depths = -ground.clearance(figure.skin)
    return [
        SUNK.finding(figure.name, (figure.roles[depths[frame].argmax()], "ground"), run, frame, size)
        for run, frame, size in SUNK.breaches(depths.max(1, initial=0))
    ]
