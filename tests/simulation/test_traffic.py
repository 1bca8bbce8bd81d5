"""People in one world: passing, queuing, making way, and what cannot be solved."""

import math
from itertools import pairwise

import numpy as np
import pytest

from animatricks import NoPlanError
from animatricks.core.errors import AnimatricksWarning
from tests.simulation.paths import RATE, actions, apart, closest, paths

pytestmark = pytest.mark.filterwarnings("error::animatricks.core.errors.AnimatricksWarning")

CORRIDOR = """\
locations: {west: [-4, 0], east: [4, 0], middle: [0, 0]}
objects:
  north: {type: box, at: [0, 20.45], size: [4, 2.2, 40]}
  south: {type: box, at: [0, -20.45], size: [4, 2.2, 40]}
"""
DOORWAY = """\
locations: {hall: [0, 3], porch: [1, 4], office: [-1, -3], store: [1.5, -3]}
objects:
  left: {type: wall, at: [-10.6, 0], size: [20, 2.5, 0.14]}
  right: {type: wall, at: [10.6, 0], size: [20, 2.5, 0.14]}
  door1: {type: door, at: [0, 0]}
"""


@pytest.mark.parametrize(("ana", "bo"), [("west", "east"), ("[-1.2, 0]", "[1.2, 0]"), ("[-1.8, 0]", "east")])
def test_two_swap_ends_through_a_corridor_for_one(ana, bo, run_scene):
    cast = f"characters: {{ana: {{at: {ana}}}, bo: {{at: {bo}}}}}\ndirectives: {{ana: go to east, bo: go to west}}"
    walked = paths(run_scene(CORRIDOR + cast))
    assert apart(walked["ana"][-1], (4, 0)) < 0.02
    assert apart(walked["bo"][-1], (-4, 0)) < 0.02
    assert closest(walked) > 0.49
    assert len(walked["ana"]) / RATE < 25
    for path in walked.values():
        assert np.abs(path[np.abs(path[:, 0]) < 2, 1]).max() < 0.25


def test_eight_cross_a_circle_without_standing_about(run_scene):
    ring = {f"p{k}": [4 * math.sin(k * math.pi / 4), 4 * math.cos(k * math.pi / 4)] for k in range(8)}
    cast = {f"c{k}": {"at": f"p{k}", "facing": 45 * k + 180} for k in range(8)}
    orders = {f"c{k}": f"go to p{(k + 4) % 8}" for k in range(8)}
    staged = run_scene(f"locations: {ring}\ncharacters: {cast}\ndirectives: {orders}")
    walked = paths(staged)
    assert all(apart(walked[f"c{k}"][-1], ring[f"p{(k + 4) % 8}"]) < 0.02 for k in range(8))
    assert closest(walked) > 0.49
    assert max(each.end for each in staged.performances.values()) < 11  # alone it takes 7 s


def test_someone_idle_in_a_corridor_makes_way_and_comes_back(run_scene):
    staged = run_scene(CORRIDOR + "characters: {ana: {at: west}, bo: {at: middle}}\ndirectives: {ana: go to east}")
    walked = paths(staged)
    assert [each.action for each in actions(staged, "bo")] == ["step-aside"] * 2
    assert apart(walked["ana"][-1], (4, 0)) < 0.02
    assert apart(walked["bo"][-1], (0, 0)) < 0.02
    assert closest(walked) > 0.49


def test_a_way_that_stays_shut_is_reported_by_name(run_scene):
    stool = "  stool1: {type: stool, at: [0, 0.4], facing: 180}\n"
    cast = "characters: {ana: {at: west}, bo: {at: stool1}}\ndirectives: {ana: go to east}"
    room = CORRIDOR.replace("20.45], size: [4, 2.2, 40]}\n  south", "20.62], size: [4, 2.2, 40]}\n  south")
    pen = "keep_out: {a: [[-30, 3], [30, 4]], b: [[-30, -3], [30, -4]], c: [[-7, -4], [-6, 4]]}\n"
    with pytest.raises(NoPlanError, match="ana cannot 'go to east': bo is in the way"):
        run_scene(room + stool + pen + cast)


def test_two_people_and_one_chair(run_scene):
    staged = run_scene("""
        locations: {away: [3, 3]}
        objects: {chair1: {type: chair, at: [0, 0]}}
        characters: {ana: {at: [0, 2]}, bo: {at: [1.5, 2]}}
        directives: {ana: [sit on chair1, wait 3s, go to away], bo: sit on chair1}
    """)
    assert actions(staged, "ana", "stand-up")[0].end <= actions(staged, "bo", "sit-down")[0].start
    assert closest(paths(staged)) > 0.49


def test_whoever_comes_second_picks_another_chair(run_scene):
    staged = run_scene("""
        objects: {near: {type: chair, at: [0, 0]}, far: {type: chair, at: [4, 0]}}
        characters: {ana: {at: [0, 2]}, bo: {at: [0.9, 2]}}
        directives: {ana: sit down, bo: sit on a chair}
    """)
    assert [actions(staged, who, "sit-down")[0].args for who in ("ana", "bo")] == [("near",), ("far",)]


def test_a_place_in_use_is_queued_for_in_order(run_scene):
    staged = run_scene("""
        locations: {till: [0, 0], exit: [6, 0]}
        characters: {ana: {at: [0, 3]}, bo: {at: [1, 5]}, cy: {at: [-1, 7]}}
        directives: {everyone: [go to till, wait 4s, go to exit]}
    """)
    walked = paths(staged)
    turns = sorted((actions(staged, who, "wait")[0].start, who) for who in walked)
    assert all(apart(walked[who][round(RATE * (start + 1))], (0, 0)) < 0.02 for start, who in turns)
    assert all(later - earlier > 4 for (earlier, _), (later, _) in pairwise(turns))
    assert apart(walked[turns[2][1]][round(RATE * (turns[1][0] + 3.5))], (0, 0)) < 2  # the last has moved up
    assert all(apart(path[-1], (6, 0)) < 1.1 for path in walked.values())  # beside whoever is on the spot
    assert closest(walked) > 0.49


def test_two_who_start_on_one_spot_stand_side_by_side(run_scene):
    walked = paths(run_scene("characters: {ana: {}, bo: {}}"))
    assert 0.5 < closest(walked) < 1


def test_a_keep_out_area_is_walked_round(run_scene):
    text = "locations: {far: [0, 8]}\nkeep_out: {pond: [[-2, 3], [1, 5]]}\ncharacters: {ana: {}}\n"
    x, z = paths(run_scene(text + "directives: {ana: go to far}"))["ana"].T
    assert z[-1] == pytest.approx(8, abs=0.01)
    assert x[(z > 3) & (z < 5)].min() > 1.2
    with pytest.raises(NoPlanError, match="far is inside pond"):
        run_scene(text.replace("[0, 8]", "[0, 4]") + "directives: {ana: go to far}")


LEAF = "".join(f"v {x} {y} {z}\n" for x in (-0.02, 0.02) for y in (0, 2) for z in (-0.55, 0.55))
LEAF += "f 1 2 4 3\nf 5 7 8 6\nf 1 5 6 2\nf 3 4 8 7\nf 1 3 7 5\nf 2 6 8 4\n"


@pytest.mark.parametrize("door", ["type: door", "type: door, model: leaf.obj"])
def test_a_door_is_opened_by_the_first_of_two_and_shut_by_the_second(door, run_scene):
    cast = "characters: {ana: {at: porch}, bo: {at: hall, facing: 180}}\n"
    staged = run_scene(
        DOORWAY.replace("type: door", door) + cast + "directives: {ana: go to office, bo: go to store}",
        {"leaf.obj": LEAF},
    )
    walked = paths(staged)
    swings = [x for each in staged.performances.values() for x in each.spans if x.channels == ("prop:door1/leaf",)]
    opened, shut = sorted(swings, key=lambda span: span.start)
    for path in walked.values():
        through = np.argmax(path[:, 1] < 0)
        assert abs(path[through, 0]) < 0.35
        assert opened.start + opened.drive.blend / 3 < through / RATE < shut.start
    assert closest(walked) > 0.49


def test_wanderers_stay_in_their_area(run_scene):
    staged = run_scene("""
        duration: 25s
        characters: {guests: {count: 6, area: [[0, 0], [9, 7]]}}
        directives: {guests: wander}
    """)
    walked = {name: path[: 25 * RATE] for name, path in paths(staged).items()}
    places = np.concatenate(list(walked.values()))
    assert (places.min(0) > (-0.8, -0.8)).all()
    assert (places.max(0) < (9.8, 7.8)).all()
    assert all(apart(path[1:], path[:-1]).sum() > 6 for path in walked.values())
    assert closest(walked) > 0.49


def test_nobody_waits_for_the_shot_to_end_in_place_of_asking_for_room(run_scene):
    cast = "characters: {ana: {at: west}, bo: {at: middle}}\ndirectives: {ana: go to east}"
    assert actions(run_scene("duration: 12s\n" + CORRIDOR + cast), "ana")[0].end < 12


def test_a_leader_is_followed_on_a_walk_that_outlasts_the_shot(run_scene):
    cast = "locations: {far: [0, 20]}\ncharacters: {ana: {at: [0, 1.5]}, bo: {}}\n"
    with pytest.warns(AnimatricksWarning, match="ana finishes 'go to far'"):
        walked = paths(run_scene(cast + "duration: 5s\ndirectives: {ana: go to far, bo: follow ana}"))
    assert 1 < apart(walked["ana"], walked["bo"])[5 * RATE] < 2.5
