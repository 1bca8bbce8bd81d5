"""Doors, drawers and lids, worked by their handles."""

from animatricks.world.opening.doors import (
    clear_from,
    doors_along,
    doorway,
    is_ajar,
    is_awaited,
    opening_of,
    opens_towards,
    own_side,
    pushed_values,
    swept_by,
    wait_for_turn,
)
from animatricks.world.opening.handling import (
    Handling,
    few_steps,
    hand_rotation,
    handhold_facing,
    handle_path,
    palm_on,
    plan_handling,
)

__all__ = [
    "Handling",
    "clear_from",
    "doors_along",
    "doorway",
    "few_steps",
    "hand_rotation",
    "handhold_facing",
    "handle_path",
    "is_ajar",
    "is_awaited",
    "opening_of",
    "opens_towards",
    "own_side",
    "palm_on",
    "plan_handling",
    "pushed_values",
    "swept_by",
    "wait_for_turn",
]
