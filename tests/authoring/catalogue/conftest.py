import json
import shutil

import pytest

from animatricks import cli
from tests.support import shared

QUATERNIUS = "data/characters/quaternius_ual/AnimationLibrary_Godot_Standard.gltf"
ANIMATIONS = ["Sitting_Enter", "Sitting_Exit", "Sitting_Talking_Loop", "Idle_Talking_Loop", "Walk_Loop"]
ANIMATIONS += ["PickUp_Table", "Interact", "Death01", "Roll", "Roll_RM"]


@pytest.fixture
def run(capsys):
    """Runs `animatricks catalogue`. Gives its JSON with --json, and otherwise all that it printed."""

    def catalogue(*words, status=0):
        capsys.readouterr()
        found = cli.main(["catalogue", *map(str, words)])
        printed = capsys.readouterr()
        assert found == status, printed.err
        return json.loads(printed.out) if "--json" in words else printed.out + printed.err

    return catalogue


@pytest.fixture
def takes(tmp_path):
    """Copies CMU takes into a folder, as {path: take}."""

    def copy(files):
        for name, take in files.items():
            (tmp_path / "takes" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(shared(f"data/mocap/cmu/{take}.bvh"), tmp_path / "takes" / name)
        return tmp_path / "takes"

    return copy


@pytest.fixture(scope="session")
def filled(tmp_path_factory):
    """Some of the Quaternius animations, as ual.NAME, and some captures of people and a dog."""
    folder, whole = tmp_path_factory.mktemp("filled"), shared(QUATERNIUS)
    document = json.loads(whole.read_text())
    document["animations"] = [each for each in document["animations"] if each["name"] in ANIMATIONS]
    (folder / "ual.gltf").write_text(json.dumps(document))
    shutil.copy(whole.with_suffix(".bin"), folder)
    captures = ["cmu/02_01", "cmu/09_01", "cmu/111_37", "cmu_variants/02_01_daz", "dog/dog_quad_walkrun_007"]
    paths = [folder / "ual.gltf", *(shared(f"data/mocap/{name}.bvh") for name in captures)]
    table = ["--descriptions", shared("data/index/cmu_index.tsv")]
    assert cli.main(["catalogue", "add", *map(str, [*paths, *table, "--to", folder / "library"])]) == 0
    return folder / "library"


@pytest.fixture
def library(filled, tmp_path):
    """A copy of that to change."""
    return shutil.copytree(filled, tmp_path / "library")
