"""Timed cues, cues that others give, durations, and replanning."""

import re

import numpy as np
import pytest

from animatricks import NoPlanError
from animatricks.core.errors import AnimatricksWarning
from tests.simulation.paths import RATE, actions, apart, paths

pytestmark = pytest.mark.filterwarnings("error::animatricks.core.errors.AnimatricksWarning")

ROOM = """\
locations: {door: [3, 3], window: [-3, 3]}
objects:
  table1: {type: table, at: [0, -4]}
  cup1: {type: cup, on: table1}
  table2: {type: table, at: [6, -4]}
  cup2: {type: cup, on: table2}
  stool1: {type: stool, at: [0, 2]}
characters: {Ana: {at: [0, 0]}, Tom: {at: [5, 0]}}
"""


@pytest.fixture
def told(run_scene):
    def run(*lines, more=""):
        return run_scene(ROOM + more + "directives: |\n" + "".join(f"  {line}\n" for line in lines))

    return run


def test_a_timed_action_starts_on_time_and_the_way_there_before(told):
    staged = told("At 0:09 Ana takes cup1.")
    walk, grab = actions(staged, "Ana")
    assert grab.start == 9
    assert 8.5 < walk.end <= 9


def test_a_time_that_cannot_be_met_gives_one_that_can(told):
    with pytest.raises(NoPlanError, match="Ana cannot 'take cup1' at 0:01") as refusal:
        told("At 0:01 Ana takes cup1.")
    earliest = float(re.search(r"\((.+) s\)", refusal.value.remedy)[1])
    assert actions(told(f"At {earliest} seconds Ana takes cup1."), "Ana")[-1].start == earliest
    with pytest.raises(NoPlanError):
        told(f"At {earliest - 0.2:.1f} seconds Ana takes cup1.")


def test_a_cue_cuts_a_wait_short_and_the_rest_of_it_follows(told):
    first, wave, rest = actions(told("Ana waits 10 seconds.", "At 0:03 she waves."), "Ana")
    assert (first.end, wave.action, wave.start) == (3, "wave", 3)
    assert rest.end - rest.start == pytest.approx(7)


def test_when_starts_one_character_as_another_is_done(told):
    staged = told("Ana goes to the door and sits on the stool.", "When she sits down, Tom waves.")
    assert actions(staged, "Tom")[0].start == actions(staged, "Ana", "sit-down")[0].end


def test_then_waits_for_the_other_character(told):
    staged = told("Ana waves, waits 2 seconds and waves. Then Tom waves.")
    assert actions(staged, "Tom")[0].start == pytest.approx(actions(staged, "Ana")[-1].end)


def test_until_and_while_last_as_long_as_they_say(told):
    staged = told("Ana goes to the door.", "Tom waits until Ana arrives at the door, then waves.")
    wait, wave = actions(staged, "Tom")
    assert wait.end == wave.start == pytest.approx(actions(staged, "Ana")[0].end, abs=0.7)
    staged = told("Ana waits 2 seconds.", "While Ana talks for 9 seconds, Tom listens.")
    talk, nods = actions(staged, "Ana", "talk")[0], actions(staged, "Tom")
    assert (nods[0].start, talk.end - talk.start) == pytest.approx((2, 9))
    assert nods[-1].end == pytest.approx(11, abs=0.8)


def test_for_repeats_what_is_short_and_holds_what_is_done(told):
    waves = actions(told("Ana waves for 10 seconds."), "Ana")
    assert [each.action for each in waves].count("wave") == 3
    assert waves[-1].end == pytest.approx(10, abs=1)
    staged = told("Ana sits on the stool for 6 seconds, then stands up.")
    sit, stand = actions(staged, "Ana", "sit-down", "stand-up")
    assert stand.start - sit.start == pytest.approx(6)


def test_a_gesture_is_made_during_a_walk(told):
    walk, wave = actions(told("Ana waves while walking to the door."), "Ana")
    assert (walk.action, wave.action, wave.start) == ("walk", "wave", walk.start)
    with pytest.raises(NoPlanError, match="more than a gesture"):
        told("Ana takes cup1 while walking to the door.")


def test_what_never_happens_is_refused(told):
    with pytest.raises(NoPlanError, match="Tom is to 'wave' when Ana sits down, which never happens"):
        told("Ana waves.", "When Ana sits down, Tom waves.")
    with pytest.raises(NoPlanError, match="for ever"):
        told("Tom waits until Ana sits down.")


def test_the_cup_is_the_nearest_and_it_is_the_same_one(told):
    staged = told("Tom takes the cup and puts it on table1.", "Then Ana drinks from it.")
    assert {actions(staged, who, "grab-one-hand")[0].args for who in ("Ana", "Tom")} == {("cup2",)}


def test_going_back_in_a_routine_leads_to_where_it_began(told):
    staged = told("Ana does the rounds.", "To do the rounds: go to the door, go to the window, go back.")
    assert apart(paths(staged)["Ana"][-1], (0, 0)) < 0.02


def test_a_prop_that_someone_takes_first_is_replanned_for(run_scene):
    staged = run_scene("""
        objects:
          table1: {type: table, at: [0, 0]}
          cup1: {type: cup, on: table1}
          table2: {type: table, at: [5, 0]}
        characters: {ana: {at: [-6, 3]}, bo: {at: [0, 1]}}
        directives: {ana: take cup1, bo: [wait 0.5s, put cup1 on table2]}
    """)
    assert [each.action for each in actions(staged, "ana")] == ["walk", "walk", "grab-one-hand"]
    assert actions(staged, "bo", "put-down")[0].end <= actions(staged, "ana")[-1].start
    assert apart(paths(staged)["ana"][-1], (5, 0)) < 1.3


def test_an_event_that_a_sentence_waits_for_is_left_to_it(run_scene):
    staged = run_scene("""
        Place: office
        People: Marta and Tom

        At 0:02 the phone rings. When the phone rings, Tom answers it.
    """)
    assert actions(staged, "Marta") == []
    assert actions(staged, "Tom")[0].start == 2
    assert actions(staged, "Tom", "talk")


def test_a_follower_keeps_its_distance_until_the_leader_has_finished(told):
    staged = told("Ana goes to the window, waits 2 seconds and goes to table2.", "Tom follows her.")
    ana, tom = paths(staged).values()
    assert 0.9 < apart(ana[-1], tom[-1]) < 2.1
    assert apart(ana, tom)[round(RATE * actions(staged, "Ana")[-1].start) :].max() < 2.6


def test_two_walk_side_by_side(told):
    staged = told("Ana and Tom walk to far together.", more="areas: {far: [[14, 10], [15, 11]]}\n")
    walk = actions(staged, "Tom", "walk-together")[0]
    ana, tom = (path[round(RATE * (walk.end - 7)) : round(RATE * (walk.end - 1))] for path in paths(staged).values())
    ahead = (tom[-1] - tom[0]) / apart(tom[-1], tom[0])
    assert np.abs((ana - tom) @ ahead).max() < 0.3
    assert np.abs(apart(ana, tom) - 0.78).max() < 0.12


def test_a_handshake_asked_of_both_happens_once(told):
    staged = told("Ana goes to the door and shakes hands with Tom.", "Tom shakes hands with Ana.")
    [hers], [his] = (actions(staged, who, "shake-hands") for who in ("Ana", "Tom"))
    assert hers.start == his.start >= actions(staged, "Ana")[0].end


def test_a_directive_that_the_shot_has_no_time_for_is_a_warning(told):
    with (
        pytest.warns(AnimatricksWarning, match="Ana finishes 'wait 9 seconds'"),
        pytest.warns(AnimatricksWarning, match="the shot ends before Tom gets to 'wave'"),
    ):
        told("Ana waits 9 seconds. Then Tom waves.", more="duration: 5s\n")


def test_when_tells_one_routine_from_another(told):
    staged = told("To greet: wave. To rest: wait 1 second.", "Ana greets and rests.", "When Ana rests, Tom waves.")
    assert actions(staged, "Tom")[0].start == actions(staged, "Ana", "wait")[0].start > 2
