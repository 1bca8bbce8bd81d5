"""Where a new gait or pose goes in a library, and what it may replace there."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from animatricks.core import files
from animatricks.core.errors import InputError, Source
from animatricks.core.layout import check_destination, stock_folder
from animatricks.library import read_folder

# Format 1 allows these without a seal. They are then known by being laid out exactly as they were written.
_UNSEALED = {
    "gaits": re.compile(
        r'gaits:\n  \S+:\n    about: "Fitted to .*\."\n    speeds:\n'
        r"(?:      - speed: [\d.]+\n(?: {8}\w+: [^#\n]+\n)+ {8}curves:\n(?: {10}[\w.]+: \{[^#\n]*\}\n)+)+"
    ),
    "clips": re.compile(
        r'format: 1\nclips:\n  "\S+":\n    duration: 1\.2\n    pose:\n      hips\.shift: \[.*\]\n'
        r"      hips: \[0, 0, 0\]\n(?: {6}\w+: \[-?\d+\.\d, -?\d+\.\d, -?\d+\.\d\]\n){21}"
    ),
}


def name_after(path: Path) -> str:
    return re.sub(r"[^\w-]+", "_", path.stem).strip("_-") or "gait"


def entry_file(
    library: Path, section: str, name: str, how_to_name: str = "--name", others: Sequence[Path] = ()
) -> Path:
    """It may replace an earlier, unedited file of its own, and may not take the name of anything else.

    `others` are the libraries that it will be used with, besides stock.
    """
    if not re.fullmatch(r"\w[\w-]*", name):
        raise InputError(f"'{name}' cannot name a {section.removesuffix('s')}", "Use letters, digits, '_' and '-'.")
    check_destination(library)
    path, rename = library / "catalogue" / section / f"{name}.yaml", f"Choose another {how_to_name}"
    for kind, entries in read_folder(library).sections.items():
        for other, written in entries.items():
            in_that_file = Path(written.source.file) == path
            if in_that_file and (kind, other) != (section, name):
                raise InputError(
                    f"this file would be replaced, and it also holds '{other}'", f"{rename}.", Source(str(path))
                )
            if not in_that_file and other == name and kind in ("gaits", "clips"):
                cause = f"the library already has a {kind.removesuffix('s')} named '{name}'"
                raise InputError(cause, f"{rename}, or delete that one.", written.source)
    for folder in (stock_folder(), *(each for each in others if each.resolve() != library.resolve())):
        sections = read_folder(folder).sections
        # The stock gaits are named so that nobody replaces one by chance.
        if name in sections["clips"] or (name in sections["gaits"] and section != "gaits"):
            whose = "stock" if folder == stock_folder() else str(folder)
            raise InputError(f"'{name}' would take the place of a clip in {whose}, for everyone", f"{rename}.")
    if path.is_file() and not _is_unedited(path.read_bytes(), section):
        cause = f"'{name}' would replace this file, which was written or changed by hand"
        raise InputError(cause, f"{rename}, or delete the file.", Source(str(path)))
    return path


def _is_unedited(data: bytes, section: str) -> bool:
    return files.is_sealed(data) or bool(_UNSEALED[section].fullmatch(data.decode("latin-1").replace("\r", "")))
