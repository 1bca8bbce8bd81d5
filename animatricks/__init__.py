"""Finished animation for background characters, from a scene and a few directives."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

from animatricks.core.errors import AnimatricksError, InputError, NoPlanError

if TYPE_CHECKING:
    from animatricks.pipeline import Live, bake, convert, export, load_scene, plan

__all__ = ["AnimatricksError", "InputError", "Live", "NoPlanError", "bake", "convert", "export", "load_scene", "plan"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `animatricks --help` does not wait for numpy.
    if name in __all__:
        return getattr(importlib.import_module("animatricks.pipeline"), name)
    raise AttributeError(f"module 'animatricks' has no attribute '{name}'")
