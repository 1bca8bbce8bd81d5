"""`plan --domain --problem`: a plain JSHOP2 problem, printed as JSHOP2 prints it."""

from __future__ import annotations

import json
from pathlib import Path

import click

from animatricks.core.errors import NoPlanError
from animatricks.planning import Plan, format_action, format_tree, load_functions, solve_problem, tree_as_data


def print_problem_plans(
    domain: Path, problem: Path, all_plans: bool, functions_file: Path | None, as_json: bool, tree: bool
) -> None:
    functions = load_functions(functions_file) if functions_file else None
    try:
        plans = solve_problem(domain, problem, all_plans, functions)
    except NoPlanError:
        click.echo(json.dumps({"plans": []}) if as_json else "no plan")
        raise
    if as_json:
        click.echo(json.dumps({"plans": [_as_data(plan, tree) for plan in plans]}, ensure_ascii=False))
        return
    for number, plan in enumerate(plans):
        if number:
            click.echo()
        if text := format_tree(plan) if tree else "\n".join(map(format_action, plan.actions)):
            click.echo(text)


def _as_data(plan: Plan, tree: bool) -> dict[str, object]:
    cost = plan.cost if abs(plan.cost) < float("inf") else None  # JSON has no infinity
    data: dict[str, object] = {"actions": [format_action(action) for action in plan.actions], "cost": cost}
    return data | {"tree": tree_as_data(plan)} if tree else data
