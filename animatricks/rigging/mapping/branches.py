"""A skeleton as a tree of branches, some of which mirror each other. Both body plans are looked for in it."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from animatricks.core.maths import Array, vec
from animatricks.core.model.skeleton import Skeleton

_MISMATCH = 0.2  # between the lengths of two branches that mirror each other
_MOST_BRANCHES, _MOST_JOINTS = 12, 14  # the longest at a fork; along a limb


@dataclass(frozen=True)
class Pair:
    fork: int
    paths: tuple[list[int], list[int]]  # each from below the fork to its furthest end


class Branches:
    """`places` are (3, nodes), in any units and axes. `deforming` nodes move skin."""

    def __init__(self, skeleton: Skeleton, places: Array, deforming: Collection[int]) -> None:
        self._skeleton, self._at, self._deforming = skeleton, places.T, set(deforming)
        self._children: list[list[int]] = [[] for _ in skeleton.parents]
        self._reach = [0.0] * len(skeleton.parents)  # along the longest way down from each node
        for node, parent in reversed(list(enumerate(skeleton.parents))):
            if parent >= 0:
                self._children[parent].insert(0, node)
                self._reach[parent] = max(self._reach[parent], self._length(node))

    def _gap(self, node: int, other: int) -> float:
        return math.dist(self._at[node], self._at[other])

    def _length(self, node: int) -> float:
        """Of the branch that starts with this node."""
        return self._gap(node, self._skeleton.parents[node]) + self._reach[node]

    def _path(self, node: int) -> list[int]:
        path = [node]
        while self._children[path[-1]]:
            path.append(max(self._children[path[-1]], key=self._length))
        return path

    def _pairs(self) -> Iterator[Pair]:
        for fork, below in enumerate(self._children):
            branches = sorted((node for node in below if self._reach[node]), key=self._length)[-_MOST_BRANCHES:]
            for one, other in combinations(branches, 2):
                size = self._length(other)
                if max(size - self._length(one), abs(self._gap(one, fork) - self._gap(other, fork))) < _MISMATCH * size:
                    yield Pair(fork, self._matched(self._path(one)[:_MOST_JOINTS], self._path(other)[:_MOST_JOINTS]))

    def _matched(self, one: list[int], other: list[int]) -> tuple[list[int], list[int]]:
        """Without the helper joints that only one of two mirrored paths has."""
        few, many = sorted((one, other), key=len)
        if len(few) == len(many):
            return one, other
        along, further = (
            np.cumsum([self._gap(node, self._skeleton.parents[node]) for node in path]) for path in (few, many)
        )
        return few, [many[int(np.abs(further - distance).argmin())] for distance in along]

    def _with_foot(self, path: list[int]) -> list[int]:
        """A rig made for inverse kinematics may end its leg at the knee or the ankle, and hang the foot elsewhere."""
        if len(path) not in (2, 3):
            return path
        thigh = self._at[path[1]] - self._at[path[0]]
        ankle, within = (self._at[path[2]], 0.15) if len(path) == 3 else (self._at[path[1]] + thigh, 0.7)
        others = [node for node in self._deforming or range(len(self._at)) if node not in path]
        foot = min(others, key=lambda node: (round(math.dist(self._at[node], ankle), 6), node), default=None)
        if foot is None or math.dist(self._at[foot], ankle) > within * vec.length(thigh):
            return path
        return [*path[:2], *self._path(foot)]
