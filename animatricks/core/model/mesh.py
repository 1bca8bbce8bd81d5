"""Geometry. Vertex arrays are vertex-major, (V, 3), as files and renderers hold them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from animatricks.core.maths import Array
from animatricks.core.model.skeleton import Skeleton


@dataclass(frozen=True)
class UvMapping:
    """How a mesh's texture coordinates reach a picture. v runs down, as in glTF."""

    uv_set: int = 0
    transform: tuple[float, ...] = (1.0, 0.0, 0.0, 0.0, 1.0, 0.0)  # the rows of a 2 × 3 affine matrix


@dataclass(frozen=True)
class Texture:
    data: bytes
    mime_type: str
    mapping: UvMapping = UvMapping()
    wrap: tuple[str, str] = ("repeat", "repeat")  # or clamp or mirror, in u and v


@dataclass(frozen=True)
class Original:
    """A material as a glTF file had it, so that all of it can be written back."""

    json: str  # each reference to a texture is an index into `textures`
    textures: tuple[tuple[Texture, str], ...]  # with its sampler, as JSON


@dataclass(frozen=True)
class Material:
    """glTF's metallic-roughness model: each map multiplies its factors."""

    name: str
    colour: tuple[float, float, float, float] = (0.8, 0.8, 0.8, 1.0)  # linear RGBA
    roughness: float = 0.8
    metallic: float = 0.0
    texture: Texture | None = None  # sRGB, with alpha
    double_sided: bool = False
    alpha_mode: str = "OPAQUE"  # or MASK or BLEND, as in glTF
    alpha_cutoff: float = 0.5  # for MASK
    normal_map: Texture | None = None
    normal_scale: float = 1.0
    metal_rough_map: Texture | None = None  # roughness in green, metalness in blue
    emission: tuple[float, float, float] = (0.0, 0.0, 0.0)  # linear; may exceed 1
    emission_map: Texture | None = None  # sRGB
    occlusion_map: Texture | None = None  # in red
    occlusion_strength: float = 1.0
    has_stand_ins: bool = False  # whether some factors stand in for pictures that are missing
    original: Original | None = None


@dataclass(frozen=True, eq=False)
class Skin:
    joints: tuple[int, ...]  # node indices
    inverse_binds: Array  # (joints, 4, 4)


class Skinning(NamedTuple):
    """What a skinned mesh has, and a rigid one lacks."""

    skin: Skin
    joints: Array
    weights: Array


@dataclass(frozen=True, eq=False)
class Mesh:
    """Triangles of one material, carried by a node or, when skinned, by its skin's joints alone."""

    name: str
    node: int
    positions: Array  # (V, 3) float32
    triangles: Array  # (F, 3) vertex indices, anticlockwise from outside
    material: Material
    normals: Array | None = None  # (V, 3)
    uvs: Array | None = None  # (V, 2)
    colours: Array | None = None  # (V, 3) linear; multiplies the material's
    skin: Skin | None = None
    joints: Array | None = None  # (V, K) indices into `skin.joints`; K differs from mesh to mesh
    weights: Array | None = None  # (V, K), each row summing to 1
    morphs: dict[str, Array] = field(default_factory=dict)  # (V, 3) position offsets
    rest_morphs: dict[str, float] = field(default_factory=dict)  # the weight of a morph that nothing drives, if not 0
    morph_normals: dict[str, Array] = field(default_factory=dict)  # (V, 3) offsets, for the morphs that have them
    more_uvs: tuple[Array, ...] = ()  # the sets after `uvs`
    alphas: Array | None = None  # (V,) of the `colours`, if any is below 1
    tangents: Array | None = None  # (V, 4), as in glTF

    @property
    def skinning(self) -> Skinning | None:
        if self.skin is None or self.joints is None or self.weights is None:
            return None
        return Skinning(self.skin, self.joints, self.weights)


@dataclass(frozen=True, eq=False)
class Model:
    skeleton: Skeleton
    meshes: tuple[Mesh, ...]
    expressions: dict[str, dict[str, float]] = field(default_factory=dict)  # that the file names: weights of morphs


def mesh_groups(model: Model) -> dict[tuple[int, Skin | None], list[Mesh]]:
    """The meshes that a file can hold as one: those with triangles, by node and skin."""
    groups: dict[tuple[int, Skin | None], list[Mesh]] = {}
    for mesh in model.meshes:
        if len(mesh.triangles):
            groups.setdefault((mesh.node, mesh.skin if mesh.skinning else None), []).append(mesh)
    return groups


def rest_morphs(meshes: Sequence[Mesh]) -> dict[str, float]:
    """The morphs that these have between them, in order, with their weights at rest."""
    return {name: float(mesh.rest_morphs.get(name, 0)) for mesh in meshes for name in mesh.morphs}


def linear_colour(text: str) -> tuple[float, float, float, float]:
    """Linear RGBA from an sRGB `#rrggbb`."""
    values = [channel / 255 for channel in bytes.fromhex(text.removeprefix("#"))]
    red, green, blue = (v / 12.92 if v <= 0.04045 else ((v + 0.055) / 1.055) ** 2.4 for v in values)
    return red, green, blue, 1.0


def texture_coordinates(mesh: Mesh, mapping: UvMapping) -> Array:
    """(V, 2) in the picture. A set that the mesh lacks is all zeros."""
    sets = (mesh.uvs, *mesh.more_uvs)
    if mapping.uv_set >= len(sets) or (uvs := sets[mapping.uv_set]) is None:
        uvs = np.zeros((len(mesh.positions), 2), np.float32)
    affine = np.array(mapping.transform, np.float32).reshape(2, 3)
    return np.asarray(uvs @ affine[:, :2].T + affine[:, 2], np.float32)


def colour_coordinates(mesh: Mesh) -> Array:
    """(V, 2) in the colour texture."""
    return texture_coordinates(mesh, mesh.material.texture.mapping if mesh.material.texture else UvMapping())


def influences(mesh: Mesh) -> tuple[Array, Array]:
    """The nodes that carry each vertex, and their weights, both (V, K)."""
    if (bound := mesh.skinning) is None:
        return np.full((len(mesh.positions), 1), mesh.node), np.ones((len(mesh.positions), 1))
    return np.array(bound.skin.joints)[bound.joints], bound.weights


def heaviest_first(joints: Array, weights: Array) -> tuple[Array, Array]:
    """Both (V, K), sorted, without the columns past the fourth that no vertex uses. Some players read only four."""
    order = np.argsort(-weights, 1, kind="stable")[:, : max(4, np.count_nonzero(weights, 1).max(initial=0))]
    return np.take_along_axis(joints, order, 1), np.take_along_axis(weights, order, 1)


def vertex_matrices(mesh: Mesh, world: Array, dtype: type = np.float32) -> Array | None:
    """Each vertex's transform (V, 3, 4), given each node's, (nodes, 4, 4). None if the mesh is rigid."""
    if (bound := mesh.skinning) is None:
        return None
    palette: Array = (world[list(bound.skin.joints)] @ bound.skin.inverse_binds)[:, :3].reshape(-1, 12).astype(dtype)
    return np.asarray(bound.weights[:, None] @ palette.take(bound.joints, 0)).reshape(-1, 3, 4)


def posed_vertices(mesh: Mesh, world: Array, morphs: dict[str, float] | None = None) -> Array:
    """The mesh's vertices (V, 3) at one instant, given each node's matrix, (nodes, 4, 4)."""
    points = mesh.positions
    for name, weight in (mesh.rest_morphs | (morphs or {})).items():
        if weight and name in mesh.morphs:
            points = points + weight * mesh.morphs[name]
    if (blended := vertex_matrices(mesh, world)) is None:
        return np.asarray(points @ world[mesh.node, :3, :3].T + world[mesh.node, :3, 3])
    return np.asarray(np.einsum("vab,vb->va", blended[..., :3], points) + blended[..., 3])
