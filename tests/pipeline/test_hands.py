"""Fingers close on a thing's own shape and lie on furniture, and things are carried as their type or shape has it."""

from types import SimpleNamespace

import numpy as np
import pytest

from animatricks.animation.biped import ArmObstacle
from animatricks.animation.grasping import Surface, with_fingers_clear
from animatricks.animation.grasping.closing import closed_on
from animatricks.animation.grasping.digits import ROLES, angles_of, digits_of
from animatricks.animation.grasping.synergies import synergies_of
from animatricks.animation.ik import from_palm, handle_to_hand
from animatricks.authoring.learning.hands import fit_hands
from animatricks.core.errors import InputError
from animatricks.core.maths import quat, vec
from animatricks.core.model.body import RigPose
from animatricks.core.model.fit import Fit
from animatricks.library.objects import ObjectType
from animatricks.review.checks import check_shot
from animatricks.review.checks.figure import Figure, is_hand
from animatricks.review.checks.geometry import gap_to_box
from animatricks.review.checks.things import CheckedObject
from animatricks.rigging.figure import Look, human_figure
from animatricks.rigging.measuring import measure_body
from animatricks.world import Thing
from animatricks.world.holding import surface_of
from animatricks.world.holding.carrying import ways_of
from tests.pipeline.shots import bake_text, done, entity, frame_at, track

SYNERGIES = synergies_of(Fit({"covariance": np.tile(0.13 + 0.02 * np.eye(3), (5, 1, 1))}, 3))


@pytest.fixture(scope="module")
def body():
    return measure_body(human_figure(Look()), 1.75, is_stock=True)


def thing_of(*parts, **fields):
    return Thing("thing", ObjectType.model_validate({"portable": True, "parts": parts, **fields}))


def box(x, y, z):
    return {"shape": "box", "size": [x, y, z], "at": [0, y / 2, 0]}


def cylinder(radius, height):
    return {"shape": "cylinder", "radius": radius, "height": height, "sides": 24, "at": [0, height / 2, 0]}


def closed_round(body, side, radius):
    """A hand on an upright cylinder: its angles, and each sphere's gap to the true cylinder."""
    sign = 1 if side == "left" else -1
    palm, turn = vec.column((sign * (radius + 0.002), 0.1, -0.02)), quat.from_degrees(0, 0, -sign * 90)[:, None]
    surface, digits = surface_of(thing_of(cylinder(radius, 0.2))), digits_of(body, side)
    turns = closed_on(body, side, SYNERGIES, surface, (vec.as_tuple(palm), quat.as_tuple(turn)), (0.0,) * 45, False)
    wrist = quat.carry(palm, turn, from_palm(body, side, body.joints[f"{side}Hand"]))
    joints = digits.chained((wrist, quat.multiply(turn, handle_to_hand(side))), quat.from_rotvec(turns))
    return angles_of(side, turns)[..., 0], (vec.length(digits.spheres(joints)[::2]) - radius - digits.radii)[..., 0]


@pytest.mark.parametrize("side", ["left", "right"])
def test_fingers_close_further_round_a_thinner_thing_and_touch_both(body, side):
    (thin, thin_gaps), (thick, thick_gaps) = (closed_round(body, side, radius) for radius in (0.02, 0.045))
    assert (thin.sum(0) - thick.sum(0))[1:].min() > np.radians(20)
    for gaps in (thin_gaps, thick_gaps):
        assert gaps[:, 1:].min() > -0.003
        assert np.abs(gaps[-1, 1:]).max() < 0.004


def test_distances_hold_for_a_mesh_with_no_inside_and_for_a_part_of_a_large_one():
    sheet = Surface(np.array([[[-1.0, 0, -1], [1, 0, -1], [0, 0, 2]]]))
    points = np.array([[0.3, 0.31, 0.28], [0.012, -0.021, 0.06], [0.0, 0.05, -0.04]])
    assert sheet.field_near(points[:, 0]).at(points) == pytest.approx([0.012, 0.021, 0.06], abs=0.001)


def test_a_finger_is_raised_out_of_a_board_and_its_neighbours_are_left(body):
    digits, times = digits_of(body, "right"), np.arange(9) / 30
    places = {role: vec.column(at).repeat(9, 1) for role, at in body.joints.items()}
    pose = RigPose(np.zeros((3, 9)), np.zeros(9), places, {role: quat.identity(9) for role in places}, {})
    curled = quat.about(vec.Z, np.full((3, 5, 9), 0.4) * [[0], [1], [1], [1], [1]])
    pose = digits.posed(pose, np.arange(9), curled)
    x, y, z = body.joints[ROLES["right"][0][1]]
    board = np.array([[x - 0.2, y - 0.05, z - 0.006], [x - 0.02, y - 0.025, z + 0.006]])[..., None]
    cleared = with_fingers_clear(
        body, pose, times, times, [ArmObstacle((np.zeros((3, 1)), quat.identity(1)), board)], []
    )
    before, after = (
        digits.spheres(digits.joints_in(x, np.array([4])))[1, ..., 0] - (y - 0.025) for x in (pose, cleared)
    )
    assert before[:, 1].min() < -0.01
    assert 0.004 < after[:, 1].min() < 0.025
    assert after[:, 3:] == pytest.approx(before[:, 3:], abs=1e-5)


@pytest.mark.parametrize(
    ("part", "way"),
    [
        (box(0.2, 0.02, 0.28), "side"),
        (box(0.03, 0.24, 0.17), "side"),
        (cylinder(0.035, 0.25), "level"),
        (cylinder(0.12, 0.02), "level"),
        (box(0.35, 0.3, 0.18), "hanging"),
        (box(0.06, 0.04, 0.1), "low"),
    ],
)
def test_a_type_that_does_not_say_is_carried_as_suits_its_shape(part, way):
    assert ways_of(thing_of(part))[0] == way
    assert ways_of(thing_of(part, carried="close")) == ("close",)


def test_a_damaged_fit_is_refused():
    with pytest.raises(InputError, match="covariance"):
        synergies_of(Fit({"covariance": np.zeros(3)}, 3))


def carrying(folder, kind, carried, *more):
    shot = bake_text(
        folder,
        f"""
        use: [lib]
        objects:
          table1: {{type: table, at: [0, 0]}}
          load: {{type: mine, on: table1}}
        locations: {{far: [0, 7]}}
        characters: {{ana: {{at: [0, 1], facing: 180, height: 1.72, hand: right}}}}
        directives: {{ana: [take load, go to far, {", ".join(more)}]}}
        """,
        {"lib/catalogue/mine.yaml": f"format: 1\nobjects: {{mine: {{is: {kind}, carried: {carried}}}}}\n"},
    )
    assert not [each for each in check_shot(shot) if "load" in each.involves or "rightHand" in each.involves]
    walk = done(shot, "ana", "walk")[-1]
    return shot, np.arange(frame_at(shot, walk.start + 2.2), frame_at(shot, walk.end - 1))


def gaps_to_load(shot, frames, wanted):
    """(frames,) from the nearest skin of the wanted roles to the load's box, negative inside it."""
    figure, load = Figure(entity(shot, "ana"), shot.frames), CheckedObject(entity(shot, "load"), shot.frames)
    points = load.local(figure.skin[frames][:, figure.points_of(wanted)], frames)
    depths = np.minimum(points - load.low, load.high - points).min(-1).clip(0)
    return (gap_to_box(points, load.low, load.high) - depths).min(1)


def is_trunk_or_leg(role):
    return role in ("hips", "spine", "chest", "upperChest") or "Leg" in role


@pytest.mark.thorough
def test_a_folder_swings_at_the_side_less_than_the_free_arm_and_is_read_in_both_hands(tmp_path):
    shot, frames = carrying(tmp_path, "folder", "side", "read load")
    left, right = (
        (track(shot, "ana", f"{x}Hand") - track(shot, "ana", f"{x}UpperArm"))[frames] for x in ("left", "right")
    )
    assert right[:, 1].max() < -0.45
    assert 0.2 < np.ptp(right[:, 2]) / np.ptp(left[:, 2]) < 0.8
    assert np.corrcoef(left[:, 2], right[:, 2])[0, 1] < -0.5
    assert 0 < gaps_to_load(shot, frames, is_trunk_or_leg).min() < 0.06
    [read] = done(shot, "ana", "read")
    middle = np.array([frame_at(shot, (read.start + read.end) / 2)])
    for side in ("left", "right"):
        assert abs(gaps_to_load(shot, middle, lambda role, side=side: is_hand(role) and side in role)[0]) < 0.012


@pytest.mark.thorough
def test_a_folder_is_hugged_to_the_chest(tmp_path):
    shot, frames = carrying(tmp_path, "folder", "chest")
    assert np.abs(gaps_to_load(shot, frames, is_trunk_or_leg)).max() < 0.04
    assert (track(shot, "ana", "rightHand") - track(shot, "ana", "hips"))[frames, 1].min() > 0.1


@pytest.mark.thorough
def test_a_cup_is_level_close_and_steadier_than_the_hips(tmp_path):
    shot, frames = carrying(tmp_path, "cup", "level")
    cup = entity(shot, "load")
    assert quat.rotate(cup.rotation[:, frames], vec.Y)[1].min() > np.cos(np.radians(3))
    assert np.ptp(cup.position[1, frames]) < 0.6 * np.ptp(track(shot, "ana", "hips")[frames, 1])
    assert 0 < gaps_to_load(shot, frames, is_trunk_or_leg).max() < 0.14


def take_with_fingers(name, amplitude):
    """The right hand's joints curl together, the last ones half as far."""
    curl = amplitude * np.sin(np.arange(120) / 7)
    rows = zip(ROLES["right"], (1.0, 1.0, 0.5))
    rotations = {role: quat.about(vec.Z, share * curl) for row, share in rows for role in row}
    return SimpleNamespace(name=name, actor="one", clip=SimpleNamespace(rotations=rotations))


def test_synergies_are_fitted_from_the_takes_whose_fingers_move():
    still = [take_with_fingers(f"still{n}", 0.0) for n in range(3)]
    assert fit_hands(still) == {}
    fit = fit_hands([*still, *(take_with_fingers(f"moving{n}", 0.5) for n in range(3))])["hands"]
    assert fit.takes == 3
    assert synergies_of(fit).curl[:, 1, 0] == pytest.approx([1, 1, 0.5], abs=0.01)


def test_an_elbow_does_not_pump_as_the_trunk_twists_over_a_thing_at_the_waist(tmp_path):
    shot, frames = carrying(tmp_path, "book", "forearm")
    _, up, ahead = (track(shot, "ana", "rightLowerArm") - track(shot, "ana", "rightUpperArm"))[frames].T
    assert np.ptp(np.degrees(np.arctan2(ahead, -up))) < 14
