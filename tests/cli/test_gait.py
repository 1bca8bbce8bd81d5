"""`gait fit`, and playing what it writes."""

import json

import numpy as np
import pytest
from PIL import Image

from animatricks import cli
from tests.authoring.signals import WALK, walk, write_table
from tests.pipeline.shots import bake_text, track
from tests.support import shared

ALONE = 'repeat(clip_animation("{}"), 3)'
ON_A_PATH = 'par([repeat(clip_animation("{}"), -1) follow_path([point(0, 0, 4)], 1.2)], "first")'


@pytest.fixture
def run(capsys):
    def command(*words, status=0):
        assert cli.main(["gait", "fit", *map(str, words)]) == status, capsys.readouterr().err
        return capsys.readouterr()

    return command


@pytest.fixture
def table(tmp_path):
    return write_table(tmp_path / "my walk.csv", walk(31.4, 120) | {"tail": walk(31.4, 120)["hip"]})


def play(tmp_path, directive):
    scene = {"use": ["lib"], "locations": {"door": [0, 4]}, "characters": {"ana": {"at": [0, 0]}}}
    return bake_text(tmp_path, json.dumps(scene | {"directives": {"ana": [directive]}}))


def lead(shot, part):
    return track(shot, "ana", f"left{part}")[:, 2] - track(shot, "ana", f"right{part}")[:, 2]


def test_json_is_in_the_tables_units_from_its_first_row(run, table):
    printed = run(table, "--harmonics", 3, "--json")
    found = json.loads(printed.out)
    assert found["period_frames"] == pytest.approx(31.4, abs=0.01)
    for key, wanted in zip(("mean", "amplitudes", "phases"), WALK["knee"]):
        assert found["joints"]["knee"][key] == pytest.approx(wanted, abs=0.02)
    assert "degrees" in printed.err and "left out of the gait (see --map): tail" in printed.err


@pytest.mark.parametrize("source", ["table", "clips"])
@pytest.mark.parametrize("directive", [ALONE, ON_A_PATH])
def test_the_gait_walks_with_arms_against_legs(run, table, tmp_path, source, directive):
    paths = [table] if source == "table" else [shared(f"data/mocap/cmu/{name}.bvh") for name in ("07_01", "12_01")]
    assert "residual" in run(*paths, "--to", tmp_path / "lib", "--name", "mine").out
    shot = play(tmp_path, {"a2a": directive.format("mine")})
    assert track(shot, "ana", "hips")[-1, 2] > 2.5
    assert np.corrcoef(lead(shot, "Foot"), lead(shot, "Hand"))[0, 1] < -0.6
    assert (track(shot, "ana", "leftHand")[:, 1] < track(shot, "ana", "leftUpperArm")[:, 1] - 0.25).all()
    assert track(shot, "ana", "leftFoot")[:, 1].min() == pytest.approx(0.07, abs=0.05)


def test_a_gait_of_arms_alone_replaces_the_stock_walk(run, tmp_path):
    swings = []
    for size in (0.3, 1.5):
        table = write_table(tmp_path / "arms.csv", {"shoulder": size * walk(30, 60, 0.4)["shoulder"]})
        run(table, "--to", tmp_path / "lib", "--name", "walk_cycle")
        shot = play(tmp_path, "go to door")
        assert np.corrcoef(lead(shot, "Foot"), lead(shot, "Hand"))[0, 1] < -0.6
        swings.append(np.ptp(lead(shot, "Hand")))
    assert swings[1] > 2 * swings[0]


def test_a_table_of_legs_alone_replaces_the_stock_walk_and_the_arms_still_swing(run, tmp_path):
    table = write_table(tmp_path / "legs.csv", walk(30, 60, joints=("hip", "knee", "ankle")))
    run(table, "--to", tmp_path / "lib", "--name", "walk_cycle")
    shot = play(tmp_path, "go to door")
    assert np.ptp(lead(shot, "Hand")) > 0.3
    assert np.corrcoef(lead(shot, "Foot"), lead(shot, "Hand"))[0, 1] < -0.6


def test_the_plot_goes_beside_the_gait_unless_it_is_placed(run, table, tmp_path):
    run(table, "--to", tmp_path / "lib")
    run(table, "--to", tmp_path / "lib", "--name", "no", "--plot", tmp_path / "fit.png")
    folder = tmp_path / "lib/catalogue/gaits"
    assert sorted(path.name for path in folder.iterdir()) == ["my_walk.png", "my_walk.yaml", "no.yaml"]
    with Image.open(tmp_path / "fit.png") as plot:
        assert {(0x3C, 0x78, 0xB4), (0xD9, 0x54, 0x1E)} <= {colour for _, colour in plot.getcolors(100_000)}
    assert "replaced" in run(table, "--to", tmp_path / "lib", "--name", "no").out


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--map", "tale=knee"], "Did you mean 'tail'"),
        (["--map", "tail=kne"], "Did you mean 'knee'"),
        (["--map", "tail=knee", "--map", "hip=knee"], "both mapped"),
        (["--period", 200], "less than one stride"),
        (["--period", "nan"], "above 0"),
        (["--name", "../x"], "cannot name a gait"),
        (["--name", "old"], "already has a gait"),
        (["--name", "all"], "also holds 'old'"),
        (["--plot", "fit.svg"], ".png"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(run, table, tmp_path, words, message):
    old = tmp_path / "lib/catalogue/gaits/all.yaml"
    old.parent.mkdir(parents=True)
    old.write_text("gaits: {old: {speeds: [{speed: 1, stride: 1, duty: 0.6}]}}")
    assert message in run(table, "--to", tmp_path / "lib", *words, status=2).err
    assert list(old.parent.iterdir()) == [old]
