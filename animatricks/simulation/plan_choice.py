"""Which plan a take uses, and the plans of a scene without any motion."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from animatricks.core.errors import AnimatricksError, NoPlanError, Source
from animatricks.planning import Fact, Plan, Planner, State
from animatricks.scene import Directive, Scene
from animatricks.simulation.distances import Distances
from animatricks.simulation.opening.setup import Setup


@dataclass(frozen=True)
class PlannedDirective:
    actor: str
    directive: str
    plan: Plan | None  # None for an `a2a:` directive, which needs none


def choose_plan(
    planner: Planner, facts: State, task: Fact, take: int, agent: str, text: str, source: Source | None
) -> Plan:
    """Take N has the Nth distinct plan; when they run out, they come round again."""
    try:
        plans = planner.plans(facts, [task], take)
    except NoPlanError as error:
        where = f" (at {error.source})" if error.source else ""
        remedy = f"{error.cause}{where}" + (f"\n  {error.remedy}" if error.remedy else "")
        raise type(error)(f"{agent} cannot '{text}'", remedy, source) from None
    except AnimatricksError as error:
        error.source = error.source or source
        raise
    return plans[(take - 1) % len(plans)]


def tasks_in(plan: Plan) -> Iterator[Fact]:
    """Every task of its decomposition, each before its subtasks."""
    waiting = list(reversed(plan.tree))
    while waiting:
        node = waiting.pop()
        yield node.task
        waiting += reversed(node.children)


def plan_scene(scene: Scene, planner: Planner, setup: Setup, take: int) -> list[PlannedDirective]:
    """Characters take turns, a directive each. One who is stuck lets the others, and then the events, go first."""
    facts, events, planned = State(setup.facts), list(setup.events), list[PlannedDirective]()
    waiting: dict[str, list[Directive]] = {
        name: list(scene.characters[name].directives) for name in sorted(scene.characters, key=str.lower)
    }
    while any(waiting.values()):
        refusals, before = [], len(planned)
        for name, directives in waiting.items():
            for directive in directives[:1]:
                home = setup.references.homes[name.lower()]
                measured = facts.with_computed(Distances(scene, setup.world, name.lower(), home))
                choose = partial(
                    choose_plan, planner, measured, take=take, agent=name, text=directive.text, source=directive.source
                )
                try:
                    plan = directive.task and setup.references.settled(directive.task, setup.world, home, choose)[1]
                except NoPlanError as error:
                    refusals.append(error)
                    continue
                for action in plan.actions if plan else ():
                    facts = planner.apply(facts, action) or facts
                planned.append(PlannedDirective(name, directives.pop(0).text, plan or None))
        if len(planned) == before:
            if not events:
                raise refusals[0]
            facts = facts.changed(add=[events.pop(0).fact])
    order = list(scene.characters)
    return sorted(planned, key=lambda each: order.index(each.actor))
