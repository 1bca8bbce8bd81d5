"""Telling the files of a baked shot from anyone else's, by what they hold."""

from __future__ import annotations

import json
import re
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import quote

from animatricks.core import files
from animatricks.formats.timeline import is_timeline

_GENERATOR = re.compile(rb'\{\s*"asset": ?\{\s*"version": ?"2.0",\s*"generator": ?"animatricks"')
_FBX_CREATOR = b"CreatorS\x0b\x00\x00\x00animatricks"
# BVH has no place for a maker's name, so ours is known by its layout and its numbers of decimals.
_BVH = re.compile(
    rb"HIERARCHY\nROOT \S+\n\{\n\tOFFSET 0\.0{6} 0\.0{6} 0\.0{6}\n\tCHANNELS 6 .*\n(?:\t.*\n)+\}\n"
    rb"MOTION\nFrames: \d+\nFrame Time: \d\.\d{8}\n-?\d+\.\d{5} "
)
_LAYERS = (".usda", ".usdc", ".usd")


def is_baked(path: Path) -> bool:
    """Whether animatricks wrote it, as a shot or as one of the files beside a shot."""
    return _TESTS.get(path.suffix.lower(), _is_usd_picture)(path)


def _start(path: Path, size: int) -> bytes:
    with path.open("rb") as stream:
        return stream.read(size)


def _beside(stem: Path, *suffixes: str) -> list[Path]:
    spellings = (spelt for suffix in suffixes for spelt in (suffix, suffix.upper()))
    return [path for spelt in spellings if (path := stem.with_name(stem.name + spelt)).is_file()]


def _is_gltf(path: Path) -> bool:
    return bool(_GENERATOR.search(_start(path, 200)))


def _is_buffer(path: Path) -> bool:
    """One with no seal is vouched for by its .gltf."""
    if files.has_seal(data := path.read_bytes()):
        return files.is_sealed(data)
    own = [{"byteLength": len(data), "uri": quote(path.name)}]
    documents = filter(_is_gltf, _beside(path.with_suffix(""), ".gltf"))
    return any(json.loads(each.read_bytes())["buffers"] == own for each in documents)


def _our_layer(path: Path) -> Any:
    from pxr import Sdf, Tf

    try:
        layer = Sdf.Layer.OpenAsAnonymous(str(path))
    except Tf.ErrorException:
        return None
    if not (layer and layer.defaultPrim == "shot" and (top := layer.GetPrimAtPath("/shot"))):
        return None
    return layer if all("kind" in x.customData or x.typeName in ("Scope", "Camera") for x in top.nameChildren) else None


def _is_usd(path: Path) -> bool:
    if path.suffix.lower() == ".usdz" and not zipfile.is_zipfile(path):
        return False
    return _our_layer(path) is not None


def _is_usd_picture(path: Path) -> bool:
    """`OUT.1.png` is vouched for by the layer that shows it: by its hash, or by its name if the layer has no hashes."""
    for layer in filter(None, map(_our_layer, _beside(path.with_suffix("").with_suffix(""), *_LAYERS))):
        if (digests := layer.customLayerData.get("pictures")) is not None:
            if files.digest_of(path) in digests.split():
                return True
        elif f"@./{path.name}@" in layer.ExportToString():
            return True
    return False


_TESTS: dict[str, Callable[[Path], bool]] = {
    ".glb": _is_gltf,
    ".gltf": _is_gltf,
    ".bin": _is_buffer,
    ".fbx": lambda path: _FBX_CREATOR in _start(path, 2000),
    ".bvh": lambda path: bool(_BVH.match(_start(path, 10**7).replace(b"\r", b""))),
    ".json": is_timeline,
    **dict.fromkeys((*_LAYERS, ".usdz"), _is_usd),
}
