"""Plans as plain data, and what every kind of planner offers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from animatricks.core.errors import Source
from animatricks.planning.state import State
from animatricks.planning.terms import Fact, Term, format_term

# A recursive method nests once for each round, and JSON libraries give up after a few hundred levels.
_DEEPEST_SHOWN = 100


@dataclass(frozen=True)
class Action:
    name: str  # lower case, without "!"
    args: tuple[Term, ...]
    cost: float = 1.0
    internal: bool = False  # a "!!" operator: book-keeping, with nothing to animate
    # How the planner did it, so that `Planner.apply` does it the same way while that is still possible.
    bindings: tuple[Term | None, ...] = field(default=(), compare=False, repr=False)
    in_python: bool = field(default=False, compare=False, repr=False)

    @property
    def task(self) -> Fact:
        return (("!!" if self.internal else "!") + self.name, *self.args)


class TaskNode(NamedTuple):
    task: Fact
    branch: str | None = None  # the label of the method's branch, if it has one
    children: tuple[TaskNode, ...] = ()  # in the order in which they began


@dataclass(frozen=True)
class Plan:
    actions: tuple[Action, ...]
    cost: float
    tree: tuple[TaskNode, ...] = field(compare=False, repr=False)


@dataclass(frozen=True)
class TaskSignature:
    name: str  # lower case, without "!"
    arity: int
    source: Source
    internal: bool = False


class Planner(Protocol):
    """Facts and tasks in, actions out."""

    @property
    def operators(self) -> Sequence[TaskSignature]: ...

    @property
    def tasks(self) -> Sequence[TaskSignature]:
        """The compound tasks."""

    def defines(self, task: Fact) -> bool:
        """Whether it is a compound task. Raises InputError if that rests on Python that was not allowed to run."""

    def plans(self, state: State, tasks: Sequence[Fact], limit: int = 1) -> list[Plan]:
        """From one to `limit` plans that differ in their visible actions. A higher limit only adds to the list.

        Raises NoPlanError with the reason when there is none, and InputError for a task that nothing defines.
        """

    def apply(self, state: State, action: Action) -> State | None:
        """The state after the action, or None when it cannot be done in this one."""


def format_action(action: Action) -> str:
    return format_term(action.task)


def format_tree(plan: Plan) -> str:
    """One task a line, indented under the task that it serves."""
    return "\n".join(
        "  " * depth + format_term(node.task) + (f"  [{node.branch}]" if node.branch else "")
        for depth, node in _walk(plan)
    )


def tree_as_data(plan: Plan) -> list[dict[str, object]]:
    """Nested `{"task", "branch", "children"}` objects, ready for JSON."""
    levels: list[list[dict[str, object]]] = [[]]
    for depth, node in _walk(plan):
        children: list[dict[str, object]] = []
        levels[depth].append({"task": format_term(node.task), "branch": node.branch, "children": children})
        levels[depth + 1 :] = [children]
    return levels[0]


def _walk(plan: Plan) -> Iterator[tuple[int, TaskNode]]:
    """Every node with its depth, parents first. Those below the deepest level shown are listed at that level."""
    waiting = [(0, node) for node in reversed(plan.tree)]
    while waiting:
        depth, node = waiting.pop()
        yield depth, node
        waiting.extend((min(depth + 1, _DEEPEST_SHOWN), child) for child in reversed(node.children))
