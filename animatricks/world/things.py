"""An object of a scene, and its place."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from animatricks.animation.timeline import WORLD, Place
from animatricks.core.maths import Array, Vec2, Vec3, quat, vec
from animatricks.library.objects import PUSH, ObjectType, Slot
from animatricks.library.shapes import MovingPart, fixed_boxes, part_boxes, parts_that_move

SPOT = "-loc"  # after a name: the location where one stands to use that object or meet that character


@dataclass(frozen=True, eq=False)
class Thing:
    name: str  # as the scene spells it
    spec: ObjectType
    colour: str | None = None
    holder: str | None = None  # the stand that it rests on
    station: tuple[str, Place] | None = None  # of a seat: the furniture it belongs to, and its pose when drawn in
    owner: str | None = None  # of a moving part: the key of its object
    part: MovingPart | None = None

    @cached_property
    def moving_parts(self) -> list[MovingPart]:
        return parts_that_move(self.spec)

    @property
    def has_door(self) -> bool:
        return any(part.is_door for part in self.moving_parts)

    @cached_property
    def boxes(self) -> Array:
        """(2, 3, N): the lowest and highest corners of boxes that fill it, but for its moving parts."""
        if not self.spec.joints:
            return self.all_boxes
        return fixed if (fixed := fixed_boxes(self.spec)).size else np.zeros((2, 3, 1))

    @cached_property
    def all_boxes(self) -> Array:
        """The same with its moving parts, shut."""
        if self.part:
            return self.part.boxes
        return np.array(part_boxes(self.spec) or [((0, 0, 0), (0, 0, 0))], float).transpose(1, 2, 0).copy()

    @cached_property
    def slots(self) -> dict[str, Slot]:
        """One for each user."""
        return self.spec.all_slots()

    @cached_property
    def is_shared(self) -> bool:
        """Whether it seats several."""
        return self.spec.seats > 1

    @cached_property
    def bounds(self) -> tuple[Array, Array]:
        return self.all_boxes[0].min(1), self.all_boxes[1].max(1)

    @property
    def is_movable(self) -> bool:
        return self.spec.portable or self.spec.offers(PUSH)

    @cached_property
    def middle(self) -> Array:
        return np.asarray((self.bounds[0] + self.bounds[1]) / 2)

    @cached_property
    def radius(self) -> float:
        """From its origin."""
        return float(vec.length(np.abs(self.bounds).max(0)))


def upright(position: Vec3, heading: float, support: str | None = None, blend: float = 0.0) -> Place:
    return Place(WORLD, position, quat.as_tuple(quat.about(vec.Y, heading)), blend, support)


def heading_of(rotation: Array | tuple[float, ...]) -> float:
    return float(quat.twist_angle(np.ravel(rotation), vec.Y))


def flat(position: Array | Vec3) -> Vec2:
    x, _, z = vec.as_tuple(position)
    return x, z
