"""`animatricks loader`."""

from __future__ import annotations

from importlib import resources
from pathlib import Path

import click

from animatricks import files


@click.command("loader")
@click.option("-o", "--output", type=click.Path(path_type=Path), default="load_shot.py", show_default=True)
def command(output: Path) -> None:
    """Write the script that loads a shot into Blender at its own rate and range."""
    script = resources.files("animatricks").joinpath("formats/blender_loader.py").read_bytes()
    files.write_files({output: script})
    click.echo(f"wrote {output}; run: blender --python {output} -- SHOT.glb")
