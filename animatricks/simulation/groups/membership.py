"""Who is in which group: founding one, joining it, calling others in, and leaving."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

from animatricks.core.errors import NoPlanError
from animatricks.planning import Term
from animatricks.simulation.agent import Agent, Goal
from animatricks.simulation.groups.group import Group, Member, Request, is_joining
from animatricks.simulation.interruptions import cues, interruptions
from animatricks.simulation.names import ENGAGES
from animatricks.simulation.reservations import release_floor
from animatricks.simulation.state import Simulation
from animatricks.world import SPOT

_GONE = 0.6  # metres from its place, at which a member who is doing something else has left
_CLOSING_UP = 1.4  # seconds after someone leaves, before the others move


def find(sim: Simulation, goal: Goal) -> tuple[Group, Member] | None:
    return next(((group, member) for group in sim.groups if (member := group.member(goal))), None)


def _names(items: tuple[Term, ...]) -> Iterator[str]:
    for item in items:
        yield from _names(item) if isinstance(item, tuple) else [str(item)]


def _waiting_goals(agent: Agent) -> Iterator[Goal]:
    yield from agent.goals
    yield from (goal for thread in agent.threads for goal in thread.goals)


def _is_for(sim: Simulation, goal: Goal, group: Group) -> bool:
    """Whether a goal that may not be planned yet is for this group, going by its verb and the names in its task."""
    if not (goal.verb and goal.task and goal.verb.action == group.request.name):
        return False
    names, place = list(_names(goal.task[2:])), group.request.place
    if place and not any(
        sim.references.may_be(name, each) for name in names for each in {place, place.removesuffix(SPOT)}
    ):
        return False
    people = {name for name in names if name in sim.people}
    return "at" in group.activity.arguments or bool(people & {*group.keys, *group.request.others})


def group_for(sim: Simulation, agent: Agent, goal: Goal, request: Request) -> Group | None:
    """The one under way that has most of those whom it names, or the nearest. A joint action's is closed to others."""
    people = {name for name in request.others if name in sim.people}

    def is_open(group: Group) -> bool:
        if group.activity.travel and group.began is not None and not is_joining(goal):
            return False
        if any(interruptions.engaged_by(sim, x.agent) for x in group.members):
            return False
        if is_joining(goal):
            return not people or bool(people & set(group.keys))
        is_same = (group.request.name, group.request.place) == (request.name, request.place)
        return is_same and ("at" in group.activity.arguments or bool(people & {*group.keys, *group.request.others}))

    def rank(group: Group) -> tuple[int, float]:
        nearest = min(math.dist(x.agent.state.root[0], agent.state.root[0]) for x in group.members)
        return -len(people & set(group.keys)), nearest

    return min(filter(is_open, sim.groups), key=rank, default=None)


def _about_to(sim: Simulation, agent: Agent, like: Goal, now: float) -> list[Goal]:
    """The first goals of its threads whose cue has come, or is the same time as that goal's."""
    due = (
        x
        for x in agent.threads
        if (like.at is not None and x.goals[0].at == like.at) or cues.cue_time(sim, x.cue) <= now
    )
    return [thread.goals[0] for thread in due]


def join(group: Group, agent: Agent, goal: Goal, now: float) -> None:
    """One who is in it already carries on there, under the new goal."""
    if agent.key not in group.keys:
        group.admit(Member(agent, goal, is_guest=goal.task is None), now)
        return
    member = group.member_named(agent.key)
    if member.is_guest and member.goal in agent.goals:
        agent.goals.remove(member.goal)
    member.goal, member.is_guest, member.is_held_up, member.since = goal, False, False, None


def found(sim: Simulation, agent: Agent, goal: Goal, request: Request, now: float) -> Group:
    """With all who have just been told the same, so that they need not shuffle as each comes."""
    activity = sim.repertoire.activities[request.name]
    group = Group.founded(agent, request, activity, sim.scene.library.formations[activity.formation], now)
    group.host = request.others[0] if len(request.others) == 1 else None
    group.admit(Member(agent, goal), now)
    sim.groups.append(group)
    if not goal.directive or any(agent.key in fact[1:] for fact in sim.facts.matching(ENGAGES)):
        return group
    for other in (x for x in sim.agents.values() if x is not agent and x.key + SPOT != request.place):
        if not other.state.is_present:
            continue
        for each in (*other.goals[:1], *_about_to(sim, other, goal, now)):
            if each.at == goal.at and not is_joining(each) and _is_for(sim, each, group) and not find(sim, each):
                group.admit(Member(other, each), now)
                break
    return group


def call_others(sim: Simulation, group: Group, member: Member, request: Request, now: float) -> bool:
    """Those whom it names break off what they are doing, and join. False while any of them has yet to."""
    goal, are_in = member.goal, True
    if member.is_guest or (is_joining(goal) and len(group.called) > 1):
        return True
    for name in (each for each in request.others if each not in group.called and each in sim.people):
        if (other := sim.agents.get(name)) is None:
            spelt, why = sim.spelt[name], "is locked" if name in sim.locked else "has its animation from a file"
            remedy = "See `animatricks retake`." if name in sim.locked else "Choose someone who can be directed."
            raise NoPlanError(f"{member.agent.name} cannot '{goal.text}': {spelt} {why}", remedy, goal.source)
        are_in &= _call(sim, group, member, other, replace(request, others=(member.agent.key,)), now)
    return are_in


def _call(sim: Simulation, group: Group, caller: Member, other: Agent, request: Request, now: float) -> bool:
    goal = caller.goal
    guest = Goal(goal.text, goal.source, None, "company", steps=[request.action(other.key, group.activity)])
    guest.manner = goal.manner if goal.directive and other.name in goal.directive.partners else ()
    if interruptions.engaged_by(sim, other) == caller.agent.key:
        if other.goals and other.goals[0].kind == "attending":
            return False
        guest.kind = "attending"
        other.goals.insert(0, guest)
        other.redirect(now)
    else:
        own = next((x for x in other.goals if x.directive and _is_for(sim, x, group)), None)
        if (own and not other.idle) or any(_is_for(sim, x, group) for x in _about_to(sim, other, goal, now)):
            return False  # it is coming of its own accord
        own_time = math.inf if goal.at is None else goal.at
        is_due = any(each.at is not None and each.at <= own_time for each in other.goals)
        is_taken = any(other.key in x.keys and (x.activity is group.activity or x.activity.travel) for x in sim.groups)
        if is_due or is_taken or not other.state.is_present or not interruptions.interrupt(sim, other, [guest], now):
            return False
        if own:
            other.goals.remove(own)
    group.admit(Member(other, guest, is_guest=True), now)
    return True


def is_awaited(sim: Simulation, group: Group) -> bool:
    """Whether someone is still to join it: at a set time in the shot, or after what it is doing now."""
    for agent, goal in ((x, goal) for x in sim.agents.values() for goal in _waiting_goals(x) if is_joining(goal)):
        is_timed = goal.at is not None and goal.at < sim.end
        if (is_timed or (goal in agent.goals and not agent.idle)) and not find(sim, goal) and goal.began is None:
            people = {name for name in _names((goal.task or ())[2:]) if name in sim.people}
            if (not people or people & set(group.keys)) and (is_timed or agent.key not in group.keys):
                return True
    return False


def leave(sim: Simulation, group: Group, member: Member, now: float) -> None:
    """Its place is given up."""
    group.members.remove(member)
    group.changed = now
    for each in group.members:
        each.next_step = max(each.next_step, now + _CLOSING_UP * (not group.is_queue))
    if not group.members:
        sim.groups.remove(group)
        release_floor(sim, group.name)


def drop_absent(sim: Simulation, group: Group, now: float) -> None:
    """One whom a directive takes away has left for good. After an event, or on a walk, it takes it up again."""
    group.checked = now
    for member in list(group.members):
        agent, goal = member.agent, member.goal
        if goal not in _waiting_goals(agent) or (member.is_held_up and agent.hold_up is None):
            leave(sim, group, member, now)
        elif member.seen and math.dist(member.seen[1], sim.people[agent.key].track.last) > _GONE:
            kinds = {each.kind for each, (_, end) in agent.played.items() if end > member.seen[0] and each is not goal}
            if kinds:
                leave(sim, group, member, now)
            if "directive" in kinds and goal in agent.goals and not group.activity.travel:
                agent.goals.remove(goal)
                for step in goal.marks:
                    cues.announce(sim, goal, step, now, now)
