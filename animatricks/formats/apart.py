"""Runs a reader in a process of its own, so that a crash, a hang or a vast allocation in its library is an error.

It is a plain subprocess, because multiprocessing and Pebble run the caller's script again, and loky's workers import
from the current folder, where a downloaded model may have brought modules with it.
"""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from animatricks.core import files
from animatricks.core.errors import AnimatricksError, AnimatricksWarning, InputError, Source, warn
from animatricks.formats.limits import LIMITS
from animatricks.formats.references import outside_files, outside_files_allowed

_Result = TypeVar("_Result")
_SECONDS, _SECONDS_A_MEGABYTE = 60, 5
_AGAIN = "Copy or export it again."


def read_apart(reader: Callable[..., _Result], path: Path, *arguments: object) -> _Result:
    """`reader(path, *arguments)`, with its warnings and errors."""
    source, seconds = Source(str(path)), _SECONDS + _SECONDS_A_MEGABYTE * path.stat().st_size / 1e6
    # The child finds the same packages as this process, and none in the current folder that this one would not.
    settings = {"PYTHONPATH": os.pathsep.join(filter(None, sys.path)), "OPENBLAS_NUM_THREADS": "1"}
    try:
        child = subprocess.run(
            [sys.executable, "-P", "-c", f"import {__name__} as apart; apart.serve()"],
            input=pickle.dumps((reader, path, arguments, outside_files_allowed())),
            capture_output=True,
            timeout=seconds,
            env=os.environ | settings,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise InputError(f"reading it took over {seconds:.0f} s, so it may be damaged", _AGAIN, source) from None
    if child.returncode or not child.stdout:
        last = child.stderr.decode(errors="replace").strip().splitlines()[-1:]
        raise InputError(": ".join(["it is damaged, and its reader stopped", *last]), _AGAIN, source)
    result: _Result
    result, error, said, read = pickle.loads(child.stdout)
    files.note(read)
    for message in said:
        warn(message)
    if error:
        raise error
    return result


def serve() -> None:
    """The child's side. It never returns, since ufbx's objects crash when they are collected."""
    answer = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints must not mix with the answer
    with suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (2 * LIMITS["bytes once decoded"],) * 2)
    reader, path, arguments, allowed = pickle.load(sys.stdin.buffer)
    result: Any = None
    error: AnimatricksError | None = None
    with warnings.catch_warnings(record=True) as caught, outside_files(allowed), files.tracing() as read:
        warnings.simplefilter("always", AnimatricksWarning)
        try:
            result = reader(path, *arguments)
        except AnimatricksError as refusal:
            error = refusal
        except MemoryError:
            error = InputError("it needs more memory than the limit", "Split it, or export less.", Source(str(path)))
        except Exception as failure:
            error = InputError(f"it is damaged: {str(failure) or type(failure).__name__}", _AGAIN, Source(str(path)))
    said = [str(each.message) for each in caught if issubclass(each.category, AnimatricksWarning)]
    pickle.dump((result, error, said, read), answer)
    answer.flush()
    os._exit(0)
