"""Roles go to the joints that carry skin, and all other skin follows its limb."""

import json
import warnings
from copy import deepcopy
from dataclasses import replace

import numpy as np
import pytest

from animatricks import cli, formats
from animatricks.core.errors import AnimatricksWarning, InputError
from animatricks.core.maths import quat, vec
from animatricks.core.model.body import BIPED, QUADRUPED, RigPose
from animatricks.core.model.mesh import Model
from animatricks.core.model.shot import entity_matrices
from animatricks.core.model.skeleton import Curves
from animatricks.library import load_library
from animatricks.library.assets import load_body, load_clip
from animatricks.review.checks import check_shot
from animatricks.rigging.figure import Look, human_figure
from animatricks.rigging.figure.animal.assembly import animal_figure
from animatricks.rigging.figure.animal.shape import AnimalShape, Coat
from animatricks.rigging.mapping.candidates import mapped_model
from animatricks.rigging.measuring.measure import measure_body
from animatricks.rigging.retarget.role_clip import to_role_clip
from animatricks.simulation.opening.cast import animal_body
from tests import rig_generator as rigs
from tests.pipeline.shots import bake_text, done, entity, frame_at, track
from tests.rigging.rigs import played
from tests.support import shared

SCENE = """
objects:
  desk: {type: desk, at: [0, 0]}
  cup: {type: cup, on: desk}
  chair: {type: chair, at: [2, 1]}
characters: {a: {at: [-2, 2], model: "MODEL"}}
directives: {a: [take cup, sit on chair]}
"""


@pytest.fixture(scope="module")
def originals():
    person = rigs.Rig(measure_body(human_figure(Look())))
    rigs.a_pose(person, 40)
    return {"person": person, "dog": rigs.Rig(animal_body(load_library().creatures["dog"]))}


@pytest.fixture
def person(originals):
    return deepcopy(originals["person"])


def posed(model):
    """The nodes' matrices and the skin, with every role turned by an angle that depends on the role alone."""
    body, positions, rotations = measure_body(model), {}, {}
    for number, (role, parent) in enumerate(body.plan.parents.items()):
        bend = np.random.default_rng(number).normal(0, 0.4, (3, 1)) * (role in body.roles and "Eye" not in role)
        above = rotations[parent] if parent else quat.identity(1)
        offset = vec.column(np.subtract(body.joints[role], body.joints[parent] if parent else (0, 0.4, 0)))
        positions[role] = (positions[parent] if parent else 0) + quat.rotate(above, offset)
        rotations[role] = quat.multiply(above, quat.from_rotvec(bend * (role != "jaw")))
    world = played(body, RigPose(np.zeros((3, 1)), np.zeros(1), positions, rotations, {}))[:, 0]
    return world, rigs.skin_of(model, world)


def assert_same_skin(changed, plain):
    ours, right = posed(changed)[1], posed(plain)[1]
    assert np.linalg.norm(ours[: len(right)] - right, axis=1).max() < 0.001


@pytest.mark.parametrize("names", ["unreal", "rigify", "none"])
@pytest.mark.parametrize("change", rigs.HIERARCHIES)
def test_a_persons_skin_moves_the_same_whatever_the_hierarchy(change, names, person):
    rigs.end_joints(person)
    plain = person.model(rigs.naming(names))
    change(person)
    assert_same_skin(person.model(rigs.naming(names), np.random.default_rng(0), 0.01), plain)


@pytest.mark.parametrize("change", [*rigs.HIERARCHIES, rigs.plain_nodes])
def test_a_dogs_skin_moves_the_same_whatever_the_hierarchy(change, originals):
    dog = deepcopy(originals["dog"])
    plain = dog.model()
    change(dog)
    assert measure_body(dog.model()).plan is QUADRUPED
    assert_same_skin(dog.model(random=np.random.default_rng(0)), plain)


@pytest.mark.parametrize("names", ["mixamo", "none"])
@pytest.mark.parametrize("along", [0, 0.5, 1])
def test_plain_nodes_above_every_joint_change_nothing(along, names, person):
    rigs.end_joints(person)
    plain = person.model(rigs.naming(names))
    rigs.plain_nodes(person, along)
    assert_same_skin(person.model(rigs.naming(names), np.random.default_rng(0)), plain)


def test_joints_that_all_hang_from_the_root_are_put_in_order_by_their_skin(person):
    person.parents |= dict.fromkeys(person.roles, rigs.TOP)
    model = person.model()
    mapping = mapped_model(model)[1]
    assert not mapping.fault
    assert all(model.skeleton.names[mapping.roles[role]] == role for role in BIPED.required)


def test_what_is_worn_on_a_second_armature_moves_as_on_the_first(person):
    rigs.second_armature(person)
    changed = person.model(rigs.naming("unreal"))
    for role in person.roles:
        person.reweight(f"{role}+copy", role)
    assert_same_skin(changed, person.model(rigs.naming("unreal")))


def test_a_hat_on_the_root_goes_with_the_head_and_a_marker_on_the_floor_stays(person):
    top = np.array([0, 1.76, 0])
    person.add_box("hat", person.add("hat", rigs.TOP, (0, 0, 0)), top - (0.1, 0.04, 0.1), top + 0.1)
    person.add_box("marker", rigs.TOP, (-0.3, 0, -0.3), (0.3, 0.005, 0.3))
    model = person.model()
    mapping, names = mapped_model(model)[1], model.skeleton.names
    assert {names[node]: role for node, role in mapping.followers.items()} == {"hat": "head"}
    assert [names[node] for node in mapping.proof.left_alone] == [rigs.TOP]


def test_ik_targets_stay_on_the_hands_and_feet_and_poles_stay_where_they_are(person):
    rigs.ik_targets(person)
    model = person.model()
    at = dict(zip(model.skeleton.names, posed(model)[0][:, :3, 3]))
    for role in ("leftHand", "rightHand", "leftFoot", "rightFoot"):
        assert at[f"{role}+target"] == pytest.approx(at[role], abs=1e-4)
    assert at["leftLowerLeg+pole"] == pytest.approx(person.places["leftLowerLeg+pole"], abs=1e-3)


def test_a_mapping_that_tears_the_skin_gives_way_to_the_next(person):
    rigs.end_joints(person)
    model, names = person.model(), person.model().skeleton.names
    table = {role: names.index(role) for role in person.roles}
    table |= {"leftHand": names.index("rightHand"), "rightHand": names.index("leftHand")}
    stated = replace(model.skeleton.stated, roles=table)
    mapping = mapped_model(Model(replace(model.skeleton, stated=stated), model.meshes))[1]
    assert names[mapping.roles["leftHand"]] == "leftHand" and not mapping.fault
    assert "the mapping by table is not used: the skin tears between" in mapping.notes[0]


def test_skin_that_no_mapping_keeps_whole_is_refused_by_its_joints_names(person, tmp_path, capsys):
    person.reweight("leftLowerArm", "rightFoot", lambda points: points[:, 2] > person.places["leftHand"][2])
    path = rigs.write_model(person.model(rigs.naming("unreal")), tmp_path / "a.glb")
    with pytest.raises(
        InputError, match=r"a\.glb.*tears between.*('lowerarm_l' and 'foot_r'|'foot_r' and 'lowerarm_l')"
    ):
        load_body(path)
    assert cli.main(["rig", "show", str(path), "--json"]) == 2
    assert json.loads(capsys.readouterr().out)["proof"]["passed"] is False


def test_an_arm_whose_skin_is_on_the_chest_is_refused(person):
    for joint in person.below("leftUpperArm"):
        person.reweight(joint, "upperChest")
    with pytest.raises(InputError, match="round 'leftLowerArm' stays behind with 'upperChest'"):
        measure_body(person.model())


def test_one_stray_vertex_is_only_warned_of(person):
    heel = min((mesh.positions[mesh.positions[:, 1].argmin()] for mesh in person.meshes), key=lambda point: point[1])
    for foot in ("leftFoot", "leftToes", "rightFoot", "rightToes"):
        person.reweight(foot, "head", lambda points: (points == heel).all(1))
    with pytest.warns(AnimatricksWarning, match="a few vertices.*'head'"):
        measure_body(person.model())


@pytest.mark.parametrize("figure", [human_figure(Look()), animal_figure(AnimalShape(), Coat())], ids=["person", "dog"])
def test_the_stock_figures_pass_the_proof_that_they_are_spared(figure):
    mapping = mapped_model(figure)[1]
    assert (mapping.fault, mapping.followers, mapping.proof.flaws) == ("", {}, ())
    assert mapping.roles == mapped_model(figure, is_stock=True)[1].roles


def test_rig_show_reports_the_proof_and_what_follows_a_limb(person, tmp_path, capsys):
    rigs.ik_targets(person)
    assert cli.main(["rig", "show", str(rigs.write_model(person.model(), tmp_path / "a.glb"))]) == 0
    said = capsys.readouterr().out
    assert "in one piece through 3 extreme poses" in said and "leftHand+target follows leftHand" in said


@pytest.mark.parametrize("change", [rigs.second_armature, rigs.ends_on_the_root])
def test_check_finds_skin_that_is_left_behind(change, person, tmp_path):
    change(person)
    rigs.write_model(person.model(), tmp_path / "a.glb")
    shot = bake_text(tmp_path, SCENE.replace("MODEL", "a.glb").replace("take cup, ", ""))
    assert [each for each in check_shot(shot) if each.kind == "tear"] == []
    whole = entity(shot, "a")
    # As a program that minds only the hierarchy would leave it.
    curves = Curves({whole.roles["hips"]: whole.curves.translations[whole.roles["hips"]]}, whole.curves.rotations)
    tears = [x for x in check_shot(replace(shot, entities=(replace(whole, curves=curves),))) if x.kind == "tear"]
    widest = max(tears, key=lambda each: each.size)
    assert widest.size > widest.limit > 15 and widest.last_frame > shot.frames - 5


def test_a_clip_on_a_control_rig_is_read_from_the_joints_that_carry_skin(person, tmp_path):
    clips = []
    for name in ("plain", "controlled"):
        rigs.write_model(person.model(rigs.naming("rigify")), tmp_path / "a.glb")
        shot = bake_text(tmp_path, "characters: {a: {model: a.glb}}\ndirectives: {a: wave}\nfps: 10\n")
        formats.write_shot(replace(shot, entities=(replace(entity(shot, "a"), roles={}),)), tmp_path / f"{name}.glb")
        clips.append(to_role_clip(load_clip(tmp_path / f"{name}.glb")))
        rigs.broken_chains(person)
    for role in ("spine", "head", "rightUpperArm", "rightLowerArm"):
        assert quat.angle_between(clips[0].rotations[role], clips[1].rotations[role]).max() < 0.01


@pytest.mark.parametrize("seed", range(12, 26))
def test_a_generated_rig_maps_in_one_piece(seed):
    model, varied = rigs.generated_rig(seed)
    mapping = mapped_model(model)[1]
    assert not (mapping.fault or mapping.proof.flaws or mapping.proof.bare or mapping.proof.left_alone), varied


CASES = [
    *("rigify_whole.glb", "rigify_whole.fbx", "rigify_deform_only.glb", "several_roots.glb"),
    *("hands_on_the_root.glb", "clothes_on_second_armature.glb", "engine_ik_joints.glb"),
]


@pytest.mark.thorough
@pytest.mark.parametrize("case", CASES)
def test_a_studios_rig_takes_a_cup_and_sits_in_one_piece(case, tmp_path):
    with warnings.catch_warnings():
        warnings.simplefilter("error", RuntimeWarning)
        shot = bake_text(tmp_path, SCENE.replace("MODEL", shared(f"cases/rigs/{case}").as_posix()))
    assert [each for each in check_shot(shot) if each.kind == "tear"] == []
    actor, end = entity(shot, "a"), frame_at(shot, done(shot, "a")[-1].end)
    world, names = entity_matrices(actor)[:, end], actor.model.skeleton.names
    assert rigs.skin_of(actor.model, world)[:, 1].max() < 1.55 and track(shot, "a", "hips")[end, 1] < 0.7
    for joint in {"ik_hand_l", "ik_hand_r", "ik_foot_l", "ik_foot_r"} & set(names):
        assert world[names.index(joint), :3, 3] == pytest.approx(world[names.index(joint[3:]), :3, 3], abs=0.001)


def test_a_librarys_warning_reaches_the_user_only_with_debug(monkeypatch, tmp_path):
    def load_scene(*_, **__):
        np.ones(1) / np.zeros(1)
        raise InputError("no scene", "Write one.")

    monkeypatch.setattr("animatricks.pipeline.load_scene", load_scene)
    for flags, count in (([], 0), (["--debug"], 1)):
        with warnings.catch_warnings(record=True) as shown:
            warnings.simplefilter("always")
            assert cli.main(["bake", "a.yaml", "-o", str(tmp_path / "a.glb"), *flags]) == 2
        assert len(shown) == count
