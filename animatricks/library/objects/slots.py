"""Slots: the places on an object that a character can use, and the short keys that stand for the commonest.

Positions are in the object's own space.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from animatricks.core.maths import vec
from animatricks.library.documents import Entry, Refusal
from animatricks.library.values import Area, Degrees, Distance, FloorPoint, Length, Point, Word

SIT, LIE, STAND, HOLD, PUT = "sit", "lie", "stand", "hold", "put"
PUSH = "push"
_BEARING = (SIT, LIE)  # uses whose `at` takes the body's weight
# Metres of a row's width for each person: the least that may be declared, that two or three need, and that more do.
NARROWEST, _SNUG, ROOMY = 0.52, 0.55, 0.59
_MOST = 100  # users of one slot


def _one_or_many(written: object) -> object:
    """A lone [x, z] stands for a list of one."""
    return [written] if isinstance(written, list) and written and isinstance(written[0], str) else written


_WaysIn = Annotated[tuple[FloorPoint, ...], BeforeValidator(_one_or_many)]


class Slot(Entry):
    use: Word  # sit, lie, lean, kneel, stand, hold, push, put, work, or a library's own
    at: Point = (0.0, 0.0, 0.0)  # the main contact; under the hip joints, to sit or lie
    facing: Degrees | None = None  # of its user; by default +Z on the slot, and towards the object at a way in
    ways_in: _WaysIn = ()  # where its user stands first, best first
    capacity: Annotated[int, Field(ge=1, le=_MOST)] = 1
    width: Length | None = None  # of a row about `at`, along which its users are side by side
    size: Area | None = None  # of the top face about `at`, to put things on
    contacts: dict[Word, Point] = Field(default={})  # further points, such as `left_hand`
    joint: Word | None = None  # the moving part that it rides on
    pull: Distance = 0.0  # how far a seat is drawn out from its place at furniture
    queue: bool = False  # whether people line up for its first way in, and stand nowhere else
    from_model: bool = True  # whether, for a seat, a model's own places are found and replace it

    @property
    def users(self) -> int:
        """A row with no `capacity` takes as many as fit."""
        return room_for(self.width) if self.width and "capacity" not in self.model_fields_set else self.capacity

    @property
    def row(self) -> float:
        """Metres across which its users are spread; 0 if they are not."""
        return self.width or (ROOMY * self.capacity if self.capacity > 1 else 0.0)

    @model_validator(mode="after")
    def _can_be_used(self) -> Self:
        if self.use in _BEARING and "at" not in self.model_fields_set:
            raise Refusal(f"a slot to {self.use} on needs `at`", "Give the point under the hip joints, as [x, y, z].")
        if self.use == STAND and not (self.ways_in or "at" in self.model_fields_set):
            raise Refusal("this does not say where to stand", "Give `ways_in`, such as [[0, 0.6]], or `at`.")
        if self.queue and not self.ways_in:
            raise Refusal("there is no way in to queue for", "Give `ways_in`, such as [[0, 0.6]].", "queue")
        if self.use == PUT and self.size is None:
            raise Refusal("a slot to put things on needs `size`", "Give its top face as [width, depth].")
        if self.use != PUT and self.size is not None:
            raise Refusal("only a slot to put things on has a `size`", "For a row of people, write `width`.", "size")
        if self.pull and self.users > 1:
            raise Refusal("a seat for several is not drawn out", "Delete `pull`.", "pull")
        if self.pull and self.use != SIT:
            raise Refusal("only a seat is drawn out", "Delete `pull`, or write `use: sit`.", "pull")
        if self.width and self.capacity > 1 and self.width < NARROWEST * self.capacity - 1e-6:
            cause = f"{self.width:g} m is too narrow for {self.capacity} people side by side"
            raise Refusal(cause, f"Allow {NARROWEST:g} m for each, or lower `capacity`.", "width")
        return self


def room_for(width: float) -> int:
    """How many sit side by side, without touching, in so many metres."""
    return min(max(int(width / ROOMY + 1e-6), min(int(width / _SNUG + 1e-6), 3), 1), _MOST)


def places_of(name: str, slot: Slot) -> dict[str, Slot]:
    """One slot for each user, from their right to their left. Each has its own way in, if there are as many."""
    if (count := slot.users) == 1:
        return {name: slot}
    places = {}
    for index in range(count):
        aside = slot.row * ((index + 0.5) / count - 0.5)
        shift = vec.turn((aside, 0.0, 0.0), math.radians(slot.facing or 0.0))
        changes = {
            "at": vec.as_tuple(shift + slot.at),
            "contacts": {key: vec.as_tuple(shift + point) for key, point in slot.contacts.items()},
            "ways_in": slot.ways_in[index : index + 1] if len(slot.ways_in) == count else slot.ways_in,
            "capacity": 1,
            "width": slot.row / count,
        }
        places[f"{name}_{index + 1}"] = slot.model_copy(update=changes)
    return places


class Shorthand(Entry):
    """Keys of an object type that are turned into slots on loading."""

    seat: Point | None = None
    pull: Distance = 0.0
    approach: _WaysIn = ()
    queue: bool = False


def with_only(slots: Mapping[str, Slot], use: str, name: str, own: Sequence[Slot]) -> dict[str, Slot]:
    """With these in place of those that it has for a use. Several are named `NAME_a`, `NAME_b` and so on."""
    others = {key: each for key, each in slots.items() if each.use != use}
    while name in others:
        name += "_"
    names = [name] if len(own) == 1 else [f"{name}_{_letters(index)}" for index in range(len(own))]
    return dict(zip(names, own)) | others


def _letters(index: int) -> str:
    return chr(ord("a") + index % 26) * (1 + index // 26)


def with_row(slot: Slot, width: float) -> Slot:
    """At another width, a row takes as many as fit. One for lying takes no more than it did."""
    if abs(width - slot.row) < 1e-3:
        return slot
    users = min(room_for(width), slot.users) if slot.use == LIE else room_for(width)
    return slot.model_copy(update={"width": width, "capacity": users})
