"""The mesh of a thing, for hands to be fitted to."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from animatricks.animation.grasping import Surface
from animatricks.animation.ik import Frame
from animatricks.core.maths import quat, vec
from animatricks.library.objects import ObjectType
from animatricks.library.shapes import object_model
from animatricks.world.things import Thing

_PALM = 0.028  # metres round the palm's centre that bear on a thing
_SKIN = 0.003  # metres left between them
_FURTHEST = 0.035  # metres that a palm is moved to meet the mesh


@dataclass(frozen=True)
class _Shape:
    """A type by its identity, so that all things of one type share a Surface."""

    identity: int
    joint: str | None
    kind: ObjectType = field(compare=False)


def surface_of(thing: Thing, joint: str | None = None) -> Surface:
    """Of the thing without its moving parts, or of one of those; each in its own space."""
    return _surface(_Shape(id(thing.spec), joint, thing.spec))


@lru_cache(maxsize=256)
def _surface(shape: _Shape) -> Surface:
    model = object_model(shape.kind)
    node = 1 + list(shape.kind.joints).index(shape.joint) if shape.joint else 0
    faces = [mesh.positions[mesh.triangles] for mesh in model.meshes if mesh.node == node]
    return Surface(np.concatenate(faces).astype(float) if faces else np.zeros((1, 3, 3)))


def on_surface(surface: Surface, palms: Frame) -> Frame:
    """Palms (3, N), (4, N) in a thing's space, each moved along its own normal until it lies on the mesh."""
    x, y, z = quat.rotate(quat.inverse(palms[1])[..., None], surface.points[:, None] - palms[0][..., None])
    tops = np.where(np.hypot(x, z) < _PALM, y, -np.inf).max(1) + _SKIN
    shifts = np.where(np.isfinite(tops), tops.clip(-_FURTHEST, None), 0.0)
    return palms[0] + quat.rotate(palms[1], vec.Y) * shifts, palms[1]
