"""Slots as libraries write them, at the sizes that scenes give, and as they are found on models."""

import numpy as np
import pytest
import trimesh

import animatricks
from animatricks.core.errors import InputError
from animatricks.library.shapes import bounds
from tests.layouts import write_scene
from tests.pipeline.shots import write_project
from tests.scene.test_sets import measured, placing, solid
from tests.support import shared


def couch(width):
    """Between its arms, and with its cushion at 0.45 m."""
    x = width / 2
    arms = [((side, 0, -0.45), (side + 0.2, 0.65, 0.4)) for side in (-x - 0.2, x)]
    return [((-x, 0, -0.25), (x, 0.45, 0.4)), ((-x, 0, -0.45), (x, 0.9, -0.25)), *arms]


def seats(spec):
    return np.array([slot.at for slot in spec.all_slots().values() if slot.use == "sit"])


def objects_of(folder, objects, library=None):
    write_project(folder, {"own/catalogue/all.yaml": f"objects:\n  {library or 'none: {}'}\n"})
    scene = animatricks.load_scene(write_scene({"use": ["own"], "objects": objects}, folder))
    return {name: item.spec for name, item in scene.objects.items()}


def own_type(folder, written):
    return objects_of(folder, {"a": {"type": "mine", "at": [0, 0]}}, f"mine: {written}")["a"]


def test_a_bench_seats_as_many_as_fit(tmp_path):
    sized = {
        f"b{k}": {"type": "bench", "at": [0, 2 * k + 2], "size": [x, 0.87, 0.5]} for k, x in enumerate((0.9, 1.8, 3))
    }
    found = objects_of(tmp_path, {"plain": {"type": "bench", "at": [0, 0]}, **sized})
    assert [spec.seats for spec in found.values()] == [2, 1, 3, 5]
    assert seats(found["b1"])[:, 0] == pytest.approx([-0.6, 0, 0.6])


def test_benches_that_would_overlap_are_one_place_each(tmp_path):
    found = objects_of(tmp_path, {f"b{k}": {"type": "bench", "at": [x, 0]} for k, x in enumerate((0, 0.7, 5, 6.4))})
    assert [(spec.seats, bounds(spec)[1][0]) for spec in found.values()] == [(1, 0.35)] * 2 + [(2, 0.7)] * 2


def test_short_keys_and_new_parts_change_only_what_they_speak_of(tmp_path):
    chair = own_type(tmp_path, "{is: chair, pull: 0.3}")
    assert (chair.slots["seat"].at, chair.slots["seat"].pull) == ((0, 0.46, -0.05), 0.3)
    assert seats(own_type(tmp_path, "{is: bench, seat: [0.1, 0.4, 0]}")).tolist() == [[0.1, 0.4, 0]]
    assert own_type(tmp_path, "{is: bench, parts: [{shape: box, size: [0.6, 0.46, 0.4], at: [0, 0.23, 0]}]}").seats == 1


def test_surfaces_and_grips_are_slots(tmp_path):
    stand = own_type(tmp_path, "{is: box, slots: {top: {use: put, at: [0, 0.5, 0], size: [0.3, 0.2]}}}")
    assert [(each.at, each.size) for each in stand.surfaces] == [((0, 0.5, 0), (0.3, 0.2))]
    assert [slot.use for slot in stand.all_slots().values()] == ["put"]
    cup = own_type(tmp_path, "{is: cup}")
    assert (cup.offers("hold"), cup.offers("put")) == (True, False)


@pytest.mark.parametrize(
    ("slot", "said"),
    [
        ("{use: sit}", "needs `at`"),
        ("{use: sit, at: [0, 0.4, 0], capacity: 3, width: 1.2}", "too narrow for 3"),
        ("{use: sit, at: [0, 0.4, 0], capacity: 2, pull: 0.4}", "not drawn out"),
        ("{use: sit, at: [0, 0.4, 0], joint: chain}", "unknown joint 'chain'"),
        ("{use: put, at: [0, 0.4, 0]}", "needs `size`"),
        ("{use: stand, at: [0, 0, 1], queue: true}", "no way in"),
    ],
)
def test_a_slot_that_cannot_be_used_is_refused_at_its_line(tmp_path, slot, said):
    with pytest.raises(InputError, match=said) as refusal:
        own_type(tmp_path, f"{{is: box, slots: {{a: {slot}}}}}")
    assert refusal.value.source.line == 2


@pytest.mark.parametrize(
    ("kind", "width", "count", "degrees"), [("sofa", 1.9, 3, 90), ("chair", 1.3, 2, 0), ("sofa", 0.8, 1, 0)]
)
def test_a_couch_has_a_slot_for_each_place_between_its_arms(tmp_path, kind, width, count, degrees):
    found = seats(measured(tmp_path, kind, solid(couch(width), degrees)))
    assert found[:, 0] == pytest.approx(width * ((np.arange(count) + 0.5) / count - 0.5), abs=0.03)
    assert found[:, 1] == pytest.approx(0.45, abs=0.005)


def test_an_arm_in_the_middle_divides_a_row(tmp_path):
    found = seats(measured(tmp_path, "bench", solid([*couch(1.9), ((-0.05, 0.45, -0.25), (0.05, 0.65, 0.4))])))
    assert sorted(found[:, 0]) == pytest.approx([-0.5, 0.5], abs=0.04)


def named(meshes, empties):
    scene = trimesh.Scene()
    scene.add_geometry(solid(couch(1.9)), node_name="sofa")
    for name, box in meshes.items():
        scene.add_geometry(solid([box]), node_name=name, parent_node_name="sofa")
    for name, at in empties.items():
        scene.graph.update(name, "sofa", matrix=placing(0, at))
    return scene


def test_cushions_are_counted_by_their_names(tmp_path):
    cushions = {f"Cushion_{k}": ((x, 0.4, -0.25), (x + 0.94, 0.47, 0.4)) for k, x in enumerate((-0.95, 0.01))}
    cushions["BackCushion"] = (-0.3, 0.47, -0.25), (0.3, 0.85, -0.15)
    found = seats(measured(tmp_path, "sofa", named(cushions, {}), "glb"))
    assert found[:, :2] == pytest.approx(np.array([[-0.48, 0.47], [0.48, 0.47]]), abs=0.01)


def test_empties_mark_slots_on_a_model_and_in_a_set(tmp_path):
    model = named(
        {}, {"Seat_L": (0.5, 0, 0.1), "slot_sit.001": (-0.4, 0.5, 0.1), "stand": (1, 0, 1), "Sitar": (0, 0, 0)}
    )
    spec = measured(tmp_path, "sofa", model, "glb")
    assert seats(spec)[:, :2] == pytest.approx(np.array([[-0.4, 0.45], [0.5, 0.45]]), abs=0.005)
    assert spec.slots_for("stand")[0].ways_in[0] == pytest.approx((1, 1.025), abs=0.005)
    in_set = animatricks.load_scene(write_scene({"set": "thing.glb"}, tmp_path)).objects["sofa"].spec
    assert seats(in_set) == pytest.approx(seats(spec), abs=0.005)


def test_slots_that_are_written_beside_a_model_are_kept(tmp_path):
    (tmp_path / "own/catalogue").mkdir(parents=True)
    solid(couch(1.9)).export(tmp_path / "own/catalogue/a.glb")
    spec = own_type(tmp_path, "{is: sofa, model: a.glb, slots: {a: {use: sit, at: [0.2, 0.45, 0.1]}}}")
    assert seats(spec).tolist() == [[0.2, 0.45, 0.1]]


@pytest.mark.filterwarnings("ignore::animatricks.core.errors.AnimatricksWarning")
@pytest.mark.parametrize(
    ("model", "facings"),
    [
        ("kaykit_furniture/couch_pillows.gltf", [0, 0, 0]),
        ("kenney_furniture/loungeChair.glb", [0]),
        ("kenney_furniture/loungeDesignSofaCorner.glb", [0, 0, 90, 90]),
    ],
)
def test_published_models(tmp_path, model, facings):
    spec = objects_of(tmp_path, {"a": {"type": "sofa", "at": [0, 0], "model": str(shared(f"assets/props/{model}"))}})[
        "a"
    ]
    assert sorted(slot.facing or 0 for slot in spec.all_slots().values() if slot.use == "sit") == facings
