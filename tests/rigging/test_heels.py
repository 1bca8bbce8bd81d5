"""Heeled shoes stand as they were modelled, and walk as heels."""

from functools import partial

import numpy as np
import pytest

from animatricks.core.maths import quat
from animatricks.core.model.body import SIDES
from animatricks.core.model.shot import entity_matrices
from animatricks.review.checks import check_shot
from animatricks.rigging.figure import Look, human_figure
from animatricks.rigging.measuring.measure import measure_body
from tests import rig_accessories as wear
from tests.pipeline.shots import bake_text, entity, track
from tests.rig_generator import write_model
from tests.yardstick import faults_in

pytestmark = pytest.mark.filterwarnings("ignore::animatricks.core.errors.AnimatricksWarning")


def no_toe_joints(rig):
    for side in SIDES:
        rig.drop(f"{side}Toes")


def stiff_sole(rig):
    for side in SIDES:
        rig.reweight(f"{side}Toes", f"{side}Foot")


SHOES = {
    "12 cm": [partial(wear.heels, height=0.12)],
    "stiff platform": [partial(wear.heels, wedge=True, platform=0.03), stiff_sole],
    "4 cm": [partial(wear.heels, height=0.04)],
    "8 cm": [wear.heels],
    "wedge": [partial(wear.heels, height=0.09, wedge=True, platform=0.03)],
    "no toe joints": [partial(wear.heels, height=0.1, platform=0.05), no_toe_joints],
}
QUICK = [name if index < 2 else pytest.param(name, marks=pytest.mark.thorough) for index, name in enumerate(SHOES)]


def walk(folder, *shoes):
    folder.mkdir(exist_ok=True)
    write_model(wear.dressed(*shoes).model(), folder / "a.glb")
    return bake_text(folder, "locations: {b: [0, 5]}\ncharacters: {a: {model: a.glb}}\ndirectives: {a: [go to b]}")


@pytest.mark.parametrize("name", SHOES)
def test_the_foot_keeps_its_pitch(name):
    rig = wear.dressed(*SHOES[name])
    body = measure_body(rig.model())
    assert quat.angle_between(body.t_pose.rotations[:, body.roles["leftFoot"]], quat.IDENTITY) < np.radians(1.5)
    assert body.joints["leftFoot"][1] == pytest.approx(rig.places["leftFoot"][1], abs=0.004)


def test_a_heel_that_was_modelled_off_the_floor_is_set_down():
    body = measure_body(wear.dressed(partial(wear.heels, gap=0.012)).model())
    _, y, z = np.c_[body.soles["leftFoot"], body.soles["leftToes"]]
    assert max(y[z < 0].min(), y[z > 0].min()) < 0.002


@pytest.mark.parametrize("build", [0.0, 1.0])
def test_flat_shoes_are_not_heels(build):
    assert measure_body(human_figure(Look(build=build)), 1.6, is_stock=True).heeled == 0


@pytest.mark.parametrize("name", QUICK)
def test_a_walk_in_heels_has_no_fault(name, tmp_path):
    shot = walk(tmp_path, *SHOES[name])
    assert (check_shot(shot), faults_in(shot, tmp_path)) == ([], [])


def test_steps_are_shorter_and_land_flatter_and_roll_less(tmp_path):
    def figures(shot):
        actor = entity(shot, "a")
        toes_up = entity_matrices(actor)[actor.roles["leftFoot"], :, 1, 2]
        step = np.abs(track(shot, "a", "leftFoot") - track(shot, "a", "rightFoot"))[:, 2].max()
        return np.array([step, toes_up.max(), -toes_up.min()])

    ratios = figures(walk(tmp_path / "high", *SHOES["12 cm"])) / figures(walk(tmp_path / "flat"))
    assert (ratios < (0.93, 0.6, 0.9)).all(), ratios
