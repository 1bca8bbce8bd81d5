import pytest

from animatricks.animation.timeline.values import Point
from animatricks.core.errors import InputError, Source
from tests.a2a.toy import PLACES, load, play, run
from tests.support import PROJECT

DOOR, DESK = Point(PLACES["door"]), Point(PLACES["desk"])


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("1 + 2 * 3", 7),
        ("(1 + 2) * 3", 9),
        ("8 - 2 - 1", 5),
        ("7 / 2 / 2", 1.75),
        ("-2 * -3 + -1", 5),
        ("if 1 == 1.0 and 'a' != 'b' then 1 else 0", 1),
        ("if true or true and false then 1 else 0", 1),
        ("if not 2 >= 2 or 3 <= 2 then 1 else if 1 < 2 then 2 else 3", 2),
        ("if now() == 0 then 4 else 1 / now()", 4),
        ("if now() != 0 and 1 / now() > 0 then 1 else 5", 5),
        ("if now() == 0 or 1 / now() > 0 then 6 else 0", 6),
    ],
)
def test_arithmetic_and_logic(expression, value):
    [(_, seconds)] = run(f"wait({expression})")
    assert seconds == value and type(seconds) is float


@pytest.mark.parametrize(
    ("expression", "point"),
    [
        ("'door' + point(0, 1, 0)", Point((4, 1, 3))),
        ("('door' - 'desk') / 2", Point((1.5, 0, 1))),
        ("point(1, 2, 3, 'root') - point(1, 1, 1) * 2", Point((-1, 0, 1), "root")),
        ("2 * -point(1, 2, 3, 'head')", Point((-2, -4, -6), "head")),
        ("if now() > 0 then point(0, 0, 0) else 'desk'", DESK),
    ],
)
def test_points_keep_the_left_frame(expression, point):
    assert run(f"let p = {expression} rotate_towards(p, 1)") == [("turn", point, 1)]


def test_names_become_points_inside_lists():
    steps = run(
        "let door = 'door' let a = [door point(1,0,2)] let b = [door 'desk'] seq([follow_path(a, 1) follow_path(b, 1)])"
    )
    assert [step[1] for step in steps] == [[DOOR, Point((1, 0, 2))], [DOOR, DESK]]


def test_each_animation_sees_its_own_start_and_lets_see_the_definitions(tmp_path):
    text = """
        CLOCK = now()
        B(given:int, later:Anim, default:int = now() + given) {
            let kept = now()
            let report = numbers([given kept default now() CLOCK])
            seq([report later report if now() == 4 then wait(4) else wait(0)])
        }
        A() { seq([wait(0) B(now(), wait(now()))]) }
    """
    assert play(load(tmp_path, text).action("a", [])) == [
        ("wait", 0),
        ("numbers", 1, 1, 2, 1, 1),
        ("wait", 2),
        ("numbers", 1, 1, 2, 3, 3),
        ("wait", 4),
    ]


def test_an_animation_keeps_the_variables_it_was_written_under():
    assert run("let t = 1 let first = wait(t) let t = t + 1 seq([first wait(t)])") == [("wait", 1), ("wait", 2)]


def test_the_exact_spelling_means_the_primitive(tmp_path):
    program = load(tmp_path, "Wait(seconds:float) { wait(seconds * 2) } A() { seq([wait(1) Wait(1) WAIT(2)]) }")
    assert play(program.action("a", [])) == [("wait", 1), ("wait", 2), ("wait", 4)]
    assert play(program.action("wait", [3.0])) == [("wait", 6)]


def test_planner_terms_bind_to_parameters(tmp_path):
    text = """A(hand:String, way:List<Point>, times:int, fast:bool, pace:float = 2) {
        repeat(seq([move_handle_to(hand, "desk") follow_path(way, if fast then pace else 1)]), times) }"""
    program = load(tmp_path, text)
    given = ["left", ("door", (1.0, 0.0, 2.0)), 2.0, "true"]
    assert play(program.action("a", given)) == [("move", "left", DESK, None), ("path", [DOOR, Point((1, 0, 2))], 2)] * 2
    assert play(program.action("a", [*given, 3.0, "dropped"]))[1][2] == 3


@pytest.mark.parametrize(
    ("kind", "term", "shown"),
    [
        ("int", 1.5, "1.5"),
        ("float", "fast", "'fast'"),
        ("Point", 2.0, "2"),
        ("List<int>", (1.0, "a"), "(1 'a')"),
        ("String", (), "()"),
    ],
)
def test_a_term_of_the_wrong_type_is_reported_at_the_definition(kind, term, shown, tmp_path):
    program = load(tmp_path, f"\nA(x:{kind}) {{ wait(1) }}")
    with pytest.raises(InputError) as caught:
        program.action("a", [term])
    assert caught.value.cause == f"'x' of A must be {kind}, but the plan gives {shown}"
    assert caught.value.source.line == 2


@pytest.mark.parametrize(
    ("body", "said", "column"),
    [
        ("wait(1 / now())", "division by zero", 8),
        ("wait(1e9 * 1e9)", "too large", 10),
        ("rotate_towards(place, 1)", "unknown place 'dor'", 16),
        ("rotate_towards( location_of(place), 1)", "unknown place 'dor'", 17),
    ],
)
def test_errors_while_playing_have_a_position(body, said, column, tmp_path):
    anim = load(tmp_path, f"A(place:String) {{\n{body} }}").action("a", ["dor"])
    with pytest.raises(InputError, match=said) as caught:
        play(anim)
    assert caught.value.source == Source(str(tmp_path / "lib0-0.a2a"), 2, column)


def test_the_manuals_example_runs(tmp_path):
    example = (PROJECT / "docs/a2a.md").read_text("utf-8").split("```a2a\n")[1].split("```")[0]
    steps = play(load(tmp_path, example).action("tap-on", ["desk"]))
    assert steps == [("move", "hand", Point((1, 0.1, 1)), 0.8), ("move", "hand", DESK, 0.8)] * 2
