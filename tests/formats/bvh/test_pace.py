import warnings
from dataclasses import replace

import numpy as np
import pytest

from animatricks.core.errors import AnimatricksWarning
from animatricks.core.model.skeleton import Curves
from animatricks.formats import read_clip
from animatricks.formats.bvh.pace import looks_slowed
from tests.rigging.rigs import figure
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


def hopping(folder, stated):
    """Three seconds at 120 frames a second, of flights of 0.4 s under real gravity between rests of 0.2 s."""
    skeleton = figure(without=("Thumb", "Index", "Middle", "Little")).skeleton

    def joint(node):
        offset = " ".join(map(str, skeleton.translations[:, node] * (node > 1)))
        below = "".join(joint(child) for child, parent in enumerate(skeleton.parents) if parent == node)
        word, channels = ("ROOT", "3 Xposition Yposition Zposition") if node == 1 else ("JOINT", "0")
        return f"{word} {skeleton.names[node]}\n{{\nOFFSET {offset}\nCHANNELS {channels}\n{below}}}\n"

    aloft = (np.arange(360) / 120 % 0.6).clip(0, 0.4)
    rows = "".join(f"0 {1 + 4.9 * t * (0.4 - t):.5f} 0\n" for t in aloft)
    (folder / "hops.bvh").write_text(f"HIERARCHY\n{joint(1)}MOTION\nFrames: 360\nFrame Time: {1 / stated:.7f}\n{rows}")
    return folder / "hops.bvh"


@pytest.mark.parametrize("stated", [30, 60])
def test_a_body_that_falls_too_slowly_gives_a_warning(tmp_path, stated):
    with pytest.warns(AnimatricksWarning, match=f"{stated} frames a second this looks like slow motion"):
        read_clip(hopping(tmp_path, stated))
    with warnings.catch_warnings(action="error"):
        read_clip(hopping(tmp_path, 120))


@pytest.mark.parametrize("name", ["02_01", "07_04", "07_12", "09_01", "02_04"])
def test_a_walk_a_run_or_a_jump_is_slowed_at_half_its_rate(name):
    clip = read_clip(shared(f"data/mocap/cmu/{name}.bvh"))
    assert looks_slowed(replace(clip, times=clip.times * 2))
    assert not looks_slowed(clip)
