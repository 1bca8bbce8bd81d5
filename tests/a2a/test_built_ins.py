"""The built-ins that are derived in A2A behave as primitives do, and stock A2A is sound though it loads lazily."""

import math
from dataclasses import replace
from itertools import chain

import pytest

from animatricks import load_scene
from animatricks.a2a import TABLE, load_program, parser, read_module
from animatricks.a2a.checker import TypeChecker
from animatricks.a2a.entries import read_outline
from animatricks.a2a.primitives.reserved import RESERVED
from animatricks.core.errors import InputError, Source
from animatricks.core.lookups import noting
from animatricks.library import Clips, load_library
from animatricks.simulation.opening import repertoire
from tests.a2a import toy
from tests.animation.rehearsal import Rehearsal, write_scene

SETTING = """objects:
  chair1: {type: chair, at: [2, 2], facing: 90}
  bed1: {type: bed, at: [-4, 0]}
  table1: {type: table, at: [0, -3]}
"""
OWN = """GRAVITY = "mine"
Fixed(place:Point) -> Point { point(9, 9, 9) }
min(a:float, b:float) -> float { 7 }
Crouch() { wait(3) }
Duck() { crouch() }
load() -> float { 4 }
"""


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    return Rehearsal(write_scene(tmp_path_factory.mktemp("scene"), [], SETTING, {"catalogue/own.a2a": OWN}))


def number(stage, text, side="right"):
    """For a character at the origin who faces +X."""
    anim = stage.repertoire.program.inline(
        f"seq([lasting(rotate_to(rotation(0, 90, 0), 90), 1) wait(1000 + {text})])", Source("test", 1), {}
    )
    return anim.lay_out(replace(stage.start, side=side)).end - 1001


def test_every_built_in_of_the_first_release_is_still_there():
    assert [name for name in RESERVED if not TABLE.get(name)] == []


def test_every_derived_built_in_checks_and_is_described():
    checker = TypeChecker({}, {}, TABLE, {})
    for entry in TABLE.derived.values():
        assert checker.definition(entry, entry.source).built_in and entry.comment, entry.name


def test_the_whole_stock_library_checks_and_suits_its_operators(tmp_path, monkeypatch):
    monkeypatch.setattr(repertoire, "load_program", lambda files, table, names, _: load_program(files, table, names))
    assert repertoire.load_repertoire(load_scene(write_scene(tmp_path, [])), False).program.defines("walk")


def test_an_outline_finds_what_the_parser_does():
    for path in chain(*load_library().a2a_files):
        module, outline = read_module(path), read_outline(path)
        assert {each.tree for each in outline} == {*module.constants, *module.definitions}
        assert all((each.name, each.source) == (each.tree.name, each.tree.source) for each in outline)
        assert {key for each in outline for key, called in each.words.items() if called} >= module.called


def test_loading_the_stock_library_parses_none_of_it(monkeypatch):
    library = load_library()
    monkeypatch.setattr("animatricks.a2a.entries.Outlined.tree", property(lambda entry: pytest.fail(entry.name)))
    monkeypatch.setattr(parser, "parse_module", lambda text, origin: pytest.fail(origin.file))
    assert repertoire.library_program(library, Clips(library)).defines("walk")


def test_stock_that_depends_on_an_override_is_checked_at_load(tmp_path):
    (tmp_path / "stock").mkdir()
    stock, own = tmp_path / "stock" / "a.a2a", tmp_path / "own.a2a"
    stock.write_text("T = 1\nU = T\nA() { wait(U) }\nUnchecked() { missing() }\n")
    own.write_text("T = 2")
    assert toy.play(load_program([[stock], [own]], toy.table, {}, [stock.parent]).action("a", [])) == [("wait", 2)]
    own.write_text("T = 'two'")
    with pytest.raises(InputError, match="must be float"):
        load_program([[stock], [own]], toy.table, {}, [stock.parent])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("min(2, 3) + max(2, 3)", 5),
        ("distance(point(1, 2, 3), point(4, 6, 3))", 5),
        ("height_of(at_height(point(1, 2, 3), 7))", 7),
        ("yaw_of(towards(point(-1, 0, -1)))", -135),
        ("yaw_of(towards(point(-1, 0, -1), 30))", -165),
        ("yaw_of(towards(here()))", 90),
        ("yaw_of(turned_towards(170, -170, 5))", 175),
        ("yaw_of(turned_towards(-170, 170, 5))", -175),
        ("yaw_of(departure([point(0, 0, 5)]))", 45),
        ("yaw_of(arrival([point(0, 0, 5)], rotation(0, -120, 0)))", -70),
        ("yaw_of(last_leg([point(0, 0, 5), point(-5, 0, 5)]))", -90),
        ("z_of(straight_on(1, 0, 2))", -1),
        ("x_of(onwards(0, 1))", 1),
        ("bearing(point(1, 0, 1))", 45),
        ("yaw_of(aimed(point(900, 0, 0), 0, 20, 0))", 110),
        ("height_of(beside(point(0, 1, 0), rotation(180, 0, 0), 0.25))", 0.75),
        ("(if free_hand('hand') == 'right_hand' and free_hand('other_hand') == 'left_hand' then 1 else 0)", 1),
        ("yaw_of(seat_facing('chair1'))", 90),
        ("(if slot_has('table1', 'lean', 'hands') and not slot_has('table1', 'lean', 'back') then 1 else 0)", 1),
        ("height_of(slot_point('bed1', 'lie', 'feet'))", 0),
    ],
)
def test_values(stage, text, expected):
    assert number(stage, text) == pytest.approx(expected, abs=0.01)


def test_the_left_hand_mirrors_them(stage):
    assert number(stage, "bearing(point(1, 0, 1))", "left") == pytest.approx(-45)
    assert number(stage, "yaw_of(aimed(point(900, 0, 0), 0, 20, 0))", "left") == pytest.approx(70, abs=0.01)
    assert (
        number(stage, "(if own_foot() == 'left_foot' and free_hand('hand') == 'left_hand' then 1 else 0)", "left") == 1
    )


def test_a_library_cannot_change_a_built_in(stage):
    assert number(stage, "distance(point(0, 0, 0), point(0, 0, 2)) + min(1, 2)") == pytest.approx(3)
    assert number(stage, "leg_speed()") == pytest.approx(math.sqrt(9.81 * stage.start.body.leg))


def test_a_library_keeps_its_own_meaning_of_a_newer_built_in_and_stock_keeps_the_built_in(stage):
    assert stage.lay_out("seq([Duck() wait(load())])").end == 7
    assert stage.lay_out("Hold-close(0)").end > 0  # it compares load() with ""


@pytest.mark.parametrize(
    ("text", "words", "column"),
    [
        ("slide_handle_by('hnad', point(0, 1, 0), 1)", "unknown handle", 17),
        ("gathering_path([point(0, 0, 9)], 0, heading())", "'speed' of gathering_path", 34),
        ("seq([rotate_towards(point(1, 0, 0), -tempo())])", "more than 0", 6),
        ("wait(height_of(seat_hips('table1')))", "no slot to sit", 16),
    ],
)
def test_an_error_inside_a_built_in_points_at_the_users_text(stage, text, words, column):
    with pytest.raises(InputError, match=words) as caught:
        stage.lay_out(text)
    assert caught.value.source == Source("test", 1, column)


def test_a_lock_learns_the_names_given_to_a_built_in(stage):
    with noting(found := set()):
        stage.lay_out("wait(height_of(seat_hips('Chair1')))")
    assert "chair1" in found
