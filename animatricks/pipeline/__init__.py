"""The stages in order: read, plan, stage, bake, write."""

from __future__ import annotations

import math
from dataclasses import replace
from os import PathLike
from pathlib import Path

from animatricks import formats
from animatricks.errors import InputError
from animatricks.model.shot import Shot
from animatricks.pipeline.baking import bake_staged
from animatricks.pipeline.converting import convert_file
from animatricks.pipeline.heroes import load_heroes
from animatricks.pipeline.narration import narrate
from animatricks.scene import Scene, exact_fps, read_scene
from animatricks.staging.choices import PlannedDirective, plan_scene
from animatricks.staging.drawing import drawn
from animatricks.staging.repertoire import load_repertoire
from animatricks.staging.setup import set_up
from animatricks.staging.stage import stage

__all__ = ["PlannedDirective", "Scene", "Shot", "bake", "convert", "export", "load_scene", "open_shot", "plan"]

_MOST_TAKES = 1000
_BAKED, _CLIPS = (".glb", ".gltf", ".vrm"), (".fbx", ".bvh")


def load_scene(path: str | PathLike[str], *, allow_outside_files: bool = False) -> Scene:
    """Read and check a scene file and the libraries that it uses.

    `allow_outside_files` lets its models refer to files outside their folders, now and when it is baked.
    """
    with formats.outside_files(allow_outside_files):
        return replace(read_scene(Path(path)), allow_outside_files=allow_outside_files)


def _check_take(take: int) -> None:
    if not 1 <= take <= _MOST_TAKES:
        raise InputError(f"there is no take {take}", f"Takes count from 1 to {_MOST_TAKES}.")


def plan(scene: Scene, *, take: int = 1, allow_python: bool = False) -> list[PlannedDirective]:
    """Each directive's plan in this take, leaving out timing and reactions to events."""
    _check_take(take)
    scene = drawn(scene, scene.seed)
    return plan_scene(scene, load_repertoire(scene, allow_python).mind, set_up(scene), take)


def read_back(scene: Scene, *, take: int = 1, allow_python: bool = False) -> str:
    """What each character does and when, in English. The scene is staged for it, but not sampled."""
    _check_take(take)
    with formats.outside_files(scene.allow_outside_files):
        heroes = {key: hero.person for key, hero in load_heroes(scene, scene.fps).items()}
        return narrate(scene, stage(scene, load_repertoire(scene, allow_python), scene.seed, take, heroes))


def bake(
    scene: Scene, *, seed: int | None = None, take: int = 1, fps: float | None = None, allow_python: bool = False
) -> Shot:
    """Stage the scene and sample it on the frame grid. `seed` and `fps` default to the scene's."""
    _check_take(take)
    fps = _rate(fps) or scene.fps
    with formats.outside_files(scene.allow_outside_files):
        repertoire, heroes = load_repertoire(scene, allow_python), load_heroes(scene, fps)
        people = {key: hero.person for key, hero in heroes.items()}
        staged = stage(scene, repertoire, scene.seed if seed is None else seed, take, people)
        return bake_staged(staged, fps, scene.duration, scene.floor, list(heroes.values()))


def convert(
    path: str | PathLike[str],
    *,
    clip: str | None = None,
    onto: str | PathLike[str] | None = None,
    height: float | None = None,
    fps: float | None = None,
    source_fps: float | None = None,
    allow_outside_files: bool = False,
) -> Shot:
    """One clip of a file as a shot: on its own skeleton, or on the model `onto`, which may be "human".

    `height` is the standing height in metres, and `source_fps` the true rate of a BVH file.
    """
    if height is not None and not 0 < height < math.inf:
        raise InputError(f"a height of {height:g} m is not possible", "Give a height above 0, in metres.")
    with formats.outside_files(allow_outside_files):
        return convert_file(Path(path), clip, None if onto is None else Path(onto), _rate(fps), source_fps, height)


def _rate(fps: float | None) -> float | None:
    if fps is not None and not (math.isfinite(fps) and 1 <= fps <= 1000):
        raise InputError(f"{fps:g} is no frame rate", "Give one from 1 to 1000, such as 24 or 29.97.")
    return None if fps is None else exact_fps(fps)


def export(
    shot: Shot,
    path: str | PathLike[str],
    *,
    per_character: bool = False,
    animation_only: bool = False,
    root_joint: bool = False,
    max_error: float = 0.0,
    start_frame: int = 0,
) -> list[Path]:
    """Write the shot in the format that the suffix names, and its timeline beside it. Gives the files written.

    The choices are those of `formats.ExportOptions`; `max_error` is in metres.
    """
    options = formats.ExportOptions(per_character, animation_only, root_joint, max_error, start_frame)
    return formats.write_shot(shot, Path(path), options)


def is_scene(path: Path) -> bool:
    return path.suffix.lower() not in (*_BAKED, *_CLIPS)


def open_shot(
    path: Path, *, seed: int | None = None, take: int = 1, fps: float | None = None, allow_python: bool = False
) -> Shot:
    """A baked file as it is, a clip converted, or a scene baked now."""
    if path.suffix.lower() in _BAKED:
        return formats.read_shot(path)
    if path.suffix.lower() in _CLIPS:
        return convert(path, fps=fps)
    return bake(load_scene(path), seed=seed, take=take, fps=fps, allow_python=allow_python)
