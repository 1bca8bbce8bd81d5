"""Someone who is out of sight, as our reader and other people's programs see each format."""

import json
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

import animatricks
from animatricks.core.model.resampling import at_rate
from animatricks.core.model.shot import at_frames, joint_path, visibility
from animatricks.formats import ExportOptions, read_clip, read_shot, write_shot
from animatricks.pipeline.comparing import compare
from animatricks.review import render_frame
from tests import hosts, node_tools
from tests.support import installed

VISIBLE = np.array([0, 0, 0, 1, 1, 1, 1, 0, 0, 1, 1, 1], bool)
FRAMES = range(len(VISIBLE))


@pytest.fixture(scope="module")
def shot(tmp_path_factory):
    (path := tmp_path_factory.mktemp("scene") / "scene.yaml").write_text("duration: 0.4s\ncharacters: {ana: {}}\n")
    whole = animatricks.bake(animatricks.load_scene(path))
    ana = replace(at_frames(whole.entities[0], FRAMES), visible=VISIBLE)
    return replace(whole, frames=len(VISIBLE), entities=(ana,))


def written(shot, path, **options):
    write_shot(shot, path, ExportOptions(**options))
    return path


def is_seen(vertices):
    """Full size or nothing: a frame in between fails."""
    heights = np.ptp(vertices, axis=1).max(1)
    assert ((heights > 1.2) | (heights < 1e-3)).all(), heights
    return (heights > 1).tolist()


@pytest.mark.parametrize("options", [{}, {"max_error": 0.002}, {"root_joint": True}, {"start_frame": 1001}])
def test_gltf_is_read_back_with_the_same_frames_hidden(shot, tmp_path, options):
    (ana,) = read_shot(written(shot, tmp_path / "shot.glb", **options)).entities
    assert ana.visible.tolist() == VISIBLE.tolist()
    assert ana.scale == pytest.approx(shot.entities[0].scale)
    assert joint_path(ana, "head") == pytest.approx(joint_path(shot.entities[0], "head"), abs=0.003)


def test_the_timeline_says_when(shot, tmp_path):
    for _ in range(2):  # it is known for ours, and may be replaced
        timeline = json.loads(written(shot, tmp_path / "shot.glb").with_suffix(".json").read_text())
    assert [each["frames"] for each in timeline["hidden"]["ana"]] == [[0, 2], [7, 8]]
    assert (timeline["hidden"]["ana"][1]["start"], timeline["hidden"]["ana"][1]["end"]) == (0.233333, 0.3)


def test_cutting_and_resampling_keep_it(shot):
    assert at_frames(shot.entities[0], [2, 3, 20]).visible.tolist() == [False, True, True]
    assert at_frames(shot.entities[0], [3, 4]).visible is None
    doubled = at_rate(shot, 60)
    assert visibility(doubled.entities[0], doubled.frames).tolist() == VISIBLE.repeat(2)[:-1].tolist()


def test_a_diff_sees_a_change_of_visibility_but_no_unseen_movement(shot):
    (ana,) = shot.entities
    sooner = replace(shot, entities=(replace(ana, visible=VISIBLE | (np.arange(12) == 2)),))
    moved = replace(shot, entities=(replace(ana, position=ana.position + 5.0 * ~VISIBLE),))
    assert [each.frames for each in compare(shot, sooner).changes] == [((2, 2),)]
    assert not compare(shot, moved).changes


def test_a_preview_shows_nobody(shot):
    hidden, shown = (np.asarray(render_frame(shot, frame / 30), float) for frame in (2, 3))
    assert np.ptp(hidden, axis=2).max() < 30 < np.ptp(shown, axis=2).max()  # only clothes and skin have colour


def test_the_viewer_hides_its_meshes(shot):
    installed("viser")
    from animatricks.viewer.surfaces import ShadedMesh

    parts = []
    scene = SimpleNamespace(add_mesh_simple=lambda *_, **__: parts.append(SimpleNamespace()) or parts[-1])
    surface = ShadedMesh(scene, "/ana", shot.entities[0])
    for frame in (0, 3, 7):
        surface.show(frame)
        assert {part.visible for part in parts} == {VISIBLE[frame]}


def test_bvh_goes_far_under_the_floor(shot, tmp_path):
    heights = read_clip(written(shot, tmp_path / "shot.bvh")).curves.translations[0][1]
    assert (heights > 0.5).tolist() == (heights > -900).tolist() == VISIBLE.tolist()


def test_usd_has_visibility(shot, tmp_path):
    installed("pxr")
    from pxr import Usd, UsdGeom

    stage = Usd.Stage.Open(str(written(shot, tmp_path / "shot.usda")))
    mesh = next(UsdGeom.Imageable(prim) for prim in stage.Traverse() if prim.IsA(UsdGeom.Mesh))
    for offset in (0, 0.5):
        assert [mesh.ComputeVisibility(frame + offset) != "invisible" for frame in FRAMES] == VISIBLE.tolist()


def test_fbx_in_ufbx(shot, tmp_path):
    seen = hosts.in_ufbx(written(shot, tmp_path / "shot.fbx"), [(frame + 0.5) / 30 for frame in FRAMES])
    assert is_seen(seen["vertices"]) == VISIBLE.tolist()


@pytest.mark.thorough
def test_gltf_is_valid_and_plays_in_three_js(shot, tmp_path):
    path = written(shot, tmp_path / "shot.glb")
    assert node_tools.validate(path) == []
    times = np.minimum(np.add.outer((0.001, 0.5), FRAMES), 10.9).ravel() / 30
    joints = node_tools.three_positions(path, ["head", "leftFoot"], times)["ana"]
    assert is_seen(np.stack(list(joints.values()), 1)) == 2 * VISIBLE.tolist()


@pytest.mark.thorough
def test_fbx_in_three_js_and_the_autodesk_sdk(shot, tmp_path):
    """The SDK gives NaN for a scale of exactly 0."""
    path = written(shot, tmp_path / "shot.fbx")
    ends = [shot.entities[0].model.skeleton.names[shot.entities[0].roles[role]] for role in ("head", "leftFoot")]
    for file in (path, node_tools.through_autodesk(path)):
        names, places = node_tools.played_nodes("three", file, np.minimum(FRAMES, 10.9) / 30)
        assert is_seen(places[:, [names.index(name) for name in ends]]) == VISIBLE.tolist(), file


@pytest.mark.thorough
def test_blender_shows_nobody(shot, tmp_path):
    installed("pxr")
    files = [written(shot, tmp_path / f"{name}.{name}") for name in ("glb", "fbx", "usdc")]
    files.append(written(shot, tmp_path / "engine.fbx", preset="unreal"))
    for file, seen in hosts.in_blender(dict.fromkeys(files, FRAMES)).items():
        assert is_seen(seen["vertices"]) == VISIBLE.tolist(), file
