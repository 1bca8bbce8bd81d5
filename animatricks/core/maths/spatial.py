"""A spatial hash on the floor, for finding what is near a place without looking at everything."""

from __future__ import annotations

import itertools
import math
from collections.abc import Hashable
from typing import Generic, TypeVar

from animatricks.core.maths import Array

Box = tuple[float, float, float, float]  # the least x and z, and the greatest
_Key = TypeVar("_Key", bound=Hashable)
_Cell = tuple[int, int] | None  # None holds what is too large for cells

_CELL = 4.0  # metres
_MOST_CELLS = 400


def box_round(points: Array, margin: float) -> Box:
    """Of points (2, N)."""
    (x0, z0), (x1, z1) = points.min(1).tolist(), points.max(1).tolist()
    return x0 - margin, z0 - margin, x1 + margin, z1 + margin


def _cells(box: Box) -> list[_Cell]:
    x0, z0, x1, z1 = (math.floor(value / _CELL) for value in box)
    if (x1 - x0 + 1) * (z1 - z0 + 1) > _MOST_CELLS:
        return [None]
    return list(itertools.product(range(x0, x1 + 1), range(z0, z1 + 1)))


class SpatialHash(Generic[_Key]):
    """Boxes by key. A copy shares the contents of its cells with the original, so it is cheap."""

    def __init__(self) -> None:
        self._boxes: dict[_Key, tuple[int, Box]] = {}  # each with its rank
        self._cells: dict[_Cell, tuple[_Key, ...]] = {}
        self._count = 0

    def copy(self) -> SpatialHash[_Key]:
        other = SpatialHash[_Key]()
        other._boxes, other._cells, other._count = self._boxes.copy(), self._cells.copy(), self._count
        return other

    def put(self, key: _Key, box: Box) -> None:
        """One that is moved keeps its place in the order."""
        rank, old = self._boxes.get(key, (self._count, None))
        if box == old:
            return
        if old:
            self.remove(key)
        self._boxes[key], self._count = (rank, box), self._count + 1
        for cell in _cells(box):
            self._cells[cell] = (*self._cells.get(cell, ()), key)

    def remove(self, key: _Key) -> None:
        for cell in _cells(self._boxes.pop(key)[1]):
            if rest := tuple(each for each in self._cells.pop(cell) if each != key):
                self._cells[cell] = rest

    def touching(self, box: Box) -> list[_Key]:
        """The keys whose boxes meet this one, in the order in which they were first put."""
        (x0, z0, x1, z1), cells, found = box, _cells(box), []
        keys = self._boxes if cells == [None] else {key for cell in (None, *cells) for key in self._cells.get(cell, ())}
        for key in keys:
            rank, own = self._boxes[key]
            if own[0] <= x1 and own[2] >= x0 and own[1] <= z1 and own[3] >= z0:
                found.append((rank, key))
        return [key for _, key in sorted(found)]
