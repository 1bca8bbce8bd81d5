"""The constants and definitions of a file, by name. Those of a file that our tests cover are parsed at first use."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from animatricks.a2a import syntax
from animatricks.a2a.parser import parse_module
from animatricks.core.errors import InputError, Source
from animatricks.core.files import read_typed

_HEAD = re.compile(r"(?m)^(?P<comment>(?:#.*\n)*)(?P<name>[^\W\d][\w-]*)(?P<bracket>\()?")
_WORD = re.compile(r"""#.*|"[^"\n]*"|([^\W\d][\w-]*)(\(?)""")  # comments and strings match, with no word


@dataclass(frozen=True, eq=False)
class Parsed:
    tree: syntax.Binding | syntax.Definition

    @property
    def name(self) -> str:
        return self.tree.name

    @property
    def source(self) -> Source:
        return self.tree.source

    @property
    def is_constant(self) -> bool:
        return isinstance(self.tree, syntax.Binding)


@dataclass(frozen=True, eq=False)
class Outlined:
    """Found by its name at the start of a line, which is how the stock files are laid out."""

    name: str
    source: Source
    is_constant: bool
    comment: str  # the lines straight above it
    text: str

    @cached_property
    def words(self) -> dict[str, bool]:
        """The key of each name in it after its own, and whether it is ever called."""
        found = sorted(set(_WORD.findall(self.text, len(self.name))), key=lambda each: each[1])  # calls last
        return {syntax.key(word): bool(bracket) for word, bracket in found if word}

    @cached_property
    def tree(self) -> syntax.Binding | syntax.Definition:
        module = parse_module(self.text, self.source)
        found: list[syntax.Binding | syntax.Definition] = [*module.constants, *module.definitions]
        if len(found) > 1:
            raise InputError("this shares its line with another entry", "Start each on a new line.", self.source)
        return found[0]


Entry = Parsed | Outlined


def read_outline(path: Path) -> tuple[Outlined, ...]:
    return _outline(read_typed(path), str(path))


@lru_cache(maxsize=256)
def _outline(text: str, file: str) -> tuple[Outlined, ...]:
    heads = list(_HEAD.finditer(text))
    return tuple(
        Outlined(
            head["name"],
            Source(file, text.count("\n", 0, head.start("name")) + 1, 1),
            not head["bracket"],
            " ".join(line.lstrip("# ") for line in head["comment"].splitlines()),
            text[head.start("name") : end],
        )
        for head, end in zip(heads, [*(each.start() for each in heads[1:]), len(text)])
    )
