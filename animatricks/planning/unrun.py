"""Which tasks a library's Python would take over, read without running it, so that no other plan stands in."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from animatricks.core.errors import InputError, Source
from animatricks.core.files import read_text
from animatricks.planning.python_domain import task_name

_DECLARATIONS = ("declare_task_methods", "declare_unigoal_methods", "declare_methods")


class UnrunPython:
    """Only methods count: a .shop operator outranks a Python action, and a missing function is an error already."""

    def __init__(self) -> None:
        self._named: dict[str, Source] = {}
        self._unnamed: Source | None = None  # a declaration whose task only running it would tell

    def read_library(self, paths: Sequence[Path]) -> None:
        for name, source in (each for path in paths for each in _declarations(path)):
            if name is None:
                self._unnamed = source
            else:
                self._named[name] = source

    def forget_tasks(self, names: Iterable[str]) -> None:
        for name in names:
            self._named.pop(name, None)

    def check(self, task: str) -> None:
        if not task.startswith("!") and (source := self._named.get(task, self._unnamed)):
            cause = f"the task '{task}' {'is' if task in self._named else 'may be'} planned by Python that was not run"
            remedy = "If you trust the file, add --allow-python. If not, take it out of the library."
            raise InputError(cause, remedy, source)


def _declarations(path: Path) -> Iterator[tuple[str | None, Source]]:
    try:
        nodes = list(ast.walk(ast.parse(read_text(path))))
    except (SyntaxError, ValueError, RecursionError, MemoryError):  # it could not run, so it declares nothing
        return
    first_arguments = {node.func: node.args[0] for node in nodes if isinstance(node, ast.Call) and node.args}
    for node in nodes:
        match node:
            case ast.Name(id=name) | ast.Attribute(attr=name) | ast.alias(name=name, asname=str()):
                if name in _DECLARATIONS:
                    task = first_arguments.get(node) if isinstance(node, ast.expr) else None
                    written = task.value if isinstance(task, ast.Constant) else None
                    yield task_name(written) if isinstance(written, str) else None, Source(str(path), node.lineno)
