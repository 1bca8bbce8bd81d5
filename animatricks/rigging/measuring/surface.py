"""A model's skin in one pose, sorted by the role that carries it, with ways to probe it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from animatricks.core.maths import Array, quat, vec
from animatricks.core.model.body import ALL_ROLES
from animatricks.core.model.hierarchy import ancestors, carriers, rest_matrices
from animatricks.core.model.mesh import Model, influences, posed_vertices
from animatricks.core.model.skeleton import Skeleton

ROLE_NUMBERS = {role: number for number, role in enumerate(ALL_ROLES)}


@dataclass(frozen=True, eq=False)
class SkinSurface:
    points: Array  # (3, V)
    triangles: Array  # (F, 3)
    owners: Array  # (V,) place in the body plan of the role that moves each point most, or -1
    skinned: Array  # (V,) false on rigid parts
    shares: Array  # (V,) how much of each point's weight its owner has
    appendages: Array  # (V,) the top node of the chain with no role that moves each point most, or -1

    def moved(self, scale: float, rotation: Array, shift: Array) -> SkinSurface:
        return replace(self, points=scale * (quat.to_matrix(rotation) @ self.points) + shift[:, None])

    def carried_by(self, roles: Iterable[str]) -> Array:
        """(V,) whether one of these roles moves each point most."""
        return np.isin(self.owners, [ROLE_NUMBERS[role] for role in roles])

    def without(self, dropped: Array) -> SkinSurface:
        """These points (V,) stay in the list, but no role carries them and no triangle has them."""
        kept = self.triangles[~dropped[self.triangles].any(1)]
        return replace(self, triangles=kept, owners=np.where(dropped, -1, self.owners))

    def joined(self, other: SkinSurface) -> SkinSurface:
        return SkinSurface(
            np.c_[self.points, other.points],
            np.r_[self.triangles, other.triangles + len(self.owners)],
            np.r_[self.owners, other.owners],
            np.r_[self.skinned, other.skinned],
            np.r_[self.shares, other.shares],
            np.r_[self.appendages, other.appendages],
        )

    def part(self, roles: Iterable[str], prefer_skinned: bool = False) -> SkinSurface:
        """What these roles carry, and the triangles that touch it. Rigid parts may be things held, not the body."""
        chosen = self.carried_by(roles)
        if prefer_skinned and (chosen & self.skinned).any():
            chosen &= self.skinned
        first, second, third = chosen.take(self.triangles).T
        touching = self.triangles.compress(first | second | third, 0)
        return replace(self, triangles=touching, owners=np.where(chosen, self.owners, -1))

    @property
    def owned(self) -> Array:
        """The points (3, N) that a role carries."""
        return np.asarray(self.points[:, self.owners >= 0])

    def band(self, axis: int, low: float, high: float) -> Array:
        """Points (3, N) between two planes, with those where edges cross them: a coarse mesh may have no others."""
        starts = self.points[:, self.triangles.ravel()]
        ends = self.points[:, np.roll(self.triangles, 1, 1).ravel()]
        found = [starts[:, (starts[axis] >= low) & (starts[axis] <= high)]]
        for level in (low, high):
            crossing = (starts[axis] < level) != (ends[axis] < level)
            start, step = starts[:, crossing], ends[:, crossing] - starts[:, crossing]
            found.append(start + step * (level - start[axis]) / step[axis])
        return np.concatenate(found, 1)

    def outermost(self, through: Array, axis: int, sign: float) -> Array:
        """The last skin met along an axis by the line through a point. On a miss, the skin nearest to that line."""
        across = [k for k in range(3) if k != axis]
        corners = self.points[:, self.triangles.T] - through[:, None, None]  # (3, corner, F)
        u, v = corners[across]
        areas = np.roll(u, -1, 0) * np.roll(v, -2, 0) - np.roll(v, -1, 0) * np.roll(u, -2, 0)
        total = areas.sum(0)
        hit = (np.abs(total) > 1e-14) & (areas * total >= 0).all(0)
        if hit.any():
            return furthest((corners[:, :, hit] * areas[:, hit] / total[hit]).sum(1), axis, sign, through * 0) + through
        if not self.owned.size:
            return through
        offsets = self.owned - through[:, None]
        return np.asarray(self.owned[:, (vec.length(offsets[across]) - 0.2 * sign * offsets[axis]).argmin()])


def furthest(points: Array, axis: int, sign: float, default: Array) -> Array:
    """The point that lies furthest along an axis, or the middle of those that tie."""
    if not points.size:
        return default
    reach = sign * points[axis]
    tied = points[:, reach >= reach.max() - 1e-5]
    return np.asarray((tied.min(1) + tied.max(1)) / 2)


def skin_surface(model: Model, posed: Skeleton, roles: dict[str, int], followers: dict[int, str]) -> SkinSurface:
    """All the model's meshes in the pose, in the model's space."""
    world = rest_matrices(posed)
    numbers = np.array([ROLE_NUMBERS.get(role or "", -1) for role in carriers(posed, roles, followers)])
    points, triangles, owners, skinned, shares, appendages = [], [], [], [], [], []
    count, tops = 0, appendage_tops(posed, roles)
    for mesh in model.meshes:
        size = len(mesh.positions)
        carrying, weights = influences(mesh)
        nodes = carrying[np.arange(size), weights.argmax(1)]
        shares.append((weights * (numbers[carrying] == numbers[nodes, None])).sum(1))
        points.append(posed_vertices(mesh, world).T.astype(float))
        triangles.append(mesh.triangles.astype(np.intp) + count)
        owners.append(numbers[nodes])
        skinned.append(np.full(size, mesh.skin is not None))
        appendages.append(tops[nodes])
        count += size
    columns = (np.concatenate(rows) for rows in (triangles, owners, skinned, shares, appendages))
    return SkinSurface(np.concatenate(points, 1), *columns)


def appendage_tops(skeleton: Skeleton, roles: dict[str, int]) -> Array:
    """For each node, the first of its branch after that has left the joints with roles; -1 on the way to one."""
    tops = np.arange(len(skeleton.parents))
    tops[[each for node in roles.values() for each in (node, *ancestors(skeleton, node))]] = -1
    for node, parent in enumerate(skeleton.parents):
        if parent >= 0 and tops[parent] >= 0:
            tops[node] = tops[parent]
    return tops
