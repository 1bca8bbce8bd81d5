"""A shot from whatever a command is given: a scene, a baked file or a clip."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from animatricks import formats
from animatricks.core.errors import InputError
from animatricks.core.layout import CLIP_SUFFIXES
from animatricks.core.model.shot import Shot
from animatricks.pipeline.api import bake, convert, load_scene
from animatricks.pipeline.converting import usual_target, with_roles

_BAKED = (".glb", ".gltf", ".vrm")


def is_scene(path: Path) -> bool:
    return path.suffix.lower() not in CLIP_SUFFIXES


def open_shot(path: Path, **baking: Any) -> Shot:
    """A baked file as it is, a clip converted, or a scene baked now with the arguments of `bake`."""
    if is_scene(path):
        return bake(load_scene(path), **baking)
    is_baked = path.suffix.lower() in _BAKED
    for key in ("shot", "take", "seed", *(["fps"] if is_baked else [])):
        if baking.get(key) is not None:
            raise InputError(f"{path} is no scene, so --{key} does not apply", f"Name the scene, or leave out --{key}.")
    if is_baked:
        return with_roles(formats.read_shot(path), path)
    return convert(path, onto=usual_target(path), fps=baking.get("fps"))
