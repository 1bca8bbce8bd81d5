"""A model's skin, divided among the nodes that move it, and the seams along which those parts meet.

Lengths are in the model's own units. Tolerances are shares of `size`, which is about the body's height or length.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from animatricks.core.maths import Array
from animatricks.core.model.mesh import Model, influences, posed_vertices

_LEAST_WEIGHT = 0.05
_TOUCHING = 0.1  # of the size; generous, since a coarse mesh has few vertices where two parts meet
_AROUND = np.array([each for each in np.ndindex(3, 3, 3) if each != (1, 1, 1)]) - 1.0
_PAIRS = 4  # of vertices, for each seam


@dataclass(frozen=True, eq=False)
class Seams:
    nodes: Array  # (S, 2) the two parts
    pairs: Array  # (S, 4, 2) vertices that face each other across it
    middles: Array  # (S, 3)
    gaps: Array  # (S,) 0 where triangles join the parts


@dataclass(frozen=True, eq=False)
class SkinParts:
    points: Array  # (V, 3) in the model's space
    nodes: Array  # (V, K) that carry each point
    weights: Array  # (V, K) heaviest first
    is_rigid: Array  # (V,) whether its mesh has no skin
    edges: Array  # (E, 2)

    @property
    def owners(self) -> Array:
        """(V,) the node that moves each point most."""
        return self.nodes[:, 0]

    @cached_property
    def vertices(self) -> dict[int, Array]:
        """Of each node's part."""
        order = np.argsort(self.owners, kind="stable")
        nodes, starts = np.unique(self.owners[order], return_index=True)
        return dict(zip(nodes.tolist(), np.split(order, starts[1:])))

    @cached_property
    def centres(self) -> dict[int, Array]:
        """The middle (3,) of the skin that each node moves, whether or not another moves it more."""
        weights = np.where(self.weights > _LEAST_WEIGHT, self.weights, 0)
        totals = np.bincount(self.nodes.ravel(), weights.ravel())
        sums = [np.bincount(self.nodes.ravel(), (weights * axis[:, None]).ravel()) for axis in self.points.T]
        return {int(node): np.array([each[node] for each in sums]) / totals[node] for node in np.flatnonzero(totals)}

    @cached_property
    def size(self) -> float:
        """From the parts' middles, so that a spear or a floor marker does not count."""
        skinned = [node for node, own in self.vertices.items() if not self.is_rigid[own[0]]]
        middles = [self.centres[node] for node in (skinned if len(skinned) > 5 else self.vertices)]
        return 1.05 * float(np.ptp(middles if len(middles) > 5 else self.points, axis=0).max())

    @cached_property
    def outlines(self) -> Array:
        """(parts, 26) the outermost vertices of each, in the order of `vertices`."""
        return np.array([own[(self.points[own] @ _AROUND.T).argmax(0)] for own in self.vertices.values()])

    @cached_property
    def seams(self) -> Seams:
        joined = self._joined()
        rows = {**self._near(), **joined}
        pairs = np.array([each[np.linspace(0, len(each) - 1, _PAIRS).astype(int)] for each in rows.values()], int)
        pairs = pairs.reshape(-1, _PAIRS, 2)
        gaps = np.linalg.norm(self.points[pairs[:, 0, 0]] - self.points[pairs[:, 0, 1]], axis=1)
        middles = np.array([self.points[each].mean((0, 1)) for each in rows.values()]).reshape(-1, 3)
        return Seams(np.array(list(rows), int).reshape(-1, 2), pairs, middles, gaps * [x not in joined for x in rows])

    def _joined(self) -> dict[tuple[int, int], Array]:
        """The edges that lead from one part to another."""
        ends = np.sort(self.owners[self.edges], 1)
        crossing = np.flatnonzero(ends[:, 0] != ends[:, 1])
        keys = ends[crossing] @ [self.owners.max() + 1, 1]
        order = np.argsort(keys, kind="stable")
        groups = np.split(crossing[order], np.flatnonzero(np.diff(keys[order])) + 1)
        return {(int(ends[own[0], 0]), int(ends[own[0], 1])): self.edges[own] for own in groups if len(own)}

    def _near(self) -> dict[tuple[int, int], Array]:
        """The closest vertices of parts that nearly touch, nearest first."""
        nodes, reach = list(self.vertices), _TOUCHING * self.size
        outlines = self.points[self.outlines]
        low, high = outlines.min(1), outlines.max(1)
        apart = np.linalg.norm(np.maximum(low[:, None] - high, low - high[:, None]).clip(0), axis=2)
        np.fill_diagonal(apart, np.inf)
        # A face of hundreds of joints would otherwise give a seam for each pair of them.
        nearest = np.argsort(apart + 0.1 * np.linalg.norm((low + high)[:, None] - (low + high), axis=2), 1)[:, :10]
        two = np.unique(np.sort(np.c_[np.arange(len(nodes)).repeat(nearest.shape[1]), nearest.ravel()], 1), axis=0)
        one, other = two[apart[two[:, 0], two[:, 1]] < reach].T
        gaps = np.linalg.norm(outlines[one, :, None] - outlines[other, None], axis=3)
        rows = np.argsort(gaps.min(2), 1, kind="stable")[:, :_PAIRS]
        columns = np.take_along_axis(gaps.argmin(2), rows, 1)
        pairs = np.stack([self.outlines[one[:, None], rows], self.outlines[other[:, None], columns]], 2)
        return {(nodes[a], nodes[b]): each for a, b, each in zip(one, other, pairs)}

    def moved(self, vertices: Array, changes: Array) -> Array:
        """(T, N, 3), given each node's change from the pose that `points` are in, (nodes, T, 4, 4)."""
        used, slots = np.unique(self.nodes[vertices], return_inverse=True)
        shares = np.zeros((len(vertices), len(used)), np.float32)
        np.add.at(shares, (np.arange(len(vertices))[:, None], slots.reshape(len(vertices), -1)), self.weights[vertices])
        blend = shares[..., None] * np.c_[self.points[vertices], np.ones(len(vertices))][:, None]
        palette = changes[used, :, :3].transpose(1, 2, 0, 3).reshape(-1, 4 * len(used))
        posed = palette.astype(np.float32) @ blend.reshape(len(vertices), -1).T.astype(np.float32)
        return np.asarray(posed.reshape(-1, 3, len(vertices)).swapaxes(1, 2))


def skin_parts(model: Model, world: Array) -> SkinParts | None:
    """In the pose of these node transforms (nodes, 4, 4). None if the model has no skin of any size."""
    meshes = [mesh for mesh in model.meshes if len(mesh.triangles)]
    if not meshes:
        return None
    carried = [influences(mesh) for mesh in meshes]
    width, sizes = max(nodes.shape[1] for nodes, _ in carried), [len(mesh.positions) for mesh in meshes]
    nodes = np.concatenate([np.pad(each, [(0, 0), (0, width - each.shape[1])], "edge") for each, _ in carried])
    weights = np.concatenate([np.pad(each, [(0, 0), (0, width - each.shape[1])]) for _, each in carried])
    order = np.argsort(-weights, 1, kind="stable")
    triangles = np.concatenate(
        [x.triangles.astype(np.intp) + first for x, first in zip(meshes, np.cumsum([0, *sizes]))]
    )
    used, triangles = np.unique(triangles, return_inverse=True)  # meshes may share one list of vertices
    triangles = triangles.reshape(-1, 3)
    parts = SkinParts(
        points=np.concatenate([posed_vertices(mesh, world) for mesh in meshes]).astype(float)[used],
        nodes=np.take_along_axis(nodes, order, 1)[used],
        weights=np.take_along_axis(weights, order, 1)[used],
        is_rigid=np.repeat([mesh.skinning is None for mesh in meshes], sizes)[used],
        edges=np.stack([triangles.ravel(), np.roll(triangles, 1, 1).ravel()], 1),
    )
    is_sound = np.isfinite(parts.points).all() and parts.vertices.keys() <= parts.centres.keys()
    return parts if is_sound and parts.size > 0 else None
