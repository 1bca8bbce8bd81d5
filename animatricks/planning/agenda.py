"""The tasks still to do, and the record of those done. Neither ever changes, so choices can share them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

from animatricks.core.errors import Source
from animatricks.planning.budget import Budget
from animatricks.planning.plan import Action, Plan, TaskNode
from animatricks.planning.terms import Fact


@dataclass(slots=True, eq=False, repr=False)
class TaskInstance:
    """One occurrence of a task."""

    task: Fact
    parent: TaskInstance | None = None
    source: Source | None = None  # where it was asked for
    immediate: bool = False
    depth: int = 0

    def lineage(self) -> list[TaskInstance]:
        """From the task that the user asked for down to this one."""
        jobs = [self]
        while parent := jobs[-1].parent:
            jobs.append(parent)
        return jobs[::-1]

    def most_repeated(self) -> tuple[TaskInstance, int]:
        """The first occurrence of the task that occurs most often on the way here, and how often."""
        jobs = self.lineage()
        ((name, count),) = Counter(job.task[0] for job in jobs).most_common(1)
        return next(job for job in jobs if job.task[0] == name), count


Agenda: TypeAlias = "tuple[TaskInstance | list[Agenda], Agenda] | None"
"""A linked list, in order. A Python list in it holds agendas that may interleave, none of them empty."""


@dataclass(slots=True, eq=False, repr=False)
class AgendaPosition:
    """Where an agenda sits inside the whole: which of some unordered strands it is, and what follows them."""

    strands: list[Agenda]
    index: int
    rest: Agenda
    outer: AgendaPosition | None


def ready(
    agenda: Agenda, place: AgendaPosition | None, budget: Budget
) -> list[tuple[TaskInstance, Agenda, AgendaPosition | None]]:
    """The jobs that may come next, each with the rest of its strand. An immediate one shuts out the others."""
    if agenda and type(agenda[0]) is TaskInstance:
        return [(agenda[0], agenda[1], place)]
    found = []
    waiting = [(agenda, place)]
    while waiting:
        agenda, place = waiting.pop()
        if agenda is None:
            continue
        first, rest = agenda
        if isinstance(first, list):
            budget.spend(len(first))
            waiting.extend((first[i], AgendaPosition(first, i, rest, place)) for i in reversed(range(len(first))))
        elif first.immediate:
            return [(first, rest, place)]
        else:
            found.append((first, rest, place))
    return found


def whole(agenda: Agenda, place: AgendaPosition | None) -> Agenda:
    """The entire agenda, with this one put in its place."""
    while place:
        strands = place.strands.copy()
        strands[place.index : place.index + 1] = [agenda] if agenda else []
        agenda, place = (strands, place.rest) if strands else place.rest, place.outer
    return agenda


@dataclass(slots=True, eq=False, repr=False)
class Trail:
    """The latest step of a plan in the making."""

    earlier: Trail | None
    job: TaskInstance
    branch: str | None = None
    action: Action | None = None
    part: Plan | None = None  # the job was planned as a whole by another planner


def _backwards(trail: Trail | None) -> Iterator[Trail]:
    while trail:
        yield trail
        trail = trail.earlier


def plan_of(trail: Trail | None, budget: Budget | None = None) -> Plan:
    """With a budget, pays for the work, but never fails for the lack of steps."""
    actions: list[Action] = []
    children: dict[TaskInstance | None, list[TaskNode]] = {}
    for step in _backwards(trail):
        if budget:
            budget.left -= 1
        siblings = children.setdefault(step.job.parent, [])
        if step.part:
            actions.extend(reversed(step.part.actions))
            siblings.extend(reversed(step.part.tree))
        elif step.action:
            actions.append(step.action)
            siblings.append(TaskNode((step.job.task[0], *step.action.args)))
        else:
            siblings.append(TaskNode(step.job.task, step.branch, tuple(reversed(children.pop(step.job, [])))))
    actions.reverse()
    return Plan(tuple(actions), sum((action.cost for action in actions), 0.0), tuple(reversed(children.get(None, []))))


def visible(plan: Plan) -> tuple[Fact, ...]:
    """What makes one plan distinct from another."""
    return tuple(action.task for action in plan.actions if not action.internal)
