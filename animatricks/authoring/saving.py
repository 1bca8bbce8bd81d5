"""Where a new gait or pose goes in a library."""

from __future__ import annotations

import re
from pathlib import Path

from animatricks.errors import InputError, Source
from animatricks.layout import check_destination
from animatricks.library.folder import read_folder


def name_after(path: Path) -> str:
    return re.sub(r"[^\w-]+", "_", path.stem).strip("_-") or "gait"


def entry_file(library: Path, section: str, name: str, how_to_name: str = "--name") -> Path:
    """It may replace an earlier file of its own, but nothing else, and may not leave the name defined twice."""
    if not re.fullmatch(r"\w[\w-]*", name):
        raise InputError(f"'{name}' cannot name a {section.removesuffix('s')}", "Use letters, digits, '_' and '-'.")
    check_destination(library)
    path = library / "catalogue" / section / f"{name}.yaml"
    for kind, entries in read_folder(library).sections.items():
        for other, written in entries.items():
            in_that_file = Path(written.source.file) == path
            if in_that_file and (kind, other) != (section, name):
                cause = f"this file would be replaced, and it also holds '{other}'"
                raise InputError(cause, f"Choose another {how_to_name}.", Source(str(path)))
            if not in_that_file and other == name and kind in ("gaits", "clips"):
                cause = f"the library already has a {kind.removesuffix('s')} named '{name}'"
                raise InputError(cause, f"Choose another {how_to_name}, or delete that one.", written.source)
    return path
