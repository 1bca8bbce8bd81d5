"""No command replaces what it reads, or anything that the user did not name and that animatricks did not write."""

import json
import shutil
from pathlib import Path

import pytest
import trimesh

import animatricks
from animatricks import cli
from animatricks.cli.catalogue import command as catalogue
from animatricks.core.errors import InputError
from animatricks.rigging.figure import Look, human_figure
from animatricks.viewer import posing
from tests.authoring import signals
from tests.formats import tiny
from tests.support import STORED, stored_copy
from tests.viewer.test_viewer import watching

SCENE = """fps: 6
duration: 1s
objects: {crate: {type: box, at: [2, 0], model: crate.gltf}}
characters: {marta: {model: marta.glb}, tom: {at: [-2, 0], model: cast_marta.glb}}
"""
PLAIN = {"fps": 6, "duration": 1, "characters": {"ana": {}}}
AMBLE = "gaits:\n  amble:\n    speeds: [{speed: 1, stride: 1.2, duty: 0.6, curves: {}}]  # by eye\n"
STRANGERS = {
    "shot.json": '{"frames": [1001, 1100], "fps": 24}',
    "buffer.bin": "someone's cache",
    "each_ana.glb": "someone's model",
    "each_ana.fbx": "someone's model",
    "pictured.1.png": "someone's picture",
    "mannequin.json": "[]",
    "farm/manifest.json": '{"format": 1, "jobs": [{"id": 7}]}',
    "render/sc/glb/all_t01.glb": "someone's shot",
    "load_shot.py": "print('mine')",
    "sc.json.lock/set.glb": "someone's set",
    "project/scene.yaml": "# mine",
    "lib/catalogue/gaits/amble.yaml": AMBLE,
    "lib/catalogue/gaits/stroll.png": "someone's picture",
    "lib/catalogue/clips/notes.clip.yaml": "from: greeting\n",
    "lib/catalogue/verbs/hail.a2a": "// to do\n",
    "learnt/catalogue/learnt/takes.npz": "someone's arrays",
    "read-only.glb": "final",
    "read-only.png": "final",
    "read-only.html": "final",
}
INPUT, STRANGER, READ_ONLY = "also an input", "did not write", "read-only"
REFUSED = {
    "bake scene.yaml -o marta.glb": INPUT,
    "bake scene.yaml -o farm/../marta.glb": INPUT,
    "bake scene.yaml -o cast.glb --per-character": INPUT,
    "bake scene.yaml -o crate.gltf": INPUT,
    "bake scene.yaml -o pictured.usda": STRANGER,
    "bake sc.json -o sc.glb": INPUT,
    "bake sc.json -o shot.glb": STRANGER,
    "bake sc.json -o buffer.gltf": STRANGER,
    "bake sc.json -o crate.gltf": STRANGER,
    "bake sc.json -o each.glb --per-character": STRANGER,
    "bake sc.json -o each.fbx --per-character": STRANGER,
    "bake sc.json -o read-only.glb": READ_ONLY,
    "preview scene.yaml -o wood.png": INPUT,
    "preview scene.yaml -o wood.png --plan": INPUT,
    "preview sc.json -o read-only.png": READ_ONLY,
    "convert take.bvh -o take.bvh": INPUT,
    "convert take.bvh --onto marta.glb -o marta.glb": INPUT,
    "convert take.bvh -o shot.glb": STRANGER,
    "convert moved.gltf -o X.gltf": INPUT,  # whose buffer is X.bin
    "rig show marta.glb -o read-only.png": READ_ONLY,
    "rig fit mannequin.glb -o mannequin.glb": INPUT,
    "rig fit mannequin.glb -o mannequin.fbx": STRANGER,
    "batch sc.json -o farm -j 1": "not a manifest",
    "batch sc.json -o render -j 1": STRANGER,
    "batch sc.json -o . --name {scene} -j 1": INPUT,
    "batch scene.yaml -o . --name marta -j 1": INPUT,
    "approve sc.json": STRANGER,
    "loader": STRANGER,
    "new project": "already exists",
    "gait fit amble.csv --to lib": "by hand",
    "gait fit amble.csv --to lib --name stroll": STRANGER,
    "gait fit amble.csv --to lib --name stand": "take the place",
    "gait fit amble.csv --plot read-only.png": READ_ONLY,
    "catalogue find greeting --words --in lib -o read-only.html": READ_ONLY,
    "catalogue learn idle.bvh --to learnt": STRANGER,
    "catalogue verb hail greeting --to lib": "--replace",
    "catalogue cut greeting --end 1s --name notes --to lib": "--replace",
    "catalogue loop greeting --exact --name notes --to lib": "--replace",
    "catalogue mirror greeting --name notes --to lib": "--replace",
    "catalogue mask greeting upper_body --name notes --to lib": "--replace",
    "catalogue pose greeting --at 1s --name stand --to lib": "for everyone",
}
ALLOWED = [
    "bake scene.yaml -o new.gltf --per-character",
    "preview scene.yaml -o new.png --frames 1 --size 64x64 -j 1",
    "convert take.bvh -o new.bvh",
    "rig show marta.glb -o rig.png",
    "batch scene.yaml -o . -j 1",
    "approve scene.yaml",
    "retake scene.yaml marta",
    "approve scene.yaml",
    "loader -o mine.py",
    "new fresh",
    "gait fit amble.csv --to lib --name saunter",
    "catalogue add marta.glb --name stand --to lib",
    "catalogue learn idle.bvh --to lib",
    "catalogue cut greeting --end 1s --name half --to lib",
    "catalogue mark half start=0.1s --to lib",
    "catalogue measure half --to lib",
    "catalogue split half --write --to lib",
    "catalogue verb greet half --to lib",
    "catalogue bind look-around half --to lib",
]
READING = {"plan", "check", "diff", "verbs", "catalogue audit", "catalogue show"}


def run(line):
    return cli.main(line.split())


def contents():
    kept = (x for x in Path().rglob("*") if x.is_file() and not any(part.startswith(".") for part in x.parent.parts))
    return {path.as_posix(): path.read_bytes() for path in kept}


def write_crate():
    crate, box = tiny.Gltf(), trimesh.creation.box()
    crate.json |= {"images": [{"uri": "wood.png"}], "textures": [{"source": 0}]}
    crate.add("materials", {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}})
    corners = {"POSITION": crate.accessor(box.vertices), "TEXCOORD_0": crate.accessor(box.vertices[:, :2])}
    crate.mesh(attributes=corners, indices=crate.accessor(box.faces.ravel(), "u2"), material=0)
    Path("crate.gltf").write_text(json.dumps(crate.document("crate.bin")))
    Path("crate.bin").write_bytes(crate.binary)
    Path("wood.png").write_bytes(tiny.picture().data)


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("studio")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        shutil.move(stored_copy("ours", tmp_path_factory.mktemp("stored") / "copy") / "library", "lib")
        shutil.copy(next(Path("lib").glob("sources/*/greeting.bvh")), "take.bvh")
        assert run("convert take.bvh --onto human -o marta.glb") == run("convert take.bvh -o X.gltf") == 0
        shutil.copy("marta.glb", "cast_marta.glb")
        Path("X.gltf").rename("moved.gltf")
        parts = [trimesh.Trimesh(mesh.positions, mesh.triangles) for mesh in human_figure(Look()).meshes]
        trimesh.util.concatenate(parts).export("mannequin.glb")
        write_crate()
        Path("idle.json").write_text(json.dumps(PLAIN | {"duration": "2s"}))
        assert run("bake idle.json -o shoot/idle.bvh") == 0
        shutil.copy(next(Path("shoot").glob("*.bvh")), "idle.bvh")
        signals.write_table(Path("amble.csv"), signals.walk(30, 120))
        for name, text in {"scene.yaml": SCENE, "sc.json": json.dumps(PLAIN), **STRANGERS}.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(text)
            if name.startswith("read-only"):
                Path(name).chmod(0o444)
    return folder


@pytest.fixture(autouse=True)
def studio(original, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(original, tmp_path / "studio"))


@pytest.mark.parametrize("line", REFUSED)
def test_a_command_that_would_lose_a_file_refuses_and_changes_nothing(line, capsys):
    before = contents()
    assert run(line) in (1, 2)
    assert REFUSED[line] in capsys.readouterr().err
    after = contents()
    assert {name: after.get(name) for name in before} == before
    # A batch lists its failure, and a lock's guard is empty.
    assert {Path(name).name for name in after.keys() - before.keys()} <= {"manifest.json", ".guard"}


@pytest.mark.thorough
def test_every_command_that_writes_leaves_inputs_and_strangers_files_as_they_were(capsys):
    before = contents()
    for line in ALLOWED:
        assert run(line) == 0, (line, capsys.readouterr().err)
    after = contents()
    assert {name: after.get(name) for name in before} == before
    assert "lib/catalogue/clips/stand.clip.yaml" not in after
    commands = {*cli.COMMANDS, *(f"catalogue {name}" for name in catalogue.commands)} - {"catalogue", "view"}
    assert {x for x in commands if not any(line.startswith(x) for line in [*ALLOWED, *REFUSED])} == READING


@pytest.mark.parametrize("suffix", ["glb", "gltf", "fbx", "usda", "usdc", "usdz", "bvh"])
@pytest.mark.thorough
def test_baking_again_onto_our_own_output_needs_no_flag(suffix):
    line = f"bake scene.yaml -o out/again.{suffix} --per-character"
    assert run(line) == 0
    before = contents()
    Path("wood.png").write_bytes(tiny.picture(size=4).data)
    assert run(f"{line} --fps 8") == 0
    changed = {name for name, data in contents().items() if before[name] != data}
    assert {"out/again.json", f"out/again_marta.{suffix}"} <= changed


def test_what_version_0_1_wrote_is_still_known_as_ours():
    shutil.copy(STORED / "approved-as-baked.json", "old.json")
    shutil.copy(STORED / "approved.yaml.lock/ana.glb", "old_ana.glb")
    shutil.copy(STORED / "delivered/approved/bvh/sh010_t02.bvh", "old_ana.bvh")
    assert run("bake sc.json -o old.glb --per-character") == run("bake sc.json -o old.bvh --per-character") == 0
    assert run("gait fit amble.csv --to lib --name errand") == 0
    assert "amble.csv" in Path("lib/catalogue/gaits/errand.yaml").read_text()


def test_the_python_api_keeps_a_shot_off_its_own_inputs():
    shot, before = animatricks.bake(animatricks.load_scene("scene.yaml")), contents()
    with pytest.raises(InputError, match=INPUT):
        animatricks.export(shot, "marta.glb")
    assert contents() == before


@pytest.mark.parametrize(
    "line, file", [("loader", "load_shot.py"), ("gait fit amble.csv --to lib", "*/*/*/amble.yaml")]
)
def test_a_file_of_ours_is_replaced_until_somebody_edits_it(line, file):
    [path] = Path().glob(file)
    path.unlink()
    assert run(line) == run(line) == 0
    path.write_text(edited := "# tuned for sh010\n" + path.read_text())
    assert run(line) == 2 and path.read_text() == edited


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_marking_a_clip_keeps_its_comments_and_its_line_ends(line_end):
    entry = Path("lib/catalogue/clips/greeting.clip.yaml")
    text = "# from the second shoot\n" + entry.read_text().replace("  peak: 1.2", "  # ask Ana\n  peak: 1.2s  # or 1.3")
    text = text.replace("words: [takes]", "words: [takes]  # more later")
    entry.write_bytes(text.replace("\n", line_end).encode())
    assert run("catalogue mark greeting down=2s --to lib") == 0
    assert entry.read_bytes() == f"{text}  down: 2.0\n".replace("\n", line_end).encode()
    assert run("catalogue mark greeting --remove peak --to lib") == run("catalogue measure greeting --to lib") == 0
    assert entry.read_text().count("#") == text.count("#") and "peak" not in entry.read_text()


def test_a_pose_takes_the_place_of_no_other_clip(tmp_path):
    posed, before = posing.solve(watching(tmp_path).performers["ann"], {}), contents()
    for name, library, cause in [("stand", "lib", "stock"), ("greeting", "lib", "already"), ("hand_up", "new", "lib")]:
        with pytest.raises(InputError, match=cause):
            posing.save(posed, Path(library), name, [Path("lib")])
    assert contents() == before
    assert posing.save(posed, Path("lib"), "hand_up") == posing.save(posed, Path("lib"), "hand_up")  # its own may go
