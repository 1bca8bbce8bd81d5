"""The node hierarchy as a Skeleton."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from animatricks.core.maths import Array, quat, vec
from animatricks.core.model.skeleton import Conventions, Skeleton, split_matrix
from animatricks.formats.gltf import vrm
from animatricks.formats.gltf.document import Document, Json, extra
from animatricks.formats.limits import LARGEST, check_tree


@dataclass(frozen=True, eq=False)
class NodeTree:
    """Some of a file's nodes."""

    skeleton: Skeleton
    places: dict[int, int]  # from the file's node index to the skeleton's, in the skeleton's order


def scene_tree(document: Document) -> NodeTree:
    return tree_of(document, scene_parents(document))


def scene_parents(document: Document) -> dict[int, int]:
    """The parent (or -1) of each node of the default scene, and of joints that it uses from outside, parents first."""
    nodes = document.json.get("nodes", [])
    parents = _parents(document)
    listed = document.scene.get("nodes") or [index for index in range(len(nodes)) if index not in parents]
    roots = _tops(document, listed, parents)
    skins = {nodes[index]["skin"] for index in _descend(document, roots) if "skin" in nodes[index]}
    joints = [joint for skin in sorted(skins) for joint in document.item("skins", skin)["joints"]]
    if not roots:
        raise document.error("it has no nodes", "Export it again with the model selected.")
    return _descend(document, _tops(document, roots + joints, parents))


def tree_of(document: Document, parents: dict[int, int]) -> NodeTree:
    """The keys of `parents`, in that order. A node whose parent is not among them goes at the top."""
    places = {index: place for place, index in enumerate(parents)}
    nodes = [document.item("nodes", index) for index in places]
    names = tuple(str(node.get("name") or f"node_{index}") for index, node in zip(places, nodes))
    rest = np.array([local_transform(document, node) for node in nodes]).T
    parent_places = tuple(places.get(parent, -1) for parent in parents.values())
    check_tree(parent_places, document.path)
    facing = (0.0, 0.0, -1.0 if vrm.faces_back(document) else 1.0)
    stated = Conventions(dict(_stated_roles(document, places)), 1.0, vec.Y, facing)
    return NodeTree(Skeleton(names, parent_places, rest[:3], rest[3:7], rest[7:], stated), places)


def local_transform(document: Document, node: Json) -> Array:
    """(10,): translation, rotation and scale."""
    if "matrix" in node:
        matrix = _numbers(document, node, "matrix", np.eye(4).ravel()).reshape(4, 4).T
        if not np.array_equal(matrix, np.eye(4)):  # some exporters write the identity beside a real transform
            return np.concatenate(split_matrix(matrix))
    return np.concatenate(
        [
            _numbers(document, node, "translation", np.zeros(3)),
            quat.normalised(_numbers(document, node, "rotation", quat.identity())),
            _numbers(document, node, "scale", np.ones(3)),
        ]
    )


def _stated_roles(document: Document, places: dict[int, int]) -> dict[str, int]:
    """The roles that the file itself gives to nodes: `extras.role`, or a VRM's humanoid."""
    roles = vrm.humanoid(document)
    for index in places:
        if isinstance(role := extra(document.item("nodes", index), "role"), str):
            roles.setdefault(role, index)
    return {role: places[index] for role, index in roles.items() if role and index in places}


def _numbers(document: Document, node: Json, key: str, default: Array) -> Array:
    values = np.array(node.get(key, default), float)
    if values.shape != default.shape or not (np.abs(values) < LARGEST).all():
        raise document.error(f"the {key} of node '{node.get('name', '')}' is not {len(default)} finite numbers")
    return values


def _parents(document: Document) -> dict[int, int]:
    nodes = document.json.get("nodes", [])
    parents: dict[int, int] = {}
    for index, node in enumerate(nodes):
        for child in node.get("children", []):
            name = document.item("nodes", child).get("name", child)
            if parents.setdefault(child, index) != index:
                raise document.error(f"node '{name}' has two parents, or is its own ancestor")
    reached = _descend(document, [index for index in range(len(nodes)) if index not in parents])
    for index, node in enumerate(nodes):
        if index not in reached:
            raise document.error(f"node '{node.get('name', index)}' hangs from a node that is its own ancestor")
    return parents


def _tops(document: Document, indices: Iterable[int], parents: dict[int, int]) -> list[int]:
    tops = []
    for index in indices:
        document.item("nodes", index)
        while index in parents:
            index = parents[index]
        tops.append(index)
    return list(dict.fromkeys(tops))


def _descend(document: Document, roots: list[int]) -> dict[int, int]:
    """Each node's parent, depth first; -1 for the roots."""
    parents: dict[int, int] = {}
    waiting = [(root, -1) for root in reversed(roots)]
    while waiting:
        index, parent = waiting.pop()
        if index not in parents:
            parents[index] = parent
            waiting += [(child, index) for child in reversed(document.item("nodes", index).get("children", []))]
    return parents
