"""Facts as a Pyhop author expects them: `state.at["marta"]` reads and writes `(at marta ...)`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, MutableMapping

from animatricks.core.lookups import note
from animatricks.planning.state import State
from animatricks.planning.terms import Fact, as_fact, describe
from animatricks.planning.user_code import to_python


class PythonState:
    """Every attribute is a predicate, with underscores for hyphens. One with no facts is empty."""

    _facts: State
    _reads: list[str]  # what was looked up, to explain a refusal

    def __init__(self, facts: State) -> None:
        vars(self).update(_facts=facts, _reads=[])

    def __getattr__(self, name: str) -> Relation:
        if name.startswith("_"):
            raise AttributeError(name)
        name = name.lower()
        return Relation(self, name if self._facts.matching(name) else name.replace("_", "-"))

    def __setattr__(self, name: str, value: object) -> None:
        if not isinstance(value, Mapping | set | frozenset | list):
            raise TypeError(f"state.{name} holds facts: write state.{name}[key] = value, or give it a dict or a set")
        if isinstance(value, Mapping):
            entries = dict(value)
        else:
            entries = dict.fromkeys(value if isinstance(value, list) else sorted(value, key=repr), True)
        relation = self.__getattr__(name)
        del relation[()]
        relation.update(entries)

    def copy(self) -> PythonState:
        return PythonState(self._facts)


def facts_of(state: PythonState) -> State:
    return state._facts


def reads_of(state: PythonState) -> list[str]:
    return state._reads


class Relation(MutableMapping[object, object]):
    """The facts of one predicate. A key is a fact's first argument, or a tuple of its first few."""

    def __init__(self, state: PythonState, predicate: str) -> None:
        self._state, self._predicate = state, predicate

    def all(self, *key: object) -> list[object]:
        """Every value for the key: True for a fact that has no more arguments, a tuple for one with several."""
        start = self._start(key)
        facts = self._matching(start)
        self._state._reads.append(" ".join(map(describe, facts[:3])) or f"no {describe((*start, '...'))}")
        rests = [fact[len(start) :] for fact in facts]
        return [to_python(rest[0] if len(rest) == 1 else rest) if rest else True for rest in rests]

    def add(self, *args: object) -> None:
        """Make one fact true, beside any others with the same key."""
        self._change([self._start(args)], [])

    def discard(self, *args: object) -> None:
        """Make false every fact that starts with these arguments."""
        self._change([], self._matching(self._start(args)))

    def __getitem__(self, key: object) -> object:
        return self.get(key)

    def get(self, key: object, default: object = None) -> object:
        return next(iter(self.all(*_arguments(key))), default)

    def setdefault(self, key: object, default: object = None) -> object:
        if key not in self:
            self[key] = default
        return self[key]

    def __setitem__(self, key: object, value: object) -> None:
        start = self._start(_arguments(key))
        new = [] if value is None or value is False else [start + (() if value is True else as_fact(_arguments(value)))]
        self._change(new, [fact for fact in self._matching(start) if fact not in new])

    def __delitem__(self, key: object) -> None:
        self.discard(*_arguments(key))

    def __contains__(self, key: object) -> bool:
        return bool(self.all(*_arguments(key)))

    def __iter__(self) -> Iterator[object]:
        facts = self._matching((self._predicate,))
        if not facts:
            self._state._reads.append(f"no ({self._predicate} ...)")
        return iter(dict.fromkeys(to_python(fact[1]) if len(fact) > 1 else () for fact in facts))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __repr__(self) -> str:
        return repr(dict(self))

    def _start(self, args: tuple[object, ...]) -> Fact:
        return (self._predicate, *as_fact(args))

    def _matching(self, start: Fact) -> list[Fact]:
        note(start)
        return [fact for fact in self._state._facts.matching(self._predicate) if fact[: len(start)] == start]

    def _change(self, add: list[Fact], delete: list[Fact]) -> None:
        vars(self._state)["_facts"] = self._state._facts.changed(add, delete)


def _arguments(key: object) -> tuple[object, ...]:
    return key if isinstance(key, tuple) else (key,)
