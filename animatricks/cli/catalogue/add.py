"""`animatricks catalogue add` and `measure`."""

from __future__ import annotations

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from animatricks.cli.catalogue.common import in_library, opened, plain, print_json
from animatricks.cli.options import json_option
from animatricks.cli.progress import echo_above_bar, progress_bar
from animatricks.core.errors import InputError

if TYPE_CHECKING:
    from animatricks.authoring.catalogue import ImportOutcome

_TOTALS = {
    "added": "added",
    "updated": "updated",
    "known": "already there",
    "copy": "left out as duplicates",
    "still": "without animation",
    "failed": "failed",
}


@click.command("add")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(path_type=Path))
@in_library
@click.option("--descriptions", type=click.Path(path_type=Path), metavar="TABLE", help="A row for each clip.")
@click.option("--licence", "--license", "licence", metavar="TEXT", help="By default, what the files state.")
@click.option("--source", metavar="TEXT", help="Whom to credit. By default, the file's path.")
@click.option("--name", metavar="NAME", help="For one file, in place of its own.")
@click.option("--link", is_flag=True, help="Leave the files where they are, instead of keeping copies.")
@click.option("--replace", is_flag=True, help="Write over clips of the same name, and over their descriptions.")
@json_option
def add(paths: tuple[Path, ...], library: Path, descriptions: Path | None, as_json: bool, **chosen: Any) -> None:
    """Measure and register every animation in these files and folders."""
    from animatricks.authoring.catalogue import Adder, Options, checked_name, motion_files, read_descriptions
    from animatricks.core.layout import check_destination

    check_destination(library)
    files = motion_files(paths, library)
    if not files:
        raise InputError(f"there is no BVH, glTF or FBX file in {', '.join(map(str, paths))}", "Name another folder.")
    if chosen["name"] is not None and checked_name(chosen["name"]) and len(files) > 1:
        raise InputError(f"--name is for one file, and there are {len(files)}", "Leave it out.")
    options = Options(descriptions=read_descriptions(descriptions) if descriptions else {}, **chosen)
    adder, outcomes = Adder(library, options), []
    with progress_bar("Adding") as progress:
        for done, file in enumerate(files, 1):
            for outcome in adder.add(file):
                outcomes.append(outcome)
                if line := _remark(outcome):
                    echo_above_bar("\n".join(map(plain, line.split("\n"))))
            progress(done, len(files))
    adder.finish()
    counts = Counter[str](outcome.kind for outcome in outcomes)
    if as_json:
        print_json([{"result": x.kind, "file": str(x.path), "name": x.name, "note": x.note} for x in outcomes])
    else:
        click.echo(
            f"{library}: "
            + ", ".join(f"{counts[x]} {words}" for x, words in _TOTALS.items() if counts[x] or x == "added")
        )
    if counts["failed"]:
        raise click.exceptions.Exit(InputError.exit_status)


def _remark(outcome: ImportOutcome) -> str:
    if outcome.kind == "failed":
        return f"error: {outcome.note}"
    if outcome.kind == "copy":
        return f"{outcome.path}: a duplicate of {outcome.name}, so it is left out"
    return outcome.note and f"{outcome.name}: {outcome.note}"


@click.command("measure")
@click.argument("names", metavar="CLIP...", nargs=-1, required=True)
@in_library
def measure(names: tuple[str, ...], library: Path) -> None:
    """Measure clips again, after their entries were edited by hand."""
    from animatricks.authoring.catalogue import measure_again, resolve

    catalogue = opened(library)
    for name in [resolve(name, catalogue.clips.names) for name in names]:
        click.echo(f"{name}: {'updated' if measure_again(catalogue, name) else 'unchanged'}")
