from .rig_report import as_text, describe, joint_tree, picture, sketch
from .saving import entry_file, name_after

__all__ = ["as_text", "describe", "entry_file", "joint_tree", "name_after", "picture", "sketch"]
