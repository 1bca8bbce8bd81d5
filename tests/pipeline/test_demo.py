import json
from itertools import pairwise

import numpy as np
import pytest
import yaml

import animatricks
from tests.node_tools import three_positions, validate
from tests.pipeline.shots import bake_text, done, entity, frame_at, track
from tests.support import PROJECT, shared

HANDS = ("leftHand", "rightHand")


def assert_office_work(shot):
    assert shot.times[-1] >= 30
    assert [each.name for each in shot.entities if each.kind == "character"] == ["marta", "tom"]
    assert done(shot, "marta", "write-line")
    talk = done(shot, "marta", "talk")[0]
    frame = frame_at(shot, (talk.start + talk.end) / 2)
    assert np.linalg.norm(entity(shot, "phone1").position[:, frame] - track(shot, "marta", "head")[frame]) < 0.25

    names = [each.action for each in done(shot, "tom")]
    assert names.index("stand-up") < names.index("walk") < names.index("sit-down") < names.index("write-line")
    sheet = entity(shot, done(shot, "tom", "write-line")[0].args[-1]).position
    assert np.linalg.norm((sheet[:, :1] - entity(shot, "shelf1").position)[::2]) < 0.6
    assert np.linalg.norm((sheet[:, -1:] - entity(shot, "desk2").position)[::2]) < 0.8


def assert_other_readers_agree(shot, path):
    assert validate(path) == []
    frames = np.linspace(0, shot.frames - 2, 40).round().astype(int)
    played = three_positions(path, HANDS, shot.times[frames])
    for name in ("marta", "tom"):
        for hand in HANDS:
            assert np.linalg.norm(played[name][hand] - track(shot, name, hand)[frames], axis=1).max() < 0.001


def test_one_writes_and_answers_the_phone_while_the_other_fetches_sheets(demo):
    assert_office_work(demo[0])


def test_the_validator_accepts_it_and_three_js_puts_the_hands_where_we_do(demo):
    assert_other_readers_agree(*demo)


def test_the_timeline_keeps_each_character_busy_with_one_thing_at_a_time(demo):
    shot, path = demo
    timeline = json.loads(path.with_suffix(".json").read_text("utf-8"))
    assert (timeline["format"], timeline["fps"], timeline["frames"]) == (1, 30, shot.frames)
    for name in ("marta", "tom"):
        actions = [action for action in timeline["actions"] if action["actor"] == name]
        assert all(one["start"] <= one["end"] <= other["start"] for one, other in pairwise(actions))
        assert actions[-1]["end"] == pytest.approx(shot.times[-1], abs=0.5)


@pytest.mark.thorough
def test_it_bakes_with_an_imported_cast(tmp_path):
    scene = yaml.load((PROJECT / "scenes/office.yaml").read_text("utf-8"), yaml.BaseLoader)
    for character in scene["characters"].values():
        character.pop("look", None)
        character["model"] = str(shared("data/characters/m2m_human_male.glb"))
    shot = bake_text(tmp_path, yaml.dump(scene).replace("'", ""))
    assert_office_work(shot)
    animatricks.export(shot, tmp_path / "cast.glb")
    assert_other_readers_agree(shot, tmp_path / "cast.glb")
