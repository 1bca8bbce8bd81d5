"""Steps in starts, stops and quick turns, feet that handles put down, and thighs on a seat."""

from dataclasses import replace

import numpy as np
import pytest

import animatricks
from animatricks.animation.biped.solver import BipedSolver
from animatricks.core.maths import vec
from animatricks.core.model.mesh import posed_vertices
from animatricks.core.model.shot import entity_matrices
from tests.animation.rehearsal import perform, seq, stage, walk
from tests.layouts import write_scene
from tests.pipeline.shots import entity


def knee_bend(pose, side):
    thigh, shin = np.diff([pose.positions[side + joint] for joint in ("UpperLeg", "LowerLeg", "Foot")], axis=0)
    return np.degrees(np.arccos(vec.dot(vec.unit(thigh), vec.unit(shin)).clip(-1, 1)))


@pytest.mark.parametrize("side", ["left", "right"])
def test_a_foot_lifted_long_after_a_staggered_stop_comes_down_where_it_stood(side):
    take = perform(seq(walk((0, 2)), "wait(2)", "Stand-on-one-foot(0.5)"), side)
    ankle = take.through(30, start=take.end - 1.6).positions[f"{side}Foot"]
    down = ankle[1] < ankle[1, -1] + 0.002
    assert not down[0] and np.ptp(ankle[::2, down], axis=1).max() < 0.005


def set_off(degrees):
    x, _, z = vec.turn((0.0, 0.0, 5.0), np.radians(degrees)).round(2)
    return perform(f"Travel-to(point({x}, 0, {z}), rotation(0, {degrees}, 0), 1.3)")


@pytest.mark.parametrize("degrees", [165, -175])
def test_the_hips_do_not_dive_as_a_walk_sets_off_from_an_about_turn(degrees):
    hips = set_off(degrees).through(30).positions["hips"][1]
    assert hips.min() > hips[0] - 0.085


@pytest.mark.parametrize("degrees", [90, 120])
def test_a_long_step_bends_the_knee_even_from_a_standstill(degrees):
    take = set_off(degrees)
    for step in take.motion.steps:
        if np.hypot(step.end.x - step.start.x, step.end.z - step.start.z) > 0.6:
            assert knee_bend(take.at(*np.linspace(step.lift, step.land, 12)), step.side).max() > 50


def test_the_feet_take_their_time_over_a_quick_turn():
    steps = perform("rotate_to(rotation(0, 135, 0), 170)").motion.steps
    assert max(abs(x.end.yaw - x.start.yaw) / (x.land - x.lift) for x in steps) < np.radians(500)


def test_a_short_stride_lengthens_in_a_hurry():
    performer = stage().start.performer
    shuffler = replace(performer, style=replace(performer.style, stride=0.85))
    steps = BipedSolver(shuffler, (0.0, 0.0, 0.0), 0.0, stage().lay_out(walk((0, 14), speed=1.55)).spans).steps
    assert 60 / np.median([step.beat for step in steps]) < 132


def test_a_sitter_who_leans_out_rides_up_on_the_thighs(tmp_path):
    scene = {
        "objects": {"chair": {"type": "chair", "at": [0, 0]}},
        "characters": {"ana": {"at": "chair", "height": 1.8}},
        "directives": {"ana": ["stand up"]},
    }
    shot = animatricks.bake(animatricks.load_scene(write_scene(scene, tmp_path)))
    ana, deepest = entity(shot, "ana"), 0.0
    for world in entity_matrices(ana).swapaxes(0, 1)[:45:4]:
        x, y, z = np.concatenate([posed_vertices(mesh, world) for mesh in ana.model.meshes]).T
        deepest = max(deepest, np.minimum(0.46 - y, 0.2 - z)[(np.abs(x) < 0.22) & (y > 0.4)].max())
    assert deepest < 0.017
