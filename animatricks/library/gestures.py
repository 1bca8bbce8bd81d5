"""Which gestures `catalogue learn` looks for in a folder of takes."""

from __future__ import annotations

from typing import Literal

from pydantic import Field

from animatricks.library.documents import Entry
from animatricks.library.values import Names


class GestureEntry(Entry):
    about: str = ""
    words: Names = Field(min_length=1)  # phrases: a take counts if its name and description have all the words of one
    without: Names = ()  # words that rule a take out
    # What makes it, by which its performances are found in those takes. The last two go on for as long as is asked.
    by: Literal["hand", "hands", "head", "shoulders", "trunk", "speaking", "listening"]
    repeats: bool = False  # it goes to and fro, as a wave or a nod does
