from dataclasses import replace

import pytest

from animatricks.core.errors import InputError
from animatricks.core.model.body import BIPED
from animatricks.formats import read_model
from animatricks.rigging.measuring.measure import measure_body
from tests.rigging.rigs import DISGUISES, HEIGHT, JOINTS, figure
from tests.support import shared


@pytest.mark.parametrize("disguise", DISGUISES)
def test_every_disguise_measures_the_same(disguise):
    plain, body = measure_body(figure()), measure_body(figure(**DISGUISES[disguise]))
    assert body.height == pytest.approx(HEIGHT, abs=1e-4)
    assert list(body.joints) == list(BIPED.parents)
    for role, place in JOINTS.items():
        assert body.joints[role] == pytest.approx(place, abs=1e-4), role
    for name, place in plain.marks.items():
        assert body.marks[name] == pytest.approx(place, abs=1e-3), name


def test_marks_lie_on_the_boxes():
    marks = measure_body(figure()).marks
    assert marks["leftHeel"] == pytest.approx((0.1, 0, -0.06), abs=1e-5)
    assert marks["rightToeTip"] == pytest.approx((-0.1, 0, 0.2), abs=1e-5)
    assert marks["leftPalm"] == pytest.approx((0.8, 1.43, 0), abs=1e-5)
    assert marks["rightFingertip"] == pytest.approx((-0.92, 1.45, 0), abs=1e-5)
    assert marks["leftThigh"] == pytest.approx((0.1, 0.71, 0.07), abs=1e-5)
    fronts = [marks[name][2] for name in ("belly", "chestFront", "back", "mouth")]
    assert fronts == pytest.approx([0.14, 0.11, -0.12, 0.11], abs=1e-5)
    assert [marks["leftEar"][0], marks["rightHip"][0], marks["crown"][1]] == pytest.approx([0.08, -0.18, HEIGHT])
    assert marks["seat"] == pytest.approx((0, 0.84, 0), abs=1e-3)  # the underside of the pelvis's box


def test_soles_split_at_the_toes_joint_if_there_is_one():
    soles = measure_body(figure()).soles
    assert soles["leftFoot"][2].max() < 0.13 < soles["leftToes"][2].min()
    stiff = measure_body(figure(without=("Toes",)))
    assert stiff.soles["leftToes"].shape == (3, 0)
    assert stiff.soles["leftFoot"][2].max() == pytest.approx(0.2)
    assert 0.1 < stiff.joints["leftToes"][2] < 0.17


def test_missing_joints_are_put_where_they_would_be():
    joints = measure_body(figure(without=("neck", "Thumb", "Index", "Middle", "Little"))).joints
    assert joints["neck"] == joints["upperChest"] == joints["chest"]
    assert 0.8 < joints["leftMiddleProximal"][0] < joints["leftMiddleDistal"][0] < 0.92
    assert joints["rightEye"][0] < 0 < joints["leftEye"][0]


def test_height_rescales():
    assert measure_body(figure(unit=0.01), 0.9).joints["head"] == pytest.approx((0, 0.8, 0), abs=1e-5)


@pytest.mark.parametrize("height", [0, -1, float("nan")])
def test_impossible_height(height):
    with pytest.raises(InputError, match="height"):
        measure_body(figure(), height)


def test_a_limb_without_length_is_refused():
    model = figure()
    model.skeleton.translations[:, model.skeleton.names.index("leftHand")] = 0
    with pytest.raises(InputError, match="leftLowerArm and leftHand"):
        measure_body(model)


def test_a_bare_skeleton_gets_an_ordinary_girth():
    body = measure_body(replace(figure(), meshes=()))
    assert body.height == pytest.approx(HEIGHT, abs=0.05)
    assert body.marks["leftHeel"][2] < 0 < body.marks["leftToeTip"][2]


def test_a_real_man():
    body = measure_body(read_model(shared("data/characters/m2m_human_male.glb")))
    assert 0.07 < body.joints["leftUpperLeg"][1] - body.marks["seat"][1] < 0.11
    assert 0.005 < body.joints["leftHand"][1] - body.marks["leftPalm"][1] < 0.04
    assert all(4 <= sole.shape[1] <= 60 for sole in body.soles.values())
