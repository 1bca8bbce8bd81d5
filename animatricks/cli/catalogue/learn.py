"""`animatricks catalogue learn`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from animatricks.cli.catalogue.common import in_library, plain
from animatricks.cli.progress import echo_above_bar, progress_bar
from animatricks.core.errors import AnimatricksError, InputError

if TYPE_CHECKING:
    from animatricks.authoring.learning import Take
    from animatricks.core.model.capture import Capture
    from animatricks.core.model.fit import Fit

_NAMED = 3  # takes in each line of the summary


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
    from animatricks.authoring.learning import captures_of, check_learning_into, fit_all, read_takes, save_learnt
    from animatricks.core.layout import SUBFOLDERS
    from animatricks.library import load_library

    check_learning_into(library)
    entries = load_library([library] if any((library / name).is_dir() for name in SUBFOLDERS) else [])
    files, table = motion_files(paths, library), read_descriptions(descriptions) if descriptions else {}
    takes: list[Take] = []
    with progress_bar("Reading") as progress:
        for done, file in enumerate(files, 1):
            takes += read_takes([file], table, _report)
            progress(done, len(files))
    if not takes:
        cause = f"there is no take of a person in {', '.join(map(str, paths))}"
        raise InputError(cause, "Name BVH, glTF or FBX files, or a folder of them.")
    fits, captures = fit_all(takes, library=entries), captures_of(takes)
    if not fits and not captures:
        cause = f"nothing can be learnt from {', '.join(map(str, paths))}: nobody there just stands, sits or walks"
        raise InputError(cause, "Name takes of everyday motion, or use `catalogue add` to play these as clips.")
    credited = credits or sorted({take.licence for take in takes if take.licence})
    save_learnt(library, fits, captures, takes, credited, replace)
    minutes = sum(take.clip.duration for take in takes) / 60
    click.echo(f"{library}: learnt from {_counted(len(takes))}, {minutes:.1f} minutes")
    for line in _summary(fits, captures, [take.name for take in takes]):
        click.echo(plain(line))


def _counted(takes: int) -> str:
    return f"{takes} take" + "s" * (takes != 1)


def _summary(fits: Mapping[str, Fit], captures: Sequence[Capture], names: list[str]) -> Iterator[str]:
    for kind, manner in sorted({(each.kind, each.manner) for each in captures}):
        own = {each.name for each in captures if (each.kind, each.manner) == (kind, manner)}
        yield f"  plays {kind}{f' ({manner})' * bool(manner)}: {_some(sorted(own))}"
    if unplayed := sorted(set(names) - {each.name for each in captures}):
        yield f"  does not play, as not everyday background: {_some(unplayed)}"
    for name, fit in fits.items():
        yield f"  fitted {name}: {_counted(fit.takes)}"


def _some(names: list[str]) -> str:
    return ", ".join(names[:_NAMED]) + f" and {len(names) - _NAMED} more" * (len(names) > _NAMED)


def _report(error: AnimatricksError) -> None:
    echo_above_bar(plain(f"{error.source}: left out: {error.cause}"))
