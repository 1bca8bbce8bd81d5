"""What tests need from outside the project. Without it they skip; in CI they fail."""

import importlib.util
import os
from pathlib import Path

import pytest

PROJECT = Path(__file__).resolve().parent.parent


def unavailable(reason):
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def installed(module):
    if not importlib.util.find_spec(module):
        unavailable(f"needs {module}, from one of the extras")


def shared(relative):
    """A file or folder of the reference material that sits beside the checkout."""
    path = PROJECT.parent / "shared" / relative
    if not path.exists():
        unavailable(f"needs ../shared/{relative}")
    return path
