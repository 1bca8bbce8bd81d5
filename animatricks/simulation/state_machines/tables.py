"""A library's state tables, checked line by line, as machines that a planner can run."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from animatricks.core.errors import InputError, Source, suggest, unknown_name
from animatricks.library import Library, Sense, Written
from animatricks.library.phrases import read_term, variables_in
from animatricks.planning import Fact, Machine, Planner, Response

_ARGUMENTS = tuple(str(number) for number in range(1, 10))


@dataclass(frozen=True)
class _Tables:
    """What the steps of one machine may name."""

    states: dict[str, Source]
    behaviours: list[str]
    senses: dict[str, Sense]
    tasks: dict[str, set[int]]  # with their numbers of arguments


def _lineage(library: Library, name: str) -> list[Written]:
    """What it extends comes first."""
    line = [library.machines[name]]
    while parent := line[0].value.extends:
        if parent not in library.machines:
            raise unknown_name("machine", parent, library.machines, line[0].source_of("extends"))
        if library.machines[parent] in line:
            cause = f"the machine '{parent}' extends itself"
            raise InputError(cause, "Give the new one a name of its own.", line[0].source_of("extends"))
        line.insert(0, library.machines[parent])
    return line


def senses_of(library: Library, name: str) -> dict[str, Sense]:
    return {key.lower(): sense for each in _lineage(library, name) for key, sense in each.value.senses.items()}


def load_machines(library: Library, planner: Planner) -> list[Machine]:
    """The last library's first, so that they have the first claim on a type."""
    tasks: dict[str, set[int]] = {}
    for each in planner.tasks:
        tasks.setdefault(each.name, set()).add(each.arity)
    for each in planner.operators:
        tasks.setdefault("!" * (1 + each.internal) + each.name, set()).add(each.arity)
    return [_machine(library, name, tasks) for name in library.machines]


def _machine(library: Library, name: str, tasks: dict[str, set[int]]) -> Machine:
    line = _lineage(library, name)
    states = {x.lower(): each.source_of("animation", x) for each in line for x in each.value.animation}
    behaviours = [x.lower() for each in line for x in each.value.behaviour]
    tables = _Tables(states, behaviours, senses_of(library, name), tasks)
    animation: dict[str, dict[str, tuple[Fact, ...]]] = {facts: {} for facts in states}
    commands: dict[str, Response] = {}
    reactions: dict[str, dict[str, Response]] = {facts: {} for facts in behaviours}
    for written in line:
        _check_header(library, written)
        for start, goal, steps in _transitions(written, tables):
            animation[start][goal] = steps
        commands |= _commands(written, tables)
        for facts, sense, response in _reactions(written, tables):
            reactions[facts][sense] = response
    drives = next((each.value.drives for each in reversed(line) if each.value.drives), ())
    disobeys = next((each.value.disobeys for each in reversed(line) if each.value.disobeys is not None), 0.0)
    machine = Machine(name, line[-1].source, drives, disobeys, animation, commands, reactions)
    if not (drives and states):
        raise InputError(
            f"the machine '{name}' needs `drives` and `animation`", "Add them, or `extends`.", machine.source
        )
    first = next(iter(states))
    for facts, source in states.items():
        for start, goal in ((first, facts), (facts, first)):
            if machine.path(start, goal) is None:
                raise InputError(f"no transitions lead from '{start}' to '{goal}'", "Add one.", source)
    return machine


def _check_header(library: Library, written: Written) -> None:
    for kind in written.value.drives:
        if kind not in library.creatures:
            raise unknown_name("creature", kind, library.creatures, written.source_of("drives"))
    for name, sense in written.value.senses.items():
        if (sense.fact is None) == (sense.steeper is None):
            cause = f"the sense '{name}' must have either `fact` or `steeper`"
            raise InputError(cause, "Give it one of them.", written.source_of("senses", name))


def _transitions(written: Written, tables: _Tables) -> Iterator[tuple[str, str, tuple[Fact, ...]]]:
    for start, goals in written.value.animation.items():
        for goal, texts in goals.items():
            if goal.lower() not in tables.states:
                raise unknown_name("state", goal, tables.states, written.source_of("animation", start, goal))
            steps = _steps(written, ("animation", start, goal), texts, ("who", *_ARGUMENTS), tables, states=False)
            yield start.lower(), goal.lower(), steps


def _commands(written: Written, tables: _Tables) -> dict[str, Response]:
    commands: dict[str, Response] = {}
    for facts, behaviour in written.value.behaviour.items():
        for name, texts in behaviour.commands.items():
            keys = "behaviour", facts, "commands", name
            if name.lower() in commands:
                cause = f"the command '{name}' leads to both '{commands[name.lower()].then}' and '{facts}'"
                raise InputError(cause, "Keep it under one state.", written.source_of(*keys))
            steps = _steps(written, keys, texts, ("who", "handler", "where"), tables)
            commands[name.lower()] = Response(steps, facts.lower())
    return commands


def _reactions(written: Written, tables: _Tables) -> Iterator[tuple[str, str, Response]]:
    for facts, behaviour in written.value.behaviour.items():
        for sense, reaction in behaviour.reactions.items():
            keys, then = ("behaviour", facts, "reactions", sense), reaction.then or facts.lower()
            if sense.lower() not in tables.senses:
                raise unknown_name("sense", sense, tables.senses, written.source_of(*keys))
            if then not in tables.behaviours:
                raise unknown_name("behaviour", then, tables.behaviours, written.source_of(*keys, "then"))
            steps = _steps(written, (*keys, "do"), reaction.do, ("who", "handler", "what"), tables)
            yield facts.lower(), sense.lower(), Response(steps, then)


def _steps(
    written: Written,
    keys: tuple[str, ...],
    texts: tuple[str, ...],
    variables: tuple[str, ...],
    tables: _Tables,
    states: bool = True,
) -> tuple[Fact, ...]:
    steps = []
    for index, text in enumerate(texts):
        source = written.source_of(*keys, index)
        step = read_term(text if text.lstrip().startswith("(") else f"({text})", source)
        name, known = str(step[0]), [*(tables.states if states else ()), *tables.tasks]
        if stray := next((each for each in variables_in(step) if each not in variables), None):
            raise InputError(f"?{stray} has no value here", suggest(f"?{stray}", [f"?{x}" for x in variables]), source)
        if name not in known:
            raise unknown_name("state or task" if states else "task", name, known, source)
        if not (states and name in tables.states) and len(step) - 1 not in tables.tasks[name]:
            cause = f"'{name}' takes {min(tables.tasks[name])} arguments, and has {len(step) - 1}"
            raise InputError(cause, "The first is ?who.", source)
        steps.append(step)
    return tuple(steps)
