"""Plain JSHOP2: one domain file and one problem file, with no scene."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import islice
from pathlib import Path

from animatricks.core.errors import InputError, Source, warn
from animatricks.planning.budget import DEFAULT_BUDGET, Budget, OutOfSteps
from animatricks.planning.checks import DomainChecker, arities, task_fault
from animatricks.planning.domain import Domain
from animatricks.planning.explain import explain, out_of_steps
from animatricks.planning.functions import External, Functions
from animatricks.planning.parser import Problem, read_domain, read_problems
from animatricks.planning.plan import Plan
from animatricks.planning.search import PlanSearch


def solve_problem(
    domain: Path,
    problem: Path,
    all_plans: bool = False,
    functions: Mapping[str, External] | None = None,
    *,
    limit: int | None = None,
    budget: int = DEFAULT_BUDGET,
) -> list[Plan]:
    """The first plan, or all of them up to `limit`, in JSHOP2's order and with its duplicates.

    A file with several problems gives the plans of each in turn. Raises NoPlanError when one has none.
    """
    definitions = read_domain(domain)
    if not definitions:
        raise InputError("this file defines nothing", "Write (defdomain NAME (DEFINITION ...)).", Source(str(domain)))
    rules = Domain(definitions, Functions(functions))
    problems = read_problems(problem)
    checker = DomainChecker(rules, "Your own functions come from a Python file: see --functions.")
    for each in problems:
        checker.tasks(each.tasks, set(each.variables))
    for fault in checker.faults:
        warn(f"{fault.cause}. {fault.remedy}", fault.source)
    return [plan for each in problems for plan in _solve(rules, each, limit if all_plans else 1, Budget(budget))]


def _solve(domain: Domain, problem: Problem, limit: int | None, budget: Budget) -> list[Plan]:
    search = PlanSearch(domain, problem.state, budget)
    plans = []
    try:
        agenda = search.bind(problem.tasks, [None] * len(problem.variables), None)
        for plan in islice(search.every_plan(agenda), limit):
            plans.append(plan)
    except OutOfSteps:
        if not plans:
            raise out_of_steps(search.latest, budget, search.prover.runaway) from None
        warn(f"stopped after {budget.steps:,} steps with {len(plans):,} plans; there may be more")
    if plans:
        return plans
    # JSHOP2 lets an undefined task fail quietly. When that is what stopped the plan, it is a mistake in the file.
    job = search.dead_end.job if search.dead_end else None
    fault = task_fault(str(job.task[0]), len(job.task) - 1, arities(domain), job.source) if job else None
    raise fault or explain(search)
