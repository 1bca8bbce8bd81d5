"""Scene files, and the sentences that direct their characters."""

from animatricks.scene.data import Character, Directive, Event, Location, Scene, SceneObject, exact_fps
from animatricks.scene.reading import read_scene, scene_library

__all__ = [
    "Character",
    "Directive",
    "Event",
    "Location",
    "Scene",
    "SceneObject",
    "exact_fps",
    "read_scene",
    "scene_library",
]
