"""A baked shot: everything in it, sampled on the frame grid."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, TypeVar

import numpy as np

from animatricks.core.maths import Array, Vec3
from animatricks.core.model.mesh import Model
from animatricks.core.model.skeleton import Curves, matrices, node_matrices, world_matrices

FILM_BACK = 36.0, 20.25  # millimetres: full frame, at 16:9
_Key = TypeVar("_Key")


@dataclass(frozen=True)
class TimedAction:
    actor: str
    action: str
    args: tuple[str | float, ...]
    start: float
    end: float
    directive: str
    physics: tuple[str, ...] = ()  # each controller that had the body, and how it fared
    interrupted: bool = False  # it was broken off before it had its effect
    manner: tuple[str, ...] = ()  # the styles that its directive gave it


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
    visible: Array | None = None  # (frames,) of bool; None when it is always in sight


@dataclass(frozen=True)
class Window:
    """The part of a scene that a shot shows, in frames. Pre-roll comes before the first handle."""

    name: str
    start: int  # the scene's frame at the cut, counting from 0
    length: int
    first_frame: int = 1001  # the number that this frame has in the shot
    handles: int = 0  # at each end
    pre_roll: int = 0

    @property
    def lead(self) -> int:
        return self.handles + self.pre_roll

    @property
    def scene_frames(self) -> range:
        return range(self.start - self.lead, self.start + self.length + self.handles)


@dataclass(frozen=True)
class Camera:
    position: Vec3
    target: Vec3
    lens: float  # millimetres of focal length, on a FILM_BACK


@dataclass(frozen=True, eq=False)
class Shot:
    fps: float
    frames: int
    entities: tuple[Entity, ...]
    actions: tuple[TimedAction, ...] = ()
    window: Window | None = None  # None for a whole scene
    camera: Camera | None = None
    inputs: frozenset[str] = frozenset()  # the files that it was made from, which it must never be written over

    @property
    def times(self) -> Array:
        return np.arange(self.frames) / self.fps


def with_curves(entity: Entity, change: Callable[[Array], Array]) -> Entity:
    """Each curve (..., frames) changed. What never moves keeps its one key."""

    def each(values: Array) -> Array:
        return values if values.shape[-1] == 1 else change(values)

    def every(curves: Mapping[_Key, Array]) -> dict[_Key, Array]:
        return {key: each(values) for key, values in curves.items()}

    old = entity.curves
    curves = Curves(every(old.translations), every(old.rotations), every(old.scales), every(old.morphs))
    # Between two frames it is as at the earlier, so the frame numbers are what is changed.
    visible = entity.visible
    if visible is not None:
        visible = visible[(each(np.arange(len(visible), dtype=float)[None])[0] + 1e-6).astype(int)]
    position, rotation = each(entity.position), each(entity.rotation)
    return with_visibility(replace(entity, position=position, rotation=rotation, curves=curves), visible)


def with_visibility(entity: Entity, visible: Array | None) -> Entity:
    return replace(entity, visible=None if visible is None or visible.all() else visible)


def visibility(entity: Entity, frames: int) -> Array:
    """Whether it is in sight at each frame, (frames,)."""
    return np.broadcast_to(True if entity.visible is None else entity.visible, frames)


def at_frames(entity: Entity, frames: Sequence[int]) -> Entity:
    """With only these frames. One before the first is the first, and one past the last is the last."""
    index = np.asarray(frames, int)
    return with_curves(entity, lambda values: values.take(index, -1, mode="clip"))


def placement(entity: Entity) -> Array:
    """(frames or 1, 4, 4)."""
    return matrices(entity.position, entity.rotation, np.full((3, 1), entity.scale))


def entity_matrices(entity: Entity) -> Array:
    """Each node's transform in the world, (nodes, frames, 4, 4), or (nodes, 1, 4, 4) when nothing moves."""
    return world_matrices(entity.model.skeleton, entity.curves, placement(entity))


def joint_path(entity: Entity, role: str) -> Array:
    """Where a joint is, (3, frames or 1). The hips, or else the first node, stand in for one that it lacks."""
    node = entity.roles.get(role, entity.roles.get("hips", 0))
    return np.asarray(node_matrices(entity.model.skeleton, entity.curves, placement(entity))(node)[:, :3, 3].T)
