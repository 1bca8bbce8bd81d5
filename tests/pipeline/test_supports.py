"""What is carried through a change of posture, carts on slopes, saddles, mats and lying on one side."""

import numpy as np
import pytest

from animatricks import NoPlanError
from animatricks.core.model.shot import entity_matrices
from tests.pipeline.shots import bake_text, done, entity, frame_at, track

LIBRARY = {
    "own/catalogue/things.yaml": """
        objects:
          vaulter:
            is: furniture
            parts:
              - {shape: box, size: [0.24, 0.2, 0.8], at: [0, 0.55, 0]}
              - {shape: box, size: [0.1, 0.45, 0.6], at: [0, 0.225, 0]}
            slots: {saddle: {use: ride, at: [0, 0.65, 0]}}
          rug: {is: furniture, parts: [{shape: box, size: [1.5, 0.025, 2], at: [0, 0.0125, 0]}]}
          trolley:
            is: seat
            parts: [{shape: box, size: [0.55, 0.47, 0.5], at: [0, 0.235, 0]}]
            slots: {seat: {use: sit, at: [0, 0.47, -0.05]}, handle: {use: push, at: [0, 0.97, -0.42]}}
    """
}
SLOPE = """
    use: [own]
    locations: {goal: [0, 0.5]}
    objects:
      way: {type: ramp, at: [0, 0]}
      cart1: {type: trolley, at: [0, 4], facing: 180}
    characters: {ana: {at: [0, 5], facing: 180}, ben: {at: cart1}}
    directives: {ana: [push cart1 to goal]}
"""


def frames_of(shot, name):
    return np.broadcast_to(entity_matrices(entity(shot, name))[0], (shot.frames, 4, 4))


def within(frames, points):
    return np.einsum("tji,tj->ti", frames[:, :3, :3], points - frames[:, :3, 3])


@pytest.mark.thorough
@pytest.mark.parametrize("kind", ["cup", "tray"])
def test_what_is_held_goes_down_with_its_carrier_level_and_smoothly(tmp_path, kind):
    scene = f"""
        objects: {{thing: {{type: {kind}, at: [0, 0.6]}}}}
        characters: {{ana: {{at: [0, 0]}}}}
        directives: {{ana: [take thing, crouch, kneel, stand up]}}
    """
    shot = bake_text(tmp_path, scene)
    first, frames = frame_at(shot, done(shot, "ana", "standing-to-crouching")[0].start), frames_of(shot, "thing")
    path = frames[first:, :3, 3]
    assert (path[:, 1] < track(shot, "ana", "neck")[first:, 1] - 0.15).all()
    assert frames[first:, 1, 1].min() > frames[first, 1, 1] - 0.02
    assert np.linalg.norm(np.diff(path, 2, axis=0), axis=1).max() < 0.018
    half, since = ((0.22, 0.0, 0.155), 0) if kind == "tray" else ((0.04, 0.0, 0.04), first)  # a tray's lift too
    for knee in ("leftLowerLeg", "rightLowerLeg"):
        beyond = (np.abs(within(frames, track(shot, "ana", knee))) - half).clip(0)
        assert np.linalg.norm(beyond[since:], axis=1).min() > 0.06


@pytest.mark.thorough
def test_a_cart_is_pitched_to_a_ramp_with_its_passenger_and_the_hands_stay_on(tmp_path):
    shot = bake_text(tmp_path, SLOPE, LIBRARY)
    cart, [push] = frames_of(shot, "cart1"), done(shot, "ana", "push-along")
    assert cart[-1, 1, 3] == pytest.approx(0.17 * (3 - cart[-1, 2, 3]), abs=0.005) and cart[-1, 1, 3] > 0.2
    assert cart[-1, 2, 1] == pytest.approx(0.168, abs=0.005)
    pushing = slice(frame_at(shot, push.start + 1.5), frame_at(shot, push.end - 1.2))
    for who, role, most in (("ben", "hips", 0.01), ("ana", "rightHand", 0.025)):
        assert np.ptp(within(cart, track(shot, who, role))[pushing], axis=0).max() < most, who
    toes = track(shot, "ben", "leftToes")[-1]
    assert 0.01 < toes[1] - 0.17 * (3 - toes[2]) < 0.04


def test_a_cart_is_refused_stairs(tmp_path):
    stairs = "{type: stairs, at: [0, 0]}\n      top: {type: platform, at: [0, -2.9]}"
    scene = SLOPE.replace("{type: ramp, at: [0, 0]}", stairs)
    with pytest.raises(NoPlanError, match="cart1 cannot be pushed up or down stairs"):
        bake_text(tmp_path, scene.replace("[0, 0.5]", "[0, -3]"), LIBRARY)


@pytest.mark.thorough
@pytest.mark.parametrize("side", [1, -1])
def test_a_saddle_is_mounted_and_left_by_its_open_side(tmp_path, side):
    scene = f"""
        use: [own]
        objects:
          horse1: {{type: vaulter, at: [0, 0]}}
          wall1: {{type: box, at: [{-0.85 * side}, 0], size: [0.2, 2, 3]}}
        characters: {{ana: {{at: [{1.2 * side}, 0]}}}}
        directives: {{ana: [ride horse1, dismount]}}
    """
    shot = bake_text(tmp_path, scene, LIBRARY)
    astride = frame_at(shot, done(shot, "ana", "standing-to-riding")[0].end)
    hips, left, right = (track(shot, "ana", role) for role in ("hips", "leftLowerLeg", "rightLowerLeg"))
    assert hips[astride] == pytest.approx((0, 0.8, 0), abs=0.06)
    assert left[astride, 0] > 0.17 and right[astride, 0] < -0.17
    assert hips[-1, 0] * side > 0.3 and hips[-1, 1] == pytest.approx(hips[0, 1], abs=0.03)
    for knee in (left, right):
        assert not (np.abs(knee - (0, 0.55, 0)) < (0.14, 0.12, 0.42)).all(1).any()


def test_a_saddle_that_is_too_high_is_refused(tmp_path):
    scene = "use: [own]\nobjects: {h1: {type: vaulter, at: [0, 0]}}\ncharacters: {kit: {at: [1, 0], height: 1.05}}\n"
    with pytest.raises(NoPlanError, match="can swing a leg over only"):
        bake_text(tmp_path, scene + "directives: {kit: [ride h1]}", LIBRARY)


def test_a_rug_is_stood_on_and_slows_nobody(tmp_path):
    scene = """
        use: [own]
        locations: {goal: [0, 0]}
        objects: {rug1: {type: rug, at: [0, 0]}}
        characters: {ana: {at: [0, -2]}}
        directives: {ana: [go to goal]}
    """
    shot = bake_text(tmp_path, scene, LIBRARY)
    toes = track(shot, "ana", "leftToes")[:, 1]
    assert toes[-1] - toes[0] == pytest.approx(0.025, abs=0.004)
    assert done(shot, "ana")[0].end < 3


@pytest.mark.thorough
def test_a_sleeper_rolls_onto_one_side_and_back_before_sitting_up(tmp_path):
    scene = "objects: {bed1: {type: bed, at: [0, 0]}}\ncharacters: {ana: {at: bed1}}\n"
    shot = bake_text(tmp_path, scene + "directives: {ana: [lie on her side, sit up]}")
    rolled = frame_at(shot, done(shot, "ana", "turn-on-side")[0].end)
    shoulders = np.array([track(shot, "ana", f"{side}UpperArm")[:, 1] for side in ("left", "right")])
    assert np.ptp(shoulders[:, rolled]) > 0.25 and 0.52 < shoulders[:, rolled].min() < 0.6
    assert np.ptp(shoulders[:, -1]) < 0.03 and shoulders[0, -1] > 0.9


@pytest.mark.thorough
def test_a_dog_goes_down_a_staircase_without_bucking(tmp_path):
    scene = """
        locations: {top: [0, -2], foot: [0, 2.5]}
        objects: {flight: {type: stairs, at: [0, 0]}, landing: {type: platform, at: [0, -2.9]}}
        characters: {rex: {type: dog, at: top}}
        directives: {rex: [go to foot]}
    """
    heights = track(bake_text(tmp_path, scene), "rex", "head")[:, 1]
    assert heights[0] - heights[-1] > 0.9 and np.abs(np.diff(heights, 2)).max() < 0.04
