"""Planning and acting with a JSHOP2 domain."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from animatricks.planning.agenda import Agenda, TaskInstance
from animatricks.planning.budget import Budget, OutOfSteps
from animatricks.planning.domain import Domain, Operator
from animatricks.planning.explain import explain, out_of_steps
from animatricks.planning.operators import perform
from animatricks.planning.plan import Action, Plan
from animatricks.planning.prover import Prover
from animatricks.planning.search import PlanSearch
from animatricks.planning.state import State
from animatricks.planning.store import Store
from animatricks.planning.terms import as_fact


def shop_plans(
    domain: Domain, state: State, jobs: Sequence[TaskInstance], budget: Budget
) -> Iterator[tuple[Plan, Store]]:
    """Distinct plans, each with the store, which is at its end until the next is asked for.

    Raises NoPlanError in place of the first when there is none.
    """
    agenda: Agenda = None
    for job in reversed(jobs):
        agenda = job, agenda
    search = PlanSearch(domain, state, budget)
    found = False
    try:
        for plan in search.distinct_plans(agenda):
            found = True
            yield plan, search.store
    except OutOfSteps:
        if not found:
            raise out_of_steps(search.latest, budget, search.prover.runaway) from None
    if not found:
        raise explain(search)


def shop_apply(domain: Domain, state: State, action: Action, budget: Budget) -> State | None:
    store = Store(state)
    start = store.version
    prover = Prover(domain, store, budget)
    task = as_fact(action.task)
    try:
        # First as it was planned, then in any way that the precondition now allows.
        for as_planned in (True, False):
            for way in domain.ways.get(task[0], ()):
                entered = prover.enter(way, task)
                if entered is None or not isinstance(way, Operator):
                    continue
                for bindings in prover.solve(way.branches[0].condition, entered):
                    if as_planned and action.bindings and tuple(bindings) != action.bindings:
                        continue
                    if perform(prover, way, bindings) is None:
                        return store.snapshot()
                    store.go_to(start)
    except OutOfSteps:
        raise out_of_steps(TaskInstance(task), budget, prover.runaway) from None
    return None
