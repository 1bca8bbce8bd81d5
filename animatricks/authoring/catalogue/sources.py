"""The motion files that entries stand on: knowing one again, keeping a copy, and finding its licence."""

from __future__ import annotations

import hashlib
import os
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from animatricks.core.errors import InputError, Source
from animatricks.core.files import read_bytes, read_typed, write_files
from animatricks.formats import is_gltf, read_provenance
from animatricks.library.assets import correction_path

_LICENCE_FILES = ("license", "licence", "copying")
_LONGEST_LICENCE = 100  # characters


@dataclass(frozen=True)
class MotionFile:
    path: Path
    content: str  # a hash of it and of the buffers that it refers to
    companions: tuple[Path, ...]  # what must go where it goes
    licence: str  # as it states it


def look_at(path: Path) -> MotionFile:
    data = read_bytes(path)
    buffers, pictures, licence = read_provenance(path) if is_gltf(data) else ([], [], "")
    # Git and editors change a text file's line ends, and it is still the same take.
    digest = hashlib.sha256(data if b"\0" in data[:4096] else data.replace(b"\r", b""))
    for buffer in buffers:
        digest.update(read_bytes(buffer, Source(str(path))))
    beside = [each for each in (*buffers, *pictures, correction_path(path)) if each and each.is_file()]
    return MotionFile(path, digest.hexdigest()[:20], tuple(dict.fromkeys(beside)), licence)


def keep(file: MotionFile, library: Path, link: bool) -> Path:
    """The file that an entry should name: the library's own copy, unless it is to `link` or is in there already."""
    if link or file.path.resolve().is_relative_to(library.resolve()):
        return file.path
    home, folder = file.path.parent, library / "sources" / file.content[:12]
    copies = {}
    for path in (*file.companions, file.path):  # the file itself comes last, so with it there the rest are
        if ".." in (within := Path(os.path.relpath(path, home))).parts:
            cause = f"it refers to {path}, which is outside its folder"
            raise InputError(cause, "Put that beside it, or add it with --link.", Source(str(file.path)))
        copies[folder / within] = path
    write_files({copy: read_bytes(path) for copy, path in copies.items() if not copy.exists()})
    return folder / file.path.name


def reference(file: Path, entry: Path) -> str:
    """Relative, so that it holds when both are moved; between drives it cannot be."""
    try:
        return Path(os.path.relpath(file.parent.resolve() / file.name, entry.parent.resolve())).as_posix()
    except ValueError:
        return file.resolve().as_posix()


def licence_near(file: Path, top: Path) -> str:
    """From the nearest licence file in its folder, or in those above it as far as `top`."""
    folders = [folder for folder in file.parents if folder.is_relative_to(top)]
    return next(filter(None, map(_licence_in, folders)), "")


@cache
def _licence_in(folder: Path) -> str:
    with suppress(InputError, OSError):
        for path in sorted(each for each in folder.iterdir() if each.name.lower().startswith(_LICENCE_FILES)):
            lines = [" ".join(line.strip("#=*-_ \t").split()) for line in read_typed(path).split("\n")]
            lines = [line for line in lines[:40] if line]
            naming = [
                line for line in lines if any(word in line.lower() for word in ("licen", "cc0", "cc by", "cc-by"))
            ]
            return f"{(naming or lines or [''])[0][:_LONGEST_LICENCE]} ({path.name})".strip()
    return ""
