import json

import numpy as np

from animatricks import cli, formats
from tests.pipeline.shots import entity
from tests.support import PROJECT

SCENE = str(PROJECT / "examples/pyhop/scene.yaml")


def test_the_python_domain_bakes_a_shot(tmp_path):
    assert cli.main(["bake", SCENE, "-o", str(tmp_path / "tidy.glb"), "--allow-python"]) == 0
    actions = json.loads((tmp_path / "tidy.json").read_text("utf-8"))["actions"]
    put = [action["args"] for action in actions if action["action"] == "put-down"]
    assert put == [["book1", "shelf1"], ["folder1", "shelf1"]]
    shot = formats.read_shot(tmp_path / "tidy.glb")
    for name, home in (("book1", "shelf1"), ("folder1", "shelf1"), ("cup1", "table1")):
        assert np.linalg.norm((entity(shot, name).position[:, -1:] - entity(shot, home).position)[::2]) < 0.9


def test_without_the_flag_it_is_refused_and_the_flag_is_named(tmp_path, capsys):
    assert cli.main(["bake", SCENE, "-o", str(tmp_path / "tidy.glb")]) == 2
    error = capsys.readouterr().err.split("error: ")[1]
    assert all(word in error for word in ("scene.yaml:", "'tidy'", "tidy.py", "--allow-python"))
    assert not list(tmp_path.iterdir())
