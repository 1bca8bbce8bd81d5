"""A skeleton as game engines want it: the root joint is its top, and has no scale.

Unreal makes a bone of every node above a skeleton, and takes root motion from the highest. An animation also has to
match the skeleton that the engine already has, so a rig's own root joint keeps its name and axes and takes the travel.
"""

from __future__ import annotations

import re
from dataclasses import replace
from functools import cache

import numpy as np

from animatricks.core.maths import Array, quat, vec
from animatricks.core.model.hierarchy import ancestors, children, rest_matrices
from animatricks.core.model.mesh import Mesh, Skin
from animatricks.core.model.shot import Entity
from animatricks.core.model.skeleton import Curves, Skeleton, matrices, rotations_of
from animatricks.formats.bones import find_bones, weighted_joints
from animatricks.formats.root_joint import with_root_joint

Transform = tuple[Array, Array, Array]  # translation (3, T), rotation (4, T) and scale (3, T), where any T may be 1
_ON_FLOOR = 0.25  # a root joint's greatest distance from the model's origin, as a share of the hips'


def with_engine_root(entity: Entity) -> Entity:
    """The root is node 0, and the entity's own node is left with no transform."""
    skeleton = entity.model.skeleton
    plain, own = _above_hips(entity)
    up = vec.column(vec.Y)
    upright = quat.between(quat.rotate(quat.inverse(entity.rotation[:, :1]), up), up)
    axes = quat.inverse(upright) if own is None else rotations_of(rest_matrices(skeleton)[[own]])
    for node in reversed(plain if own is None else [*plain, own]):
        entity = _without_node(entity, node)
    return _rebased(with_root_joint(entity), None if own is None else skeleton.names[own], axes, upright)


def _above_hips(entity: Entity) -> tuple[list[int], int | None]:
    """The plain nodes above the skeleton, from the top down, and the rig's own root joint if it has one."""
    skeleton, meshes, bones = entity.model.skeleton, entity.model.meshes, find_bones(entity).nodes
    joints = {joint for mesh in meshes if mesh.skin for joint in mesh.skin.joints} or set(bones)
    needed = {*weighted_joints(entity.model), *entity.roles.values(), *(mesh.node for mesh in meshes)}
    hips, places = entity.roles.get("hips", bones[0]), rest_matrices(skeleton)[:, :3, 3]
    plain: list[int] = []
    for node in reversed(ancestors(skeleton, hips)):
        scale = _local(entity, node)[2]
        if node in needed or not np.allclose(scale, scale[:1], rtol=1e-4, atol=0):
            break
        if node in joints or re.search(r"(^|[:|])root$", skeleton.names[node], re.IGNORECASE):
            return plain, node if vec.length(places[node]) < _ON_FLOOR * vec.length(places[hips]) else None
        plain.append(node)
    return plain, None


def _local(entity: Entity, node: int) -> Transform:
    curves, (translation, rotation, scale) = entity.curves, _rest(entity.model.skeleton, node)
    return (
        curves.translations.get(node, translation),
        curves.rotations.get(node, rotation),
        curves.scales.get(node, scale),
    )


def _rest(skeleton: Skeleton, node: int) -> Transform:
    return skeleton.translations[:, [node]], skeleton.rotations[:, [node]], skeleton.scales[:, [node]]


def _composed(outer: Transform, inner: Transform) -> Transform:
    """`outer` is scaled evenly."""
    size = outer[2].mean(0)
    return outer[0] + quat.rotate(outer[1], size * inner[0]), quat.multiply(outer[1], inner[1]), size * inner[2]


def _children_moved(entity: Entity, node: int, at_rest: Transform, in_motion: Transform) -> Entity:
    """With these transforms applied to each child of the node."""
    skeleton, old = entity.model.skeleton, entity.curves
    rests = [part.astype(float) for part in (skeleton.translations, skeleton.rotations, skeleton.scales)]
    curves = [dict(part) for part in (old.translations, old.rotations, old.scales)]
    # Where a skinned mesh's node is does not matter, and curves would make a bone of it.
    idle = {mesh.node for mesh in entity.model.meshes if mesh.skin} - {*skeleton.parents, *find_bones(entity).nodes}
    for child in children(skeleton, node):
        resting, moving = _composed(at_rest, _rest(skeleton, child)), _composed(in_motion, _local(entity, child))
        for rest, by_node, still, values in zip(rests, curves, resting, moving):
            rest[:, [child]] = still
            if child in by_node or (child not in idle and not np.allclose(values, still)):
                by_node[child] = values
    moved = replace(skeleton, translations=rests[0], rotations=rests[1], scales=rests[2])
    new = Curves(curves[0], curves[1], curves[2], old.morphs)
    return replace(entity, model=replace(entity.model, skeleton=moved), curves=new)


def _without_node(entity: Entity, node: int) -> Entity:
    """Its children stay where they are in the world. It has no role, mesh or skin weight."""
    entity = _children_moved(entity, node, _rest(entity.model.skeleton, node), _local(entity, node))
    old, curves = entity.model.skeleton, entity.curves
    kept = [each for each in range(len(old.names)) if each != node]
    index = {each: place for place, each in enumerate(kept)} | {-1: -1}
    parents = tuple(index[old.parents[node] if old.parents[each] == node else old.parents[each]] for each in kept)
    rest = (part[:, kept] for part in (old.translations, old.rotations, old.scales))
    skeleton = Skeleton(tuple(old.names[each] for each in kept), parents, *rest)  # type: ignore[arg-type]

    @cache
    def skin(given: Skin) -> Skin:
        joints = np.array(given.joints)
        return Skin(tuple(index[each] for each in joints[joints != node]), given.inverse_binds[joints != node])

    def mesh(given: Mesh) -> Mesh:
        if (bound := given.skinning) is None:
            return replace(given, node=index[given.node], skin=given.skin and skin(given.skin))
        slots = np.maximum(np.cumsum(np.array(bound.skin.joints) != node) - 1, 0).astype(bound.joints.dtype)
        return replace(given, node=index[given.node], skin=skin(bound.skin), joints=slots[bound.joints])

    def renumbered(by_node: dict[int, Array]) -> dict[int, Array]:
        return {index[each]: values for each, values in by_node.items() if each != node}

    return replace(
        entity,
        model=replace(entity.model, skeleton=skeleton, meshes=tuple(map(mesh, entity.model.meshes))),
        curves=Curves(
            renumbered(curves.translations), renumbered(curves.rotations), renumbered(curves.scales), curves.morphs
        ),
        roles={role: index[each] for role, each in entity.roles.items()},
    )


def _rebased(rooted: Entity, name: str | None, axes: Array, upright: Array) -> Entity:
    """The root takes these axes (4, 1) of the model's space, and the entity's scale goes to the nodes below it.

    `upright` (4, 1) stands the model up, since an engine shows its rest pose with no placement.
    """
    inner = np.zeros((3, 1)), quat.inverse(axes), np.full((3, 1), rooted.scale)
    entity = _children_moved(rooted, 0, inner, inner)
    skeleton, curves = entity.model.skeleton, entity.curves
    rotations = np.c_[quat.multiply(upright, axes), skeleton.rotations[:, 1:]]
    skeleton = replace(skeleton, names=(name or skeleton.names[0], *skeleton.names[1:]), rotations=rotations)

    @cache
    def skin(given: Skin) -> Skin:
        of_root = matrices(*inner) @ given.inverse_binds[-1:]
        return Skin(given.joints, np.r_[given.inverse_binds[:-1], of_root])

    meshes = tuple(replace(mesh, skin=mesh.skin and skin(mesh.skin)) for mesh in entity.model.meshes)
    curves = replace(
        curves,
        translations=curves.translations | {0: curves.translations[0] * rooted.scale},
        rotations=curves.rotations | {0: quat.multiply(curves.rotations[0], axes)},
    )
    return replace(entity, model=replace(entity.model, skeleton=skeleton, meshes=meshes), curves=curves, scale=1.0)
