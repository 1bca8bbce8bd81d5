"""Which of a thing's free slots someone takes: beside friends, apart from strangers, and shutting nobody out."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence

import numpy as np

from animatricks.core.maths import Array, Vec2, vec
from animatricks.library.objects import SIT
from animatricks.world.slots import PlacedSlot, slots_of
from animatricks.world.state import World
from animatricks.world.things import flat

_NEIGHBOURS = 0.95  # metres; two slots that are nearer are side by side
# Costs, in metres of walking.
_BY_A_STRANGER, _BY_A_FRIEND = 6.0, -8.0
_CROWDING = 2.0  # for each free neighbour, so that the first comer takes an end and leaves the next one a gap
_HEMMED_IN = 4.0  # for each metre of a tight row that must be passed along
# Metres from a seat's `at` to floor that must be free: for walking past a sitter's toes, and for leaving by a side.
_PAST_THE_TOES, _BY_THE_SIDE, _WALKING_ROOM = 0.8, (0.65, 0.5), 0.2


def choose_slot(
    world: World, thing: str, use: str, comers: Sequence[Vec2], friends: Collection[str], together: bool
) -> PlacedSlot | None:
    """For the first of `comers`, which are the places of all who are still to take a slot there. None if it is full.

    `friends` are among those who have one, and `together` says whether the comers are friends too.
    """
    slots, holders = slots_of(world, thing, use), world.holders(thing)
    free = [index for index, slot in enumerate(slots) if slot.name not in holders]
    if len(free) < 2:
        return slots[free[0]] if free else None
    places, starts = np.array([flat(slot.at) for slot in slots]).T, np.array(comers[: len(free)]).T
    apart, walks = (vec.length(places[:, :, None] - each[:, None]) for each in (places, starts))
    is_beside, depths = (apart > 0) & (apart < _NEIGHBOURS), _depths(world, slots, apart)
    liking = np.array(
        [
            0.0 if x.name not in holders else _BY_A_FRIEND if holders[x.name].holder in friends else _BY_A_STRANGER
            for x in slots
        ]
    )
    wanted: list[int] = []  # a slot for each comer
    for _ in starts.T:
        crowding = 0.0 if together else _CROWDING * is_beside[:, free].sum(1)
        cost = walks.mean(1) + is_beside @ liking + crowding + _HEMMED_IN * depths
        wanted.append(min(free, key=lambda index: round(float(cost[index]), 3)))
        free.remove(wanted[-1])
        liking[wanted[-1]] = _BY_A_FRIEND if together else _BY_A_STRANGER
    if depths[wanted].any():  # a tight row fills from the inside
        return slots[min(wanted, key=lambda index: (-round(float(depths[index]), 2), walks[index, 0]))]
    return slots[_uncrossed(sorted(wanted), walks)]


def _uncrossed(wanted: list[int], walks: Array) -> int:
    """The first comer's slot, when they are shared out so that no two ways cross. `walks` is (slots, comers)."""
    if len(wanted) == 1:
        return wanted[0]
    from scipy.optimize import linear_sum_assignment

    return wanted[int(linear_sum_assignment(walks[wanted].T ** 2)[1][0])]


def _depths(world: World, slots: Sequence[PlacedSlot], apart: Array) -> Array:
    """Metres (N,) along a row from each seat to the nearest that can be left without squeezing past a neighbour."""
    if slots[0].spec.use != SIT:
        return np.zeros(len(slots))
    aside, ahead = _BY_THE_SIDE
    probes = np.array([(0.0, 0.0, _PAST_THE_TOES), (aside, 0.0, ahead), (-aside, 0.0, ahead)]).T
    floor, is_open = world.floor(people=False), []
    for slot in slots:
        is_free = floor.clearance((vec.column(slot.at) + vec.turn(probes, slot.heading))[::2]) > _WALKING_ROOM
        sides = [np.add(slot.at, vec.turn((x, 0.0, 0.0), slot.heading)) for x in (aside, -aside)]
        is_end = [all(math.dist(side, other.at) > aside / 2 for other in slots) for side in sides]
        is_open.append(bool((is_free & [True, *is_end]).any()))
    return np.asarray(apart[:, is_open].min(1)) if any(is_open) else np.zeros(len(slots))
