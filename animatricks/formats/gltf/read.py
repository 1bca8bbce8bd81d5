"""Models, clips and shots from a glTF file."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from animatricks.core.errors import InputError, Source
from animatricks.core.files import read_bytes
from animatricks.core.model.clip import Clip
from animatricks.core.model.mesh import Model
from animatricks.core.model.shot import Shot
from animatricks.formats.gltf.document import extra, opened
from animatricks.formats.gltf.extensions import apply_extensions
from animatricks.formats.gltf.read_animations import read_animation, read_takes
from animatricks.formats.gltf.read_meshes import ModelReader
from animatricks.formats.gltf.read_nodes import scene_tree
from animatricks.formats.gltf.read_shot import has_entities, read_entities
from animatricks.formats.gltf.vrm import licence


def read_model(path: Path) -> Model:
    with opened(path, read_bytes(path)) as document:
        apply_extensions(document)
        reader = ModelReader(document)
        model = reader.read(scene_tree(document))
        reader.materials.missing.report()
        return model


def clip_names(path: Path) -> list[str]:
    with opened(path, read_bytes(path)) as document:
        return read_takes(document).names


def read_clip(path: Path, name: str | None, source: Source | None) -> Clip:
    with opened(path, read_bytes(path)) as document:
        apply_extensions(document)
        return read_animation(document, read_takes(document).choose(name, path, source))


def read_shot(path: Path) -> tuple[Shot, bool]:
    """With whether it is a baked one."""
    with opened(path, read_bytes(path)) as document:
        apply_extensions(document)
        return read_entities(document), has_entities(document)


def read_provenance(path: Path) -> tuple[list[Path], list[Path], str]:
    """The buffers and the pictures that it keeps in other files, and its licence if it states one."""
    with opened(path, read_bytes(path)) as document:
        buffers, pictures = (
            [each["uri"] for each in document.json.get(kind, []) if not each.get("uri", "data:").startswith("data:")]
            for kind in ("buffers", "images")
        )
        found = []
        for uri in pictures:
            with suppress(InputError):  # motion does without them
                found.append(document.locate(uri))
        asset = document.json.get("asset", {})
        stated = licence(document) or extra(asset, "license") or asset.get("copyright") or ""
        return [document.locate(uri) for uri in buffers], found, " ".join(str(stated).split())
