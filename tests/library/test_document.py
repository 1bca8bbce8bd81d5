import pytest

from animatricks.core.errors import AnimatricksWarning, InputError
from animatricks.library.documents import read_document
from animatricks.library.values import numbers


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "a.yaml").write_bytes(text.encode(encoding))
        return read_document(tmp_path / "a.yaml")

    return read


def test_scalars_stay_as_typed(read):
    assert read("on: no\noff: [0:05, 007, 1e3, 2024-01-01]\nblank:\nquoted: ''").data == {
        "on": "no",
        "off": ["0:05", "007", "1e3", "2024-01-01"],
        "blank": None,
        "quoted": "",
    }


def test_lines_are_kept(read):
    document = read("# note\na:\n  - x\n  - b: |\n      text\n")
    assert document.source("a", 1, "b").line == 4
    assert document.text_source("a", 1, "b").line == 5
    assert document.source("a", "absent").line == 2


def test_a_merge_yields_to_own_keys(read):
    assert read("a: &a {x: 1, y: 2}\nb: {y: 3, <<: *a}").data["b"] == {"x": "1", "y": "3"}


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("a:\r\n  b: é\r\n", "utf-8-sig"),
        ("a:\n  b: é", "utf-16"),
        ("a:\n  b: é", "cp1252"),
        ("a:\n\tb:\té\t\n\t\n", "utf-8"),
        ("a:\n\u00a0\u00a0b:\u00a0é", "utf-8"),
        ("---\na: {b: é}\n---\n", "utf-8"),
    ],
)
def test_files_as_people_save_them(read, text, encoding):
    assert read(text, encoding).data == {"a": {"b": "é"}}


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("a: 1\nb: 2\na: 3", 3, "a.yaml:1"),
        ("a: 1\nb: [1, 2\nc: 3\nd: 4", 2, "Close each bracket"),
        ("a: 1\nb: {colour: #ff0000}\nc: 1", 2, "in quotes"),
        ("a:\n  b: 1\n\tc: 2", 3, "spaces"),
        ("a: 1\nb:2\nc: 3", 2, "space after the colon"),
        ("```yaml\na: 1\n```", 1, "Markdown"),
        ("a: 1\n---\nb: 2", 3, "second YAML document"),
        ("a: é\nb: \x07", 2, "cannot hold"),
        ("a: &a [*a]", 1, "alias"),
        ("a: &a {<<: *a}", 1, "alias"),
        ("a: {{x}: 1}", 1, "plain text"),
    ],
)
def test_faults_have_a_line(read, text, line, words):
    with pytest.raises(InputError) as caught:
        read(text)
    assert caught.value.source.line == line
    assert words in str(caught.value)


def test_a_likely_decimal_comma_is_pointed_out_where_only_three_numbers_will_do(read):
    lists = read("a: [1,5,2]\nb: [1,5, 2]\nc: [1, 5, 2]").data.values()
    with pytest.warns(AnimatricksWarning) as caught:
        assert [numbers("length", {3: "[x, y, z]"}, each) for each in lists] == [(1, 5, 2)] * 3
    (warning,) = caught
    assert "a.yaml:2: '1,5' is read as two numbers" in str(warning.message)
