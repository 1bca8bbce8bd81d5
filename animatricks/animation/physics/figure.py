"""A character's own skin as a MuJoCo model, with the ground and the set round it."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import mujoco
import numpy as np

from animatricks.animation.ik import PARTS, middle_of
from animatricks.animation.physics.anatomy import HINGES, LINKS, axis_of, hanging
from animatricks.animation.physics.profiles import RAGDOLL
from animatricks.core.maths import Array, Quat, Vec3, quat, vec
from animatricks.core.model.body import SIDES, Body
from animatricks.core.model.controller import JOINTS
from animatricks.core.model.gait import GRAVITY

STEP = 1 / 600  # seconds
REACH = 3.5  # metres from its start within which the ground and the set are there
_TRUNK = ("pelvis", "abdomen", "chest", "head")
_CORNERS = np.mgrid[-1:2:2, -1:2:2, -1:2:2].reshape(3, -1)


@dataclass(frozen=True)
class Collider:
    """A box of the set."""

    middle: Vec3
    rotation: Quat
    half: Vec3


@dataclass(frozen=True)
class Surroundings:
    solids: Sequence[Collider] = ()
    heights: Callable[[Array, Array], Array] | None = None  # at some x and z; None where the ground is level at 0


def mass_of(body: Body) -> float:
    return RAGDOLL.body_mass_index * body.height**2


def wxyz(rotation: Array | Quat) -> Array:
    return np.roll(np.ravel(rotation), 1)


def build_model(body: Body, clavicles: Mapping[str, Array], around: Surroundings) -> Any:
    """Y is up, as everywhere here. The bodies are the LINKS and the actuators the FREEDOMS, in order."""
    spec = mujoco.MjSpec()
    spec.compiler.degree = False
    spec.option.timestep, spec.option.gravity = STEP, (0, -GRAVITY, 0)
    spec.option.integrator, spec.option.cone = mujoco.mjtIntegrator.mjINT_IMPLICITFAST, mujoco.mjtCone.mjCONE_ELLIPTIC
    spec.option.impratio = 10  # or feet and palms creep under a steady load
    _add_surroundings(spec, around)
    made: dict[str | None, Any] = {None: spec.worldbody}
    pivots: dict[str | None, Array] = {None: np.zeros(3)}
    for name, link in LINKS.items():
        to_zero = _to_zero(body, link.role, clavicles)
        pivots[name] = to_zero(np.mean([body.joints[role] for role in link.pivot], 0)[:, None])[:, 0]
        made[name] = part = made[link.parent].add_body(name=name, pos=pivots[name] - pivots[link.parent])
        _add_skin(spec, part, body, to_zero(_skin(body, name)) - pivots[name][:, None])
        _set_mass(part, body, name, to_zero(middle_of(body, link.role)[:, None])[:, 0] - pivots[name])
        if link.joint is None:
            part.add_freejoint()
        for freedom in JOINTS[link.joint] if link.joint else ():
            _add_hinge(spec, part, body, f"{link.joint}.{freedom}")
    return spec.compile()


def _to_zero(body: Body, role: str, clavicles: Mapping[str, Array]) -> Callable[[Array], Array]:
    """Takes points (3, N) that a part carries in the T-pose to where they are with the arms hanging."""
    if hanging(role)[3] == 1:
        return lambda points: points
    side = SIDES[role.startswith("right")]
    collar, shoulder = (np.array(body.joints[side + joint])[:, None] for joint in ("Shoulder", "UpperArm"))
    placed = quat.carry(collar, clavicles[side], shoulder - collar) if f"{side}Shoulder" in body.roles else shoulder
    return lambda points: quat.carry(placed, hanging(role), points - shoulder)


def _skin(body: Body, name: str) -> Array:
    """Points (3, N) in the T-pose. A sole is made flat and square, since nobody could stand on a rounded one."""
    link, known = LINKS[name], body.hulls | body.soles
    middle = middle_of(body, link.role)[:, None]
    core = middle + RAGDOLL.least_hull * body.leg * _CORNERS
    points = np.concatenate([core, *(known[each] for each in link.skin)], 1)
    if name.endswith("foot"):
        low, high = points.min(1), points.max(1)
        heel, tip = body.marks[link.role.replace("Foot", "Heel")], body.marks[link.role.replace("Foot", "ToeTip")]
        x, half = (low[0] + high[0]) / 2, RAGDOLL.sole_half_width * (high[0] - low[0])
        front = heel[2] + RAGDOLL.sole_length * (tip[2] - heel[2])
        sole = [(x + side * half, 0.0, z) for side in (-1, 1) for z in (heel[2], front)]
        points = np.c_[points[:, points[1] > RAGDOLL.sole_depth * body.leg], np.array(sole).T]
    return points


def _add_skin(spec: Any, part: Any, body: Body, points: Array) -> None:
    """Its convex hull meets the set. Forearms and hands also meet the trunk and legs, and each leg the other."""
    name = part.name
    own = (
        2
        if name.endswith(("forearm", "hand"))
        else 0
        if name in _TRUNK or "upper_arm" in name
        else 4 << name.startswith("right")
    )
    meets = 1 | (2 if name in _TRUNK or own > 2 else 0) | (own ^ 12 if own > 2 and "thigh" not in name else 0)
    spec.add_mesh(name=name, uservert=points.T.ravel())
    friction = RAGDOLL.grip if name.endswith(("foot", "hand")) else RAGDOLL.cloth
    part.add_geom(
        type=mujoco.mjtGeom.mjGEOM_MESH,
        meshname=name,
        group=1,
        contype=own,
        conaffinity=meets,
        friction=(friction, 0.005, 0.0001),
        solref=RAGDOLL.contact_spring,
    )


def _set_mass(part: Any, body: Body, name: str, middle: Array) -> None:
    """The inertia is an even ellipsoid's, of the size of its skin."""
    link = LINKS[name]
    extent = np.abs(quat.rotate(hanging(link.role), np.ptp(_skin(body, name), axis=1)))
    x, y, z = (extent.clip(RAGDOLL.least_extent * body.leg, RAGDOLL.most_extent * body.leg) / 2) ** 2
    part.explicitinertial, part.mass, part.ipos = True, PARTS[link.role][0] * mass_of(body), middle
    part.inertia = part.mass * np.array([y + z, x + z, x + y]) / 4


def _add_hinge(spec: Any, part: Any, body: Body, freedom: str) -> None:
    """Its actuator gives τ = ks(qd − q) − kd·q̇, where qd is its control, and never more than its strength."""
    hinge, scale = HINGES[freedom], mass_of(body) * body.height / (70 * 1.75)
    limits = math.radians(hinge.least), math.radians(hinge.most)
    part.add_joint(
        name=freedom,
        axis=axis_of(freedom),
        range=limits,
        limited=True,
        armature=RAGDOLL.armature * scale,
        solref_limit=RAGDOLL.limit_spring,
    )
    actuator = spec.add_actuator(name=freedom, target=freedom, trntype=mujoco.mjtTrn.mjTRN_JOINT)
    actuator.set_to_position(kp=hinge.stiffness * scale, kv=hinge.damping * scale * math.sqrt(body.height / 1.75))
    actuator.forcelimited, actuator.forcerange = True, (-hinge.strength * scale, hinge.strength * scale)


def _add_surroundings(spec: Any, around: Surroundings) -> None:
    common = {
        "contype": 1,
        "conaffinity": 0,
        "friction": (RAGDOLL.set_friction, 0.005, 0.0001),
        "solref": RAGDOLL.contact_spring,
    }
    level = wxyz(quat.about(vec.X, -math.pi / 2))  # MuJoCo's ground faces its own +Z
    ticks = np.arange(-REACH, REACH + RAGDOLL.ground_cell / 2, RAGDOLL.ground_cell)
    heights = around.heights(*np.meshgrid(ticks, -ticks)) if around.heights else np.zeros(1)
    if (span := float(np.ptp(heights))) < 1e-4:
        spec.worldbody.add_geom(
            type=mujoco.mjtGeom.mjGEOM_PLANE, size=(0, 0, 1), pos=(0, heights.min(), 0), quat=level, **common
        )
    else:
        data = (heights - heights.min()).ravel() / span
        spec.add_hfield(name="ground", size=(REACH, REACH, span, 1), nrow=len(ticks), ncol=len(ticks), userdata=data)
        kind = mujoco.mjtGeom.mjGEOM_HFIELD
        spec.worldbody.add_geom(type=kind, hfieldname="ground", pos=(0, heights.min(), 0), quat=level, **common)
    for solid in around.solids:
        size = np.maximum(solid.half, 0.005)
        spec.worldbody.add_geom(
            type=mujoco.mjtGeom.mjGEOM_BOX, size=size, pos=solid.middle, quat=wxyz(solid.rotation), **common
        )
