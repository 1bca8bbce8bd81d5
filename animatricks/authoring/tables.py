"""Tables of numbers over time, as people save them."""

from __future__ import annotations

import csv
import math
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from animatricks.core import files
from animatricks.core.errors import InputError, Source, warn
from animatricks.core.limits import MOST_DATA
from animatricks.core.maths import Array

_NUMBER = re.compile(r"[+-]?(\d{1,30}([.,]\d*)?|[.,]\d+)(e[+-]?\d{1,2})?", re.IGNORECASE)
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d?[.,]\d{3}")
_NO_VALUE = frozenset(("", "-", "–", "—", "?", "na", "n/a", "#n/a", "nan", "null", "none"))
_UNIT = re.compile(
    r"[(\[]?(-|°|%|#|deg|degrees?|rad|radians?|s|sec|seconds?|ms|frames?|mm|cm|m|px)[)\]]?", re.IGNORECASE
)
_FRAME_WORDS = frozenset(("frame", "frames", "sample", "index", "row", "no", "nr", "n", "#"))
_TIME_WORDS = frozenset(("time", "timestamp", "t", "s", "sec", "seconds", "ms", "milliseconds"))
_CYCLE_WORDS = frozenset(("%", "percent", "cycle", "gait", "phase"))
_FEWEST_ROWS = 4
_MOST_MISSING = 0.5


@dataclass(frozen=True, eq=False)
class Table:
    path: Path
    frames: Array  # (T,) rising from 0 at the first row
    columns: dict[str, Array]  # (T,), NaN where a cell is empty; without the frame and time columns
    rate: float | None  # frames a second, when there is a time column
    unread: dict[str, InputError]  # why each column that holds something is left out

    @property
    def source(self) -> Source:
        return Source(str(self.path))


@dataclass(frozen=True)
class _Row:
    source: Source
    cells: tuple[str, ...]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def is_data(self) -> bool:
        numbers = sum(_number(cell) is not None for cell in self.cells)
        return numbers > 0 and 3 * numbers >= sum(cell.casefold() not in _NO_VALUE for cell in self.cells)


def words(name: str) -> list[str]:
    """Of a column's name, in lower case: `LKnee_x (mm)` is l, knee, x, mm."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", name)
    return re.findall(r"[^\W_]+|[%#°]", spaced.casefold())


def read_table(path: Path) -> Table:
    """Rows that are left out or filled in are warned of; what could be read in two ways is refused."""
    source = Source(str(path))
    names, rows = _header_and_body(_rows(path), source)
    lines = [row.source for row in rows]
    columns: dict[str, Array] = {}
    unread: dict[str, InputError] = {}
    for index, name in enumerate(names):
        cells = [row.cells[index] if index < len(row.cells) else "" for row in rows]
        if (values := _column(name, cells, lines)) is None:
            unread |= {name: _why_unread(name, cells, lines)} if any(cells) else {}
            continue
        if name in columns:
            raise InputError(f"two columns are named '{name}'", "Rename one.", source)
        columns[name] = values
    clocks = {name: kind for name in columns if (kind := _clock_kind(name, columns))}
    if len(clocks) == len(columns):
        raise InputError("the table has no column of angles or positions", "Give a column for each joint.", source)

    values = np.stack([each for name, each in columns.items() if name not in clocks])
    timed = np.isfinite([columns[name] for name in clocks] or np.zeros((1, len(rows)))).all(0)
    kept = np.asarray(timed & np.isfinite(values).any(0))
    _warn_of("left out as broken", lines, ~kept)
    _warn_of("empty cells are filled in from the rows around them", lines, kept & np.isnan(values).any(0))
    if np.isfinite(values[:, kept]).sum(1).min() < _FEWEST_ROWS:
        raise InputError("so few rows are less than one stride", "Give a row for each frame of a stride.", source)
    for name in clocks:
        _check_rising(name, columns[name][kept], [line for line, keep in zip(lines, kept) if keep])
    frames, rate = _timing(clocks, {name: columns[name][kept] for name in clocks}, np.flatnonzero(kept))
    joints = {name: each[kept] for name, each in columns.items() if name not in clocks}
    return Table(path, frames, joints, rate, unread)


def _number(cell: str) -> float | None:
    text = (
        unicodedata.normalize("NFKC", cell)
        .replace("−", "-")
        .removeprefix("'")
        .removesuffix("°")
        .removesuffix("%")
        .strip()
    )
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def _rows(path: Path) -> list[_Row]:
    """Split at whichever separator gives the most numbers in rows of one width. Empty rows are dropped."""
    lines = [
        (number, line)
        for number, line in enumerate(files.read_typed(path, most=MOST_DATA).split("\n"), 1)
        if line.strip()
    ]

    def split(line: str, separator: str) -> tuple[str, ...]:
        text = " ".join(line.split()) if separator == " " else line
        try:
            return tuple(cell.strip() for cell in next(csv.reader([text], delimiter=separator, skipinitialspace=True)))
        except csv.Error:
            return (line,)

    def merit(separator: str) -> tuple[bool, int]:
        sample = [split(line, separator) for _, line in lines[:200]]
        numeric = [cells for cells in sample if sum(_number(cell) is not None for cell in cells) > 1]
        # A comma may be a decimal mark, so it separates only if the names are separated by it too.
        named = [cells for cells in sample if all(_number(cell) is None for cell in cells)]
        plausible = separator != "," or not named or any(len(cells) > 1 for cells in named)
        return plausible and 2 * len(numeric) >= len(sample) - len(named) > 0, -"\t;|, ".index(separator)

    separator = max("\t;|, ", key=merit)
    rows = [_Row(Source(str(path), number), split(line, separator)) for number, line in lines]
    return [row for row in rows if row.filled]


def _header_and_body(rows: list[_Row], source: Source) -> tuple[list[str], list[_Row]]:
    data = [row for row in rows if row.is_data]
    if not data:
        remedy = "Give a BVH or glTF clip, or a table with commas, semicolons or tabs between its columns."
        raise InputError("there are no rows of numbers here", remedy, source)
    width = Counter(len(row.cells) for row in data).most_common(1)[0][0]
    usual = Counter(len(row.filled) for row in data).most_common(1)[0][0]

    def is_wide(row: _Row) -> bool:
        return 2 * len(row.filled) > usual

    def has_values(row: _Row) -> bool:  # unlike a note above the header, such as "Rate, 24"
        return row.is_data and 2 * sum(_number(cell) is not None for cell in row.cells) > usual

    first = next((index for index, row in enumerate(rows) if has_values(row)), rows.index(data[0]))
    above = [row for row in rows[:first] if not row.is_data and (is_wide(row) or len(row.filled) > 1)]
    units = above.pop() if len(above) > 1 and all(_UNIT.fullmatch(cell) for cell in above[-1].filled) else None
    header = above[-1] if above else None
    names = list(header.cells) if header else [""] * width
    if header:
        first = rows.index(units or header) + 1
    if units:
        names = [
            f"{name} ({unit.strip('()[]')})" if unit.strip("-") else name
            for name, unit in zip(names, units.cells + ("",) * width)
        ]
    body = _body(rows[first:], header, len(names), width)
    return [name or f"column {index}" for index, name in enumerate(names, 1)], body


def _body(rows: list[_Row], header: _Row | None, named: int, width: int) -> list[_Row]:
    """Without notes and totals. A short row keeps its place but not its cells, which might be of any column."""
    numbered = sum(_number(row.cells[0]) is not None for row in rows) > len(rows) / 2
    last = max(
        (index for index, row in enumerate(rows) if row.is_data and not (numbered and row.cells[0][:1].isalpha())),
        default=-1,
    )
    body = []
    for index, row in enumerate(rows):
        if header and row.cells == header.cells:
            continue
        if index > last or (not row.is_data and len(row.filled) == 1 and named > 1):
            warn(f"left out, since it is not a row of the table: {' '.join(row.filled)[:60]}", row.source)
        elif any(row.cells[named:]):
            remedy = "Name every column. With decimal commas, put semicolons or tabs between the columns."
            raise InputError(f"this row has {len(row.filled)} cells, but there are {named} columns", remedy, row.source)
        else:
            body.append(row if len(row.cells) >= min(width, named) else _Row(row.source, ()))
    return body


def _column(name: str, cells: list[str], lines: list[Source]) -> Array | None:
    """None for a column of text, or an empty one."""
    numbers = [_number(cell) for cell in cells]
    known = [number for number in numbers if number is not None]
    if len(known) <= _MOST_MISSING * len(cells):
        return None
    largest = max(map(abs, known))
    for cell, number, line in zip(cells, numbers, lines):
        if number is None and cell.casefold() not in _NO_VALUE:
            raise InputError(f"'{cell}' under '{name}' is not a number", "Write it as 1234.5, or leave it empty.", line)
    grouped = [index for index, cell in enumerate(cells) if _MAYBE_THOUSANDS.fullmatch(cell)]
    if grouped and largest > 500 and not any(100 > abs(each) > 0 for each in _beside(grouped, numbers)):
        cause = f"'{cells[grouped[0]]}' under '{name}' seems to have a thousands separator"
        raise InputError(cause, "Save the numbers without one.", lines[grouped[0]])
    return np.array([math.nan if number is None else number for number in numbers])


def _why_unread(name: str, cells: list[str], lines: list[Source]) -> InputError:
    text = (x for x in zip(cells, lines) if _number(x[0]) is None and x[0].casefold() not in _NO_VALUE)
    cell, line = next(text, ("", Source(lines[0].file)))
    cause = f"most cells under '{name}' are " + (f"not numbers, such as '{cell}'" if cell else "empty")
    return InputError(cause, "Give a plain number in most rows, or delete the column.", line)


def _beside(indices: list[int], numbers: list[float | None]) -> list[float]:
    """The numbers in the rows next to those rows."""
    near = {index + step for index in indices for step in (-1, 1)} - set(indices)
    return [number for index, number in enumerate(numbers) if index in near and number is not None]


def _clock_kind(name: str, columns: dict[str, Array]) -> str | None:
    """Whether the column counts `frames`, `seconds`, `milliseconds` or other `steps`, and so is no joint."""
    said = set(words(name))
    leading = next(iter(words(name)), "")
    if leading in _TIME_WORDS or "time" in said:
        return "milliseconds" if said & {"ms", "milliseconds"} else "seconds"
    if leading in _FRAME_WORDS and (len(said) == 1 or leading.startswith(("frame", "sample")) or "frame" in said):
        return "frames"
    # Under any other name, and in any language, a clock gives itself away by rising evenly.
    steps = np.diff(columns[name][np.isfinite(columns[name])])
    could_be = said & _CYCLE_WORDS or (name == next(iter(columns)) and not said & {"x", "y", "z"})
    if could_be and len(steps) and steps.min() > 0 and np.percentile(steps, 80) <= 1.3 * steps.min():
        return "steps"
    return None


def _check_rising(name: str, values: Array, lines: list[Source]) -> None:
    if len(back := np.flatnonzero(np.diff(values) <= 0)):
        cause = f"'{name}' goes from {values[back[0]]:g} to {values[back[0] + 1]:g}"
        raise InputError(cause, "Give one take, with each frame once and in order.", lines[back[0] + 1])


def _timing(kinds: dict[str, str], clocks: dict[str, Array], rows: Array) -> tuple[Array, float | None]:
    """Each row's frame, and the frames in a second."""
    by_kind = {kind: clocks[name] - clocks[name][0] for name, kind in kinds.items()}
    if "frames" in by_kind:
        frames = by_kind["frames"]
    elif by_kind:
        clock = next(iter(by_kind.values()))
        steps = np.diff(clock) / np.median(np.diff(clock))
        frames = np.r_[0, np.maximum(np.round(steps), 1).cumsum()]  # times are usually rounded
        exact = clock * frames[-1] / clock[-1]
        frames = frames if np.abs(frames - exact).max() < 0.35 else exact
    else:
        frames = (rows - rows[0]).astype(float)
    seconds = by_kind["milliseconds"] / 1000 if "milliseconds" in by_kind else by_kind.get("seconds")
    return frames, None if seconds is None else float(frames[-1] / seconds[-1])


def _warn_of(what: str, lines: list[Source], flags: Array) -> None:
    if numbers := [str(line.line) for line, flag in zip(lines, flags) if flag]:
        listed = ", ".join(numbers[:8]) + (f" and {len(numbers) - 8} more" if len(numbers) > 8 else "")
        warn(f"line{'s' * (len(numbers) > 1)} {listed}: {what}", Source(lines[0].file))
