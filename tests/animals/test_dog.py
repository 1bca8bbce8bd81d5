"""The dog's state machines."""

import numpy as np
import pytest

import animatricks
from animatricks.core.errors import InputError
from animatricks.library import load_library
from animatricks.planning import State, load_planner
from animatricks.planning.machine import StateMachinePlanner
from animatricks.simulation.state_machines.tables import load_machines
from tests.animals.zoo import actions, baked, joints, names
from tests.support import PROJECT
from tests.yardstick import faults_in

CAST = {"ann": {"at": [0, 0]}, "rex": {"type": "dog", "at": [1.5, 1], "facing": 0}}
ENDS = {  # the words for each command, and the posture that it leaves; None for the one that it found
    "sit": ("sit", "sit"),
    "down": ("lie down", "lie"),
    "stay": ("stay", None),
    "stand": ("stand", "stand"),
    "watch": ("watch", None),
    "come": ("come", "sit"),
    "here": ("come here on the right", "sit"),
    "search": ("search left", "stand"),
    "track": ("track", "stand"),
    "out": ("get out back", "stand"),
    "go-out": ("go out right", "stand"),
}


@pytest.fixture(scope="module")
def planner():
    library = load_library()
    planner = load_planner(library.domain_files)
    return StateMachinePlanner(load_machines(library, planner), planner)


def facts(posture):
    low = [] if posture == "stand" else [("low", "rex", posture)]
    return State([("dog", "rex"), ("animal", "rex"), ("at", "rex", "here"), ("spot", "rex", "rex-loc"), *low])


@pytest.mark.parametrize("posture", ["stand", "sit", "lie"])
@pytest.mark.parametrize("command", ENDS)
def test_each_command_from_each_posture_has_a_path(planner, command, posture):
    state = facts(posture)
    for action in planner.plans(state, [("obey", "rex", "ann", command, "left", 0.5)])[0].actions:
        assert not (state.matching("low") and action.name in ("turn-for", "run-for", "track-for"))
        state = planner.apply(state, action)
    assert [fact[2] for fact in state.matching("low")] == [x for x in [ENDS[command][1] or posture] if x != "stand"]


def test_a_sitting_dog_stands_turns_and_runs(planner):
    plan = planner.plans(facts("sit"), [("obey", "rex", "ann", "out", "left", 0.5)])[0]
    assert [each.name for each in plan.actions if not each.internal][:3] == ["get-up", "turn-for", "run-for"]


@pytest.mark.thorough
@pytest.mark.parametrize("posture", ["stand", "sit", "lie"])
def test_each_command_from_each_posture_is_acted(posture, tmp_path):
    into = {"stand": "stand", "sit": "sit", "lie": "lie down"}[posture]
    said = [f"tell rex to {words}" for own, _ in ENDS.values() for words in (into, own)]
    shot = baked(tmp_path, 2, characters=CAST, directives={"ann": said})
    at, signals = joints(shot, "rex"), actions(shot, "ann")
    ends = [*(round(each.start * shot.fps) for each in signals[2::2]), -1]
    for frame, (command, (_, end)) in zip(ends, ENDS.items(), strict=True):
        hips, shoulders = (at[role][frame, 1] for role in ("leftHindUpperLeg", "leftFrontUpperLeg"))
        assert ("stand" if hips > 0.45 else "sit" if shoulders > 0.36 else "lie") == (end or posture), command
        x, _, z = at["chest"][frame]
        wanted = {"come": z > 0.4, "here": -1.2 < x < -0.5, "search": x > 2, "out": z < -4, "go-out": x < -9}
        assert wanted.get(command, True), command


@pytest.mark.thorough
def test_the_example_is_within_every_limit_and_finds_its_smell(tmp_path):
    shot = animatricks.bake(animatricks.load_scene(PROJECT / "scenes/animals/dog.yaml"))
    assert "investigate" in names(shot, "rex")
    assert faults_in(shot, tmp_path) == []


def test_a_command_breaks_off_a_run(tmp_path):
    said = ["tell rex to go out", "wait 0.5 seconds", "tell rex to sit"]
    shot = baked(tmp_path, 30, characters=CAST, directives={"ann": said})
    assert names(shot, "rex") == ["turn-for", "run-for", "attend-to", "settle"]
    assert 2 < joints(shot, "rex")["hips"][-1, 2] < 9.5
    assert faults_in(shot, tmp_path) == []


ROAD = [[-2, 3], [3, 3], [3, 7], [14, 7], [14, 10], [-2, 10]]
REACTIONS = {
    "obstacle": ({"objects": {"shelf1": {"type": "shelf", "at": [1.9, 3.5], "facing": 90}}}, "veer-from"),
    "wind": ({"locations": {"gate": [9, 3]}, "events": [{"at": 2, "event": "the wind blows from gate"}]}, "veer-from"),
    "vehicle": ({"locations": {"lane": [4, 4]}, "events": [{"at": 2, "event": "a vehicle passes lane"}]}, "watch"),
    "road": ({"areas": {"lane": ROAD}, "facts": ["(road lane)"]}, "keep-to"),
    "slope": ({"objects": {"ramp1": {"type": "ramp", "at": [0.3, 4.5], "facing": 180}}}, "veer-from"),
}


@pytest.mark.parametrize("sense", REACTIONS)
def test_a_searching_dog_reacts(sense, tmp_path):
    scene, reaction = REACTIONS[sense]
    shot = baked(tmp_path, 2, characters=CAST, directives={"ann": "tell rex to search"}, **scene)
    assert [each.action for each in actions(shot, "rex") if each.directive.startswith("notice")][-1] == reaction
    if sense == "road":
        assert joints(shot, "rex")["hips"][-1, 0] > 4


def test_a_sitting_dogs_head_follows_a_passer_by(tmp_path):
    shot = baked(
        tmp_path,
        locations={"far": [7, 3.5]},
        characters={**CAST, "bo": {"at": [-5, 3.5], "facing": 90}},
        directives={"ann": "tell rex to sit", "bo": "go to far"},
    )
    watch = next(each for each in actions(shot, "rex") if each.action == "watch")
    at = joints(shot, "rex")
    aside = (at["head"] - at["neck"])[round(10 * watch.start) + 6 : round(10 * watch.end), 0]
    assert aside[0] < 0 < aside[-1]
    assert np.ptp(at["hips"][round(10 * watch.start) :, 1]) < 0.02


def test_disobedience_goes_by_the_seed(tmp_path):
    def heeded(**more):
        shot = baked(tmp_path, 1, characters=CAST, directives={"ann": ["tell rex to stay"] * 6}, **more)
        return [round(each.start) for each in actions(shot, "rex")]

    wilful = heeded(facts=["(disobeys rex 0.5)"])
    assert len(heeded()) == 6
    assert 0 < len(wilful) < 6
    assert wilful == heeded(facts=["(disobeys rex 0.5)"])


TRICK = """\
clips:
  bowing: {base: four_stand, pose: {hips: [24, 0, 0], bothFrontFoot.shift: [0, 0, 0.4]}}
machines:
  clown:
    extends: dog
    animation:
      stand:
        bow: (!settle ?who bow bowing)
      bow:
        stand: (stand-up ?who)
    behaviour:
      stop:
        commands:
          bow: [bow, (!wag ?who 1)]
verbs:
  - {say: "tell {dog:animal} to bow", task: (tell ?actor ?dog bow ahead)}
"""


def with_trick(folder, text):
    (folder / "tricks/domains").mkdir(parents=True)
    (folder / "tricks/domains/tricks.yaml").write_text(text)
    said = ["tell rex to sit", "tell rex to bow"]
    return baked(folder, 2, use=["tricks"], characters=CAST, directives={"ann": said})


def test_a_library_teaches_a_trick_with_no_code(tmp_path):
    shot = with_trick(tmp_path, TRICK)
    assert names(shot, "rex")[-3:] == ["get-up", "settle", "wag"]
    at = joints(shot, "rex")
    assert at["leftFrontUpperLeg"][-1, 1] < at["leftHindUpperLeg"][-1, 1] - 0.15


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("        stand: (stand-up", "        stnad: (stand-up", 10, "unknown state 'stnad'"),
        ("        stand: (stand-up ?who)", "        bow: []", 9, "no transitions lead from 'bow' to 'stand'"),
        ("(!settle ?who bow bowing)", "(!settle ?who bow)", 8, "takes 3 arguments"),
        ("[bow, (!wag", "[bough, (!wag", 14, "unknown state or task 'bough'"),
        ("(!wag ?who 1)", "(!wag ?dog 1)", 14, r"\?dog has no value"),
        ("extends: dog", "extends: clown", 5, "extends itself"),
        ("commands:\n          bow: [bow, (!wag ?who 1)]", "reactions:\n          cat: {do: sit}", 14, "unknown sense"),
        ("    behaviour:", "    behavior:", 11, "behavior"),
    ],
)
def test_a_broken_table_is_refused_with_its_line(old, new, line, cause, tmp_path):
    with pytest.raises(InputError, match=cause) as refusal:
        with_trick(tmp_path, TRICK.replace(old, new))
    assert (refusal.value.source.line, refusal.value.source.file.endswith("tricks.yaml")) == (line, True)


def test_a_writer_casts_animals(tmp_path):
    (tmp_path / "story.txt").write_text("People: Ann\nAnimals: Rex (dog) and two horses\n\nAnn tells the dog to sit.\n")
    cast = animatricks.load_scene(tmp_path / "story.txt").characters
    assert [each.type for each in cast.values()] == ["human", "dog", "horse", "horse"]
    assert cast["Ann"].directives[0].task[:4] == ("tell", "ann", "rex", "sit")


def test_a_dog_that_is_called_off_a_scent_lifts_its_head(tmp_path):
    said = ["tell rex to track", "wait 0.5 seconds", "tell rex to stay"]
    head = joints(baked(tmp_path, 4, characters=CAST, directives={"ann": said}), "rex")["head"][:, 1]
    assert head.min() < 0.6 * head[0]
    assert head[-1] > 0.9 * head[0]
