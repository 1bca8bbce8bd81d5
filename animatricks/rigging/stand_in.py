"""Something to see of a skeleton that has no mesh."""

from __future__ import annotations

import numpy as np

from animatricks.maths import quat, vec
from animatricks.model.mesh import Material, Mesh, Model, Skin, linear_colour
from animatricks.model.skeleton import Skeleton
from animatricks.rigging.hierarchy import ancestors, rest_matrices

_THICKEST, _THICKNESS, _WIDEST_AT = 0.018, 0.13, 0.2  # of the skeleton's size; of a bone's length; along a bone
_FACES = np.array([face for k in range(4) for face in ((0, 2 + (k + 1) % 4, 2 + k), (1, 2 + k, 2 + (k + 1) % 4))])


def with_bone_shapes(skeleton: Skeleton, top: int | None = None) -> Model:
    """An octahedron from each node to each of its children, skinned to the node. Only below `top`, if it is given."""
    world = rest_matrices(skeleton)
    at = world[:, :3, 3]
    size = float(np.ptp(at, axis=0).max()) or 1.0
    solids, owners = [], []
    for node, parent in enumerate(skeleton.parents):
        length = float(vec.length(at[node] - at[parent]))
        if parent >= 0 and length > 1e-4 * size and (top is None or top in ancestors(skeleton, node)):
            radius, turns = min(_THICKNESS * length, _THICKEST * size), np.arange(4) * np.pi / 2
            ring = vec.stack(radius * np.sin(turns), _WIDEST_AT * length, radius * np.cos(turns))
            along = quat.between(np.array(vec.Y), at[node] - at[parent])
            solids.append(at[parent] + quat.rotate(along, np.c_[(0, 0, 0), (0, length, 0), ring]).T)
            owners.append(parent)
    if not solids:
        return Model(skeleton, ())
    joints, weights = np.zeros((6 * len(solids), 4), np.int32), np.zeros((6 * len(solids), 4), np.float32)
    joints[:, 0], weights[:, 0] = np.repeat(owners, 6), 1
    mesh = Mesh(
        "bones",
        0,
        np.concatenate(solids).astype(np.float32),
        np.concatenate([_FACES + 6 * index for index in range(len(solids))]),
        Material("bones", linear_colour("#d9a441")),
        skin=Skin(tuple(range(len(at))), np.linalg.pinv(world)),
        joints=joints,
        weights=weights,
    )
    return Model(skeleton, (mesh,))
