"""Which of a file's animations a name means."""

from __future__ import annotations

import unicodedata
from pathlib import Path

from animatricks.core.errors import InputError, Source, unknown_name


def choose_clip(names: list[str], name: str | None, path: Path, source: Source | None) -> int:
    """The first by default. Case may differ, and the `Armature|` that Blender puts before a name may be left out."""
    if not names:
        remedy = "Export it again with its animation, or name another file."
        raise InputError("it has no animations", remedy, Source(str(path)))
    if name is None:
        return 0
    folded = [unicodedata.normalize("NFC", each).casefold() for each in names]
    for spellings, wanted in (
        (names, name),
        (folded, name.casefold()),
        ([each.rpartition("|")[2] for each in folded], name.casefold()),
    ):
        if wanted in spellings:
            return spellings.index(wanted)
    raise unknown_name("animation", name, names, source or Source(str(path)))
