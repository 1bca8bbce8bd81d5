"""Four-legged locomotion, measured on exported files."""

import numpy as np
import pytest

import animatricks
from animatricks.core.errors import NoPlanError
from animatricks.library import Clips, load_library
from tests.animals.zoo import baked, footfalls, joints, names, phase_error, reread
from tests.support import PROJECT
from tests.yardstick import faults_in

GOES = {
    "walk": ("go to {} at 1.4 m/s", 9),
    "trot": ("go to {} at 2.3 m/s", 15),
    "gallop": ("go to {} at 4.8 m/s", 32),
    "pace": ("pace to {}", 15),
    "canter": ("canter to {}", 27),
}


@pytest.fixture(scope="module")
def dogs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dogs")
    shot = baked(
        folder,
        120,
        locations={f"{name}-end": [5 * lane, metres] for lane, (name, (_, metres)) in enumerate(GOES.items())},
        characters={name: {"type": "dog", "at": [5 * lane, 0]} for lane, name in enumerate(GOES)},
        directives={name: say.format(f"{name}-end") for name, (say, _) in GOES.items()},
    )
    shot = reread(shot, folder)
    return {name: footfalls(shot, name, 3, 6) for name in GOES}


def test_the_dog_strides_as_a_labrador_does(dogs):
    for name, rate in (("walk", 1.55), ("trot", 2.18), ("gallop", 2.61)):
        assert dogs[name][0] == pytest.approx(rate, rel=0.2)
    assert phase_error(dogs["walk"][1], (0.48, 0.16, 0.67)) < 0.1
    assert phase_error(dogs["trot"][1], (0.51, 0.44, 0.02)) < 0.1
    assert phase_error(dogs["gallop"][1], (0.16, 0.59, 0.44)) < 0.1
    assert phase_error(dogs["pace"][1], (0.5, 0.0, 0.5)) < 0.1
    assert phase_error(dogs["canter"][1], (0.25, 0.25, 0.5)) < 0.1
    assert dogs["walk"][2] > dogs["trot"][2] > dogs["gallop"][2]
    assert dogs["walk"][3] < 0.02
    assert min(dogs[name][3] for name in ("trot", "canter", "gallop")) > 0.1


@pytest.mark.parametrize("kind", ["cat", "horse"])
def test_the_gait_turns_asymmetric_between_froude_numbers_two_and_three(kind, tmp_path):
    hip = joints(baked(tmp_path, characters={"a": {"type": kind, "at": [0, 0]}}), "a")["leftHindUpperLeg"][0, 1]
    speeds = {"slow": np.sqrt(2 * 9.81 * hip), "fast": np.sqrt(3 * 9.81 * hip)}
    shot = baked(
        tmp_path,
        120,
        duration=6,
        locations={"slow-end": [0, 60], "fast-end": [9, 60]},
        characters={"slow": {"type": kind, "at": [0, 0]}, "fast": {"type": kind, "at": [9, 0]}},
        directives={name: f"go to {name}-end at {speed:.2f} m/s" for name, speed in speeds.items()},
    )
    slow, fast = (footfalls(shot, name, 3.2, 5.9)[1][0] for name in speeds)
    assert slow == pytest.approx(0.5, abs=0.06)
    assert fast < 0.32


def test_a_low_box_is_jumped_and_a_desk_is_gone_round(tmp_path):
    shot = baked(
        tmp_path,
        30,
        locations={"a": [0, 14], "b": [9, 14]},
        objects={"low": {"type": "box", "at": [0, 7]}, "high": {"type": "shelf", "at": [9, 7]}},
        characters={"one": {"type": "horse", "at": [0, 0]}, "two": {"type": "dog", "at": [9, 0]}},
        directives={"one": "go to a", "two": "trot to b"},
    )
    one, two = joints(shot, "one"), joints(shot, "two")
    assert np.abs(one["hips"][:, 0]).max() < 0.15
    for paw in (place for role, place in one.items() if role.endswith("Foot")):
        assert paw[np.abs(paw[:, 2] - 7) < 0.2, 1].min() > 0.42
    assert np.abs(two["hips"][:, 0] - 9).max() > 0.6
    assert faults_in(shot, tmp_path) == []


def test_the_back_bends_into_a_turn(tmp_path):
    shot = baked(
        tmp_path,
        locations={"a": [4, 0.5]},
        characters={"rex": {"type": "dog", "at": [0, 0]}},
        directives={"rex": "go to a"},
    )
    at = joints(shot, "rex")
    aft, fore = (at["spine"] - at["hips"])[:, ::2], (at["neck"] - at["chest"])[:, ::2]
    bend = np.degrees(np.arctan2(*fore.T) - np.arctan2(*aft.T))
    assert bend[:10].max() > 15
    assert abs(bend[-1]) < 3


def test_the_tigers_forelegs_follow_the_fitted_curves(tmp_path):
    shot = animatricks.bake(animatricks.load_scene(PROJECT / "scenes/animals/tiger.yaml"), fps=60)
    at, frames = joints(shot, "raja"), np.arange(150, 400)
    rate = footfalls(shot, "raja", 2.5, 400 / 60)[0]
    gait, bone = Clips(load_library())("tiger_walk").cycle, (at["leftFrontFoot"] - at["leftFrontCannon"])[frames]
    upper = (at["leftFrontLowerLeg"] - at["leftFrontUpperLeg"])[frames]

    def curve(roles, shift):
        phases = frames / 60 * rate + shift
        return sum(gait.values(f"leftFront{role}", phases, np.full(len(frames), 0.4))[0] for role in roles)

    def match(shift):
        pairs = ((upper, ["UpperLeg"]), (bone, ["UpperLeg", "LowerLeg", "Cannon"]))
        return min(np.corrcoef(np.arctan2(-x[:, 0], -x[:, 1]), curve(roles, shift))[0, 1] for x, roles in pairs)

    assert max(map(match, np.arange(50) / 50)) > 0.9
    assert faults_in(shot, tmp_path) == []


@pytest.mark.thorough
def test_on_hills_the_trunk_pitches_with_the_slope(tmp_path):
    shot = animatricks.bake(animatricks.load_scene(PROJECT / "scenes/animals/horse.yaml"))
    at = joints(shot, "star")
    back, way = at["leftFrontUpperLeg"] - at["leftHindUpperLeg"], at["hips"][30:] - at["hips"][:-30]
    assert np.corrcoef(back[45:-75, 1], (way[:, 1] / np.maximum(way[:, 0], 0.1))[30:-60])[0, 1] > 0.6
    assert footfalls(shot, "star", 2, 5)[2] > 0.5 > 0.35 > footfalls(shot, "star", 17, 20)[2]
    assert faults_in(shot, tmp_path) == []


@pytest.mark.thorough
def test_a_herd_of_fifty_grazes_travels_and_flees_without_touching(tmp_path):
    shot = animatricks.bake(animatricks.load_scene(PROJECT / "scenes/animals/herd.yaml"))
    herd = [each for each in shot.entities if each.kind == "character"]
    middles = np.stack([(at["hips"] + at["neck"])[:, ::2] / 2 for at in (joints(shot, each.name) for each in herd)])
    gaps = np.linalg.norm(middles[:, None] - middles, axis=-1) + 9 * np.eye(50)[..., None]
    assert gaps.min() > 1.1
    assert all(names(shot, each.name).count("move-with-herd") == 2 for each in herd)
    assert len({round(each.scale, 3) for each in herd}) > 30
    assert faults_in(shot, tmp_path) == []


@pytest.mark.parametrize("directive", ["wave", "take cup1", "shake hands with tom"])
def test_what_needs_hands_is_refused(directive, tmp_path):
    with pytest.raises(NoPlanError, match="rex is a dog, and there is no such action for a dog"):
        baked(
            tmp_path,
            objects={"desk1": {"type": "desk", "at": [3, 0]}, "cup1": {"type": "cup", "on": "desk1"}},
            characters={"rex": {"type": "dog", "at": [0, 2]}, "tom": {"at": [-2, 0]}},
            directives={"rex": directive},
        )
