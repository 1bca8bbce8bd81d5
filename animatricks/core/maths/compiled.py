"""Puts a compiled twin from `_kernels.c` in a function's place, where a C compiler was at hand during installation."""

from __future__ import annotations

import importlib
import os
from collections.abc import Callable
from types import ModuleType
from typing import TypeVar

_Function = TypeVar("_Function", bound=Callable[..., object])


def _kernels() -> ModuleType | None:
    try:
        return None if os.environ.get("ANIMATRICKS_NO_KERNELS") else importlib.import_module(f"{__package__}._kernels")
    except ImportError:
        return None


KERNELS = _kernels()
IN_NUMPY: dict[str, Callable[..., object]] = getattr(KERNELS, "in_numpy", {})  # each function as it is written


def compiled(function: _Function) -> _Function:
    """The twin takes its arguments by position only."""
    IN_NUMPY[function.__name__] = function
    return getattr(KERNELS, function.__name__, function)
