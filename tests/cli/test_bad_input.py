"""One mistake at a time in a project that is otherwise sound."""

import re

import pytest

from animatricks import cli
from tests.pipeline.shots import write_project
from tests.support import STORED

SCENE, SHOP, A2A, VERBS = "scene.yaml", "lib/domains/my.shop", "lib/catalogue/my.a2a", "lib/domains/verbs.yaml"
PROJECT = {
    SCENE: """\
use: [lib]
fps: 30
objects:
  desk1: {type: desk, at: [0, 0]}
  cup1: {type: cup, on: desk1}
characters:
  marta: {at: [0, 2], height: 1.7}
directives:
  marta:
    - toast with cup1
    - (go-to marta desk1)
    - a2a: seq([clip_animation("goodbye")])
""",
    VERBS: """\
verbs:
  - say: "toast with {cup:cup}"
    task: (toast ?actor ?cup)
""",
    SHOP: """\
(defdomain my (
  (:operator (!cheer ?who ?seconds) () () ())
  (:method (toast ?who ?cup)
    () ((take ?who ?cup) (!cheer ?who 1)))))
""",
    A2A: """\
PAUSE = 0.5
Cheer(seconds:float) {
  seq([wait(PAUSE) look_at(point(0, 2, 1), seconds) clip_animation("nodding")])
}
""",
}

# The file, what is changed in it, the line to be blamed, and what the message must hold.
MISTAKES = {
    "scene key": (SCENE, "characters:", "charcters:", 6, ["charcters", "'characters'"]),
    "scene object type": (SCENE, "type: cup", "type: cupp", 5, ["cupp", "'cup'"]),
    "scene support": (SCENE, "on: desk1", "on: dsk1", 5, ["dsk1", "'desk1'"]),
    "scene verb": (SCENE, "toast with", "tost with", 10, ["tost", "toast with"]),
    "scene name": (SCENE, "with cup1", "with cup2", 10, ["cup2", "'cup1'"]),
    "scene kind of thing": (SCENE, "with cup1", "with desk1", 10, ["desk1", "cup"]),
    "scene number": (SCENE, "height: 1.7", "height: tall", 7, ["tall"]),
    "scene actor": (SCENE, "  marta:\n", "  martha:\n", 9, ["martha", "'marta'"]),
    "scene syntax": (SCENE, "at: [0, 0]}", "at: [0, 0}", 4, []),
    "scene library": (SCENE, "[lib]", "[libb]", 1, ["libb", "'lib'"]),
    "scene model": (SCENE, "height: 1.7", "model: gone.glb", 7, ["gone.glb"]),
    "scene task": (SCENE, "(go-to ", "(go-too ", 11, ["go-too", "'go-to'"]),
    "scene task arity": (SCENE, "marta desk1)", "marta)", 11, ["go-to", "2"]),
    "scene task syntax": (SCENE, "marta desk1)", "marta desk1", 11, ["("]),
    "scene a2a clip": (SCENE, "goodbye", "godbye", 12, ["godbye", "'goodbye'"]),
    "scene a2a type": (SCENE, '"goodbye"', "3", 12, ["String"]),
    "scene a2a syntax": (SCENE, '")])', '")', 12, ["["]),
    "verb slot type": (VERBS, "cup:cup", "cup:cupp", 2, ["cupp", "'cup'"]),
    "shop subtask": (SHOP, "(take ", "(takke ", 4, ["takke", "'take'"]),
    "shop arity": (SHOP, "(!cheer ?who 1)", "(!cheer ?who)", 4, ["cheer", "2"]),
    "shop variable": (SHOP, "(take ?who ?cup)", "(take ?who ?cupp)", 4, ["?cupp", "?cup'"]),
    "shop keyword": (SHOP, ":method", ":metod", 3, [":metod", ":method"]),
    "shop syntax": (SHOP, "1)))))", "1))))", 1, ["("]),
    "shop argument type": (SHOP, "?who 1)", "?who loudly)", None, ["loudly", "float"]),
    "a2a primitive": (A2A, "look_at", "look_att", 3, ["look_att", "'look_at'"]),
    "a2a constant": (A2A, "wait(PAUSE)", "wait(PAUS)", 3, ["PAUS", "'PAUSE'"]),
    "a2a clip": (A2A, "nodding", "noding", 3, ["noding", "'nodding'"]),
    "a2a type": (A2A, "wait(PAUSE)", 'wait("long")', 3, ["float", "String"]),
    "a2a type name": (A2A, ":float", ":flaot", 2, ["flaot", "'float'"]),
    "a2a syntax": (A2A, "seq([wait", "seq([) wait", 3, [")"]),
}
EARLIER = {"out.glb": b"earlier shot", "out.json": (STORED / "approved-as-baked.json").read_bytes()}


@pytest.fixture
def refused(tmp_path, monkeypatch, capsys):
    """Bakes the project with one change, which must be refused with the earlier output left alone."""
    monkeypatch.chdir(tmp_path)

    def bake(file, old, new):
        assert PROJECT[file].count(old) == 1
        write_project(tmp_path, PROJECT | {file: PROJECT[file].replace(old, new)})
        for name, content in EARLIER.items():
            (tmp_path / name).write_bytes(content)
        status = cli.main(["bake", SCENE, "-o", "out.glb"])
        out, err = capsys.readouterr()
        assert (status, out) == (2, ""), err
        assert "Traceback" not in err
        assert {path.name: path.read_bytes() for path in tmp_path.glob("*out*")} == EARLIER
        return err

    return bake


def test_the_project_is_sound(tmp_path):
    assert cli.main(["bake", str(write_project(tmp_path, PROJECT)), "-o", str(tmp_path / "out.glb")]) == 0


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_gets_its_file_line_cause_and_nearest_names(mistake, refused):
    file, old, new, line, words = MISTAKES[mistake]
    said = refused(file, old, new)
    # A value that a plan hands to a definition is blamed on the definition that cannot take it.
    place = f"{re.escape(file)}:{line}" if line else f"{re.escape(A2A)}:2"
    assert re.match(rf"error: \S*{place}[: ]", said), said
    assert all(word in said for word in words), said


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("Cheer(", "Cheers(", ["my.shop:2", "cheer", "Cheers"]),
        ("PAUSE = 0.5", "PAUSE = 0.5 CHEER() { wait(1) }", ["my.a2a:1", "my.a2a:2"]),
    ],
    ids=["missing", "doubled"],
)
def test_an_operator_needs_exactly_one_definition_before_anything_is_staged(old, new, words, refused, monkeypatch):
    monkeypatch.setattr("animatricks.pipeline.performing.stage", lambda *_: pytest.fail("staging began"))
    said = refused(A2A, old, new)
    assert all(word in said for word in words), said
