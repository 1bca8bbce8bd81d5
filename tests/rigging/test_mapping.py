"""Tables, shapes and corrections; and the morphs that make a face."""

import json
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from animatricks import cli
from animatricks.core.errors import AnimatricksWarning, InputError
from animatricks.core.maths import quat
from animatricks.core.model.body import BIPED
from animatricks.core.model.shot import Shot
from animatricks.core.model.skeleton import Conventions
from animatricks.formats import read_model, write_shot
from animatricks.library.assets import load_body
from animatricks.rigging.figure import Look, human_figure
from animatricks.rigging.mapping.candidates import mapped_model
from animatricks.rigging.mapping.roles import map_roles
from animatricks.rigging.measuring.measure import measure_body
from animatricks.rigging.retarget.faces import morph_curves
from tests.formats.tiny import puppet, still
from tests.rigging.rigs import DISGUISES, figure, find_roles, renamed
from tests.support import shared

MAIN = [role for role in BIPED.required if role != "spine"]


def nameless(model):
    skeleton = replace(model.skeleton, names=("Bone",) * len(model.skeleton.names), stated=Conventions())
    return replace(model, skeleton=skeleton)


def stating(model, **roles):
    table = find_roles(model.skeleton) | {role: model.skeleton.names.index(name) for role, name in roles.items()}
    return replace(model.skeleton, stated=Conventions(table))


@pytest.mark.parametrize("disguise", [name for name in DISGUISES if name not in ("mirrored", "helpers")])
def test_shape_alone_finds_what_names_do(disguise):
    model = figure(**DISGUISES[disguise])
    named, mapping = find_roles(model.skeleton), mapped_model(nameless(model))[1]
    assert set(mapping.found_by.values()) == {"shape"}
    assert [mapping.roles[role] for role in MAIN] == [named[role] for role in MAIN]


def test_shape_alone_finds_the_stock_figures_fingers():
    model = human_figure(Look())
    named, found = find_roles(model.skeleton), mapped_model(nameless(model))[1].roles
    assert found == {role: node for role, node in named.items() if role not in ("jaw", "leftEye", "rightEye")}


@pytest.mark.parametrize(
    "file",
    [
        "characters/m2m_human_male.glb",
        "characters/m2m_human_zombie.glb",
        "characters/kaykit_rogue.glb",
        "characters/rigged_figure.glb",
        "characters/godette.vrm",
        "fbx/quaternius_male_suit.fbx",
        "fbx/quaternius_animated_human.fbx",
        "fbx/maya_kenney_character_7700_binary.fbx",
        "mocap/cmu/07_01.bvh",
    ],
)
def test_real_rigs_map_alike_with_their_names_removed(file):
    model = read_model(shared(f"data/{file}"))
    named, blind = (mapped_model(each)[1].roles for each in (model, nameless(model)))
    assert {role: blind[role] for role in MAIN} == {role: named[role] for role in MAIN}


def test_a_table_comes_before_names_unless_geometry_contradicts_it():
    assert set(map_roles(stating(figure())).found_by.values()) == {"table"}
    wrong = map_roles(stating(figure(), leftUpperArm="leftLowerArm", leftLowerArm="leftUpperArm"))
    assert (wrong.found_by["hips"], wrong.roles) == ("name", find_roles(figure().skeleton))
    assert "does not hang from" in wrong.notes[0]


def test_arms_alone_may_have_their_sides_swapped():
    def swap(name):
        is_arm = not any(part in name for part in ("Leg", "Foot", "Toes", "Eye"))
        return name.replace("left", "L_").replace("right", "left").replace("L_", "right") if is_arm else name

    mapping = map_roles(renamed(figure(), swap).skeleton)
    assert (mapping.roles, mapping.notes) == (find_roles(figure().skeleton), ("the arms have left and right swapped",))


def test_an_animal_is_not_taken_for_a_biped():
    assert measure_body(read_model(shared("data/animals/khronos_fox.glb"))).plan.name == "quadruped"


@pytest.fixture
def saved(tmp_path):
    def save(model, corrections=None):
        entity = replace(still("a", model, "character"), position=np.zeros((3, 1)))
        write_shot(Shot(30.0, 1, (entity,)), tmp_path / "a.glb")
        if corrections:
            (tmp_path / "a.rig.yaml").write_text(corrections)
        return tmp_path / "a.glb"

    return save


def test_rig_show_states_what_was_worked_out(saved, tmp_path, capsys):
    path = saved(figure(turn=quat.from_degrees(90, 0, 0), unit=0.01))
    assert cli.main(["rig", "show", str(path), "--json", "-o", str(tmp_path / "a.png")]) == 0
    report = json.loads(capsys.readouterr().out)
    assert [report[key] for key in ("unit", "up", "facing", "missing")] == [0.01, "+Z", "-Y", []]
    assert report["roles"]["leftHand"] == "leftHand"
    assert len(Image.open(tmp_path / "a.png").getcolors(1 << 20)) > 20
    assert cli.main(["rig", "show", str(path)]) == 0
    assert "unit     cm (from its size)" in capsys.readouterr().out


def test_rig_show_names_the_missing_roles_and_lists_the_joints(saved, capsys):
    assert cli.main(["rig", "show", str(saved(figure(without=("leftLowerLeg", "leftFoot", "leftToes"))))]) == 2
    printed = capsys.readouterr()
    assert "cannot find the joints for leftLowerLeg, leftFoot\n" in printed.err
    assert "    rightFoot  = rightFoot\n" in printed.out


def test_a_file_beside_the_model_has_the_last_word(saved):
    path = saved(figure(), "roles: {neck: null, Head: neck, left_toes: ~}\nunit: 2 m\nfacing: -z\n")
    body = load_body(path)
    names = {role: body.model.skeleton.names[node] for role, node in body.roles.items()}
    assert (names["head"], names["leftHand"], "neck" in names, "leftToes" in names) == (
        "neck",
        "rightHand",
        False,
        False,
    )
    assert body.to_body_scale == 2
    assert quat.rotate(body.to_body_rotation, (0, 0, -1)) == pytest.approx((0, 0, 1), abs=1e-6)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("roles:\n  haed: neck", r"a\.rig\.yaml:2.*unknown role.*\n.*'head'"),
        ("roles:\n  head: nek", r"a\.rig\.yaml:2.*unknown joint.*\n.*'neck'"),
        ("roles: {hips: null}", "every biped needs"),
        ("roles: {leftLowerArm: head}", "cannot find the joints for head"),
        ("up: sideways", "expected an axis"),
        ("up: x", "from one hip to the other"),
        ("unit: cubits", "expected a unit"),
    ],
)
def test_wrong_corrections(saved, text, message):
    with pytest.raises(InputError, match=message):
        load_body(saved(figure(), text))


def test_a_model_of_impossible_size_is_resized_with_a_warning(saved):
    with pytest.warns(AnimatricksWarning, match="resized to 1.70 m"):
        assert load_body(saved(figure(scale=17))).height == pytest.approx(1.7)


@pytest.mark.parametrize(
    ("morphs", "table", "expected"),
    [
        (["eyeBlinkLeft", "eyeBlinkRight", "jawOpen"], {}, {"eyeBlinkLeft": 1, "eyeBlinkRight": 1, "jawOpen": 0.25}),
        (["face.EyeBlink_L", "face.EyeBlink_R"], {}, {"face.EyeBlink_L": 1, "face.EyeBlink_R": 1}),
        (["Face_00_Fcl_EYE_Close", "Fcl_MTH_A"], {}, {"Face_00_Fcl_EYE_Close": 1, "Fcl_MTH_A": 0.5}),
        (["blink", "x", "y"], {"blink": {"x": 0.7}, "aa": {"x": 1, "y": 1}}, {"x": 1, "y": 0.5}),
        (["eyeBlinkLeft", "fat"], {}, {}),
    ],
    ids=["ARKit", "ARKit from Maya", "VRoid", "VRM's table", "unknown"],
)
def test_expressions_drive_a_models_own_morphs(morphs, table, expected):
    model = puppet()
    mesh = replace(model.meshes[0], morphs=dict.fromkeys(morphs, model.meshes[0].positions))
    curves = morph_curves(
        replace(model, meshes=(mesh,), expressions=table), {"blink": np.ones(1), "aa": np.full(1, 0.5)}
    )
    assert {name: curve[0] for name, curve in curves.items()} == expected
