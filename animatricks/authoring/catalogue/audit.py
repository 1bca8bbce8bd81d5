"""What a library lacks, and what it has no use for."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, is_dataclass
from itertools import chain
from pathlib import Path

from animatricks.a2a import Literal, key, read_module
from animatricks.authoring.catalogue.index import indexed, open_index
from animatricks.authoring.catalogue.opened import Catalogue
from animatricks.core.files import located, read_typed
from animatricks.library import load_library
from animatricks.planning import CHANGE_POSTURE, load_planner


@dataclass(frozen=True)
class Audit:
    unanimated: dict[str, str]  # each operator, and where it is declared
    unused: list[str]
    duplicates: dict[str, str]  # each clip, and the one that it repeats
    missing: dict[str, str]  # each clip, and the file that is not there


def audit_library(catalogue: Catalogue, scenes: Sequence[Path], allow_python: bool) -> Audit:
    """A clip is in use if A2A, a domain, a type, a style or one of the scenes names it, or a clip that is in use."""
    library = catalogue.library
    modules = [read_module(path) for path in chain(*library.a2a_files)]
    defined = {key(each.name) for module in modules for each in module.definitions} | set(map(key, library.activities))
    defined.add(CHANGE_POSTURE)  # the posture graph's transitions take its place
    operators = load_planner(library.domain_files, allow_python).operators
    with open_index(catalogue.folder) as database:
        own = {clip.name: clip for clip in indexed(database, catalogue.folder)}
    stock = load_library()
    used = {*stock.clip_names, *stock.gaits, *chain(*map(_strings, modules))}  # stock plays whatever has its names
    used |= {grip.pose or "" for kind in library.objects.values() for grip in kind.grips}
    used |= {hold.pose for kind in library.objects.values() for hold in kind.holds.values()}
    used |= {each.stance for each in library.creatures.values()} | {
        each.posture or "" for each in library.styles.values()
    }
    for text in map(read_typed, chain(scenes, *library.domain_files[1:])):
        used |= {*re.findall(r"[^\s()\"']+", text), *re.findall(r"(?=[\"']([^\"'\n]+?)\\?[\"'])", text)}
    waiting = [name for name in used if name in own]
    while waiting:
        entry = own[waiting.pop()].entry
        waiting += [name for key in ("origin", "base") if (name := entry.get(key)) in own and name not in used]
        used.update(waiting)
    files = {name: located(clip.path.parent, file) for name, clip in own.items() if (file := clip.entry.get("file"))}
    return Audit(
        {each.name: str(each.source) for each in operators if not each.internal and key(each.name) not in defined},
        sorted(set(own) - used),
        {
            name: clip.entry["duplicate_of"]
            for name, clip in sorted(own.items())
            if clip.entry.get("duplicate_of") in own
        },
        {name: str(file) for name, file in sorted(files.items()) if not file.is_file()},
    )


def _strings(node: object) -> Iterator[str]:
    if isinstance(node, Literal):
        yield str(node.value)
    elif isinstance(node, tuple):
        yield from chain(*map(_strings, node))
    elif is_dataclass(node):
        yield from chain(*(_strings(getattr(node, each.name)) for each in fields(node)))
