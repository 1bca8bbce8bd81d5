"""Simulation among clips, in baked shots."""

import sys

import numpy as np
import pytest
from scipy.ndimage import median_filter

import animatricks
from animatricks.core.errors import AnimatricksWarning, InputError
from animatricks.review.checks import check_shot
from animatricks.review.checks.figure import Figure
from tests.physics.test_simulation import _mujoco  # noqa: F401
from tests.pipeline.shots import bake_text, done, entity, frame_at, track
from tests.support import PROJECT, shared
from tests.yardstick import faults_in

PUSHED = (PROJECT / "scenes/physics/pushed.yaml").read_text("utf-8")
ALONE = "characters: {ann: {at: [0, 0], hand: right, height: 1.7}}\n"


def doing(a2a):
    return f"directives:\n  ann:\n    - a2a: {a2a}"


@pytest.mark.thorough
@pytest.mark.parametrize("model", [None, "m2m_human_male.glb"])
def test_an_extra_walks_is_pushed_falls_rolls_over_gets_up_and_walks_on(tmp_path, model):
    own = f"model: {shared('data/characters/' + model)}, " if model else ""
    shot = bake_text(tmp_path, PUSHED.replace("ann: {", "ann: {" + own))
    actions = done(shot, "ann")
    assert [each.action for each in actions] == ["walk", "push-over", "roll-over", "get-up", "walk"]
    hips = track(shot, "ann", "hips")
    assert hips[frame_at(shot, actions[2].start), 1] < 0.25 and hips[-1, 1] > 0.8 and hips[-1, 2] > 5.5
    assert faults_in(shot, tmp_path) == []
    pushed = np.flatnonzero(np.abs(np.diff(hips[frame_at(shot, actions[1].start + 1) :, 2])) > 0.002)[0] / shot.fps
    for role in ("hips", "head", "leftHand", "rightHand", "leftFoot", "rightFoot"):
        steps = np.diff(track(shot, "ann", role), axis=0)
        pops = np.linalg.norm(steps - median_filter(steps, (3, 1)), axis=1)  # a step unlike both its neighbours
        for handover in (actions[1].start + 1 + pushed, actions[2].start, actions[3].start):
            assert pops[frame_at(shot, handover) - 4 : frame_at(shot, handover) + 3].max() < 0.005, role


@pytest.mark.parametrize("speed", [0.55, -0.55])
def test_a_stagger_keeps_a_foot_on_the_ground(tmp_path, speed):
    shot = bake_text(tmp_path, ALONE + doing(f'pushed(["balance", "recover"], point(0, 0, {speed}))'))
    assert "recover succeeded" in done(shot, "ann")[0].physics
    assert Figure(entity(shot, "ann"), shot.frames).skin[..., 1].min(1).max() < 0.02
    assert check_shot(shot) == []


def test_the_same_scene_gives_the_same_bytes(tmp_path):
    for name in ("one.glb", "two.glb"):
        animatricks.export(bake_text(tmp_path, ALONE + "directives: {ann: [fall, roll over]}"), tmp_path / name)
    assert (tmp_path / "one.glb").read_bytes() == (tmp_path / "two.glb").read_bytes()


def test_a_falling_figure_meets_the_set(tmp_path):
    scene = "objects: {w: {type: wall, at: [0, 1], size: [4, 2.5, 0.2]}}\n"
    shot = bake_text(tmp_path, ALONE + scene + doing('simulate(["trip", "fall_forward"], 2.5)'))
    assert 0.8 < Figure(entity(shot, "ann"), shot.frames).skin[..., 2].max() < 0.95


def test_a_handle_moves_an_arm_while_the_balance_controller_runs_behind_it(tmp_path):
    reach = 'seq([move_handle_to("hand", point(-0.3, 1.4, 0.5), 0.6) wait(1)])'
    shot = bake_text(tmp_path, ALONE + doing(f'balancing(["balance"], {reach})'))
    assert track(shot, "ann", "rightHand")[-1] == pytest.approx((-0.3, 1.4, 0.45), abs=0.12)
    assert done(shot, "ann")[0].physics == ("balance succeeded",)


def test_a_controller_of_ones_own_that_fails_is_reported(tmp_path):
    own = "controllers: {leap: {succeeds: height > 2, states: {trying: {balance: true, seconds: 0.3}}}}"
    with pytest.warns(AnimatricksWarning, match="the controller 'leap' failed for ann"):
        shot = bake_text(tmp_path, ALONE + "use: [.]\n" + doing('simulate(["leap"])'), {"catalogue/own.yaml": own})
    assert done(shot, "ann")[0].physics == ("leap failed",)


def test_a_mistake_in_a_controller_gives_its_line(tmp_path):
    own = "controllers:\n  leap:\n    states:\n      trying: {pose: {nee: 30}, seconds: 1}"
    with pytest.raises(InputError, match=r"own.yaml:\d.*nee(.|\n)*knee"):
        bake_text(tmp_path, ALONE + "use: [.]", {"catalogue/own.yaml": own})


def test_without_mujoco_a_fall_names_the_extra_and_a_weight_shift_still_bakes(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "mujoco", None)
    monkeypatch.delitem(sys.modules, "animatricks.animation.physics.simulation", raising=False)
    monkeypatch.delattr("animatricks.animation.physics.simulation", raising=False)
    with pytest.raises(InputError, match=r"\[physics\]"):
        bake_text(tmp_path, ALONE + "directives: {ann: [fall]}")
    assert done(bake_text(tmp_path, ALONE + "directives: {ann: [stand on one foot]}"), "ann", "stand-on-one-foot")


def test_on_ground_below_zero_it_lies_on_that_ground(tmp_path):
    slope = "v -9 -2.4 -9\nv -9 -1.6 9\nv 9 -1.6 9\nv 9 -2.4 -9\nv 9 0 -9.1\nf 1 2 3 4\nf 1 4 5\n"
    shot = bake_text(tmp_path, ALONE + "ground: pit.obj\ndirectives: {ann: [fall, get up]}", {"pit.obj": slope})
    ground = track(shot, "ann", "leftFoot")[0, 1]
    skin = Figure(entity(shot, "ann"), shot.frames).skin
    gaps = (skin[..., 1] - (-2 + skin[..., 2] * 0.8 / 18)).min(1)
    assert ground < -1.5 and -0.025 < gaps.min() < gaps.max() < 0.06
