"""A locked character conflicts with a change to anything that it read, and with nothing else."""

import json
import re
import shutil

import numpy as np
import pytest
from PIL import Image

import animatricks
from animatricks import NoPlanError, cli
from animatricks.core import files
from animatricks.core.errors import AnimatricksWarning
from animatricks.core.model.shot import entity_matrices
from animatricks.library.assets import forget_models
from animatricks.pipeline import locks
from tests.pipeline.shots import entity, write_project
from tests.support import stored_copy

SET = """fps: 12
duration: 12s
locations: {gate: [4, 0], tree: [0, 6], mast: [-9, 9], home: [-6, -6], spare: [9, 9]}
areas: {yard: [[-8, 2], [-5, 2], [-5, 5], [-8, 5]], field: [[20, 20], [24, 20], [24, 24], [20, 24]]}
objects:
  crate: {type: box, at: [2, 0], size: [0.8, 1, 0.8]}
  far: {type: box, at: [15, -15], size: [1, 1, 1]}
  table1: {type: table, at: [0, -8]}
  phone1: {type: phone, on: table1}
  table2: {type: table, at: [12, 4]}
  phone2: {type: phone, on: table2}
  chair1: {type: chair, at: [-4, -6], colour: "#112233"}
characters:
  ana: {at: [0, 0]}
  ben: {at: [0, -7]}
  cy: {at: home}
  di: {at: [-4, 3]}
directives:
  ana: [go to gate, look at tree, {a2a: 'move_handle_to("gaze", sight_of("mast"), 2)'}]
  cy: [sit on chair1]
  di: [go to yard, 'when phone2 rings, wave']
events:
  - {at: 2s, event: phone1 rings}
  - {at: 2.5s, event: phone2 rings}
  - {at: 3s, event: (lost far)}
"""
COMPANY = """fps: 12
duration: 9s
locations: {gate: [3, 0], shed: [-3, 3]}
characters:
  ana: {at: [0, 0]}
  ben: {at: [0, 3]}
  cy: {at: [6, 6]}
  di: {at: [10, 0]}
  ed: {at: [11.2, 0]}
directives:
  ana: [look at ben]
  ben: [wait 3s, wave]
  cy: ['when ben waves, wave']
  di: [shake hands with ed]
"""
RAMP = "v {0} 0 -2\nv {0} 0 2\nv {1} {2} 2\nv {1} {2} -2\nf 1 2 3\nf 1 3 4\n"
WALKER = "fps: 12\nlocations: {gate: [1, 0]}\ncharacters: {ana: {at: [0, 0]}}\ndirectives: {ana: [go to gate]}\n"

pytestmark = pytest.mark.filterwarnings("ignore:.*nobody can react")


def approved_in(folder, scene, *words):
    (folder / "s.yaml").write_text(scene)
    assert cli.main(["approve", str(folder / "s.yaml"), *words]) == 0
    return folder


@pytest.fixture(scope="module")
def locked_set(tmp_path_factory):
    return approved_in(tmp_path_factory.mktemp("set"), SET)


@pytest.fixture(scope="module")
def locked_company(tmp_path_factory):
    return approved_in(tmp_path_factory.mktemp("company"), COMPANY)


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def bake(path="s.yaml"):
    return animatricks.bake(animatricks.load_scene(path))


def conflicts(path="s.yaml"):
    """The message, and those whom its remedy unlocks."""
    with pytest.raises(NoPlanError, match="is locked, and") as refusal:
        bake(path)
    return str(refusal.value), str(refusal.value).rpartition(f"animatricks retake {path} ")[2].split()


def as_format_1(folder):
    """Takes out of a lock all that format 1 lacked."""
    for path in (folder / "s.yaml.lock").glob("*.json"):
        data = json.loads(path.read_text()) | {"format": 1}
        later = "locations areas keep_out ground reads events cues joint_actions model queries facts"
        data = {key: value for key, value in data.items() if key not in later.split()}
        for each in data.get("objects", {}).values():
            del each["type"], each["measures"]
        path.write_text(json.dumps(data))


IN_ANY_FORMAT = [
    ("gate: [4, 0]", "gate: [4, 0.1]", "s.yaml:3: ana is locked, and uses gate at 0:00, which has moved", "ana"),
    ("tree: [0, 6]", "tree: [1, 6]", "uses tree at", "ana"),
    ("home: [-6, -6]", "home: [-6, -5]", "uses home at 0:00, which has moved", "cy"),
    ("[[-8, 2], [-5, 2], [-5, 5], [-8, 5]]", "[[-8, 12], [-5, 12], [-5, 15], [-8, 15]]", "uses yard at", "di"),
    ("at: 2s", "at: 11s", "which now happens at 0:11", "ben"),
    ("  - {at: 2s, event: phone1 rings}\n", "", "no longer happens", "ben"),
    ("event: phone1 rings", "event: (lost phone1)", "answers 'phone1 rings' at 0:02", "ben"),
    ("at: 2.5s", "at: 7s", "took its cue 'when phone2 rings' at 0:02.5, which now happens at 0:07", "di"),
    ("type: chair, at: [-4, -6]", "type: chair, size: [0.6, 0.9, 0.6], at: [-4, -6]", "has changed its size", "cy"),
]
IN_FORMAT_2 = [
    ("mast: [-9, 9]", "mast: [9, -9]", "uses mast at", "ana"),
    ("[-5, 5], [-8, 5]]", "[-5, 5], [-8, 6]]", "uses yard at 0:00, which has changed", "di"),
    ("at: 2s", "at: 1.9s", "answers 'phone1 rings' at 0:02, which now happens at 0:01.9", "ben"),
    ("crate: {type: box, at: [2, 0]", "crate: {type: box, at: [2, 20]", "uses crate at 0:00", "ana"),
    ("type: chair", "type: bench", "has changed its type from chair to bench", "cy"),
    ("objects:", "keep_out: {pond: [[-5.6, -7], [-5.2, -7], [-5.2, -4], [-5.6, -4]]}\nobjects:", "through pond", "cy"),
    ("objects:", "objects:\n  door1: {type: door, at: [-4.5, 3], facing: 90}", "walks through door1", "di"),
]


@pytest.mark.parametrize(
    ("version", "old", "new", "said", "who"),
    [*((1, *each) for each in IN_ANY_FORMAT), *((2, *each) for each in IN_ANY_FORMAT + IN_FORMAT_2)],
)
def test_a_change_to_what_was_read_is_a_conflict_for_those_who_read_it(
    version, old, new, said, who, locked_set, tmp_path
):
    shutil.copytree(locked_set, tmp_path, dirs_exist_ok=True)
    if version == 1:
        as_format_1(tmp_path)
    edit(tmp_path / "s.yaml", old, new)
    message, names = conflicts()
    assert said in message and sorted(names) == who.split()


@pytest.mark.parametrize("version", [1, 2])
def test_changes_to_what_nobody_read_leave_the_lock_playing(version, locked_set, tmp_path):
    shutil.copytree(locked_set, tmp_path, dirs_exist_ok=True)
    if version == 1:
        as_format_1(tmp_path)
    (tmp_path / "hill.obj").write_text(RAMP.format(30, 34, 1))
    for old, new in [
        ("spare: [9, 9]", "spare: [8, 9], extra: [1, 1]"),
        ("[24, 24]", "[25, 25]"),
        ("at: [15, -15], size: [1, 1, 1]", "at: [16, -15], size: [2, 1, 1]"),
        ("at: [12, 4]", "at: [12, 5]"),
        ("#112233", "#aabbcc"),
        ("at: 3s", "at: 4s"),
        ("events:", "ground: hill.obj\nfacts: [(fond-of ana far)]\nevents:"),
    ]:
        edit(tmp_path / "s.yaml", old, new)
    shot, approved = bake(), locks.read_index(tmp_path / "s.yaml")
    for name, approval in approved.locked.items():
        curves = locks.read_curves(tmp_path / "s.yaml", approval).entities[0]
        assert np.array_equal(entity_matrices(entity(shot, name)), entity_matrices(curves))


@pytest.mark.parametrize(
    "command",
    [
        "bake s.yaml -o a.glb",
        "diff s.yaml",
        "batch s.yaml -o out -j 1",
        "preview s.yaml -o a.png",
        "preview s.yaml -o a.html",
        "approve s.yaml",
    ],
)
def test_every_command_names_the_conflict_and_its_remedy(command, locked_set, tmp_path, capsys):
    shutil.copytree(locked_set, tmp_path, dirs_exist_ok=True)
    edit(tmp_path / "s.yaml", "gate: [4, 0]", "gate: [4, 1]")
    assert cli.main(command.split()) == 1
    said = "".join(capsys.readouterr())
    assert "uses gate at 0:00, which has moved" in said and re.search(r"animatricks retake \S*s.yaml'? ana", said)
    assert not list(tmp_path.glob("a.*")) and not list(tmp_path.glob("out/s/**/*.glb"))


def test_an_event_that_is_a_locked_characters_cue_calls_for_nobody_else(locked_set, tmp_path):
    shutil.copytree(locked_set, tmp_path, dirs_exist_ok=True)
    edit(tmp_path / "s.yaml", "characters:", "characters:\n  flo: {at: [12, 5]}")
    assert [each for each in bake().actions if each.actor == "flo"] == []


def test_the_remedy_gives_the_new_performance(tmp_path):
    edit(approved_in(tmp_path, WALKER) / "s.yaml", "[1, 0]", "[0, 1]")
    assert cli.main(["retake", "s.yaml", *conflicts()[1]]) == cli.main(["approve", "s.yaml"]) == 0
    assert entity(bake(), "ana").position[::2, -1] == pytest.approx((0, 1), abs=0.05)


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize(
    ("before", "after", "said"),
    [(None, 0.4, "higher"), (0.4, None, "lower"), (0.4, 0.6, "higher"), (-0.4, -0.2, "higher"), (-0.4, -0.4, None)],
)
@pytest.mark.thorough
def test_the_ground_counts_where_it_is_trodden(version, before, after, said, tmp_path):
    def lay(height):
        (tmp_path / "ramp.obj").write_text(RAMP.format(-0.5, 4, height or 0))
        return WALKER + "ground: ramp.obj\n" * bool(height)

    approved_in(tmp_path, lay(before))
    if version == 1:
        as_format_1(tmp_path)
    (tmp_path / "s.yaml").write_text(lay(after))
    if said:
        message = conflicts()[0]
        assert "the ground under it has changed" in message and f"cm {said}" in message
    else:
        assert entity(bake(), "ana").position[1, -1] < -0.05


@pytest.fixture(scope="module")
def figure(tmp_path_factory):
    """A .gltf file with its buffer and a picture."""
    folder = tmp_path_factory.mktemp("figure")
    (folder / "f.yaml").write_text("fps: 2\ncharacters: {ana: {}}")
    shot = bake(folder / "f.yaml")
    animatricks.export(type(shot)(shot.fps, shot.frames, shot.entities[:1]), folder / "ana.gltf")
    model = json.loads((folder / "ana.gltf").read_text()) | {
        "images": [{"uri": "ana.png"}],
        "textures": [{"source": 0}],
    }
    model["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = {"index": 0}
    (folder / "ana.gltf").write_text(json.dumps(model))
    Image.new("RGB", (2, 2), "red").save(folder / "ana.png")
    return folder


def modelled(figure, folder):
    for name in ("ana.gltf", "ana.bin", "ana.png"):
        shutil.copy(figure / name, folder)
    return WALKER.replace("at: [0, 0]", "at: [0, 0], model: ana.gltf")


def recolour(path):
    model = json.loads(path.read_text())
    model["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"] = [0, 1, 0, 1]
    path.write_text(json.dumps(model))


@pytest.mark.parametrize(
    ("name", "change", "said"),
    [
        ("ana.gltf", recolour, "has changed"),
        ("ana.bin", lambda path: path.write_bytes(path.read_bytes()[:-1] + b"\x01"), "has changed"),
        ("ana.bin", lambda path: path.unlink(), "is gone"),
        ("ana.png", lambda path: Image.new("RGB", (2, 2), "blue").save(path), "has changed"),
        ("ana.rig.yaml", lambda path: path.write_text("roles: {}"), "is new"),
    ],
)
def test_every_file_of_a_model_counts(name, change, said, figure, tmp_path):
    approved_in(tmp_path, modelled(figure, tmp_path))
    with files.tracing() as watched:  # as a batch's cache and the viewer do
        bake()
    assert str(tmp_path / name) in watched
    change(tmp_path / name)
    assert f"ana is locked, and its model's file {name} {said}" in conflicts()[0]


@pytest.mark.parametrize("version", [1, 2])
def test_a_model_is_known_by_its_contents_wherever_the_folder_goes(version, figure, tmp_path):
    (first := tmp_path / "first").mkdir()
    approved_in(first, modelled(figure, first))
    if version == 1:
        as_format_1(first)
    shutil.copytree(first, tmp_path, dirs_exist_ok=True, copy_function=shutil.copy)
    shutil.rmtree(first)
    assert bake().actions
    recolour(tmp_path / "ana.gltf")
    assert "its model's file ana.gltf has changed" in conflicts()[0]


@pytest.mark.filterwarnings("ignore::animatricks.core.errors.AnimatricksWarning")
def test_a_lock_in_format_1_has_no_stand_in_for_a_missing_texture(figure, tmp_path, monkeypatch):
    scene = modelled(figure, tmp_path)
    (tmp_path / "ana.png").unlink()
    with monkeypatch.context() as patch:
        patch.setattr("animatricks.formats.gltf.read_materials.NEUTRAL", 1.0)
        approved_in(tmp_path, scene)
    as_format_1(tmp_path)
    forget_models()
    assert bake().actions


def test_a_fact_counts_if_a_plan_asked_about_it(tmp_path):
    domain = "(defdomain own ((:method (greet ?who) ((shy ?who)) ((!look-around ?who)) () ((!look-at ?who gate)))))"
    write_project(tmp_path, {"own/domains/own.shop": domain})
    approved_in(tmp_path, "use: own\nfacts: [(shy gate)]\n" + WALKER.replace("go to gate", "(greet ana)"))
    edit(tmp_path / "s.yaml", "(shy gate)", "(bold ana)")
    assert bake().actions[0].action == "look-at"
    edit(tmp_path / "s.yaml", "(bold ana)", "(shy ana)")
    assert "its plans depend on the fact (shy ana), which is new" in conflicts()[0]


def test_an_objects_model_counts_though_its_size_is_kept(tmp_path):
    def pyramid(x):
        corners = f"v -.5 0 -.5\nv .5 0 -.5\nv .5 0 .5\nv -.5 0 .5\nv {x} 1 0\n"
        (tmp_path / "p.obj").write_text(corners + "f 1 2 3 4\nf 2 1 5\nf 3 2 5\nf 4 3 5\nf 1 4 5\n")

    pyramid(0)
    scene = WALKER.replace("go to gate", "look at cairn") + "objects: {cairn: {type: box, model: p.obj, at: [0, 3]}}"
    approved_in(tmp_path, scene)
    pyramid(0.4)
    assert "uses cairn at 0:00, which has changed its shape" in conflicts()[0]


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize(
    ("retaken", "old", "new", "said", "who"),
    [
        ("ben", "ben: {at: [0, 3]}", "ben: {at: [2, 3]}", "attends to ben at 0:00, who is now up to 2.0 m", "ana"),
        ("ben", "wait 3s", "wait 5s", "took its cue 'when ben waves' at", "cy"),
        ("ed", "", "", "ed no longer takes part in its 'shake hands with ed'", "di"),
        ("ben", "3s, wave]", "3s, wave, wait 1s, go to shed]", None, None),  # a walk would overlap the wave
    ],
)
@pytest.mark.thorough
def test_a_retaken_partner_must_still_do_what_the_locked_rely_on(
    version, retaken, old, new, said, who, locked_company, tmp_path
):
    shutil.copytree(locked_company, tmp_path, dirs_exist_ok=True)
    if version == 1:
        as_format_1(tmp_path)
    assert cli.main(["retake", "s.yaml", retaken]) == 0
    edit(tmp_path / "s.yaml", old, new)
    if said is None:
        assert any(each.directive == "go to shed" for each in bake().actions)
        return
    message, names = conflicts()
    assert said in message and names == [who]
    assert cli.main(["retake", "s.yaml", retaken, "--with-partners"]) == 0
    assert bake().actions


def test_an_extra_who_stays_at_its_pastime_may_leave_a_neighbour_unanswered(tmp_path):
    cafe = "Place: café\nLength: 25 seconds\nPeople: four customers\n\nThe customers are already enjoying the café.\n"
    (tmp_path / "s.txt").write_text(cafe, "utf-8")
    assert cli.main(["approve", "s.txt", "--fps", "2"]) == 0
    approvals = locks.read_index(tmp_path / "s.txt").locked.values()
    other = next(x.other for each in approvals for x in locks.read_record(tmp_path / "s.txt", each).joint_actions)
    assert cli.main(["retake", "s.txt", other]) == 0
    with pytest.warns(AnimatricksWarning, match=f"is locked, and {other} no longer takes part"):
        animatricks.bake(animatricks.load_scene("s.txt"), fps=2)


def test_a_hero_counts_for_whoever_attends_to_it(figure, tmp_path):
    modelled(figure, tmp_path)
    heroes = "star: {at: [0, 3], animation: ana.gltf}, other: {at: [5, 5], animation: ana.gltf}, ana:"
    approved_in(tmp_path, WALKER.replace("ana:", heroes, 1).replace("go to gate", "look at star"))
    edit(tmp_path / "s.yaml", "[5, 5]", "[6, 5]")
    assert bake().actions
    edit(tmp_path / "s.yaml", "[0, 3]", "[3, 3]")
    assert "ana is locked, and attends to star at 0:00" in conflicts()[0]


def test_a_longer_scene_may_not_freeze_anyone_in_mid_stride(tmp_path):
    edit(approved_in(tmp_path, "duration: 1s\n" + WALKER) / "s.yaml", "1s", "3s")
    assert "was approved up to 1 s, where it would freeze in 'go to gate'" in conflicts()[0]


@pytest.mark.parametrize("whose", ["ours", "shared"])
@pytest.mark.parametrize(
    ("old", "new", "said"),
    [("gate: [", "gate: [-", "uses gate at"), ("objects:", "ground: ramp.obj\nobjects:", "the ground under it")],
)
def test_a_lock_that_the_release_stored_conflicts_too(whose, old, new, said, tmp_path, monkeypatch):
    monkeypatch.chdir(stored := stored_copy(whose, tmp_path / "stored"))
    (stored / "ramp.obj").write_text(RAMP.format(1, 5, 0.5))
    edit(stored / "approved.yaml", old, new)
    message, names = conflicts("approved.yaml")
    assert said in message and names == ["ana"]


def test_approving_again_upgrades_the_index_and_keeps_the_performance(tmp_path, monkeypatch):
    monkeypatch.chdir(stored := stored_copy("ours", tmp_path / "stored"))
    before = bake("approved.yaml")
    assert cli.main(["approve", "approved.yaml"]) == 0
    index, after = locks.read_index(stored / "approved.yaml"), bake("approved.yaml")
    assert (index.format, index.take, index.locations) == (2, 2, {"gate": (1.5, 0, 2)})
    assert all(
        np.array_equal(*map(entity_matrices, pair)) for pair in zip(before.entities, after.entities, strict=True)
    )
    edit(stored / "approved.yaml", "gate: [1.5", "gate: [1.51")
    assert "uses gate at" in conflicts("approved.yaml")[0]
