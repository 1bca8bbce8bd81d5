"""A character whose bind pose has no scale, mirroring or shear on any bone, and which moves exactly as before.

Blender's bones can have none of these at rest, and USD keeps a joint's scale in only three digits.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from animatricks.core.maths import Array, quat, vec
from animatricks.core.model.binding import bind_pose, frozen_mesh
from animatricks.core.model.mesh import Skin
from animatricks.core.model.shot import Entity
from animatricks.core.model.skeleton import matrices
from animatricks.formats.bones import Bones, weighted_joints

_EVEN = 5e-4  # a stretch that moves no vertex by more than a fraction of a millimetre


@dataclass(frozen=True, eq=False)
class RigidBind:
    entity: Entity
    bones: Bones
    binds: Array  # (nodes, 4, 4) in the model's space. Seen from the holder, each bone's only turns and moves


def rigidly_bound(entity: Entity, bones: Bones) -> RigidBind:
    rig = RigidBind(entity, bones, bind_pose(entity.model))
    return _without_stretch(_without_sizes(rig)) if bones.nodes else rig


def _from_holder(rig: RigidBind) -> tuple[Array, Array]:
    """The holder's axes (3, 3), and each node's in the bind pose as seen from it, (nodes, 3, 3)."""
    holder = np.eye(3) if rig.bones.holder < 0 else rig.binds[rig.bones.holder, :3, :3]
    return holder, np.linalg.pinv(holder) @ rig.binds[:, :3, :3]


def _without_sizes(rig: RigidBind) -> RigidBind:
    """The even part of each bone's scale is passed on to the offsets and meshes below it.

    A mirroring is an even scale of -1, and a half turn if only one axis is negative.
    """
    entity, bones = rig.entity, list(rig.bones.nodes)
    skeleton, curves = entity.model.skeleton, entity.curves
    owed, found = (
        np.ones(len(skeleton.names) + 1),
        np.cbrt(np.linalg.det(_from_holder(rig)[1])),
    )  # the last is the top's
    for node in bones:
        owed[node] = found[node] or owed[skeleton.parents[node]]
    above = owed[list(skeleton.parents)]
    factors = np.tile(above / owed[:-1], (3, 1))
    rotations, turns = skeleton.rotations.astype(float), dict(curves.rotations)
    for node in bones:
        if (negative := skeleton.scales[:, node] * factors[:, node] < 0).sum() == 2:
            half_turn = np.r_[~negative, 0.0][:, None]
            factors[negative, node] *= -1
            rotations[:, [node]] = quat.multiply(rotations[:, [node]], half_turn)
            turns |= {node: quat.multiply(turns[node], half_turn)} if node in turns else {}
    if max(np.abs(owed - 1).max(), np.abs(factors - 1).max()) < 1e-5:
        return rig
    sizes = owed[:-1, None, None] ** np.array([[1], [1], [1], [0]])

    @cache
    def skin(old: Skin) -> Skin:
        return Skin(old.joints, sizes[list(old.joints)] * old.inverse_binds)

    meshes = tuple(
        replace(mesh, skin=skin(mesh.skin)) if mesh.skin else frozen_mesh(mesh, sizes * np.eye(4))
        for mesh in entity.model.meshes
    )
    plain = replace(
        skeleton, translations=skeleton.translations * above, rotations=rotations, scales=skeleton.scales * factors
    )
    moves = {node: values * above[node] for node, values in curves.translations.items()}
    grows = {node: values * factors[:, [node]] for node, values in curves.scales.items()}
    model = replace(entity.model, skeleton=plain, meshes=meshes)
    entity = replace(entity, model=model, curves=replace(curves, translations=moves, rotations=turns, scales=grows))
    return RigidBind(entity, rig.bones, rig.binds / sizes.transpose(0, 2, 1))


def _without_stretch(rig: RigidBind) -> RigidBind:
    """An uneven scale shears whatever turns below it, so it cannot be passed on. It stays, as part of the pose.

    Each joint that it reaches hands its skin to a new child, `NAME_skin`, whose own scale undoes the stretch.
    """
    entity, binds = rig.entity, rig.binds.copy()
    old, (holder, axes) = entity.model.skeleton, _from_holder(rig)
    left, stretch, right = np.linalg.svd(axes)
    uneven = [node for node in rig.bones.nodes if stretch[node].min() > 1e-6 and np.ptp(stretch[node]) > _EVEN / 10]
    if not uneven:
        return rig
    weighted = weighted_joints(entity.model)
    skinned = [node for node in uneven if node in weighted and np.ptp(stretch[node]) > _EVEN]
    principal = right[skinned] * np.linalg.det(right[skinned])[:, None, None]  # rows; a rotation
    # Blender takes a bone's length from its children, and a bone of no length has no exact direction.
    offsets = vec.stack(0, 0.25 * vec.length(old.translations[:, skinned]), 0)
    added = offsets, quat.from_axes(*principal.transpose(1, 2, 0)), 1 / stretch[skinned].T
    undoing = dict(zip(skinned, matrices(*added))) if skinned else {}
    child = {node: len(old.names) + index for index, node in enumerate(skinned)}
    skeleton = replace(
        old,
        names=(*old.names, *(f"{old.names[node]}_skin" for node in skinned)),
        parents=(*old.parents, *skinned),
        translations=np.c_[old.translations, added[0]],
        rotations=np.c_[old.rotations, added[1]],
        scales=np.c_[old.scales, added[2]],
    )

    @cache
    def skin(given: Skin) -> Skin:
        undone = np.array([undoing.get(joint, np.eye(4)) for joint in given.joints])
        return Skin(
            tuple(child.get(joint, joint) for joint in given.joints), np.linalg.inv(undone) @ given.inverse_binds
        )

    binds[uneven, :3, :3] = holder @ left[uneven] @ right[uneven]
    local = matrices(old.translations, old.rotations.astype(float), old.scales)
    for node, parent in enumerate(old.parents):
        if node not in rig.bones.nodes and parent >= 0:
            binds[node] = binds[parent] @ local[node]
    meshes = tuple(replace(mesh, skin=mesh.skin and skin(mesh.skin)) for mesh in entity.model.meshes)
    return RigidBind(
        replace(entity, model=replace(entity.model, skeleton=skeleton, meshes=meshes)),
        replace(rig.bones, nodes=(*rig.bones.nodes, *child.values())),
        np.array([*binds, *(rig.binds[node] @ undoing[node] for node in skinned)]),
    )
