"""Manner words and descriptions of people, as a scene reads them."""

import pytest

from animatricks import load_scene
from animatricks.core.errors import InputError


def read(folder, sentences, people="Ana and Tom", more=""):
    (path := folder / "scene.txt").write_text(
        f"Place: office\nLength: 20 seconds\n{more}People: {people}\n{sentences}\n"
    )
    return load_scene(path)


@pytest.mark.parametrize(
    ("sentence", "told"),
    [
        ("Ana walks slowly to the door.", [("go-to", "slow")]),
        ("Slowly, Ana walks to the door.", [("go-to", "slow")]),
        ("Ana very angrily goes to the door, then waves.", [("go-to", "angry"), ("wave",)]),
        ("Ana, nervously, waves.", [("wave", "nervous")]),
        ("Ana goes to the door, wearily.", [("go-to", "weary")]),
        ("Ana walks slowly and nervously to the door.", [("go-to", "slow", "nervous")]),
        ("Ana waves happily and slowly walks to the door.", [("wave", "happy"), ("go-to", "slow")]),
        ("Ana limps sadly to the door.", [("go-to", "limping", "sad")]),
        ("Ana is limping to the door.", [("go-to", "limping")]),
        ("Ana staggers about.", [("wander", "drunk")]),
        ("At 0:02 Ana waves like a child.", [("wave", "childlike")]),
        ("Ana waves for five seconds happily.", [("wave", "happy")]),
    ],
)
def test_an_adverb_belongs_to_its_own_verb_wherever_it_stands(tmp_path, sentence, told):
    directives = read(tmp_path, sentence).characters["Ana"].directives
    assert [(each.task[0], *each.manner) for each in directives] == told


def test_a_mood_said_first_is_the_opening_one_and_a_later_one_takes_its_turn(tmp_path):
    scene = read(tmp_path, "Everyone does office work. Ana is nervous and tired. Tom waves. Tom gets angry.")
    ana, tom = scene.characters.values()
    assert ana.mood == ("nervous", "tired") and len(ana.directives) == 1
    assert tom.mood == () and tom.directives[-1].mood == ("angry",)


def test_a_library_adds_a_style_and_keeps_its_own_phrases(tmp_path):
    (folder := tmp_path / "mine" / "domains").mkdir(parents=True)
    (folder / "mine.yaml").write_text(
        "styles: {proud: {values: {pace: 0.9}, verbs: strut}}\nverbs: [{say: wave slowly, task: (think ?actor)}]"
    )
    scene = read(tmp_path, "Ana waves proudly, struts to the door and waves slowly.", more="Library: mine\n")
    told = [(each.task[0], *each.manner) for each in scene.characters["Ana"].directives]
    assert told == [("wave", "proud"), ("go-to", "proud"), ("think",)]


def test_sentences_describe_people_but_only_from_the_start(tmp_path):
    ana, tom = read(tmp_path, "Ana is a happy child. Tom wears a hat. Tom limps.").characters.values()
    assert (ana.ages, ana.mood, tom.look, tom.style) == ((6, 11), ("happy",), {"hat": "brimmed"}, ("limping",))
    with pytest.raises(InputError, match="cannot change as the scene plays"):
        read(tmp_path, "At 0:05 Tom wears a hat.")
    with pytest.raises(InputError, match="unknown manner 'angrly'"):
        read(tmp_path, "Tom waves angrly.")


def test_the_list_of_people_describes_them(tmp_path):
    people = "an elderly man in a coat, two happy girls, Mr Young, Ana (she, 70, nervous) and Tom (he, the boss)"
    cast = read(tmp_path, "The man waves. The girls wave.", people).characters
    man, girl, _, young, ana, tom = cast.values()
    assert (man.ages[0], man.pronoun, man.look, len(man.directives)) == (74, "he", {"outfit": "coat"}, 1)
    assert (girl.ages, girl.pronoun, girl.mood, len(girl.directives)) == ((6, 11), "she", ("happy",), 1)
    assert (ana.ages, ana.mood, young.ages, tom.ages) == ((70, 70), ("nervous",), None, None)


@pytest.mark.parametrize(
    ("entry", "message"),
    [("age: 200", "outside 2 to 100"), ("style: [elderly, nervus]", "'nervus'"), ("about: eldrly", "'eldrly'")],
)
def test_a_bad_description_is_refused_with_its_line(tmp_path, entry, message):
    (path := tmp_path / "scene.yaml").write_text(f"characters:\n  a:\n    {entry}\n")
    with pytest.raises(InputError, match=message) as caught:
        load_scene(path)
    assert caught.value.source.line == 3
