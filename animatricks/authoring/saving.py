"""Where a new gait goes in a library."""

from __future__ import annotations

import re
from pathlib import Path

from animatricks.errors import InputError, Source
from animatricks.layout import check_destination
from animatricks.library.folder import read_folder


def name_after(path: Path) -> str:
    return re.sub(r"[^\w-]+", "_", path.stem).strip("_-") or "gait"


def gait_file(library: Path, name: str) -> Path:
    """It may replace an earlier gait of that name, but nothing else, and may not leave the name defined twice."""
    if not re.fullmatch(r"\w[\w-]*", name):
        raise InputError(f"'{name}' cannot name a gait", "Use letters, digits, '_' and '-'.")
    check_destination(library)
    path = library / "catalogue" / "gaits" / f"{name}.yaml"
    for section, entries in read_folder(library).sections.items():
        for other, written in entries.items():
            in_that_file = Path(written.source.file) == path
            if in_that_file and (section, other) != ("gaits", name):
                cause = f"this file would be replaced, and it also holds '{other}'"
                raise InputError(cause, "Choose another --name.", Source(str(path)))
            if not in_that_file and other == name and section in ("gaits", "clips"):
                cause = f"the library already has a {section.removesuffix('s')} named '{name}'"
                raise InputError(cause, "Choose another --name, or delete that one.", written.source)
    return path
