"""`animatricks verbs`: what a scene's directives and events can say."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from animatricks.cli.options import json_option

if TYPE_CHECKING:
    from animatricks.library.phrases import Phrase


@click.command("verbs")
@click.argument("scene", required=False, type=click.Path(path_type=Path))
@json_option
def command(scene: Path | None, as_json: bool) -> None:
    """List what directives and events can say.

    With SCENE, the list includes the libraries that it uses.
    """
    from animatricks.library import load_library
    from animatricks.scene import scene_library

    library = scene_library(scene) if scene else load_library()
    if as_json:
        listing = {"verbs": _records(library.verbs, "task"), "events": _records(library.events, "fact")}
        click.echo(json.dumps(listing, indent=2))
        return
    formatter = click.HelpFormatter()
    for title, phrases in (("Directives", library.verbs), ("Events", library.events)):
        if phrases:
            with formatter.section(title):
                formatter.write_dl([(phrase.say, phrase.about) for phrase in phrases], col_max=40)
    click.echo(formatter.getvalue(), nl=False)


def _records(phrases: Sequence[Phrase], term_key: str) -> list[dict[str, str]]:
    from animatricks.library.phrases import term_text

    return [
        {"say": phrase.say, term_key: term_text(phrase.term), "about": phrase.about, "source": str(phrase.source)}
        for phrase in phrases
    ]
