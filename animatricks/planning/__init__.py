"""Minds: facts and tasks in, actions out, with no geometry."""

from animatricks.planning.budget import DEFAULT_BUDGET, BudgetError
from animatricks.planning.mind import load_mind
from animatricks.planning.parser import parse_task
from animatricks.planning.plan import Action, Mind, Plan, Signature, TaskNode, format_action, format_tree, tree_as_data
from animatricks.planning.problem import solve_problem
from animatricks.planning.state import State
from animatricks.planning.terms import Fact, Term, format_term
from animatricks.planning.user_code import load_functions

__all__ = [
    "DEFAULT_BUDGET",
    "Action",
    "BudgetError",
    "Fact",
    "Mind",
    "Plan",
    "Signature",
    "State",
    "TaskNode",
    "Term",
    "format_action",
    "format_term",
    "format_tree",
    "load_functions",
    "load_mind",
    "parse_task",
    "solve_problem",
    "tree_as_data",
]
