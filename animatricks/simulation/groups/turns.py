"""A member's turn in a group. An activity is played in beats of a few seconds, each laid out for one member alone.

So anyone can come or go between two beats, and the rest find their new places and carry on.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

from animatricks.animation.timeline import STANDING
from animatricks.core.errors import NoPlanError
from animatricks.core.maths import Vec2, curves
from animatricks.core.model.terrain import STOREY
from animatricks.planning import Action, Term
from animatricks.simulation.action_layout import Attempt, commit, lay_out
from animatricks.simulation.agent import Agent, Goal
from animatricks.simulation.groups import membership
from animatricks.simulation.groups.beats import POLL, arguments, beat, begin, finish, log_waiting, note_walk
from animatricks.simulation.groups.endings import LULL, deadline, is_over, note_passive
from animatricks.simulation.groups.group import Group, Member, Request
from animatricks.simulation.groups.parties import walk_together
from animatricks.simulation.groups.places import edge_of, open_queue, reserve_places, sitters
from animatricks.simulation.interruptions import cues
from animatricks.simulation.names import GO_TO, STAND_UP, WALK
from animatricks.simulation.opening.cast import chance
from animatricks.simulation.state import Simulation
from animatricks.simulation.traffic.avoidance import Yielding, act
from animatricks.world import SPOT, Blocked, flat

_JUST_ABOVE = 1e-3  # metres; a point with a height says which level it is on
_FAR_OFF = 9.0  # metres; a sitter who is further off is left in peace until the visitor is there
_THERE, _IN_PLACE = 0.95, 0.13  # metres from its place: near enough to take part, and near enough not to step
_FACING = math.radians(22)  # off its place's heading, without turning
_MAKING_ROOM = 2.4  # seconds before a newcomer arrives, at which the others begin to step
_LAST_STEP = 2.5  # seconds before its time, from which a member begins first and steps to its exact place after
_PATIENCE = 2.5  # seconds for which the first two wait for the rest, before they begin
_SHORTEST_TURN = 1.2  # seconds
_REACTING = 0.1, 0.7  # seconds that a member takes to notice a new leader, or a gap ahead
_ATTENDING = 1.6, 3.6  # seconds from one of a follower's beats to the next
_AT_THE_HEAD, _MOVED_UP = 0.3, 0.5  # metres from its place in a queue: to have its turn, and for the next to follow
_MOVING_UP = 0.3  # seconds, at the least, between one's step up a queue and the next one's
_BRIEFEST, _LONGEST_BEAT = 0.1, 60.0  # seconds: of a member's only turn in the lead, and of a follower's beat
# Who leads next is whoever has waited longest. In seconds of waiting: what a newcomer starts with, what a guest loses,
# and the range of a random handicap.
_NEWCOMER, _GUEST, _HANDICAP = 8.0, 1.0, (0.0, 6.0)


def take_part(sim: Simulation, agent: Agent, goal: Goal, action: Action, now: float) -> Yielding[None]:
    """One turn of an agent whose next step is a group's activity."""
    request = Request.of(action, sim.repertoire.activities[action.name])
    if request.place == agent.key + SPOT:  # the others gather at it, or come to it
        goal.advance(sim.planner)
        return
    if (joined := membership.find(sim, goal)) and (now >= joined[0].checked + POLL or agent.state.time >= now):
        membership.drop_absent(sim, joined[0], now)
    if not (joined and joined[1].arrived is not None) and (far := _on_another_level(sim, agent, request)):
        agent.goals.insert(0, Goal(goal.text, goal.source, (GO_TO, agent.key, far), "company", manner=goal.manner))
        return
    if goal not in agent.goals or not (joined := membership.find(sim, goal) or _join(sim, agent, goal, request, now)):
        return
    group, member = joined
    request = Request.of((goal.steps or [action])[0], group.activity)
    log_waiting(sim, group, member, now)
    agent.retry_at(now + POLL)  # unless it finds something to do
    try:
        are_in = membership.call_others(sim, group, member, request, now)
        if is_over(sim, group, member, request, now):
            finish(sim, group, member, now)
        elif len(group.members) > 1 or "at" in group.activity.arguments or (request.place and are_in):
            yield from _share(sim, group, member, request, are_in, now)
    except NoPlanError as error:
        if error.source:
            raise
        raise NoPlanError(f"{agent.name} cannot '{goal.text}': {error.cause}", error.remedy, goal.source) from None
    member.seen = now, sim.people[agent.key].track.last


def _join(sim: Simulation, agent: Agent, goal: Goal, request: Request, now: float) -> tuple[Group, Member] | None:
    """None if it has something else to do first, or there is nothing to join."""
    assert goal.steps
    group = membership.group_for(sim, agent, goal, request)
    people = [sim.people[name] for name in request.others if name in sim.people]
    if group:
        if group.request.name != request.name:  # `join Ana`, who is doing something else than talking
            goal.steps[0] = replace(group.request, others=group.keys[:1]).action(agent.key, group.activity)
        membership.join(group, agent, goal, now)
        return membership.find(sim, goal)
    has_had_a_part = goal.began is not None and goal.done == goal.own and not (goal.repeats or request.place)
    activity = sim.repertoire.activities[request.name]
    if activity.travel and (goal.task is None or goal.began is not None):  # it was called away, and goes on alone
        goal.steps[0] = replace(request, others=()).action(agent.key, activity)
        membership.found(sim, agent, goal, replace(request, others=()), now)
    elif goal.task is None or has_had_a_part:
        goal.advance(sim.planner)  # it was called away, and the others have broken up since
    elif not (people or request.place):
        if any(each.verb and each.verb.action == request.name and not each.verb.joins for each in sim.all_goals()):
            agent.retry_at(now + POLL)
        else:
            cause = f"{agent.name} cannot '{goal.text}': there is no group by then"
            raise NoPlanError(cause, "Name someone, or have others get together first.", goal.source)
    elif len(people) == 1 and people[0].seated and _distance(agent, people[0].track.last) > _FAR_OFF:
        agent.goals.insert(
            0, Goal(goal.text, goal.source, (GO_TO, agent.key, request.others[0]), "company", manner=goal.manner)
        )
    else:
        group = membership.found(sim, agent, goal, request, now)
        if group.is_queue:
            open_queue(sim, group, now)
    return membership.find(sim, goal)


def _on_another_level(sim: Simulation, agent: Agent, request: Request) -> str | None:
    """What to go to first, since formations are on one level: the place, or someone where most of them are."""
    if sim.world.levels is None:
        return None
    world = replace(sim.world, people=sim.people)
    is_at_a_place = request.place and not sim.repertoire.activities[request.name].travel
    names = [request.place] if request.place and is_at_a_place else sorted({agent.key, *request.others})
    heights = {name: world.on_level_of(name).focus for name in names}
    most = max(heights, key=lambda name: sum(abs(y - heights[name]) < STOREY for y in heights.values()))
    return most.removesuffix(SPOT) if abs(heights[most] - agent.state.root[0][1]) > STOREY else None


def _distance(agent: Agent, place: Vec2) -> float:
    return math.dist(flat(agent.state.root[0]), place)


def _share(sim: Simulation, group: Group, member: Member, request: Request, are_in: bool, now: float) -> Yielding[None]:
    agent, goal = member.agent, member.goal
    if member.arrived is None and not (agent.state.posture != STANDING and member in sitters(group)):
        rising = Goal(goal.text, goal.source, (STAND_UP, agent.key), "company", manner=goal.manner)
        if (plan := sim.plan_if_any(agent, rising)) and plan.actions:
            agent.goals.insert(0, rising)
            agent.retry_at(now)
            return
    if group.activity.travel:
        yield from walk_together(sim, group, member, are_in, now)
        return
    reserve_places(sim, group, now)
    is_level = sim.people[agent.key].track.is_level_with(group.height)
    is_there = (
        not member.place
        or agent.state.posture != STANDING
        or (is_level and _distance(agent, member.place.position) < _THERE)
    )
    if not is_there and (member.arrived is None or not group.is_queue or _may_step(sim, group, member, now)):
        yield from _approach(sim, group, member, now)
        return
    is_hurried = goal.at is not None and now > goal.at - _LAST_STEP
    if member.arrived is None and agent.key != group.host and not is_hurried and _step_in(sim, group, member, now):
        return
    if member.arrived is None:
        member.arrived = group.changed = now
        agent.unblock()
    if member.since is None and _may_begin(group, member, are_in, now):
        if goal.at is not None and goal.done == goal.own and now < goal.at:
            agent.retry_at(min(goal.at, now + POLL))
        else:
            begin(sim, group, member, now)
            note_passive(sim, group, member, request)
    if not (_may_step(sim, group, member, now) and _step(sim, group, member, now)) and member.since is not None:
        _play(sim, group, member, request, now)


def _going(sim: Simulation, group: Group, member: Member, place: Vec2) -> Attempt:
    assert member.place and member.place.heading is not None
    (x, z), heading = place, member.place.heading
    height = group.height + _JUST_ABOVE * (sim.world.levels is not None)
    ends: Sequence[Term] = (x, height, z), (x + math.sin(heading), height, z + math.cos(heading))
    return beat(sim, group, member, group.activity.step, ends)


def _approach(sim: Simulation, group: Group, member: Member, now: float) -> Yielding[None]:
    agent = member.agent
    attempt = _going(sim, group, member, edge_of(sim, group, member))
    if member.since is None:
        others = [each for each in (group.host, *group.keys) if each and each != agent.key and each in group.keys]
        attempt = replace(attempt, name=WALK, args=(agent.key + SPOT, group.request.place or others[0] + SPOT))
    try:
        commit(sim, agent, attempt, lay_out(sim, agent, attempt, now), now)
    except Blocked as blocked:
        strangers = set(blocked.names) - set(group.keys)
        if not blocked.at_goal or (strangers and group.is_queue and member.place == group.head):
            yield from act(sim, agent, attempt, now)
        elif now > group.changed + LULL or strangers:  # someone has taken the place since it was reserved
            group.arranged, group.line, group.changed = None, group.line[:1], now
    if attempt.goal.steps == []:  # background work, given up
        finish(sim, group, member, now)
    elif agent.state.time > now:
        member.due = group.changed = agent.state.time
        agent.unblock()
        note_walk(sim, agent, now)


def _may_begin(group: Group, member: Member, are_in: bool, now: float) -> bool:
    if group.began is not None or "at" in group.activity.arguments or member.goal.at is not None:
        return True
    there = sorted(x.arrived for x in group.members if x.arrived is not None)
    is_whole = are_in and all(x.arrived is not None or x.is_joining for x in group.members)
    # One who has set off from another level has no place yet, and is worth the wait.
    is_coming = any(x.agent.state.performer.has_levels and x.arrived is None and x.due is None for x in group.members)
    is_due = len(there) > 1 and bool(is_whole or (now > there[1] + _PATIENCE and not is_coming))
    return group.members[0].goal.at is None and is_due


def _reaction(sim: Simulation, member: Member, now: float, span: tuple[float, float] = _REACTING) -> float:
    return span[0] + (span[1] - span[0]) * chance("group", sim.seed, sim.take, member.agent.name, round(now, 2))


def _may_step(sim: Simulation, group: Group, member: Member, now: float) -> bool:
    """A queue moves up one after another. A ring opens as the newcomer draws near."""
    if member.place is None or member.agent.state.posture != STANDING or now < member.next_step:
        return False
    if group.is_queue:
        ahead = group.members[: group.members.index(member)][-1:]
        return all(
            x.place is None
            or x.is_held_up
            or math.dist(sim.people[x.agent.key].track.last, x.place.position) < _MOVED_UP
            or x.arrived is None
            for x in ahead
        )
    coming = [x.due for x in group.members if x.arrived is None and x.due is not None]
    return now >= min(coming, default=0.0) - _MAKING_ROOM + _reaction(sim, member, group.changed)


def _step_in(sim: Simulation, group: Group, member: Member, now: float) -> bool:
    """For one who has not taken part yet, and was near its place already."""
    is_able = member.place is not None and member.due is None and member.agent.state.posture == STANDING
    return is_able and now >= member.next_step and _step(sim, group, member, now)


def _step(sim: Simulation, group: Group, member: Member, now: float) -> bool:
    """Into its place, if it is out of it and the way is clear."""
    agent, place = member.agent, member.place
    assert place and place.heading is not None
    is_off = _distance(agent, place.position) > _IN_PLACE
    if not is_off and abs(curves.wrap_angle(place.heading - agent.state.root[1])) < _FACING:
        return False
    attempt = _going(sim, group, member, place.position if is_off else flat(agent.state.root[0]))
    attempt = (
        attempt if member.since is not None else replace(attempt, name="face", args=arguments(sim, group, member)[:1])
    )
    member.next_step = now + 2 * POLL
    try:
        commit(sim, agent, attempt, lay_out(sim, agent, attempt, now), now)
    except (Blocked, NoPlanError):
        return False
    member.next_beat, group.changed = now, max(group.changed, now) if group.is_queue else group.changed
    for behind in group.members[group.members.index(member) + 1 :][:1] if group.is_queue else ():
        behind.next_step = max(behind.next_step, now + _MOVING_UP + _reaction(sim, behind, now))
    return True


def _play(sim: Simulation, group: Group, member: Member, request: Request, now: float) -> None:
    """Take a turn in the lead, or attend to whoever has it."""
    agent, activity = member.agent, group.activity
    ends = min(deadline(sim, group, member, request) or math.inf, _next_cue(sim, agent, now))
    if now >= group.turn_ends - 1e-9 and (leader := _next_leader(sim, group, now)):
        if leader is not member:
            leader.agent.retry_at(now)
        elif ends - now > _SHORTEST_TURN or (member.led is None and ends - now > _BRIEFEST):
            _lead(sim, group, member, ends, now)
            return
    left = (ends if group.is_queue else min(group.turn_ends, ends)) - now
    if (
        activity.follow
        and now >= member.next_beat
        and left > 2 * POLL
        and (group.is_queue or group.leader != agent.key)
    ):
        other = (group.request.place or "").removesuffix(SPOT) if group.is_queue else group.leader
        member.next_beat = now + _reaction(sim, member, now, _ATTENDING)
        if other and _try(
            sim, agent, beat(sim, group, member, activity.follow, (other, min(left, _LONGEST_BEAT))), now
        ):
            return
    agent.retry_at(min(time for time in (now + POLL, member.next_beat, ends) if time > now + 1e-9))


def _try(sim: Simulation, agent: Agent, attempt: Attempt, now: float) -> bool:
    try:
        commit(sim, agent, attempt, lay_out(sim, agent, attempt, now), now)
    except Blocked:
        return False
    return agent.state.time > now


def _next_cue(sim: Simulation, agent: Agent, now: float) -> float:
    times = (cues.cue_time(sim, thread.cue) for thread in agent.threads)
    return min((time for time in times if time > now), default=math.inf)


def _next_leader(sim: Simulation, group: Group, now: float) -> Member | None:
    """The head of a queue. Otherwise one who is free, and has not led for long."""
    if group.is_queue:
        head = group.members[0]
        is_there = (
            head.place and group.arranged == group.keys and _distance(head.agent, head.place.position) < _AT_THE_HEAD
        )
        return head if is_there and head.led is None and _is_free(head, now) else None
    free = [x for x in group.members if _is_free(x, now) and _next_cue(sim, x.agent, now) > now + _SHORTEST_TURN]
    free = [x for x in free if x.agent.key != group.leader or len(group.members) == 1]

    def eagerness(member: Member) -> float:
        waited = -math.inf if member.led is None else member.led
        return (
            max(waited, (member.since or 0.0) - _NEWCOMER)
            + _GUEST * member.is_guest
            + _reaction(sim, member, max(group.turn_ends, 0), _HANDICAP)
        )

    return min(free, key=eagerness, default=None)


def _is_free(member: Member, now: float) -> bool:
    agent = member.agent
    return member.since is not None and agent.goals[:1] == [member.goal] and agent.state.time <= now + 1e-9


def _lead(sim: Simulation, group: Group, member: Member, ends: float, now: float) -> None:
    """Turns are of uneven length, and the last ends as the member's part does."""
    agent, activity = member.agent, group.activity
    seconds = _reaction(sim, member, now, activity.turn)
    if ends < math.inf and not group.is_queue:
        turns = max(round((ends - now) / (sum(activity.turn) / 2)), 1)
        seconds = (ends - now) / turns * (1.0 if turns == 1 else seconds / (sum(activity.turn) / 2))
    seconds = min(seconds, ends - now)
    others = [x for x in group.members if x is not member and x.arrived is not None]
    # It answers the last speaker, unless someone has just come.
    heard = max(others, key=lambda x: max(x.arrived or 0.0, x.led or 0.0), default=member)
    other = (group.request.place or heard.agent.key).removesuffix(SPOT)
    group.leader, group.turn_ends, member.led = agent.key, now + seconds, now + seconds
    for each in others if not group.is_queue else ():
        each.next_beat = now + _reaction(sim, each, now) * (len(others) > 1)
    if activity.lead:
        _try(sim, agent, beat(sim, group, member, activity.lead, (other, seconds)), now)
