"""The short actions that a member's part in a group is made of, and how they add up to one step of its plan."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace

from animatricks.core.model.shot import TimedAction
from animatricks.planning import Action, Term
from animatricks.scene import listed
from animatricks.simulation.action_layout import Attempt, commit, lay_out
from animatricks.simulation.agent import Agent, Goal
from animatricks.simulation.groups import membership
from animatricks.simulation.groups.group import Group, Member
from animatricks.simulation.interruptions import cues
from animatricks.simulation.interruptions.overlays import play_alongside
from animatricks.simulation.manners import mannered
from animatricks.simulation.names import WALK
from animatricks.simulation.performance import Performance, Read
from animatricks.simulation.state import Simulation
from animatricks.world import SPOT

POLL = 0.25  # seconds between the turns of a member who has nothing to do
_MOST_NAMED = 5  # of the other members, in the timeline


def arguments(sim: Simulation, group: Group, member: Member) -> tuple[str | float, ...]:
    """Of the activity, as the timeline gives them."""
    present = (x for x in group.members if x.since is not None or not x.is_joining)
    others = [each.agent.name for each in present if each is not member]
    others = others or [each.agent.name for each in group.members if each is not member]
    if len(others) > _MOST_NAMED:
        others[_MOST_NAMED - 1 :] = [f"{len(others) - _MOST_NAMED + 1} others"]
    place, request = group.request.place or "", group.request
    given: dict[str, str | float] = {"with": listed(others), "for": request.seconds or group.activity.lasts}
    return tuple(given.get(each, sim.spelt.get(place, place)) for each in group.activity.arguments)


def beat(sim: Simulation, group: Group, member: Member, definition: str, args: Sequence[Term]) -> Attempt:
    """Its goal is a stand-in, so that playing it does not finish the member's step."""
    goal = member.goal
    own = Goal(goal.text, goal.source, goal.task, "background", goal.directive, manner=goal.manner)
    return Attempt(
        own,
        mannered(sim.repertoire.program.action(definition, args), goal.manner, retimes=False),
        group.request.name,
        arguments(sim, group, member),
    )


def begin(sim: Simulation, group: Group, member: Member, now: float) -> None:
    """Its own action starts. Those who were waiting for it in their places start with it."""
    is_first, group.began = group.began is None, now if group.began is None else group.began
    ready = [x for x in group.members if x.arrived is not None and x.goal.at is None and is_first]
    for each in dict.fromkeys([member, *ready]):
        goal, each.since = each.goal, now
        if goal.is_asked_for:
            each.agent.played.setdefault(goal, (now, now))
        if goal.done == goal.own:
            goal.at, goal.began = None, now if goal.began is None else goal.began
            if goal.directive and goal.directive.alongside:
                play_alongside(sim, each.agent, goal, now)
        for trigger in (x for x in goal.marks.get(goal.done, ()) if x.edge == "starts"):
            sim.happened.setdefault(trigger, now)
        if group.request.place:
            each.agent.reads.append(Read(group.request.place, now, now))
        # So that a lock ties it to those whom it would mime without.
        for other in (x for x in group.members if x is not each and "with" in group.activity.arguments):
            each.agent.reads.append(Read(other.agent.key, now, now))
            other.agent.reads.append(Read(each.agent.key, now, now))


def log_waiting(sim: Simulation, group: Group, member: Member, now: float) -> None:
    """The time since its last beat is part of the activity too."""
    agent, goal = member.agent, member.goal
    if member.since is None:
        return
    if (start := max(member.since, agent.state.time, *(each.end for each in agent.actions[-1:]))) < now:
        args = arguments(sim, group, member)
        agent.actions.append(
            TimedAction(agent.name, group.request.name, args, start, now, goal.text, manner=goal.manner)
        )
    if goal.is_asked_for:
        agent.played[goal] = agent.played.get(goal, (member.since,))[0], now


def location_of(sim: Simulation, agent: Agent) -> str | None:
    return next((str(fact[2]) for fact in sim.facts.matching("at", agent.key)), None)


def note_walk(sim: Simulation, agent: Agent, now: float) -> None:
    """The facts are told that it is no longer where it was, as a planned walk would have told them."""
    if (start := location_of(sim, agent)) and start != agent.key + SPOT:
        after = sim.apply(agent, Action(WALK, (agent.key, start, agent.key + SPOT)))
        sim.change(sim.facts if after is None else after, now, agent)


def finish(sim: Simulation, group: Group, member: Member, now: float) -> None:
    """Its step is done, and its effects hold from now on."""
    agent, goal = member.agent, member.goal
    assert goal.steps
    if group.activity.leave and member.since is not None and agent.state.time <= now:
        attempt = beat(sim, group, member, group.activity.leave, ())
        commit(sim, agent, replace(attempt, args=agent.actions[-1].args), lay_out(sim, agent, attempt, now), now)
    membership.leave(sim, group, member, now)
    if goal.done == goal.own:
        goal.at, goal.began = None, now if goal.began is None else goal.began
    after = sim.apply(agent, goal.steps[0])
    cues.announce(sim, goal, goal.done, now, max(now, agent.state.time))
    goal.advance(sim.planner)
    sim.change(sim.facts if after is None else after, now, agent)
    agent.unblock()
    if agent.state.time <= now:
        agent.retry_at(now)
    for each in group.members:  # so that two who talk stop together
        if each.agent.goals[:1] == [each.goal] and each.agent.state.time <= now and not each.agent.idle:
            each.agent.retry_at(now)


def with_whole_actions(performance: Performance, activities: Collection[str]) -> Performance:
    """With each run of beats as one action."""
    actions: list[TimedAction] = []
    runs: dict[tuple[str, str], int] = {}  # the index of the latest, by activity and directive
    for action in performance.actions:
        index = runs.get(key := (action.action, action.directive))
        if index is not None and action.start <= actions[index].end + 1e-6:
            actions[index] = replace(actions[index], end=max(actions[index].end, action.end))
        else:
            runs |= {key: len(actions)} if action.action in activities else {}
            actions.append(action)
    return replace(performance, actions=tuple(actions))
