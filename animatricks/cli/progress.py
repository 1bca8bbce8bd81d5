"""How far long work has come, on standard error."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

_LINES = 20  # at most, where there is no terminal to draw a bar on


def echo_above_bar(text: str) -> None:
    """A bar replaces `sys.stderr` to keep other lines above itself, and click's `err=True` would go round that."""
    click.echo(text, sys.stderr)


@contextmanager
def progress_bar(doing: str, *, in_logs: bool = True) -> Iterator[Callable[[int, int], None]]:
    """Gives a function to call with how many are done, and how many there are."""
    if not sys.stderr.isatty():
        said = {0}

        def say(done: int, total: int) -> None:
            if in_logs and (line := done * _LINES // total) not in said:
                said.add(line)
                click.echo(f"{doing}: {done}/{total}", err=True)

        yield say
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    console = Console(stderr=True, soft_wrap=True)
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(doing, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
