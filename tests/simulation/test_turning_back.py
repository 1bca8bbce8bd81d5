"""Changes of posture and swings that are interrupted part of the way."""

import numpy as np
import pytest

import animatricks
from animatricks.cli import main
from animatricks.core.model.shot import entity_matrices, joint_path
from tests.pipeline.shots import bake_text, done, entity, frame_at, track, write_project
from tests.pipeline.test_attachments import LIBRARY, path
from tests.pipeline.test_live import play, poses
from tests.simulation.paths import actions
from tests.simulation.test_breaking import joints, names, scene
from tests.yardstick import faults_in

AT_THE_DESK = "{Ana: {at: [-1.5, 3]}}"
SWING = "  swing1: {type: swing-bench, at: [0, 0]}\n"
RIDERS = "{Ana: {at: swing1}, Ben: {at: swing1}}"


def called(text, time, who="Ana"):
    return f"{text} At {time:.2f} seconds the phone rings. When the phone rings, {who} goes to a."


def jolt(shot, name, start, end):
    """The most metres by which a frame's step differs from the one before."""
    frames = slice(frame_at(shot, start), frame_at(shot, end))
    return max(np.abs(np.diff(track(shot, name, x)[frames], 2, axis=0)).max() for x in ("hips", "head"))


def test_kneeling_down_turns_back_and_is_taken_up_again(run_scene):
    whole, staged = (run_scene(scene(text)) for text in ("Ana kneels.", called("Ana kneels.", 0.8)))
    assert names(staged) == ["standing-to-kneeling!", "walk", "standing-to-kneeling"]
    first = actions(staged, "Ana")[0]
    *_, change, undoing = (x for x in staged.performances["Ana"].deltas if x.time < first.end and x.added != x.deleted)
    assert (set(undoing.added), set(undoing.deleted)) == (set(change.deleted), set(change.added))
    times = np.array([0.0, 0.3, 0.7, 1.2, 1.8, first.end - 0.3])
    cut = joints(staged, times)
    assert np.abs(cut - joints(whole, times))[..., :3].max() < 1e-3
    heights = cut[:, 1].max(0)
    assert heights[3] + 0.05 < heights[4]  # on the way up within a second
    feet = cut[cut[:, 1, 0] < 0.15]
    assert np.abs(feet[..., -1] - feet[..., 0]).max() < 0.01
    assert heights[-1] == pytest.approx(heights[0], abs=0.02)


@pytest.mark.parametrize(
    ("cast", "text", "time"),
    [("{Ana: {at: [0, 0], posture: kneeling}}", "Ana stands up.", 0.4), ("{Ana: {at: [0, 0]}}", "Ana crouches.", 0.9)],
)
def test_a_change_that_leads_the_wanted_way_or_is_nearly_done_is_finished(run_scene, cast, text, time):
    first = actions(run_scene(scene(called(text, time), cast)), "Ana")[0]
    assert first.start < time < first.end
    assert not first.interrupted


def test_a_sitter_who_is_wanted_elsewhere_straightens_up_or_leaves_the_chair_out(run_scene):
    text = "Ana sits on chair1."
    whole = run_scene(scene(text, AT_THE_DESK))
    sit = actions(whole, "Ana", "sit-down")[0]
    lowering = min(x.start for x in whole.performances["Ana"].spans if x.channels == ("hips.position",))
    for time, following in ((lowering + 0.3, "walk"), (lowering + 1.2, "stand-up")):
        staged = run_scene(scene(called(text, time), AT_THE_DESK))
        own = actions(staged, "Ana")
        index = [each.action for each in own].index("sit-down")
        assert (own[index].interrupted, own[index + 1].action) == (following == "walk", following)
        assert own[index + 1].start < time + 1.05
        moves = (x for x in staged.performances["Ana"].spans if x.channels == ("prop:chair1",))
        assert not [x for x in moves if sit.start < x.start < own[index].end]


@pytest.mark.thorough
def test_lying_down_turns_back_within_the_yardstick_and_plays_when_locked(tmp_path):
    files = {"scene.yaml": scene(called("Ana lies on the floor.", 2.6))}
    loaded = animatricks.load_scene(write_project(tmp_path, files))
    shot = animatricks.bake(loaded)
    assert [each.interrupted for each in done(shot, "Ana", "standing-to-lying")] == [True, False]
    assert faults_in(shot, tmp_path) == []
    assert main(["approve", str(tmp_path / "scene.yaml"), "Ana"]) == 0
    assert track(animatricks.bake(loaded), "Ana", "head") == pytest.approx(track(shot, "Ana", "head"), abs=1e-3)


@pytest.mark.thorough
def test_a_swing_dies_down_for_a_rider_and_waits_until_he_is_off(tmp_path):
    text = "use: [lib]\n" + scene(called("Ana swings for 7 seconds.", 3.5, "Ben"), RIDERS, SWING)
    shot = bake_text(tmp_path, text, LIBRARY)
    (first, again), rising = done(shot, "Ana", "swing-seat"), done(shot, "Ben", "stand-up")[0]
    assert first.interrupted
    assert rising.start < 5.3 < rising.end <= again.start
    bench = entity(shot, "swing1")
    seat = entity_matrices(bench)[bench.model.skeleton.names.index("hanger")]
    assert np.abs(seat[frame_at(shot, 4.8) : frame_at(shot, rising.end)] - seat[0]).max() < 1e-3
    for name in ("Ana", "Ben"):
        hips = track(shot, name, "hips")[: frame_at(shot, rising.start)]
        on_seat = np.linalg.inv(seat[: len(hips)]) @ np.c_[hips, np.ones(len(hips))][..., None]
        assert np.ptp(on_seat, axis=0).max() < 0.005
        assert jolt(shot, name, 3.3, 5) < 0.003
    assert faults_in(shot, tmp_path) == []


def starting_to_sink(shot):
    """When her hips are a tenth of the way down to the seat."""
    heights = joint_path(shot.entities[0], "hips")[1]
    return int(np.flatnonzero(heights > 0.9 * heights[0] + 0.1 * heights[-1])[-1]) / shot.fps


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("text", "time"),
    [
        (scene("Ana lies on the floor."), 1.5),
        (scene("Ana sits on chair1.", AT_THE_DESK), None),
        (scene("Ana swings for 10 seconds.", RIDERS, SWING), 3.4),
    ],
    ids=["lying", "sitting", "swinging"],
)
def test_a_live_command_turns_it_back_and_the_past_stays(tmp_path, text, time):
    loaded = animatricks.load_scene(write_project(tmp_path, {"scene.yaml": "use: [lib]\n" + text, **LIBRARY}))
    time = time or starting_to_sink(animatricks.bake(loaded))
    live, (first,) = play(loaded, time)
    before = poses(first).copy()
    live.direct("Ana goes to a.")
    second, shot = live.advance(9.0), live.shot()
    assert np.array_equal(poses(shot), np.concatenate([before, poses(second)], 1))
    assert any(each.interrupted and each.start < time < each.end for each in done(shot, "Ana"))
    assert jolt(shot, "Ana", time - 0.2, time + 1.2) < 0.015
    assert path(shot, "Ana")[-1] == pytest.approx((0, 0, 4), abs=0.05)
    assert faults_in(shot, tmp_path) == []
