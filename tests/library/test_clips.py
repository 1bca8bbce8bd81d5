import numpy as np
import pytest

from animatricks.animation.timeline.channels import channels_of
from animatricks.core.errors import InputError
from animatricks.core.maths import quat
from animatricks.library import Clips, load_library


@pytest.fixture
def clips_of(make_library):
    return lambda *entries: Clips(load_library([make_library("clips:\n" + "".join(f"  {each}\n" for each in entries))]))


def pitch(clip, role):
    return np.degrees(quat.to_rotvec(clip.rotations[role])[0])


def test_a_pose_holds_its_own_channels_for_its_duration(clips_of):
    clip = clips_of("bow: {duration: 0.5, pose: {spine: [20, 0, 0], hips.shift: [0, -0.1, 0], smile: 1}}")("bow")
    assert channels_of(clip) == ("spine", "hips.shift", "morph:smile")
    assert clip.duration == clip.blend == 0.5
    assert pitch(clip, "spine") == pytest.approx(20, abs=1e-3)


def test_both_means_the_right_side_and_its_mirror_image(clips_of):
    turns = clips_of("a: {pose: {bothUpperArm: [10, 20, 30], bothFingers: [40, 50, 60]}}")("a").rotations
    assert len(turns) == 2 * (1 + 4 * 3)
    for part in ("UpperArm", "RingDistal"):
        assert turns["left" + part] == pytest.approx(quat.mirror(turns["right" + part]))


def test_keys_in_any_order_are_passed_through_without_overshoot(clips_of):
    clip = clips_of("a: {keys: {1: {head: [30, 0, 0]}, 0: {head: [0, 0, 0]}, 0.2: {head: [29, 0, 0]}}}")("a")
    assert np.interp([0, 0.2, 1], clip.times, pitch(clip, "head")) == pytest.approx([0, 29, 30], abs=1e-3)
    assert pitch(clip, "head").max() < 30.001


@pytest.mark.parametrize("last", ["1: {head: [0, 0, 0]}", "1: {neck: [0, 0, 0]}"])
def test_a_loop_ends_where_and_as_fast_as_it_starts(clips_of, last):
    keys = f"0: {{head: [0, 0, 0]}}, 0.25: {{head: [9, 0, 0]}}, 0.75: {{head: [-9, 0, 0]}}, {last}"
    angles = pitch(clips_of(f"a: {{loop: true, keys: {{{keys}}}}}")("a"), "head")
    assert angles[-1] == pytest.approx(angles[0], abs=1e-3)
    assert angles[-1] - angles[-2] == pytest.approx(angles[1] - angles[0], abs=0.05)
    assert angles[1] - angles[0] > 0.3


def test_a_lone_key_at_time_zero_is_a_pose(clips_of):
    clip = clips_of("a: {keys: {0: {head: [10, 0, 0]}}}")("a")
    assert clip.duration == 0 and pitch(clip, "head") == pytest.approx(10, abs=1e-3)


def test_a_base_fills_in_and_a_mask_leaves_out(clips_of):
    clips = clips_of(
        "a: {pose: {head: [10, 0, 0], neck: [5, 0, 0], spine: [5, 0, 0]}}",
        "b: {base: a, mask: [head], pose: {head: [20, 0, 0]}}",
    )
    assert {role: round(float(pitch(clips("b"), role)[0])) for role in clips("b").rotations} == {"head": 20, "neck": 5}


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ("a: {pose: {haed: [1, 2, 3]}}", "head"),
        ("a: {pose: {head: 3}}", "three numbers"),
        ("a: {base: a, pose: {head: [1, 2, 3]}}", "circle"),
        ("a: {base: fien, pose: {head: [1, 2, 3]}}", "fine"),
        ("a: {mask: [left_amr], pose: {head: [1, 2, 3]}}", "left_arm"),
    ],
)
def test_a_mistake_is_reported_with_its_line_even_in_an_unused_clip(clips_of, entry, words):
    with pytest.raises(InputError) as caught:
        clips_of("fine: {pose: {head: [0, 0, 0]}}", entry)
    assert words in caught.value.cause + caught.value.remedy
    assert caught.value.source.line == 3
