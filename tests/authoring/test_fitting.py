import numpy as np
import pytest

from animatricks.authoring.gaits.fitting import FitOptions, fit_clip, fit_table
from animatricks.authoring.gaits.takes import merge_takes
from animatricks.core.errors import AnimatricksWarning, InputError
from animatricks.core.maths import fourier, quat, vec
from tests.authoring.signals import WALK, walk, wave, write_table
from tests.support import shared

PHASES = np.arange(40) / 40


@pytest.fixture
def fit(tmp_path):
    return lambda table, **options: fit_table(write_table(tmp_path / "t.csv", table), FitOptions(**options))


def series_of(curve):
    return np.r_[curve[0], np.multiply(curve[1], np.exp(1j * np.array(curve[2])))]


def values(gait, role):
    return fourier.evaluate(gait.series[role][:, 0], PHASES)


@pytest.mark.parametrize("amplitudes", [(20, 8, 3), (8, 20, 3), (2.5, 20, 0), (4, 0, 20)])
@pytest.mark.parametrize(("period", "rows"), [(37.3, 200), (23.6, 240), (110.7, 300)])
def test_a_noisy_signal_is_recovered(fit, amplitudes, period, rows):
    curve = (12, amplitudes, (0.4, -1.1, 2.0))
    noise = np.random.default_rng(1).normal(0, 1, rows)
    found = fit({"knee": wave(curve, np.arange(rows) / period) + noise}, harmonics=3)
    assert found.period == pytest.approx(period, rel=0.002)
    assert found.curves[0].series == pytest.approx(series_of(curve), abs=0.5)
    assert found.curves[0].residual == pytest.approx(1, abs=0.15)


@pytest.mark.parametrize(("period", "rows"), [(30, 30), (30, 31), (30.4, 30), (30.4, 33), (100, 101)])
def test_one_stride_is_enough(fit, period, rows):
    found = fit(walk(period, rows, start=0.3), harmonics=3)
    assert found.period == pytest.approx(period, abs=0.1)
    assert found.curves[1].series == pytest.approx(fourier.advanced(series_of(WALK["knee"]), 0.3), abs=0.3)


@pytest.mark.parametrize("start", np.arange(8) / 8)
@pytest.mark.parametrize("rows", [5, 20, 28])
def test_part_of_a_stride_is_refused(fit, start, rows):
    with pytest.raises(InputError, match="less than one stride"):
        fit(walk(40, rows, start))


def test_the_tigers_front_leg_is_a_stride_and_its_rear_leg_is_not():
    with pytest.warns(AnimatricksWarning, match="only roughly"):
        front = fit_table(shared("data/rotoscope/tiger_front_leg.tsv"), FitOptions())
    assert front.period == pytest.approx(18, abs=1)
    assert {(curve.units, len(curve.samples)) for curve in front.curves} == {("radians", 18)}
    assert max(curve.residual for curve in front.curves) < 0.07
    rear = shared("data/rotoscope/tiger_rear_leg.tsv")
    for period in (None, 18):
        with pytest.raises(InputError, match="less than one stride"):
            fit_table(rear, FitOptions(period=period))
    assert fit_table(rear, FitOptions(period=13)).period == 13


@pytest.mark.parametrize(("units", "turn"), [("degrees", 360), ("radians", 2 * np.pi)])
def test_units_are_detected_and_wraps_undone(fit, units, turn):
    knee = (walk(31.5, 100)["knee"] + 140 + 180) % 360 - 180
    [curve] = fit({"knee": knee * turn / 360}, harmonics=3).curves
    assert curve.units == units
    assert curve.series * 360 / turn == pytest.approx(series_of(WALK["knee"]) + np.array([140, 0, 0, 0]), abs=0.1)


def test_small_degrees_can_be_stated(fit):
    sway = walk(30, 90)["hip"] / 30
    assert fit({"a": sway}, units="degrees").curves[0].units == fit({"a (deg)": sway}).curves[0].units == "degrees"


def test_flexion_moves_the_rig_as_a_body_moves_and_the_other_side_follows(fit):
    gait = fit(walk(30, 90, start=0.37)).gait
    assert gait.strides[0] > 1

    def ahead(role, bone):
        return quat.rotate(quat.from_rotvec(values(gait, role)), bone)[2]

    assert ahead("leftUpperLeg", -vec.column(vec.Y))[0] > 0.3
    assert ahead("leftLowerLeg", -vec.column(vec.Y)).mean() < -0.2
    assert ahead("leftUpperArm", vec.X)[0] < -0.2
    assert ahead("leftLowerArm", vec.X).min() > 0.2
    assert ahead("rightLowerArm", -vec.column(vec.X)) == pytest.approx(
        np.roll(ahead("leftLowerArm", vec.X), 20), abs=1e-4
    )
    assert values(gait, "rightUpperLeg") == pytest.approx(np.roll(values(gait, "leftUpperLeg"), 20, -1))


def test_every_way_to_write_a_walk_gives_one_gait(fit):
    own = walk(30, 90)
    wanted = fit(own).gait
    for columns, channels in [
        ({f"R{joint.title()}Angle": curve for joint, curve in own.items()}, {}),
        (own | {"knee": 180 - own["knee"], "elbow": 180 + own["elbow"]}, {}),
        (own | {"hip": -own["hip"], "knee": -own["knee"]}, {"hip": "-hip"}),
        (own | {"leftUpperLeg.x": -own["hip"], "hip": own["knee"], "hip abduction": own["hip"]}, {"hip": "none"}),
    ]:
        gait = fit(columns, channels=channels).gait
        for role, series in wanted.series.items():
            assert gait.series[role] == pytest.approx(series, abs=0.04), list(columns)


@pytest.mark.parametrize(
    ("spelling", "axes"),
    [
        ("{}_{}", {"x": (1, 0), "y": (0, 1)}),
        ("{} {} (px)", {"X": (-300, 0), "Y": (0, -300)}),
        ("{}.{}", {"x": (0.6, 0), "y": (-0.8, 0), "z": (0, 1)}),
    ],
    ids=["2D", "an image, going left", "3D with z up"],
)
def test_positions_give_the_angles_between_bones(fit, spelling, axes):
    hip, knee = np.radians([*walk(30.5, 100, joints=("hip", "knee")).values()])
    places = {"hip": np.stack([np.arange(100) * 0.04, np.ones(100)])}
    places["knee"] = places["hip"] + 0.4 * np.stack([np.sin(hip), -np.cos(hip)])
    places["ankle"] = places["knee"] + 0.4 * np.stack([np.sin(hip - knee), -np.cos(hip - knee)])
    found = fit({spelling.format(name, axis): axes[axis] @ places[name] for name in sorted(places) for axis in axes})
    assert [curve.name for curve in found.curves] == ["hip", "knee"]
    assert np.abs(found.curves[1].samples - np.pi) == pytest.approx(np.abs(knee), abs=1e-4)
    wanted = fit(walk(30.5, 100, joints=("hip", "knee"))).gait
    for role, series in wanted.series.items():
        assert found.gait.series[role] == pytest.approx(series, abs=0.01)


def test_rotations_are_not_taken_for_positions(fit):
    columns = dict(zip(("Hip X", "Hip Y", "Knee X", "Knee Y"), walk(30, 90).values()))
    with pytest.raises(InputError, match="--columns angles"):
        fit(columns)
    assert len(fit(columns, columns="angles").curves) == 4


def test_takes_of_one_speed_are_averaged_and_others_become_speeds():
    takes = [fit_clip(shared(f"data/mocap/cmu/{name}.bvh"), FitOptions()).gait for name in ("08_01", "12_01", "07_04")]
    gait = merge_takes(takes)
    fast, one, other = (take.series["leftUpperLeg"][:, 0] for take in takes)
    assert gait.series["leftUpperLeg"] == pytest.approx(np.stack([(one + other) / 2, fast], 1))
    assert merge_takes(takes, one_speed=True).speeds == pytest.approx([np.mean([take.speeds for take in takes])])


def test_a_clip_at_its_stated_period_gives_the_same_legs():
    path = shared("data/mocap/cmu/07_01.bvh")
    found = fit_clip(path, FitOptions())
    stated = fit_clip(path, FitOptions(period=found.period))
    assert stated.gait.series["leftUpperLeg"] == pytest.approx(found.gait.series["leftUpperLeg"], abs=0.05)


def leg_along(headings):
    """A table of 3D positions, with Y up."""
    hip, knee = np.radians([*walk(30, len(headings), joints=("hip", "knee")).values()])
    ahead, up = np.stack([np.sin(headings), 0 * headings, np.cos(headings)]), vec.column(vec.Y)
    places = {"hip": up + 0.04 * ahead.cumsum(1)}
    places["knee"] = places["hip"] + 0.4 * (np.sin(hip) * ahead - np.cos(hip) * up)
    places["ankle"] = places["knee"] + 0.4 * (np.sin(hip - knee) * ahead - np.cos(hip - knee) * up)
    return {f"{name}_{axis}": row for name, place in places.items() for axis, row in zip("xyz", place)}


@pytest.mark.parametrize("headings", [np.linspace(0, 2, 180), np.repeat([0, np.pi], 90)], ids=["a bend", "and back"])
def test_positions_of_a_walk_that_turns_are_refused(fit, headings):
    with pytest.raises(InputError, match="this walk turns"):
        fit(leg_along(headings))


def test_a_walk_may_drift(fit):
    found, wanted = (fit(leg_along(np.linspace(3, end, 180))).curves[1] for end in (3.4, 3))
    assert found.series == pytest.approx(wanted.series, abs=1)


@pytest.mark.parametrize(("name", "channels"), [("knee", {}), ("Left Knee X", {}), ("k", {"k": "knee"})])
def test_a_joint_whose_cells_cannot_be_read_is_not_left_out(tmp_path, name, channels):
    columns = walk(30, 90, joints=("hip", "ankle", "knee")).values()
    rows = ["{:.2f},{:.2f},{:.2f} or so".format(*row) for row in zip(*columns)]
    (path := tmp_path / "t.csv").write_text("\n".join([f"hip,ankle,{name}", *rows]))
    with pytest.raises(InputError, match=f"t.csv:2.*under '{name}' are not numbers"):
        fit_table(path, FitOptions(channels=channels))
    path.write_text("\n".join(["hip,ankle,remarks", *rows]))
    with pytest.warns(AnimatricksWarning, match="'remarks' is left out"):
        assert fit_table(path, FitOptions()).period == pytest.approx(30, abs=0.1)


@pytest.mark.filterwarnings("ignore::animatricks.core.errors.AnimatricksWarning")
def test_a_gap_is_filled_from_other_strides_or_refused(fit):
    table, frames = walk(30, 90), np.arange(90)
    hidden = (frames % 30 > 15) & (frames % 30 < 27)  # the swing
    found = fit(table | {"knee": np.where(hidden & (frames < 60), np.nan, table["knee"])}, harmonics=3, period=30)
    assert found.curves[1].series == pytest.approx(series_of(WALK["knee"]), abs=0.5)
    with pytest.raises(InputError, match="'knee' has no value through 40% of the stride"):
        fit(table | {"knee": np.where(hidden, np.nan, table["knee"])}, period=30)
