"""The manual is run: a block that opens with a file's name in a comment is written there, and commands are typed."""

import json
import re
import runpy
import shlex
import shutil

import numpy as np
import pytest

import animatricks
from animatricks import cli, formats
from tests.pipeline.shots import bake_text, done, entity, frame_at, track
from tests.support import PROJECT, installed, shared

PAGES = ["README.md", *sorted(f"docs/{path.name}" for path in (PROJECT / "docs").glob("*.md"))]


def blocks(page, language=r"\w+"):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", (PROJECT / page).read_text("utf-8"))


@pytest.fixture
def follow(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(block):
        if named := re.match(r"[#;] (\S+\.\w+)\n", block):
            (tmp_path / named[1]).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / named[1]).write_text(block, "utf-8")

    def page(name):
        for block in reversed(blocks(name)):  # a command may come before a file that it needs
            write(block)
        for block in blocks(name):
            write(block)
            for line in block.splitlines() if block in blocks(name, "sh") else ():
                program, *words = shlex.split(line, comments=True)
                if "make" not in (program, *words[:1]):  # which is how these tests are run
                    assert (program, cli.main(words)) == ("animatricks", 0), line
        for block in blocks(name, "python"):
            exec(block, {})

    return page


@pytest.mark.thorough
def test_the_readme(follow, tmp_path):
    shutil.copytree(PROJECT / "examples", tmp_path / "examples")
    follow("README.md")
    made = {path.name for path in (tmp_path / "out").iterdir()}
    assert made >= {"shot.glb", "shot.json", "shot.png", "other.glb", "tidy.glb", "story.glb"}
    assert "talk" in [action["action"] for action in json.loads((tmp_path / "out/shot.json").read_text())["actions"]]


@pytest.mark.thorough
def test_the_page_on_groups(follow, capsys):
    follow("docs/groups.md")
    said = capsys.readouterr().out
    assert re.search(r"0:10 +fay talks with", said) and said.count("does 'admire'") == 4


@pytest.mark.thorough
def test_the_writers_tutorial(follow, tmp_path):
    follow("docs/tutorial-writer.md")
    assert "Take 2" in (tmp_path / "takes.html").read_text("utf-8")
    told = ["shake-hands", "hand-over", "read", "wave"]
    assert [x.action for x in done(formats.read_shot(tmp_path / "out/story.glb"), "Nadia") if x.action in told] == told


@pytest.mark.thorough
def test_the_animators_tutorial(follow, tmp_path):
    (tmp_path / "mocap").mkdir()
    for take in ("07_01", "111_37"):
        shutil.copy(shared(f"data/mocap/cmu/{take}.bvh"), tmp_path / "mocap")
    shutil.copy(shared("data/characters/m2m_human_male.glb"), tmp_path / "mine.glb")
    follow("docs/tutorial-animator.md")
    assert [each.action for each in formats.read_shot(tmp_path / "out/try.glb").actions] == ["march", "hail"]


@pytest.mark.thorough
def test_the_directors_tutorial(follow, tmp_path):
    shutil.copytree(shared("data/props/kaykit"), tmp_path / "kaykit")
    rigs = {"woman": "characters/valid_business_woman", "man": "characters/m2m_human_male", "dog": "animals/m2m_dog"}
    for name, rig in rigs.items():
        shutil.copy(shared(f"data/{rig}.glb"), tmp_path / f"{name}.glb")
    follow("docs/tutorial-director.md")
    assert len(list(tmp_path.glob("out/hall/*/sh*.fbx"))) == len(list(tmp_path.glob("out/hall/*/sh*.usdc"))) == 12
    jobs = json.loads((tmp_path / "out/manifest.json").read_text("utf-8"))["jobs"]
    assert {job["shot"] for job in jobs if job["status"] != "cached"} == {"sh100", "sh110", "sh120"}
    timeline = json.loads((tmp_path / "out/hall/fbx/sh110_t01.json").read_text("utf-8"))
    assert ("ana", "wave") in [(each["actor"], each["action"]) for each in timeline["actions"]]


@pytest.mark.thorough
def test_the_page_on_crowds(follow, capsys):
    follow("docs/crowds.md")
    assert re.search(r"0:04 +guest1 shakes hands with guest5\.", capsys.readouterr().out)


def test_the_writers_page_has_no_code_and_its_examples_are_understood(tmp_path):
    page = (PROJECT / "docs/writers.md").read_text("utf-8")
    assert "`" not in page
    quoted = [line.strip("> ") for line in page.splitlines() if line.startswith(">")]
    assert "\n".join(quoted).startswith((PROJECT / "scenes/phone-call.txt").read_text("utf-8"))
    examples = re.findall(r"(?m)^\| [a-z, ]+ \| ([A-Z][^|]+\.) \|", page)
    assert len(examples) == 10
    (tmp_path / "all.txt").write_text("\n".join([*quoted, *examples, "Tom fetches the report."]), "utf-8")
    assert animatricks.load_scene(tmp_path / "all.txt").characters["Tom"].directives[-2].task[0] == "read"


def test_the_joint_action_on_the_a2a_page(tmp_path):
    files = {"own/catalogue/five.a2a": blocks("docs/a2a.md", "a2a")[-1]}
    cast = "characters: {ana: {hand: right}, bo: {at: [0, 0.9], facing: 180, hand: right}}"
    shot = bake_text(tmp_path, f"use: own\n{cast}\ndirectives: {{ana: [a2a: 'High-five(\"bo\")']}}", files)
    assert np.linalg.norm(track(shot, "ana", "rightHand")[-1] - track(shot, "bo", "rightHand")[-1]) < 0.2


@pytest.mark.thorough
def test_the_page_on_the_catalogue(follow, tmp_path):
    (tmp_path / "takes").mkdir()
    for take in ("02_01", "111_37"):
        shutil.copy(shared(f"data/mocap/cmu/{take}.bvh"), tmp_path / "takes")
    follow("docs/catalogue.md")
    assert "02_01" in (tmp_path / "hits.html").read_text()
    assert [each.action for each in formats.read_shot(tmp_path / "out/shot.glb").actions] == ["hail", "amble"]


@pytest.mark.thorough
def test_the_page_on_production(follow, tmp_path):
    follow("docs/production.md")
    jobs = json.loads((tmp_path / "out/manifest.json").read_text())["jobs"]
    assert [(job["shot"], job["take"]) for job in jobs] == [("sh010", 2)] * 2 + [("sh020", 2)] * 2


@pytest.mark.filterwarnings("error:.*controller")
def test_the_page_on_physics(follow, tmp_path):
    installed("mujoco")
    follow("docs/physics.md")
    faint, rise = formats.read_shot(tmp_path / "out/faint.glb").actions
    assert (faint.physics, rise.action) == (("faint succeeded",), "get-up")


def test_the_page_on_animals(follow, tmp_path):
    follow("docs/animals.md")
    assert ("bow", "bowing") in [each.args for each in formats.read_shot(tmp_path / "out/park.glb").actions]


def test_the_page_on_exports(follow, tmp_path):
    follow("docs/exports.md")
    assert {path.name for path in tmp_path.rglob("*")} >= {"shot.fbx", "game_ana.glb", "game_set.glb", "load_shot.py"}


def test_the_page_on_scenes(follow):
    follow("docs/scenes.md")
    shot = animatricks.bake(animatricks.load_scene("scene.yaml"))
    assert [each.args for each in done(shot, "marta", "grab-one-hand")].count(("bell1",)) == 2


def test_a_library_outside_the_checkout_adds_a_type_verb_method_and_definition_with_no_python(follow, tmp_path):
    follow("docs/libraries.md")
    assert not list(tmp_path.rglob("*.py"))
    shot = formats.read_shot(tmp_path / "out/stamp.glb")
    actions = json.loads((tmp_path / "out/stamp.json").read_text())["actions"]
    presses = [action for action in actions if action["action"] == "press"]
    assert [press["directive"] for press in presses] == ["stamp form1", "form1 falls due"]
    gaps = np.linalg.norm(entity(shot, "stamp1").position - entity(shot, "form1").position, axis=0)
    for press in presses:
        assert gaps[frame_at(shot, press["start"]) : frame_at(shot, press["end"])].min() < 0.01

    shrug = """{use: [post], characters: {ana: {}}, directives: {ana: [a2a: 'clip_animation("shrug")']}}"""
    assert np.ptp(track(bake_text(tmp_path, shrug), "ana", "leftUpperArm")[:, 1]) > 0.02


@pytest.mark.thorough
def test_the_page_on_live_sessions(follow, tmp_path):
    follow("docs/live.md")
    assert (tmp_path / "take.glb").read_bytes() == (tmp_path / "again.glb").read_bytes()


def test_the_table_of_primitives_is_up_to_date():
    script = runpy.run_path(str(PROJECT / "scripts/write_primitives_table.py"))
    page = script["PAGE"].read_text("utf-8")
    assert page == script["up_to_date"](page), "Run: .venv/bin/python scripts/write_primitives_table.py"


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#\s]+)", (PROJECT / page).read_text("utf-8"))
    assert [target for target in targets if not ((PROJECT / page).parent / target).exists()] == []


def test_the_readme_lists_every_page():
    assert [page for page in PAGES[1:] if f"]({page})" not in (PROJECT / "README.md").read_text("utf-8")] == []
