"""Shots to files. The suffix decides the format.

An encoder is `encode_x(shot, path, options) -> dict[Path, bytes]`: the file at `path`, and any that it refers to,
named `STEM.…` beside it. It applies `start_frame` and `max_error` (see keys.py), and declares `units`, which the shot
and `max_error` are already in. The other options are already applied to the shot that it gets. A mesh with no triangles
is not to be written, but its skin still gives the joints and their bind pose: that is what `animation_only` leaves.
"""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import numpy as np

from animatricks.core import files
from animatricks.core.errors import AnimatricksError, InputError, extra_remedy, warn
from animatricks.core.model.shot import Entity, Shot
from animatricks.core.presets import preset_named
from animatricks.formats.authorship import is_baked
from animatricks.formats.engine_root import with_engine_root
from animatricks.formats.options import ExportOptions
from animatricks.formats.parts import split_by_character, without_meshes
from animatricks.formats.root_joint import with_root_joint
from animatricks.formats.timeline import encode_timeline, timeline_path
from animatricks.formats.units import in_units

Encoder = Callable[[Shot, Path, ExportOptions], dict[Path, bytes]]

_ENCODERS = {  # module:function below this package, imported when it is needed
    ".glb": "gltf.write:encode_glb",
    ".gltf": "gltf.write:encode_gltf",
    ".fbx": "fbx.write:encode_fbx",
    **dict.fromkeys((".usda", ".usdc", ".usdz", ".usd"), "usd.write:encode_usd"),
    ".bvh": "bvh.write:encode_bvh",
}
_ONE_SKELETON = {".bvh"}  # formats that hold a single character and nothing else
_METRES_ONLY = {".glb", ".gltf"}


def check_output_path(path: Path, inputs: Collection[str] = ()) -> None:
    """Refuse, before any work is done, a path that a shot cannot be written to."""
    _encoder(path)
    files.check_replaceable([path, timeline_path(path)], files.Permit([path], is_baked, inputs=inputs))


def encode_shot(shot: Shot, path: Path, options: ExportOptions | None = None) -> dict[Path, bytes]:
    """The bytes of every file that the shot makes. The timeline comes last."""
    encode, options = _encoder(path), _settled(options or ExportOptions(), shot, path)
    if shot.window:  # the numbering is of the cut, and the file begins with the pre-roll
        window = replace(shot.window, first_frame=options.start_frame or shot.window.first_frame)
        shot, options = replace(shot, window=window), replace(options, start_frame=window.first_frame - window.lead)
        options = replace(options, models=options.models or str(path.with_name(files.USD_MODELS)))
    for entity in shot.entities:
        _check_motion(entity, shot.frames)
    prepared = replace(shot, entities=tuple(_prepared(each, options) for each in shot.entities))
    parts = _parts(in_units(prepared, options.per_metre), path, options)
    options = replace(options, max_error=options.max_error * options.per_metre)
    contents = {file: data for place, part in parts.items() for file, data in encode(part, place, options).items()}
    return contents | {timeline_path(path): encode_timeline(shot, options, {} if path in parts else parts)}


def write_shot(shot: Shot, path: Path, options: ExportOptions | None = None) -> list[Path]:
    """Writes all of the files or none, and gives their paths."""
    contents = encode_shot(shot, path, options)
    files.write_files(files.still_to_write(contents), files.Permit([path], is_baked, inputs=shot.inputs))
    return list(contents)


def _encoder(path: Path) -> Encoder:
    if path.is_dir():
        raise InputError(f"cannot write {path}: it is a folder", f"Name a file, such as {path / 'shot.glb'}.")
    if path.suffix.lower() not in _ENCODERS:
        fault = f"{path.suffix} is not a supported format" if path.suffix else "it has no suffix to give the format"
        raise InputError(f"cannot write {path}: {fault}", f"Supported formats: {', '.join(_ENCODERS)}.")
    module, function = _ENCODERS[path.suffix.lower()].split(":")
    try:
        encoder: Encoder = getattr(import_module(f"{__package__}.{module}"), function)
    except ModuleNotFoundError as error:
        if error.name != "pxr":
            raise
        raise InputError(f"writing {path.suffix} needs usd-core", extra_remedy("usd")) from None
    return encoder


def _settled(options: ExportOptions, shot: Shot, path: Path) -> ExportOptions:
    """With the preset's choices wherever the user made none."""
    preset, units = preset_named(options.preset), options.units
    if path.suffix.lower() in _METRES_ONLY:
        if options.per_metre != 1:
            warn("glTF is always in metres; centimetres are for FBX, USD and BVH")
        units = "m"
    split = preset.is_engine and len(shot.entities) > 1 and path.suffix.lower() not in _ONE_SKELETON
    return replace(
        options,
        per_character=split if options.per_character is None else options.per_character,
        root_joint=preset.is_engine if options.root_joint is None else options.root_joint,
        units=units or preset.units,
    )


def _prepared(entity: Entity, options: ExportOptions) -> Entity:
    if options.root_joint and entity.kind == "character":
        entity = with_engine_root(entity) if options.has_engine_root else with_root_joint(entity)
    return without_meshes(entity) if options.animation_only else entity


def _parts(shot: Shot, path: Path, options: ExportOptions) -> dict[Path, Shot]:
    """What each file holds."""
    if path.suffix.lower() not in _ONE_SKELETON:
        return split_by_character(shot, path, with_set=True) if options.per_character else {path: shot}
    parts = split_by_character(shot, path, with_set=False)
    if not parts:
        cause = f"cannot write {path}: {path.suffix} holds only characters, and the shot has none"
        raise InputError(cause, "Choose a format that holds objects, such as .glb.")
    return parts if options.per_character or len(parts) > 1 else dict(zip([path], parts.values()))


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
