"""Several runs, and several scenes, that deliver to one folder."""

from pathlib import Path

import pytest

from animatricks import cli
from tests.batch.test_batch import batch, manifest, write, written

SCENE = "fps: 6\nduration: 1s\ncharacters: {ana: {}}\n"


@pytest.fixture(autouse=True)
def _two_episodes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("ep1/office.yaml", SCENE)
    write("ep2/office.yaml", SCENE.replace("ana", "ben"))


@pytest.mark.thorough
def test_a_scene_of_the_same_name_is_delivered_beside_the_first_and_the_manifest_has_both():
    batch("ep1/office.yaml")
    first = written()
    assert batch("ep2/office.yaml") == {("ep2/office.yaml", None): "done", ("ep1/office.yaml", None): "kept"}
    assert written().items() > first.items()
    assert {path for job in manifest() for path in job["outputs"]} == written().keys()
    assert set(batch("ep1/office.yaml", "ep2/office.yaml").values()) == {"cached"}


@pytest.mark.thorough
def test_a_template_that_leads_to_another_scenes_files_is_refused(capsys):
    batch("ep1/office.yaml", "--name", "{shot}")
    first = written()
    batch("ep2/office.yaml", "--name", "{shot}", status=1)
    assert "delivered from another scene, ep1/office.yaml" in capsys.readouterr().err and written() == first


@pytest.mark.thorough
def test_a_project_that_was_moved_goes_on_with_its_own_files():
    batch("ep1/office.yaml")
    first = written()
    Path("ep1").rename("pilot")
    batch("pilot/office.yaml")
    assert written() == first and len(manifest()) == 1


@pytest.mark.thorough
def test_a_delivery_that_was_altered_is_kept_aside(capsys):
    batch("ep1/office.yaml")
    first = written()
    Path("out/office/glb/all_t01.glb").write_bytes(b"touched up")
    batch("ep1/office.yaml")
    [copy] = Path("out/.altered").glob("*/all_t01.glb")
    assert copy.read_bytes() == b"touched up" and str(copy) in capsys.readouterr().err and written() == first


@pytest.mark.parametrize("asked", [["--takes", "3"], ["--take", "3"]], ids=" ".join)
@pytest.mark.thorough
def test_a_wholly_locked_scene_is_delivered_once_as_the_take_that_was_approved(asked, capsys):
    assert cli.main(["approve", "ep1/office.yaml", "--take", "2"]) == 0
    for status in ("done", "cached"):
        batch("ep1/office.yaml", *asked)
        assert [(job["take"], job["status"]) for job in manifest()] == [(2, status)]
        assert written().keys() == {"office/glb/all_t02.glb", "office/glb/all_t02.json"}
        assert "this is take 2 as approved, and not take 3" in capsys.readouterr().err
