"""Bodies other than the stock figure's keep out of the furniture, and keep their balance."""

import numpy as np
import pytest

import animatricks
from animatricks.core.maths import vec
from animatricks.core.model.mesh import posed_vertices
from animatricks.core.model.shot import entity_matrices
from animatricks.review.checks import check_shot
from animatricks.rigging.figure import Look, human_figure
from animatricks.rigging.measuring.measure import measure_body
from animatricks.world import Thing
from tests import errands
from tests.layouts import write_scene
from tests.pipeline.shots import done, entity, frame_at, track
from tests.rig_accessories import skirt
from tests.rig_generator import Rig, paunch, write_model

pytestmark = pytest.mark.filterwarnings("ignore::animatricks.core.errors.AnimatricksWarning")

DESK = {"desk": {"type": "desk", "at": [0, 0]}, "chair": {"type": "chair", "at": "desk"}}
SEAT_TOP, DESK_EDGE = 0.46, 0.35


def stock_rig():
    return Rig(measure_body(human_figure(Look()), is_stock=True))


def acted(folder, objects, directives, rig=None, **who):
    who |= {"model": str(write_model(rig.model(), folder / "rig.glb"))} if rig else {}
    data = {"objects": objects, "characters": {"ana": {"at": [1.5, 2], **who}}, "directives": {"ana": directives}}
    scene = animatricks.load_scene(write_scene(data, folder))
    return scene, animatricks.bake(scene)


def gap(scene, shot, name, points):
    """The least distance from points (count, frames, 3) to a piece of furniture; negative inside it."""
    undo = np.linalg.inv(entity_matrices(entity(shot, name))[0])
    local = (undo[:, :3, :3] @ points[..., None])[..., 0] + undo[:, :3, 3]
    return vec.gaps_to_boxes(local.reshape(-1, 3).T, Thing(name, scene.objects[name].spec).boxes, 1.0).min()


def bone(shot, role, end):
    return np.linspace(track(shot, "ana", role), track(shot, "ana", end), 30)


def skin(shot, frame):
    ana = entity(shot, "ana")
    world = entity_matrices(ana)[:, frame]
    return np.concatenate([posed_vertices(mesh, world) for mesh in ana.model.meshes])


@pytest.mark.parametrize(
    "seed", [*range(-len(errands.REAL_RIGS), 0), *range(15)], ids=lambda x: errands.REAL_RIGS[x] if x < 0 else x
)
@pytest.mark.thorough
def test_the_errand_is_within_every_limit_and_in_one_piece(seed, tmp_path):
    model, what = errands.rig_for(seed, tmp_path)
    assert errands.faults_of(errands.errand(seed, model=str(model)), tmp_path) == [], what


@pytest.mark.parametrize("x", [-1.9, 1.9])
def test_a_shin_goes_round_a_chair_in_the_last_turn_and_the_foot_does_not_slide(x, tmp_path):
    objects = {
        "table": {"type": "cafe-table", "at": [0, 0]},
        "chair": {"type": "cafe-chair", "at": [0, 1.07], "facing": 180},
    }
    scene, shot = acted(tmp_path, objects, ["sit on chair"], at=[x, 0.2], height=1.9)
    shins = np.concatenate([bone(shot, f"{side}LowerLeg", f"{side}Foot") for side in ("left", "right")])
    assert gap(scene, shot, "chair", shins) > 0.04
    assert check_shot(shot) == []


def test_a_hips_joint_that_is_low_in_the_pelvis_stays_above_the_seat(tmp_path):
    rig = stock_rig()
    rig.places["hips"] = rig.places["leftUpperLeg"] * (0, 1, 1) - np.array([0, 0.09, 0.045])
    _, shot = acted(tmp_path, DESK, ["sit on chair", "stand up"], rig)
    assert 0.015 < track(shot, "ana", "hips")[:, 1].min() - SEAT_TOP < 0.03


def test_a_belly_has_room_at_the_desk_sitting_and_standing(tmp_path):
    rig = stock_rig()
    paunch(rig, 0.35)
    _, shot = acted(tmp_path, DESK, ["sit on chair", "wait 1s", "stand up"], rig)
    across = track(shot, "ana", "leftUpperLeg")[0] - track(shot, "ana", "rightUpperLeg")[0]
    is_trunk = np.abs((skin(shot, 0) - track(shot, "ana", "hips")[0]) @ across) < 0.5 * across @ across  # no hands
    for frame, most in ((frame_at(shot, done(shot, "ana", "wait")[0].end), 0.15), (shot.frames - 1, 0.2)):
        x, y, z = skin(shot, frame)[is_trunk].T
        belly = z[(np.abs(x) < 0.05) & (y > 0.72) & (y < 1.25)].min()
        assert 0.04 < belly - DESK_EDGE < most


@pytest.mark.parametrize("height", [1.6, 1.9])
def test_at_a_low_shelf_the_head_stays_out_of_it(height, tmp_path):
    objects = {
        "shelf": {"type": "shelf", "at": [0, 0]},
        "folder": {"type": "folder", "on": "shelf", "at": [0, 0.65, 0]},
    }
    rig = stock_rig()
    rig.deform({role: np.diag([0.88 if "Arm" in role else 1, 1, 1]) for role in rig.roles})
    scene, shot = acted(tmp_path, objects, ["take folder"], rig, height=height)
    is_head = skin(shot, 0)[:, 1] > track(shot, "ana", "head")[0, 1]
    heads = np.stack([skin(shot, frame)[is_head][::10] for frame in range(shot.frames - 60, shot.frames, 2)], 1)
    assert gap(scene, shot, "shelf", heads) > 0.01


def test_squatting_knees_stay_out_of_a_low_shelf(tmp_path):
    model, _ = errands.rig_for(292, tmp_path)  # 1.85 m, with long thighs
    data = errands.errand(292, model=str(model)) | {"directives": {"ana": ["take folder"]}}
    scene = animatricks.load_scene(write_scene(data, tmp_path))
    shot = animatricks.bake(scene)
    assert gap(scene, shot, "store", np.stack([track(shot, "ana", f"{x}LowerLeg") for x in ("left", "right")])) > 0.025


def robed_at_a_shelf(folder, level):
    """The scene, the shot, and the skin (points, frames, 3) through the reach."""
    objects = {
        "shelf": {"type": "shelf", "at": [0, 0]},
        "folder": {"type": "folder", "on": "shelf", "at": [0, level, 0]},
    }
    rig = stock_rig()
    skirt(rig, 0.12, on="legs", flare=0.28)
    scene, shot = acted(folder, objects, ["take folder"], rig)
    return scene, shot, np.stack([skin(shot, frame) for frame in range(shot.frames - 80, shot.frames, 2)], 1)


def test_a_robe_on_the_shins_stays_above_the_floor_in_a_squat_at_a_shelf(tmp_path):
    _, shot, points = robed_at_a_shelf(tmp_path, 0.55)
    assert np.ptp(track(shot, "ana", "hips")[:, 1]) > 0.1
    assert points[..., 1].min() > -0.005


def test_no_head_goes_into_a_shelf_to_spare_a_hem(tmp_path):
    scene, shot, points = robed_at_a_shelf(tmp_path, 0.25)
    is_head = skin(shot, 0)[:, 1] > track(shot, "ana", "head")[0, 1]
    assert gap(scene, shot, "shelf", points[is_head][::5]) > 0.01


@pytest.mark.thorough
def test_an_apron_stays_out_of_a_cabinet_as_its_wearer_turns_away(tmp_path):
    model, _ = errands.rig_for(313, tmp_path)  # a chef of 1.87 m
    data = errands.errand(313, model=str(model)) | {"directives": {"ana": errands.STEPS[:2]}}
    assert errands.faults_of(data, tmp_path) == []


def test_a_folder_is_drawn_out_of_the_shelf_before_it_is_carried(tmp_path):
    objects = {"shelf": {"type": "shelf", "at": [0, 0]}, "folder": {"type": "folder", "on": "shelf"}}
    _, shot = acted(tmp_path, objects, ["take folder"], height=1.6)
    corners = np.array([[x, 0, z, 1] for x in (-0.12, 0.12) for z in (-0.16, 0.16)])
    assert (corners @ entity_matrices(entity(shot, "folder"))[0, -1].T)[
        :, 2
    ].min() > 0.15  # the shelf's front is at 0.17


def test_a_small_child_pushes_a_chair_straight_back(tmp_path):
    _, shot = acted(tmp_path, DESK, ["stand up"], at="chair", height=1.2)
    chair = entity_matrices(entity(shot, "chair"))[0]
    assert chair[-1, 2, 3] - chair[0, 2, 3] > 0.3
    assert np.ptp(chair[:, :3, :3], axis=0).max() < 0.01


def test_a_child_shuffles_a_chair_in_without_sinking_into_it(tmp_path):
    model, _ = errands.rig_for(46, tmp_path)  # 1.27 m, and just tall enough to keep its feet on the floor
    _, shot = acted(tmp_path, DESK, ["sit on chair"], model=str(model))
    chair, hips = entity_matrices(entity(shot, "chair"))[0, :, 2, 3], track(shot, "ana", "hips")[:, 1]
    going_in = np.diff(chair, append=chair[-1]) < -1e-4
    assert going_in.sum() > 10
    assert np.ptp(hips[going_in]) < 0.005


@pytest.mark.parametrize("height", [1.75, 1.95])
def test_the_weight_is_near_the_heels_before_the_hips_leave_the_seat(height, tmp_path):
    _, shot = acted(tmp_path, {"chair": {"type": "chair", "at": [0, 0]}}, ["stand up"], at="chair", height=height)
    hips, head, ankle = (track(shot, "ana", role) for role in ("leftUpperLeg", "head", "leftFoot"))
    off = np.argmax(hips[:, 1] > hips[0, 1] + 0.02)
    assert (ankle - 0.75 * hips - 0.25 * head)[off, 2] < 0.12 * height
