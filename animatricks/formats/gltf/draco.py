"""Primitives that Draco has compressed."""

from __future__ import annotations

import numpy as np

from animatricks.core.errors import Source, needing
from animatricks.formats.gltf.document import Document, Json

DRACO = "KHR_draco_mesh_compression"

_DRACO_MESH = 1  # its header's kind of geometry


def decode_draco(document: Document, primitive: Json) -> Json:
    """The primitive, with accessors of its own that hold the decoded values."""
    with needing("DracoPy", "reading Draco", "Export it without compression", Source(str(document.path))):
        import DracoPy

    spec = primitive["extensions"][DRACO]
    packed = bytes(document.view(spec["bufferView"]))
    stated = document.item("accessors", primitive["attributes"]["POSITION"])["count"]
    document.reserve(64 * stated)
    if not packed.startswith(b"DRACO") or packed[7:8] != bytes([_DRACO_MESH]):
        raise document.error("its Draco data is damaged, or is no mesh")
    try:
        mesh = DracoPy.decode(packed)
    except Exception as error:  # DracoPy has no base class for its errors
        raise document.error(f"its Draco data is damaged: {error}") from None
    attributes = dict(primitive["attributes"])
    for name, identity in spec["attributes"].items():
        if (found := mesh.get_attribute_by_unique_id(identity)) is None or found["data"] is None:
            raise document.error(f"its Draco data lacks {name}")
        attributes[name] = document.hold(document.item("accessors", attributes[name]), np.asarray(found["data"]))
    corners = np.asarray(mesh.faces, np.uint32).reshape(-1, 1)
    indices = document.hold({"type": "SCALAR", "componentType": 5125}, corners)
    return primitive | {"attributes": attributes, "indices": indices, "mode": 4}
