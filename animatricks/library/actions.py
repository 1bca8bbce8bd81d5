"""The posture graph, and what actions ask of a body: the postures that they work in, and the parts that they need."""

from __future__ import annotations

from typing import Literal

from pydantic import Field

from animatricks.library.documents import Entry
from animatricks.library.values import Names, Word, Words

ANY_POSTURE = "any"
ONE_ARM = "arm"  # among `parts`: whichever arm is free


class ActionEntry(Entry):
    """Of an operator. One with no entry works standing or on a seat."""

    postures: Words = ()
    parts: Names = ()  # body parts as a mask names them, or ONE_ARM; with none, those that it moves
    noticed: float = Field(0.0, ge=0, le=50)  # metres within which bystanders may glance at it


class PostureEntry(Entry):
    about: str = ""
    task: Word | None = None  # of the domain: it finds something to take the posture on, as a seat is found


class TransitionEntry(Entry):
    """An edge of the posture graph. Its name is that of an action, and of the A2A definition that plays it."""

    start: Word = Field(alias="from")
    to: Word
    support: Literal["floor", "thing", "either"] = "floor"
