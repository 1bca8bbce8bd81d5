from dataclasses import replace

import numpy as np
import pytest

from animatricks.animation.clips.gait_cycles import NOMINAL_LEG, cycle_clip, find_cycle
from animatricks.core.maths import curves, quat, vec
from animatricks.core.model.clip import RoleClip
from animatricks.core.model.gait import GRAVITY, Gait
from animatricks.formats import read_clip
from animatricks.rigging.retarget.role_clip import to_role_clip
from tests.support import shared

UNIT_SPEED = np.sqrt(GRAVITY * NOMINAL_LEG)
STRIDE, PERIOD, SWING = 1.3, 1.1, 0.4


def leg(side, phase, duty, lift, size):
    """A flat foot that lands at phase 0 and goes back at an even pace, on two bones of half a leg."""
    phase = phase % 1
    through = np.clip((phase - duty) / (1 - duty), 0, 1)
    ahead = size * STRIDE * (duty / 2 - np.minimum(phase, duty) + duty * curves.smoothstep(through))
    below = 0.88 - size * lift * np.sqrt(np.sin(np.pi * through).clip(0))
    bend, aim = np.arccos(np.hypot(ahead, below)), np.arctan2(ahead, below)
    angles = {"UpperLeg": -aim - bend, "LowerLeg": 2 * bend, "Foot": aim - bend}
    return {side + part: quat.about(vec.X, angle) for part, angle in angles.items()}


def walk(times, phase=None, *, duty=0.6, lift=0.15, lag=0.5, size=1.0, travels=False):
    phase = times / PERIOD + 0.3 if phase is None else phase
    rotations = leg("left", phase, duty, lift, size) | leg("right", phase + lag, duty, lift, size)
    rotations["leftUpperArm"] = quat.about(vec.Y, SWING * np.cos(2 * np.pi * phase))
    rotations["rightUpperArm"] = quat.identity(len(times))
    shift = vec.stack(0.03 * np.sin(2 * np.pi * phase), -0.12, 0.0)
    return RoleClip("walk", times, rotations, shift, vec.stack(0.0, 0.0, travels * STRIDE * (phase - phase[0])))


def starts_and_stops():
    times = np.arange(600) / 60
    size = curves.ramp(times, 1, 2.2) * curves.ramp(times, 9, 7.8)
    return walk(times, size.cumsum() / 60 / PERIOD, size=size, travels=True)


LOOP = np.linspace(0, PERIOD, 34)
WALKS = {
    "loop": walk(LOOP),
    "loop without its last key": walk(LOOP[:-1]),
    "loop from a passing": walk(LOOP, LOOP / PERIOD + 0.3 + 0.5),
    "loop from a strike": walk(LOOP, LOOP / PERIOD),
    "loop of two strides": walk(np.linspace(0, 2 * PERIOD, 67)),
    "loop with root motion": walk(LOOP, travels=True),
    "loop of rotations only": replace(walk(LOOP), hips_shift=None, travel=None),
    "uneven keys": walk(PERIOD * np.linspace(0, 1, 60) ** 1.3),
    "treadmill": walk(np.arange(200) / 60),
    "short take": walk(np.arange(105) / 60, travels=True),
    "starts and stops": starts_and_stops(),
}


@pytest.mark.parametrize("name", WALKS)
def test_a_walk_gives_its_stride_speed_duty_and_phase(name):
    gait = find_cycle(WALKS[name])
    assert gait.strides == pytest.approx([STRIDE], rel=0.02)
    assert gait.speeds * UNIT_SPEED == pytest.approx([STRIDE * NOMINAL_LEG / PERIOD], rel=0.03)
    assert gait.duties == pytest.approx([0.6], abs=0.04)
    swing = gait.series["leftUpperArm"][1, 0, 1]
    assert abs(swing) == pytest.approx(SWING, rel=0.03)
    assert np.angle(swing) / (2 * np.pi) == pytest.approx(0, abs=0.03)


def test_a_run_has_a_short_duty():
    assert find_cycle(walk(LOOP / 2, LOOP / PERIOD, duty=0.35)).duties == pytest.approx([0.35], abs=0.04)


def test_there_is_a_series_for_each_channel_of_the_clip():
    gait = find_cycle(WALKS["loop"], harmonics=3)
    assert set(gait.series) == {*WALKS["loop"].rotations, "hips.shift"}
    assert {each.shape for each in gait.series.values()} == {(3, 1, 4)}


def test_symmetry_shares_one_arms_swing_and_keeps_the_sway():
    series = find_cycle(WALKS["loop"], symmetric=True).series
    for channel in ("leftUpperArm", "rightUpperArm"):  # one turn about Y takes one arm back and the other forwards
        assert series[channel][1, 0, 1].real == pytest.approx(SWING / 2, rel=0.03)
    assert abs(series["hips.shift"][0, 0, 1]) == pytest.approx(0.03, rel=0.03)


def test_a_joint_may_swing_through_half_a_turn():
    clip = walk(LOOP)
    turned = quat.about(vec.X, np.pi + 0.2 * np.sin(2 * np.pi * LOOP / PERIOD))
    gait = find_cycle(replace(clip, rotations={**clip.rotations, "leftHand": turned}))
    assert np.abs(gait.series["leftHand"][0, 0, :3]) == pytest.approx([np.pi, 0.2, 0], abs=0.01)


def with_hips(clip, axis):
    return replace(clip, rotations={**clip.rotations, "hips": quat.about(axis, np.full(len(clip.times), np.pi / 2))})


NOT_WALKS = {
    "backwards": walk(LOOP, -LOOP / PERIOD),
    "hopping": walk(LOOP, lag=0),
    "shuffling without a lift": walk(LOOP, duty=0.5, lift=0),
    "fidgeting": walk(LOOP, size=0.1),
    "sideways": with_hips(walk(LOOP), vec.Y),
    "lying down": with_hips(walk(LOOP), vec.X),
    "part of a stride": walk(LOOP[:22]),
    "standing": walk(LOOP, size=0),
    "one key": walk(LOOP[:1]),
    "no legs": RoleClip("wave", LOOP, {"leftUpperArm": walk(LOOP).rotations["leftUpperArm"]}),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", NOT_WALKS)
def test_other_movement_is_no_cycle(name):
    assert find_cycle(NOT_WALKS[name]) is None


def test_a_cycles_clip_loops_and_gives_the_cycle_back():
    gait = find_cycle(WALKS["starts and stops"])
    clip = cycle_clip("again", gait)
    assert clip.cycle is gait
    assert clip.duration == pytest.approx(PERIOD, rel=0.02)
    assert clip.travel[:, -1] == pytest.approx([0, 0, gait.strides[0]])
    for keys in (*clip.rotations.values(), clip.hips_shift):
        assert keys[:, 0] == pytest.approx(keys[:, -1], abs=1e-5)
    again = find_cycle(clip)
    assert again.speeds == pytest.approx(gait.speeds, rel=1e-3)
    assert again.series["leftUpperArm"] == pytest.approx(gait.series["leftUpperArm"], abs=0.05)


@pytest.mark.parametrize(("speed", "stride"), [(0.4, 0.0), (0.0, 0.0), (0.0, 1.5)])
def test_a_gait_of_unknown_stride_or_speed_still_plays(speed, stride):
    clip = cycle_clip("nod", Gait(np.array([speed]), np.array([stride]), np.array([0.6]), {"head": np.ones((3, 1, 2))}))
    assert (clip.travel is None) == (stride == 0)
    assert 0.5 < clip.duration < 2


@pytest.mark.parametrize(
    ("take", "steps_a_minute", "speed", "duty"),
    [("12_01", 93, 0.89, 0.68), ("07_01", 111, 1.36, 0.66), ("07_12", 137, 1.91, 0.63), ("09_01", 164, 3.5, 0.35)],
)
def test_captured_takes_agree_with_their_measurements(take, steps_a_minute, speed, duty):
    gait = find_cycle(to_role_clip(read_clip(shared(f"data/mocap/cmu/{take}.bvh"))))
    assert 120 / cycle_clip(take, gait).duration == pytest.approx(steps_a_minute, rel=0.02)
    assert gait.speeds[0] * UNIT_SPEED == pytest.approx(speed, rel=0.08)
    assert gait.duties[0] == pytest.approx(duty, abs=0.03)


@pytest.mark.parametrize("take", ["cmu/111_37", "cmu/02_04", "other/rokoko_jesse_dance"])
def test_a_captured_wave_jump_or_dance_is_no_cycle(take):
    assert find_cycle(to_role_clip(read_clip(shared(f"data/mocap/{take}.bvh")))) is None


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("Walk_Loop", "walk"),
        ("Crouch_Fwd_Loop", "walk"),
        ("Jog_Fwd_Loop", "run"),
        ("Swim_Idle_Loop", None),
        ("Sword_Attack", None),
    ],
)
def test_animated_loops_are_told_apart(name, kind):
    path = shared("data/characters/quaternius_ual/AnimationLibrary_Godot_Standard.gltf")
    gait = find_cycle(to_role_clip(read_clip(path, name)))
    assert (gait and ("run" if gait.duties[0] < 0.5 else "walk")) == kind
