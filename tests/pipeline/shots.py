"""Making small projects, and asking what happened in their shots."""

import textwrap

import numpy as np

import animatricks
from animatricks.core.model.shot import entity_matrices


def write_project(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
    return folder / "scene.yaml"


def bake_text(folder, scene, files=None, **options):
    path = write_project(folder, {"scene.yaml": scene, **(files or {})})
    return animatricks.bake(animatricks.load_scene(path), **options)


def entity(shot, name):
    [found] = [each for each in shot.entities if each.name == name]
    return found


def track(shot, name, role):
    """A joint or a grip in the world, (frames, 3)."""
    found = entity(shot, name)
    return np.broadcast_to(entity_matrices(found)[found.roles[role], :, :3, 3], (shot.frames, 3))


def done(shot, actor, action=None):
    return [each for each in shot.actions if each.actor == actor and action in (None, each.action)]


def frame_at(shot, time):
    return min(round(time * shot.fps), shot.frames - 1)
