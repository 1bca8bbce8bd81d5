"""Slots, postures and contact clips in the forms that people write them."""

import pytest

from animatricks import InputError
from animatricks.core.words import with_article
from animatricks.library import load_library
from tests.pipeline.shots import write_project

PLAIN = """
objects:
  trough: {slots: {side: {use: wash, ways_in: [[0, 0.6]]}}}
actions:
  pray: {postures: [kneeling]}
contact_clips:
  bow: {keys: {1.5: {hips: {turn: [30, 0, 0]}, trunk: [20, 0, 0], feet: hold, rests: [seat]}}}
"""


def read(folder, text):
    write_project(folder, {"catalogue/own.yaml": text})
    return load_library([folder])


@pytest.mark.parametrize(
    ("plain", "other"),
    [
        ("[[0, 0.6]]", "[0, 60 cm]"),
        ("[kneeling]", "Kneeling"),
        ("[30, 0", "[30°, 0"),
        ("[20, 0", "[20 degrees, 0"),
        ("hold", "Hold"),
        ("[seat]", "Seat"),
    ],
)
def test_another_form_means_the_same(plain, other, tmp_path):
    one, two = read(tmp_path / "a", PLAIN), read(tmp_path / "b", PLAIN.replace(plain, other))
    assert one.objects["trough"] == two.objects["trough"]
    assert one.actions["pray"] == two.actions["pray"]
    assert vars(one.contact_clips["bow"]) == vars(two.contact_clips["bow"])


def test_a_type_s_own_surfaces_replace_the_slots_to_put_things_on_that_it_inherits(tmp_path):
    text = """
        objects:
          stand: {slots: {top: {use: put, at: [0, 1, 0], size: [1, 1]}}}
          low-stand: {is: stand, surfaces: [{at: [0, 0.4, 0], size: [1, 1]}]}
    """
    types = read(tmp_path, text).objects
    assert [each.at[1] for name in ("stand", "low-stand") for each in types[name].surfaces] == [1, 0.4]


def test_an_entry_that_is_given_twice_is_named_in_the_singular(tmp_path):
    text = "activities: {dance: {formation: ring, arguments: with}}"
    write_project(tmp_path, {"catalogue/again.yaml": text})
    with pytest.raises(InputError, match="the activity 'dance' is defined twice"):
        read(tmp_path, text)


@pytest.mark.parametrize("phrase", ["an umbrella", "an usher", "a unit", "a ukulele", "an Apple", "a table"])
def test_a_noun_has_its_article(phrase):
    assert with_article(phrase.split()[1]) == phrase
