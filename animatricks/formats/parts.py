"""Parts of a shot: each character alone, or the animation without its meshes."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

import numpy as np

from animatricks.core.files import file_names
from animatricks.core.model.mesh import Material, Mesh
from animatricks.core.model.shot import Entity, Shot


def split_by_character(shot: Shot, path: Path, *, with_set: bool) -> dict[Path, Shot]:
    """`out.glb` becomes `out_marta.glb` and so on, and `out_set.glb` if there is anything besides characters."""
    cast = [entity for entity in shot.entities if entity.kind == "character"]
    set_name, *names = file_names(["set", *(entity.name for entity in cast)])
    parts: dict[str, tuple[Entity, ...]] = {name: (entity,) for name, entity in zip(names, cast)}
    if with_set and (len(cast) < len(shot.entities) or not cast):
        parts[set_name] = tuple(entity for entity in shot.entities if entity.kind != "character")
    return {
        path.with_stem(f"{path.stem}_{name}"): replace(
            shot, entities=held, camera=shot.camera if name == set_name else None
        )
        for name, held in parts.items()
    }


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
