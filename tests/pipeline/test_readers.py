"""assimp, three.js, Autodesk's SDK and Babylon.js play two characters of one model, and find each joint by name."""

import numpy as np
import pytest

import animatricks
from animatricks.core.model.shot import joint_path
from tests.layouts import write_scene
from tests.node_tools import played_nodes, through_assimp, through_autodesk

pytestmark = pytest.mark.filterwarnings("ignore::animatricks.core.errors.AnimatricksWarning")

FRAMES = [0, 17, 44]
READERS = {  # each gives the names and places of the nodes
    "three.js": lambda file, times: played_nodes("three", file, times),
    "Babylon.js": lambda file, times: played_nodes("babylon", file, times),
    "assimp": lambda file, times: played_nodes("three", through_assimp(file), times),
    "Autodesk": lambda file, times: played_nodes("three", through_autodesk(file), times),
}


@pytest.fixture(scope="module")
def shot(tmp_path_factory):
    scene = {
        "duration": "1.5s",
        "locations": {"door": [2, 2]},
        "objects": {"head": {"type": "cup", "at": [3, 0]}},  # as a joint is named
        "characters": {"ana": {"at": [0, 0]}, "ben": {"at": [-1, 2]}},
        "directives": {"ana": "go to door", "ben": "wave"},
    }
    return animatricks.bake(animatricks.load_scene(write_scene(scene, tmp_path_factory.mktemp("readers"))))


def seen_in_metres(reader, file, units):
    names, places = READERS[reader](file, [frame / 30 for frame in FRAMES])
    assert len(set(names)) == len(names)
    # Only the converter of Autodesk's SDK changes the unit; the others leave that to their caller.
    return dict(zip(names, places.transpose(1, 2, 0) / (100 if units == "cm" and reader != "Autodesk" else 1)))


def furthest_joint(entity, seen, prefix=""):
    names = entity.model.skeleton.names
    gaps = [seen[prefix + names[node]] - joint_path(entity, role)[:, FRAMES] for role, node in entity.roles.items()]
    return np.linalg.norm(gaps, axis=1).max()


@pytest.mark.parametrize("units", ["m", pytest.param("cm", marks=pytest.mark.thorough)])
@pytest.mark.parametrize("reader", READERS)
@pytest.mark.thorough
def test_two_characters_in_one_fbx(shot, tmp_path, reader, units):
    animatricks.export(shot, file := tmp_path / "shot.fbx", units=units)
    seen = seen_in_metres(reader, file, units)
    for entity in shot.entities[:2]:
        assert furthest_joint(entity, seen, f"{entity.name}_") < 1e-3


@pytest.mark.thorough
@pytest.mark.parametrize("reader", READERS)
def test_a_character_in_a_file_for_unreal(shot, tmp_path, reader):
    animatricks.export(shot, tmp_path / "shot.fbx", preset="unreal")
    assert furthest_joint(shot.entities[0], seen_in_metres(reader, tmp_path / "shot_ana.fbx", "cm")) < 1e-3


def test_babylon_plays_a_gltf(shot, tmp_path):
    animatricks.export(shot, file := tmp_path / "shot.glb")
    names, places = played_nodes("babylon", file, [frame / 30 for frame in FRAMES])
    starts = [names.index("ana"), names.index("ben"), len(names)]
    for entity, first, end in zip(shot.entities, starts, starts[1:]):
        seen = dict(reversed(list(zip(names[first:end], places.transpose(1, 2, 0)[first:end]))))
        assert furthest_joint(entity, seen) < 1e-3
