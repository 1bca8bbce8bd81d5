"""`plan`, `bake` and `preview` when all is well, and when there is no plan."""

import json

import pytest
from PIL import Image

from animatricks import cli, formats
from tests.pipeline.shots import write_project
from tests.support import PROJECT

DEMO = PROJECT / "scenes/office.yaml"
WAVE = "characters: {ana: {at: [0, 0]}}\ndirectives: {ana: wave}\n"
DOMAIN = """
    (defdomain shop (
      (:operator (!buy ?x) ((sold ?x)) () ((have ?x)))
      (:method (shop) ((sold ?x)) ((!buy ?x)))))
"""


@pytest.fixture
def run(capsys):
    def command(*words, status=0):
        assert cli.main([str(word) for word in words]) == status, capsys.readouterr().err
        return capsys.readouterr()

    return command


@pytest.mark.thorough
def test_eight_takes_are_eight_different_plans(run):
    takes = json.loads(run("plan", DEMO, "--takes", 8, "--json").out)["takes"]
    assert [take["take"] for take in takes] == list(range(1, 9))
    for name in ("marta", "tom"):
        plans = [[each["actions"] for each in take["directives"] if each["actor"] == name] for take in takes]
        assert len({json.dumps(plan) for plan in plans}) == 8
    assert all(each["tree"] for take in takes for each in take["directives"])


def test_takes_that_do_not_differ_are_shown_once(run, tmp_path):
    scene = write_project(tmp_path, {"scene.yaml": WAVE})
    assert run("plan", scene, "--takes", 3).out == "Take 1\n  ana: wave\n    (!wave ana)\n"


def test_the_tree_puts_actions_below_their_tasks(run):
    lines = run("plan", DEMO, "--tree").out.splitlines()

    def depth(text):
        return next(line.index(text) for line in lines if text in line)

    assert depth("(do-office-work marta)") < depth("(write marta)") < depth("(!write-line marta")


@pytest.mark.parametrize(
    ("facts", "flags", "printed", "status"),
    [
        ("(sold tea) (sold jam)", [], "(!buy tea)\n", 0),
        ("(sold tea) (sold jam)", ["--all"], "(!buy tea)\n\n(!buy jam)\n", 0),
        ("(sold tea)", ["--json"], '{"plans": [{"actions": ["(!buy tea)"], "cost": 1.0}]}\n', 0),
        ("", [], "no plan\n", 1),
    ],
)
def test_a_plain_problem(facts, flags, printed, status, run, tmp_path):
    write_project(tmp_path, {"d.shop": DOMAIN, "p.shop": f"(defproblem p shop ({facts}) ((shop)))"})
    files = ("--domain", tmp_path / "d.shop", "--problem", tmp_path / "p.shop")
    assert run("plan", *files, *flags, status=status).out == printed


@pytest.mark.parametrize("words", [[], ["--domain", "d.shop"], [DEMO, "--all"]])
def test_plan_takes_a_scene_or_a_problem(words, run):
    assert "either a SCENE, or --domain and --problem" in run("plan", *words, status=2).err


def test_bake_follows_its_options_and_preview_draws_the_result(run, tmp_path):
    scene = write_project(tmp_path, {"scene.yaml": WAVE + "duration: 2s"})
    assert "49 frames at 24 fps" in run("bake", scene, "-o", tmp_path / "new/a.glb", "--fps", 24).out
    assert formats.read_shot(tmp_path / "new/a.glb").fps == 24
    assert [each["action"] for each in json.loads((tmp_path / "new/a.json").read_text())["actions"]] == ["wave"]

    small = ("--size", "160x120", "--frames", 4)
    run("preview", tmp_path / "new/a.glb", "-o", tmp_path / "a.png", *small, "--columns", 2, "--character", "ana")
    with Image.open(tmp_path / "a.png") as sheet:
        assert sheet.width // 160 == 2
        assert len(sheet.convert("RGB").getcolors(1 << 20)) > 100
    run("preview", scene, "-o", tmp_path / "a.gif", *small, "--camera", "side", "--start", "0.5s", "--end", 1.5)
    with Image.open(tmp_path / "a.gif") as film:
        assert film.n_frames == 4
    said = run("preview", tmp_path / "new/a.glb", "-o", tmp_path / "a.png", "--character", "anna", status=2).err
    assert "Did you mean 'ana'" in said


@pytest.mark.parametrize("command", [["plan"], ["bake", "-o", "out.glb"]])
def test_no_plan_is_explained_in_the_scenes_names(command, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    scene = """
        objects:
          bureau: {type: desk, at: [0, 0]}
          perch: {type: chair, at: bureau}
          memo: {type: sheet, on: bureau}
        characters: {ana: {at: perch}}
        directives:
          ana: write
    """
    write_project(tmp_path, {"scene.yaml": scene})
    out, err = run(*command, "scene.yaml", status=1)
    assert err.startswith("error: scene.yaml:7") and out == ""
    assert all(part in err for part in ("ana cannot 'write'", "(write-on ana memo)", "(pen ?pen)"))
    assert not (tmp_path / "out.glb").exists()


@pytest.mark.parametrize("flag", ["--shot", "--take", "--seed", "--fps"])
@pytest.mark.parametrize("command", [["check"], ["preview", "-o", "a.png"], ["preview", "-o", "a.html"]])
def test_a_choice_that_cannot_change_a_baked_file_is_refused(command, flag, run):
    assert f"{flag} does not apply" in run(*command, "baked.glb", flag, 2, status=2).err


@pytest.mark.parametrize("height", ["0", "-1"])
def test_a_mesh_is_not_rigged_at_an_impossible_height(height, run, tmp_path):
    said = run("rig", "fit", "fox.glb", f"--height={height}", "-o", tmp_path / "a.glb", status=2).err
    assert f"a height of {height} m is not possible" in said
