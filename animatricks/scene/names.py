"""The names that a scene declares, looked up whatever their case."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from animatricks.core.errors import InputError, Source, suggest
from animatricks.core.words import fold, with_article


@dataclass(frozen=True)
class Named:
    name: str  # as declared
    types: tuple[str, ...]  # its own, then each that it is a kind of
    source: Source

    def is_any(self, types: Collection[str]) -> bool:
        return "place" in types or any(name in types for name in self.types)


class Names:
    def __init__(self, declared: Iterable[Named]) -> None:
        self.by_folded: dict[str, Named] = {}
        for named in sorted(declared, key=lambda named: named.source.line or 0):
            _check_spelling(named)
            if earlier := self.by_folded.get(fold(named.name)):
                cause = f"the name '{named.name}' is taken by the {earlier.types[0]} at {earlier.source}"
                raise InputError(cause, "Rename one: names must differ by more than their case.", named.source)
            self.by_folded[fold(named.name)] = named

    def find(self, text: str) -> Named | None:
        """What has this name, which may follow `the`."""
        folded = fold(text)
        return self.by_folded.get(folded) or self.by_folded.get(folded.removeprefix("the "))

    def resolve(self, text: str, types: Collection[str], source: Source) -> Named:
        named = self.find(text)
        if named is None or not named.is_any(types):
            raise self.misfit(text, types, source)
        return named

    def misfit(self, text: str, types: Collection[str], source: Source, meant: Named | None = None) -> InputError:
        """Why `text`, which is known to mean `meant` if that is given, does not name one of `types`."""
        fitting = [named for named in self.by_folded.values() if named.is_any(types)]
        expected = " or ".join(with_article("character" if name == "agent" else name) for name in types)
        bare = text[4:] if text.lower().startswith("the ") else text
        of_that_type = [named.name for named in fitting if fold(bare) in named.types]
        choices = of_that_type or [named.name for named in fitting]
        if bare != text and not of_that_type:  # after `the`, a type is as good as a name
            choices += [named.types[0] for named in fitting]
        remedy = suggest(bare, choices) if fitting else f"Add {expected} to the scene."
        if named := meant or self.find(text):
            cause = f"expected {expected}, but '{named.name.partition('#')[0]}' is {with_article(named.types[0])}"
            return InputError(cause, remedy, source)
        return InputError(f"unknown name '{bare}'", remedy, source)


def _check_spelling(named: Named) -> None:
    """A name is also a constant of the planner, which would take these for variables, operators or lists."""
    name = named.name
    if not name.strip() or name[0] in "?!" or not name.isprintable() or any(mark in name for mark in '()";'):
        remedy = 'A name does not start with ? or !, and holds no ( ) " or ;.'
        raise InputError(f"{name!r} cannot be a name", remedy, named.source)
