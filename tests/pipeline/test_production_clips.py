"""Runs on the spot, travel in another animation and VRM animations, by each way that a clip comes in."""

from dataclasses import replace

import numpy as np
import pytest

import animatricks
from animatricks import cli
from animatricks.animation.playback.replay import replay_clip
from animatricks.core.errors import AnimatricksWarning
from animatricks.core.maths import quat, vec
from animatricks.core.model.shot import joint_path
from animatricks.formats import read_clip
from animatricks.library import Clips, load_library
from animatricks.pipeline.opening import open_shot
from animatricks.rigging.measuring.measure import measure_body
from animatricks.rigging.retarget.pose import pose_model
from animatricks.rigging.retarget.role_clip import to_role_clip
from tests.formats.tiny import Gltf
from tests.layouts import write_scene
from tests.pipeline.shots import entity
from tests.rigging.rigs import LEG, figure
from tests.support import shared

SKELETON = figure(without=("Thumb", "Index", "Middle", "Little")).skeleton
NODE = {name: node for node, name in enumerate(SKELETON.names)}
# One foot's cycle, a key every 24th of a second: metres along the way, and above the floor.
HOVERING_RUN = [(0.42, 0), (0.43, 0), (0.42, 0), (0.2, 0), (-0.15, 0), (-0.42, 0.1), (-0.45, 0.4), (-0.35, 0.5)]
HOVERING_RUN += [(-0.2, 0.5), (0, 0.4), (0.2, 0.25), (0.36, 0.1)]
SPRINT = [(0.3, 0.12), (0, 0), (-0.3, 0.12), (-0.45, 0.3), (-0.4, 0.45), (-0.3, 0.5), (-0.1, 0.5), (0.1, 0.45)]
SPRINT += [(0.25, 0.4), (0.4, 0.35), (0.45, 0.3), (0.42, 0.2)]
JOG = [(0, 0)] * 5 + [(-0.1, 0.1), (-0.3, 0.3), (-0.35, 0.4), (-0.2, 0.35), (0.05, 0.25), (0.1, 0.12), (0.05, 0.03)]
MARCH = [(0, 0)] * 7 + [(0.05, 0.1), (0.2, 0.3), (0.3, 0.4), (0.3, 0.25), (0.12, 0.04)]


def bare_rig(named=True):
    nodes = [
        {"name": name if named else f"n{node}", "translation": SKELETON.translations[:, node].tolist()}
        for name, node in NODE.items()
    ]
    for node, parent in enumerate(SKELETON.parents[1:], 1):
        nodes[parent].setdefault("children", []).append(node)
    return Gltf(*nodes)


def stepping(cycle, heading=0.0, lag=6):
    """The hips stay where they are, 15 cm low, and each leg reaches for its foot."""
    gltf, keys = bare_rig(), np.arange(13) / 24
    gltf.channel("translation", keys[[0, -1]], [[0, 0.85, 0]] * 2, NODE["hips"])
    for side, late in (("left", 0), ("right", lag)):
        along, up = np.array(cycle)[(np.arange(13) + late) % 12].T
        reach = vec.turn(vec.stack(0, up - LEG + 0.15, along), np.radians(heading))
        bend = np.arccos(vec.length(reach) / LEG)
        thigh = quat.multiply(quat.between(vec.column((0, -1, 0)), reach), quat.about(vec.X, -bend))
        knee = quat.about(vec.X, 2 * bend)
        foot = quat.inverse(quat.multiply(thigh, knee))
        for joint, rotations in (("UpperLeg", thigh), ("LowerLeg", knee), ("Foot", foot)):
            gltf.channel("rotation", keys, rotations.T, NODE[side + joint])
    return gltf


@pytest.mark.parametrize(
    ("cycle", "heading", "lag"),
    [(HOVERING_RUN, 0, 6), (HOVERING_RUN, 180, 6), (HOVERING_RUN, 90, 6), (SPRINT, 0, 6), (SPRINT, -90, 1)],
)
def test_a_run_on_the_spot_travels_at_the_speed_of_its_stance(tmp_path, cycle, heading, lag):
    clip = to_role_clip(read_clip(stepping(cycle, heading, lag).save(tmp_path)))
    velocity = clip.travel[:, -1] * LEG / clip.duration
    assert velocity == pytest.approx(vec.turn(np.array([0, 0, 7.0]), np.radians(heading)), abs=0.8)


@pytest.mark.parametrize("cycle", [JOG, MARCH])
def test_marking_time_goes_nowhere(tmp_path, cycle):
    assert not to_role_clip(read_clip(stepping(cycle).save(tmp_path))).travel.any()


@pytest.mark.parametrize("onto", [None, "human"])
def test_travel_in_another_animation_is_not_added_to_that_of_the_feet(tmp_path, onto):
    gltf = stepping(SPRINT)
    gltf.add("animations", {"name": "ArmatureAction", "channels": [], "samplers": []})
    gltf.channel("translation", [0, 1], [[0, 0, 0], [0, 0, 6]])
    runner = animatricks.convert(gltf.save(tmp_path), onto=onto).entities[0]
    assert np.ptp(joint_path(runner, "hips")[2]) == pytest.approx(6, abs=0.2)
    assert np.ptp(joint_path(runner, "leftFoot")[1, -12:]) > 0.3


@pytest.mark.parametrize("name", ["run_on_the_spot", "travel_in_another_animation"])
def test_the_shared_runs_travel_and_run(name):
    runner = animatricks.convert(shared(f"cases/rigs/{name}.glb"), onto="human").entities[0]
    assert np.ptp(joint_path(runner, "hips")[2]) > 1
    assert np.ptp(joint_path(runner, "leftFoot")[1]) > 0.3


def vrm_animation(folder, expressions=("happy",), body=True):
    """Over a second, each expression overshoots its range, the gaze turns 15° left and 10° up, and an arm drops."""
    gltf = bare_rig(named=False) if body else Gltf({"name": "root"})
    gltf.add("scenes", {"nodes": [0]})
    extension = {"specVersion": "1.0", "expressions": {"preset": {}, "custom": {}}}
    if body:
        extension["humanoid"] = {"humanBones": {role: {"node": node} for role, node in NODE.items() if node}}
        gltf.channel("rotation", [0, 1], quat.from_degrees(0, 0, np.array([0, -70])).T, NODE["leftUpperArm"])
    for name in expressions:
        node = gltf.add("nodes", {})
        extension["expressions"]["custom" if name[0].isupper() else "preset"][name] = {"node": node}
        gltf.channel("translation", [0, 1], [[0, 0, 0], [1.25, 0, 0]], node)
    extension["lookAt"] = {"node": gltf.add("nodes", {})}
    gaze = quat.from_euler(np.radians([[0, 15], [0, -10]]), "YX")
    gltf.channel("rotation", [0, 1], gaze.T, extension["lookAt"]["node"])
    gltf.json["extensions"] = {"VRMC_vrm_animation": extension}
    (folder / "smile.vrma").write_bytes(gltf.glb())
    return folder / "smile.vrma"


def test_a_vrm_animation_states_its_roles_and_its_expressions(tmp_path):
    clip = read_clip(vrm_animation(tmp_path, ("happy", "Puff")))
    assert clip.skeleton.names[clip.skeleton.stated.roles["leftHand"]] == f"n{NODE['leftHand']}"
    for name in ("happy", "Puff"):
        assert clip.curves.morphs[name] == pytest.approx(np.minimum(1.25 * clip.times, 1), abs=1e-5)


@pytest.mark.parametrize("body", [True, False])
def test_expressions_and_gaze_play_on_the_stock_figure(tmp_path, body):
    shown = open_shot(vrm_animation(tmp_path, ("happy", "angry", "blinkLeft", "ou"), body)).entities[0]
    assert {name for name, x in shown.curves.morphs.items() if x[-1] > 0.5} == {"happy", "angry", "blinkLeft", "oh"}
    x, y, z = quat.rotate(shown.curves.rotations[shown.roles["leftEye"]][:, -1], vec.Z)
    assert np.degrees([np.arctan2(x, z), np.arcsin(y)]) == pytest.approx([15, 10], abs=0.5)
    assert joint_path(shown, "leftHand")[1, -1] < 1.05


def test_they_play_on_arkit_morphs_and_on_a_vrm_table(tmp_path):
    clip = to_role_clip(read_clip(vrm_animation(tmp_path, ("happy", "CheekPuff"))))

    def reached(names, table):
        mesh = figure().meshes[0]
        mesh = replace(mesh, morphs=dict.fromkeys(names, 0 * mesh.positions))
        body = measure_body(replace(figure(), meshes=(mesh,), expressions=table))
        curves = pose_model(body, replay_clip(body, clip, clip.times))[3]
        return {name: round(float(weights[-1]), 1) for name, weights in curves.morphs.items()}

    looks = [f"eyeLook{way}{side}" for way in ("In", "Out", "Up", "Down") for side in ("Left", "Right")]
    assert reached(["mouthSmileLeft", "mouthSmileRight", "cheekPuff", *looks], {}) == {
        **{"mouthSmileLeft": 0.8, "mouthSmileRight": 0.8, "cheekPuff": 1},
        **dict.fromkeys(["eyeLookOutLeft", "eyeLookInRight", "eyeLookUpLeft", "eyeLookUpRight"], 0.5),
    }
    table = {"happy": {"m0": 0.7}, "CheekPuff": {"m1": 1}, "lookLeft": {"m2": 1}}
    assert reached(["m0", "m1", "m2", "m3"], table) == {"m0": 0.7, "m1": 1, "m2": 0.5}


def test_an_expression_that_no_face_can_show_gives_a_warning(tmp_path):
    path = vrm_animation(tmp_path, ("happy", "Puff"))
    with pytest.warns(AnimatricksWarning, match="human has no morphs for Puff;"):
        animatricks.convert(path, onto="human")
    with pytest.warns(AnimatricksWarning, match="no morphs for Puff, happy; --onto human"):
        animatricks.convert(path)


def test_a_vrm_animation_in_a_library_and_as_a_hero(tmp_path):
    (tmp_path / "takes").mkdir()
    vrm_animation(tmp_path / "takes")
    assert cli.main(["catalogue", "add", str(tmp_path / "takes"), "--to", str(tmp_path / "library")]) == 0
    assert Clips(load_library([tmp_path / "library"]))("smile").morphs["happy"][-1] == 1
    cast = {"ann": {"at": [0, 0]}, "bob": {"at": [2, 0], "animation": "takes/smile.vrma"}}
    scene = {"use": ["library"], "characters": cast, "directives": {"ann": [{"a2a": 'clip_animation("smile")'}]}}
    shot = animatricks.bake(animatricks.load_scene(write_scene(scene, tmp_path)))
    assert [entity(shot, name).curves.morphs["happy"].max() > 0.9 for name in cast] == [True, True]


def test_the_shared_smile_plays_on_a_vrm():
    shot = animatricks.convert(shared("cases/rigs/smile.vrma"), onto=shared("data/characters/godette.vrm"))
    last = {name: weights[-1] for name, weights in shot.entities[0].curves.morphs.items()}
    assert last == pytest.approx({"oh": 0.5, "look_up": 0.25})  # as its table has `happy`
    assert shot.entities[0].curves.morphs["oh"][0] == pytest.approx(0, abs=1e-3)  # though the body loops
