"""A table of shots, as the `shots` key that it stands for."""

from __future__ import annotations

import csv
import io
import re
from pathlib import Path

from animatricks.core.errors import InputError, Source, warn
from animatricks.core.files import read_typed
from animatricks.core.words import fold
from animatricks.library.documents import Key, SourceDocument

_COLUMNS = {  # by the key that each stands for
    "name": ("name", "shot", "shot name", "shot code", "code", "id"),
    "start": ("start", "in"),
    "length": ("length", "duration"),
    "end": ("end", "out"),
    "first_frame": ("first frame",),
    "handles": ("handles", "handle"),
    "pre_roll": ("pre roll", "preroll"),
    "at": ("camera", "camera at"),
    "look_at": ("look at", "camera look at", "target"),
    "lens": ("lens", "focal length"),
}
_KEYS = {title: key for key, titles in _COLUMNS.items() for title in titles}
_TIMES = ("start", "length", "end", "handles", "pre_roll")
_UNITS = dict.fromkeys(("frames", "frame", "fr", "f"), "f") | dict.fromkeys(("seconds", "secs", "sec", "s"), "s")
_TOTALS = ("total", "totals", "sum")

_Row = tuple[Source, list[str]]


def read_shot_table(path: Path, named_at: Source) -> SourceDocument:
    (heading, titles), *rows = _from_heading(read_typed(path, named_at), str(path))
    keys = _checked_keys(titles, heading)
    shots: dict[str, object] = {}
    lines: dict[tuple[Key, ...], int] = {("shots",): heading.line or 1}
    for source, cells in rows:
        if any(cells[len(keys) :]):
            cause = f"this row has {len(cells)} cells, and the heading {len(keys)}"
            raise InputError(cause, "Put a cell that holds commas in quotes.", source)
        entry: dict[str, object] = {
            key: _with_unit(cell, title) for key, title, cell in zip(keys, titles, cells) if key and cell
        }
        name = " ".join(str(entry.pop("name", "")).split())
        if fold(name).rstrip(":") in _TOTALS:
            warn(f"the row '{name}' is left out, as it is no shot", source)
            continue
        if not name or name in shots:
            cause = f"the shot '{name}' is given twice" if name else "this shot has no name"
            raise InputError(cause, "Give each row a name of its own, or delete it.", source)
        camera: dict[str, object] = {key: _place(str(entry.pop(key))) for key in ("at", "look_at") if key in entry}
        camera |= {"lens": str(entry.pop("lens")).replace(",", ".")} if "lens" in entry else {}
        if camera and not camera.keys() >= {"at", "look_at"}:
            raise InputError(f"the camera of '{name}' is not complete", "Fill in both `camera` and `look at`.", source)
        shots[name] = entry | ({"camera": camera} if camera else {})
        for below in ((), ("camera",), *((key,) for key in entry), *(("camera", key) for key in camera)):
            lines["shots", name, *below] = source.line or 1  # so that a message names the column
    if not shots:
        warn("this table has a heading and no shots", heading)
    return SourceDocument(path, {"shots": shots}, lines, {})


def _from_heading(text: str, file: str) -> list[_Row]:
    """The first row that names the columns, by whichever separator, and those below it. Titles may stand above."""
    for separator in ",;\t":
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        try:
            rows = [(Source(file, reader.line_num), [cell.strip() for cell in row]) for row in reader]
        except csv.Error as error:
            raise InputError(
                f"this is not a table: {error}", "Save it as CSV.", Source(file, reader.line_num)
            ) from None
        rows = [(source, cells) for source, cells in rows if any(cells) and not cells[0].startswith("#")]
        for index, (_, cells) in enumerate(rows):
            if "name" in (keys := set(map(_key, cells))) and keys & {"length", "end"}:
                return rows[index:]
    remedy = "Begin with a row such as: shot, start, length, first frame, handles, pre-roll, camera, look at, lens"
    raise InputError("a table of shots needs columns for their names and lengths", remedy, Source(file, 1))


def _key(title: str) -> str | None:
    return _heading(title)[0]


def _heading(title: str) -> tuple[str | None, str]:
    """Its key, and the unit that it gives its column, as `Duration (frames)` and `frame in` do."""
    words = re.findall(r"[^\s_()\[\]-]+", fold(title))
    if key := _KEYS.get(" ".join(words)):
        return key, ""
    key = _KEYS.get(" ".join(word for word in words if word not in _UNITS))
    return (key, next(_UNITS[word] for word in words if word in _UNITS)) if key in _TIMES else (None, "")


def _with_unit(cell: str, title: str) -> str:
    return cell + _heading(title)[1] if re.fullmatch(r"[\d.,]+", cell) else cell


def _checked_keys(titles: list[str], source: Source) -> list[str | None]:
    keys = list(map(_key, titles))
    for index, title in enumerate(titles):  # a table may give one time in two units, or `start frame` beside `start`
        plain = (other for other in titles if _heading(other) == (keys[index], ""))
        if _heading(title)[1] and (any(plain) or keys[index] in keys[:index]):
            keys[index] = None
    if twice := next((title for title, key in zip(titles, keys) if key and keys.count(key) > 1), None):
        raise InputError(f"two columns mean '{twice}'", "Delete or rename one.", source)
    if unknown := [f"'{title}'" for title, key in zip(titles, keys) if title and not key]:
        warn(f"these columns are not read: {', '.join(unknown)}", source)
    return keys


def _place(cell: str) -> str | list[str]:
    """`1 1.6 4`, `[1, 1.6, 4]` and `1 1,6 4` are coordinates; anything else is a name."""
    if not re.fullmatch(r"[-+\d\s.,;()\[\]]+", cell):
        return cell
    spaced = re.split(r"[,;]?\s+|;", cell.strip("()[] "))
    return [part.replace(",", ".") for part in spaced] if len(spaced) > 1 else spaced[0].split(",")
