"""Each character's own walk and run, and a captured walk's legs."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from animatricks.animation.biped.solver import BipedSolver
from animatricks.animation.clips import Footwork, find_cycle, with_legs
from animatricks.animation.locomotion import sole_points
from animatricks.core.errors import InputError
from animatricks.core.maths import quat, vec
from animatricks.core.model.body import SIDES
from animatricks.library import gait_text
from tests.animation import test_cycles as synthetic
from tests.animation.rehearsal import STILL, Rehearsal, stage, walk, write_scene

TIMES = np.arange(2.5, 5.5, 1 / 30)


def walker(rehearsal=None, cycle="walk_cycle", speed=1.15, **style):
    rehearsal = rehearsal or stage()
    spans = rehearsal.lay_out(walk((0, 8 * speed), speed=speed, cycle=cycle)).spans
    return BipedSolver(replace(rehearsal.start.performer, style=replace(STILL, **style)), (0, 0, 0), 0.0, spans)


def cruising(solver, side=None):
    return [step for step in solver.steps if TIMES[0] < step.lift < TIMES[-1] and side in (None, step.side)]


def bend(places, *roles):
    upper, lower = (vec.unit(places[end] - places[start]) for start, end in pairwise(roles))
    return np.degrees(np.arccos(vec.dot(upper, lower)))


def habits(solver):
    """Metres of one hand's swing and of the ankle's rise, degrees of elbow and of toe-out."""
    pose = solver.sample(TIMES)
    places, toe_out = pose.positions, np.degrees(np.mean([step.end.yaw for step in cruising(solver, "left")]))
    elbow = bend(places, "leftUpperArm", "leftLowerArm", "leftHand").mean()
    return np.ptp(places["leftHand"][2] - pose.root[2]), np.ptp(places["leftFoot"][1]), elbow, toe_out


@pytest.mark.thorough
def test_people_differ_in_arms_and_legs_and_keep_their_walk_from_take_to_take():
    spread = np.ptp([habits(walker(identity=n)) for n in range(1, 7)], axis=0)
    assert (spread > (0.1, 0.012, 6, 1.5)).all()
    first, second = (np.array(habits(walker(identity=3, seed=seed))) for seed in (1, 2))
    assert (first != second).all() and (np.abs(first - second) < spread / 2).all()


def test_a_limp_hurries_off_the_sore_leg():
    def swings(limp):
        solver = walker(speed=0.8, limp=limp)
        return [np.mean([step.land - step.lift for step in cruising(solver, side)]) for side in SIDES]

    (left, right), (sound_left, sound_right) = swings(1), swings(0)
    assert left > 1.25 * right and sound_left == pytest.approx(sound_right, rel=0.05)
    assert swings(-1) == pytest.approx([right, left], rel=0.12)


def test_a_drunk_steps_unevenly_and_the_old_take_short_steps_and_stoop():
    sober, drunk, old = (walker(speed=0.8, **style) for style in ({}, {"drunk": 1}, {"age": 90}))
    wander = [np.ptp([step.end.x for step in each.steps[2:-2] if step.side == "left"]) for each in (sober, drunk)]
    assert wander[1] > 0.06 > 2 * wander[0] > 0
    assert len(old.steps) > len(sober.steps)
    ahead = [np.mean(x["neck"][2] - x["hips"][2]) for x in (each.sample(TIMES).positions for each in (sober, old))]
    assert ahead[1] > ahead[0] + 0.04


def test_a_run_has_flight_a_high_heel_knee_drive_and_a_twist():
    solver = walker(cycle="run_cycle", speed=2.5)
    pose, motion, body = solver.sample(TIMES), solver._locomotion, solver.performer.body
    lowest = np.min([sole_points(body, side, motion.feet[side])[1].min(0) for side in SIDES], axis=0)
    assert (motion.at(lowest, TIMES) > 0.005).mean() > 0.2
    assert bend(pose.positions, "leftUpperLeg", "leftLowerLeg", "leftFoot").max() > 90
    _, up, ahead = pose.positions["leftLowerLeg"] - pose.positions["leftUpperLeg"]
    assert np.degrees(np.arctan2(ahead, -up)).max() > 30
    assert np.ptp(np.degrees(quat.twist_angle(pose.rotations["upperChest"], vec.Y))) > 15


def test_legs_are_measured_from_their_joints():
    gait = with_legs(find_cycle(synthetic.walk(synthetic.LOOP, duty=0.6, lift=0.2, lag=0.45)))
    left, right = map(Footwork.of, gait.legs[0])
    assert (left.duty, right.duty) == pytest.approx((0.57, 0.57), abs=0.04)  # harmonics round its abrupt lift-off
    assert right.landing == pytest.approx(0.05, abs=0.005)
    assert (left.height.max(), left.width, left.toe_out) == pytest.approx((0.2, 0.105, 0), abs=0.02)
    assert left.along[[0, -1]] == pytest.approx([0, 1])


@pytest.mark.thorough
def test_a_librarys_own_walk_keeps_its_legs_and_is_the_same_for_everyone(tmp_path):
    def library(name, lift, splay):
        clip = synthetic.walk(synthetic.LOOP, lift=lift)
        out = {f"{side}Foot": quat.about(vec.Y, np.radians([sign * splay])) for side, sign in zip(SIDES, (1, -1))}
        turned = {role: quat.multiply(clip.rotations[role], turn) for role, turn in out.items()}
        text = gait_text("walk_cycle", find_cycle(replace(clip, rotations=clip.rotations | turned)))
        return Rehearsal(write_scene(tmp_path / name, [], library={"catalogue/walk.yaml": text}))

    low, high = library("low", 0.12, 0), library("high", 0.3, 25)
    (_, shuffle, _, straight), (_, march, _, splayed) = (habits(walker(each, speed=0.9)) for each in (low, high))
    assert march - shuffle == pytest.approx(0.18 * low.start.body.leg, abs=0.03)
    assert (straight, splayed) == pytest.approx((0, 25), abs=2)
    assert habits(walker(high, speed=0.9, identity=5, age=80)) == habits(walker(high, speed=0.9))


def test_a_damaged_space_is_named_with_its_remedy(tmp_path):
    damaged = '{"format": 1, "takes": 9, "figures": {"speeds": [0.4], "means": [[1, 2]]}}'
    with pytest.raises(InputError, match=r"walk.fit.json has no figure 'means'") as error:
        walker(Rehearsal(write_scene(tmp_path, [], library={"catalogue/learnt/walk.fit.json": damaged})))
    assert "catalogue learn" in error.value.remedy


def test_shoulders_are_level_and_twist_and_a_runners_elbow_stays_bent():
    walked, ran = (
        walker(identity=2, **how).sample(TIMES).positions for how in ({}, {"cycle": "run_cycle", "speed": 3})
    )
    across = walked["leftUpperArm"] - walked["rightUpperArm"]
    assert np.ptp(np.degrees(np.arctan2(across[2], across[0]))) > 9
    assert bend(walked, "leftUpperArm", "leftLowerArm", "leftHand").mean() < 32
    assert bend(ran, "leftUpperArm", "leftLowerArm", "leftHand").min() > 78
