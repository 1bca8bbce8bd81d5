"""State machines as a library file has them."""

from __future__ import annotations

from pydantic import Field

from animatricks.library.documents import Entry
from animatricks.library.values import Names, Word, Words

Steps = Names  # each a task, or a state of the animation machine


class Reaction(Entry):
    do: Steps
    then: Word | None = None  # another behaviour state, which ends the command that was under way


class Behaviour(Entry):
    commands: dict[str, Steps] = Field({})  # each leads to this state, from any other
    reactions: dict[str, Reaction] = Field({})  # by sense


class Sense(Entry):
    """It notices each X with the fact (`fact` X) that is `within` so many metres, or ground that is `steeper`."""

    fact: Word | None = None
    within: float = Field(1e6, gt=0)
    moving: bool = False
    steeper: float | None = Field(None, gt=0, lt=90)  # degrees


class MachineEntry(Entry):
    extends: Word | None = None
    drives: Words = ()
    disobeys: float | None = Field(None, ge=0, le=1)
    senses: dict[str, Sense] = Field({})
    animation: dict[str, dict[str, Steps]] = Field({})
    behaviour: dict[str, Behaviour] = Field({})
