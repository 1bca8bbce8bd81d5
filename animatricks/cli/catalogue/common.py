"""What the catalogue's commands share."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from animatricks.authoring.catalogue.editing import Catalogue

_LINES = 20  # of progress, where there is no terminal to draw a bar on

in_library = click.option(
    "--in", "--to", "library", required=True, type=click.Path(path_type=Path), metavar="LIBRARY", help="Its folder."
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON alone.")
replacing = click.option("--replace", is_flag=True, help="Write over what already has that name.")


def opened(library: Path) -> Catalogue:
    from animatricks.authoring.catalogue.editing import Catalogue
    from animatricks.layout import check_library_folder

    check_library_folder(library)
    return Catalogue(library)


def print_json(data: object) -> None:
    click.echo(json.dumps(data, indent=2))


def plain(text: str) -> str:
    """A user's text on one line, without the codes that a terminal would obey."""
    return "".join(each if each.isprintable() else " " for each in text)


@contextmanager
def progress(doing: str, total: int) -> Iterator[tuple[Callable[[], None], Callable[[str], None]]]:
    """One function that counts a step, and one that prints a line on stderr."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(
        *columns, console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task(doing, total=total)

        def say(line: str) -> None:
            console.print(line, markup=False, highlight=False, emoji=False, soft_wrap=True)

        def step() -> None:
            bar.advance(task)
            done = int(bar.tasks[0].completed)
            if not console.is_terminal and done * _LINES // total > (done - 1) * _LINES // total:
                say(f"{doing}: {done}/{total}")

        yield step, say
