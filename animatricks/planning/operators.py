"""An operator's effects on the store."""

from __future__ import annotations

from animatricks.core.errors import InputError
from animatricks.planning.domain import Effect, Operator
from animatricks.planning.patterns import Bindings, Variable, first_hole
from animatricks.planning.plan import Action
from animatricks.planning.prover import Prover
from animatricks.planning.terms import NIL, Fact, Term, describe

_FACT_STEPS = 3


def perform(prover: Prover, operator: Operator, bindings: Bindings) -> Fact | None:
    """Make the changes in a new version of the store. Returns the protected fact that stops it, if one does."""
    store = prover.store
    store.branch()
    for effect in operator.deletes:
        for fact in _facts(prover, effect, bindings):
            if effect.protection:
                store.release(fact)
            elif store.protections.get(fact):
                return fact
            else:
                store.delete(fact)
    for effect in operator.adds:
        for fact in _facts(prover, effect, bindings):
            if hole := first_hole(fact):
                cause = f"{operator.name} cannot add {describe(fact)}: {hole} has no value"
                raise InputError(cause, "Give it one in the task or the precondition.", effect.source)
            (store.protect if effect.protection else store.add)(fact)
    return None


def _facts(prover: Prover, effect: Effect, bindings: Bindings) -> list[Fact]:
    if effect.fillers and tuple not in map(type, bindings):
        facts = [fill_in(bindings) for fill_in in effect.fillers]
        if not any(None in fact for fact in facts):
            prover.budget.spend(_FACT_STEPS * len(facts))
            return facts
    facts = []
    for each in prover.solve(effect.each, bindings) if effect.each else (bindings,):
        values = prover.fill(effect.facts, each)
        facts += [prover.fact(value, effect.source) for value in (values if isinstance(values, tuple) else (values,))]
    prover.budget.spend(_FACT_STEPS * len(facts))
    return facts


def action_of(prover: Prover, operator: Operator, bindings: Bindings) -> Action:
    cost = prover.fill(operator.cost, bindings)
    if not isinstance(cost, float):
        raise InputError(f"the cost of {operator.name} is {describe(cost)}", "Make it a number.", operator.source)
    args = operator.head.flat(bindings)[1:] if operator.head.flat else (NIL,)
    if None in args or tuple in map(type, args):
        args = tuple([_without_holes(prover.fill(item, bindings)) for item in operator.head.items[1:]])
    internal = operator.name.startswith("!!")
    return Action(operator.name[1 + internal :], args, cost, internal, tuple(bindings))


def _without_holes(value: Term) -> Term:
    """JSHOP2 prints a variable that never got a value by its number."""
    if isinstance(value, Variable):
        return f"VAR{value.slot}"
    return tuple(map(_without_holes, value)) if isinstance(value, tuple) else value
