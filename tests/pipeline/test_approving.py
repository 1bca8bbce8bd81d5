"""What `approve` and `retake` refuse, and running them side by side."""

import subprocess
import sys

import numpy as np
import pytest

import animatricks
from animatricks import cli
from animatricks.pipeline import locks
from tests.pipeline.shots import track

# Their ways cross, and they get there together.
SCENE = """fps: 12
locations: {east: [2, 0], north: [0, 2]}
characters: {ana: {at: [-2, 0], facing: 90}, ben: {at: [0, -2]}}
directives: {ana: [go to east], ben: [go to north]}
"""
# Holds a command just before it first asks for the lock's folder, so that both have read the same lock by then.
HELD = """
import sys
from animatricks import cli
from animatricks.core import files

def held(*arguments, usual=files.exclusive):
    files.exclusive = usual
    print("ready", flush=True)
    sys.stdin.readline()
    return usual(*arguments)

files.exclusive = held
sys.exit(cli.main(sys.argv[1:]))
"""


@pytest.fixture
def scene(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "s.yaml").write_text(SCENE)
    return tmp_path / "s.yaml"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def side_by_side(*commands):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    runs = [subprocess.Popen([sys.executable, "-c", HELD, *each.split()], **pipes) for each in commands]
    ready = [run.stdout.readline() for run in runs]
    for run in runs:
        run.stdin.write("\n")
        run.stdin.flush()
    said = [run.communicate()[0] for run in runs]
    assert ready == ["ready\n"] * len(runs) and [run.returncode for run in runs] == [0] * len(runs)
    return said


def test_another_take_over_a_lock_is_refused_and_changes_nothing(scene, capsys):
    assert cli.main(["approve", "s.yaml", "--take", "2"]) == 0
    before = contents(scene.parent)
    for words in ("--take 3", "ana --take 3", "--seed 9", "--fps 24"):
        capsys.readouterr()
        assert cli.main(["approve", "s.yaml", *words.split()]) == 2
        assert "animatricks retake s.yaml ana" in capsys.readouterr().err
        assert contents(scene.parent) == before
    assert cli.main(["approve", "s.yaml", "--take", "2"]) == 0
    assert contents(scene.parent) == before


def test_the_rest_may_be_locked_in_another_take_but_not_by_naming_the_locked(scene):
    assert cli.main(["approve", "s.yaml", "ana", "--take", "2"]) == 0
    before = contents(scene.parent)
    assert cli.main(["approve", "s.yaml", "ana", "ben", "--take", "3"]) == 2
    assert cli.main(["approve", "s.yaml", "ana"]) == 0
    assert contents(scene.parent) == before
    assert cli.main(["approve", "s.yaml", "--take", "3"]) == 0
    assert {name: x.take for name, x in locks.read_index(scene).locked.items()} == {"ana": 2, "ben": 3}


def test_half_of_a_joint_action_is_never_locked_alone(scene, capsys):
    scene.write_text(
        "fps: 12\ncharacters: {ana: {}, ben: {at: [0, 1.2]}, cy: {at: [5, 5]}}\n"
        "directives: {ana: [shake hands with ben]}"
    )
    assert cli.main(["approve", "s.yaml", "ana"]) == 0
    assert "locked take 1 of ana and ben" in capsys.readouterr().out
    assert set(locks.read_index(scene).locked) == {"ana", "ben"}
    assert animatricks.bake(animatricks.load_scene(scene)).actions


@pytest.mark.thorough
def test_two_approvals_at_once_both_hold_and_fit_together(scene):
    said = side_by_side("approve s.yaml ana", "approve s.yaml ben --seed 7")
    assert "locked take 1 of ana" in said[0] and "locked take 1 of ben" in said[1]
    assert set(locks.read_index(scene).locked) == {"ana", "ben"}
    shot = animatricks.bake(animatricks.load_scene(scene))
    assert np.linalg.norm((track(shot, "ana", "hips") - track(shot, "ben", "hips"))[:, ::2], axis=1).min() > 0.4
    assert not [each for each in locks.read_set(scene).entities if each.kind == "character"]


@pytest.mark.thorough
def test_two_retakes_at_once_both_hold(scene):
    assert cli.main(["approve", "s.yaml"]) == 0
    side_by_side("retake s.yaml ana", "retake s.yaml ben")
    assert not locks.read_index(scene).locked
