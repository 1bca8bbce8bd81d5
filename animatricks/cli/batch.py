"""`animatricks batch`."""

from __future__ import annotations

import json
import os
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from animatricks.cli.options import OUTSIDE, choice_options, export_options
from animatricks.errors import warn

if TYPE_CHECKING:
    from animatricks.batch import Job


@click.command("batch")
@click.argument("scenes", metavar="SCENE...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("-o", "--output", required=True, metavar="DIR", type=click.Path(path_type=Path), help="The folder.")
@click.option(
    "--takes", type=click.IntRange(1, 1000), metavar="N", help="Takes 1 to N. Default: the approved one, or 1."
)
@click.option("--format", "formats", multiple=True, metavar="SUFFIX", help="glb (default), fbx, usd… May be repeated.")
@click.option("--shot", "shots", multiple=True, metavar="PATTERN", help="Only these, such as 'sh01*'. May be repeated.")
@click.option("--name", "template", metavar="TEMPLATE", help="Default: {scene}/{format}/{shot}_t{take:02}")
@click.option(
    "--check", type=click.Choice(["quick", "full"]), default="quick", help="Feet and pops, or all of `check`."
)
@click.option("-j", "--jobs", type=click.IntRange(1), metavar="N", help="Local processes. Default: one a core.")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this dask scheduler, or the one that a .json file names.")
@click.option("--json", "as_json", is_flag=True, help="Print the manifest alone.")
@choice_options
@export_options
def command(
    *,
    scenes: tuple[Path, ...],
    output: Path,
    takes: int | None,
    take: int | None,
    formats: tuple[str, ...],
    shots: tuple[str, ...],
    template: str | None,
    check: str,
    jobs: int | None,
    scheduler: str | None,
    as_json: bool,
    **others: Any,
) -> None:
    """Bake every shot of some scenes, skipping what is unchanged."""
    from animatricks.batch import Request, run_batch
    from animatricks.batch.running import FORMAT, MANIFEST

    if takes and take:
        raise click.UsageError("Give either --takes or --take.")
    suffixes = (part.strip(" .").lower() for each in formats for part in each.split(","))
    request = Request(
        scenes,
        output,
        tuple(range(1, takes + 1)) if takes else (take,),
        tuple(dict.fromkeys(suffixes)) or Request.formats,
        shots,
        template or Request.template,
        {key: others.pop(key) for key in ("seed", "fps", "allow_python", "unlocked")},
        others,
        check,
        bool(click.get_current_context().meta.get(OUTSIDE)),
    )
    with _progress_bar() as show:
        done = run_batch(request, jobs or os.cpu_count() or 1, scheduler, show)
    for message in dict.fromkeys(message for job in done for message in job.warnings):
        warn(message)
    for error in dict.fromkeys(job.error for job in done if job.error):
        first, *more = (job for job in done if job.error == error)
        what = " ".join(filter(None, [first.scene, first.shot, first.format])) + f" and {len(more)} more" * bool(more)
        click.echo(f"failed: {what}: {error}", err=True)
    if as_json:
        click.echo(json.dumps({"format": FORMAT, "jobs": [asdict(job) for job in done]}, indent=1))
    else:
        counts = Counter(job.status for job in done)
        faulty = sum(1 for job in done if job.check and not job.check["passed"])
        summary = ", ".join(f"{counts[status]} {status}" for status in ("done", "cached", "failed"))
        click.echo(f"{output / MANIFEST}: {summary}" + f"; the check has findings in {faulty}" * bool(faulty))
    if any(job.status == "failed" for job in done):
        raise click.exceptions.Exit(1)


@contextmanager
def _progress_bar() -> Iterator[Callable[[list[Job]], None]]:
    """In a log, a line each time that the count changes."""

    def counted(jobs: list[Job]) -> tuple[int, int]:
        return sum(job.status != "waiting" for job in jobs), len(jobs)

    if not sys.stderr.isatty():
        said = set[tuple[int, int]]()

        def say(jobs: list[Job]) -> None:
            if (count := counted(jobs)) not in said and count[0]:
                said.add(count)
                click.echo(f"{count[0]} of {count[1]} jobs", err=True)

        yield say
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Baking", total=None)
        yield lambda jobs: bar.update(task, completed=counted(jobs)[0], total=len(jobs))
