"""Merging the A2A of a stack of libraries by name, and finding what has to be checked."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from animatricks.a2a import syntax
from animatricks.a2a.entries import Entry, Outlined, Parsed, read_outline
from animatricks.a2a.parser import read_module
from animatricks.core.errors import InputError


@dataclass
class Merged:
    constants: dict[str, Entry] = field(default_factory=dict)
    definitions: dict[str, Entry] = field(default_factory=dict)  # by key
    earlier: dict[str, Entry] = field(default_factory=dict)  # overridden definitions, by keys that no name has
    replaced: dict[tuple[str, str], list[str]] = field(default_factory=dict)  # those keys, by a key and a calling file
    stock_files: set[str] = field(default_factory=set)
    outlined: list[Outlined] = field(default_factory=list)  # the entries of those files, overridden or not
    called: set[str] = field(default_factory=set)  # the keys that the other files call

    def is_called(self, key: str) -> bool:
        """Overridden callers count too, or replacing one would turn its stock helpers into errors."""
        return key in self.called or any(each.words.get(key) for each in self.outlined)

    def doubtful(self) -> set[Entry]:
        """The users' entries, and the stock ones that use any of their names, directly or not."""
        found: set[Entry] = {x for x in (*self.constants.values(), *self.definitions.values()) if isinstance(x, Parsed)}
        latest = list(found)
        while keys := {syntax.key(each.name) for each in latest}:
            latest = [each for each in self.outlined if each not in found and not keys.isdisjoint(each.words)]
            found.update(latest)
        return found


def merge(libraries: Sequence[Sequence[Path]], stock_folders: tuple[str, ...]) -> Merged:
    merged = Merged()
    for index, paths in enumerate(libraries):
        entries: list[Entry] = []
        for path in paths:
            if str(path).startswith(stock_folders):
                outline = read_outline(path)
                merged.stock_files.add(str(path))
                merged.outlined += outline
                entries += outline
            else:
                module = read_module(path)
                merged.called |= module.called
                entries += [*map(Parsed, module.constants), *map(Parsed, module.definitions)]
        merged.constants |= _by_name((each for each in entries if each.is_constant), str)
        own = _by_name((each for each in entries if not each.is_constant), syntax.key)
        for key in own.keys() & merged.definitions.keys():
            merged.earlier[f"{key} {index}"] = merged.definitions[key]
            for file in {each.source.file for each in merged.definitions.values()}:
                merged.replaced.setdefault((key, file), []).append(f"{key} {index}")
        merged.definitions |= own
    return merged


def _by_name(entries: Iterable[Entry], key: Callable[[str], str]) -> dict[str, Entry]:
    found: dict[str, Entry] = {}
    for entry in entries:
        if first := found.get(key(entry.name)):
            cause = f"'{entry.name}' is defined twice: here and at {first.source}"
            raise InputError(cause, "Rename or remove one; only a later library may override a name.", entry.source)
        found[key(entry.name)] = entry
    return found
