"""Seats: how a body sits on one, which place it takes, and how it gets in and out of a row."""

from animatricks.world.seating.seats import SEAT_CONTACTS, handhold, is_tucked, pull_for, shift_in, shift_out, sitting
from animatricks.world.seating.slot_choice import choose_slot
from animatricks.world.seating.squeezing import seat_at, squeezed_parts

__all__ = [
    "SEAT_CONTACTS",
    "choose_slot",
    "handhold",
    "is_tucked",
    "pull_for",
    "seat_at",
    "shift_in",
    "shift_out",
    "sitting",
    "squeezed_parts",
]
