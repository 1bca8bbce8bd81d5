"""What tests need from outside the project. Without it they skip; in CI they fail."""

import importlib.util
import os
import shutil
from pathlib import Path

import pytest

PROJECT = Path(__file__).resolve().parent.parent
STORED = PROJECT / "tests/stored/format1"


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


def stored_copy(whose, folder):
    """A copy, which may be written to, of the files that commit 3534993 stored: "ours" or the "shared" ones."""
    origin = STORED if whose == "ours" else shared("cases/stored")
    shutil.copytree(origin, folder)
    for path in (folder, *folder.rglob("*")):
        path.chmod(path.stat().st_mode | 0o200)
    return folder
