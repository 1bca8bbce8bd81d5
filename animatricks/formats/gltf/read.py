"""Models, clips and shots from a glTF file."""

from __future__ import annotations

from pathlib import Path

from animatricks.errors import Source
from animatricks.formats.choosing import choose_clip
from animatricks.formats.gltf.document import opened
from animatricks.formats.gltf.read_animations import animation_names, read_animation
from animatricks.formats.gltf.read_meshes import ModelReader
from animatricks.formats.gltf.read_nodes import scene_tree
from animatricks.formats.gltf.read_shot import has_entities, read_entities
from animatricks.formats.limits import read_limited
from animatricks.model.clip import Clip
from animatricks.model.mesh import Model
from animatricks.model.shot import Shot


def read_model(path: Path) -> Model:
    with opened(path, read_limited(path)) as document:
        document.check_extensions()
        return ModelReader(document).read(scene_tree(document))


def clip_names(path: Path) -> list[str]:
    with opened(path, read_limited(path)) as document:
        return animation_names(document)


def read_clip(path: Path, name: str | None, source: Source | None) -> Clip:
    with opened(path, read_limited(path)) as document:
        document.check_extensions()
        return read_animation(document, choose_clip(animation_names(document), name, path, source))


def read_shot(path: Path) -> tuple[Shot, bool]:
    """With whether it is a baked one."""
    with opened(path, read_limited(path)) as document:
        document.check_extensions()
        return read_entities(document), has_entities(document)
