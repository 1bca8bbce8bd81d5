from dataclasses import replace

import numpy as np
import pytest

from animatricks.core.maths import quat
from animatricks.core.model.mesh import posed_vertices
from animatricks.core.model.skeleton import rotations_of
from animatricks.formats import read_model
from animatricks.rigging.measuring.measure import measure_body
from animatricks.rigging.retarget.pose import pose_model
from tests.rigging.rigs import DISGUISES, figure, played, random_pose, rig_pose
from tests.support import shared

CHARACTERS = [
    "cool_loops.vrm",
    "godette.vrm",
    "kaykit_rogue.glb",
    "m2m_human_male.glb",
    "m2m_human_zombie.glb",
    "quaternius_ual/AnimationLibrary_Godot_Standard.gltf",
    "rigged_figure.glb",
    "robot_expressive.glb",
]


def worst_miss(body):
    pose = random_pose(body)
    world = played(body, pose)
    return max(np.abs(world[node, :, :3, 3].T - pose.positions[role]).max() for role, node in body.roles.items())


@pytest.mark.parametrize("options", [*DISGUISES.values(), {"scale": (1, 1.2, 0.9)}], ids=[*DISGUISES, "stretched"])
def test_joints_land_where_the_solver_put_them(options):
    assert worst_miss(measure_body(figure(**options), 1.6)) < 1e-4


@pytest.mark.parametrize("file", CHARACTERS)
def test_real_joints_land_where_the_solver_put_them(file):
    assert worst_miss(measure_body(read_model(shared(f"data/characters/{file}")), 1.75)) < 1e-4


@pytest.mark.parametrize("disguise", [name for name in DISGUISES if name != "mirrored"])
def test_the_skin_lands_in_the_same_place_in_every_disguise(disguise):
    bodies = [measure_body(figure(**options)) for options in ({}, DISGUISES[disguise])]
    plain, other = (posed_vertices(body.model.meshes[0], played(body, random_pose(body))[:, -1]) for body in bodies)
    assert np.abs(plain - other).max() < 1e-3


def test_only_the_hips_and_an_ik_target_are_translated():
    body = measure_body(figure(**DISGUISES["helpers"]))
    position, rotation, _, curves = pose_model(body, random_pose(body))
    assert list(curves.translations) == [body.roles["hips"], body.model.skeleton.names.index("leftFoot_IK")]
    assert {values.dtype for values in (position, rotation, *curves.rotations.values())} == {np.dtype(np.float32)}


def test_twist_joints_share_the_twist():
    extra = [
        ("lowerarm_twist_l", "leftLowerArm", (0.605, 1.45, 0)),
        ("upperarm_twist_l", "leftUpperArm", (0.27, 1.45, 0)),
    ]
    body = measure_body(figure(extra=extra))
    world = played(
        body, rig_pose(body, {"leftUpperArm": quat.from_degrees(40, 0, 0), "leftHand": quat.from_degrees(60, 0, 0)})
    )
    nodes = [body.model.skeleton.names.index(name) for name, *_ in extra]
    assert np.degrees(quat.to_rotvec(rotations_of(world[nodes, 0]))[0]) == pytest.approx([40 + 30, 10], abs=0.01)


def test_morphs_match_whatever_their_case():
    model = figure()
    mesh = replace(model.meshes[0], morphs={"Blink": np.zeros_like(model.meshes[0].positions)})
    body = measure_body(replace(model, meshes=(mesh,)))
    pose = replace(rig_pose(body, {}), morphs={"blink": np.ones(1), "smile": np.zeros(1)})
    assert pose_model(body, pose)[3].morphs == {"Blink": [1]}
