"""`animatricks view`: a scene in the browser."""

from __future__ import annotations

import time
from pathlib import Path
from typing import Any

import click

from animatricks.cli.options import scene_options
from animatricks.core.errors import InputError, extra_remedy


@click.command("view")
@click.argument("scene", type=click.Path(path_type=Path))
@click.option("--host", default="127.0.0.1", show_default=True, help="Whoever can reach it can save poses.")
@click.option(
    "--port", default=8080, show_default=True, type=click.IntRange(1, 65535), help="Or the next that is free."
)
@click.option(
    "--to",
    "library",
    type=click.Path(path_type=Path),
    metavar="LIBRARY",
    help="Save poses there. Default: the scene's last.",
)
@scene_options
def command(*, scene: Path, host: str, port: int, library: Path | None, shot: str | None, **choices: Any) -> None:
    """Play a scene in the browser, bake it again at each save, and pose its people."""
    try:
        from animatricks.viewer import Player
    except ImportError as error:
        raise InputError(f"the viewer needs viser: {error}", extra_remedy("view")) from None
    from animatricks.pipeline import Choices
    from animatricks.viewer import Watched

    watched = Watched(scene, Choices(**choices), shot)
    watched.bake()
    player = Player(watched, host, port, library)
    click.echo(f"open http://{host}:{player.server.get_port()} (Ctrl-C stops it)")
    try:
        while True:
            player.update()
            time.sleep(0.01)
    finally:
        player.server.stop()
