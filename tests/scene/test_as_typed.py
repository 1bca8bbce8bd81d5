"""A project reads the same however its files were typed and saved."""

import unicodedata

import pytest

from animatricks import InputError, load_scene
from animatricks.a2a.parser import read_module
from animatricks.core.errors import AnimatricksWarning
from animatricks.formats import read_clip
from animatricks.library.assets import correction_path
from animatricks.planning.parser import read_domain
from tests.pipeline.shots import write_project

FILES = {
    "scene.yaml": """
        use: [my café]
        duration: 0:20
        objects: {pot: {type: théière, at: [0, 1]}}
        characters: {zoë: {height: 1.6, hand: left}}
        directives: zoë's story.txt
        shots: cut list.csv
        """,
    "zoë's story.txt": "Zoë pours the pot.\n",
    "cut list.csv": "shot,length\ncafé,2\n",
    "my café/domains/a.shop": "(defdomain a (\n(:method (pour ?who ?théière) () ())))\n",
    "my café/catalogue/a.a2a": "Versé(n:int) -> Anim {\nlet t = if true and not false then 1 else 2 wait(t) }\n",
    "my café/catalogue/salué.bvh": (
        "HIERARCHY\nROOT Tête { OFFSET 0 0 0 CHANNELS 1 Xrotation }\nMOTION\nFrames: 1\nFrame Time: 0.04\n5\n"
    ),
    "my café/catalogue/a.yaml": """
        objects: {théière: {is: prop, parts: [{shape: box, size: [1, 1, 1]}]}}
        controllers: {c: {states: {s: {pose: {knee: 5}, seconds: 1, step: left}}}}
        verbs: [{say: "pour {x:théière}", task: "(pour ?actor ?x)"}]
        """,
}


def decomposed(text):
    return unicodedata.normalize("NFD", text)


def summary(path):
    scene = load_scene(path)
    library, (zoe,) = scene.library, scene.characters.values()
    (method,), (action,) = read_domain(library.domain_files[1][0]), read_module(library.a2a_files[1][0]).definitions
    ((clip, file),), (state,) = library.clip_files.items(), next(iter(library.controllers.values())).states
    found = scene.duration, zoe.name, zoe.height, zoe.hand, zoe.directives[0].task, *scene.shots, method.variables
    return str((*found, action.name, action.returns, clip, read_clip(file).skeleton.names, state.pose, state.step))


@pytest.mark.parametrize(
    ("renamed", "retyped"),
    [
        (str, str.upper),
        (str, decomposed),
        (decomposed, str),
        (lambda name: name.replace("café", "CAFÉ").replace(".txt", ".TXT").replace(".a2a", ".A2A"), str),
        (str, lambda text: text.replace("\n", "\n\ufeff") + "\x1a"),  # joined from several files, on DOS
    ],
    ids=["capitals", "accents in text", "accents in paths", "capitals in paths", "stray marks"],
)
def test_a_project_reads_the_same(renamed, retyped, tmp_path):
    plain = write_project(tmp_path / "plain", FILES)
    other = {renamed(name): retyped((plain.parent / name).read_text("utf-8")) for name in FILES}
    assert summary(write_project(tmp_path / "other", other)).lower() == summary(plain).lower()


def test_corrections_are_found_in_another_case(tmp_path):
    (tmp_path / "tom.RIG.YAML").touch()
    assert correction_path(tmp_path / "Tom.glb").samefile(tmp_path / "tom.RIG.YAML")


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("fps: 24\nFPS: 30", 2, "'fps' is given twice"),
        ("Characters:\n  a:\n    Style: tird", 3, "Did you mean 'tired'"),
        ("characters: {a: {}}\ndirectives:\n  a: !wait 2", 3, "starts with ! in quotes"),
        ('characters:\n  a: {model: "cast\\ann.glb"}', 2, "Write a path with /"),
        ('characters:\n  a: {model: "cast\\tom.glb"}', 2, "Write a path with /"),
        ('characters:\n  a: {model: "C:\\Users\\me.glb"}', 2, "Write a path with /"),
        ('characters:\n  a: {model: "cast\\me.glb"}', 2, "Write a path with /"),
    ],
)
def test_what_yaml_would_misread_is_refused(scene_from, text, line, words):
    with pytest.raises(InputError, match=f"(?s)scene.yaml:{line}.*{words}"):
        scene_from(text)


def test_a_table_of_shots_may_have_a_title_and_a_total(scene_from, tmp_path):
    table = "Episode 2, reel 1\n\nShot;Length;Camera;Look at;Lens\na;1,5;1 2 3;0 1 0;28,5\nTotal;1,5\n"
    (tmp_path / "cut.csv").write_text(table)
    with pytest.warns(AnimatricksWarning, match="cut.csv:5: the row 'Total' is left out"):
        (shot,) = scene_from("shots: cut.csv").shots.values()
    assert (shot.length, shot.camera.lens, shot.source.line) == (1.5, 28.5, 4)


def test_a_table_with_no_shots_in_it_is_warned_of(scene_from, tmp_path):
    (tmp_path / "cut.csv").write_text("shot,length\n")
    with pytest.warns(AnimatricksWarning, match="cut.csv:1: .* no shots"):
        assert not scene_from("shots: cut.csv").shots


@pytest.mark.parametrize(("row", "words"), [('a,"1,000f"', "found '1,000f'"), ("a,1,35", "Fill in both")])
def test_an_unclear_row_of_shots_is_refused(scene_from, tmp_path, row, words):
    (tmp_path / "cut.csv").write_text("shot,length,lens\n" + row)
    with pytest.raises(InputError, match=f"(?s)cut.csv:2: .*{words}"):
        scene_from("shots: cut.csv")
