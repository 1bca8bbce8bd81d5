"""`animatricks catalogue learn`."""

from __future__ import annotations

from pathlib import Path

import click

from animatricks.cli.catalogue.common import in_library, plain
from animatricks.cli.progress import echo_above_bar, progress_bar
from animatricks.core.errors import AnimatricksError, InputError


@click.command("learn")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(path_type=Path))
@in_library
@click.option("--descriptions", type=click.Path(path_type=Path), metavar="TABLE", help="A row for each take.")
@click.option("--credit", "credits", multiple=True, metavar="TEXT", help="By default, the takes' licences.")
@click.option("--replace", is_flag=True, help="Forget what the library has learnt from other takes.")
def learn(
    paths: tuple[Path, ...], library: Path, descriptions: Path | None, credits: tuple[str, ...], replace: bool
) -> None:
    """Learn how people stand, sit, walk and gesture from these captures."""
    from animatricks.authoring.catalogue import motion_files, read_descriptions
    from animatricks.authoring.learning import check_relearning, fit_all, read_takes, save_fits
    from animatricks.core.layout import SUBFOLDERS, check_destination
    from animatricks.library import load_library

    check_destination(library)
    entries = load_library([library] if any((library / name).is_dir() for name in SUBFOLDERS) else [])
    files, table = motion_files(paths, library), read_descriptions(descriptions) if descriptions else {}
    takes = []
    with progress_bar("Reading") as progress:
        for done, file in enumerate(files, 1):
            takes += read_takes([file], table, _report)
            progress(done, len(files))
    if not takes:
        cause = f"there is no take of a person in {', '.join(map(str, paths))}"
        raise InputError(cause, "Name BVH, glTF or FBX files, or a folder of them.")
    if not replace:
        check_relearning(library, takes)
    fits = fit_all(takes, library=entries)
    save_fits(library, fits, takes, credits or sorted({take.licence for take in takes if take.licence}))
    minutes = sum(take.clip.duration for take in takes) / 60
    click.echo(f"{library}: learnt from {len(takes)} takes, {minutes:.1f} minutes")
    for name, fit in fits.items():
        click.echo(f"  {name}: {fit.takes} takes")


def _report(error: AnimatricksError) -> None:
    echo_above_bar(plain(f"{error.source}: left out: {error.cause}"))
