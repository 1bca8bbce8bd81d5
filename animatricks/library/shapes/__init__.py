"""An object type's geometry: its meshes, its boxes and the parts that move."""

from animatricks.library.shapes.meshes import bounds, object_model, part_boxes
from animatricks.library.shapes.moving_parts import (
    AJAR,
    Handhold,
    MovingPart,
    fixed_boxes,
    fixed_triangles,
    is_door,
    parts_that_move,
)
from animatricks.library.shapes.resizing import resized_type

__all__ = [
    "AJAR",
    "Handhold",
    "MovingPart",
    "bounds",
    "fixed_boxes",
    "fixed_triangles",
    "is_door",
    "object_model",
    "part_boxes",
    "parts_that_move",
    "resized_type",
]
