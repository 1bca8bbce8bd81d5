"""`animatricks new`: a folder with a scene and a library to start from."""

from __future__ import annotations

import os
import shlex
from pathlib import Path

import click

from animatricks.errors import InputError
from animatricks.files import read_bytes, write_files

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

    def quoted(file: str) -> str:
        return shlex.quote(("./" if str(name).startswith("-") else "") + str(name / file))

    scene = quoted("scene.yaml")
    click.echo(f"Made {name / 'scene.yaml'} and {name / 'library'}. Next:")
    click.echo(f"  animatricks bake {scene} -o {quoted('shot.glb')}")
    click.echo(f"  animatricks preview {quoted('shot.glb')} -o {quoted('shot.png')}")
    click.echo(f"  animatricks verbs {scene}")


def _refuse_if_taken(file: Path) -> None:
    # os.path answers False where pathlib raises, so a name that cannot be written gets its message from write_files.
    for path in (file, *file.parents):
        if os.path.lexists(path) and (path == file or not os.path.isdir(path)):  # noqa: PTH112
            raise InputError(f"{path} already exists", "Choose another name, or move it away first.")
