"""Rigs that the product has never met: a body with other proportions, hierarchy, names and helpers, by seed.

`python -m tests.rig_generator SEED OUT.glb [MODEL]` writes one, and says what was varied.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from animatricks import formats
from animatricks.core.maths import quat
from animatricks.core.model.binding import frozen_mesh
from animatricks.core.model.body import BIPED, FINGERS, SIDES, SIGN
from animatricks.core.model.hierarchy import carriers, parent_role, rest_matrices
from animatricks.core.model.mesh import Material, Mesh, Model, Skin, influences, posed_vertices
from animatricks.core.model.shot import Entity, Shot
from animatricks.core.model.skeleton import Skeleton, split_matrix
from animatricks.library.assets import load_body
from animatricks.rigging.figure import HAIR_STYLES, Look, human_figure
from animatricks.rigging.measuring.measure import measure_body

TOP = "root"
ARM, LEG = ("UpperArm", "LowerArm", "Hand"), ("UpperLeg", "LowerLeg", "Foot")
_CORNERS = np.array(list(np.ndindex(2, 2, 2)), bool)
_QUADS = np.array([[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]])


class Rig:
    """A body in its T-pose, in metres, as plain tables. Joints are known by their roles until `model` names them."""

    def __init__(self, body):
        to_body = np.eye(4)
        to_body[:3, :3] = body.to_body_scale * quat.to_matrix(np.array(body.to_body_rotation))
        to_body[:3, 3] = body.to_body_shift
        world, carried = to_body @ rest_matrices(body.t_pose), carriers(body.t_pose, body.roles, body.followers)
        self.roles = list(body.roles)
        self.places = {TOP: np.zeros(3)} | {role: np.array(body.joints[role]) for role in body.roles}
        self.parents = {TOP: None} | {role: parent_role(role, body.roles) or TOP for role in body.roles}
        self.plain = set()  # nodes that no skin lists
        self.meshes, self.weights = [], []  # for each mesh, the weights (V,) by joint
        for mesh in body.model.meshes:
            nodes, weights = influences(mesh)
            roles = np.array([role or "hips" for role in carried])[nodes]
            self.meshes.append(replace(frozen_mesh(mesh, world), morphs={}, rest_morphs={}))
            self.weights.append({str(role): (weights * (roles == role)).sum(1) for role in np.unique(roles)})

    def add(self, name, parent, place):
        self.places[name], self.parents[name] = np.array(place, float), parent
        return name

    def add_mesh(self, name, positions, triangles, weights):
        self.meshes.append(
            Mesh(name, 0, np.float32(positions), np.array(triangles), Material(name, (0.6, 0.2, 0.2, 1)))
        )
        self.weights.append({joint: np.broadcast_to(each, len(positions)) for joint, each in weights.items()})

    def add_box(self, name, joint, low, high):
        self.add_mesh(name, np.where(_CORNERS, high, low), np.r_[_QUADS[:, :3], _QUADS[:, [0, 2, 3]]], {joint: 1.0})

    def below(self, joint):
        return [joint, *(x for child, parent in self.parents.items() if parent == joint for x in self.below(child))]

    def reweight(self, old, new, share=lambda points: 1.0):
        for mesh, weights in zip(self.meshes, self.weights):
            if old in weights:
                moved = weights[old] * share(mesh.positions)
                weights[old], weights[new] = weights[old] - moved, weights.get(new, 0) + moved

    def drop(self, joint):
        """Its children and its skin go to its parent."""
        if joint in self.parents:
            parent = self.parents.pop(joint)
            self.reweight(joint, parent)
            self.parents = {x: parent if above == joint else above for x, above in self.parents.items()}
            self.roles.remove(joint)

    def deform(self, linear):
        """Applies a (3, 3) to each role's bone and skin, about its joint. The joints below it are carried along."""
        old = dict(self.places)
        for role in self.roles[1:]:
            parent = parent_role(role, self.roles)
            self.places[role] = self.places[parent] + linear[parent] @ (old[role] - old[parent])
        for index, (mesh, weights) in enumerate(zip(self.meshes, self.weights)):
            moved = (
                share[:, None] * (self.places[role] + (mesh.positions - old[role]) @ linear[role].T)
                for role, share in weights.items()
                if share.any()
            )
            self.meshes[index] = replace(mesh, positions=np.float32(sum(moved)), normals=None)

    def stand(self, height):
        """On the floor, at this height."""
        levels = np.concatenate([mesh.positions[:, 1] for mesh in self.meshes])
        low, scale = np.array([0, levels.min(), 0]), height / np.ptp(levels)
        self.places = {x: place if x == TOP else scale * (place - low) for x, place in self.places.items()}
        self.meshes = [replace(mesh, positions=np.float32(scale * (mesh.positions - low))) for mesh in self.meshes]

    def model(self, rename=str, random=None, unit=1.0):
        """With `random`, each joint has axes of its own. Lengths are in `unit`s, below an armature of that scale."""
        joints = [x for top, parent in self.parents.items() if parent is None for x in self.below(top)]
        parents = [-1, *(1 + joints.index(self.parents[x]) if self.parents[x] else 0 for x in joints)]
        world = np.tile(np.diag([unit, unit, unit, 1.0]), (len(parents), 1, 1))
        world[1:, :3, 3] = [self.places[joint] for joint in joints]
        if random:
            world[1:, :3, :3] = unit * Rotation.from_quat(random.normal(size=(len(joints), 4))).as_matrix()
        local = [world[0], *(np.linalg.inv(world[parents[1:]]) @ world[1:])]
        skeleton = Skeleton(
            ("Armature", *map(rename, joints)), tuple(parents), *(np.array(x).T for x in zip(*map(split_matrix, local)))
        )
        listed = [joint for joint in joints if joint not in self.plain]
        nodes = tuple(1 + joints.index(joint) for joint in listed)
        skin, meshes = Skin(nodes, np.linalg.inv(world[list(nodes)])), []
        for mesh, weights in zip(self.meshes, self.weights):
            table = np.stack([weights.get(joint, np.zeros(len(mesh.positions))) for joint in listed], 1)
            slots = np.argsort(-table, 1, kind="stable")[:, :4]
            shares = np.take_along_axis(table, slots, 1)
            shares = np.float32(shares / shares.sum(1, keepdims=True))
            meshes.append(replace(mesh, node=0, skin=skin, joints=slots, weights=shares))
        return Model(skeleton, tuple(meshes))


def vary_proportions(rig, random):
    """Within the range of real people, from a child of seven to a heavy adult. Gives the height."""
    is_child = random.random() < 0.15
    height = random.uniform(1.2, 1.45) if is_child else random.uniform(1.5, 1.98)
    leg, arm, trunk, foot, hand = random.uniform([0.93, 0.93, 0.94, 0.9, 0.92], [1.07, 1.07, 1.06, 1.12, 1.08])
    girth, width = random.triangular(0.88, 1.0, 1.1 if is_child else 1.4), random.uniform(0.92, 1.12)
    limb, head = girth**0.6, random.uniform(0.95, 1.05) * (1.18 if is_child else 1)
    build = random.spawn(1)[0]
    thigh, upper_arm = build.uniform(0.94, 1.06, 2)  # each at the cost of the bone below it
    scales = {
        **dict.fromkeys(("hips", "spine"), (girth**0.6, trunk, girth)),
        **dict.fromkeys(("chest", "upperChest", "Shoulder"), (width * girth**0.4, trunk, girth**0.7)),
        **dict.fromkeys(("head", "jaw", "Eye"), (head,) * 3),
        "UpperLeg": (limb, leg * thigh, limb),
        "LowerLeg": (limb, leg * (2 - thigh), limb),
        **dict.fromkeys(("Foot", "Toes"), (1, 1, foot)),
        "UpperArm": (arm * upper_arm, limb, limb),
        "LowerArm": (arm * (2 - upper_arm), limb, limb),
        "neck": (1, 1, 1),
    }
    rig.deform({role: np.diag(scales.get(_part(role), (hand,) * 3)) for role in rig.roles})
    if not is_child and build.random() < 0.25:
        paunch(rig, build.uniform(0.05, 0.2))
    # Riggers differ on where a joint lies within the same skin.
    for part, spread in {"hips": 0.04, "UpperLeg": 0.02, "UpperArm": 0.012, "Foot": 0.015, "head": 0.015}.items():
        shift = random.uniform(-spread, spread, 3) * (0, 1, 0.7)
        for role in rig.roles:
            rig.places[role] = rig.places[role] + shift * (_part(role) == part)
    if build.random() < 0.2:  # as in Rigify, low in the pelvis and behind the hip joints
        rig.places["hips"] = rig.places["leftUpperLeg"] * (0, 1, 1) - build.uniform(0.03, 0.06) * np.array([0, 1, 0.7])
    rig.stand(height)
    return height


def paunch(rig, share):
    """Brings the belly forward by this share of the trunk's length."""
    hips, neck = rig.places["leftUpperLeg"], rig.places["leftUpperArm"]
    length = neck[1] - hips[1]
    for index, (mesh, weights) in enumerate(zip(rig.meshes, rig.weights)):
        x, y, z = ((mesh.positions - hips * (0, 1, 1)) / length).T
        trunk = sum(weights.get(role, 0) for role in ("hips", "spine", "chest", "upperChest"))
        swell = trunk * np.exp(-((x / 0.3) ** 2) - ((y - 0.35) / 0.28) ** 2) * (z / 0.15).clip(0, 1)
        rig.meshes[index] = replace(
            mesh, positions=np.float32(mesh.positions + np.outer(swell, (0, 0, share * length)))
        )


def a_pose(rig, degrees):
    linear = dict.fromkeys(rig.roles, np.eye(3))
    for side in SIDES:
        turn = Rotation.from_euler("z", -SIGN[side] * degrees, degrees=True).as_matrix()
        linear |= dict.fromkeys(rig.below(f"{side}UpperArm"), turn)
    rig.deform(linear)


def _part(role):
    return role.removeprefix("left").removeprefix("right")


def _ending(rig, *ends):
    return [role for role in rig.roles if role.endswith(ends)]


def few_joints(rig):
    for role in _ending(rig, "upperChest", "Toes", "Shoulder", "jaw", "Eye"):
        rig.drop(role)


def mittens(rig):
    for role in [each for each in rig.roles[::-1] if any(finger in each for finger in FINGERS)]:
        rig.drop(role)


def ends_on_the_root(rig):
    rig.parents |= dict.fromkeys(_ending(rig, "Hand", "Foot"), TOP)


def ends_on_the_hips(rig):
    rig.parents |= dict.fromkeys(_ending(rig, "Hand", "Foot", "head"), "hips")


def several_roots(rig):
    rig.parents |= {"hips": None, "spine": None}


def broken_chains(rig):
    rig.parents |= dict.fromkeys(_ending(rig, "hips", "UpperLeg", "UpperArm", "Shoulder"), None)


def parallel_chains(rig):
    """The limbs' skin is on a second chain beside each, and the hands' and feet's on the first."""
    for role in _ending(rig, "UpperArm", "LowerArm", "UpperLeg", "LowerLeg"):
        parent = rig.parents[role]
        rig.reweight(role, rig.add(f"{role}+skin", f"{parent}+skin" if "Lower" in role else parent, rig.places[role]))


def skin_on_ik_joints(rig):
    """The chains end at ankles that carry nothing."""
    for role in _ending(rig, "Foot"):
        for joint in rig.below(role):
            parent = TOP if joint == role else f"{rig.parents[joint]}+ik"
            rig.reweight(joint, rig.add(f"{joint}+ik", parent, rig.places[joint]))


def control_rig(rig):
    """Controls have the telling names, and the limbs that carry skin hang from them."""
    for role in rig.roles:
        rig.add(f"{role}+ctrl", f"{above}+ctrl" if (above := parent_role(role, rig.roles)) else TOP, rig.places[role])
    for role in _ending(rig, "UpperLeg", "UpperArm"):
        rig.parents[role] = f"{parent_role(role, rig.roles)}+ctrl"


def second_armature(rig):
    for role in rig.roles:
        rig.add(f"{role}+copy", f"{above}+copy" if (above := parent_role(role, rig.roles)) else None, rig.places[role])
    for role, size in (("head", 0.04), ("spine", 0.1), (_ending(rig, "LowerArm", "LowerLeg")[0], 0.03)):
        rig.add_box(f"worn on {role}", f"{role}+copy", rig.places[role] - size, rig.places[role] + size)


def plain_nodes(rig, along=1.0):
    """One above every joint, this far along from its parent."""
    for joint, parent in [*rig.parents.items()][1:]:
        start = rig.places[parent] if parent else rig.places[joint]
        rig.parents[joint] = rig.add(f"{joint}+offset", parent, start + along * (rig.places[joint] - start))
        rig.plain.add(rig.parents[joint])


def twist_joints(rig):
    for start, end in zip(_ending(rig, "UpperArm", "LowerArm"), _ending(rig, "LowerArm", "Hand")):
        base, bone = rig.places[start], rig.places[end] - rig.places[start]
        twist = rig.add(f"{start}+twist", start, base + 0.6 * bone)
        rig.reweight(
            start, twist, lambda points, base=base, bone=bone: ((points - base) @ bone / (bone @ bone)).clip(0, 1)
        )


def end_joints(rig):
    for role in _ending(rig, "head", "Toes", "Distal"):
        way = rig.places[role] - rig.places[parent_role(role, rig.roles)]
        rig.add(f"{role}+end", role, rig.places[role] + way * ((0.5, 0, 0.5) if "Toes" in role else 0.9))


def ik_targets(rig):
    for role in _ending(rig, "Hand", "Foot"):
        rig.add(f"{role}+target", TOP, rig.places[role])
    for role in _ending(rig, "LowerLeg"):
        rig.add(f"{role}+pole", TOP, rig.places[role] + (0, 0, 0.6))


JOINT_SETS = (few_joints, mittens)
HIERARCHIES = (
    *(ends_on_the_root, ends_on_the_hips, several_roots, broken_chains),
    *(parallel_chains, skin_on_ik_joints, control_rig, second_armature),
)
HELPERS = (twist_joints, end_joints, ik_targets, plain_nodes)

_PARTS = [
    "hips",
    "spine",
    "chest",
    "upperChest",
    "neck",
    "head",
    "Shoulder",
    "UpperArm",
    "LowerArm",
    "Hand",
    "UpperLeg",
    "LowerLeg",
    "Foot",
    "Toes",
]
_SCHEMES = {  # the form of a name, the sides, and the words for those parts
    "mixamo": (
        "mixamorig:{side}{word}",
        ("Left", "Right"),
        "Hips Spine Spine1 Spine2 Neck Head Shoulder Arm ForeArm Hand UpLeg Leg Foot ToeBase",
    ),
    "unreal": (
        "{word}{side}",
        ("_l", "_r"),
        "pelvis spine_01 spine_02 spine_03 neck_01 head clavicle upperarm lowerarm hand thigh calf foot ball",
    ),
    "biped": (
        "Bip01 {side}{word}",
        ("L ", "R "),
        "Pelvis Spine Spine1 Spine2 Neck Head Clavicle UpperArm Forearm Hand Thigh Calf Foot Toe0",
    ),
    "rigify": (
        "DEF-{word}{side}",
        (".L", ".R"),
        "spine spine.001 spine.002 spine.003 spine.004 spine.005 shoulder upper_arm forearm hand thigh shin foot toe",
    ),
}
NAMINGS = (*_SCHEMES, "roles", "none")


def naming(scheme):
    """Gives the function that names each joint."""
    numbers = {}

    def name(joint):
        role, _, helper = joint.partition("+")
        if scheme == "none":
            return f"Bone.{numbers.setdefault(joint, len(numbers)):03}"
        if scheme != "roles" and role in BIPED.parents:
            form, sides, words = _SCHEMES[scheme]
            side = next((mark for each, mark in zip(SIDES, sides) if role.startswith(each)), "")
            role = form.format(side=side, word=dict(zip(_PARTS, words.split())).get(_part(role), _part(role)))
        return role if helper in ("", "copy") else f"{role}_{helper}"

    return name


def generated_rig(seed, base=None):
    """A model, and what was varied in it. `base` is a Body to start from; by default it is a stock figure."""
    random = np.random.default_rng(seed)
    look = Look(build=float(random.integers(2)), hair_style=str(random.choice(HAIR_STYLES[:4])))
    rig = Rig(base or measure_body(human_figure(look), is_stock=True))
    height = vary_proportions(rig, random)
    a_pose(rig, arms := float(random.choice([0, 30, 45])))
    changes = [each for each in JOINT_SETS if random.random() < 0.2]
    changes += [HIERARCHIES[random.integers(len(HIERARCHIES))]] * (random.random() < 0.7)
    changes += [each for each in HELPERS if random.random() < 0.35]
    for change in changes:
        change(rig)
    scheme, unit = str(random.choice(NAMINGS)), float(random.choice([1, 0.01]))
    said = [f"{height:.2f} m", f"arms down {arms:g}°", f"names: {scheme}", *(each.__name__ for each in changes)]
    return rig.model(naming(scheme), random, unit), ", ".join(said)


def write_model(model, path):
    """With no roles in it, as another program would write it."""
    entity = Entity("model", "character", model, np.zeros((3, 1)), quat.identity(1))
    formats.write_shot(Shot(30.0, 1, (entity,)), path)
    return path


def skin_of(model, world):
    """Every vertex, (V, 3)."""
    return np.concatenate([posed_vertices(mesh, world) for mesh in model.meshes])


if __name__ == "__main__":
    made, varied = generated_rig(int(sys.argv[1]), load_body(Path(sys.argv[3])) if sys.argv[3:] else None)
    print(write_model(made, Path(sys.argv[2])), varied)
