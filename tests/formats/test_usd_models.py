"""USD holds each distinct model once: inside a file, or in layers that shots share."""

import shutil
from dataclasses import replace

import pytest

import animatricks
from animatricks.core.errors import InputError
from animatricks.core.maths import quat, vec
from animatricks.core.model.shot import Shot, Window
from animatricks.core.model.skeleton import Curves
from tests.formats.swatches import look_in_usd
from tests.formats.tiny import dancer, puppet, still
from tests.hosts import furthest, in_blender, in_usd, ours

FRAMES = 3


def crowd(lean=1.0, is_cut=True):
    """Two of one model and one in another colour; and two props of one model, with a part that turns."""
    [mesh] = (model := puppet()).meshes
    dark = replace(model, meshes=(replace(mesh, material=replace(mesh.material, colour=(0.25, 0.25, 0.25, 1))),))
    prop = replace(model, meshes=(replace(mesh, skin=None, morphs={}, positions=100 * mesh.positions),))
    ajar = Curves(rotations={4: quat.about(vec.Y, lean * vec.column([1, 2, 3])[:, 0])})
    cast = [
        dancer(name, each, FRAMES, lean - k / 4) for k, (name, each) in enumerate(zip("abc", (model, puppet(), dark)))
    ]
    window = Window("sh", 0, FRAMES, 0, 0, 0) if is_cut else None
    return Shot(30.0, FRAMES, (*cast, still("door", prop, curves=ajar), still("gate", prop)), window=window)


def shared_files(folder):
    return {path.name: path.stat().st_mtime_ns for path in (folder / "usd_models").iterdir()}


def check_opens(shot, file):
    seen, vertices = in_usd(file, range(FRAMES)), ours(shot, range(FRAMES))[1]
    assert max(furthest(vertices, seen["vertices"]), furthest(seen["vertices"], vertices)) < 1e-4
    meshes = [prim for prim in seen["stage"].Traverse() if prim.GetTypeName() == "Mesh"]
    assert [look_in_usd(prim)["colour"][0] for prim in meshes] == pytest.approx([0.8, 0.8, 0.25, 0.8, 0.8])


def test_shots_in_one_folder_share_their_models_and_may_be_moved_together(tmp_path):
    first = animatricks.export(crowd(), tmp_path / "out/a.usda")
    before = shared_files(tmp_path / "out")
    for path in first[1:-1]:
        path.chmod(0o444)
    second = animatricks.export(crowd(-2), tmp_path / "out/b.usdc")
    assert first[1:-1] == second[1:-1] and shared_files(tmp_path / "out") == before
    # One geometry with two looks, the prop, and one picture for all.
    assert sorted(path.suffix for path in first[1:-1]) == [".png", *[".usdc"] * 4]
    assert "points" not in first[0].read_text() and "Material" not in first[0].read_text()
    moved = shutil.move(tmp_path / "out", tmp_path / "elsewhere")
    check_opens(crowd(), moved / "a.usda")
    check_opens(crowd(-2), moved / "b.usdc")


def test_a_whole_scene_stands_alone_with_each_model_once_unless_it_is_given_a_folder(tmp_path):
    shot = crowd(is_cut=False)
    written = animatricks.export(shot, tmp_path / "shot.usda")
    assert [path.name for path in written] == ["shot.usda", "shot.1.png", "shot.json"]
    assert written[0].read_text().count("[] points") == 2
    check_opens(shot, written[0])
    written = animatricks.export(shot, tmp_path / "ep 1/shot.usda", models=tmp_path / "assets")
    assert "@../assets/" in written[0].read_text()
    check_opens(shot, written[0])


def test_usdz_holds_everything(tmp_path):
    assert [path.name for path in animatricks.export(crowd(), tmp_path / "a.usdz")] == ["a.usdz", "a.json"]
    check_opens(crowd(), tmp_path / "a.usdz")


def test_a_shared_file_is_written_again_if_it_is_deleted_but_not_if_it_was_changed(tmp_path):
    layer = animatricks.export(crowd(), tmp_path / "a.usda")[1]
    layer.unlink()
    check_opens(crowd(), animatricks.export(crowd(), tmp_path / "a.usda")[0])
    layer.write_bytes(b"a modeller's work")
    with pytest.raises(InputError, match="changed since"):
        animatricks.export(crowd(), tmp_path / "b.usda")
    assert layer.read_bytes() == b"a modeller's work" and not (tmp_path / "b.usda").exists()


@pytest.mark.thorough
def test_blender_follows_the_references(tmp_path):
    file = animatricks.export(crowd(), tmp_path / "shots/a.usdc", models=tmp_path / "models")[0]
    seen = in_blender({file: range(FRAMES)})[file]
    assert furthest(ours(crowd(), range(FRAMES))[1], seen["vertices"]) < 1e-3 and seen["images"] == 1
