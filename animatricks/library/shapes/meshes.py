"""An object type's mesh and extent."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from animatricks.core.maths import Vec3, quat, vec
from animatricks.core.model.mesh import Material, Mesh, Model, linear_colour
from animatricks.core.model.skeleton import Skeleton
from animatricks.library.objects import MeasuredJoint, MeasuredType, ObjectType
from animatricks.library.solids import Part, SolidMesh, joined, part_solids


def object_model(kind: ObjectType, colour: str | None = None) -> Model:
    """One node with a mesh for each colour, and after it a node for each joint.

    `colour` replaces the first part's wherever it is, or all of a model's.
    """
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


def _mesh(solid: SolidMesh, colour: str) -> Mesh:
    name = f"colour_{colour.removeprefix('#')}"
    positions, normals = solid.positions.astype(np.float32), solid.normals.astype(np.float32)
    return Mesh(name, 0, positions, solid.triangles.astype(np.uint32), Material(name, linear_colour(colour)), normals)
