"""Small motion about a held pose, the body's part in what hands and gaze do, and stooping."""

from dataclasses import replace

import numpy as np
import pytest

from animatricks.animation.biped import BipedSolver
from animatricks.animation.clips import Style
from animatricks.animation.ik import palm_frame, stoop_of
from animatricks.animation.playback import condensed
from animatricks.core.errors import InputError, Source
from animatricks.core.maths import quat, vec
from tests.animation.rehearsal import clip, move, seq, stage

FLOOR = 'reach("hand", point(-0.12, 0.08, 0.42), own_rotation("root", 40, 0, 0), 1)'


def solver(text, fits=None, **style):
    start = stage().start
    performer = replace(start.performer, style=Style(breathing=0, **style), fits=fits or start.performer.fits)
    timeline = (
        stage().repertoire.program.inline(text, Source("test", 1), {}).lay_out(replace(start, performer=performer))
    )
    return BipedSolver(performer, start.origin, 0.0, timeline.spans)


def turn(pose, role):
    """Degrees about x, y and z, (3, T)."""
    return np.degrees(quat.to_rotvec(pose.rotations[role]))


def test_the_head_holds_and_then_moves_and_the_chest_goes_with_it():
    pose = solver("wait(1)", seed=4).sample(np.arange(0, 120, 0.1))
    head, chest = turn(pose, "head"), turn(pose, "upperChest")
    speeds = vec.length(np.diff(head)) * 10
    assert np.median(speeds) < 8
    assert np.quantile(speeds, 0.98) > 30
    assert np.corrcoef(head[1, :-3], chest[1, 3:])[0, 1] > 0.5


def test_wide_looks_come_in_bouts_to_both_sides():
    yaw = turn(solver("wait(1)", seed=4).sample(np.arange(0, 240, 0.5)), "head")[1]
    assert min((yaw > 25).mean(), (yaw < -25).mean()) > 0.11


def test_a_time_gives_the_same_pose_whatever_is_sampled_beside_it_or_forgotten_before_it():
    whole = solver(seq(move("right_hand", (-0.3, 1.5, 0.3)), "wait(3)", move("right_hand", (0, 1.1, 0.4))), seed=2)
    times = np.arange(0, whole.duration + 2, 1 / 24)
    head = whole.sample(times).rotations["head"]
    assert np.allclose(whole.sample(times[7::31]).rotations["head"], head[:, 7::31], atol=1e-5)
    since = whole.duration - 1.5
    recent = BipedSolver(whole.performer, *condensed(whole.performer, whole.origin, 0.0, whole.spans, since))
    assert np.allclose(recent.sample(times[-10:]).rotations["head"], head[:, -10:], atol=1e-3)


@pytest.mark.parametrize(("more", "less"), [({"drunk": 1}, {}), ({"age": 6}, {"age": 85}), ({"restlessness": 1.6}, {})])
def test_the_style_scales_the_sway(more, less):
    poses = (solver("wait(1)", seed=1, **style).sample(np.arange(0, 90, 0.5)) for style in (more, less))
    larger, smaller = (np.abs(np.diff(turn(pose, "upperChest"))).mean() for pose in poses)
    assert larger > 1.1 * smaller


@pytest.mark.parametrize("text", [move("right_hand", (0.05, 1.45, 0.4)), clip("flap")])
def test_the_trunk_joins_in_with_a_handle_or_an_arm_clip(text):
    times = np.arange(0, 2, 0.1)
    working, idle = (solver(seq("wait(0.3)", each), seed=3).sample(times) for each in (text, "wait(2)"))
    assert vec.length(turn(working, "upperChest") - turn(idle, "upperChest")).max() > 3


def test_a_hand_stays_on_its_target_while_the_body_moves():
    motion = solver(move("right_hand", (-0.2, 1.2, 0.35)), seed=5)
    pose = motion.sample(motion.duration + np.arange(0, 20, 0.25))
    palm = palm_frame(motion.performer.body, "right", pose.positions["rightHand"], pose.rotations["rightHand"])[0]
    assert vec.length(palm - vec.column((-0.2, 1.2, 0.35))).max() < 0.003
    assert np.ptp(turn(pose, "upperChest")[1]) > 3


def test_a_reach_is_half_done_before_half_its_time_unless_it_is_a_stoop():
    assert 0.1 < solver(FLOOR.replace("0.08", "1.1")).spans[0].drive.skew < 0.45
    assert solver(FLOOR).spans[0].drive.skew < 0


def test_people_stoop_in_their_own_ways_and_bring_the_foot_back():
    hips, stepped = [], 0
    for seed in range(5):
        motion = solver(seq("wait(0.5)", FLOOR, "wait(0.2)", 'withdraw("hand", 1)', "wait(0.5)"), seed=seed)
        pose = motion.sample(np.array([0.4, motion.spans[0].end, motion.duration + 0.5]))
        palm = palm_frame(motion.performer.body, "right", pose.positions["rightHand"], pose.rotations["rightHand"])[0]
        assert vec.length(palm[:, 1] - (-0.12, 0.08, 0.42)) < 0.01
        hips.append(pose.positions["hips"][1, 1])
        toes = pose.positions["rightToes"]
        assert np.abs(toes[:, 2] - toes[:, 0]).max() < 0.005
        assert abs(toes[1, 1] - toes[1, 0]) < 0.02
        if stoop_of(motion.performer).stagger:
            stepped += 1
            assert toes[2, 1] < toes[2, 0] - 0.08
            assert pose.positions["rightFoot"][1, 1] > pose.positions["rightFoot"][1, 0] + 0.02
    assert stepped
    assert np.ptp(hips) > 0.05


def test_a_fit_that_lacks_a_figure_is_named():
    fits = dict(stage().start.performer.fits)
    fit = fits["idle-standing"]
    fits["idle-standing"] = replace(fit, figures=fit.figures | {"spectra": fit.figures["spectra"][:2]})
    with pytest.raises(InputError, match=r"idle-standing.fit.json has no figure 'spectra'"):
        solver("wait(1)", fits).sample(np.zeros(1))
