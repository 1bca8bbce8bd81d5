"""A shot is a window on the scene's one performance, so shots that overlap have the very same frames."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from animatricks.core.errors import unknown_name
from animatricks.core.maths import Vec3, vec
from animatricks.core.model.mesh import posed_vertices
from animatricks.core.model.shot import Camera, Shot, TimedAction, Window, at_frames, entity_matrices, visibility
from animatricks.core.words import fold
from animatricks.scene import Scene, ShotSpec

_GLIMPSES = 9  # frames in which a camera's subject is looked at


def shot_named(scene: Scene, name: str) -> ShotSpec:
    found = next((each for each in scene.shots.values() if fold(each.name) == fold(name)), None)
    if found is None:
        raise unknown_name("shot", name, scene.shots)
    return found


def window_of(spec: ShotSpec, fps: float) -> Window:
    start, end = round(spec.start * fps), round((spec.start + spec.length) * fps)
    handles, pre_roll = round(spec.handles * fps), round(spec.pre_roll * fps)
    return Window(spec.name, start, max(end - start, 1), spec.first_frame, handles, pre_roll)


def actions_within(actions: Iterable[TimedAction], start: float, length: float) -> tuple[TimedAction, ...]:
    """Those that show in this stretch, trimmed to it and timed from its start."""
    return tuple(
        replace(action, start=max(action.start - start, 0.0), end=min(action.end - start, length))
        for action in actions
        if action.start - start <= length and (action.end > start or action.start >= start)
    )


def cut(whole: Shot, scene: Scene, spec: ShotSpec) -> Shot:
    """Handles and pre-roll that reach outside the scene hold its first or last frame."""
    window = window_of(spec, whole.fps)
    frames = window.scene_frames
    first, last = frames[0] / whole.fps, frames[-1] / whole.fps
    actions = actions_within(whole.actions, first, last - first)
    camera = None
    if spec.camera:
        subject = spec.camera.look_at
        target = _middle_of(whole, scene, subject, window) if isinstance(subject, str) else subject
        camera = Camera(spec.camera.at, target, spec.camera.lens)
    entities = tuple(at_frames(entity, frames) for entity in whole.entities)
    return Shot(whole.fps, len(frames), entities, actions, window, camera)


def _middle_of(whole: Shot, scene: Scene, name: str, window: Window) -> Vec3:
    """A location; or the middle of where a character's upper body, or an object, is through the shot."""
    entity = next((each for each in whole.entities if each.name == name), None)
    if entity is None:
        place = scene.locations[name].position if name in scene.locations else scene.objects[name].at
        return (0.0, 0.0, 0.0) if place is None or isinstance(place, str) else place
    frames = np.arange(window.start, window.start + window.length)
    if (seen := visibility(entity, whole.frames).take(frames, mode="clip")).any():
        frames = frames[seen]
    frames = frames[np.linspace(0, len(frames) - 1, _GLIMPSES).round().astype(int)]
    world = entity_matrices(at_frames(entity, frames.tolist()))
    if joints := [entity.roles[role] for role in ("hips", "head") if role in entity.roles]:
        points = world[joints, :, :3, 3].reshape(-1, 3)
    else:
        skins = (posed_vertices(mesh, now) for now in world.swapaxes(0, 1) for mesh in entity.model.meshes)
        points = np.concatenate([world[0, :, :3, 3], *skins])
    return vec.as_tuple(((points.min(0) + points.max(0)) / 2).round(3))
