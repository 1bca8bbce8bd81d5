"""Who has each channel in a `par`, and what one child of a `seq` leaves to the next."""

import numpy as np
import pytest

from animatricks.animation.timeline.layering import cut
from animatricks.animation.timeline.spans import Release, Span, Timeline
from animatricks.core.maths import quat, vec
from tests.animation.rehearsal import (
    clip,
    degrees_apart,
    local,
    metres_apart,
    move,
    par,
    perform,
    rotate,
    seq,
    sharpest_change,
    walk,
)

AHEAD, HIGHER = (-0.25, 1.2, 0.35), (-0.15, 1.4, 0.3)
REACH, TWIST = move("hand", AHEAD), rotate("hand", (0, 0, 60), 40)
LIFT, FLAP, NOD = clip("lift"), clip("flap"), clip("nod")


def joint(text, role, *times):
    return local(perform(text).at(*times), role)


def palm(text, *times):
    take = perform(text)
    return take.handle("right_hand", take.at(*times))[0]


def cut_short(text, seconds):
    return par(text, f"wait({seconds})", endsync="first")


def test_a_clip_drives_only_the_channels_in_its_mask():
    still, lifted = perform("wait(1)").at(), perform(LIFT).at()
    moved = {
        role
        for role in ("head", "leftUpperArm", "rightShoulder", "rightUpperArm", "rightIndexProximal")
        if degrees_apart(local(still, role), local(lifted, role)) > 0.01
    }
    assert moved == {"rightUpperArm"}
    assert degrees_apart(local(lifted, "rightUpperArm"), quat.from_degrees(0, 20, -40)[:, None]) < 0.01


def test_a_later_child_keeps_the_channels_that_the_first_leaves_free():
    both = par(LIFT, FLAP)
    assert degrees_apart(joint(both, "leftUpperArm", 0.5, 0.9), joint(FLAP, "leftUpperArm", 0.5, 0.9)) < 0.01
    assert degrees_apart(joint(both, "rightUpperArm", 0.5, 0.9), joint(LIFT, "rightUpperArm", 0.5, 0.9)) < 0.01


def test_a_child_that_ends_early_hands_over_what_a_sibling_drives_and_the_rest_hold():
    both = par(LIFT, FLAP)
    assert degrees_apart(joint(both, "rightLowerArm", 1.8, 2), joint(FLAP, "rightLowerArm", 1.8, 2)) < 0.01
    assert degrees_apart(joint(both, "rightHand", 1.5, 2), joint(LIFT, "rightHand")) < 0.01


def test_a_sibling_that_has_ended_is_handed_nothing():
    assert degrees_apart(joint(par(FLAP, LIFT), "rightUpperArm", 3), joint(FLAP, "rightUpperArm", 3)) < 0.01


def test_a_child_outranks_its_sibling_only_once_it_drives_the_channel():
    both = par(seq("wait(0.8)", LIFT), FLAP)
    assert degrees_apart(joint(both, "rightUpperArm", 0.7), joint(FLAP, "rightUpperArm", 0.7)) < 0.01
    assert degrees_apart(joint(both, "rightUpperArm", 1.8), joint(LIFT, "rightUpperArm")) < 0.01


def test_priority_follows_the_written_order_through_nesting():
    nested = par(par(NOD, LIFT), seq(par(FLAP, clip("fist"))))
    for role, owner in (("rightUpperArm", LIFT), ("leftUpperArm", FLAP), ("rightIndexProximal", clip("fist"))):
        assert degrees_apart(joint(nested, role, 0.7), joint(owner, role, 0.7)) < 0.01


def test_a_handle_outranks_a_later_clip_on_its_limb_alone():
    both = par(seq(REACH, "wait(2)"), FLAP)
    assert metres_apart(palm(both, 1, 1.5, 2), AHEAD) < 0.002
    assert degrees_apart(joint(both, "leftUpperArm", 1), joint(FLAP, "leftUpperArm", 1)) < 0.01


def test_a_handle_yields_to_an_earlier_clip():
    assert metres_apart(palm(par(FLAP, REACH), 0.3, 1, 2, 3), palm(FLAP, 0.3, 1, 2, 3)) < 1e-4


def test_a_handle_takes_the_limb_when_an_earlier_clip_ends():
    assert metres_apart(palm(par(LIFT, move("hand", AHEAD, 0.25))), AHEAD) < 0.002


def test_a_handle_that_arrives_early_hands_its_limb_to_a_running_clip():
    assert metres_apart(palm(par(REACH, FLAP), 1.6, 2), palm(FLAP, 1.6, 2)) < 1e-3


@pytest.mark.parametrize("after", [clip("hand_closed"), NOD, clip("tilt"), "wait(2)", TWIST])
def test_the_hand_stays_on_its_target_while_other_channels_play(after):
    take = perform(seq(REACH, after))
    pose = take.through(30, start=perform(REACH).end, after=0.5)
    assert metres_apart(take.handle("right_hand", pose)[0], AHEAD) < 0.003


def test_a_handle_holds_until_it_is_released_or_a_clip_takes_its_limb():
    assert metres_apart(palm(seq(REACH, 'release_handle("hand")', "wait(1)")), palm("wait(1)")) < 1e-3
    assert metres_apart(palm(seq(REACH, LIFT)), palm(LIFT)) < 1e-3


def test_a_held_hand_goes_to_a_clips_pose_without_dipping_to_the_stance():
    held = seq(move("hand", HIGHER), TWIST)
    take = perform(seq(held, LIFT))
    assert take.handle("right_hand", take.through(30, perform(held).end))[0][1].min() > HIGHER[1] - 0.01


def test_a_held_hand_travels_with_the_body():
    take = perform(seq(REACH, walk((0, 1.5), (2, 1.5))))
    pose = take.through(10, start=perform(REACH).end)
    assert pose.root[0, -1] > 1.9
    assert metres_apart(vec.turn(take.handle("right_hand", pose)[0] - pose.root, -pose.heading), AHEAD) < 0.02


@pytest.mark.parametrize(
    "text",
    [
        seq(LIFT, FLAP, NOD, NOD),
        seq(REACH, LIFT),
        seq(REACH, clip("shrug")),
        seq(TWIST, LIFT),
        seq(REACH, TWIST, FLAP, REACH),
        seq(REACH, TWIST, par('release_handle("hand")', seq("wait(1)", LIFT))),
        seq(REACH, 'release_handle("hand")', "wait(0.2)", move("hand", HIGHER)),
        seq(cut_short(REACH, 0.3), LIFT),
        seq(cut_short(FLAP, 0.5), REACH),
        seq(cut_short(FLAP, 0.5), "wait(1)"),
        seq(f"lasting({NOD}, 0.001)", LIFT),
        seq(move("head", (0, 1.5, 0.15), 0.3), NOD),
        seq(move("gaze", (1, 1, 2), 2), clip("roll_eyes")),
        seq(move("hips", (0, 0.8, 0), 0.3), clip("tilt")),
        seq(move("right_foot", (-0.1, 0.3, 0.2), 0.5), clip("kick")),
        par(LIFT, FLAP),
        par(REACH, FLAP),
        par(seq(REACH, TWIST), f"repeat({FLAP}, 2)"),
        par(LIFT, move("hand", AHEAD, 0.25)),
        par(seq("wait(0.5)", REACH), FLAP),
    ],
)
def test_every_change_of_driver_is_smooth(text):
    assert sharpest_change(perform(seq("wait(0.1)", text)).through(1000, after=0.8), 1000)[0] < 0.15


def test_each_morph_weight_is_a_channel_of_its_own():
    weights = perform(par(clip("grin"), clip("smirk"))).at(0, 1, 2, 3).morphs
    assert weights["smile"] == pytest.approx([0, 0.9, 0.3, 0.3], abs=1e-3)
    assert weights["frown"][[0, 2, 3]] == pytest.approx([0, 0.6, 0.6], abs=1e-3)


def test_mask_keeps_a_clip_to_some_parts():
    masked = f'mask({par(FLAP, clip("grin"))}, ["left_arm"])'
    assert degrees_apart(joint(masked, "leftUpperArm", 1), joint(FLAP, "leftUpperArm", 1)) < 0.01
    assert degrees_apart(joint(masked, "rightUpperArm", 1), joint("wait(1)", "rightUpperArm")) < 0.01
    assert "smile" not in perform(masked).at().morphs


def test_what_a_mask_removes_is_left_to_a_later_sibling():
    assert metres_apart(palm(par(f'mask({FLAP}, ["left_arm"])', REACH)), AHEAD) < 0.002


@pytest.mark.parametrize("text", [FLAP, LIFT, clip("kick"), f'mask({FLAP}, ["right_arm"])'])
def test_mirror_swaps_left_and_right(text):
    plain, mirrored = perform(text).at(0.9).positions, perform(f"mirror({text})").at(0.9).positions
    for part in ("Hand", "LowerArm", "Foot"):
        for side, other in (("left", "right"), ("right", "left")):
            assert metres_apart(mirrored[side + part] * np.array([[-1], [1], [1]]), plain[other + part]) < 1e-3
    assert metres_apart(palm(f"mirror(mirror({text}))", 0.9), palm(text, 0.9)) < 1e-6


def test_a_release_at_the_last_instant_is_not_lost_to_rounding():
    end = 0.1 + 0.2  # a little over 0.3
    [release] = cut(Timeline((Span(("hips",), end, end, Release(0.35)),), end), 0.3).spans
    assert release.start == release.end == 0.3
