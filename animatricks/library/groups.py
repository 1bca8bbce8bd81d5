"""Formations, and the activities that groups share in them."""

from __future__ import annotations

from functools import partial
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from animatricks.library.documents import Entry, Refusal
from animatricks.library.values import ONE_OR_MANY, Degrees, Distance, Duration, Speed, Word, numbers

_Offset = Annotated[
    tuple[Annotated[float, Field(ge=-50, le=50)], Annotated[float, Field(ge=-50, le=50)]],
    BeforeValidator(partial(numbers, "length", {2: "[left, ahead]"})),
]
CLOSEST = 0.65  # metres between two places, so that one member can step to its place while the next stands still
_CHECKED = 12  # members, for whom a formation's places are checked against that


class FormationPlace(Entry):
    """Metres to the left of the formation's origin, and ahead of it."""

    at: _Offset
    step: _Offset | None = None  # from each copy of it to the next, when more places are needed


class Formation(Entry):
    """Places along an `arc` round the origin, or a list of `places`."""

    about: str = ""
    arc: Annotated[Degrees, Field(ge=30, le=360)] | None = None
    spacing: Distance = Field(0.85, ge=CLOSEST, le=10)  # metres between neighbours on the arc
    radius: Distance = Field(0.5, le=50)  # the arc's least
    places: tuple[FormationPlace, ...] = ()
    facing: Literal["centre", "ahead"] | None = None  # by default, the centre of an arc and ahead otherwise
    order: Literal["nearest", "arrival"] = "nearest"  # who gets which place
    looseness: Distance = Field(0.06, le=0.3)  # metres by which members stand off their exact places

    @model_validator(mode="after")
    def _has_places_for_all(self) -> Self:
        if (self.arc is None) == (not self.places):
            raise Refusal("a formation has either `arc` or `places`", "Give exactly one of them.")
        if self.arc and self.order == "arrival":
            raise Refusal("an arc has no first place", "Delete `order`, or list `places`.", "order")
        if self.places and not any(place.step for place in self.places):
            raise Refusal("these places run out", "Give one a `step`, by which it repeats for more members.", "places")
        listed = self.listed(len(self.places) + _CHECKED) if self.places else []
        if self.order == "arrival" and any(ahead > 0 for _, ahead in listed):
            raise Refusal("a place is ahead of the front of the line", "Make each `ahead` 0 or less.", "places")
        for index, (x, z) in enumerate(listed):
            if any((x - other_x) ** 2 + (z - other_z) ** 2 < CLOSEST**2 - 1e-9 for other_x, other_z in listed[:index]):
                cause = f"the place [{x:g}, {z:g}] is within {CLOSEST} m of another"
                raise Refusal(cause, "Move them further apart.", "places")
        return self

    def listed(self, count: int) -> list[tuple[float, float]]:
        """The first so many of `places`, and then of the copies of those that have a step."""
        found, steps = [place.at for place in self.places], [(x.at, x.step) for x in self.places if x.step]
        for index in range(count - len(found)):
            ((x, z), (across, along)), copy = steps[index % len(steps)], 1 + index // len(steps)
            found.append((x + copy * across, z + copy * along))
        return found[:count]


class Activity(Entry):
    """An operator that a group carries out together. The last five keys name A2A definitions."""

    about: str = ""
    formation: Word
    # What the operator's arguments after the actor are: the other members, a place to gather at or to go to, seconds.
    arguments: Annotated[tuple[Literal["with", "at", "to", "for"], ...], ONE_OR_MANY]
    lasts: Duration = 9.0  # where no length is given
    turn: tuple[Duration, Duration] = (2.6, 4.0)  # the shortest and the longest
    speed: Speed = Field(1.2, ge=0.3, le=2.1)  # metres a second, of one that goes `to` a place, at an average pace
    lead: str | None = None  # (other:String, seconds:float), for the member whose turn it is
    follow: str | None = None  # (other:String, seconds:float), for the rest, now and then
    step: str = "Step-aside"  # (place:Point, watching:Point), to go to its place
    leave: str | None = None  # (), as its part ends
    travel: str | None = None  # (way:List<Point>, times:List<float>, waiting:float, stride:float, company:float)

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        given = set(self.arguments)
        if len(given) < len(self.arguments) or {"at", "to"} <= given or not given & {"with", "at"}:
            remedy = "List `with`, `at` or both, and at most one of `at` and `to`, each once."
            raise Refusal("these arguments do not make a group", remedy, "arguments")
        if ("to" in given) != bool(self.travel):
            raise Refusal("`travel` goes with the argument `to`", "Give both, or neither.", "arguments")
        if self.turn[0] > self.turn[1]:
            raise Refusal("the shortest turn is longer than the longest", "Write [shortest, longest].", "turn")
        return self

    @property
    def definitions(self) -> list[tuple[str, int]]:
        """Each with the number of arguments that it is given."""
        named = (self.lead, 2), (self.follow, 2), (self.step, 2), (self.leave, 0), (self.travel, 5)
        return [(name, count) for name, count in named if name]
