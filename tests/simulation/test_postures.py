"""The posture graph, and the contact clips that play its transitions."""

import re
from pathlib import Path

import numpy as np
import pytest

import animatricks
from animatricks import NoPlanError, cli
from animatricks.animation.biped.solver import BipedSolver
from animatricks.animation.timeline import posture_changes, recordings
from animatricks.core.errors import InputError
from animatricks.library import load_library
from tests.pipeline.shots import bake_text, done, frame_at, track, write_project
from tests.simulation.paths import actions, paths
from tests.support import shared
from tests.yardstick import faults_in

SET = """
locations: {door: [3, 2]}
objects:
  bed1: {type: bed, at: [0, 0]}
  sofa1: {type: sofa, at: [5, -2]}
  counter1: {type: counter, at: [0, 5]}
"""
OWN_TYPES = """
objects:
  stretcher:
    is: furniture
    parts:
      - {shape: box, size: [0.7, 0.5, 1.95], at: [0, 0.25, 0]}
      - {shape: box, size: [0.5, 0.03, 0.03], at: [0, 0.95, -1.05]}
    slots: {top: {use: lie, at: [0, 0.5, 0]}, handle: {use: push, at: [0, 0.95, -1.05]}}
  rail:
    is: furniture
    parts: [{shape: box, size: [3, 1.05, 0.3], at: [0, 0.525, 0]}]
    slots: {top: {use: lean, at: [0.8, 1.05, 0.15]}}
"""


def planned(folder, character, directives, files=None, more=""):
    scene = f"{more}{SET}characters: {{ana: {character}}}\ndirectives: {{ana: [{directives}]}}\n"
    plans = animatricks.plan(animatricks.load_scene(write_project(folder, {"scene.yaml": scene, **(files or {})})))
    return " ".join(action.name for each in plans for action in each.plan.actions if not action.internal)


def posture_of(staged, name):
    return posture_changes(staged.performances[name].spans)[-1][1]


@pytest.mark.parametrize(
    ("character", "directives", "expected"),
    [
        ("{at: bed1}", "go to door", "lying-to-long-sitting long-sitting-to-perching perching-to-standing walk"),
        ("{at: bed1}", "look around, wave", "look-around lying-to-long-sitting wave"),
        ("{at: door, posture: kneeling}", "wave, lie down", "wave kneeling-to-long-sitting long-sitting-to-lying"),
        ("{at: sofa1}", "lie down", "sitting-to-perching perching-to-lying"),
        ("{at: sofa1}", "lie on bed1", "stand-up walk-to-edge standing-to-perching perching-to-lying"),
        ("{at: counter1, posture: leaning}", "lean on counter1, crouch", "leaning-to-standing standing-to-crouching"),
        ("{at: door, type: dog}", "lie down, stand up", "settle get-up"),
    ],
)
def test_the_plan_has_the_shortest_way_between_postures(tmp_path, character, directives, expected):
    assert planned(tmp_path, character, directives) == expected


def test_the_manuals_library_adds_a_posture_and_an_action_that_needs_it(tmp_path):
    section = Path("docs/objects.md").read_text(encoding="utf-8").split("### Postures in a library")[1]
    entries, definitions = re.findall(r"```\w+\n(.*?)```", section, re.DOTALL)[:2]
    files = {
        "own/catalogue/bow.yaml": entries,
        "own/catalogue/bow.a2a": definitions,
        "own/domains/bow.shop": "(defdomain bow ((:operator (!apologise ?who) () () ())))",
    }
    scene = "use: [own]\ncharacters: {ana: {}}\ndirectives: {ana: [(!apologise ana), wave]}\n"
    shot = bake_text(tmp_path, scene, files)
    bow, apology, rise, _ = done(shot, "ana")
    assert (bow.action, apology.action, rise.action) == ("standing-to-bowing", "apologise", "bowing-to-standing")
    head = track(shot, "ana", "head")
    assert head[frame_at(shot, apology.end), 1] < head[0, 1] - 0.12
    assert head[-1, 1] == pytest.approx(head[0, 1], abs=0.03)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("actions: {wave: {postures: [kneling]}}", "kneling"),
        ("transitions: {up: {from: lying, to: flying}}", "flying"),
        ("contact_clips: {c: {keys: {1: {rests: [nose]}}}}", "cannot rest on 'nose'"),
        ("contact_clips: {c: {keys: {0: {hips: stand}, 1: {}}}}", "whatever pose"),
    ],
)
def test_a_librarys_mistakes_are_located(tmp_path, text, message):
    write_project(tmp_path, {"catalogue/own.yaml": text})
    with pytest.raises(InputError, match=f"own.yaml:1.*{message}"):
        load_library([tmp_path])


def test_what_cannot_be_done_is_refused(run_scene):
    with pytest.raises(InputError, match="cannot start leaning"):
        run_scene("characters: {ana: {posture: leaning}}")
    with pytest.raises(InputError, match="cannot all start on bed1"):
        run_scene(SET + "characters: {ana: {at: bed1}, ben: {at: bed1}}")
    with pytest.raises(NoPlanError, match="ben cannot 'sit on sofa1'"):
        run_scene(SET + "characters: {ana: {at: sofa1, posture: lying}, ben: {}}\ndirectives: {ben: [sit on sofa1]}")


def test_holding_the_hips_handle_still_means_sitting(run_scene):
    hold = 'move_handle_to("hips", here() + point(0, 0.6, -0.3), 1)'
    staged = run_scene(f"characters: {{ana: {{}}}}\ndirectives: {{ana: [a2a: '{hold}']}}")
    assert posture_of(staged, "ana").name == "sitting"


def test_a_first_sentence_sets_the_opening_posture(run_scene):
    staged = run_scene(SET + "characters: {Ana: {}, Ben: {at: door}}\ndirectives: Ana is lying on the bed. Ben kneels.")
    assert posture_of(staged, "Ana").support == "bed1"
    assert not actions(staged, "Ana")
    assert actions(staged, "Ben", "standing-to-kneeling")


def test_a_kneeler_takes_what_is_near_and_gets_up_for_what_is_not(run_scene):
    staged = run_scene("""
        objects: {near: {type: cup, at: [0, 0.3]}, far: {type: cup, at: [0, 2]}}
        characters: {ana: {at: [0, 0], posture: kneeling}}
        directives: {ana: [take near, take far]}
        """)
    assert [each.action for each in actions(staged, "ana")][:3] == ["grab-one-hand", "kneeling-to-standing", "walk"]


def test_a_walker_goes_round_someone_on_the_floor(run_scene):
    staged = run_scene("""
        locations: {far: [3, 0.4]}
        characters: {ana: {at: [0, 0], posture: lying}, ben: {at: [-3, 0.4]}}
        directives: {ben: [go to far]}
        """)
    x, z = paths(staged)["ben"].T
    assert x[-1] == pytest.approx(3, abs=0.05)
    assert np.abs(z[np.abs(x) < 0.2]).min() > 1.1  # beyond her feet or her head
    assert not actions(staged, "ana")


@pytest.mark.parametrize("height", [1.3, 1.9])
def test_any_body_lies_with_its_head_on_the_pillow(tmp_path, height):
    shot = bake_text(tmp_path, f"duration: 1s{SET}characters: {{ana: {{at: bed1, height: {height}}}}}")
    hips, head, foot = (track(shot, "ana", role)[0] for role in ("hips", "head", "leftFoot"))
    assert 0.55 < hips[1] < 0.64
    assert 0.58 < head[1] < 0.72
    assert -0.8 < head[2] < -0.6
    assert foot[1] < 0.62


@pytest.mark.thorough
def test_a_librarys_own_slots_need_no_python_and_a_sleeper_rides(tmp_path):
    scene = """
        use: [own]
        locations: {ward: [0, 2.5]}
        objects: {stretcher1: {type: stretcher, at: [0, 0]}, rail1: {type: rail, at: [5, 0]}}
        characters: {ana: {at: stretcher1}, ben: {at: [0, -2]}, cy: {at: [4, 1.5]}}
        directives: {ben: [push stretcher1 to ward], cy: [lean on rail1]}
        """
    shot = bake_text(tmp_path, scene, {"own/catalogue/own.yaml": OWN_TYPES})
    for role in ("hips", "leftFoot"):
        path = track(shot, "ana", role)
        assert path[-1] - path[0] == pytest.approx((0, 0, 2.5), abs=0.1)
    elbows = np.array([track(shot, "cy", f"{side}LowerArm")[-1] for side in ("left", "right")])
    assert elbows[:, 1] == pytest.approx([1.1, 1.1], abs=0.04)
    assert elbows[:, 0].mean() == pytest.approx(5.8, abs=0.08)


@pytest.mark.parametrize(
    "directives", ["Ana goes to the gate. At 0:03 Ana kneels.", "Ana goes to the door, goes to the shed and crouches."]
)
def test_a_change_of_posture_out_of_a_walk_starts_from_where_the_feet_come_to_rest(run_scene, directives):
    places = "locations: {gate: [0, 6], door: [0, 2], shed: [2, 3]}\n"
    staged = run_scene(places + f"characters: {{ana: {{}}}}\ndirectives: {directives}")
    own = staged.performances["ana"]
    start = min(span.start for span in own.spans if recordings([span]))
    solver = BipedSolver(staged.performers["ana"], own.origin, own.heading, own.spans)
    pose = solver.sample(start + np.linspace(-0.1, 0.2, 10))
    for foot in ("leftFoot", "rightFoot"):
        assert np.ptp(pose.positions[foot], axis=1).max() < 0.01


@pytest.mark.thorough
def test_the_way_down_to_the_floor_and_up_again_is_clean(tmp_path):
    shot = bake_text(tmp_path, "characters: {ana: {}}\ndirectives: {ana: [lie down, kneel, crouch, kneel, stand up]}")
    assert faults_in(shot, tmp_path) == []
    assert cli.main(["check", str(tmp_path / "shot.glb")]) == 0


@pytest.mark.thorough
@pytest.mark.parametrize("kind", ["bed", "sofa"])
def test_the_way_onto_furniture_and_off_again_is_clean(tmp_path, kind):
    scene = f"objects: {{it: {{type: {kind}, at: [0, 0]}}}}\ncharacters: {{ana: {{at: [1, 1.6]}}}}\n"
    animatricks.export(bake_text(tmp_path, scene + "directives: {ana: [lie on it, stand up]}"), tmp_path / "shot.glb")
    assert cli.main(["check", str(tmp_path / "shot.glb")]) == 0


@pytest.mark.thorough
def test_a_wide_model_of_a_bed_sleeps_two_with_their_heads_at_its_headboard(tmp_path):
    model = shared("assets/props/kenney_furniture/bedDouble.glb")
    scene = f"duration: 1s\nobjects: {{bed1: {{type: bed, at: [0, 0], model: {model}}}}}\n"
    with pytest.warns(UserWarning, match="resized"):
        shot = bake_text(tmp_path, scene + "characters: {ana: {at: bed1}, ben: {at: bed1}}")
    heads = np.array([track(shot, name, "head")[0] for name in ("ana", "ben")])
    assert np.ptp(heads[:, 0]) > 0.6
    assert (heads[:, 2] < -0.55).all()


@pytest.mark.thorough
def test_a_lock_keeps_a_posture(tmp_path, monkeypatch):
    scene = SET + "characters: {ana: {at: bed1}}\ndirectives: {ana: [sit up]}\n"
    before = bake_text(tmp_path, scene)
    monkeypatch.chdir(tmp_path)
    assert cli.main(["approve", "scene.yaml"]) == 0
    after = animatricks.bake(animatricks.load_scene(tmp_path / "scene.yaml"))
    assert track(after, "ana", "head") == pytest.approx(track(before, "ana", "head"), abs=1e-4)
    assert np.ptp(track(after, "ana", "head")[:, 1]) > 0.4
