"""Breaking off actions, joining walks, and gestures over other actions."""

import json

import numpy as np
import pytest

import animatricks
from animatricks import NoPlanError
from animatricks.animation.playback import solver_for
from animatricks.cli import main
from animatricks.simulation import Performance
from tests.pipeline.shots import bake_text, done, entity, frame_at, track, write_project
from tests.pipeline.test_attachments import LIBRARY, path, seen_from
from tests.simulation.paths import RATE, actions, apart, closest, paths
from tests.yardstick import faults_in

PLACES = {"a": (0, 4), "b": (4, 4), "c": (7, 8), "far": (0, 10), "home": (0, -2)}
ROOM = f"""\
locations: {json.dumps(PLACES)}
objects:
  desk1: {{type: desk, at: [-3, 3], facing: 90}}
  chair1: {{type: chair, at: desk1}}
  phone1: {{type: phone, on: desk1}}
  table1: {{type: table, at: [4, -1]}}
  cup1: {{type: cup, on: table1}}
"""
ANA, TWO = "{Ana: {at: [0, 0]}}", "{Ana: {at: [0, 0]}, Tom: {at: [2, 1]}}"
DOG = "{Ana: {type: dog, at: [0, 0]}}"


def scene(text, cast=ANA, more=""):
    return f"{ROOM}{more}characters: {cast}\ndirectives: |\n  {text}\n"


@pytest.fixture
def told(run_scene):
    return lambda *given, **named: run_scene(scene(*given, **named))


def names(staged, actor="Ana"):
    return [each.action + "!" * each.interrupted for each in actions(staged, actor)]


def joints(staged, times):
    """Ana's, (joints, 3, T)."""
    own = staged.performances["Ana"]
    pose = solver_for(staged.performers["Ana"], own.origin, own.heading, own.spans).sample(times)
    return np.array([np.broadcast_to(each, (3, len(times))) for each in pose.positions.values()])


def speeds(walked):
    return apart(walked[1:], walked[:-1]) * RATE


def test_a_phone_call_interrupts_a_walk(tmp_path):
    text = scene("Ana goes to far. At 0:02.5 the phone rings.", "{Ana: {at: [0, 0], style: steady}}", "use: [own]\n")
    no_looking_about = {"own/catalogue/steady.yaml": "styles: {steady: {values: {restlessness: 0}}}"}
    shot = bake_text(tmp_path, text, no_looking_about)
    first, notice, *_, last = done(shot, "Ana")
    assert (first.action, first.interrupted, notice.action) == ("walk", True, "notice")
    assert 2.5 <= first.end == notice.start < 2.8
    head, eyes = track(shot, "Ana", "head"), [track(shot, "Ana", f"{side}Eye") for side in ("left", "right")]
    ahead, phone = (eyes[0] + eyes[1]) / 2 - head, path(shot, "phone1") - head
    off = np.degrees(np.abs(np.arctan2(ahead[:, 0], ahead[:, 2]) - np.arctan2(phone[:, 0], phone[:, 2])))
    assert off[frame_at(shot, 2.5)] > 60 > 30 > off[frame_at(shot, 3.5)]
    assert apart(*path(shot, "Ana")[[frame_at(shot, 3.45), frame_at(shot, 3.55)]]) < 0.01
    assert done(shot, "Ana", "talk")
    assert (last.action, last.directive) == ("walk", first.directive)
    assert path(shot, "Ana")[-1] == pytest.approx((0, 0, 10), abs=0.02)


@pytest.mark.thorough
def test_breaks_joins_and_an_about_turn_are_within_the_yardstick(tmp_path):
    text = "Ana goes to a, runs to c and goes to b. At 0:02.5 the phone rings. When the phone rings, Ana goes to home."
    assert faults_in(bake_text(tmp_path, scene(f"{text} At 0:05 Ana waves.")), tmp_path) == []


@pytest.mark.parametrize(
    ("text", "cast", "time"),
    [
        ("Ana goes to far.", ANA, 2.5),
        ("Ana runs to far.", ANA, 2.1),
        ("Ana goes to a, goes to b and goes to c.", ANA, 3.9),
        ("Ana stretches.", ANA, 1.5),
        ("Ana runs to far.", DOG, 1.6),
    ],
)
def test_what_was_played_before_a_break_stays(told, text, cast, time):
    whole = told(text, cast)
    cut = told(f"{text} At {time} seconds the phone rings. When the phone rings, Ana goes to home.", cast)
    before = np.arange(0, time, 1 / 30)
    assert any(each.interrupted and time <= each.end < time + 1 for each in actions(cut, "Ana"))
    changes = np.abs(joints(whole, before) - joints(cut, before)).max((0, 1))
    assert changes[before < time - 0.5].max() < 1e-3
    assert changes.max() < 0.015  # the solver's filters look a little ahead


@pytest.mark.parametrize("cast", [ANA, DOG, "{Ana: {type: horse, at: [0, 0]}}"])
def test_walks_join_and_pass_each_place(told, cast):
    staged = told("Ana goes to a. Ana goes to b. Ana goes to c.", cast)
    walked, walks = paths(staged)["Ana"], actions(staged, "Ana")
    moving = speeds(walked)[RATE : round(RATE * (walks[-1].end - 1))]
    assert moving.min() > 0.55 * np.median(moving)
    assert np.abs(np.diff(walked, 2, axis=0)).max() * RATE**2 < 4
    assert [each.start for each in walks[1:]] == [each.end for each in walks[:-1]]
    for walk in walks:
        assert apart(walked[round(RATE * walk.end)], PLACES[walk.args[1]]) < 0.3


def test_a_walk_bends_into_the_one_that_breaks_it_off_and_going_back_undoes_the_whole(told):
    staged = told("Ana goes to far and goes back. At 0:02 Ana goes to b.")
    walked = paths(staged)["Ana"]
    assert [each.args[1] for each in actions(staged, "Ana")] == ["far", "b", "far", "ana-start"]
    assert actions(staged, "Ana")[1].start == 2
    assert speeds(walked)[RATE : 5 * RATE].min() > 0.5
    assert apart(walked[-1], (0, 0)) < 0.02


def test_a_reach_that_is_broken_off_leaves_the_thing_where_it_was(told):
    text = "Ana takes cup1. At 0.5 seconds the phone rings. When the phone rings, Ana goes to far."
    staged = told(text, "{Ana: {at: cup1}}")
    own = staged.performances["Ana"]
    first, again = actions(staged, "Ana", "grab-one-hand")
    assert (first.interrupted, again.interrupted) == (True, False)
    holding = ("holding", "ana", "cup1")
    assert [(x.time, holding in x.added) for x in own.deltas if holding in (*x.added, *x.deleted)] == [
        (first.start, True),
        (0.5, False),
        (again.start, True),
    ]
    assert [delta.time for delta in own.deltas if delta.placed] == [again.start]
    assert all(span.start > again.start for span in own.spans if span.channels == ("prop:cup1",))
    assert Performance.from_json(own.to_json()).spans == own.spans


def test_nobody_stops_half_way_into_a_chair(told):
    sit = actions(told("Ana sits on chair1."), "Ana", "sit-down")[0]
    staged = told(f"Ana sits on chair1. At {sit.end - 2.2:.1f} seconds the phone rings.")
    assert actions(staged, "Ana", "sit-down")[0] == sit
    assert actions(staged, "Ana", "notice")[0].start == pytest.approx(sit.end, abs=0.2)


def test_what_lasts_a_time_goes_on_for_the_rest_of_it(told):
    staged = told("Ana talks for 10 seconds. At 0:04 Ana goes to a.")
    assert sum(each.end - each.start for each in actions(staged, "Ana", "talk")) == pytest.approx(10, abs=0.7)


def test_a_cue_waits_for_the_action_that_was_broken_off_to_be_done(told):
    staged = told("Ana goes to far. At 0:02 Ana goes to b. When Ana arrives at far, Tom waves.", TWO)
    assert actions(staged, "Tom")[0].start == pytest.approx(actions(staged, "Ana")[-1].end)


def test_those_behind_someone_who_stops_go_round(told):
    cast = "{Ana: {at: [0, 1.5]}, Tom: {at: [0, 0]}, Zoe: {at: [0, -1.5]}}"
    call = "At 0:02 the phone rings. When the phone rings, Ana answers it."
    ends = "  cup2: {type: cup, at: [0, 9]}\n  cup3: {type: cup, at: [0, 8]}\n"
    staged = told("Ana goes to far. Tom goes to cup2. Zoe goes to cup3. " + call, cast, ends)
    assert ["walk!", "walk"] in (names(staged, "Tom"), names(staged, "Zoe"))
    assert actions(staged, "Ana")[0].end < 3
    assert closest(paths(staged)) > 0.49


def test_someone_who_is_wanted_for_a_handshake_stops_walking_and_then_goes_on(told):
    staged = told("Tom goes to c. Ana waits 2 seconds and shakes hands with Tom.", TWO)
    assert names(staged, "Tom") == ["walk!", "shake-hands", "walk"]
    assert actions(staged, "Tom")[0].end < 3


def test_a_reach_that_someone_else_breaks_off_is_made_again(told):
    text = "Tom puts cup1 on desk1. Ana waits 0.5 seconds and shakes hands with Tom."
    staged = told(text, "{Ana: {at: [2, 0]}, Tom: {at: cup1}}")
    assert [x for x in names(staged, "Tom") if x != "walk"] == [
        "grab-one-hand!",
        "shake-hands",
        "grab-one-hand",
        "put-down",
    ]


def test_a_joint_action_is_broken_off_for_both(told):
    staged = told("Ana shakes hands with Tom. At 0:03.6 the phone rings.", TWO)
    for who in ("Ana", "Tom"):
        assert [x.interrupted for x in actions(staged, who, "shake-hands")] == [True, False]


def test_a_cued_gesture_is_made_without_stopping_the_walk(told):
    plain, staged = told("Ana goes to far."), told("Ana goes to far. At 0:02 Ana waves. At 0:05 Ana nods.")
    walk, wave, nod = actions(staged, "Ana")
    assert walk == actions(plain, "Ana")[0]
    assert (wave.action, wave.start, nod.start) == ("wave", 2, 5)
    assert wave.end < nod.end < walk.end
    moved = np.abs(joints(staged, np.array([3.0, 8.0])) - joints(plain, np.array([3.0, 8.0]))).max((0, 1))
    assert moved[0] > 0.5 > 0.01 > moved[1]


def test_a_caller_waves_with_the_free_hand(tmp_path):
    text = "Ana answers the phone and talks for 6 seconds. At 0:05 Ana waves."
    shot = bake_text(tmp_path, scene(text, "{Ana: {at: chair1}}"))
    [talk], [wave] = done(shot, "Ana", "talk"), done(shot, "Ana", "wave")
    assert talk.start < wave.start == 5 < wave.end < talk.end
    during = slice(frame_at(shot, wave.start), frame_at(shot, wave.end))
    assert apart(path(shot, "phone1"), track(shot, "Ana", "head"))[during].max() < 0.25
    rises = sorted(np.ptp(track(shot, "Ana", f"{side}Hand")[during, 1]) for side in ("left", "right"))
    assert rises[0] < 0.06 < 0.2 < rises[1]


@pytest.mark.parametrize("text", ["Ana waves while walking to far.", "Ana walks to far while waving."])
def test_while_gives_each_action_its_own_times(told, text):
    walk, wave = actions(told(text), "Ana")
    assert (walk.action, wave.action, wave.start) == ("walk", "wave", walk.start)
    assert wave.end < walk.end - 4


def test_two_actions_that_need_the_same_part_are_refused(told):
    with pytest.raises(NoPlanError, match="cannot 'think while stretching': both need the head and right arm"):
        told("Ana thinks while stretching.")


@pytest.mark.thorough
def test_a_trolley_stops_with_its_rider_and_the_take_plays_when_locked(tmp_path):
    text = scene(
        "Ana pushes trolley1 to far. At 0:06 the phone rings.",
        "{Ana: {at: [0, -1.2]}, Ben: {at: trolley1}}",
        "  trolley1: {type: trolley, at: [0, 0]}\n",
    )
    text = "use: [lib]\n" + text.replace("phone rings.", "phone rings. When the phone rings, Ana answers it.")
    loaded = animatricks.load_scene(write_project(tmp_path, {"scene.yaml": text, **LIBRARY}))
    shot = animatricks.bake(loaded)
    trolley = path(shot, "trolley1")
    assert 1 < trolley[frame_at(shot, 7), 2] == pytest.approx(trolley[frame_at(shot, 15), 2], abs=0.01)
    assert trolley[-1] == pytest.approx((0, 0, 10), abs=0.25)
    assert np.ptp(seen_from(shot, "trolley1", track(shot, "Ben", "hips")), axis=0).max() < 0.01
    assert faults_in(shot, tmp_path) == []
    assert main(["approve", str(tmp_path / "scene.yaml"), "Ana", "Ben"]) == 0
    locked = animatricks.bake(loaded)
    assert locked.actions == shot.actions
    for name in ("Ana", "trolley1", "phone1"):
        assert entity(locked, name).position == pytest.approx(entity(shot, name).position, abs=1e-3)


def test_a_posture_is_taken_from_where_joined_walks_leave_the_feet(told):
    staged = told("Ana goes to b. Ana leans on counter1.", more="  counter1: {type: counter, at: [1.5, 2.5]}\n")
    end = actions(staged, "Ana")[-1].end
    moved = joints(staged, np.array([end - 2.1, end - 1.5]))
    assert np.ptp(moved[moved[:, 1, 0] < 0.15], axis=-1).max() < 0.02


def test_stop_is_a_verb_and_still_marks_the_end_of_another(told):
    staged = told("Ana goes to far. At 0:02 Ana stops. Tom thinks. When Tom stops thinking, Tom waves.", TWO)
    assert names(staged)[:2] == ["walk!", "wait"]
    think, wave = actions(staged, "Tom")
    assert wave.start == pytest.approx(think.end, abs=0.5)


def test_one_who_leaves_the_conversation_walks_off_and_stays_in_the_scene(told):
    staged = told("Ana and Tom talk. At 0:06 Ana leaves the conversation.", TWO)
    assert names(staged)[-1] == "stroll"
    assert actions(staged, "Ana")[-1].start == pytest.approx(6, abs=0.1)
