"""Skirts and coats on joints of their own keep out of the legs, the seat and the floor."""

from functools import cache, partial

import numpy as np
import pytest
from scipy.ndimage import median_filter

from animatricks.animation.ik.rig import Rig
from animatricks.core.maths import quat, vec
from animatricks.core.model.body import BIPED, SIDES, RigPose
from animatricks.core.model.hierarchy import rest_matrices
from animatricks.core.model.mesh import posed_vertices
from animatricks.core.model.shot import entity_matrices
from animatricks.library.assets import load_body
from animatricks.review.checks import check_shot
from animatricks.review.checks.geometry import pierces
from animatricks.rigging.mapping.cloth_chains import cloth_chains
from animatricks.rigging.mapping.skin import skin_parts
from animatricks.rigging.measuring.measure import measure_body, resized
from animatricks.rigging.retarget.pose import pose_model
from animatricks.rigging.skeleton.bound_pose import bound_skeleton
from tests import rig_accessories as wear
from tests.pipeline.shots import bake_text, entity, track
from tests.rig_generator import naming, write_model
from tests.rigging.rigs import played
from tests.rigging.test_production_rigs import SCENE
from tests.support import shared
from tests.yardstick import faults_in

pytestmark = pytest.mark.filterwarnings("ignore::animatricks.core.errors.AnimatricksWarning")

CLOTHES = {
    "single panels": wear.skirt,
    "chains": partial(wear.skirt, links=4),
    "trailing": partial(wear.skirt, links=2, hem=-0.03),
    "to the knee": partial(wear.skirt, links=2, hem=0.45, flare=0.26),
    "coat from the thighs": partial(wear.skirt, links=3, hem=0.3, arc=(5.0, 355.0), from_thighs=True),
}


@cache
def body_in(name):
    return measure_body(wear.dressed(CLOTHES[name]).model(naming("mixamo"), np.random.default_rng(0), 0.01))


def legs_at(body, left, right):
    """Each leg's degrees of hip and knee flexion, (2, T). The lower ankle is at its standing height."""
    left, right = np.radians(left), np.radians(right)
    local = dict.fromkeys(BIPED.parents, still := quat.identity(left.shape[1]))
    for side, (hip, knee) in zip(SIDES, (left, right)):
        for part, angle in (("UpperLeg", -hip), ("LowerLeg", knee), ("Foot", hip - knee)):
            local[side + part] = quat.about(vec.X, angle)
    rig = Rig(body, local, (vec.column(body.joints["hips"]) + 0 * still[:3], still))
    rig.place(list(BIPED.parents)[1:])
    fall = np.minimum(*(rig.positions[f"{side}Foot"][1] for side in SIDES)) - body.joints["leftFoot"][1]
    positions = {role: place - vec.stack(0.0, fall, 0.0) for role, place in rig.positions.items()}
    return RigPose(0 * still[:3], 0 * fall, positions, rig.rotations, {})


def cloth_of(model, world):
    """(T, V, 3)."""
    return np.stack([posed_vertices(model.meshes[-1], world[:, frame]) for frame in range(world.shape[1])])


def crossings(model, cloth, joints):
    """How many thighs and shins pass through the cloth, over all frames. `joints` gives a role's places (T, 3)."""
    bones = [(joints(x + a), joints(x + b)) for x in SIDES for a, b in (("UpperLeg", "LowerLeg"), ("LowerLeg", "Foot"))]
    starts, ends = (np.stack(each, 1) for each in zip(*bones))
    return sum(pierces(a, b, points[model.meshes[-1].triangles]).sum() for a, b, points in zip(starts, ends, cloth))


@pytest.mark.parametrize("name", CLOTHES)
def test_legs_stay_inside_in_a_stride_a_run_and_a_climb(name):
    body = body_in(name)
    pose = legs_at(body, [[28, 55, 65, 25], [5, 85, 75, 60]], [[-18, -20, 0, 0], [15, 45, 5, 10]])
    cloth = cloth_of(body.model, played(body, pose))
    assert crossings(body.model, cloth, lambda role: pose.positions[role].T) == 0
    assert cloth[..., 1].min() > -0.005


@pytest.mark.parametrize("name", CLOTHES)
def test_seated_it_lies_over_the_lap_and_not_through_the_seat(name):
    body = resized(body_in(name), 1.6)
    pose = legs_at(body, [[88], [88]], [[88], [88]])
    x, y, z = cloth_of(body.model, played(body, pose))[0].T
    hip, knee = (pose.positions[role][:, 0] for role in ("leftUpperLeg", "leftLowerLeg"))
    seat = hip[1] - (body.joints["leftUpperLeg"][1] - body.marks["seat"][1])
    assert y[(z < hip[2] + 0.22) & (y > seat - 0.08)].min() > seat - 0.01  # a hem may trail under the chair
    assert y[(np.abs(x) < 0.15) & (np.abs(z - knee[2]) < 0.1)].max() > knee[1] + 0.04
    assert z.max() < knee[2] + 0.3
    if name in ("chains", "trailing"):
        assert 0 < y[z > knee[2]].min() < 0.3


def test_standing_it_hangs_as_it_was_modelled():
    body = body_in("chains")
    cloth = cloth_of(body.model, played(body, legs_at(body, [[0], [0]], [[0], [0]])))[0]
    assert cloth == pytest.approx(body.model.meshes[-1].positions, abs=0.012)


def test_an_instant_is_draped_the_same_alone():
    body, left, right = (
        body_in("trailing"),
        np.array([[30, 88, 50], [5, 88, 100]]),
        np.array([[-15, 88, 50], [9, 88, 100]]),
    )
    together = pose_model(body, legs_at(body, left, right))[3].rotations
    for frame in range(3):
        alone = pose_model(body, legs_at(body, left[:, [frame]], right[:, [frame]]))[3].rotations
        assert max(quat.angle_between(together[x.node][:, frame], alone[x.node][:, 0]) for x in body.panels) < 2e-3


@pytest.mark.parametrize("scheme", ["mixamo", "none"])
@pytest.mark.parametrize("name", ["chains", "coat from the thighs"])
def test_chains_are_not_taken_for_legs(name, scheme):
    rig = wear.dressed(CLOTHES[name])
    body = measure_body(rig.model(naming(scheme)))
    assert body.plan is BIPED and len(body.panels) >= 24
    assert body.joints["leftLowerLeg"] == pytest.approx(rig.places["leftLowerLeg"], abs=0.002)


def test_hair_a_staff_and_a_pack_are_not_swung():
    pack = partial(wear.box, joint="chest", low=(-0.15, -0.2, -0.32), high=(0.15, 0.2, -0.08), parent="chest")
    for change in (partial(wear.long_hair, on_joints=True), partial(wear.staff, on_joint=True), pack):
        assert measure_body(wear.dressed(change).model()).panels == ()


def test_a_walk_keeps_the_legs_in_and_the_hem_smooth(tmp_path):
    write_model(body_in("chains").model, tmp_path / "a.glb")
    shot = bake_text(tmp_path, "locations: {b: [0, 3]}\ncharacters: {a: {model: a.glb}}\ndirectives: {a: [go to b]}")
    actor = entity(shot, "a")
    steps = np.diff(cloth := cloth_of(actor.model, entity_matrices(actor)), axis=0)
    assert crossings(actor.model, cloth, partial(track, shot, "a")) == 0
    assert np.linalg.norm(steps - median_filter(steps, (3, 1, 1)), axis=2).max() < 0.06


@pytest.mark.thorough
def test_the_hem_clears_stairs(tmp_path):
    write_model(body_in("chains").model, tmp_path / "a.glb")
    objects = "objects: {flight: {type: stairs, at: [0, -3]}, top: {type: platform, at: [0, -5.9]}}"
    cast = "characters: {a: {at: [0, -1], model: a.glb}}\ndirectives: {a: [go to up, go to down]}"
    shot = bake_text(tmp_path, f"locations: {{up: [0, -6], down: [0, -1]}}\n{objects}\n{cast}")
    assert [each for each in check_shot(shot) if each.what == "hips is below the ground"] == []


def test_a_shin_sewn_to_a_foot_on_the_root_is_no_cloth():
    model = load_body(shared("data/fbx/quaternius_male_suit.fbx")).model
    bound = bound_skeleton(model)
    assert cloth_chains(bound, skin_parts(model, rest_matrices(bound))) == set()


@pytest.mark.thorough
@pytest.mark.parametrize("case", ["long_skirt.glb", "high_heels.glb"])
def test_she_takes_a_cup_and_sits_with_no_fault(case, tmp_path):
    path = shared(f"cases/rigs/{case}")
    shot = bake_text(tmp_path, SCENE.replace("MODEL", path.as_posix()))
    assert (check_shot(shot), faults_in(shot, tmp_path)) == ([], [])
    assert track(shot, "a", "leftUpperLeg")[-1, 1] < 0.6
    assert len(load_body(path).panels) == 8 * ("skirt" in case)
