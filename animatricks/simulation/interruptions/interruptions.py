"""Putting one goal before another: for a cue, an event, or someone who wants the character's attention."""

from __future__ import annotations

import math

from animatricks.animation.timeline import STANDING
from animatricks.planning import State
from animatricks.scene import Cue
from animatricks.simulation.agent import Agent, CuedGoals, Goal
from animatricks.simulation.interruptions.breaking import break_off, break_off_at_once
from animatricks.simulation.interruptions.cues import cue_time
from animatricks.simulation.interruptions.overlays import end_gestures, play_cued
from animatricks.simulation.names import ATTEND, ENGAGES, GIVE_UP, RESUME, TIDY_UP
from animatricks.simulation.state import Simulation

_RETRY = 0.25  # seconds until a character who cannot be interrupted is asked again
ON_TIME = 0.02  # seconds by which a timed directive may miss its time


def interrupt(sim: Simulation, agent: Agent, goals: list[Goal], now: float) -> bool:
    """The character breaks off, tidies up, does the goals, and picks up where it was. False if it cannot just now."""
    present = agent.goals[0] if agent.goals else None
    is_walking = agent.state.posture == STANDING and sim.people[agent.key].track.moves_after(now)
    is_amid = present and present.steps is not None and not agent.idle
    if present and is_amid and (present.kind == "attending" or (present.kind == "aside" and not is_walking)):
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
    has_begun = present and present.kind != "aside" and (present.done or present.rounds)
    if not _disengage(sim, agent, goals[0], now):
        return False
    end_gestures(sim, agent, now)
    break_off(sim, agent, now)
    if present and has_begun:
        goals = [tidy, *goals, Goal(present.text, present.source, (RESUME, agent.key, level), "aside")]
    if present:
        present.was_interrupted = True
    agent.goals[:0] = goals
    agent.redirect(now)
    return True


def _disengage(sim: Simulation, agent: Agent, new: Goal, now: float) -> bool:
    """Free it of what it is doing with others, which is planned afresh afterwards. False if that must go on for now."""
    if not (facts := [fact for fact in sim.facts.matching(ENGAGES) if agent.key in fact[1:]]):
        return True
    leader = sim.agents.get(str(facts[0][1]))
    goal = leader.goals[0] if leader and leader.goals else None
    if new.kind == "attending" or leader is None or goal is None or not goal.steps:
        return False
    action = leader.under_way
    is_joint = action is not None and len(action.shares) > 1 and action.end > now
    if is_joint and not break_off_at_once(sim, leader, now):
        return False
    if all(step.internal for step in goal.steps):
        return False
    break_off(sim, leader, now)
    goal.steps = None
    sim.change(sim.facts.changed(delete=sim.facts.matching(ENGAGES, leader.key)), now, leader)
    leader.redirect(now)
    return True


def drop(sim: Simulation, agent: Agent, goal: Goal, now: float) -> None:
    """Leave a goal unfinished, and let go of whatever and whomever it had claimed."""
    agent.goals[agent.goals.index(goal)] = Goal(goal.text, goal.source, (GIVE_UP, agent.key), "aside")
    sim.change(sim.facts.changed(delete=sim.facts.matching(ENGAGES, agent.key)), now, agent)


def due_at(sim: Simulation, thread: CuedGoals, leads: dict[int, float]) -> float:
    """`leads` says, by serial, how long before its time a timed directive is begun."""
    return max(cue_time(sim, thread.cue) - leads.get(thread.serial, 0.0), thread.not_before)


def take_cue(sim: Simulation, agent: Agent, leads: dict[int, float], now: float) -> bool:
    """Begin the earliest thread that is due, or a reaction, if there is one and the moment allows."""
    agent.alerted_at = math.inf
    due = [thread for thread in agent.threads if due_at(sim, thread, leads) <= now + 1e-9]
    for thread in sorted(due, key=lambda each: cue_time(sim, each.cue))[:1]:
        earlier = [x for x in agent.threads if x.cue.time is not None and x.cue.time < (thread.cue.time or -math.inf)]
        if not earlier and _take_up(sim, agent, thread, now):
            agent.threads.remove(thread)
            sim.called[thread.serial] = now
            return True
    for thread in due if agent.idle or agent.free_at > now else ():
        thread.not_before = now + _RETRY if agent.idle else min(now + _RETRY, agent.free_at)
    if not agent.reactions or any(goal.kind == "reaction" or goal.at is not None for goal in agent.goals):
        return False
    thread = CuedGoals(Cue(""), agent.reactions[:1])
    if sim.plan_if_any(agent, agent.reactions[0]) and _take_up(sim, agent, thread, now):
        agent.reactions.pop(0)
        return True
    agent.alerted_at = now + _RETRY if now + _RETRY < agent.state.time else math.inf
    return False


def _take_up(sim: Simulation, agent: Agent, thread: CuedGoals, now: float) -> bool:
    """Over the action under way if that leaves the body parts for it, and otherwise in its place."""
    first = thread.goals[0]
    if first.directive and first.directive.mood and not (thread.cue.patient and _must_wait(agent, thread)):
        agent.take_on(first.directive.mood, now)  # it breaks nothing off
        if rest := thread.goals[1:]:
            agent.threads.append(CuedGoals(Cue(thread.cue.text, patient=thread.cue.patient), rest, now))
        return True
    if thread.cue.patient:
        return agent.is_free(now) and not _must_wait(agent, thread) and interrupt(sim, agent, thread.goals, now)
    is_on_time = first.at is None or abs(first.at - now) < ON_TIME
    is_acting = is_on_time and agent.under_way is not None and not agent.is_free(now)
    end = play_cued(sim, agent, first, now, must=False) if is_acting else None
    if end is None and not _must_wait(agent, thread) and interrupt(sim, agent, thread.goals, now):
        return True
    if end is None and is_on_time and not agent.idle:
        end = play_cued(sim, agent, first, now, must=True)
    if end is not None and thread.goals[1:]:
        agent.threads.append(CuedGoals(Cue(thread.cue.text), thread.goals[1:], end))
    return end is not None


def _must_wait(agent: Agent, thread: CuedGoals) -> bool:
    """Every cue waits for a timed directive, one without a time for a reaction, and a patient one for any directive."""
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


def _is_called_away(agent: Agent) -> bool:
    """Whether it is in the midst of answering an event or a cue, which nobody's wish for its attention comes before."""
    for goal in agent.goals if not (agent.idle or agent.pause) else ():
        if goal.kind != "aside":
            is_cued = goal.directive and goal.directive.cue and not goal.directive.cue.patient
            return goal.kind == "reaction" or bool(goal.kind == "directive" and is_cued and not goal.repeats)
    return False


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
        if is_on_the_way or is_due or _is_called_away(partner) or not interrupt(sim, partner, [attend], now):
            agent.retry_at(now + _RETRY)
            return False
        if mirror:
            partner.goals.remove(mirror)
    return True


def engaged_by(sim: Simulation, agent: Agent) -> str | None:
    return next((str(fact[1]) for fact in sim.facts.matching(ENGAGES, None, agent.key)), None)


def still_attending(sim: Simulation, agent: Agent) -> Agent | None:
    """Someone whom the agent has engaged, and who is not ready yet."""
    partners = (sim.agents.get(str(fact[2])) for fact in sim.facts.matching(ENGAGES, agent.key))
    return next((each for each in partners if each and each.goals and each.goals[0].kind == "attending"), None)
