"""A body measures the same whatever it wears and carries."""

from functools import cache, partial

import numpy as np
import pytest

from animatricks.core.model.body import SIDES
from animatricks.library.assets import load_body
from animatricks.rigging.measuring.measure import measure_body
from tests import rig_accessories as wear
from tests.rig_accessories import dressed
from tests.rig_generator import Rig, naming
from tests.support import shared


@cache
def _bare():
    return measure_body(dressed().model())


def differences(body, bare, most):
    """The measures that differ by more than `most` metres. A mark may slide along a flat stretch of skin."""
    axes = {"belly": 2, "chestFront": 2, "back": 2, "leftHip": 0, "rightHip": 0, "crown": 1}
    found = {"height": body.height - bare.height}
    for name, place in bare.marks.items():
        found[name] = np.abs(np.subtract(body.marks[name], place))[axes.get(name, slice(None))].max()
    own = body.hulls | body.soles
    for name, points in (bare.hulls | bare.soles).items():
        if points.size and own[name].size:
            found[f"hull of {name}"] = max(*(points.min(1) - own[name].min(1)), *(own[name].max(1) - points.max(1)), 0)
    return {name: round(float(gap), 3) for name, gap in found.items() if abs(gap) > most and "Skirt" not in name}


APART = {
    "skirt on joints": wear.skirt,
    "skirt on chains": partial(wear.skirt, links=3),
    "short skirt on the hips": partial(wear.skirt, hem=0.68, flare=0.25, on="hips"),
    "coat on the legs": partial(wear.skirt, hem=0.4, on="legs", arc=(25.0, 335.0)),
    "robe that trails": partial(wear.skirt, hem=-0.06, on="legs"),
    "cape": wear.cape,
    "cape on a chain": partial(wear.cape, links=4),
    "long hair": wear.long_hair,
    "hair on a joint": partial(wear.long_hair, on_joints=True),
    "tall hat": wear.tall_hat,
    "staff across the palm": wear.staff,
    "staff along the arm": partial(wear.staff, way=(-1, 0, 0), offset=(-0.07, 0, 0)),
    "upright staff on a joint": partial(wear.staff, way=(0, 1, 0), on_joint=True),
    "staff on the back": partial(wear.staff, joint="chest", way=(0.3, 1, 0), offset=(0, 0, -0.16)),
    "backpack": partial(wear.box, joint="chest", low=(-0.15, -0.2, -0.32), high=(0.15, 0.2, -0.08)),
    "markers": wear.markers,
}


@pytest.mark.parametrize("name", APART)
def test_a_separate_accessory_changes_no_measure(name):
    assert differences(measure_body(dressed(APART[name]).model(naming("mixamo"))), _bare(), 0.002) == {}


@pytest.mark.parametrize(("name", "joint"), [("tall hat", "head"), ("backpack", "chest"), ("markers", "head")])
def test_nor_does_a_rigid_one(name, joint):
    assert differences(measure_body(wear.as_rigid(dressed(APART[name]).model(), joint)), _bare(), 0.002) == {}


WELDED = {
    "skirt on joints": "hips",
    "short skirt on the hips": "hips",
    "coat on the legs": "hips",
    "robe that trails": "hips",
    "cape": "upperChest",
    "long hair": "head",
    "hair on a joint": "head",
    "tall hat": "head",
    "staff across the palm": "rightHand",
}


@pytest.mark.parametrize("name", WELDED)
def test_a_welded_accessory_is_cut_back_to_the_body(name):
    body = measure_body(dressed(APART[name], partial(wear.weld, joint=WELDED[name])).model())
    assert differences(body, _bare(), 0.03) == {}


@pytest.mark.parametrize("name", WELDED)
def test_one_with_no_seam_is_cut_back_to_an_ample_body(name):
    body = measure_body(dressed(APART[name], partial(wear.weld, joint=WELDED[name]), wear.merge).model())
    assert [x for x in differences(body, _bare(), 0.08) if "hull" not in x] == []
    assert (body.height, body.marks["seat"][1]) == pytest.approx((1.75, _bare().marks["seat"][1]), abs=0.025)


def test_arms_hang_clear_of_a_skirt_but_not_of_a_collision_hull():
    skirted, marked = (measure_body(dressed(each).model()).marks["leftSkirt"][0] for each in (wear.skirt, wear.markers))
    assert skirted > 0.22 > marked == pytest.approx(_bare().marks["leftHip"][0])


def test_baggy_trousers_are_sat_on():
    rig = dressed()
    for side in SIDES:
        rings = [(rig.places[side + joint], 0.13, 0.13) for joint in ("UpperLeg", "LowerLeg")]
        rig.add_mesh("trousers", *wear.tube(rings), {f"{side}UpperLeg": 1.0})
    assert measure_body(rig.model()).marks["seat"][1] < _bare().marks["seat"][1] - 0.02


@pytest.mark.parametrize("on", ["joints", "hips", "legs"])
def test_a_robe_with_no_legs_under_it_gets_legs_of_ordinary_girth(on):
    body = measure_body(dressed(wear.no_legs, partial(wear.skirt, hem=0.03, on=on)).model())
    assert differences(body, _bare(), 0.05) == {}
    assert body.marks["seat"][1] == pytest.approx(_bare().marks["seat"][1], abs=0.025)


@pytest.mark.parametrize(
    ("roles", "mark"), [(("head", "jaw", "leftEye", "rightEye"), "crown"), (("hips", "spine"), "back")]
)
def test_a_huge_head_or_belly_is_the_body(roles, mark):
    rig = dressed()
    huge = np.diag([3, 3 if "head" in roles else 1, 3])
    rig.deform({role: huge if role in roles else np.eye(3) for role in rig.roles})
    body, whole = measure_body(rig.model(), 2.0, is_stock=False), measure_body(rig.model(), 2.0, is_stock=True)
    assert differences(body, whole, 0.002) == {}
    assert np.abs(np.subtract(body.marks[mark], _bare().marks[mark])).max() > 0.1


def test_a_horse_is_measured_without_saddle_rider_and_antlers():
    horse = Rig(load_body(shared("data/animals/m2m_horse_animations.glb")))
    bare = measure_body(horse.model())
    wear.box(horse, "spine", (-0.5, -0.3, -0.25), (0.5, 0.5, 0.25))
    wear.box(horse, "spine", (-0.1, 0.5, -0.1), (0.1, 1.4, 0.1), "spine")
    wear.box(horse, "head", (-0.5, 0.1, -0.1), (0.5, 0.8, 0.0))
    assert differences(measure_body(horse.model()), bare, 0.002) == {}


def test_the_long_skirt_is_no_part_of_her():
    plain, skirted = (load_body(shared(x)) for x in ("data/characters/m2m_human_male.glb", "cases/rigs/long_skirt.glb"))
    assert differences(skirted, plain, 0.002) == {}
