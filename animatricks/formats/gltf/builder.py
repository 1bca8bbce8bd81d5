"""A glTF file under construction, which stores equal things once."""

from __future__ import annotations

import json
import struct
from urllib.parse import quote

import numpy as np

from animatricks.core import files
from animatricks.core.maths import Array
from animatricks.formats.gltf.accessors import COMPONENTS, WIDTHS
from animatricks.formats.gltf.document import BINARY_CHUNK, JSON_CHUNK, MAGIC, Json

VERTICES, INDICES = 34962, 34963  # bufferView targets

_COMPONENT_TYPES = {np.dtype(dtype): code for code, dtype in COMPONENTS.items()}
_TYPES = {width: name for name, width in WIDTHS.items()}


class GltfBuilder:
    def __init__(self, *, sparse: bool = True) -> None:
        self._sparse = sparse
        self.json: Json = {"asset": {"version": "2.0", "generator": "animatricks"}}
        self._chunks: list[bytes] = []  # of the buffer, which are copied only once, into the file
        self._length = 0
        self._offsets: dict[int, tuple[Array, int]] = {}
        self._shared: dict[tuple[str, str], int] = {}
        self._views: dict[tuple[bytes, int | None, int | None], int] = {}

    def add(self, kind: str, entry: Json) -> int:
        """Append to one of the top-level lists."""
        self.json.setdefault(kind, []).append(entry)
        return len(self.json[kind]) - 1

    def share(self, kind: str, entry: Json) -> int:
        """The index of an equal entry, which is added if there is none."""
        key = kind, json.dumps(entry)
        if key not in self._shared:
            self._shared[key] = self.add(kind, entry)
        return self._shared[key]

    def add_node(self, node: Json, parent: int | None = None) -> int:
        index = self.add("nodes", node)
        if parent is not None:
            self.json["nodes"][parent].setdefault("children", []).append(index)
        return index

    def use(self, extension: str, *, required: bool = False) -> None:
        for key in ("extensionsUsed", "extensionsRequired")[: 1 + required]:
            self.json[key] = sorted({*self.json.get(key, []), extension})

    def view(self, data: bytes, target: int | None = None, stride: int | None = None) -> int:
        key = data, target, stride
        if key not in self._views:
            view = {"buffer": 0, "byteOffset": self._length, "byteLength": len(data)}
            view |= {name: value for name, value in (("target", target), ("byteStride", stride)) if value}
            self._views[key] = self.add("bufferViews", view)
            padding = bytes(-len(data) % 4)
            self._chunks += data, padding
            self._length += len(data) + len(padding)
        return self._views[key]

    def accessor(self, rows: Array, target: int | None = None, *, bounds: bool = False) -> int:
        """`rows` is (count, width): unsigned integers, or floats, which are stored as float32."""
        rows = _stored(rows)
        stride = rows[0].nbytes if target == VERTICES else None  # obligatory once two accessors share the view
        return self.share("accessors", {"bufferView": self.view(rows.tobytes(), target, stride), **_spec(rows, bounds)})

    def offsets_accessor(self, rows: Array) -> int:
        """A morph target (V, 3): sparse when it leaves most vertices alone."""
        if id(rows) not in self._offsets:  # a crowd's figures share their arrays, and most targets are one blank
            self._offsets[id(rows)] = rows, self._sparse_accessor(_stored(rows))
        return self._offsets[id(rows)][1]

    def _sparse_accessor(self, rows: Array) -> int:
        moved = np.flatnonzero(np.abs(rows) @ np.ones(3, np.float32)).astype("<u4")
        if not self._sparse or len(moved) > len(rows) // 2:
            return self.accessor(rows, VERTICES, bounds=True)
        moved = moved if len(moved) else np.zeros(1, "<u4")  # not every reader accepts an accessor with no data
        sparse = {
            "count": len(moved),
            "indices": {"bufferView": self.view(moved.tobytes()), "componentType": _COMPONENT_TYPES[moved.dtype]},
            "values": {"bufferView": self.view(rows[moved].tobytes())},
        }
        return self.share("accessors", {**_spec(rows, bounds=True), "sparse": sparse})

    def gltf(self, binary_name: str) -> tuple[bytes, bytes]:
        binary = files.sealed(b"".join(self._chunks))  # in bytes that no view uses
        document = self.json | {"buffers": [{"byteLength": len(binary), "uri": quote(binary_name)}]}
        return json.dumps(document, indent=1, allow_nan=False).encode(), binary

    def glb(self) -> bytes:
        document = self.json | {"buffers": [{"byteLength": self._length}]}
        text = json.dumps(document, separators=(",", ":"), allow_nan=False).encode()
        text += b" " * (-len(text) % 4)
        header = struct.pack("<4sIII4s", MAGIC, 2, 28 + len(text) + self._length, len(text), JSON_CHUNK)
        return b"".join((header, text, struct.pack("<I4s", self._length, BINARY_CHUNK), *self._chunks))


def _stored(rows: Array) -> Array:
    return np.ascontiguousarray(rows, rows.dtype.newbyteorder("<") if rows.dtype.kind == "u" else "<f4")


def _spec(rows: Array, bounds: bool) -> Json:
    spec = {"componentType": _COMPONENT_TYPES[rows.dtype], "count": len(rows), "type": _TYPES[rows.shape[1]]}
    return spec | ({"min": [x.min().item() for x in rows.T], "max": [x.max().item() for x in rows.T]} if bounds else {})
