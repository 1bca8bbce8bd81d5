"""The stages in order: read, plan, stage, bake, write."""

from __future__ import annotations

import math
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from animatricks import formats
from animatricks.errors import InputError
from animatricks.model.shot import Shot
from animatricks.pipeline.converting import convert_file
from animatricks.pipeline.cutting import cut, shot_named
from animatricks.pipeline.narration import narrate
from animatricks.pipeline.performing import Choices, cast, perform
from animatricks.scene import Scene, exact_fps, read_scene
from animatricks.staging.choices import PlannedDirective, plan_scene
from animatricks.staging.drawing import drawn
from animatricks.staging.repertoire import load_repertoire
from animatricks.staging.setup import set_up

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


def choices(
    *,
    seed: int | None = None,
    take: int | None = None,
    fps: float | None = None,
    allow_python: bool = False,
    unlocked: bool = False,
) -> Choices:
    _check_take(1 if take is None else take)
    return Choices(seed, take, _rate(fps), allow_python, unlocked)


def read_back(scene: Scene, *, take: int | None = None, allow_python: bool = False) -> str:
    """What each character does and when, in English. The scene is staged for it, but not sampled."""
    return narrate(scene, cast(scene, choices(take=take, allow_python=allow_python)).staged)


def bake(
    scene: Scene,
    *,
    seed: int | None = None,
    take: int | None = None,
    fps: float | None = None,
    shot: str | None = None,
    allow_python: bool = False,
    unlocked: bool = False,
) -> Shot:
    """Stage the scene and sample it on the frame grid: all of it, or one of its shots.

    Locked characters stay as approved, unless `unlocked`. `seed` and `take` default to the lock's, or else to the
    scene's seed and take 1.
    """
    spec = None if shot is None else shot_named(scene, shot)
    chosen = choices(seed=seed, take=take, fps=fps, allow_python=allow_python, unlocked=unlocked)
    whole = perform(scene, cast(scene, chosen)).shot
    return cut(whole, scene, spec) if spec else whole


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


def open_shot(path: Path, *, fps: float | None = None, shot: str | None = None, **baking: Any) -> Shot:
    """A baked file as it is, a clip converted, or a scene baked now with the arguments of `bake`."""
    if is_scene(path):
        return bake(load_scene(path), fps=fps, shot=shot, **baking)
    if shot is not None:
        raise InputError(f"{path} is no scene, so it has no shots", "Name the scene, or leave out --shot.")
    return formats.read_shot(path) if path.suffix.lower() in _BAKED else convert(path, fps=fps)
