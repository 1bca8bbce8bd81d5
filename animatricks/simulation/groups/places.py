"""Reserving each member of a group a place in its formation."""

from __future__ import annotations

import math
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from animatricks.animation.timeline import STANDING
from animatricks.core.maths import Vec2, vec
from animatricks.simulation.agent import Agent, Goal
from animatricks.simulation.groups.group import SAME_GOAL, Group, Member, Request, queue_at
from animatricks.simulation.groups.membership import drop_absent
from animatricks.simulation.names import QUEUE
from animatricks.simulation.reservations import floor_of, reserve_floor, without_floor_of
from animatricks.simulation.state import Simulation
from animatricks.world import APART, SPOT, Person, World, flat
from animatricks.world.formations import arrange, line_behind, stand_in_line
from animatricks.world.navigation import Track
from animatricks.world.standing import Stand, stand_beside, stand_facing, stand_for
from animatricks.world.walking import find_route

_EARSHOT = 2.2  # metres within which sitters talk without getting up
_SETTLED, _COMING = 1.0, 0.04  # how loath to move a member is who is there already, and one who is on the way
_ROUND_A_THING = 0.6  # metres from it to an arc of people
_BETWEEN = 0.6  # share of the way from the middle to the nearest member that is reserved, where there is no formation
_AT_THE_EDGE = np.arange(0, 1.2, 0.05)  # metres short of its place that a newcomer may wait
_ELBOW_ROOM = 0.12  # metres beyond the least distance that it keeps from the others meanwhile


def _without(world: World, group: Group, keys: Collection[str]) -> World:
    """With these people out of the way, and the group's own places free."""
    people = {key: person for key, person in world.people.items() if key not in keys}
    return replace(world, people=people, reservations=without_floor_of(world.reservations, group.name))


def without_members(sim: Simulation, group: Group, agent: Agent, now: float) -> World:
    """In which to find its places. The level that they are on becomes the group's."""
    world = _without(sim.seen_by(agent, now), group, set(group.keys))
    world = world.on_level_of(group.request.place or group.host or group.keys[0])
    group.height = world.focus
    return world


def _reserve(sim: Simulation, group: Group, centre: Vec2, inside: float, now: float) -> None:
    spots = [(x.place.position, 0.0) for x in group.members if x.place] + [(centre, inside)] * bool(inside)
    heights = np.array([group.height])
    places = [Track(now, np.array(at)[:, None], bulk=bulk, heights=heights) for at, bulk in spots]
    reserve_floor(sim, group.name, places, now)


def sitters(group: Group) -> list[Member]:
    """Those who take part from their seats: the host and any within earshot, or half the group who sit together."""
    seated = [x for x in group.members if x.agent.state.posture != STANDING and group.request.place is None]
    hosts = [x for x in seated if x.agent.key == group.host or x.arrived is not None]
    if group.host in group.keys and not hosts:
        return []

    def beside(one: Member) -> list[Member]:
        return [x for x in seated if math.dist(x.agent.state.root[0], one.agent.state.root[0]) < _EARSHOT]

    near = max(map(beside, hosts or seated), key=len, default=[])
    is_half = len(near) > 1 and 2 * len(near) >= len(group.members)
    return list(dict.fromkeys([*hosts, *near])) if hosts or is_half else []


def reserve_places(sim: Simulation, group: Group, now: float) -> None:
    """Afresh, if its members have changed."""
    if group.is_queue:
        _line_up(sim, group, now)
    elif group.arranged != group.keys and not _is_still_whole(sim, group):
        group.arranged, fixed = group.keys, sitters(group)
        if not fixed and len(group.members) == 2 and group.began is None and group.request.place is None:
            fixed = [x for x in group.members if x.agent.key == group.host]  # one goes over to the other
        if fixed or not _form_up(sim, group, now):
            _gather_round(sim, group, fixed, now)


def _is_still_whole(sim: Simulation, group: Group) -> bool:
    """Whether nobody has come, and someone who has left stands in its place still. The rest then stay as they are."""
    if group.arranged is None or not set(group.keys) <= set(group.arranged):
        return False
    left = (sim.people[key].track for key in group.arranged if key not in group.keys)
    return any(math.dist(track.last, place.last) < APART for track in left for place in floor_of(sim, group.name))


def _form_up(sim: Simulation, group: Group, now: float) -> bool:
    members = group.members
    world = without_members(sim, group, members[0].agent, now)
    is_there = [x.arrived is not None or x.agent.key == group.host for x in members]
    weights = np.where(is_there, _SETTLED, _COMING if any(is_there) else _SETTLED / len(members))
    origin, radius = None, 0.0
    if group.request.place:
        origin, radius = _origin(sim, group, now)
    found = arrange(world, group.formation, [x.agent.state for x in members], weights, origin, radius)
    for member, stand in zip(members, found.stands if found else ()):
        member.place = stand
    if found:
        _reserve(sim, group, found.centre, found.inside, now)
    return found is not None


def _origin(sim: Simulation, group: Group, now: float) -> tuple[Stand, float]:
    """Of a formation at a place: an arc goes round the thing itself, and the rest begin where one stands for it."""
    agent, place = group.members[0].agent, group.request.place or ""
    world, key = sim.seen_by(agent, now).on_level_of(place), place.removesuffix(SPOT)
    if group.formation.arc and key in world.things:
        radius = float(np.hypot(*np.ptp(world.things[key].bounds, axis=0)[::2])) / 2
        return Stand(flat(world.middle_of(key)), None), radius + _ROUND_A_THING
    if group.formation.arc and key in world.people:
        return Stand(world.people[key].track.last, None), APART + _ROUND_A_THING
    # Whoever is using the place is waited for. Anyone else is kept clear of.
    users = {str(fact[1]) for fact in sim.facts.matching("at") if fact[2] == place} - {key} | set(group.keys)
    return stand_for(_without(world, group, users), agent.state, place), 0.0


def _gather_round(sim: Simulation, group: Group, fixed: list[Member], now: float) -> None:
    """Where the formation cannot be had, as with sitters or in a corridor, each stands as near as there is room."""
    settled = [x for x in group.members if x.arrived is not None or x.agent.key == group.host]
    centre = _origin(sim, group, now)[0].position if group.request.place else None
    fixed = fixed or ([] if centre else (settled or group.members)[:1])
    taken: dict[str, Person] = {}
    for member in sorted(group.members, key=lambda x: (x not in fixed, x.arrived is None)):
        agent, person = member.agent, sim.people[member.agent.key]
        world = without_members(sim, group, agent, now)
        world = replace(world, people={**world.people, **taken})
        if member in fixed:
            position = flat(agent.state.root[0])
        elif centre:
            position = stand_beside(world, agent.state, centre, group.request.place or "").position
        else:
            position = stand_facing(world, agent.state, fixed[0].agent.key).position
        member.place = Stand(position, None)
        taken[agent.key] = person if member in fixed else replace(person, track=Track(now, np.array(position)[:, None]))
    middle = np.array(centre) if centre else np.mean([each.track.last for each in taken.values()], axis=0)
    for member in group.members:
        assert member.place
        member.place = Stand(member.place.position, math.atan2(*(middle - member.place.position)))
    spread = min(math.dist(middle, each.track.last) for each in taken.values())
    _reserve(sim, group, (float(middle[0]), float(middle[1])), _BETWEEN * spread * (centre is None), now)


def open_queue(sim: Simulation, group: Group, now: float) -> None:
    """Find its head's place, and put those who were told at once in order of nearness. It may be there already."""
    agent = group.members[0].agent
    head = _origin(sim, group, now)[0]
    group.members.sort(key=lambda x: (x.agent.state.time > now, math.dist(flat(x.agent.state.root[0]), head.position)))
    if earlier := queue_at(sim.groups, head.position):
        earlier.members += group.members
        earlier.called |= group.called
        earlier.request = group.request
        sim.groups.remove(group)
        return
    if head.heading is None:  # the line forms on the side from which they come
        starts = np.array([flat(each.agent.state.root[0]) for each in group.members]).T
        first = group.members[int(vec.length(starts - starts.mean(1)[:, None]).argmin())].agent.state
        world = without_members(sim, group, agent, now)
        way = find_route(world, first.body, flat(first.root[0]), head.position, alone=True)
        is_there = math.dist(*way[-2:]) < SAME_GOAL
        head = replace(head, heading=first.root[1] if is_there else math.atan2(*np.subtract(way[-1], way[-2])))
    group.head, group.line = head, (head.position,)


def wait_in_line(sim: Simulation, agent: Agent, goal: Goal, head: Stand, now: float) -> Stand | None:
    """The place in a queue of someone who is held up because the place that it wants is in use."""
    if group := queue_at(sim.groups, head.position):
        drop_absent(sim, group, now)
    if (group := queue_at(sim.groups, head.position)) is None:
        activity = sim.scene.library.activities[QUEUE]
        formation = sim.scene.library.formations[activity.formation]
        if formation.order != "arrival":  # a library has people crowd round, so it waits where it is
            return None
        sim.groups.append(group := Group.founded(agent, Request(QUEUE), activity, formation, now))
        group.head, group.line = head, (head.position,)
    if agent.key not in group.keys:
        group.admit(Member(agent, goal, is_held_up=True), now)
    _line_up(sim, group, now)
    return group.member_named(agent.key).place


def _line_up(sim: Simulation, group: Group, now: float) -> None:
    """The first in line has the head's place, once whoever is using that has left it."""
    keys, head = group.keys, group.head
    assert head and head.heading is not None
    users = (x.track for key, x in sim.people.items() if key not in keys and x.track.gone == math.inf)
    is_taken = group.members[0].is_held_up or any(math.dist(x.last, head.position) < APART + x.bulk for x in users)
    if group.arranged == (waiting := ("",) * is_taken + keys):
        return
    group.arranged, world = waiting, without_members(sim, group, group.members[0].agent, now)
    length = -min(ahead for _, ahead in group.formation.listed(len(waiting)))
    group.line = line_behind(world, group.line, head.heading, length)
    for index, member in enumerate(group.members, is_taken):
        is_first = index == 0 and group.formation.places[0].at == (0, 0)
        member.place = head if is_first else stand_in_line(group.formation, member.agent.state, group.line, index)
    if not all(each.is_held_up for each in group.members):
        _reserve(sim, group, head.position, 0.0, now)


def edge_of(sim: Simulation, group: Group, member: Member) -> Vec2:
    """Its place, or as near as it can come until the others have made room."""
    assert member.place
    place = np.array(member.place.position)[:, None]
    others = [sim.people[x.agent.key].track.last for x in group.members if x is not member and x.arrived is not None]
    if group.is_queue or not others or member.place.heading is None:
        return member.place.position
    back = np.array([[math.sin(member.place.heading)], [math.cos(member.place.heading)]])
    places = place - back * _AT_THE_EDGE
    is_clear = vec.length(places[:, :, None] - np.array(others).T[:, None]).min(1) > APART + _ELBOW_ROOM
    x, z = places[:, is_clear.argmax()].tolist()
    return x, z
