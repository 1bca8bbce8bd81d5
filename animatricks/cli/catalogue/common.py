"""What the catalogue's commands share."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from animatricks.authoring.catalogue import Catalogue

in_library = click.option(
    "--in", "--to", "library", required=True, type=click.Path(path_type=Path), metavar="LIBRARY", help="Its folder."
)
replacing = click.option("--replace", is_flag=True, help="Write over what already has that name.")


def opened(library: Path) -> Catalogue:
    from animatricks.authoring.catalogue import Catalogue
    from animatricks.core.layout import check_library_folder

    check_library_folder(library)
    return Catalogue(library)


def print_json(data: object) -> None:
    click.echo(json.dumps(data, indent=2))


def plain(text: str) -> str:
    """A user's text on one line, without the codes that a terminal would obey."""
    return "".join(each if each.isprintable() else " " for each in text)
