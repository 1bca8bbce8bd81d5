"""Models of an implausible size for their type."""

import warnings

import numpy as np
import pytest
import trimesh

import animatricks
from animatricks.core.errors import AnimatricksWarning, InputError
from animatricks.library.shapes import bounds
from animatricks.simulation.opening.setup import empty_set
from tests.layouts import write_scene
from tests.scene import test_sets
from tests.scene.test_sets import CHAIR, DESK, placing, solid
from tests.support import shared
from tests.yardstick import judge

THRONE = (1.7, 1.3, 1.8)
STOOL = [((-0.18, 0.42, -0.18), (0.18, 0.46, 0.18)), ((-0.03, 0, -0.03), (0.03, 0.42, 0.03))]
BLOCK = [((-0.5, 0, -0.5), (0.5, 1, 0.5))]
SHELF = [((-0.4, y - 0.02, -0.15), (0.4, y, 0.15)) for y in (0.02, 0.6, 1.15, 1.8)]


def measured(folder, kind, mesh, **more):
    return test_sets.measured(folder, kind, mesh, "glb", **more)


def scaled(boxes, scale, **place):
    return solid((np.array(boxes) * scale).tolist(), **place)


def size_of(spec):
    return np.ptp(bounds(spec), axis=0)


def level_of(spec):
    return spec.slots["seat"].at[1] if spec.offers("sit") else spec.surfaces[0].at[1]


@pytest.mark.parametrize(
    ("kind", "boxes", "scale", "level", "widest"),
    [
        ("chair", CHAIR, THRONE, 0.46, 0.6),
        (
            "cafe-chair",
            [*CHAIR, ((-0.22, 0.9, -0.26), (0.22, 1.2, -0.22))],
            (1.7, 1.04, 1.8),
            0.46,
            0.6,
        ),  # only its seat is at a usual height
        ("chair", CHAIR, 0.45, 0.46, 0.45),
        ("stool", STOOL, (2.1, 1.1, 2.1), 0.46, 0.55),
        ("desk", DESK, 0.5, 0.74, 1.7),
        ("desk", DESK, 1.25, 0.74, 1.7),
        ("table", BLOCK, (2, 1, 2), 0.75, 1.51),
    ],
)
def test_a_seat_or_a_top_is_brought_to_a_usable_height(tmp_path, kind, boxes, scale, level, widest):
    with pytest.warns(AnimatricksWarning, match=r"so it is resized to .* m, a scale of \d"):
        spec = measured(tmp_path, kind, scaled(boxes, scale, degrees=20))
    assert level_of(spec) == pytest.approx(level, abs=0.005)
    assert 0.8 * widest < size_of(spec)[0] < widest


@pytest.mark.parametrize(
    ("kind", "boxes", "scale", "height"),
    [("shelf", SHELF, 2, 1.8), ("door", BLOCK, (1.5, 3, 0.1), 2.06), ("cup", BLOCK, (0.2, 0.3, 0.2), 0.11)],
)
def test_other_things_get_their_types_size(tmp_path, kind, boxes, scale, height):
    with pytest.warns(AnimatricksWarning, match="a scale of"):
        assert size_of(measured(tmp_path, kind, scaled(boxes, scale)))[1] == pytest.approx(height, abs=0.005)


@pytest.mark.parametrize(
    ("kind", "boxes", "scale"),
    [
        ("stool", STOOL, (1.1, 1.65, 1.1)),  # at a bar
        ("chair", CHAIR, 0.65),  # a child's
        ("chair", CHAIR, (4.5, 0.95, 1.9)),  # a sofa
        ("desk", DESK, (2.5, 1, 1.2)),
        ("desk", DESK, (1, 1.5, 1)),  # to stand at
        ("table", BLOCK, (1.1, 0.42, 0.6)),
        ("shelf", SHELF, (2, 0.5, 1)),
        ("cup", BLOCK, (0.07, 0.16, 0.07)),
        ("box", BLOCK, 9),
    ],
)
def test_a_plausible_model_is_left_alone(tmp_path, kind, boxes, scale):
    with warnings.catch_warnings(action="error", category=AnimatricksWarning):
        assert size_of(measured(tmp_path, kind, mesh := scaled(boxes, scale))) == pytest.approx(mesh.extents, abs=1e-4)


def test_a_bar_stool_in_centimetres_stays_a_bar_stool(tmp_path):
    with pytest.warns(AnimatricksWarning, match=r"a scale of 0\.01;"):
        assert measured(tmp_path, "stool", scaled(STOOL, (110, 170, 110))).slots["seat"].at[1] == pytest.approx(
            0.782, abs=1e-3
        )


@pytest.mark.parametrize(("underside", "from_the_edge"), [(0.7, 0.17), (0.5, 0.5)])
def test_chairs_stand_back_from_a_table_with_no_room_for_knees(tmp_path, underside, from_the_edge):
    legs = [((x, 0, -0.4), (x + 0.05, underside, 0.4)) for x in (-0.6, 0.55)]
    spec = measured(tmp_path, "table", solid([((-0.6, underside, -0.4), (0.6, 0.75, 0.4)), *legs]))
    assert [place.at[1] for place in spec.places] == pytest.approx(
        [0.4 + from_the_edge, -0.4 - from_the_edge], abs=0.01
    )
    table = {"type": "table", "at": [0, 0], "model": "thing.glb"}
    scene = {"objects": {"table": table, "chair": {"type": "chair", "at": [0, 0.57], "facing": 180}}}
    owner, place = empty_set(animatricks.load_scene(write_scene(scene, tmp_path))).things["chair"].station
    assert (owner, place.position[2]) == ("table", pytest.approx(0.4 + from_the_edge, abs=0.01))


def test_a_bench_with_no_back_is_sat_on_from_its_long_side(tmp_path):
    assert size_of(measured(tmp_path, "bench", scaled(STOOL, (1, 1, 5)))) == pytest.approx((1.8, 0.46, 0.36), abs=1e-3)


@pytest.mark.filterwarnings("error::animatricks.core.errors.AnimatricksWarning")
def test_a_size_or_a_unit_has_the_last_word(tmp_path):
    throne = scaled(CHAIR, THRONE)
    assert size_of(measured(tmp_path, "chair", throne, size=[1, 2, 1])) == pytest.approx((1, 2, 1), abs=1e-4)
    (tmp_path / "thing.rig.yaml").write_text("unit: m\n")
    assert size_of(measured(tmp_path, "chair", throne)) == pytest.approx(throne.extents, abs=1e-4)


def test_a_librarys_type_inherits_its_sizes_or_gives_its_own(tmp_path):
    def seat_height(more):
        (tmp_path / "library/catalogue").mkdir(parents=True, exist_ok=True)
        scaled(CHAIR, THRONE).export(tmp_path / "library/catalogue/a.glb")
        (tmp_path / "library/catalogue/a.yaml").write_text(f"objects:\n  mine: {{is: chair, model: a.glb{more}}}\n")
        scene = {"use": ["library"], "objects": {"a": {"type": "mine", "at": [0, 0]}}}
        return animatricks.load_scene(write_scene(scene, tmp_path)).objects["a"].spec.slots["seat"].at[1]

    with pytest.warns(AnimatricksWarning, match="a scale of"):
        assert seat_height("") == pytest.approx(0.46, abs=0.005)
    assert seat_height(", plausible: [{level: [50 cm, 70 cm]}]") == pytest.approx(0.624, abs=0.005)
    with pytest.raises(InputError, match=r"a\.yaml:2.*more than the most"):
        seat_height(", plausible: [{level: [0.7, 0.5]}]")


def office(folder, scale=1.0, furniture=1.0):
    scene = trimesh.Scene()
    scene.add_geometry(scaled([((-4, -0.1, -4), (4, 0, 4)), ((-4, 0, 3.9), (4, 2.6, 4))], scale), "Room")
    for name, boxes, size, at in (
        ("desk", DESK, furniture, (2, 0, 0)),
        ("chair_1", CHAIR, furniture, (-1, 0, 0)),
        ("chair_2", CHAIR, furniture, (-3, 0, 0)),
        ("cup", BLOCK, 0.09, (2 + 0.6 * furniture, 0.72 * furniture, 0)),
    ):
        scene.add_geometry(scaled(boxes, size * scale), name, transform=placing(0, np.multiply(at, scale)))
    scene.graph.update("entrance", matrix=placing(0, (0, 0, 3 * scale)))
    scene.export(folder / "office.glb")
    return write_scene({"set": "office.glb"}, folder)


@pytest.mark.parametrize("scale", [0.5, 1.8])
def test_a_set_that_is_all_out_of_scale_is_scaled_as_one(tmp_path, scale):
    with pytest.warns(AnimatricksWarning, match="all of it gets a scale of") as said:
        scene = animatricks.load_scene(office(tmp_path, scale))
    assert len(said) == 1
    assert scene.locations["entrance"].position == pytest.approx((0, 0, 3), abs=0.13)
    assert (scene.objects["chair_1"].spec.slots["seat"].at[1], scene.objects["cup"].on) == (
        pytest.approx(0.46, abs=0.01),
        "desk",
    )
    (tmp_path / "office.rig.yaml").write_text("unit: m\n")
    kept = animatricks.load_scene(office(tmp_path, scale))
    assert kept.objects["chair_1"].spec.slots["seat"].at[1] == pytest.approx(0.48 * scale, abs=0.01)


def test_giant_furniture_in_a_true_room_is_fitted_where_it_stands_with_what_is_on_it(tmp_path):
    with pytest.warns(AnimatricksWarning, match=r"'(desk|chair_\d)' would be") as said:
        scene = animatricks.load_scene(office(tmp_path, furniture=1.8))
    assert len(said) == 2
    assert scene.locations["entrance"].position == (0, 0, 3)
    assert scene.objects["chair_2"].spec.slots["seat"].at[1] == pytest.approx(0.46, abs=0.005)
    assert (scene.objects["cup"].at, scene.objects["cup"].on) == (pytest.approx((2.617, 0.74, 0), abs=0.005), "desk")


@pytest.mark.filterwarnings("ignore::animatricks.core.errors.AnimatricksWarning")
@pytest.mark.thorough
def test_a_real_throne_is_fitted_and_sat_on_within_every_limit(tmp_path):
    chair = {"type": "chair", "at": [0, 0], "model": str(shared("data/props/kaykit/chair_A.gltf"))}
    scene = {
        "objects": {"chair": chair},
        "characters": {"ann": {"at": [1, 2]}},
        "directives": {"ann": ["sit on chair"]},
    }
    scene = animatricks.load_scene(write_scene(scene, tmp_path))
    assert (size_of(scene.objects["chair"].spec) < (0.6, 1.2, 0.65)).all()
    animatricks.export(animatricks.bake(scene), tmp_path / "a.glb")
    assert judge(tmp_path / "a.glb")[1] == []
