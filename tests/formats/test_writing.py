import json
from dataclasses import replace

import numpy as np
import pytest

from animatricks.core.errors import AnimatricksError, AnimatricksWarning, InputError
from animatricks.core.model.shot import Shot, TimedAction
from animatricks.formats import check_output_path, read_shot, write_shot
from tests.formats.tiny import dancer, puppet

ACTION = TimedAction("Zoë", "Grab-One-Hand", ("folder1", np.float32(1.5)), 0.1 + 0.2, np.float32(4.1), 'take "it"')


@pytest.fixture
def shot():
    return Shot(30.0, 4, (dancer("Zoë", puppet(), 4),), (ACTION,))


def test_the_timeline_goes_beside_the_file(shot, tmp_path):
    write_shot(shot, tmp_path / "new" / "take.2.GLB")
    text = (tmp_path / "new" / "take.2.json").read_text("utf-8")
    assert '"fps": 30,' in text
    action = {"actor": "Zoë", "action": "grab-one-hand", "args": ["folder1", 1.5], "directive": 'take "it"'}
    head = {"format": 1, "fps": 30, "frames": 4, "start_frame": 0}
    assert json.loads(text) == head | {"actions": [action | {"start": 0.3, "end": 4.1}]}


def test_actions_are_read_back_when_the_timeline_is_there(shot, tmp_path):
    write_shot(shot, tmp_path / "a.glb")
    assert read_shot(tmp_path / "a.glb").actions == (replace(ACTION, action="grab-one-hand", start=0.3, end=4.1),)
    (tmp_path / "a.json").unlink()
    assert read_shot(tmp_path / "a.glb").actions == ()


@pytest.mark.parametrize("text", ["", "[1]", '{"format": 1, "frames": 99, "actions": []}'])
def test_a_wrong_timeline_is_only_a_warning(shot, tmp_path, text):
    write_shot(shot, tmp_path / "a.glb")
    (tmp_path / "a.json").write_text(text)
    with pytest.warns(AnimatricksWarning, match="without its actions"):
        assert read_shot(tmp_path / "a.glb").actions == ()


@pytest.mark.parametrize("name", ["out.abc", "out.json", "out", ""])
def test_other_paths_are_refused_with_what_is_supported(tmp_path, name):
    with pytest.raises(InputError, match=r"\.glb"):
        check_output_path(tmp_path / name)


def test_broken_motion_is_not_written(shot, tmp_path):
    with pytest.raises(AnimatricksError, match="4 keys for 5 frames"):
        write_shot(replace(shot, frames=5), tmp_path / "a.glb")
    shot.entities[0].curves.rotations[2][0, 3] = np.nan
    with pytest.raises(AnimatricksError, match=r"joint 'Spine\.001' of Zoë is not a number at frame 3"):
        write_shot(shot, tmp_path / "a.glb")
    assert list(tmp_path.iterdir()) == []
