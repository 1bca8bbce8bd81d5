"""Texture coordinates with each texture's transform applied. Readers of FBX disagree on what a transform means."""

from __future__ import annotations

from animatricks.core.maths import Array
from animatricks.core.model.mesh import Material, Mesh, Texture, UvMapping, texture_coordinates


def layer_of(material: Material, texture: Texture) -> int:
    """Its place in `uv_layers`."""
    return _mappings(material).index(texture.mapping)


def uv_layers(mesh: Mesh) -> list[Array]:
    """(V, 2) each: those that textures use, then the sets that none uses. Some readers know only the first."""
    if mesh.uvs is None:
        return []
    mappings = _mappings(mesh.material)
    spare = sorted(set(range(1 + len(mesh.more_uvs))) - {mapping.uv_set for mapping in mappings})
    return [texture_coordinates(mesh, mapping) for mapping in (*mappings, *map(UvMapping, spare))]


def _mappings(material: Material) -> list[UvMapping]:
    maps = material.texture, material.normal_map, material.metal_rough_map, material.emission_map
    mappings = [each.mapping for each in maps if each] or [UvMapping()]  # so that a light map's set stays second
    return list(dict.fromkeys(mappings + ([material.occlusion_map.mapping] if material.occlusion_map else [])))
