"""Pyhop-style domains: running their files, and collecting what they declare to GTPyhop."""

from __future__ import annotations

import importlib
import inspect
import io
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from animatricks.core.errors import InputError, Source
from animatricks.planning.functions import External
from animatricks.planning.terms import Fact
from animatricks.planning.user_code import functions_of, run_file, source_of, user_code

_LOCK = threading.RLock()
_MOST_ARGUMENTS = 16  # for a function that takes *args


@contextmanager
def gtpyhop_session() -> Iterator[Any]:
    """GTPyhop with a fresh domain, silent, and with its globals put back afterwards.

    Its own sessions are no help here: they share those globals and replace the SIGINT handler.
    """
    with _LOCK:
        with redirect_stdout(io.StringIO()):  # it greets on import
            gtpyhop = importlib.import_module("gtpyhop.main")
        quiet = {"verbose": 0, "_domains": [], "_log_if_available": lambda *_, **__: None}  # the log only grows
        saved = {name: getattr(gtpyhop, name) for name in (*quiet, "current_domain", "_current_seek_plan")}
        vars(gtpyhop).update(quiet)
        try:
            gtpyhop.Domain("animatricks")
            gtpyhop.set_recursive_planning("iterative_dfs_backtracking")
            yield gtpyhop
        finally:
            vars(gtpyhop).update(saved)


def task_name(name: str) -> str:
    return name.lower().replace("_", "-")


def action_name(name: str) -> str:
    """A leading underscore marks book-keeping, as "!!" does."""
    return ("!!" if name.startswith("_") else "!") + task_name(name.lstrip("_"))


@dataclass(frozen=True)
class Routine:
    """A Python action or method."""

    function: Callable[..., object]
    name: str
    arities: range  # not counting the state
    source: Source
    is_goal: bool = False  # a unigoal method: it is to make `state.NAME[key] == value`


def _routine(function: Callable[..., object], path: Path, is_goal: bool = False) -> Routine:
    with user_code(function, Source(str(path))):
        parameters = inspect.signature(function).parameters.values()
    placed = [p for p in parameters if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)]
    least = max(sum(p.default is p.empty for p in placed) - 1, 0)
    most = _MOST_ARGUMENTS if any(p.kind == p.VAR_POSITIONAL for p in parameters) else len(placed) - 1
    name, source = getattr(function, "__name__", "method"), source_of(function, Source(str(path)))
    if most < 0:
        raise InputError(f"'{name}' takes no arguments", "Make the state its first parameter.", source)
    return Routine(function, name, range(least, most + 1), source, is_goal)


class PythonDomain:
    def __init__(self) -> None:
        self.routines: dict[str, list[Routine]] = {}  # a task's methods, or under "!name" the one action
        self.functions: dict[str, External] = {}

    def load_library(self, paths: Sequence[Path]) -> None:
        """Its methods add up among themselves, and replace those of earlier libraries."""
        routines: dict[str, list[Routine]] = {}
        for path in paths:
            with gtpyhop_session() as gtpyhop:
                self.functions |= functions_of(run_file(path))
                declared = list(gtpyhop._domains)  # ours, and any that the file made for itself
            for domain in declared:
                _collect(domain, path, routines)
        self.routines |= routines

    def forget_tasks(self, names: Iterable[str]) -> None:
        for name in names:
            self.routines.pop(name, None)

    def defines(self, task: Fact) -> bool:
        return any(len(task) - 1 in routine.arities for routine in self.routines.get(str(task[0]), ()))

    def arities(self) -> dict[str, set[int]]:
        return {name: {n for routine in routines for n in routine.arities} for name, routines in self.routines.items()}

    def signatures(self) -> Iterator[tuple[str, int, Source]]:
        for name, routines in self.routines.items():
            for routine in reversed(routines):
                open_ended = routine.arities[-1] == _MOST_ARGUMENTS
                yield from ((name, arity, routine.source) for arity in routine.arities[: 1 if open_ended else None])


def _collect(domain: Any, path: Path, routines: dict[str, list[Routine]]) -> None:
    if domain._multigoal_method_list:
        source = source_of(domain._multigoal_method_list[0], Source(str(path)))
        raise InputError("multigoals are not supported", "Use a task whose method lists the goals.", source)
    for name, action in domain._action_dict.items():
        routines[action_name(name)] = [_routine(action, path)]
    for is_goal, table in ((False, domain._task_method_dict), (True, domain._unigoal_method_dict)):
        for name, methods in table.items():
            if not isinstance(name, str) or not methods:
                remedy = 'Write gtpyhop.declare_task_methods("name", method, ...).'
                raise InputError("methods are declared with a task's name first", remedy, Source(str(path)))
            if name not in ("_verify_g", "_verify_mg"):  # GTPyhop's own
                routines.setdefault(task_name(name), []).extend(_routine(method, path, is_goal) for method in methods)
