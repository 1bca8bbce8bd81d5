"""`animatricks catalogue verb`, `bind` and `audit`."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path

import click

from animatricks.cli.catalogue.common import in_library, opened, plain, print_json, replacing
from animatricks.cli.options import json_option, python_option

_clips = click.argument("clips", metavar="CLIP...", nargs=-1, required=True)
_kind = click.option(
    "--as",
    "kind",
    type=click.Choice(["gesture", "walk", "sit", "rise", "perch", "take", "put", "use", "touch"]),
    help="The kind of action. By default, what the clips' postures and markers show.",
)


@click.command("verb")
@click.argument("phrase")
@_clips
@in_library
@_kind
@replacing
def verb(phrase: str, clips: tuple[str, ...], library: Path, kind: str | None, replace: bool) -> None:
    """Make a new verb of a clip. Several clips are its variants."""
    from animatricks.authoring.catalogue import KINDS, action_of, make_verb

    catalogue = opened(library)
    action = action_of([catalogue.clip(name) for name in clips], kind)
    written = make_verb(catalogue, phrase, action, replace)
    click.echo(f"The clip {KINDS[action.kind].does}. Directives can now say:")
    click.echo("\n".join([*(f"  {plain(say)}" for say in written.phrases), *(f"wrote {x}" for x in written.files)]))


@click.command("bind")
@click.argument("operator")
@_clips
@in_library
@_kind
@replacing
@python_option
def bind(
    operator: str, clips: tuple[str, ...], library: Path, kind: str | None, replace: bool, allow_python: bool
) -> None:
    """Animate an operator that exists, such as sit-down, with a clip. Several clips are its variants."""
    from animatricks.authoring.catalogue import action_of, bind_operator

    catalogue = opened(library)
    action = action_of([catalogue.clip(name) for name in clips], kind)
    click.echo(f"wrote {bind_operator(catalogue, operator, action, replace, allow_python)}")


@click.command("audit")
@click.argument("scenes", metavar="[SCENE]...", nargs=-1, type=click.Path(path_type=Path))
@in_library
@python_option
@json_option
def audit(scenes: tuple[Path, ...], library: Path, allow_python: bool, as_json: bool) -> None:
    """List operators with no animation, clips that nothing uses, duplicates and missing files.

    A clip that one of the scenes names is in use.
    """
    from animatricks.authoring.catalogue import audit_library

    found = audit_library(opened(library), scenes, allow_python)
    if as_json:
        print_json(asdict(found))
        return
    for title, lines in {
        "Operators with no animation": [f"{name}  {where}" for name, where in found.unanimated.items()],
        "Clips that nothing uses": found.unused,
        "Duplicates": [f"{name}  of {other}" for name, other in found.duplicates.items()],
        "Clips whose file is missing": [f"{name}  {file}" for name, file in found.missing.items()],
    }.items():
        click.echo("\n  ".join([f"{title}: {len(lines) or 'none'}", *map(plain, lines)]))
