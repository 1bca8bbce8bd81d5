"""Why there is no plan, in words and in the scene's own names."""

from __future__ import annotations

import difflib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from animatricks.core.errors import NoPlanError, Source, suggest
from animatricks.planning.agenda import TaskInstance, Trail, plan_of, visible
from animatricks.planning.budget import DEFAULT_BUDGET, Budget, BudgetError, OutOfSteps
from animatricks.planning.domain import And, Atom, Axiom, Condition, DomainItem, First, Not, Operator, SortBy
from animatricks.planning.operators import perform
from animatricks.planning.patterns import Bindings, ListPattern, first_hole, parts
from animatricks.planning.prover import Prover
from animatricks.planning.reader import Form
from animatricks.planning.search import PlanSearch
from animatricks.planning.terms import Fact, describe

_MOST_LISTED = 6
_DEEPEST_AXIOM = 3
_RUNAWAY_REPEATS = 20


@dataclass(frozen=True)
class Reason:
    """Why one method, branch or operator did not apply."""

    text: str
    source: Source | None
    met: int = 0  # conditions that held before the one that did not
    details: tuple[str, ...] = ()


def no_plan(job: TaskInstance, trail: Trail | None, reasons: Sequence[Reason]) -> NoPlanError:
    """Leads with the reason that came closest to holding; of equals, the last, which is usually the general case."""
    ranked = sorted(reasons, key=lambda reason: reason.met)[::-1]
    jobs = job.lineage()
    lines = list(ranked[0].details)
    if len(jobs) > 1:
        lines.append("Reached by: " + " > ".join(_shortened([describe(link.task) for link in jobs])))
    if done := visible(plan_of(trail)):
        lines.append("After: " + " ".join(_shortened([describe(task) for task in done])))
    if len(ranked) > 1:
        lines.append(f"The other ways to {describe(job.task)} do not work either:")
    for reason in ranked[1:_MOST_LISTED]:
        lines += [f"  {reason.source}: {reason.text}", *(f"    {detail}" for detail in reason.details)]
    if len(ranked) > _MOST_LISTED:
        lines.append(f"  and {len(ranked) - _MOST_LISTED} more")
    return NoPlanError(f"no plan for {describe(jobs[0].task)}: {ranked[0].text}", "\n  ".join(lines), ranked[0].source)


def out_of_steps(job: TaskInstance | None, budget: Budget, axiom: Axiom | None = None) -> BudgetError:
    if job is None:
        return BudgetError(f"the tasks do not fit in {budget.steps:,} steps", "Ask for less at once.")
    stopped = f"gave up on {describe(job.lineage()[0].task)}"
    if axiom:
        cause = f"{stopped}: the axiom '{axiom.name}' keeps using itself while checking {describe(job.task)}"
        return BudgetError(
            cause, "Put a condition that ends the recursion before the axiom's use of itself.", axiom.source
        )
    first, count = job.most_repeated()
    if count >= _RUNAWAY_REPEATS:
        again = next(link for link in reversed(job.lineage()) if link.task[0] == first.task[0])
        cause = f"{stopped}: the task {describe(first.task)} keeps leading back to itself ({count:,} times so far)"
        remedy = "Give it a branch that ends the recursion, and make sure that each round gets closer to that branch."
        return BudgetError(cause, remedy, again.source)
    cause = f"{stopped} after {budget.steps:,} steps, at {describe(job.task)}: there are too many things to try"
    return BudgetError(cause, "Make the preconditions of its methods rule out bad choices sooner.", job.source)


def explain(search: PlanSearch) -> NoPlanError:
    """For a search that ended without a plan."""
    end = search.dead_end
    assert end is not None  # a search that fails has met a job for which nothing applied
    search.store.go_to(end.version)
    prover = Prover(search.domain, search.store, Budget(DEFAULT_BUDGET))
    ways = search.domain.ways.get(end.job.task[0], [])
    try:
        reasons = [reason for way in ways for reason in _reasons(prover, way, end.job.task, 0)]
    except OutOfSteps:
        reasons = []
    if not reasons:
        reasons = [Reason(f"no definition fits {describe(end.job.task)}", ways[0].source if ways else end.job.source)]
    return no_plan(end.job, end.trail, reasons)


def _shortened(items: list[str]) -> list[str]:
    return items if len(items) <= _MOST_LISTED + 1 else [*items[:2], "...", *items[2 - _MOST_LISTED :]]


def _reasons(prover: Prover, definition: DomainItem, task: Fact, depth: int) -> Iterator[Reason]:
    entered = prover.enter(definition, task)
    if entered is None:
        return
    for number, branch in enumerate(definition.branches, 1):
        who = f"{type(definition).__name__.lower()} {describe(task)}"
        if branch.label or len(definition.branches) > 1:
            who += f", branch '{branch.label}'," if branch.label else f", branch {number},"
        conditions = _conjuncts(branch.condition)
        met, bindings = _furthest(prover, conditions, entered)
        while met < len(conditions) and isinstance(wrapper := conditions[met], First | SortBy):
            conditions[met : met + 1] = _conjuncts(wrapper.inner)
            met, bindings = _furthest(prover, conditions, entered)
        if met < len(conditions):
            failed = conditions[met]
            verdict, details = _verdict(prover, failed, definition, bindings, depth)
            text = f"{who} needs {_quote(failed.form, definition, bindings)}, {verdict}"
            yield Reason(text, failed.form.source, met, tuple(details))
        elif isinstance(definition, Operator):
            before = prover.store.version
            protected = perform(prover, definition, bindings)
            prover.store.go_to(before)
            yield Reason(f"{who} would undo {describe(protected)}, which is protected", definition.source, met)


def _conjuncts(condition: Condition) -> list[Condition]:
    if isinstance(condition, And):
        return [inner for part in condition.parts for inner in _conjuncts(part)]
    return [condition]


def _furthest(prover: Prover, conditions: Sequence[Condition], bindings: Bindings) -> tuple[int, Bindings]:
    """How many of the conditions can hold together, counting from the first, and one way in which they do."""
    reached = bindings
    for count, condition in enumerate(conditions):
        solution = next(prover.solve(And(condition.form, tuple(conditions[: count + 1])), bindings), None)
        if solution is None:
            return count, reached
        reached = solution
    return len(conditions), reached


def _verdict(
    prover: Prover, failed: Condition, definition: DomainItem, bindings: Bindings, depth: int
) -> tuple[str, list[str]]:
    if isinstance(failed, Not):
        witness = next(prover.solve(failed.inner, bindings))
        if failed.form.keyword == "forall":
            return f"but it fails for {_quote(failed.form.items[2], definition, witness)}", []
        return f"but {_quote(failed.inner.form, definition, witness)} is true", []
    if not isinstance(failed, Atom):
        return "which is not true", []
    goal = prover.fact(prover.fill(failed.pattern, bindings), failed.form.source)
    verdict = "and there is none" if first_hole(goal) else "which is not true"
    if axioms := prover.domain.axioms.get(goal[0]):
        inner = [r for axiom in axioms if depth < _DEEPEST_AXIOM for r in _reasons(prover, axiom, goal, depth + 1)]
        closest = sorted(inner, key=lambda reason: -reason.met)[:2]
        return verdict, [line for r in closest for line in (f"{r.source}: {r.text}", *r.details)][:_MOST_LISTED]
    return verdict, _related(prover, goal)


def _related(prover: Prover, goal: Fact) -> list[str]:
    """What is true instead, or the predicate that was probably meant."""
    predicate = str(goal[0])
    provided = {str(fact[0]) for fact in prover.store.initial} | set(map(str, prover.domain.axioms))
    for definition in prover.domain.definitions:
        for effect in definition.adds if isinstance(definition, Operator) else ():
            provided |= {str(p.items[0]) for p in parts(effect.facts) if isinstance(p, ListPattern)}
    facts = list(prover.store.candidates(goal[:1]))
    if not facts and predicate not in provided:
        near = difflib.get_close_matches(predicate, sorted(provided), cutoff=0.7)
        hint = " " + suggest(predicate, near) if near else ""
        return [f"Nothing in the scene or the domain ever makes '{predicate}' true.{hint}"]
    same_subject = [fact for fact in facts if fact[1:2] == goal[1:2]]
    shown = (same_subject or [fact for fact in facts if any(a == b for a, b in zip(fact[1:], goal[1:]))])[:3]
    return ["What is true: " + " ".join(map(describe, shown))] if shown else []


def _quote(form: Form, definition: DomainItem, bindings: Bindings) -> str:
    """The form as written, with values in place of the variables that have one."""
    if len(form.items) == 1 and form.items[0].word is None:  # a list of one condition
        return _quote(form.items[0], definition, bindings)
    if form.word is None:
        return "(" + " ".join(_quote(item, definition, bindings) for item in form.items) + ")"
    known = form.is_variable and form.word in definition.variables
    value = bindings[definition.variables.index(form.word)] if known else None
    return form.word if value is None else describe(value)
