"""From the normalised rig back to a model's own joints."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from animatricks.animation.biped import ArmObstacle
from animatricks.core.maths import Array, quat, vec
from animatricks.core.model.body import BIPED, SIDES, Body, RigPose
from animatricks.core.model.hierarchy import ancestors, carriers, parent_role, rest_matrices
from animatricks.core.model.skeleton import Curves, node_matrices
from animatricks.core.model.terrain import Terrain
from animatricks.rigging.retarget.draping import Drape, drape
from animatricks.rigging.retarget.faces import look_expressions, morph_curves
from animatricks.rigging.skeleton import drive, local_place, read_labels

_LIMB_BONES = {"UpperArm": "LowerArm", "LowerArm": "Hand", "UpperLeg": "LowerLeg", "LowerLeg": "Foot"}


def pose_model(
    body: Body, pose: RigPose, solids: Sequence[ArmObstacle] | None = None, terrain: Terrain | None = None
) -> tuple[Array, Array, float, Curves]:
    """An entity's position (3, T), rotation (4, T), scale and curves, which put the body's model in the pose.

    A skirt keeps out of the `solids`, which are the furniture if that is known, and above the `terrain`.
    """
    heading = pose.heading.astype(float)
    rotation = quat.multiply(quat.about(vec.Y, heading), body.to_body_rotation)
    position = pose.root + vec.turn(body.to_body_shift, heading)
    to_model = quat.inverse(rotation).astype(np.float32)

    turns = {
        node: quat.multiply(to_model, pose.rotations[role], body.to_body_rotation) for role, node in body.roles.items()
    }

    def in_model(point: Array) -> Array:
        return quat.rotate(to_model, point - position) / body.to_body_scale

    twists = _twist_turns(body, turns) if body.plan is BIPED else {}
    drapes = drape(body, pose, solids, terrain) if body.panels else {}
    cloth = {node: quat.multiply(to_model, each.turn, body.to_body_rotation) for node, each in drapes.items()}
    driven = drive(
        body.t_pose, body.roles, turns | twists | cloth, lambda role: in_model(pose.positions[role]), body.followers
    )

    if slid := [panel.node for panel in body.panels if panel.slides]:
        world = node_matrices(body.t_pose, driven)
        for node in slid:
            driven.translations[node] = local_place(world(body.t_pose.parents[node]), in_model(drapes[node].pivot))

    held, frames = _held_since_binding(body), max(each.shape[1] for each in pose.rotations.values())
    curves = Curves(
        {node: _filled(values, frames) for node, values in (held.translations | driven.translations).items()},
        {node: _filled(_keys(values), frames) for node, values in (held.rotations | driven.rotations).items()},
        {node: _filled(values, frames) for node, values in _gathered(body, drapes).items()},
        morphs=morph_curves(body.model, look_expressions(body, pose) | pose.morphs),
    )
    return position.astype(np.float32), _keys(rotation), body.to_body_scale, curves


def _gathered(body: Body, drapes: dict[int, Drape]) -> dict[int, Array]:
    """Local scales (3, T) for the panels that are ever gathered more, or less, than the link above."""
    scales = {
        panel.node: drapes[panel.node].scale / (1 if panel.parent is None else drapes[panel.parent].scale)
        for panel in body.panels
    }
    return {node: body.t_pose.scales[:, node, None] * each for node, each in scales.items() if (each != 1).any()}


def _held_since_binding(body: Body) -> Curves:
    """One key for each node that the model rests with in another pose than it was measured in."""
    rest, measured = body.model.skeleton, body.t_pose
    moved = np.flatnonzero(~np.isclose(rest.translations, measured.translations, 1e-4, 1e-7).all(0)).tolist()
    turned = np.flatnonzero(
        np.abs((vec.unit(rest.rotations) * vec.unit(measured.rotations)).sum(0)) < 1 - 1e-6
    ).tolist()
    return Curves(
        {node: measured.translations[:, node, None] for node in moved},
        {node: measured.rotations[:, node, None] for node in turned},
    )


def _filled(values: Array, frames: int) -> Array:
    return np.ascontiguousarray(np.broadcast_to(values, (len(values), frames)), np.float32)


def _keys(rotations: Array) -> Array:
    return quat.unroll(vec.unit(rotations).astype(np.float32, copy=False))


def _twist_turns(body: Body, turns: dict[int, Array]) -> dict[int, Array]:
    """Turns for the twist joints, which spread a wrist's or a shoulder's twist along the bone."""
    skeleton, roles = body.t_pose, body.roles
    labels, carried_by = read_labels(skeleton.names), carriers(skeleton, roles, body.followers)
    at = rest_matrices(skeleton)[:, :3, 3]
    shared: dict[int, Array] = {}
    for role, end_role in ((side + a, side + b) for side in SIDES for a, b in _LIMB_BONES.items()):
        start, end = roles[role], roles[end_role]
        bone, in_line = at[end] - at[start], ancestors(skeleton, end)
        lower = "Lower" in role
        # An upper bone has already twisted at its root, so only joints beside the chain can take some of that back.
        helpers = [
            node
            for node, carrier in enumerate(carried_by)
            if carrier == role and node != start and (lower if node in in_line else labels[node].twist)
        ]
        if not helpers:
            continue
        inner, outer = (start, end) if lower else (roles[parent_role(role, roles) or "hips"], start)
        twist = np.unwrap(quat.twist_angle(quat.multiply(quat.inverse(turns[inner]), turns[outer]), vec.unit(bone)))
        done = {start: (turns[start], 0.0)}
        for node in helpers:
            share = float(np.clip(vec.dot(at[node] - at[start], bone) / vec.dot(bone, bone), 0, 1)) - (not lower)
            turn, taken = next((done[above] for above in ancestors(skeleton, node) if above in done), done[start])
            # About the line to the next joint, which therefore stays where it is.
            axis = at[end] - at[node] if node in in_line and share < 0.999 else bone
            shared[node] = quat.multiply(turn, quat.about(vec.unit(axis), (share - taken) * twist))
            done[node] = shared[node], share
    return shared
