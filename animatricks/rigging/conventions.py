"""A file's unit, up axis and facing: what the user says, else what the file states if the geometry agrees."""

from __future__ import annotations

from animatricks.maths import Vec3

UNITS = {"m": 1.0, "cm": 0.01, "in": 0.0254, "mm": 0.001, "dm": 0.1, "ft": 0.3048}  # likeliest first
AXES: dict[str, Vec3] = {
    "+X": (1.0, 0.0, 0.0),
    "-X": (-1.0, 0.0, 0.0),
    "+Y": (0.0, 1.0, 0.0),
    "-Y": (0.0, -1.0, 0.0),
    "+Z": (0.0, 0.0, 1.0),
    "-Z": (0.0, 0.0, -1.0),
}
