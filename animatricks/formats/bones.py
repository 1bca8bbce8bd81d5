"""Which of a model's nodes make its skeleton, for the formats that tell bones from other nodes."""

from __future__ import annotations

from dataclasses import dataclass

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

    def above(node: int) -> list[int]:
        line = [parents[node]]
        while line[-1] >= 0:
            line.append(parents[line[-1]])
        return line

    lines = [above(node) for node in bones]
    holder = max(set.intersection(*map(set, lines)))
    bones |= {node for line in lines for node in line[: line.index(holder)]}
    carriers = {mesh.node for mesh in meshes}
    for node, parent in enumerate(parents):
        if parent in bones and node not in carriers:
            bones.add(node)
    return Bones(tuple(sorted(bones)), holder)
