"""A character as the checks see it: its joints, and a few hundred points of its skin, in every frame."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from functools import cached_property

import numpy as np

from animatricks.core.maths import Array
from animatricks.core.model.body import FINGERS, plan_of
from animatricks.core.model.mesh import Model, influences, posed_vertices
from animatricks.core.model.shot import Entity, placement
from animatricks.core.model.skeleton import node_matrices, world_matrices
from animatricks.review.checks.geometry import norm, unit
from animatricks.rigging.measuring import appendage_tops

TRUNK = ("hips", "spine", "chest", "upperChest")
_AROUND = unit(np.array([each for each in itertools.product((-1.0, 0.0, 1.0), repeat=3) if any(each)]))
_AXES = np.vstack([np.eye(3), -np.eye(3)])
_SPACING = 0.06  # metres between skin points, besides the outermost ones of each part


def is_finger(role: str) -> bool:
    return any(finger in role for finger in FINGERS)


def is_hand(role: str) -> bool:
    return role.endswith("Hand") or is_finger(role)


def is_foot(role: str) -> bool:
    return role.endswith(("Foot", "Toes"))


class Figure:
    """Skin that no role carries counts as `body`. Morphs are ignored.

    With `feet_only` it has the skin of the feet, and their joints, the hips, the head and the hands.
    """

    def __init__(self, entity: Entity, frames: int, feet_only: bool = False) -> None:
        self.name, self.frames, model = entity.name, frames, entity.model
        exact = node_matrices(model.skeleton, entity.curves, placement(entity))

        def world(node: int) -> Array:
            return np.broadcast_to(exact(node).astype(np.float32), (frames, 4, 4))

        rest = world_matrices(model.skeleton)[:, 0]
        rest[:, :3] *= entity.scale
        nodes = dict(sorted(entity.roles.items(), key=lambda each: each[1]))
        ends = [role for role in nodes if feet_only and (is_foot(role) or role.endswith(("hips", "head", "Hand")))]
        self.joints = {role: world(nodes[role]) for role in ends or nodes}  # (frames, 4, 4), parents first
        self.rest_joints = {role: rest[node] for role, node in nodes.items()}
        self._root = world(0)
        owners = _owners(model, nodes)
        self.parents = {role: _parent(role, nodes, model, owners) for role in nodes}

        samples = [(mesh, *influences(mesh)) for mesh in model.meshes]
        points = np.concatenate([np.empty((0, 3)), *(posed_vertices(mesh, rest) for mesh in model.meshes)])
        leading = [np.take_along_axis(bones, weights.argmax(1)[:, None], 1)[:, 0] for _, bones, weights in samples]
        carrying = np.concatenate([np.empty(0, int), *leading])
        roles = np.array(owners)[carrying]
        chosen = _chosen(points, roles, feet_only)
        self.rest: Array = points[chosen]  # (N, 3)
        self.roles: list[str] = roles[chosen].tolist()  # of each point
        self.appendages: Array = appendage_tops(model.skeleton, nodes)[carrying[chosen]]  # (N,) as in a Surface
        self.skin = _skinned(model, chosen, world, frames)  # (frames, N, 3)

    def position(self, role: str) -> Array:
        """(frames, 3)."""
        return np.asarray(self.joints[role][:, :3, 3])

    def points_of(self, wanted: Callable[[str], bool]) -> Array:
        """Indices of the skin points whose role is wanted."""
        roles = {role for role in set(self.roles) if wanted(role)}
        return np.flatnonzero([role in roles for role in self.roles])

    def steady_joints(self) -> dict[str, Array]:
        """All but the eyes, which do jump."""
        return {role: at for role, at in self.joints.items() if not role.endswith("Eye")} or {"body": self._root}

    @cached_property
    def bounds(self) -> tuple[Array, Array]:
        """The lowest and highest corner, each (frames, 3)."""
        points = self.skin if self.roles else self._root[:, None, :3, 3]
        return points.min(1), points.max(1)

    @cached_property
    def bones(self) -> list[tuple[str, Array, Array]]:
        """The role that turns each bone, and its two ends (frames, 3). A last bone ends amid its furthest skin."""
        found = [(up, self.position(up), self.position(role)) for role, up in self.parents.items() if up]
        for role in self.joints:
            if role not in self.parents.values() and len(own := self.points_of(role.__eq__)):
                reach = norm(self.rest[own] - self.rest_joints[role][:3, 3])
                found.append((role, self.position(role), self.skin[:, own[reach >= np.median(reach)]].mean(1)))
        return found


def _owners(model: Model, nodes: dict[str, int]) -> list[str]:
    """Each node's role, or that of its nearest ancestor with one."""
    roles = {node: role for role, node in nodes.items()}
    owners: list[str] = []
    for node, parent in enumerate(model.skeleton.parents):
        owners.append(roles.get(node) or (owners[parent] if parent >= 0 else "body"))
    return owners


def _parent(role: str, nodes: dict[str, int], model: Model, owners: list[str]) -> str | None:
    """By the body plan where it applies, since some rigs hang their feet from the root."""
    parents = plan_of(nodes).parents
    if role not in parents:
        node = model.skeleton.parents[nodes[role]]
        return owners[node] if node >= 0 and owners[node] in nodes else None
    parent = parents[role]
    while parent and parent not in nodes:
        parent = parents[parent]
    return parent


def _chosen(points: Array, roles: Array, feet_only: bool) -> Array:
    """The outermost vertices of each role, and one in each cell of a grid."""
    chosen = [np.empty(0, int)]
    for role in np.unique(roles).tolist():
        if is_foot(role) or not feet_only:
            own = np.flatnonzero(roles == role)
            chosen.append(own[(points[own] @ (_AXES if is_finger(role) else _AROUND).T).argmax(0)])
            if not is_finger(role):
                chosen.append(own[_first_in_each_cell(points[own])])
    return np.unique(np.concatenate(chosen))


def _first_in_each_cell(points: Array) -> Array:
    cells = points // _SPACING
    order = np.lexsort(cells.T)
    return np.asarray(order[np.append(True, np.diff(cells[order], axis=0).any(1))])


def _skinned(model: Model, chosen: Array, world: Callable[[int], Array], frames: int) -> Array:
    """Skinning is linear in the nodes' matrices, so one product poses every point in every frame."""
    blend, first = np.zeros((len(chosen), len(model.skeleton.names), 4), np.float32), 0
    for mesh in model.meshes:
        rows = np.flatnonzero((chosen >= first) & (chosen < first + len(mesh.positions)))
        vertices, first = chosen[rows] - first, first + len(mesh.positions)
        points = np.c_[mesh.positions[vertices], np.ones(len(rows))][:, None]
        if bound := mesh.skinning:
            points = (bound.skin.inverse_binds[bound.joints[vertices]] @ points[..., None])[..., 0]
        nodes, weights = (each[vertices] for each in influences(mesh))
        np.add.at(blend, (rows[:, None], nodes), (points * weights[..., None]).astype(np.float32))
    used = np.flatnonzero(blend.any((0, 2)))
    columns = (world(node)[:, :3].reshape(-1, 4) for node in used.tolist())
    palette = np.hstack([np.empty((3 * frames, 0), np.float32), *columns])
    posed = palette @ blend[:, used].reshape(len(chosen), 4 * len(used)).T
    return np.asarray(posed.reshape(frames, 3, len(chosen)).swapaxes(1, 2))
