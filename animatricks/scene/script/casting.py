"""Who in the cast can do what, according to the libraries' domains."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from animatricks.core.errors import InputError, NoPlanError
from animatricks.core.words import with_article
from animatricks.library import Library
from animatricks.planning import Abilities, DomainItem, Fact, merge_libraries, read_domain
from animatricks.scene.data import Character, Directive

# Tasks: using a seat, and passing the time while others are at an activity that one cannot join.
SIT_ON, POTTER = "sit-on", "potter"


def _definitions(path: Path) -> list[DomainItem]:
    """A domain's faults are reported when the planner loads it."""
    with suppress(InputError):
        return read_domain(path)
    return []


class Roles:
    def __init__(self, library: Library, cast: Iterable[Character]) -> None:
        domains = (
            [each for path in paths if path.suffix.lower() != ".py" for each in _definitions(path)]
            for paths in library.domain_files
        )
        self._abilities = Abilities(merge_libraries(domains), library.creatures)
        self._cast = {each.name.lower(): each for each in cast}
        self._types = {key: tuple(library.ancestry(each.type)) for key, each in self._cast.items()}

    @property
    def is_mixed(self) -> bool:
        return len(set(self._types.values())) > 1

    def can(self, who: str, task: Fact) -> bool:
        """Whether this character could have its part in the task, whoever the others are."""
        key = who.lower()
        return self._abilities.allows(str(task[0]), tuple(self._types[key] if x == key else None for x in task[1:]))

    def sits(self, who: str) -> bool:
        return self.can(who, (SIT_ON, who.lower(), "?seat"))

    def _one_by_one(self, task: Fact) -> list[Fact]:
        """A task that has a list of characters, as the same task with each of them."""
        for index, item in enumerate(task):
            if isinstance(item, tuple) and item and all(each in self._cast for each in item):
                return [(*task[:index], each, *task[index + 1 :]) for each in item]
        return [task]

    def check(self, actor: str, directive: Directive) -> None:
        tasks = (each.task for each in (directive, directive.alongside) if each and each.task)
        for task in (each for whole in tasks for each in self._one_by_one(whole)):
            named = (self._cast[item] for item in task[1:] if isinstance(item, str) and item in self._cast)
            if unable := next((each for each in named if not self.can(each.name, task)), None):
                kind = with_article(unable.type)
                how = "for" if unable.name == actor else "with"
                remedy = "Choose another action, or someone else. `animatricks verbs` lists what can be said."
                why = f"{unable.name} is {kind}, and there is no such action {how} {kind}"
                raise NoPlanError(f"{actor} cannot '{directive.text}': {why}", remedy, directive.source)
