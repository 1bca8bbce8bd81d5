"""`check`, and the warnings of `bake`."""

import json
from dataclasses import replace

import numpy as np
import pytest

import animatricks
from animatricks import cli, pipeline
from animatricks.core.model.shot import Shot
from tests.formats.tiny import puppet, still
from tests.pipeline.shots import write_project


@pytest.fixture
def scene(tmp_path):
    return write_project(tmp_path, {"scene.yaml": "characters: {zoë: {at: [0, 0]}}\ndirectives: {zoë: wait 3s}\n"})


@pytest.fixture
def jumpy(scene):
    """She rises by 10 cm every half second."""
    shot = animatricks.bake(animatricks.load_scene(scene))
    person, *rest = shot.entities
    rise = np.outer((0, 0.1, 0), np.arange(shot.frames) // 15)
    return replace(shot, entities=(replace(person, position=person.position + rise), *rest))


def test_a_clean_scene(scene, capsys):
    assert cli.main(["check", str(scene), "--fps", "24"]) == 0
    assert capsys.readouterr() == (f"{scene}: no faults in 73 frames\n", "")
    assert cli.main(["check", str(scene), "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == {"format": 1, "fps": 30, "frames": 91, "findings": []}


def test_an_edited_file(jumpy, tmp_path, capsys):
    animatricks.export(jumpy, path := tmp_path / "edited.glb")
    assert cli.main(["check", str(path), "--json"]) == 1
    findings = json.loads(capsys.readouterr().out)["findings"]
    assert [(each["kind"], each["character"], each["frame"]) for each in findings if each["kind"] == "pop"] == [
        ("pop", "zoë", frame) for frame in range(15, 91, 15)
    ]
    assert [(each["first_frame"], each["last_frame"]) for each in findings if each["kind"] == "hover"] == [(15, 90)]
    assert findings[0]["size"] == pytest.approx(10, abs=0.2) and findings[0]["action"].startswith("wait")
    assert cli.main(["check", str(path)]) == 1
    _, first, *_, last = capsys.readouterr().out.splitlines()
    assert " ".join(first.split()).startswith("pop zoë 15 15-15 0.50 s 10.0 cm 2.5 cm hips jumps")
    assert last == f"{path}: 7 faults in 91 frames"


def test_a_file_that_lost_its_roles_is_checked_all_the_same(jumpy, tmp_path, capsys):
    person, *rest = jumpy.entities
    slid = replace(person, position=np.outer((0.01, 0, 0), np.arange(jumpy.frames)), roles={})
    animatricks.export(replace(jumpy, entities=(slid, *rest)), path := tmp_path / "edited.glb")
    assert cli.main(["check", str(path), "--json"]) == 1
    assert "skate" in {each["kind"] for each in json.loads(capsys.readouterr().out)["findings"]}


def test_a_character_that_cannot_be_checked_does_not_pass(tmp_path, capsys):
    worm = still("worm", puppet(), "character")
    animatricks.export(Shot(30, 5, (worm,)), path := tmp_path / "worm.glb")
    assert cli.main(["check", str(path)]) == 2
    printed = capsys.readouterr()
    assert "no faults" not in printed.out and "'worm' cannot be checked" in printed.err
    assert cli.main(["check", str(path), "--json"]) == 2
    assert json.loads(capsys.readouterr().out)["unchecked"] == ["worm"]


def test_a_missing_file_is_bad_input_and_no_fault(tmp_path, capsys):
    assert cli.main(["check", str(tmp_path / "none.glb"), "--json"]) == 2
    assert capsys.readouterr().out == ""


def test_bake_warns_briefly_and_succeeds(scene, jumpy, tmp_path, capsys, monkeypatch):
    words = ["bake", str(scene), "-o", str(path := tmp_path / "out.glb")]
    assert cli.main(words) == 0 and capsys.readouterr().err == ""
    monkeypatch.setattr(pipeline, "bake", lambda *_, **__: jumpy)
    assert cli.main(words) == 0
    *faults, last = capsys.readouterr().err.splitlines()
    assert len(faults) == 3 and all(line.startswith("warning: zoë: hips jumps by 10.0 cm") for line in faults)
    assert last == f"warning: and 3 more; for a full review, run: animatricks check {path}"
