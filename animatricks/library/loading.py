"""Stacking libraries on the stock one."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from animatricks.core.files import exists
from animatricks.core.layout import CAPTURES, check_library_folder, stock_folder
from animatricks.library.controllers import controller_from
from animatricks.library.folder import LibraryFolder, Sections, Written, no_sections, read_folder
from animatricks.library.gaits import completed
from animatricks.library.inheritance import inherited, object_types
from animatricks.library.lookup import Library
from animatricks.library.references import check_references


def load_library(folders: Sequence[Path] = ()) -> Library:
    """Stock, then each of `folders`; an entry overrides any of its name in the libraries before it."""
    stock = stock_folder()
    own = [path for path in dict.fromkeys(folder.resolve() for folder in reversed(folders)) if path != stock][::-1]
    for path in own:
        check_library_folder(path)
    stack = [_read_stock(stock), *map(read_folder, own)]
    sections = _overridden(stack)
    clips = _values(sections["clips"])
    library = Library(
        folders=(stock, *own),
        domain_files=tuple(folder.domain_files for folder in stack),
        a2a_files=tuple(folder.a2a_files for folder in stack),
        objects=object_types(sections["objects"]),
        creatures=inherited(sections["creatures"], "agent"),
        clips={name: clip for name, clip in clips.items() if not isinstance(clip, Path)},
        clip_files={name: clip for name, clip in clips.items() if isinstance(clip, Path)},
        gaits=_gaits(stack),
        captures=tuple(path / CAPTURES for path in own if exists(path / CAPTURES)),
        fits=_values(sections["fits"]),
        gestures=_values(sections["gestures"]),
        machines=sections["machines"],
        controllers={name: controller_from(name, x.value, x.source) for name, x in sections["controllers"].items()},
        styles=_values(sections["styles"]),
        descriptions=_values(sections["descriptions"]),
        places=_values(sections["places"]),
        actions=_values(sections["actions"]),
        formations=_values(sections["formations"]),
        activities=_values(sections["activities"]),
        postures=_values(sections["postures"]),
        transitions=_values(sections["transitions"]),
        contact_clips={name: x.value.clip(name) for name, x in sections["contact_clips"].items()},
        idle_poses={name: x.value.pose(name) for name, x in sections["idle_poses"].items()},
        readings=_values(sections["readings"]),
        pronouns=_values(sections["pronouns"]),
        nouns=_values(sections["nouns"]),
        instead=_values(sections["instead"]),
        verbs=tuple(_values(sections["verbs"]).values()),
        events=tuple(_values(sections["events"]).values()),
        sources={(section, name): x.source for section, entries in sections.items() for name, x in entries.items()},
    )
    check_references(library, sections)
    return library


@cache
def _read_stock(path: Path) -> LibraryFolder:
    return read_folder(path)


def _overridden(stack: list[LibraryFolder]) -> Sections:
    """The last library's entries come first, so that its phrases are tried before those of stock."""
    sections = no_sections()
    for folder in reversed(stack):
        for section, entries in folder.sections.items():
            for name, written in entries.items():
                sections[section].setdefault(name, written)
    return sections


def _gaits(stack: list[LibraryFolder]) -> dict[str, Any]:
    gaits: dict[str, Any] = {}
    for folder in stack:
        for name, entry in _values(folder.sections["gaits"]).items():
            gaits[name] = completed(entry, gaits[name]) if name in gaits else entry
    return gaits


def _values(entries: dict[str, Written]) -> dict[str, Any]:
    return {name: written.value for name, written in entries.items()}
