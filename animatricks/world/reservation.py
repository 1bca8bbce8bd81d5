"""A hold on a thing, a slot or a piece of floor, over a span of time. `simulation.reservations` makes them."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto

from animatricks.world.navigation import Track

FLOOR = "(floor)"  # the key under which places on the ground are reserved; no thing has such a name


class Purpose(Enum):
    ACTION = auto()  # an action moves the thing, or gets on or off the slot; others' actions on it wait for the end
    USE = auto()  # a character is on its way to the slot, or on it
    PLACE = auto()  # a group has the floor for its formation; others stand and walk elsewhere if they can
    LOCK = auto()  # a locked character will need it as it was, so others keep off it beforehand too


@dataclass(frozen=True)
class Reservation:
    holder: str  # a character, or for a PLACE a group
    purpose: Purpose
    slot: str | None  # None for the whole thing
    start: float
    until: float = math.inf
    party: str | None = None  # the same for those who were told to go there together
    lent_to: str | None = None  # who used it before a locked holder did, and may again until the start
    floor: Track | None = None  # of a PLACE: a member's, or with a bulk, the floor between the members

    @property
    def is_open(self) -> bool:
        """Whether its holder is using the slot, and has not begun to leave."""
        return self.purpose is Purpose.USE and self.until == math.inf

    def binds(self, who: str, time: float) -> bool:
        """Whether it counts, for this character at this time."""
        return time < self.until and (who != self.lent_to or time >= self.start)

    def covers(self, slot: str | None) -> bool:
        return slot is None or self.slot in (None, slot)


Reservations = Mapping[str, tuple[Reservation, ...]]  # by thing, in the order in which they were made
