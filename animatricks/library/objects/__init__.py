"""Object types: their shapes, slots and joints."""

from animatricks.library.objects.joints import HINGE, SLIDE, WIDEST, Compartment, Joint, JointHandle, MeasuredJoint
from animatricks.library.objects.slots import HOLD, LIE, NARROWEST, PUSH, PUT, SIT, STAND, Slot, with_only, with_row
from animatricks.library.objects.types import (
    HEADROOM,
    UNDERFOOT,
    Grip,
    Hold,
    MeasuredType,
    ObjectType,
    Plausible,
    SeatPlace,
    Shape,
    Surface,
    WrittenType,
)

__all__ = [
    "HEADROOM",
    "HINGE",
    "HOLD",
    "LIE",
    "NARROWEST",
    "PUSH",
    "PUT",
    "SIT",
    "SLIDE",
    "STAND",
    "UNDERFOOT",
    "WIDEST",
    "Compartment",
    "Grip",
    "Hold",
    "Joint",
    "JointHandle",
    "MeasuredJoint",
    "MeasuredType",
    "ObjectType",
    "Plausible",
    "SeatPlace",
    "Shape",
    "Slot",
    "Surface",
    "WrittenType",
    "with_only",
    "with_row",
]
