"""Writing files whole or not at all."""

from __future__ import annotations

import errno
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from animatricks.errors import InputError


def write_files(contents: Mapping[Path, bytes], drafting: Path | None = None) -> None:
    """Draft every file first, beside its place or in `drafting`, so that a failure leaves earlier output intact."""
    drafts: dict[Path, Path] = {}
    path = Path()
    try:
        for path, data in contents.items():
            if path.is_dir():
                raise InputError(f"cannot write {path}: it is a folder", "Name a file.")
            path.parent.mkdir(parents=True, exist_ok=True)
            drafts[path] = (drafting or path.parent) / f".{path.name}.{os.getpid()}.{len(drafts)}.part"
            drafts[path].write_bytes(data)
        for path, draft in drafts.items():
            draft.replace(path)
    except OSError as error:
        is_full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        remedy = "Make room on the disk, or choose another." if is_full else "Choose a folder that you may write to."
        raise InputError(f"cannot write {path}: {error.strerror}", remedy) from None
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()
