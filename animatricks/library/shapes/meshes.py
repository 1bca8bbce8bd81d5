"""An object type's mesh and extent, and the same type at another size."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from animatricks.core.maths import Vec2, Vec3, quat, vec
from animatricks.core.model.mesh import Material, Mesh, Model, linear_colour
from animatricks.core.model.skeleton import Skeleton
from animatricks.library.objects import (
    MeasuredJoint,
    MeasuredType,
    ObjectType,
    Part,
    resized_compartment,
    resized_joint,
    resized_slot,
)
from animatricks.library.shapes.solids import SolidMesh, joined, part_solids


def object_model(object_type: ObjectType, size: Vec3 | None = None, colour: str | None = None) -> Model:
    """One node with a mesh for each colour, and after it a node for each joint.

    `colour` replaces the first part's wherever it is, or all of a model's.
    """
    kind = resized_type(object_type, size) if size else object_type
    joints = list(kind.joints.values())
    origins = np.array([(0, 0, 0), *(joint.at for joint in joints)], np.float32)
    count = len(origins)
    nodes = Skeleton(
        ("shape", *kind.joints), (-1,) * count, origins.T.copy(), quat.identity(count), np.ones((3, count), np.float32)
    )
    own = next((node for node, joint in enumerate(joints, 1) if joint.is_whole), 0)
    if isinstance(kind, MeasuredType):
        painted = colour and Material(f"colour_{colour.removeprefix('#')}", linear_colour(colour))
        moving = {i: node for node, x in enumerate(joints, 1) if isinstance(x, MeasuredJoint) for i in x.meshes}
        meshes = [
            replace(mesh, node=moving.get(index, own), material=painted or mesh.material)
            for index, mesh in enumerate(kind.shape.meshes)
        ]
    else:
        parts = [(own, part) for part in kind.parts]
        for node, joint in enumerate(joints, 1):
            parts += [(node, part) for part in (*joint.parts, *(joint.handle.parts if joint.handle else ()))]
        by_colour: dict[tuple[int, str], list[SolidMesh]] = {}
        for node, part in parts:
            shown = colour if colour and part.colour == parts[0][1].colour else part.colour
            by_colour.setdefault((node, shown), []).extend(part_solids(part))
        meshes = [replace(_mesh(joined(solids), shown), node=node) for (node, shown), solids in by_colour.items()]
    return Model(nodes, tuple(replace(x, positions=x.positions - origins[x.node]) if x.node else x for x in meshes))


def solid_boxes(parts: Sequence[Part]) -> list[tuple[Vec3, Vec3]]:
    """The lowest and highest corner of each part; a mirrored part counts as two."""
    solids = [solid for part in parts for solid in part_solids(part)]
    return [(vec.as_tuple(solid.positions.min(0)), vec.as_tuple(solid.positions.max(0))) for solid in solids]


def part_boxes(object_type: ObjectType) -> list[tuple[Vec3, Vec3]]:
    """Boxes that fill all of it, with its joints shut."""
    if isinstance(object_type, MeasuredType):
        return list(object_type.shape.boxes)
    return solid_boxes([*object_type.parts, *(part for joint in object_type.joints.values() for part in joint.parts)])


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
        "shortens_to": None,
        "points": {name: scaled(point) for name, point in old.points.items()},
        "slots": {name: resized_slot(slot, scaled, beside) for name, slot in old.slots.items()},
        "joints": {name: resized_joint(joint, scaled) for name, joint in old.joints.items()},
        "inside": tuple(resized_compartment(each, scaled) for each in old.inside),
        "surfaces": tuple(s.model_copy(update={"at": scaled(s.at), "size": area(s.size)}) for s in old.surfaces),
        "spots": {name: scaled(point) for name, point in old.spots.items()},
        "places": tuple(place.model_copy(update={"at": beside(place.at)}) for place in old.places),
        "grips": tuple(grip.model_copy(update={"at": scaled(grip.at)}) for grip in old.grips),
    }
    return old.model_copy(update=changes)


def _mesh(solid: SolidMesh, colour: str) -> Mesh:
    name = f"colour_{colour.removeprefix('#')}"
    positions, normals = solid.positions.astype(np.float32), solid.normals.astype(np.float32)
    return Mesh(name, 0, positions, solid.triangles.astype(np.uint32), Material(name, linear_colour(colour)), normals)
