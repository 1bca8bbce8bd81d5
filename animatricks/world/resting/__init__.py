"""Where a body lies, leans or finds room on the floor."""

from animatricks.world.resting.floor import has_room_for, is_within_reach, room_on_floor
from animatricks.world.resting.leaning import LEAN, lean
from animatricks.world.resting.lying import berth, is_long_seat

__all__ = ["LEAN", "berth", "has_room_for", "is_long_seat", "is_within_reach", "lean", "room_on_floor"]
