"""An object type: its shape, and the places on it that characters use.

Positions are in the object's own space: the origin is the middle of its underside, and its front is +Z.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from animatricks.core.maths import Vec2, Vec3
from animatricks.core.model.mesh import Mesh
from animatricks.library.documents import Entry, Refusal
from animatricks.library.objects.joints import Compartment, Joint
from animatricks.library.objects.slots import HOLD, PUT, SIT, Shorthand, Slot, places_of
from animatricks.library.solids import Part
from animatricks.library.values import (
    ONE_OR_MANY,
    Area,
    Degrees,
    File,
    FloorPoint,
    Length,
    Names,
    Point,
    Range,
    Rotation,
    Word,
    Words,
)

HEADROOM = 2.0  # metres; parts above this are walked under
UNDERFOOT = 0.03  # and parts below this are walked on
Way = Literal["side", "chest", "forearm", "level", "close", "low", "hanging"]  # of carrying a thing in one hand
_ZERO = (0.0, 0.0, 0.0)


class Surface(Entry):
    at: Point  # the centre of a top face
    size: Area


class SeatPlace(Entry):
    """Where a seat stands at the object."""

    at: FloorPoint
    facing: Degrees = 0.0


class Grip(Entry):
    """Where the right hand's handle goes to take the object. `turns` allows it turned about the object's Y axis."""

    at: Point
    rotation: Rotation = _ZERO
    turns: Literal["none", "half", "any"] = "none"
    pose: str
    mirror: bool = True


class Hold(Entry):
    """A named way of having the object in the right hand: its pose in the frame of that hand's handle."""

    at: Point
    rotation: Rotation = _ZERO
    pose: str


class Holder(Entry):
    """A stand that comes with a prop."""

    type: Word
    at: Point = _ZERO  # where on the stand the prop rests


class Plausible(Entry):
    """The least and the most that one sort of a thing measures. It is fitted by the first that is given."""

    level: Range | None = None  # the height of its seat or its top
    height: Range | None = None
    longest: Range | None = None  # of its three sides
    long_side: Range | None = None  # seen from above
    short_side: Range | None = None

    @property
    def ranges(self) -> dict[str, Vec2]:
        return {key: limits for key, limits in self if limits}

    @model_validator(mode="after")
    def _limits_something(self) -> Self:
        if not self.ranges:
            raise Refusal("this gives no size", "Give one, such as `height: [0.7, 1.1]`.")
        for key, (least, most) in self.ranges.items():
            if least > most:
                raise Refusal(f"the least, {least:g} m, is more than the most", "Put the smaller first.", key)
        return self


class ObjectType(Entry):
    parent: Word = Field("object", alias="is")
    about: str = ""
    portable: bool = False
    parts: tuple[Part, ...] = ()  # none in an abstract type
    model: File | None = None  # in place of the parts, which then give only the usual size
    any_size: bool = False  # whether a model of it may be of any size, so that its size says nothing of its unit
    plausible: tuple[Plausible, ...] = ()  # a model of it that has none of these sizes is fitted
    points: dict[str, Point] = Field({})
    slots: dict[Word, Slot] = Field({})
    joints: dict[Word, Joint] = Field({})
    inside: tuple[Compartment, ...] = ()
    surfaces: tuple[Surface, ...] = ()
    spots: dict[str, Point] = Field({})  # preferred places on its surfaces
    prefers: Names = ()  # spots of other objects, best first
    places: tuple[SeatPlace, ...] = ()
    grips: tuple[Grip, ...] = ()
    holds: dict[str, Hold] = Field({})
    carried: Annotated[tuple[Way, ...], ONE_OR_MANY] = ()  # each character takes one; by default, from its shape
    dominant_hand: bool = False
    hands: Annotated[int, Field(ge=1, le=2)] = 1  # that it takes to carry
    holder: Holder | None = None
    facts: Words = ()
    shortens_to: Length | None = None  # its width where it has no `size`, and no room for its own
    hollow: bool = False  # whether people walk between its parts
    walkable: bool = False  # whether it is part of the ground

    @property
    def is_container(self) -> bool:
        return bool(self.inside) or any(joint.inside for joint in self.joints.values())

    @property
    def leaf(self) -> Joint | None:
        """The hinge of a door that is only a leaf. Its origin is there, though a scene places its middle."""
        return next((x for x in self.joints.values() if x.is_whole and x.is_upright_hinge and x.range), None)

    def slots_for(self, use: str) -> list[Slot]:
        return [slot for slot in self.slots.values() if slot.use == use]

    def offers(self, use: str) -> bool:
        is_implied = (use == PUT and self.surfaces) or (use == HOLD and (self.grips or self.portable))
        return bool(is_implied) or any(slot.use == use for slot in self.slots.values())

    def all_slots(self) -> dict[str, Slot]:
        """One for each user: those of its rows, and then its surfaces and its grips as slots."""
        tops = [Slot.model_construct(use=PUT, at=each.at, size=each.size) for each in self.surfaces]
        grips = [Slot.model_construct(use=HOLD, at=each.at) for each in self.grips]
        grips = grips or [Slot.model_construct(use=HOLD)] * self.portable
        own = {name: place for key, slot in self.slots.items() for name, place in places_of(key, slot).items()}
        implied = {f"{name}_{k}": x for name, xs in (("surface", tops), ("grip", grips)) for k, x in enumerate(xs, 1)}
        return own | {name: slot for name, slot in implied.items() if name not in own}

    @property
    def seats(self) -> int:
        return sum(slot.users for slot in self.slots_for(SIT))


class WrittenType(ObjectType, Shorthand):
    """As a library file has it."""

    swing: Degrees = 0.0  # short for a hinge on which all of it swings both ways


@dataclass(frozen=True, eq=False)
class Shape:
    meshes: tuple[Mesh, ...]  # in the object's own space
    boxes: list[tuple[Vec3, Vec3]]  # that together fill it
    fixed: list[tuple[Vec3, Vec3]] | None = None  # the same without the meshes that joints move, if there are any


class MeasuredType(ObjectType):
    """A type as one model has it. It has no parts."""

    shape: Any  # a Shape, which pydantic must not look into
