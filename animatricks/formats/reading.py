"""Models, clips and shots from files. The content decides the format, whatever the suffix says."""

from __future__ import annotations

import math
from dataclasses import replace
from pathlib import Path

from animatricks import files
from animatricks.errors import InputError, Source, unknown_name
from animatricks.formats.bvh.read import is_bvh, read_bvh
from animatricks.formats.gltf.document import is_gltf, opened
from animatricks.formats.gltf.read_animations import animation_names, read_animation
from animatricks.formats.gltf.read_meshes import ModelReader
from animatricks.formats.gltf.read_nodes import scene_tree, tree_roles
from animatricks.formats.gltf.read_shot import has_entities, read_entities
from animatricks.formats.timeline import read_actions, timeline_path
from animatricks.model.clip import Clip
from animatricks.model.mesh import Model
from animatricks.model.shot import Shot

_MODELS = "glTF (.glb, .gltf or .vrm)"
_CLIPS = "glTF (.glb, .gltf or .vrm) or BVH"
_OTHER_CONTENT = {
    b"version https://git-lfs": "a Git LFS pointer",
    b"Kaydara FBX": "an FBX file",
    b"; FBX": "an FBX file",
    b"BLENDER": "a Blender file",
    b"PK\x03\x04": "a zip archive",
    b"<!": "a web page",
}


def read_model(path: Path, source: Source | None = None) -> Model:
    """The nodes and meshes of a glTF file. `source` is the place that named it, here and below."""
    with opened(path, _gltf_bytes(path, source)) as document:
        document.check_extensions()
        return ModelReader(document).read(scene_tree(document))


def declared_roles(path: Path, source: Source | None = None) -> dict[str, int]:
    """The roles that a file states itself (a VRM's humanoid, or `extras.role`), as nodes of its skeleton."""
    if is_bvh(files.read_bytes(path, source)):
        return {}
    with opened(path, _gltf_bytes(path, source)) as document:
        return tree_roles(document, scene_tree(document))


def clip_names(path: Path, source: Source | None = None) -> list[str]:
    """Without decoding any motion. A BVH file holds one clip, named after the file."""
    data = files.read_bytes(path, source)
    if _holds_bvh(path, data):
        return [path.stem]
    with opened(path, data) as document:
        return animation_names(document)


def read_clip(path: Path, name: str | None = None, source: Source | None = None, *, fps: float | None = None) -> Clip:
    """The named clip, or else the first. `fps` overrides the rate that a BVH file states."""
    if fps is not None and not 0 < fps < math.inf:
        raise InputError(f"a clip cannot run at {fps:g} frames a second", "Give a rate above 0.", source)
    data = files.read_bytes(path, source)
    if _holds_bvh(path, data):
        if name is not None and name.casefold() != path.stem.casefold():
            raise unknown_name("animation", name, [path.stem], source or Source(str(path)))
        return read_bvh(path, source, fps)
    if fps is not None:
        cause = "glTF animations are timed in seconds, so there is no rate to override"
        raise InputError(cause, "Leave the rate out.", source or Source(str(path)))
    with opened(path, data) as document:
        document.check_extensions()
        return read_animation(document, name, source)


def read_shot(path: Path, source: Source | None = None) -> Shot:
    """A baked file with the timeline beside it. Any other glTF is one entity that plays its first animation."""
    with opened(path, _gltf_bytes(path, source)) as document:
        document.check_extensions()
        shot, is_baked = read_entities(document), has_entities(document)
    if is_baked and timeline_path(path).is_file():
        return replace(shot, actions=read_actions(timeline_path(path), shot.frames))
    return shot


def _gltf_bytes(path: Path, source: Source | None) -> bytes:
    data = files.read_bytes(path, source)
    if not is_gltf(data):
        raise _wrong_format(path, data, _MODELS)
    return data


def _holds_bvh(path: Path, data: bytes) -> bool:
    """Otherwise it holds glTF."""
    if not is_bvh(data) and not is_gltf(data):
        raise _wrong_format(path, data, _CLIPS)
    return is_bvh(data)


def _wrong_format(path: Path, data: bytes, wanted: str) -> InputError:
    content = next((name for start, name in _OTHER_CONTENT.items() if data.startswith(start)), None)
    content = "BVH motion" if is_bvh(data) else content if data.strip() else "an empty file"
    cause = f"this is {content}, not {wanted}" if content else f"this is not {wanted}"
    return InputError(cause, f"Export it as {wanted}.", Source(str(path)))
