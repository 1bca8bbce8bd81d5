"""`[1,5, 2]` is a place on the floor to one reader, and 5 m above it to another."""

import pytest

import animatricks
from animatricks.core.errors import InputError
from tests.pipeline.shots import write_project


def load(folder, text):
    return animatricks.load_scene(write_project(folder, {"scene.yaml": "fps: 24\n" + text}))


@pytest.mark.parametrize("place", ["[1,5, 2]", "[2, -1,5]"])
@pytest.mark.parametrize(
    "text", ["locations: {door: @}", "objects: {a: {type: desk, at: @}}", "characters: {a: {at: @}}"]
)
def test_a_place_that_reads_in_two_ways_is_refused(tmp_path, text, place):
    with pytest.raises(InputError, match=r"(?s)scene\.yaml:2.*1,5' could be two numbers.*Write -?1\.5"):
        load(tmp_path, text.replace("@", place))


@pytest.mark.parametrize("place", ["[1,0, 2]", "[1,0,2]", "[1,2]"])
def test_one_that_reads_in_one_way_is_not(tmp_path, place):
    assert load(tmp_path, f"locations: {{door: {place}}}").locations["door"].position == (1, 0, 2)


def test_a_librarys_place_is_read_alike(tmp_path):
    place = "places: {yard: {bay: {size: [2, 2], people: 1, objects: {}}, scene: {locations: {door: [right, 1,5]}}}}"
    write_project(tmp_path, {"lib/catalogue/a.yaml": place})
    with pytest.raises(InputError, match="'1,5' could be two numbers"):
        load(tmp_path, "use: [lib]\nplace: yard\ncharacters: {ana: {}}")
