"""A second kind of planner: a behaviour machine that takes commands, over an animation machine that finds the postures.

The tables choose the steps. What each step needs and changes is an operator or a method of the planner behind them.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from animatricks.core.errors import NoPlanError, Source, suggest
from animatricks.planning.plan import Action, Plan, Planner, TaskNode, TaskSignature
from animatricks.planning.state import State
from animatricks.planning.terms import Fact, Term

OBEY = "obey"  # (obey ?who ?handler ?command ?where ?whim), where a whim below the chance of disobeying ignores it
NOTICE = "notice-that"  # (notice-that ?who ?sense ?what)
BEHAVING = "behaving"  # the fact (behaving ?who ?state ?handler), and the internal action that sets it
POSTURE = "low"  # (low ?who ?state) holds in a resting state other than the first


@dataclass(frozen=True)
class Response:
    steps: tuple[Fact, ...]  # each a state of the animation machine with its arguments, or a task
    then: str  # the behaviour state that it leads to


@dataclass(frozen=True)
class Machine:
    name: str
    source: Source
    drives: tuple[str, ...]  # creature types
    disobeys: float
    animation: Mapping[str, Mapping[str, tuple[Fact, ...]]]  # from, to, and the tasks for that; the first is the start
    commands: Mapping[str, Response]
    reactions: Mapping[str, Mapping[str, Response]]  # by behaviour state and sense

    def path(self, start: str, goal: str) -> list[str] | None:
        """The fewest states from one to another, with both."""
        ways = [[start]]
        for way in ways:
            if way[-1] == goal:
                return way
            ways += [[*way, state] for state in self.animation[way[-1]] if all(state != x[-1] for x in ways)]
        return None


def machine_for(machines: Sequence[Machine], state: State, who: Term) -> Machine | None:
    return next((each for each in machines if any((kind, who) in state for kind in each.drives)), None)


def behaviour_of(state: State, who: Term) -> Fact | None:
    return next((fact for fact in state.matching(BEHAVING, who)), None)


def _filled(task: Fact, values: Mapping[str, Term]) -> Fact:
    return tuple(_filled(x, values) if isinstance(x, tuple) else values.get(str(x), x) for x in task)


class StateMachinePlanner:
    """Every other task goes straight to the planner."""

    def __init__(self, machines: Sequence[Machine], planner: Planner) -> None:
        self._machines, self._planner = machines, planner
        self.operators = planner.operators
        own = [TaskSignature(name, arity, x.source) for x in machines[:1] for name, arity in ((OBEY, 5), (NOTICE, 3))]
        self.tasks, self._own = (*planner.tasks, *own), {(each.name, each.arity) for each in own}

    def defines(self, task: Fact) -> bool:
        return (task[0], len(task) - 1) in self._own or self._planner.defines(task)

    def plans(self, state: State, tasks: Sequence[Fact], limit: int = 1) -> list[Plan]:
        if len(tasks) != 1 or (tasks[0][0], len(tasks[0])) not in ((OBEY, 6), (NOTICE, 4)):
            return self._planner.plans(state, tasks, limit)
        task, who = tasks[0], tasks[0][1]
        if (machine := machine_for(self._machines, state, who)) is None:
            raise NoPlanError(f"{who} takes no commands", "Give its type to the `drives` of a machine.")
        response, values = (self._command if task[0] == OBEY else self._reaction)(machine, state, task)
        if response is None:
            return [Plan((), 0.0, (TaskNode(task, "ignored"),))]
        entering = Action(BEHAVING, (who, response.then, values["?handler"]), 0.0, internal=True)
        plans = self._planner.plans(state, self._expanded(machine, state, response, {"?who": who, **values}), limit)
        return [Plan((entering, *x.actions), x.cost, (TaskNode(task, response.then, x.tree),)) for x in plans]

    def apply(self, state: State, action: Action) -> State | None:
        if not (action.internal and action.name == BEHAVING):
            return self._planner.apply(state, action)
        old = behaviour_of(state, action.args[0])
        return state.changed(add=[(BEHAVING, *action.args)], delete=[old] if old else [])

    def _command(self, machine: Machine, state: State, task: Fact) -> tuple[Response | None, dict[str, Term]]:
        _, who, handler, command, where, whim = task
        if command not in machine.commands:
            cause = f"{who} knows no command '{command}'"
            raise NoPlanError(cause, suggest(str(command), machine.commands), machine.source)
        chance = next((fact[2] for fact in state.matching("disobeys", who)), machine.disobeys)
        ignores = isinstance(whim, int | float) and isinstance(chance, int | float) and whim < chance
        return None if ignores else machine.commands[str(command)], {"?handler": handler, "?where": where}

    def _reaction(self, machine: Machine, state: State, task: Fact) -> tuple[Response | None, dict[str, Term]]:
        _, who, sense, what = task
        if (present := behaviour_of(state, who)) is None:
            return None, {}
        return machine.reactions.get(str(present[2]), {}).get(str(sense)), {"?handler": present[3], "?what": what}

    def _expanded(self, machine: Machine, state: State, response: Response, values: dict[str, Term]) -> list[Fact]:
        """A state among the steps becomes the transitions that lead to it, and they get its arguments as ?1, ?2..."""
        postures = (str(fact[2]) for fact in state.matching(POSTURE) if fact[1] == values["?who"])
        at = next((each for each in postures if each in machine.animation), next(iter(machine.animation)))
        tasks: list[Fact] = []
        for step in (_filled(each, values) for each in response.steps):
            if step[0] not in machine.animation:
                tasks.append(step)
                continue
            # A state that takes arguments is left and entered again, for the new ones.
            starts = [[at, *(machine.path(x, at) or ())] for x in machine.animation[at]] if step[1:] else []
            again = min((way for way in starts if way[-1] == at != way[1]), key=len, default=None)
            path = (again if at == step[0] else None) or machine.path(at, str(step[0])) or []
            given = values | {f"?{number}": item for number, item in enumerate(step[1:], 1)}
            tasks += [_filled(x, given) for a, b in pairwise(path) for x in machine.animation[a][b]]
            at = str(step[0])
        return tasks
