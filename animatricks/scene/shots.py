"""A scene's shots, from its `shots` key or from a table."""

from __future__ import annotations

import csv
import io
import re
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, model_validator

from animatricks.errors import InputError, Source, warn
from animatricks.files import read_text
from animatricks.library.document import Document, Key
from animatricks.library.phrases import fold
from animatricks.library.schema import Entry, Refusal, validated
from animatricks.library.values import quantity
from animatricks.scene.data import ShotCamera, ShotSpec
from animatricks.scene.names import Names
from animatricks.scene.schema import Coordinates, Where

_FRAMES = re.compile(r"(\d+(?:\.0*)?)\s*(?:f|fr|frames?)")
_TIMECODE = re.compile(r"(\d+):([0-5]\d):([0-5]\d):(\d+)")
_LONGEST_HANDLE = 600.0  # seconds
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


class CameraEntry(Entry):
    at: Coordinates
    look_at: Where
    lens: Annotated[float, Field(ge=5, le=1000)] = 35.0

    @model_validator(mode="before")
    @classmethod
    def _millimetres(cls, written: object) -> object:
        if isinstance(written, dict) and isinstance(written.get("at"), list) and len(written["at"]) == 2:
            raise Refusal("a camera needs a height", "Write [x, y, z].", "at")
        if isinstance(written, dict) and isinstance(lens := written.get("lens"), str):
            return written | {"lens": lens.lower().removesuffix("mm")}
        return written


class ShotEntry(Entry):
    start: str | None = None
    length: str | None = None
    end: str | None = None
    first_frame: Annotated[int, Field(ge=0, le=1_000_000)] = 1001
    handles: str = "0"
    pre_roll: str = "0"
    camera: CameraEntry | None = None

    @model_validator(mode="after")
    def _one_length(self) -> Self:
        if (self.length is None) == (self.end is None):
            raise Refusal("a shot needs either a `length` or an `end`", "Write one of them, such as `length: 5s`.")
        return self


class _ShotList(Entry):
    shots: dict[str, ShotEntry] = Field({})


def read_shots(document: Document, fps: float, duration: float | None, names: Names) -> dict[str, ShotSpec]:
    """One with no `start` follows on from the one before."""
    assert isinstance(document.data, dict)
    written = document.data.get("shots")
    if isinstance(written, str):
        document = _table(document.path.parent / written.strip().replace("\\", "/"), document.source("shots"))
    else:
        document = replace(document, data={"shots": written})
    shots: dict[str, ShotSpec] = {}
    follows = 0.0
    for name, entry in validated(_ShotList, document).shots.items():
        if other := next((each for each in shots if fold(each) == fold(name)), None):
            raise InputError(f"the shot '{other}' is given twice", "Rename one.", document.source("shots", name))
        shots[name] = shot = _shot(name, entry, document, fps, follows, names)
        follows = shot.start + shot.length
        if duration is not None and round(follows * fps) > round(duration * fps) + 1:
            cause = f"the shot '{name}' ends at {follows:g} s, and the scene at {duration:g} s"
            raise InputError(cause, "Lengthen the scene. A bare number is seconds: write frames as 120f.", shot.source)
    return shots


def _shot(name: str, entry: ShotEntry, document: Document, fps: float, follows: float, names: Names) -> ShotSpec:
    source = document.source("shots", name)

    def seconds(key: str, bare_frames: bool = False) -> float:
        return _seconds(getattr(entry, key), fps, bare_frames, key, document.source("shots", name, key))

    start = follows if entry.start is None else seconds("start")
    length = seconds("length") if entry.end is None else seconds("end") - start
    handles, pre_roll = seconds("handles", bare_frames=True), seconds("pre_roll", bare_frames=True)
    if round(length * fps) < 1:
        raise InputError(f"the shot '{name}' has no frames", "Give it a `length`, or an `end` after its start.", source)
    if max(handles, pre_roll) > _LONGEST_HANDLE or round((handles + pre_roll) * fps) > entry.first_frame:
        cause = f"the handles and pre-roll of '{name}' would begin before frame 0, or last over ten minutes"
        raise InputError(cause, "Raise its `first_frame`, or shorten them.", source)
    camera = None
    if entry.camera:
        subject, place = entry.camera.look_at, document.source("shots", name, "camera", "look_at")
        if isinstance(subject, str):
            subject = names.resolve(subject, ("agent", "object", "location"), place).name
        elif subject == entry.camera.at:
            raise InputError("the camera looks at the place where it is", "Give another `look_at`.", place)
        camera = ShotCamera(entry.camera.at, subject, entry.camera.lens)
    return ShotSpec(name, start, length, entry.first_frame, handles, pre_roll, camera, source)


def _seconds(written: str, fps: float, bare_frames: bool, key: str, source: Source) -> float:
    text = re.sub(r"(?<=\d),(?=\d)", ".", written.strip().lower())
    if frames := _FRAMES.fullmatch(text + "f" * (bare_frames and text[-1:].isdigit())):
        return float(frames[1]) / fps
    if code := _TIMECODE.fullmatch(text):
        hours, minutes, whole, rest = map(float, code.groups())
        return ((3600 * hours + 60 * minutes + whole) * round(fps) + rest) / fps
    if (value := quantity("duration", text)) is None or value < 0:
        remedy = "Write seconds as 2.5s, frames as 60f, or a timecode as 00:00:02:12."
        raise InputError(f"{key}: expected a time, found '{written}'", remedy, source)
    return value


def _table(path: Path, named_at: Source) -> Document:
    """A row for each shot, as if it had been written in the scene."""
    text = read_text(path, named_at)
    heading = next((line for line in text.split("\n") if line.strip(" ,;\t") and not line.startswith("sep=")), "")
    reader = csv.reader(io.StringIO(text), delimiter=max(",;\t", key=heading.count), skipinitialspace=True)
    try:
        rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader if "".join(row).strip()]
    except csv.Error as error:
        raise InputError(
            f"this is not a table: {error}", "Save it as CSV.", Source(str(path), reader.line_num)
        ) from None
    (first, titles), *rows = [row for row in rows if not row[1][0].startswith(("#", "sep="))] or [(1, [])]
    keys = _keys(titles, Source(str(path), first))
    shots: dict[str, object] = {}
    lines: dict[tuple[Key, ...], int] = {("shots",): first}
    for line, cells in rows:
        if any(cells[len(keys) :]):
            cause = f"this row has {len(cells)} cells, and the heading {len(keys)}"
            raise InputError(cause, "Put a cell that holds commas in quotes.", Source(str(path), line))
        entry: dict[str, object] = {key: cell for key, cell in zip(keys, cells) if key and cell}
        name = str(entry.pop("name", ""))
        if not name or name in shots:
            cause = f"the shot '{name}' is given twice" if name else "this shot has no name"
            raise InputError(cause, "Give each row a name of its own.", Source(str(path), line))
        camera = {key: _place(str(entry.pop(key)), key) for key in ("at", "look_at", "lens") if key in entry}
        shots[name], lines["shots", name] = entry | ({"camera": camera} if camera else {}), line
    return Document(path, {"shots": shots}, lines, {})


def _keys(titles: list[str], source: Source) -> list[str | None]:
    known = {title: key for key, each in _COLUMNS.items() for title in each}
    keys = [known.get(" ".join(re.split(r"[\s_-]+", fold(title)))) for title in titles]
    if "name" not in keys or not {"length", "end"} & set(keys):
        remedy = "Begin with a row such as: shot, start, length, first frame, handles, pre-roll, camera, look at, lens"
        raise InputError("a table of shots needs columns for their names and lengths", remedy, source)
    if twice := next((title for title, key in zip(titles, keys) if key and keys.count(key) > 1), None):
        raise InputError(f"two columns mean '{twice}'", "Delete or rename one.", source)
    if unknown := [f"'{title}'" for title, key in zip(titles, keys) if title and not key]:
        warn(f"these columns are not read: {', '.join(unknown)}", source)
    return keys


def _place(cell: str, key: str) -> str | list[str]:
    """`1 1.6 4`, `[1, 1.6, 4]` and `1 1,6 4` are coordinates; anything else is a name."""
    if key == "lens" or not re.fullmatch(r"[-+\d\s.,;()\[\]]+", cell):
        return cell
    spaced = re.split(r"[,;]?\s+|;", cell.strip("()[] "))
    return [part.replace(",", ".") for part in spaced] if len(spaced) > 1 else spaced[0].split(",")
