"""Whole scenes as users write them."""

import shutil
import textwrap

import numpy as np
import pytest

import animatricks
from animatricks import formats
from tests.node_tools import validate
from tests.pipeline.shots import bake_text, done, entity, frame_at, track
from tests.support import shared


def play(folder, clip, files=None):
    scene = f"""
        use: [library]
        characters:
          tom: {{at: [0, 0], model: "{shared("data/characters/m2m_human_male.glb")}"}}
        directives:
          tom: [a2a: 'clip_animation("{clip}")']
    """
    shot = bake_text(folder, scene, files)
    animatricks.export(shot, folder / "out.glb")
    assert validate(folder / "out.glb") == []
    feet = np.minimum(track(shot, "tom", "leftFoot"), track(shot, "tom", "rightFoot"))[:, 1]
    assert 0 < feet.min() <= feet.max() < 0.2
    return shot


def test_a_bvh_take_in_a_library_plays_on_an_imported_character(tmp_path):
    take = shared("data/mocap/cmu/111_37.bvh")
    (tmp_path / "library/catalogue").mkdir(parents=True)
    shutil.copy(take, tmp_path / "library/catalogue")
    shot = play(tmp_path, "111_37")
    [action] = shot.actions
    assert action.end == pytest.approx(formats.read_clip(take).times[-1], abs=0.05)
    raised = np.maximum(track(shot, "tom", "leftHand"), track(shot, "tom", "rightHand"))[:, 1]
    assert raised.max() > track(shot, "tom", "rightUpperArm")[:, 1].max()  # the take is a wave


def test_a_gltf_clip_in_a_library_plays_on_an_imported_character(tmp_path):
    clips = shared("data/characters/m2m_human_addon_animations.glb")
    entry = f'clips:\n  bow: {{file: "{clips}", animation: Bow}}\n'
    head = track(play(tmp_path, "bow", {"library/catalogue/clips.yaml": entry}), "tom", "head")
    assert head[:, 1].min() < head[0, 1] - 0.1
    assert head[:, 2].max() > head[0, 2] + 0.15


def test_sentences_tasks_a2a_and_events_play_in_one_scene(tmp_path):
    text = """
        duration: 30s
        objects:
          counter: {type: table, at: [4, 1]}
          rack: {type: shelf, at: [7, 3], facing: 270}
          atlas: {type: book, on: rack}
          mug: {type: cup, on: counter}
          reception: {type: desk, at: [0, -2]}
          seat: {type: chair, at: reception}
          line: {type: phone, on: reception}
        characters:
          ines: {at: [5, 4]}
          omar: {at: seat}
          pip: {type: dog, at: [-3, 3]}
        directives:
          ines: [take atlas, put atlas on counter, (take ines mug), {a2a: 'clip_animation("goodbye")'}]
          omar: do office work
        events: [{at: 9s, event: line rings}]
    """
    shot = bake_text(tmp_path, textwrap.dedent(text))
    assert shot.frames == 30 * 30 + 1
    assert {"take atlas", "put atlas on counter", "(take ines mug)"} <= {x.directive for x in done(shot, "ines")}
    assert done(shot, "ines", "a2a")
    assert "line rings" in {each.directive for each in shot.actions}
    assert done(shot, "omar")[-1].end > 29
    put = done(shot, "ines", "put-down")[0]
    assert np.linalg.norm(entity(shot, "atlas").position[::2, frame_at(shot, put.end)] - (4, 1)) < 0.9


def test_the_same_scene_gives_the_same_bytes_and_another_seed_does_not(tmp_path):
    def written(name, **options):
        shot = bake_text(tmp_path, "characters: {ana: {at: [0, 0]}}\ndirectives: {ana: wave}", **options)
        animatricks.export(shot, tmp_path / name)
        return (tmp_path / name).read_bytes()

    assert written("a.glb") == written("b.glb") != written("c.glb", seed=5)
