"""Mirrored and unevenly scaled joints, which Blender's bones cannot have at rest, come out where we have them."""

from dataclasses import replace

import numpy as np
import pytest

from animatricks.core.maths import quat, vec
from animatricks.core.model.mesh import Material, Mesh, Model, Skin
from animatricks.core.model.shot import Entity, Shot
from animatricks.core.model.skeleton import Curves, Skeleton, world_matrices
from animatricks.formats import ExportOptions, read_model, write_shot
from tests.hosts import furthest, in_blender, in_ufbx, in_usd, ours

NAMES = ("scene", "Armature", "hips", "spine", "arm", "hand", "watch", "skin")
PARENTS = (-1, 0, 1, 2, 3, 4, 5, 1)
FRAMES = [0, 2, 4]
SCALES = {
    "none": {},
    "all axes mirrored": {"spine": (-1, -1, -1)},
    "one axis mirrored": {"arm": (-1, 1, 1)},
    "two axes mirrored": {"spine": (1, -1, -1)},
    "mirrored twice": {"hips": (1, 1, -2), "arm": (0.5, -0.5, 0.5)},
    "mirrored armature": {"Armature": (-1, 1, 1)},
    "uneven end": {"hand": (1.5, 0.7, 1)},
    "uneven chain": {"hips": (1.0014, 1.3, 0.9), "spine": (1.0014, 0.8, -1.2), "arm": (1.0014, 1.1, 1)},
    "uneven armature": {"Armature": (1.3, 0.8, 1)},
    "sheared armature": {"scene": (1, 1.4, -0.8)},
}


def limb(scales):
    """Every node is turned, every vertex hangs on two joints, and a rigid part sits on the last."""
    random = np.random.default_rng(1)
    skeleton = Skeleton(
        NAMES,
        PARENTS,
        np.array([[0, 0, 0], [0, 0, 0], [0, 1, 0], *random.uniform(0.2, 0.4, (4, 3)), [0, 0, 0]]).T,
        quat.from_rotvec(random.uniform(-0.6, 0.6, (3, len(NAMES)))),
        np.array([scales.get(name, (1, 1, 1)) for name in NAMES], float).T,
    )
    rest, slots = world_matrices(skeleton)[2:6, 0], np.repeat(np.arange(4), 3)
    points = (rest[slots, :3, 3] + random.uniform(-0.15, 0.15, (12, 3))).astype("f4")
    skin = Mesh(
        "skin", 7, points, np.arange(12).reshape(4, 3), Material("skin"), skin=Skin((2, 3, 4, 5), np.linalg.inv(rest))
    )
    skin = replace(skin, joints=np.c_[slots, (slots + 1) % 4], weights=np.tile([0.7, 0.3], (12, 1)))
    parts = [Mesh("part", node, 0.1 * np.eye(3, dtype="f4"), np.array([[0, 1, 2]]), skin.material) for node in (4, 6)]
    u = np.linspace(0, 1, 5)
    turns = {node: quat.from_rotvec(random.uniform(-1, 1, (3, 1)) * u) for node in range(2, 6)}
    curves = Curves(
        rotations={node: quat.multiply(skeleton.rotations[:, [node]], turn) for node, turn in turns.items()}
    )
    roles = {"hips": 2, "spine": 3, "leftUpperArm": 4, "leftHand": 5}
    place = vec.stack(u, 0, 2), quat.about(vec.Y, 1 + u)
    return Shot(30.0, 5, (Entity("ann", "character", Model(skeleton, (skin, *parts)), *place, 1.1, curves, roles),))


def error(shot, seen):
    joints, vertices = ours(shot, FRAMES)
    apart = furthest(joints, seen["joints"])
    return max(apart, furthest(vertices, seen["vertices"]), furthest(seen["vertices"], vertices))


@pytest.mark.thorough
def test_blender_agrees(tmp_path):
    shots = {}
    for case, scales in SCALES.items():
        for suffix, preset in (("fbx", None), ("usdc", None), ("fbx", "unreal")):
            file = tmp_path / f"{case} {suffix} {preset}.{suffix}"
            write_shot(shots.setdefault(file, limb(scales)), file, ExportOptions(preset=preset))
    errors = {file.name: error(shots[file], seen) for file, seen in in_blender(dict.fromkeys(shots, FRAMES)).items()}
    assert {name: each for name, each in errors.items() if not each < 1e-3} == {}


@pytest.mark.parametrize("case", SCALES)
def test_the_bind_pose_is_rigid_and_nothing_moves(tmp_path, case):
    from pxr import UsdSkel

    write_shot(shot := limb(SCALES[case]), tmp_path / "a.usdc")
    seen = in_usd(tmp_path / "a.usdc", FRAMES)
    assert error(shot, seen) < 1e-3
    [skeleton] = [UsdSkel.Skeleton(prim) for prim in seen["stage"].Traverse() if prim.IsA(UsdSkel.Skeleton)]
    axes = np.array(skeleton.GetBindTransformsAttr().Get())[:, :3, :3]
    assert np.linalg.svd(axes)[1] == pytest.approx(1, abs=1e-4) and (np.linalg.det(axes) > 0).all()


def test_only_an_uneven_scale_adds_joints(tmp_path):
    for case, added in (("all axes mirrored", []), ("uneven end", ["hand_skin"])):
        write_shot(shot := limb(SCALES[case]), tmp_path / "a.fbx")
        assert error(shot, in_ufbx(tmp_path / "a.fbx", [frame / 30 for frame in FRAMES])) < 1e-4
        assert [name for name in read_model(tmp_path / "a.fbx").skeleton.names if name.endswith("_skin")] == added
