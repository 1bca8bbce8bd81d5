"""Whatever a scene's duration cuts off is named."""

import re
import warnings

import pytest

from animatricks import cli

ROOM = """locations: {door: [0, 9]}
objects: {desk1: {type: desk, at: [3, 0]}, phone1: {type: phone, on: desk1}}
characters: {ana: {at: [0, 0]}}
"""
LEAVES = "Place: office\nLength: 3 seconds\nPeople: Marta\n\nMarta leaves.\n"


@pytest.fixture
def cut_off(run_scene):
    def run(text):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            run_scene(text)
        found = (re.search(r"scene\.\w+:(\d+).* the shot ends before (.*)", str(each.message)) for each in caught)
        return [f"{each[1]}: {each[2]}" for each in found if each]

    return run


@pytest.mark.parametrize(
    ("directives", "expected"),
    [
        ("[wait 5s]", ["finishes 'wait 5s', which needs a scene of 5 s"]),
        ("[wait 3s]", []),
        ("[wait 3s, wave]", ["gets to 'wave'"]),
        ("[{a2a: wait(4)}, (wave ana)]", ["finishes 'wait(4)', which needs a scene of 4 s", "gets to '(wave ana)'"]),
        ("[at 2s wait 2s]", ["finishes 'wait 2s', which needs a scene of 4 s"]),
        ("[at 9s wave, think]", ["gets to 'wave'", "gets to 'think'"]),
        ("[wander for 8s]", ["finishes 'wander for 8s', which needs a scene of 8 s"]),
        ("[wander for 3s]", []),
        ("[wander]", []),
    ],
)
def test_each_directive_that_is_cut_off_is_named_once(cut_off, directives, expected):
    assert cut_off(f"{ROOM}duration: 3s\ndirectives: {{ana: {directives}}}") == [f"5: ana {x}" for x in expected]


def test_a_crowd_that_is_cut_off_shares_one_warning(cut_off):
    crowd = "areas: {yard: [[-4, -4], [4, -4], [4, 4], [-4, 4]]}\ncharacters: {guests: {count: 5, at: yard}}\n"
    [said] = cut_off(crowd + "duration: 1s\ndirectives: {guests: wait 5s}")
    assert "and 4 others finish 'wait 5s'" in said


def test_the_answer_to_an_event_is_named(cut_off):
    [said] = cut_off(ROOM + "duration: 3s\nevents: [{at: 1s, event: phone1 rings}]")
    assert said.startswith("5: ana finishes 'phone1 rings', which needs a scene of more than")


def test_the_length_that_is_named_is_enough(cut_off):
    scene = ROOM + "directives: {ana: leave}\nduration: "
    [said] = cut_off(scene + "3s")
    assert cut_off(scene + re.search(r"scene of ([\d.]+) s", said)[1]) == []


@pytest.mark.parametrize("command", ["plan", "plan --json", "bake -o out.glb", "batch -o out", "preview -o out.png"])
@pytest.mark.thorough
def test_every_command_says_so(tmp_path, monkeypatch, capsys, command):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "scene.txt").write_text(LEAVES)
    assert cli.main([*command.split(), "scene.txt"]) == 0
    assert re.search(r"scene.txt:5.*the shot ends before Marta finishes 'leave'", capsys.readouterr().err)
