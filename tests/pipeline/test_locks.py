"""Approving a take, and what notes then can and cannot change."""

import json
import shutil

import numpy as np
import pytest

import animatricks
from animatricks import InputError, NoPlanError, cli
from animatricks.core.errors import AnimatricksWarning
from animatricks.core.model.shot import entity_matrices, joint_path
from animatricks.simulation.opening import cast
from tests.pipeline.shots import done, entity
from tests.support import PROJECT
from tests.yardstick import faults_in

SCENE = """duration: 14s
locations: {door: [3, 3], corner: [-4, 4]}
objects:
  desk1: {type: desk, at: [0, 0]}
  chair1: {type: chair, at: [2, -1]}
  chair2: {type: chair, at: [3.5, -1]}
  cup1: {type: cup, on: desk1}
characters:
  marta: {at: door}
  tom: {at: [4, 1]}
  zoe: {at: [-3, 2]}
directives:
  marta: [take cup1, sit on chair1]
  tom: [wait 8s, go to corner]
  zoe: [wave]
shots:
  early: {length: 4s}
  late: {start: 9s, length: 4s}
"""


@pytest.fixture(scope="module")
def approved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("approved")
    (folder / "scene.yaml").write_text(SCENE)
    take = animatricks.bake(animatricks.load_scene(folder / "scene.yaml"), take=2, seed=5)
    assert cli.main(["approve", str(folder / "scene.yaml"), "--take", "2", "--seed", "5"]) == 0
    return folder, take


@pytest.fixture
def note(approved, tmp_path, monkeypatch):
    """Edits a copy of the approved scene, unlocks some, and gives the scene."""
    shutil.copytree(approved[0], tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)

    def noted(old="", new="", retake=()):
        assert old in SCENE
        (tmp_path / "scene.yaml").write_text(SCENE.replace(old, new, 1))
        assert not retake or cli.main(["retake", "scene.yaml", *retake]) == 0
        return animatricks.load_scene("scene.yaml")

    return noted


def unchanged(shot, take):
    def same(name):
        pair = entity(shot, name), entity(take, name)
        return np.allclose(*(entity_matrices(x)[[x.roles[role] for role in sorted(x.roles)]] for x in pair), atol=1e-5)

    return {name for name in ("marta", "tom", "zoe", "cup1") if same(name)}


def test_a_lock_is_text_with_curves_beside_it(approved):
    lock = approved[0] / "scene.yaml.lock"
    text = (lock / "marta.performance.json").read_text()
    record = json.loads(text)
    assert (record["format"], record["directed"]["directives"]) == (2, "take cup1; sit on chair1")
    assert sum('"action": "sit-down"' in line for line in text.splitlines()) == 1
    assert {span["drive"]["kind"] for span in record["spans"]} >= {"travel", "move", "play"}
    assert str(PROJECT) not in text and str(lock.parent) not in text
    assert (lock / "marta.glb").read_bytes().startswith(b"glTF")


def test_the_locked_stay_as_approved_when_the_library_and_the_tool_change(approved, note, tmp_path, monkeypatch):
    (tmp_path / "own/catalogue").mkdir(parents=True)
    (tmp_path / "own/catalogue/a.yaml").write_text(
        "clips: {goodbye: {keys: {0: {head: [0, 0, 0]}, 3: {head: [0, 40, 0]}}}}"
    )
    monkeypatch.setitem(cast._SPREADS, "tempo", 0.5)
    scene = note("duration", "use: own\nduration")
    shot = animatricks.bake(scene, take=3, seed=9)
    assert unchanged(shot, approved[1]) == {"marta", "tom", "zoe", "cup1"}
    assert shot.actions == approved[1].actions
    assert unchanged(animatricks.bake(scene, take=2, seed=5, unlocked=True), approved[1]) == set()


def test_one_extra_is_retaken_alone_and_the_diff_names_it_and_its_shots(approved, note, capsys, tmp_path):
    scene = note("go to corner", "go to door", retake=["Tom"])
    shot = animatricks.bake(scene)
    assert unchanged(shot, approved[1]) == {"marta", "zoe", "cup1"}
    assert np.linalg.norm(joint_path(entity(shot, "tom"), "hips")[::2, -1] - (3, 3)) < 0.1
    assert faults_in(shot, tmp_path) == []
    capsys.readouterr()
    assert cli.main(["diff", "scene.yaml", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert [each["name"] for each in report["changes"]] == ["tom"]
    assert (report["shots"], report["unchanged"]) == ({"early": [], "late": ["tom"]}, ["marta", "zoe"])
    assert cli.main(["approve", "scene.yaml"]) == cli.main(["diff", "scene.yaml"]) == 0
    assert "Nothing has changed.\nShots to bake again: none of 2" in capsys.readouterr().out


def test_others_keep_off_what_the_locked_need_and_take_cues_from_them(note):
    shot = animatricks.bake(note("[wait 8s, go to corner]", "[sit on a chair]", retake=["tom", "zoe"]))
    assert done(shot, "tom", "sit-down")[0].args == ("chair2",)
    shot = animatricks.bake(note("zoe: [wave]", "zoe: ['when marta sits on chair1, wave']"))
    sat = done(shot, "marta", "sit-down")[0]
    assert next(x for x in shot.actions if x.actor == "zoe" and x.action != "wait").start == pytest.approx(
        sat.end, abs=0.3
    )


@pytest.mark.parametrize(
    ("old", "new", "retake", "said"),
    [
        (
            "zoe: [wave]",
            "zoe: [wait 1s]",
            [],
            r"yaml:15: zoe is locked, and its directives changed(.|\n)*retake scene.yaml zoe",
        ),
        ("tom: {at: [4, 1]}", "tom: {at: [4, 1], height: 1.9}", [], "tom is locked, and its height changed"),
        ("at: [2, -1]", "at: [2, -2]", [], r"yaml:5: marta is locked, and uses chair1 at 0:\d.*, which has moved"),
        (
            "objects:",
            "objects:\n  crate: {type: box, at: [0, 2.5], size: [1, 1, 1]}",
            [],
            "tom is locked, and walks through crate",
        ),
        ("zoe: [wave]", "zoe: [take cup1]", ["zoe"], "zoe cannot 'take cup1': marta is locked, and has cup1 from 0:0"),
        (
            "zoe: [wave]",
            "zoe: [shake hands with tom]",
            ["zoe"],
            "zoe cannot 'shake hands with tom'(.|\n)*tom is locked",
        ),
    ],
)
def test_a_note_that_collides_with_a_lock_is_named(old, new, retake, said, note):
    with pytest.raises(NoPlanError, match=said):
        animatricks.bake(note(old, new, retake))


def test_someone_new_gets_out_of_a_locked_characters_way(approved, note):
    shot = animatricks.bake(note("characters:", "characters:\n  ben: {at: [0, 2.5]}"))
    assert unchanged(shot, approved[1]) == {"marta", "tom", "zoe", "cup1"}
    gaps = np.linalg.norm(joint_path(entity(shot, "ben"), "hips") - joint_path(entity(shot, "tom"), "hips"), axis=0)
    assert gaps.min() > 0.4


def test_a_lock_plays_at_another_rate_and_says_when_it_runs_out(approved, note):
    with pytest.raises(NoPlanError, match="tom is locked, and was approved up to 14 s, where it would freeze"):
        animatricks.bake(note("14s", "15s"))
    with pytest.warns(AnimatricksWarning, match="was approved up to 14 s, and holds still"):
        shot = animatricks.bake(note("14s", "15s", retake=["tom"]), fps=24)
    for name in ("marta", "cup1"):
        assert entity(shot, name).position[:, 24 * 9] == pytest.approx(
            entity(approved[1], name).position[:, 270], abs=1e-3
        )


def test_a_thing_that_changes_hands_ties_two_characters(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "s.yaml").write_text(
        "objects: {desk1: {type: desk, at: [0, 0]}, cup1: {type: cup, on: desk1}}\n"
        "characters: {ana: {at: [0, -1]}, bo: {at: [1.5, -1]}}\ndirectives: {ana: [give cup1 to bo]}"
    )
    assert cli.main(["approve", "s.yaml"]) == cli.main(["retake", "s.yaml", "bo"]) == 0
    with pytest.raises(NoPlanError, match="ana is locked, and cup1 changes hands between it and bo, who is not"):
        animatricks.bake(animatricks.load_scene("s.yaml"))
    assert cli.main(["retake", "s.yaml", "bo", "--with-partners"]) == 0
    assert done(animatricks.bake(animatricks.load_scene("s.yaml")), "ana", "hand-over")


@pytest.mark.parametrize(
    ("file", "old", "new", "said"),
    [
        ("lock.json", b'"format": 2', b'"format": 3', "Upgrade"),
        ("lock.json", b'"stem": "tom"', b'"stem": "../tom"', "no name for a file"),
        ("tom.performance.json", b'"actions"', b"actions", r"tom.performance.json:\d+: this lock is damaged"),
        ("tom.glb", b"hips", b"hops", "not the curves that were approved"),
        ("marta.hands.npy", b"NUMPY", b"NUMBY", "damaged"),
    ],
)
def test_a_damaged_lock_is_refused(file, old, new, said, note, tmp_path):
    path = tmp_path / "scene.yaml.lock" / file
    path.write_bytes(path.read_bytes().replace(old, new))
    with pytest.raises(InputError, match=said):
        animatricks.bake(note())
