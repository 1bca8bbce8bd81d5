"""Gestures drawn from their fits, talk, and faces."""

import numpy as np
import pytest

from animatricks import InputError, Live, load_scene
from animatricks.core.model.shot import joint_path
from tests.pipeline.shots import bake_text, entity, frame_at, write_project
from tests.yardstick import faults_in

TABLE = """
    objects:
      table1: {type: cafe-table, at: [0, 0]}
      near: {type: cafe-chair, at: [0, -0.65]}
      far: {type: cafe-chair, at: [0, 0.65], facing: 180}
    characters: {Ana: {at: near}, Ben: {at: far}}
"""


def alone(folder, directives, character="", files=None):
    cast = f"characters: {{Ana: {{at: [0, 0], hand: right, {character}}}}}"
    libraries = "use: [own]\n" * bool(files)
    return bake_text(folder, f"{libraries}locations: {{far: [0, 9]}}\n{cast}\ndirectives: {{Ana: {directives}}}", files)


def at(shot, role, name="Ana"):
    """(3, T)"""
    return joint_path(entity(shot, name), role)


def during(shot, action, index=0):
    made = [each for each in shot.actions if each.action == action][index]
    return slice(frame_at(shot, made.start), frame_at(shot, made.end))


def reversals(values, least):
    """How often it turns back by at least so much."""
    turns = values[np.r_[True, np.diff(np.sign(np.diff(values))) != 0, True]]
    return int((np.abs(np.diff(turns)) > least).sum()) - 1


def test_each_wave_is_high_goes_to_and_fro_and_is_new(tmp_path):
    shot = alone(tmp_path, "[wave, wave, wait 1s]")
    hand, shoulder = at(shot, "rightHand"), at(shot, "rightUpperArm")
    first, second = (during(shot, "wave", index) for index in range(2))
    for frames in first, second:
        is_up = hand[1, frames] > shoulder[1, frames]
        assert reversals((hand - shoulder)[0, frames][is_up], 0.04) >= 3
        assert np.ptp(at(shot, "head")[0, frames]) > 0.02
    assert np.abs(hand[:, first][:, :50] - hand[:, second][:, :50]).max() > 0.05
    assert hand[1, -1] < shoulder[1, -1] - 0.2


def test_a_waver_s_hand_leads_the_elbow_and_opens(tmp_path):
    shot = alone(tmp_path, "[wait 0.5s, wave]")
    shoulder, elbow, hand = (at(shot, f"right{joint}") for joint in ("UpperArm", "LowerArm", "Hand"))
    passing = np.argmax(hand[1] > shoulder[1])
    assert elbow[1, passing] < shoulder[1, passing] - 0.04
    assert elbow[2, passing] > shoulder[2, passing]
    spread = np.linalg.norm(at(shot, "rightIndexDistal") - at(shot, "rightLittleDistal"), axis=0)
    assert spread[passing + 20] > spread[0] + 0.005


def test_a_quick_wave_does_not_jerk_the_trunk(tmp_path):
    shot = alone(tmp_path, "[wave, wait 0.5s, wave, wait 0.5s, wave, wait 0.5s, wave, wait 0.5s]", "style: brisk")
    assert np.linalg.norm(np.diff(at(shot, "head"), 2), axis=0).max() < 0.012


def test_a_speaker_s_hands_keep_moving_and_come_down_after_the_turn(tmp_path):
    shot = alone(tmp_path, """[{a2a: 'seq([gesture("speaking", 3) wait(2)])'}]""")
    hand = at(shot, "rightHand") - at(shot, "rightUpperArm")
    speeds = np.linalg.norm(np.diff(hand), axis=0) * shot.fps
    assert np.median(speeds[: frame_at(shot, 3)]) > 0.12
    assert hand[1, frame_at(shot, 4.3)] < -0.35


def test_looking_round_turns_the_pelvis_and_varies(tmp_path):
    shot = alone(tmp_path, "[look around, look around, look around, look around]")
    across = at(shot, "leftUpperLeg") - at(shot, "rightUpperLeg")
    yaw, looks = np.degrees(np.arctan2(across[2], across[0])), [during(shot, "look-around", n) for n in range(4)]
    assert np.mean([np.ptp(yaw[frames]) for frames in looks]) > 15
    assert np.ptp([frames.stop - frames.start for frames in looks]) > 0.3 * shot.fps


@pytest.mark.thorough
@pytest.mark.parametrize("height", [1.2, 1.98])
def test_a_thinker_s_hand_is_at_its_own_chin(tmp_path, height):
    shot = alone(tmp_path, "[think]", f"height: {height}")
    gaps = np.linalg.norm(at(shot, "rightIndexProximal") - at(shot, "head"), axis=0)[shot.frames // 2 :][:15]
    assert np.ptp(gaps) < 0.01
    assert 0.08 < gaps.mean() < 0.2


def test_a_wave_over_a_walk_leaves_the_other_arm_swinging(tmp_path):
    shot = alone(tmp_path, "[go to far while waving]")
    frames = during(shot, "wave")
    assert (at(shot, "rightHand") - at(shot, "rightUpperArm"))[1, frames].max() > 0.05
    assert np.ptp((at(shot, "leftHand") - at(shot, "hips"))[2, frames]) > 0.12


@pytest.mark.thorough
def test_speakers_at_a_table_gesture_above_it_in_every_turn(tmp_path):
    shot = bake_text(tmp_path, TABLE + "    directives: {Ana: [talk with Ben for 10 seconds]}")
    for name in "Ana", "Ben":
        face = entity(shot, name).curves.morphs
        speaks = np.convolve(face["aa"] + face["oh"] > 0.05, np.ones(15) / 15, "same") > 0.4
        hands = np.array([at(shot, f"{side}Hand", name) for side in ("left", "right")])
        speeds = np.linalg.norm(np.gradient(hands, axis=2), axis=1).max(0) * shot.fps
        assert speaks.mean() > 0.2
        assert np.median(speeds[speaks]) > 0.1
        assert hands[:, 1, speaks].max(0).min() > 0.76
    assert not faults_in(shot, tmp_path)


def test_a_face_rests_in_its_mood(tmp_path):
    def face(style):
        morphs = entity(alone(tmp_path, "[wait 1s]", style), "Ana").curves.morphs
        return {name: float(np.mean(morphs.get(name, 0.0))) for name in ("happy", "angry")}

    happy, angry = face("style: happy"), face("style: angry")
    assert happy["happy"] > 0.25 > happy["angry"]
    assert angry["angry"] > 0.25 > angry["happy"]


def test_a_library_s_own_goodbye_and_talking_are_played(tmp_path):
    clips = """
        clips:
          goodbye: {keys: {0: {angry: 1}, 1: {angry: 1}}}
          talking: {keys: {0: {sad: 1}, 1: {sad: 1}}}
    """
    shot = alone(tmp_path, "[wave, talk]", files={"own/catalogue/clips.yaml": clips})
    face = entity(shot, "Ana").curves.morphs
    assert face["angry"].max() > 0.9
    assert face["sad"][during(shot, "talk")].max() > 0.9
    assert not np.any(face.get("aa", 0))


def test_an_earlier_child_of_a_par_keeps_its_arm(tmp_path):
    shot = alone(tmp_path, """[{a2a: 'par([lasting(clip_animation("stand"), 3) gesture("wave", 3)])'}]""")
    assert (at(shot, "rightHand") - at(shot, "rightUpperArm"))[1].max() < -0.3


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ('gesture("wav")', "unknown gesture 'wav'"),
        ('gesture("bow")', "'bow' has not been learnt"),
        ('gesture("wave", -1)', "the time is -1"),
        ('gesture("wave", 2, 9)', "the size is 9"),
        ('gesture("think", 2, 1, point(0, 1, 1))', "only the head or the trunk"),
    ],
)
def test_a_bad_gesture_is_explained(tmp_path, call, cause):
    files = {"own/catalogue/gestures.yaml": "gestures: {bow: {words: bow, by: trunk}}"}
    with pytest.raises(InputError, match=cause) as raised:
        alone(tmp_path, f"[{{a2a: '{call}'}}]", files=files)
    assert raised.value.source.line


@pytest.mark.thorough
def test_a_live_talk_has_no_jump_when_its_past_is_condensed(tmp_path):
    cast = "characters: {Ana: {at: [0, 0]}, Ben: {at: [0, 1.1], facing: 180}}"
    write_project(tmp_path, {"scene.yaml": cast + "\ndirectives: {Ana: [talk with Ben for 60 seconds]}"})
    live = Live(load_scene(tmp_path / "scene.yaml"))
    parts = [live.advance(2.0) for _ in range(20)]
    for role in "leftHand", "rightHand", "head":
        path = np.concatenate([at(part, role) for part in parts], 1)
        assert np.linalg.norm(np.diff(path, 2), axis=0).max() < 0.04
