"""Putting one goal before another: for a cue, an event, or someone who wants the character's attention."""

from __future__ import annotations

import math
from dataclasses import replace

from animatricks.animation.locomotion import cut_short
from animatricks.planning import State
from animatricks.simulation.agent import Agent, CuedGoals, Goal
from animatricks.simulation.cues import cue_time
from animatricks.simulation.names import ATTEND, ENGAGES, GIVE_UP, RESUME, TIDY_UP
from animatricks.simulation.state import Simulation
from animatricks.world import APART, person_after

_RETRY = 0.25  # seconds


def interrupt(sim: Simulation, agent: Agent, goals: list[Goal], now: float) -> bool:
    """The character tidies up, does the goals, and picks up where it was. False if this is no moment for that.

    An action that is under way is finished first, unless it is a pause or its herd is moving off.
    """
    present = agent.goals[0] if agent.goals else None
    if any(agent.key in fact[1:] for fact in sim.facts.matching(ENGAGES)):
        return False
    if present and present.kind in ("aside", "attending") and present.steps is not None and not agent.idle:
        return False
    # Interruptions nest, so each has a number under which the domain notes what to go back to.
    level = float(len(agent.actions))
    tidy = Goal(
        goals[0].text,
        goals[0].source,
        (TIDY_UP, agent.key, level),
        "attending" if goals[0].kind == "attending" else "aside",
    )
    if present and tidy.task and sim.defines(tidy.task) and not sim.plan_if_any(agent, tidy) and not agent.idle:
        return False
    sim.cut_pause(agent, now)
    if goals[0].stampedes and agent.state.time > now:
        if not break_off(sim, agent, now):
            return False
        if present:
            present.steps = None
    if present and present.kind != "aside" and (present.done or present.rounds):
        goals = [tidy, *goals, Goal(present.text, present.source, (RESUME, agent.key, level), "aside")]
    agent.goals[:0] = goals
    agent.redirect(now)
    return True


def break_off(sim: Simulation, agent: Agent, now: float) -> bool:
    """End the action under way as soon as the body can, unless stopping there would be in somebody's way."""
    if agent.pause:
        sim.cut_pause(agent, now, resume=False)
        return True
    if agent.state.time <= now or agent.before is None:
        return False
    start, first = agent.before
    timeline = cut_short(tuple(agent.spans[first:]), now)
    state = start.after(timeline)
    track = person_after(state, start.time).track
    if any(track.meets(each.track, APART) is not None for key, each in sim.people.items() if key != agent.key):
        return False
    agent.spans[first:] = timeline.spans
    agent.actions[-1] = replace(agent.actions[-1], end=timeline.end)
    agent.settle(state)
    sim.show(agent, start.time)
    return True


def drop(sim: Simulation, agent: Agent, goal: Goal, now: float) -> None:
    """Leave a goal unfinished, and let go of whatever and whomever it had claimed."""
    agent.goals[agent.goals.index(goal)] = Goal(goal.text, goal.source, (GIVE_UP, agent.key), "aside")
    sim.change(sim.facts.changed(delete=[x for x in sim.facts.matching(ENGAGES) if x[1] == agent.key]), now, agent)


def due_at(sim: Simulation, thread: CuedGoals, leads: dict[int, float]) -> float:
    """`leads` says, by serial, how long before its time a timed directive is begun."""
    return max(cue_time(sim, thread.cue) - leads.get(thread.serial, 0.0), thread.not_before)


def take_cue(sim: Simulation, agent: Agent, leads: dict[int, float], now: float) -> bool:
    """Begin the earliest thread that is due, or a reaction, if there is one and the moment allows."""
    due = [thread for thread in agent.threads if due_at(sim, thread, leads) <= now + 1e-9]
    for thread in sorted(due, key=lambda each: cue_time(sim, each.cue))[:1]:
        earlier = [x for x in agent.threads if x.cue.time is not None and x.cue.time < (thread.cue.time or -math.inf)]
        if not earlier and not _must_wait(agent, thread) and interrupt(sim, agent, thread.goals, now):
            agent.threads.remove(thread)
            sim.called[thread.serial] = now
            return True
    for thread in due if agent.idle or agent.free_at > now else ():
        thread.not_before = now + _RETRY
    if not agent.reactions or any(goal.kind == "reaction" or goal.at is not None for goal in agent.goals):
        return False
    if sim.plan_if_any(agent, agent.reactions[0]) and interrupt(sim, agent, agent.reactions[:1], now):
        agent.reactions.pop(0)
        return True
    return False


def _must_wait(agent: Agent, thread: CuedGoals) -> bool:
    if any(goal.at is not None for goal in agent.goals):
        return True
    if agent.idle or thread.cue.time is not None:
        return False
    firm = [goal for goal in agent.goals if goal.kind in ("directive", "reaction")]
    return bool(firm) if thread.cue.patient else any(goal.kind == "reaction" for goal in firm)


def _mirror(goal: Goal, partner: Agent) -> Goal | None:
    """The partner's own directive for the same joint action."""
    if not (goal.verb and goal.verb.mutual and goal.task):
        return None
    wanted = (goal.task[0], goal.task[2], goal.task[1])
    return next((each for each in partner.goals if each.directive and each.task and each.task[:3] == wanted), None)


def engage(sim: Simulation, agent: Agent, goal: Goal, after: State, now: float) -> bool:
    """Have whomever a step engages attend to the agent. If that must wait, the agent's turn is put off."""
    for fact in after.matching(ENGAGES):
        partner = sim.agents.get(str(fact[2]))
        if fact in sim.facts or partner is None:
            continue
        mirror = _mirror(goal, partner)
        is_on_the_way = mirror is not None and mirror is not partner.goals[0] and not partner.idle
        attend = Goal(goal.text, goal.source, (ATTEND, partner.key, agent.key), "attending")
        own_time = math.inf if goal.at is None else goal.at
        is_due = any(each.at is not None and each.at <= own_time and each is not mirror for each in partner.goals)
        if is_on_the_way or is_due or not interrupt(sim, partner, [attend], now):
            agent.retry_at(now + _RETRY)
            return False
        if mirror:
            partner.goals.remove(mirror)
    return True


def engaged_by(sim: Simulation, agent: Agent) -> str | None:
    return next((str(fact[1]) for fact in sim.facts.matching(ENGAGES) if fact[2] == agent.key), None)


def still_attending(sim: Simulation, agent: Agent) -> Agent | None:
    """Someone whom the agent has engaged, and who is not ready yet."""
    partners = (sim.agents.get(str(fact[2])) for fact in sim.facts.matching(ENGAGES) if fact[1] == agent.key)
    return next((each for each in partners if each and each.goals and each.goals[0].kind == "attending"), None)
