"""A formation's places on the floor: clear of furniture and bystanders, and as near to its members as can be."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from animatricks.animation.anims import CharacterState
from animatricks.core.maths import Array, Vec2, vec
from animatricks.library import Formation
from animatricks.world.people import bulk_of, girth
from animatricks.world.standing import Stand, room_from_people
from animatricks.world.state import World
from animatricks.world.things import flat
from animatricks.world.walking import is_reachable

_TURNS = np.arange(72) * math.tau / 72  # of a whole formation
_KEPT_TURNS = 5  # the best of them, which are tried at every shift
_SHIFTS = ((0.25, 7), (0.7, 10))  # metres between the shifts that are tried, and how many each way: near, then far
_LEAST_ROOM, _EASY_ROOM = 0.1, 0.32  # metres beyond a member's girth from furniture: what it needs, and what it likes
_BYSTANDER_ROOM = 0.75  # metres
_CRAMPED = 0.5  # the cost of a place with less than easy room; a step of a metre costs 1
_WAY_OUT, _SHUT_IN = 0.7, 2.0  # metres behind a place in a ring, and the cost of furniture there
_NEARBY = 0.6  # metres outside the formation, from which someone further off is taken to come
_ASKEW = 1.8  # radians that a member may face off its exact heading, for each metre of looseness
_TRIES = 5  # of the best fits, looking for one that can be walked to

_STRIDE = 0.4  # metres between the points of a queue's line
_BENDS = np.radians([0, 15, -15, 30, -30, 50, -50, 70, -70, 90, -90])
_LOOKING_AHEAD = np.array([1, 2, 3, 4.5])  # strides
_LINE_ROOM = (0.3, 0.62)  # metres from furniture: the least, and enough for the head of the queue to get out past it


@dataclass(frozen=True)
class Arrangement:
    stands: list[Stand]  # in the order of the members
    centre: Vec2
    inside: float  # the radius of the floor that the members face each other across; 0 if they do not


def pattern(formation: Formation, count: int, bulk: float = 0.0, radius: float = 0.0) -> tuple[Array, Array]:
    """Places (2, N) to the left of its origin and ahead, and their headings. An arc has at least this `radius`."""
    if formation.arc is None:
        places = np.array(formation.listed(count)).T * (1 + 2 * bulk / formation.spacing)
    else:
        spacing, arc = formation.spacing + 2 * bulk, math.radians(formation.arc)
        step = min(arc / max(count - 1, 1), math.tau / max(count, 2))
        radius = max(radius, formation.radius, spacing / 2 / math.sin(step / 2))
        step = step if formation.arc == 360 else 2 * math.asin(min(spacing / 2 / radius, 1.0))
        turns = step * (np.arange(count) - (count - 1) / 2)
        places = -radius * np.array([np.sin(turns), np.cos(turns)])
    is_inward = (formation.facing or ("centre" if formation.arc else "ahead")) == "centre"
    return places, np.arctan2(*-places) * is_inward * (vec.length(places) > 0)


def turned(places: Array, heading: float | Array) -> Array:
    """Places (2, ...) of a formation that faces this way."""
    sine, cosine = np.sin(heading), np.cos(heading)
    return np.array([cosine * places[0] + sine * places[1], cosine * places[1] - sine * places[0]])


def matched(places: Array, starts: Array) -> Array:
    """For each start (2, N), the index of its place, so that nobody's way crosses another's."""
    from scipy.optimize import linear_sum_assignment  # slow to import

    return np.asarray(linear_sum_assignment(((starts[:, :, None] - places[:, None]) ** 2).sum(0))[1])


def loosened(formation: Formation, state: CharacterState, place: Array, heading: float) -> Stand:
    """Each character is off the exact place by an amount of its own, which it keeps as the formation changes."""
    aside, ahead, askew = np.random.default_rng([state.performer.style.seed, 18]).uniform(-1, 1, 3).tolist()
    x, z = (place + formation.looseness * turned(np.array([0.7 * aside, ahead]), heading)).tolist()
    return Stand((x, z), heading + _ASKEW * formation.looseness * askew)


def arrange(
    world: World,
    formation: Formation,
    members: Sequence[CharacterState],
    weights: Array,
    origin: Stand | None = None,
    radius: float = 0.0,
) -> Arrangement | None:
    """None if there is no room. `weights` say how loath each member is to move; the world's people are bystanders.

    It goes wherever suits the members, unless it has an `origin`. An arc keeps `radius` from that.
    """
    bulk = float(np.mean([bulk_of(each.body) for each in members]))
    places, headings = pattern(formation, len(members), bulk, radius)
    starts = np.array([flat(each.root[0]) for each in members]).T
    middle = np.array(origin.position) if origin else starts @ weights / weights.sum()
    offsets = starts - middle[:, None]
    extent = float(vec.length(places).max())
    starts = middle[:, None] + offsets * np.minimum((2 * extent + _NEARBY) / vec.length(offsets).clip(1e-6), 1)

    turns = _TURNS if origin is None or origin.heading is None else np.array([origin.heading])
    orders = np.array([matched(turned(places, turn), starts) for turn in turns])
    layouts = turned(places[:, orders], turns[:, None])  # (2, turns, members)
    centres = np.repeat(middle[:, None], len(turns), 1)
    centres = centres if origin else (starts[:, None] - layouts) @ weights / weights.sum()
    effort = ((centres[..., None] + layouts - starts[:, None]) ** 2).sum(0) @ weights
    if origin is None and not headings.any():  # all face one way, so let it be the way that they face now
        effort += np.array([1 - np.cos(turns - each.root[1]) for each in members]).T @ weights
    kept = np.argsort(effort.round(6), kind="stable")[: None if origin else _KEPT_TURNS]

    is_round = formation.arc is not None and origin is None
    for step, count in ((0.0, 0),) if origin else _SHIFTS:
        shifts = step * np.mgrid[-count : count + 1, -count : count + 1].reshape(2, -1)
        origins = centres[:, kept, None] + shifts[:, None]  # (2, turns, shifts)
        cost = effort[kept, None] + weights.sum() * (shifts**2).sum(0)
        cost = cost + _discomfort(world, members, origins, layouts[:, kept], is_round)
        for _ in range(_TRIES):
            turn, shift = np.unravel_index(cost.argmin(), cost.shape)
            if not np.isfinite(cost[turn, shift]):
                break
            centre, best = origins[:, turn, shift], kept[turn]
            stands = [
                loosened(formation, member, centre + place, float(heading + turns[best]))
                for member, place, heading in zip(members, layouts[:, best].T, headings[orders[best]])
            ]
            if all(is_reachable(world, x.body, flat(x.root[0]), y.position) for x, y in zip(members[:2], stands)):
                inside = extent * math.cos(math.pi / max(len(members), 3)) * (formation.arc is not None)
                return Arrangement(stands, (float(centre[0]), float(centre[1])), inside)
            cost[vec.length(origins - centre[:, None, None]) < extent + 0.3] = np.inf
    return None


def _discomfort(
    world: World, members: Sequence[CharacterState], origins: Array, layouts: Array, is_round: bool
) -> Array:
    """The cost (turns, shifts) of standing there: infinite with anything on a place, or in the middle of a ring."""
    floor, widest = replace(world, barred=True).floor(), max((x.body for x in members), key=girth)
    places = origins[..., None] + layouts[:, :, None]
    cost = _CRAMPED * (~floor.has_room(places, girth(widest) + _EASY_ROOM)).sum(-1)
    is_free = np.asarray(floor.has_room(places, girth(widest) + _LEAST_ROOM).all(-1))
    if is_round:
        outside = places + _WAY_OUT * vec.unit(layouts)[:, :, None]
        cost += _SHUT_IN * (~floor.has_room(outside, girth(widest))).sum(-1)
        inner = np.concatenate([0.55 * layouts, 0 * layouts[..., :1]], -1)
        places = np.concatenate([places, origins[..., None] + inner[:, :, None]], -1)
        is_free &= floor.has_room(places[..., len(members) :], 0.2).all(-1)
    company = room_from_people(world, widest, places[:, is_free].reshape(2, -1)).reshape(-1, places.shape[-1])
    is_free[is_free] = (company > _BYSTANDER_ROOM).all(-1)
    return np.where(is_free, cost, np.inf)


def line_behind(world: World, line: tuple[Vec2, ...], facing: float, metres: float) -> tuple[Vec2, ...]:
    """A queue's line, carried on until it is this long. It bends away from furniture, bystanders and itself.

    It begins with the head's place, where one is `facing` that way.
    """
    floor, points = replace(world, barred=True).floor(), np.array(line).T
    tracks = [*(x.track for x in world.company.values()), *(x for x in world.reserved if x.is_level_with(world.focus))]
    others = np.reshape([track.last for track in tracks if track.gone == math.inf], (-1, 2)).T
    others = others[:, vec.length(others - points[:, :1]) > _LINE_ROOM[1]]
    while _STRIDE * (points.shape[1] - 1) < max(metres, _STRIDE):
        is_first = points.shape[1] == 1
        turns = (facing + math.pi if is_first else math.atan2(*(points[:, -1] - points[:, -2]))) + _BENDS
        onwards = np.array([np.sin(turns), np.cos(turns)])[:, None] * _STRIDE * _LOOKING_AHEAD[:, None]
        probes = points[:, -1, None, None] + onwards  # (2, ahead, bends)
        taken = np.c_[others, points[:, :-3]]
        gaps = vec.length(probes[..., None] - taken[:, None, None]).min(-1, initial=np.inf)
        is_shut = ~(floor.has_room(probes, _LINE_ROOM[0]) & (gaps > _BYSTANDER_ROOM)).cumprod(0).astype(bool)
        cost = np.abs(_BENDS) + 0.7 * is_shut.sum(0) + 0.3 * (~floor.has_room(probes, _LINE_ROOM[1])).sum(0)
        if is_shut[0].all():
            break
        points = np.c_[points, probes[:, 0, np.where(is_shut[0], np.inf, cost).argmin()]]
    return tuple((x, z) for x, z in points.T.tolist())


def stand_in_line(formation: Formation, state: CharacterState, line: tuple[Vec2, ...], index: int) -> Stand | None:
    """A place after the head's, facing up the line. None if the line has run out of room."""
    left, ahead = formation.listed(index + 1)[index]
    along = -ahead / _STRIDE
    if along > len(line) - 1 or len(line) < 2:
        return None
    place, before = (
        np.array([np.interp(at, np.arange(len(line)), row) for row in np.array(line).T]) for at in (along, along - 2)
    )
    heading = math.atan2(*(before - place if along > 0 else np.subtract(line[0], line[1])))
    return loosened(formation, state, place + turned(np.array([left, 0.0]), heading), heading)
