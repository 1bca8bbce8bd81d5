"""Seats for several, and reserving slots."""

import json

import numpy as np
import pytest

import animatricks
from animatricks import NoPlanError, cli
from animatricks.core.errors import InputError
from animatricks.core.model.shot import joint_path
from animatricks.world import Purpose
from tests.pipeline.shots import entity, write_project
from tests.simulation.paths import actions, closest, paths
from tests.yardstick import faults_in

SOFA = "locations: {gate: [3, 3]}\nobjects:\n  sofa1: {type: sofa, at: [0, 0]}\n"
HEMMED_IN = (
    SOFA + "  wall1: {type: wall, at: [0, -0.68]}\n  table1: {type: table, at: [0, 0.96], size: [1.2, 0.42, 0.6]}\n"
)
STANDING = "characters: {ana: {at: [-1.5, 2.2]}, ben: {at: [0.2, 2.2]}, cy: {at: [1.5, 2.2]}}\n"
SEATED = "characters: {ana: {at: sofa1}, ben: {at: sofa1}, cy: {at: sofa1}, dan: {at: [-2, 2]}}\n"


def holders(staged, thing="sofa1"):
    return {each.holder: each.slot for each in staged.reservations[thing] if each.is_open}


def ends(staged):
    return {name: path[-1] for name, path in paths(staged).items()}


def test_three_sit_side_by_side_at_once_and_nobody_crosses_another(run_scene):
    staged = run_scene(SOFA + STANDING + "directives: {ana: &sit [sit on sofa1], ben: *sit, cy: *sit}")
    assert [ends(staged)[name][0] for name in ("ana", "ben", "cy")] == pytest.approx([-0.65, 0, 0.65], abs=0.01)
    sits = [actions(staged, name, "sit-down")[0] for name in ("ana", "ben", "cy")]
    assert max(each.start for each in sits) < min(each.end for each in sits)


@pytest.mark.parametrize(
    ("said", "apart"),
    [
        ("{ana: [sit on sofa1], ben: [sit on sofa1]}", 1.3),
        ("Ana and Ben sit on the couch.", 0.65),
        ("{ana: [sit on sofa1], ben: [wait 1 s, sit next to ana]}", 0.65),
    ],
)
def test_strangers_leave_a_gap_and_friends_do_not(run_scene, said, apart):
    where = ends(run_scene(f"{SOFA}{STANDING}directives: {said}"))
    assert abs(where["ana"][0] - where["ben"][0]) == pytest.approx(apart, abs=0.01)


def test_a_fourth_is_refused_unless_somebody_leaves(run_scene):
    with pytest.raises(NoPlanError, match="sofa1 has 3 places to sit, and ana, ben and cy have them"):
        run_scene(SOFA + SEATED + "directives: {dan: [sit on sofa1]}")
    staged = run_scene(SOFA + SEATED + "directives: {dan: [sit on sofa1], ben: [go to gate]}")
    assert holders(staged) == {"ana": "seat_1", "cy": "seat_3", "dan": "seat_2"}
    assert actions(staged, "dan", "sit-down")[0].start > actions(staged, "ben", "stand-up")[0].end


def test_no_more_start_on_a_seat_than_it_holds(run_scene):
    with pytest.raises(InputError, match="ana, ben, cy and dan all start on sofa1, which seats 3"):
        run_scene(SOFA + SEATED.replace("[-2, 2]", "sofa1"))
    assert len(set(holders(run_scene(SOFA + "characters: {guests: {count: 3, seats: sofa}}")).values())) == 3


def test_neighbours_talk_without_getting_up(run_scene):
    staged = run_scene(SOFA + SEATED + "directives: {ana: [talk to ben for 2 s]}")
    assert [each.action for each in actions(staged, "ana")] == ["converse"]


def test_one_who_is_far_along_a_bench_is_walked_up_to(run_scene):
    scene = "objects: {b: {type: bench, at: [0, 0], size: [3, 0.87, 0.5]}}\ncharacters: {ana: {at: b}, ben: {at: b}}\n"
    staged = run_scene(scene + "directives: {ana: [talk to ben for 2 s]}")
    assert [each.action for each in actions(staged, "ana")] == ["stand-up", "walk", "converse"]


def test_short_benches_end_to_end_are_sat_on_as_one(run_scene):
    benches = "objects: {a: {type: bench, at: [0, 0]}, b: {type: bench, at: [0.7, 0]}}\n"
    where = ends(run_scene(benches + STANDING + "directives: {ana: [sit on a], ben: [sit on a]}"))
    assert [where[name][0] for name in ("ana", "ben")] == pytest.approx([0, 0.7], abs=0.01)


def test_a_sitter_gets_up_for_a_cup_on_the_coffee_table(run_scene):
    scene = (
        HEMMED_IN + "  cup1: {type: cup, on: table1}\ncharacters: {ana: {at: sofa1}}\ndirectives: {ana: [take cup1]}"
    )
    assert [each.action for each in actions(run_scene(scene), "ana")] == ["stand-up", "walk", "grab-one-hand"]


def test_a_tight_row_fills_from_the_middle(run_scene):
    staged = run_scene(HEMMED_IN + STANDING + "directives: {ana: &sit [sit on sofa1], ben: *sit, cy: *sit}")
    assert holders(staged)["ana"] == "seat_2"
    assert not any(actions(staged, name, "stand-up") for name in ("ana", "ben", "cy"))


def test_a_neighbour_comes_out_of_a_tight_row_and_goes_back_to_its_place(run_scene):
    staged = run_scene(HEMMED_IN + SEATED + "directives: {ben: [go to gate]}")
    assert [each.action for each in actions(staged, "cy")] == ["stand-up", "step-aside", "wait", "walk", "sit-down"]
    assert holders(staged) == {"ana": "seat_1", "cy": "seat_3"}
    assert ends(staged)["ben"] == pytest.approx((3, 3), abs=0.01)
    assert closest(paths(staged)) > 0.48


@pytest.mark.thorough
def test_nobody_passes_through_the_table_or_the_sofa(tmp_path):
    said = "directives: {ana: [sit on sofa1], ben: [sit on sofa1], cy: [sit on sofa1]}"
    write_project(tmp_path, {"scene.yaml": HEMMED_IN + STANDING + said})
    assert faults_in(animatricks.bake(animatricks.load_scene(tmp_path / "scene.yaml")), tmp_path) == []


LIBRARY = {
    "own/catalogue/all.yaml": """
objects:
  pew:
    is: seat
    parts: [{shape: box, size: [0.4, 0.45, 1.9], at: [0, 0.225, 0]}]
    slots: {row: {use: sit, at: [-0.05, 0.45, 0], facing: 90, capacity: 3}}
  trough:
    is: furniture
    parts: [{shape: box, size: [1.6, 0.8, 0.5], at: [0, 0.4, 0]}]
    slots: {tap: {use: wash, capacity: 2, width: 1.6, ways_in: [[-0.4, 0.7], [0.4, 0.7]]}}
""",
    "own/domains/wash.shop": """(defdomain wash ((:method (wash-at ?who ?thing) ()
  ((!!reserve-slot ?who ?thing wash) (go-to ?who ?thing) (!wait ?who 2)
   (!!release-slot ?who ?thing) (go-to ?who gate)))))""",
}


def test_a_librarys_row_may_face_any_way(run_scene):
    scene = "use: [own]\nobjects: {pew1: {type: pew, at: [0, 0]}}\ncharacters: {guests: {count: 3, at: pew1}}"
    where = np.array(list(ends(run_scene(scene, LIBRARY)).values()))
    assert sorted(where[:, 1]) == pytest.approx([-0.59, 0, 0.59], abs=0.01)
    assert ((where[:, 0] > 0.3) & (where[:, 0] < 0.45)).all()


def test_a_librarys_own_use_is_shared_out_by_its_capacity(run_scene):
    scene = "use: [own]\nlocations: {gate: [4, 3]}\nobjects: {t: {type: trough, at: [0, 0]}}\n" + STANDING
    said = "directives: {ana: [(wash-at ana t)], ben: [(wash-at ben t)], cy: [(wash-at cy t)]}"
    staged = run_scene(scene + said, LIBRARY)
    first, second, third = (each for each in staged.reservations["t"] if each.purpose is Purpose.USE)
    assert {first.slot, second.slot} == {"tap_1", "tap_2"}
    assert third.start == min(first.until, second.until) > 2
    washing = round(20 * actions(staged, "ana", "wait")[0].start) + 10
    assert paths(staged)["ana"][washing] == pytest.approx((-0.4, 0.7), abs=0.01)


@pytest.mark.thorough
def test_a_lock_keeps_its_slot_and_leaves_the_others_free(tmp_path):
    scene = f"fps: 12\nduration: 9s\n{SOFA}{STANDING}directives:\n  ana: [wait 2 s, sit on sofa1]\n"
    write_project(tmp_path, {"scene.yaml": scene})
    path = tmp_path / "scene.yaml"
    assert cli.main(["approve", str(path), "ana"]) == 0
    (claim,) = json.loads((tmp_path / "scene.yaml.lock/ana.performance.json").read_text())["claims"]
    assert (claim["thing"], claim["slot"]) == ("sofa1", "seat_1")
    path.write_text(scene + "  ben: [sit on sofa1]\n  cy: [sit on sofa1]\n")
    shot = animatricks.bake(animatricks.load_scene(path))
    across = [joint_path(entity(shot, name), "hips")[0, -1] for name in ("ana", "ben", "cy")]
    assert across == pytest.approx([-0.65, 0, 0.65], abs=0.03)
