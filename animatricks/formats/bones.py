"""Which of a model's nodes make its skeleton, for the formats that tell bones from other nodes."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from animatricks.model.binding import frozen_mesh
from animatricks.model.hierarchy import ancestors
from animatricks.model.mesh import Skin
from animatricks.model.shot import Entity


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


def without_bone_scales(entity: Entity) -> Entity:
    """The same in the world, with the even part of each bone's scale passed on to the offsets and meshes below it.

    Blender's bones have no scale at rest, and USD keeps a joint's scale in only three digits.
    """
    skeleton, curves, bones = entity.model.skeleton, entity.curves, set(find_bones(entity).nodes)
    scales, owed = skeleton.scales.astype(float), np.ones(len(skeleton.names) + 1)  # the last is for the top
    for node, parent in enumerate(skeleton.parents):
        if node in bones and scales[:, node].min() > 0:
            owed[node] = owed[parent] * scales[:, node].mean()
        scales[:, node] *= owed[parent] / owed[node]
    if np.abs(owed - 1).max() < 1e-5:
        return entity
    above, sizes = owed[list(skeleton.parents)], owed[:, None, None] ** np.array([[1], [1], [1], [0]])
    skins = {
        mesh.skin: Skin(mesh.skin.joints, sizes[list(mesh.skin.joints)] * mesh.skin.inverse_binds)
        for mesh in entity.model.meshes
        if mesh.skin
    }
    meshes = tuple(
        replace(mesh, skin=skins[mesh.skin]) if mesh.skin else frozen_mesh(mesh, sizes * np.eye(4))
        for mesh in entity.model.meshes
    )
    plain = replace(skeleton, translations=skeleton.translations * above, scales=scales)
    moves = {node: values * above[node] for node, values in curves.translations.items()}
    grows = {node: values * above[node] / owed[node] for node, values in curves.scales.items()}
    model = replace(entity.model, skeleton=plain, meshes=meshes)
    return replace(entity, model=model, curves=replace(curves, translations=moves, scales=grows))
