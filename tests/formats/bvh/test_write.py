"""However a rig's joints hang, its BVH is one body, in which each hangs from the limb that it moves with."""

from dataclasses import replace

import numpy as np
import pytest

from animatricks.core.maths import quat, vec
from animatricks.core.model.mesh import Skin
from animatricks.core.model.shot import Entity, Shot, entity_matrices
from animatricks.core.model.skeleton import Curves, Skeleton, world_matrices
from animatricks.formats import ExportOptions, read_clip, write_shot
from tests.formats.tiny import puppet

# Each node's parent, and its place. All from `toes` on turn with the thigh, from wherever they hang.
NODES = {
    "floor": (None, (0, 0, 0)),
    "hips": ("floor", (0, 1, 0)),
    "toes": ("floor", (0.1, 0, 0.2)),
    "foot": ("toes", (0.1, 0.1, 0)),  # a reversed foot
    "thigh": (None, (0.1, 0.9, 0)),
    "shin": ("thigh", (0.1, 0.5, 0)),
    "holster": ("floor", (0.2, 0.8, 0)),
    "pole": ("floor", (0.1, 0.5, 0.5)),
    "second_shin": (None, (0.1, 0.5, 0)),
}
ROLES = {"hips": "hips", "leftUpperLeg": "thigh", "leftLowerLeg": "shin", "leftFoot": "foot", "leftToes": "toes"}


def kicker():
    names, kick = list(NODES), quat.about(vec.X, np.linspace(0, 1, 4))
    parents = [names.index(parent) if parent else -1 for parent, _ in NODES.values()]
    places = np.array([place for _, place in NODES.values()], float).T
    offsets = places - np.c_[places, np.zeros(3)][:, parents]
    skeleton = Skeleton(tuple(names), tuple(parents), offsets, quat.identity(len(names)), np.ones_like(places))
    tops, pivot = [node for node in range(2, len(names)) if parents[node] < 1], places[:, [4]]
    moves = {node: pivot + quat.rotate(kick, places[:, [node]] - pivot) for node in tops}
    joints = tuple(map(names.index, ("hips", "holster", "second_shin")))
    skin = Skin(joints, np.linalg.inv(world_matrices(skeleton)[list(joints), 0]))
    model = replace(puppet(), skeleton=skeleton, meshes=(replace(puppet().meshes[0], node=0, skin=skin),))
    roles = {role: names.index(name) for role, name in ROLES.items()}
    curves = Curves(moves, dict.fromkeys(tops, kick))
    return Entity("ann", "character", model, vec.stack(np.arange(4.0), 0, 0), quat.identity(1), 1.0, curves, roles)


@pytest.mark.parametrize("root_joint", [False, True])
def test_joints_from_anywhere_make_one_body(tmp_path, root_joint):
    file, _ = write_shot(Shot(30.0, 4, (ann := kicker(),)), tmp_path / "a.bvh", ExportOptions(root_joint=root_joint))
    clip = read_clip(file)
    names, played = (*clip.skeleton.names, None), world_matrices(clip.skeleton, clip.curves)
    hung = {name: names[parent] for name, parent in zip(names, clip.skeleton.parents) if name in NODES}
    leg = {"thigh": "hips", "shin": "thigh", "foot": "shin", "toes": "foot", "holster": "thigh"}
    assert hung == {"hips": "root" if root_joint else None} | leg
    assert file.read_text().count("CHANNELS 6") == 1
    for name in hung:
        wanted = entity_matrices(ann)[list(NODES).index(name), :, :3, 3]
        assert played[names.index(name), :, :3, 3] == pytest.approx(wanted, abs=1e-4)
