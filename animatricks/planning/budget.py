"""A limit on work, counted in steps so that the outcome is the same on every machine."""

from __future__ import annotations

from animatricks.core.errors import NoPlanError
from animatricks.planning.terms import Fact

DEFAULT_BUDGET = 2_000_000
"""A step is about the work of trying one fact against one condition."""

TASK_STEPS = 12  # for each task or action
PATIENCE = 150_000  # for each further plan, once there is one
SLICE = 15_000  # for one alternative, before the others have their turn
_DEEPEST_TERM = 100


class BudgetError(NoPlanError):
    """The search was stopped before it could tell whether there is a plan."""


class OutOfSteps(Exception):
    """Ends the search from within; whoever started it says which task was to blame."""


class Budget:
    def __init__(self, steps: int) -> None:
        self.steps = self.left = steps
        self.deepest = max(steps // 80, 2000)

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            raise OutOfSteps

    def check_depth(self, depth: int) -> None:
        """Endless recursion shows as depth long before the steps are spent."""
        if depth > self.deepest:
            raise OutOfSteps

    def weigh(self, fact: Fact) -> None:
        """Pay for the lists in a fact or task: a runaway recursion can make them ever longer or deeper."""
        lists = [item for item in fact if type(item) is tuple]
        for _ in range(_DEEPEST_TERM):
            if not lists:
                return
            self.spend(sum(map(len, lists)) // 16)
            lists = [item for items in lists for item in items if type(item) is tuple]
        raise OutOfSteps
