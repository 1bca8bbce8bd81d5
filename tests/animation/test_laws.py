"""What holds for any tree of Anims."""

import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from animatricks import export, load_scene
from animatricks.pipeline.baking import bake_staged
from animatricks.simulation.opening.repertoire import load_repertoire
from animatricks.simulation.performance import Performance
from animatricks.simulation.scheduler import stage
from tests.animation.rehearsal import (
    clip,
    degrees_apart,
    duration,
    is_finite,
    local,
    metres_apart,
    move,
    par,
    perform,
    rotate,
    seq,
    sharpest_change,
    walk,
    write_scene,
)

some = settings(max_examples=25, deadline=None, derandomize=True, database=None)
waits = st.sampled_from(["wait(0)", "wait(0.25)", "wait(0.7)"])
clips = st.sampled_from(["lift", "shrug", "flap", "nod", "fist", "grin", "smirk"]).map(clip)
handles = st.sampled_from(
    [
        'move_handle_to("hand", own_point("root", -0.25, 1.2, 0.35), 0.6)',
        'move_handle_to("hand", own_point("chest", -0.2, -0.1, 0.3), 0.4)',
        'move_handle_to("left_hand", own_point("root", 0.3, 1.1, 0.3), 0.5)',
        'rotate_handle_to("hand", own_rotation("root", 20, 0, 60), 100)',
        'rotate_handle_to("head", own_rotation("root", 0, 30, 0), 60)',
        'look_at(own_point("root", 1, 1, 2))',
        'release_handle("hand")',
    ]
)
steps = st.sampled_from(
    [walk((1, 1.5)), walk((0, 1), (-1, 1)), "rotate_to(rotation(0, 100, 0), 120)", clip("kick"), clip("tilt")]
)


def composed(anims):
    lists = st.lists(anims, min_size=1, max_size=3)
    return st.one_of(
        lists.map(lambda children: seq(*children)),
        st.builds(lambda children, endsync: par(*children, endsync=endsync), lists, st.sampled_from(["all", "first"])),
        st.builds("repeat({}, {})".format, anims, st.integers(0, 2)),
    )


on_the_spot = st.recursive(waits | clips | handles, composed, max_leaves=5)
trees = st.recursive(waits | clips | handles | steps, composed, max_leaves=5)


@some
@given(trees, trees, trees)
def test_seq_is_associative_in_duration(a, b, c):
    flat = duration(seq(a, b, c))
    assert duration(seq(seq(a, b), c)) == pytest.approx(flat, abs=1e-5)
    assert duration(seq(a, seq(b, c))) == pytest.approx(flat, abs=1e-5)


@some
@given(on_the_spot, on_the_spot)
def test_par_lasts_as_its_longest_child_or_its_shortest(a, b):
    assert duration(par(a, b)) == pytest.approx(max(duration(a), duration(b)))
    assert duration(par(a, b, endsync="first")) == pytest.approx(min(duration(a), duration(b)))


@some
@given(st.lists(st.sampled_from(["lift", "flap"]).map(clip), min_size=1, max_size=3), on_the_spot)
def test_par_gives_the_first_childs_values_on_shared_channels(first, other):
    alone = perform(seq(*first))
    times = np.linspace(0, alone.end, 23)
    own, layered = alone.at(*times), perform(par(seq(*first), other)).at(*times)
    for role in ("rightUpperArm", "rightLowerArm"):
        assert degrees_apart(local(own, role), local(layered, role)) < 0.01


@some
@given(trees, trees)
def test_24_and_60_fps_agree_at_shared_instants(a, b):
    take = perform(seq(a, b))
    twelfths = round(12 * take.end) + 6
    slow, fast = take.at(*np.arange(2 * twelfths) / 24), take.at(*np.arange(5 * twelfths) / 60)
    assert is_finite(fast)
    for role in slow.positions:
        assert metres_apart(slow.positions[role][:, ::2], fast.positions[role][:, ::5]) < 1e-4
    for name in slow.morphs:
        assert slow.morphs[name][::2] == pytest.approx(fast.morphs[name][::5], abs=1e-6)


@some
@given(on_the_spot, on_the_spot, on_the_spot)
def test_nothing_jumps_in_position_or_velocity(a, b, c):
    pose = perform(seq("wait(0.1)", a, b, c)).through(1000, after=0.8)
    assert sharpest_change(pose, 1000)[0] < 0.3


@pytest.fixture(scope="module")
def busy_scene(tmp_path_factory):
    gesture = par(seq(move("left_hand", (0.25, 1.2, 0.35)), rotate("left_hand", (0, 0, -60))), clip("smirk"))
    setting = "objects:\n  desk1: {type: desk, at: [0, 2], facing: 180}\n  cup1: {type: cup, on: desk1}"
    return write_scene(tmp_path_factory.mktemp("busy"), [{"a2a": gesture}, "take cup1"], setting)


@pytest.fixture(scope="module")
def staged(busy_scene):
    scene = load_scene(busy_scene)
    return stage(scene, load_repertoire(scene, False), 0, 1)


def written(staged, path):
    export(bake_staged(staged, 30, None).shot, path)
    return path.read_bytes(), path.with_suffix(".json").read_bytes()


def test_a_performance_read_back_from_json_bakes_the_same(staged, tmp_path):
    again = {name: Performance.from_json(each.to_json()) for name, each in staged.performances.items()}
    assert again == staged.performances
    assert written(replace(staged, performances=again), tmp_path / "b.glb") == written(staged, tmp_path / "a.glb")


def test_another_process_with_another_hash_seed_gives_the_same_bytes(busy_scene, staged, tmp_path):
    other = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    command = [sys.executable, "-m", "animatricks", "bake", busy_scene, "-o", tmp_path / "b.glb"]
    subprocess.run(command, env={**os.environ, "PYTHONHASHSEED": other}, check=True, capture_output=True)
    theirs = (tmp_path / "b.glb").read_bytes(), (tmp_path / "b.json").read_bytes()
    assert theirs == written(staged, tmp_path / "a.glb")
