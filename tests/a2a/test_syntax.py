import codecs

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from animatricks.a2a import load_program
from animatricks.animation.timeline.values import Point
from animatricks.core.errors import InputError, Source
from tests.a2a.toy import PLACES, listing, load, play, refusal, run, table

SPEEDS = "DEFAULT_HAND_SPEED = 0.8  DEFAULT_ROT_SPEED = 90  DEFAULT_WALK_SPEED: float = 1.3"
DOOR, DESK = Point(PLACES["door"]), Point(PLACES["desk"])


def test_the_papers_listings_run(tmp_path):
    walk = listing("Walk").replace('"first"', '"first")')
    program = load(tmp_path, [listing("Say-goodbye"), listing("Grab-one-hand"), walk, SPEEDS])
    assert play(program.action("say-goodbye", [])) == [("clip", "goodbye")]
    assert play(program.action("grab-one-hand", ["desk"])) == [("move", "hand", DESK, 0.8), ("clip", "hand_closed")]
    assert play(program.action("walk", ["door", "desk"])) == [
        ("turn", DESK, 270),
        ("clip", "walk_cycle"),
        ("path", [DOOR, DESK], 1.3),
    ]


def test_the_papers_walk_is_told_which_bracket_is_open(tmp_path):
    message = refusal(tmp_path, listing("Walk").replace("par(", "par‸("))
    assert "'par(' is never closed" in message and "before the ']' on line 9" in message


@pytest.mark.parametrize(
    ("items", "values"),
    [
        ("a -1", [5, -1]),
        ("a - 1", [4]),
        ("a-1", [4]),
        ("a -b", [5, -2]),
        ("a - -b", [7]),
        ("a (b)", [5, 2]),
        ("a (b + 1) * 2", [5, 6]),
        ("(a -1)", [4]),
        ("min (a, b) min(a -1, 9,)", [2, 4]),
        ("a;(b); - 1;", [5, 2, -1]),
        ("a,\n b,", [5, 2]),
        ("a # one\n b // two\n", [5, 2]),
        ("1e-3 .5 2.", [0.001, 0.5, 2]),
        ("if a>b then 1 else 2 3", [1, 3]),
        ("", []),
    ],
)
def test_spacing_parts_the_items_of_a_list(items, values):
    assert run(f"let a = 5 let b = 2 numbers([{items}])") == [("numbers", *values)]


def test_a_new_line_parts_a_let_from_the_result(tmp_path):
    text = """
        K = 3
        Back(a:int) -> int { let b = a
            -b }
        Twice(a:int) -> int { let b = a -1
            (b + b) }
        Take-2(xs:List<int>=[1 2]) { seq([numbers(xs) numbers([Back(K) Twice(K) K (K)])]) }
    """
    assert play(load(tmp_path, text).action("take-2", [])) == [("numbers", 1, 2), ("numbers", -3, 4, 3, 3)]


@pytest.mark.parametrize(
    ("written", "text"),
    [
        ("“a b”", "a b"),
        ("‘a’", "a"),
        ("'a'", "a"),
        ('"a”', "a"),
        ('"it’s # // ( \\n"', "it’s # // ( \\n"),
        ('"“a”"', "“a”"),
    ],
)
def test_strings_keep_their_text(written, text):
    assert run(f'move_handle_to({written},\n"door")') == [("move", text, DOOR, None)]


@pytest.mark.parametrize(("mark", "encoding"), [(codecs.BOM_UTF8, "utf-8"), (b"", "utf-16"), (b"", "cp1252")])
def test_files_as_windows_saves_them(mark, encoding, tmp_path):
    path = tmp_path / "a.a2a"
    path.write_bytes(mark + "// café\r\nSalúdo()\xa0{\r\n\tclip_animation(“goodbye”);\r\n};".encode(encoding))
    assert play(load_program([[path]], table, {}).action("SALÚDO", [])) == [("clip", "goodbye")]


def test_a_file_may_be_empty(tmp_path):
    assert not load(tmp_path, ["", "# nothing yet"]).defines("walk")


@pytest.mark.parametrize(
    ("marked", "said"),
    [
        ("A() { seq(‸[wait(1)) }", "'[' is never closed"),
        ("A() ‸{ wait(1)\nB() { wait(2) }", "'{' is never closed"),
        ("A() { wait(1)‸) }", "closes nothing"),
        ('A() { clip_animation(‸"goodbye) }', "string is never closed"),
        ("A() { wait(‸2s) }", "'2s' is not a number"),
        ("A() { wait(‸1e999) }", "too large"),
        ("A() { wait(1 +‸) }", "Expected a value"),
        ("A() { ‸}", "Expected a value"),
        ("A() { wait(1)\n  ‸wait(2) }", "seq([...])"),
        ("A() { wait(min(1 ‸2)) }", "Expected ',' or ')'"),
        ("A() { wait(seconds ‸= 2) }", "by position"),
        ("A() { if true then wait(1) ‸}", "'else'"),
        ("A(x‸) { wait(1) }", "needs a type"),
        ("A ‸{ wait(1) }", "'('"),
        ("A(x:‸Pont) { wait(1) }", "'Point'"),
        ("A(x:‸List) { wait(1) }", "List<Point>"),
        ("A(x:‸Point<int>) { wait(1) }", "has no items"),
        ("A(x:List<int‸) { wait(1) }", "Expected '>'"),
        ("X = true ‸&& false", "'and'"),
        ("X = 1 < 2 ‸< 3", "unexpected '<'"),
        ("X =‸", "end of text"),
    ],
)
def test_syntax_errors_say_where_and_why(marked, said, tmp_path):
    assert said in refusal(tmp_path, marked)


@pytest.mark.parametrize(
    ("text", "line", "column"), [("wait(oops)", 20, 17), ("seq([\n  oops()])", 21, 3), ("wait(1", 20, 16), ("", 20, 12)]
)
def test_inline_errors_point_into_the_scene(text, line, column):
    with pytest.raises(InputError) as caught:
        run(text)
    assert caught.value.source == Source("scene.yaml", line, column)


WORDS = [
    "",
    *'()[]{},;:=<>-+*/"\n',
    "0",
    "2.5",
    "a",
    "let",
    "if",
    "not",
    "->",
    "[]",
    '"door"',
    "Point",
    "now()",
    "wait",
]
SAMPLE = 'let a : float = - 2 seq ( [ wait ( if a < 1 then 1 / a else 3 ) follow_path ( [ "door" ] , 1 ) ] )'


@settings(deadline=None, derandomize=True, max_examples=300)
@given(st.dictionaries(st.integers(0, SAMPLE.count(" ")), st.sampled_from(WORDS), max_size=2))
def test_any_slip_of_the_hand_plays_or_gets_a_position(slips):
    text = " ".join(slips.get(index, word) for index, word in enumerate(SAMPLE.split()))
    try:
        steps = run(text)
    except InputError as error:
        assert error.source.line >= 20 and error.source.column >= 1 and error.remedy
    else:
        assert all(step[0] in ("wait", "path") for step in steps)
