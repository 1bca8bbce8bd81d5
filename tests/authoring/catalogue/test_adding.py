import shutil
import subprocess
import sys
import time

import pytest
import yaml

from animatricks import formats
from animatricks.authoring.catalogue.descriptions import describe, read_descriptions
from animatricks.authoring.catalogue.opened import Catalogue
from animatricks.core.errors import InputError
from tests.support import shared, unavailable


def entry(library, name):
    return yaml.safe_load((library / f"catalogue/clips/{name}.clip.yaml").read_text("utf-8"))


def names(library):
    return sorted(path.name.removesuffix(".clip.yaml") for path in library.glob("catalogue/clips/*.clip.yaml"))


def contents(folder):
    return {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in folder.rglob("*") if path.is_file()}


@pytest.mark.thorough
def test_one_command_registers_all_the_shared_motion_and_a_second_changes_nothing(run, tmp_path):
    first = run("add", shared("data"), "--to", tmp_path, "--json")
    before, second = contents(tmp_path), run("add", shared("data"), "--to", tmp_path, "--json")
    assert contents(tmp_path) == before
    assert {each["result"] for each in first} == {"added", "still"}
    assert {each["result"] for each in second} == {"known", "still"}
    files = [path for path in shared("data").rglob("*") if path.suffix in (".bvh", ".glb", ".gltf", ".vrm", ".fbx")]
    assert {each["file"] for each in first} == set(map(str, files))
    assert len(names(tmp_path)) == sum(len(formats.clip_names(path)) for path in files if path.suffix != ".fbx") + 31
    animals = {name for name in names(tmp_path) if entry(tmp_path, name)["measured"]["body"] == "quadruped"}
    assert animals == {name for name in names(tmp_path) if any(x in name for x in ("dog", "fox", "horse"))}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("02_01", {"gait": "walk", "speed": pytest.approx(1.18, abs=0.1), "travel": pytest.approx(3.3, abs=0.3)}),
        ("09_01", {"gait": "run", "loops": False, "seconds": pytest.approx(1.23, abs=0.02)}),
        ("111_37", {"hand": "right", "travel": 0, "starts": "standing", "ends": "standing"}),
        ("ual.Sitting_Enter", {"starts": "standing", "ends": "seated", "loops": False}),
        ("ual.Sitting_Talking_Loop", {"starts": "seated", "loops": True, "seam": pytest.approx(0, abs=0.5)}),
        ("ual.Walk_Loop", {"gait": "walk", "loops": True, "speed": pytest.approx(1.05, abs=0.15)}),
        ("ual.PickUp_Table", {"hand": "left"}),
        ("ual.Death01", {"ends": "lying"}),
        ("dog_quad_walkrun_007", {"body": "quadruped", "speed": pytest.approx(2.2, abs=0.5)}),
    ],
)
def test_a_clip_is_measured_with_no_tagging(filled, name, expected):
    measured = entry(filled, name)["measured"]
    assert {key: measured.get(key) for key in expected} == expected


def test_feet_take_turns_in_a_walk_and_only_what_moves_is_listed(filled):
    contacts = entry(filled, "02_01")["measured"]["contacts"]
    (_, left, _), (_, right, *_) = contacts["leftFoot"], contacts["rightFoot"]
    assert left[1] - left[0] == pytest.approx(0.67 * 1.1, abs=0.1)
    assert left[0] - right[0] == pytest.approx(0.55, abs=0.08)
    moves = entry(filled, "ual.Sitting_Talking_Loop")["measured"]["moves"]
    assert {"left_arm", "right_arm"} <= set(moves)
    assert not {"left_leg", "right_leg"} & set(moves)
    assert len(entry(filled, "dog_quad_walkrun_007")["measured"]["contacts"]) == 4


def test_an_animals_clip_is_measured_with_the_edits_in_its_entry(run, library):
    name = "dog_quad_walkrun_007"
    before, path = entry(library, name)["measured"], library / f"catalogue/clips/{name}.clip.yaml"
    path.write_text(path.read_text() + "speed: 2\n")
    run("measure", name, "--in", library)
    after = entry(library, name)["measured"]
    assert (after["seconds"], after["travel"]) == pytest.approx((before["seconds"] / 2, before["travel"]), abs=0.01)


def test_a_false_frame_rate_is_warned_of_until_the_entry_corrects_it(run, takes, tmp_path):
    library = tmp_path / "library"
    assert "slow motion" in run("add", takes({"meet.bvh": "18_01"}), "--to", library)
    path = library / "catalogue/clips/meet.clip.yaml"
    path.write_text(path.read_text() + "fps: 120\n")
    assert run("measure", "meet", "--in", library) == "meet: updated\n"
    assert entry(library, "meet")["measured"]["seconds"] == pytest.approx(2.5, abs=0.03)


def test_one_motion_on_another_skeleton_or_with_root_motion_is_flagged(filled):
    flagged = {name: twin for name in names(filled) if (twin := entry(filled, name).get("duplicate_of"))}
    assert flagged == {"02_01_daz": "02_01", "ual.Roll_RM": "ual.Roll"}


def test_it_goes_on_past_bad_files_and_adds_nothing_twice(run, takes, tmp_path):
    folder = takes({"a/run.bvh": "09_01", "b/run.bvh": "02_03", "c/again.bvh": "09_01", "Café/stand.bvh": "16_26"})
    again = folder / "c/again.bvh"
    again.write_bytes(again.read_bytes().replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"))
    (folder / "a/broken.bvh").write_text("HIERARCHY\nROOT Hips\n{\n")
    (folder / "a/empty.glb").touch()
    (folder / "a/LICENSE.txt").write_text("# Studio licence 2\n\nAll ours.")
    said = run("add", folder, "--to", tmp_path / "library", status=2)
    assert all(part in said for part in ("broken.bvh", "empty.glb", "a duplicate of run", "3 added", "Adding: 6/6"))
    assert names(tmp_path / "library") == ["Café_stand", "b_run", "run"]  # stock has a `stand`
    found = entry(tmp_path / "library", "run")
    assert (found["source"], found["licence"]) == ("takes/a/run.bvh", "Studio licence 2 (LICENSE.txt)")
    assert entry(tmp_path / "library", "b_run")["licence"] == "not stated"


def test_a_later_run_fills_blanks_and_keeps_what_was_typed(run, takes, tmp_path):
    folder, library = takes({"one.bvh": "09_01", "two.bvh": "02_03"}), tmp_path / "library"
    run("add", folder, "--to", library)
    typed = library / "catalogue/clips/one.clip.yaml"
    typed.write_text("# checked\n" + typed.read_text() + "about: my words\n")
    (tmp_path / "table.csv").write_text("clip,description\none,first\ntwo,second\n")
    run("add", folder, "--to", library, "--descriptions", tmp_path / "table.csv", "--licence", "CC0")
    assert [(entry(library, x)["about"], entry(library, x)["licence"]) for x in names(library)] == [
        ("my words", "CC0"),
        ("second", "CC0"),
    ]
    assert typed.read_text().startswith("# checked\n")


def test_a_library_survives_being_moved_and_losing_its_sources_and_its_index(run, takes, tmp_path):
    run("add", takes({"sprint.bvh": "09_01"}), "--to", tmp_path / "library")
    shutil.rmtree(tmp_path / "takes")
    moved = shutil.move(tmp_path / "library", tmp_path / "far" / "away")
    (moved / ".cache/index.sqlite").write_bytes(b"not a database" * 100)
    assert [hit["name"] for hit in run("find", "sprint", "--words", "--in", moved, "--json")] == ["sprint"]
    assert Catalogue(moved).clip("sprint").cycle


def test_a_linked_file_that_moved_is_found_again_and_one_that_changed_is_measured_again(run, takes, tmp_path):
    library = tmp_path / "library"
    run("add", takes({"take.bvh": "09_01"}), "--to", library, "--link")
    moved = shutil.move(tmp_path / "takes", tmp_path / "elsewhere")
    assert list(run("audit", "--in", library, "--json")["missing"]) == ["take"]
    run("add", moved, "--to", library, "--link")
    assert Catalogue(library).clip("take").duration == pytest.approx(1.23, abs=0.02)
    shutil.copy(shared("data/mocap/cmu/02_01.bvh"), moved / "take.bvh")
    run("add", moved, "--to", library, "--link")
    assert (names(library), entry(library, "take")["measured"]["gait"]) == (["take"], "walk")
    assert not (library / "sources").exists()


def test_two_branches_additions_merge_in_git(run, takes, tmp_path):
    if not shutil.which("git"):
        unavailable("needs git")
    folder, library = takes({"one.bvh": "09_01", "two.bvh": "02_03"}), tmp_path / "library"
    library.mkdir()

    def git(*words):
        settings = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
        return subprocess.run(["git", *settings, *words], cwd=library, check=True, capture_output=True).stdout

    git("init", "-b", "main")
    git("commit", "--allow-empty", "-m", "start")
    for name in ("one", "two"):
        git("checkout", "-b", name, "main")
        run("add", folder / f"{name}.bvh", "--to", library)
        git("add", ".")
        git("commit", "-m", name)
    git("merge", "one", "-m", "both")
    assert b".cache" not in git("ls-files")
    assert [hit["name"] for hit in run("find", "--in", library, "--json")] == ["one", "two"]


@pytest.mark.thorough
def test_a_killed_run_and_two_at_once_lose_nothing(run, takes, tmp_path):
    folder = takes({f"{name}.bvh": name for name in ("02_01", "02_03", "07_01", "07_12", "08_01", "09_01")})
    library = tmp_path / "library"
    command = [sys.executable, "-m", "animatricks", "catalogue", "add", folder, "--to", library]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as killed:
        while not names(library) and killed.poll() is None:
            time.sleep(0.005)
        killed.kill()
    assert all(entry(library, name)["measured"]["signature"] for name in names(library))
    both = [subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) for _ in range(2)]
    assert [each.wait() for each in both] == [0, 0]
    assert names(library) == sorted(path.stem for path in folder.iterdir())
    assert len(run("find", "--in", library, "--json")) == 6


@pytest.mark.parametrize(
    "data",
    [
        "id\tdescription\n02_01\twalk, café\n".encode(),
        'File Name,Description\r\n\r\n02_01.BVH,"walk, café"\r\n'.encode("utf-8-sig"),
        "Our takes\n\nDescription;Take;Notes\nwalk, café;02_01;\n".encode("cp1252"),
        "02_01\twalk, café\n02_02\trun\n".encode("utf-16"),
    ],
)
def test_a_table_of_descriptions_is_read_as_people_save_it(data, tmp_path):
    (tmp_path / "table").write_bytes(data)
    table = read_descriptions(tmp_path / "table")
    assert describe(table, tmp_path / "02_01.bvh", None).about == "walk, café"
    assert describe(table, tmp_path / "cmu_02_01_daz.fbx", None).about == "walk, café"
    assert describe(table, tmp_path / "102_01.bvh", None) is None


@pytest.mark.parametrize(
    ("text", "message"),
    [("id,description\na,one\na,two\n", r"table:3: 'a' is described twice"), ("id,description\na,b,c\n", "table:2")],
)
def test_an_ambiguous_table_is_refused_with_its_line(text, message, tmp_path):
    (tmp_path / "table").write_text(text)
    with pytest.raises(InputError, match=message):
        read_descriptions(tmp_path / "table")
