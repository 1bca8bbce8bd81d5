"""Parts of a shot: each character alone, or the animation without its meshes."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import count
from pathlib import Path

import numpy as np

from animatricks.model.mesh import Material, Mesh
from animatricks.model.shot import Entity, Shot

_LONGEST_NAME = 80  # bytes of a file's name that may come from a character's


def split_by_character(shot: Shot, path: Path, *, with_set: bool) -> dict[Path, Shot]:
    """`out.glb` becomes `out_marta.glb` and so on, and `out_set.glb` if there is anything besides characters."""
    cast = [entity for entity in shot.entities if entity.kind == "character"]
    set_name, *names = distinct(["set", *(_file_name(entity.name) for entity in cast)], _folded)
    parts: dict[str, tuple[Entity, ...]] = {name: (entity,) for name, entity in zip(names, cast)}
    if with_set and (len(cast) < len(shot.entities) or not cast):
        parts[set_name] = tuple(entity for entity in shot.entities if entity.kind != "character")
    return {path.with_stem(f"{path.stem}_{name}"): replace(shot, entities=held) for name, held in parts.items()}


def distinct(names: Iterable[str], key: Callable[[str], str] = str) -> list[str]:
    """The names, with `_2`, `_3`… after those whose `key` came before. A name that was unique never changes."""
    names = list(names)
    reserved, result = {key(name) for name in names}, dict[str, str]()
    for name in names:
        free = name
        if key(name) in result:
            free = next(each for n in count(2) if key(each := f"{name}_{n}") not in reserved)
            reserved.add(key(free))
        result[key(free)] = free
    return list(result.values())


def without_meshes(entity: Entity) -> Entity:
    """Nothing is left to draw, but the skeleton, the bind pose and the morphs' curves can still be written.

    Each mesh stays, with no triangles: it gives its skin, and its vertices bound the error of dropping keys. Formats
    hang morph curves on a mesh, so a node whose morphs move gets one triangle of no size, with their names.
    """
    meshes = entity.model.meshes
    hollow = [replace(mesh, triangles=mesh.triangles[:0]) for mesh in meshes]
    moving = dict.fromkeys(mesh.node for mesh in meshes if not entity.curves.morphs.keys().isdisjoint(mesh.morphs))
    holders = [_morph_holder([mesh for mesh in meshes if mesh.node == node]) for node in moving]
    return replace(entity, model=replace(entity.model, meshes=(*hollow, *holders)))


def _morph_holder(meshes: list[Mesh]) -> Mesh:
    nowhere = np.zeros((3, 3), np.float32)
    return Mesh(
        meshes[0].name,
        meshes[0].node,
        nowhere,
        np.array([[0, 1, 2]]),
        Material("morphs"),
        morphs={name: nowhere for mesh in meshes for name in mesh.morphs},
        rest_morphs={name: weight for mesh in meshes for name, weight in mesh.rest_morphs.items()},
    )


def _file_name(name: str) -> str:
    """Letters and digits of any script, `-` and `_`. With no dots, one file's companions cannot be another's."""
    safe = re.sub(r"[^\w-]+", "_", unicodedata.normalize("NFC", name)).strip("_")
    return safe.encode()[:_LONGEST_NAME].decode(errors="ignore") or "character"


def _folded(name: str) -> str:
    """What a disk that ignores case and Unicode form sees."""
    return unicodedata.normalize("NFKD", name.upper()).casefold()
