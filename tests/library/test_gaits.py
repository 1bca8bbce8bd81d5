from dataclasses import replace

import numpy as np
import pytest

from animatricks.animation.clips import Style, own_gait
from animatricks.core.errors import InputError
from animatricks.core.maths import quat, vec
from animatricks.core.model.gait import Gait
from animatricks.library import gait_text, load_library
from animatricks.library.clips import Clips
from animatricks.library.gaits import gait_from_entry
from tests.animation.rehearsal import stage

PHASES = np.arange(32) / 32


@pytest.fixture
def read(make_library):
    def read(text):
        library = load_library([make_library(text)])
        ((name, entry),) = library.gaits.items()
        return gait_from_entry(entry, library.source_of("gaits", name))

    return read


def text_of(*speeds):
    rows = (f"    - {{speed: {speed}, stride: 1.5, duty: 0.6, curves: {{{curves}}}}}\n" for speed, curves in speeds)
    return "gaits:\n  amble:\n    speeds:\n" + "".join(rows)


def at(gait, channel, speed, phases=PHASES):
    return gait.values(channel, phases, np.full(len(phases), speed))


def test_curves_are_cosines_in_degrees_and_the_shift_is_in_legs(read):
    gait = read(text_of((0.4, "head.y: {mean: 5, amplitudes: [0, 10], phases: [0, 90]}, hips.shift.y: {mean: -0.1}")))
    assert np.degrees(at(gait, "head", 0.4)[1]) == pytest.approx(5 - 10 * np.sin(4 * np.pi * PHASES), abs=1e-4)
    assert at(gait, "hips.shift", 0.4)[:, 0] == pytest.approx([0, -0.1, 0])
    assert set(gait.series) == {"head", "hips.shift"}


@pytest.mark.parametrize("side", ["left", "right"])
def test_the_missing_side_is_mirrored_and_half_a_period_later(read, side):
    curves = (f"{side}Hand.{axis}: {{mean: 9, amplitudes: [20, 5], phases: [30, 70]}}" for axis in "xyz")
    gait = read(text_of((0.4, ", ".join(curves))))
    left, right = at(gait, "leftHand", 0.4, PHASES + 0.5), at(gait, "rightHand", 0.4)
    assert np.abs(left).max() > 0.3
    assert quat.from_rotvec(right) == pytest.approx(quat.mirror(quat.from_rotvec(left)), abs=1e-5)


def test_speeds_may_come_in_any_order(read):
    gait = read(text_of((0.6, "head.x: {mean: 20}"), (0.2, "head.x: {mean: 10}")))
    assert np.degrees(at(gait, "head", 0.3)[0]) == pytest.approx(12.5, abs=1e-4)


@pytest.mark.parametrize(
    ("speeds", "message"),
    [
        ([(0.4, "leftUperArm.x: {}")], "Did you mean 'leftUpperArm.x'"),
        ([(0.4, "head: {}")], "Did you mean 'head.[xyz]'"),
        ([(0.4, ""), (0.4, "")], "speed 0.4 twice"),
        ([(0.4, ""), (0.6, "head.x: {}")], "'head.x' at speed 0.6 but not at speed 0.4"),
    ],
)
def test_mistakes_are_reported_at_the_gait(read, speeds, message):
    with pytest.raises(InputError, match=message) as caught:
        read(text_of(*speeds))
    assert caught.value.source.line == 2


def lopsided():
    random = np.random.default_rng(0)
    channels = ("hips.shift", "hips", "head", "leftHand", "rightHand", "leftFoot", "rightFoot")
    series = {channel: random.normal(size=(3, 2, 4)) + 1j * random.normal(size=(3, 2, 4)) for channel in channels}
    for each in series.values():
        each[..., 0] = each[..., 0].real
    series["head"][:] = series["leftHand"][1] = series["rightFoot"][:] = 0
    return Gait(np.array([0.3, 0.5]), np.array([0, 1.7]), np.array([0.65, 0.6]), series)


def test_text_gives_a_lopsided_gait_back(read):
    gait = lopsided()
    again = read(gait_text("limp", gait))
    assert set(again.series) == set(gait.series)
    for field in ("speeds", "strides", "duties"):
        assert getattr(again, field) == pytest.approx(getattr(gait, field))
    for channel, series in gait.series.items():
        assert again.series[channel] == pytest.approx(series, abs=0.004)


def test_a_symmetric_gait_is_written_for_one_side(read):
    text = gait_text("amble", read(text_of((0.4, "rightHand.y: {mean: 3, amplitudes: [20], phases: [30]}"))))
    assert text.endswith("curves:\n          leftHand.y: {mean: -3, amplitudes: [20], phases: [30]}\n")


def test_names_and_descriptions_stay_as_typed(make_library):
    name, about = "Zoë's: #1", 'a "limp": {left}\n# 跛'
    library = load_library([make_library(gait_text(name, replace(lopsided(), series={}), about))])
    assert library.gaits[name].about == about


@pytest.mark.parametrize("name", ["walk_cycle", "run_cycle"])
def test_stock_gaits_swing_the_arms_against_the_legs_and_leave_the_legs_to_footprints(name):
    gait = own_gait(Clips(load_library())(name).cycle, stage().start.body, Style())
    assert not [channel for channel in gait.series if any(part in channel for part in ("Leg", "Foot", "Toes", "Thumb"))]
    for speed in np.linspace(gait.speeds[0], gait.speeds[-1], 7):
        arm = quat.multiply(*(quat.from_rotvec(at(gait, role, speed)) for role in ("leftShoulder", "leftUpperArm")))
        out, up, ahead = quat.rotate(arm, vec.X)
        back = np.degrees(np.arctan2(-ahead, -up))
        assert 15 < np.ptp(back) < (55 if name == "walk_cycle" else 70)
        assert np.cos(2 * np.pi * PHASES[back.argmax()]) > 0.5  # furthest back about when the left heel lands
        assert out.min() > 0.07
        assert at(gait, "leftLowerArm", speed)[1].max() < 0  # the elbow never bends backwards
