"""Skeletons that we make ourselves: each joint is named after its role, and has the axes of the model."""

from __future__ import annotations

import numpy as np

from animatricks.core.maths import Array, quat
from animatricks.core.model.body import BodyPlan
from animatricks.core.model.hierarchy import parent_role
from animatricks.core.model.mesh import Skin
from animatricks.core.model.skeleton import Conventions, Skeleton


def plain_skeleton(plan: BodyPlan, joints: dict[str, Array]) -> tuple[Skeleton, Skin]:
    """With a skin that binds every joint, in the plan's order."""
    roles = [role for role in plan.parents if role in joints]
    parents = [roles.index(above) if (above := parent_role(role, roles)) else -1 for role in roles]
    places = np.array([joints[role] for role in roles])
    offsets = places - np.r_[places, np.zeros((1, 3))][parents]
    inverse_binds = np.tile(np.eye(4, dtype=np.float32), (len(roles), 1, 1))
    inverse_binds[:, :3, 3] = -places
    stated = Conventions(dict(zip(roles, range(len(roles)))))
    skeleton = Skeleton(
        tuple(roles), tuple(parents), offsets.T, quat.identity(len(roles)), np.ones((3, len(roles))), stated
    )
    return skeleton, Skin(tuple(range(len(roles))), inverse_binds)
