import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from animatricks.core.errors import (
    AnimatricksWarning,
    Faults,
    InputError,
    NoPlanError,
    Source,
    suggest,
    unknown_name,
    warn,
)


@pytest.mark.parametrize(
    ("error", "text"),
    [
        (InputError("bad"), "bad"),
        (InputError("bad", source=Source("a")), "a: bad"),
        (InputError("bad", "Mend it.", Source("a", 2, 5)), "a:2:5: bad\n  Mend it."),
        (
            unknown_name("clip", "wlak", ["run", "walk"], Source("a", 2)),
            "a:2: unknown clip 'wlak'\n  Did you mean 'walk'?",
        ),
    ],
)
def test_a_message_is_place_cause_and_remedy(error, text):
    assert str(error) == text


@pytest.mark.parametrize(("kind", "status"), [(InputError, 2), (NoPlanError, 1)])
def test_an_error_crosses_between_processes_with_a_place_added_later(kind, status):
    error = kind("bad", "Mend it.")
    error.source = Source("a", 2)
    error.further = ("a:3: worse",)
    copy = pickle.loads(pickle.dumps(error))
    assert (type(copy), str(copy), copy.exit_status) == (kind, str(error), status)


def test_suggestions_ignore_case_and_keep_the_valid_spelling():
    assert suggest("LEFTHAND", ["leftHand", "spine"]) == "Did you mean 'leftHand'?"


def test_with_nothing_near_a_bounded_list_is_offered():
    assert suggest("zzz", ["b", "a"]) == "Choose from: a, b."
    assert suggest("zzz", [f"a{n}" for n in range(50)]).endswith(" and 38 more.")
    assert suggest("zzz", []) == "There are none to choose from."


@settings(deadline=None, derandomize=True)
@given(st.text("abAB", max_size=4), st.lists(st.text("abAB", max_size=4), max_size=20))
def test_suggestions_do_not_depend_on_order(name, valid):
    assert suggest(name, valid) == suggest(name, reversed(valid))


def test_a_warning_names_its_place():
    with pytest.warns(AnimatricksWarning, match="^a.bvh:3: slow$"):
        warn("slow", Source("a.bvh", 3))


def test_faults_are_in_order_and_one_that_is_repeated_lists_its_lines():
    found = [InputError(cause, "Mend it.", Source("a", line)) for cause, line in zip("xyxx", (5, 1, 3, 9))]
    with pytest.raises(InputError) as caught:
        Faults(found).report()
    assert str(caught.value) == "a:1: y\n  Mend it.\na:3: x\n  Mend it. Also on lines 5, 9."
