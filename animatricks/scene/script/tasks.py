"""Tasks and facts that a scene writes in the planner's own syntax."""

from __future__ import annotations

import difflib
import re
from functools import cached_property

from animatricks.core.errors import InputError, Source, suggest
from animatricks.core.files import read_typed
from animatricks.core.words import fold
from animatricks.library import Library
from animatricks.planning import Fact, parse_task
from animatricks.scene.names import Names

_NEAR_MISS = 0.75  # difflib's ratio; one wrong letter in four


class TermReader:
    """A symbol need not be one of the scene's names, so only one that looks like a slip for a name is refused."""

    def __init__(self, names: Names, library: Library) -> None:
        self._names, self._library = names, library

    def read(self, text: str, source: Source) -> Fact:
        term = parse_task(text, source)
        return (*term[:1], *self._arguments(term[1:], text, source))

    def _arguments(self, items: Fact, text: str, source: Source) -> Fact:
        return tuple(
            self._arguments(item, text, source)
            if isinstance(item, tuple)
            else self._symbol(item, text, source)
            if isinstance(item, str)
            else float(item)
            for item in items
        )

    def _symbol(self, symbol: str, text: str, source: Source) -> str:
        if named := self._names.find(symbol):
            return named.name.lower()
        near = difflib.get_close_matches(fold(symbol), self._names.by_folded, cutoff=_NEAR_MISS)
        if near and not symbol.startswith("?") and fold(symbol) not in self._vocabulary:
            remedy = suggest(symbol, [self._names.by_folded[name].name for name in near])
            raise InputError(f"in '{text}': unknown name '{symbol}'", remedy, source)
        return symbol.lower()

    @cached_property
    def _vocabulary(self) -> set[str]:
        """Words that mean something to the libraries: `sheet` is a type, however like `sheet1` it looks."""
        library = self._library
        words = {*library.objects, *library.creatures, *library.clip_names, *library.gaits, *library.styles}
        for spec in library.objects.values():
            words.update(spec.points, spec.spots, spec.holds, spec.facts)
        for path in (path for files in library.domain_files for path in files if path.suffix.lower() == ".shop"):
            words.update(re.findall(r"[^\s()]+", re.sub(r";.*", "", read_typed(path))))
        return set(map(fold, words))
