"""Where a body lies, leans or finds room on the floor."""

from animatricks.world.resting.rests import (
    Rest,
    berth,
    has_room_for,
    is_long_seat,
    is_within_reach,
    lean,
    room_on_floor,
)

__all__ = ["Rest", "berth", "has_room_for", "is_long_seat", "is_within_reach", "lean", "room_on_floor"]
