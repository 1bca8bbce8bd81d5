"""The set at one instant: where things are, and where people can stand, sit, take hold and put down."""

from animatricks.world.attachments import Carrier, Placing, SceneGraph, placings_in
from animatricks.world.carts import moving_tracks, occupants, push_manoeuvres, pushing_place
from animatricks.world.entrances import RUN_UP, free_from, unseen_metres, way_in, way_out
from animatricks.world.footprints import BodyOutline, nearest_free, obstacle_at, person_at
from animatricks.world.formations import arrange, line_behind, stand_in_line
from animatricks.world.graph import as_frame, attached, load_of, move, offset_frame, supports
from animatricks.world.grips import easiest_grip, grips_of, held_pose, strain
from animatricks.world.joints import joint_place, joint_value, owner_of, part_key, part_named, parts_of
from animatricks.world.lifting import find_floor_spot, load_in_hands, stand_square_to, with_room_for_load
from animatricks.world.parties import Lane, lanes_along, party_route, timed_travel
from animatricks.world.people import APART, Blocked, Person, bulk_of, girth, leaving, person_after, root_path
from animatricks.world.reservation import Purpose, Reservation, Reservations
from animatricks.world.routes import find_route
from animatricks.world.seats import SEAT_CONTACTS, handhold, is_tucked, shift_in, shift_out, sitting
from animatricks.world.slot_choice import choose_slot
from animatricks.world.slots import PlacedSlot, reserved_slot, slot_for, slots_of
from animatricks.world.squeezing import seat_at, squeezed_parts
from animatricks.world.standing import (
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
from animatricks.world.storeys import walking_distance
from animatricks.world.surfaces import Effort, find_free_spot, support_under
from animatricks.world.things import OFFSTAGE, SPOT, Thing, World, flat, heading_of, upright
from animatricks.world.two_handed import (
    TwoHandedGrip,
    box_points,
    carried_pose,
    carrying_grip,
    easiest_two_handed,
    two_handed_grips,
)

__all__ = [
    "APART",
    "CONVERSATION",
    "OFFSTAGE",
    "RUN_UP",
    "SEAT_CONTACTS",
    "SPOT",
    "Blocked",
    "BodyOutline",
    "Carrier",
    "Effort",
    "Lane",
    "Person",
    "PlacedSlot",
    "Placing",
    "Purpose",
    "Reservation",
    "Reservations",
    "SceneGraph",
    "Stand",
    "Thing",
    "TwoHandedGrip",
    "World",
    "arrange",
    "as_frame",
    "attached",
    "best_stand",
    "box_points",
    "bulk_of",
    "carried_pose",
    "carrying_grip",
    "choose_slot",
    "easiest_grip",
    "easiest_two_handed",
    "find_floor_spot",
    "find_free_spot",
    "find_route",
    "flat",
    "free_from",
    "girth",
    "grips_of",
    "handhold",
    "heading_of",
    "held_pose",
    "is_tucked",
    "joint_place",
    "joint_value",
    "lanes_along",
    "leaving",
    "line_behind",
    "load_in_hands",
    "load_of",
    "move",
    "moving_tracks",
    "nearest_free",
    "obstacle_at",
    "occupants",
    "offset_frame",
    "owner_of",
    "part_key",
    "part_named",
    "parts_of",
    "party_route",
    "person_after",
    "person_at",
    "placings_in",
    "push_manoeuvres",
    "pushing_place",
    "reserved_slot",
    "room_from_people",
    "root_path",
    "seat_at",
    "shift_in",
    "shift_out",
    "sitting",
    "slot_for",
    "slots_of",
    "squeezed_parts",
    "stand_beside",
    "stand_facing",
    "stand_for",
    "stand_for_slot",
    "stand_in_area",
    "stand_in_line",
    "stand_near",
    "stand_square_to",
    "stand_to_carry",
    "stand_within_reach",
    "strain",
    "support_under",
    "supports",
    "timed_travel",
    "two_handed_grips",
    "unseen_metres",
    "upright",
    "walking_distance",
    "way_in",
    "way_out",
    "with_room_for_load",
]
