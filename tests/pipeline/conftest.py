import pytest

import animatricks
from tests.support import PROJECT


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """The demo's Shot, and the .glb that it was written to."""
    shot = animatricks.bake(animatricks.load_scene(PROJECT / "scenes/office.yaml"))
    path = tmp_path_factory.mktemp("demo") / "office.glb"
    animatricks.export(shot, path)
    return shot, path
