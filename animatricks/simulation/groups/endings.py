"""When a member's part in a group ends.

A length that is given is kept to. Without one, two talk for the activity's usual time. A larger group, or one at a
place, is passive: it goes on until its members have something else to do, or the scene is over.
"""

from __future__ import annotations

import math

from animatricks.simulation.agent import Agent
from animatricks.simulation.groups import membership
from animatricks.simulation.groups.group import Group, Member, Request
from animatricks.simulation.interruptions import cues
from animatricks.simulation.names import BUSY_WITH
from animatricks.simulation.state import Simulation

LULL = 3.0  # seconds in which nothing happens, after which a passive group breaks up in a scene with no duration
_MOST_TURNS = 6  # that the usual time is drawn out for, so that each member has one


def _has_more_to_do(sim: Simulation, member: Member) -> bool:
    """Whether it, or anyone else, is waiting for its part to end."""
    agent, goal = member.agent, member.goal
    return (
        member.is_held_up
        or any(not step.internal for step in (goal.steps or ())[1:])
        or any(each.edge != "starts" for marks in goal.marks.values() for each in marks)
        or any(each.kind != "aside" for each in agent.goals if each is not goal)
        or any(thread.cue.patient and not thread.cue.triggers for thread in agent.threads)
        or any(fact[1] == agent.key for fact in sim.facts.matching(BUSY_WITH))
    )


def _usual_length(group: Group) -> float:
    turns = min(len(group.members), _MOST_TURNS) if group.activity.lead else 0
    return max(group.activity.lasts, group.activity.turn[0] * turns)


def deadline(sim: Simulation, group: Group, member: Member, request: Request) -> float | None:
    """Infinite while it is not known yet, and None for a passive member."""
    goal, hosts = member.goal, [each for each in group.members if not each.is_guest]
    if member.since is None or group.activity.travel:
        return math.inf
    if goal.repeats:
        time = cues.deadline(sim, goal)
        return None if time == math.inf else time
    if request.seconds and not member.is_guest:
        return member.since + request.seconds
    if group.is_queue:
        is_served = member.led is not None and any(_has_more_to_do(sim, each) for each in group.members)
        return member.led if is_served else None
    if member.is_guest and not (_has_more_to_do(sim, member) and all(each.is_passive for each in hosts)):
        return member.since + request.seconds if request.seconds and len(group.called) == 2 else None
    if (len(group.called) > 2 or request.place) and not _has_more_to_do(sim, member):
        return None
    if sum(each.is_passive for each in hosts) > 1:  # they will go on without it
        return member.since + _usual_length(group)
    if any(each.since is None for each in group.members) or membership.is_awaited(sim, group):
        return math.inf
    return max(each.since or 0.0 for each in group.members) + _usual_length(group)


def note_passive(sim: Simulation, group: Group, member: Member, request: Request) -> float | None:
    """Gives its deadline."""
    goal, end = member.goal, deadline(sim, group, member, request)
    member.is_passive = end is None
    group.is_passive |= member.is_passive and not member.is_guest
    if member.is_passive and goal.kind == "directive" and not goal.repeats and not _has_more_to_do(sim, member):
        goal.kind = "background"  # it now only fills time, so the shot's end does not cut it short
    return end


def is_over(sim: Simulation, group: Group, member: Member, request: Request, now: float) -> bool:
    end = note_passive(sim, group, member, request)
    if _is_deserted(sim, group, request) or (end is not None and now >= end - 1e-9):
        return True
    if end is not None or (member.is_guest and not group.is_passive):
        return False
    if not sim.has_time_to_fill and not group.is_ending and now >= group.turn_ends - 1e-9:
        least = 0.0 if group.is_queue else max(x.since or 0.0 for x in group.members) + _usual_length(group)
        group.is_ending = now > max(group.changed + LULL, least) and _is_quiet(sim, now)
    return group.is_ending


def _is_deserted(sim: Simulation, group: Group, request: Request) -> bool:
    """Whether those who called the guests in have finished, or one is left with nobody more to wait for."""
    if group.activity.travel and group.began is not None:
        return False
    if all(each.is_guest for each in group.members):
        return len(group.members) < 2 or not group.is_passive
    is_alone = len(group.members) == 1 < len(group.called) and request.place is None
    return is_alone and group.called.issuperset(request.others) and not membership.is_awaited(sim, group)


def _is_quiet(sim: Simulation, now: float) -> bool:
    """Whether a scene with no duration has run its course, but for those who wait on something to happen."""
    passive = {member.goal for group in sim.groups for member in group.members if member.is_passive}

    def is_active(agent: Agent) -> bool:
        if any(thread.cue.time is not None for thread in agent.threads):
            return True
        if not agent.goals or agent.idle:
            return agent.state.time > now
        present = next((goal for goal in agent.goals if goal.directive), agent.goals[0])
        is_endless = present.repeats and cues.deadline(sim, present) == math.inf
        return agent.goals[0] not in passive and not is_endless

    locked = (each.performance.end for each in sim.locked.values())
    return not sim.events and now >= max(locked, default=0.0) and not any(map(is_active, sim.agents.values()))
