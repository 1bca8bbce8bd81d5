"""`animatricks new`: a folder with a scene and a library to start from."""

from __future__ import annotations

import os
from pathlib import Path

import click

from animatricks.core.errors import InputError
from animatricks.core.files import read_bytes, write_files
from animatricks.core.shell import command_line

_TEMPLATE = Path(__file__).with_name("template")


@click.command("new")
@click.argument("name", type=click.Path(path_type=Path))
def command(name: Path) -> None:
    """Start a project in the folder NAME.

    It gets a short office scene and a library with one verb of its own. Nothing is overwritten.
    """
    sources = sorted(path for path in _TEMPLATE.rglob("[!.]*") if path.is_file())
    contents = {name / path.relative_to(_TEMPLATE): read_bytes(path) for path in sources}
    for path in contents:
        _refuse_if_taken(path)
    write_files(contents)
    here = "./" * str(name).startswith("-")
    scene, shot, picture = (f"{here}{name / file}" for file in ("scene.yaml", "shot.glb", "shot.png"))
    click.echo(f"Made {name / 'scene.yaml'} and {name / 'library'}. Next:")
    for words in (("bake", scene, "-o", shot), ("preview", shot, "-o", picture), ("verbs", scene)):
        click.echo(f"  {command_line(*words)}")


def _refuse_if_taken(file: Path) -> None:
    # os.path answers False where pathlib raises, so a name that cannot be written gets its message from write_files.
    for path in (file, *file.parents):
        if os.path.lexists(path) and (path == file or not os.path.isdir(path)):  # noqa: PTH112
            raise InputError(f"{path} already exists", "Choose another name, or move it away first.")
