"""The Python API, and behind it the stages in order: read, plan, stage, bake, write."""

from animatricks.pipeline.api import bake, convert, export, load_scene, plan
from animatricks.pipeline.approving import approve, retake
from animatricks.pipeline.bare_meshes import rigged_mesh
from animatricks.pipeline.choices import MOST_TAKES, Choices
from animatricks.pipeline.comparing import Change, Difference, approved_shot, compare
from animatricks.pipeline.converting import convert_file, shot_of_clip, stock_dog
from animatricks.pipeline.cutting import cut
from animatricks.pipeline.live import Live
from animatricks.pipeline.locks import lock_folder, shots_as_defined
from animatricks.pipeline.narration import narrate
from animatricks.pipeline.opening import is_scene, open_shot
from animatricks.pipeline.performing import baked_shot, cast, whole_shot
from animatricks.pipeline.takes import takes_of

__all__ = [
    "MOST_TAKES",
    "Change",
    "Choices",
    "Difference",
    "Live",
    "approve",
    "approved_shot",
    "bake",
    "baked_shot",
    "cast",
    "compare",
    "convert",
    "convert_file",
    "cut",
    "export",
    "is_scene",
    "load_scene",
    "lock_folder",
    "narrate",
    "open_shot",
    "plan",
    "retake",
    "rigged_mesh",
    "shot_of_clip",
    "shots_as_defined",
    "stock_dog",
    "takes_of",
    "whole_shot",
]
