"""Which types of character a task is for, read off the preconditions of its methods and operators.

Only a precondition such as `(animal ?who)` or `(not (animal ?who))` is understood; all others are assumed to hold. So a
task is ruled out only if no state of the world could give it a plan, and a library that redefines it lifts the bar.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping
from enum import IntEnum

from animatricks.planning.domain import And, Atom, Axiom, Branch, Condition, DomainItem, First, Not, Operator, SortBy
from animatricks.planning.patterns import ListPattern, Variable

Types = tuple[str, ...]  # a character's type and its ancestors
Arguments = tuple[Types | None, ...]  # None for what is no known character


class _Best(IntEnum):
    """The most that a task could come to."""

    NO_PLAN = 0
    NOTHING_TO_DO = 1
    ACTION = 2


class Abilities:
    def __init__(self, definitions: Iterable[DomainItem], creatures: Collection[str]) -> None:
        """`creatures` are the predicates that say what type a character is."""
        self._creatures = creatures
        self._known: dict[tuple[str, Arguments], _Best] = {}
        self._ways: dict[tuple[str, int], list[DomainItem]] = {}
        for each in (each for each in definitions if not isinstance(each, Axiom)):
            self._ways.setdefault((each.name, each.arity), []).append(each)

    def allows(self, task: str, arguments: Arguments) -> bool:
        """Whether these characters could get as much out of the task as any could."""
        return self._solved(task, arguments) >= self._solved(task, (None,) * len(arguments))

    def _solved(self, task: str, arguments: Arguments) -> _Best:
        """A least fixed point, since tasks recurse: each pass raises the estimates, until none changes."""
        if (task, arguments) not in self._known:
            estimates = {(task, arguments): _Best.NO_PLAN}
            before = None
            while estimates != before:
                before = dict(estimates)
                for key in reversed(before):
                    estimates[key] = self._best(*key, estimates)
            self._known |= estimates
        return self._known[task, arguments]

    def _best(self, task: str, arguments: Arguments, estimates: dict[tuple[str, Arguments], _Best]) -> _Best:
        if (ways := self._ways.get((task, len(arguments)))) is None:
            return _Best.ACTION  # defined in Python, or not at all
        best = _Best.NO_PLAN
        for way in ways:
            types = {
                name: each for name, each in zip(way.head.items[1:], arguments) if isinstance(name, Variable) and each
            }
            for branch in (each for each in way.branches if self._may_hold(each.condition, types)):
                if isinstance(way, Operator):
                    return _Best.NOTHING_TO_DO if task.startswith("!!") else _Best.ACTION
                parts = [
                    estimates.setdefault(key, self._known.get(key, _Best.NO_PLAN)) for key in _subtasks(branch, types)
                ]
                best = max(best, max(parts, default=_Best.NOTHING_TO_DO) if all(parts) else _Best.NO_PLAN)
        return best

    def _may_hold(self, condition: Condition, types: Mapping[Variable, Types]) -> bool:
        if isinstance(condition, And):
            return all(self._may_hold(part, types) for part in condition.parts)
        if isinstance(condition, First | SortBy):
            return self._may_hold(condition.inner, types)
        match condition.inner if isinstance(condition, Not) else condition:
            case Atom(pattern=ListPattern(items=(str(kind), Variable() as who))) if (
                kind in self._creatures and who in types
            ):
                return (kind in types[who]) != isinstance(condition, Not)
        return True


def _subtasks(branch: Branch, types: Mapping[Variable, Types]) -> Iterator[tuple[str, Arguments]]:
    for each in branch.tasks.subtasks():
        yield each.name, tuple(types.get(arg) if isinstance(arg, Variable) else None for arg in each.args)
