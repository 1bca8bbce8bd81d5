"""Hands meet what they take, bodies rest on seats, and things reach the places that they are used at."""

import numpy as np
import pytest

from animatricks import NoPlanError
from animatricks.review.checks import check_shot
from tests.pipeline.shots import bake_text
from tests.pipeline.watching import Watched
from tests.support import shared

BODIES = [1.5, 1.95, "m2m_human_male.glb"]
DESK = {"desk1": {"type": "desk", "at": [0, 0]}, "chair1": {"type": "chair", "at": "desk1"}}


def gap(one, other):
    return np.linalg.norm(one - other, axis=-1)


@pytest.mark.parametrize("body", BODIES)
@pytest.mark.parametrize(
    ("kind", "level"), [("cup", 0.75), ("folder", 1.2), ("phone", 0.4), ("cup", 0.0), ("book", 0.0)]
)
def test_at_a_grasp_the_palm_is_on_the_grip_point(body, kind, level, tmp_path):
    plinth = {"plinth": {"type": "box", "at": [0, 0], "size": [0.5, level, 0.5]}} if level else {}
    thing = {"type": kind, **({"on": "plinth"} if level else {"at": [0, 0]})}
    seen = Watched(tmp_path, body, plinth | {"thing": thing}, ["take thing"])
    frame = seen.first_move("thing")
    palms = np.array([seen.mark(f"{side}Palm", f"{side}Hand")[frame] for side in ("left", "right")])
    grip = seen.world["thing"][seen.entities["thing"].roles["grip"], frame, :3, 3]
    assert gap(palms, grip).min() < 0.01
    if kind == "book":  # it is pinched, since a palm laid on a thing on the floor would bend the wrist square
        assert 0.08 < grip[1] < 0.2
        return
    # The node is one of the type's grips, turned about the thing's upright axis, and not just wherever the hand was.
    x, y, z, _ = np.linalg.inv(seen.world["thing"][0, frame]) @ np.r_[grip, 1]
    listed = [(np.hypot(each.at[0], each.at[2]), each.at[1]) for each in seen.scene.objects["thing"].spec.grips]
    assert gap(np.array(listed), np.array([np.hypot(x, z), y])).min() < 0.002


@pytest.mark.parametrize("body", BODIES)
@pytest.mark.parametrize("top", [0.4, 0.55])
def test_a_sitter_rests_on_the_seat_with_feet_on_the_floor(body, top, tmp_path):
    seen = Watched(
        tmp_path, body, {"seat": {"type": "stool", "at": [0, 0], "size": [0.38, top, 0.38]}}, ["sit on seat"]
    )
    skin = seen.skin(-1)
    over_it = skin[np.hypot(skin[:, 0], skin[:, 2]) < 0.14]
    assert abs(over_it[:, 1].min() - top) < 0.02
    assert abs(skin[:, 1].min()) < 0.005


def test_a_chair_is_drawn_out_by_hand_and_in_by_its_sitter(tmp_path):
    seen = Watched(tmp_path, 1.7, DESK, ["sit on chair1"])
    chair, back = seen.point("chair1", (0, 0.46, 0)), seen.point("chair1", (0, 0.88, -0.263))
    moving = np.r_[False, gap(chair[1:], chair[:-1]) > 1e-3]
    by_hand = np.minimum(*(gap(seen.mark(f"{side}Palm", f"{side}Hand"), back) for side in ("left", "right"))) < 0.15
    sat_on = gap(seen.joint("hips"), chair) < 0.22
    assert (moving & by_hand).any()
    assert (moving & sat_on).any()
    assert not (moving & ~by_hand & ~sat_on).any()
    assert chair[:, 2].max() > chair[0, 2] + 0.4
    assert gap(chair[-1], chair[0]) < 0.12


@pytest.mark.parametrize(("body", "hand"), [(1.5, "left"), (1.95, "right"), (BODIES[-1], "right")])
@pytest.mark.thorough
def test_receiver_cup_and_pen_go_where_they_are_used(body, hand, tmp_path):
    things = {f"{kind}1": {"type": kind, "on": "desk1"} for kind in ("phone", "cup", "pen", "sheet")}
    directives = ["answer phone1", "drink from cup1", "write"]
    seen = Watched(tmp_path, body, DESK | things, directives, at="chair1", hand=hand)
    points = {name: each.spec.points for name, each in seen.scene.objects.items()}
    earpiece = seen.point("phone1", points["phone1"]["earpiece"])
    ears = np.minimum(*(gap(earpiece, seen.mark(f"{side}Ear", "head")) for side in ("left", "right")))
    assert ears[seen.frames("talk")].max() < 0.02
    to_mouth = gap(seen.point("cup1", points["cup1"]["rim"]), seen.mark("mouth", "head"))
    assert to_mouth[seen.frames("drink")].min() < 0.05  # the middle of a rim that is 4 cm in radius
    tip = seen.point("pen1", points["pen1"]["tip"])[seen.frames("write-line")] - seen.point("sheet1", (0, 0, 0))[0]
    writing = np.abs(tip[:, 1]) < 0.005
    assert writing.mean() > 0.5
    assert (np.abs(tip[writing][:, ::2]) < (0.105, 0.148)).all()


def test_a_target_out_of_reach_is_an_error_and_never_a_mime(tmp_path):
    with pytest.raises(NoPlanError, match=r"ann cannot reach \(0.00, 1.20, 4.00\).*cm short"):
        Watched(tmp_path, 1.75, {}, [{"a2a": 'move_handle_to("hand", point(0, 1.2, 4), 1)'}])


def test_a_carrying_arm_stays_put_while_the_other_swings(tmp_path):
    things = {"table1": {"type": "table", "at": [0, 0]}, "cup1": {"type": "cup", "on": "table1"}}
    seen = Watched(tmp_path, 1.75, things | {"plant1": {"type": "plant", "at": [0, 9]}}, ["take cup1", "go to plant1"])
    cruising = slice(-120, -50)
    swings = sorted(np.ptp((seen.joint(f"{side}Hand") - seen.joint("hips"))[cruising, 2]) for side in ("left", "right"))
    assert swings[0] < 0.06
    assert swings[1] > 0.2


def test_styles_change_pace_and_posture(tmp_path):
    goal = {"plant1": {"type": "plant", "at": [0, 9]}}
    tired, brisk = (Watched(tmp_path, 1.75, goal, ["go to plant1"], style=style) for style in ("tired", "brisk"))
    assert tired.shot.frames > 1.25 * brisk.shot.frames
    stoop = [(seen.joint("head") - seen.joint("hips"))[0, 2] for seen in (tired, brisk)]
    assert stoop[0] > stoop[1] + 0.05


def test_someone_who_waits_breathes_blinks_and_shifts_without_repeating(tmp_path):
    seen = Watched(tmp_path, 1.75, {}, ["wait 90s"])
    blinks = np.flatnonzero(np.diff((seen.ann.curves.morphs["blink"] > 0.5).astype(int)) > 0)
    assert 12 < len(blinks) < 45
    assert np.ptp(np.diff(blinks)) > seen.shot.fps
    assert 0.05 < np.ptp(seen.joint("hips")[:, 0]) < 0.25  # from over one foot to over the other
    toes = seen.joint("leftToes")
    assert (gap(toes[1:], toes[:-1]) < 1e-3).mean() > 0.9  # between its few steps
    head = seen.joint("head")
    assert min(gap(head[lag:], head[:-lag]).mean() for lag in range(60, 1500, 5)) > 0.004


@pytest.mark.thorough
def test_a_broad_sitter_leans_over_his_hands_and_not_into_them(tmp_path):
    model = shared("assets/humans/valid/Black_M_1_Casual.glb")
    scene = f"objects: {{chair1: {{type: chair, at: [0, 0]}}}}\ncharacters: {{ben: {{at: [0, 1], model: {model}}}}}\n"
    shot = bake_text(tmp_path, scene + "directives: {ben: [sit on chair1, stand up]}")
    assert [each.what for each in check_shot(shot) if "trunk" in each.what] == []
