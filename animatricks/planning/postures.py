"""The posture graph, and a planner that puts its transitions into another's plans wherever an action needs them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from animatricks.core.errors import NoPlanError, Source
from animatricks.planning.plan import Action, Plan, Planner, TaskNode, TaskSignature
from animatricks.planning.state import State
from animatricks.planning.terms import Fact, Term

STANDING, SITTING, FLOOR = "standing", "sitting", "the-floor"
POSTURE, LOW = "posture", "low"  # the facts (posture ?who ?posture ?support) and (low ?who ?posture)
RESERVES = "reserves"  # (reserves ?who ?thing ?use)
CHANGE_POSTURE, GET_UP = "change-posture", "get-up"  # operators that stand for a way through the graph


class PostureNode(NamedTuple):
    posture: str
    support: str = FLOOR


@dataclass(frozen=True)
class Transition:
    name: str  # of its action, which has the support for an argument unless that is the floor
    start: str
    end: str
    on_floor: bool
    on_things: bool
    source: Source


@dataclass(frozen=True)
class PostureGraph:
    transitions: Sequence[Transition]
    allowed: Mapping[str, Sequence[str]]  # the postures that each action works in
    tasks: Mapping[str, str]  # by posture: the task that finds something to take it on

    def way(
        self, who: Term, start: PostureNode, is_goal: Callable[[PostureNode], bool], support: str = FLOOR
    ) -> list[Action] | None:
        """The fewest transitions. From standing they lead down to the floor, or onto this `support`."""
        ways: list[tuple[PostureNode, list[Action]]] = [(start, [])]
        for node, actions in ways:
            if is_goal(node):
                return actions
            for transition, under in self._leaving(node, support):
                reached = PostureNode(transition.end, FLOOR if transition.end == STANDING else under)
                if all(reached != seen for seen, _ in ways):
                    args = (who,) if under == FLOOR else (who, under)
                    ways.append((reached, [*actions, Action(transition.name, args)]))
        return None

    def _leaving(self, node: PostureNode, support: str) -> Iterator[tuple[Transition, str]]:
        under = support if node.posture == STANDING else node.support
        for each in sorted(self.transitions, key=lambda x: x.end == STANDING):  # staying down wins a tie
            if each.start == node.posture and (each.on_floor if under == FLOOR else each.on_things):
                yield each, under


def node_of(state: State, who: Term) -> PostureNode | None:
    """None for one that is low with no place in the graph: an animal, or someone that a fall or a clip has left so."""
    for name in (POSTURE, SITTING, LOW):
        for fact in state.matching(name, who):
            return None if name == LOW else PostureNode(str(fact[2]) if name == POSTURE else SITTING, str(fact[-1]))
    return PostureNode(STANDING)


def in_posture(state: State, who: Term, node: PostureNode) -> State:
    old = [fact for name in (POSTURE, SITTING, LOW) for fact in state.matching(name, who)]
    new: list[Fact] = [(POSTURE, who, *node), (LOW, who, node.posture)]
    if node.posture in (STANDING, SITTING):
        new = [(SITTING, who, node.support)] * (node.posture == SITTING)
    if node.posture == STANDING and (left := node_of(state, who)):  # whatever it has got off is free again
        old += state.matching(RESERVES, who, left.support)
    return state.changed(add=new, delete=[fact for fact in old if fact not in new])


class PosturePlanner:
    def __init__(self, graph: PostureGraph, planner: Planner) -> None:
        self._graph, self._planner = graph, planner
        self.tasks, self.defines = planner.tasks, planner.defines
        # A transition that is also an operator of the domain, as `sit-down` is, has the effects that are written there.
        written = {each.name for each in planner.operators}
        self._own = {each.name: each for each in graph.transitions if each.name not in written}
        self._transitions = {each.name for each in graph.transitions}
        own = (TaskSignature(each.name, 2 if each.on_things else 1, each.source) for each in self._own.values())
        self.operators = (*(each for each in planner.operators if each.name != CHANGE_POSTURE), *own)

    def plans(self, state: State, tasks: Sequence[Fact], limit: int = 1) -> list[Plan]:
        return [self._completed(state, plan) for plan in self._planner.plans(state, tasks, limit)]

    def apply(self, state: State, action: Action) -> State | None:
        if action.internal or (transition := self._own.get(action.name)) is None:
            return self._planner.apply(state, action)
        who, support = action.args[0], str(action.args[1]) if action.args[1:] else FLOOR
        if node_of(state, who) != PostureNode(transition.start, FLOOR if transition.start == STANDING else support):
            return None
        return in_posture(state, who, PostureNode(transition.end, support))

    def _completed(self, state: State, plan: Plan) -> Plan:
        if not (any(state.matching(POSTURE)) or any(map(self._may_need_more, plan.actions))):
            return plan
        steps: list[list[Action]] = []  # what takes the place of each action
        for action in plan.actions:
            steps.append(self._with_transitions(state, action))
            for step in steps[-1]:
                state = self.apply(state, step) or state
        actions = tuple(step for each in steps for step in each)
        if actions == plan.actions:
            return plan
        return Plan(actions, plan.cost + len(actions) - len(plan.actions), _grafted(plan, steps))

    def _may_need_more(self, action: Action) -> bool:
        allowed = self._graph.allowed.get(action.name, (STANDING, SITTING))
        return action.name == CHANGE_POSTURE or not (STANDING in allowed and SITTING in allowed)

    def _with_transitions(self, state: State, action: Action) -> list[Action]:
        if action.internal or not action.args or action.name in self._transitions:
            return [action]
        who = action.args[0]
        node = node_of(state, who)
        if action.name == CHANGE_POSTURE:
            goal = PostureNode(str(action.args[1]), str(action.args[2]))
            return self._way(state, who, [goal.posture], lambda each: each == goal, goal.support)
        if action.name == GET_UP:
            return self._way(state, who, [STANDING], lambda each: each.posture == STANDING) if node else [action]
        allowed = self._graph.allowed.get(action.name, (STANDING, SITTING))
        if node is None and (STANDING in allowed or any((LOW, who, each) in state for each in allowed)):
            return [action]
        if ("animal", who) in state or (node and node.posture in allowed):
            return [action]
        return [*self._way(state, who, allowed, lambda each: each.posture in allowed), action]

    def _way(
        self,
        state: State,
        who: Term,
        wanted: Sequence[str],
        is_goal: Callable[[PostureNode], bool],
        support: str = FLOOR,
    ) -> list[Action]:
        node = node_of(state, who)
        if (way := self._graph.way(who, node or PostureNode(STANDING), is_goal, support)) is not None:
            return way if node else [Action(GET_UP, (who,)), *way]
        if support == FLOOR and (task := next((self._graph.tasks[x] for x in wanted if x in self._graph.tasks), None)):
            return list(self.plans(state, [(task, who)])[0].actions)
        where = "the floor" if support == FLOOR else support
        cause = f"no transitions lead from {node.posture if node else STANDING} to {' or '.join(wanted)} on {where}"
        raise NoPlanError(cause, "Put it in that posture first, or add what is missing to a library's `transitions`.")


def _grafted(plan: Plan, steps: Sequence[Sequence[Action]]) -> tuple[TaskNode, ...]:
    """The plan's tree, with each action's leaf replaced by its steps. It does not recurse, since a tree may be deep."""
    unused: dict[Fact, list[Sequence[Action]]] = {}
    for action, own in zip(plan.actions, steps):
        unused.setdefault(action.task, []).append(own)
    stack: list[tuple[TaskNode, Iterator[TaskNode], list[TaskNode]]] = [(TaskNode(()), iter(plan.tree), [])]
    while True:
        node, waiting, children = stack[-1]
        if (child := next(waiting, None)) is None:
            stack.pop()
            if not stack:
                return tuple(children)
            stack[-1][2].append(node._replace(children=tuple(children)))
        elif unused.get(child.task):
            children += [TaskNode(step.task) for step in unused[child.task].pop(0)]
        else:
            stack.append((child, iter(child.children), []))
