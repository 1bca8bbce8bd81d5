"""`catalogue learn`: what it stores, what it refuses, and that nothing is lost."""

import io
import json
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest

import animatricks
from animatricks import cli
from animatricks.authoring.catalogue import motion_files
from animatricks.authoring.learning import captures_of, read_takes, save_learnt
from animatricks.batch.cache import listing
from animatricks.core import files
from animatricks.core.errors import InputError
from animatricks.core.layout import stock_folder
from animatricks.core.model.fit import Fit
from animatricks.library import captures_file, load_library, read_captures, read_fit
from animatricks.library.captures import stacked_captures
from tests.support import shared

TAKES, INDEX = Path("lib/catalogue/learnt/takes.npz"), Path("lib/catalogue/learnt/takes.json")
FIT = Fit({"mean": np.array([[0.5, -1.25]])}, 3, {"mean": ("x", "y")})


@pytest.fixture(scope="module")
def shoot(tmp_path_factory):
    """Two takes of standing about, made by the product itself."""
    folder = tmp_path_factory.mktemp("shoot")
    for seed in (1, 2):
        scene = {"seed": seed, "duration": "2s", "characters": {"ana": {}}}
        (path := folder / "scene.json").write_text(json.dumps(scene))
        animatricks.export(animatricks.bake(animatricks.load_scene(path)), folder / f"out{seed}/take.bvh")
        (folder / "takes").mkdir(exist_ok=True)
        shutil.copy(next(folder.glob(f"out{seed}/*.bvh")), folder / f"takes/take_{seed}.bvh")
    return folder / "takes"


@pytest.fixture(autouse=True)
def _beside_the_takes(shoot, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(shoot, "takes")


def learn(line):
    return cli.main(["catalogue", "learn", *line.split()])


def learnt(library="lib"):
    return {path.name: path.read_bytes() for path in Path(library, "catalogue/learnt").iterdir()}


def takes_in(*paths):
    return list(read_takes(motion_files([Path(path) for path in paths], Path("lib")), {}, pytest.fail))


def test_the_same_takes_give_the_same_bytes_wherever_they_lie(capsys):
    assert learn("takes --to lib") == 0
    assert "plays standing idle" in capsys.readouterr().out
    Path("takes").rename("moved")
    assert learn("moved/take_2.bvh moved/take_1.bvh --to other") == 0
    assert learnt() == learnt("other") and b"moved" not in learnt()["takes.json"]
    assert {each.name for each in read_captures(TAKES)} == {"take_1.bvh", "take_2.bvh"}


def test_stored_takes_come_back_within_a_twentieth_of_a_degree():
    before = captures_of(takes_in("takes/take_1.bvh"))
    Path("takes.npz").write_bytes(captures_file(before, ["ours"]))
    [after] = read_captures(Path("takes.npz"))
    for name, value in vars(before[0]).items():
        if isinstance(value, np.ndarray):
            np.testing.assert_allclose(getattr(after, name), value, atol=np.radians(0.05))
        else:
            assert getattr(after, name) == value


def test_relearning_forgets_no_take_unless_told_to(capsys):
    assert learn("takes/take_1.bvh --to lib") == 0
    before = learnt()
    Path("takes/take_1.bvh").rename("renamed.bvh")
    Path("takes/take_2.bvh").rename("takes/take_1.bvh")  # another take, under the old one's name
    assert learn("takes --to lib") == 2
    assert "take_1.bvh" in (message := capsys.readouterr().err) and "--replace" in message
    assert learnt() == before
    assert learn("takes renamed.bvh --to lib") == 0 and len(read_captures(TAKES)) == 2
    assert learn("takes --to lib --replace") == 0 and len(read_captures(TAKES)) == 1


def test_a_fit_of_other_takes_goes_but_one_that_was_edited_stays():
    takes, folder = takes_in("takes/take_1.bvh"), TAKES.parent
    save_learnt(Path("lib"), {"stale": FIT, "tuned": FIT}, [], takes, ["ours"])
    np.testing.assert_array_equal(read_fit(folder / "stale.fit.json").figures["mean"], FIT.figures["mean"])
    (tuned := folder / "tuned.fit.json").write_text(edited := tuned.read_text().replace("0.5", "0.6"))
    with pytest.raises(InputError, match="changed since"):
        save_learnt(Path("lib"), {"tuned": FIT}, [], takes, [])
    save_learnt(Path("lib"), {"new": FIT}, [], takes, [])
    assert learnt().keys() == {"takes.json", "tuned.fit.json", "new.fit.json"} and tuned.read_text() == edited


def test_a_file_that_cannot_be_written_leaves_all_the_others_as_they_were(capsys):
    assert learn("takes/take_1.bvh --to lib") == 0
    before = learnt()
    INDEX.chmod(0o444)
    assert learn("takes --to lib") == 2 and "read-only" in capsys.readouterr().err
    assert learnt() == before


@pytest.mark.parametrize(
    "line, cause",
    [
        ("nowhere --to lib", "no file or folder"),
        ("empty --to lib", "no take of a person"),
        ("junk.bvh --to lib", "left out"),
        ("takes --to junk.bvh", "not a library"),
        ("takes --to lib/catalogue", "part of a library"),
        ("takes --to lib --descriptions missing.tsv", "no file"),
        ("cheering.bvh --to lib", "catalogue add"),
    ],
)
def test_bad_input_is_explained_and_writes_nothing(line, cause, capsys):
    Path("empty").mkdir()
    Path("junk.bvh").write_text("HIERARCHY\nROOT")
    shutil.copy("takes/take_1.bvh", "cheering.bvh")
    assert learn(line) == 2 and cause in capsys.readouterr().err
    assert not Path("lib").exists()


def test_the_stock_library_is_never_learnt_into(capsys):
    assert cli.main(["catalogue", "learn", "nowhere", "--to", str(stock_folder())]) == 2
    assert "stock library" in capsys.readouterr().err


@pytest.mark.parametrize("text", ["{", '{"format": 2, "takes": []}'])
def test_an_index_that_cannot_be_read_is_replaced_only_on_request(text, capsys):
    INDEX.parent.mkdir(parents=True)
    INDEX.write_text(text)
    assert learn("takes/take_1.bvh --to lib") == 2 and "later version" in capsys.readouterr().err
    assert learn("takes/take_1.bvh --to lib --replace") == 0


def rezipped(data, name, change):
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(result := io.BytesIO(), "w") as new:
        for each in old.namelist():
            new.writestr(each, change(old.read(each)) if each == name else old.read(each))
    return result.getvalue()


def test_damaged_and_later_takes_are_explained():
    data = captures_file(captures_of(takes_in("takes/take_1.bvh")), [])
    np.save(small := io.BytesIO(), np.zeros((3, 9), np.int16))
    damaged = [b"", data[: len(data) // 2], data[:900] + bytes(40) + data[940:]]
    damaged += [rezipped(data, "0.npy", lambda _, table=x: table) for x in (b"", b"\x93NUMPY", small.getvalue())]
    changes = [(b'"hips"', b'"tail1"'), (b"standing idle", b"flying"), (b'"takes"', b'"cakes"')]
    damaged += [rezipped(data, "header.json", lambda text, change=x: text.replace(*change)) for x in changes]
    later = rezipped(data, "header.json", lambda text: text.replace(b'"format": 1', b'"format": 2'))
    for contents, cause in [*((each, "damaged") for each in damaged), (later, "in format 2")]:
        (path := Path("takes.npz")).write_bytes(contents)
        with pytest.raises(InputError, match=cause) as refusal:
            read_captures(path)
        assert refusal.value.source.file == str(path)


@pytest.mark.parametrize(
    "text, cause",
    [
        ("[", "damaged"),
        ('{"format": 2, "takes": 3, "figures": {}}', "in format 2"),
        ('{"format": 1, "figures": {}}', "takes"),
        *(
            (f'{{"format": 1, "takes": 3, "figures": {{"a": {x}}}}}', "no table")
            for x in ("[[1], 2]", "null", "1e99", "{}")
        ),
    ],
)
def test_damaged_and_later_fits_are_explained(text, cause):
    Path("walk.fit.json").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_fit(Path("walk.fit.json"))


def test_a_later_librarys_takes_override_those_of_their_kind():
    paths = [Path(f"{number}.npz") for number in (1, 2)]
    for number, path in enumerate(paths, 1):
        path.write_bytes(captures_file(captures_of(takes_in(f"takes/take_{number}.bvh")), []))
    assert [each.name for each in stacked_captures(paths)] == ["take_2.bvh"]


def test_a_batch_notices_what_a_library_learns():
    TAKES.parent.mkdir(parents=True)
    with files.tracing() as read:
        load_library([Path("lib")])
    assert read[str(TAKES.resolve())] is None  # so a bake is done again once the file is there
    before = listing(Path("lib"), ())
    (TAKES.parent / "walk.fit.json").write_text("{}")
    assert listing(Path("lib"), ()) != before


@pytest.mark.thorough
def test_takes_are_sorted_by_their_motion_whatever_they_are_called():
    expected = {
        "m_idle_breathe_02": ("standing idle", ""),
        "f_sit_chair_idle_cough": ("seated idle", ""),
        "m_walk_neutral": ("walk", ""),
        "m_walk_drunk": ("walk", "odd"),
        "f_run_neutral": ("run", ""),
        "m_run_start": ("run", ""),
        "f_walk_start": ("start", ""),
        "m_walk_stop": ("stop", ""),
        "m_turn_left_90": ("turn", ""),
        "m_sit_down_chair_02": ("sitting down", ""),
        "m_sit_stand_up_chair_left": ("standing up", ""),
        **dict.fromkeys(("m_cheer_05", "m_dancing_neutral", "m_crouch_idle", "m_wave_02")),
    }
    Path("unnamed").mkdir()
    for number, name in enumerate(expected):
        shutil.copy(shared(f"corpus/rocketbox/{name}.bvh"), f"unnamed/{number}.bvh")
    found = {each.name: (each.kind, each.manner) for each in captures_of(takes_in("unnamed"))}
    assert {name: found.get(f"{number}.bvh") for number, name in enumerate(expected)} == expected
