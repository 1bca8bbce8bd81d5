"""A model is read in the pose that its skin was bound in, since it may have been saved in the middle of a clip."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from animatricks.core.model.binding import bind_pose
from animatricks.core.model.mesh import Model
from animatricks.core.model.skeleton import Skeleton, rotations_of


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
