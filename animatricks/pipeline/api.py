"""The Python API."""

from __future__ import annotations

from dataclasses import replace
from os import PathLike
from pathlib import Path

from animatricks import formats
from animatricks.core import files
from animatricks.core.layout import files_below
from animatricks.core.model.resampling import at_rate
from animatricks.core.model.shot import Shot
from animatricks.core.presets import preset_named
from animatricks.library.measuring import model_fitting
from animatricks.pipeline.choices import Choices, check_take, checked_fps
from animatricks.pipeline.converting import check_height, convert_file
from animatricks.pipeline.locks import holds_format_1, lock_folder
from animatricks.pipeline.performing import baked_shot
from animatricks.scene import Scene, read_scene
from animatricks.simulation import PlannedDirective, drawn, load_repertoire, plan_scene, set_up


def load_scene(path: str | PathLike[str], *, allow_outside_files: bool = False) -> Scene:
    """Read and check a scene file and the libraries that it uses.

    `allow_outside_files` lets its models refer to files outside their folders, now and when it is baked.
    """
    with (
        formats.outside_files(allow_outside_files),
        files.tracing() as read,
        model_fitting(not holds_format_1(Path(path))),
    ):
        scene = read_scene(Path(path))
    # These count even in a take that does not read them.
    named = [x for each in scene.characters.values() for x in (each.model, each.animation, *each.variety.models) if x]
    named += map(Path, files_below(lock_folder(scene.path)))
    inputs = frozenset([*read, *(str(each.absolute()) for each in named)])
    return replace(scene, allow_outside_files=allow_outside_files, inputs=inputs)


def plan(scene: Scene, *, take: int = 1, allow_python: bool = False) -> list[PlannedDirective]:
    """Each directive's plan in this take, leaving out timing and reactions to events."""
    check_take(take)
    scene = drawn(scene, scene.seed)
    return plan_scene(scene, load_repertoire(scene, allow_python).planner, set_up(scene), take)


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
    with files.tracing() as read:
        baked = baked_shot(scene, Choices(seed, take, fps, allow_python, unlocked), shot)[0]
    return replace(baked, inputs=scene.inputs.union(read))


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
    check_height(height)
    with formats.outside_files(allow_outside_files), files.tracing() as read:
        shot = convert_file(
            Path(path), clip, None if onto is None else Path(onto), checked_fps(fps), source_fps, height
        )
    return replace(shot, inputs=frozenset(read))


def export(
    shot: Shot,
    path: str | PathLike[str],
    *,
    per_character: bool | None = None,
    animation_only: bool = False,
    root_joint: bool | None = None,
    max_error: float = 0.0,
    start_frame: int = 0,
    units: str | None = None,
    preset: str | None = None,
    fps: float | None = None,
    models: str | PathLike[str] | None = None,
) -> list[Path]:
    """Write the shot in the format that the suffix names, and its timeline beside it. Gives the files written.

    The choices are those of `formats.ExportOptions`; `max_error` is in metres. The shot is resampled if `fps`, or else
    the preset, asks for another rate. It refuses to replace a file that the shot was made from, a read-only one, or
    one beside `path` that animatricks did not write.
    """
    options = formats.ExportOptions(per_character, animation_only, root_joint, max_error, start_frame, units, preset)
    options = replace(options, models=str(Path(models)) if models else None)
    rate = checked_fps(fps) or preset_named(preset).rate(shot.fps)
    return formats.write_shot(at_rate(shot, rate), Path(path), options)
