"""Paths as people write them, and names that are safe on any disk."""

from __future__ import annotations

import hashlib
import os
import re
import unicodedata
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import count
from pathlib import Path

USD_MODELS = "usd_models"  # the usual folder of the files that USD shots share
_LONGEST_NAME = 80  # bytes of a file's name that may come from a character's


def located(folder: Path, written: str) -> Path:
    """A path as it is written in a file of this folder. As on Windows and macOS, case and Unicode form may differ."""
    path = Path()
    for part in (folder / os.path.expanduser(written.strip().replace("\\", "/"))).parts:  # noqa: PTH111 - it never raises
        alike = []
        if not os.path.lexists(path / part):
            with suppress(OSError, ValueError):
                alike = [each.name for each in path.iterdir() if _folded(each.name) == _folded(part)]
        path /= alike[0] if len(alike) == 1 else part
    return path


def distinct(names: Iterable[str], key: Callable[[str], str] = str) -> list[str]:
    """The names, with `_2`, `_3`… after those whose `key` came before. A name that was unique never changes."""
    names = list(names)
    reserved, result = {key(name) for name in names}, dict[str, str]()
    for name in names:
        free = name
        if key(name) in result:
            free = next(each for n in count(2) if key(each := f"{name}_{n}") not in reserved)
            reserved.add(key(free))
        result[key(free)] = free
    return list(result.values())


def file_name(name: str) -> str:
    """Letters and digits of any script, `-` and `_`. With no dots, one file's companions cannot be another's."""
    safe = re.sub(r"[^\w-]+", "_", unicodedata.normalize("NFC", name)).strip("_")
    return safe.encode()[:_LONGEST_NAME].decode(errors="ignore") or "unnamed"


def _folded(name: str) -> str:
    """What a disk that ignores case and Unicode form sees."""
    return unicodedata.normalize("NFKD", name.upper()).casefold()


def file_names(names: Iterable[str]) -> list[str]:
    """A name for each that is safe, and is not another's on any disk."""
    return distinct(map(file_name, names), _folded)


def content_name(data: bytes, suffix: str) -> str:
    """For a file that several outputs share. Whoever writes one of this name writes the same bytes."""
    return hashlib.sha256(data).hexdigest()[:20] + suffix


def is_content_name(path: str | Path) -> bool:
    return bool(re.fullmatch(r"[0-9a-f]{20}", Path(path).stem))
