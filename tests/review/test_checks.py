"""Faults are planted in a clean bake, and must be found where they were put."""

from dataclasses import replace

import numpy as np
import pytest

from animatricks.core.maths import quat, vec
from animatricks.core.model.shot import at_frames
from animatricks.core.model.skeleton import Curves
from animatricks.review.checks import check_shot, quick_check
from animatricks.review.checks.figure import Figure, is_hand
from tests.pipeline.shots import bake_text, done, entity, frame_at, track

# Faults are planted at known frames and places, so nobody shifts their feet, and their arms hang.
STILL = """
styles: {still: {values: {restlessness: 0}}}
idle_poses:
  at_ease: {part: legs, posture: standing, share: 100000, left_foot: [0.11, 0, 7], right_foot: [-0.11, 0, -7]}
  at_sides: {part: arms, share: 100000, left: {rests_on: nothing}, right: {rests_on: nothing}}
"""
SCENE = """
use: [still]
duration: 3s
objects:
  desk1: {type: desk, at: [-3, 0]}
  chair1: {type: chair, at: [-3, 3]}
  cup1: {type: cup, on: desk1}
  crate: {type: box, at: [6, 6], size: [1, 1, 1]}
characters:
  ana: {at: [0, 0], style: still}
  bo: {at: [2, 0], style: still}
directives:
  ana: [wait 3s]
"""
FETCH = """
objects:
  table1: {type: table, at: [0, 0]}
  cup1: {type: cup, on: table1}
characters:
  ana: {at: [0, 0.8], facing: 180}
directives:
  ana: [take cup1]
"""


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    return bake_text(tmp_path_factory.mktemp("clean"), SCENE, {"still/catalogue/still.yaml": STILL})


@pytest.fixture(scope="module")
def fetch(tmp_path_factory):
    return bake_text(tmp_path_factory.mktemp("fetch"), FETCH)


def changed(shot, who, **fields):
    return replace(shot, entities=tuple(replace(e, **fields) if e.name == who else e for e in shot.entities))


def moved(shot, name, offset, share=1.0):
    return changed(shot, name, position=entity(shot, name).position + vec.column(offset) * share)


def ramp(shot, first, last):
    return np.interp(np.arange(shot.frames), (first, last), (0, 1))


def bump(shot, peak, width=20):
    return np.interp(np.arange(shot.frames), (peak - width, peak, peak + width), (0, 1, 0))


def found(shot, kind):
    return [each for each in check_shot(shot) if each.kind == kind]


def test_a_clean_shot_has_no_faults(clean):
    assert check_shot(clean) == quick_check(clean) == []


@pytest.mark.parametrize("check", [check_shot, quick_check])
def test_a_slide(clean, check):
    findings = check(moved(clean, "ana", (0.1, 0, 0), ramp(clean, 30, 50)))
    assert [each.involves for each in sorted(findings, key=lambda each: each.involves)] == [
        ("leftFoot",),
        ("rightFoot",),
    ]
    for each in findings:
        assert (each.kind, each.character, each.first_frame, each.last_frame) == ("skate", "ana", 31, 50)
        assert (each.size, each.unit, each.limit) == (pytest.approx(10, abs=0.3), "cm", 2)
        assert each.action.startswith("wait") and each.time == pytest.approx(each.frame / 30, abs=1e-3)


@pytest.mark.parametrize("check", [check_shot, quick_check])
def test_sinking(clean, check):
    [fault] = check(moved(clean, "bo", (0, -0.05, 0), bump(clean, 40)))
    assert (fault.kind, fault.character, fault.frame, fault.involves[1]) == ("penetration", "bo", 40, "ground")
    assert fault.size == pytest.approx(5, abs=0.2)


def test_hovering(clean):
    [fault] = found(moved(clean, "bo", (0, 0.05, 0), bump(clean, 40)), "hover")
    assert (fault.character, fault.frame, fault.size) == ("bo", 40, pytest.approx(5, abs=0.3))


def test_neither_a_leap_nor_standing_on_a_crate_is_hovering(clean):
    seconds = np.arange(clean.frames) / clean.fps - 1
    assert found(moved(clean, "bo", (0, 1, 0), (0.5 - 4.9 * seconds**2).clip(0)), "hover") == []
    assert found(moved(clean, "bo", (4, 1, 6)), "hover") == []
    assert found(moved(clean, "bo", (4, 1.1, 6)), "hover") != []


def test_walks_that_nobody_has(tmp_path):
    text = "locations: {home: [0, 0], far: [0, 9]}\ncharacters: {ana: {at: home}}\n"
    shot = bake_text(tmp_path, text + "directives: {ana: [go to far, run to home]}")
    rise = track(shot, "ana", "hips")[:, 1] - track(shot, "ana", "hips")[:, 1].mean()

    def faults(altered):
        return {each.what for each in found(altered, "gait") if each.first_frame < shot.frames / 3}

    assert found(shot, "gait") == []
    assert faults(moved(shot, "ana", (0, 1, 0), -0.9 * rise)) == {"walk glides"}
    assert faults(moved(shot, "ana", (0, 1, 0), 1.5 * rise)) == {"walk bounces"}
    assert faults(replace(shot, fps=0.68 * shot.fps)) == {"walk lunges"}
    assert faults(replace(shot, fps=1.24 * shot.fps)) == {"walk scurries"}
    ana = entity(shot, "ana")
    knee = ana.roles["leftLowerLeg"]
    rotations = ana.curves.rotations | {knee: vec.unit(ana.curves.rotations[knee] + ana.curves.rotations[knee][:, :1])}
    assert faults(changed(shot, "ana", curves=replace(ana.curves, rotations=rotations))) == {"walk is stiff-kneed"}


def test_a_sloping_ground_is_followed(clean):
    tilted = changed(clean, "ground", rotation=vec.column(quat.about(vec.Z, np.arctan(0.05))))
    [fault] = [each for each in found(tilted, "penetration") if each.character == "bo"]
    assert fault.size == pytest.approx(5 * track(clean, "bo", "leftFoot")[0, 0], abs=0.6)


@pytest.mark.parametrize("fps", [24, 30, 60, 120])
@pytest.mark.parametrize("returns", [False, True])
def test_a_jump_has_one_size_at_any_rate(tmp_path, fps, returns):
    shot = bake_text(tmp_path, "duration: 1s\ncharacters: {ana: {at: [0, 0]}}", fps=fps)
    after = np.arange(shot.frames) - fps // 2
    [fault] = found(moved(shot, "ana", (0, 0.08, 0), after == 0 if returns else after >= 0), "pop")
    assert (fault.character, fault.involves, fault.frame) == ("ana", ("hips",), fps // 2)
    assert fault.size == pytest.approx(8, abs=0.3)


@pytest.mark.parametrize("fps", [24, 30])
@pytest.mark.parametrize(("size", "faults"), [(0.023, []), (0.027, [(("hips",), 2.5)])])
def test_the_parts_that_the_eye_follows_may_jump_least(tmp_path, fps, size, faults):
    shot = bake_text(tmp_path, "duration: 1s\ncharacters: {ana: {at: [0, 0]}}", fps=fps)
    jumping = moved(shot, "ana", (0, size, 0), np.arange(shot.frames) >= 12)
    assert [(each.involves, each.limit) for each in found(jumping, "pop")] == faults


@pytest.mark.parametrize("frame", [1, 90])
def test_a_jump_at_either_end(clean, frame):
    [fault] = found(moved(clean, "ana", (0, 0.08, 0), np.arange(clean.frames) >= frame), "pop")
    assert fault.frame == frame


@pytest.mark.parametrize("fps", [12, 30, 120])
def test_fast_smooth_motion_is_no_pop(tmp_path, fps):
    shot = bake_text(tmp_path, "duration: 2s\ncharacters: {ana: {at: [0, 0]}}", fps=fps)
    assert found(moved(shot, "ana", (0, 0.5, 0), 1 - np.cos(2 * np.pi * shot.times)), "pop") == []


def test_a_joint_that_snaps(clean):
    ana = entity(clean, "ana")
    head, twist = ana.roles["head"], quat.about(vec.Y, np.radians(40) * (np.arange(clean.frames) >= 20))
    rotations = ana.curves.rotations | {head: quat.multiply(ana.curves.rotations[head], twist)}
    [fault] = check_shot(changed(clean, "ana", curves=replace(ana.curves, rotations=rotations)))
    assert (fault.involves, fault.frame, fault.unit, fault.size) == (("head",), 20, "deg", pytest.approx(40, abs=2))


def test_a_prop_that_jumps(clean):
    [fault] = found(moved(clean, "cup1", (-0.1, 0, 0), np.arange(clean.frames) >= 33), "pop")
    assert (fault.involves, fault.frame, fault.size) == (("cup1",), 33, pytest.approx(10))


def test_a_prop_that_rises_and_hangs(clean):
    rises, hangs = check_shot(moved(clean, "cup1", (0, 0.2, 0), ramp(clean, 30, 50)))
    assert (rises.what, rises.first_frame, rises.last_frame) == ("cup1 moves with no hand on it", 31, 50)
    assert (hangs.what, hangs.first_frame, hangs.last_frame) == ("cup1 hangs in the air", 51, 90)
    assert [rises.size, hangs.size] == pytest.approx([20, 20], abs=0.1)


def test_a_seat_that_moves_by_itself(clean):
    [fault] = check_shot(moved(clean, "chair1", (0, 0, 0.3), ramp(clean, 10, 40)))
    assert (fault.what, fault.frame, fault.size) == ("chair1 moves with nobody touching it", 11, pytest.approx(30))


def test_a_prop_may_ride_on_what_moves(clean):
    for name in ("desk1", "cup1"):
        clean = moved(clean, name, (0, 0, 0.3), ramp(clean, 10, 40))
    assert [each.involves for each in check_shot(clean)] == [("desk1",)]


@pytest.mark.parametrize("miss", [0, 0.07])
def test_a_palm_beside_the_grip(fetch, miss):
    cup = entity(fetch, "cup1")
    node = cup.roles["grip"]
    grip = cup.curves.translations.get(node, cup.model.skeleton.translations[:, [node]])
    findings = found(changed(fetch, "cup1", curves=Curves({node: grip + vec.column((0, miss, 0))})), "grip")
    assert [(each.character, each.size) for each in findings] == [("ana", pytest.approx(7, abs=1))] * bool(miss)
    grab = done(fetch, "ana")[-1]
    assert all(frame_at(fetch, grab.start) < each.frame < frame_at(fetch, grab.end) for each in findings)


def test_two_people_in_one_place(clean):
    [fault] = found(moved(clean, "bo", (-2, 0, 0), bump(clean, 45, 40)), "collision")
    assert (fault.character, fault.involves[1]) == ("ana", "bo")
    assert fault.first_frame < 45 < fault.last_frame and abs(fault.frame - 45) <= 2 and 15 < fault.size < 35


def test_two_people_side_by_side(clean):
    assert check_shot(moved(clean, "bo", (-1.3, 0, 0))) == []


def right_hand(shot):
    figure = Figure(entity(shot, "ana"), shot.frames)
    return figure.skin[:, figure.points_of(lambda role: role.startswith("right") and is_hand(role))]


def test_a_hand_through_a_thin_board(clean):
    # The desk's top is 2.5 cm thick, and rises round the hand until the fingertips are 8 cm below its surface.
    hand = right_hand(clean)[40]
    x, y, z = hand[:, 0].max() - 0.72, hand[:, 1].min() + 0.08 - 0.74, hand[:, 2].mean()
    desk = vec.column((x, y, z)) - vec.column((0, 0.2, 0)) * (1 - bump(clean, 40))
    [fault] = [e for e in found(changed(clean, "desk1", position=desk), "penetration") if is_hand(e.involves[0])]
    assert (fault.character, fault.involves[1]) == ("ana", "desk1")
    assert fault.first_frame <= 40 <= fault.last_frame and 3 < fault.size <= 8.2


def test_a_body_in_a_solid(clean):
    front = Figure(entity(clean, "ana"), clean.frames).skin[40, :, 2].max()
    crate = vec.column((0, -0.2, front + 0.5 - 0.05)) + vec.column((0, 0, 0.3)) * (1 - bump(clean, 40))
    [fault] = found(changed(clean, "crate", position=crate), "penetration")
    assert (fault.character, fault.involves[1], fault.frame) == ("ana", "crate", 40)
    assert fault.size == pytest.approx(5, abs=0.5)


def test_a_hand_in_the_trunk(clean):
    ana = entity(clean, "ana")
    node, figure = ana.roles["rightHand"], Figure(ana, clean.frames)
    to_spine = figure.position("spine")[40] - right_hand(clean)[40].mean(0)
    shift = np.linalg.solve(figure.joints["rightLowerArm"][40, :3, :3], to_spine)
    wrist = ana.model.skeleton.translations[:, [node]] + vec.column(shift) * bump(clean, 40)
    curves = replace(ana.curves, translations=ana.curves.translations | {node: wrist})
    [fault] = found(changed(clean, "ana", curves=curves), "penetration")
    assert fault.involves == ("rightHand", "trunk") and abs(fault.frame - 40) <= 5 and 6 < fault.size < 15


@pytest.mark.parametrize("frames", [1, 2, 3])
def test_a_very_short_shot(clean, frames):
    short = replace(clean, frames=frames, entities=tuple(at_frames(each, range(frames)) for each in clean.entities))
    assert check_shot(short) == quick_check(short) == []


@pytest.mark.parametrize("missing", ["roles", "meshes"])
def test_a_bare_character_is_still_checked_for_jumps(clean, missing):
    ana = entity(clean, "ana")
    bare = changed(clean, "ana", **({"roles": {}} if missing == "roles" else {"model": replace(ana.model, meshes=())}))
    jumping = moved(bare, "ana", (-3, 0.1, 0.5), np.arange(clean.frames) >= 20)
    assert [each.frame for each in found(jumping, "pop")] == [each.frame for each in quick_check(jumping)] == [20]
