"""Planning with Python domains, on GTPyhop's backtracking search.

GTPyhop returns one bare list of actions. So each of the user's methods and actions is wrapped to count steps,
note refusals and keep a trail, and further plans come from running it again with its first choices dictated.
"""

from __future__ import annotations

import heapq
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial, wraps
from typing import Any, TypeAlias

from animatricks.core.errors import InputError, NoPlanError
from animatricks.planning.agenda import TaskInstance, Trail, plan_of, visible
from animatricks.planning.budget import PATIENCE, Budget, BudgetError, OutOfSteps
from animatricks.planning.checks import arities, task_fault
from animatricks.planning.domain import Domain
from animatricks.planning.explain import Reason, no_plan, out_of_steps
from animatricks.planning.plan import Action, Plan
from animatricks.planning.python_domain import PythonDomain, Routine, action_name, gtpyhop_session, task_name
from animatricks.planning.python_state import PythonState, facts_of, reads_of
from animatricks.planning.shop_planner import shop_plans
from animatricks.planning.state import State
from animatricks.planning.store import Store
from animatricks.planning.terms import Fact, as_fact, describe
from animatricks.planning.user_code import to_python, user_code

_CALL_STEPS = 40
_Item: TypeAlias = tuple[object, ...]  # an entry of GTPyhop's to-do list
_Outcomes: TypeAlias = Iterator[tuple[Plan, Store]]


@dataclass(frozen=True, eq=False, repr=False)
class _HopState:
    """What GTPyhop's state carries. The plan comes from the trail: GTPyhop's omits actions that change nothing."""

    facts: State
    trail: Trail | None = None
    shown: int = 0  # visible actions so far
    decided: int = 0
    decisions: tuple[Any, ...] = ()  # a linked list of (earlier, option taken, options, visible actions before)

    def __deepcopy__(self, _: object) -> _HopState:
        return self


def _as_method(method: Callable[..., list[_Item] | None]) -> Callable[..., list[_Item] | None]:
    return lambda state, *args: method(state.world, *args)


def _as_action(action: Callable[..., _HopState | None]) -> Callable[..., object]:
    @wraps(action)  # GTPyhop knows an action by its name
    def on_state(state: Any, *args: object) -> object:
        state.world = action(state.world, *args)
        return state if state.world else False

    return on_state


def python_apply(python: PythonDomain, state: State, task: Fact) -> State | None:
    outcome = _run_action(python.routines[str(task[0])][0], state, task)
    return outcome if isinstance(outcome, State) else None


def _refusal(kind: str, routine: Routine, task: Fact, view: PythonState) -> Reason:
    reads = list(dict.fromkeys(reads_of(view)))
    seen = f"; it last saw {', '.join(reads[-3:])}" if reads else ""
    return Reason(f"{kind} '{routine.name}' refused {describe(task)}{seen}", routine.source, len(reads))


def _run_action(routine: Routine, state: State, task: Fact) -> State | Reason:
    view = PythonState(state)
    with user_code(routine.function, routine.source):
        result = routine.function(view, *map(to_python, task[1:]))
        if result is None or result is False:
            return _refusal("action", routine, task, view)
        if not isinstance(result, PythonState):
            raise TypeError(f"an action returns the state, or False if it cannot be done, not {result!r}")
    after = facts_of(result)
    for fact in state.protections:
        if fact in state and fact not in after:
            return Reason(f"action {describe(task)} would undo {describe(fact)}, which is protected", routine.source)
    return after


class PythonSearch:
    def __init__(self, python: PythonDomain, shop: Domain, budget: Budget) -> None:
        self._python, self._shop, self._budget = python, shop, budget
        self._shop_arities, self._python_arities = arities(shop), python.arities()
        self._dictated: tuple[int, ...] = ()  # the first options to take; the last of them is only a minimum
        self._latest: TaskInstance | None = None
        self._end: _HopState | None = None
        self._failure: tuple[tuple[int, int], TaskInstance, Trail | None, list[Reason] | NoPlanError] | None = None

    def distinct_plans(self, state: State, jobs: Sequence[TaskInstance]) -> Iterator[Plan]:
        queue: list[tuple[int, int, tuple[int, ...]]] = [(0, 0, ())]
        seen: set[tuple[Fact, ...]] = set()
        while queue:
            setbacks, _, self._dictated = heapq.heappop(queue)
            try:
                end = self._find(state, jobs)
            except (OutOfSteps, BudgetError) as error:
                if seen:
                    return
                raise error if isinstance(error, BudgetError) else out_of_steps(self._latest, self._budget) from None
            if end is None:
                continue
            plan = plan_of(end.trail)
            repeated = visible(plan) in seen
            if not repeated:
                seen.add(visible(plan))
                yield plan
                self._budget.left = min(self._budget.left, 4 * PATIENCE)
            for shown, dictated in self._alternatives(end):
                heapq.heappush(queue, (setbacks + repeated, shown, dictated))
        if not seen:
            assert self._failure is not None  # every refusal is noted
            _, job, trail, why = self._failure
            raise why if isinstance(why, NoPlanError) else no_plan(job, trail, why)

    def _alternatives(self, end: _HopState) -> Iterator[tuple[int, tuple[int, ...]]]:
        """For each decision that this run was free to make: the same start, and then a later option."""
        decisions, link = [], end.decisions
        while link:
            link, *decision = link
            decisions.append(decision)
        decisions.reverse()
        taken = tuple(option for option, _, _ in decisions)
        for index in range(max(len(self._dictated) - 1, 0), len(decisions)):
            option, options, shown = decisions[index]
            if option + 1 < options:
                yield shown, (*taken[:index], option + 1)

    def _find(self, state: State, jobs: Sequence[TaskInstance]) -> _HopState | None:
        self._end = None
        with gtpyhop_session() as gtpyhop:
            gtpyhop.declare_actions(_as_action(self._act), _as_action(self._record))
            gtpyhop.declare_actions(_as_action(self._verify), _as_action(self._finish))
            gtpyhop.declare_task_methods("_delegate", _as_method(self._ask_shop))
            gtpyhop.declare_task_methods("_outcome", _as_method(self._take_outcome), _as_method(self._skip_outcome))
            for name, routines in self._python.routines.items():
                if not name.startswith("!"):
                    methods = (partial(self._refine, routines, option) for option in range(len(routines)))
                    gtpyhop.declare_task_methods(name, *map(_as_method, methods))
            start = gtpyhop.State("scene", world=_HopState(state))
            gtpyhop.seek_plan(start, [*map(self._item, jobs), ("_finish",)], [], 0)
        return self._end

    def _item(self, job: TaskInstance) -> _Item:
        name = str(job.task[0])
        if not self._python.defines(job.task):
            return "_delegate", job
        return ("_act" if name.startswith("!") else name), job

    def _allowed(self, world: _HopState, option: int) -> bool:
        if world.decided >= len(self._dictated):
            return True
        wanted = self._dictated[world.decided]
        return option >= wanted if world.decided == len(self._dictated) - 1 else option == wanted

    def _decide(self, world: _HopState, option: int, options: int) -> _HopState:
        return replace(world, decided=world.decided + 1, decisions=(world.decisions, option, options, world.shown))

    def _begin(self, world: _HopState, job: TaskInstance) -> None:
        self._latest = job
        self._budget.check_depth(job.depth)
        # GTPyhop copies its lists at every step, and we copy the facts.
        self._budget.spend(_CALL_STEPS + (world.decided + world.shown) // 50 + len(world.facts) // 10)

    def _note(self, world: _HopState, job: TaskInstance, why: Reason | NoPlanError) -> None:
        progress = world.shown, job.depth
        if self._failure is None or progress > self._failure[0]:
            self._failure = progress, job, world.trail, [why] if isinstance(why, Reason) else why
        elif self._failure[1] is job and isinstance(reasons := self._failure[3], list) and isinstance(why, Reason):
            reasons += [why] * (why not in reasons)

    # GTPyhop's methods: each returns a to-do list, or None when it does not apply.

    def _refine(self, routines: list[Routine], option: int, world: _HopState, job: TaskInstance) -> list[_Item] | None:
        routine = routines[option]
        if not self._allowed(world, option) or len(job.task) - 1 not in routine.arities:
            return None
        self._begin(world, job)
        decided = self._decide(world, option, len(routines))
        if routine.is_goal and _achieved(world.facts, job.task):
            return [("_record", replace(decided, trail=Trail(world.trail, job)))]
        view = PythonState(world.facts)
        with user_code(routine.function, routine.source):
            result = routine.function(view, *map(to_python, job.task[1:]))
            if result is None or result is False:
                self._note(world, job, _refusal("method", routine, job.task, view))
                return None
            if not isinstance(result, list) or not all(isinstance(t, tuple | list) and t for t in result):
                raise TypeError(f'a method returns False or a list such as [("name", argument)], not {result!r}')
            tasks = [as_fact(task) for task in result]
        jobs = [TaskInstance(self._resolve(task, routine), job, routine.source, depth=job.depth + 1) for task in tasks]
        for subtask in jobs:
            self._budget.spend(2)
            self._budget.weigh(subtask.task)
        start = "_record", replace(decided, trail=Trail(world.trail, job, routine.name))
        return [start, *map(self._item, jobs), *[("_verify", job, routine)] * routine.is_goal]

    def _resolve(self, task: Fact, caller: Routine) -> Fact:
        """Python's own actions and tasks come first, then the .shop tasks and operators."""
        written = str(task[0])
        spellings = [task_name(written), written]
        if not written.startswith("!"):
            spellings += [action_name(written), f"!{written}"]
        places = (self._python_arities, self._shop_arities)
        named = [(name, known[name]) for known in places for name in spellings if name in known]
        for name, counts in named:
            if len(task) - 1 in counts:
                return (name, *task[1:])
        name, known = (named[0][0], dict(named[:1])) if named else (written, places[1] | places[0])
        raise task_fault(name, len(task) - 1, known, caller.source) or InputError(f"unknown task '{written}'")

    def _ask_shop(self, world: _HopState, job: TaskInstance) -> list[_Item]:
        self._begin(world, job)
        return [("_outcome", job, shop_plans(self._shop, world.facts, [job], self._budget), [])]

    def _take_outcome(
        self, world: _HopState, job: TaskInstance, outcomes: _Outcomes, taken: list[object]
    ) -> list[_Item] | None:
        try:
            outcome = next(outcomes, None)
        except BudgetError:
            raise
        except NoPlanError as error:
            self._note(world, job, error)
            return None
        if outcome is None:
            return None
        taken.append(outcome)
        if not self._allowed(world, 0):
            return None
        plan, facts = outcome[0], outcome[1].snapshot()
        trail, shown = Trail(world.trail, job, part=plan), world.shown + len(visible(plan))
        return [("_record", replace(self._decide(world, 0, 2), facts=facts, trail=trail, shown=shown))]

    def _skip_outcome(
        self, world: _HopState, job: TaskInstance, outcomes: _Outcomes, taken: list[object]
    ) -> list[_Item] | None:
        """GTPyhop knows only a fixed list of methods, so the .shop plans are offered as "this one, or a later one"."""
        if not taken or not self._allowed(world, 1):
            return None
        return [("_record", self._decide(world, 1, 2)), ("_outcome", job, outcomes, [])]

    # GTPyhop's actions: each returns the next state, or None when it does not apply.

    def _act(self, world: _HopState, job: TaskInstance) -> _HopState | None:
        self._begin(world, job)
        name = str(job.task[0])
        outcome = _run_action(self._python.routines[name][0], world.facts, job.task)
        if isinstance(outcome, Reason):
            self._note(world, job, outcome)
            return None
        action = Action(name.lstrip("!"), job.task[1:], internal=name.startswith("!!"), in_python=True)
        trail = Trail(world.trail, job, action=action)
        return replace(world, facts=outcome, trail=trail, shown=world.shown + (not action.internal))

    def _record(self, _: _HopState, world: _HopState) -> _HopState:
        return world

    def _verify(self, world: _HopState, job: TaskInstance, routine: Routine) -> _HopState | None:
        if _achieved(world.facts, job.task):
            return world
        self._note(
            world, job, Reason(f"method '{routine.name}' did not make {describe(job.task)} true", routine.source)
        )
        return None

    def _finish(self, world: _HopState) -> _HopState:
        self._end = world
        return world


def _achieved(state: State, goal: Fact) -> bool:
    """A unigoal's value may be True or False, which reach here as 1 and the empty list."""
    name, key, value = goal[0], goal[1:-1], goal[-1]
    if value == ():
        return not any(fact[1 : len(key) + 1] == key for fact in state.matching(name))
    return goal in state or (value == 1 and (name, *key) in state)
