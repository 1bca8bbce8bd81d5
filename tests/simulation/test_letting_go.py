"""Every kind of action answers a command within a second, and what it leaves half done can be gone on from."""

import numpy as np
import pytest
import shapely

import animatricks
from animatricks.animation.timeline import Place, Travel
from animatricks.cli import main
from tests.pipeline.shots import done, frame_at, write_project
from tests.pipeline.test_joints import degrees, part_path, worst_grip
from tests.simulation.delays import AWAY, delays, scene_text
from tests.simulation.paths import actions
from tests.yardstick import faults_in, with_parts_apart

pytestmark = pytest.mark.thorough


def cued(place, routine, time):
    """She is called away at a time, and then comes back to it."""
    text = scene_text(place, routine)
    phone = "" if "phone1" in text else "stand1: {type: table, at: [6, 6]}, phone1: {type: phone, on: stand1}, "
    said = routine.replace(" ", "s ", 1)
    told = f"Ana {said}. At {time:.2f} seconds the phone rings. When the phone rings, Ana goes to away."
    return text.replace("objects: {", "objects: {" + phone).partition("directives:")[0] + f"directives: {told}\n"


def part_way(staged, channel, share, index=0):
    """A time in one of the moves of a thing."""
    span = [x for x in staged.performances["Ana"].spans if x.channels == (f"prop:{channel}",)][index]
    return span.start + share * (span.end - span.start)


@pytest.mark.parametrize(
    ("place", "routine", "names"),
    [
        ("open", "go to beyond, run to away, wander", ["run"]),
        ("drawers", "open drawers1", ["open"]),
        ("door", "open door1", ["open"]),
        ("desk", "sit on chair1", ["pull-out"]),
    ],
)
def test_it_is_over_within_a_second(tmp_path, place, routine, names):
    found = list(delays(tmp_path, place, routine, "Ana kneels.", (0.35, 0.5), names))
    assert len(found) == 2 and max(each.ended for each in found) < 1.05


@pytest.mark.parametrize(("command", "is_undone"), [(AWAY, False), ("Ana sits on chair1.", True)])
def test_one_who_is_getting_up_looks_round_or_sits_back(tmp_path, command, is_undone):
    found = list(delays(tmp_path, "desk", "sit on chair1, stand up", command, (0.2, 0.55), ["stand-up"]))
    assert [(each.answered < 0.6, each.is_undone) for each in found] == [(True, is_undone)] * 2


def test_a_chair_is_drawn_in_no_further(run_scene):
    whole = run_scene(scene_text("desk", "sit on chair1"))
    time = part_way(whole, "chair1", 0, 1) + 0.25
    staged = run_scene(cued("desk", "sit on chair1", time))
    assert actions(staged, "Ana", "stand-up")[0].start < time + 1.05
    out, left, drawn_in = (
        [x.drive.position for x in each.performances["Ana"].spans if x.channels == ("prop:chair1",)][index]
        for each, index in ((whole, 0), (staged, 2), (whole, 2))
    )
    assert drawn_in[2] + 0.03 < left[2] < out[2] - 0.03


@pytest.mark.thorough
@pytest.mark.parametrize("share", [0.2, 0.55])
def test_a_chair_that_was_let_go_is_sat_on_later(tmp_path, run_scene, share):
    time = part_way(run_scene(scene_text("desk", "sit on chair1")), "chair1", share)
    shot = animatricks.bake(
        animatricks.load_scene(write_project(tmp_path, {"scene.yaml": cued("desk", "sit on chair1", time)}))
    )
    assert done(shot, "Ana", "pull-out")[0].interrupted and done(shot, "Ana", "sit-down")


def test_a_drawer_is_left_ajar_and_then_opened_from_there(run_scene):
    time = part_way(run_scene(scene_text("drawers", "take pen1")), "drawers1/top", 0.3)
    staged = run_scene(cued("drawers", "take pen1", time))
    own = staged.performances["Ana"]
    [told] = [x for x in own.deltas if ("ajar", "drawers1/top") in x.added]
    assert told.time == pytest.approx(time, abs=0.01) and ("open", "drawers1/top") in told.deleted
    *_, half, whole = (x.drive.offset[0][2] for x in own.spans if x.channels == ("prop:drawers1/top",))
    assert 0.05 < whole - half < 0.27
    assert ("holding", "ana", "pen1") in staged.facts and ("ajar", "drawers1/top") not in staged.facts


def test_a_door_stops_under_the_hand_and_plays_when_locked(tmp_path, run_scene):
    time = part_way(run_scene(scene_text("door", "open door1")), "door1/leaf", 0.25)
    scene = animatricks.load_scene(write_project(tmp_path, {"scene.yaml": cued("door", "open door1", time)}))
    shot = animatricks.bake(scene)
    leaf = part_path(shot, "door1", "leaf")
    left = degrees(leaf)[frame_at(shot, time + 1) : frame_at(shot, done(shot, "Ana", "open")[1].start)]
    assert np.ptp(left) < 0.1 and 15 < left[0] < 75 and degrees(leaf)[-1] > 85
    assert worst_grip(shot, leaf, [(0.86, 1.03, 0.065), (0.86, 1.03, -0.065)]) < 0.06
    assert faults_in(with_parts_apart(shot), tmp_path) == []
    assert main(["approve", str(tmp_path / "scene.yaml"), "Ana"]) == 0
    assert np.allclose(part_path(animatricks.bake(scene), "door1", "leaf"), leaf, atol=1e-4)


def test_a_half_open_leaf_is_walked_round_and_opened_to_pass(run_scene):
    text = scene_text("door", """{a2a: 'turn_joint("door1", -45, 1)'}, go to west, go to east, go to beyond""")
    staged = run_scene(text.replace("locations: {", "locations: {west: [-2, -1], east: [2, -1], "))
    along, through = actions(staged, "Ana", "walk")[1:]
    spans = staged.performances["Ana"].spans
    ways = (x.drive.points for x in spans if isinstance(x.drive, Travel) and along.start - 1 <= x.start < along.end - 1)
    assert shapely.MultiLineString(list(ways)).distance(shapely.Point(0.2, -0.78)) > 0.25
    moves = [x for x in spans if isinstance(x.drive, Place) and x.start > along.start]
    assert len(moves) == 2 and moves[0].start > through.start
