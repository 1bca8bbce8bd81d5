"""The primitives on a real figure: how long each takes, and where it gets to."""

import math

import numpy as np
import pytest

from animatricks import bake, load_scene
from animatricks.core.errors import InputError
from animatricks.core.maths import quat, vec
from animatricks.core.model.shot import entity_matrices
from tests.animation.rehearsal import (
    clip,
    degrees_apart,
    duration,
    is_finite,
    local,
    metres_apart,
    move,
    par,
    path,
    perform,
    rotate,
    seq,
    walk,
    write_scene,
)

NOD, FLAP = clip("nod"), clip("flap")  # 0.8 s and 2 s
FOR_EVER = f"repeat({NOD}, -1)"
PLACES = {
    "left_hand": (0.25, 1.2, 0.35),
    "right_hand": (-0.25, 1.2, 0.35),
    "left_foot": (0.15, 0.3, 0.2),
    "right_foot": (-0.15, 0.3, 0.2),
    "hips": (0.05, 0.8, -0.05),
    "head": (0.05, 1.48, 0.2),
}


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        (NOD, 0.8),
        ("wait(1.25)", 1.25),
        (seq(NOD, FLAP, NOD), 3.6),
        (par(NOD, FLAP), 2),
        (f"par([{NOD} {FLAP}])", 2),
        (par(FLAP, NOD, endsync="first"), 0.8),
        (seq(par(NOD, seq(NOD, par(FLAP, NOD, endsync="first"))), NOD), 2.4),
        (f"repeat({NOD}, 3)", 2.4),
        (f"repeat(repeat({NOD}, 2), 3)", 4.8),
        (par(FOR_EVER, FLAP, endsync="first"), 2),
        (par(seq(FLAP, FOR_EVER), "wait(3)", endsync="first"), 3),
        (par(par(FOR_EVER, FLAP), "wait(5)", endsync="first"), 5),
        (par(f"repeat({FOR_EVER}, -1)", FLAP, endsync="first"), 2),
        (par("repeat(wait(0), -1)", FLAP, endsync="first"), 2),
        (f"faster({seq(FLAP, 'wait(1)', path((0, 3), speed=1))}, 2)", 3),
        (f"lasting({seq(FLAP, NOD)}, 1)", 1),
        (f"lasting({FOR_EVER}, 3)", 3),
        (f"faster(lasting({FOR_EVER}, 3), 2)", 1.5),
        ("lasting(wait(0), 1)", 1),
        (f'mask({FLAP}, ["legs"])', 2),
        (path((3, 4), speed=2), 2.5),
        (path((0, 0), (0, 2), (2, 2), speed=0.8), 5),
        (walk((0, 2), (0, 0), speed=1), 4),
        ("rotate_to(rotation(0, 90, 0), 60)", 1.5),
        ("rotate_to(rotation(0, 270, 0), 60)", 1.5),
        ("rotate_towards(point(-1, 0, -1), 90)", 1.5),
        (seq("rotate_to(rotation(0, 170, 0), 170)", "rotate_to(rotation(0, -170, 0), 20)"), 2),
        ("look_at(point(1, 1, 1), 0.7)", 0.7),
        ('release_handle("hand")', 0),
    ],
)
def test_durations_are_exact(text, seconds):
    assert duration(text) == pytest.approx(seconds, abs=1e-5)


@pytest.mark.parametrize(
    "nothing",
    [
        "seq([])",
        "par([])",
        'par([], "first")',
        f"repeat({FLAP}, 0)",
        par(FLAP, "wait(0)", endsync="first"),
        path((0, 0)),
        walk((0, 0), (0, 0)),
        "rotate_to(rotation(0, 360, 0), 90)",
        "rotate_towards(point(0, 1, 0), 90)",
        'move_handle_to("head", handle_position("head"), 1)',
    ],
)
def test_an_anim_with_nothing_to_do_takes_no_time_and_moves_nothing(nothing):
    take, still = perform(nothing), perform("wait(0)").at(0, 0.1, 1)
    pose = take.at(0, 0.1, 1)
    assert take.end == pytest.approx(0, abs=1e-5)
    assert is_finite(pose)
    for handle in PLACES:
        assert metres_apart(take.handle(handle, pose)[0], take.handle(handle, still)[0]) < 0.02


def test_a_hand_sent_to_where_it_is_stays_there():
    take = perform('move_handle_to("hand", handle_position("hand"), 1)')
    places = take.handle("right_hand", take.at(0, 0.1, 1))[0]
    assert take.end == pytest.approx(0, abs=1e-5)
    assert metres_apart(places, places[:, 0]) < 0.04


@pytest.mark.parametrize("handle", PLACES)
def test_a_handle_gets_to_its_place_in_distance_over_speed(handle):
    first, second = PLACES[handle], np.add(PLACES[handle], (0, -0.06, 0.08))
    take, arrives = (
        perform(seq(move(handle, first, 0.5), move(handle, second, 0.2))),
        duration(move(handle, first, 0.5)),
    )
    places = take.handle(handle, take.at(0, arrives, take.end))[0]
    assert arrives == pytest.approx(math.dist(places[:, 0], first) / 0.5, abs=0.03)
    assert take.end - arrives == pytest.approx(0.5, abs=1e-4)
    assert metres_apart(places[:, 1:], np.c_[first, second]) < 0.002


@pytest.mark.parametrize("handle", PLACES)
def test_a_handle_gets_to_its_rotation_in_angle_over_speed(handle):
    first = rotate(handle, (20, 30, 10), 60)
    take = perform(seq(first, rotate(handle, (20, -10, 10), 80)))
    turns = take.handle(handle, take.at(duration(first), take.end))[1]
    assert take.end - duration(first) == pytest.approx(0.5, abs=1e-4)
    assert degrees_apart(turns, quat.from_degrees(20, np.array([30, -10]), 10)) < 0.1


@pytest.mark.parametrize("side", ["left", "right"])
def test_hand_is_the_dominant_one(side):
    take = perform(move("hand", (0, 1.2, 0.35)), side)
    assert metres_apart(take.handle(f"{side}_hand", take.at())[0], (0, 1.2, 0.35)) < 0.002


@pytest.mark.parametrize("place", [(0, 1.6, 3), (1, 1.6, 2), (2, 1, 2), (-1, 2, 2)])
def test_the_gaze_turns_the_eyes_to_its_place(place):
    pose = perform(move("gaze", place, 2)).at(5)
    sight = quat.rotate(pose.rotations["leftEye"], vec.Z)
    assert vec.dot(sight, vec.unit(vec.column(place) - pose.positions["leftEye"]))[0] > math.cos(math.radians(6))


def test_a_move_eases_inside_its_duration():
    first = move("hand", (-0.3, 1.2, 0.3))
    take = perform(seq(first, move("hand", (-0.3, 1.5, 0.3), 0.3)))
    speeds = vec.length(np.diff(take.handle("right_hand", take.through(100, duration(first)))[0])) * 100
    assert max(speeds[0], speeds[-1]) < 0.02 and speeds.max() > 0.4


def test_turns_and_paths_end_where_they_were_sent():
    pose = perform(seq(path((1, 2)), "rotate_towards(point(-3, 0, 2), 90)")).at()
    assert metres_apart(pose.root, (1, 0, 2)) < 1e-3
    assert metres_apart(vec.turn(vec.Z, pose.heading), (-1, 0, 0)) < 1e-3


def test_an_endless_repeat_plays_round_after_round_until_it_is_cut():
    head = local(perform(par(FOR_EVER, "wait(2.8)", endsync="first")).at(0.4, 1.2, 2.0, 2.8, 4), "head")
    assert degrees_apart(head, quat.from_degrees(30, 0, 0)[:, None]) < 1


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (FOR_EVER, "end"),
        (par(FOR_EVER, FLAP), "end"),
        (par(FOR_EVER, FOR_EVER, endsync="first"), "end"),
        (par(FLAP, endsync="frist"), "first"),
        (f"repeat({FLAP}, -2)", "-1"),
        ("wait(0 - tempo())", "0 or more"),
        ("follow_path([], 1)", "no points"),
        (path((0, 1), speed=0), "0"),
        (path((0, 1), speed=0.00001), "hours"),
        (move("lefthand", (0, 1, 0)), "left_hand"),
        (f'mask({FLAP}, ["left_amr"])', "left_arm"),
        (clip("flpa"), "flap"),
    ],
)
def test_a_mistake_is_refused_with_its_place(text, words):
    with pytest.raises(InputError) as caught:
        duration(text)
    assert words in caught.value.cause + caught.value.remedy
    assert caught.value.source.file == "test"


def test_an_attached_prop_rides_in_the_hand_and_a_released_one_stays(tmp_path):
    setting = "objects:\n  table1: {type: table, at: [0, 3]}\n  cup1: {type: cup, on: table1}"
    by = 'move_handle_to("hand", handle_position("hand") + point(0, {}, 0), 0.2)'.format
    steps = [
        seq('move_handle_to("hand", "cup1", 0.8)', 'attach("cup1")', "wait(0.5)"),
        seq(by(0.15), "wait(0.5)"),
        seq(by(-0.15), 'release("cup1")', "wait(0.5)"),
        by(0.2),
    ]
    shot = bake(load_scene(write_scene(tmp_path, ["go to cup1", *({"a2a": step} for step in steps)], setting)))
    assert [action.action for action in shot.actions[-4:]] == ["a2a"] * 4
    ann, cup = (next(each for each in shot.entities if each.name == name) for name in ("ann", "cup1"))
    taken, lifted, put, left = (int(action.end * shot.fps) for action in shot.actions[-4:])
    in_hand = np.linalg.inv(entity_matrices(ann)[ann.roles["rightHand"]]) @ entity_matrices(cup)[0]
    assert np.ptp(in_hand[taken:lifted], axis=0).max() < 2e-3
    assert metres_apart(cup.position[:, taken, None], cup.position[:, 0]) < 0.01
    assert cup.position[1, lifted] - cup.position[1, 0] == pytest.approx(0.15, abs=0.03)
    assert cup.position[1, put] == pytest.approx(cup.position[1, 0], abs=0.03)
    assert metres_apart(cup.position[:, put:left], cup.position[:, put]) < 1e-6
