"""One planner from all the domain files of several libraries."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from animatricks.core.errors import Faults, InputError, Source, warn
from animatricks.planning.agenda import TaskInstance
from animatricks.planning.budget import DEFAULT_BUDGET, Budget
from animatricks.planning.checks import DomainChecker, arities, task_fault
from animatricks.planning.domain import Domain, Method, merge_libraries
from animatricks.planning.functions import Functions
from animatricks.planning.parser import read_domain
from animatricks.planning.plan import Action, Plan, Planner, TaskSignature
from animatricks.planning.python_domain import PythonDomain
from animatricks.planning.python_search import PythonSearch, python_apply
from animatricks.planning.shop_planner import shop_apply, shop_plans
from animatricks.planning.state import State
from animatricks.planning.terms import Fact, as_fact
from animatricks.planning.unrun import UnrunPython


def load_planner(
    libraries: Sequence[Sequence[Path]], allow_python: bool = False, budget: int = DEFAULT_BUDGET
) -> Planner:
    """Each inner sequence is one library's `.shop` and `.py` files. Later libraries override earlier ones."""
    python, unrun = PythonDomain(), UnrunPython()
    definitions = []
    skipped = []
    for paths in libraries:
        scripts = [path for path in paths if path.suffix.lower() == ".py"]
        definitions.append([item for path in paths if path not in scripts for item in read_domain(path)])
        replaced = [item.name for item in definitions[-1] if isinstance(item, Method)]
        python.forget_tasks(replaced)
        unrun.forget_tasks(replaced)
        if allow_python:
            python.load_library(scripts)
        else:
            unrun.read_library(scripts)
            skipped += scripts
    for path in skipped:
        warn("this Python file was not run; if you trust it, add --allow-python", Source(str(path)))
    hint = f"It may be in {', '.join(map(str, skipped))}, which runs only with --allow-python." if skipped else ""
    domain = Domain(merge_libraries(definitions), Functions(python.functions))
    faults = DomainChecker(domain, hint or "Your own functions come from a Python file in the library.").faults
    for fault in faults:
        if any(f"'{name}'" in fault.cause for name in python.arities()):
            fault.remedy = "It is defined in Python, which a .shop method cannot use."
    Faults(faults).report()
    return _LibraryPlanner(domain, python, unrun, budget, hint)


class _LibraryPlanner:
    def __init__(self, domain: Domain, python: PythonDomain, unrun: UnrunPython, budget: int, python_hint: str) -> None:
        self._domain, self._python, self._budget, self._python_hint = domain, python, budget, python_hint
        self._unrun = unrun
        self._known = arities(domain)
        for name, counts in python.arities().items():
            self._known[name] = self._known.get(name, set()) | counts
        places = {(way.name, way.arity): way.source for ways in domain.ways.values() for way in reversed(ways)}
        for name, arity, source in python.signatures():
            if not name.startswith("!") or (name, arity) not in places:
                places[name, arity] = source
        self.operators = tuple(
            TaskSignature(name.removeprefix("!").removeprefix("!"), arity, source, name.startswith("!!"))
            for (name, arity), source in places.items()
            if name.startswith("!")
        )
        self.tasks = tuple(
            TaskSignature(name, arity, source) for (name, arity), source in places.items() if not name.startswith("!")
        )

    def defines(self, task: Fact) -> bool:
        self._unrun.check(str(task[0]))
        return any((each.name, each.arity) == (task[0], len(task) - 1) for each in self.tasks)

    def plans(self, state: State, tasks: Sequence[Fact], limit: int = 1) -> list[Plan]:
        jobs = [TaskInstance(self._checked(task)) for task in tasks]
        for job in jobs:
            self._unrun.check(str(job.task[0]))
        budget = Budget(self._budget)
        if any(self._in_python(job.task) for job in jobs):
            found = PythonSearch(self._python, self._domain, budget).distinct_plans(state, jobs)
        else:
            found = (plan for plan, _ in shop_plans(self._domain, state, jobs, budget))
        return list(islice(found, max(limit, 1)))

    def apply(self, state: State, action: Action) -> State | None:
        task = self._checked(action.task)
        if self._in_python(task) or (action.in_python and self._python.defines(task)):
            return python_apply(self._python, state, task)
        return shop_apply(self._domain, state, action, Budget(self._budget))

    def _in_python(self, task: Fact) -> bool:
        """An action that both languages define is the .shop operator, except inside a Python method."""
        in_shop = any(way.arity == len(task) - 1 for way in self._domain.ways.get(task[0], ()))
        return self._python.defines(task) and not (in_shop and str(task[0]).startswith("!"))

    def _checked(self, task: Fact) -> Fact:
        task = as_fact(task)
        name = str(task[0]) if task else ""
        if fault := task_fault(name, len(task) - 1, self._known, None):
            raise (
                fault if name in self._known else InputError(fault.cause, f"{fault.remedy} {self._python_hint}".strip())
            )
        return task
