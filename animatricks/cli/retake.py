"""`animatricks retake`."""

from __future__ import annotations

from pathlib import Path

import click


@click.command("retake")
@click.argument("scene", type=click.Path(path_type=Path))
@click.argument("names", metavar="CHARACTER...", nargs=-1, required=True)
@click.option(
    "--with-partners", is_flag=True, help="Also whoever acts with them, attends to them, or takes a cue from them."
)
def command(scene: Path, names: tuple[str, ...], with_partners: bool) -> None:
    """Unlock some characters. They are then staged afresh, round the rest."""
    from animatricks import pipeline
    from animatricks.pipeline import retake
    from animatricks.scene import listed

    if unlocked := retake(pipeline.load_scene(scene), names, with_partners):
        click.echo(f"unlocked {listed(unlocked)}; `diff` shows what changes, and `approve` locks it")
    else:
        click.echo("they were unlocked already")
