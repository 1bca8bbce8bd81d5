"""A body's own skin as convex parts, each bounded by planes in fixed directions (a k-DOP), and its limbs' girth."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from animatricks.animation.idling.profiles import FIGURE
from animatricks.animation.ik import Rig
from animatricks.core.maths import Array, quat, vec
from animatricks.core.model.body import Body

_GRID = np.mgrid[-2:3, -2:3, -2:3].reshape(3, -1)
_NORMALS = vec.unit(_GRID[:, np.gcd.reduce(_GRID) == 1].astype(float)).T  # (98, 3)
# Neighbours overlap, since a coarse mesh leaves a gap between the skin of one joint and the next.
_PARTS = {
    "hips": ("hips", "spine"),
    "spine": ("spine", "chest"),
    "upperChest": ("chest", "upperChest"),
    "leftUpperLeg": ("leftUpperLeg",),
    "rightUpperLeg": ("rightUpperLeg",),
    "head": ("head",),
}
_ROWS = {part: row for row, part in enumerate(_PARTS)}
TORSO = "hips", "spine", "upperChest"


@dataclass(frozen=True)
class Girths:
    """Radii in metres."""

    elbow: float
    wrist: float
    finger: float
    thigh: float
    knee: float
    ankle: float


def _radius(body: Body, role: str, axis: int, usual: float) -> float:
    """About its bone, which runs along an axis. It is kept plausible, since a sleeve or a bag may be in the hull."""
    offsets = np.delete(body.hulls[role] - vec.column(body.joints[role.replace("Calf", "LowerLeg")]), axis, 0)
    radius = float(np.ptp(offsets, axis=1).mean()) / 2 if offsets.size else usual
    return min(max(radius, 0.6 * usual), 1.6 * usual)


@lru_cache(maxsize=256)
def girths(body: Body) -> Girths:
    arm, leg = body.arm / FIGURE.arm, body.leg / FIGURE.leg
    elbow, knee = _radius(body, "leftLowerArm", 0, 0.04 * arm), _radius(body, "leftLowerLeg", 1, 0.058 * leg)
    thigh = (body.marks["leftThigh"][2] - body.marks["leftHamstring"][2]) / 2
    return Girths(elbow, 0.6 * elbow, 0.009 * arm, thigh, knee, 0.7 * knee)


@lru_cache(maxsize=256)
def _reaches(body: Body) -> Array:
    """(parts, 98) how far each part's skin reaches from its joint in each direction."""
    rows = []
    for role, hulls in _PARTS.items():
        joint = vec.column(body.joints[role])
        points = np.concatenate([body.hulls[name] for name in hulls], 1)
        rows.append((_NORMALS @ ((points if points.size else joint) - joint)).max(1))
    return np.array(rows)


@dataclass(frozen=True, eq=False)
class Skin:
    """Of a rig at one instant."""

    planes: Array  # (parts, 98, 4): the inward normal and the offset, so that one product gives a point's depths

    @staticmethod
    def of(rig: Rig) -> Skin:
        matrices = quat.to_matrix(np.concatenate([rig.rotations[role] for role in _PARTS], 1))
        normals = _NORMALS @ matrices.T
        joints = np.array([rig.positions[role] for role in _PARTS])
        offsets = _reaches(rig.body) + (normals @ joints)[..., 0]
        return Skin(np.concatenate([-normals, offsets[..., None]], 2, dtype=np.float32))

    def _within(self, points: Array, parts: Sequence[str]) -> tuple[Array, Array]:
        """Depths (parts, 98, N) behind each plane, and their outward normals."""
        planes, flat = self.planes[[_ROWS[part] for part in parts]], np.ones((4, points.size // 3), np.float32)
        flat[:3] = points.reshape(3, -1)
        return (planes.reshape(-1, 4) @ flat).reshape(len(parts), len(_NORMALS), -1), -planes[..., :3]

    def gaps(self, points: Array, parts: Sequence[str] = tuple(_PARTS)) -> Array:
        """From points (3, ...) to the nearest of the parts; negative inside one."""
        return np.asarray(-self._within(points, parts)[0].min(1).max(0).reshape(points.shape[1:]))

    def way_out(self, points: Array, radii: Array, way: Array, parts: Sequence[str]) -> Array:
        """How far each ball (3, ...) must go along a direction (3,) to lie on the parts; -inf if it misses them."""
        within, normals = self._within(points, parts)
        slopes = (normals @ way)[..., None]
        distances = (within + np.broadcast_to(radii, points.shape[1:]).ravel()) / np.where(slopes == 0, 1e-9, slopes)
        leaves, enters = (
            np.where(slopes >= 0, distances, np.inf).min(1),
            np.where(slopes < 0, distances, -np.inf).max(1),
        )
        return np.asarray(np.where(enters < leaves, leaves, -np.inf).max(0).reshape(points.shape[1:]))
