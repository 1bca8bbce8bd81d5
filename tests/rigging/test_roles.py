import re

import pytest

from animatricks.core.errors import InputError, Source
from animatricks.core.model.body import BIPED, opposite
from animatricks.formats import read_clip, read_model
from tests.rigging.rigs import JOINTS, figure, find_roles, renamed
from tests.support import shared

PARTS = "hips spine chest neck head UpperLeg LowerLeg Foot Toes Shoulder UpperArm LowerArm Hand"
MIXAMO = (
    "Hips Spine Spine1 Neck Head {S}UpLeg {S}Leg {S}Foot {S}ToeBase {S}Shoulder {S}Arm {S}ForeArm {S}Hand",
    "{S}Hand{F}{n}",
)
CONVENTIONS = {
    "Mixamo": MIXAMO,
    "Unreal": (
        "pelvis spine_01 spine_02 neck_01 head thigh_{s} calf_{s} foot_{s} ball_{s} "
        "clavicle_{s} upperarm_{s} lowerarm_{s} hand_{s}",
        "{F}_0{n}_{s}",
    ),
    "Rigify": (
        "DEF-spine DEF-spine.001 DEF-spine.002 DEF-spine.004 DEF-spine.006 DEF-thigh.{s} DEF-shin.{s} DEF-foot.{s} "
        "DEF-toe.{s} DEF-shoulder.{s} DEF-upper_arm.{s} DEF-forearm.{s} DEF-hand.{s}",
        "DEF-f_{F}.0{n}.{s}",
    ),
    "SMPL": (
        "pelvis spine1 spine2 neck head {S}_hip {S}_knee {S}_ankle {S}_foot "
        "{S}_collar {S}_shoulder {S}_elbow {S}_wrist",
        "{S}_{F}{n}",
    ),
    "run together": (
        "root lowerback thorax neck head {s}femur {s}tibia {s}foot {s}toes {s}clavicle {s}humerus {s}radius {s}wrist",
        "{s}{F}{n}",
    ),
}


def in_convention(role, convention):
    bones, finger = convention
    side, part = re.fullmatch("(left|right|)(.*)", role).groups()
    table = dict(zip(PARTS.split(), bones.split(), strict=True))
    if part in table or role == "Armature":
        return table.get(part, role).format(S=side.title(), s=side[:1])
    name = re.match("[A-Z][a-z]+", part)[0]
    number = [other for other in JOINTS if other.startswith(side + name)].index(role) + 1
    return finger.format(S=side.title(), s=side[:1], F=name, n=number)


def true_roles(model):
    return {name: node for node, name in enumerate(model.skeleton.names) if name in BIPED.parents}


@pytest.mark.parametrize("convention", CONVENTIONS)
def test_conventions(convention):
    named = renamed(figure(), lambda role: in_convention(role, CONVENTIONS[convention]))
    assert find_roles(named.skeleton) == true_roles(figure())


@pytest.mark.parametrize("prefix", ["mixamorig1:", "mixamorig_", "mixamorig", "Armature|", "Bip01 ", "Target_", "R_"])
def test_prefixes(prefix):
    named = renamed(figure(), lambda role: prefix + in_convention(role, MIXAMO))
    assert find_roles(named.skeleton) == true_roles(figure())


def test_optional_joints_may_be_missing():
    model = figure(without=("chest", "neck", "Toes", "Shoulder", "Thumb", "Index", "Middle", "Little"))
    assert set(find_roles(model.skeleton)) == set(BIPED.required)


def test_twist_ik_and_end_joints_play_no_role():
    extra = [("leftHand_IK", "Armature", (0, 0, 0)), ("leftLowerArm_twist", "leftUpperArm", (0.4, 1.45, 0))]
    model = figure(without=("Toes",), extra=[*extra, ("leftToe_End", "leftFoot", (0.1, 0, 0.2))])
    assert find_roles(model.skeleton) == true_roles(model)


def test_swapped_sides_are_put_right():
    assert find_roles(renamed(figure(), opposite).skeleton) == true_roles(figure())


def test_a_long_spine_is_shared_out():
    extra = [("s1", "spine", (0, 1.12, 0)), ("s2", "s1", (0, 1.18, 0)), ("s3", "s2", (0, 1.24, 0))]
    skeleton = figure(extra=extra, reparent={"chest": "s3"}).skeleton
    roles = find_roles(skeleton)
    assert [skeleton.names[roles[role]] for role in ("spine", "chest", "upperChest")] == ["spine", "s2", "chest"]


def test_one_error_names_every_missing_role():
    model = figure(without=("leftFoot", "leftToes", "rightHand", "Thumb", "Index", "Middle", "Little"))
    with pytest.raises(InputError) as error:
        find_roles(model.skeleton, Source("tom.glb"))
    assert str(error.value).startswith("tom.glb: cannot find the joints for leftFoot, rightHand\n")


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("mocap/cmu/07_01.bvh", {"spine": "LowerBack", "neck": "Neck1", "leftUpperLeg": "LeftUpLeg"}),
        ("mocap/cmu_variants/131_01_max.bvh", {"leftUpperLeg": "LeftHip", "leftUpperArm": "LeftShoulder"}),
        ("mocap/other/makehuman_tpose.bvh", {"hips": "root", "leftIndexProximal": "finger2-1.L"}),
        ("characters/rigged_figure.glb", {"head": "neck_joint_2", "rightHand": "arm_joint_R_3"}),
        ("characters/robot_expressive.glb", {"hips": "Body", "leftFoot": "Foot.L"}),
    ],
)
def test_real_files(file, expected):
    path = shared(f"data/{file}")
    skeleton = (read_clip(path, None) if path.suffix == ".bvh" else read_model(path)).skeleton
    roles = find_roles(skeleton)
    assert {role: skeleton.names[roles[role]] for role in expected} == expected
