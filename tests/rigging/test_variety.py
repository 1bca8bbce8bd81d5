"""Children, girths and outfits of the stock human, and how crowds draw them."""

import numpy as np
import pytest

from animatricks import load_scene
from animatricks.core.maths import quat
from animatricks.core.model.mesh import posed_vertices
from animatricks.core.model.skeleton import Curves, world_matrices
from animatricks.library import Clips
from animatricks.rigging.figure import CHOICES, Look, human_figure, plain_figure, random_look, varied_look
from animatricks.rigging.measuring import measure_body
from animatricks.simulation.opening.cast import cast_performer


def meshes(figure):
    return {mesh.name: mesh for mesh in figure.meshes}


def measured(**look):
    return measure_body(plain_figure(Look(**look).physique), 1.0, is_stock=True)


def test_a_child_is_no_scaled_adult_and_a_heavy_person_no_taller():
    adult, child, heavy = measured(), measured(age=6), measured(girth=1)
    head = [1 - body.joints["head"][1] for body in (adult, child)]
    assert head[1] > 1.25 * head[0] and child.leg < 0.95 * adult.leg
    assert heavy.marks["belly"][2] > 1.4 * adult.marks["belly"][2]
    assert heavy.leg == pytest.approx(adult.leg, rel=0.01)


@pytest.mark.parametrize("part", ["outfit", "legwear", "hair_style", "hat", "glasses", "beard"])
def test_every_choice_makes_a_different_figure_that_is_fit_to_export(part):
    figures = [human_figure(Look(age=7, girth=1, **{part: choice})) for choice in CHOICES[part][1]]
    assert len({b"".join(mesh.positions.tobytes() for mesh in each.meshes) for each in figures}) == len(figures)
    for figure in figures:
        assert len(meshes(figure)) == len(figure.meshes)
        assert min(mesh.positions[:, 1].min() for mesh in figure.meshes) == 0
        for mesh in figure.meshes:
            assert np.allclose(np.linalg.norm(mesh.normals, axis=1), 1, atol=1e-4), mesh.name
            assert np.allclose(mesh.weights.sum(1), 1, atol=1e-6) and mesh.weights.min() >= 0


def test_a_skirt_rises_with_each_thigh_and_lies_on_the_seat():
    figure = human_figure(Look(build=1.0, legwear="skirt"))
    skirt, names = meshes(figure)["skirt"], figure.skeleton.names

    def posed(*thighs):
        turns = {names.index(thigh): quat.from_degrees(-90, 0, 0)[:, None] for thigh in thighs}
        return posed_vertices(skirt, world_matrices(figure.skeleton, Curves(rotations=turns))[:, 0])

    hem, (x, _, _) = skirt.positions[:, 1] < 0.56, skirt.positions.T
    one = posed("leftUpperLeg")
    assert one[hem & (x > 0.06), 1].min() > 0.8 and one[hem & (x < -0.06), 1].max() < 0.56
    assert posed("leftUpperLeg", "rightUpperLeg")[:, 1].min() > 0.91 - 0.11


def test_what_a_scene_chooses_is_kept_and_seen():
    for seed in range(40):
        random, chosen = np.random.default_rng(seed), {"sleeves": "short", "trousers": "#123456"}
        look = varied_look(random, random_look(random), chosen, True, True)
        assert (look.sleeves, look.trousers) == ("short", "#123456") and look.outfit in ("shirt", "t-shirt")


def cast(folder, text):
    (path := folder / "scene.txt").write_text(text)
    scene = load_scene(path)
    clips = Clips(scene.library)
    return {name: cast_performer(scene, each, clips, 0, 1) for name, each in scene.characters.items()}


@pytest.mark.thorough
def test_a_crowd_suits_its_place_and_shares_its_meshes(tmp_path):
    street = cast(tmp_path, "Place: street\nPeople: Ana and forty people\n")
    office = cast(tmp_path, "Place: office\nPeople: twenty people\n")
    ages = [each.style.age for each in street.values()]
    assert min(ages) < 14 and max(ages) > 70 and street["Ana"].style.age == 35
    assert all(21 <= each.style.age <= 60 for each in office.values())
    assert all((each.body.height < 1.45) <= (each.style.age < 13) for each in street.values())
    assert len({id(meshes(each.body.model)["face"].positions) for each in street.values()}) <= 12


def test_age_shapes_the_body_and_the_style(tmp_path):
    people = cast(tmp_path, "People: Ana, a boy (7), a heavy old woman and Tom (he, childlike)\n")
    ana, boy, old, tom = people.values()
    assert 1.15 < boy.body.height < 1.3 and boy.style.restlessness > 1.4 and tom.body.height > 1.65
    assert old.style.age > 70 and old.style.pace < 0.85 * ana.style.pace
    assert (old.style.girth, old.style.feminine > 0.5) == (1, True)
