"""The binary container of FBX 7.4: a tree of named records that hold typed values."""

from __future__ import annotations

import struct
import zlib
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np

from animatricks.formats.fbx import MAGIC

VERSION = 7400
# Autodesk's reader checks that the file's identity, its time and the footer belong together, as these three do.
FILE_ID, CREATED = bytes.fromhex("28b32aebb624ccc2bfc8b02aa92bfcf1"), "1970-01-01 10:00:00:000"
_FOOTER_ID, _END = bytes.fromhex("fabcab09d0c8d466b176fb831cf7267e"), bytes.fromhex("f85a8c6adef5d97eece90ce3758f290b")
_ARRAYS = {np.dtype("i4"): b"i", np.dtype("i8"): b"l", np.dtype("f4"): b"f", np.dtype("f8"): b"d"}
_CLOSE = bytes(13)
_SMALL = 2**17  # bytes
_ALWAYS_CLOSED = ("AnimationStack", "AnimationLayer")


@dataclass
class FbxRecord:
    """An `int` value is stored in 32 bits, and an `np.int64` in 64."""

    name: str
    values: tuple[Any, ...] = ()
    children: list[FbxRecord] = field(default_factory=list)

    def add(self, name: str, *values: Any) -> FbxRecord:
        self.children.append(FbxRecord(name, values))
        return self.children[-1]

    def fields(self, **values: Any) -> FbxRecord:
        self.children += [FbxRecord(name, (value,)) for name, value in values.items()]
        return self

    def properties(self, *rows: tuple[Any, ...]) -> FbxRecord:
        """Each row is a name, a type, a label, flags, and values."""
        self.add("Properties70").children += [FbxRecord("P", row) for row in rows]
        return self


def encode(records: list[FbxRecord]) -> bytes:
    out = bytearray(MAGIC + struct.pack("<I", VERSION))
    for record in records:
        _append(out, record)
    out += _CLOSE + _FOOTER_ID + bytes(4)
    out += bytes(16 - len(out) % 16) + struct.pack("<I", VERSION) + bytes(120) + _END
    return bytes(out)


def _append(out: bytearray, record: FbxRecord) -> None:
    start, values = len(out), b"".join(map(_value, record.values))
    out += struct.pack("<IIIB", 0, len(record.values), len(values), len(record.name)) + record.name.encode() + values
    for child in record.children:
        _append(out, child)
    if record.children or not record.values or record.name in _ALWAYS_CLOSED:
        out += _CLOSE
    struct.pack_into("<I", out, start, len(out))


def _value(value: Any) -> bytes:
    if isinstance(value, np.ndarray):
        data = value.astype(value.dtype.newbyteorder("<")).tobytes()
        packed = _packed_small(data) if len(data) <= _SMALL else _packed(data)
        return _ARRAYS[value.dtype] + struct.pack("<III", value.size, 1, len(packed)) + packed
    if isinstance(value, str | bytes):
        data = value.encode(errors="replace") if isinstance(value, str) else value
        return (b"S" if isinstance(value, str) else b"R") + struct.pack("<I", len(data)) + data
    if isinstance(value, bool):
        return b"C" + (b"T" if value else b"F")
    if isinstance(value, np.int64):
        return b"L" + struct.pack("<q", value)
    return b"I" + struct.pack("<i", value) if isinstance(value, int) else b"D" + struct.pack("<d", value)


def _packed(data: bytes) -> bytes:
    return zlib.compress(data, 1)


_packed_small = lru_cache(maxsize=256)(_packed)  # every curve repeats the key times, and a crowd repeats its indices
