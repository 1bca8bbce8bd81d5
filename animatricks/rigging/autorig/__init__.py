"""Rigs a bare mesh: a skeleton from its shape, and weights by heat diffusion."""

from __future__ import annotations

import re
from dataclasses import replace

import numpy as np

from animatricks.core.errors import InputError, Source, warn
from animatricks.core.maths import Array, Vec3, quat, vec
from animatricks.core.model.binding import frozen_mesh
from animatricks.core.model.body import BIPED, BodyPlan, opposite
from animatricks.core.model.hierarchy import rest_matrices
from animatricks.core.model.mesh import Mesh, Model, posed_vertices
from animatricks.core.model.skeleton import matrices
from animatricks.rigging.autorig import landmarks
from animatricks.rigging.autorig.heat import heat_weights
from animatricks.rigging.skeleton import plain_skeleton, stated_upright, upright

_GUIDE = re.compile(r"(?P<helper>helper[-_])|joint[-_]", re.IGNORECASE)
_CUBE = 12  # triangles
_FURTHEST_OUT = 0.05  # heights from a hand or a foot to the skin
_SAMPLES = 60_000


def fit_rig(
    model: Model, plan: BodyPlan, height: float, source: Source, up: Vec3 | None = None, facing: Vec3 | None = None
) -> Model:
    """The meshes, skinned, in metres at this height, on the floor and facing +Z. Any skeleton that they had is gone."""
    meshes = [mesh for mesh in model.meshes if len(mesh.triangles) and not _is_guide(mesh)]
    if not meshes:
        raise InputError("there is no mesh here", "Give a file with the character's surface.", source)
    if guides := sum(map(_is_guide, model.meshes)):
        warn(f"{guides} parts named helper or joint are left out", source)
    world = rest_matrices(model.skeleton)
    vertices = [posed_vertices(mesh, world).T.astype(float) for mesh in meshes]
    firsts = np.cumsum([0, *(each.shape[1] for each in vertices)])
    triangles = np.concatenate([mesh.triangles + first for mesh, first in zip(meshes, firsts)])
    points = np.concatenate(vertices, 1)
    cloud = _scattered(points, triangles, source)
    turn = _standing(cloud, plan, stated_upright(model.skeleton), up, facing)
    cloud, points = quat.rotate(turn, cloud), quat.rotate(turn, points)
    low, high = cloud.min(1, keepdims=True), cloud.max(1, keepdims=True)
    origin, size = (low + high) / 2 * vec.column((1, 0, 1)) + low * vec.column((0, 1, 0)), float((high - low)[1, 0])
    cloud, points = (cloud - origin) / size, (points - origin) / size
    joints, ends = (landmarks.biped if plan is BIPED else landmarks.quadruped)(cloud, source)
    _check_symmetry(cloud, joints, source)
    skeleton, skin = plain_skeleton(plan, {role: place * height for role, place in joints.items()})
    bones = np.array([(joints[role], ends[role]) for role in skeleton.names])
    indices, weights = heat_weights(points, triangles, bones)
    placing = matrices(-origin * height / size, turn[:, None], np.full((3, 1), height / size))
    skinned = (
        replace(frozen_mesh(mesh, placing @ world), node=0, skin=skin, joints=indices[a:b], weights=weights[a:b])
        for mesh, a, b in zip(meshes, firsts, firsts[1:])
    )
    return Model(skeleton, tuple(skinned), model.expressions)


def _is_guide(mesh: Mesh) -> bool:
    """MakeHuman's helpers and joint markers are not for showing. A robot's `joint_knee` is."""
    named = _GUIDE.match(mesh.name)
    return bool(named and (named["helper"] or len(mesh.triangles) <= _CUBE))


def _check_symmetry(cloud: Array, joints: dict[str, Array], source: Source) -> None:
    """Only the left limbs are measured, so the right ones must be where their mirror images are."""
    gaps = {role: float(vec.length(cloud - vec.column(place)).min()) for role, place in joints.items()}
    for role, gap in gaps.items():
        if role.startswith("right") and role.endswith(("Hand", "Foot")) and gap > gaps[opposite(role)] + _FURTHEST_OUT:
            cause = f"this mesh is not symmetrical: there is nothing where its {role} would be"
            raise InputError(cause, "Pose both sides alike, with nothing in its hands, or check --facing.", source)


def _scattered(points: Array, triangles: Array, source: Source) -> Array:
    """Points (3, N) evenly over the surface, so that a coarse mesh has as much to measure as a fine one."""
    corners = points[:, triangles]
    areas = vec.length(vec.cross(corners[..., 1] - corners[..., 0], corners[..., 2] - corners[..., 0]))
    if not areas.sum() > 0 or np.ptp(points, axis=1).min() <= 0:
        raise InputError("this mesh is flat, or has no area", "Give a whole character.", source)
    random = np.random.default_rng(0)
    chosen = random.choice(len(areas), _SAMPLES, p=areas / areas.sum())
    return np.asarray((corners[:, chosen] * random.dirichlet(np.ones(3), _SAMPLES)).sum(2))


def _standing(cloud: Array, plan: BodyPlan, stated: Array, up: Vec3 | None, facing: Vec3 | None) -> Array:
    """The rotation that stands it on Y, facing +Z."""
    extents = np.ptp(quat.rotate(stated, cloud), axis=1)
    lies_down = extents[1] < 0.6 * extents[2] if plan is BIPED else extents[1] > 1.2 * extents[[0, 2]].max()
    turn = upright(up, None) if up else quat.multiply(upright(vec.Z, None), stated) if lies_down else stated
    if facing:
        return upright(quat.rotate(quat.inverse(turn), np.array(vec.Y)), facing)
    wide, _, deep = np.ptp(quat.rotate(turn, cloud), axis=1)
    turn = quat.multiply(quat.about(vec.Y, np.pi / 2), turn) if (wide < deep) == (plan is BIPED) else turn
    forwards = landmarks.faces_forwards(quat.rotate(turn, cloud), plan is BIPED)
    return turn if forwards else quat.multiply(quat.about(vec.Y, np.pi), turn)
