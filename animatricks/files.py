"""Reading text as people save it, and writing files whole or not at all."""

from __future__ import annotations

import codecs
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from animatricks.errors import InputError, Source, suggest


def read_bytes(path: Path, source: Source | None = None) -> bytes:
    """`source` is the place that named the file, for the message when it cannot be read."""
    try:
        return path.read_bytes()
    except FileNotFoundError:
        beside = [p.name for p in path.parent.glob("*") if p.suffix == path.suffix] if path.parent.is_dir() else []
        remedy = suggest(path.name, beside) if beside else "Check the path."
        raise InputError(f"there is no file {path}", remedy, source) from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}", "Name a file that you may read.", source) from None


def read_text(path: Path, source: Source | None = None) -> str:
    """UTF-8, UTF-16 with a byte-order mark, or Windows-1252; every kind of line end becomes a newline."""
    data = read_bytes(path, source)
    utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    for encoding in ("utf-16",) if utf16 else ("utf-8-sig", "cp1252"):
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.replace("\r\n", "\n").replace("\r", "\n")
    raise InputError("this is not a text file", "Save it as UTF-8 text.", Source(str(path)))


def write_files(contents: Mapping[Path, bytes]) -> None:
    """Write every file beside its destination first, so that a failure leaves earlier output intact."""
    drafts: dict[Path, Path] = {}
    path = Path()
    try:
        for path, data in contents.items():
            if path.is_dir():
                raise InputError(f"cannot write {path}: it is a folder", "Name a file.")
            path.parent.mkdir(parents=True, exist_ok=True)
            drafts[path] = path.with_name(f".{path.name}.{os.getpid()}.part")
            drafts[path].write_bytes(data)
        for path, draft in drafts.items():
            draft.replace(path)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}", "Choose a folder that you may write to.") from None
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()
