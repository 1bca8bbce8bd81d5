"""A hierarchy of nodes, and curves that move it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from animatricks.core.maths import Array, Vec3, quat, vec


@dataclass(frozen=True, eq=False)
class Conventions:
    """How a file's numbers and joints are to be read. What is left out has to be worked out."""

    roles: dict[str, int | None] = field(default_factory=dict)  # node by role; None says that no joint has it
    unit: float | None = None  # metres
    up: Vec3 | None = None  # an axis of the file's space
    facing: Vec3 | None = None


@dataclass(frozen=True, eq=False)
class Skeleton:
    """Every node of a model, joint or not, parents first, in its rest pose. Names need not be unique."""

    names: tuple[str, ...]
    parents: tuple[int, ...]  # -1 at the top
    translations: Array  # (3, nodes), local
    rotations: Array  # (4, nodes), local
    scales: Array  # (3, nodes), local
    stated: Conventions = field(default_factory=Conventions)  # by the file, which may be wrong
    corrected: Conventions = field(default_factory=Conventions)  # by the user, who has the last word


@dataclass(frozen=True, eq=False)
class Curves:
    """Local values that replace the rest pose, by node index. All share one list of times, kept by their owner."""

    translations: dict[int, Array] = field(default_factory=dict)  # (3, T)
    rotations: dict[int, Array] = field(default_factory=dict)  # (4, T)
    scales: dict[int, Array] = field(default_factory=dict)  # (3, T)
    morphs: dict[str, Array] = field(default_factory=dict)  # (T,), for each mesh with a morph of that name

    def at(self, frames: Array) -> Curves:
        """The nodes' curves in these frames alone. One with a single key keeps it."""
        moved, turned, scaled = (
            {node: values[:, frames.clip(max=values.shape[1] - 1)] for node, values in each.items()}
            for each in (self.translations, self.rotations, self.scales)
        )
        return Curves(moved, turned, scaled)


def matrices(translation: Array, rotation: Array, scale: Array) -> Array:
    """(T, 4, 4) from (3, T), (4, T) and (3, T), where any T may be 1."""
    count = max(part.shape[-1] for part in (translation, rotation, scale))
    result = np.zeros((4, 4, count))
    result[:3, :3] = quat.rotate(rotation[:, None], np.eye(3)[..., None] * scale)
    result[:3, 3], result[3, 3] = translation, 1
    return np.ascontiguousarray(result.transpose(2, 0, 1))


def split_matrix(matrix: Array) -> tuple[Array, Array, Array]:
    """The translation (3,), rotation (4,) and scale (3,) nearest to a (4, 4). Shear is lost."""
    linear = matrix[:3, :3]
    scale = vec.length(linear)
    if np.linalg.det(linear) < 0:
        scale[0] = -scale[0]
    # The nearest rotation exists even when an axis is scaled to nothing.
    left, _, right = np.linalg.svd(linear / np.where(scale == 0, 1, scale))
    left[:, 2] *= np.sign(np.linalg.det(left @ right))
    return matrix[:3, 3], quat.from_axes(*(left @ right).T), scale


def rotations_of(transforms: Array) -> Array:
    """The rotations (4, N) in matrices (N, 4, 4). A mirroring counts as a negative scale on all three axes."""
    linear = transforms[:, :3, :3]
    columns = (linear * np.where(np.linalg.det(linear) < 0, -1, 1)[:, None, None]).transpose(2, 1, 0)
    x = vec.unit(columns[0])
    y = vec.unit(vec.reject(columns[1], x))
    return quat.from_axes(x, y, vec.cross(x, y))


def node_matrices(skeleton: Skeleton, curves: Curves, top: Array | None = None) -> Callable[[int], Array]:
    """Gives a node's transform (T or 1, 4, 4) below `top`, working out only those that it needs."""
    known = {-1: np.eye(4)[None] if top is None else top}

    def world(node: int) -> Array:
        chain = [node]
        while chain[-1] not in known:
            chain.append(skeleton.parents[chain[-1]])
        for parent, each in pairwise(reversed(chain)):
            known[each] = known[parent] @ matrices(
                curves.translations.get(each, skeleton.translations[:, each, None]),
                curves.rotations.get(each, skeleton.rotations[:, each, None]),
                curves.scales.get(each, skeleton.scales[:, each, None]),
            )
        return known[node]

    return world


def world_matrices(skeleton: Skeleton, curves: Curves | None = None, top: Array | None = None) -> Array:
    """Each node's transform in the model's space, (nodes, T, 4, 4). T is 1 when nothing moves."""
    return np.stack(
        np.broadcast_arrays(*map(node_matrices(skeleton, curves or Curves(), top), range(len(skeleton.parents))))
    )
