"""Options that every command which bakes a scene shares."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

import click

_Command = TypeVar("_Command", bound=Callable[..., Any])

allow_python = click.option("--allow-python", is_flag=True, help="Run the Python files in the scene's libraries.")


def scene_options(command: _Command) -> _Command:
    for option in (
        allow_python,
        click.option("--fps", type=float, help="Frames a second, in place of the scene's."),
        click.option("--take", type=click.IntRange(1), default=1, show_default=True, help="Which set of choices."),
        click.option("--seed", type=int, help="In place of the scene's: other looks, manners and fidgets."),
    ):
        command = option(command)
    return command
