"""The set at one instant: things, slots, joints and people. Its subpackages find places and ways in it."""

from animatricks.world.directing import Directing
from animatricks.world.graph import Places, as_frame, attached, load_of, move, offset_frame, supports
from animatricks.world.indexes import People, people_near, with_people
from animatricks.world.joints import joint_place, owner_of, part_key, part_named, parts_of, with_shut
from animatricks.world.people import (
    APART,
    FURNITURE_ROOM,
    Blocked,
    Person,
    bulk_of,
    girth,
    leaving,
    person_after,
    root_path,
)
from animatricks.world.reservation import FLOOR, Purpose, Reservation, Reservations
from animatricks.world.slots import reserved_slot, slot_for, slots_of
from animatricks.world.state import OFFSTAGE, World
from animatricks.world.sweeps import Sweep
from animatricks.world.things import SPOT, Thing, flat, heading_of, upright

__all__ = [
    "APART",
    "FLOOR",
    "FURNITURE_ROOM",
    "OFFSTAGE",
    "SPOT",
    "Blocked",
    "Directing",
    "People",
    "Person",
    "Places",
    "Purpose",
    "Reservation",
    "Reservations",
    "Sweep",
    "Thing",
    "World",
    "as_frame",
    "attached",
    "bulk_of",
    "flat",
    "girth",
    "heading_of",
    "joint_place",
    "leaving",
    "load_of",
    "move",
    "offset_frame",
    "owner_of",
    "part_key",
    "part_named",
    "parts_of",
    "people_near",
    "person_after",
    "reserved_slot",
    "root_path",
    "slot_for",
    "slots_of",
    "supports",
    "upright",
    "with_people",
    "with_shut",
]
