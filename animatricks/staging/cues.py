"""When a cue comes, and which steps of a plan bring it about."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from animatricks.planning import Action, Fact, Plan, TaskNode
from animatricks.scene.data import Cue, Happening
from animatricks.staging.actor import Actor, Job
from animatricks.staging.names import GETTING_THERE
from animatricks.staging.run import Run


def cue_time(run: Run, cue: Cue) -> float:
    """On the run's clock; infinite while it is not known."""
    if cue.time is not None:
        return run.scene.lead_in + cue.time
    times = [run.happened.get(happening, math.inf) for happening in cue.happenings]
    return min(times) if cue.any_will_do else max(times, default=0.0)


def deadline(run: Run, job: Job) -> float:
    """When a job that is repeated is to stop; infinite while that is not known."""
    said = job.directive
    if said is None or not job.repeats:
        return math.inf
    return cue_time(run, said.until) if said.until else (job.began or 0.0) + (said.length or math.inf)


def own_action(actions: Sequence[Action], task: Fact, name: str | None) -> int | None:
    """Which of a task's actions is what it is about, and not getting ready for that or clearing up after."""
    visible = [index for index, action in enumerate(actions) if not action.internal]
    if named := [index for index in visible if actions[index].name == name]:
        things = {item for item in task[1:] if isinstance(item, str)}
        return next((index for index in named if things <= set(actions[index].args)), named[-1])
    return next(
        (index for index in visible if actions[index].name not in GETTING_THERE), visible[-1] if visible else None
    )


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


def matches(run: Run, pattern: Fact, term: Fact) -> bool:
    return len(pattern) <= len(term) and all(map(run.references.may_be, pattern, term))


def mark(run: Run, actor: Actor, job: Job, task: Fact, plan: Plan) -> None:
    """Note the job's own action, and the steps that others are waiting for. Step -1 is the end of the job."""
    job.own, job.marks = own_action(plan.actions, task, job.verb.action if job.verb else None), {}
    # What a character does by chance is not the cue while it still has directives that may be.
    if not run.watched or (job.kind == "background" and actor.threads):
        return
    extents = list(_extents(plan))
    for happening in run.watched:
        if happening.serial is not None:
            serial = job.directive.serial if job.directive else 0
            if happening.serial in (serial, -serial if happening.edge == "starts" else None):
                step = job.own if happening.edge == "starts" and job.own is not None else -1
                job.marks.setdefault(step, []).append(happening)
            continue
        for term, indices in extents:
            steps = [plan.actions[index] for index in indices]
            own = own_action(steps, term, happening.action) if matches(run, happening.term, term) else None
            if own is None and not (term == task and job.directive and matches(run, happening.term, term)):
                continue
            whole = own is None or (term == task and happening.edge == "ends")
            to_end = happening.edge == "ends" or (happening.edge == "done" and happening.action is None)
            step = -1 if whole or own is None else max(indices) if to_end else indices[own]
            job.marks.setdefault(step, []).append(happening)
            break


def announce(run: Run, job: Job, step: int, start: float, end: float) -> None:
    for happening in job.marks.get(step, ()):
        run.happened.setdefault(happening, start if happening.edge == "starts" else end)


def announce_event(run: Run, fact: Fact, now: float) -> bool:
    """Whether a directive was waiting for it."""
    awaited: list[Happening] = [x for x in run.watched if x.edge == "event" and matches(run, x.term, fact)]
    cues = [thread.cue for actor in run.actors.values() for thread in actor.threads]
    cues += [x.cue for each in run.scene.characters.values() if each.locked for x in each.directives if x.cue]
    wanted = any(each not in run.happened and each in cue.happenings for each in awaited for cue in cues)
    for happening in awaited:
        run.happened.setdefault(happening, now)
    return wanted
