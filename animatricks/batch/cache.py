"""What is known to be done, in small records that are named by the hash of all that they depend on.

A scene's record has the hash of every file that its bake read, and that of each shot that came out. A job's record is
named by its shot's hash, and has those of its files. So a scene is staged again when any input changes, and of its
shots only those that come out differently are written again.
"""

from __future__ import annotations

import hashlib
import json
import os
import sys
from collections.abc import Collection
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

from animatricks.core import files
from animatricks.core.layout import CLIP_SUFFIXES, FIT_SUFFIX, SUBFOLDERS, entry_name, files_below, stock_folder

FOLDER = ".cache"
_CODE = (".py", ".lark", ".a2a", ".c")
_TEXT = (".shop", ".py", ".a2a", ".yaml", ".yml")
_DEPENDENCIES = ("numpy", "scipy", "shapely")  # those that have a say in the numbers


def key_of(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


@cache
def tool_digest() -> str:
    """Of the code and the stock library, and of what else could change the bytes of a shot."""
    package = Path(__file__).parent.parent
    code = [file for file in files_below(package) if file.endswith(_CODE)]
    stock = [file for name in SUBFOLDERS for file in files_below(stock_folder() / name)]
    has_kernels = any(package.glob("core/maths/_kernels.*.*")) and not os.environ.get("ANIMATRICKS_NO_KERNELS")
    versions = [metadata.version(name) for name in _DEPENDENCIES]
    return key_of([files.digest_of(Path(file)) for file in code + stock], versions, sys.version_info[:2], has_kernels)


def listing(library: Path, clips: Collection[str]) -> str:
    """Of the names of a library's files that have a say. A clip has none unless it is asked for."""

    def counts(path: Path) -> bool:
        if name := entry_name(path.name) or (path.suffix.lower() in CLIP_SUFFIXES and path.stem):
            return name in clips
        return path.name.endswith(FIT_SUFFIX) or (path.suffix.lower() in _TEXT and not path.stem.endswith(".rig"))

    return key_of([file for name in SUBFOLDERS for file in files_below(library / name) if counts(Path(file))])


class Cache:
    def __init__(self, folder: Path) -> None:
        self._folder, self._digests = folder, dict[str, str | None]()
        self._intact: set[str] = set()
        self.drafts = folder / FOLDER / "drafts"

    def _read(self, key: str) -> Any:
        try:
            return json.loads((self._folder / FOLDER / f"{key}.json").read_bytes())
        except (OSError, ValueError):
            return None

    def store(self, key: str, record: dict[str, Any]) -> None:
        path = self._folder / FOLDER / f"{key}.json"
        files.write_files({path: json.dumps(record).encode()}, files.Permit(revised=[path]), self.drafts)

    def _digest(self, path: str) -> str | None:
        """Many scenes share a file."""
        if path not in self._digests:
            self._digests[path] = files.digest_of(Path(path))
        return self._digests[path]

    def scene(self, key: str) -> dict[str, Any] | None:
        """Its record, if nothing that it read or missed has changed."""
        record: dict[str, Any] | None = self._read(key)
        if not record or any(self._digest(path) != digest for path, digest in record["read"].items()):
            return None
        libraries = record["libraries"].items()
        return record if all(listing(Path(path), record["clips"]) == digest for path, digest in libraries) else None

    def job(self, key: str) -> dict[str, Any] | None:
        """Its record, if its files are all there as they were written."""
        record: dict[str, Any] | None = self._read(key)
        return record if record and all(self._is_intact(*each) for each in record["outputs"].items()) else None

    def _is_intact(self, name: str, digest: str) -> bool:
        """A shared file is read once, however many jobs list it."""
        if name in self._intact:
            return True
        is_intact = files.digest_of(self._folder / name) == digest
        if is_intact and files.is_content_name(name):
            self._intact.add(name)
        return is_intact
