"""Where to stand: to use a thing, to meet someone, or at the start."""

from animatricks.world.standing.footprints import BodyOutline, nearest_free, obstacle_at, person_at
from animatricks.world.standing.stands import (
    CONVERSATION,
    Stand,
    best_stand,
    room_from_people,
    stand_beside,
    stand_facing,
    stand_for,
    stand_for_slot,
    stand_in_area,
    stand_near,
    stand_to_carry,
    stand_within_reach,
)

__all__ = [
    "CONVERSATION",
    "BodyOutline",
    "Stand",
    "best_stand",
    "nearest_free",
    "obstacle_at",
    "person_at",
    "room_from_people",
    "stand_beside",
    "stand_facing",
    "stand_for",
    "stand_for_slot",
    "stand_in_area",
    "stand_near",
    "stand_to_carry",
    "stand_within_reach",
]
