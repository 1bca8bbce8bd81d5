"""Users' animals: their rigs, their clips, their gaits, and bare meshes."""

from dataclasses import replace

import numpy as np
import pytest

import animatricks
from animatricks import cli, formats
from animatricks.authoring.gaits.fitting import FitOptions, fit_clip, fit_table
from animatricks.core.errors import InputError, Source
from animatricks.core.maths import quat
from animatricks.core.model.body import BIPED, QUADRUPED
from animatricks.core.model.mesh import posed_vertices
from animatricks.core.model.shot import Entity, Shot, entity_matrices
from animatricks.library import Clips, gait_text, load_library
from animatricks.pipeline.bare_meshes import rigged_mesh
from animatricks.rigging.autorig import fit_rig
from animatricks.rigging.figure import Look, human_figure
from animatricks.rigging.figure.animal.assembly import animal_figure
from animatricks.rigging.figure.animal.shape import AnimalShape, Coat
from tests.animals.zoo import actions, baked, footfalls, joints, phase_error
from tests.support import shared
from tests.yardstick import faults_in

pytestmark = pytest.mark.filterwarnings("ignore:.*(it is resized|helper or joint)")

RIGS = {"khronos_fox": "dog", "m2m_dog": "dog", "m2m_fox_animations": "dog", "m2m_horse_animations": "horse"}
CAPTURE = "data/mocap/dog/dog_quad_walkrun_007.bvh"


def test_users_rigs_walk_trot_and_sit(tmp_path):
    lanes = dict(zip(RIGS, range(0, 40, 10)))
    shot = baked(
        tmp_path,
        30,
        locations={f"{name}-{end}": [x, z] for name, x in lanes.items() for end, z in (("a", 2.5), ("b", 8))},
        characters={
            name: {"type": kind, "model": str(shared(f"data/animals/{name}.glb")), "at": [lanes[name], 0]}
            for name, kind in RIGS.items()
        },
        directives={name: [f"go to {name}-a", f"trot to {name}-b", "sit"] for name in RIGS},
    )
    for name in RIGS:
        hips = joints(shot, name)["leftHindUpperLeg"]
        assert [each.action for each in actions(shot, name)] == ["walk", "go-in-gait", "settle"]
        assert hips[-1, 2] > 7
        assert hips[-1, 1] < 0.7 * hips[0, 1]
    assert faults_in(shot, tmp_path) == []


@pytest.mark.parametrize(
    "onto", ["dog", "khronos_fox", *(pytest.param(x, marks=pytest.mark.thorough) for x in list(RIGS)[1:])]
)
def test_the_dog_capture_plays_on_other_animals(onto):
    shots = [
        animatricks.convert(shared(CAPTURE), onto=each, fps=30)
        for each in (None, onto if onto == "dog" else shared(f"data/animals/{onto}.glb"))
    ]
    source, copy = (joints(shot, shot.entities[0].name) for shot in shots)
    for leg in ("leftHind", "rightFront"):
        reach = [
            ((at[leg + "Foot"] - at[leg + "UpperLeg"]) * (at["chest"] - at["hips"]))[:, ::2].sum(1)
            for at in (source, copy)
        ]
        assert np.corrcoef(*reach)[0, 1] > 0.85
        assert -0.01 < copy[leg + "Foot"][:, 1].min() < 0.2


def test_a_clip_is_refused_for_the_other_kind_of_body():
    with pytest.raises(InputError, match="on four legs, and human is a biped"):
        animatricks.convert(shared(CAPTURE), onto="human")


def test_a_gait_fitted_to_the_capture_drives_the_legs(tmp_path):
    gait = fit_clip(shared(CAPTURE), FitOptions()).gait
    assert phase_error(gait.footfalls[:, 0], (0.5, 0.15, 0.7)) < 0.15
    (tmp_path / "mine/catalogue").mkdir(parents=True)
    own = gait_text("amble", gait) + "creatures:\n  lab: {is: dog, gaits: [amble]}\n"
    (tmp_path / "mine/catalogue/lab.yaml").write_text(own)
    shot = baked(
        tmp_path,
        60,
        use=["mine"],
        locations={"far": [0, 12]},
        characters={"rex": {"type": "lab", "at": [0, 0]}},
        directives={"rex": "go to far at 1.9 m/s"},
    )
    assert phase_error(footfalls(shot, "rex", 2, 5.5)[1], gait.footfalls[:, 0]) < 0.06
    assert faults_in(shot, tmp_path) == []


def test_the_stock_tiger_has_the_fit_of_the_papers_table():
    fitted = fit_table(shared("data/rotoscope/tiger_front_leg.tsv"), FitOptions()).gait
    stock = Clips(load_library())("tiger_walk").cycle
    assert len(fitted.series) == 4
    for role, series in fitted.series.items():
        assert np.abs(stock.series[role][:, 1] - series[:, 0]).max() < 0.002


def stretch(shot, name):
    """The most that a skin's edges have grown, in the frames of a walk, over its height."""
    entity = next(each for each in shot.entities if each.name == name)
    world, worst = entity_matrices(entity), 0.0
    for mesh in entity.model.meshes:
        edges = [mesh.positions, *(posed_vertices(mesh, world[:, frame]) for frame in range(40, 70, 5))]
        lengths = [np.linalg.norm(np.diff(points[mesh.triangles], axis=1), axis=2) for points in edges]
        worst = max(worst, float((np.array(lengths[1:]) - 1.5 * lengths[0]).max()))
    return worst


@pytest.mark.parametrize(
    ("file", "kind"),
    [
        ("human_tpose.glb", "human"),
        ("fox.glb", "dog"),
        pytest.param("human_apose.glb", "human", marks=pytest.mark.thorough),
        pytest.param("makehuman_base.obj", "human", marks=pytest.mark.thorough),
    ],
)
def test_a_bare_mesh_is_rigged_and_walks_without_tearing(file, kind, tmp_path):
    animatricks.export(rigged_mesh(shared(f"data/meshes/{file}"), kind, None, None, None), tmp_path / "rigged.glb")
    shot = baked(
        tmp_path,
        30,
        locations={"far": [0, 4]},
        characters={"a": {"type": kind, "model": "rigged.glb", "at": [0, 0]}},
        directives={"a": "go to far"},
    )
    assert stretch(shot, "a") < 0.04
    assert faults_in(shot, tmp_path) == []


@pytest.mark.parametrize(("file", "plan"), [("human_tpose.glb", BIPED), ("fox.glb", QUADRUPED)])
def test_a_mesh_may_face_any_way_but_must_be_of_its_type(file, plan):
    model, source = formats.read_model(shared(f"data/meshes/{file}")), Source(file)
    upright = fit_rig(model, plan, 1.0, source)
    meshes = tuple(
        replace(x, positions=x.positions[:, [2, 1, 0]] * (-50, 50, 50), normals=None) for x in upright.meshes
    )
    turned = fit_rig(replace(upright, meshes=meshes), plan, 1.0, source)
    assert np.abs(turned.skeleton.translations - upright.skeleton.translations).max() < 0.03
    with pytest.raises(InputError, match=r"no (four legs|arms) stand"):
        fit_rig(model, BIPED if plan is QUADRUPED else QUADRUPED, 1.0, source, (0, 1, 0), (0, 0, 1))


def test_a_lopsided_mesh_is_not_given_a_limb_in_thin_air():
    def lowered(points):  # the right arm slopes down
        return points - np.maximum(-points[:, :1] - 0.2, 0) * np.float32([0, 0.8, 0])

    figure = human_figure(Look())
    meshes = tuple(replace(x, positions=lowered(x.positions)) for x in figure.meshes)
    with pytest.raises(InputError, match=r"not symmetrical.*rightHand"):
        fit_rig(replace(figure, meshes=meshes), BIPED, 1.75, Source("figure"))


def test_a_part_named_joint_is_kept_unless_it_is_a_marker():
    dog = animal_figure(AnimalShape(), Coat())
    parts = [replace(x, name=f"Joint_{n}") if len(x.triangles) > 12 else x for n, x in enumerate(dog.meshes)]
    marker = replace(parts[0], name="joint-neck", triangles=parts[0].triangles[:12])
    fitted = fit_rig(replace(dog, meshes=(*parts, marker)), QUADRUPED, 1.0, Source("dog"))
    assert [x.name for x in fitted.meshes] == [x.name for x in parts]


def test_rigging_a_mesh_keeps_its_morphs_and_drops_tangents_that_no_longer_fit():
    dog = animal_figure(AnimalShape(), Coat())
    lift = np.array([0, 0.2, 0], np.float32)
    meshes = tuple(
        replace(
            x,
            positions=x.positions - lift / 2,
            morphs={"lift": lift + 0 * x.positions},
            rest_morphs={"lift": 0.5},
            tangents=np.ones((len(x.positions), 4)),
        )
        for x in dog.meshes
    )
    fitted = fit_rig(replace(dog, meshes=meshes, expressions={"happy": {"lift": 1.0}}), QUADRUPED, 1.0, Source("dog"))
    heights = np.concatenate([(x.positions + 0.5 * x.morphs["lift"])[:, 1] for x in fitted.meshes])
    assert (heights.min(), heights.max()) == pytest.approx((0, 1), abs=0.01)
    assert fitted.expressions == {"happy": {"lift": 1.0}}
    assert all(x.tangents is None for x in fitted.meshes)


def test_an_animal_with_corrected_roles_converts_on_its_own_skeleton(tmp_path):
    dog = Entity("dog", "character", animal_figure(AnimalShape(), Coat()), np.zeros((3, 1)), quat.identity(1))
    formats.write_shot(Shot(30.0, 1, (dog,)), tmp_path / "dog.glb")
    (tmp_path / "dog.rig.yaml").write_text("roles: {head: upperNeck}")
    [entity] = animatricks.convert(tmp_path / "dog.glb").entities
    assert entity.model.skeleton.names[entity.roles["head"]] == "upperNeck"


def test_an_animals_clip_is_cut_and_made_a_verb(tmp_path):
    library = ["--in", str(tmp_path / "mine")]
    assert cli.main(["catalogue", "add", str(shared(CAPTURE)), "--to", library[1]]) == 0
    assert cli.main(["catalogue", "cut", "dog_quad_walkrun_007", "--start", "4s", "--name", "dash", *library]) == 0
    assert cli.main(["catalogue", "verb", "dart off", "dash", *library]) == 0
    shot = baked(
        tmp_path, use="mine", characters={"tom": {"type": "cat"}}, directives={"tom": ["sit", "dart off", "sit"]}
    )
    assert [each.action for each in shot.actions][:3] == ["settle", "get-up", "dart-off"]
    assert np.linalg.norm(joints(shot, "tom")["hips"][-1, ::2]) > 0.8
