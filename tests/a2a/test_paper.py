"""The paper's listings, as printed, in a user's library where they replace stock."""

import re

import numpy as np
import pytest

from animatricks import bake, export, load_scene
from animatricks.core.errors import InputError
from animatricks.core.model.shot import entity_matrices
from tests.a2a.toy import listing
from tests.animation.rehearsal import Rehearsal, clip, metres_apart, write_scene
from tests.support import shared

SETTING = """
locations: {door: [0, 0], window: [3, 0]}
objects:
  table1: {type: table, at: [0, 4], facing: 180}
  folder1: {type: folder, on: table1}
"""
SPEEDS = "DEFAULT_WALK_SPEED = 1.2\nDEFAULT_ROT_SPEED = 30\nDEFAULT_HAND_SPEED = 0.5"


def catalogue(closed=True):
    walk = listing("Walk").replace('"first"', '"first")') if closed else listing("Walk")
    return {"catalogue/paper.a2a": "\n".join([walk, listing("Say-goodbye"), listing("Grab-one-hand"), SPEEDS])}


def domain():
    method = re.search(r"(?ms)^1 +\(:method \(take.*?^15 \)", shared("papers/animatricks.txt").read_text("utf-8"))[0]
    return {"domains/paper.shop": "(defdomain paper (\n" + re.sub(r"(?m)^\d+", "", method) + "\n))"}


def scene_with(folder, library, *directives):
    return load_scene(write_scene(folder, list(directives), SETTING, library, "at: door"))


def track(shot, name, role):
    """(3, frames) in the world."""
    entity = next(each for each in shot.entities if each.name == name)
    return entity_matrices(entity)[entity.roles[role], :, :3, 3].T


def test_walk_as_printed_is_refused_at_its_open_bracket(tmp_path):
    with pytest.raises(InputError, match="never closed") as caught:
        bake(scene_with(tmp_path, catalogue(closed=False), "go to window"))
    assert caught.value.source.file.endswith("paper.a2a") and caught.value.source.line == 4


def test_go_to_turns_and_walks_at_the_listings_speeds(tmp_path):
    shot = bake(scene_with(tmp_path, catalogue(), "go to window", "a2a: wait(1)", "go to door"))
    there, _, back = shot.actions  # with no pause, the second would begin before the first is over
    assert there.end - there.start == pytest.approx(90 / 90 + 3 / 1.2, abs=1e-3)
    assert back.end - back.start == pytest.approx(180 / 90 + 3 / 1.2, abs=1e-3)
    hips = track(shot, "ann", "hips")[::2]
    assert np.hypot(*(hips[:, round(there.end * shot.fps)] - (3, 0))) < 0.1
    assert np.hypot(*hips[:, -1]) < 0.1


def test_say_goodbye_is_its_clip_alone(tmp_path):
    shot = bake(scene_with(tmp_path, catalogue(), "say goodbye"))
    assert shot.actions[0].end == pytest.approx(Rehearsal(tmp_path / "scene.yaml")(clip("goodbye")).end)
    assert np.ptp(track(shot, "ann", "rightHand")[1]) > 0.3


def test_grab_one_hand_reaches_and_then_closes_the_hand_there(tmp_path):
    run, target = Rehearsal(write_scene(tmp_path, [], library=catalogue())), (-0.2, 1.1, 0.4)
    take = run(f"Grab-one-hand(point{target})")
    pose = take.at(take.end - run(clip("hand_closed")).end, take.end)
    assert metres_apart(take.handle("right_hand", pose)[0], target) < 0.002
    open_hand, fist = np.linalg.norm(pose.positions["rightMiddleDistal"] - pose.positions["rightHand"], axis=0)
    assert fist < open_hand - 0.01


@pytest.mark.parametrize("with_method", [False, True])
def test_take_brings_the_hand_to_the_grip(tmp_path, with_method):
    shot = bake(scene_with(tmp_path, catalogue() | (domain() if with_method else {}), "take folder1"))
    assert [action.action for action in shot.actions] == ["walk", "grab-one-hand"]
    assert metres_apart(track(shot, "ann", "rightHand")[:, -1:], track(shot, "folder1", "grip")[:, -1]) < 0.15
    export(shot, tmp_path / "shot.glb")
    assert (tmp_path / "shot.glb").read_bytes().startswith(b"glTF")


def test_the_papers_method_replaces_stocks_and_grabs_at_once_when_already_there(tmp_path):
    shot = bake(scene_with(tmp_path, domain(), "go to table1", "(take ann folder1)"))
    # Stock's method would first walk on to the folder's own spot.
    assert [action.action for action in shot.actions] == ["walk", "grab-one-hand"]
    grip = track(shot, "folder1", "grip")
    assert metres_apart(grip[:, -1:], grip[:, 0]) > 0.05


def test_what_the_papers_grab_closes_its_hand_on_is_carried_away(tmp_path):
    shot = bake(scene_with(tmp_path, catalogue(), "take folder1", "go to window"))
    assert track(shot, "folder1", "grip")[0, -1] > 2.5
