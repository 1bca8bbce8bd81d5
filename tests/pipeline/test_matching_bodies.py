"""Takes suited to a character's own body, its furniture and its neighbours."""

import shutil
from dataclasses import replace

import numpy as np
import pytest

import animatricks
from animatricks import cli
from animatricks.core.model.shot import joint_path
from animatricks.review.checks import check_shot
from tests.pipeline.shots import entity
from tests.pipeline.test_matching import baked, playing, scene_in
from tests.support import shared
from tests.yardstick import judge

SHOOT = (
    "f_walk_neutral_01 m_walk_neutral_02 m_walk_stop m_idle_neutral_01 f_idle_breathe_02 m_sit_chair_idle_roll_head "
    "m_sit_table_idle_roll_head f_sit_chair_idle_roll_head f_sit_table_idle_roll_head"
)
MAN, WOMAN = {"height": 1.8, "look": {"build": 0}}, {"height": 1.7, "look": {"build": 1}}


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    folder = tmp_path_factory.mktemp("studio")
    (takes := folder / "takes").mkdir()
    for name in SHOOT.split():
        shutil.copyfile(shared(f"corpus/rocketbox/{name}.bvh"), takes / f"{name}.bvh")
    assert cli.main(["catalogue", "learn", str(takes), "--to", str(folder / "shoot")]) == 0
    return folder


def at_a_table(studio, kind, **scene):
    objects = {
        "table1": {"type": kind, "at": [0, 0]},
        **{f"chair{x}": {"type": "cafe-chair", "at": "table1"} for x in (1, 2)},
    }
    cast = {"ana": {"at": "chair1", **WOMAN}, "ben": {"at": "chair2", **MAN}}
    return baked(scene_in(studio, "shoot", objects=objects, characters=cast, **scene))


def test_a_walk_on_other_legs_neither_bounces_nor_creeps(studio, tmp_path):
    cast = {"ana": {**WOMAN, "height": 1.55}, "ben": {**MAN, "at": [4, 0]}}
    shot, pieces = baked(
        scene_in(studio, "shoot", characters=cast, directives={"ana": ["go to far"], "ben": ["go to aside"]})
    )
    assert [playing(each, 2).take.kind for each in pieces] == ["walk", "walk"]
    animatricks.export(shot, tmp_path / "shot.glb")
    measures, faults = judge(tmp_path / "shot.glb")
    assert faults == [] and measures["ana"]["hip_bob_cm"] < 6.5 and measures["ben"]["straightest_knee_deg"] < 23.5


def test_arms_that_only_hang_in_the_takes_are_posed_in_a_long_stand(studio):
    def highest_hands(seconds):
        cast = {name: {"at": [2 * index, 0], **MAN} for index, name in enumerate("abcd")}
        shot, pieces = baked(scene_in(studio, "shoot", duration=seconds, characters=cast), fps=5)
        assert all(playing(each, seconds - 1) for each in pieces)
        people = [entity(shot, name) for name in cast]
        ups = [joint_path(x, f"{side}Hand")[1] - joint_path(x, "hips")[1] for x in people for side in ("left", "right")]
        return np.median(ups, 1).max()

    assert highest_hands(4) < 0 and highest_hands(11) > 0.04


def test_talkers_at_a_table_keep_its_takes_and_their_feet_apart(studio):
    shot, pieces = at_a_table(studio, "cafe-table", duration=8, directives={"ana": ["talk with ben for 7s"]})
    assert all("table" in playing(each, time).take.name for each in pieces for time in range(8))
    assert [each.what for each in check_shot(shot) if each.kind == "collision" or "table1" in each.involves] == []


def test_a_worker_keeps_the_takes_legs(studio):
    objects = {"desk1": {"type": "desk", "at": [0, 0]}, "chair1": {"type": "chair", "at": "desk1"}}
    objects |= {name: {"type": name, "on": "desk1"} for name in ("pen", "sheet")}
    scene = {"objects": objects, "characters": {"ana": {"at": "chair1"}}, "directives": {"ana": ["do office work"]}}
    _, [pieces] = baked(scene_in(studio, "shoot", duration=12, **scene), fps=5)
    assert playing(pieces, 6)


@pytest.mark.filterwarnings("ignore:.*not embedded")
def test_a_real_rig_sits_back_with_its_hands_along_its_thighs(studio):
    ben = {"at": "chair1", "pronoun": "he", "model": str(shared("assets/humans/rocketbox/Male_Adult_01.fbx"))}
    scene = {"objects": {"chair1": {"type": "chair", "at": [0, 0]}}, "characters": {"ben": ben}, "duration": 1}
    shot, [pieces] = baked(scene_in(studio, "shoot", **scene))
    hips, neck, *hands = (joint_path(entity(shot, "ben"), x)[:, 0] for x in ("hips", "neck", "leftHand", "rightHand"))
    assert "chair" in playing(pieces, 0.5).take.name
    assert neck[2] < hips[2] and min(hand[2] for hand in hands) > hips[2] + 0.17


def test_a_take_that_leans_on_a_table_is_not_played_without_one(studio):
    cast = {f"ana{x}": {"at": f"chair{x}", **WOMAN} for x in range(4)}
    chairs = {f"chair{x}": {"type": "chair", "at": [2 * x, 0]} for x in range(4)}
    _, pieces = baked(scene_in(studio, "shoot", objects=chairs, characters=cast, duration=2), fps=5)
    assert {piece.take.name for each in pieces for piece in each} == {"f_sit_chair_idle_roll_head.bvh"}


def test_a_cycle_is_read_just_short_of_a_whole_frame(studio):
    _, [pieces] = baked(scene_in(studio, "shoot", characters={"ana": {}}, directives={"ana": ["go to far"]}), fps=5)
    times = np.array([0.0, 1.0])
    piece = replace(playing(pieces, 2), clock=(times, np.array([-20.0, np.nextafter(15, 0)])))
    np.testing.assert_allclose(piece.values(piece.take.shift, times)[:, 1], piece.take.shift[:, 15], atol=1e-6)
