"""Planners: facts and tasks in, actions out, with no geometry."""

from animatricks.planning.abilities import Abilities
from animatricks.planning.domain import DomainItem, merge_libraries
from animatricks.planning.machine import (
    BEHAVING,
    NOTICE,
    OBEY,
    Machine,
    Response,
    StateMachinePlanner,
    behaviour_of,
    machine_for,
)
from animatricks.planning.parser import parse_task, read_domain
from animatricks.planning.plan import Action, Plan, Planner, TaskNode, format_action, format_tree, tree_as_data
from animatricks.planning.planners import load_planner
from animatricks.planning.postures import (
    CHANGE_POSTURE,
    FLOOR,
    LOW,
    POSTURE,
    PostureGraph,
    PostureNode,
    PosturePlanner,
    Transition,
    in_posture,
    node_of,
)
from animatricks.planning.problem import solve_problem
from animatricks.planning.state import State
from animatricks.planning.terms import Fact, Term, as_fact, describe, format_term
from animatricks.planning.user_code import load_functions

__all__ = [
    "BEHAVING",
    "CHANGE_POSTURE",
    "FLOOR",
    "LOW",
    "NOTICE",
    "OBEY",
    "POSTURE",
    "Abilities",
    "Action",
    "DomainItem",
    "Fact",
    "Machine",
    "Plan",
    "Planner",
    "PostureGraph",
    "PostureNode",
    "PosturePlanner",
    "Response",
    "State",
    "StateMachinePlanner",
    "TaskNode",
    "Term",
    "Transition",
    "as_fact",
    "behaviour_of",
    "describe",
    "format_action",
    "format_term",
    "format_tree",
    "in_posture",
    "load_functions",
    "load_planner",
    "machine_for",
    "merge_libraries",
    "node_of",
    "parse_task",
    "read_domain",
    "solve_problem",
    "tree_as_data",
]
