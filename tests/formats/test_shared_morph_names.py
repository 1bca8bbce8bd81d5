"""Meshes that give a morph the same name, as Blender's `Key 1`, and animate it differently."""

from dataclasses import replace

import numpy as np
import pytest

import animatricks
from animatricks.core.maths import vec
from animatricks.core.model.shot import Shot
from animatricks.core.model.skeleton import Curves
from animatricks.formats import read_shot
from tests.formats.tiny import TRIANGLE, Gltf, puppet, still


def weights_by_node(shot):
    """At the first frame and the last."""
    (entity,) = shot.entities
    meshes = sorted(entity.model.meshes, key=lambda mesh: mesh.node)
    return np.array([entity.curves.morphs.get(name, np.zeros(1))[[0, -1]] for mesh in meshes for name in mesh.morphs])


@pytest.mark.parametrize("read", [read_shot, animatricks.convert])
def test_gltf(tmp_path, read):
    gltf = Gltf(*({"name": name} for name in ("rises", "rises too", "falls", "stays")))
    for node, values in enumerate([[0, 1], [0, 1], [1, 0], None]):
        gltf.mesh(node, targets=[{"POSITION": gltf.accessor(TRIANGLE)}], extras={"targetNames": ["Key 1"]})
        if values:
            gltf.channel("weights", [0, 1], values, node)
    shot = read(gltf.save(tmp_path))
    assert weights_by_node(shot) == pytest.approx(np.array([[0, 1], [0, 1], [1, 0], [0, 0]]), abs=1e-5)
    assert [list(mesh.morphs) for mesh in shot.entities[0].model.meshes[:2]] == [["Key 1"]] * 2


def test_fbx(tmp_path):
    model, rising = puppet(), np.linspace(0, 1, 5)
    loose = replace(model.meshes[0], skin=None, joints=None, weights=None)
    meshes = tuple(
        replace(loose, node=n, morphs={name: loose.morphs["smile"]}) for n, name in [(3, "KeyA"), (4, "KeyB")]
    )
    curves = Curves({1: vec.stack(0, 100 + rising, 0)}, morphs={"KeyA": rising, "KeyB": 1 - rising})
    entity = still("flags", replace(model, meshes=meshes), curves=curves)
    animatricks.export(Shot(30, 5, (entity,)), path := tmp_path / "flags.fbx")
    path.write_bytes(path.read_bytes().replace(b"KeyB", b"KeyA"))
    assert weights_by_node(animatricks.convert(path)) == pytest.approx(np.array([[0, 1], [1, 0]]), abs=1e-4)
