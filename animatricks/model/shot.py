"""A baked shot: everything in it, sampled on the frame grid."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from animatricks.maths import Array
from animatricks.model.mesh import Model
from animatricks.model.skeleton import Curves, matrices, world_matrices


@dataclass(frozen=True)
class TimedAction:
    actor: str
    action: str
    args: tuple[str | float, ...]
    start: float
    end: float
    directive: str


@dataclass(frozen=True, eq=False)
class Entity:
    """A character, an object or the ground: a node with the scene's name for it, and a model below that node."""

    name: str
    kind: Literal["character", "object", "ground"]
    model: Model
    position: Array  # (3, frames), or (3, 1) when it never moves
    rotation: Array  # (4, frames) or (4, 1)
    scale: float = 1.0
    curves: Curves = field(default_factory=Curves)  # of the model's nodes, one key a frame
    roles: dict[str, int] = field(default_factory=dict)  # a character's joints, or an object's `grip`


@dataclass(frozen=True, eq=False)
class Shot:
    fps: float
    frames: int
    entities: tuple[Entity, ...]
    actions: tuple[TimedAction, ...] = ()

    @property
    def times(self) -> Array:
        return np.arange(self.frames) / self.fps


def placement(entity: Entity) -> Array:
    """(frames or 1, 4, 4)."""
    return matrices(entity.position, entity.rotation, np.full((3, 1), entity.scale))


def entity_matrices(entity: Entity) -> Array:
    """Each node's transform in the world, (nodes, frames, 4, 4), or (nodes, 1, 4, 4) when nothing moves."""
    return world_matrices(entity.model.skeleton, entity.curves, placement(entity))
