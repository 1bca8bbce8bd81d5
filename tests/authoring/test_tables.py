import numpy as np
import pytest

from animatricks.authoring.tables import read_table
from animatricks.core.errors import AnimatricksWarning, InputError

PLAIN = "Frame,Hip,Knee\n1,1.5,-2\n2,2.5,3.25\n3,3.5,4\n4,1.25,5\n5,0.5,6\n"
TABS = PLAIN.replace(",", "\t")


def read(tmp_path, text):
    (tmp_path / "t.csv").write_bytes(text.encode())
    return read_table(tmp_path / "t.csv")


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        "\ufeff" + PLAIN.replace("\n", "\r\n"),
        "sep=;\n" + PLAIN.replace(",", ";").replace(".", ","),
        TABS.replace("3.25", "3,25"),
        "Re\tar Leg J\tValue\n" + TABS,
        "Walk, take 2\nRate,24\n,,\n" + PLAIN.replace("\n", "\n\n"),
        PLAIN.replace("1.5", '"1,5"').replace("Hip", '"Hip"').replace("-", "−"),
        PLAIN.replace(",", "   ").replace(".", ","),
        PLAIN.replace("\n", ",\n"),
        PLAIN.replace("Frame", "Bild"),
        PLAIN.replace("Knee\n", "Knee\n-,-,-\n"),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, text):
    table = read(tmp_path, text)
    assert table.frames.tolist() == [0, 1, 2, 3, 4]
    columns = {name: values.tolist() for name, values in table.columns.items()}
    assert columns == {"Hip": [1.5, 2.5, 3.5, 1.25, 0.5], "Knee": [-2, 3.25, 4, 5, 6]}


@pytest.mark.parametrize("broken", ["3\t\t", "\t3.5\t4", "3\t4"])
def test_a_broken_row_is_named_and_leaves_a_gap(tmp_path, broken):
    with pytest.warns(AnimatricksWarning, match="line 4: left out"):
        table = read(tmp_path, TABS.replace("3\t3.5\t4", broken))
    assert table.frames.tolist() == [0, 1, 3, 4]


def test_a_row_of_totals_is_not_a_frame(tmp_path):
    with pytest.warns(AnimatricksWarning, match="Mean"):
        assert len(read(tmp_path, PLAIN + "Mean,2,3\n").frames) == 5


def test_rounded_times_give_whole_frames_and_a_rate(tmp_path):
    table = read(tmp_path, "Time (s),hip\n" + "".join(f"{2 + n / 30:.2f},{n % 7}\n" for n in range(61)))
    assert (table.frames.tolist(), table.rate) == (np.arange(61).tolist(), pytest.approx(30))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PLAIN.replace("3.25", "3,25"), r"t.csv:3: this row has 4 cells"),
        (PLAIN.replace("3.25", "3.2o"), r"t.csv:3: '3.2o' under 'Knee'"),
        (PLAIN.replace("4,1.25", "3,1.25"), r"t.csv:5: 'Frame' goes from 3 to 3"),
        (PLAIN.replace("Knee", "Hip"), "two columns"),
        ("x;y\n980;1\n995;2\n1,010;3\n990;4\n970;5\n", "thousands"),
        ("", "no rows of numbers"),
    ],
)
def test_what_could_be_misread_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)
