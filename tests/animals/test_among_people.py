"""Who can do what is in the domain."""

import pytest

import animatricks
from animatricks.core.errors import NoPlanError
from tests.pipeline.shots import done, write_project

pytestmark = pytest.mark.filterwarnings("ignore:.*the shot ends before")
ANIMAL_ACTIONS = {"idle", "chew", "sniff-ground", "look-around", "settle", "wait", "get-up", "step-aside"}


def load(folder, text, place="office", header="", files=None):
    top = f"Place: {place}\nLength: 4 seconds\nAnimals: Rex (dog), a cat and a horse\nPeople: Marta\n{header}\n"
    write_project(folder, {"scene.txt": top + text, **(files or {})})
    return animatricks.load_scene(folder / "scene.txt")


def told(scene):
    return {name: [x.text for x in each.directives] for name, each in scene.characters.items() if each.directives}


@pytest.mark.parametrize(("place", "activity"), [("office", "does office work"), ("café", "enjoys the café")])
def test_animals_potter_while_everyone_is_busy(tmp_path, place, activity):
    scene = load(tmp_path, f"Everyone {activity}.", place)
    shot = animatricks.bake(scene)
    assert done(shot, "Marta")
    for name in scene.characters.keys() - {"Marta"}:
        assert set() < {each.action for each in done(shot, name)} <= ANIMAL_ACTIONS


def test_the_nearest_person_answers_and_a_dog_at_a_chair_stands(tmp_path):
    scene = """
        duration: 3s
        objects: {desk1: {type: desk, at: [0, 0]}, chair1: {type: chair, at: desk1}, phone1: {type: phone, on: desk1}}
        characters: {rex: {type: dog, at: chair1}, ana: {at: [0, -3]}}
        events: [{at: 0.5s, event: phone1 rings}]
        """
    shot = animatricks.bake(animatricks.load_scene(write_project(tmp_path, {"scene.yaml": scene})))
    assert {each.actor for each in shot.actions if each.directive == "phone1 rings"} == {"ana"}


def test_someone_and_everyone_mean_those_who_can(tmp_path):
    scene = load(tmp_path, "Someone thinks. Someone stretches. Everyone waves, then sniffs.")
    assert told(scene)["Marta"] == ["think", "stretch", "wave"]
    assert told(scene)["Rex"] == ["sniff"]


def test_a_cue_does_not_wait_for_those_who_cannot(tmp_path):
    [_, cued] = load(tmp_path, "Everyone waves. When everyone waves, Marta thinks.").characters["Marta"].directives
    assert [each.term for each in cued.cue.triggers] == [("wave", "marta")]


@pytest.mark.parametrize(
    ("sentence", "why"),
    [
        ("Rex answers the phone.", "Rex is a dog, and there is no such action for a dog"),
        ("Rex does office work.", "Rex is a dog"),
        ("At 0:03 Rex sits on a chair.", "Rex is a dog"),
        ("Marta and Rex wave.", "Rex is a dog"),
        ("Marta gives Rex the folder.", "there is no such action with a dog"),
        ("Marta grazes.", "Marta is a human"),
        ("Marta trots to the door.", "Marta is a human"),
    ],
)
def test_the_wrong_kind_of_character_is_refused_by_name(tmp_path, sentence, why):
    with pytest.raises(NoPlanError, match=why) as refusal:
        load(tmp_path, sentence)
    assert refusal.value.source.line == 6


def test_a_librarys_verb_inherits_the_limit_and_a_redefinition_lifts_it(tmp_path):
    files = {
        "own/catalogue/verbs.yaml": "verbs: [{say: hail, task: (hail ?actor)}]",
        "own/domains/own.shop": "(defdomain own ((:method (hail ?who) () ((stand-up ?who) (wave ?who)))))",
    }
    assert told(load(tmp_path, "Everyone hails.", header="Library: own\n", files=files)) == {"Marta": ["hail"]}
    files["own/domains/wave.shop"] = "(defdomain wag ((:method (wave ?who) () ((!wag ?who 1)))))"
    [planned] = animatricks.plan(load(tmp_path, "Rex hails.", header="Library: own\n", files=files))
    assert [each.name for each in planned.plan.actions] == ["wag"]
