"""Animations that are parts of one take play together, and alternatives do not."""

import numpy as np
import pytest

from animatricks.core.maths import quat
from animatricks.formats import clip_names, read_clip, read_shot
from tests.formats.fbx.test_read import TICKS
from tests.formats.tiny import TRIANGLE, Gltf

ARMATURE, HIPS, LEG, ARM, HEAD, FACE, DOOR = range(7)
SWING = quat.from_degrees(np.array([0, 40, 0]), 0, 0).T
VALUES = {"rotation": SWING, "translation": [[0, 0, 0], [0, 0, 1], [0, 0, 2]], "weights": [0, 1, 0]}
RUN = [(HIPS, "rotation"), (LEG, "rotation")]
TRAVEL = [(ARMATURE, "translation")]


def saved(folder, *animations):
    """Each is a name, its seconds, the targets that it moves and, optionally, joints that it keys and holds still."""
    gltf = Gltf(
        {"name": "Armature", "children": [HIPS, FACE]},
        {"name": "hips", "children": [LEG, ARM, HEAD]},
        *({"name": name} for name in ("leg", "arm", "head", "face", "door")),
    )
    gltf.add("skins", {"joints": [HIPS, LEG, ARM, HEAD]})
    gltf.mesh(FACE, targets=[{"POSITION": gltf.accessor(TRIANGLE)}])["extras"] = {"targetNames": ["smile"]}
    for name, seconds, moved, *held in animations:
        gltf.add("animations", {"name": name, "channels": [], "samplers": []})
        for node, path in moved:
            gltf.channel(path, [0, seconds / 2, seconds], VALUES[path], node)
        for node in held:
            gltf.channel("rotation", [0, seconds], SWING[[0, 0]], node)
    return gltf.save(folder)


def moving(clip):
    curves = clip.curves
    return {key for keyed in (curves.translations, curves.rotations) for key, x in keyed.items() if np.ptp(x, 1).any()}


@pytest.mark.parametrize("held", [(), (HIPS, LEG, ARM, HEAD)])
@pytest.mark.parametrize("travel", ["ArmatureAction", "Down the street", None])
def test_travel_plays_with_the_run_whichever_is_named(tmp_path, travel, held):
    path = saved(tmp_path, (travel, 1, TRAVEL, *held), ("Run", 1, RUN), ("KeyAction", 1, [(FACE, "weights")]))
    assert clip_names(path) == ["Run"]
    for clip in (*(read_clip(path, name) for name in (None, "run", travel)), read_shot(path).entities[0]):
        assert moving(clip) == {ARMATURE, HIPS, LEG}
        assert clip.curves.morphs["smile"].max() == 1


def test_an_animation_for_each_joint(tmp_path):
    path = saved(tmp_path, *((None, 1 + node, [(node, "rotation")]) for node in (HIPS, LEG, ARM)))
    assert (len(clip_names(path)), moving(read_clip(path)), read_clip(path).times[-1]) == (1, {HIPS, LEG, ARM}, 4)


def test_a_cycle_goes_round_for_as_long_as_it_travels_and_a_prop_does_not_lengthen_it(tmp_path):
    clip = read_clip(saved(tmp_path, ("Run", 1, RUN), ("Path", 3, TRAVEL), ("DoorAction", 9, [(DOOR, "rotation")])))
    assert clip.times[-1] == 3
    swing = np.degrees(quat.angle_between(clip.curves.rotations[LEG], quat.IDENTITY))
    assert np.interp([0.5, 2, 2.5], clip.times, swing) == pytest.approx([40, 0, 40], abs=0.1)


@pytest.mark.parametrize(
    "animations",
    [
        [("Walk", 1, RUN), ("Run", 1, RUN)],
        [(None, 1, RUN), (None, 1, RUN)],
        [("Wave", 1, [(ARM, "rotation")]), ("Nod", 1, [(HEAD, "rotation")])],
        [("Wave", 1, [(ARM, "rotation")]), ("Bow", 1, [(HIPS, "rotation")])],
        [("Run", 1, RUN), ("Open", 1, [(DOOR, "rotation")])],
        [("Run", 1, RUN), ("Smile", 2, [(FACE, "weights")])],
        [("Run", 1, RUN), ("Idle", 1, RUN), ("ArmatureAction", 1, TRAVEL)],
    ],
)
def test_alternatives_and_unrelated_clips_stay_apart(tmp_path, animations):
    path = saved(tmp_path, *animations)
    assert len(clip_names(path)) == len(animations)
    assert moving(read_clip(path)) == {node for node, _ in animations[0][2]}


@pytest.mark.parametrize(("name", "seconds"), [("Run_RootMotion", 2), ("ArmatureAction", 1)])
def test_among_alternatives_a_name_or_a_length_says_whose_the_travel_is(tmp_path, name, seconds):
    path = saved(tmp_path, ("Idle", 2, RUN), ("T-pose", 1, [], HIPS), (name, seconds, TRAVEL), ("Run", 1, RUN))
    assert clip_names(path) == ["Idle", "T-pose", "Run"]
    assert [ARMATURE in moving(read_clip(path, each)) for each in clip_names(path)] == [False, False, True]


def test_a_companion_that_is_a_clip_in_itself_plays_alone_by_its_name(tmp_path):
    path = saved(tmp_path, ("Smile", 1, [(FACE, "weights")]), ("Run", 1, RUN))
    assert (moving(read_clip(path)), list(read_clip(path).curves.morphs)) == ({HIPS, LEG}, ["smile"])
    assert (moving(read_clip(path, "Smile")), list(read_clip(path, "Smile").curves.morphs)) == (set(), ["smile"])


def fbx_stack(number, name, seconds, armature, bone):
    """As Blender writes it: every node is keyed in every stack, moving or not."""
    objects = f'AnimationStack: {number}, "AnimStack::{name}", "" {{ }}\n'
    objects += f'AnimationLayer: {number + 1}, "AnimLayer::", "" {{ }}\n'
    links = f'C: "OO",{number + 1},{number}\n'
    for node, prop, values in ((1, "Translation", armature), (2, "Rotation", bone)):
        own = number + 2 * node
        objects += f"""AnimationCurveNode: {own}, "AnimCurveNode::", "" {{
            Properties70: {{ P: "d|X", "Number", "", "A",0 }} }}
        AnimationCurve: {own + 1}, "AnimCurve::", "" {{
            KeyTime: *3 {{ a: 0,{seconds * TICKS // 2},{seconds * TICKS} }}
            KeyValueFloat: *3 {{ a: {values} }}
            KeyAttrFlags: *1 {{ a: 260 }}
            KeyAttrDataFloat: *4 {{ a: 0,0,0,0 }}
            KeyAttrRefCount: *1 {{ a: 3 }}
        }}\n"""
        links += f'C: "OO",{own},{number + 1}\nC: "OP",{own},{node}, "Lcl {prop}"\nC: "OP",{own + 1},{own}, "d|X"\n'
    return objects, links


def test_fbx_stacks_play_together(tmp_path):
    travel = fbx_stack(10, "Armature|ArmatureAction", 2, "0,3,6", "0,0,0")
    run = fbx_stack(20, "Armature|Run", 1, "0,0,0", "0,40,0")
    path = tmp_path / "run.fbx"
    path.write_text(f"""; FBX 7.4.0 project file
        FBXHeaderExtension: {{ FBXVersion: 7400 }}
        Objects: {{
            Model: 1, "Model::Armature", "Null" {{ }}
            Model: 2, "Model::hips", "LimbNode" {{ }}
            NodeAttribute: 3, "NodeAttribute::", "LimbNode" {{ }}
            {travel[0]}{run[0]}
        }}
        Connections: {{
            C: "OO",1,0
            C: "OO",2,1
            C: "OO",3,2
            {travel[1]}{run[1]}
        }}
    """)
    assert clip_names(path) == ["Armature|Run"]
    clip = read_clip(path, "Run")
    swing = np.degrees(quat.angle_between(clip.curves.rotations[1], quat.IDENTITY))
    assert np.interp([0.5, 1, 1.5], clip.times, swing) == pytest.approx([40, 0, 40], abs=0.1)
    assert clip.curves.translations[0][0] == pytest.approx(3 * clip.times, abs=1e-4)
