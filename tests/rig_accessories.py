"""Things for a `rig_generator.Rig` of about 1.75 m to wear and carry. Each function changes the rig in place."""

from copy import deepcopy
from dataclasses import replace
from functools import cache

import numpy as np
from scipy.spatial.transform import Rotation

from animatricks.core.model.body import SIDES, SIGN
from animatricks.rigging.figure import Look, human_figure
from animatricks.rigging.measuring.measure import measure_body
from tests.rig_generator import TOP, Rig

AROUND = 16  # points in a ring


@cache
def _person():
    return Rig(measure_body(human_figure(Look()), 1.75, is_stock=True))


def dressed(*changes):
    """The stock figure, after each of these."""
    rig = deepcopy(_person())
    for change in changes:
        change(rig)
    return rig


def tube(rings, arc=(0.0, 360.0)):
    """Points and triangles through rings of (middle, half width, half depth). Degrees run from +Z to +X."""
    is_closed = arc[1] - arc[0] == 360
    angles = np.radians(np.linspace(*arc, AROUND, endpoint=not is_closed))
    points = [middle + np.c_[wide * np.sin(angles), 0 * angles, deep * np.cos(angles)] for middle, wide, deep in rings]
    row, column = np.mgrid[: len(rings) - 1, : AROUND - (not is_closed)].reshape(2, -1)
    one, other = row * AROUND + column, row * AROUND + (column + 1) % AROUND
    triangles = np.r_[np.c_[one, one + AROUND, other], np.c_[other, one + AROUND, other + AROUND]]
    return np.concatenate(points), triangles


def keep_points(rig, is_kept):
    """Deletes the skin for which `is_kept(points, weights)` is false."""
    for index in reversed(range(len(rig.meshes))):
        mesh, weights = rig.meshes.pop(index), rig.weights.pop(index)
        kept = is_kept(mesh.positions, weights)
        if len(triangles := mesh.triangles[kept[mesh.triangles].all(1)]):
            shares = {joint: each[kept] for joint, each in weights.items()}
            rig.add_mesh(mesh.name, mesh.positions[kept], (np.cumsum(kept) - 1)[triangles], shares)


def weld(rig, joint):
    """The last mesh's first ring is sewn to the nearest skin of this joint."""
    skin = [
        mesh.positions[weights[joint] > 0.3] for mesh, weights in zip(rig.meshes[:-1], rig.weights) if joint in weights
    ]
    skin, points = np.concatenate(skin), rig.meshes[-1].positions.copy()
    points[:AROUND] = skin[np.linalg.norm(points[:AROUND, None] - skin, axis=2).argmin(1)]
    rig.meshes[-1] = replace(rig.meshes[-1], positions=points)


def merge(rig):
    """One mesh, with one vertex at each place."""
    meshes, weights, rig.meshes, rig.weights = rig.meshes, rig.weights, [], []
    sizes = [len(mesh.positions) for mesh in meshes]
    points, first, same = np.unique(np.concatenate([x.positions for x in meshes]), True, True, axis=0)
    triangles = np.concatenate([mesh.triangles + start for mesh, start in zip(meshes, np.cumsum([0, *sizes]))])
    shares = {
        joint: np.concatenate([own.get(joint, np.zeros(size)) for own, size in zip(weights, sizes)])[first]
        for joint in rig.parents
    }
    rig.add_mesh("all", points, same.ravel()[triangles], shares)


def skirt(rig, hem=0.12, links=1, on="joints", arc=(0.0, 360.0), flare=0.36, from_thighs=False):
    """`on` eight chains of `links` joints each, or straight on the "hips" or the "legs"."""
    hip, knee = rig.places["leftUpperLeg"], rig.places["leftLowerLeg"]
    top, downs = hip[1] + 0.07, np.linspace(0, 1, 13)
    middles = np.c_[0 * downs, top + (hem - top) * downs, hip[2] + 0 * downs]
    wides, deeps = 0.2 + (flare - 0.2) * downs, 0.16 + (flare - 0.16) * downs
    points, triangles = tube(list(zip(middles, wides, deeps)), arc)
    down = downs.repeat(AROUND)
    free = (down / downs[1]).clip(0, 1) * (on != "hips")
    weights = {"hips": 1 - free}
    if on == "legs":
        lower = ((knee[1] - points[:, 1]) / 0.2 + 0.5).clip(0, 1)
        for side in SIDES:
            own = free * (0.5 + SIGN[side] * points[:, 0] / 0.2).clip(0, 1)
            weights |= {f"{side}UpperLeg": own * (1 - lower), f"{side}LowerLeg": own * lower}
    for panel in range(8 * (on == "joints")):
        angle, bearings = panel * np.pi / 4, np.radians(np.tile(np.linspace(*arc, AROUND, arc[1] - arc[0] < 360), 13))
        own = free * (1 - np.abs((bearings - angle + np.pi) % (2 * np.pi) - np.pi) / (np.pi / 4)).clip(0)
        parent = f"{SIDES[panel > 3]}UpperLeg" if from_thighs else "hips"
        for link in range(links):
            row = 12 * link // links
            place = middles[row] + (wides[row] * np.sin(angle), 0, deeps[row] * np.cos(angle))
            parent = rig.add(f"extra{panel}{link}", parent, place)
            begun, ended = (((down - each / links) * 12 + 1).clip(0, 2) / 2 for each in (link, link + 1))
            weights[parent] = own * ((begun if link else 1) - (ended if link + 1 < links else 0))
    rig.add_mesh("cloth", points, triangles, weights)


def no_legs(rig):
    """As under a robe: nothing between the waist and the ankles."""
    low, high = rig.places["leftFoot"][1] + 0.03, rig.places["leftUpperLeg"][1] + 0.07
    keep_points(rig, lambda points, _: (points[:, 1] < low) | (points[:, 1] > high))


def cape(rig, links=0):
    """From the shoulders to the calves, on a chain of joints or else straight on the chest."""
    top, downs = rig.places["leftUpperArm"] * (0, 1, 1), np.linspace(0, 1, 13)
    rings = [(top + np.array([0, 0.03 - 1.1 * x, 0]), 0.2 + 0.15 * x, 0.15 + 0.15 * x) for x in downs]
    weights, parent = {"chest": 1.0 * (not links)}, "chest"
    for link in range(links):
        middle, _, deep = rings[12 * link // links]
        parent = rig.add(f"extra{link}", parent, middle - (0, 0, deep))
        weights[parent] = 1.0 * (np.minimum(downs * links // 1, links - 1) == link).repeat(AROUND)
    rig.add_mesh("cloth", *tube(rings, (120.0, 240.0)), weights)


def long_hair(rig, on_joints=False):
    head = rig.places["head"]
    rings = [
        (head + np.array([0, y, z]), wide, wide)
        for y, z, wide in ((0.1, 0, 0.1), (-0.1, -0.1, 0.13), (-0.6, -0.15, 0.12))
    ]
    lower = 1.0 * (np.arange(3 * AROUND) >= AROUND)
    joint = rig.add("extra", "head", head + np.array([0, 0.05, -0.12])) if on_joints else "head"
    rig.add_mesh("hair", *tube(rings, (100.0, 260.0)), {"head": 1 - lower, joint: lower if on_joints else 1.0})


def tall_hat(rig):
    brim = np.array([0, max(mesh.positions[:, 1].max() for mesh in rig.meshes) - 0.05, rig.places["head"][2]])
    rings = [(brim + np.array([0, y, 0]), wide, wide) for y, wide in ((0, 0.09), (0.01, 0.22), (0.02, 0.1), (0.4, 0.1))]
    rig.add_mesh("hat", *tube(rings), {"head": 1.0})


def staff(rig, joint="rightHand", way=(0, 0, 1), offset=(-0.07, -0.02, 0), on_joint=False):
    """1.6 m long. Its first ring is at the grip."""
    grip, turn = rig.places[joint] + offset, Rotation.align_vectors([way], [(0, 1, 0)])[0]
    points, triangles = tube([(np.array([0, y, 0]), 0.018, 0.018) for y in (0, -0.7, -0.03, 0.03, 0.9)])
    carrier = rig.add("extra", joint, grip) if on_joint else joint
    rig.add_mesh("staff", grip + turn.apply(points), triangles, {carrier: 1.0})


def box(rig, joint, low, high, parent=None):
    """Its corners are measured from the joint. With a `parent`, it is on a joint of its own below that."""
    place = rig.places[joint]
    rig.add_box(
        "box", rig.add(f"extra{len(rig.meshes)}", parent, place) if parent else joint, place + low, place + high
    )


def markers(rig):
    """A disc on the floor, a capsule round the body, a widget round a foot, and a tag over the head."""
    box(rig, TOP, (-0.5, -0.03, -0.5), (0.5, 0.0, 0.5))
    box(rig, "hips", (-0.35, -1.0, -0.35), (0.35, 0.9, 0.35))
    box(rig, "leftFoot", (-0.2, -0.13, -0.25), (0.2, -0.12, 0.4), TOP)
    box(rig, "head", (-0.1, 0.4, -0.1), (0.1, 0.6, 0.1), "head")


def as_rigid(model, node_name):
    """The last mesh becomes a child of this node, with no skin."""
    mesh, node = model.meshes[-1], model.skeleton.names.index(node_name)
    bind = mesh.skin.inverse_binds[mesh.skin.joints.index(node)]
    points = np.float32(mesh.positions @ bind[:3, :3].T + bind[:3, 3])
    rigid = replace(mesh, node=node, positions=points, skin=None, joints=None, weights=None)
    return replace(model, meshes=(*model.meshes[:-1], rigid))


def heels(rig, height=0.08, platform=0.0, wedge=False, gap=0.0):
    """Pitches each foot about its ball, onto a heel whose tip is `gap` off the floor. It needs toe joints."""
    ankle, ball = rig.places["leftFoot"].copy(), rig.places["leftToes"].copy()
    back = min(mesh.positions[mesh.positions[:, 1] < 0.03, 2].min(initial=0) for mesh in rig.meshes)
    turn = Rotation.from_euler("x", np.arcsin(height / (ball[2] - back))).as_matrix()
    rig.deform({role: turn if role.endswith("Foot") else np.eye(3) for role in rig.roles})
    rise = np.array([0, ball[1] - rig.places["leftToes"][1] + platform, 0])
    rig.places = {joint: place + rise * (joint != TOP) for joint, place in rig.places.items()}
    rig.meshes = [replace(mesh, positions=np.float32(mesh.positions + rise)) for mesh in rig.meshes]
    tip = max(mesh.positions[mesh.positions[:, 1] < platform + 0.03, 2].max(initial=-1) for mesh in rig.meshes)
    for side in SIDES:
        x, _, z = rig.places[f"{side}Toes"]
        _, top, rear = rig.places[f"{side}Foot"] + turn @ (0, -ankle[1], back + 0.02 - ankle[2])
        wide, front = (0.03, z) if wedge else (0.008, rear + 0.016)
        rig.add_box("heel", f"{side}Foot", (x - wide, gap, rear), (x + wide, top, front))
        if wedge:
            points = rig.meshes[-1].positions
            points[(points[:, 1] > gap + 1e-4) & (points[:, 2] > z - 1e-4), 1] = platform + 0.01
        if platform:
            rig.add_box("platform", f"{side}Toes", (x - 0.04, 0, z - 0.01), (x + 0.04, platform + 0.005, tip))
