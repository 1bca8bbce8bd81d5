"""Joints: the hinges and slides on which an object's parts move, and the compartments that they close.

Positions are in the object's own space, with every joint at 0, which is shut.
"""

from __future__ import annotations

import math
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from animatricks.core.maths import Vec2
from animatricks.library.documents import Entry, Refusal
from animatricks.library.solids import Part
from animatricks.library.values import Area, Point, Word, measure, numbers

HINGE, SLIDE = "hinge", "slide"
WIDEST = 175.0  # degrees; half a turn could be made either way round


class JointHandle(Entry):
    at: Point  # the middle of what the fingers close round
    upright: bool = False  # whether that is a vertical bar, which is held thumb up
    pose: str = "hand_on_handle"
    parts: tuple[Part, ...] = ()  # its shape, which hands do not avoid

    @model_validator(mode="before")
    @classmethod
    def _point_alone(cls, written: object) -> object:
        return {"at": written} if isinstance(written, list) else written


class Compartment(Entry):
    """A floor inside an object, on which things may lie."""

    at: Point  # its centre
    size: Area
    behind: Word | None = None  # the joint that closes it


class Joint(Entry):
    type: Literal["hinge", "slide"]
    at: Point = (0.0, 0.0, 0.0)  # a point on the hinge's line
    axis: Point = (0.0, 1.0, 0.0)  # a hinge turns anticlockwise about it; a slide's is +Z by default
    range: Vec2 | None = None  # the least and the most, in degrees or metres; a hinge with none is a wheel
    handle: JointHandle | None = None
    parts: tuple[Part, ...] = ()  # what moves; with no parts and no node, the whole object does
    node: str | None = None  # what moves, in a model
    inside: tuple[Compartment, ...] = ()  # those that move with it, as a drawer's does

    @model_validator(mode="before")
    @classmethod
    def _in_its_unit(cls, written: object) -> object:
        if not isinstance(written, dict):
            return written
        slides = written.get("type") == SLIDE
        filled: dict[str, Any] = ({"axis": [0, 0, 1]} if slides else {}) | written
        if (said := written.get("range")) is not None:
            kind = "length" if slides else "angle"
            try:
                is_pair = isinstance(said, list | tuple)
                filled["range"] = (
                    numbers(kind, {2: "[least, most]"}, said) if is_pair else sorted((0.0, measure(kind, said)))
                )
            except Refusal as refusal:
                raise Refusal(refusal.cause, refusal.remedy, "range") from None
        return filled

    @model_validator(mode="after")
    def _can_move(self) -> Self:
        if not any(self.axis):
            raise Refusal("the axis has no direction", "Write one such as [1, 0, 0].", "axis")
        if self.parts and self.node:
            raise Refusal("both `parts` and a `node` say what moves", "Delete one.", "node")
        if self.range is None:
            if self.type == SLIDE or self.handle:
                raise Refusal("this does not say how far it opens", "Add `range`: degrees, or for a slide metres.")
            return self
        least, most = self.range
        if not least <= 0 <= most or least == most:
            remedy = "Model it shut, and give how far it opens, such as 90 or [-90, 90]."
            raise Refusal(f"the range {least:g} to {most:g} does not lead away from 0", remedy, "range")
        if self.type == HINGE and max(-least, most) > WIDEST:
            remedy = f"Keep within ±{WIDEST:g}, or for a wheel delete `range`."
            raise Refusal(f"a hinge cannot open by {max(-least, most):g} degrees", remedy, "range")
        return self

    @property
    def is_whole(self) -> bool:
        """Whether all of the object moves, as a door that is only a leaf does."""
        return not (self.parts or self.node)

    @property
    def is_upright_hinge(self) -> bool:
        return self.type == HINGE and abs(self.axis[1]) > 0.95 * math.hypot(*self.axis)


class MeasuredJoint(Joint):
    """A joint as one model has it."""

    meshes: tuple[int, ...] = Field(())  # of the type's shape: those that move
    boxes: Any = None  # that together fill them
