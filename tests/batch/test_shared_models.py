"""The models that a batch's USD shots share belong to every job that lists them."""

import shutil
from pathlib import Path

import pytest

from animatricks import cli
from tests.batch.test_batch import batch, manifest, written
from tests.hosts import in_usd

SCENE = "duration: 1s\nfps: 10\ncharacters: {ana: {}}\nshots: {a: {length: 0.5s}, b: {length: 0.5s}}\n"
BOTH = ["one.yaml", "two.yaml", "--format", "usdc,usda"]


pytestmark = pytest.mark.thorough


@pytest.fixture(scope="module")
def delivered(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder := tmp_path_factory.mktemp("shared"))
        Path("one.yaml").write_text(SCENE)
        Path("two.yaml").write_text(SCENE + "directives: {ana: wave}\n")
        batch(*BOTH)
    return folder


@pytest.fixture(autouse=True)
def _in_a_copy(delivered, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(delivered, tmp_path / "copy"))


def shared():
    return sorted(name for name in written() if name.startswith("usd_models/"))


def listed(job):
    return sorted(name for name in job["outputs"] if name.startswith("usd_models/"))


def test_every_job_of_every_scene_lists_the_same_layers_and_bake_writes_the_same_bytes():
    assert len(shared()) == 3  # the figure's geometry, its look, and the floor
    assert [listed(job) for job in manifest()] == [shared()] * 8
    assert in_usd("out/two/usda/b_t01.usda", [1001])["vertices"].shape[1] > 1000
    words = "bake two.yaml --shot b -o own/two/usdc/b_t01.usdc --models own/usd_models"
    assert cli.main(words.split()) == 0
    assert written("own").items() <= written().items()


def test_a_deleted_or_altered_layer_is_written_again_and_other_scenes_keep_it():
    before, (gone, altered, _) = written(), (Path("out", name) for name in shared())
    gone.unlink()
    altered.write_bytes(b"a modeller's work")
    batch(*BOTH)
    assert written() == before
    assert [path.read_bytes() for path in Path("out/.altered").rglob("*.usdc")] == [b"a modeller's work"]
    assert set(batch("one.yaml", "--format", "usdc,usda").values()) == {"cached", "kept"}
    assert [listed(job) for job in manifest()] == [shared()] * 8
    shutil.rmtree("out/two")
    assert {scene for scene, _ in batch("one.yaml", "--format", "usdc,usda")} == {"one.yaml"}


def test_they_stay_inside_the_batchs_folder(capsys):
    assert cli.main(["batch", *BOTH, "-o", "out", "--models", "elsewhere"]) == 2
    assert "outside it" in capsys.readouterr().err and not Path("elsewhere").exists()
