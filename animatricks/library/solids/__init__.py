"""The simple solids that shapes are written in, and their triangles."""

from animatricks.library.solids.parts import Part
from animatricks.library.solids.triangles import SolidMesh, joined, part_solids

__all__ = ["Part", "SolidMesh", "joined", "part_solids"]
