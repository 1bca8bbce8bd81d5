import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from animatricks.core.errors import AnimatricksWarning, InputError
from animatricks.core.maths import quat
from animatricks.formats import clip_names, read_clip

TAKE = """HIERARCHY
ROOT Hips
{
  OFFSET 0 90 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Yrotation Xrotation
  JOINT Left Leg
  {
    OFFSET 10 0 0
    CHANNELS 3 Zrotation Xrotation Yrotation
    End Site
    {
      OFFSET 0 -40 0
    }
  }
}
MOTION
Frames: 2
Frame Time: 0.033333
1 95 0 0 0 0 30 40 50
2 95.5 0 179 0 0 0 0 0
"""


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8", **options):
        (tmp_path / "take.bvh").write_bytes(text.encode(encoding))
        return read_clip(tmp_path / "take.bvh", **options)

    return read


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (TAKE, "utf-8"),
        (TAKE.replace("\n", "\r\n"), "utf-8-sig"),
        (TAKE.replace("\n", "\r"), "utf-16"),
        ("\n" + TAKE.replace(" ", "\t").replace("\n", " \n\n") + "\x1a", "utf-8"),
        (TAKE.replace("\n{", "{").replace("\n  {", " {").replace("\n    {\n", " {").rstrip(), "utf-8"),
        (TAKE.replace("rotation", "ROTATION").replace("End Site", "End site").replace("Time", "time"), "utf-8"),
        (TAKE.replace(".", ",").replace("0 30 40", "0\n30 40"), "utf-8"),
    ],
    ids=["plain", "windows", "utf-16", "tabs", "braces", "case", "commas and wrapped rows"],
)
def test_dialects_read_alike(read, text, encoding):
    clip = read(text, encoding)
    assert (clip.name, clip.skeleton.names) == ("take", ("Hips", "Left Leg", "Left Leg_End"))
    assert clip.skeleton.parents == (-1, 0, 1)
    assert clip.skeleton.translations.T.tolist() == [[0, 90, 0], [10, 0, 0], [0, -40, 0]]
    assert clip.times.tolist() == [0, 1 / 30]
    assert clip.curves.translations[0].T.tolist() == [[1, 95, 0], [2, 95.5, 0]]


@pytest.mark.parametrize("order", ["XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX"])
def test_each_joint_has_its_own_rotation_order(read, order):
    clip = read(TAKE.replace("Zrotation Xrotation Yrotation", " ".join(axis + "rotation" for axis in order)))
    expected = Rotation.from_euler(order, [30, 40, 50], degrees=True).as_quat()
    assert quat.angle_between(clip.curves.rotations[1][:, 0], expected) < 1e-6


def test_quaternions_do_not_flip_where_angles_wrap(read):
    first, second = read(TAKE.replace("1 95 0 0", "1 95 0 -179")).curves.rotations[0].T
    assert first @ second > 0.99


@pytest.mark.parametrize("written", ["10.5 0 0", "0.5 0 0"], ids=["replacing", "adding"])
def test_position_channels_keep_bone_lengths(read, written):
    text = TAKE.replace("CHANNELS 3", "CHANNELS 6 Xposition Yposition Zposition")
    clip = read(text.replace("30 40", f"{written} 30 40").replace("179 0 0", f"179 0 0 {written}"))
    assert clip.curves.translations[1].T.tolist() == [[10.5, 0, 0]] * 2
    assert clip.curves.translations[0][1].tolist() == [95, 95.5]


def test_a_root_whose_channels_stay_zero_stands_at_its_offset(read):
    clip = read(TAKE.replace("1 95 ", "0 0 ").replace("2 95.5 ", "0 0 "))
    assert clip.curves.translations[0][1].tolist() == [90, 90]


@pytest.mark.parametrize(
    ("frame_time", "fps"),
    [
        ("0.016667", 60),
        ("0.016666", 60),
        (".0083333", 120),
        ("0.0083", 120),
        ("8.333e-3", 120),
        ("0.0333333351", 30),
        ("0.008", 125),
        ("0.013889", 72),
        ("0.041708", 24000 / 1001),
        ("0.008342", 120000 / 1001),
        ("0.03", 1 / 0.03),
        ("2", 0.5),
    ],
)
def test_rounded_frame_times(read, frame_time, fps):
    assert read(TAKE.replace("0.033333", frame_time)).times[1] == pytest.approx(1 / fps, rel=1e-12)


def test_the_rate_can_be_overridden(read):
    assert read(TAKE, fps=120).times[1] == 1 / 120
    with pytest.raises(InputError, match="above 0"):
        read(TAKE, fps=0)


@pytest.mark.parametrize("stated", [0, 1, 3])
def test_a_wrong_frame_count_loads_the_rows_with_a_warning(read, stated):
    with pytest.warns(AnimatricksWarning, match=f"bvh:17: the header says {stated} frames, but 2 follow"):
        assert len(read(TAKE.replace("Frames: 2", f"Frames: {stated}")).times) == 2


def test_a_take_that_breaks_off_is_not_played_in_part(read):
    with pytest.raises(InputError, match=r"bvh:21.*breaks off in frame 3 of 300"):
        read(TAKE.replace("Frames: 2", "Frames: 300") + "3 95 0")


def test_a_last_row_that_is_cut_short_is_dropped(read):
    with pytest.warns(AnimatricksWarning, match="bvh:21: the last frame is cut short"):
        assert len(read(TAKE + "3 95 0").times) == 2


@pytest.mark.parametrize(
    ("right", "wrong", "line", "message"),
    [
        ("OFFSET 10 0 0", "OFSET 10 0 0", 8, "Did you mean 'OFFSET'"),
        ("OFFSET 10 0 0", "OFFSET 10 zero 0", 8, "'zero' is not a finite number"),
        ("3 Zrotation", "3 Zrotaton", 9, "Did you mean 'Zrotation'"),
        ("3 Zrotation", "3 Xrotation", 9, "listed twice"),
        ("CHANNELS 3", "CHANNELS", 9, "not a number of channels"),
        ("Leg\n  {", "Leg\n", 8, "expected '{'"),
        ("}\nMOTION", "MOTION", 14, "'Hips' is never closed"),
        ("MOTION", "}\nMOTION", 16, "out of place"),
        ("Frames: 2\n", "", 17, "Frames: 120"),
        ("0.033333", "0", 18, "frame time is 0"),
        ("30 40 50", "30 40", 19, "8 numbers, and the hierarchy has 9"),
        ("179", "179 1", 20, "10 numbers"),
        ("179", "nan", 20, "not a finite number"),
    ],
)
def test_errors_name_their_line(read, right, wrong, line, message):
    with pytest.raises(InputError, match=message) as caught:
        read(TAKE.replace(right, wrong))
    assert caught.value.source.line == line


def test_a_file_cut_anywhere_before_its_first_frame_ends(read):
    for length in range(TAKE.index(" 50")):
        with pytest.raises(InputError):
            read(TAKE[:length])


def test_the_clip_is_named_after_the_file(read, tmp_path):
    assert np.array_equal(read(TAKE, name="take").times, read(TAKE).times)
    assert clip_names(tmp_path / "take.bvh") == ["take"]
    with pytest.raises(InputError, match="unknown animation 'walk'"):
        read(TAKE, name="walk")
