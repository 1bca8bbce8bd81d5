"""What users stored with commit 3534993 opens whole. It wrote `format1/` from stock content: never remake that."""

import json
import warnings
from dataclasses import replace

import numpy as np
import pytest

import animatricks
from animatricks import cli, formats
from animatricks.core.errors import AnimatricksWarning
from animatricks.core.model.shot import entity_matrices
from animatricks.library.shapes import bounds
from animatricks.pipeline import locks
from animatricks.pipeline.comparing import compare
from animatricks.pipeline.objects import ground_entity
from tests.pipeline.shots import done, entity, frame_at, track
from tests.support import shared, stored_copy


@pytest.fixture(params=["ours", "shared"])
def stored(request, tmp_path, monkeypatch):
    monkeypatch.chdir(stored_copy(request.param, tmp_path / "stored"))
    return tmp_path / "stored"


def baked(path, **options):
    with warnings.catch_warnings():
        warnings.simplefilter("error", AnimatricksWarning)
        return animatricks.bake(animatricks.load_scene(path), **options)


def assert_same_motion(one, other):
    assert one.model.skeleton.names == other.model.skeleton.names
    assert np.abs(entity_matrices(one) - entity_matrices(other)).max() < 1e-4


def test_a_lock_plays_as_it_was_approved(stored, tmp_path):
    shot, index = baked(stored / "approved.yaml"), locks.read_index(stored / "approved.yaml")
    assert index.take == 2 and index.locked
    for name, approval in index.locked.items():
        approved = formats.read_shot(stored / "approved.yaml.lock" / f"{approval.stem}.glb")
        assert_same_motion(entity(shot, name), approved.entities[0])
    animatricks.export(shot, tmp_path / "again.glb")
    assert json.loads((tmp_path / "again.json").read_text()) == json.loads(
        (stored / "approved-as-baked.json").read_text()
    )


def test_a_lock_gives_its_props_and_its_set_too(tmp_path):
    stored = stored_copy("shared", tmp_path / "stored")
    shot, approved = baked(stored / "approved.yaml"), formats.read_shot(stored / "approved-as-baked.glb")
    assert [each.name for each in shot.entities] == [each.name for each in approved.entities]
    for now, then in zip(shot.entities, approved.entities):
        assert np.abs(now.position - then.position).max() < 1e-4, now.name
    assert len(approved.actions) == 5


def test_a_locked_hand_still_carries_its_prop(tmp_path):
    shot = baked(stored_copy("ours", tmp_path / "stored") / "approved.yaml")
    cup, hands = entity(shot, "cup1").position[:, -1], [track(shot, "ana", x + "Hand")[-1] for x in ("left", "right")]
    assert min(np.linalg.norm(cup - hand) for hand in hands) < 0.2 < 1 < np.linalg.norm(cup[::2])


def test_a_lock_can_be_compared_retaken_and_approved_again(stored, capsys):
    assert cli.main(["diff", "approved.yaml"]) == 0
    assert "Nothing has changed." in capsys.readouterr().out
    assert cli.main(["retake", "approved.yaml", "ana"]) == cli.main(["approve", "approved.yaml"]) == 0
    assert "locked take 2 of ana" in capsys.readouterr().out


def test_a_batch_goes_on_in_a_folder_that_was_delivered(stored):
    [manifest] = stored.glob("*/manifest.json")
    [before] = json.loads(manifest.read_text())["jobs"]
    assert (
        cli.main(["batch", "approved.yaml", "-o", manifest.parent.name, "--format", before["format"], "-j", "1"]) == 0
    )
    [after] = json.loads(manifest.read_text())["jobs"]
    for key in ("scene", "shot", "take", "format", "outputs"):
        assert after[key] == before[key]
    assert after.keys() >= before.keys() and after["inputs"].items() >= before["inputs"].items()


def test_a_librarys_clips_verbs_gait_pose_and_furniture_play(tmp_path):
    shot = baked(stored_copy("ours", tmp_path / "stored") / "with-library.yaml")
    salute, pose, _, walk, *_, sitting = done(shot, "ana")
    assert (salute.action, walk.action, sitting.action) == ("salute", "walk", "sit-down")
    head = track(shot, "ana", "head")[0, 1]
    raised = np.maximum(track(shot, "ana", "leftHand"), track(shot, "ana", "rightHand"))[:, 1]
    assert raised[: frame_at(shot, salute.end)].max() > head - 0.25
    assert raised[frame_at(shot, pose.end) - 1] > head
    assert track(shot, "ana", "hips")[-1] == pytest.approx([1.5, 0.55, 2], abs=0.12)


def test_a_fitted_gait_and_an_entry_keep_every_number(tmp_path):
    library = animatricks.load_scene(stored_copy("ours", tmp_path / "stored") / "with-library.yaml").library
    [speed] = library.gaits["errand"].speeds
    assert (speed.speed, speed.stride, speed.duty) == (0.4453, 1.783, 0.633)
    assert (speed.curves["hips.y"].amplitudes, speed.curves["hips.y"].phases) == ((7.12, 0, 0.58), (133.6, 0, -140.2))
    assert {"greeting", "left_greeting", "hand_up"} <= set(library.clip_names)


def test_the_shared_library_plays(tmp_path):
    stored = stored_copy("shared", tmp_path / "stored")
    shot = baked(stored / "with-library.yaml")
    assert [each.action for each in shot.actions if each.action != "walk"] == ["hail", "amble", "sit-down"]
    assert "my_walk" in animatricks.load_scene(stored / "with-library.yaml").library.gaits


def test_the_catalogue_reads_its_entries_and_corrections(tmp_path, capsys):
    library = stored_copy("ours", tmp_path / "stored") / "library"
    assert cli.main(["catalogue", "show", "left_greeting", "--in", str(library)]) == 0
    assert "peak" in capsys.readouterr().out
    [take] = library.glob("sources/*/greeting.bvh")
    assert cli.main(["rig", "show", str(take), "--json"]) == 0
    roles = json.loads(capsys.readouterr().out)["roles"]
    assert "rightToes" in roles and "leftToes" not in roles


def test_a_floor_that_was_rounded_to_another_size_is_no_change(stored):
    shot = baked(stored / "approved.yaml")
    wider = ground_entity(np.array([[-20.0, 20], [0, 0], [-20, 20]]), set(), ())
    other = replace(shot, entities=tuple(wider if each.kind == "ground" else each for each in shot.entities))
    assert compare(shot, other).changes == ()
    fewer = replace(other, entities=tuple(each for each in other.entities if each.name != "ana"))
    assert {each.name for each in compare(shot, fewer).changes} == {"ana", "ground"}


def test_a_model_is_not_refitted_under_a_lock_in_format_1(tmp_path):
    scene = stored_copy("ours", tmp_path / "stored") / "approved.yaml"
    throne = shared("assets/props/kaykit_furniture/chair_A.gltf").as_posix()
    scene.write_text(
        scene.read_text().replace("objects:", f"objects:\n  c: {{type: chair, at: [-4, 0], model: '{throne}'}}")
    )

    def width():
        return np.ptp(bounds(animatricks.load_scene(scene).objects["c"].spec), axis=0)[0]

    approved = width()
    assert cli.main(["retake", str(scene), "ana"]) == 0
    with pytest.warns(AnimatricksWarning, match="resized"):
        assert width() < 0.9 * approved
