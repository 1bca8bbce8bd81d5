"""When a cue comes, and which steps of a plan bring it about."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence

from animatricks.planning import Action, Fact, Plan, TaskNode, Term
from animatricks.scene import Cue, Directive, Trigger
from animatricks.simulation.agent import Agent, Goal
from animatricks.simulation.names import GETTING_THERE
from animatricks.simulation.state import Simulation


def cue_time(sim: Simulation, cue: Cue) -> float:
    """On the simulation's clock; infinite while it is not known."""
    if cue.time is not None:
        return sim.scene.lead_in + cue.time
    times = [sim.happened.get(trigger, math.inf) for trigger in cue.triggers]
    return min(times) if cue.any_will_do else max(times, default=0.0)


def triggers_of(directives: Iterable[Directive]) -> list[Trigger]:
    cues = (cue for each in directives for cue in (each.cue, each.until) if cue)
    return list(dict.fromkeys(trigger for cue in cues for trigger in cue.triggers))


def deadline(sim: Simulation, goal: Goal) -> float:
    """When a goal that is repeated is to stop; infinite while that is not known."""
    said = goal.directive
    if said is None or not goal.repeats:
        return math.inf
    return cue_time(sim, said.until) if said.until else (goal.began or 0.0) + (said.length or math.inf)


def own_action(actions: Sequence[Action], task: Fact, name: str | None) -> int | None:
    """Which of a task's actions is what it is about, and not getting ready for that or clearing up after."""
    visible = [index for index, action in enumerate(actions) if not action.internal]
    things = {item for item in task[1:] if isinstance(item, str)}
    if named := [index for index in visible if actions[index].name == name]:
        return next((index for index in named if things <= set(actions[index].args)), named[-1])
    doing = [index for index in visible if actions[index].name not in GETTING_THERE]
    # The verb's action has a variant here, as when a thing is taken with both hands.
    variants = [index for index in doing if name and things <= set(actions[index].args)]
    return next(iter(variants + doing), visible[-1] if visible else None)


def _extents(plan: Plan) -> Iterator[tuple[Fact, list[int]]]:
    """Each task of the decomposition, parents first, with the indices of its actions."""
    unused: dict[Fact, list[int]] = {}
    for index, action in enumerate(plan.actions):
        unused.setdefault(action.task, []).append(index)
    found: list[tuple[Fact, list[int]]] = []
    waiting: list[tuple[TaskNode, tuple[int, ...]]] = [(node, ()) for node in reversed(plan.tree)]
    while waiting:
        node, above = waiting.pop()
        above = (*above, len(found))
        found.append((node.task, []))
        if unused.get(node.task):
            index = unused[node.task].pop(0)
            for each in above:
                found[each][1].append(index)
        waiting += [(child, above) for child in reversed(node.children)]
    return iter(found)


def matches(sim: Simulation, pattern: Fact, term: Fact) -> bool:
    def fits(wanted: Term, found: Term) -> bool:
        if isinstance(found, tuple):  # several characters, of whom a cue may name any
            return set(wanted if isinstance(wanted, tuple) else (wanted,)) <= set(found)
        return sim.references.may_be(wanted, found)

    return len(pattern) <= len(term) and all(map(fits, pattern, term))


def mark(sim: Simulation, agent: Agent, goal: Goal, task: Fact, plan: Plan) -> None:
    """Note the goal's own action, and the steps that others are waiting for. Step -1 is the end of the goal."""
    goal.own, goal.marks = own_action(plan.actions, task, goal.verb.action if goal.verb else None), {}
    # What a character does by chance is not the cue while it still has directives that may be.
    if not sim.watched or (goal.kind == "background" and agent.threads):
        return
    extents = list(_extents(plan))
    for trigger in sim.watched:
        if trigger.serial is not None:
            serial = goal.directive.serial if goal.directive else 0
            if trigger.serial in (serial, -serial if trigger.edge == "starts" else None):
                step = goal.own if trigger.edge == "starts" and goal.own is not None else -1
                goal.marks.setdefault(step, []).append(trigger)
            continue
        for term, indices in extents:
            steps = [plan.actions[index] for index in indices]
            own = own_action(steps, term, trigger.action) if matches(sim, trigger.term, term) else None
            if own is None and not (term == task and goal.directive and matches(sim, trigger.term, term)):
                continue
            whole = own is None or (term == task and trigger.edge == "ends")
            to_end = trigger.edge == "ends" or (trigger.edge == "done" and trigger.action is None)
            step = -1 if whole or own is None else max(indices) if to_end else indices[own]
            goal.marks.setdefault(step, []).append(trigger)
            break


def announce(sim: Simulation, goal: Goal, step: int, start: float, end: float) -> None:
    for trigger in goal.marks.get(step, ()):
        sim.happened.setdefault(trigger, start if trigger.edge == "starts" else end)


def announce_event(sim: Simulation, fact: Fact, now: float) -> bool:
    """Whether a directive was waiting for it."""
    awaited: list[Trigger] = [x for x in sim.watched if x.edge == "event" and matches(sim, x.term, fact)]
    cues = [thread.cue for agent in sim.agents.values() for thread in agent.threads]
    cues += [x.cue for each in sim.scene.characters.values() if each.locked for x in each.directives if x.cue]
    wanted = any(each not in sim.happened and each in cue.triggers for each in awaited for cue in cues)
    for trigger in awaited:
        sim.happened.setdefault(trigger, now)
    return wanted
