"""The way from one level to another: a coarse search over all of them, which says where to change level."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

import numpy as np

from animatricks.core.maths import Array, Vec2, Vec3
from animatricks.world.navigation.levels import Levels
from animatricks.world.navigation.plan import FloorPlan

if TYPE_CHECKING:  # these are slow to import, and most scenes have one level
    from scipy.sparse import coo_array
    from scipy.spatial import KDTree

_CELL, _MOST_CELLS = 0.2, 400  # metres; along one side
_AROUND = 30.0  # metres round the covered places, beyond which no stairs are looked for
_EASY = 0.25  # metres of room beyond a walker's radius, short of which a way is a squeeze
_SQUEEZE, _CHANGE = 1.6, 0.5  # what a metre of that is worth, and a change of level
_SAME = 1e-3  # metres between the heights of two levels where they are one
_RISE = 4.0  # times that a metre of height counts, in finding the nearest place


@dataclass(frozen=True, eq=False)
class Stairways:
    """A graph of the free places on a grid, for every level. A place that two levels share joins them."""

    levels: Levels
    floors: tuple[FloorPlan, ...]  # one for each level
    radius: float

    @cached_property
    def _nodes(self) -> tuple[Array, Array, Array, float]:
        """Positions (3, levels, columns, rows); which are free; which are roomy; and the metres between them."""
        grid, (low, high) = self.levels[0].grid, self.levels.covered
        low = np.maximum(low - _AROUND, (grid.x[0, 0] - 2, grid.z[0, 0] - 2))
        high = np.minimum(high + _AROUND, (grid.x[-1, -1] + 2, grid.z[-1, -1] + 2))
        cell = max(_CELL, float((high - low).max()) / _MOST_CELLS)
        x, z = np.meshgrid(*(np.arange(a, b, cell) for a, b in zip(low, high)), indexing="ij")
        at, places = grid.index(x, z), np.array([x, z])
        positions = np.stack([np.array([x, level.heights[at], z]) for level in self.levels.levels], 1)
        # However slim the walker, no thin wall may fit between two nodes.
        radius = max(self.radius, 0.72 * cell)
        free = [y.has_room(places, radius) & level.standable[at] for level, y in zip(self.levels.levels, self.floors)]
        roomy = [floor.has_room(places, radius + _EASY) for floor in self.floors]
        return positions, np.array(free), np.array(roomy), cell

    @cached_property
    def _graph(self) -> coo_array:
        positions, free, roomy, cell = self._nodes
        index, effort = np.arange(free.size).reshape(free.shape), np.where(roomy, 1.0, _SQUEEZE).ravel()
        pairs = [
            (index[:, 1:], index[:, :-1], cell),
            (index[:, :, 1:], index[:, :, :-1], cell),
            (index[:, 1:, 1:], index[:, :-1, :-1], cell * math.sqrt(2)),
            (index[:, 1:, :-1], index[:, :-1, 1:], cell * math.sqrt(2)),
        ]
        for upper in range(1, len(free)):
            shared = np.abs(positions[1, :upper] - positions[1, upper]) < _SAME
            pairs.append((index[:upper][shared], np.broadcast_to(index[upper], shared.shape)[shared], _CHANGE))
        one, other = np.concatenate([(a.ravel(), b.ravel()) for a, b, _ in pairs], 1)
        costs = np.concatenate([np.full(a.size, metres) for a, _, metres in pairs]) * (effort[one] + effort[other]) / 2
        kept = free.ravel()[one] & free.ravel()[other]
        from scipy.sparse import coo_array

        return coo_array((costs[kept], (one[kept], other[kept])), shape=(free.size, free.size)).tocsr()

    @cached_property
    def _trees(self) -> list[tuple[KDTree, Array]]:
        from scipy.spatial import KDTree

        positions, free, _, _ = self._nodes
        index = np.arange(free.size).reshape(free.shape)
        return [(KDTree(positions[:, k][:, own].T * (1, _RISE, 1)), index[k][own]) for k, own in enumerate(free)]

    def _node_at(self, level: int, position: Vec3) -> int:
        tree, nodes = self._trees[level]
        return int(nodes[tree.query(np.multiply(position, (1, _RISE, 1)))[1]])

    def changes(self, start: Vec3, first: int, goal: Vec3, last: int) -> list[tuple[Vec3, int]] | None:
        """From a place on the level `first` to one on `last`: each place at which to go on to another, with that one.

        None if there is no way.
        """
        positions, free, _, _ = self._nodes
        costs, before = _searched(self, self._node_at(first, start))
        path = [self._node_at(last, goal)]
        if costs[path[0]] == np.inf:
            return None
        while before[path[-1]] >= 0:
            path.append(int(before[path[-1]]))
        levels, places = np.array(path[::-1]) // free[0].size, positions.reshape(3, -1)[:, path[::-1]].T.tolist()
        return [(tuple(places[step]), int(levels[step])) for step in np.flatnonzero(np.diff(levels)) + 1]

    def distance(self, start: Vec3, goal: Vec3) -> float:
        """Roughly the metres of walking between two places on floors; infinite if there is no way."""
        first, last = (self._node_at(self.levels.level_of(end), end) for end in (start, goal))
        return float(_searched(self, first)[0][last])

    def is_clear(self, start: Vec3, goal: Vec2, radius: float) -> float | None:
        """The height at which a straight walk ends, if it keeps `radius` from everything on its way."""
        path = np.linspace(start, (goal[0], 0.0, goal[1]), int(math.dist(start[::2], goal) / 0.05) + 2).T
        path[1] = self.levels.terrain.followed(path, start[1])
        on = self.levels.showing(path)
        is_free = all(self.floors[level].has_room(path[::2, on == level], radius).all() for level in np.unique(on))
        return float(path[1, -1]) if is_free else None


@lru_cache(maxsize=16)
def find_stairways(levels: Levels, floors: tuple[FloorPlan, ...], radius: float) -> Stairways:
    return Stairways(levels, floors, radius)


@lru_cache(maxsize=16)
def _searched(ways: Stairways, node: int) -> tuple[Array, Array]:
    """The cost of reaching every node from this one, and the node before each."""
    from scipy.sparse.csgraph import dijkstra

    costs, before = dijkstra(ways._graph, directed=False, indices=node, return_predecessors=True)
    return costs, before
