"""A model's own skeleton: its bind pose, units and axes, joint names, T-pose, and driving its nodes."""

from animatricks.rigging.skeleton.bound_pose import bound_skeleton
from animatricks.rigging.skeleton.conventions import (
    ANY_CREATURE,
    ASSUMED,
    AXES,
    UNITS,
    axis_name,
    find_unit,
    snap,
    stated_upright,
    unit_name,
    upright,
)
from animatricks.rigging.skeleton.driving import drive, local_place, reposed
from animatricks.rigging.skeleton.names import joint_references, read_labels, vocabulary
from animatricks.rigging.skeleton.plain import plain_skeleton
from animatricks.rigging.skeleton.t_pose import (
    ByRole,
    bone_tips,
    check_limbs,
    standing_rotation,
    t_pose_turns,
    thumb_direction,
    turned_places,
)

__all__ = [
    "ANY_CREATURE",
    "ASSUMED",
    "AXES",
    "UNITS",
    "ByRole",
    "axis_name",
    "bone_tips",
    "bound_skeleton",
    "check_limbs",
    "drive",
    "find_unit",
    "joint_references",
    "local_place",
    "plain_skeleton",
    "read_labels",
    "reposed",
    "snap",
    "standing_rotation",
    "stated_upright",
    "t_pose_turns",
    "thumb_direction",
    "turned_places",
    "unit_name",
    "upright",
    "vocabulary",
]
