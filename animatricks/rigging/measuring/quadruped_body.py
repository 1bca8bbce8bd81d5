"""A mapped quadruped becomes a Body, measured on its own skin as it stands, without saddle, rider or antlers.

Its marks are `eyes`, `mouth` (the muzzle's end), `crown`, `tailTip`, `leftHip` (its greatest half width),
`leftToeTip` and `rump` (the floor under its nose, and under its hindmost skin but the tail's), and each leg's `Toe`.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from animatricks.core.errors import NoPlanError
from animatricks.core.maths import Array, Vec3, quat, vec
from animatricks.core.model.body import LEGS, QUADRUPED, TAIL, Body
from animatricks.core.model.hierarchy import parent_role, rest_matrices
from animatricks.core.model.mesh import Model
from animatricks.core.model.skeleton import Skeleton
from animatricks.rigging.mapping import Mapping, standing_axes
from animatricks.rigging.measuring.accessories import find_accessories
from animatricks.rigging.measuring.body_parts import quadruped_parts
from animatricks.rigging.measuring.marks import outermost_points
from animatricks.rigging.measuring.stand_in import with_bone_shapes
from animatricks.rigging.measuring.surface import SkinSurface, furthest, skin_surface
from animatricks.rigging.skeleton import ANY_CREATURE, find_unit, upright


class _Parts(dict[str, Vec3]):
    """Actions that were written for people ask for parts that an animal lacks."""

    def __missing__(self, name: str) -> Vec3:
        raise NoPlanError(f"that needs a person's {name}, which a quadruped lacks", "Give it something else to do.")


def measure_quadruped(model: Model, skeleton: Skeleton, mapping: Mapping, height: float | None, is_stock: bool) -> Body:
    """`skeleton` stands as the model was bound."""
    world, roles = rest_matrices(skeleton), mapping.roles
    at = {role: world[node, :3, 3] for role, node in roles.items()}
    up, ahead = standing_axes(at)
    rotation = upright(skeleton.corrected.up or up, ahead)
    shown = model if model.meshes else with_bone_shapes(skeleton, roles["hips"], roles.values())
    surface = skin_surface(shown, skeleton, roles, mapping.followers).moved(1.0, rotation, np.zeros(3))
    at = {role: quat.rotate(rotation, place) for role, place in at.items()}
    if model.meshes and not is_stock:
        surface = surface.without(find_accessories(surface, quadruped_parts(surface, _completed(at))).worn)
    legs = surface.part([role for role in roles if role.startswith(tuple(LEGS))]).owned
    floor = float((legs if legs.size else np.stack(list(at.values()), 1))[1].min())
    size = float(surface.part([role for role in roles if role not in TAIL]).owned[1].max(initial=at["head"][1])) - floor
    scale = height / size if height else find_unit(skeleton, size, *ANY_CREATURE)[0]
    middle = np.mean([at[leg + "Foot"] for leg in LEGS], 0)
    shift = -scale * np.array([middle[0], floor, middle[2]])
    surface = surface.moved(scale, np.array(quat.IDENTITY), shift)
    joints = _completed({role: scale * place + shift for role, place in at.items()})
    hulls = {role: outermost_points(surface.part([role]).owned).astype(np.float32) for role in joints}
    soles = {leg + "Foot": _sole(surface, joints, leg) for leg in LEGS}
    return Body(
        model=shown if model.meshes else replace(shown, skeleton=skeleton),
        plan=QUADRUPED,
        roles=roles,
        joints=_Parts({role: vec.as_tuple(place) for role, place in joints.items()}),
        marks=_Parts({name: vec.as_tuple(place) for name, place in _marks(surface, joints, soles, roles).items()}),
        soles=soles,
        hulls=hulls,
        height=scale * size,
        t_pose=skeleton,
        to_body_scale=scale,
        to_body_rotation=quat.as_tuple(rotation),
        to_body_shift=vec.as_tuple(shift),
        followers=mapping.followers,
    )


def _completed(at: dict[str, Array]) -> dict[str, Array]:
    """A joint that the model lacks never turns, so it may as well be at its parent."""
    return {role: at[role if role in at else parent_role(role, at) or "hips"] for role in QUADRUPED.parents}


def _sole(surface: SkinSurface, joints: dict[str, Array], leg: str) -> Array:
    """The skin below and about the foot joint, whichever joint carries most of it."""
    foot, own = joints[leg + "Foot"], surface.part([leg + "Foot"]).owned
    if own.shape[1] < 4:
        lower = surface.part([leg + "Cannon", leg + "LowerLeg"]).owned
        own = lower[:, lower[1] <= lower[1].min(initial=np.inf) + 0.06 * joints[leg + "UpperLeg"][1]]
    return outermost_points(own if own.size else (foot * (1, 0, 1))[:, None]).astype(np.float32)


def _marks(
    surface: SkinSurface, joints: dict[str, Array], soles: dict[str, Array], roles: dict[str, int]
) -> dict[str, Array]:
    head, skull = joints["head"], surface.part(["head"]).owned
    trunk = surface.part([role for role in joints if role not in TAIL]).owned
    muzzle = skull[:, (skull[2] - 0.4 * skull[1] - np.abs(skull[0])).argmax()] * (0, 1, 1) if skull.size else head
    last = next((role for role in reversed(TAIL) if role in roles), "tail1")
    tail = np.c_[surface.part([last]).owned, joints[last]]
    marks = {
        "mouth": muzzle,
        "eyes": head + 0.4 * (muzzle - head) * (0, 0.3, 1),
        "crown": furthest(skull, 1, 1, head),
        "tailTip": tail[:, vec.length(tail - joints[last][:, None]).argmax()],
        "leftHip": np.array([np.abs(trunk[0]).max(initial=0.0), joints["hips"][1], 0.0]),
        "leftToeTip": np.array([0.0, 0.0, trunk[2].max(initial=head[2])]),
        "rump": np.array([0.0, 0.0, trunk[2].min(initial=joints["hips"][2])]),
    }
    for leg in LEGS:
        sole = soles[leg + "Foot"]
        low = sole[:, sole[1] <= sole[1].min() + 0.012 * joints[leg + "UpperLeg"][1]]
        marks[leg + "Toe"] = np.array([joints[leg + "Foot"][0], sole[1].min(), low[2].max()])
    return marks
