"""Something to see of a skeleton that has no mesh."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from animatricks.maths import Array, quat, vec
from animatricks.model.body import BIPED, Body
from animatricks.model.mesh import Material, Mesh, Model, Skin, linear_colour
from animatricks.model.skeleton import Skeleton
from animatricks.rigging.hierarchy import ancestors, rest_matrices
from animatricks.rigging.surface import stand_in_surface

_THICKEST, _THICKNESS, _WIDEST_AT = 0.018, 0.13, 0.2  # of the skeleton's size; of a bone's length; along a bone
_TIP = 0.2  # of the bone before it
_FACES = np.array([face for k in range(4) for face in ((0, 2 + (k + 1) % 4, 2 + k), (1, 2 + k, 2 + (k + 1) % 4))])


def shown_model(body: Body) -> Model:
    """The body's own model, or if that has no mesh, the boxes that it was measured as."""
    if body.model.meshes:
        return body.model
    boxes = stand_in_surface({role: np.array(body.joints[role]) for role in body.roles})
    points = quat.rotate(quat.inverse(body.to_body_rotation), boxes.points - vec.column(body.to_body_shift))
    nodes = np.array([body.roles.get(role, 0) for role in BIPED.parents])[boxes.owners].tolist()
    world = rest_matrices(body.t_pose)
    return _rigid(body.model.skeleton, world, points.T / body.to_body_scale, boxes.triangles, nodes)


def _rigid(skeleton: Skeleton, world: Array, points: Array, triangles: Array, owners: Sequence[int]) -> Model:
    """Each point (V, 3) goes wholly with its owner, and they are bound where `world` has the nodes."""
    joints, weights = np.zeros((len(points), 4), np.int32), np.zeros((len(points), 4), np.float32)
    joints[:, 0], weights[:, 0] = owners, 1
    skin, material = (
        Skin(tuple(range(len(world))), np.linalg.pinv(world)),
        Material("stand-in", linear_colour("#d9a441")),
    )
    mesh = Mesh(
        "stand-in", 0, points.astype(np.float32), triangles, material, skin=skin, joints=joints, weights=weights
    )
    return Model(skeleton, (mesh,))


def with_bone_shapes(skeleton: Skeleton, top: int | None = None, joints: Iterable[int] = ()) -> Model:
    """An octahedron from each node at or below `top` to each of its children. `joints` with no child get a stub."""
    world = rest_matrices(skeleton)
    at = world[:, :3, 3]
    size = float(np.ptp(at, axis=0).max()) or 1.0
    solids, owners = [], []
    bones = [(parent, at[node] - at[parent]) for node, parent in enumerate(skeleton.parents) if parent >= 0]
    bones += [(node, _TIP * (at[node] - at[skeleton.parents[node]])) for node in joints if node not in skeleton.parents]
    for parent, bone in bones:
        length = float(vec.length(bone))
        if length > 1e-4 * size and (top is None or top in (parent, *ancestors(skeleton, parent))):
            radius, turns = min(_THICKNESS * length, _THICKEST * size), np.arange(4) * np.pi / 2
            ring = vec.stack(radius * np.sin(turns), _WIDEST_AT * length, radius * np.cos(turns))
            along = quat.between(np.array(vec.Y), bone)
            solids.append(at[parent] + quat.rotate(along, np.c_[(0, 0, 0), (0, length, 0), ring]).T)
            owners += [parent] * 6
    if not solids:
        return Model(skeleton, ())
    triangles = np.concatenate([_FACES + 6 * index for index in range(len(solids))])
    return _rigid(skeleton, world, np.concatenate(solids), triangles, owners)
