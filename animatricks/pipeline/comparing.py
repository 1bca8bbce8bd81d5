"""Who changed between two bakes of a scene, and which shots show it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from animatricks.core.errors import InputError
from animatricks.core.maths import Array, curves, vec
from animatricks.core.model.mesh import Model
from animatricks.core.model.shot import Entity, Shot, at_frames, entity_matrices, visibility
from animatricks.pipeline import locks
from animatricks.pipeline.cutting import window_of
from animatricks.scene import Scene

_NOTICEABLE = 5e-4  # metres, radians and morph weights; rounding in a file stays far below it
_BRIDGED = 1.0  # seconds; changes closer together are one


@dataclass(frozen=True)
class Change:
    name: str
    kind: str  # character, object or ground
    how: Literal["added", "removed", "looks different", "moves differently"]
    frames: tuple[tuple[int, int], ...]  # of the scene: the first and the last of each stretch
    metres: float = 0.0  # the furthest that a joint is from where it was


@dataclass(frozen=True)
class Difference:
    fps: float
    changes: tuple[Change, ...]
    unchanged: tuple[str, ...]  # characters
    shots: dict[str, tuple[str, ...]]  # each of the scene's, with why it must be baked again; empty if it need not


def approved_shot(scene: Scene) -> tuple[Shot, Mapping[str, str]]:
    """The scene as it was last approved, and how its shots were defined then."""
    if (index := locks.read_index(scene.path)) is None:
        raise InputError(
            f"{scene.path} has no lock to be compared with", "Name an earlier bake too, or approve a take."
        )
    rest = locks.read_set(scene.path)
    entities = {entity.name: entity for entity in rest.entities if entity.model.meshes or entity.roles}
    for name in sorted(index.characters.keys() - entities.keys()):
        entities[name] = locks.read_curves(scene.path, index.characters[name]).entities[0]
    return Shot(rest.fps, rest.frames, tuple(entities.values())), index.shots


def compare(old: Shot, new: Shot, scene: Scene | None = None, old_shots: Mapping[str, str] | None = None) -> Difference:
    if abs(old.fps - new.fps) > 1e-4:
        raise InputError(f"one is at {old.fps:g} frames a second, the other at {new.fps:g}", "Bake both at one rate.")
    before, after = ({entity.name: entity for entity in shot.entities} for shot in (old, new))
    found = (_change(before.get(name), after.get(name), new.frames, new.fps) for name in after | before)
    changes = tuple(each for each in found if each)
    # The plain floor is sized to all else, in whole metres. If it alone differs, that is only how an edge was rounded.
    if len(changes) == 1 and all(_is_plain_floor(each.get(changes[0].name)) for each in (before, after)):
        changes = ()
    shots: dict[str, tuple[str, ...]] = {}
    defined = locks.shots_as_defined(scene) if scene else {}
    for name, spec in scene.shots.items() if scene else ():
        shown = window_of(spec, new.fps).scene_frames
        shots[name] = tuple(x.name for x in changes if any(a <= shown[-1] and shown[0] <= b for a, b in x.frames))
        if old_shots is not None and old_shots.get(name) != defined[name]:
            shots[name] += ("its own definition" if name in old_shots else "it is new",)
    same = (name for name, x in after.items() if x.kind == "character" and all(name != y.name for y in changes))
    return Difference(new.fps, changes, tuple(same), shots)


def _is_plain_floor(entity: Entity | None) -> bool:
    meshes = entity.model.meshes if entity and entity.kind == "ground" else ()
    return len(meshes) == 1 and meshes[0].material.name == "floor" and meshes[0].positions[:, 1].tolist() == [0] * 4


def _change(old: Entity | None, new: Entity | None, frames: int, fps: float) -> Change | None:
    whole = ((0, frames - 1),)
    if old is None or new is None:
        either = old or new
        assert either is not None
        return Change(either.name, either.kind, "added" if new else "removed", whole)
    if not _look_alike(old, new):
        return Change(new.name, new.kind, "looks different", whole)
    first, second = (at_frames(each, range(frames)) for each in (old, new))
    (places, axes), (other_places, other_axes) = _poses(first), _poses(second)
    was_seen, is_seen = visibility(first, frames), visibility(second, frames)
    metres = vec.length(places - other_places).max(0) * (was_seen & is_seen)
    gaps = np.maximum(metres, np.abs(axes - other_axes).max((0, 1, 2)))
    for morph in first.curves.morphs.keys() & second.curves.morphs.keys():
        gaps = np.maximum(gaps, np.abs(first.curves.morphs[morph] - second.curves.morphs[morph]))
    stretches: list[tuple[int, int]] = []
    for start, stop in curves.runs((was_seen != is_seen) | (is_seen & (gaps > _NOTICEABLE))):
        start = stretches.pop()[0] if stretches and start - stretches[-1][1] < _BRIDGED * fps else start
        stretches.append((start, stop - 1))
    return Change(new.name, new.kind, "moves differently", tuple(stretches), float(metres.max())) if stretches else None


def _poses(entity: Entity) -> tuple[Array, Array]:
    """Places (3, nodes, T) and unit axes (3, 3, nodes, T) of the nodes with roles, or else of those with meshes."""
    nodes = [entity.roles[role] for role in sorted(entity.roles)] or [mesh.node for mesh in entity.model.meshes[:1]]
    world = entity_matrices(entity)[nodes or [0]].transpose(2, 3, 0, 1)
    return world[:3, 3], vec.unit(world[:3, :3])


def _look_alike(old: Entity, new: Entity) -> bool:
    is_as_large = bool(np.isclose(old.scale, new.scale, rtol=2e-6))
    return old.roles.keys() == new.roles.keys() and is_as_large and same_meshes(old.model, new.model)


def same_meshes(old: Model, new: Model, *, in_colour: bool = True) -> bool:
    """Reading a file back regroups its meshes and may split their vertices, so sums over triangles are compared."""

    def summary(model: Model) -> Array:
        meshes = [mesh for mesh in model.meshes if len(mesh.triangles)]
        shapes = sum((np.abs(mesh.positions[mesh.triangles], dtype=float).sum((0, 1)) for mesh in meshes), np.zeros(3))
        colours = sum((len(mesh.triangles) * np.array(mesh.material.colour) for mesh in meshes), np.zeros(4))
        pictures = sum(len(mesh.material.texture.data) for mesh in meshes if mesh.material.texture)
        return np.asarray(np.r_[shapes, colours, pictures] if in_colour else shapes)

    return bool(np.allclose(summary(old), summary(new), rtol=2e-6))
