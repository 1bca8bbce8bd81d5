"""Scene files, and the sentences that direct their characters."""

from animatricks.scene.data import (
    Character,
    Cue,
    Directive,
    Event,
    Reference,
    Scene,
    SceneObject,
    ShotSpec,
    Trigger,
    Variety,
    exact_fps,
)
from animatricks.scene.english import clock, listed
from animatricks.scene.reading import read_scene, scene_library
from animatricks.scene.script import Direction, read_direction
from animatricks.scene.shortening import shortened
from animatricks.scene.shots import check_units

__all__ = [
    "Character",
    "Cue",
    "Direction",
    "Directive",
    "Event",
    "Reference",
    "Scene",
    "SceneObject",
    "ShotSpec",
    "Trigger",
    "Variety",
    "check_units",
    "clock",
    "exact_fps",
    "listed",
    "read_direction",
    "read_scene",
    "scene_library",
    "shortened",
]
