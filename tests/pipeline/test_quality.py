"""Whole shots, held to the limits of the independent yardstick. A few are judged, or with THOROUGH=1, as in CI, all."""

from dataclasses import replace

import pytest

import animatricks
from tests.layouts import random_office, write_scene
from tests.pipeline.shots import bake_text, track
from tests.support import PROJECT, shared
from tests.yardstick import faults_in, judge

pytestmark = pytest.mark.filterwarnings("ignore:.*nobody can react")

SCENES = sorted(path.stem for path in (PROJECT / "scenes").glob("*.yaml"))
BODIES = [1.5, 1.75, 1.95, "characters/m2m_human_male.glb"]  # a model at its own height, or with a ! the scene's
# The demo is the office as it is, and styles.yaml is the scene whose heights differ most.
EVERY_CAST = [(scene, body) for scene in SCENES for body in [None, *BODIES] if (scene, body) != ("office", None)]
CASTS = [*EVERY_CAST, ("styles", BODIES[-1] + "!")]


def test_the_demo_is_within_every_limit(demo):
    measures, faults = judge(demo[1])
    assert {"marta", "tom", "phone1"} <= measures.keys()
    assert faults == []


@pytest.mark.parametrize(("name", "body"), CASTS)
@pytest.mark.thorough
def test_each_scene_is_within_every_limit_on_each_body(name, body, tmp_path):
    scene = animatricks.load_scene(PROJECT / "scenes" / f"{name}.yaml")
    if body is not None:
        change = {"height": body} if isinstance(body, float) else {"model": shared(f"data/{body.rstrip('!')}")}
        change |= {"height": None} if str(body).endswith(".glb") else {}
        scene = replace(scene, characters={key: replace(each, **change) for key, each in scene.characters.items()})
    assert faults_in(animatricks.bake(scene), tmp_path) == []


@pytest.mark.parametrize("seed", range(50))
@pytest.mark.thorough
def test_a_random_office_plans_and_bakes_within_every_limit(seed, tmp_path):
    written = random_office(seed)
    scene = animatricks.load_scene(write_scene(written, tmp_path))
    assert len(animatricks.plan(scene)) == sum(map(len, written["directives"].values()))
    shot = animatricks.bake(scene, fps=30)
    for name, directives in written["directives"].items():
        assert directives[-1] in {action.directive for action in shot.actions if action.actor == name}
    assert faults_in(shot, tmp_path) == []


@pytest.mark.parametrize("model", ["m2m_human_zombie.glb", "valid_business_woman.glb"])
def test_shoes_that_are_weighted_partly_to_the_joint_above_do_not_skate(tmp_path, model):
    own = f"ana: {{at: [0, 0], height: 1.9, model: {shared('data/characters/' + model)}}}"
    scene = f"locations: {{gate: [0, 9]}}\ncharacters: {{{own}}}\ndirectives: {{ana: [go to gate]}}"
    assert faults_in(bake_text(tmp_path, scene), tmp_path) == []


@pytest.mark.parametrize("metres", [4, 5, 6, 7])
def test_a_run_ends_without_a_dive(tmp_path, metres):
    scene = (
        f"locations: {{gate: [0, {metres}]}}\ncharacters: {{ana: {{at: [0, 0]}}}}\ndirectives: {{ana: [run to gate]}}"
    )
    heights = track(bake_text(tmp_path, scene), "ana", "hips")[:, 1]
    assert heights[0] - heights.min() < 0.1
