"""Questions about a skeleton's tree and its rest pose."""

from __future__ import annotations

from collections.abc import Collection

from animatricks.core.maths import Array
from animatricks.core.model.body import plan_of
from animatricks.core.model.skeleton import Skeleton, matrices


def ancestors(skeleton: Skeleton, node: int) -> list[int]:
    """Nearest first, without the node itself."""
    found = []
    while (node := skeleton.parents[node]) >= 0:
        found.append(node)
    return found


def descendants(skeleton: Skeleton, node: int) -> list[int]:
    """Parents first, without the node itself."""
    found = {node}
    for other in range(node + 1, len(skeleton.parents)):
        if skeleton.parents[other] in found:
            found.add(other)
    return sorted(found - {node})


def children(skeleton: Skeleton, node: int) -> list[int]:
    return [other for other, parent in enumerate(skeleton.parents) if parent == node]


def common_ancestor(skeleton: Skeleton, *nodes: int) -> int:
    """The lowest node that is, or is above, each of them; -1 when there is none."""
    return max(set.intersection(*({node, *ancestors(skeleton, node)} for node in nodes)), default=-1)


def carriers(skeleton: Skeleton, roles: dict[str, int], followers: dict[int, str] | None = None) -> list[str | None]:
    """For each node, the role of the nearest joint at or above it that has one, or follows one."""
    role_of = {node: role for role, node in roles.items()} | (followers or {})
    found: list[str | None] = []
    for node, parent in enumerate(skeleton.parents):
        found.append(role_of.get(node, found[parent] if parent >= 0 else None))
    return found


def parent_role(role: str, present: Collection[str]) -> str | None:
    """The nearest role above this one that is present."""
    parents = plan_of(present).parents
    parent = parents.get(role)
    while parent is not None and parent not in present:
        parent = parents[parent]
    return parent


def rest_places(skeleton: Skeleton) -> Array:
    """Where each node is in the model's space, (3, nodes)."""
    return rest_matrices(skeleton)[:, :3, 3].T


def rest_matrices(skeleton: Skeleton) -> Array:
    """Each node's transform in the model's space, (nodes, 4, 4)."""
    world = matrices(skeleton.translations, skeleton.rotations.astype(float), skeleton.scales)
    for node, parent in enumerate(skeleton.parents):
        if parent >= 0:
            world[node] = world[parent] @ world[node]
    return world
