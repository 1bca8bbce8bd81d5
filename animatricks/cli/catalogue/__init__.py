"""`animatricks catalogue`: a library's clips."""

from __future__ import annotations

import click

from animatricks.cli.catalogue import add, edit, find, learn, use


@click.group("catalogue")
def command() -> None:
    """Add, find and edit clips, make verbs of them, and learn from captures."""


for each in (
    *(add.add, add.measure, learn.learn, find.find, find.show),
    *(edit.cut, edit.split, edit.loop, edit.mirror, edit.pose, edit.mask, edit.mark),
    *(use.verb, use.bind, use.audit),
):
    command.add_command(each)
