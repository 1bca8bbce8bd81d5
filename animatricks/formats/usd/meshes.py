"""The geometry of meshes."""

from __future__ import annotations

from typing import Any

import numpy as np
from pxr import Sdf, UsdGeom, Vt

from animatricks.core.maths import Array, vec
from animatricks.core.model.mesh import Mesh
from animatricks.formats.usd.prims import define
from animatricks.formats.uv_layers import uv_layers


def points(rows: Array) -> Any:
    return Vt.Vec3fArray.FromNumpy(np.ascontiguousarray(rows, np.float32))


def integers(values: Array) -> Any:
    return Vt.IntArray.FromNumpy(np.ascontiguousarray(values, np.int32).ravel())


def uv_primvar(layer: int) -> str:
    return f"st{layer or ''}"


class MeshWriter:
    """`added` has each mesh by its prim's path, so that materials can be bound in another layer."""

    def __init__(self) -> None:
        self.added: dict[Any, Mesh] = {}

    def add(self, parent: Any, mesh: Mesh) -> Any:
        shape = define(UsdGeom.Mesh, parent, mesh.name)
        shape.CreatePointsAttr(points(mesh.positions))
        shape.CreateExtentAttr(points(np.array([mesh.positions.min(0), mesh.positions.max(0)])))
        shape.CreateFaceVertexCountsAttr(integers(np.full(len(mesh.triangles), 3)))
        shape.CreateFaceVertexIndicesAttr(integers(mesh.triangles))
        shape.CreateSubdivisionSchemeAttr(UsdGeom.Tokens.none)
        shape.CreateDoubleSidedAttr(mesh.material.double_sided)
        if mesh.normals is not None:
            shape.CreateNormalsAttr(points(vec.unit(mesh.normals.T).T))
            shape.SetNormalsInterpolation(UsdGeom.Tokens.vertex)
        for index, uvs in enumerate(uv_layers(mesh)):
            kind = Sdf.ValueTypeNames.TexCoord2fArray
            primvar = UsdGeom.PrimvarsAPI(shape).CreatePrimvar(uv_primvar(index), kind, UsdGeom.Tokens.vertex)
            primvar.Set(Vt.Vec2fArray.FromNumpy(np.asarray(uvs * (1, -1) + (0, 1), np.float32)))
        self.added[shape.GetPath()] = mesh
        return shape.GetPrim()
