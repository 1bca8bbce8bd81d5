"""Moves a model's own nodes so that its mapped joints take given turns and places."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from animatricks.core.maths import Array, quat, vec
from animatricks.core.model.hierarchy import carriers, parent_role, rest_matrices
from animatricks.core.model.skeleton import Curves, Skeleton, node_matrices, rotations_of

_SLIDING = ("hips", "leftFrontUpperLeg", "rightFrontUpperLeg")


def drive(
    skeleton: Skeleton,
    roles: dict[str, int],
    turns: dict[int, Array],
    place: Callable[[str], Array],
    followers: dict[int, str],
) -> Curves:
    """Local curves that turn nodes from the skeleton's pose by `turns` (4, T), by node, in the model's space.

    A follower keeps its place on its role's bone, and any other node goes with its parent. A role's `place` (3, T) is
    asked only where turning cannot bring a joint there: for the hips, a quadruped's shoulders, a joint that hangs from
    another than its role's parent, and one below an uneven scale.
    """
    turns = {node: turns[roles[role]] for node, role in followers.items()} | turns
    rest = rest_matrices(skeleton)
    frames = rotations_of(rest)
    curves = Curves()
    turned: dict[int, Array] = {}
    for node, parent in enumerate(skeleton.parents):
        if node in turns:
            frame = quat.as_tuple(frames[:, parent]) if parent >= 0 else quat.IDENTITY
            undo = quat.inverse(quat.multiply(turned[parent], frame) if parent in turned else frame)
            own = quat.as_tuple(quat.multiply(frame, skeleton.rotations[:, node]))
            curves.rotations[node] = quat.multiply(undo, turns[node], own)
            turned[node] = turns[node]
        elif parent in turned:
            turned[node] = turned[parent]

    world = node_matrices(skeleton, curves)
    loose = {roles[role]: role for role in _loose_roles(skeleton, roles, followers, rest)}
    for node, role in sorted((loose | followers).items()):
        above, lever = world(skeleton.parents[node]), rest[node, :3, 3] - rest[roles[role], :3, 3]
        curves.translations[node] = local_place(above, place(role) + quat.rotate(turns[roles[role]], vec.column(lever)))
    return curves


def local_place(above: Array, place: Array) -> Array:
    """The translation (3, T) that puts a node at a place (3, T), below a parent with these transforms (T, 4, 4)."""
    return np.asarray((_inverse(above[:, :3, :3]) @ (place.T - above[:, :3, 3])[..., None])[..., 0].T)


def reposed(
    skeleton: Skeleton,
    roles: dict[str, int],
    turns: dict[str, Array],
    places: dict[str, Array],
    followers: dict[int, str],
) -> Skeleton:
    """The skeleton at rest in another pose, given one turn (4,) and place (3,) a role."""
    curves = drive(
        skeleton,
        roles,
        {node: turns[role][:, None] for role, node in roles.items()},
        lambda role: places[role][:, None],
        followers,
    )
    translations, rotations = skeleton.translations.astype(float), skeleton.rotations.astype(float)
    for node, value in curves.translations.items():
        translations[:, node] = value[:, 0]
    for node, value in curves.rotations.items():
        rotations[:, node] = vec.unit(value[:, 0])
    return replace(skeleton, translations=translations, rotations=rotations)


def _loose_roles(skeleton: Skeleton, roles: dict[str, int], followers: dict[int, str], rest: Array) -> list[str]:
    carried_by = carriers(skeleton, roles, followers)
    stretch = np.linalg.svd(rest[:, :3, :3], compute_uv=False)
    uneven = stretch[:, 0] - stretch[:, 2] > 5e-5 * stretch[:, 0]
    above = {role: skeleton.parents[node] for role, node in roles.items()}
    return [
        role
        for role, parent in above.items()
        if role in _SLIDING or parent < 0 or uneven[parent] or carried_by[parent] != parent_role(role, roles)
    ]


def _inverse(linear: Array) -> Array:
    """A hidden helper may be scaled to nothing."""
    return np.asarray(np.linalg.inv(linear) if np.linalg.det(linear).all() else np.linalg.pinv(linear))
