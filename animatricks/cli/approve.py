"""`animatricks approve`."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from animatricks.cli.options import choice_options


@click.command("approve")
@click.argument("scene", type=click.Path(path_type=Path))
@click.argument("names", metavar="[CHARACTER]...", nargs=-1)
@choice_options
def command(scene: Path, names: tuple[str, ...], **choices: Any) -> None:
    """Lock a take, or some characters in it, so that no later change alters them."""
    from animatricks import pipeline
    from animatricks.pipeline import Choices, approve, lock_folder
    from animatricks.scene import listed

    if choices["unlocked"] and names:
        raise click.UsageError("--unlocked replaces the whole lock, so it does not go with names.")
    locked, take = approve(pipeline.load_scene(scene), Choices(**choices), names)
    if not locked:
        said = "they were locked already" if names else "everyone was locked already, and the set is approved as it is"
        click.echo(f"{lock_folder(scene)}: {said}; to change a character, use `animatricks retake`")
    else:
        who = listed(locked) if len(locked) < 7 else f"{len(locked)} characters"
        click.echo(f"{lock_folder(scene)}: locked take {take} of {who}")
