"""Sentences that say what is in a container as the scene opens, such as "The pen is in the drawers."."""

from __future__ import annotations

import re
from dataclasses import replace

from animatricks.core.errors import Source
from animatricks.core.words import fold
from animatricks.library import Library
from animatricks.scene.data import SceneObject
from animatricks.scene.script import Prose

_NAME = r"(?:(?:the|an?)\s+)?([^.!;,]+?)"
_STATEMENT = re.compile(rf"(?:^|(?<=[.!;]))\s*{_NAME}\s+(?:is|are|lies)\s+(?:in|inside)\s+{_NAME}\s*(?:[.!;]|$)", re.I)


def with_contents(
    objects: dict[str, SceneObject], prose: Prose, library: Library
) -> tuple[dict[str, SceneObject], Prose]:
    """The objects as those sentences place them, and the prose without them. `the pen` is the first that is listed."""
    placed, lines = dict(objects), list[tuple[str, Source]]()

    def named(words: str) -> SceneObject | None:
        said = fold(words)
        kind = library.nouns.get(said, said)
        by_type = (each for each in placed.values() if kind in library.ancestry(each.type) and each.inside is None)
        return next((each for each in placed.values() if fold(each.name) == said), None) or next(by_type, None)

    for line, source in prose.lines:
        for match in list(_STATEMENT.finditer(line)):
            if (thing := named(match[1])) and (container := named(match[2])):
                placed[thing.name] = replace(thing, at=None, on=container.name, inside="", source=source)
                line = line.replace(match[0], "", 1).strip()
        lines.append((line, source))
    return placed, replace(prose, lines=tuple(lines))
