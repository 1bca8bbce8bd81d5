"""Who has which thing, slot or piece of floor, and until when.

The planner counts a thing's users against its capacity. This follows its facts and gives each user one slot, keeps
two actions off the same thing at once, keeps a group's places for it, and keeps for locked characters what they will
need.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from animatricks.animation.timeline import STANDING
from animatricks.core.errors import NoPlanError
from animatricks.library.objects import SIT
from animatricks.planning import Fact, Plan, State
from animatricks.scene import listed
from animatricks.simulation.agent import Agent, Goal
from animatricks.simulation.names import FAR_ALONG, ON_A_SEAT, RESERVES
from animatricks.simulation.opening.cast import chance
from animatricks.world import FLOOR, Purpose, Reservation, Reservations, World, flat, reserved_slot, slots_of
from animatricks.world.navigation import Track
from animatricks.world.seating import choose_slot

if TYPE_CHECKING:
    from animatricks.simulation.state import Simulation

Use = tuple[str, str | None]  # a thing, and one of its slots or None for the whole of it
Kept = dict[str, Reservation]  # by thing
_ARMS_REACH = 1.35  # metres between two sitters who can pass a thing from hand to hand
_ON_IT = 0.3  # metres from a slot to the middle of someone who is on it


@dataclass(frozen=True)
class Claim:
    """A reservation as a lock stores it. Times are on the simulation's clock."""

    thing: str  # in lower case
    time: float  # when it first uses it
    until: float | None  # None for good
    after: str | None  # whoever else used it last before that, and may again
    slot: str | None = None  # None for the whole thing


def _add(sim: Simulation, thing: str, reservation: Reservation) -> None:
    """Those of finished actions are dropped. The rest stay, for a lock to record."""
    own = sim.reservations.get(thing, ())
    kept = (each for each in own if each.purpose is not Purpose.ACTION or each.until > reservation.start)
    sim.reservations = {**sim.reservations, thing: (*kept, reservation)}


# Actions


def reserve_for_action(sim: Simulation, agent: Agent, uses: Iterable[Use], now: float, end: float) -> None:
    for thing, slot in uses:
        _add(sim, thing, Reservation(agent.key, Purpose.ACTION, slot, now, end))


def busy_until(sim: Simulation, uses: Iterable[Use], actors: Iterable[str]) -> float:
    """When the actions of everyone else are done with these. One that was broken off has ended early."""
    own = set(actors)
    found = (each for thing, slot in uses for each in sim.reservations.get(thing, ()) if each.covers(slot))
    others = (each for each in found if each.purpose is Purpose.ACTION and each.holder not in own)
    return max((min(each.until, sim.agents[each.holder].state.time) for each in others), default=-math.inf)


# Slots


def _use_in(fact: Fact) -> tuple[str, str, str] | None:
    """Who has which thing for what, if the fact says so."""
    if fact[0] in ON_A_SEAT and len(fact) == 3:
        return str(fact[1]), str(fact[2]), SIT
    return (str(fact[1]), str(fact[2]), str(fact[3])) if fact[0] == RESERVES and len(fact) == 4 else None


def follow_facts(sim: Simulation, changed: Iterable[Fact], now: float) -> None:
    """Reserve and release slots as these facts, which have just been added or deleted, now have it."""
    for who, thing, use in dict.fromkeys(filter(None, map(_use_in, changed))):
        if who in sim.agents and thing in sim.world.things:
            sayings = [(RESERVES, who, thing, use), *((name, who, thing) for name in ON_A_SEAT if use == SIT)]
            is_used = any(fact in sim.facts for fact in sayings)
            (reserve_slot if is_used else _release_slot)(sim, sim.agents[who], thing, use, now)


def _release_slot(sim: Simulation, agent: Agent, thing: str, use: str, now: float) -> None:
    """From the end of its present action, which may be the getting up."""
    slots, end = sim.world.things[thing].slots, max(now, agent.state.time)

    def released(each: Reservation) -> Reservation:
        is_own = each.holder == agent.key and each.is_open and each.slot and slots[each.slot].use == use
        return replace(each, until=end) if is_own else each

    sim.reservations = {**sim.reservations, thing: tuple(map(released, sim.reservations.get(thing, ())))}


def reserve_slot(sim: Simulation, agent: Agent, thing: str, use: str, now: float) -> None:
    """Unless it has one there, or none is free."""
    world = sim.seen_by(agent, now)
    if not (slots := slots_of(world, thing, use)) or reserved_slot(world, thing, use):
        return
    goal = next(iter(agent.goals), None)
    middle = sim.people[agent.key].track.last if agent.key in sim.people else flat(agent.state.origin)
    party = _party(goal) if goal else None
    # A library's operator may have put it there with no reservation.
    slot = next((x for x in slots if agent.state.posture != STANDING and math.dist(flat(x.at), middle) < _ON_IT), None)
    if slot is None:
        comers = list(_also_coming(sim, agent, goal, thing)) if goal and len(slots) > 1 else []
        named = (goal.task if goal else None) or ()
        friends = {x.holder for x in world.holders(thing).values() if (party and x.party == party) or x.holder in named}
        places = [flat(each.state.root[0]) for each in (agent, *(other for other, _ in comers))]
        together = bool(friends) or any(party and _party(theirs) == party for _, theirs in comers)
        slot = choose_slot(world, thing, use, places, friends, together)
    if slot:
        _add(sim, thing, Reservation(agent.key, Purpose.USE, slot.name, now, party=party))


def reserve_opening_seat(sim: Simulation, agent: Agent, seat: str) -> None:
    """Those who start on one seat are spread along it in the order of their names, from their right to their left."""
    world = sim.seen_by(agent, 0.0)
    sitters = sorted(str(fact[1]) for fact in sim.facts.matching(ON_A_SEAT[1], None, seat))
    slots, taken = slots_of(world, seat, SIT), world.holders(seat)
    share = sitters.index(agent.key) / (len(sitters) - 1) if len(sitters) > 1 else chance("place", sim.seed, agent.name)
    ranked = sorted(enumerate(slots), key=lambda each: (each[1].name in taken, abs(each[0] - share * (len(slots) - 1))))
    _add(sim, seat, Reservation(agent.key, Purpose.USE, ranked[0][1].name, 0.0))


def _party(goal: Goal) -> str | None:
    """`Ana and Ben sit on the sofa` makes a party. People who are only busy at the same pastime are strangers."""
    is_shared = goal.directive and goal.directive.shared and not (goal.verb and goal.verb.ongoing)
    return f"{goal.source} {goal.text}" if is_shared else None


def _also_coming(sim: Simulation, agent: Agent, goal: Goal, thing: str) -> Iterator[tuple[Agent, Goal]]:
    """Those who have still to do the same there, each with its goal. Those who are about to come first."""
    if not (goal.task and goal.is_asked_for):
        return
    holders, found = {x.holder for x in sim.reservations.get(thing, ()) if x.is_open} | {agent.key}, []
    for other in (each for each in sim.agents.values() if each.key not in holders):
        for rank, theirs in enumerate((*other.goals, *(x for thread in other.threads for x in thread.goals))):
            task = theirs.task or ("",)
            if task[0] == goal.task[0] and any(sim.references.may_be(item, thing) for item in task[1:]):
                found.append((rank + (not other.goals), other, theirs))
                break
    yield from ((other, theirs) for _, other, theirs in sorted(found, key=lambda each: each[0]))


def far_along(sim: Simulation, agent: Agent) -> list[Fact]:
    """Facts about those who share its seat, and are out of reach or beyond someone else."""
    shared = (name for name in sim.reservations if name in sim.world.things and sim.world.things[name].is_shared)
    facts: list[Fact] = []
    for name in shared:
        slots, own = sim.world.things[name].slots, sim.reservations[name]
        places = {each.holder: slots[each.slot].at for each in own if each.is_open and each.slot}
        if here := places.get(agent.key):
            gaps = {other: math.dist(at, here) for other, at in places.items()}
            for other, gap in gaps.items():
                is_between = (0 < gaps[x] < gap and math.dist(at, places[other]) < gap for x, at in places.items())
                facts += [(FAR_ALONG, agent.key, other)] * (gap > _ARMS_REACH or any(is_between))
    return facts


def say_if_full(
    sim: Simulation, world: World, task: Fact, facts: State, choose: Callable[[State], Plan], refusal: NoPlanError
) -> None:
    """Reword a refusal if its only cause is that others have all of a thing's slots for some use."""
    for thing in (str(item) for item in task[1:] if item in world.things):
        holders, slots = world.holders(thing), world.things[thing].slots
        for use in dict.fromkeys(slots[name].use for name in holders):
            users = [holders[x].holder if x in holders else None for x, slot in slots.items() if slot.use == use]
            if None in users or world.actor in users:
                continue
            with suppress(NoPlanError):
                choose(facts.changed(delete=[x for x in facts if (_use_in(x) or ())[1:] == (thing, use)]))
                name, who = world.things[thing].name, listed(sorted(sim.spelt[str(user)] for user in users))
                places, have = ("one place", "has it") if len(users) == 1 else (f"{len(users)} places", "have them")
                refusal.cause += f": {name} has {places} to {use}, and {who} {have}"
                refusal.remedy = f"Have someone leave {name} first, or use something else."
                return


# Formations


def reserve_floor(sim: Simulation, group: str, places: Iterable[Track], now: float) -> None:
    """In place of any that the group had."""
    release_floor(sim, group)
    for place in places:
        _add(sim, FLOOR, Reservation(group, Purpose.PLACE, None, now, floor=place))


def release_floor(sim: Simulation, group: str) -> None:
    sim.reservations = without_floor_of(sim.reservations, group)


def without_floor_of(reservations: Reservations, group: str) -> Reservations:
    return {**reservations, FLOOR: tuple(each for each in reservations.get(FLOOR, ()) if each.holder != group)}


def floor_of(sim: Simulation, group: str) -> list[Track]:
    return [each.floor for each in sim.reservations.get(FLOOR, ()) if each.holder == group and each.floor]


# Locks


def reserve_for_lock(sim: Simulation, holder: str, claims: Sequence[Claim]) -> None:
    for claim in claims:
        until = math.inf if claim.until is None else claim.until
        _add(sim, claim.thing, Reservation(holder, Purpose.LOCK, claim.slot, claim.time, until, lent_to=claim.after))


def kept_for_locks(sim: Simulation, agent: Agent, now: float) -> tuple[Kept, list[Fact]]:
    """The things that a character must leave alone for now, and facts that count the slots which it must."""
    things: Kept = {}
    facts: list[Fact] = []
    for thing, own in sim.reservations.items() if sim.locked else ():
        pending = sorted((x for x in own if x.purpose is Purpose.LOCK and now < x.until), key=lambda x: -x.start)
        slots = sim.world.things[thing].slots if thing in sim.world.things else {}
        for slot, first in {each.slot: each for each in pending}.items():
            if first.binds(agent.key, now) and slot is None:
                things[thing] = first
            elif first.binds(agent.key, now) and slot in slots:
                facts.append((RESERVES, first.holder, thing, slots[slot].use))
    return things, facts


def slot_claims(reservations: Reservations, thing: str, holder: str) -> Iterator[Claim]:
    """What a lock must keep of a thing's slots for a character."""
    before: dict[str | None, str] = {}
    for each in sorted((x for x in reservations.get(thing, ()) if x.slot), key=lambda x: x.start):
        if each.purpose is not Purpose.ACTION:
            if each.holder == holder:
                until = None if each.until == math.inf else each.until
                yield Claim(thing, max(each.start, 0.0), until, before.get(each.slot), each.slot)
            before[each.slot] = each.holder
