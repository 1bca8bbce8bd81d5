"""Coming into the scene and leaving it."""

import math

import numpy as np
import pytest

import animatricks
from animatricks.animation.timeline import Presence
from animatricks.core.errors import InputError, NoPlanError
from animatricks.core.model.shot import joint_path, visibility
from animatricks.pipeline.approving import approve
from animatricks.pipeline.choices import Choices
from animatricks.pipeline.comparing import compare
from animatricks.pipeline.performing import cast
from animatricks.review.checks import check_shot
from tests.yardstick import faults_in

YARD = "locations: {door: [4, 0], gate: [-4, 0]}\n"
ROOM = """
locations: {gate: [-3, 2]}
objects:
  door1: {type: door, at: [0, -3]}
  wall1: {type: wall, at: [-2.1, -3], size: [3, 2.5, 0.15]}
  wall2: {type: wall, at: [2.1, -3], size: [3, 2.5, 0.15]}
  table1: {type: table, at: [1, 2]}
  cup1: {type: cup, on: table1}
"""


@pytest.fixture
def load(tmp_path):
    def loaded(text):
        path = tmp_path / ("scene.txt" if text.startswith(("Place", "People")) else "scene.yaml")
        path.write_text(text, "utf-8")
        return animatricks.load_scene(path)

    return loaded


@pytest.fixture
def stage(load):
    return lambda text: cast(load(text), Choices()).staged.performances


def comings(performance):
    """The times at which it comes and goes, after the start."""
    marks = (x for x in performance.spans if isinstance(x.drive, Presence) and not x.drive.place and x.start >= 0)
    return [(round(span.start, 2), span.drive.present) for span in marks]


def done(performance):
    return [(action.action, *action.args) for action in performance.actions if action.action != "wait"]


def test_people_come_and_go_walking_at_the_ways_and_on_time(load):
    scene = load(YARD + "characters: {ben: {}}\ndirectives: {ben: [at 2s enter, leave by gate]}")
    shot = animatricks.bake(scene)
    seen = np.flatnonzero(shot.entities[0].visible)
    hips = joint_path(shot.entities[0], "hips")[::2]
    assert seen[0] == 60 and seen[-1] == shot.frames - 2 and (np.diff(seen) == 1).all()
    assert math.dist(hips[:, seen[0]], (4, 0)) < 0.3 and math.dist(hips[:, seen[-1]], (-4, 0)) < 0.3
    speeds = np.hypot(*np.diff(hips[:, seen])) * shot.fps
    assert speeds[0] > 0.9 and speeds[-1] > 0.9
    assert check_shot(shot) == []


@pytest.mark.thorough
def test_several_take_a_door_in_turn(stage):
    cast = stage(ROOM + "characters: {guests: {count: 3}}\ndirectives: {guests: [at 1s enter by door1]}")
    times = sorted(comings(each)[0][0] for each in cast.values())
    assert times[0] == 1 and np.diff(times).min() > 0.6 and times[-1] < 12


def test_the_absent_take_no_room(stage):
    alone = stage(YARD + "characters: {ana: {at: gate}}\ndirectives: {ana: [go to door]}")["ana"]
    both = stage(
        YARD + "characters: {ana: {at: gate}, ben: {at: door}}\ndirectives: {ana: [go to door], ben: [at 9s enter]}"
    )
    assert both["ana"].spans == alone.spans
    assert comings(both["ben"]) == [(9, True)]


def test_a_partner_is_waited_for_and_one_who_has_left_is_none(stage):
    cast = stage("People: Ana, Ben\nAt 0:03 Ben comes in. Ana shakes hands with Ben.")
    assert cast["Ana"].actions[0].start >= 3 and ("shake-hands", "Ben") in done(cast["Ana"])
    with pytest.raises(NoPlanError, match="ana is not in the scene"):
        stage(YARD + "characters: {ana: {}, ben: {}}\ndirectives: {ana: [leave], ben: [wait 8s, wave to ana]}")


@pytest.mark.parametrize(
    ("directives", "cause"),
    [("[leave, wave]", r"cannot 'wave': ana left at 0:0"), ("[wave, enter by gate]", "in the scene already")],
)
def test_what_cannot_be_done_from_where_one_is(stage, directives, cause):
    with pytest.raises(NoPlanError, match=cause):
        stage(YARD + f"characters: {{ana: {{}}}}\ndirectives: {{ana: {directives}}}")


@pytest.mark.thorough
def test_leaving_ends_an_activity_and_coming_in_begins_one(stage):
    cast = stage(
        "Place: office\nLength: 30 seconds\nPeople: Ana, Ben\n"
        "Everyone does office work. At 0:02 Ben comes in. At 0:06 Ana leaves."
    )
    assert done(cast["Ana"])[-1] == ("leave", "door") and cast["Ana"].actions[-1].start == 6
    assert [name for name, *_ in done(cast["Ben"])][:3] == ["enter", "look-around", "wave"]
    assert cast["Ben"].actions[-1].directive == "do office work"


def test_whoever_comes_in_at_once_is_there_from_the_first_frame(stage):
    assert comings(stage("Place: office\nPeople: Tom\nTom comes in.")["Tom"]) == [(0, True)]


def test_a_follower_stops_when_its_leader_has_gone(stage):
    cast = stage(
        YARD + "characters: {ana: {}, ben: {at: [1, 1]}}\ndirectives: {ana: [leave by gate], ben: [follow ana]}"
    )
    assert 2 < cast["ben"].end < cast["ana"].end + 3


def test_a_final_verb_is_refused_before_an_activity_that_would_go_on(load, tmp_path):
    (folder := tmp_path / "lib/domains").mkdir(parents=True)
    (folder / "verbs.yaml").write_text("verbs: [{say: bow out, task: (wave ?actor), final: true}]")
    with pytest.raises(InputError, match="would go back to 'wander'"):
        load("use: [lib]\ncharacters: {ana: {}}\ndirectives: {ana: [wander, bow out]}")


@pytest.mark.thorough
def test_a_cup_and_a_dog_go_and_come_back_by_another_way(load, tmp_path):
    cast = "characters: {ana: {at: [0, 1]}, rex: {type: dog, at: [-2, 0]}}\n"
    scene = load(ROOM + cast + "directives: {ana: [take cup1, leave by gate, enter by door1], rex: [leave by gate]}")
    shot = animatricks.bake(scene)
    seen = {each.name: visibility(each, shot.frames) for each in shot.entities}
    assert np.count_nonzero(np.diff(seen["ana"])) == 2 and (seen["cup1"] == seen["ana"]).all()
    assert seen["rex"][0] and not seen["rex"][-1] and seen["table1"].all()
    assert faults_in(shot, tmp_path) == []


@pytest.mark.thorough
def test_a_lock_keeps_the_comings_and_goings_and_the_absent_stay_out_of_the_way(load):
    text = (
        YARD.replace("gate:", "far: [4, 3], gate:")
        + "duration: 10s\nobjects: {t: {type: table, at: [0, 2]}, cup1: {type: cup, on: t}}\n"
    )
    text += "characters: {ana: {at: [0, 3], facing: 180}, ben: {at: door}, cy: {at: [4, -2]}}\n"
    text += "directives: {ana: [take cup1, leave by gate], ben: [at 6s enter], cy: [go to far]}"
    before = animatricks.bake(load(text))
    approve(load(text), Choices(), ["ana", "ben"])
    after = animatricks.bake(load(text))
    assert sum(each.visible is not None for each in after.entities) == 3
    assert compare(before, after).changes == ()


@pytest.mark.thorough
def test_what_is_brought_in_is_out_of_sight_until_then(load, tmp_path):
    scene = load(ROOM + "characters: {ben: {}}\ndirectives: {ben: [at 1s enter by gate with cup1, put cup1 on table1]}")
    shot = animatricks.bake(scene)
    ben, cup = (next(each for each in shot.entities if each.name == name) for name in ("ben", "cup1"))
    assert (cup.visible == ben.visible).all() and cup.visible.argmax() == 30
    assert math.dist(cup.position[::2, 30], (-3, 2)) < 0.7 and math.dist(cup.position[::2, -1], (1, 2)) < 0.7
    assert faults_in(shot, tmp_path) == []
