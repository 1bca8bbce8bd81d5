"""Accessors as arrays."""

from __future__ import annotations

import operator

import numpy as np

from animatricks.core.maths import Array
from animatricks.formats.gltf.document import Document, Json
from animatricks.formats.limits import LARGEST

COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


def read_floats(document: Document, index: int, *widths: int) -> Array:
    """(count, width) float32, all finite; the width must be one of `widths`."""
    stored = _read(document, index, widths)
    if not (np.abs(stored) < LARGEST).all():
        raise document.error(f"accessors[{index}] holds numbers that are not finite (NaN or infinity), or enormous")
    values = stored.astype(np.float32)
    if stored.dtype.kind != "f" and document.item("accessors", index).get("normalized"):
        return np.asarray(np.maximum(values / np.float32(np.iinfo(stored.dtype).max), -1))
    return values


def read_integers(document: Document, index: int, width: int) -> Array:
    """(count, width) int32. Some exporters store joint numbers as floats."""
    stored = _read(document, index, (width,))
    if not ((stored >= 0) & (stored <= np.iinfo(np.int32).max)).all():
        raise document.error(f"accessors[{index}] holds numbers that cannot be indices")
    return stored.astype(np.int32)


def _read(document: Document, index: int, widths: tuple[int, ...]) -> Array:
    spec = document.item("accessors", index)
    width, count = WIDTHS.get(spec["type"], 0), spec["count"]
    if width not in widths:
        raise document.error(f"accessors[{index}] is {spec['type']} where {widths[0]} components are needed")
    dtype = _dtype(document, spec)
    if index in document.held:
        return document.held[index].reshape(count, width)
    stored = _rows(document, spec, dtype, count, width) if "bufferView" in spec else None
    document.reserve(4 * width * operator.index(count))
    values = np.zeros((count, width), dtype) if stored is None else stored
    if sparse := spec.get("sparse"):
        rows = _rows(document, sparse["indices"], _dtype(document, sparse["indices"]), sparse["count"], 1)[:, 0]
        values = values.copy()
        values[rows] = _rows(document, sparse["values"], dtype, sparse["count"], width)
    return values


def _dtype(document: Document, spec: Json) -> np.dtype[np.generic]:
    if spec["componentType"] not in COMPONENTS:
        raise document.error(f"an accessor has the unknown component type {spec['componentType']}")
    return np.dtype(COMPONENTS[spec["componentType"]])


def _rows(document: Document, spec: Json, dtype: np.dtype[np.generic], count: int, width: int) -> Array:
    data, size = document.view(spec["bufferView"]), dtype.itemsize * width
    stride = document.item("bufferViews", spec["bufferView"]).get("byteStride") or size
    start = spec.get("byteOffset", 0)
    if min(start, count) < 0 or stride < size or start + stride * (count - 1) + size > len(data):
        raise document.error(f"an accessor of {count} elements does not fit in bufferViews[{spec['bufferView']}]")
    return np.ndarray((count, width), dtype, data, start, (stride, dtype.itemsize))
