"""Ground that is walked on and under."""

import numpy as np
import pytest
import shapely
import trimesh

import animatricks
from animatricks.animation.locomotion import ground_path
from animatricks.animation.timeline import Travel
from animatricks.core.errors import NoPlanError
from animatricks.core.model.shot import joint_path
from animatricks.pipeline.choices import Choices
from animatricks.pipeline.performing import cast
from animatricks.review.checks import check_shot
from animatricks.review.floor_plan import floor_plan
from animatricks.simulation import empty_set, located
from tests.storeys import BRIDGE, FLOOR, STAIRWELL, box, sheet, write_obj

GALLERY = """
locations: {below: [0, 0, -1], above: [0, 2.8, -1]}
objects:
  deck: {type: mezzanine, at: [0, 0]}
  steps: {type: staircase, at: [1.5, 5.4]}
"""
CROSSING = "ground: {model: ground.obj}\nlocations: {north: [0, -4], south: [0, 4], top: [0, 0], under: [0, 0, 0]}\n"


@pytest.fixture
def load(tmp_path):
    def loaded(text, *solids):
        write_obj(tmp_path / "ground.obj", ground=solids)
        (tmp_path / "scene.yaml").write_text(text)
        return animatricks.load_scene(tmp_path / "scene.yaml")

    return loaded


def travels(staged, name):
    return [x.drive for x in staged.performances[name].spans if isinstance(x.drive, Travel) and x.start >= 0]


def walked(staged, name):
    """(3, N) on the ground."""
    return np.concatenate([ground_path(staged.world.terrain, each) for each in travels(staged, name)], 1)


def stage(scene):
    return cast(scene, Choices()).staged


def test_a_height_picks_the_level_and_no_height_is_the_top(load):
    scene = load(CROSSING.replace("top:", "about: [0, 2.2, 0], top:"), FLOOR, *BRIDGE)
    heights = {name: y for name, (_, y, _) in located(scene).items()}
    assert heights == pytest.approx({"north": 0, "south": 0, "about": 2.4, "top": 2.4, "under": 0}, abs=1e-5)


@pytest.mark.thorough
def test_hills_and_solid_platforms_have_one_level(load):
    hill = [sheet((0, 5, 0), (a, 0, b), (b, 0, -a)) for a, b in ((9, 9), (9, -9), (-9, -9), (-9, 9))]
    for solids in (hill, [FLOOR, box((-2, 2), (0, 3), (-2, 2))]):
        world = empty_set(load(CROSSING, *solids))
        assert world.levels is None and world.locations["under"] == world.locations["top"]


def test_people_and_furniture_on_a_bridge_are_not_in_the_way_below(load):
    text = CROSSING + "objects: {crate1: {type: box, at: [0, 2.4, 0.6], size: [1, 1, 0.4]}}\n"
    staged = stage(
        load(text + "characters: {ana: {at: north}, ben: {at: top}}\ndirectives: {ana: go to south}", *BRIDGE)
    )
    (walk,) = travels(staged, "ana")
    assert walk.points == ((0, -4), (0, 4)) and not walk.giving_way and not walked(staged, "ana")[1].any()
    assert staged.performances["ben"].origin == pytest.approx((0, 2.4, 0), abs=1e-5)


def test_the_way_up_has_headroom_and_keeps_from_the_edge(load):
    staged = stage(load(CROSSING + "characters: {ana: {at: under}}\ndirectives: {ana: go to top}", FLOOR, *BRIDGE))
    x, y, z = walked(staged, "ana")
    assert y[0] == 0 and y[-1] == pytest.approx(2.4) and np.abs(np.diff(y)).max() < 0.2
    assert np.abs(z[y > 0.4]).max() < 0.75
    assert np.abs(x[(y == 0) & (np.abs(z) < 1) & (np.abs(x) < 9)]).max() < 3.6  # where the ramp is 2 m overhead


def test_three_storeys_by_stairs_one_above_the_other_and_round_a_rail(load):
    text = "ground: {model: ground.obj}\nlocations: {attic: [0, 5.6, -2], beyond: [-1, 2.8, 1]}\n"
    text += "characters: {ana: {at: [0, 0, -2]}, ben: {at: [-1, 2.8, -1]}}\n"
    staged = stage(load(text + "directives: {ana: go to attic, ben: go to beyond}", FLOOR, *STAIRWELL))
    heights, (x, y, z) = walked(staged, "ana")[1], walked(staged, "ben")
    assert heights[-1] == pytest.approx(5.6) and np.abs(np.diff(heights)).max() < 0.2
    assert y == pytest.approx(2.8) and shapely.LineString(np.c_[x, z]).distance(shapely.box(-3, 0, 1.5, 0.03)) > 0.2


def test_the_nearest_chair_is_not_through_the_floor(load):
    text = GALLERY + "  high: {type: chair, at: [0, 2.8, 0]}\n  far: {type: chair, at: [-6, 0]}\n"
    staged = stage(load(text + "characters: {ana: {at: below}}\ndirectives: {ana: sit down}"))
    assert staged.performances["ana"].actions[-1].args == ("far",)


@pytest.mark.parametrize("directives", ["{ana: shake hands with ben}", "Ana, Ben and Cy talk for 2 seconds."])
def test_company_is_on_one_level(load, directives):
    cast = "characters: {ana: {at: below}, ben: {at: above}, cy: {at: [-2, 2.8, 1]}}\n"
    staged = stage(load(GALLERY + cast + f"directives: {directives}"))
    assert walked(staged, "ana")[1, -1] == pytest.approx(2.8)
    assert staged.performances["ana"].actions[-1].action in ("shake-hands", "converse")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (GALLERY.replace("[1.5, 5.4]", "[9, 5]"), r"\(0.00, 2.80, -1.00\): no stairs or ramp lead there"),
        (GALLERY + "  chest: {type: box, at: [1.5, 2.8, 2.6], size: [2.4, 1, 0.5]}\n", "furniture"),
    ],
)
def test_a_level_that_cannot_be_reached(load, text, cause):
    with pytest.raises(NoPlanError, match=cause):
        stage(load(text + "characters: {ana: {at: below}}\ndirectives: {ana: go to above}"))


def test_a_sets_unnamed_gallery_is_a_floor_once_something_is_put_on_it(load, tmp_path):
    model = trimesh.Scene()
    for name, solids in {"Floor": [FLOOR], "Cube1": STAIRWELL[32:34], "Cube2": STAIRWELL[:16]}.items():
        model.add_geometry(trimesh.load(write_obj(tmp_path / "part.obj", part=solids), process=False), name)
    model.export(tmp_path / "set.glb")
    text = "set: {model: set.glb}\ncharacters: {ana: {at: [0, 0]}}\n"
    assert empty_set(load(text)).terrain is None
    heights = walked(stage(load(text + "locations: {up: [0, 2.8, 0]}\ndirectives: {ana: go to up}")), "ana")[1]
    assert (heights[0], heights[-1]) == pytest.approx((0, 2.8))


@pytest.mark.thorough
def test_feet_and_paws_keep_to_their_own_level(load):
    text = CROSSING + "characters: {ana: {at: north}, ben: {at: [-3, 0], facing: 90}, rex: {type: dog, at: [1, -4]}}\n"
    text += "directives: {ana: go to south, ben: go to top, rex: [wait 3s, go to under]}"
    shot = animatricks.bake(load(text, *BRIDGE))
    ana, ben, rex = (joint_path(each, "hips")[1] for each in shot.entities[:3])
    assert ana.max() < 1.1 and rex.max() < 0.8 and 3.1 < ben[-1] < 3.5
    assert [each for each in check_shot(shot) if each.kind in ("penetration", "hover", "skate", "collision")] == []
    # Ben is drawn on the upper panel alone, in the second colour.
    is_blue = (np.abs(np.asarray(floor_plan(shot, {}), int) - (0x1D, 0x6F, 0xB8)).max(2) < 12).any(0)
    assert is_blue[600:].any() and not is_blue[:600].any()
