import json
import re

import numpy as np
import pytest
from click.testing import CliRunner

from animatricks.cli.verbs import command
from animatricks.core.errors import AnimatricksWarning, InputError
from animatricks.library.shapes import bounds
from animatricks.scene import exact_fps, read_scene
from tests.support import PROJECT


def test_defaults(scene_from):
    scene = scene_from("characters:\n  no:\nobjects:\nevents:\ndirectives:\n  no:")
    person = scene.characters["no"]
    assert (scene.fps, scene.duration, scene.seed) == (30, None, 0)
    assert (person.type, person.at, person.look, person.directives) == ("human", (0, 0, 0), {}, ())


def test_references_take_the_declared_spelling(scene_from):
    scene = scene_from("", workshop=True)
    assert scene.locations["Front Door"].position == (4, 0, 3)
    assert scene.characters["Zoë"].at == "Front Door"
    assert (scene.objects["hammer1"].at, scene.objects["hammer1"].on) == (None, "Bench1")


def test_units_sizes_looks_and_models(scene_from, tmp_path):
    (tmp_path / "cast").mkdir()
    (tmp_path / "cast/a.glb").touch()
    scene = scene_from(r"""
fps: 23.976
duration: 1:30
objects: {b: {type: Bench, at: [1, 2, 3], size: [2, 50cm, 1], facing: 90°, colour: navy}}
characters:
  007: {height: 166 cm, hand: Left, style: tired, model: cast\a.glb, look: {top: "#ABC", build: 1, sleeves: short}}
""")
    bench, person = scene.objects["b"], scene.characters["007"]
    assert (scene.fps, scene.duration) == (24000 / 1001, 90)
    assert (bench.type, bench.at, bench.facing, bench.colour) == ("bench", (1, 2, 3), 90, "#000080")
    assert np.ptp(bounds(bench.spec), axis=0) == pytest.approx((2, 0.5, 1))
    assert (person.height, person.hand, person.style) == (pytest.approx(1.66), "left", ("tired",))
    assert person.model == tmp_path / "cast/a.glb"
    assert person.look == {"top": "#aabbcc", "build": 1, "sleeves": "short"}


@pytest.mark.parametrize(("written", "exact"), [(29.97, 30000 / 1001), (59.94, 60000 / 1001), (24, 24), (12.5, 12.5)])
def test_exact_rates(written, exact):
    assert exact_fps(written) == exact


def test_events_facts_and_inline_a2a(scene_from):
    text = """\
directives:
  zoë:
    a2a: |
      seq([])
events: [{at: 12s, event: The Bell1 rings}, {at: 3, event: (lost hammer1)}]
facts: [(works-at Zoë bench1 2)]
duration: 10s
"""
    with pytest.warns(AnimatricksWarning, match="after the scene ends"):
        scene = scene_from(text, workshop=True)
    (directive,) = scene.characters["Zoë"].directives
    assert (directive.task, directive.a2a, directive.source.line) == (None, "seq([])\n", 10)
    assert [(event.time, event.fact) for event in scene.events] == [(3, ("lost", "hammer1")), (12, ("rings", "bell1"))]
    assert scene.facts == (("works-at", "zoë", "bench1", 2),)


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("# nothing", 1, "empty"),
        ("fps: 30\ncharactres: {}", 2, "Did you mean 'characters'"),
        ("fps: 0", 1, "at least 1"),
        ("fps: nan", 1, "fps"),
        ("fps: 29,97", 1, "with a point"),
        ("duration: -1s", 1, "more than 0"),
        ("seed: 1.5", 1, "whole number"),
        ("use:\n  - stok", 2, "Did you mean 'stock'"),
        ("use:\n  - .", 2, "not a library"),
        ("ground: {model: hill.obj}", 1, "there is no file"),
        ("directives: |\n  Zoë waves.", 2, "unknown name 'Zoë'"),
        ("locations:\n  a: [1]", 2, "[x, z] or [x, y, z]"),
        ("locations:\n  a: [1, .inf]", 2, "expected a length"),
        ("locations:\n  door: [1, 2]\ncharacters:\n  Door: {}", 4, "scene.yaml:2"),
        ("locations:\n  ?a: [1, 2]", 2, "cannot be a name"),
        ("objects:\n  a: {type: bench, at: [0, 0], model: a.glb}", 2, "there is no file"),
        ("objects:\n  a:\n    at: [0, 0]\n    type: bnech", 4, "Did you mean 'bench'"),
        ("objects:\n  a: {type: prop, at: [0, 0]}", 2, "bell, hammer"),
        ("objects:\n  a: {type: human, at: [0, 0]}", 2, "under `characters`"),
        ("objects:\n  a: {type: bench}", 2, "nowhere"),
        ("objects:\n  a: {at: [0, 0]}", 2, "'type' is missing"),
        ("objects:\n  a: {type: bench, at: b, on: b}", 2, "both"),
        ("objects:\n  a: {type: bench, at: b}\n  b: {type: bench, on: a}", 2, "a -> b -> a"),
        ("objects:\n  a: {type: bell, at: [0, 0]}\n  b: {type: bell, on: a}", 3, "no surface"),
        ("characters:\n  a: {height: 166}", 2, "write 1.66"),
        ("characters:\n  a: {height:1.7}", 2, "space after the colon"),
        ("characters:\n  a:\n    at: 1, 2", 3, "[x, z]"),
        ("characters:\n  a: {at: b}\n  b: {}", 2, "'b' is a human"),
        ("characters:\n  a: {model: gone.glb}", 2, "there is no file"),
        ("characters:\n  a: {style: tird}", 2, "Did you mean 'tired'"),
        ("characters:\n  a:\n    look:\n      top: #ff0000", 4, "in quotes"),
        ("characters:\n  a:\n    look: {hair_style: bunn}", 3, "Did you mean 'bun'"),
        ("characters:\n  marta: {}\ndirectives:\n  martha: wait 1s", 4, "Did you mean 'marta'"),
        ("characters:\n  a: {}\ndirectives:\n  a: wait 1s\n  A: wait 2s", 5, "two lists"),
        ("events:\n  - {at: 1s, event: it rains}", 2, "unknown event"),
        ("facts:\n  - (a b)\n  - (a b", 3, "("),
    ],
)
def test_faults_have_a_line_and_a_cause(scene_from, text, line, words):
    with pytest.raises(InputError) as caught:
        scene_from(text)
    assert words in str(caught.value)
    assert caught.value.source.line == line


def test_verbs_lists_the_phrases_even_of_a_scene_with_a_wrong_directive(scene_from, tmp_path):
    (tmp_path / "own/domains").mkdir(parents=True)
    (tmp_path / "own/domains/v.yaml").write_text("verbs: [{say: bow, task: (bow ?actor 2), about: Bends.}]")
    (tmp_path / "a.yaml").write_text("use: [own]\ndirectives: {nobody: [yodel]}")
    listing = json.loads(CliRunner().invoke(command, [str(tmp_path / "a.yaml"), "--json"]).stdout)
    assert listing["verbs"][0].items() >= {"say": "bow", "task": "(bow ?actor 2)", "about": "Bends."}.items()
    assert listing["events"][0]["fact"] == "(rings ?x)"
    stock = CliRunner().invoke(command, []).stdout
    assert re.search(r"take \{x:prop\} +Picks it up", stock)
    assert "bow" not in stock


def test_the_manuals_examples_are_read(tmp_path):
    manual = (PROJECT / "docs/scenes.md").read_text(encoding="utf-8")
    for text, name in re.findall(r"```yaml\n(# (\S+)\n.*?)```", manual, re.DOTALL):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    scene = read_scene(tmp_path / "scene.yaml")
    assert scene.library.ancestry("bell") == ("bell", "prop", "object")
    assert ("ring", "marta", "bell1") in [directive.task for directive in scene.characters["marta"].directives]
