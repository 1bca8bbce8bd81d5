"""`--for` in each command that writes shots."""

import json

import pytest

from animatricks import cli
from animatricks.formats import read_model
from tests.pipeline.shots import write_project

SCENE = "fps: 23.976\nduration: 0.5s\ncharacters: {ana: {at: [0, 0]}}\n"


def run(*words):
    assert cli.main([str(word) for word in words]) == 0


def rate(timeline):
    return round(json.loads(timeline.read_text())["fps"], 3)


def test_bake_and_convert(tmp_path):
    scene = write_project(tmp_path, {"scene.yaml": SCENE})
    run("bake", scene, "-o", tmp_path / "a.fbx", "--for", "Unreal")
    skeleton = read_model(tmp_path / "a_ana.fbx").skeleton
    assert (rate(tmp_path / "a.json"), skeleton.stated.unit, skeleton.names[:2]) == (24, 0.01, ("root", "hips"))

    overrides = "--fps", 29.97, "--units", "m", "--no-per-character", "--no-root-joint"
    run("bake", scene, "-o", tmp_path / "b.fbx", "--for", "unreal", *overrides)
    skeleton = read_model(tmp_path / "b.fbx").skeleton
    assert (rate(tmp_path / "b.json"), skeleton.stated.unit, skeleton.names[:2]) == (29.97, 1, ("ana", "hips"))

    run("convert", tmp_path / "a_ana.fbx", "-o", tmp_path / "c.glb", "--for", "godot")
    run("convert", tmp_path / "a_ana.fbx", "-o", tmp_path / "d.glb", "--for", "godot", "--fps", 25)
    assert (rate(tmp_path / "c.json"), rate(tmp_path / "d.json")) == (30, 25)
    assert read_model(tmp_path / "c.glb").skeleton.names[1:3] == ("root", "hips")


@pytest.mark.thorough
def test_a_batch_takes_the_presets_format_and_is_redone_for_another(tmp_path):
    scene, out = write_project(tmp_path, {"scene.yaml": SCENE}), tmp_path / "out"
    for preset, fps in (("unreal", 24), ("unity", 23.976)):
        run("batch", scene, "-o", out, "-j", 1, "--for", preset)
        assert rate(out / "scene/fbx/all_t01.json") == fps
        assert (out / "scene/fbx/all_t01_ana.fbx").is_file()
