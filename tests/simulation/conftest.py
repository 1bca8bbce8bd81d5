import textwrap

import pytest

from animatricks import load_scene
from animatricks.simulation.opening.repertoire import load_repertoire
from animatricks.simulation.scheduler import stage
from tests.pipeline.shots import write_project


@pytest.fixture
def run_scene(tmp_path):
    """Stages YAML, or prose that has header lines, without sampling it."""

    def run(text, files=None, seed=0):
        name = "scene.txt" if "People:" in text else "scene.yaml"
        write_project(tmp_path, {name: textwrap.dedent(text), **(files or {})})
        scene = load_scene(tmp_path / name)
        return stage(scene, load_repertoire(scene, False), seed, 1)

    return run
