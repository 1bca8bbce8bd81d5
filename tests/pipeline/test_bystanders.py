"""Glances at what happens nearby."""

import numpy as np
import pytest

from animatricks import Live, bake, load_scene
from animatricks.cli import main
from animatricks.core.model.shot import entity_matrices
from animatricks.pipeline import baking
from animatricks.pipeline.bystanders import glances_in
from animatricks.pipeline.choices import Choices
from animatricks.pipeline.performing import cast, locked_spans
from tests.layouts import write_scene
from tests.pipeline.shots import track
from tests.storeys import sheet, write_obj

ROW = {f"w{index}": {"at": [1.5 * index, 0]} for index in range(10)}  # all facing +Z
PASSING = {
    "locations": {"end": [16, 1.3]},
    "characters": ROW | {"walker": {"at": [-4, 1.3], "facing": 90}},
    "directives": {"walker": ["go to end"]},
}
PHONE = {
    "objects": {"desk1": {"type": "desk", "at": [3, 3]}, "phone1": {"type": "phone", "on": "desk1"}},
    "characters": {name: ROW[name] for name in list(ROW)[:5]},
}


def glances(folder, data, start=0.0, end=20.0):
    casting = cast(scene := load_scene(write_scene(data, folder)), Choices())
    found = glances_in(casting.staged, start, end, locked_spans(scene, casting.index))
    return {name: [span.drive for span in spans] for name, spans in found.items()}


def head_yaw(shot, name):
    entity = next(each for each in shot.entities if each.name == name)
    ahead = entity_matrices(entity)[entity.roles["head"], :, :3, 2]
    return np.degrees(np.arctan2(ahead[:, 0], ahead[:, 2]))


@pytest.mark.thorough
def test_some_glance_at_a_passer_by_briefly_and_one_after_another(tmp_path):
    found = glances(tmp_path, PASSING)
    assert 1 <= len(found) < len(ROW)
    assert all(len(own) == 1 and own[0].seconds < 2 for own in found.values())
    assert len({own[0].began for own in found.values()}) == len(found)
    for name, (glance,) in found.items():
        assert np.hypot(*np.subtract(glance.points[0][::2], ROW[name]["at"])) < 2.5


@pytest.mark.thorough
def test_glances_depend_neither_on_someone_far_off_nor_on_the_times_asked_for(tmp_path):
    found = glances(tmp_path, PASSING)
    stranger = {"characters": {"far": {"at": [40, 40]}} | PASSING["characters"]}
    assert glances(tmp_path, PASSING | stranger) == found
    name, (last,) = max(found.items(), key=lambda item: item[1][0].began)
    assert glances(tmp_path, PASSING, last.began + 1, last.began + 2)[name] == [last]


@pytest.mark.thorough
def test_nobody_glances_through_a_wall(tmp_path):
    wall = {"type": "wall", "at": [6, 0.65], "size": [18, 2.5, 0.1]}
    assert not glances(tmp_path, PASSING | {"objects": {"wall1": wall}})


@pytest.mark.thorough
def test_a_glance_turns_the_head_to_the_passer_by_and_changes_no_timing(tmp_path, monkeypatch):
    name, (glance,) = min(glances(tmp_path, PASSING).items(), key=lambda item: item[1][0].began)
    pair = {"characters": {x: PASSING["characters"][x] for x in (name, "walker")}}
    scene = load_scene(write_scene(PASSING | pair, tmp_path))
    shot, time = bake(scene), glance.began + glance.seconds - 0.1
    x, _, z = (np.interp(time, glance.times, axis) for axis in np.transpose(glance.points))
    bearing = np.degrees(np.arctan2(x - ROW[name]["at"][0], z))
    assert abs(head_yaw(shot, name)[round(time * shot.fps)] - 0.8 * bearing) < 15
    monkeypatch.setattr(baking, "glances_in", lambda *_: {})
    plain = bake(scene)
    assert plain.actions == shot.actions
    change = np.abs(head_yaw(shot, name) - head_yaw(plain, name))
    assert change.max() > 10
    assert change[: int((glance.began - 0.5) * shot.fps)].max() < 1e-3


@pytest.mark.thorough
def test_a_phone_that_rings_in_a_live_session_turns_heads_smoothly(tmp_path, monkeypatch):
    def played():
        live = Live(load_scene(write_scene(PHONE, tmp_path)))
        live.replay([(1.0, "phone1 rings.")])
        live.advance(3.0)
        return np.array([head_yaw(live.shot(), name) for name in PHONE["characters"]])

    heeding = played()
    monkeypatch.setattr(baking, "glances_in", lambda *_: {})
    change = heeding - played()
    assert np.abs(change).max() > 10
    assert np.abs(np.diff(change, 2)).max() < 2


@pytest.mark.thorough
def test_a_retaken_bystander_glances_alike_at_someone_who_is_locked(tmp_path):
    name = min(glances(tmp_path, PASSING))
    pair = PASSING | {"characters": {x: PASSING["characters"][x] for x in (name, "walker")}}
    before, path = glances(tmp_path, pair), str(write_scene(pair, tmp_path))
    assert main(["approve", path]) == main(["retake", path, name]) == 0
    assert glances(tmp_path, pair) == before != {}


@pytest.mark.thorough
def test_a_retaken_idler_leaves_the_same_room_for_a_neighbour_who_is_locked(tmp_path):
    pair = {"ana": {"at": [0, 0]}, "ben": {"at": [0.6, 0]}}
    path = str(write_scene({"fps": 2, "duration": "8s", "characters": pair}, tmp_path))
    before = track(bake(load_scene(path)), "ana", "head")
    assert main(["approve", path]) == main(["retake", path, "ana"]) == 0
    assert track(bake(load_scene(path)), "ana", "head") == pytest.approx(before, abs=1e-4)


def test_on_raised_ground_a_glance_is_at_the_height_of_a_head(tmp_path):
    write_obj(tmp_path / "terrace.obj", terrace=[sheet((-9, 2, -5), (-9, 2, 5), (20, 2, 5), (20, 2, -5))])
    found = glances(tmp_path, PASSING | {"ground": {"model": "terrace.obj"}})
    heights = [y for own in found.values() for glance in own for _, y, _ in glance.points]
    assert heights and heights == pytest.approx([3.5] * len(heights))
