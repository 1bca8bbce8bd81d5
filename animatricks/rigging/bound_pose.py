"""A model is read in the pose that its skin was bound in, since it may have been saved in the middle of a clip."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from animatricks.model.binding import bind_pose
from animatricks.model.hierarchy import carriers, rest_places
from animatricks.model.mesh import Model
from animatricks.model.skeleton import Skeleton, rotations_of
from animatricks.rigging.four_legs import animal_roles
from animatricks.rigging.plausibility import on_all_fours
from animatricks.rigging.roles import Mapping, map_roles


def mapped_model(model: Model) -> tuple[Skeleton, Mapping]:
    """The skeleton in the pose to measure it in, and its roles."""
    rest, bound = model.skeleton, bound_skeleton(model)
    if animal := animal_roles(bound, rest_places(bound), _deforming(model)):
        return bound, animal
    mapping = map_roles(bound, _deforming(model), [rest_places(rest)])
    if not mapping.fault and not rest.corrected.roles and on_all_fours(rest_places(bound), mapping.roles):
        mapping = replace(mapping, fault="it stands on four legs, which could not be told apart")
    # Bones keep the lengths that they were saved with, which is how a character is made from a shared body.
    carried = carriers(rest, mapping.roles)
    in_limb = [parent >= 0 and carried[parent] not in (None, "hips") for parent in rest.parents]
    return replace(bound, translations=np.where(in_limb, rest.translations, bound.translations)), mapping


def bound_skeleton(model: Model) -> Skeleton:
    """At rest, if that is as good, or if the two differ in scale."""
    skeleton, binds = model.skeleton, bind_pose(model)
    above = np.array([binds[parent] if parent >= 0 else np.eye(4) for parent in skeleton.parents])
    local = np.linalg.pinv(above) @ binds
    if skeleton.scales.min() <= 0 or not np.allclose(np.linalg.norm(local[:, :3, :3], axis=1).T, skeleton.scales, 0.01):
        return skeleton
    rotations = rotations_of(local)
    if np.abs((rotations * skeleton.rotations).sum(0)).min() > np.cos(np.radians(1) / 2):
        return skeleton
    bound = np.isin(range(len(binds)), [joint for mesh in model.meshes if mesh.skin for joint in mesh.skin.joints])
    translations = np.where(bound, local[:, :3, 3].T, skeleton.translations)
    return replace(skeleton, translations=translations, rotations=np.where(bound, rotations, skeleton.rotations))


def _deforming(model: Model) -> set[int]:
    """The joints that skin is weighted to, and the nodes that rigid parts hang from."""
    found: set[int] = set()
    for mesh in model.meshes:
        if (bound := mesh.skinning) is None:
            found.add(model.skeleton.parents[mesh.node])
        else:
            found |= {bound.skin.joints[slot] for slot in np.unique(bound.joints[bound.weights > 0.05])}
    return found - {-1}
