"""The ways in which a condition holds, found in JSHOP2's order and without recursion.

What is left to prove is a linked list of goals; each open choice is an iterator on a stack.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cmp_to_key
from typing import TypeAlias

from animatricks.core.errors import InputError, Source
from animatricks.planning.budget import Budget, OutOfSteps
from animatricks.planning.domain import (
    And,
    Assign,
    Atom,
    Axiom,
    CallTest,
    Condition,
    Domain,
    DomainItem,
    First,
    Lookup,
    Not,
    Or,
    SortBy,
)
from animatricks.planning.patterns import Bindings, CallTerm, ListPattern, Pattern, fill, first_hole, fits, match
from animatricks.planning.store import Store
from animatricks.planning.terms import NIL, Fact, Term, describe

_PLAIN = {str, float}  # neither lists nor holes
_AXIOM_STEPS = 4
_RUNAWAY_CHOICES = 90


@dataclass(slots=True)
class _PrologCut:
    """Drops the choices above a height; under `not`, it then fails."""

    height: int
    succeeds: bool


@dataclass(slots=True)
class _Return:
    """The end of an axiom's branch: carries its result back to the goal that asked."""

    axiom: Axiom
    pattern: Pattern
    goal: Fact
    bindings: Bindings
    reached: bool = False


@dataclass(slots=True)
class _Collect:
    found: list[Bindings]


_Goals: TypeAlias = "tuple[Condition | _PrologCut | _Return | _Collect, _Goals] | None"
_Choice: TypeAlias = "Iterator[tuple[_Goals, Bindings]]"


class Prover:
    def __init__(self, domain: Domain, store: Store, budget: Budget) -> None:
        self.domain, self.store, self.budget = domain, store, budget
        self.runaway: Axiom | None = None  # set when the steps ran out deep inside axioms
        self._latest_axiom: Axiom | None = None

    def enter(self, definition: DomainItem, task: Fact) -> Bindings | None:
        """The bindings with which a definition's head fits a task or goal."""
        if definition.unbound is not None and _PLAIN.issuperset(map(type, task)):
            bindings: Bindings = [*task[1:], *definition.unbound]
            return bindings if len(bindings) == len(definition.variables) else None
        bindings = [None] * len(definition.variables)
        if not match(definition.head, task, bindings):
            return None
        computed = definition.head.computed and not fits(self.fill(definition.head, bindings), task)
        return None if computed else bindings

    def fill(self, pattern: Pattern, bindings: Bindings) -> Term:
        return fill(pattern, bindings, self.domain.functions)

    def fact(self, value: Term, source: Source) -> Fact:
        """A value that is to be used as a fact, which one held in a variable may not be."""
        if not isinstance(value, tuple) or not value or type(value[0]) is not str:
            raise InputError(f"{describe(value)} is used as a fact", "Pass a fact, (NAME ARGUMENT ...).", source)
        if tuple in map(type, value):
            self.budget.weigh(value)
        return value

    def solve(self, condition: Condition, bindings: Bindings) -> Iterator[Bindings]:
        """Resume it only with the store in the version in which it began."""
        lookups = self.domain.lookups.get(id(condition))
        if lookups is None or tuple in map(type, bindings):  # a list may have holes in it
            return self._prove(condition, bindings)
        return self._look_up(lookups, bindings)

    def _look_up(self, lookups: tuple[Lookup, ...], bindings: Bindings) -> Iterator[Bindings]:
        """What `_prove` would give, without its stacks."""
        self.budget.spend(1 + len(lookups))
        for done, (fill_in, slots, wanted) in enumerate(lookups, 1):
            if None not in (goal := fill_in(bindings)):
                if self.store.holds(goal) is not wanted:
                    return
                continue
            for fact in self.store.candidates(goal):
                self.budget.spend(1)
                if len(fact) == len(goal):
                    extended = bindings.copy()
                    for place, slot in slots:
                        if extended[slot] is None:
                            extended[slot] = fact[place]
                    if fill_in(extended) != fact:
                        continue
                    if not wanted:
                        return
                    yield from self._look_up(lookups[done:], extended) if done < len(lookups) else (extended,)
            if wanted:
                return
        yield bindings

    def _prove(self, condition: Condition, bindings: Bindings) -> Iterator[Bindings]:
        choices: list[_Choice] = [iter([((condition, None), bindings)])]
        try:
            while choices:
                option = next(choices[-1], None)
                if option is None:
                    choices.pop()
                elif (solution := self._run(*option, choices)) is not None:
                    yield solution
        except OutOfSteps:
            self.runaway = self._latest_axiom if len(choices) > _RUNAWAY_CHOICES else None
            raise

    def _run(self, goals: _Goals, bindings: Bindings, choices: list[_Choice]) -> Bindings | None:
        """Prove goals until all are done, one fails, or one opens a choice. Only the first gives a result."""
        while goals:
            goal, goals = goals
            self.budget.spend(1)
            if type(goal) is Atom:
                fact = self.fact(self.fill(goal.pattern, bindings), goal.form.source)
                if fact[0] in self.domain.axioms or first_hole(fact):
                    self.budget.check_depth(len(choices) // 4)  # one level of an axiom opens a few choices
                    choices.append(self._answers(goal.pattern, fact, goals, bindings))
                    return None
                if not self.store.holds(fact):
                    return None
            elif type(goal) is And:
                for part in reversed(goal.parts):
                    goals = part, goals
            elif type(goal) is Not:
                choices.append(iter([(goals, bindings)]))
                goals = goal.inner, (_PrologCut(len(choices) - 1, succeeds=False), None)
            elif type(goal) is _PrologCut:
                del choices[goal.height :]
                if not goal.succeeds:
                    return None
            elif type(goal) is _Return:
                answer = self.fact(self.fill(goal.axiom.head, bindings), goal.axiom.source)
                bindings = goal.bindings.copy()
                if not (fits(goal.goal, answer) and match(goal.pattern, answer, bindings)):
                    return None
                goal.reached = True
            elif type(goal) is CallTest:
                if self.fill(goal.call, bindings) == NIL:
                    return None
            elif type(goal) is Assign:
                value, bindings = self.fill(goal.value, bindings), bindings.copy()
                if not match(goal.variable, value, bindings):
                    return None
            elif type(goal) is Or:
                choices.append(iter([((part, goals), bindings) for part in goal.parts]))
                return None
            elif type(goal) is First:
                goals = goal.inner, (_PrologCut(len(choices), succeeds=True), goals)
            elif type(goal) is SortBy:
                collect = _Collect([])
                choices.append(self._sorted(goal, collect.found, goals))
                goals = goal.inner, (collect, None)
            elif type(goal) is _Collect:
                goal.found.append(bindings)
                return None
        return bindings

    def _answers(self, pattern: Pattern, goal: Fact, rest: _Goals, bindings: Bindings) -> _Choice:
        """Stored facts first, then each axiom, whose branches are if-then-else."""
        computed = type(pattern) is ListPattern and pattern.computed
        for fact in self.store.candidates(goal):
            self.budget.spend(1)
            extended = bindings.copy()
            if match(pattern, fact, extended) and (not computed or fits(goal, fact)):
                yield rest, extended
        for axiom in self.domain.axioms.get(goal[0], ()):
            self._latest_axiom = axiom
            self.budget.spend(_AXIOM_STEPS)
            inner = self.enter(axiom, goal)
            if inner is None:
                continue
            end = _Return(axiom, pattern, goal, bindings)
            for branch in axiom.branches:
                yield (branch.condition, (end, rest)), inner
                if end.reached:
                    break

    def _sorted(self, goal: SortBy, found: list[Bindings], rest: _Goals) -> _Choice:
        """Starts only when `found` is complete, since it lies below the choices that fill it."""

        def compare(a: Bindings, b: Bindings) -> int:
            values = self.fill(goal.variable, a), self.fill(goal.variable, b)
            verdict = self.fill(CallTerm(goal.order, values, goal.form.source), [None] * len(a))
            # An external function is a comparator, as in Java, and the standard ones are tests.
            before = verdict != NIL if goal.order in ("<", ">") else isinstance(verdict, float) and verdict < 0
            return -1 if before else 0

        # Python's sort is stable and asks only whether one item is less than another.
        for bindings in sorted(found, key=cmp_to_key(compare)):
            yield rest, bindings
