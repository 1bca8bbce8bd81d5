import numpy as np
import pytest

import animatricks
from animatricks.authoring.catalogue.opened import Catalogue
from animatricks.core.errors import InputError
from animatricks.core.maths import quat
from tests.pipeline.shots import bake_text, track
from tests.yardstick import faults_in


def test_mirroring_twice_gives_the_original_and_once_swaps_the_sides(run, library):
    assert run("mirror", "111_37", "--name", "once", "--in", library, "--json")["measured"]["hand"] == "left"
    run("mirror", "02_01", "--name", "turned", "--in", library)
    run("mirror", "turned", "--name", "twice", "--in", library)
    original, turned, twice = map(Catalogue(library).clip, ("02_01", "turned", "twice"))
    assert twice.rotations.keys() == original.rotations.keys()
    assert all(np.array_equal(twice.rotations[role], keys) for role, keys in original.rotations.items())
    assert all(np.array_equal(getattr(twice, x), getattr(original, x)) for x in ("hips_shift", "travel", "heading"))
    assert turned.heading[-1] == -original.heading[-1] != 0


def test_a_looped_walk_shows_no_seam_over_ten_cycles(run, library, tmp_path):
    report = run("loop", "02_01", "--name", "round", "--in", library, "--json")
    period = report["end"] - report["start"]
    assert period == pytest.approx(1.1, abs=0.05)
    assert report["closed_cm"] == 0 < report["seam_cm"] < 5
    assert report["closed_cm_s"] < 0.1 * report["seam_cm_s"]
    scene = (
        """{use: [library], characters: {ana: {}}, directives: {ana: [a2a: 'repeat(clip_animation("round"), 10)']}}"""
    )
    shot = bake_text(tmp_path, scene, fps=60)
    at_seam = np.abs((shot.times[1:-1] + period / 2) % period - period / 2) < 0.03
    steady = (shot.times[1:-1] > 1.5 * period) & (shot.times[1:-1] < 9.5 * period)
    for role in ("hips", "head", "leftHand", "rightHand", "leftFoot", "rightFoot", "leftLowerLeg", "rightLowerLeg"):
        jolts = np.linalg.norm(np.diff(track(shot, "ana", role), 2, axis=0), axis=1)
        assert jolts[steady & at_seam].max() < 1.1 * jolts[steady & ~at_seam].max(), role
    x, _, z = track(shot, "ana", "hips")[-1]
    assert (abs(x) < 0.6, z) == (True, pytest.approx(10 * period * 1.18, rel=0.06))
    assert faults_in(animatricks.bake(animatricks.load_scene(tmp_path / "scene.yaml")), tmp_path) == []


def test_markers_stay_on_their_poses_through_cuts_and_retiming_and_no_source_changes(run, library):
    sources = {path: path.read_bytes() for path in (library / "sources").rglob("*.*")}
    run("mark", "111_37", "high=1.5s", "early=12f", "--in", library)
    run("cut", "111_37", "--start", "1", "--end", "2.5s", "--speed", "2", "--name", "quick", "--in", library)
    run("mark", "quick", "late=0.5", "--in", library)
    run("cut", "quick", "--start", "high", "--speed", "0.25", "--name", "slow", "--in", library)
    whole, quick, slow = map(Catalogue(library).clip, ("111_37", "quick", "slow"))
    assert whole.markers == pytest.approx({"early": 0.1, "high": 1.5}, abs=1e-3)
    assert quick.markers == pytest.approx({"high": 0.25, "late": 0.5})
    assert slow.markers == pytest.approx({"high": 0, "late": 1})
    poses = [
        x.rotations["rightLowerArm"][:, np.abs(x.times - x.markers["high"]).argmin()] for x in (whole, quick, slow)
    ]
    assert max(quat.angle_between(poses[0], pose) for pose in poses) < 0.02
    assert {path: path.read_bytes() for path in sources} == sources

    path = library / "catalogue/clips/quick.clip.yaml"
    path.write_text(path.read_text().replace("speed: 2.0", "speed: 1"))
    assert Catalogue(library).clip("quick").markers == pytest.approx({"high": 0.5, "late": 1})
    assert "updated" in run("measure", "quick", "--in", library)
    run("mark", "quick", "--remove", "high", "--in", library)
    assert list(run("show", "quick", "--in", library, "--json")["markers"]) == ["late"]


def test_a_pose_holds_one_frame_and_a_mask_keeps_its_parts(run, library):
    run("pose", "111_37", "--at", "1.5", "--name", "raised", "--in", library)
    run("mask", "111_37", "right_arm", "head", "--name", "arm", "--in", library)
    whole, raised, arm = map(Catalogue(library).clip, ("111_37", "raised", "arm"))
    assert raised.travel is None
    assert (
        quat.angle_between(raised.rotations["rightUpperArm"], whole.rotations["rightUpperArm"][:, 180:181]).max() < 0.01
    )
    assert {"rightUpperArm", "head"} <= arm.rotations.keys()
    assert (arm.hips_shift, {"leftUpperArm", "spine", "rightUpperLeg"} & arm.rotations.keys()) == (None, set())


def test_split_ends_a_gesture_where_its_actor_goes_back_to_swaying(run, tmp_path):
    scene = (
        "locations: {far: [0, 5]}\ncharacters: {ana: {hand: right}}\ndirectives: {ana: [wave, wait 1.5s, go to far]}"
    )
    shot = bake_text(tmp_path, scene)
    animatricks.export(shot, tmp_path / "take.bvh")
    run("add", tmp_path / "take.bvh", "--to", tmp_path / "library")
    wave, *_ = run("split", "take", "--in", tmp_path / "library", "--json")
    assert wave["end"] == pytest.approx(shot.actions[0].end, abs=0.4)


def test_split_finds_the_actions_of_a_take_whose_timeline_is_known(run, tmp_path):
    scene = """
        use: [own]
        locations: {far: [0, 5]}
        objects: {stool1: {type: stool, at: [0, 6], facing: 180}}
        characters: {ana: {hand: right, style: steady}}
        directives: {ana: [wave, wait 1.5s, go to far, wait 1.5s, stretch, wait 1.5s, sit on stool1, wait 2s, stand up]}
    """
    no_fidgets = {"own/catalogue/steady.yaml": "styles: {steady: {values: {restlessness: 0}}}"}  # no timeline has them
    shot = bake_text(tmp_path, scene, no_fidgets)
    animatricks.export(shot, tmp_path / "take.bvh")
    run("add", tmp_path / "take.bvh", "--to", tmp_path / "library")
    units = run("split", "take", "--write", "--in", tmp_path / "library", "--json")
    assert len(units) <= 2 * len(shot.actions)
    assert [each["start"] for each in units[1:]] == [each["end"] for each in units[:-1]]
    labels = {"wave": "right hand", "walk": "walks forwards", "stretch": "both hands", "stand-up": "stands up"}
    for action in (next(each for each in shot.actions if each.action == name) for name in labels):
        unit = max(units, key=lambda each: min(each["end"], action.end) - max(each["start"], action.start))
        assert min(abs(each["start"] - action.start) for each in units) < 0.7, units
        assert min(abs(each["end"] - action.end) for each in units) < 0.7, units
        assert labels[action.action] in unit["label"]
    assert list(Catalogue(tmp_path / "library").clip(units[-1]["name"]).markers) == ["rising"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["cut", "02_01", "--start", "2", "--end", "1"], "Give an --end after"),
        (["cut", "02_01", "--end", "9s"], "from 0 to 2.85 s"),
        (["cut", "02_01", "--end", "soon"], "is not a time"),
        (["cut", "02_01", "--speed", "0"], "speed"),
        (["cut", "02_01", "--name", "09_01"], "--replace"),
        (["cut", "02_01", "--name", "02_01", "--replace"], "cannot have that name"),
        (["cut", "02_01", "--name", "../out"], "cannot name a clip"),
        (["loop", "Walk_Lop"], "ual.Walk_Loop"),
        (["mask", "02_01", "arm"], "unknown body part"),
        (["mark", "02_01", "grasp"], "NAME=TIME"),
    ],
)
def test_a_wrong_edit_says_what_to_do_and_writes_nothing(run, filled, words, message):
    before = sorted(filled.glob("catalogue/**/*"))
    assert message in run(*words, "--in", filled, status=2)
    assert sorted(filled.glob("catalogue/**/*")) == before


def test_clips_made_from_each_other_are_refused(tmp_path):
    (tmp_path / "catalogue").mkdir()
    (tmp_path / "catalogue/a.clip.yaml").write_text("from: b")
    (tmp_path / "catalogue/b.clip.yaml").write_text("from: a")
    with pytest.raises(InputError, match="round in a circle"):
        Catalogue(tmp_path).clip("a")
