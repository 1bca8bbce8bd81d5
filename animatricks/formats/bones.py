"""Which of a model's nodes make its skeleton, for the formats that tell bones from other nodes."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from animatricks.core.model.hierarchy import ancestors
from animatricks.core.model.mesh import Model
from animatricks.core.model.shot import Entity


@dataclass(frozen=True)
class Bones:
    nodes: tuple[int, ...]  # parents first; none in a plain object
    holder: int  # the still node that they all hang from, or -1


def find_bones(entity: Entity) -> Bones:
    """The joints of skins and roles, the nodes that move, those between them, and the bare nodes below them."""
    parents, curves, meshes = entity.model.skeleton.parents, entity.curves, entity.model.meshes
    bones = {joint for mesh in meshes if mesh.skin for joint in mesh.skin.joints}
    if not bones and entity.kind != "character":
        return Bones((), -1)
    bones |= {*entity.roles.values(), *curves.translations, *curves.rotations, *curves.scales}
    bones = bones or set(range(len(parents)))
    lines = [[*ancestors(entity.model.skeleton, node), -1] for node in bones]
    holder = max(set.intersection(*map(set, lines)))
    bones |= {node for line in lines for node in line[: line.index(holder)]}
    carriers = {mesh.node for mesh in meshes}
    for node, parent in enumerate(parents):
        if parent in bones and node not in carriers:
            bones.add(node)
    return Bones(tuple(sorted(bones)), holder)


def weighted_joints(model: Model) -> set[int]:
    """The nodes that move some vertex of a skin."""
    bound = filter(None, (mesh.skinning for mesh in model.meshes))
    return {each.skin.joints[slot] for each in bound for slot in np.unique(each.joints[each.weights > 0])}
