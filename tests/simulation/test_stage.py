"""Who does what when. Nothing here is sampled: staging alone decides it."""

import textwrap
from itertools import groupby, pairwise

import pytest

from animatricks import InputError, NoPlanError, load_scene, plan
from animatricks.core.errors import AnimatricksWarning
from animatricks.simulation.opening.repertoire import load_repertoire
from animatricks.simulation.performance import Performance
from animatricks.simulation.scheduler import stage
from tests.pipeline.shots import write_project

pytestmark = pytest.mark.filterwarnings("error::animatricks.core.errors.AnimatricksWarning")

SET = """\
locations: {door: [3, 3]}
objects:
  desk1: {type: desk, at: [0, 0]}
  chair1: {type: chair, at: desk1}
  phone1: {type: phone, on: desk1}
  pen1: {type: pen, on: desk1}
  sheet1: {type: sheet, on: desk1}
  table1: {type: table, at: [4, -1]}
  cup1: {type: cup, on: table1}
"""
ALONE = "characters: {ana: {at: chair1}}\n"
PAIR = "characters: {ana: {at: [3.5, 1]}, bo: {at: [5, 1]}}\n"
SIGNAL = {
    "library/domains/signal.shop": "(defdomain signal ((:method (go-when-told ?who) ((told)) ((!wave ?who)))))",
}


@pytest.fixture
def staged(tmp_path):
    def run(text, files=None):
        scene = load_scene(write_project(tmp_path, {"scene.yaml": SET + textwrap.dedent(text), **(files or {})}))
        return stage(scene, load_repertoire(scene, False), 0, 1).performances

    return run


def named(performance, *names):
    return [each for each in performance.actions if each.action in names]


def test_a_call_interrupts_writing_and_the_writing_resumes(staged):
    plain = staged(ALONE + "directives: {ana: write}")["ana"]
    during = named(plain, "write-line")[0].start + 0.1
    ana = staged(ALONE + f"directives: {{ana: write}}\nevents: [{{at: {during}, event: phone1 rings}}]")["ana"]
    call = [each for each in ana.actions if each.directive == "phone1 rings"]
    lines = named(ana, "write-line")
    assert during <= call[0].start == lines[0].end
    assert (call[0].action, call[0].args) == ("put-down", ("pen1", "desk1"))
    assert "talk" in [each.action for each in call]
    assert call[0].start < during + 1
    assert call[-1].end <= lines[1].start
    assert [each.args for each in lines[1:]] == [each.args for each in named(plain, "write-line")]


def test_the_nearest_character_answers_even_with_nothing_else_to_do(staged):
    cast = staged("characters: {ana: {at: door}, bo: {at: chair1}}\nevents: [{at: 2s, event: phone1 rings}]")
    assert cast["ana"].actions == ()
    assert cast["bo"].actions[0].start == 2
    assert named(cast["bo"], "talk")


def test_an_event_that_finds_everyone_engaged_is_answered_later(staged):
    text = ALONE + "directives: {ana: make a call}\n"
    during = named(staged(text)["ana"], "talk")[0].start + 0.1
    ana = staged(text + f"events: [{{at: {during}, event: phone1 rings}}]")["ana"]
    assert [each.directive for each in named(ana, "talk")] == ["make a call", "phone1 rings"]


def test_an_event_that_nobody_can_answer_is_a_warning(staged):
    with pytest.warns(AnimatricksWarning, match="nobody can react to .*thunder"):
        staged(ALONE + "events: [{at: 1s, event: (thunder)}]")


def test_a_directive_may_wait_for_an_event(staged, tmp_path):
    text = ALONE + "use: [library]\ndirectives: {ana: (go-when-told ana)}\nevents: [{at: 3s, event: (told)}]"
    with pytest.warns(AnimatricksWarning, match="nobody can react"):
        [wave] = staged(text, SIGNAL)["ana"].actions
    assert (wave.action, wave.start) == ("wave", 3)
    [planned] = plan(load_scene(tmp_path / "scene.yaml"))
    assert [action.name for action in planned.plan.actions] == ["wave"]


def test_two_who_want_one_cup_have_it_in_turn(staged):
    cast = staged(PAIR + "directives: {ana: drink from cup1, bo: drink from cup1}")
    uses = sorted((named(each, "grab-one-hand")[0].start, named(each, "put-down")[0].end) for each in cast.values())
    assert uses[0][1] <= uses[1][0]
    assert all(len(named(each, "drink")) == 1 for each in cast.values())


def test_a_seat_is_taken_only_once_its_sitter_is_up(staged):
    cast = staged("""
        characters: {ana: {at: chair1}, bo: {at: [1, 1.2]}}
        directives: {ana: [wait 1s, go to door], bo: sit on chair1}
    """)
    assert named(cast["ana"], "stand-up")[0].end <= named(cast["bo"], "sit-down")[0].start


def test_a_directive_waits_for_what_a_reaction_is_using(staged):
    cast = staged("""
        characters: {ana: {at: chair1}, bo: {at: door}}
        directives: {bo: [wait 4s, take phone1]}
        events: [{at: 0s, event: phone1 rings}]
    """)
    assert named(cast["ana"], "put-down")[0].end <= named(cast["bo"], "grab-one-hand")[0].start


@pytest.mark.parametrize("duration", ["", "duration: 60s\n"])
@pytest.mark.parametrize(("wish", "thing"), [("take cup1", "cup1"), ("sit on chair1", "chair1")])
def test_what_is_never_given_up_means_no_plan(wish, thing, duration, staged):
    with pytest.raises(NoPlanError, match=f"(?s)(ana|bo) cannot '{wish}'.*{thing}"):
        staged(PAIR + duration + f"directives: {{ana: {wish}, bo: {wish}}}")


def test_two_who_wait_for_each_other_are_reported(staged):
    with pytest.raises(NoPlanError, match="ana cannot 'take pen1'"):
        staged("""
            characters: {ana: {at: [3.5, 1]}, bo: {at: chair1}}
            directives: {ana: [take cup1, take pen1], bo: [take pen1, wait 20s, take cup1]}
        """)


def test_still_waiting_as_the_shot_ends_is_a_warning(staged):
    with (
        pytest.warns(AnimatricksWarning, match="ana finishes 'wait 30s'"),
        pytest.warns(AnimatricksWarning, match="the shot ends before bo gets to 'take cup1'"),
    ):
        staged(PAIR + "duration: 20s\ndirectives: {ana: [take cup1, wait 30s], bo: [wait 10s, take cup1]}")


def test_an_impossible_directive_is_no_plan_even_while_others_fill_the_shot(staged):
    with pytest.raises(NoPlanError, match="go-when-told"):
        staged(PAIR + "use: [library]\nduration: 5s\ndirectives: {ana: wait 9s, bo: (go-when-told bo)}", SIGNAL)


def test_an_unknown_task_is_refused_even_if_its_turn_never_comes(staged):
    with pytest.raises(InputError, match="Did you mean 'wave'"):
        staged(ALONE + "duration: 1s\ndirectives: {ana: [wait 5s, (wavve ana)]}")


def test_the_background_fills_the_shot_under_its_own_directive(staged):
    ana = staged(ALONE + "duration: 60s\ndirectives: {ana: [do office work, wait 1s]}")["ana"]
    assert [said for said, _ in groupby(each.directive for each in ana.actions)] == [
        "do office work",
        "wait 1s",
        "do office work",
    ]
    assert ana.end >= 60
    assert all(0 <= other.start - one.end < 0.1 for one, other in pairwise(ana.actions))


def test_the_background_leaves_alone_what_a_directive_will_need(staged):
    cast = staged("""
        duration: 75s
        characters: {ana: {at: chair1}, bo: {at: door}}
        directives: {ana: do office work, bo: [wait 65s, take phone1]}
    """)
    assert "phone1" not in cast["ana"].objects


def test_the_order_of_the_cast_changes_nothing(staged):
    directives = "directives: {ana: drink from cup1, bo: drink from cup1}"
    one, other = staged(PAIR + directives), staged("characters: {bo: {at: [5, 1]}, ana: {at: [3.5, 1]}}\n" + directives)
    assert one == other


def test_a_performance_survives_json(staged):
    ana = staged(ALONE + "directives: {ana: take cup1}")["ana"]
    assert Performance.from_json(ana.to_json()) == ana
    assert "cup1" in ana.objects
    assert "walk_cycle" in ana.clips
