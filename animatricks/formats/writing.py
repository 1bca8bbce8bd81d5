"""Shots to files. The suffix decides the format."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

import numpy as np

from animatricks import files
from animatricks.errors import AnimatricksError, InputError
from animatricks.formats.gltf.write import encode_glb
from animatricks.formats.timeline import encode_timeline, timeline_path
from animatricks.model.shot import Entity, Shot

_ENCODERS: dict[str, Callable[[Shot], bytes]] = {".glb": encode_glb}


def check_output_path(path: Path) -> None:
    """Refuse, before any work is done, a path that a shot cannot be written to."""
    if path.is_dir():
        raise InputError(f"cannot write {path}: it is a folder", f"Name a file, such as {path / 'shot.glb'}.")
    if path.suffix.lower() not in _ENCODERS:
        fault = f"{path.suffix} is not a supported format" if path.suffix else "it has no suffix to give the format"
        raise InputError(f"cannot write {path}: {fault}", f"Supported formats: {', '.join(_ENCODERS)}.")


def encode_shot(shot: Shot, path: Path) -> dict[Path, bytes]:
    """The bytes of every file that the shot makes: `path`, and the timeline beside it."""
    check_output_path(path)
    for entity in shot.entities:
        _check_motion(entity, shot.frames)
    return {path: _ENCODERS[path.suffix.lower()](shot), timeline_path(path): encode_timeline(shot)}


def write_shot(shot: Shot, path: Path) -> None:
    files.write_files(encode_shot(shot, path))


def _check_motion(entity: Entity, frames: int) -> None:
    """A fault in baking must not become a file that fails later, in another program."""
    curves, names = entity.curves, entity.model.skeleton.names
    channels = [("position", entity.position), ("rotation", entity.rotation)]
    channels += [(f"morph '{name}'", weights) for name, weights in curves.morphs.items()]
    for by_node in (curves.translations, curves.rotations, curves.scales):
        channels += [(f"joint '{names[node]}'", values) for node, values in by_node.items()]
    for label, values in channels:
        if values.shape[-1] not in (1, frames):
            fault = f"has {values.shape[-1]} keys for {frames} frames"
        elif len(broken := np.flatnonzero(~np.isfinite(np.atleast_2d(values)).all(0))):
            fault = f"is not a number at frame {broken[0]}"
        else:
            continue
        raise AnimatricksError(f"the {label} of {entity.name} {fault}", "This is a fault in animatricks: report it.")
