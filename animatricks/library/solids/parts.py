"""The simple solids that an object type's shape is written in."""

from __future__ import annotations

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from animatricks.library.documents import Entry, Refusal
from animatricks.library.values import Colour, Distance, Length, Point, ProfilePoint, Rotation, Size

_ZERO = (0.0, 0.0, 0.0)
Sides = Annotated[int, Field(ge=3, le=128)]


class _SolidEntry(Entry):
    """A shape is rotated about its own origin, stretched along the object's axes, and moved to `at`."""

    at: Point = _ZERO
    rotation: Rotation = _ZERO
    stretch: Size = (1.0, 1.0, 1.0)
    colour: Colour = "#b0b0b0"
    mirror: bool = False  # adds a copy across x = 0


class Box(_SolidEntry):
    shape: Literal["box"]
    size: Size
    round: Distance = 0.0  # radius of the edges


class Wedge(_SolidEntry):
    """A box whose top slopes from its full height at the back to `front` at +Z."""

    shape: Literal["wedge"]
    size: Size
    front: Distance = 0.0


class Cylinder(_SolidEntry):
    """Along Y, about its middle."""

    shape: Literal["cylinder", "cone"]
    radius: Length
    height: Length
    top_radius: Distance | None = None  # by default a cylinder's is its radius, and a cone's is 0
    sides: Sides = 16


class Ellipsoid(_SolidEntry):
    shape: Literal["ellipsoid"]
    size: Size
    sides: Sides = 12


class Lathe(_SolidEntry):
    """A profile turned about Y. Ends that do not reach the axis are closed flat."""

    shape: Literal["lathe"]
    profile: Annotated[tuple[ProfilePoint, ...], Field(min_length=2)]
    sides: Sides = 16

    @model_validator(mode="after")
    def _encloses_something(self) -> Self:
        radii, heights = zip(*self.profile)
        if min(radii) < 0 or max(radii) == 0 or min(heights) == max(heights):
            raise Refusal(
                "this profile encloses nothing", "Give radii of 0 or more, at two heights or more.", "profile"
            )
        return self


class Tube(_SolidEntry):
    shape: Literal["tube"]
    points: Annotated[tuple[Point, ...], Field(min_length=2)]
    radius: Length
    sides: Sides = 8

    @model_validator(mode="after")
    def _goes_somewhere(self) -> Self:
        if any(point == after for point, after in zip(self.points, self.points[1:])):
            raise Refusal("the tube has the same point twice running", "Delete one.", "points")
        return self


Part = Annotated[Box | Wedge | Cylinder | Ellipsoid | Lathe | Tube, Field(discriminator="shape")]
