"""Shots as windows on a scene: their frames, numbers and cameras, and the table that they may come from."""

import json
import math
import subprocess

import numpy as np
import pytest

import animatricks
from animatricks import InputError, formats
from animatricks.core.errors import AnimatricksWarning
from animatricks.core.model.shot import entity_matrices, joint_path
from animatricks.review import PreviewOptions, render_frame
from tests.hosts import BLENDER
from tests.node_tools import validate
from tests.support import PROJECT, unavailable

SCENE = """fps: 24
duration: 6s
locations: {far: [4, 0]}
characters: {ana: {at: [0, 0], facing: 90}}
directives: {ana: [go to far, wave]}
"""
SHOTS = """shots:
  a: {length: 3s, handles: 4, pre_roll: 0.5s}
  b: {start: 48f, end: "00:00:05:00", first_frame: 2001, handles: 8,
      camera: {at: [2, 1.5, 6], look_at: ana, lens: 50mm}}
  c: {length: 1}
"""


def scene_with(folder, shots):
    (folder / "scene.yaml").write_text(SCENE + shots)
    return animatricks.load_scene(folder / "scene.yaml")


@pytest.fixture(scope="module")
def baked(tmp_path_factory):
    scene = scene_with(tmp_path_factory.mktemp("shots"), SHOTS)
    return {name: animatricks.bake(scene, shot=name) for name in (None, "a", "B", "c")}


def test_shots_that_overlap_have_the_same_frames_as_each_other_and_the_scene(baked):
    whole, a, b = (entity_matrices(baked[name].entities[0]) for name in (None, "a", "B"))
    assert (a.shape[1], b.shape[1], baked["c"].window.start) == (12 + 4 + 72 + 4, 8 + 72 + 8, 120)
    assert np.array_equal(a[:, 16:], whole[:, :76]) and np.array_equal(b, whole[:, 40:128])
    assert np.array_equal(a[:, 0], whole[:, 0])  # before the scene begins, it holds
    walk = next(action for action in baked["B"].actions if action.action == "walk")
    assert (walk.start, walk.end) == (0, pytest.approx(baked[None].actions[0].end - 40 / 24))


def test_files_carry_the_numbers_and_the_camera(baked, tmp_path):
    from pxr import Usd, UsdGeom

    shot = baked["B"]
    animatricks.export(shot, tmp_path / "b.usda")
    stage = Usd.Stage.Open(str(tmp_path / "b.usda"))
    assert (stage.GetStartTimeCode(), stage.GetEndTimeCode()) == (1993, 2080)
    frustum = UsdGeom.Camera(stage.GetPrimAtPath("/shot/camera")).GetCamera(0).frustum
    assert all(frustum.Intersects(tuple(at)) for at in joint_path(shot.entities[0], "hips").T[8:-8].tolist())
    animatricks.export(shot, tmp_path / "b.glb")
    assert json.loads((tmp_path / "b.json").read_text())["shot"]["first_frame"] == 2001
    again = formats.read_shot(tmp_path / "b.glb")
    assert (again.window, again.camera, validate(tmp_path / "b.glb")) == (shot.window, shot.camera, [])


def test_a_preview_looks_through_the_shots_camera(baked):
    """The head's height in the picture is what a 50 mm lens would give."""
    shot, size = baked["B"], (320, 180)
    with_her, without = (
        np.asarray(render_frame(each, 2.0, PreviewOptions(size=size)), int)
        for each in (shot, type(shot)(**vars(shot) | {"entities": shot.entities[1:]}))
    )
    top = np.flatnonzero((np.abs(with_her - without).max(2) > 40).any(1))[0]
    eye, target = np.array(shot.camera.position), np.array(shot.camera.target)
    crown = joint_path(shot.entities[0], "head")[:, 48] * (1, 0, 1) + (0, 1.75, 0)
    ahead = (target - eye) / math.dist(eye, target)
    up = np.cross(np.cross(ahead, (0, 1, 0)), ahead)
    assert top == pytest.approx(90 - 320 * 50 / 36 * ((crown - eye) @ up) / ((crown - eye) @ ahead), abs=4)


@pytest.mark.thorough
def test_blender_has_the_same_camera_and_frames_from_every_format(baked, tmp_path):
    if not BLENDER.exists():
        unavailable("needs Blender: run `make blender`")
    paths = [animatricks.export(baked["B"], tmp_path / each / f"b.{each}")[0] for each in ("glb", "fbx", "usdc")]
    script = f"""
import bpy, json, runpy
for file in {list(map(str, paths))}:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    runpy.run_path({str(PROJECT / "animatricks/formats/blender_loader.py")!r})["load_shot"](file)
    camera, keys = bpy.context.scene.camera, [frame for action in bpy.data.actions for frame in action.frame_range]
    place, back = camera.matrix_world.translation, camera.matrix_world.col[2].xyz.normalized()
    print("seen", json.dumps([*place, *back, camera.data.angle_y, min(keys), max(keys)]))"""
    printed = subprocess.run([BLENDER, "-c", script], capture_output=True, text=True, check=True).stdout
    (x, y, z), back = baked["B"].camera.position, np.subtract(baked["B"].camera.position, baked["B"].camera.target)
    wanted = [x, -z, y, *(back[[0, 2, 1]] * (1, -1, 1) / np.linalg.norm(back)), 2 * math.atan(20.25 / 100), 1993, 2080]
    seen = [json.loads(line[5:]) for line in printed.splitlines() if line.startswith("seen")]
    assert seen == [pytest.approx(wanted, abs=1e-3)] * 3


@pytest.mark.parametrize(
    "table",
    [
        'shot,start,length,handles,camera,look at\nx 1,1.5,48f,4,"1, 2.5, 3",ana\n',
        "sep=;\r\nName;In;Out;Handles;Camera;Look_At\r\n;;;;;\r\nx 1;1,5;3,5 s;4f;1 2,5 3;ANA\r\n",
        "\ufeffSHOT\tSTART\tDURATION\tHANDLES\tCAMERA\tTARGET\nx 1\t00:00:01:12\t0:02\t4\t[1,2.5,3]\tana",
    ],
)
def test_shots_come_from_a_table_however_it_was_saved(table, tmp_path):
    (tmp_path / "cut list.csv").write_text(table, "utf-8", newline="")
    (shot,) = scene_with(tmp_path, "shots: cut list.csv").shots.values()
    assert (shot.name, shot.start, shot.length, shot.handles, shot.first_frame) == ("x 1", 1.5, 2, 4 / 24, 1001)
    assert (shot.camera.at, shot.camera.look_at) == ((1, 2.5, 3), "ana")


def test_a_column_that_is_not_read_is_named(tmp_path):
    (tmp_path / "cut.csv").write_text("shot,length,handels\na,2,8\n")
    with pytest.warns(AnimatricksWarning, match="cut.csv:1: these columns are not read: 'handels'"):
        scene_with(tmp_path, "shots: cut.csv")


@pytest.mark.parametrize(
    ("shots", "said"),
    [
        ("shots: {a: {length: 120}}", r"scene.yaml:6: the shot 'a' ends at 120 s(.|\n)*120f"),
        ("shots: {a: {start: 1}}", "either a `length` or an `end`"),
        ("shots: {a: {start: 2, end: 1}}", "has no frames"),
        ("shots: {a: {length: soon}}", "length: expected a time, found 'soon'"),
        ("shots: {a: {length: 1, first_frame: 1, handles: 8}}", "before frame 0"),
        ("shots: {a: {length: 1}, A: {length: 1}}", "given twice"),
        ("shots: {a: {length: 1, camera: {at: [1, 2], look_at: ana}}}", "a camera needs a height"),
        ("shots: {a: {length: 1, camera: {at: [1, 2, 3], look_at: anna}}}", "Did you mean 'ana'"),
        ("shots: cut.csv", "cut.csv:3: shots.b.first_frame|cut.csv:3: .*whole number"),
    ],
)
def test_a_wrong_shot_is_refused_at_its_line(shots, said, tmp_path):
    (tmp_path / "cut.csv").write_text("shot,length,first frame\na,1,1001\nb,1,first\n")
    with pytest.raises(InputError, match=said):
        scene_with(tmp_path, shots)
