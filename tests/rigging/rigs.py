"""A tiny biped made of boxes, in every disguise that real rigs wear."""

from dataclasses import replace

import numpy as np

from animatricks.core.maths import quat, vec
from animatricks.core.model.binding import frozen_mesh
from animatricks.core.model.body import BIPED, RigPose, opposite
from animatricks.core.model.hierarchy import parent_role
from animatricks.core.model.mesh import Material, Mesh, Model, Skin
from animatricks.core.model.shot import Entity, entity_matrices
from animatricks.core.model.skeleton import Skeleton, world_matrices
from animatricks.rigging.mapping.roles import map_roles
from animatricks.rigging.retarget.pose import pose_model
from animatricks.rigging.skeleton.t_pose import thumb_direction

HEIGHT, LEG = 1.8, 0.84
_HALF = {
    "hips": (0, 1.0, 0),
    "spine": (0, 1.1, 0),
    "chest": (0, 1.25, 0),
    "neck": (0, 1.5, 0),
    "head": (0, 1.6, 0),
    "leftUpperLeg": (0.1, 0.92, 0),
    "leftLowerLeg": (0.1, 0.5, 0),
    "leftFoot": (0.1, 0.08, 0),
    "leftToes": (0.1, 0.02, 0.13),
    "leftShoulder": (0.04, 1.45, 0),
    "leftUpperArm": (0.2, 1.45, 0),
    "leftLowerArm": (0.48, 1.45, 0),
    "leftHand": (0.73, 1.45, 0),
    **{
        f"leftThumb{bone}": (0.75, 1.44, 0.02) + 0.03 * k * thumb_direction("left")
        for k, bone in enumerate(("Metacarpal", "Proximal", "Distal"))
    },
    **{
        f"left{finger}{bone}": (0.83 + 0.03 * k, 1.45, z)
        for finger, z in (("Index", 0.03), ("Middle", 0), ("Little", -0.04))
        for k, bone in enumerate(("Proximal", "Intermediate", "Distal"))
    },
}
_HALF_BOXES = {
    "hips": ((-0.18, 0.84, -0.1), (0.18, 1.1, 0.1)),
    "spine": ((-0.15, 1.1, -0.09), (0.15, 1.2, 0.14)),
    "chest": ((-0.17, 1.2, -0.12), (0.17, 1.5, 0.11)),
    "head": ((-0.08, 1.57, -0.09), (0.08, HEIGHT, 0.11)),
    "leftUpperLeg": ((0.03, 0.5, -0.06), (0.17, 0.92, 0.07)),
    "leftFoot": ((0.05, 0, -0.06), (0.15, 0.07, 0.12)),
    "leftToes": ((0.05, 0, 0.14), (0.15, 0.03, 0.2)),
    "leftHand": ((0.73, 1.43, -0.05), (0.83, 1.47, 0.05)),
    "leftMiddleDistal": ((0.89, 1.44, -0.01), (0.92, 1.46, 0.01)),
}


def _both_sides(half):
    mirrored = {opposite(role): np.multiply(value, (-1, 1, 1)) for role, value in half.items()}
    return mirrored | {role: np.array(value, float) for role, value in half.items()}


JOINTS = {role: _both_sides(_HALF)[role] for role in BIPED.parents if role in _both_sides(_HALF)}
_BOXES = _both_sides(_HALF_BOXES)
_CORNERS = np.array([[x, y, z] for x in (0, 1) for y in (0, 1) for z in (0, 1)], bool)
_QUADS = np.array([[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]])


def figure(
    without=(),
    extra=(),
    reparent=None,
    rolled=False,
    bent=None,
    turn=quat.IDENTITY,
    scale=1.0,
    unit=1.0,
    bound_straight=False,
):
    """Nodes are named after their roles, below an armature with this `turn` and `scale`. Lengths are in `unit`s.

    `extra` lists (name, parent, place); `bent` gives the rest pose as x, y, z degrees by name; `rolled` gives every
    joint random axes. The mesh is bound in the rest pose, or with `bound_straight` in the T-pose.
    """
    places = {"Armature": np.zeros(3)} | {r: p for r, p in JOINTS.items() if not any(w in r for w in without)}
    above = {role: parent_role(role, places) or "Armature" for role in places if role != "Armature"}
    places |= {name: np.array(place, float) for name, _, place in extra}
    above |= {name: parent for name, parent, _ in extra} | (reparent or {})
    names = ["Armature"]
    for name in names:
        names += [child for child, parent in above.items() if parent == name]
    parents = [-1, *(names.index(above[name]) for name in names[1:])]

    axes = quat.identity(len(names)).astype(float)
    if rolled:
        axes[:, 1:] = vec.unit(np.random.default_rng(1).normal(size=(4, len(names) - 1)))
    at = np.stack([places[name] for name in names], 1) / unit
    undo = quat.inverse(axes[:, np.maximum(parents, 0)])
    bound = Skeleton(
        tuple(names),
        tuple(parents),
        quat.rotate(undo, at - at[:, np.maximum(parents, 0)]),
        quat.multiply(undo, axes),
        np.ones((3, len(names))),
    )
    owners = [names.index(role if role in names else parent_role(role, names)) for role in _BOXES]
    mesh = Mesh(
        "skin",
        0,
        np.concatenate([np.where(_CORNERS, *box) for box in _BOXES.values()]).astype(np.float32) / np.float32(unit),
        np.concatenate([np.r_[_QUADS[:, :3], _QUADS[:, [0, 2, 3]]] + 8 * k for k in range(len(_BOXES))]),
        Material("plain"),
        skin=Skin(tuple(range(len(names))), np.linalg.inv(world_matrices(bound)[:, 0])),
        joints=np.repeat(owners, 8)[:, None] * [1, 0, 0, 0],
        weights=np.tile(np.float32([1, 0, 0, 0]), (8 * len(_BOXES), 1)),
    )
    rotations, scales = bound.rotations.copy(), bound.scales.copy()
    for name, degrees in (bent or {}).items():
        node = names.index(name)
        rotations[:, node] = quat.multiply(undo[:, node], quat.from_degrees(*degrees), axes[:, node])
    if bent and not bound_straight:
        world = world_matrices(replace(bound, rotations=rotations))[:, 0]
        mesh = replace(frozen_mesh(mesh, world), skin=Skin(mesh.skin.joints, np.linalg.inv(world)))
    rotations[:, 0], scales[:, 0] = turn, scale
    return Model(replace(bound, rotations=rotations, scales=scales), (mesh,))


def renamed(model, rename):
    return replace(model, skeleton=replace(model.skeleton, names=tuple(map(rename, model.skeleton.names))))


A_POSE = {"leftUpperArm": (0, 0, -45), "rightUpperArm": (0, 0, 45)}
DISGUISES = {
    "plain": {},
    "bone roll": {"rolled": True},
    "A-pose": {"bent": A_POSE, "rolled": True},
    "rolled, bent arm": {"bent": {"leftUpperArm": (30, 0, -50), "leftLowerArm": (0, -40, 0)}},
    "palms forward": {"bent": {"leftUpperArm": (-90, 0, 0)}},
    "curled fingers": {"bent": {"leftIndexProximal": (0, -12, 0), "leftMiddleIntermediate": (0, 0, -60)}},
    "lifted knee": {"bent": {"leftUpperLeg": (-10, 0, 0), "leftLowerLeg": (50, 0, 0)}},
    "pointed foot": {"bent": {"rightFoot": (30, 0, 0)}},
    "turned-out feet": {"bent": {"leftUpperLeg": (0, 20, 0), "rightUpperLeg": (0, -20, 0)}},
    "bound straight, saved bent": {"bent": A_POSE | {"leftLowerLeg": (40, 0, 0)}, "bound_straight": True},
    "scaled down": {"scale": 0.01, "unit": 0.01},
    "scaled up": {"scale": 100, "unit": 100},
    "centimetres": {"unit": 0.01},
    "inches": {"unit": 0.0254},
    "Z up": {"turn": quat.from_degrees(90, 0, 0), "rolled": True},
    "facing back": {"turn": quat.from_degrees(0, 180, 0)},
    "facing askew": {"turn": quat.from_degrees(0, 37, 0)},
    "mirrored": {"scale": (-1, 1, 1), "rolled": True},
    "helpers": {
        "extra": [("offset", "leftUpperArm", (0.3, 1.5, 0.1)), ("leftFoot_IK", "Armature", (0.1, 0, 0))],
        "reparent": {"leftLowerArm": "offset"},
        "rolled": True,
    },
    "twist in the chain": {
        "extra": [("leftForeArmRoll", "leftLowerArm", (0.6, 1.46, 0))],
        "reparent": {"leftHand": "leftForeArmRoll"},
    },
    "feet on the root": {"reparent": {"leftFoot": "Armature", "rightFoot": "Armature"}, "rolled": True},
    "shoulders on the neck": {"reparent": {"leftShoulder": "neck", "rightShoulder": "neck"}},
}


def rig_pose(body, local, frames=1, root=(0, 0, 0), heading=0.0):
    """Forward kinematics on the normalised rig, from local rotations (4, frames) by role."""
    root, heading = np.zeros((3, frames)) + np.reshape(root, (3, -1)), np.zeros(frames) + heading
    positions, rotations = {}, {}
    for role, parent in BIPED.parents.items():
        own = local.get(role, quat.IDENTITY) if role in body.roles else quat.IDENTITY
        above = rotations[parent] if parent else quat.about(vec.Y, heading)
        offset = np.subtract(body.joints[role], body.joints[parent] if parent else 0)
        positions[role] = (positions[parent] if parent else root) + quat.rotate(above, offset)
        rotations[role] = quat.multiply(above, own)
    return RigPose(root, heading, positions, rotations, {})


def random_pose(body, frames=5):
    random = np.random.default_rng(2)
    local = {role: quat.from_rotvec(random.normal(0, 0.5, (3, frames))) for role in BIPED.parents}
    return rig_pose(body, local, frames, random.normal(0, 5, (3, frames)), random.normal(0, 2, frames))


def played(body, pose):
    """Every node's world matrices, as a viewer would have them."""
    return entity_matrices(Entity("someone", "character", body.model, *pose_model(body, pose)))


def find_roles(skeleton, source=None):
    return map_roles(skeleton).checked(source)
