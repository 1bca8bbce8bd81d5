"""`animatricks batch`."""

from __future__ import annotations

import json
import os
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from animatricks.cli.options import OUTSIDE, choice_options, export_options
from animatricks.cli.progress import progress_bar
from animatricks.core.errors import warn
from animatricks.core.presets import preset_named


@click.command("batch")
@click.argument("scenes", metavar="SCENE...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("-o", "--output", required=True, metavar="DIR", type=click.Path(path_type=Path), help="The folder.")
@click.option(
    "--takes", type=click.IntRange(1, 1000), metavar="N", help="Takes 1 to N. Default: the approved one, or 1."
)
@click.option(
    "--format",
    "formats",
    multiple=True,
    metavar="SUFFIX",
    help="glb, fbx, usd… May be repeated. Default: glb, or the one that suits --for.",
)
@click.option("--shot", "shots", multiple=True, metavar="PATTERN", help="Only these, such as 'sh01*'. May be repeated.")
@click.option("--name", "template", metavar="TEMPLATE", help="Default: {scene}/{format}/{shot}_t{take:02}")
@click.option(
    "--check", type=click.Choice(["quick", "full"]), default="quick", help="Feet and pops, or all of `check`."
)
@click.option("-j", "--jobs", type=click.IntRange(1), metavar="N", help="Local processes. Default: one a core.")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this dask scheduler, or the one that a .json file names.")
@click.option(
    "--worker-timeout",
    type=click.FloatRange(0),
    default=60,
    metavar="SECONDS",
    help="Stop if the scheduler has no workers for this long. Default: 60.",
)
@click.option("--json", "as_json", is_flag=True, help="Print this run's part of the manifest alone.")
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
    worker_timeout: float,
    as_json: bool,
    **others: Any,
) -> None:
    """Bake every shot of some scenes, skipping what is unchanged."""
    from animatricks.batch import FORMAT, MANIFEST, BatchRequest, run_batch

    if takes and take:
        raise click.UsageError("Give either --takes or --take.")
    suffixes = (part.strip(" .").lower() for each in formats for part in each.split(","))
    baking = {key: others.pop(key) for key in ("seed", "fps", "allow_python", "unlocked")}
    request = BatchRequest(
        scenes=scenes,
        folder=output,
        takes=tuple(range(1, takes + 1)) if takes else (take,),
        formats=tuple(dict.fromkeys(suffixes)) or (preset_named(others["preset"]).format,),
        shots=shots,
        template=template or BatchRequest.template,
        baking=baking,
        export=others,
        check=check,
        allow_outside_files=bool(click.get_current_context().meta.get(OUTSIDE)),
    )
    with progress_bar("Baking") as show:
        done = run_batch(request, jobs or os.cpu_count() or 1, scheduler, show, worker_timeout)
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
