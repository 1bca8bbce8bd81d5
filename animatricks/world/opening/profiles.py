"""Tuning for where to stand and how to face while working a handle. The cheapest candidate wins.

A length in "arms" or "legs" is a multiple of that limb's length.
"""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class HandleKind:
    """What differs between a door and any other part."""

    faced: float  # the least cosine between the handle's face and the arm
    askew: float  # the cost of an arm that is not square to that face
    step: float  # of a metre stepped with the handle in hand


@dataclass(frozen=True)
class HandlingCosts:
    """What counts against the places where the feet begin and end."""

    off_easy: float = 3  # for the square of the arms by which the handle is nearer or further than is easy
    fault: float = 25.0  # for each metre of overreaching or collision
    tolerated: float = 0.07  # metres of that which will pass
    unfaced: float = 0.3  # metres of fault for each unit of cosine by which the arm comes from behind the handle

    # Room, in metres beyond the body's girth: what it needs, what it likes, and the cost of each metre short of that.
    from_part: tuple[float, float, float] = (0.03, 0.12, 6)
    from_furniture: tuple[float, float, float] = (-0.02, 0.1, 4)
    cramped_knees: float = 9  # for each metre that they lack in a squat
    personal_room: float = 0.15  # metres beyond `APART`
    crowded: float = 5  # for each metre of that which is lacking
    arm_room: float = 0.06  # metres
    blocked_arm: float = 20  # likewise

    # Getting there, and moving with the part.
    walk: float = 0.3  # for each metre to the first place ...
    walk_round: float = 1.2  # ... or from beside a part that is open
    staying: float = 0.15  # taken off the place where it stands already
    stepping: float = 0.3  # for stepping at all
    on_the_way: float = 0.5  # share of the discomfort between the two places that counts
    onwards: float = 2.2  # for each metre between the end of opening a door and the floor beyond its edge
    unreachable: float = 0.3  # metres that are ruled out round a place with no way to it


@dataclass(frozen=True)
class FacingCosts:
    """What counts against the headings, and the hand."""

    turn: float = 0.15  # for each radian turned with the handle in hand
    first_turn: float = 0.08  # and before taking it
    in_passing: float = 2.2  # and on the spot before and after shutting a door, by one who is on its way
    sidestep: float = 0.5  # for each metre
    off_easiest: float = 0.8  # for the square of the radians from the easiest bearing of the handle
    off_easiest_in_passing: float = 0.15
    out_of_range: float = 5  # for each radian across the body, or too far outside it
    at_first: float = 0.5  # share of those two that counts again as the handle is taken
    left_across: float = 1.0  # for each radian inside the easiest at the end, where the body would walk into the arm
    other_hand: float = 0.15


DOOR = HandleKind(faced=0.3, askew=0.5, step=0.45)
SHUTTING_A_DOOR = HandleKind(faced=0.1, askew=0.15, step=1.6)  # steps towards it have to be walked back
OTHER_PART = HandleKind(faced=0.05, askew=1.5, step=1.2)
HANDLING = HandlingCosts()
FACING = FacingCosts()
