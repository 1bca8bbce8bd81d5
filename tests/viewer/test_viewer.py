"""The viewer, on a loopback port of its own."""

import io
import os
import socket
import subprocess
import sys
from contextlib import contextmanager

import numpy as np
import pytest
from PIL import Image

import animatricks
from animatricks.core.errors import InputError
from animatricks.core.maths import quat, vec
from animatricks.pipeline.choices import Choices
from animatricks.viewer import posing
from animatricks.viewer.watching import Watched
from tests.browser import opened_page
from tests.pipeline.shots import bake_text, track, write_project
from tests.support import installed, shared

SCENE = """
locations: {there: [2, 0]}
characters: {ann: {at: [-1, 0], height: 1.7}}
directives: {ann: [walk to there, wave]}
"""


def watching(folder, files=None):
    watched = Watched(write_project(folder, {"scene.yaml": SCENE, **(files or {})}), Choices())
    watched.bake()
    return watched


def resave(path, text):
    before = path.stat().st_mtime_ns
    path.write_text(text)
    os.utime(path, ns=(before + 10**9,) * 2)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def served(scene):
    installed("viser")
    command = [sys.executable, "-u", "-m", "animatricks", "view", str(scene), "--port", str(free_port())]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield next(line for line in process.stdout if line.startswith("open ")).split()[1], process
        finally:
            process.kill()


def test_a_mistake_keeps_the_last_shot_and_the_next_save_bakes_again(tmp_path):
    watched = watching(tmp_path)
    first = watched.shot
    assert not watched.is_stale()
    resave(watched.path, SCENE.replace("wave", "wvae"))
    assert watched.is_stale()
    watched.bake()
    assert watched.shot is first and "scene.yaml:4" in watched.messages[0] and not watched.is_stale()
    resave(watched.path, SCENE.replace(", wave", ""))
    watched.bake()
    assert watched.shot.frames < first.frames and not watched.messages


def test_a_new_file_in_a_library_counts_as_a_save(tmp_path):
    watched = watching(tmp_path, {"scene.yaml": SCENE + "use: [own]", "own/catalogue/a.yaml": "format: 1"})
    (tmp_path / "own/catalogue/b.yaml").write_text("format: 1")
    assert watched.is_stale()


def test_a_model_is_read_again_when_only_its_buffer_is_saved(tmp_path):
    animatricks.export(animatricks.convert(shared("data/characters/rigged_figure.glb")), tmp_path / "ann.gltf")
    watched = watching(tmp_path, {"scene.yaml": "characters: {ann: {model: ann.gltf, height: 1.7}}"})
    resave(tmp_path / "ann.bin", "cut short")
    watched.bake()
    assert watched.messages[0].startswith("error:") and "ann.gltf" in watched.messages[0]


def test_a_saved_pose_plays_in_a_scene_with_its_hand_and_foot_where_they_were_put(tmp_path):
    performer = watching(tmp_path).performers["ann"]
    hand, foot = (-0.4, 1.55, 0.3), (0.18, 0.38, 0.1)
    handles = {"right_hand": (vec.column(hand), quat.identity(1)), "left_foot": (vec.column(foot), quat.identity(1))}
    posed = posing.solve(performer, handles)
    assert posed.is_balanced and not posing.solve(performer, handles, keeps_balance=False).is_balanced
    assert posed.handles["right_hand"][0][:, 0] == pytest.approx(hand, abs=0.01)
    posing.save(posed, tmp_path / "own", "stork")

    acting = 'directives:\n  ann:\n    - a2a: seq([clip_animation("stork") wait(1)])'
    shot = bake_text(tmp_path, "use: [own]\ncharacters: {ann: {at: [0, 0], height: 1.7}}\n" + acting)
    for role in ("rightHand", "leftFoot", "rightFoot", "head"):
        assert track(shot, "ann", role)[-1] == pytest.approx(posed.rig.positions[role][:, 0], abs=0.04), role


@pytest.mark.parametrize("name", ["", "../up", "two words"])
def test_a_pose_with_a_bad_name_writes_nothing(tmp_path, name):
    posed = posing.solve(watching(tmp_path).performers["ann"], {})
    with pytest.raises(InputError, match="cannot name a clip"):
        posing.save(posed, tmp_path / "own", name)
    assert [each.name for each in tmp_path.iterdir()] == ["scene.yaml"]


def test_dragging_a_foot_shifts_the_weight_onto_the_other_and_a_take_can_be_chosen(tmp_path):
    installed("viser")
    from animatricks.viewer.player import Player

    watched = watching(tmp_path)
    player = Player(watched, "127.0.0.1", free_port(), None)
    try:
        player.panel.posed.value, player.panel.take.value = "ann", 2
        player.update()
        assert watched.take == 2 and abs(player.pose_mode.posed.centre[0]) < 0.01
        player.pose_mode.gizmos["left_foot"].position = (0.15, 0.4, 0.1)
        player.update()
        assert player.pose_mode.posed.centre[0] < -0.06 and player.pose_mode.posed.is_balanced
    finally:
        player.server.stop()


def picture(page, path):
    page.wait_for_timeout(700)
    shot = page.screenshot(path=path, clip={"x": 0, "y": 0, "width": 480, "height": 480})
    return np.asarray(Image.open(io.BytesIO(shot)).convert("RGB"), int)


def field(page, label):
    return (
        page.locator(f"label:text-is('{label}')").locator("xpath=ancestor::div[.//input][1]").locator("input:visible")
    )


@pytest.mark.thorough
def test_in_chromium_it_scrubs_bakes_again_and_saves_a_pose(tmp_path):
    scene = write_project(tmp_path, {"scene.yaml": SCENE})
    with served(scene) as (address, _), opened_page(address) as (page, events):
        assert address.startswith("http://127.0.0.1:")
        page.set_viewport_size({"width": 800, "height": 480})
        page.set_default_timeout(60_000)
        page.get_by_label("Play").uncheck()
        seen = []
        for frame, says in (("15", "ann: walk"), ("135", "ann: wave")):
            field(page, "Frame").last.fill(frame)
            page.get_by_text(f"{int(frame) / 30:.2f} s").wait_for()
            page.get_by_text(says).wait_for()
            seen.append(picture(page, tmp_path / f"frame{frame}.png"))
        assert (np.abs(seen[0] - seen[1]).max(2) > 40).sum() > 1000  # she has crossed the picture

        resave(scene, SCENE.replace("ann", "zoe"))
        page.get_by_text("zoe: ").wait_for()

        field(page, "Pose").click()
        page.get_by_role("option", name="zoe").click()
        picture(page, tmp_path / "pose.png")
        page.get_by_role("button", name="Save pose").click()
        page.get_by_text('clip_animation("my_pose")').wait_for()
        assert (tmp_path / "catalogue/clips/my_pose.yaml").is_file()
        assert not [each for each in events if str(each).startswith("http")]
