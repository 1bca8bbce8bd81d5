"""A whole file as a Shot: an Entity for each node with `extras.kind`, and one for anything else to be seen."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal, TypeVar

import numpy as np

from animatricks.core.model.morphs import with_own_morphs
from animatricks.core.model.shot import Camera, Entity, Shot, Window
from animatricks.formats.gltf.document import Document, extra
from animatricks.formats.gltf.read_animations import frame_grid, read_channels, read_takes, sample, sample_curves
from animatricks.formats.gltf.read_meshes import ModelReader
from animatricks.formats.gltf.read_nodes import local_transform, scene_parents, tree_of

_KINDS: tuple[Literal["character", "object", "ground"], ...] = ("character", "object", "ground")
_Stated = TypeVar("_Stated", Camera, Window)
_NOBODY = -1  # the parent of top nodes, and the owner of those that lie below no entity


def has_entities(document: Document) -> bool:
    return any(extra(node, "kind") in _KINDS for node in document.json.get("nodes", []))


def read_entities(document: Document) -> Shot:
    """Plays the first take. The Shot has no actions."""
    return _ShotReader(document).shot()


def _stated(kind: type[_Stated], extras: object) -> _Stated | None:
    """What our own writer put there, if it has not been spoilt since."""
    if extras is None:
        return None
    from pydantic import TypeAdapter, ValidationError

    try:
        return TypeAdapter(kind).validate_python(extras)
    except ValidationError:
        return None


class _ShotReader:
    def __init__(self, document: Document) -> None:
        self._document, self._models = document, ModelReader(document)
        self._parents = scene_parents(document)
        self._nodes = {index: document.item("nodes", index) for index in self._parents}
        take = next(iter(read_takes(document).takes), None)
        self._channels = read_channels(document, take) if take else []
        start, self._fps, frames = frame_grid(document, self._channels, take)
        self._times = start + np.arange(frames) / self._fps
        self._owners: dict[int, int] = {}
        for index, parent in self._parents.items():
            is_entity = extra(self._nodes[index], "kind") in _KINDS
            self._owners[index] = index if is_entity else self._owners.get(parent, _NOBODY)

    def shot(self) -> Shot:
        carriers: dict[int, list[int]] = {index: [] for index, owner in self._owners.items() if index == owner}
        for index, node in self._nodes.items():
            if "mesh" in node:  # a skinned mesh belongs with its joints, wherever its node is
                carriers.setdefault(self._owners[[*self._joints(index), index][0]], []).append(index)
        entities = tuple(self._entity(top, nodes) for top, nodes in (carriers or {_NOBODY: []}).items())
        self._models.materials.missing.report()
        cameras = filter(None, (_stated(Camera, extra(node, "shot_camera")) for node in self._nodes.values()))
        window = _stated(Window, extra(self._document.scene, "shot"))
        window = window if window and len(window.scene_frames) == len(self._times) else None
        return Shot(self._fps, len(self._times), entities, (), window, next(cameras, None))

    def _entity(self, top: int, carriers: list[int]) -> Entity:
        joints = [joint for carrier in carriers for joint in self._joints(carrier)]
        members = self._with_ancestors([*joints, *(index for index, owner in self._owners.items() if owner == top)])
        is_placement = top not in (*carriers, *joints) and self._only_places(top)
        members = (members | set(carriers)) - ({top} if is_placement else set())
        tree = tree_of(self._document, {index: parent for index, parent in self._parents.items() if index in members})
        rest = local_transform(self._document, self._nodes[top] if is_placement else {})
        moves = {c.path: sample(c, self._times) for c in self._channels if is_placement and c.node == top}
        node = self._nodes.get(top, {})
        roles = {role: joint for role, joint in tree.skeleton.stated.roles.items() if joint is not None}
        curves = sample_curves(self._document, tree, self._channels, self._times)
        return Entity(
            name=str(node.get("name") or self._document.path.stem),
            kind=extra(node, "kind") or ("character" if joints or "hips" in roles else "object"),
            model=with_own_morphs(self._models.read(tree, set(carriers)), curves.morphs),
            position=moves.get("translation", rest[:3, None]),
            rotation=moves.get("rotation", rest[3:7, None]),
            scale=float(rest[7]),
            curves=curves,
            roles=roles,
            visible=np.asarray(moves["scale"].any(0)) if "scale" in moves and not moves["scale"].all() else None,
        )

    def _only_places(self, top: int) -> bool:
        """Whether an Entity's position, rotation and scale can stand for this node. If not, it stays in the model."""
        if top == _NOBODY or self._parents[top] != _NOBODY:
            return False
        scale = local_transform(self._document, self._nodes[top])[7:]
        # A scale that is only ever its own or zero hides it.
        keyed = (sample(c, self._times).T for c in self._channels if c.node == top and c.path == "scale")
        grows = any(not np.allclose(each[each.any(1)], scale, atol=0) for each in keyed)
        has_parts = any(self._owners[child] == top for child in self._nodes[top].get("children", []))
        return has_parts and not grows and bool(np.allclose(scale, scale[0], atol=0))

    def _joints(self, carrier: int) -> list[int]:
        node = self._nodes[carrier]
        return list(self._document.item("skins", node["skin"])["joints"]) if "skin" in node else []

    def _with_ancestors(self, indices: Iterable[int]) -> set[int]:
        found: set[int] = set()
        for index in indices:
            while index != _NOBODY and index not in found:
                found.add(index)
                index = self._parents[index]
        return found
