"""Where a body lies, leans, sits astride or finds room on the floor."""

from animatricks.world.resting.floor import has_room_for, is_within_reach, room_on_floor
from animatricks.world.resting.leaning import LEAN, lean
from animatricks.world.resting.lying import berth, is_long_seat
from animatricks.world.resting.mats import mat_triangles
from animatricks.world.resting.straddling import RIDE, saddle

__all__ = [
    "LEAN",
    "RIDE",
    "berth",
    "has_room_for",
    "is_long_seat",
    "is_within_reach",
    "lean",
    "mat_triangles",
    "room_on_floor",
    "saddle",
]
