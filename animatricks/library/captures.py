"""A studio's takes as its library stores them: one zip of NumPy arrays, with a header in JSON."""

from __future__ import annotations

import io
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, Field, ValidationError

from animatricks.core.errors import InputError, Source
from animatricks.core.files import read_bytes
from animatricks.core.limits import MOST_DATA
from animatricks.core.model.body import BIPED
from animatricks.core.model.capture import KINDS, LANDMARKS, MANNERS, Capture

_UNIT = 1 / 2000  # of a radian or a leg: 0.03° and 0.4 mm. Sixteen bits then reach 16 legs a second
_HEADER = "header.json"


class _Entry(BaseModel):
    name: str
    actor: str
    kind: str
    manner: str
    sore: Literal["", "left", "right"]
    feminine: float = Field(ge=0, le=1)
    looped: bool
    roles: tuple[str, ...]


class _Header(BaseModel):
    format: Literal[1]
    credits: tuple[str, ...]
    takes: tuple[_Entry, ...]


def _shapes(roles: int) -> dict[str, tuple[int, ...]]:
    """Of a Capture's arrays, without time, in the order of a stored table's rows."""
    small = {"shift": (3,), "velocity": (3,), "seated": (), "down": (2,), "pivoting": (2,)}
    return {"turns": (3, roles), **small, "places": (3, len(LANDMARKS))}


def captures_file(captures: Sequence[Capture], credits: Sequence[str]) -> bytes:
    """Each take is a table (rows, T) of 16-bit changes from frame to frame, which compress well."""
    entries = tuple(_Entry(**{name: getattr(each, name) for name in _Entry.model_fields}) for each in captures)
    members = {_HEADER: _Header(format=1, credits=tuple(credits), takes=entries).model_dump_json(indent=1).encode()}
    for number, capture in enumerate(captures):
        rows = [getattr(capture, name).reshape(-1, capture.frames) for name in _shapes(len(capture.roles))]
        whole = np.round(np.concatenate(rows) / _UNIT).clip(-32767, 32767).astype("<i2")
        np.save(table := io.BytesIO(), np.diff(whole, prepend=np.int16(0)))
        members[f"{number}.npy"] = table.getvalue()
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, contents in members.items():
            (member := zipfile.ZipInfo(name)).create_system = 3  # with no date, the same bytes on any system
            archive.writestr(member, contents, zipfile.ZIP_DEFLATED)
    return data.getvalue()


def read_captures(path: Path) -> list[Capture]:
    data, source = read_bytes(path), Source(str(path))
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MOST_DATA:
                raise ValueError
            header = _Header.model_validate_json(archive.read(_HEADER))
            return [_capture(entry, archive.read(f"{number}.npy")) for number, entry in enumerate(header.takes)]
    except ValidationError as error:
        if (first := error.errors()[0])["loc"] == ("format",) and first["type"] == "literal_error":
            raise InputError(f"these takes are in format {first['input']}", "Upgrade animatricks.", source) from None
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, MemoryError, RuntimeError, ValueError):
        pass
    remedy = "Write it again with `animatricks catalogue learn`, or delete it to use the fitted models."
    raise InputError("this file of takes is damaged", remedy, source)


def _capture(entry: _Entry, stored: bytes) -> Capture:
    table, shapes = np.load(io.BytesIO(stored), allow_pickle=False), _shapes(len(entry.roles))
    sizes = [int(np.prod(shape)) for shape in shapes.values()]
    is_known = entry.kind in KINDS and entry.manner in ("", *MANNERS) and entry.roles[:1] == ("hips",)
    is_person = set(BIPED.required) <= set(entry.roles) <= BIPED.parents.keys()
    if not (is_known and is_person and table.ndim == 2 and table.shape[0] == sum(sizes) and table.shape[1] > 1):
        raise ValueError
    rows = np.split(table.cumsum(1, dtype=np.int16) * np.float32(_UNIT), np.cumsum(sizes)[:-1])
    arrays: dict[str, Any] = {name: own.reshape(*shape, -1) for (name, shape), own in zip(shapes.items(), rows)}
    return Capture(**entry.model_dump(), **arrays)


def stacked_captures(paths: Sequence[Path]) -> tuple[Capture, ...]:
    """Of libraries in order. A later one's takes override those of the same kind and manner."""
    kept: list[Capture] = []
    for path in paths:
        own = read_captures(path)
        overridden = {(each.kind, each.manner) for each in own}
        kept = [each for each in kept if (each.kind, each.manner) not in overridden] + own
    return tuple(kept)
