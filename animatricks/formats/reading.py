"""Models, clips and shots from files. The content decides the format, where it can, whatever the suffix says."""

from __future__ import annotations

import math
from dataclasses import replace
from pathlib import Path
from typing import Literal

from animatricks.core.errors import InputError, Source
from animatricks.core.files import read_bytes
from animatricks.core.model.clip import Clip
from animatricks.core.model.mesh import Model
from animatricks.core.model.shot import Shot
from animatricks.formats import meshes
from animatricks.formats.apart import read_apart
from animatricks.formats.bvh.read import is_bvh, read_bvh
from animatricks.formats.choosing import choose_clip
from animatricks.formats.fbx import is_fbx, read_animations, read_meshes
from animatricks.formats.gltf import read as gltf
from animatricks.formats.gltf.document import is_gltf
from animatricks.formats.gltf.draco import DRACO
from animatricks.formats.timeline import read_actions, timeline_path

Format = Literal["glTF", "Draco", "FBX", "BVH", "mesh"]

_MODELS = "glTF (.glb, .gltf or .vrm), FBX, OBJ, STL or PLY"
_CLIPS = "glTF (.glb, .gltf, .vrm or .vrma), FBX or BVH"
_OTHER_CONTENT = {
    b"version https://git-lfs": "a Git LFS pointer",
    b"BLENDER": "a Blender file",
    b"PXR-USDC": "a USD file",
    b"#usda": "a USD file",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"<!": "a web page",
}


def read_model(path: Path, source: Source | None = None) -> Model:
    """Nodes and meshes; a BVH file has only nodes. `source` is the place that named the file, here and below."""
    match _format(path, source, _MODELS):
        case "BVH":
            return Model(read_bvh(path, source).skeleton, ())
        case "FBX":
            return read_apart(read_meshes.read_model, path)
        case "mesh":
            return read_apart(meshes.read_model, path)
        case "Draco":
            return read_apart(gltf.read_model, path)
    return gltf.read_model(path)


def clip_names(path: Path, source: Source | None = None) -> list[str]:
    """A BVH file holds one clip, named after the file."""
    match _format(path, source, _CLIPS):
        case "BVH":
            return [path.stem]
        case "FBX":
            return read_apart(read_animations.clip_names, path)
        case "mesh":
            return []
    return gltf.clip_names(path)


def read_clip(path: Path, name: str | None = None, source: Source | None = None, *, fps: float | None = None) -> Clip:
    """The named clip, or else the first. `fps` overrides the rate that a BVH file states."""
    if fps is not None and not 0 < fps < math.inf:
        raise InputError(f"a clip cannot run at {fps:g} frames a second", "Give a rate above 0.", source)
    kind = _format(path, source, _CLIPS)
    if kind in ("BVH", "mesh"):
        choose_clip(clip_names(path), name, path, source)
        return read_bvh(path, source, fps)
    if fps is not None:
        cause = "glTF and FBX animations are timed in seconds, so there is no rate to override"
        raise InputError(cause, "Leave the rate out.", source or Source(str(path)))
    if kind == "FBX":
        return read_apart(read_animations.read_clip, path, name, source)
    return gltf.read_clip(path, name, source)


def read_shot(path: Path, source: Source | None = None) -> Shot:
    """A baked file with the timeline beside it. Any other glTF is one entity that plays its first take."""
    if (kind := _format(path, source, "glTF")) not in ("glTF", "Draco"):
        raise InputError(f"this is {kind}, not glTF", "Run `animatricks convert` on it first.", Source(str(path)))
    shot, is_baked = read_apart(gltf.read_shot, path) if kind == "Draco" else gltf.read_shot(path)
    if is_baked and timeline_path(path).is_file():
        return replace(shot, actions=read_actions(timeline_path(path), shot.frames))
    return shot


def _format(path: Path, source: Source | None, wanted: str) -> Format:
    data = read_bytes(path, source)
    if is_gltf(data):
        return "Draco" if DRACO.encode() in data else "glTF"
    if is_bvh(data):
        return "BVH"
    if is_fbx(data):
        return "FBX"
    content = next((name for start, name in _OTHER_CONTENT.items() if data.startswith(start)), None)
    if not content and data.strip() and path.suffix.lower() in meshes.SUFFIXES:
        return "mesh"
    content = "a zip archive" if data.startswith(b"PK\x03\x04") else content if data.strip() else "an empty file"
    cause = f"this is {content}, not {wanted}" if content else f"this is not {wanted}"
    raise InputError(cause, f"Export it as {wanted}.", Source(str(path)))
