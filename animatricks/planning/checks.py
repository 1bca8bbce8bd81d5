"""Mistakes in a domain that show before any planning."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping

from animatricks.core.errors import InputError, Source, suggest, unknown_name
from animatricks.planning.domain import (
    And,
    Assign,
    Atom,
    CallTest,
    Condition,
    Domain,
    DomainItem,
    Not,
    Operator,
    Or,
    SortBy,
    TaskList,
)
from animatricks.planning.functions import Functions
from animatricks.planning.patterns import CallTerm, Pattern, Variable, parts


def arities(domain: Domain) -> dict[str, set[int]]:
    return {str(name): {way.arity for way in ways} for name, ways in domain.ways.items()}


def task_fault(name: str, count: int, known: Mapping[str, Collection[int]], source: Source | None) -> InputError | None:
    """What is wrong with asking for this task with `count` arguments, if anything."""
    if name not in known:
        return unknown_name("operator" if name.startswith("!") else "task", name, known, source)
    if count in known[name]:
        return None
    wanted = " or ".join(map(str, sorted(known[name])))
    cause = f"'{name}' takes {wanted} argument{'' if wanted == '1' else 's'}, not {count}"
    return InputError(cause, "Give it one for each parameter of its definition.", source)


class DomainChecker:
    """Collects in `faults` what JSHOP2 would let through. An unknown function, which it would not, is raised."""

    def __init__(self, domain: Domain, function_hint: str) -> None:
        self.faults: list[InputError] = []
        self._functions: Functions = domain.functions
        self._function_hint = function_hint
        self._known = arities(domain)
        for definition in domain.definitions:
            self._definition(definition)

    def tasks(self, tasks: TaskList, bound: set[str]) -> None:
        for task in tasks.subtasks():
            if fault := task_fault(task.name, len(task.args), self._known, task.source):
                self.faults.append(fault)
            for arg in task.args:
                self._use(arg, bound)

    def _definition(self, definition: DomainItem) -> None:
        for branch in definition.branches:
            bound = self._condition(branch.condition, self._bind(definition.head, set()))
            self.tasks(branch.tasks, bound)
            if isinstance(definition, Operator):
                self._use(definition.cost, bound)
                for effect in definition.deletes + definition.adds:
                    self._use(effect.facts, self._condition(effect.each, bound) if effect.each else bound)

    def _condition(self, condition: Condition, bound: set[str]) -> set[str]:
        """The variables that may have a value once it holds."""
        if isinstance(condition, Atom):
            if isinstance(condition.pattern, Variable):
                self._use(condition.pattern, bound)
            return self._bind(condition.pattern, bound)
        if isinstance(condition, And):
            for part in condition.parts:
                bound = self._condition(part, bound)
            return bound
        if isinstance(condition, Or):
            return bound.union(*(self._condition(part, bound) for part in condition.parts))
        if isinstance(condition, CallTest):
            self._use(condition.call, bound)
            return bound
        if isinstance(condition, Assign):
            self._use(condition.value, bound)
            return bound | {condition.variable}
        inner = self._condition(condition.inner, bound)
        if isinstance(condition, SortBy):
            self._use(CallTerm(condition.order, (condition.variable,), condition.form.source), inner)
        return bound if isinstance(condition, Not) else inner

    def _bind(self, pattern: Pattern, bound: set[str]) -> set[str]:
        for part in parts(pattern):
            if isinstance(part, CallTerm):
                self._use(part, bound)
        return bound.union(_variables(pattern))

    def _use(self, pattern: Pattern, bound: set[str]) -> None:
        for part in parts(pattern):
            if isinstance(part, CallTerm) and part.function not in self._functions:
                remedy = f"{suggest(part.function, self._functions.names)} {self._function_hint}"
                raise InputError(f"unknown function '{part.function}'", remedy, part.source)
        for variable in _variables(pattern):
            if variable not in bound:
                remedy = suggest(variable, bound) if bound else "Make it a parameter, or use it in the precondition."
                self.faults.append(InputError(f"nothing gives {variable} a value", remedy, variable.source))


def _variables(pattern: Pattern) -> Iterator[Variable]:
    return (part for part in parts(pattern) if isinstance(part, Variable))
