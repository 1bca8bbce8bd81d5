"""Sentences that are given while a scene plays. They are read as if its script went on."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from animatricks.core.errors import InputError, Source
from animatricks.scene.data import Cue, Directive, Event, Reference, Scene
from animatricks.scene.english import clock
from animatricks.scene.script.directing import Director
from animatricks.scene.script.prose import split_headers

_AFTERWARDS = re.compile(r"\s*(and\s+)?then\b", re.IGNORECASE)
_EXAMPLE = "Say who does what, as in 'Marta goes to the door.'"


@dataclass(frozen=True)
class Direction:
    """What some sentences add to a scene. A directive with no cue before it is for now."""

    directives: dict[str, tuple[Directive, ...]]  # by character
    events: tuple[Event, ...]
    references: dict[str, Reference]
    source: Source
    director: Director  # for reading the next


def read_direction(scene: Scene, latest: Direction | None, text: str, source: Source, now: float) -> Direction:
    """Names, routines and pronouns mean what they do after the script and the `latest` direction."""
    before = latest.director if latest else scene.director
    assert isinstance(before, Director)
    prose, director = split_headers(text, source), before.continuing(now)
    for key, _, where in prose.headers:
        raise InputError(f"'{key}:' is a header, which only a scene file can have", _EXAMPLE, where)
    if not any(letter.isalnum() for line, _ in prose.lines for letter in line):
        raise InputError("there is no sentence here", _EXAMPLE, source)
    director.read(prose)
    director.faults.report()
    told = {name: own for name in scene.characters if (own := director.directives(name))}
    for name, own in told.items():
        for directive in own:
            director.roles.check(name, directive)
            for cue in (directive.cue, directive.until):
                _check_time(cue.time if cue else None, now, directive.source)
        if _AFTERWARDS.match(text) and not own[0].cue:
            told[name] = (replace(own[0], cue=Cue("then", patient=True)), *own[1:])
    for event in director.events:
        _check_time(event.time, now, event.source)
    return Direction(told, tuple(director.events), director.mentions.references, source, director)


def _check_time(time: float | None, now: float, source: Source) -> None:
    if time is not None and time < now - 1e-9:
        remedy = "Times count from the start of the session. Give a later one, or none."
        raise InputError(f"{clock(time)} has been played: it is now {clock(now)}", remedy, source)
