"""A library's own takes, played by motion matching."""

import json
import shutil
from unittest import mock

import numpy as np
import pytest

import animatricks
from animatricks import Live, cli
from animatricks.core.maths import vec
from animatricks.core.model.shot import joint_path
from animatricks.pipeline import baking
from tests.pipeline.shots import entity
from tests.support import shared
from tests.yardstick import faults_in

pytestmark = pytest.mark.thorough

SHOOTS = {
    "limping": "m_walk_bruised m_idle_breathe_02 m_idle_look_around_01",
    "everyday": "m_walk_neutral m_walk_neutral_01 m_walk_drunk m_walk_start m_walk_stop m_turn_left_90 "
    "m_turn_right_180 m_turn_left_120_to_walk m_idle_breathe_02 m_idle_neutral_01 m_sit_down_chair_02 "
    "m_sit_down_chair_right m_sit_stand_up_chair_left m_sit_chair_idle_roll_head m_sit_table_idle_roll_head",
}
PLACES = {"locations": {"far": [0, 5], "aside": [4, 5]}}


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    """A library for each shoot. The limping one's takes have no telling names, and no take outlives learning."""
    folder = tmp_path_factory.mktemp("studio")
    for library, names in SHOOTS.items():
        (takes := folder / "takes").mkdir()
        for number, name in enumerate(names.split()):
            copy = takes / f"{name if library == 'everyday' else number}.bvh"
            shutil.copyfile(shared(f"corpus/rocketbox/{name}.bvh"), copy)
        assert cli.main(["catalogue", "learn", str(takes), "--to", str(folder / library)]) == 0
        shutil.rmtree(takes)
    return folder


def scene_in(studio, library, **scene):
    (path := studio / "scene.json").write_text(json.dumps({"use": [library] * bool(library), **PLACES, **scene}))
    return animatricks.load_scene(path)


def baked(scene, **options):
    """The shot, and the pieces of takes that each character plays."""
    matches, match_takes = [], baking.match_takes
    with mock.patch.object(baking, "match_takes", lambda *args: matches.append(match_takes(*args)) or matches[-1]):
        return animatricks.bake(scene, **options), [match.curves.pieces for match in matches]


def playing(pieces, time):
    return next((piece for piece in pieces if piece.start <= time < piece.end), None)


def swings(who, frames):
    """Metres through which the two knees bend and the two hands swing: a walk's signature."""
    pairs = ("Foot", "UpperLeg"), ("Hand", "UpperLeg")
    apart = [joint_path(who, side + a) - joint_path(who, side + b) for a, b in pairs for side in ("left", "right")]
    return np.array([np.ptp(vec.length(x[:, frames])) for x in apart[:2]] + [np.ptp(x[2, frames]) for x in apart[2:]])


def test_one_limping_walk_makes_the_scene_limp_as_it_does(studio, tmp_path):
    scene = {"characters": {"ana": {"height": 1.75}}, "directives": {"ana": ["wait 2", "go to far", "wait 1"]}}
    shot, [pieces] = baked(scene_in(studio, "limping", **scene))
    assert playing(pieces, 1).take.kind == "standing idle" and playing(pieces, 5).take.name == "0.bvh"
    capture = animatricks.convert(shared("corpus/rocketbox/m_walk_bruised.bvh"), onto="human", height=1.75)
    wanted = swings(capture.entities[0], slice(None))
    stock = swings(entity(animatricks.bake(scene_in(studio, "", **scene)), "ana"), slice(90, 165))
    miss = np.abs(swings(entity(shot, "ana"), slice(105, 180)) - wanted).max()
    assert miss < 0.07 and miss < np.abs(stock - wanted).max() / 2
    assert faults_in(shot, tmp_path) == []


def test_a_child_and_an_adult_walk_turn_sit_and_rise_in_the_takes(studio, tmp_path):
    chairs = {"chair1": {"type": "chair", "at": [0, -5]}}
    cast = {"ana": {"height": 1.8}, "tim": {"height": 1.3, "at": [3, 3]}}
    directives = {
        "ana": ["sit on chair1", "wait 4", "stand up", "wait 1"],
        "tim": ["go to aside", "wait 2", "go to far"],
    }
    shot, (ana, tim) = baked(scene_in(studio, "everyday", objects=chairs, characters=cast, directives=directives))
    assert {"walk", "sitting down", "seated idle", "standing up"} <= {piece.take.kind for piece in ana}
    assert {"walk", "standing idle"} <= {piece.take.kind for piece in tim}
    names = {piece.take.name for piece in (*ana, *tim)}
    assert not any("drunk" in name or "table" in name for name in names)  # they are sober, and there is no table
    assert faults_in(shot, tmp_path) == []


def test_a_manner_chooses_its_takes_or_else_the_fitted_models(studio):
    directives = "Ana goes to far drunkenly.\nTom limps to aside.\n"
    cast = {"ana": {}, "tom": {"at": [4, 0]}}
    _, (ana, tom) = baked(scene_in(studio, "everyday", characters=cast, directives=directives))
    assert playing(ana, 3).take.name == "m_walk_drunk.bvh"
    assert playing(tom, 3) is None


def test_a_hand_takes_a_prop_where_it_would_without_the_takes(studio, tmp_path):
    objects = {"table1": {"type": "table", "at": [0, 2.5], "facing": 180}, "cup1": {"type": "cup", "on": "table1"}}
    scene = {
        "objects": objects,
        "characters": {"ana": {"hand": "right"}},
        "directives": {"ana": ["take cup1", "go to aside"]},
    }
    with mock.patch.object(baking, "with_takes", wraps=baking.with_takes) as played:
        shot, [pieces] = baked(scene_in(studio, "everyday", **scene))
    assert playing(pieces, shot.actions[-1].end - 2.5).take.kind == "walk"
    cup, hand = entity(shot, "cup1").position, joint_path(entity(shot, "ana"), "rightHand")
    lifted, (_, _, fitted, times) = int(np.argmax(vec.length(cup - cup[:, :1]) > 1e-3)), played.call_args.args
    grasp = np.abs(times - lifted / shot.fps).argmin()
    np.testing.assert_allclose(hand[:, lifted], fitted.positions["rightHand"][:, grasp], atol=0.002)
    assert vec.length(cup - hand)[lifted:].max() < 0.2
    assert faults_in(shot, tmp_path) == []


def test_neighbours_play_different_frames_and_a_bake_is_the_same_at_any_rate(studio):
    scene = scene_in(studio, "limping", duration="4s", characters={x: {"at": [i, 0]} for i, x in enumerate("abcd")})
    shot, pieces = baked(scene)
    shown = {(piece.number, int(np.interp(2, *piece.clock)) // 10) for piece in (playing(x, 2) for x in pieces)}
    assert len(shown) == 4
    slower = animatricks.bake(scene, fps=10)
    np.testing.assert_allclose(
        *(joint_path(entity(x, "a"), "head")[:, ::n] for x, n in ((shot, 3), (slower, 1))), atol=1e-5
    )


def test_stairs_are_left_to_the_fitted_models(studio):
    objects = {"stairs1": {"type": "stairs", "at": [0, -5]}, "platform1": {"type": "platform", "at": [0, -7.9]}}
    scene = {"objects": objects, "locations": {"top": [0, -8]}, "characters": {"ana": {"facing": 180}}}
    shot, [pieces] = baked(scene_in(studio, "everyday", **scene, directives={"ana": ["go to top"]}))
    climbing = np.flatnonzero(np.diff(entity(shot, "ana").position[1]) > 0.004) / shot.fps
    assert len(climbing) > 10 and playing(pieces, 1.5) and not playing(pieces, np.median(climbing))


def test_a_live_session_carries_on_through_its_commands(studio, tmp_path):
    live = Live(scene_in(studio, "everyday", characters={"Ana": {}}))
    with mock.patch.object(baking, "with_takes", wraps=baking.with_takes) as played:
        live.replay([(1.3, "Ana goes to far."), (3.9, "Ana goes to aside."), (9.2, "Ana waves.")])
        live.advance(3)
    assert all(call.args[1].pieces for call in played.call_args_list)
    assert faults_in(live.shot(), tmp_path) == []
