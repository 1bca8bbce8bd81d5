"""A scene played step by step, and directed on the way."""

import cProfile
import json
import pstats
import textwrap

import numpy as np
import pytest

import animatricks
from animatricks import InputError, Live, NoPlanError, cli
from animatricks.animation.biped import solver
from animatricks.core.errors import AnimatricksWarning
from animatricks.core.model.shot import entity_matrices, joint_path, visibility
from animatricks.pipeline import live as live_module
from tests.pipeline.shots import entity
from tests.yardstick import faults_in

YARD = """
    locations: {gate: [5, 4], shed: [-8, 3], pen: [12, 12]}
    objects:
      table1: {type: table, at: [-2, -3]}
      cup1: {type: cup, on: table1}
    keep_out:
      north: [[10, 13], [14, 13], [14, 14], [10, 14]]
      south: [[10, 10], [14, 10], [14, 11], [10, 11]]
      east: [[13, 10], [14, 10], [14, 14], [13, 14]]
      west: [[10, 10], [11, 10], [11, 14], [10, 14]]
    characters:
      Ben: {at: [0, 0], facing: -70}
    directives:
      Ben: [go to shed, wave]
"""
PAIR = """
    locations: {gate: [3, 4], shed: [-8, 3]}
    characters:
      Ben: {at: [0, 0]}
      Ann: {at: [3, -1]}
"""
OFFICE = """
    Place: office
    People: Marta
    Duration: 5s

    Marta does office work.
    To greet: look around, then wave.
"""


@pytest.fixture
def load(tmp_path):
    def scene(text):
        path = tmp_path / ("scene.txt" if "People:" in text else "scene.yaml")
        path.write_text(textwrap.dedent(text), "utf-8")
        return animatricks.load_scene(path)

    return scene


def play(scene, *script):
    """The session, and the shots that it returned. Text is a command, and a number is seconds."""
    live = Live(scene)
    results = [live.direct(each) if isinstance(each, str) else live.advance(each) for each in script]
    return live, [each for each in results if each]


def poses(shot):
    """Every node of everything in the world, (nodes, frames, 4, 4)."""
    each = (entity_matrices(x) for x in shot.entities)
    return np.concatenate([np.broadcast_to(x, (len(x), shot.frames, 4, 4)) for x in each])


def exported(shot, folder):
    folder.mkdir()
    return [path.read_bytes() for path in animatricks.export(shot, folder / "take.glb")]


def started(shot, actor, action):
    return [each.start for each in shot.actions if (each.actor, each.action) == (actor, action)]


def apart(shot, name, place, frame=-1):
    return float(np.hypot(*(joint_path(entity(shot, name), "hips")[::2, frame] - place)))


@pytest.mark.thorough
def test_a_command_breaks_off_a_walk_and_the_past_stays_as_it_was(load):
    live, (first,) = play(load(YARD), 2.0)
    before = poses(first).copy()
    live.direct("Ben goes to the gate.")
    second, whole = live.advance(9.0), live.shot()
    assert (first.frames, second.frames, whole.frames, live.time) == (60, 270, 330, 11.0)
    assert np.array_equal(poses(whole), np.concatenate([before, poses(second)], 1))
    assert 2.0 <= started(whole, "Ben", "walk")[1] < 2.5
    assert apart(whole, "Ben", (5, 4)) < 0.1
    assert not started(whole, "Ben", "wave")  # what was to follow is dropped


def test_replayed_commands_give_the_same_bytes_however_the_steps_are_cut(load, tmp_path):
    scene = load(YARD)
    live, _ = play(scene, 1.3, "Ben takes the cup.", 0.1, "Ben waves.", "Then he goes to the gate.", 2.6)
    cut, pieces = play(
        scene, *[0.013] * 100, "Ben takes the cup.", 0.1, "Ben waves.", "Then he goes to the gate.", 1, 1.6
    )
    again = Live(scene)
    again.replay(json.loads(json.dumps(live.commands)))
    again.advance(live.time - again.time)
    assert live.commands[0] == (1.3, "Ben takes the cup.")
    assert {each.frames for each in pieces[:100]} == {0, 1}
    assert np.array_equal(np.concatenate([poses(x) for x in pieces if x.frames], 1), poses(live.shot()))
    first, *others = (exported(each.shot(), tmp_path / str(index)) for index, each in enumerate((live, cut, again)))
    assert others == [first, first]


@pytest.mark.parametrize("time", [1.9, 2.1, 2.3])
def test_nothing_jumps_and_no_foot_slides_where_a_command_comes_in(load, time):
    live, _ = play(load(YARD), time, "Ben looks at the table.", 0.1, "Ben goes to the table.", 1.5)
    shot, frames = live.shot(), slice(round(30 * time) - 3, round(30 * time) + 15)
    for role in ("hips", "head", "leftHand", "rightHand"):
        assert np.abs(np.diff(joint_path(entity(shot, "Ben"), role)[:, frames], 2)).max() < 0.015
    steps = [np.hypot(*np.diff(joint_path(entity(shot, "Ben"), x)[::2, frames])) for x in ("leftToes", "rightToes")]
    assert np.minimum(*steps).mean() < 0.004  # one foot or the other is planted


@pytest.mark.thorough
def test_each_solve_has_the_feet_where_the_last_left_them_before_any_fade(load, monkeypatch):
    gaps, fade = [], live_module.cross_faded

    def measured(old, new, *frames):
        feet = (role for role in old.roles if role.endswith("Foot"))
        gaps.extend(np.linalg.norm(joint_path(old, x)[:, 0] - joint_path(new, x)[:, 0]) for x in feet)
        return fade(old, new, *frames)

    monkeypatch.setattr(live_module, "cross_faded", measured)
    there, back = "Ben goes to the gate. Ann goes to the shed.", "Ben goes to the shed. Ann goes to the gate."
    play(load(PAIR.replace("[3, -1]", "[3, -1], type: dog")), there, 1.1, back, 3.7, there, 2.3, back, 3.0)
    assert max(gaps) < 0.02


@pytest.mark.parametrize(
    ("text", "error", "says"),
    [
        ("Ben flies to the moon.", InputError, "command 1:1: unknown directive"),
        ("Ben waves. Zed waves.", InputError, "Zed"),
        ("  ", InputError, "no sentence"),
        ("Duration: 5s", InputError, "only a scene file"),
        ("At 0:00.5 Ben waves.", InputError, "has been played"),
        ("At 0:02 Ben takes the cup.", NoPlanError, "The earliest possible time"),
        ("Ben goes to the pen.", NoPlanError, "there is no way"),
        ("Ben sits down.", NoPlanError, "cannot 'sit down'"),
    ],
)
def test_a_bad_command_is_refused_and_changes_nothing(load, text, error, says):
    scene = load(YARD)
    live, _ = play(scene, 1.2)
    with pytest.raises(error, match=says):
        live.direct(text)
    assert live.commands == ()
    live.advance(0.5), live.direct("Ben waves."), live.advance(1)
    assert np.array_equal(poses(live.shot()), poses(play(scene, 1.7, "Ben waves.", 1)[0].shot()))


def test_bad_arguments_are_refused(load):
    live = Live(load(YARD))
    for call in (live.shot, lambda: live.direct(3), lambda: Live("yard.yaml"), lambda: live.advance(1e12)):
        with pytest.raises(InputError):
            call()
    for seconds in (-1, float("nan"), float("inf"), "2"):
        with pytest.raises(InputError, match="cannot advance"):
            live.advance(seconds)


def test_a_step_that_fails_later_is_a_warning_and_the_session_goes_on(load):
    live, _ = play(load(YARD), "Ben waits for 4 seconds, then goes to the pen, then waves.", 3.0)
    with pytest.warns(AnimatricksWarning, match="Ben cannot 'go to the pen'"):
        live.advance(4.0)
    assert started(live.shot(), "Ben", "wave")


def test_commands_can_wait_for_a_time_or_for_someone_whose_plan_is_under_way(load):
    script = "Ann goes to the gate.", 1.0, "When Ann goes to the gate, Ben waves.", "At 0:08 Ann waves.", 7.5
    shot = play(load(PAIR), *script)[0].shot()
    arrival = next(each.end for each in shot.actions if each.actor == "Ann")
    assert started(shot, "Ben", "wave") == pytest.approx([arrival], abs=0.05)
    assert started(shot, "Ann", "wave") == pytest.approx([8.0], abs=0.02)


@pytest.mark.thorough
def test_with_no_commands_it_plays_as_the_bake_does_timed_directives_too(load):
    scene = load(YARD.replace("go to shed, wave", "at 0:07 take cup1, go to gate"))
    baked = animatricks.bake(scene)
    shot = play(scene, baked.frames / 30)[0].shot()
    assert [(x.action, x.start) for x in shot.actions] == [(x.action, x.start) for x in baked.actions]
    assert np.abs(entity(shot, "cup1").position - entity(baked, "cup1").position).max() < 0.05  # other footsteps


@pytest.mark.thorough
def test_prose_with_background_work_an_event_and_a_routine(load):
    live, _ = play(load(OFFICE), 12.0, "The phone rings.", 6.0)
    shot = live.shot()
    assert any(5 < each.start < 12 and each.directive == "do office work" for each in shot.actions)
    assert any(each.start > 12 and "rings" in each.directive for each in shot.actions)
    live.direct("She greets.")
    assert started(live.advance(12.0), "Marta", "wave")


@pytest.mark.thorough
def test_a_person_a_prop_and_a_dog_are_within_the_yardstick(load, tmp_path):
    scene = load(YARD.replace("    directives:", "      Rex: {type: dog, at: [4, -3]}\n    directives:"))
    script = "Rex goes to the shed.", 1.5, "Ben takes the cup.", 0.9, "Rex goes to the gate.", 14.0
    shot = play(scene, *script, "Ben goes to the shed.", 2.1, "Rex sits.", "Ben waits.", 4.0)[0].shot()
    held = entity(shot, "cup1").position[:, -1] - joint_path(entity(shot, "Ben"), "hips")[:, -1]
    assert np.linalg.norm(held) < 0.6
    assert faults_in(shot, tmp_path) == []


@pytest.mark.thorough
def test_someone_leaves_and_comes_back(load):
    live, _ = play(load(PAIR), "Ben leaves by the gate.", 16.0, "Ben enters by the shed.", 6.0)
    seen = visibility(entity(live.shot(), "Ben"), 660)
    assert seen[0] and not seen[470] and seen[-1]
    assert apart(live.shot(), "Ben", (-8, 3)) < 4


def test_a_locked_character_plays_as_approved_and_cannot_be_directed(load):
    scene = load(
        YARD.replace("go to shed, wave", "take cup1").replace(
            "    directives:", "      Ann: {at: [4, 0]}\n    directives:"
        )
    )
    assert cli.main(["approve", str(scene.path), "Ben"]) == 0
    scene = animatricks.load_scene(scene.path)
    baked = animatricks.bake(scene)
    live, _ = play(scene, 0.7, "Ann goes to the gate.", baked.frames / 30)
    with pytest.raises(InputError, match="Ben is locked"):
        live.direct("Ben waves.")
    for name in ("Ben", "cup1"):
        played = entity_matrices(entity(live.shot(), name))[:, : baked.frames]
        assert np.allclose(played, entity_matrices(entity(baked, name)), atol=1e-5)


@pytest.mark.thorough
def test_a_step_costs_no_more_a_minute_later(load, monkeypatch):
    """In calls, and in the length of the solver's arrays. He never comes to rest."""
    live, grid, lengths = Live(load(YARD)), solver.solving_grid, []
    monkeypatch.setattr(solver, "solving_grid", lambda *span: lengths.append(len(times := grid(*span))) or times)

    def laps(count):
        for place in ("gate", "shed") * count:
            live.direct(f"Ben goes to the {place}."), live.advance(5.0)

    def cost():
        lengths.clear()
        with cProfile.Profile() as profile:
            laps(1)
        return pstats.Stats(profile).total_calls, max(lengths)

    laps(2)
    early = cost()
    laps(5)
    assert np.all(np.array(cost()) < 1.1 * np.array(early))
