"""A group that goes somewhere: its members gather, and then all set off at once, each in its own lane."""

from __future__ import annotations

import math
from contextlib import suppress
from dataclasses import replace

import numpy as np

from animatricks.animation.locomotion import polyline_length
from animatricks.core.errors import NoPlanError
from animatricks.core.maths import Vec2, curves, vec
from animatricks.simulation.action_layout import commit, lay_out
from animatricks.simulation.agent import Goal
from animatricks.simulation.groups.beats import beat, begin, finish, location_of, log_waiting
from animatricks.simulation.groups.group import SAME_GOAL, Group, Member
from animatricks.simulation.groups.places import without_members
from animatricks.simulation.interruptions.breaking import break_off
from animatricks.simulation.names import GO_TO, OPEN_THE_WAY, WALK
from animatricks.simulation.state import Simulation
from animatricks.simulation.traffic.avoidance import Yielding, act
from animatricks.world import SPOT, Blocked, World, flat, with_shut
from animatricks.world.formations import Lane, lanes_along, party_route
from animatricks.world.standing import Stand, stand_for
from animatricks.world.walking import Footing

_TOGETHER = 3.2  # metres from the nearest other member, within which one need not be fetched
_SHORT_OF = 0.0, 1.0, 2.0  # metres before the goal at which they try to stop, if others are standing there
_SHORTEST = 1.5  # metres; a shorter way is not worth forming up for
_NO_WAY = 0.05  # metres; a shorter lane is not walked
_BEFORE_A_DOOR = 1.7  # metres at which they wait for it to be opened
_BEYOND_A_DOOR = 1.0  # metres to the place for which it is opened
_LEAF = 0.1  # metres between the points at which a route is tried for doors
_GIVING_UP = 4.0  # seconds of being held up, after which each makes its own way
_STRAGGLING = 0.45  # seconds that one may lose before the rest wait for it
_CLEARING = 1.2  # seconds after a member sets off, by which the others may count on its place being free


def walk_together(sim: Simulation, group: Group, member: Member, are_in: bool, now: float) -> Yielding[None]:
    """The turn of a member who is on its feet."""
    agent, goal = member.agent, member.goal
    if member.place and math.dist(flat(agent.state.root[0]), member.place.position) < SAME_GOAL:
        finish(sim, group, member, now)
        return
    member.place = None  # if it had one, its walk was broken off
    host = _host(group)
    near = _near(group, host)
    if member not in near and member.due is None and group.began is None:
        name = host.agent.key + SPOT
        attempt = beat(sim, group, member, WALK, (location_of(sim, agent) or agent.key + SPOT, name))
        yield from act(sim, agent, replace(attempt, name=WALK, args=(agent.key + SPOT, name)), now)
        member.due = agent.state.time if agent.state.time > now else None
        return
    if goal.at is not None and goal.done == goal.own and now < goal.at:
        agent.retry_at(goal.at)
        return
    if member.arrived is None:
        member.arrived = group.changed = now
    party = [each for each in group.members if each.place is None]
    is_ready = all(x.arrived is not None and x.agent.goals[0] is x.goal and x.agent.is_free(now) for x in party)
    if are_in and is_ready and not (member.is_guest and group.began is None):
        yield from _set_off(sim, group, party, now)


def _host(group: Group) -> Member:
    """Whom the rest come to: the one who was named, or else the one in the middle."""
    if group.host not in group.keys:
        places = np.array([flat(each.agent.state.root[0]) for each in group.members]).T
        group.host = group.keys[int(vec.length(places[:, :, None] - places[:, None]).sum(1).argmin())]
    return group.member_named(group.host)


def _near(group: Group, host: Member) -> list[Member]:
    near = [host]
    for one in near:  # which grows
        near += [
            x
            for x in group.members
            if x not in near and math.dist(x.agent.state.root[0], one.agent.state.root[0]) < _TOGETHER
        ]
    return near


def _set_off(sim: Simulation, group: Group, party: list[Member], now: float) -> Yielding[None]:
    """To the goal, or as far as a shut door, which the nearest of them then opens."""
    first, place = party[0].agent, group.request.place or ""
    world = without_members(sim, group, first, now).on_level_of(place)
    states = [replace(each.agent.state, time=now) for each in party]
    route = party_route(world, group.formation, states, stand_for(world, states[0], place).position)
    paces = (
        x.but(manners=(*x.manners, *map(x.performer.manner, y.goal.manner))).style.pace for x, y in zip(states, party)
    )
    speed = group.activity.speed * min(paces)
    door = _first_door(world, route)
    length = polyline_length(route) if door is None else door - _BEFORE_A_DOOR
    if door is not None and length < _SHORTEST:
        opener = min(party, key=lambda x: math.dist(flat(x.agent.state.root[0]), _cut(route, door)[-1]))
        x, z = _cut(route, door + _BEYOND_A_DOOR)[-1]
        _begin_all(sim, group, party, now)
        yield from act(sim, opener.agent, beat(sim, group, opener, OPEN_THE_WAY, [(x, 0.0, z)]), now)
        group.changed = max(group.changed, opener.agent.state.time)
    else:
        for short in (each for each in _SHORT_OF if length - each >= _SHORTEST):
            with suppress(NoPlanError):
                lanes = lanes_along(world, group.formation, states, _cut(route, length - short), speed)
                if _go(sim, group, party, lanes, door is None, now):
                    _begin_all(sim, group, party, now)
                    return
    if now > group.changed + _GIVING_UP or (door is None and length < _SHORTEST):
        _begin_all(sim, group, party, now)
        for each in party:
            task = (GO_TO, each.agent.key, place.removesuffix(SPOT))
            finish(sim, group, each, now)
            each.agent.goals.insert(
                0, Goal(each.goal.text, each.goal.source, task, "company", each.goal.directive, manner=each.goal.manner)
            )


def _begin_all(sim: Simulation, group: Group, party: list[Member], now: float) -> None:
    for member in (each for each in party if each.since is None):
        begin(sim, group, member, now)


def _go(sim: Simulation, group: Group, party: list[Member], lanes: list[Lane], is_last: bool, now: float) -> bool:
    """If some lose time in giving way, the rest ease up until they are level again. False if they cannot all go."""
    restore = sim.trial()
    # On a short way, someone may stand where its lane ends already.
    staying = [member for member, lane in zip(party, lanes) if polyline_length(lane.way) < _NO_WAY]
    lanes = [lane for member, lane in zip(party, lanes) if member not in staying]
    party = [member for member in party if member not in staying]
    if not (party and _commit_all(sim, group, party, lanes, is_last, now)):
        return False
    lost = _time_lost(party, lanes, now)
    if np.ptp(lost) > _STRAGGLING:
        first_try = sim.trial()
        restore()
        eased = [lane.eased_up(max(lost) - own) for lane, own in zip(lanes, lost)]
        can_go = _commit_all(sim, group, party, eased, is_last, now)
        if not can_go or np.ptp(_time_lost(party, lanes, now)) > np.ptp(lost):
            first_try()
    for member in staying if is_last else ():
        member.place = Stand(flat(member.agent.state.root[0]), None)
    return True


def _time_lost(party: list[Member], lanes: list[Lane], now: float) -> list[float]:
    return [member.agent.state.time - now - lane.times[-1] for member, lane in zip(party, lanes)]


def _commit_all(
    sim: Simulation, group: Group, party: list[Member], lanes: list[Lane], is_last: bool, now: float
) -> bool:
    """Those who stand longest are laid out first, and so have the right of way. Nothing changes unless all can go."""
    restore, order = sim.trial(), sorted(zip(party, lanes), key=lambda each: -each[1].times[0])
    gone = {member.agent.key: now + lane.times[0] + _CLEARING for member, lane in order}
    assert group.activity.travel
    for member, lane in order:
        agent, way = member.agent, tuple((x, 0.0, z) for x, z in lane.way)
        del gone[agent.key]
        break_off(sim, agent, now)
        log_waiting(sim, group, member, now)
        attempt = beat(
            sim, group, member, group.activity.travel, (way, lane.times, lane.times[0], lane.stride, lane.company)
        )
        try:
            commit(sim, agent, attempt, lay_out(sim, agent, attempt, now, gone=gone), now)
        except Blocked:
            restore()
            return False
        group.changed = max(group.changed, agent.state.time)
        member.seen = now, lane.way[-1]
        member.place = Stand(lane.way[-1], None) if is_last else None
    return True


def _first_door(world: World, route: list[Vec2]) -> float | None:
    """The metres along a route to the first shut door on it."""
    points = np.array(route).T
    along = vec.distances_along(points)
    metres = np.arange(0, along[-1], _LEAF)
    places = curves.interpolate(along, points, metres)
    heights = world.heights_along(places)
    footings = Footing.of(with_shut(world, world.half_open)), Footing.of(replace(world, barred=True))
    is_open, is_free = (each.has_room(places[..., None], heights, _LEAF, 0)[:, 0] for each in footings)
    is_shut = is_open & ~is_free
    return float(metres[is_shut.argmax()]) if is_shut.any() else None


def _cut(route: list[Vec2], metres: float) -> list[Vec2]:
    points = np.array(route).T
    along = vec.distances_along(points)
    x, z = curves.interpolate(along, points, np.array([metres]))[:, 0].tolist()
    return [*(point for point, at in zip(route, along) if at < min(metres, along[-1]) - 1e-3), (x, z)]
