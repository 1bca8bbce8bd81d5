"""`animatricks loader`."""

from __future__ import annotations

from importlib import resources
from pathlib import Path

import click

from animatricks.core import files

_NAME = "load_shot.py"
_UNSEALED = "338bd735b14c261f2c75f8db7f808a4ab4eb5ef00d702daf1f1c2ca100e2cf48"  # SHA-256 of the script of version 0.1


@click.command("loader")
@click.option("-o", "--output", type=click.Path(path_type=Path), help=f"Default: {_NAME}")
def command(output: Path | None) -> None:
    """Write the script that loads a shot into Blender at its own rate and range."""
    script = resources.files("animatricks").joinpath("formats/blender_loader.py").read_bytes()
    permit, output = files.Permit([output] if output else [], _is_loader), output or Path(_NAME)
    files.write_files({output: files.sealed(script)}, permit)
    click.echo(f"wrote {output}; run: blender --python {output} -- SHOT.glb")


def _is_loader(path: Path) -> bool:
    return files.is_sealed(path.read_bytes()) or files.digest_of(path) == _UNSEALED
