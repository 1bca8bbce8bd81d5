"""Sentences and tasks, as each character's directives."""

from animatricks.scene.script.casting import Roles
from animatricks.scene.script.commands import Direction, read_direction
from animatricks.scene.script.cueing import MARK, UNMARK
from animatricks.scene.script.headers import open_scene
from animatricks.scene.script.prose import Prose
from animatricks.scene.script.reading import read_script

__all__ = ["MARK", "UNMARK", "Direction", "Prose", "Roles", "open_scene", "read_direction", "read_script"]
