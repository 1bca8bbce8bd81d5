"""SHOP2's depth-first search, on a stack of its own."""

from __future__ import annotations

import heapq
import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import cast

from animatricks.planning.agenda import Agenda, AgendaPosition, TaskInstance, Trail, plan_of, ready, visible, whole
from animatricks.planning.budget import PATIENCE, SLICE, TASK_STEPS, Budget
from animatricks.planning.domain import Domain, Operator, Subtask, TaskList
from animatricks.planning.operators import action_of, perform
from animatricks.planning.patterns import Bindings, fill
from animatricks.planning.plan import Plan
from animatricks.planning.prover import Prover
from animatricks.planning.state import State
from animatricks.planning.store import Store, Version
from animatricks.planning.terms import Fact

_FREE_REPEATS = 32  # many choices have no visible effect, and the next option may still have one


@dataclass(slots=True, eq=False, repr=False)
class _SearchNode:
    version: Version
    agenda: Agenda  # after a method, only its own strand: the next step comes from inside it
    place: AgendaPosition | None
    trail: Trail | None
    shown: int  # visible actions so far


@dataclass(slots=True, eq=False, repr=False)
class _Choice:
    node: _SearchNode
    options: Iterator[_SearchNode]


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class DeadEnd:
    """A job for which no method or operator applied."""

    job: TaskInstance
    version: Version
    trail: Trail | None
    progress: tuple[int, int]


class PlanSearch:
    """One problem. Its iterators raise OutOfSteps when the budget is spent."""

    def __init__(self, domain: Domain, state: State, budget: Budget) -> None:
        self.domain, self.budget = domain, budget
        self.store = Store(state)
        self.prover = Prover(domain, self.store, budget)
        self.dead_end: DeadEnd | None = None  # the furthest so far
        self.latest: TaskInstance | None = None

    def every_plan(self, agenda: Agenda) -> Iterator[Plan]:
        """In JSHOP2's order, with its duplicates."""
        stack = self._start(agenda)
        while end := self._advance(stack):
            yield plan_of(end.trail, self.budget)

    def distinct_plans(self, agenda: Agenda) -> Iterator[Plan]:
        """The depth-first plan, then others from the earliest open choices. The store is left at each plan's end.

        A choice goes to the back of the queue when it only repeats plans or takes long, so none starves the rest.
        """
        serial = itertools.count()
        queue = [(0, 0, next(serial), self._start(agenda))]
        seen: set[tuple[Fact, ...]] = set()
        give_up, repeats = -math.inf, 0
        while queue and self.budget.left > give_up:
            setbacks, shown, _, stack = heapq.heappop(queue)
            end = self._advance(stack, self.budget.left - SLICE if seen else -math.inf)
            if end is None:
                if stack:
                    heapq.heappush(queue, (setbacks + 1, shown, next(serial), stack))
                continue
            plan = plan_of(end.trail, self.budget)
            repeats = repeats + 1 if seen and visible(plan) in seen else 0
            if not repeats:
                self.store.go_to(end.version)
                yield plan
                seen.add(visible(plan))
                give_up = self.budget.left - PATIENCE
            setbacks += repeats > _FREE_REPEATS
            for choice in stack:
                heapq.heappush(queue, (setbacks, choice.node.shown, next(serial), [choice]))

    def bind(self, tasks: TaskList, bindings: Bindings, parent: TaskInstance | None, rest: Agenda = None) -> Agenda:
        """The tasks as jobs, in front of `rest`."""
        if not tasks.ordered and len(tasks.items) > 1:
            return [self.bind(TaskList((item,)), bindings, parent) for item in tasks.items], rest
        for item in reversed(tasks.items):
            if isinstance(item, Subtask):
                task = cast(Fact, fill(item.pattern, bindings, self.domain.functions))
                self.budget.spend(2)
                if tuple in map(type, task):
                    self.budget.weigh(task)
                rest = TaskInstance(task, parent, item.source, item.immediate, parent.depth + 1 if parent else 0), rest
            else:
                rest = self.bind(item, bindings, parent, rest)
        return rest

    def _start(self, agenda: Agenda) -> list[_Choice]:
        root = _SearchNode(self.store.version, agenda, None, None, 0)
        return [_Choice(root, iter([root]))]

    def _advance(self, stack: list[_Choice], pause: float = -math.inf) -> _SearchNode | None:
        """Go on to the next complete plan, until the stack is empty or the steps left fall to `pause`."""
        while stack and self.budget.left > pause:
            if (choice := stack[-1]).node.version is not self.store.version:
                self.store.go_to(choice.node.version)
            node = next(choice.options, None)
            if node is None:
                stack.pop()
            elif node.agenda is None:
                return node
            else:
                stack.append(_Choice(node, self._options(node)))
        return None

    def _options(self, node: _SearchNode) -> Iterator[_SearchNode]:
        for job, rest, place in ready(node.agenda, node.place, self.budget):
            self.latest = job
            self.budget.spend(TASK_STEPS)
            self.budget.check_depth(job.depth)
            stuck = True
            for way in self.domain.ways.get(job.task[0], ()):
                entered = self.prover.enter(way, job.task)
                if entered is None:
                    continue
                for branch in way.branches:
                    chosen = False
                    for bindings in self.prover.solve(branch.condition, entered):
                        chosen = True
                        if isinstance(way, Operator):
                            child = self._act(node, job, way, bindings, whole(rest, place))
                        else:
                            agenda = self.bind(branch.tasks, bindings, job, rest)
                            focus = (agenda, place) if branch.tasks.items else (whole(rest, place), None)
                            child = _SearchNode(node.version, *focus, Trail(node.trail, job, branch.label), node.shown)
                        if child:
                            stuck = False
                            yield child
                    if chosen:
                        break
            progress = node.version.depth, job.depth
            if stuck and (self.dead_end is None or progress > self.dead_end.progress):
                self.dead_end = DeadEnd(job, node.version, node.trail, progress)

    def _act(
        self, node: _SearchNode, job: TaskInstance, operator: Operator, bindings: Bindings, agenda: Agenda
    ) -> _SearchNode | None:
        if perform(self.prover, operator, bindings) is not None:
            self.store.go_to(node.version)
            return None
        action = action_of(self.prover, operator, bindings)
        trail = Trail(node.trail, job, action=action)
        return _SearchNode(self.store.version, agenda, None, trail, node.shown + (not action.internal))
