"""A table that describes clips, as people save it: a row a clip, with tabs, commas or semicolons."""

from __future__ import annotations

import csv
import io
import re
from dataclasses import dataclass
from pathlib import Path

from animatricks.authoring.catalogue.words import words_in
from animatricks.core.errors import InputError, Source
from animatricks.core.files import read_bytes, read_typed
from animatricks.core.layout import CLIP_SUFFIXES
from animatricks.core.words import fold

_HEADINGS = {
    "key": ("id", "clip", "file", "filename", "name", "take", "animation", "motion", "path"),
    "about": ("description", "descriptions", "about", "desc", "label", "action", "title", "notes"),
    "licence": ("licence", "license"),
    "source": ("source", "credit", "author"),
}
_SEPARATORS = "\t;,|"
_NOTHING = ("", "unknown", "n/a", "na", "#n/a", "none", "null", "-", "?")
_HEADER_WITHIN = 10  # rows


@dataclass(frozen=True)
class Description:
    about: str = ""
    licence: str = ""
    source: str = ""
    words: tuple[str, ...] = ()  # the cells of any other columns


Descriptions = dict[tuple[str, ...], Description]  # by the words of the row's key


def read_descriptions(path: Path) -> Descriptions:
    source = Source(str(path))
    if read_bytes(path).startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise InputError("this is a spreadsheet in its own format", "Save it as CSV.", source)
    text = re.sub(r"(?i)\A\"?sep=.\"?\n", "\n", read_typed(path))
    rows = max((_rows(text, separator) for separator in _SEPARATORS), key=_merit)
    header = next((index for index, (_, cells) in enumerate(rows[:_HEADER_WITHIN]) if _columns(cells)), -1)
    names = rows[header][1] if header >= 0 else []
    columns = _columns(names) or {"key": 0, "about": 1}
    found: Descriptions = {}
    lines: dict[tuple[str, ...], int] = {}
    for line, cells in rows[header + 1 :]:
        if any(cells[len(names) :]) and names:
            remedy = "Put quotes round a cell that holds the separator, and name every column."
            raise InputError(f"this row has more cells than the {len(names)} columns", remedy, Source(str(path), line))
        own = {name: cells[index] if index < len(cells) else "" for name, index in columns.items()}
        key, others = _key(own.pop("key")), [x for index, x in enumerate(cells) if index not in columns.values()]
        said = {name: cell for name, cell in own.items() if cell.casefold() not in _NOTHING}
        row = Description(**said, words=tuple(cell for cell in others if cell.casefold() not in _NOTHING))
        if not key or cells == names or row == Description():
            continue
        if key in found and found[key] != row:
            cause = f"'{cells[columns['key']]}' is described twice, here and on line {lines[key]}"
            raise InputError(cause, "Delete one row, or tell them apart by folder or file.", Source(str(path), line))
        found[key], lines[key] = row, line
    if not found:
        raise InputError(
            "no row here describes a clip", "Give two columns: a clip's name, and its description.", source
        )
    return found


def describe(table: Descriptions, file: Path, animation: str | None) -> Description | None:
    """By the end of its path, by its animation, or by a number such as `02_01` within its name."""
    folders = [_key(part) for part in file.parts[-4:]]
    paths = [sum(folders[start:], ()) for start in range(len(folders))]
    own = _key(animation or "")
    stem = paths[-1]
    runs = [stem[start : start + size] for size in range(len(stem) - 1, 1, -1) for start in range(len(stem) - size + 1)]
    keys = [*(path + own for path in paths), own, *paths, *(run for run in runs if all(map(str.isdigit, run)))]
    return next((table[key] for key in keys if key in table), None)


def _key(text: str) -> tuple[str, ...]:
    bare = re.sub(rf"(?i)({'|'.join(map(re.escape, CLIP_SUFFIXES))})(?!\w)", "", text)
    return tuple(re.findall(r"\d+|[^\W\d_]+", fold(bare)))


def _rows(text: str, separator: str) -> list[tuple[int, list[str]]]:
    """With their lines. A quote that is never closed is only a character."""
    for quoting in (csv.QUOTE_MINIMAL, csv.QUOTE_NONE):
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True, quoting=quoting)
        try:
            rows = [(reader.line_num, [" ".join(cell.split()) for cell in cells]) for cells in reader]
        except csv.Error:
            continue
        return [(line, cells) for line, cells in rows if sum(map(bool, cells)) > 1]
    return []


def _merit(rows: list[tuple[int, list[str]]]) -> tuple[bool, int]:
    return any(_columns(cells) for _, cells in rows[:_HEADER_WITHIN]), len(rows)


def _columns(cells: list[str]) -> dict[str, int]:
    """Empty unless this row is a header."""
    found: dict[str, int] = {}
    for name in ("about", "licence", "source", "key"):
        fitting = (
            n
            for word in _HEADINGS[name]
            for n, cell in enumerate(cells)
            if word in words_in(cell)[-2:] and len(words_in(cell)) < 4
        )
        if (index := next((index for index in fitting if index not in found.values()), None)) is not None:
            found[name] = index
    if "key" not in found and "about" in found and len(words_in(cells[found["about"]])) == 1:
        found["key"] = next(index for index in range(len(cells) + 1) if index not in found.values())
    return found if "key" in found and len(found) > 1 else {}
