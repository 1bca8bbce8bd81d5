"""Running the user's Python, with its faults reported by file and line."""

from __future__ import annotations

import hashlib
import inspect
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from types import ModuleType

from animatricks.core.errors import AnimatricksError, InputError, Source
from animatricks.core.files import read_text
from animatricks.planning.terms import Term


def to_python(term: Term) -> object:
    """Whole numbers become ints, so that they can count and index."""
    if isinstance(term, tuple):
        return tuple(map(to_python, term))
    return int(term) if isinstance(term, float) and term.is_integer() else term


def source_of(function: object, fallback: Source) -> Source:
    code = getattr(inspect.unwrap(function) if callable(function) else None, "__code__", None)
    return Source(code.co_filename, code.co_firstlineno) if code else fallback


@contextmanager
def user_code(function: object, fallback: Source) -> Iterator[None]:
    """What it prints goes to stderr, since stdout is for results. What it raises becomes an InputError."""
    try:
        with redirect_stdout(sys.stderr):
            yield
    except AnimatricksError:
        raise
    except (Exception, SystemExit) as error:
        source = source_of(function, fallback)
        lines = [
            line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == source.file
        ]
        detail = str(error)
        if isinstance(error, SyntaxError) and error.filename == source.file:
            source, detail = Source(source.file, error.lineno, error.offset), error.msg
        elif lines:
            source = Source(source.file, lines[-1])
        raise InputError(f"{type(error).__name__}: {detail}", "Correct the Python code here.", source) from error


def run_file(path: Path) -> ModuleType:
    text = read_text(path)
    module = ModuleType("animatricks_library_" + hashlib.sha256(bytes(path.resolve())).hexdigest()[:12])
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # dataclasses look their module up there
    with user_code(None, Source(str(path))):
        exec(compile(text, str(path), "exec", dont_inherit=True), vars(module))
    return module


def functions_of(module: ModuleType) -> dict[str, Callable[..., object]]:
    """Its `FUNCTIONS` dictionary, or else the public functions that it defines."""
    listed = vars(module).get("FUNCTIONS")
    if listed is None:
        return {
            name: value
            for name, value in vars(module).items()
            if callable(value) and getattr(value, "__module__", None) == module.__name__ and not name.startswith("_")
        }
    if not isinstance(listed, dict) or not all(isinstance(k, str) and callable(v) for k, v in listed.items()):
        remedy = 'Write it as FUNCTIONS = {"name": function}.'
        raise InputError("FUNCTIONS must map names to functions", remedy, Source(str(module.__file__)))
    return listed


def load_functions(path: Path) -> dict[str, Callable[..., object]]:
    """Run a Python file and return the functions that it offers to `call`."""
    return functions_of(run_file(path))
