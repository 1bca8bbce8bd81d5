"""An object type's mesh and extent, and the same type at another size."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from animatricks.core.maths import Vec2, Vec3, quat, vec
from animatricks.core.model.mesh import Material, Mesh, Model, linear_colour
from animatricks.core.model.skeleton import Skeleton
from animatricks.library.objects import MeasuredType, ObjectType
from animatricks.library.slots import resized_slot
from animatricks.library.solids import Solid, joined, part_solids


def object_model(object_type: ObjectType, size: Vec3 | None = None, colour: str | None = None) -> Model:
    """One node with a mesh for each colour. `colour` replaces the first part's wherever it is, or all of a model's."""
    node = Skeleton(("shape",), (-1,), np.zeros((3, 1), np.float32), quat.identity(1), np.ones((3, 1), np.float32))
    if isinstance(object_type, MeasuredType):
        painted = colour and Material(f"colour_{colour.removeprefix('#')}", linear_colour(colour))
        return Model(node, tuple(replace(mesh, material=painted or mesh.material) for mesh in object_type.shape.meshes))
    parts = (resized_type(object_type, size) if size else object_type).parts
    by_colour: dict[str, list[Solid]] = {}
    for part in parts:
        shown = colour if colour and part.colour == parts[0].colour else part.colour
        by_colour.setdefault(shown, []).extend(part_solids(part))
    return Model(node, tuple(_mesh(joined(solids), shown) for shown, solids in by_colour.items()))


def part_boxes(object_type: ObjectType) -> list[tuple[Vec3, Vec3]]:
    """The lowest and highest corner of each part; a mirrored part counts as two."""
    if isinstance(object_type, MeasuredType):
        return list(object_type.shape.boxes)
    solids = [solid for part in object_type.parts for solid in part_solids(part)]
    return [(vec.as_tuple(solid.positions.min(0)), vec.as_tuple(solid.positions.max(0))) for solid in solids]


def bounds(object_type: ObjectType) -> tuple[Vec3, Vec3]:
    """The lowest and highest corner of the whole; both are the origin for a type without parts."""
    corners = np.reshape(part_boxes(object_type) or np.zeros(3), (-1, 3))
    return vec.as_tuple(corners.min(0)), vec.as_tuple(corners.max(0))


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
        "points": {name: scaled(point) for name, point in old.points.items()},
        "slots": {name: resized_slot(slot, scaled, beside) for name, slot in old.slots.items()},
        "surfaces": tuple(s.model_copy(update={"at": scaled(s.at), "size": area(s.size)}) for s in old.surfaces),
        "spots": {name: scaled(point) for name, point in old.spots.items()},
        "places": tuple(place.model_copy(update={"at": beside(place.at)}) for place in old.places),
        "grips": tuple(grip.model_copy(update={"at": scaled(grip.at)}) for grip in old.grips),
    }
    return old.model_copy(update=changes)


def _mesh(solid: Solid, colour: str) -> Mesh:
    name = f"colour_{colour.removeprefix('#')}"
    positions, normals = solid.positions.astype(np.float32), solid.normals.astype(np.float32)
    return Mesh(name, 0, positions, solid.triangles.astype(np.uint32), Material(name, linear_colour(colour)), normals)
