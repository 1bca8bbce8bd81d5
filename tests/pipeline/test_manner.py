"""Manners as they are played: timing, carriage, interruptions, locks and live sessions."""

import numpy as np
import pytest

import animatricks
from animatricks import InputError, Live, cli
from animatricks.animation.clips import manner_curves
from animatricks.animation.timeline import by_channel
from animatricks.pipeline import Choices, cast, narrate
from tests.pipeline.shots import bake_text, track, write_project

YARD = "locations: {gate: [0, 8], shed: [6, 0]}\ncharacters:\n  ana: {at: [0, 0]}\ndirectives:\n  ana: "


def staged(folder, directives, files=None):
    """Her actions, and a function that gives an axis at some times."""
    text = ("use: [mine]\n" if files else "") + YARD + directives
    scene = animatricks.load_scene(write_project(folder, {"scene.yaml": text, **(files or {})}))
    result = cast(scene, Choices()).staged
    performer, performance = result.performers["ana"], result.performances["ana"]

    def axis(name, *times):
        return getattr(manner_curves(performer, by_channel(performance.spans), np.array(times)), name).round(2).tolist()

    return performance.actions, axis


def seconds(action):
    return action.end - action.start


def test_an_adverb_retimes_its_own_action_and_no_given_time(tmp_path):
    usual, slow = (
        np.array([seconds(each) for each in staged(tmp_path, f"[nod, nod {how}, nod, wait 2s {how}]")[0]])
        for how in ("", "slowly")
    )
    assert slow[1] > 1.2 * usual[1] and slow[[0, 2, 3]] == pytest.approx([usual[0], usual[2], 2], abs=0.02)
    walks = [staged(tmp_path, f"[go to gate {how}]")[0][0] for how in ("briskly", "", "slowly", "slowly with a limp")]
    assert (np.diff([seconds(each) for each in walks]) > 0.3).all()


def test_a_manner_ends_where_its_action_is_broken_off_and_comes_back_with_it(tmp_path):
    actions, axis = staged(tmp_path, "[go to gate angrily, at 0:02 go to shed]")
    first, other, last = (each for each in actions if each.action == "walk")
    assert first.interrupted and (first.manner, other.manner, last.manner) == (("angry",), (), ("angry",))
    assert axis("anger", 1.5, other.end - 0.5, last.start + 2, last.end + 1) == [1, 0, 1, 0]


def test_a_mood_breaks_nothing_off_and_lasts_until_the_next(tmp_path):
    actions, axis = staged(tmp_path, "[is nervous, go to gate, at 0:02 is drunk]")
    assert [(each.action, each.interrupted) for each in actions] == [("walk", False)]
    assert (axis("tension", 0, 1.9, 3), axis("drunk", 1.9, 3, 100)) == ([1, 1, 0], [0, 1, 1])


def test_a2a_nests_manners_and_refuses_an_unknown_one(tmp_path):
    nested = 'seq([in_manner("happily", seq([wait(2) in_manner("drunk", wait(2))])) wait(2)])'
    _, axis = staged(tmp_path, f"[a2a: '{nested}']")
    assert (axis("mood", 1.5, 5.5), axis("drunk", 1.5, 3.5, 5.5)) == ([1, 0], [0, 1, 0])
    with pytest.raises(InputError, match="hapily"):
        staged(tmp_path, "[a2a: 'in_manner(\"hapily\", wait(1))']")


def test_a_library_style_names_a_wrong_axis(tmp_path):
    files = {"mine/catalogue/mine.yaml": "styles: {proud: {axes: {moud: 1}}}"}
    with pytest.raises(InputError, match="unknown axis 'moud'"):
        staged(tmp_path, "[wave proudly]", files)


@pytest.mark.thorough
def test_background_work_keeps_its_manner_in_every_round(tmp_path):
    (path := tmp_path / "scene.txt").write_text("Place: street\nLength: 40 s\nPeople: Ana\nAna wearily wanders.\n")
    lines = [line for line in narrate(animatricks.load_scene(path), Choices()).splitlines() if " Ana " in line]
    assert len(lines) > 3 and all(line.endswith(" wearily.") for line in lines)


@pytest.mark.thorough
def test_a_lock_keeps_the_manner(tmp_path):
    shot = bake_text(tmp_path, YARD + "[wait 1s, wait 3s like an old woman]")
    stoop = (track(shot, "ana", "head") - track(shot, "ana", "hips"))[:, 2]
    assert stoop[100] > stoop[15] + 0.05
    assert cli.main(["approve", str(tmp_path / "scene.yaml")]) == 0
    locked = animatricks.bake(animatricks.load_scene(tmp_path / "scene.yaml"))
    assert [each.manner for each in locked.actions] == [(), ("elderly",)]
    assert np.allclose(track(locked, "ana", "head"), track(shot, "ana", "head"), atol=1e-4)


@pytest.mark.thorough
def test_a_live_mood_comes_on_smoothly_and_calls_nothing_off(tmp_path):
    live = Live(animatricks.load_scene(write_project(tmp_path, {"scene.yaml": YARD + "[go to gate]"})))
    for seconds_on, command in ((2, "Ana is weary."), (14, "Ana is calm."), (3, "Ana limps to the shed.")):
        live.advance(seconds_on)
        live.direct(command)
    live.advance(2)
    shot = live.shot()
    head = track(shot, "ana", "head")
    assert [(x.interrupted, x.manner) for x in shot.actions] == [(False, ()), (False, ("limping",))]
    droop = (head - track(shot, "ana", "chest"))[:, 2]
    assert droop[450] > droop[560] + 0.04
    assert np.abs(np.diff(head, 2, axis=0)).max() < 0.015
