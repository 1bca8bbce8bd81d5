"""What actions ask of a body: the postures that they work in, and the parts that they need."""

from __future__ import annotations

from animatricks.library.schema import Entry
from animatricks.library.values import Names

ONE_ARM = "arm"  # among `parts`: whichever arm is free


class ActionEntry(Entry):
    """Of an operator. One with no entry needs the whole body, standing or on a seat."""

    postures: Names = ()  # the first is preferred, of two that are as near
    parts: Names = ()  # body parts as a mask names them, or ONE_ARM; none for the whole body
