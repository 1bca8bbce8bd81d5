import warnings
from dataclasses import replace

import pytest

from animatricks.errors import AnimatricksWarning
from animatricks.formats import read_clip
from animatricks.formats.bvh.pace import looks_slowed
from animatricks.model.skeleton import Curves
from tests.support import shared


def test_a_false_rate_gives_a_warning_until_it_is_overridden():
    path = shared("data/mocap/cmu/18_01.bvh")
    with pytest.warns(AnimatricksWarning, match="30 frames a second this looks like slow motion"):
        read_clip(path)
    with warnings.catch_warnings(action="error"):
        assert read_clip(path, fps=120).times[-1] == pytest.approx(302 / 120)


@pytest.mark.parametrize("name", ["02_01", "07_04", "12_01"])
def test_a_walk_is_slowed_at_a_quarter_of_its_rate_and_not_when_it_is_thinned_to_that_rate(name):
    clip = read_clip(shared(f"data/mocap/cmu/{name}.bvh"))
    thinned = Curves(*({key: keys[..., ::4] for key, keys in held.items()} for held in vars(clip.curves).values()))
    assert looks_slowed(replace(clip, times=clip.times * 4))
    assert not looks_slowed(replace(clip, times=clip.times[::4], curves=thinned))


def test_standing_about_is_not_slow_motion():
    clip = read_clip(shared("data/mocap/cmu/111_37.bvh"))
    assert not looks_slowed(replace(clip, times=clip.times * 4))
