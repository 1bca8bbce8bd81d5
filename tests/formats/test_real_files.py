"""Other people's files, in and out again, judged by players that share no code with the package."""

import runpy
from dataclasses import replace

import numpy as np
import pytest

from animatricks.core.maths import vec
from animatricks.core.model.mesh import posed_vertices
from animatricks.core.model.shot import Shot, entity_matrices
from animatricks.core.model.skeleton import world_matrices
from animatricks.formats import clip_names, read_clip, read_model, read_shot, write_shot
from tests.formats.tiny import still
from tests.node_tools import three_boxes, validate
from tests.support import shared

MODELS = [
    "characters/cesium_man.gltf",
    "characters/cool_loops.vrm",
    "characters/godette.vrm",
    "characters/kaykit_rogue.glb",
    "characters/khronos_animated_morph_cube.glb",
    "characters/m2m_human_zombie.glb",
    "characters/quaternius_ual/AnimationLibrary_Godot_Standard.gltf",
    "characters/rigged_figure.glb",
    "characters/robot_expressive.glb",
    "animals/khronos_fox.glb",
    "animals/m2m_horse_animations.glb",
]


@pytest.fixture(scope="module")
def playback():
    return runpy.run_path(str(shared("tools/glb.py")))["Playback"]


@pytest.fixture(scope="module")
def parade(tmp_path_factory):
    """Every model in one shot, each playing the first frames of its own animation."""
    entities = []
    for name in MODELS:
        (entity,) = read_shot(shared(f"data/{name}")).entities
        cut = {part: {key: keys[..., :6] for key, keys in held.items()} for part, held in vars(entity.curves).items()}
        curves = replace(entity.curves, **cut)
        entities.append(replace(entity, name=name, kind="character", position=vec.column([1, 0, 2]), curves=curves))
    entities += [still(path.stem, read_model(path)) for path in sorted(shared("data/props/kaykit").glob("*.gltf"))]
    shot, path = Shot(30, 6, tuple(entities)), tmp_path_factory.mktemp("parade") / "parade.glb"
    write_shot(shot, path)
    return shot, path


def test_the_validator_finds_no_errors(parade):
    assert validate(parade[1]) == []


def test_three_deforms_every_model_as_the_package_does(parade):
    shot, path = parade
    boxes = three_boxes(path, shot.times[-1:])
    for entity in shot.entities[: len(MODELS)]:
        world, morphs = entity_matrices(entity)[:, -1], {name: keys[-1] for name, keys in entity.curves.morphs.items()}
        skin = np.vstack([posed_vertices(mesh, world, morphs) for mesh in entity.model.meshes])
        assert boxes[entity.name][0] == pytest.approx(np.array([skin.min(0), skin.max(0)]), abs=1e-4), entity.name


def test_the_reference_player_reads_the_shot(parade, playback):
    shot, path = parade
    player = playback(path)
    assert len(player.times) == shot.frames
    for entity in shot.entities:
        top = player.named(entity.name)
        played = np.array([player.world(node) for node in player.subtree(top) if node != top])
        assert np.abs(played[: len(entity.model.skeleton.names)] - entity_matrices(entity)).max() < 1e-3, entity.name
        assert set(player.roles(top)) == set(entity.roles)
        assert np.isfinite(player.skin(top, per_joint=8)[0]).all()


@pytest.mark.parametrize("name", ["characters/robot_expressive.glb", "animals/khronos_fox.glb"])
def test_clips_agree_with_the_reference_player(playback, name):
    path = shared(f"data/{name}")
    for index, clip_name in enumerate(clip_names(path)[:3]):
        clip = read_clip(path, clip_name)
        player = playback(path, 1 / clip.times[1], index)
        nodes = [node for top in player.doc["scenes"][0]["nodes"] for node in player.subtree(top)]
        played = np.array([player.position(node) for node in nodes])
        assert np.abs(world_matrices(clip.skeleton, clip.curves)[..., :3, 3] - played).max() < 1e-3 * np.ptp(played)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("folder", ["cmu_variants", "dog", "other"])
def test_motion_capture_keeps_its_bone_lengths(folder):
    paths = sorted(shared(f"data/mocap/{folder}").glob("*.bvh"))
    assert paths
    for path in paths:
        clip = read_clip(path)
        world, parents = world_matrices(clip.skeleton, clip.curves)[:, 0, :3, 3], list(clip.skeleton.parents[1:])
        lengths, offsets = vec.length((world[1:] - world[parents]).T), vec.length(clip.skeleton.translations[:, 1:])
        assert lengths == pytest.approx(offsets, abs=0.01 * offsets.max()), path.name
