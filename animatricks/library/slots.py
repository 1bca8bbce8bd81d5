"""Slots: the places on an object that a character can use, and the short keys that stand for the commonest.

Positions are in the object's own space.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from animatricks.core.maths import Vec2, Vec3
from animatricks.library.schema import Entry, Refusal
from animatricks.library.values import Degrees, Distance, FloorPoint, Length, Point, Word

SIT, STAND = "sit", "stand"
_BEARING = (SIT, "lie")  # uses whose `at` takes the body's weight
NARROWEST, ROOMY = 0.52, 0.62  # metres of a row's width for each person: the least, and when the row gives none


class Slot(Entry):
    use: Word  # sit, lie, lean, kneel, stand, hold, push, put, work, or a library's own
    at: Point = (0.0, 0.0, 0.0)  # the main contact; under the hip joints, to sit or lie
    facing: Degrees | None = None  # of its user; by default +Z on the slot, and towards the object at a way in
    ways_in: tuple[FloorPoint, ...] = ()  # where its user stands first, best first
    capacity: Annotated[int, Field(ge=1, le=100)] = 1
    width: Length | None = None  # of a row about `at`, along which its users are side by side
    contacts: dict[Word, Point] = Field({})  # further points, such as `left_hand`
    joint: Word | None = None  # the moving part that it rides on
    pull: Distance = 0.0  # how far a seat is drawn out from its place at furniture
    queue: bool = False  # whether people line up for its first way in, and stand nowhere else

    @property
    def row(self) -> float:
        """Metres across which its users are spread; 0 if they are not."""
        return self.width or (ROOMY * self.capacity if self.capacity > 1 and self.use != STAND else 0.0)

    @model_validator(mode="after")
    def _can_be_used(self) -> Self:
        if self.use in _BEARING and "at" not in self.model_fields_set:
            raise Refusal(f"a slot to {self.use} on needs `at`", "Give the point under the hip joints, as [x, y, z].")
        if self.use == STAND and not (self.ways_in or "at" in self.model_fields_set):
            raise Refusal("this does not say where to stand", "Give `ways_in`, such as [[0, 0.6]], or `at`.")
        if self.queue and not self.ways_in:
            raise Refusal("there is no way in to queue for", "Give `ways_in`, such as [[0, 0.6]].", "queue")
        if self.pull and self.use != SIT:
            raise Refusal("only a seat is drawn out", "Delete `pull`, or write `use: sit`.", "pull")
        if self.width and self.capacity > 1 and self.width < NARROWEST * self.capacity - 1e-6:
            cause = f"{self.width:g} m is too narrow for {self.capacity} people side by side"
            raise Refusal(cause, f"Allow {NARROWEST:g} m for each, or lower `capacity`.", "width")
        return self


class Shorthand(Entry):
    """Keys of an object type that are turned into slots on loading."""

    seat: Point | None = None
    pull: Distance = 0.0
    approach: tuple[FloorPoint, ...] = ()
    queue: bool = False


def inherited_slots(line: Sequence[Any]) -> dict[str, Slot]:
    """Of the last of a line of types as written, the oldest first. A short key changes only what it speaks of."""
    slots: dict[str, Slot] = {}
    pull, queue = 0.0, False  # a type may set these for a seat or an approach that only its kinds have
    for kind in line:
        said = kind.model_fields_set
        slots = dict(kind.slots) if "slots" in said else slots
        pull = kind.pull if "pull" in said else next((x.pull for x in slots.values() if x.use == SIT), pull)
        queue = kind.queue if "queue" in said else next((x.queue for x in slots.values() if x.use == STAND), queue)
        if "seat" in said:
            slots = _with_only(slots, SIT, "seat", kind.seat and Slot(use=SIT, at=kind.seat))
        if "approach" in said:
            slots = _with_only(slots, STAND, "front", Slot(use=STAND, ways_in=kind.approach) if kind.approach else None)
        for name, slot in slots.items():
            if slot.use == SIT and said & {"seat", "pull"}:
                slots[name] = slot.model_copy(update={"pull": pull})
            if slot.use == STAND and slot.ways_in and said & {"approach", "queue"}:
                slots[name] = slot.model_copy(update={"queue": queue})
    return slots


def _with_only(slots: Mapping[str, Slot], use: str, name: str, slot: Slot | None) -> dict[str, Slot]:
    others = {key: each for key, each in slots.items() if each.use != use}
    while name in others:
        name += "_"
    return ({name: slot} if slot else {}) | others


def resized_slot(slot: Slot, scaled: Callable[[Vec3], Vec3], beside: Callable[[Vec2], Vec2]) -> Slot:
    """`scaled` moves a point of the object, and `beside` a place on the floor near it."""
    changes = {
        "at": scaled(slot.at),
        "ways_in": tuple(map(beside, slot.ways_in)),
        "contacts": {name: scaled(point) for name, point in slot.contacts.items()},
    }
    return slot.model_copy(update=changes)
