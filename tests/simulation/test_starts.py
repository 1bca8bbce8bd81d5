"""Nobody starts inside anything."""

import itertools
import math
import warnings

import numpy as np
import pytest

import animatricks
from animatricks.core.errors import AnimatricksWarning
from animatricks.core.model.mesh import posed_vertices
from animatricks.core.model.shot import at_frames, entity_matrices
from tests.pipeline.shots import bake_text, entity, track

DESK = "duration: 0.1s\nobjects: {desk1: {type: desk, at: [0, 0]}}\n"


def outline(shot, name):
    """The corners of the floor under an entity's meshes at the first frame: lowest and highest (x, z)."""
    first = at_frames(entity(shot, name), [0])
    points = np.concatenate([posed_vertices(mesh, entity_matrices(first)[:, 0]) for mesh in first.model.meshes])
    return points[:, ::2].min(0), points[:, ::2].max(0)


def assert_apart(shot, *names):
    for one, other in itertools.combinations(names, 2):
        (low, high), (other_low, other_high) = outline(shot, one), outline(shot, other)
        assert (low > other_high).any() or (other_low > high).any(), (one, other)


def quietly(folder, text):
    with warnings.catch_warnings():
        warnings.simplefilter("error", AnimatricksWarning)
        return bake_text(folder, text)


def test_those_with_no_at_find_free_places_and_leave_a_given_one_alone(tmp_path):
    shot = quietly(tmp_path, DESK + "characters: {ana: {}, bo: {}, guests: {count: 2}, zoe: {at: [0, 0.7]}}")
    assert_apart(shot, "desk1", "ana", "bo", "guest1", "guest2", "zoe")
    assert math.dist(track(shot, "zoe", "hips")[0, ::2], (0, 0.7)) < 0.1


@pytest.mark.parametrize("at", ["[0.1, 0.1]", "mark"])
def test_an_at_inside_furniture_is_moved_with_a_warning(tmp_path, at):
    with pytest.warns(AnimatricksWarning, match=r"yaml:4.*ana would start inside desk1, and so starts 0\.\d\d m away"):
        shot = bake_text(tmp_path, DESK + f"locations: {{mark: [0.1, 0.1]}}\ncharacters: {{ana: {{at: {at}}}}}")
    assert_apart(shot, "desk1", "ana")


def test_an_at_on_somebody_is_moved_with_a_warning(tmp_path):
    with pytest.warns(AnimatricksWarning, match="bo would start on top of ana"):
        shot = bake_text(tmp_path, "duration: 0.1s\ncharacters: {ana: {at: [1, 1]}, bo: {at: [1, 1]}}")
    assert_apart(shot, "ana", "bo")


def test_a_long_body_keeps_its_head_out_of_a_wall(tmp_path):
    wall = "duration: 0.1s\nobjects: {wall1: {type: wall, at: [0, 0.9], size: [6, 2.5, 0.1]}}\n"
    with pytest.warns(AnimatricksWarning, match="star would start inside wall1"):
        shot = bake_text(tmp_path, wall + "characters: {star: {type: horse, at: [0, 0]}}")
    assert_apart(shot, "wall1", "star")


def test_a_hero_is_moved_out_of_furniture_and_of_another_hero(tmp_path):
    animatricks.export(bake_text(tmp_path, "duration: 0.1s\ncharacters: {lead: {}}"), tmp_path / "lead.glb")
    shot = quietly(tmp_path, DESK + "characters: {one: {animation: lead.glb}, two: {animation: lead.glb}}")
    (low, high), (one, two) = outline(shot, "desk1"), (track(shot, x, "hips")[0, ::2] for x in ("one", "two"))
    assert all(((hips < low - 0.2) | (hips > high + 0.2)).any() for hips in (one, two))
    assert math.dist(one, two) > 0.5


def test_neither_going_back_nor_a_location_leads_into_furniture(tmp_path):
    shot = bake_text(
        tmp_path,
        """
        objects: {desk1: {type: desk, at: [0, 0]}}
        locations: {out: [0, 2], mark: [0.5, 0]}
        characters: {ana: {}}
        directives: {ana: [go to out, go back, go to mark]}
        """,
    )
    low, high = outline(shot, "desk1")
    hips = track(shot, "ana", "hips")[:, ::2]
    assert ((hips < low - 0.1) | (hips > high + 0.1)).any(1).all()
