"""Doors, drawers and lids, from a library outside the checkout to the baked shot."""

import shutil
from pathlib import Path

import numpy as np
import pytest

import animatricks
from animatricks import InputError, NoPlanError, cli, formats
from animatricks.core.model.shot import entity_matrices, joint_path
from animatricks.review.checks import check_shot
from tests.pipeline.shots import entity
from tests.support import shared
from tests.yardstick import faults_in, with_parts_apart

pytestmark = pytest.mark.filterwarnings("ignore::animatricks.core.errors.AnimatricksWarning")

LIBRARY = """\
objects:
  chest:
    is: furniture
    parts:
      - {shape: box, size: [0.8, 0.2, 0.45], at: [0, 0.1, 0]}
      - {shape: box, size: [0.8, 0.28, 0.02], at: [0, 0.34, 0.215]}
      - {shape: box, size: [0.8, 0.28, 0.02], at: [0, 0.34, -0.215]}
      - {shape: box, size: [0.02, 0.28, 0.41], at: [0.39, 0.34, 0], mirror: true}
    joints:
      lid:
        type: hinge
        at: [0, 0.48, -0.225]
        axis: [-1, 0, 0]
        range: 100
        handle: [0, 0.5, 0.275]
        parts: [{shape: box, size: [0.82, 0.04, 0.46], at: [0, 0.5, 0.005]}]
    inside: [{at: [0, 0.2, 0], size: [0.7, 0.36]}]
  toy: {is: prop, parts: [{shape: box, size: [0.07, 0.09, 0.07], at: [0, 0.045, 0]}]}
  front-door:
    is: furniture
    parts: [{shape: box, size: [0.15, 2.1, 0.16], at: [0.525, 1.05, 0], mirror: true}]
    joints:
      leaf:
        type: hinge
        at: [-0.44, 0, 0.06]
        range: -100
        parts: [{shape: box, size: [0.88, 2.08, 0.04], at: [0, 1.05, 0.06]}]
  gate: {is: furniture, swing: 80, parts: [{shape: box, size: [1.1, 1.1, 0.05], at: [0.56, 0.6, 0]}]}
"""
CHEST = "objects: {chest1: {type: chest, at: [0, 0]}, toy1: {type: toy, in: chest1}}\n"
WALL = """\
locations: {hall: [0, 2], office: [-1, -2.5], store: [1.5, -2.5], yard: [0, -3.5]}
objects:
  left: {type: wall, at: [-15.6, 0], size: [30, 2.5, 0.14]}
  right: {type: wall, at: [15.6, 0], size: [30, 2.5, 0.14]}
  door1: {type: door, at: [0, 0]}
"""


@pytest.fixture
def load(tmp_path):
    def run(text, library=LIBRARY):
        (tmp_path / "own/catalogue").mkdir(parents=True, exist_ok=True)
        (tmp_path / "own/catalogue/things.yaml").write_text(library)
        (tmp_path / "scene.yaml").write_text("use: [own]\n" + text)
        return animatricks.load_scene(tmp_path / "scene.yaml")

    return run


def part_path(shot, name, joint):
    """(frames, 4, 4)."""
    own = entity(shot, name)
    return np.broadcast_to(entity_matrices(own)[own.model.skeleton.names.index(joint)], (shot.frames, 4, 4))


def degrees(path):
    turns = path[:, :3, :3] @ np.linalg.inv(path[0, :3, :3])
    return np.degrees(np.arccos(((np.trace(turns, axis1=1, axis2=2) - 1) / 2).clip(-1, 1)))


def worst_grip(shot, path, handles):
    """The furthest that the nearest knuckle is from a handle of the part, while that moves."""
    moving = np.abs(np.diff(path, axis=0, prepend=path[:1])).max((1, 2)) > 1e-3
    cast = [each for each in shot.entities if each.kind == "character"]
    knuckles = [joint_path(each, f"{side}MiddleProximal").T for each in cast for side in ("left", "right")]
    gaps = [np.linalg.norm((path @ (*at, 1))[:, :3] - each, axis=1) for at in handles for each in knuckles]
    return np.min(gaps, axis=0)[moving].max()


@pytest.mark.thorough
@pytest.mark.parametrize("model", [None, "rocketbox/Female_Child_01.fbx", "valid/Black_M_1_Casual.glb"])
def test_a_toy_is_taken_from_a_chest_and_put_back(load, tmp_path, model):
    body = f", model: {shared('assets/humans/' + model)}" if model else ""
    told = "directives: {ana: [take toy1, put toy1 in chest1, shut chest1]}"
    shot = animatricks.bake(load(CHEST + f"characters: {{ana: {{at: [0.3, 1]{body}}}}}\n" + told))
    lid, toy = part_path(shot, "chest1", "lid"), entity(shot, "toy1").position
    assert degrees(lid).max() > 85 and degrees(lid)[-1] < 0.1
    assert worst_grip(shot, lid, [(0, 0.02, 0.5)]) < 0.06
    assert toy[1].max() > 0.6 and toy[1, -1] == pytest.approx(0.2, abs=0.01)
    assert degrees(lid)[toy[1] > 0.22].min() > 85
    assert faults_in(with_parts_apart(shot), tmp_path) == []


@pytest.mark.thorough
def test_a_drawer_carries_its_contents_and_is_a_child_node_in_each_format(load, tmp_path):
    objects = "objects: {drawers1: {type: drawers, at: [0, 0]}, pen1: {type: pen, on: drawers1}}\n"
    told = "directives: The pen is in the drawer. Ana opens the drawers."
    shot = animatricks.bake(load(objects + "characters: {ana: {at: [0, 0.8], facing: 180}}\n" + told))
    drawer, pen = part_path(shot, "drawers1", "top"), entity(shot, "pen1").position
    assert drawer[-1, 2, 3] - drawer[0, 2, 3] == pytest.approx(0.32, abs=1e-3)
    assert np.ptp(pen - drawer[:, :3, 3].T, axis=1).max() < 1e-4 and pen[1, 0] == pytest.approx(0.79)
    assert [x.what for x in check_shot(shot) if x.kind == "grip"] == []
    animatricks.export(shot, tmp_path / "shot.glb")
    assert np.allclose(part_path(formats.read_shot(tmp_path / "shot.glb"), "drawers1", "top"), drawer, atol=1e-3)
    for name in ("shot.fbx", "shot.usda"):
        animatricks.export(shot, tmp_path / name)
    usd = pytest.importorskip("pxr.Usd")
    stage = usd.Stage.Open(str(tmp_path / "shot.usda"))
    [top] = [x for x in stage.Traverse() if x.GetName() == "top" and "/drawers1/" in str(x.GetPath())]
    assert any(each.GetNumTimeSamples() > 1 for each in top.GetAttributes())
    model = formats.read_model(tmp_path / "shot.fbx")
    node = model.skeleton.names.index("top")
    assert model.skeleton.names[model.skeleton.parents[node]] == "drawers1"


@pytest.mark.thorough
@pytest.mark.parametrize(("kind", "facing"), [("door", 0), ("front-door", 0), ("gate", 0)])
def test_a_door_on_the_way_is_opened_by_its_handle_and_shut(load, tmp_path, kind, facing):
    text = WALL.replace("type: door", f"type: {kind}, facing: {facing}")
    shot = animatricks.bake(load(text + "characters: {ana: {at: hall}}\ndirectives: {ana: go to office}"))
    leaf, hips = part_path(shot, "door1", "leaf"), joint_path(entity(shot, "ana"), "hips")
    assert degrees(leaf).max() == pytest.approx(66, abs=1) and degrees(leaf)[-1] < 0.1
    assert np.abs(hips[0, np.abs(hips[2]) < 0.1]).max() < 0.35 and hips[2, -1] < -2.3
    assert shot.actions[0].end < 11  # turning round and the walk alone take 5.6 s
    x, y = {"door": (0.86, 1.03), "front-door": (0.78, 1.0), "gate": (1.01, 1.0)}[kind]
    assert worst_grip(shot, leaf, [(x, y, 0.065), (x, y, -0.065)]) < 0.06
    assert faults_in(with_parts_apart(shot), tmp_path) == []


def swings(shot):
    is_open = degrees(part_path(shot, "door1", "leaf")) > 1
    return int((np.diff(is_open.astype(int)) == 1).sum()), bool(is_open[-1])


@pytest.mark.thorough
def test_of_several_in_a_row_the_first_opens_a_door_and_the_last_shuts_it(load):
    cast = "characters: {ana: {at: hall}, bo: {at: [0.6, 2.8]}, cy: {at: [-0.5, 3.5]}}\n"
    shot = animatricks.bake(load(WALL + cast + "directives: {ana: go to office, bo: go to store, cy: go to yard}"))
    assert swings(shot) == (1, False)
    assert all(joint_path(entity(shot, name), "hips")[2, -1] < -2 for name in ("ana", "bo", "cy"))


@pytest.mark.thorough
def test_someone_behind_a_door_makes_way_for_it(load):
    cast = "characters: {ana: {at: [0, 0.7], facing: 180}, bo: {at: [0, -0.7]}}\n"
    shot = animatricks.bake(load(WALL + cast + "directives: {ana: go to yard, bo: go to hall}"))
    ana, bo = (joint_path(entity(shot, name), "hips") for name in ("ana", "bo"))
    assert ana[2, -1] < -3 and bo[2, -1] > 1.8 and max(np.abs(ana[0]).max(), np.abs(bo[0]).max()) < 3
    assert [x for x in check_shot(shot) if x.kind == "penetration" and x.size > 4] == []


@pytest.mark.thorough
def test_a_locked_walker_cannot_lose_whoever_opened_the_door_for_it(load):
    cast = "fps: 10\ncharacters: {ana: {at: hall}, bo: {at: [0.6, 2.8]}}\n"
    scene = load(WALL + cast + "directives: {ana: go to office, bo: go to store}")
    assert cli.main(["approve", str(scene.path)]) == cli.main(["retake", str(scene.path), "ana"]) == 0
    with pytest.raises(NoPlanError, match="bo is locked, and walks through door1"):
        animatricks.bake(load(WALL + cast + "directives: {ana: go to hall, bo: go to store}"))


def test_a_lock_from_before_joints_swings_its_door_as_approved(tmp_path):
    folder = shutil.copytree(Path(__file__).parents[1] / "stored/door", tmp_path / "door")
    shot = animatricks.bake(animatricks.load_scene(folder / "scene.yaml"))
    now, then = entity(shot, "door1"), entity(formats.read_shot(folder / "scene.yaml.lock/set.glb"), "door1")
    assert np.ptp(then.rotation, axis=1).max() > 0.5
    assert np.allclose(now.rotation, then.rotation, atol=1e-4) and np.allclose(now.position, then.position, atol=1e-4)


@pytest.mark.parametrize(
    ("model", "kinds"),
    [
        ("kenney_furniture/cabinetBedDrawer.glb", {"drawer": ("slide", (0, 0, 1)), "door": ("hinge", (0, -1, 0))}),
        ("kenney_furniture/kitchenStove.glb", {"door": ("hinge", (1, 0, 0))}),
        ("kaykit_restaurant/fridge_B.gltf", {"fridge-b-door": ("hinge", (0, 1, 0))}),
    ],
)
def test_joints_are_found_on_a_model(load, model, kinds):
    scene = load(f"objects: {{it: {{type: cabinet, at: [0, 0], model: {shared('assets/props/' + model)}}}}}")
    assert {name: (x.type, x.axis) for name, x in scene.objects["it"].spec.joints.items()} == kinds


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("range: 100", "range: [10, 100]", "does not lead away from 0"),
        ("range: 100", "range: 200", "cannot open by 200"),
        ("        range: 100\n", "", "how far it opens"),
        ("[-1, 0, 0]", "[0, 0, 0]", "no direction"),
        ("0.36]}", "0.36], behind: lip}", "unknown joint 'lip'"),
    ],
)
def test_a_bad_joint_is_refused_at_its_line(load, old, new, said):
    with pytest.raises(InputError, match=said) as refusal:
        load(CHEST, LIBRARY.replace(old, new, 1))
    assert refusal.value.source.file.endswith("things.yaml") and 9 < refusal.value.source.line < 18


def test_what_has_no_inside_or_no_joint_is_refused(load):
    with pytest.raises(InputError, match="'toy1' cannot be in 'chest1'"):
        load(CHEST.replace("type: chest", "type: desk"))
    with pytest.raises(NoPlanError, match="open toy1"):
        animatricks.plan(load(CHEST + "characters: {ana: {at: [0, 2]}}\ndirectives: {ana: open toy1}"))


@pytest.mark.thorough
def test_short_arms_squat_to_reach_the_bottom_of_a_chest(load, tmp_path):
    deep = LIBRARY.replace("size: [0.8, 0.2, 0.45], at: [0, 0.1, 0]", "size: [0.8, 0.2, 0.5], at: [0, 0.05, 0]")
    model = shared("assets/humans/rocketbox/Female_Adult_01.fbx")
    cast = f"characters: {{ana: {{at: [0, 1], model: {model}}}}}\ndirectives: {{ana: [take toy1]}}"
    shot = animatricks.bake(load(CHEST + cast, deep.replace("at: [0, 0.2, 0], size", "at: [0, 0.15, 0], size")))
    assert entity(shot, "toy1").position[1, -1] > 0.8
    assert faults_in(with_parts_apart(shot), tmp_path) == []


def test_fingers_stay_above_the_floor_of_a_drawer_as_they_take_a_pen(load):
    things = "objects: {drawers1: {type: drawers, at: [0, 0]}, pen1: {type: pen, in: drawers1}}\n"
    shot = animatricks.bake(load(things + "characters: {ana: {at: [0, 1]}}\ndirectives: {ana: [take pen1]}"))
    grab = next(each for each in shot.actions if each.action == "grab-one-hand")
    assert [x.what for x in check_shot(shot) if x.frame > (grab.start + 0.5) * shot.fps] == []


def test_a_drawer_is_chosen_by_its_height(load):
    things = "objects: {drawers1: {type: drawers, at: [0, 0]}}\ncharacters: {ana: {at: [0, 1]}}\n"
    told = "directives: {ana: [open the bottom drawer, open the middle drawer of drawers1, shut the middle drawer]}"
    worked = [(x.action, x.args[1]) for x in animatricks.bake(load(things + told)).actions if "go-to" not in x.action]
    assert worked == [(verb, f"drawers1/{level}") for level in ("bottom", "middle") for verb in ("open", "close")]
