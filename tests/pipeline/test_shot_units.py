"""A bare number in a shot could be frames or seconds."""

import pytest

from animatricks.core.errors import AnimatricksWarning, InputError
from tests.pipeline.shots import bake_text

SCENE = "characters: {ana: {}}\ndirectives: {ana: wait 2.5s}\n"


@pytest.mark.parametrize("duration", ["", "duration: 2.5s\n"])
def test_a_row_that_overruns_the_scene_is_refused(tmp_path, duration):
    table = {"cut.csv": "shot,start,duration,handles\nsh010,0,72,8\n"}
    with pytest.raises(InputError, match=r"ends at 72 s, and the scene at 2\.5 s") as refusal:
        bake_text(tmp_path, SCENE + duration + "shots: cut.csv", table)
    assert "72f for frames (2.4 s), or 72s for seconds" in refusal.value.remedy
    assert (refusal.value.source.file.endswith("cut.csv"), refusal.value.source.line) == (True, 2)


@pytest.mark.parametrize("shot", ["start: 24, length: 1s", "end: 48", "length: 48.0", "length: 1s, handles: 100"])
def test_so_is_any_such_key_in_a_scene(tmp_path, shot):
    with pytest.raises(InputError) as refusal:
        bake_text(tmp_path, SCENE + f"shots: {{a: {{{shot}}}}}")
    assert "could be frames or seconds" in refusal.value.remedy


def test_a_number_too_small_for_frames_is_seconds_with_a_warning(tmp_path):
    with pytest.warns(AnimatricksWarning, match="could be frames or seconds"):
        assert bake_text(tmp_path, SCENE + "shots: {a: {length: 3}}", shot="a").frames == 90


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("length", "frames"), [("72f", 72), ("9s", 270), ("2", 60)])
def test_a_unit_or_a_number_that_fits_needs_no_message(tmp_path, length, frames):
    shot = bake_text(tmp_path, SCENE + f"shots: {{a: {{length: {length}, handles: 8}}}}", shot="a")
    assert shot.frames == frames + 16


def test_a_heading_gives_its_column_a_unit(tmp_path):
    table = {"cut.csv": "shot,Start (frames),Duration (frames),handles (s)\nsh010,12,48,1\n"}
    window = bake_text(tmp_path, SCENE + "shots: cut.csv", table, shot="sh010").window
    assert (window.start, window.length, window.handles) == (12, 48, 30)
