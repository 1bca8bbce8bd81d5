"""Minds: facts and tasks in, actions out, with no geometry."""

from animatricks.planning.plan import Action, Mind, Plan, Signature, TaskNode, format_action, format_tree, tree_as_data
from animatricks.planning.state import State
from animatricks.planning.terms import Fact, Term, format_term

__all__ = [
    "Action",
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
    "tree_as_data",
]
