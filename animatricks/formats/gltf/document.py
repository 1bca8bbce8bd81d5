"""A glTF file's JSON and the bytes that it refers to."""

from __future__ import annotations

import base64
import codecs
import json
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import unquote, unquote_to_bytes

import numpy as np

from animatricks.core.errors import InputError, Source, needing
from animatricks.core.files import read_bytes
from animatricks.core.maths import Array
from animatricks.formats.limits import check_size
from animatricks.formats.references import locate

Json = dict[str, Any]

MAGIC, JSON_CHUNK, BINARY_CHUNK = b"glTF", b"JSON", b"BIN\0"
EXPORT_AGAIN = "Export it again as glTF 2.0."

_MOST_KEPT = 50_000_000  # bytes of JSON
MESHOPT = ("EXT_meshopt_compression", "KHR_meshopt_compression")


def is_gltf(data: bytes) -> bool:
    return data.startswith(MAGIC) or data[:1024].removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"{")


@lru_cache(maxsize=1)
def _loads(text: bytes) -> Any:
    """A file of many animations is opened once for each."""
    return json.loads(text.decode("utf-8-sig", "replace"))


class Document:
    """Buffers are loaded when first used, so that reading names alone stays cheap."""

    def __init__(self, path: Path, data: bytes) -> None:
        self.path = path
        self._buffers: dict[int, memoryview] = {}
        self._views: dict[int, memoryview] = {}
        self._decoded = 0
        self.held: dict[int, Array] = {}  # by accessor
        text, self._binary = self._chunks(data) if data.startswith(MAGIC) else (data, None)
        self.json = self._parse(text)
        check_size("nodes", len(self.json.get("nodes", [])), path)

    def error(self, cause: str, remedy: str = EXPORT_AGAIN) -> InputError:
        return InputError(cause, remedy, Source(str(self.path)))

    def item(self, kind: str, index: object) -> Json:
        """An entry of one of the top-level lists, such as "nodes"."""
        entries = self.json.get(kind, [])
        if type(index) is not int or not 0 <= index < len(entries):
            raise self.error(f"it refers to {kind}[{index}], and has {len(entries)} {kind}")
        entry: Json = entries[index]
        return entry

    @property
    def scene(self) -> Json:
        return self.item("scenes", self.json.get("scene", 0)) if self.json.get("scenes") else {}

    def reserve(self, size: int) -> None:
        """Count bytes that are about to be made, which a small file can ask for many times over."""
        self._decoded += max(size, 0)
        check_size("bytes once decoded", self._decoded, self.path)

    def view(self, index: int) -> memoryview:
        if index not in self._views:
            spec = self.item("bufferViews", index)
            packed = next(filter(None, map(spec.get("extensions", {}).get, MESHOPT)), None)
            self._views[index] = self._unpacked(packed) if packed else self._slice(spec, f"bufferViews[{index}]")
        return self._views[index]

    def hold(self, like: Json, rows: Array) -> int:
        """A new accessor of the same type as `like`, for rows (count, width) that were decoded."""
        self.held[len(self.json["accessors"])] = rows
        self.json["accessors"].append(like | {"count": len(rows)})
        return len(self.json["accessors"]) - 1

    def fetch(self, uri: str) -> bytes:
        """What a URI stands for: its own data, or a file."""
        if not uri.startswith("data:"):
            data = read_bytes(self.locate(uri), Source(str(self.path)))
            self.reserve(len(data))
            return data
        header, _, payload = uri.partition(",")
        return base64.b64decode(payload + "==") if header.endswith(";base64") else unquote_to_bytes(payload)

    def locate(self, uri: str) -> Path:
        return locate(self.path, unquote(uri))

    def _slice(self, spec: Json, label: str) -> memoryview:
        buffer, start, length = self._buffer(spec["buffer"]), spec.get("byteOffset", 0), spec["byteLength"]
        if not 0 <= start <= start + length <= len(buffer):
            raise self.error(f"{label} needs {start + length} bytes, and its buffer has {len(buffer)}")
        return buffer[start : start + length]

    def _unpacked(self, spec: Json) -> memoryview:
        with needing("meshopt", "reading its buffers", "Export it without compression", Source(str(self.path))):
            import meshopt

        count, stride = spec["count"], spec["byteStride"]
        if not (type(count) is type(stride) is int and count > 0 and 0 < stride <= 256):
            raise self.error(f"a meshopt buffer has {count} elements of {stride} bytes")
        self.reserve(count * stride)
        packed = bytes(self._slice(spec, "a meshopt buffer"))
        try:
            rows = meshopt.decode_gltf_buffer(packed, count, stride, spec["mode"], spec.get("filter", "NONE"))
        except (RuntimeError, ValueError) as error:
            raise self.error(f"its meshopt data is damaged: {error}") from None
        return memoryview(rows.tobytes())

    def _buffer(self, index: int) -> memoryview:
        if index not in self._buffers:
            spec = self.item("buffers", index)
            if "uri" in spec:
                self._buffers[index] = memoryview(self.fetch(spec["uri"]))
            elif index == 0 and self._binary is not None:
                self._buffers[index] = self._binary
            else:
                raise self.error(f"buffers[{index}] has no data")
        return self._buffers[index]

    def _chunks(self, data: bytes) -> tuple[bytes, memoryview | None]:
        cut_short = self.error(f"the file is cut short at {len(data)} bytes", "Copy or export it again.")
        if len(data) < 20:
            raise cut_short
        version, total = struct.unpack_from("<II", data, 4)
        if version != 2:
            raise self.error(f"it is glTF {version}, not 2")
        if total > len(data):
            raise cut_short
        chunks: dict[bytes, memoryview] = {}
        start = 20
        while start <= total:
            length, kind = struct.unpack_from("<I4s", data, start - 8)
            if start + length > len(data):
                raise cut_short
            chunks.setdefault(kind, memoryview(data)[start : start + length])
            start += length + 8
        if JSON_CHUNK not in chunks:
            raise self.error("it has no JSON chunk")
        return bytes(chunks[JSON_CHUNK]).rstrip(b"\0"), chunks.get(BINARY_CHUNK)

    def _parse(self, text: bytes) -> Json:
        try:
            # Decoding Draco adds to the JSON, so that cannot be shared.
            parsed = (_loads.__wrapped__ if b"_draco_" in text or len(text) > _MOST_KEPT else _loads)(text)
        except json.JSONDecodeError as error:
            source = Source(str(self.path), error.lineno, error.colno)
            raise InputError(f"its JSON is broken: {error.msg}", EXPORT_AGAIN, source) from None
        if not isinstance(parsed, dict) or not isinstance(parsed.get("asset"), dict):
            raise self.error("this is JSON, but not glTF", "Name a .glb, .gltf or .vrm file.")
        if not (version := str(parsed["asset"].get("version", "2.0"))).startswith("2"):
            raise self.error(f"it is glTF {version}, not 2")
        return parsed


def extra(entry: Json, key: str) -> Any:
    """A value in `extras`, which may legally be something other than an object."""
    extras = entry.get("extras")
    return extras.get(key) if isinstance(extras, dict) else None


@contextmanager
def opened(path: Path, data: bytes) -> Iterator[Document]:
    """The document, for a block in which a missing or mistyped property is reported as the file's fault."""
    try:
        with np.errstate(all="ignore"):  # what is not finite is refused by name
            yield Document(path, data)
    except KeyError as error:
        raise InputError(f"this glTF lacks the property {error}", EXPORT_AGAIN, Source(str(path))) from error
    except (AttributeError, IndexError, OverflowError, RuntimeError, TypeError, ValueError) as error:
        raise InputError(f"this glTF is malformed: {error}", EXPORT_AGAIN, Source(str(path))) from error
