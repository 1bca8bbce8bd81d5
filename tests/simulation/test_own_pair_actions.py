"""A library's own `Converse` and `Walk-together`, which two people play in place of the stock group activities."""

import pytest

from tests.simulation.paths import actions, apart, paths

SCENE = """\
use: [own]
locations: {gate: [0, 7]}
objects: {chair1: {type: chair, at: [-4, 0]}}
characters: {ana: {at: [0, 0]}, ben: {at: [3, 0.5]}, cy: {at: [-1, -1.5]}}
directives: """
DEFINITIONS = {
    "own/catalogue/own.a2a": """
        Converse(other:String, seconds:float) {
          seq([Face-each-other(other, 1.0) wait(5) Take-turns(other, seconds)])
        }
        Walk-together(other:String, to_location:String) {
          seq([
            par([release_handle("gaze") directing(other, Face-the-way(to_location))])
            Step-to(at_side_of(other, 1.4), heading_of(other))
            par([directing(other, Lead(to_location)) Keep-up(other, 0, 1.4)])
          ])
        }
    """
}
OPERATORS = {
    "own/domains/own.shop": """
        (defdomain own (
          (:operator (!converse ?who ?other ?seconds) ((engages ?who ?other)) () ((knows ?who ?other)))
          (:method (greet ?who ?other) ((knows ?who ?other)) ((!wait ?who 1)))))
    """,
    "own/catalogue/verbs.yaml": 'verbs: [{say: "acknowledge {other:agent}", task: (greet ?actor ?other)}]',
}


@pytest.mark.parametrize(("said", "seconds"), [("", 9), (" for 4 seconds", 4)])
def test_two_play_a_library_s_own_converse(said, seconds, run_scene):
    staged = run_scene(SCENE + f"Ana talks with Ben{said}.", DEFINITIONS)
    [hers], [his] = actions(staged, "ana", "converse"), actions(staged, "ben", "converse")
    assert (hers.start, hers.end) == (his.start, his.end)
    assert hers.args == ("ben", seconds)
    assert seconds + 5 < hers.end - hers.start < seconds + 9


def test_three_still_talk_in_a_ring_and_one_may_join_it(run_scene):
    scene = SCENE.replace("cy:", "di: {at: [-3, 3]}, cy:")
    staged = run_scene(scene + "Ana, Ben and Cy talk for 12 seconds. At 0:08 Di joins Ana.", DEFINITIONS)
    talks = [actions(staged, who, "converse")[0] for who in staged.performances]
    assert max(each.start for each in talks) == pytest.approx(8)
    assert min(each.end for each in talks) > 12


def test_two_play_a_library_s_own_walk_together_and_both_are_then_there(run_scene):
    scene = SCENE.replace("{at: [3, 0.5]}", "{at: chair1}")
    staged = run_scene(scene + "{ana: [walk to gate with ben], ben: [at 30s go to chair1]}", DEFINITIONS)
    walked = paths(staged)
    assert [each.action for each in actions(staged, "ben")][-3:] == ["raise", "walk-together", "walk"]
    assert apart(walked["ben"], (0, 7)).min() < 0.1
    assert apart(walked["ana"][-1], (0, 7)) == pytest.approx(1.4, abs=0.25)


def test_a_library_s_own_operator_may_ask_that_the_two_have_met(run_scene):
    staged = run_scene(SCENE + "{ana: [talk with ben for 3s, acknowledge ben]}", OPERATORS)
    assert [each.action for each in actions(staged, "ana")][-2:] == ["converse", "wait"]
    assert actions(staged, "ben", "converse")
