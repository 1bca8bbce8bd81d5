"""A joint on the floor that carries a character's travel, which game engines read as root motion."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from animatricks.core.maths import Array, quat, vec
from animatricks.core.model.binding import bind_pose
from animatricks.core.model.mesh import Skin
from animatricks.core.model.shot import Entity, entity_matrices
from animatricks.core.model.skeleton import Curves, Skeleton


def with_root_joint(entity: Entity) -> Entity:
    """The character's own node then stays at the origin, and a new first node is the parent of its top ones."""
    skeleton, curves = entity.model.skeleton, entity.curves
    floor = _floor_track(entity)
    rotation = np.broadcast_to(entity.rotation, (4, floor.shape[1]))
    # What is left of the placement, which is constant unless the hips carried the travel.
    rest = quat.rotate(quat.inverse(rotation), entity.position - floor) / entity.scale
    tops = [node for node, parent in enumerate(skeleton.parents) if parent < 0]
    translations, moved = skeleton.translations.astype(float), dict(curves.translations)
    translations[:, tops] += rest[:, :1]
    for top in tops:
        if top in moved or np.ptp(rest, axis=1).max() * entity.scale > 1e-5:
            moved[top] = moved.get(top, skeleton.translations[:, top, None]) + rest
    name = next(each for each in ("root", "root_motion", f"root_{len(skeleton.names)}") if _is_free(each, skeleton))
    rooted = Skeleton(
        (name, *skeleton.names),
        (-1, *(parent + 1 for parent in skeleton.parents)),
        np.c_[np.zeros(3), translations],
        np.c_[quat.identity(), skeleton.rotations],
        np.c_[np.ones(3), skeleton.scales],
    )
    binds, shift = bind_pose(entity.model), np.eye(4)
    shift[:3, 3] = rest[:, 0]

    def rooted_skin(skin: Skin) -> Skin:
        to_model = binds[skin.joints[0]] @ skin.inverse_binds[0]
        return Skin((*(joint + 1 for joint in skin.joints), 0), np.r_[skin.inverse_binds, [shift @ to_model]])

    skins = {mesh.skin: rooted_skin(mesh.skin) for mesh in entity.model.meshes if mesh.skin}
    meshes = [replace(mesh, node=mesh.node + 1, skin=mesh.skin and skins[mesh.skin]) for mesh in entity.model.meshes]
    return replace(
        entity,
        model=replace(entity.model, skeleton=rooted, meshes=tuple(meshes)),
        position=np.zeros((3, 1)),
        rotation=quat.identity(1),
        curves=Curves(
            {0: floor / entity.scale} | _renumbered(moved),
            {0: rotation} | _renumbered(curves.rotations),
            _renumbered(curves.scales),
            curves.morphs,
        ),
        roles={role: node + 1 for role, node in entity.roles.items()},
    )


def _floor_track(entity: Entity) -> Array:
    """(3, T): under the character's own node, or under the hips if they stray from that."""
    flat = vec.column((1, 0, 1))
    leader = entity.roles.get("hips", min(entity.curves.translations, default=0))
    hips = entity_matrices(entity)[leader, :, :3, 3].T
    own = np.broadcast_to(entity.position, hips.shape)
    return np.asarray(flat * (own if np.ptp(entity.position, axis=1).any() or _near(hips, own) else hips))


def _near(hips: Array, own: Array) -> bool:
    return bool(vec.length((hips - own)[::2]).max() < 0.5)


def _is_free(name: str, skeleton: Skeleton) -> bool:
    return all(name != other.casefold() for other in skeleton.names)


def _renumbered(by_node: dict[int, Array]) -> dict[int, Array]:
    return {node + 1: values for node, values in by_node.items()}
