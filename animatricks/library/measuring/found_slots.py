"""Slots found on a model: rows of seats from its shape, and slots of any use from the names of its nodes."""

from __future__ import annotations

import itertools
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from animatricks.core.maths import Array, Vec3, vec
from animatricks.core.model.mesh import Material, Mesh, Model
from animatricks.library.measuring.features import find_seat, seat_depth
from animatricks.library.measuring.voxels import Voxels
from animatricks.library.objects import NARROWEST, SIT, Slot

_EMPTY = re.compile(r"(?:slot[\W_]?)?(sit|seat|lie|lean|kneel|stand|work)(?![a-z]{2})", re.IGNORECASE)
_CUSHION = "cushion"  # the name of the marker for a mesh that is called a cushion or a seat
_ON_THE_FLOOR = ("stand", "work")  # uses whose empty marks where the feet go
_UNEVEN = 0.06  # metres by which a seat's height, or the line of its front edge, may vary
_GROOVE = 0.07  # metres; gaps between cushions or slats that are no wider are part of the seat
_SHALLOWEST, _DEEPEST = 0.18, 1.0  # metres from a seat's front to its back; more is a chaise, or a corner's other leg
_BACK = 0.12, 0.25  # metres that a back rises above the seat, and within which it is behind it
_LEGS = 0.45  # metres ahead of the seat that must be empty
_CORNER = 0.28  # metres that a row loses where it meets another, so that their sitters' feet do not
_LEAST_ROW = 0.42  # metres


def markers(model: Model, meshes: Sequence[Mesh], origins: Array) -> Iterator[Mesh]:
    """A point for each node whose name says that it is a slot. It is a mesh with no faces, so it moves as they do.

    `meshes` are the model's own, and `origins` (nodes, 3) those of its nodes, in the same space.
    """
    names = [re.split("[:|]", name)[-1] for name in model.skeleton.names]
    used = {*model.skeleton.parents, *(mesh.node for mesh in model.meshes)}
    found = [
        (node, match[1].lower().replace("seat", SIT), origins[node])
        for node, name in enumerate(names)
        if node not in used and (match := _EMPTY.match(name))
    ]
    for own, mesh in zip(model.meshes, meshes):
        if re.search("cushion|seat", names[own.node], re.IGNORECASE) and len(mesh.positions):
            low, high = mesh.positions.min(0), mesh.positions.max(0)
            found.append((own.node, _CUSHION, np.where((0, 1, 0), high, (low + high) / 2)))
    for node, name, point in found:
        yield Mesh(name, node, np.array([point], np.float32), np.zeros((0, 3), np.uint32), Material(name))


def is_marker(mesh: Mesh) -> bool:
    return not len(mesh.triangles) and len(mesh.positions) == 1


def marked_slots(marks: Sequence[Mesh]) -> dict[str, Slot]:
    """Those that are not seats."""
    slots = {}
    for use, own in itertools.groupby(sorted(marks, key=lambda mark: mark.name), lambda mark: mark.name):
        for number, mark in enumerate(own if use not in (SIT, _CUSHION) else (), 1):
            x, y, z = mark.positions[0].tolist()
            ways_in = ((x, z),) if use in _ON_THE_FLOOR else ()
            slots[f"{use}_{number}"] = Slot.model_construct(use=use, at=(x, y, z), ways_in=ways_in)
    return slots


@dataclass(frozen=True)
class _SeatRow:
    at: Vec3  # its middle, under the hip joints
    facing: float  # degrees
    width: float
    is_deep: bool = False

    def nearest(self, point: Array, ahead: float = 0.0) -> Array:
        """The point (3,) of the line through its sitters' hips, or of one `ahead` of that."""
        turn = math.radians(self.facing)
        aside = np.clip(vec.turn(point - self.at, -turn)[0], -self.width / 2, self.width / 2)
        return np.asarray(vec.turn((aside, 0.0, ahead), turn) + self.at)


def find_seats(voxels: Voxels, middle: Vec3, marks: Sequence[Mesh], like: Slot) -> list[Slot]:
    """For a model whose front is +Z, and whose largest level part is sat on at `middle`."""

    def seat(at: Vec3 | Array, facing: float, width: float | None = None) -> Slot:
        own = {"at": vec.as_tuple(at), "facing": facing or None, "width": width, "pull": like.pull, "joint": like.joint}
        return Slot.model_construct(use=SIT, **own)  # type: ignore[arg-type]

    rows = _rows(voxels, middle[1]) or [_SeatRow(middle, 0.0, 0.0)]
    if named := _named_places(rows, marks):
        return [seat(at, facing) for at, facing in named]
    found = [seat(row.at, row.facing, row.width) for row in rows]
    return found if sum(slot.users for slot in found) > 1 else [seat(middle, 0.0)]


def row_headings(voxels: Voxels) -> list[float]:
    """The ways that a model's rows face, if it has several."""
    middle = find_seat(voxels)
    rows = _rows(voxels, middle[1]) if middle else []
    return [math.radians(row.facing) for row in rows] if len(rows) > 1 else []


def _named_places(rows: Sequence[_SeatRow], marks: Sequence[Mesh]) -> list[tuple[Array, float]]:
    """Where empties say; or else one on each cushion, if there are several and each is wide enough."""
    empties, cushions = [], []
    for mark in sorted(marks, key=lambda mark: mark.positions[0].tolist()):
        point = mark.positions[0].astype(float)
        row = min(rows, key=lambda row: math.dist(row.nearest(point), point))
        on_row = row.nearest(point)
        if mark.name == SIT:
            empties.append((np.where((0, 1, 0), on_row, point), row.facing))
        elif mark.name == _CUSHION and abs(point[1] - row.at[1]) < _UNEVEN and math.dist(point, on_row) < _LEGS / 2:
            cushions.append((on_row, row.facing))
    is_roomy = all(math.dist(a, b) >= NARROWEST for (a, _), (b, _) in itertools.combinations(cushions, 2))
    return empties or (cushions if len(cushions) > 1 and is_roomy else [])


def _rows(voxels: Voxels, level: float) -> list[_SeatRow]:
    """The widest first. With no back to say otherwise, people face +Z."""
    heights = np.where(voxels.solid, voxels.high[..., 1], 0.0)
    heights = np.where(heights < level + 1.0, heights, 0.0).max(1)  # (x, z), under any canopy
    backed = [row for quarter in range(4) for row in _rows_facing(voxels, heights, level, quarter, True)]
    rows = [row for row in backed or _rows_facing(voxels, heights, level, 0, False) if row.width >= _LEAST_ROW]
    ways = {row.facing for row in rows if not row.is_deep}
    rows = [row for row in rows if not row.is_deep or ways == {row.facing}]
    trimmed = (_clear_of(row, rows) for row in rows)
    return sorted((row for row in trimmed if row.width >= _LEAST_ROW), key=lambda row: -round(row.width, 2))


def _rows_facing(voxels: Voxels, heights: Array, level: float, quarter: int, needs_back: bool) -> Iterator[_SeatRow]:
    """Those that face so many quarter turns from +Z."""
    turn, grid = quarter * math.pi / 2, np.rot90(heights, quarter)  # so that sitters look along the second axis
    cells = voxels.cell[::2]
    across, along = cells[::-1] if quarter % 2 else cells
    ends = np.array([voxels.low[voxels.solid].min(0), voxels.high[voxels.solid].max(0)]).T
    left, _, rear = vec.turn(ends, -turn).min(1)
    seats = [
        (column, *found) for column, line in enumerate(grid) if (found := _seat_along(line, level, along, needs_back))
    ]
    runs: list[list[tuple[int, int, int, float]]] = []
    for each in seats:
        last = runs[-1][-1] if runs else None
        is_next = last and (each[0] - last[0] - 1) * across <= _GROOVE and abs(each[2] - last[2]) * along <= 2 * _UNEVEN
        if last and is_next and grid[last[0] + 1 : each[0], each[2] - 2].max(initial=0.0) < level + _UNEVEN:
            runs[-1].append(each)
        else:
            runs.append([each])
    for run in runs:
        first, past, (_, back, front, top) = run[0][0], run[-1][0] + 1, np.median(run, 0).tolist()
        at = left + (first + past) / 2 * across, top, seat_depth(rear + back * along, rear + front * along)
        # The cell that it shares with an arm is half its own, on average.
        width = (past - first + ((first > 0) + (past < len(grid))) / 2) * across
        yield _SeatRow(
            vec.as_tuple(vec.turn(at, turn)), 90.0 * quarter, float(width), (front - back) * along > _DEEPEST
        )


def _seat_along(line: Array, level: float, cell: float, needs_back: bool) -> tuple[int, int, float] | None:
    """In heights from back to front: the seat's first cell, the one past its last, and its height."""
    level_cells = np.flatnonzero(np.abs(line - level) <= _UNEVEN)
    stretches = np.split(level_cells, np.flatnonzero((np.diff(level_cells) - 1) * cell > _GROOVE) + 1)
    own = max(stretches, key=len)
    if not len(own) or (own[-1] + 1 - own[0]) * cell < _SHALLOWEST:
        return None
    back, front = int(own[0]), int(own[-1]) + 1
    ahead, behind = line[front : front + round(_LEGS / cell)], line[max(back - round(_BACK[1] / cell), 0) : back]
    if ahead.max(initial=0.0) > level or (needs_back and behind.max(initial=0.0) < level + _BACK[0]):
        return None
    return back, front, float(np.median(line[own]))


def _clear_of(row: _SeatRow, others: Sequence[_SeatRow]) -> _SeatRow:
    """Without its ends that lie in a corner with another row."""
    turn, crossing = math.radians(row.facing), [other for other in others if (other.facing - row.facing) % 180]
    ends = (vec.turn((side * row.width / 2, 0.0, _LEGS), turn) + row.at for side in (-1, 1))
    first, last = (_CORNER * any(math.dist(x.nearest(end, _LEGS), end) < _LEGS for x in crossing) for end in ends)
    middle = vec.turn(((first - last) / 2, 0.0, 0.0), turn) + row.at
    return replace(row, at=vec.as_tuple(middle), width=row.width - first - last)
