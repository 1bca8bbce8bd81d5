"""Taking hold of things, carrying and pushing them, and putting them down."""

from animatricks.world.holding.carrying import box_of, edge_palm, gap_to_body, hold_for, in_hold, page_of, way_for
from animatricks.world.holding.carts import moving_tracks, occupants, push_manoeuvres, pushing_place
from animatricks.world.holding.grips import easiest_grip, grips_at, grips_of, strain
from animatricks.world.holding.lifting import find_floor_spot, load_in_hands, stand_square_to, with_room_for_load
from animatricks.world.holding.surfaces import surface_of
from animatricks.world.holding.two_handed import (
    TwoHandedGrip,
    box_points,
    carried_pose,
    carrying_grip,
    easiest_two_handed,
    two_handed_grips,
)

__all__ = [
    "TwoHandedGrip",
    "box_of",
    "box_points",
    "carried_pose",
    "carrying_grip",
    "easiest_grip",
    "easiest_two_handed",
    "edge_palm",
    "find_floor_spot",
    "gap_to_body",
    "grips_at",
    "grips_of",
    "hold_for",
    "in_hold",
    "load_in_hands",
    "moving_tracks",
    "occupants",
    "page_of",
    "push_manoeuvres",
    "pushing_place",
    "stand_square_to",
    "strain",
    "surface_of",
    "two_handed_grips",
    "way_for",
    "with_room_for_load",
]
