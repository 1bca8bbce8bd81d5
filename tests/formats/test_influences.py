"""A vertex keeps every joint that moves it, in and out of every format."""

from dataclasses import replace

import DracoPy
import numpy as np
import pytest

from animatricks.core.model.mesh import Material
from animatricks.formats import read_model, read_shot, write_shot
from animatricks.review.posing import PosedEntity
from tests.formats.tiny import TRIANGLE, Gltf
from tests.hosts import furthest, in_blender, in_ufbx, in_usd, ours
from tests.node_tools import validate

JOINTS = 11
WEIGHTS = np.array([np.arange(1, 12), [1] * 6 + [0] * 5, [0] * 10 + [1]]) / [[66], [6], [1]]
MOVES = np.random.default_rng(0).normal(size=(JOINTS, 3))
# Where the vertices are after a second, worked out with none of the package's code.
MOVED = (TRIANGLE + WEIGHTS @ MOVES)[None]


def many_joints(folder, draco=False):
    gltf = Gltf({"name": "skin", "skin": 0}, {"name": "top", "children": list(range(2, JOINTS + 1))})
    gltf.json["nodes"] += [{"name": f"joint{number}"} for number in range(1, JOINTS)]
    gltf.add("skins", {"joints": list(range(1, JOINTS + 1))})
    for joint, move in enumerate(MOVES):
        gltf.channel("translation", [0, 0.5, 1], np.outer([0, 0.5, 1], move - bool(joint) * MOVES[0]), node=joint + 1)
    joints, weights = np.tile(np.arange(12, dtype="u1") % JOINTS, (3, 1)), np.float32(np.c_[WEIGHTS, np.zeros(3)])
    sets = {
        f"{name}_{number}": np.ascontiguousarray(part)
        for name, rows in (("JOINTS", joints), ("WEIGHTS", weights))
        for number, part in enumerate(np.hsplit(rows, 3))
    }
    primitive = gltf.mesh(0, {name: gltf.accessor(rows, rows.dtype.str[1:]) for name, rows in sets.items()})
    if draco:
        numbered = dict(enumerate(sets.values(), 5))
        data = DracoPy.encode(np.float32(TRIANGLE), np.uint32([[0, 1, 2]]), 20, generic_attributes=numbered)
        position = DracoPy.decode(data).get_attribute_by_type(DracoPy.AttributeType.POSITION)["unique_id"]
        packed = {"bufferView": gltf.view(data), "attributes": {"POSITION": position} | dict(zip(sets, numbered))}
        primitive["primitives"][0]["extensions"] = {"KHR_draco_mesh_compression": packed}
        for index in primitive["primitives"][0]["attributes"].values():
            del gltf.json["accessors"][index]["bufferView"]
    return read_shot(gltf.save(folder))


def at_the_end(shot):
    return ours(shot, [shot.frames - 1])[1]


@pytest.mark.parametrize("draco", [False, True])
def test_gltf_is_read_and_drawn_with_all_of_them(tmp_path, draco):
    shot = many_joints(tmp_path, draco)
    assert furthest(MOVED, at_the_end(shot)) < 1e-5
    assert furthest(MOVED, [PosedEntity(shot.entities[0], [shot.frames - 1]).vertices(0).T]) < 1e-5


def test_gltf_is_written_with_all_of_them_and_the_heaviest_in_the_first_set(tmp_path):
    write_shot(many_joints(tmp_path), file := tmp_path / "out.glb")
    assert furthest(MOVED, at_the_end(read_shot(file))) < 1e-5
    assert read_model(file).meshes[0].joints[0].tolist() == list(range(JOINTS))[::-1]
    assert validate(file) == []


def test_fbx_holds_them_beside_a_mesh_with_fewer(tmp_path):
    shot = many_joints(tmp_path)
    [entity], [mesh] = shot.entities, shot.entities[0].model.meshes
    few = replace(mesh, material=Material("other"), joints=mesh.joints[:, :1], weights=np.ones((3, 1)))
    shot = replace(shot, entities=(replace(entity, model=replace(entity.model, meshes=(mesh, few))),))
    write_shot(shot, file := tmp_path / "out.fbx")
    assert furthest(MOVED, in_ufbx(file, [1.0])["vertices"]) < 1e-5
    back = read_model(file).meshes[0]
    assert np.sort(back.weights, None) == pytest.approx(np.sort(WEIGHTS, None), abs=1e-6)


def test_usd_holds_them(tmp_path):
    write_shot(shot := many_joints(tmp_path), tmp_path / "out.usdc")
    assert furthest(MOVED, in_usd(tmp_path / "out.usdc", [shot.frames - 1])["vertices"]) < 1e-5


@pytest.mark.thorough
def test_blender_skins_with_all_of_them(tmp_path):
    shot, files = many_joints(tmp_path), [tmp_path / suffix / f"out.{suffix}" for suffix in ("glb", "fbx", "usdc")]
    for file in files:
        write_shot(shot, file)
    for file, seen in in_blender(dict.fromkeys(files, (shot.frames - 1,))).items():
        assert furthest(MOVED, seen["vertices"]) < 1e-4, file
