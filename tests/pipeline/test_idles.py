"""Idle poses, as they come out of a bake."""

import itertools
import textwrap

import numpy as np
import pytest

import animatricks
from animatricks import InputError, Live
from animatricks.core.errors import AnimatricksWarning
from animatricks.core.model.shot import joint_path
from tests.pipeline.shots import entity
from tests.yardstick import faults_in

TABLE = "objects: {t: {type: table, at: [0, 0]}, c: {type: chair, at: t}, cup1: {type: cup, on: t}}\n"
DESK = "objects:\n  d: {type: desk, at: [0, 0]}\n  c: {type: chair, at: d}\n"
CHAIR = "objects: {c: {type: chair, at: [0, 0]}}\n"
LIBRARY = """
    objects:
      armchair:
        is: seat
        parts:
          - {shape: box, size: [0.5, 0.1, 0.46], at: [0, 0.4, 0]}
          - {shape: box, size: [0.5, 0.5, 0.06], at: [0, 0.7, -0.27]}
          - {shape: box, size: [0.1, 0.66, 0.56], at: [0.31, 0.33, 0], mirror: true}
        slots:
          seat: {use: sit, at: [0, 0.45, -0.05]}
          front: {use: stand, ways_in: [[0, 0.5]]}
    clips:
      scarecrow: {duration: 0.5, pose: {bothUpperArm: [0, 0, 0], bothLowerArm: [0, 0, 0]}}
    verbs:
      - {say: "strike a pose", task: (!strike ?actor)}
"""


@pytest.fixture
def load(tmp_path):
    def scene(text, action="wait(1)", library=""):
        (folder := tmp_path / "lib/catalogue").mkdir(parents=True, exist_ok=True)
        (folder / "own.yaml").write_text(textwrap.dedent(LIBRARY) + library, "utf-8")
        (folder / "own.a2a").write_text(f"Strike() {{ {action} }}", "utf-8")
        (domains := tmp_path / "lib/domains").mkdir(exist_ok=True)
        (domains / "own.shop").write_text("(defdomain own ((:operator (!strike ?who) () () ())))", "utf-8")
        (path := tmp_path / "scene.yaml").write_text("use: [lib]\n" + text, "utf-8")
        return animatricks.load_scene(path)

    return scene


def alone(seconds, at, directives, more=""):
    return f"duration: {seconds}\ncharacters: {{a: {{at: {at}{more}}}}}\ndirectives: {{a: [{directives}]}}\n"


def joints(shot, *roles, name="a"):
    return [joint_path(entity(shot, name), role) for role in roles]


def test_people_are_in_different_poses_from_the_first_frame(load):
    cast = ", ".join(f"p{k}: {{at: [{3 * k}, 0], height: 1.75}}" for k in range(5))
    shot = animatricks.bake(load(f"duration: 0.2\ncharacters: {{{cast}}}\n"))
    roles = "leftHand", "rightHand", "leftFoot", "rightFoot"
    poses = [np.array(joints(shot, *roles, name=f"p{k}"))[..., 0] - (3 * k, 0, 0) for k in range(5)]
    gaps = np.array([np.linalg.norm(one - other, axis=1) for one, other in itertools.combinations(poses, 2)])
    assert np.median(gaps[:, :2]) > 0.08
    assert np.median(gaps[:, 2:]) > 0.03


@pytest.mark.parametrize("height", [1.25, 1.9])
def test_folded_arms_cross_in_front_of_the_chest(load, height):
    shot = animatricks.bake(load(alone(3.1, [0, 0], "fold arms", f", height: {height}")))
    left, right, chest = (path[:, -1] for path in joints(shot, "leftMiddleProximal", "rightMiddleProximal", "chest"))
    assert left[0] < chest[0] < right[0]
    for hand in (left, right):
        assert 0.03 * height < hand[2] - chest[2] < 0.13 * height
        assert abs(hand[1] - chest[1]) < 0.1 * height


def test_most_standing_arms_hang_close_to_the_thighs(load):
    cast = ", ".join(f"p{k}: {{at: [{3 * k}, 0], height: 1.75, look: {{build: 0}}}}" for k in range(4))
    shot = animatricks.bake(load(f"duration: 40\nfps: 2\ncharacters: {{{cast}}}\n"))
    left, right, hips = np.concatenate(
        [joints(shot, "leftHand", "rightHand", "hips", name=f"p{k}") for k in range(4)], 2
    )
    apart = np.linalg.norm(left - right, axis=0)
    hanging = (np.maximum(left[1], right[1]) < hips[1] - 0.03) & (apart > 0.4)
    assert hanging.mean() > 0.5
    assert np.median(apart[hanging]) < 0.51


def test_a_hand_lies_along_the_thigh_with_its_wrist_nearly_straight(load):
    scene = load(CHAIR + alone(3.1, "c", "strike a pose", ", height: 1.75"), 'idle_pose("hand_on_thigh_2")')
    roles = "LowerArm", "Hand", "MiddleProximal"
    shot, bends = animatricks.bake(scene), []
    for side in ("left", "right"):
        forearm, hand = np.diff(np.array(joints(shot, *(side + role for role in roles)))[..., -1], axis=0)
        bends.append(np.degrees(np.arccos(forearm @ hand / np.linalg.norm(forearm) / np.linalg.norm(hand))))
    assert max(bends) < 45


def test_two_hands_that_are_one_pose_lie_together_on_a_table(load):
    scene = load(DESK + alone(3.1, "c", "strike a pose", ", height: 1.6"), 'idle_pose("hands_together_2")')
    left, right = (x[:, -1] for x in joints(animatricks.bake(scene), "leftMiddleProximal", "rightMiddleProximal"))
    assert np.linalg.norm(left - right) < 0.07


def test_a_writer_changes_posture_while_writing(load):
    desk = DESK + "  p: {type: pen, on: d}\n  s: {type: sheet, on: d}\n"
    shot = animatricks.bake(load(desk + "fps: 5\n" + alone(14, "c", "do office work", ", height: 1.75")))
    lines = [action for action in shot.actions if action.action == "write-line"]
    head = joints(shot, "head")[0][:, round(5 * lines[0].end) : round(5 * lines[-1].end)]
    assert np.linalg.norm(np.ptp(head, axis=1)) > 0.1


@pytest.mark.thorough
def test_legs_stay_crossed_through_a_drink_and_the_free_hand_lies_on_the_table(load):
    shot = animatricks.bake(load(TABLE + alone(9, "c", "cross legs, drink from cup1", ", height: 1.65, hand: right")))
    left, right = (path[:, 90:] for path in joints(shot, "leftLowerLeg", "rightLowerLeg"))
    assert np.abs(left[1] - right[1]).min() > 0.07
    assert np.abs(left[0] - right[0]).max() < 0.09
    heights = [path[1, 120:] for path in joints(shot, "leftHand", "rightHand")]
    assert max(np.ptp(each) for each in heights) > 0.15
    assert 0.76 < np.median(min(heights, key=np.ptp)) < 0.82


@pytest.mark.thorough
def test_a_restless_person_changes_stance_uncrosses_and_walks_off_with_no_fault(load, tmp_path):
    cast = "characters: {a: {at: c}, b: {at: [3, 0], style: nervous}}\n"
    doing = "directives: {a: [cross legs, fold arms, go to far], b: [wait 13 seconds, go to near]}\n"
    shot = animatricks.bake(load(CHAIR + "duration: 17\nlocations: {far: [0, 4], near: [3, 3]}\n" + cast + doing))
    standing = slice(0, 12 * 30)
    assert np.ptp(joints(shot, "hips", name="b")[0][0, standing]) > 0.05
    assert max(np.ptp(x[:, standing], axis=1).max() for x in joints(shot, "leftHand", "rightHand", name="b")) > 0.15
    assert not faults_in(shot, tmp_path)


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("objects", "action", "role", "top"),
    [
        ("objects: {c: {type: armchair, at: [0, 0]}}\n", 'idle_pose("arm_on_armrest")', "Hand", 0.66),
        (TABLE, 'par([idle_pose("over_the_knees") idle_pose("chin_in_hand")])', "LowerArm", 0.75),
    ],
)
def test_a_joint_rests_on_the_furniture_that_is_there(load, objects, action, role, top):
    shot = animatricks.bake(load(objects + alone(3.1, "c", "strike a pose", ", height: 1.7"), action))
    assert any(0.015 < path[1, -1] - top < 0.075 for path in joints(shot, f"left{role}", f"right{role}"))


@pytest.mark.thorough
def test_a_pose_that_does_not_fit_is_refused_with_a_warning(load):
    stool = "objects: {c: {type: stool, at: [0, 0]}}\n"
    with pytest.warns(AnimatricksWarning, match="'slouched' does not fit"):
        animatricks.bake(load(stool + alone(3.1, "c", "slouch")))


@pytest.mark.thorough
@pytest.mark.parametrize(
    "action",
    ['clip_animation("scarecrow")', 'move_handle_to("right_hand", own_point("root", -0.3, 1.4, 0.3), 1)'],
)
def test_an_arm_that_a_definition_has_posed_is_left_alone(load, action):
    shot = animatricks.bake(load(alone(30, [0, 0], "strike a pose", ", height: 1.75, hand: right"), action))
    assert joints(shot, "rightHand")[0][1, 60:].min() > 1.2


@pytest.mark.thorough
def test_a_live_session_keeps_the_pose_that_was_shown_when_a_command_comes(load):
    live = Live(load("locations: {far: [0, 5]}\n" + alone(9, [0, 0], "put hands on hips")))
    for seconds, command in ((4, "a nods."), (2.5, "a goes to far.")):
        live.advance(seconds)
        live.direct(command)
    live.advance(1.5)
    hand, foot = joints(live.shot(), "leftHand", "leftFoot")
    assert np.ptp(hand[:, 75:190], axis=1).max() < 0.15
    assert np.abs(np.diff(hand, 2)).max() < 0.015
    assert foot[2, -1] - foot[2, 0] > 0.1


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("{part: arms, left: {rests_on: trunk}}", "needs `at`"),
        ("{part: legs, posture: standing, left_foot: [0, 0, 0]}", "needs `right_foot`"),
        ("{part: trunk, suits: {hunger: 1}}", "'hunger' is no trait"),
        ("{part: trunk, heels: [1, 2]}", "has no `heels`"),
    ],
)
def test_a_faulty_pose_is_refused(load, entry, cause):
    with pytest.raises(InputError, match=cause):
        load(alone(1, [0, 0], "wave"), library=f"idle_poses: {{odd: {entry}}}\n")
