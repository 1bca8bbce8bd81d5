"""Objects from models, and whole sets from one file."""

from dataclasses import replace

import numpy as np
import pytest
import trimesh
from PIL import Image

import animatricks
from animatricks import cli
from animatricks.core.errors import AnimatricksWarning, InputError
from animatricks.library.shapes import bounds
from animatricks.review.stage import Stage
from tests.formats.tiny import picture
from tests.layouts import write_scene
from tests.pipeline.shots import entity, track
from tests.support import shared
from tests.yardstick import judge

CHAIR = [((-0.22, 0.42, -0.22), (0.22, 0.48, 0.22)), ((-0.22, 0.48, -0.26), (0.22, 0.9, -0.22))]
CHAIR += [((x, 0, z), (x + 0.04, 0.42, z + 0.04)) for x in (-0.22, 0.18) for z in (-0.22, 0.18)]
DESK = [((-0.8, 0.69, -0.35), (0.8, 0.72, 0.35)), ((0.35, 0, -0.35), (0.8, 0.69, 0.35))]
DESK += [((-0.8, 0, -0.35), (-0.77, 0.69, 0.35)), ((-0.77, 0.2, -0.35), (0.35, 0.69, -0.33))]
# A room with a wall across it, and a doorway in that wall at x = 2 to 3.
WALLS = [((-4, 0, z), (4, 2.6, z + 0.1)) for z in (-4, 4)] + [((x, 0, -4), (x + 0.1, 2.6, 4.1)) for x in (-4.1, 4)]
WALLS += [((-4, 0, 1), (2, 2.6, 1.1)), ((3, 0, 1), (4, 2.6, 1.1)), ((2, 2.1, 1), (3, 2.6, 1.1))]


def solid(boxes, degrees=0.0, at=(0, 0, 0)):
    mesh = trimesh.util.concatenate([trimesh.creation.box(bounds=box) for box in boxes])
    return mesh.apply_transform(placing(degrees, at))


def placing(degrees, at):
    return trimesh.transformations.translation_matrix(at) @ trimesh.transformations.rotation_matrix(
        np.radians(degrees), (0, 1, 0)
    )


def measured(folder, kind, mesh, suffix="obj", **more):
    mesh.export(folder / f"thing.{suffix}")
    scene = {"objects": {"a": {"type": kind, "at": [0, 0], "model": f"thing.{suffix}", **more}}}
    return animatricks.load_scene(write_scene(scene, folder)).objects["a"].spec


@pytest.mark.parametrize(("suffix", "degrees"), [("obj", 0), ("stl", 180), ("ply", 90), ("off", 30), ("glb", -120)])
def test_a_seat_and_its_front_are_measured_wherever_the_model_stands(tmp_path, suffix, degrees):
    spec = measured(tmp_path, "chair", solid(CHAIR, degrees, (5, 0, -3)), suffix)
    assert spec.slots["seat"].at == pytest.approx((0, 0.48, -0.01), abs=0.015)
    assert np.ptp(bounds(spec), axis=0) == pytest.approx((0.44, 0.9, 0.48), abs=1e-3)
    assert max(high[2] for _, high in spec.shape.boxes if high[1] > 0.55) < -0.15


def test_a_desk_has_its_top_and_its_chair_goes_where_the_knees_fit(tmp_path):
    spec = measured(tmp_path, "desk", solid(DESK, 180))
    [top] = spec.surfaces
    assert (*top.at, *top.size) == pytest.approx((0, 0.72, 0, 1.6, 0.7), abs=0.005)
    assert spec.places[0].at[0] == pytest.approx(-0.21, abs=0.03)
    assert {round(spot[1], 3) for spot in spec.spots.values()} == {0.72}


def test_a_bookcase_has_its_boards(tmp_path):
    boards = [((-0.4, y - 0.02, -0.15), (0.4, y, 0.15)) for y in (0.05, 0.6, 1.15, 1.9)]
    spec = measured(tmp_path, "shelf", solid([*boards, ((-0.4, 0, -0.17), (0.4, 1.9, -0.15))]))
    assert [top.at[1] for top in spec.surfaces] == pytest.approx([1.15, 0.6], abs=0.002)


def test_millimetres_with_z_up_are_recognised_and_a_size_overrides(tmp_path):
    mesh = solid(CHAIR).apply_transform(trimesh.transformations.rotation_matrix(np.pi / 2, (1, 0, 0))).apply_scale(1000)
    with pytest.warns(AnimatricksWarning, match="resized to 0.44 × 0.9 × 0.48 m"):
        assert measured(tmp_path, "chair", mesh, "stl").slots["seat"].at[1] == pytest.approx(0.48, abs=1e-3)
    assert measured(tmp_path, "chair", mesh, "stl", size=[0.5, 0.75, 0.5]).slots["seat"].at[1] == pytest.approx(
        0.4, abs=1e-3
    )


def test_a_seat_with_nothing_to_sit_on(tmp_path):
    with pytest.raises(InputError, match=r"scene\.yaml:\d+.*no level part to sit on"):
        measured(tmp_path, "chair", solid([((0, 0, 0), (0.05, 0.9, 0.05))]))


def test_an_obj_keeps_its_texture_but_not_from_outside_its_folder(tmp_path):
    (tmp_path / "props").mkdir()
    (tmp_path / "wood.png").write_bytes(picture(size=4).data)
    (tmp_path / "props/a.mtl").write_text("newmtl wood\nmap_Kd ../wood.png\n")
    (tmp_path / "props/a.obj").write_text(
        "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 1\nvt 0 0\nusemtl wood\nf 1/1 2/1 3/1\n"
    )
    scene = write_scene({"objects": {"a": {"type": "obstacle", "at": [0, 0], "model": "props/a.obj"}}}, tmp_path)
    with pytest.warns(AnimatricksWarning, match="wood.png is not in the model's folder"):
        assert animatricks.load_scene(scene).objects["a"].spec.shape.meshes[0].material.texture is None
    assert animatricks.load_scene(scene, allow_outside_files=True).objects["a"].spec.shape.meshes[0].material.texture
    assert cli.main(["bake", str(scene), "-o", str(tmp_path / "a.glb"), "--allow-outside-files"]) == 0
    assert b"image/png" in (tmp_path / "a.glb").read_bytes()


@pytest.fixture
def room(tmp_path):
    scene = trimesh.Scene()
    scene.add_geometry(solid([*WALLS, ((-4.1, -0.2, -4), (4.1, 0, 4.1))]), "Room")
    scene.add_geometry(solid(DESK), "Work table", transform=placing(90, (-2, 0, -2)))
    scene.add_geometry(solid(CHAIR, -90, (-1.45, 0, -1.79)), "Chair.001")
    scene.add_geometry(
        solid([((-0.04, 0, -0.04), (0.04, 0.1, 0.04))]), "cup_1", transform=placing(0, (-1.9, 0.72, -2.1))
    )
    scene.graph.update("entrance", matrix=placing(0, (-3, 0, 3)))
    scene.export(tmp_path / "room.glb")
    return {
        "set": {"model": "room.glb", "types": {"work *": "desk"}},
        "characters": {"ann": {"at": "entrance", "hand": "right"}},
        "directives": {"ann": ["sit on Chair.001", "drink from cup_1"]},
    }


@pytest.mark.thorough
def test_names_give_types_empties_give_locations_and_the_rest_is_in_the_way(room, tmp_path):
    scene = animatricks.load_scene(write_scene(room, tmp_path))
    kinds = {name: (thing.type, thing.on) for name, thing in scene.objects.items()}
    assert kinds == {
        "Room": ("obstacle", None),
        "Work_table": ("desk", None),
        "Chair.001": ("chair", None),
        "cup_1": ("cup", "Work_table"),
    }
    assert scene.locations["entrance"].position == (-3, 0, 3)
    shot = animatricks.bake(scene)
    hips = track(shot, "ann", "hips")
    assert 2.2 < hips[np.abs(hips[:, 2] - 1.05).argmin(), 0] < 2.8
    assert np.ptp(entity(shot, "cup_1").position[1]) > 0.3
    assert [mesh.positions[:, 1].max() for mesh in entity(shot, "ground").model.meshes] == [0]
    animatricks.export(replace(shot, entities=tuple(e for e in shot.entities if e.name != "Room")), tmp_path / "a.glb")
    assert judge(tmp_path / "a.glb")[1] == []


def test_faults_in_a_set(room, tmp_path):
    with pytest.raises(InputError, match=r"scene\.yaml:4.*unknown object type 'dsk'"):
        animatricks.load_scene(write_scene(room | {"set": {"model": "room.glb", "types": {"x": "dsk"}}}, tmp_path))
    with pytest.warns(AnimatricksWarning, match=r"nothing in room\.glb is named like 'sofa\*'"):
        animatricks.load_scene(write_scene({"set": {"model": "room.glb", "types": {"sofa*": "chair"}}}, tmp_path))


def test_a_floor_plan_draws_the_path_through_the_doorway(room, tmp_path):
    arguments = ["preview", str(write_scene(room, tmp_path)), "--plan", "--fps", "5", "--size", "500x500", "-o"]
    assert (cli.main([*arguments, str(tmp_path / "a.gif")]), cli.main([*arguments, str(tmp_path / "a.png")])) == (2, 0)
    wall = np.asarray(Image.open(tmp_path / "a.png"), int)[300]  # 50 pixels a metre, with z = 1.05 here
    red = np.flatnonzero(wall[:, 0] - wall[:, 2] > 40)
    assert 350 < red.min() <= red.max() < 400
    assert np.asarray(Image.open(tmp_path / "a.png"))[297:304, 100].min() < 215


@pytest.mark.filterwarnings("ignore::animatricks.core.errors.AnimatricksWarning")
@pytest.mark.thorough
def test_real_furniture_is_used_within_every_limit(tmp_path):
    files = {"desk": "kenney/desk.fbx", "chair": "kenney/chairDesk.fbx", "stool": "kaykit/chair_stool.gltf"}
    objects = {
        kind: {"type": kind, "at": at, "model": str(shared(f"data/props/{files[kind]}"))}
        for kind, at in zip(files, ([0, 0], "desk", [3, 2]))
    }
    scene = {"objects": objects | {"pen": {"type": "pen", "on": "desk"}}, "characters": {"ann": {"at": "stool"}}}
    shot = animatricks.bake(
        animatricks.load_scene(write_scene(scene | {"directives": {"ann": ["sit on chair", "take pen"]}}, tmp_path))
    )
    animatricks.export(shot, tmp_path / "a.glb")
    assert judge(tmp_path / "a.glb")[1] == []


def test_an_obj_object_with_two_materials_is_one_thing_and_a_ceiling_is_not_drawn(tmp_path):
    (tmp_path / "room.mtl").write_text("newmtl red\nKd 1 0 0\nnewmtl blue\nKd 0 0 1\n")
    pillar = "o pillar\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nusemtl red\nf 1 2 3\nusemtl blue\nf 1 3 4\n"
    ceiling = "o top\nv -9 2.5 -9\nv 0 2.5 9\nv 9 2.5 -9\nusemtl blue\nf 5 6 7\n"
    (tmp_path / "room.obj").write_text(f"mtllib room.mtl\n{pillar}{ceiling}")
    shot = animatricks.bake(animatricks.load_scene(write_scene({"set": "room.obj"}, tmp_path)))
    assert {each.name: len(each.model.meshes) for each in shot.entities} == {"pillar": 2, "top": 1, "ground": 1}
    assert [each.name for each in Stage(shot, [0]).entities] == ["pillar"]


@pytest.mark.parametrize("pattern", ["Wrok table*", "work_table", "Table*", "Work"])
def test_a_pattern_that_just_misses_does_not_make_an_obstacle_of_furniture(room, tmp_path, pattern):
    with pytest.raises(InputError, match=r"(?s)scene\.yaml:1.*There is 'Work table'"):
        animatricks.load_scene(write_scene({"set": {"model": "room.glb", "types": {pattern: "desk"}}}, tmp_path))


def test_a_spare_pattern_is_no_misspelling_of_a_word_that_rhymes(room, tmp_path):
    types = {"Cable*": "box", "Broom*": "box"}
    with pytest.warns(AnimatricksWarning, match="is named like"):
        scene = animatricks.load_scene(write_scene({"set": {"model": "room.glb", "types": types}}, tmp_path))
    assert scene.objects["Work_table"].type == "obstacle"
