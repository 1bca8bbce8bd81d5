"""An object type at another size, with its slots, joints and surfaces."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from animatricks.core.maths import Vec2, Vec3, vec
from animatricks.library.objects import SLIDE, Compartment, Joint, ObjectType, Slot, with_row
from animatricks.library.shapes.meshes import bounds


def resized_type(object_type: ObjectType, size: Vec3) -> ObjectType:
    """The type stretched until its bounds have this size. People and seats keep their distance from its edges."""
    if not object_type.parts:
        return object_type
    low, high = np.array(bounds(object_type))
    scale = np.array(size) / np.maximum(high - low, 1e-9)

    def scaled(point: Vec3) -> Vec3:
        return vec.as_tuple(scale * point)

    def beside(point: Vec2) -> Vec2:
        edge = np.clip(point, low[::2], high[::2])
        x, z = edge * scale[::2] + (point - edge)
        return float(x), float(z)

    def area(sides: Vec2) -> Vec2:
        return scaled((sides[0], 0, sides[1]))[::2]

    old = object_type
    changes = {
        "parts": tuple(p.model_copy(update={"at": scaled(p.at), "stretch": scaled(p.stretch)}) for p in old.parts),
        "shortens_to": None,
        "points": {name: scaled(point) for name, point in old.points.items()},
        "slots": {name: _resized_slot(slot, scaled, beside) for name, slot in old.slots.items()},
        "joints": {name: _resized_joint(joint, scaled) for name, joint in old.joints.items()},
        "inside": tuple(_resized_compartment(each, scaled) for each in old.inside),
        "surfaces": tuple(s.model_copy(update={"at": scaled(s.at), "size": area(s.size)}) for s in old.surfaces),
        "spots": {name: scaled(point) for name, point in old.spots.items()},
        "places": tuple(place.model_copy(update={"at": beside(place.at)}) for place in old.places),
        "grips": tuple(grip.model_copy(update={"at": scaled(grip.at)}) for grip in old.grips),
    }
    return old.model_copy(update=changes)


def _resized_slot(slot: Slot, scaled: Callable[[Vec3], Vec3], beside: Callable[[Vec2], Vec2]) -> Slot:
    """`scaled` moves a point of the object, and `beside` a place on the floor near it."""
    changes: dict[str, Any] = {
        "at": scaled(slot.at),
        "ways_in": tuple(map(beside, slot.ways_in)),
        "contacts": {name: scaled(point) for name, point in slot.contacts.items()},
    }
    along = vec.as_tuple(vec.turn((slot.row, 0.0, 0.0), math.radians(slot.facing or 0.0)))
    return with_row(slot.model_copy(update=changes), math.hypot(*scaled(along)))


def _resized_joint(joint: Joint, scaled: Callable[[Vec3], Vec3]) -> Joint:
    """`scaled` moves a point of the object. A handle goes along, and keeps its size."""
    changes: dict[str, Any] = {
        "at": scaled(joint.at),
        "parts": tuple(p.model_copy(update={"at": scaled(p.at), "stretch": scaled(p.stretch)}) for p in joint.parts),
        "inside": tuple(_resized_compartment(each, scaled) for each in joint.inside),
    }
    if joint.type == SLIDE and joint.range:
        factor = math.hypot(*scaled(joint.axis)) / math.hypot(*joint.axis)
        changes["range"] = factor * joint.range[0], factor * joint.range[1]
    if handle := joint.handle:
        shift = vec.column(scaled(handle.at)) - vec.column(handle.at)
        parts = tuple(p.model_copy(update={"at": vec.as_tuple(shift + vec.column(p.at))}) for p in handle.parts)
        changes["handle"] = handle.model_copy(update={"at": scaled(handle.at), "parts": parts})
    return joint.model_copy(update=changes)


def _resized_compartment(floor: Compartment, scaled: Callable[[Vec3], Vec3]) -> Compartment:
    return floor.model_copy(update={"at": scaled(floor.at), "size": scaled((floor.size[0], 0, floor.size[1]))[::2]})
