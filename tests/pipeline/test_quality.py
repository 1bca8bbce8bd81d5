"""Whole shots, held to the limits of the independent yardstick."""

import pytest

import animatricks
from tests.layouts import random_office, write_scene
from tests.yardstick import judge


def test_the_demo_is_within_every_limit(demo):
    measures, faults = judge(demo[1])
    assert {"marta", "tom", "phone1"} <= measures.keys()
    assert faults == []


@pytest.mark.filterwarnings("ignore:.*nobody can react")
@pytest.mark.parametrize("seed", range(20))
def test_a_random_office_plans_and_bakes(seed, tmp_path):
    written = random_office(seed)
    scene = animatricks.load_scene(write_scene(written, tmp_path))
    assert len(animatricks.plan(scene)) == sum(map(len, written["directives"].values()))
    shot = animatricks.bake(scene, fps=10)
    for name, directives in written["directives"].items():
        assert directives[-1] in {action.directive for action in shot.actions if action.actor == name}
